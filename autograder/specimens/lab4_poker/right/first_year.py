"""Model-written, as a beginner might: a plain Enum, every comparison by hand, and long loops."""

# ruff: noqa: F821 (the notebook gives the tests their tools)

# %% suit
from enum import Enum


class Suit(Enum):
    """A suit."""

    CLUBS = "clubs"
    DIAMONDS = "diamonds"
    HEARTS = "hearts"
    SPADES = "spades"

    def __str__(self):
        if self == Suit.CLUBS:
            return "\u2663"
        elif self == Suit.DIAMONDS:
            return "\u2662"
        elif self == Suit.HEARTS:
            return "\u2661"
        else:
            return "\u2660"


# %% card
LOWEST = 2
HIGHEST = 14
NAMES = ["", "", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
WIDTH = 2


class Card:
    """A card."""

    def __init__(self, rank, suit):
        if type(rank) is not int or rank < LOWEST or rank > HIGHEST:
            raise ValueError("rank not valid")
        if type(suit) is not Suit:
            raise ValueError("suit not valid")
        self._rank = rank
        self._suit = suit

    @property
    def rank(self):
        """The rank."""
        return self._rank

    @property
    def suit(self):
        """The suit."""
        return self._suit

    def __str__(self):
        return NAMES[self._rank].rjust(WIDTH) + str(self._suit)

    def __repr__(self):
        return "Card(" + str(self._rank) + ", Suit." + self._suit.name + ")"

    def __eq__(self, other):
        if not isinstance(other, Card):
            return False
        return self._rank == other._rank and self._suit == other._suit

    def __hash__(self):
        return hash(str(self))

    def __lt__(self, other):
        if not isinstance(other, Card):
            raise TypeError("not a card")
        if self._rank != other._rank:
            return self._rank < other._rank
        return list(Suit).index(self._suit) < list(Suit).index(other._suit)

    def __le__(self, other):
        return self < other or self == other

    def __gt__(self, other):
        return not self <= other

    def __ge__(self, other):
        return not self < other

    @classmethod
    def from_text(cls, text):
        """Read a card."""
        text = text.strip()
        for suit in Suit:
            if text.endswith(str(suit)):
                return Card(NAMES.index(text[:-1]), suit)
        raise ValueError("no such card")


# %% hand_error
class HandError(ValueError):
    """A bad hand."""

    pass


# %% category
from enum import IntEnum


class Category(IntEnum):
    """The categories."""

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8


# %% poker_hand
TWO = 2
THREE = 3
FOUR = 4
FIVE = 5
LOW_STRAIGHT = [14, 5, 4, 3, 2]


class PokerHand:
    """A hand."""

    def __init__(self, cards):
        self.cards = []
        for card in cards:
            if card in self.cards:
                raise HandError("same card twice")
            self.cards.append(card)
        if len(self.cards) != FIVE:
            raise HandError("need five cards")
        self.cards.sort()
        self.cards.reverse()

    def __len__(self):
        return FIVE

    def __getitem__(self, i):
        return self.cards[i]

    def ranks_with(self, count):
        """The ranks that are there so many times."""
        ranks = [card.rank for card in self.cards]
        found = []
        for rank in ranks:
            if ranks.count(rank) == count and rank not in found:
                found.append(rank)
        return found

    def is_straight(self):
        """Five in a row?"""
        if self.ranks_with(1) == LOW_STRAIGHT:
            return True
        for i in range(FOUR):
            if self.cards[i].rank != self.cards[i + 1].rank + 1:
                return False
        return True

    def is_flush(self):
        """One suit?"""
        for card in self.cards:
            if card.suit != self.cards[0].suit:
                return False
        return True

    @property
    def category(self):
        """The category."""
        if self.is_straight() and self.is_flush():
            return Category.STRAIGHT_FLUSH
        if self.ranks_with(FOUR):
            return Category.FOUR_OF_A_KIND
        if self.ranks_with(THREE) and self.ranks_with(TWO):
            return Category.FULL_HOUSE
        if self.is_flush():
            return Category.FLUSH
        if self.is_straight():
            return Category.STRAIGHT
        if self.ranks_with(THREE):
            return Category.THREE_OF_A_KIND
        if len(self.ranks_with(TWO)) == TWO:
            return Category.TWO_PAIR
        if self.ranks_with(TWO):
            return Category.PAIR
        return Category.HIGH_CARD

    def score(self):
        """A list to compare."""
        if self.ranks_with(1) == LOW_STRAIGHT:
            return [self.category, FIVE]
        result = [self.category]
        for count in [FOUR, THREE, TWO, 1]:
            result = result + self.ranks_with(count)
        return result

    def __eq__(self, other):
        return isinstance(other, PokerHand) and self.score() == other.score()

    def __hash__(self):
        return hash(tuple(self.score()))

    def __lt__(self, other):
        if not isinstance(other, PokerHand):
            return NotImplemented
        return self.score() < other.score()

    def __le__(self, other):
        if not isinstance(other, PokerHand):
            return NotImplemented
        return self.score() <= other.score()


# %% winners
def winners(hands):
    """The best hands."""
    best = []
    for hand in hands:
        if len(best) == 0 or hand > best[0]:
            best = [hand]
        elif hand == best[0]:
            best.append(hand)
    return best


# %% best_hand
def best_hand(cards):
    """The best five cards."""
    if len(cards) <= FIVE:
        return PokerHand(cards)
    best = None
    for i in range(len(cards)):
        hand = best_hand(cards[:i] + cards[i + 1 :])
        if best is None or hand > best:
            best = hand
    return best


# %% test_winners
def test_empty():
    assert winners([]) == []


def test_first():
    a = FakeHand("a", 9)
    b = FakeHand("b", 1)
    assert winners([a, b])[0] is a


def test_last():
    a = FakeHand("a", 1)
    b = FakeHand("b", 9)
    assert winners([a, b])[0] is b


def test_tie():
    hands = [FakeHand("a", 5), FakeHand("b", 5), FakeHand("c", 2), FakeHand("d", 5)]
    result = winners(hands)
    assert len(result) == 3
    assert result[0].name == "a"


def test_iterator():
    assert len(winners(iter([FakeHand("a", 5)]))) == 1


test_tie()
print("my tests work")

# %% strategy
from abc import ABC, abstractmethod


class Strategy(ABC):
    """A strategy."""

    @abstractmethod
    def discards(self, hand):
        """The cards to throw away."""
        pass


# %% stand_pat
class StandPat(Strategy):
    """Keeps all."""

    def discards(self, hand):
        """Nothing."""
        return list()


# %% keep_matches
class KeepMatches(Strategy):
    """Keeps matches."""

    def discards(self, hand):
        """The single cards."""
        result = []
        if hand.category < Category.STRAIGHT:
            for card in hand:
                if card.rank in hand.ranks_with(1):
                    result.append(card)
        if len(result) == FIVE:
            result.pop(0)
        return result


# %% draw
def draw(hand, strategy, stock):
    """Swap the discards."""
    cards = list(hand)
    for card in strategy.discards(hand):
        if card not in cards:
            raise HandError("not your card")
        cards.remove(card)
    while len(cards) < FIVE:
        cards.append(next(stock))
    return PokerHand(cards)


# %% my_strategy
class MyStrategy(Strategy):
    def discards(self, hand):
        return [card for card in hand if card.rank < 10]
