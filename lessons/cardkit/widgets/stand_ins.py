"""Stand-ins that look like lab 1's classes from outside. They only replay recorded text."""

import random

from cardkit.widgets.sources import recorded


def card(rank: object, suit: object) -> str:
    """What the solution's card printed, or the error that it raised."""
    tape = recorded("lab1")
    if repr(rank) not in tape["cards"]:
        raise ValueError(tape["bad rank"].format(rank))
    if repr(suit) not in tape["cards"][repr(rank)]:
        raise ValueError(tape["bad suit"].format(suit))
    return tape["cards"][repr(rank)][repr(suit)]


class Pile:
    """In place of a deck: one string of card names."""

    def __init__(self, text: str | None = None) -> None:
        self.text = recorded("lab1")["deck"] if text is None else text

    def shuffle(self) -> None:
        self.text = " ".join(sorted(self.text.split(), key=lambda _: random.random()))

    def deal_card(self) -> str:
        name, _, self.text = self.text.partition(" ")
        if name:
            return name
        raise IndexError(recorded("lab1")["empty"])

    def __len__(self) -> int:
        return len(self.text.split())


class Holder:
    """In place of a hand: one string of card names."""

    text = ""

    def add_card(self, name: str) -> None:
        self.text += f" {name}"

    @property
    def cards(self) -> list[str]:
        return self.text.split()
