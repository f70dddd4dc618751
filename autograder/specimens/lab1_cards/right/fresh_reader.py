"""Model-written, from the handout alone.

A shuffle by drawing, one dealing loop, trailing spaces, wordy errors.
"""


# %% card
class Card:
    """One playing card."""

    CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14
    MIN_RANK = 2
    MAX_RANK = ACE

    @property
    def rank(self):
        """The rank."""
        return self.__r

    @property
    def suit(self):
        """The suit."""
        return self.__s

    def __init__(self, rank, suit):
        self.__r = rank
        self.__s = suit
        if type(rank) is not int or rank < self.MIN_RANK or rank > self.MAX_RANK:
            raise ValueError("Oops, rank not valid: " + str(rank) + ".")
        if suit not in [self.CLUBS, self.DIAMONDS, self.HEARTS, self.SPADES]:
            raise ValueError("Oops, suit not valid: " + str(suit) + ".")

    def __str__(self):
        if self.rank >= Card.JACK:
            face = "JQKA"[self.rank - Card.JACK]
        else:
            face = str(self.rank)
        return "%2s%s" % (face, "♣♢♡♠"[self.suit])


# %% deck
from random import randrange


class Deck:
    """A pack of cards."""

    SIZE = 52
    CARDS_PER_LINE = 13

    def __init__(self):
        self.pack = []
        for s in range(Card.SPADES + 1):
            for r in range(Card.MIN_RANK, Card.MAX_RANK + 1):
                self.pack.append(Card(r, s))

    def __len__(self):
        return len(self.pack)

    def __str__(self):
        out = ""
        for i, c in enumerate(self.pack):
            out += str(c) + " "
            if (i + 1) % Deck.CARDS_PER_LINE == 0:
                out += "\n"
        return out

    def deal_card(self):
        """Give away the top card."""
        if self.pack == []:
            raise IndexError("Sorry, the deck is empty!")
        top = self.pack[0]
        self.pack = self.pack[1:]
        return top

    def shuffle(self):
        """Mix the cards."""
        mixed = []
        while self.pack:
            mixed.append(self.pack.pop(randrange(len(self.pack))))
        self.pack = mixed


# %% hand
class Hand:
    """Up to five cards."""

    SIZE = 5

    def __init__(self):
        self.held = list()

    def __len__(self):
        return len(self.held)

    def add_card(self, c):
        """Take one more card."""
        if len(self) == self.SIZE:
            raise ValueError(f"Cannot add {c}: hand is full")
        self.held += [c]

    def __str__(self):
        return str([str(c) for c in self.held]).replace("'", "")


# %% deal_hands
class DealHands:
    """The dealing program."""

    MAX_PLAYERS = 10

    @staticmethod
    def main():
        """Run it."""
        d = Deck()
        print("A brand new, fresh deck")
        print(d)
        d.shuffle()
        print("Shuffled")
        print(d)
        n = 0
        while n < 1 or n > DealHands.MAX_PLAYERS:
            typed = input("How many players? ").strip()
            if typed.isdigit():
                n = int(typed)
            else:
                print(f"[{typed}] is not valid, try 1-10")
        table = [Hand() for p in range(n)]
        for i in range(n * Hand.SIZE):
            table[i % n].add_card(d.deal_card())
        print()
        for h in table:
            print(h)
        print("\nWhat remains")
        print(d)
        print("Test error handling")
        for r, s in [(Card.ACE + 1, Card.CLUBS), (Card.ACE, -1)]:
            try:
                Card(r, s)
            except ValueError as e:
                print("Caught an error:", e)
        try:
            while True:
                d.deal_card()
        except IndexError as e:
            print("Caught an error:", e)
