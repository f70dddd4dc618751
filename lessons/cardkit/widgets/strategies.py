"""Ways to play a hand, for lesson 8 to compare. They choose; they know nothing of the rules."""

from cardkit.widgets.simulation import Strategy


def always_stand(total: int, upcard: int, options: list[str]) -> str:
    return "stand"


def never_bust(total: int, upcard: int, options: list[str]) -> str:
    return "hit" if total <= 11 else "stand"


def copy_the_dealer(total: int, upcard: int, options: list[str]) -> str:
    return "hit" if total <= 16 else "stand"


def watch_the_upcard(total: int, upcard: int, options: list[str]) -> str:
    if "split" in options and total in (12, 16):
        return "split"
    if "double" in options and total in (10, 11) and upcard < total:
        return "double"
    return "hit" if total <= (16 if upcard >= 7 else 11) else "stand"


STRATEGIES: dict[str, Strategy] = {
    "Always stand": always_stand,
    "Never bust": never_bust,
    "Copy the dealer": copy_the_dealer,
    "Watch the dealer": watch_the_upcard,
}
