"""Model-written, as a beginner might: if chains, text built with +, a naive swap, blank lines."""

# %% card
TEN = 10


class Card:
    """This class is a card"""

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

    def __init__(self, rank, suit):
        if type(rank) != int:  # noqa: E721
            raise ValueError("Error, rank not valid: " + str(rank) + ".")
        if rank < Card.MIN_RANK or rank > Card.MAX_RANK:
            raise ValueError("Error, rank not valid: " + str(rank) + ".")
        if suit not in [Card.CLUBS, Card.DIAMONDS, Card.HEARTS, Card.SPADES]:
            raise ValueError("Error, suit not valid: " + str(suit) + ".")
        self.r = rank
        self.s = suit

    @property
    def rank(self):
        """gets the rank"""
        return self.r

    @rank.setter
    def rank(self, value):
        raise AttributeError("you can't change the rank")

    @property
    def suit(self):
        """gets the suit"""
        return self.s

    def __str__(self):
        if self.r == Card.JACK:
            text = " J"
        elif self.r == Card.QUEEN:
            text = " Q"
        elif self.r == Card.KING:
            text = " K"
        elif self.r == Card.ACE:
            text = " A"
        elif self.r == TEN:
            text = "10"
        else:
            text = " " + str(self.r)
        if self.s == Card.CLUBS:
            text = text + "♣"
        elif self.s == Card.DIAMONDS:
            text = text + "♢"
        elif self.s == Card.HEARTS:
            text = text + "♡"
        else:
            text = text + "♠"
        return text


# %% deck
import random


class Deck:
    """This class is a deck"""

    SIZE = 52
    CARDS_PER_LINE = 13
    SUITS = 4

    def __init__(self):
        self.cards = []
        for s in range(Deck.SUITS):
            r = Card.MIN_RANK
            while r <= Card.MAX_RANK:
                self.cards.append(Card(r, s))
                r = r + 1

    def shuffle(self):
        """swaps random pairs of cards"""
        for i in range(len(self.cards)):
            a = random.randrange(len(self.cards))
            b = random.randrange(len(self.cards))
            temp = self.cards[a]
            self.cards[a] = self.cards[b]
            self.cards[b] = temp

    def deal_card(self):
        """deals a card"""
        if self.cards == []:
            raise IndexError("The deck is empty.")
        card = self.cards[0]
        self.cards.remove(card)
        return card

    def __len__(self):
        count = 0
        for card in self.cards:
            count += 1
        return count

    def __str__(self):
        text = ""
        count = 0
        for card in self.cards:
            text += str(card) + " "
            count += 1
            if count == Deck.CARDS_PER_LINE:
                text += "\n"
                count = 0
        return text + "\n"


# %% hand
class Hand:
    """This class is a hand"""

    SIZE = 5

    def __init__(self):
        self.cards = list()

    def add_card(self, card):
        """adds a card"""
        if len(self.cards) < Hand.SIZE:
            self.cards.append(card)
        else:
            raise ValueError("Your hand is full")

    def __len__(self):
        return len(self.cards)

    def __str__(self):
        text = "["
        for i in range(len(self.cards)):
            if i > 0:
                text += ", "
            text += str(self.cards[i])
        return text + "]"


# %% deal_hands
TOO_HIGH = 15


class DealHands:
    """This class deals the hands"""

    MAX_PLAYERS = 10

    @staticmethod
    def main():
        """the main program"""
        deck = Deck()
        print()
        print("A brand new, fresh deck ")
        print()
        print(deck)
        deck.shuffle()
        print("\nShuffled")
        print(deck)
        good = False
        while good == False:  # noqa: E712
            try:
                n = int(input("How many players? "))
                if n < 1 or n > DealHands.MAX_PLAYERS:
                    print("Error:", n, "is not in [1, 10]")
                else:
                    good = True
            except ValueError as e:
                print("Error:", e)
        hands = []
        for i in range(n):
            hands.append(Hand())
        for i in range(n * Hand.SIZE):
            hands[i % n].add_card(deck.deal_card())
        for i in range(n):
            print(hands[i])
            print()
        print("What remains")
        print(deck)
        print("Test error handling")
        try:
            print(Card(TOO_HIGH, Card.HEARTS))
        except Exception as e:
            print("Caught an error:", e)
        try:
            print(Card(Card.JACK, -1))
        except Exception as e:
            print("Caught an error:", e)
        try:
            for i in range(Deck.SIZE):
                print("dealt", deck.deal_card())
        except Exception as e:
            print("Caught an error:", e)
