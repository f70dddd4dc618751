"""Model-written. Loops, flags, a shuffle by hand, stored totals, and trials left in the cells."""

# %% card
TOP_RANK = 13


class Card:
    """This is my card class"""

    def __init__(self, suit, rank):
        if suit != "heart" and suit != "club" and suit != "spade" and suit != "diamond":
            raise ValueError("suit not valid: " + str(suit))
        elif rank <= 0 or rank > TOP_RANK:
            raise ValueError("rank not valid: " + str(rank))
        else:
            self.s = suit
            self.r = rank

    @property
    def suit(self):
        """gets the suit"""
        return self.s

    @suit.setter
    def suit(self, value):
        raise AttributeError("no changing the suit")

    @property
    def rank(self):
        """gets the rank"""
        return self.r

    def __str__(self):
        return "Suit = " + self.s + "  Rank = " + str(self.r) + " "


card = Card("club", 3)
print(card)

# %% card_deck
import random

cards = ["heart", "club", "spade", "diamond"]


class CardDeck:
    """This is my deck class"""

    initial_card_deck = []

    @classmethod
    def initialize(cls):
        """makes the cards"""
        CardDeck.initial_card_deck.clear()
        for suit in cards:
            rank = 1
            while rank <= TOP_RANK:
                CardDeck.initial_card_deck.append(Card(suit, rank))
                rank = rank + 1

    def __init__(self):
        if len(CardDeck.initial_card_deck) == 0:
            CardDeck.initialize()
        self.cards = []
        self.size = 0
        for card in CardDeck.initial_card_deck:
            self.return_card(card)

    def next(self):
        """deals a card"""
        if self.size == 0:
            raise IndexError("deck is empty")
        card = self.cards[0]
        del self.cards[0]
        self.size -= 1
        return card

    def return_card(self, card):
        """puts a card back"""
        self.cards.append(card)
        self.size += 1

    def shuffle(self):
        """swaps cards at random"""
        for i in range(self.size):
            j = random.randint(0, self.size - 1)
            self.cards[i], self.cards[j] = self.cards[j], self.cards[i]

    def is_empty(self):
        """checks if empty"""
        if self.size == 0:
            return True
        else:
            return False

    def __len__(self):
        return self.size


deck = CardDeck()
while not deck.is_empty():
    print(deck.next())


# %% player
class Player:
    """This is my player class"""

    def __init__(self):
        self.hand = []
        self.total = 0

    def take(self, card):
        """takes a card"""
        self.hand.append(card)
        self.total = self.total + card.rank

    def points(self):
        """gets the points"""
        return self.total

    def return_all(self, deck):
        """returns the cards"""
        for card in self.hand[:]:
            deck.return_card(card)
            self.hand.remove(card)
        self.total = 0

    def show_hand(self):
        """shows the hand"""
        print("Player has", self.total, "points!")
        for i in range(len(self.hand)):
            print(str(self.hand[i]))
        print("-----")


# %% play_game
MIN_WINNING_POINTS = 18
MAX_WINNING_POINTS = 21


def play_game(players, deck):
    """plays the game"""
    seats = list(players)
    winners = []
    going = True
    while going:
        for i in range(len(seats)):
            if seats[i].points() >= MIN_WINNING_POINTS and seats[i].points() <= MAX_WINNING_POINTS:
                winners.append(seats[i])
        going = False
        if winners == []:
            for i in range(len(seats)):
                if deck.is_empty():
                    break
                if seats[i].points() >= MAX_WINNING_POINTS:
                    continue
                seats[i].take(deck.next())
                going = True
    return winners
