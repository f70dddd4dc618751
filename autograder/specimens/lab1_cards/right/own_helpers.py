"""Model-written: enums, own errors, a base class, SystemRandom, helpers that later cells use."""

# %% card
from enum import IntEnum


class Suit(IntEnum):
    """The four suits."""

    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3


class CardError(ValueError):
    """There is no such card."""


class Card:
    """A card, with a few extras."""

    CLUBS, DIAMONDS, HEARTS, SPADES = Suit
    JACK, QUEEN, KING, ACE = 11, 12, 13, 14
    MIN_RANK, MAX_RANK = 2, 14
    RANK_NAMES = {n: str(n) for n in range(2, 11)} | dict(zip(range(11, 15), "JQKA"))
    SYMBOLS = dict(zip(Suit, "♣♢♡♠"))

    def __init__(self, rank, suit):
        if rank not in Card.RANK_NAMES:
            raise CardError(f"rank not valid: {rank} (ranks go from 2 to 14)")
        if suit not in Card.SYMBOLS:
            raise CardError(f"suit not valid: {suit} (suits go from 0 to 3)")
        self._rank, self._suit = rank, Suit(suit)

    @classmethod
    def every(cls):
        """Return all 52 cards, sorted."""
        return tuple(cls(rank, suit) for suit in Suit for rank in cls.RANK_NAMES)

    @property
    def rank(self):
        """The rank."""
        return self._rank

    @property
    def suit(self):
        """The suit."""
        return self._suit

    def __str__(self):
        return "{:>2}{}".format(Card.RANK_NAMES[self._rank], Card.SYMBOLS[self._suit])

    def __repr__(self):
        return f"Card({self._rank}, {self._suit.name})"


# %% deck
from random import SystemRandom


class EmptyDeckError(IndexError):
    """No card is left."""

    def __init__(self):
        super().__init__("deck is empty")


class Pile:
    """Some cards, in order."""

    def __init__(self, cards=()):
        self._cards = list(cards)

    def __len__(self):
        return len(self._cards)

    def __iter__(self):
        return iter(self._cards)

    def names(self):
        """Return each card's text."""
        return [str(card) for card in self]


class Deck(Pile):
    """All decks share their cards, but not their list."""

    CARDS = Card.every()
    SIZE = len(CARDS)
    CARDS_PER_LINE = len(Card.RANK_NAMES)
    _chance = SystemRandom()

    def __init__(self):
        super().__init__(Deck.CARDS)

    def shuffle(self):
        """Shuffle, and return the deck for chaining."""
        self._chance.shuffle(self._cards)
        return self

    def deal_card(self):
        """Deal one."""
        if not self:
            raise EmptyDeckError
        top, *self._cards = self._cards
        return top

    def deal_round(self, hands):
        """Deal one to each hand."""
        for hand in hands:
            hand.add_card(self.deal_card())

    def __str__(self):
        names, step = self.names(), self.CARDS_PER_LINE
        return "\n\n".join(" ".join(names[i : i + step]) for i in range(0, len(names), step))


# %% hand
class Hand(Pile):
    """A pile of five at most."""

    SIZE = 5

    @property
    def full(self):
        """Whether there is no more room."""
        return len(self) >= self.SIZE

    def add_card(self, card):
        """Take a card."""
        if self.full:
            raise ValueError("hand is full")
        self._cards += [card]

    def __str__(self):
        return f"[{', '.join(self.names())}]"


# %% deal_hands
from contextlib import contextmanager


@contextmanager
def reported(kind):
    """Print an error of this kind, and carry on."""
    try:
        yield
    except kind as error:
        print("Refused:", repr(str(error)))


def ask_number(question, allowed):
    """Ask until the answer is among the allowed numbers."""
    while True:
        with reported(ValueError):
            if (number := int(input(question))) in allowed:
                return number
            raise ValueError("what remains of this deck would not go round")


def section(title, deck):
    """Print a heading and a deck."""
    print(title)
    print(deck)


class DealHands:
    """The program, on helpers outside the class."""

    MAX_PLAYERS = Deck.SIZE // Hand.SIZE
    ALLOWED = range(1, MAX_PLAYERS + 1)

    @staticmethod
    def main():
        """Run."""
        section("A brand new, fresh deck", deck := Deck())
        section("Shuffled", deck.shuffle())
        hands = [Hand() for _ in range(ask_number("How many players? ", DealHands.ALLOWED))]
        while not all(hand.full for hand in hands):
            deck.deal_round(hands)
        for hand in hands:
            print(hand)
        section("What remains", deck)
        print("Test error handling")
        with reported(CardError):
            Card(Card.MAX_RANK + 1, Suit.CLUBS)
        with reported(CardError):
            Card(Card.MIN_RANK, -1)
        with reported(EmptyDeckError):
            while deck.deal_card():
                pass
