"""Model-written. Slots, mangled names, only __repr__, __eq__ with no hash, and SystemRandom.

The class variable is absent at first, and the top of the deck is the end of its list.
"""


# %% card
class Card:
    """A card."""

    __slots__ = ("__suit", "__rank")
    NAMES = ["heart", "club", "spade", "diamond"]
    HIGHEST = 13

    def __init__(self, suit, rank):
        if suit not in Card.NAMES:
            raise ValueError("suit not valid: %s" % (suit,))
        if rank < 1 or rank > Card.HIGHEST:
            raise ValueError('rank not valid: "%d"' % rank)
        self.__suit = Card.NAMES.index(suit)
        self.__rank = rank

    suit = property(lambda self: Card.NAMES[self.__suit])
    rank = property(lambda self: self.__rank)

    def __eq__(self, other):
        return self.rank == other.rank

    def __repr__(self):
        return "Suit = %s  Rank = %d" % (self.suit, self.rank)


# %% card_deck
import secrets


class CardDeck:
    """A deck."""

    __slots__ = ("__pile",)
    __chance = secrets.SystemRandom()

    def __init__(self):
        if not hasattr(CardDeck, "initial_card_deck"):
            CardDeck.initialize()
        self.__pile = CardDeck.initial_card_deck[::-1]

    @classmethod
    def initialize(cls):
        """Make the batch."""
        cls.initial_card_deck = [Card(s, r + 1) for s in Card.NAMES for r in range(Card.HIGHEST)]

    def next(self):
        """Deal."""
        if self.__pile:
            return self.__pile.pop()
        raise IndexError("deck is empty")

    def return_card(self, card):
        """Take back."""
        self.__pile.insert(0, card)

    def shuffle(self):
        """Shuffle."""
        self.__chance.shuffle(self.__pile)
        return self

    def is_empty(self):
        """Is it empty?"""
        return self.__pile == []

    def __len__(self):
        return len(self.__pile)


# %% player
import sys


class Player:
    """A player."""

    __slots__ = ("__cards",)

    def __init__(self):
        self.__cards = []

    def __len__(self):
        return len(self.__cards)

    def take(self, card):
        """Take."""
        self.__cards += [card]

    def points(self):
        """Add up."""
        return sum(map(lambda card: card.rank, self.__cards))

    def return_all(self, deck):
        """Give back."""
        cards, self.__cards = self.__cards, []
        for card in cards:
            CardDeck.return_card(deck, card)

    def show_hand(self):
        """Show, lowest card first."""
        sys.stdout.write("=== My hand ===\nWorth...%d points!\n\n" % self.points())
        for card in sorted(self.__cards, key=lambda card: card.rank):
            sys.stdout.write("%r  \n" % card)


# %% play_game
MIN_WINNING_POINTS = 18
MAX_WINNING_POINTS = 21


def play_game(players, deck):
    """Play."""
    while True:
        winners = list(filter(_wins, players))
        if winners:
            return winners
        before = len(deck)
        try:
            for player in players:
                if player.points() < MAX_WINNING_POINTS:
                    player.take(deck.next())
        except IndexError:
            pass
        if len(deck) == before:
            return []


def _wins(player):
    return MAX_WINNING_POINTS >= player.points() >= MIN_WINNING_POINTS
