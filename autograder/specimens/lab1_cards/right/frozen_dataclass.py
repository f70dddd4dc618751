"""Model-written: dataclasses, only __repr__, deques, a class method, and a retry by recursion."""

# %% card
from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, slots=True, order=True)
class Card:
    """An immutable playing card."""

    rank: int
    suit: int

    CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
    JACK, QUEEN, KING, ACE = range(11, 15)
    MIN_RANK: ClassVar[int] = 2
    MAX_RANK: ClassVar[int] = 14
    NAMES = "2 3 4 5 6 7 8 9 10 J Q K A".split()

    def __post_init__(self) -> None:
        if self.rank not in range(self.MIN_RANK, self.MAX_RANK + 1):
            raise ValueError(f"rank not valid: {self.rank!r}")
        if self.suit not in range(self.SPADES + 1):
            raise ValueError(f"suit not valid: {self.suit!r}")

    def __repr__(self) -> str:
        return f"{self.NAMES[self.rank - self.MIN_RANK]:>2}{'♣♢♡♠'[self.suit]}"


# %% deck
from collections import deque
from dataclasses import dataclass, field
from itertools import product
from random import shuffle


def _sorted_cards() -> deque[Card]:
    ranks = range(Card.MIN_RANK, Card.MAX_RANK + 1)
    return deque(Card(rank, suit) for suit, rank in product(range(Card.SPADES + 1), ranks))


@dataclass
class Deck:
    """A deck, as a queue."""

    SIZE = 52
    CARDS_PER_LINE = 13

    cards: deque[Card] = field(default_factory=_sorted_cards)

    def shuffle(self) -> None:
        """Shuffle in place."""
        shuffle(self.cards)

    def deal_card(self) -> Card:
        """Pop the top card."""
        try:
            return self.cards.popleft()
        except IndexError:
            raise IndexError("cannot deal: the deck is empty!") from None

    def __len__(self) -> int:
        return len(self.cards)

    def __repr__(self) -> str:
        return "".join(
            repr(card) + (" " if place % self.CARDS_PER_LINE else "\n")
            for place, card in enumerate(self.cards, start=1)
        )


# %% hand
from collections import deque
from dataclasses import dataclass, field


@dataclass
class Hand:
    """Up to five cards."""

    SIZE = 5

    cards: deque[Card] = field(default_factory=lambda: deque(maxlen=Hand.SIZE))

    def add_card(self, card: Card) -> None:
        """Take a card, if there is room."""
        if len(self) == self.cards.maxlen:
            raise ValueError(f"hand is full, cannot take {card}")
        self.cards.append(card)

    def __len__(self) -> int:
        return len(self.cards)

    def __repr__(self) -> str:
        return f"[{', '.join(map(str, self.cards))}]"


# %% deal_hands
from itertools import cycle, islice


class DealHands:
    """Deals hands."""

    MAX_PLAYERS = 10

    @classmethod
    def main(cls) -> None:
        """Run."""
        deck = Deck()
        print("A brand new, fresh deck", deck, sep="\n")
        deck.shuffle()
        print("Shuffled", deck, sep="\n")
        hands = [Hand() for _ in range(cls._players())]
        for hand in islice(cycle(hands), len(hands) * Hand.SIZE):
            hand.add_card(deck.deal_card())
        print(*hands, "What remains", deck, "Test error handling", sep="\n")
        for attempt in (
            lambda: Card(Card.ACE + 1, Card.SPADES),
            lambda: Card(Card.KING, -1),
            lambda: [deck.deal_card() for _ in range(len(deck) + 1)],
        ):
            try:
                attempt()
            except (ValueError, IndexError) as error:
                print(f"{type(error).__name__}: {error}")

    @classmethod
    def _players(cls) -> int:
        answer = input("How many players? ").strip()
        if answer in map(str, range(1, cls.MAX_PLAYERS + 1)):
            return int(answer)
        return cls._players()
