"""For lab 4: the student's own cards and hands from text, and what its checks share."""

import random
import re
import sys
from collections.abc import Mapping
from functools import cache, partial
from itertools import pairwise
from typing import Any

from cardkit.checking import style
from cardkit.checking.probe import Probe
from cardkit.code.syntax import parse
from cardkit.pictures import draw
from cardkit.pictures.art import RANKS
from cardkit.pictures.reading import Face, face

# What each operator gives when the left side is less than, equal to and more than the right.
OPERATORS = {
    "<": (True, False, False),
    ">": (False, False, True),
    "==": (False, True, False),
    "!=": (True, False, True),
    "<=": (True, True, False),
    ">=": (False, True, True),
}
RARE = (
    *("9♠ 8♡ 7♣ 6♢ 5♠", "K♡ J♡ 8♡ 5♡ 2♡", "4♠ 4♡ 4♣ K♢ K♠", "6♠ 6♡ 6♢ 6♣ 3♠", "9♣ 8♣ 7♣ 6♣ 5♣"),
    *("7♠ 7♡ 7♣ A♢ 2♠", "A♠ K♠ Q♠ J♠ 3♡", "Q♢ 9♢ 6♢ 3♢ 3♣", "8♡ 7♡ 6♡ 5♡ K♣", "J♠ 10♡ 9♣ 8♢ 8♠"),
    *("A♠ 4♡ 3♣ 2♢ 9♠", "9♠ 8♡ 6♣ 5♢ K♠", "7♠ 5♡ 4♣ 3♢ 2♠", "3♠ 3♡ 2♣ 2♢ 7♠", "10♠ 9♡ 8♡ 7♡ 6♡"),
)


def make_cards(text: str) -> list[Any]:
    """A list of your own cards, from text such as "A♠ 10♡" or "AS 10H"."""
    return cards_from(text, sys._getframe(1).f_globals)


def make_hand(text: str) -> Any:
    """Your own PokerHand, from text such as "A♠ K♠ 10♡ 4♣ 2♢"."""
    return hand_from(text, sys._getframe(1).f_globals)


def hand_from(text: str, names: Mapping[str, Any]) -> Any:
    return _own("PokerHand", names)(cards_from(text, names))


def cards_from(text: str, names: Mapping[str, Any]) -> list[Any]:
    card, suit = _own("Card", names), _own("Suit", names)
    return [card(rank, suit[name]) for rank, name in map(_read, text.split())]


def _own(name: str, names: Mapping[str, Any]) -> Any:
    if name not in names:
        raise NameError(f"name {name!r} is not defined", name=name)
    return names[name]


@cache
def _read(word: str) -> tuple[int, str]:
    if not (found := face(word.upper())):
        raise ValueError(f"{word!r} is not a card. Write a rank and a suit, such as 10♡ or 10H.")
    return RANKS.index(found.rank) + 2, found.suit.upper()


def written(t: Probe, code: str) -> list[str]:
    """Run code that gives cards, and write each as in "10♡", without the student's `str`."""
    cards = t.run(f"list({code})")
    for card in cards:
        t.require(isinstance(card, t.names["Card"]), got=t.shown(card), wanted="Card objects")
    return [str(Face(RANKS[card.rank - 2], card.suit.name.lower())) for card in cards]


def holds(t: Probe, code: str, wanted: str, any_order: bool = False, hint: str = "") -> None:
    """Require that the code gives these cards."""
    got = written(t, code)
    same = sorted(got) == sorted(wanted.split()) if any_order else got == wanted.split()
    t.require(same, " ".join(got) or "no cards", wanted or "no cards", hint)


def category(t: Probe, text: str, wanted: str, hint: str = "") -> None:
    """Require that a hand is in the category of this name."""
    t.fresh()
    t.picture(lambda: draw(text))
    got = t.run(f"make_hand({text!r}).category", hint)
    if callable(got):
        t.fail("a method", f"Category.{wanted}", "Write @property above def category.")
    is_member = isinstance(got, _own("Category", t.names))
    shown = f"Category.{got.name}" if is_member else t.shown(got)
    t.require(shown == f"Category.{wanted}", shown, f"Category.{wanted}", hint)


def compare(t: Probe, left: str, right: str, tie: bool = False, hint: str = "") -> None:
    """Require all six comparisons, both ways round. The left is less, unless it is a tie."""
    for first, second, case in [(left, right, 0), (right, left, 2)]:
        for operator, results in OPERATORS.items():
            t.fresh()
            t.equal(f"{first} {operator} {second}", results[1 if tie else case], hint)


def ladder(t: Probe, *texts: str, hint: str = "") -> None:
    """Require that each of these hands beats the one before it."""
    for weak, strong in pairwise(texts):
        t.fresh()
        t.picture(partial(_both, weak, strong))
        t.run(f"weak = make_hand({weak!r})\nstrong = make_hand({strong!r})")
        t.equal("weak < strong", True, hint)
        t.equal("strong < weak", False, hint)


def _both(weak: str, strong: str) -> str:
    return draw(weak, "weak") + draw(strong, "strong")


def seats(t: Probe, code: str, wanted: str) -> None:
    """Require a list of the very hands that the check has given these names."""
    got = t.run(code)
    t.require(isinstance(got, list), got=t.shown(got), wanted="a list")
    named = {id(t.names[name]): name for name in re.findall(r"\w+", code) if name in t.names}
    names = [named.get(id(hand), f"another {type(hand).__name__}") for hand in got]
    t.require(names == wanted.split(), f"[{', '.join(names)}]", f"[{', '.join(wanted.split())}]")


def discards(t: Probe, strategy: str, text: str, wanted: str) -> None:
    """Require that a strategy throws these cards away, and leaves the hand as it was."""
    t.fresh()
    t.picture(lambda: draw(text))
    chosen = t.run(f"hand = make_hand({text!r})\nchosen = {strategy}().discards(hand)\nchosen")
    t.require(isinstance(chosen, list), got=t.shown(chosen), wanted="a list")
    holds(t, "chosen", wanted)
    holds(t, "hand", text, any_order=True, hint="Choosing the discards must not change the hand.")


def sample_hands() -> list[str]:
    """Hands to try a strategy on: the rare kinds, and some dealt, the same on every computer."""
    chance = random.Random(0).random  # the one method that Python promises never to change
    deck = [rank + symbol for symbol in "♣♢♡♠" for rank in RANKS]
    return [*RARE, *(" ".join(sorted(deck, key=lambda _: chance())[:5]) for _ in range(90))]


def short_class_style(t: Probe, name: str) -> None:
    """Both style rules, for an enum or an exception, which is whole without any method."""
    tree = parse(t.source(name))
    missing = ", ".join(style.undocumented(tree))
    t.require(not missing, f"no docstring on {missing}", "a docstring")
    for number in style.magic_numbers(tree):
        t.fail(f"{number.value!r} on line {number.lineno}", "a name for that number")
