"""Model-written. One object for each card, tuples throughout, random.sample, a hash of its own."""

# %% card
import enum

Suit = enum.StrEnum("Suit", "heart club spade diamond")
ALL_RANKS = tuple(range(1, 14))


class Card:
    """A card. Asking twice for the same one gives the same object."""

    _known = {}

    def __new__(cls, suit, rank):
        if suit not in list(Suit):
            raise ValueError(f"suit not valid: {suit}")
        if rank not in ALL_RANKS:
            raise ValueError(f"rank not valid: {rank}")
        if (suit, rank) not in cls._known:
            cls._known[suit, rank] = card = object.__new__(cls)
            vars(card).update(suit=str(suit), rank=rank)
        return cls._known[suit, rank]

    def __setattr__(self, name, value):
        raise AttributeError(f"{name} is read-only")

    def __str__(self):
        return "  ".join(f"{name.title()} = {value}" for name, value in vars(self).items())


# %% card_deck
import random as rnd


class CardDeck:
    """A deck. Its tuple is never changed, only replaced."""

    initial_card_deck = ()

    @classmethod
    def initialize(cls):
        """Make the batch."""
        cls.initial_card_deck = tuple(Card(suit, rank) for suit in Suit for rank in ALL_RANKS)
        return cls.initial_card_deck

    def __init__(self):
        self._rest = tuple(self.initial_card_deck or self.initialize())
        self._chance = rnd.Random()

    def next(self):
        """Deal."""
        match self._rest:
            case [top, *rest]:
                self._rest = tuple(rest)
                return top
        raise IndexError("deck is empty")

    def return_card(self, card):
        """Take back."""
        self._rest = (*self._rest, card)

    def shuffle(self):
        """Shuffle."""
        self._rest = tuple(self._chance.sample(self._rest, len(self)))

    def is_empty(self):
        """Is it empty?"""
        return self._rest == ()

    def __len__(self):
        return len(self._rest)


# %% player
import itertools


class Player:
    """A player, known by a ticket."""

    _tickets = itertools.count()
    _hand = ()

    def __init__(self):
        self._ticket = next(self._tickets)

    def __eq__(self, other):
        return self._ticket == other._ticket

    def __hash__(self):
        return -self._ticket

    def take(self, card):
        """Take."""
        self._hand = (*self._hand, card)

    def points(self):
        """Add up."""
        return sum(card.rank for card in self._hand)

    def return_all(self, deck):
        """Give back."""
        list(map(deck.return_card, self._hand))
        self._hand = ()

    def show_hand(self):
        """Show."""
        for line in (f"({self.points()} points!)", *self._hand):
            print(line)


# %% play_game
MIN_WINNING_POINTS: int = 18
MAX_WINNING_POINTS: int = 21


class Table:
    """One game."""

    def __init__(self, players, deck):
        self._players, self._deck = tuple(players), deck

    def winners(self):
        """Who has won?"""
        return [p for p in self._players if MIN_WINNING_POINTS <= p.points() <= MAX_WINNING_POINTS]

    def round(self):
        """Play a round, and say whether a card was dealt."""
        dealt = [
            p.take(self._deck.next())
            for p in self._players
            if p.points() < MAX_WINNING_POINTS and len(self._deck)
        ]
        return bool(dealt)


def play_game(players, deck):
    """Play."""
    table = Table(players, deck)
    while not table.winners() and table.round():
        pass
    return table.winners()
