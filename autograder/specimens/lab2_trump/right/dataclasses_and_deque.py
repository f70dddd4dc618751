"""Model-written. Dataclasses (a frozen Card), a deque, `from random import shuffle`, !r."""

# %% card
from dataclasses import dataclass, field

SUITS = ("heart", "club", "spade", "diamond")
RANKS = range(1, 14)


@dataclass(frozen=True, order=True)
class Card:
    """A card."""

    suit: str
    rank: int

    def __post_init__(self) -> None:
        if self.rank not in RANKS:
            raise ValueError(f"Sorry, rank not valid: {self.rank!r} (try 1 to 13)")
        if self.suit not in SUITS:
            raise ValueError(f"Sorry, suit not valid: {self.suit!r}.")

    def __str__(self) -> str:
        return "Suit = {0.suit}  Rank = {0.rank}".format(self)


# %% card_deck
from collections import deque
from itertools import product, starmap
from random import shuffle
from typing import ClassVar


@dataclass
class CardDeck:
    """A deck."""

    initial_card_deck: ClassVar[deque[Card]] = deque()
    cards: deque[Card] = field(init=False)

    def __post_init__(self) -> None:
        if not type(self).initial_card_deck:
            type(self).initialize()
        self.cards = self.initial_card_deck.copy()

    @classmethod
    def initialize(cls) -> None:
        """Make the batch."""
        cls.initial_card_deck = deque(starmap(Card, product(SUITS, RANKS)))

    def next(self) -> Card:
        """Deal."""
        try:
            return self.cards.popleft()
        except IndexError:
            raise IndexError("the deck is empty!") from None

    def return_card(self, card: Card) -> None:
        """Take back."""
        self.cards.append(card)

    def shuffle(self) -> None:
        """Shuffle."""
        shuffle(self.cards)

    def is_empty(self) -> bool:
        """Is it empty?"""
        return not self

    def __len__(self) -> int:
        return len(self.cards)


# %% player
@dataclass(eq=False)
class Player:
    """A player."""

    hand: deque[Card] = field(default_factory=deque)

    def take(self, card: Card) -> None:
        """Take."""
        self.hand.append(card)

    def points(self) -> int:
        """Add up."""
        return sum(card.rank for card in self.hand)

    def return_all(self, deck: CardDeck) -> None:
        """Give back."""
        if not isinstance(deck, CardDeck):
            raise TypeError("that is no deck")
        while self.hand:
            deck.return_card(card=self.hand.popleft())

    def show_hand(self) -> None:
        """Show."""
        print(f"{self.points()} points!", *self.hand, sep="\n")


# %% play_game
MIN_WINNING_POINTS, MAX_WINNING_POINTS = 18, 21
WINNING = range(MIN_WINNING_POINTS, MAX_WINNING_POINTS + 1)


def play_game(players, deck):
    """Play."""
    while not (winners := [p for p in players if p.points() in WINNING]):
        takers = [p for p in players if p.points() < MAX_WINNING_POINTS][: len(deck)]
        if not takers:
            break
        for taker in takers:
            taker.take(deck.next())
    return winners
