"""Model-written. A named tuple, a shuffle through the given urn, and a recursive game.

Later answers rely on extra helpers of the earlier ones.
"""

# %% card
from collections import namedtuple


class NoSuchCard(ValueError):
    """The card does not exist."""


class Card(namedtuple("Card", "suit rank")):
    """A card."""

    KINDS = {"heart": "red", "club": "black", "spade": "black", "diamond": "red"}
    NUMBERS = range(1, 14)

    def __new__(cls, suit, rank):
        for name, value, allowed in (("suit", suit, cls.KINDS), ("rank", rank, cls.NUMBERS)):
            if value not in allowed:
                raise NoSuchCard(f"{name} not valid: {value}")
        return super().__new__(cls, suit, rank)

    @classmethod
    def every(cls):
        """Yield one of each."""
        for suit in cls.KINDS:
            yield from (cls(suit, rank) for rank in cls.NUMBERS)

    def worth(self):
        """Return the points."""
        return self.rank

    def __str__(self):
        return f"Suit = {self.suit}  Rank = {self.rank}"


# %% card_deck
from cardkit.sampling import SampleSpaceWithoutReplacement


class CardDeck(list):
    """A deck."""

    def __init__(self):
        super().__init__(_the_batch())

    @classmethod
    def initialize(cls):
        """Make the batch."""
        global _made
        cls.initial_card_deck, _made = tuple(Card.every()), True

    def next(self):
        """Deal."""
        if self.is_empty():
            raise IndexError("deck is empty")
        return self.pop(0)

    def return_card(self, card):
        """Take back."""
        self.append(card)

    def return_many(self, cards):
        """Take several back."""
        for card in cards:
            self.return_card(card)

    def shuffle(self):
        """Shuffle."""
        urn = SampleSpaceWithoutReplacement(self)
        self[:] = [urn.next() for _ in self]

    def is_empty(self):
        """Is it empty?"""
        return len(self) == 0


CardDeck.initial_card_deck = None
_made = False


def _the_batch():
    if not _made:
        CardDeck.initialize()
    return CardDeck.initial_card_deck


# %% player
class Player:
    """A player."""

    def __init__(self, name="Somebody"):
        self.name, self._held = name, ()

    def take(self, card):
        """Take."""
        self._held += (card,)

    def points(self):
        """Add up."""
        return sum(card.worth() for card in self._held)

    def is_between(self, low, high):
        """Is the total in this range?"""
        return low <= self.points() <= high

    def return_all(self, deck):
        """Give back."""
        deck.return_many(self._held)
        self._held = ()

    def show_hand(self):
        """Show."""
        print("\n".join([f"{self.name}: {self.points()} points! Hooray", *map(str, self._held)]))


# %% play_game
MIN_WINNING_POINTS = 18
MAX_WINNING_POINTS = 21


def play_game(players, deck):
    """Play."""
    winners = [p for p in players if p.is_between(MIN_WINNING_POINTS, MAX_WINNING_POINTS)]
    takers = [p for p in players if p.is_between(0, MAX_WINNING_POINTS - 1)]
    if winners or not takers or not deck:
        return winners
    for taker, _ in zip(takers, deck[:]):
        taker.take(deck.next())
    return play_game(takers, deck)
