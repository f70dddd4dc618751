"""Find the cards in a student's objects, however they are written, and leave them as they were."""

import copy
import re
from collections import deque
from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple

from cardkit.code.objects import fields
from cardkit.pictures.art import RANKS, SUITS
from cardkit.pictures.guard import guarded

_COLLECTIONS = (list, tuple, deque, set, frozenset)
_MOST_CARDS = 520
_RANK_NAMES = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_SUIT_SIGNS = dict(zip("♣♢♡♠♧♦♥♤CDHS", SUITS * 3, strict=True))
_TEXT = re.compile(r"(10|[2-9JQKA]) ?([♣♢♡♠♧♦♥♤CDHS])")


class Face(NamedTuple):
    """What is printed on a card, such as ("10", "diamonds")."""

    rank: str
    suit: str

    @property
    def name(self) -> str:
        return f"{_RANK_NAMES.get(self.rank, self.rank)} of {self.suit}"

    def __str__(self) -> str:
        return self.rank + "♣♢♡♠"[SUITS.index(self.suit)]


def attempt(action: Callable[[], Any], otherwise: Any = None) -> Any:
    """The result of some half-written code, or `otherwise` if it raises."""
    try:
        return action()
    except (Exception, SystemExit):
        return otherwise


def read(thing: object, name: str) -> Any:
    """An attribute, or the result of a method without arguments, or None."""
    value = attempt(lambda: getattr(thing, name))
    return attempt(value) if callable(value) else value


def face(card: object) -> Face | None:
    """The face of any lab's card, or of text such as "10♢"; None if it is not a card."""
    if isinstance(card, Face):
        return card
    if isinstance(card, str):
        match = _TEXT.fullmatch(card.strip())
        return Face(match[1], _SUIT_SIGNS[match[2]]) if match else None
    if isinstance(card, type):
        return None
    rank, suit = _part(card, "rank"), _part(card, "suit")
    if isinstance(suit, Enum) and suit.name.lower() in SUITS:
        suit = SUITS.index(suit.name.lower())  # lab 4, where the values are the student's choice
    if isinstance(suit, str) and suit + "s" in SUITS and rank in range(1, 14):
        return Face(RANKS[int(rank) - 2], suit + "s")  # lab 2, where the ace is 1
    if rank in range(2, 15) and suit in range(4):
        return Face(RANKS[int(rank) - 2], SUITS[int(suit)])
    if rank is None and "card" in type(card).__name__.lower() and not is_deck(card):
        return face(attempt(lambda: str(card), ""))
    return None


def is_deck(thing: object) -> bool:
    return hasattr(type(thing), "deal_card") or "deck" in type(thing).__name__.lower()


def cards_in(thing: object) -> list[Any] | None:
    """The cards of a hand, a player or a deck (top first), or a collection's items; else None."""
    if isinstance(thing, str):
        words = re.findall(r"[^\s,\[\]]+", thing)
        return words if words and all(map(face, words)) else None
    if isinstance(thing, type):
        return None
    held = _held(thing)
    if is_deck(thing) and fields(thing):
        dealt = _deal_a_copy(thing)
        if dealt and (held is None or len(dealt) in (len(held), attempt(lambda: _size(thing)))):
            return dealt
        if attempt(lambda: _size(thing)) == 0:
            return []
    return held


def _size(thing: Any) -> int:
    return len(thing)


def _part(card: object, name: str) -> Any:
    value = read(card, name)
    if value is None:  # no property yet: look for _rank, _Card__rank and the like
        value = next((v for key, v in fields(card).items() if key.endswith(name)), None)
    return value


def _held(thing: object) -> list[Any] | None:
    if isinstance(thing, _COLLECTIONS):
        return list(thing)
    own = [read(thing, "cards"), *fields(thing).values()]
    shared = [value for name, value in vars(type(thing)).items() if not name.startswith("__")]
    for values in (own, [value for value in shared if isinstance(value, list | deque)]):
        groups = [list(value) for value in values if isinstance(value, _COLLECTIONS)]
        for group in groups:
            if group and face(group[0]):
                return group
        if groups and (values is own or [] in groups):
            return min(groups, key=len)
    # A player may keep a hand object of its own.
    inner = [value for name, value in fields(thing).items() if name.endswith("hand")]
    return attempt(lambda: _held(inner[0])) if inner else None


def _deal_a_copy(deck: object) -> list[Any]:
    """Only dealing tells which end is the top, so deal from a copy."""
    shared = [(v, list(v)) for v in vars(type(deck)).values() if isinstance(v, list | deque)]
    method = "deal_card" if hasattr(type(deck), "deal_card") else "next"
    dealt: list[Any] = []

    def deal() -> None:
        spare = copy.deepcopy(deck)
        while spare is not deck and len(dealt) < _MOST_CARDS and face(card := read(spare, method)):
            dealt.append(card)

    guarded(deal, seconds=0.2)
    for collection, before in shared:  # a faulty deck may have dealt from a class variable
        if len(collection) != len(before):
            collection.clear()
            collection.extend(before)
    return dealt if len(dealt) < _MOST_CARDS else []
