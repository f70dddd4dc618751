"""The worked solution of lab4_poker, made by `cardlab build` from source/."""

import itertools
import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import total_ordering
from itertools import combinations


class Suit(IntEnum):
    """One of the four suits, from the lowest to the highest."""

    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    def __str__(self) -> str:
        """Return the suit's symbol."""
        return "♣♢♡♠"[self.value]


@dataclass(frozen=True, order=True)
class Card:
    """One playing card. Cards are ordered by rank, and then by suit."""

    rank: int
    suit: Suit

    RANKS = range(2, 15)
    _LETTERS = {11: "J", 12: "Q", 13: "K", 14: "A"}

    def __post_init__(self):
        """Raise ValueError if there is no such card."""
        if self.rank not in Card.RANKS:
            raise ValueError(f"rank not valid: {self.rank!r}")
        if not isinstance(self.suit, Suit):
            raise ValueError(f"suit not valid: {self.suit!r}")

    def __str__(self) -> str:
        """Return three characters: the rank in two places, then the suit's symbol."""
        name = Card._LETTERS.get(self.rank, self.rank)
        return f"{name:>2}" + str(self.suit)

    def __repr__(self) -> str:
        """Return the code that makes this card."""
        return f"Card({self.rank}, Suit.{self.suit.name})"

    @classmethod
    def from_text(cls, text: str) -> "Card":
        """Return the card that is shown as this text."""
        for suit in Suit:
            for rank in cls.RANKS:
                card = cls(rank, suit)
                if str(card).strip() == text.strip():
                    return card
        raise ValueError(f"not a card: {text!r}")


class HandError(ValueError):
    """These cards do not make a poker hand."""


class Category(IntEnum):
    """The kinds of poker hand, from the weakest to the strongest."""

    HIGH_CARD = auto()
    PAIR = auto()
    TWO_PAIR = auto()
    THREE_OF_A_KIND = auto()
    STRAIGHT = auto()
    FLUSH = auto()
    FULL_HOUSE = auto()
    FOUR_OF_A_KIND = auto()
    STRAIGHT_FLUSH = auto()


@total_ordering
class PokerHand:
    """Five different cards. The stronger hand is the greater one, and == means a tie."""

    SIZE = 5
    _ACE_TO_FIVE = (14, 5, 4, 3, 2)
    _BY_GROUP_SIZES = {
        (4, 1): Category.FOUR_OF_A_KIND,
        (3, 2): Category.FULL_HOUSE,
        (3, 1, 1): Category.THREE_OF_A_KIND,
        (2, 2, 1): Category.TWO_PAIR,
        (2, 1, 1, 1): Category.PAIR,
    }

    def __init__(self, cards: Iterable[Card]):
        """Keep the cards, highest first, or raise HandError if they are not a hand."""
        self._cards = sorted(cards, reverse=True)
        if len(self._cards) != self.SIZE or len(set(self._cards)) != self.SIZE:
            raise HandError(f"a hand is {self.SIZE} different cards, not {self._cards}")
        self._counts = Counter(card.rank for card in self._cards)

    def __len__(self):
        return len(self._cards)

    def __iter__(self):
        return iter(self._cards)

    def __getitem__(self, index):
        return self._cards[index]

    def __repr__(self):
        return f"PokerHand({self._cards})"

    @property
    def category(self) -> Category:
        """The strongest category that the cards fit."""
        sizes = tuple(sorted(self._counts.values(), reverse=True))
        if sizes in self._BY_GROUP_SIZES:
            return self._BY_GROUP_SIZES[sizes]
        ranks = self._ranks()
        straight = ranks[0] - ranks[-1] == self.SIZE - 1
        flush = len({card.suit for card in self._cards}) == 1
        if straight and flush:
            return Category.STRAIGHT_FLUSH
        if flush:
            return Category.FLUSH
        if straight:
            return Category.STRAIGHT
        return Category.HIGH_CARD

    def _ranks(self):
        """Return the different ranks in the order that they count."""
        groups = [(size, rank) for rank, size in self._counts.items()]
        ranks = tuple(rank for size, rank in sorted(groups, reverse=True))
        if ranks == self._ACE_TO_FIVE:
            return ranks[1:] + (1,)  # the ace counts as 1
        return ranks

    def _strength(self):
        """Return a tuple that is greater for a stronger hand."""
        return (self.category, self._ranks())

    def __eq__(self, other):
        if not isinstance(other, PokerHand):
            return NotImplemented
        return self._strength() == other._strength()

    def __lt__(self, other):
        if not isinstance(other, PokerHand):
            return NotImplemented
        return self._strength() < other._strength()

    def __hash__(self):
        return hash(self._strength())


def winners(hands):
    """Return all the hands that tie for the best, in the order given."""
    hands = list(hands)
    if not hands:
        return []
    best = max(hands)
    return [hand for hand in hands if hand == best]


HAND_SIZE = 5


def best_hand(cards: list[Card]) -> PokerHand:
    """Return the strongest hand that five of the cards make."""
    if len(cards) < HAND_SIZE:
        raise HandError(f"too few cards for a hand: {len(cards)}")
    return max(PokerHand(five) for five in combinations(cards, HAND_SIZE))


@dataclass(frozen=True, order=True)
class FakeHand:
    """Takes the place of a hand in a test. The greater strength wins."""

    name: str = field(compare=False)  # == and < do not look at the name
    strength: int


ANN, BO, CY = FakeHand("Ann", 2), FakeHand("Bo", 2), FakeHand("Cy", 2)
WEAK = FakeHand("a weak hand", 1)


def winning_names(hands):
    return [hand.name for hand in winners(hands)]


def test_winners():
    """The winners sit first, in the middle and last, with weak hands between them."""
    assert winning_names([BO, WEAK, CY, WEAK, ANN]) == ["Bo", "Cy", "Ann"]


def test_an_iterator_in_which_the_first_hands_lose():
    assert winning_names(iter([WEAK, WEAK, ANN])) == ["Ann"]


def test_no_hands_have_no_winners():
    assert winners([]) == []


class Strategy(ABC):
    """A way to choose which cards to throw away."""

    @abstractmethod
    def discards(self, hand: PokerHand) -> list[Card]:
        """Return a list of the cards to throw away."""


class StandPat(Strategy):
    """Keeps every card."""

    def discards(self, hand: PokerHand) -> list[Card]:
        """Return no cards."""
        return []


class KeepMatches(Strategy):
    """Keeps a strong hand, or the cards of equal rank, or else the highest card."""

    def discards(self, hand: PokerHand) -> list[Card]:
        """Return the cards that do not help the hand, highest first."""
        if hand.category >= Category.STRAIGHT:
            return []
        if hand.category == Category.HIGH_CARD:
            return list(hand)[1:]
        ranks = [card.rank for card in hand]
        return [card for card in hand if ranks.count(card.rank) == 1]


def draw(hand: PokerHand, strategy: Strategy, stock: Iterator[Card]) -> PokerHand:
    """Return a new hand, with cards from the stock in place of the strategy's discards."""
    discards = strategy.discards(hand)
    for card in discards:
        if card not in hand:
            raise HandError(f"not in the hand: {card}")
    kept = [card for card in hand if card not in discards]
    new = [next(stock) for _ in discards]
    return PokerHand(kept + new)


class MyStrategy(KeepMatches):
    """Tries for a flush if only one card is missing."""

    def discards(self, hand: PokerHand) -> list[Card]:
        """Return the one card of another suit, or else what KeepMatches would."""
        for suit in Suit:
            others = [card for card in hand if card.suit != suit]
            if len(others) == 1:
                return others
        return super().discards(hand)


CARD_RANKS = range(2, 15)
CARDS_EACH = 5


def play_round():
    """Deal a hand to each strategy, let each one draw, and say who wins."""
    deck = [Card(rank, suit) for suit in Suit for rank in CARD_RANKS]
    random.shuffle(deck)
    stock = iter(deck)
    players = {"StandPat": StandPat(), "KeepMatches": KeepMatches(), "MyStrategy": MyStrategy()}
    hands = {}
    for name, strategy in players.items():
        dealt = PokerHand(itertools.islice(stock, CARDS_EACH))  # the next five cards
        hand = draw(dealt, strategy, stock)
        hands[name] = hand
        before = " ".join([str(card) for card in dealt])
        after = " ".join([str(card) for card in hand])
        print(f"{name:<12} {before}   -> {after}   {hand.category.name}")
    best = winners(hands.values())
    for name, hand in hands.items():
        if hand in best:
            print(name, "wins")


if __name__ == "__main__":
    try:
        play_round()
    except (EOFError, KeyboardInterrupt):
        print("\nGoodbye.")
