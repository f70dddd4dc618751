"""Deals for the poker widgets, with the student's own Card, Suit and PokerHand."""

import random
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from cardkit.pictures.art import RANKS, SUITS
from cardkit.pictures.guard import Problem
from cardkit.pictures.reading import Face
from cardkit.widgets import sources

FACES = [Face(rank, suit) for suit in SUITS for rank in RANKS]
# How many of all hands fall in each category, weakest first.
EXACT_COUNTS = {
    "HIGH_CARD": 1_302_540,
    "PAIR": 1_098_240,
    "TWO_PAIR": 123_552,
    "THREE_OF_A_KIND": 54_912,
    "STRAIGHT": 10_200,
    "FLUSH": 5_108,
    "FULL_HOUSE": 3_744,
    "FOUR_OF_A_KIND": 624,
    "STRAIGHT_FLUSH": 40,
}
ALL_HANDS = sum(EXACT_COUNTS.values())


class Pack:
    """Shuffles faces, and turns them into the student's cards and hands."""

    def __init__(self, card: Any, suit: Any, hand: Any) -> None:
        if None in (card, suit, hand):
            raise TypeError("This widget needs your Card, Suit and PokerHand, in that order.")
        classes, self.source = sources.choose("", "", Card=card, Suit=suit, PokerHand=hand)
        self.make_card, self.suits, self.make_hand = classes

    @cached_property
    def _cards(self) -> dict[Face, Any]:
        return {face: self.make_card(number(face), self.suits[face.suit.upper()]) for face in FACES}

    def deal(self, piles: int) -> list[list[Face]]:
        """Piles of five from one shuffled deck."""
        faces = random.sample(FACES, 5 * piles)
        return [faces[start : start + 5] for start in range(0, len(faces), 5)]

    def cards(self, faces: Iterable[Face]) -> list[Any]:
        return [self._cards[face] for face in faces]

    def hand(self, faces: Iterable[Face]) -> Any:
        return self.make_hand(self.cards(faces))


def number(face: Face) -> int:
    """The rank, from 2 to 14."""
    return RANKS.index(face.rank) + 2


def category(hand: Any) -> str:
    """The name of the category that the hand gives itself."""
    found = hand.category
    if getattr(found, "name", None) not in EXACT_COUNTS:
        advice = "Is @property missing?" if callable(found) else "It should be a Category."
        raise Problem(f"hand.category gave {found!r}. {advice}")
    return found.name


def in_words(name: str) -> str:
    return name.lower().replace("_", " ")
