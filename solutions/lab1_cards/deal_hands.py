"""The worked solution of lab1_cards, made by `cardlab build` from source/."""

import random


class Card:
    """One playing card. Its rank and suit never change."""

    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14

    MIN_RANK = 2
    MAX_RANK = 14

    _LETTERS = {JACK: "J", QUEEN: "Q", KING: "K", ACE: "A"}
    _SYMBOLS = {CLUBS: "♣", DIAMONDS: "♢", HEARTS: "♡", SPADES: "♠"}

    def __init__(self, rank, suit):
        """Make a card, or raise ValueError if there is no such card."""
        if not (isinstance(rank, int) and Card.MIN_RANK <= rank <= Card.MAX_RANK):
            raise ValueError(f"rank not valid: {rank}")
        if not (isinstance(suit, int) and Card.CLUBS <= suit <= Card.SPADES):
            raise ValueError(f"suit not valid: {suit}")
        self._rank = rank
        self._suit = suit

    @property
    def rank(self):
        """The rank, from MIN_RANK to MAX_RANK."""
        return self._rank

    @property
    def suit(self):
        """The suit: CLUBS, DIAMONDS, HEARTS or SPADES."""
        return self._suit

    def __str__(self):
        """Return three characters: the rank in two places, then the suit's symbol."""
        name = Card._LETTERS.get(self._rank, self._rank)
        return f"{name:>2}{Card._SYMBOLS[self._suit]}"


class Deck:
    """A pile of cards, with the top card at index 0."""

    SIZE = 52
    CARDS_PER_LINE = 13

    def __init__(self):
        """Make a full deck, sorted by suit and then by rank."""
        self._cards = []
        for suit in (Card.CLUBS, Card.DIAMONDS, Card.HEARTS, Card.SPADES):
            for rank in range(Card.MIN_RANK, Card.MAX_RANK + 1):
                self._cards.append(Card(rank, suit))

    def __len__(self):
        """Return the number of cards that are left."""
        return len(self._cards)

    def __str__(self):
        """Return the cards from the top down, CARDS_PER_LINE to a line."""
        lines = []
        for start in range(0, len(self._cards), Deck.CARDS_PER_LINE):
            row = self._cards[start : start + Deck.CARDS_PER_LINE]
            lines.append(" ".join(str(card) for card in row))
        return "\n".join(lines)

    def deal_card(self):
        """Remove and return the top card, or raise IndexError if there is none."""
        if not self._cards:
            raise IndexError("deck is empty")
        return self._cards.pop(0)

    def shuffle(self):
        """Put the cards that are left into random order."""
        random.shuffle(self._cards)


class Hand:
    """The cards that one player holds: at most SIZE, in the order they arrived."""

    SIZE = 5

    def __init__(self):
        """Make an empty hand."""
        self._cards = []

    def __len__(self):
        """Return the number of cards held."""
        return len(self._cards)

    def add_card(self, card):
        """Put the card at the end, or raise ValueError if there is no room."""
        if len(self._cards) >= Hand.SIZE:
            raise ValueError("hand is full")
        self._cards.append(card)

    def __str__(self):
        """Return the cards in square brackets, with commas between them."""
        return "[" + ", ".join(str(card) for card in self._cards) + "]"


class DealHands:
    """The program: shuffle a deck, deal a hand to each player, and show what is left."""

    MAX_PLAYERS = 10

    @staticmethod
    def main():
        """Run the program from start to finish."""
        deck = Deck()
        print("A brand new, fresh deck")
        print(deck)

        deck.shuffle()
        print("Shuffled")
        print(deck)

        players = DealHands._ask_players()
        for hand in DealHands._deal(deck, players):
            print(hand)

        print("What remains")
        print(deck)

        print("Test error handling")
        DealHands._try_card(Card.MAX_RANK + 1, Card.CLUBS)
        DealHands._try_card(Card.ACE, -1)
        DealHands._deal_until_refused(deck)

    @staticmethod
    def _ask_players():
        """Ask until the answer is a possible number of players, and return that number."""
        while True:
            try:
                players = int(input("How many players? "))
            except ValueError:
                pass  # Not a whole number: explain below, and ask again.
            else:
                if 1 <= players <= DealHands.MAX_PLAYERS:
                    return players
            print(f"Please type a whole number from 1 to {DealHands.MAX_PLAYERS}.")

    @staticmethod
    def _deal(deck, players):
        """Return one full hand for each player, dealt one card at a time, in turn."""
        hands = [Hand() for _ in range(players)]
        for _ in range(Hand.SIZE):
            for hand in hands:
                hand.add_card(deck.deal_card())
        return hands

    @staticmethod
    def _try_card(rank, suit):
        """Try to make a card, and print the message if it is refused."""
        try:
            Card(rank, suit)
        except ValueError as error:
            print(error)

    @staticmethod
    def _deal_until_refused(deck):
        """Deal until the deck has nothing left, and print its message."""
        try:
            while True:
                deck.deal_card()
        except IndexError as error:
            print(error)


if __name__ == "__main__":
    try:
        DealHands.main()
    except (EOFError, KeyboardInterrupt):
        print("\nGoodbye.")
