"""The worked solution of lab2_trump, made by `cardlab build` from source/."""

import random


class Card:
    """A playing card, whose suit and rank never change."""

    SUITS = ("heart", "club", "spade", "diamond")
    MIN_RANK = 1
    MAX_RANK = 13

    def __init__(self, suit, rank):
        """Make a card, or raise ValueError if there is no such card."""
        if suit not in self.SUITS:
            raise ValueError(f"suit not valid: {suit}")
        if not self.MIN_RANK <= rank <= self.MAX_RANK:
            raise ValueError(f"rank not valid: {rank}")
        self._suit = suit
        self._rank = rank

    @property
    def suit(self):
        """The suit: one of SUITS."""
        return self._suit

    @property
    def rank(self):
        """The rank, which is also what the card is worth."""
        return self._rank

    def __str__(self):
        """Describe the card in one line."""
        return f"Suit = {self._suit}  Rank = {self._rank}"


# Not taken from Card: the design promises no constants there.
SUITS_IN_ORDER = ("heart", "club", "spade", "diamond")
RANKS_IN_ORDER = range(1, 14)


class CardDeck:
    """A pile of cards that is dealt from the top and refilled at the bottom."""

    initial_card_deck = None

    @classmethod
    def initialize(cls):
        """Make a new batch of 52 cards, for all later decks to share."""
        cls.initial_card_deck = tuple(
            Card(suit, rank) for suit in SUITS_IN_ORDER for rank in RANKS_IN_ORDER
        )

    def __init__(self):
        """Start with the shared cards, in a list of this deck's own. The top is index 0."""
        if self.initial_card_deck is None:
            self.initialize()
        self._cards = list(self.initial_card_deck)

    def next(self):
        """Remove and return the top card, or raise IndexError if there is none."""
        if self.is_empty():
            raise IndexError("deck is empty")
        return self._cards.pop(0)

    def return_card(self, card):
        """Put the card at the bottom."""
        self._cards.append(card)

    def shuffle(self):
        """Put the cards that are in the deck now into random order."""
        random.shuffle(self._cards)

    def is_empty(self):
        """Say whether no card is left."""
        return not self._cards

    def __len__(self):
        """Return the number of cards in the deck now."""
        return len(self._cards)


class Player:
    """Somebody who holds cards. What wins is the game's business, not the player's."""

    def __init__(self):
        """Start with an empty hand."""
        self._hand = []

    def take(self, card):
        """Add the card to the hand."""
        self._hand.append(card)

    def points(self):
        """Return the sum of the ranks held."""
        return sum(card.rank for card in self._hand)

    def return_all(self, deck):
        """Give every card back to the deck, in the order taken."""
        for card in self._hand:
            deck.return_card(card)
        self._hand.clear()

    def show_hand(self):
        """Print the total, then the cards, one to a line."""
        print(f"I have {self.points()} points!")
        for card in self._hand:
            print(card)


MIN_WINNING_POINTS = 18
MAX_WINNING_POINTS = 21


def _has_won(player):
    return MIN_WINNING_POINTS <= player.points() <= MAX_WINNING_POINTS


def _can_take(player, deck):
    return player.points() < MAX_WINNING_POINTS and not deck.is_empty()


def play_game(players, deck):
    """Play rounds until somebody has won or nobody can take a card. Return the winners."""
    while True:
        winners = [player for player in players if _has_won(player)]
        if winners or not any(_can_take(player, deck) for player in players):
            return winners
        for player in players:
            if _can_take(player, deck):
                player.take(deck.next())


def run_scenario(player_count=4):
    """Play one game with a shuffled deck, and show the winners' hands."""
    deck = CardDeck()
    deck.shuffle()
    winners = play_game({Player() for _ in range(player_count)}, deck)
    print(f"Winners: {len(winners)} of {player_count} players")
    for winner in winners:
        winner.show_hand()


if __name__ == "__main__":
    try:
        run_scenario()
    except (EOFError, KeyboardInterrupt):
        print("\nGoodbye.")
