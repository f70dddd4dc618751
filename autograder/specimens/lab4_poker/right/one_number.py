"""Model-written: a card and a hand are each one integer, behind a shared superclass."""

# ruff: noqa: F821 (the notebook gives the tests their tools)

# %% suit
from enum import Flag


class Suit(Flag):
    """One bit for each suit."""

    CLUBS = 1
    DIAMONDS = 2
    HEARTS = 4
    SPADES = 8

    def __str__(self):
        return "♣♢♡♠"[self.value.bit_length() - 1]


# %% card
import operator
import re


def _comparison(how):
    def compare(self, other):
        return how(self._number, other._number) if type(other) is type(self) else NotImplemented

    return compare


class Numbered:
    """Compares by one number."""

    __slots__ = ("_number",)
    __eq__, __lt__, __le__, __gt__, __ge__ = map(
        _comparison, [operator.eq, operator.lt, operator.le, operator.gt, operator.ge]
    )

    def __hash__(self):
        return self._number


class Card(Numbered):
    """Sixteen times the rank, plus the suit's bit."""

    __slots__ = ()
    BASE = 16
    TEXT = dict(zip(range(2, 15), [*"23456789", "10", *"JQKA"]))

    def __init__(self, rank, suit):
        for what, good in [("rank", rank in self.TEXT), ("suit", isinstance(suit, Suit))]:
            if not good:
                raise ValueError(what + " not valid")
        self._number = rank * self.BASE + suit.value

    rank = property(lambda self: self._number // self.BASE)
    suit = property(lambda self: Suit(self._number % self.BASE))

    def __str__(self):
        return "%2s%s" % (self.TEXT[self.rank], self.suit)

    def __repr__(self):
        return "Card(%d, Suit.%s)" % (self.rank, self.suit.name)

    @classmethod
    def from_text(cls, text):
        """Read a card."""
        if not (found := re.fullmatch(r"\s*(?P<rank>10|[2-9JQKA])(?P<suit>[♣♢♡♠])\s*", text)):
            raise ValueError(text)
        (rank,) = (rank for rank, name in cls.TEXT.items() if name == found["rank"])
        return cls(rank, Suit(1 << "♣♢♡♠".index(found["suit"])))


# %% hand_error
class PokerError(Exception):
    """Any error of this game."""


class HandError(PokerError, ValueError):
    """A bad hand."""


# %% category
from enum import IntEnum


class Category(IntEnum):
    """Values around zero."""

    HIGH_CARD, PAIR, TWO_PAIR, THREE_OF_A_KIND, STRAIGHT = range(-4, 1)
    FLUSH, FULL_HOUSE, FOUR_OF_A_KIND, STRAIGHT_FLUSH = range(1, 5)


# %% poker_hand
class PokerHand(Numbered):
    """The category and five ranks, as the digits of one number."""

    SIZE, BASE = 5, 15
    ROW, WHEEL = 0b11111, 0b100000000111100
    BY_MATCHES = {7: "PAIR", 9: "TWO_PAIR", 11: "THREE_OF_A_KIND", 13: "FULL_HOUSE"}
    BY_MATCHES |= {17: "FOUR_OF_A_KIND", 5: "HIGH_CARD"}

    def __init__(self, cards):
        self.__cards = given = [*cards]
        if {len(given), len(frozenset(given))} != {self.SIZE}:
            raise HandError
        given.sort(key=hash, reverse=True)
        ranks = [card.rank for card in given]
        bits = sum({1 << rank for rank in ranks})
        row = bits == self.WHEEL or bits == self.ROW << ranks[-1]
        suited = not any(card.suit ^ given[0].suit for card in given)
        special = "_".join(["STRAIGHT"] * row + ["FLUSH"] * suited)
        self.__category = Category[special or self.BY_MATCHES[sum(map(ranks.count, ranks))]]
        self._number = int(self.__category)
        for rank in sorted(ranks, key=ranks.count, reverse=True):
            self._number = self._number * self.BASE + (0 if bits == self.WHEEL else rank)

    category = property(lambda self: self.__category)

    def __len__(self):
        return self.SIZE

    def __iter__(self):
        yield from self.__cards

    def __contains__(self, card):
        return card in self.__cards

    def __getitem__(self, index):
        return self.__cards[index]


# %% winners
def winners(hands):
    """The hands that no other beats."""
    hands = tuple(hands)
    return [hand for hand in hands if all(hand >= other for other in hands)]


# %% best_hand
def best_hand(cards):
    """Try each pattern of five bits."""
    masks = [mask for mask in range(1 << len(cards)) if mask.bit_count() == PokerHand.SIZE]
    if not masks:
        raise HandError
    return max(PokerHand(c for i, c in enumerate(cards) if mask >> i & 1) for mask in masks)


# %% test_winners
from itertools import product

TABLES = [row for size in range(5) for row in product((0, 1), repeat=size)]


def test_every_small_table():
    for row in TABLES:
        hands = (FakeHand(seat, strength) for seat, strength in enumerate(row))
        wanted = [seat for seat, strength in enumerate(row) if strength == max(row)]
        assert [hand.name for hand in winners(hands)] == wanted


# %% strategy
from abc import ABC, abstractmethod


class Strategy(ABC):
    """A strategy, which knows its name."""

    def __str__(self):
        return type(self).__name__

    @abstractmethod
    def discards(self, hand):
        """The cards to throw away."""


# %% stand_pat
class StandPat(Strategy):
    """No discards."""

    @staticmethod
    def discards(hand):
        """None."""
        return []


# %% keep_matches
class KeepMatches(Strategy):
    """Keeps matches."""

    def discards(self, hand):
        """The lonely cards."""
        lonely = [a for a in hand if not any(a is not b and a.rank == b.rank for b in hand)]
        return lonely[hand.category is Category.HIGH_CARD :] * (hand.category < Category.STRAIGHT)


# %% draw
def draw(hand, strategy, stock):
    """Put a new card in each discard's place."""
    cards = [*hand]
    try:
        places = [cards.index(card) for card in strategy.discards(hand)]
    except ValueError:
        raise HandError from None
    for place, card in zip(places, stock):
        cards[place] = card
    return PokerHand(cards)


# %% my_strategy
import secrets


class MyStrategy(Strategy):
    def discards(self, hand):
        return [card for card in hand if secrets.randbelow(2)]
