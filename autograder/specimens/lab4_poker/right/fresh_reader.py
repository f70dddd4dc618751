"""Model-written, by a reader who had only the release."""

# ruff: noqa: F821 (the notebook gives the tests their tools)

# %% suit
import enum


class Suit(enum.Enum):
    """One of the four suits. Its value is its symbol."""

    CLUBS = "♣"
    DIAMONDS = "♢"
    HEARTS = "♡"
    SPADES = "♠"

    def __str__(self):
        return self.value


# %% card
import functools

FACES = {11: "J", 12: "Q", 13: "K", 14: "A"}
LOWEST, HIGHEST = 2, 14


@functools.total_ordering
class Card:
    """A playing card that never changes."""

    def __init__(self, rank, suit):
        if not isinstance(suit, Suit):
            raise ValueError(f"Sorry, suit not valid: {suit!r}")
        if type(rank) is not int or not LOWEST <= rank <= HIGHEST:
            raise ValueError(f"Sorry, rank not valid: {rank!r}")
        self.__rank = rank
        self.__suit = suit

    @property
    def rank(self):
        """The rank, from 2 to 14."""
        return self.__rank

    @property
    def suit(self):
        """The member of Suit."""
        return self.__suit

    @classmethod
    def from_text(cls, text):
        """Make a card from text such as 10♢, as or 14♠."""
        text = text.strip().upper()
        for suit in Suit:
            for rank in range(LOWEST, HIGHEST + 1):
                for start in (str(rank), FACES.get(rank, str(rank))):
                    if text in (start + suit.value, start + suit.name[0]):
                        return cls(rank, suit)
        raise ValueError("no such card")

    def __str__(self):
        return f"{FACES.get(self.rank, self.rank):>2}{self.suit}"

    def __repr__(self):
        return f"Card({self.rank}, Suit.{self.suit.name})"

    def __eq__(self, other):
        return isinstance(other, Card) and repr(self) == repr(other)

    def __hash__(self):
        return hash(str(self))

    def __gt__(self, other):
        if not isinstance(other, Card):
            raise TypeError("a card can only be compared with a card")
        if self.rank != other.rank:
            return self.rank > other.rank
        return self.suit.name > other.suit.name  # the order is alphabetical


# %% hand_error
class HandError(ValueError):
    """These cards are not a poker hand."""

    def __init__(self, message="not a poker hand"):
        super().__init__(message)


# %% category
from enum import IntEnum


class Category(IntEnum):
    """The kinds of hand, weakest first."""

    HIGH_CARD = 0
    PAIR = 10
    TWO_PAIR = 20
    THREE_OF_A_KIND = 30
    STRAIGHT = 40
    FLUSH = 50
    FULL_HOUSE = 60
    FOUR_OF_A_KIND = 70
    STRAIGHT_FLUSH = 80

    def __str__(self):
        return self.name.lower().replace("_", " ")


# %% poker_hand
from collections import Counter
from functools import total_ordering

SHAPES = {
    "41": Category.FOUR_OF_A_KIND,
    "32": Category.FULL_HOUSE,
    "311": Category.THREE_OF_A_KIND,
    "221": Category.TWO_PAIR,
    "2111": Category.PAIR,
}


@total_ordering
class PokerHand:
    """Five different cards, compared by the rules of poker."""

    SIZE = 5
    ACE_LOW = [14, 5, 4, 3, 2]

    def __init__(self, cards):
        self.cards = tuple(reversed(sorted(cards)))
        if not len(self.cards) == len(set(self.cards)) == self.SIZE:
            raise HandError

    def __len__(self):
        return self.SIZE

    def __getitem__(self, index):
        return self.cards[index]

    def _groups(self):
        ranks = [card.rank for card in self]
        if ranks == self.ACE_LOW:
            ranks = ranks[1:] + [1]
        return Counter(ranks).most_common()

    @property
    def category(self):
        """The member of Category that this hand is in."""
        groups = self._groups()
        shape = "".join(str(count) for rank, count in groups)
        if shape in SHAPES:
            return SHAPES[shape]
        straight = groups[0][0] - groups[-1][0] == self.SIZE - 1
        flush = all(card.suit is self[0].suit for card in self)
        if straight:
            return Category.STRAIGHT_FLUSH if flush else Category.STRAIGHT
        return Category.FLUSH if flush else Category.HIGH_CARD

    def _strength(self):
        return [self.category] + [rank for rank, count in self._groups()]

    def __eq__(self, other):
        if not isinstance(other, PokerHand):
            return False
        return self._strength() == other._strength()

    def __le__(self, other):
        if not isinstance(other, PokerHand):
            return NotImplemented
        return self._strength() <= other._strength()

    def __hash__(self):
        return hash(self.category)


# %% winners
def winners(hands):
    """Return all the hands that tie for the best, in the order given."""
    best = []
    for hand in hands:
        if not best or hand > best[0]:
            best = [hand]
        elif hand >= best[0]:
            best.append(hand)
    return best


# %% best_hand
import itertools


def best_hand(cards, size=5):
    """Return the strongest hand that can be made from the cards."""
    best = winners(PokerHand(five) for five in itertools.combinations(cards, size))
    if not best:
        raise HandError("too few cards")
    return best[-1]


# %% test_winners
import itertools

import pytest


def table(*strengths):
    return [FakeHand(f"seat {seat}", strength) for seat, strength in enumerate(strengths)]


@pytest.fixture
def tied():
    return [FakeHand("Zoe", 7), FakeHand("Bo", 2), FakeHand("Ann", 7), FakeHand("Max", 7)]


def test_nobody_plays():
    assert winners([]) == []
    assert winners(iter([])) == []


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_every_small_table(count):
    for strengths in itertools.product([0, 1, 2], repeat=count):
        hands = table(*strengths)
        wanted = [id(hand) for hand in hands if hand.strength == max(strengths)]
        assert [id(hand) for hand in winners(hands)] == wanted


@pytest.mark.parametrize("kind", [list, tuple, iter])
def test_any_iterable(tied, kind):
    result = winners(kind(tied))
    assert isinstance(result, list)
    assert [hand.name for hand in result] == ["Zoe", "Ann", "Max"]


# %% strategy
import abc


class Strategy(abc.ABC):
    """A way to choose the discards."""

    @abc.abstractmethod
    def discards(self, hand):
        """Return a list of the cards to throw away."""
        raise NotImplementedError

    def __str__(self):
        return type(self).__name__


# %% stand_pat
class StandPat(Strategy):
    """Keeps all five cards."""

    def discards(self, hand):
        """Return no cards."""
        return list()


# %% keep_matches
from collections import Counter


class KeepMatches(Strategy):
    """Keeps the cards of equal rank."""

    def discards(self, hand):
        """Return the cards that match nothing, highest first."""
        if not hand.category:
            return list(hand[1:])
        if hand.category > Category.THREE_OF_A_KIND:
            return []
        counts = Counter(card.rank for card in hand.cards)
        return [card for card in hand if counts[card.rank] == 1]


# %% draw
from itertools import islice


def draw(hand, strategy, stock):
    """Play one turn, and return the new hand."""
    thrown = set(strategy.discards(hand))
    if not thrown <= set(hand):
        raise HandError("that card is not in the hand")
    return PokerHand((set(hand) - thrown) | set(islice(stock, len(thrown))))


# %% my_strategy
class MyStrategy(KeepMatches):
    """With no pair, tries for a flush, or throws away every card below a queen."""

    def discards(self, hand):
        if hand.category != Category.HIGH_CARD:
            return super().discards(hand)
        for suit in Suit:
            others = [card for card in hand if card.suit != suit]
            if len(others) == 1:
                return others
        return sorted(card for card in hand if card.rank < 12)
