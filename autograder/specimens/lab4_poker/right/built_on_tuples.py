"""Model-written: subclasses of tuple, enums made by a call, and tests with real hands."""

# ruff: noqa: F821 (the notebook gives the tests their tools)

# %% suit
from enum import Enum


class Suit(Enum):
    """Each value is a place in the order and a symbol."""

    CLUBS = (1, "♣")
    DIAMONDS = (2, "♢")
    HEARTS = (3, "♡")
    SPADES = (4, "♠")

    def __init__(self, place, symbol):
        self.place, self.symbol = place, symbol

    def __str__(self):
        return self.symbol

    def __lt__(self, other):
        return self.place < other.place


# %% card
from collections import namedtuple

FACES = {11: "J", 12: "Q", 13: "K", 14: "A"}
RANKS = list(range(2, 15))


class Strict:
    """Keeps a tuple from being compared with other tuples."""

    def _other(self, other):
        if not isinstance(other, type(self)):
            raise TypeError(f"cannot order {type(self).__name__} and {type(other).__name__}")
        return other._key()

    def __eq__(self, other):
        return isinstance(other, type(self)) and self._key() == other._key()

    def __ne__(self, other):
        return not self == other

    def __lt__(self, other):
        return self._key() < self._other(other)

    def __gt__(self, other):
        return self._other(other) < self._key()

    def __le__(self, other):
        return not self > other

    def __ge__(self, other):
        return not self < other

    def __hash__(self):
        return hash(self._key())


class Card(Strict, namedtuple("Pair", "rank suit")):
    """A named tuple that checks its values."""

    def __new__(cls, rank, suit):
        if rank not in RANKS:
            raise ValueError(f"rank not valid: {rank}")
        if not any(suit is member for member in Suit):
            raise ValueError(f"suit not valid: {suit}")
        return super().__new__(cls, rank, suit)

    def _key(self):
        return self.rank, self.suit

    def __str__(self):
        return "{:>2}{!s}".format(FACES.get(self.rank, self.rank), self.suit)

    def __repr__(self):
        return f"Card({self.rank}, Suit.{self.suit.name})"

    @classmethod
    def from_text(cls, text):
        """Look the text up."""
        try:
            return BY_TEXT[text.strip()]
        except KeyError:
            raise ValueError(f"no card: {text}") from None


BY_TEXT = {str(Card(rank, suit)).strip(): Card(rank, suit) for rank in RANKS for suit in Suit}


# %% hand_error
class HandError(ValueError):
    "Wrong cards."


# %% category
from enum import IntEnum

Category = IntEnum(
    "Category",
    "HIGH_CARD PAIR TWO_PAIR THREE_OF_A_KIND STRAIGHT FLUSH FULL_HOUSE FOUR_OF_A_KIND "
    "STRAIGHT_FLUSH",
)

# %% poker_hand
from collections import Counter
from functools import cached_property

CARDS, ACE = 5, 14
WHEEL = {14, 2, 3, 4, 5}
SHAPES = {"41": 8, "32": 7, "311": 4, "221": 3, "2111": 2, "11111": 1}


class PokerHand(Strict, tuple):
    """A tuple of five cards."""

    def __new__(cls, cards):
        hand = super().__new__(cls, sorted(cards, reverse=True))
        if len(hand) != CARDS or any(a == b for a, b in zip(hand, hand[1:])):
            raise HandError("five different cards, please")
        return hand

    @cached_property
    def _groups(self):
        ranks = [rank for rank, _ in self]
        if set(ranks) == WHEEL:
            ranks = [rank for rank in ranks if rank != ACE] + [1]
        return Counter(ranks).most_common()

    @cached_property
    def category(self):
        """The best of all the categories that fit."""
        fits = [Category(SHAPES["".join(str(size) for _, size in self._groups)])]
        ranks = sorted(rank for rank, _ in self._groups)
        if ranks == list(range(ranks[0], ranks[0] + CARDS)):
            fits.append(Category.STRAIGHT)
        if len({suit for _, suit in self}) == 1:
            fits.append(Category.STRAIGHT_FLUSH if len(fits) > 1 else Category.FLUSH)
        return max(fits)

    def _key(self):
        return self.category, *self._groups


# %% winners
def winners(hands):
    """Sorting is stable, so the order stays."""
    ranked = sorted(hands, reverse=True)
    return ranked[: ranked.count(ranked[0])] if ranked else []


# %% best_hand
import itertools


def best_hand(cards):
    """The first of the winners."""
    for hand in winners(PokerHand(five) for five in itertools.combinations(cards, CARDS)):
        return hand
    raise HandError("too few cards")


# %% test_winners
kings = [make_hand(f"K♠ K♡ 9{suit} 5♣ 2♢") for suit in "♣♢♡"]
nothing = make_hand("Q♠ 10♡ 8♣ 5♢ 3♠")


def same(got, wanted):
    return [id(hand) for hand in got] == [id(hand) for hand in wanted]


@pytest.mark.parametrize("hands", [iter([kings[0], nothing, *kings[1:]])])
def test_three_kings(hands):
    assert same(winners(hands), kings)


def test_nobody():
    assert winners(()) == []


# %% strategy
import abc


class Strategy(abc.ABC):
    """The interface."""

    @abc.abstractmethod
    def discards(self, hand):
        """By default, nothing."""
        return []


# %% stand_pat
class StandPat(Strategy):
    """Uses the default."""

    def discards(self, hand):
        """Nothing."""
        return super().discards(hand)


# %% keep_matches
class KeepMatches(Strategy):
    """Decides what to keep."""

    def _keeps(self, hand):
        if hand.category > Category.THREE_OF_A_KIND:
            return list(hand)
        counts = Counter(card.rank for card in hand)
        return [card for card in hand if counts[card.rank] > 1] or [max(hand)]

    def discards(self, hand):
        """All that it does not keep."""
        return list(itertools.filterfalse(self._keeps(hand).__contains__, hand))


# %% draw
def draw(hand, strategy, stock):
    """Swap while going through the hand."""
    gone = strategy.discards(hand)
    if any(card not in hand for card in gone):
        raise HandError("that card is not in the hand")
    return PokerHand(next(stock) if card in gone else card for card in hand)


# %% my_strategy
class MyStrategy(StandPat):
    def discards(self, hand):
        return list(hand) if hand.category == Category.HIGH_CARD else []
