"""Model-written: one small rule for each category, a three-way compare, and random tests."""

# ruff: noqa: F821 (the notebook gives the tests their tools)

# %% suit
from enum import IntEnum, auto

SYMBOLS = {"CLUBS": "♣", "DIAMONDS": "♢", "HEARTS": "♡", "SPADES": "♠"}


class Suit(IntEnum):
    """Suits from 1 to 4."""

    CLUBS = auto()
    DIAMONDS = auto()
    HEARTS = auto()
    SPADES = auto()

    def __str__(self):
        return SYMBOLS[self.name]


# %% card
from functools import total_ordering


@total_ordering
class Card:
    """Refuses every assignment."""

    NAMES = {n: str(n) for n in range(2, 11)} | {11: "J", 12: "Q", 13: "K", 14: "A"}

    def __init__(self, rank, suit):
        if not isinstance(rank, int) or rank not in self.NAMES:
            raise ValueError(f"rank not valid: {rank}")
        if not isinstance(suit, Suit):
            raise ValueError(f"suit not valid: {suit}")
        self.__dict__.update(rank=rank, suit=suit)

    def __setattr__(self, name, value):
        raise AttributeError("a card never changes")

    def __str__(self):
        return f"{self.NAMES[self.rank] + str(self.suit):>3}"

    def __repr__(self):
        return f"Card({self.rank}, Suit.{self.suit.name})"

    def __eq__(self, other):
        return vars(self) == vars(other) if isinstance(other, Card) else NotImplemented

    def __gt__(self, other):
        if isinstance(other, Card):
            return [self.rank, self.suit] > [other.rank, other.suit]
        return NotImplemented

    def __hash__(self):
        return self.rank

    @classmethod
    def from_text(cls, text):
        """Split off the symbol."""
        *name, symbol = text.strip()
        ranks = [rank for rank in cls.NAMES if list(cls.NAMES[rank]) == name]
        suits = [suit for suit in Suit if str(suit) == symbol]
        if not (ranks and suits):
            raise ValueError("not a card")
        return cls(*ranks, *suits)


# %% hand_error
class HandError(ValueError):
    """Something is wrong with a hand."""


# %% category
class Category(IntEnum):
    """The categories, which can say their names."""

    HIGH_CARD = 1
    PAIR = 2
    TWO_PAIR = 3
    THREE_OF_A_KIND = 5
    STRAIGHT = 8
    FLUSH = 13
    FULL_HOUSE = 21
    FOUR_OF_A_KIND = 34
    STRAIGHT_FLUSH = 55

    def __str__(self):
        return self.name.replace("_", " ").lower()


# %% poker_hand
HAND = 5
LADDER = [14, *range(2, 15)]


def groups(*sizes):
    """Make a rule that finds groups of these sizes, and then the other cards."""

    def rule(cards):
        left, found = [card.rank for card in cards], []
        for size in sizes:
            rank = next((rank for rank in left if left.count(rank) == size), None)
            if rank is None:
                return None
            found.append(rank)
            left = [other for other in left if other != rank]
        return found + left

    return rule


def straight(cards):
    """Where on the ladder the straight starts, if there is one."""
    for start in range(len(LADDER) - HAND + 1):
        if {card.rank for card in cards} == set(LADDER[start : start + HAND]):
            return [start]


def flush(cards):
    """The ranks, if there is one suit."""
    if all(card.suit is cards[0].suit for card in cards):
        return [card.rank for card in cards]


RULES = [groups(), groups(2), groups(2, 2), groups(3), straight, flush, groups(3, 2), groups(4)]
RULES.append(lambda cards: flush(cards) and straight(cards))


@total_ordering
class PokerHand:
    """Asks the rules, strongest first, each time."""

    def __init__(self, cards):
        self._cards = sorted(cards)
        if len(self._cards) != HAND:
            raise HandError("wrong number of cards")
        if len(set(self._cards)) < HAND:
            raise HandError("a card is repeated")

    def __len__(self):
        return len(self._cards)

    def __iter__(self):
        return reversed(self._cards)

    def __getitem__(self, index):
        return list(self)[index]

    def _judge(self):
        for category, rule in reversed(list(zip(Category, RULES))):
            if ranks := rule(list(self)):
                return [category, *ranks]

    @property
    def category(self):
        """The first rule that fits."""
        return self._judge()[0]

    def _compare(self, other):
        return next((a - b for a, b in zip(self._judge(), other._judge()) if a != b), 0)

    def __eq__(self, other):
        return self._compare(other) == 0 if isinstance(other, PokerHand) else NotImplemented

    def __ge__(self, other):
        return self._compare(other) >= 0 if isinstance(other, PokerHand) else NotImplemented

    def __hash__(self):
        return sum(card.rank for card in self)


# %% winners
def winners(hands):
    """Filter by the maximum."""
    hands = [*hands]
    top = max(hands, default=None)
    return list(filter(lambda hand: not hand < top, hands))


# %% best_hand
from itertools import combinations


def best_hand(cards, size=5):
    """Let PokerHand refuse too few cards."""
    return max(map(PokerHand, combinations(cards, size)), default=None) or PokerHand(cards)


# %% test_winners
import random


def check_table(strengths):
    hands = [FakeHand(f"player {n}", strength) for n, strength in enumerate(strengths)]
    names = [hand.name for hand in hands if hand.strength == max(strengths)]
    assert [hand.name for hand in winners(iter(hands))] == names


def test_random_tables():
    for _ in range(300):
        check_table([random.randint(1, 3) for _ in range(random.randint(0, 6))])


# %% strategy
from abc import ABC, abstractmethod


class Strategy(ABC):
    """Counts how often it is asked."""

    def __init__(self):
        self.asked = 0

    @abstractmethod
    def discards(self, hand):
        """The cards to throw away."""
        ...


# %% stand_pat
class StandPat(Strategy):
    """Keeps all five."""

    def discards(self, hand):
        """None of them."""
        self.asked += 1
        return []


# %% keep_matches
class KeepMatches(Strategy):
    """Looks up how many to keep."""

    KEEP = {Category.HIGH_CARD: 1, Category.PAIR: 2, Category.THREE_OF_A_KIND: 3}
    KEEP[Category.TWO_PAIR] = 4

    def discards(self, hand):
        """The least useful cards."""
        ranks = [card.rank for card in hand]
        useful = sorted(hand, key=lambda card: -ranks.count(card.rank))
        return useful[self.KEEP.get(hand.category, HAND) :]


# %% draw
def draw(hand, strategy, stock):
    """Keep, count, and fill up."""
    discards = strategy.discards(hand)
    kept = [card for card in hand if card not in discards]
    if len(kept) + len(discards) != HAND:
        raise HandError("a discard is not in the hand")
    return PokerHand(kept + [card for _, card in zip(discards, stock)])


# %% my_strategy
class MyStrategy(KeepMatches):
    """Never throws an ace away."""

    def discards(self, hand):
        return [card for card in super().discards(hand) if card.rank != 14]
