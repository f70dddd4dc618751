"""Model-written: a beginner's answer, with mangled names, indices and all logic in Blackjack."""


# %% card
class Card:
    """A card."""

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
    TEN = 10
    ELEVEN = 11

    def __init__(self, rank, suit):
        if type(rank) is not int or rank < Card.MIN_RANK or rank > Card.MAX_RANK:
            raise ValueError("Error, rank not valid: " + str(rank))
        if type(suit) is not int or suit < Card.CLUBS or suit > Card.SPADES:
            raise ValueError("Error, suit not valid: " + str(suit))
        self.__rank = rank
        self.__suit = suit

    @property
    def rank(self):
        """Rank."""
        return self.__rank

    @property
    def suit(self):
        """Suit."""
        return self.__suit

    def value(self):
        """Points."""
        if self.__rank == Card.ACE:
            return Card.ELEVEN
        elif self.__rank >= Card.JACK:
            return Card.TEN
        else:
            return self.__rank

    def render(self, color):
        """Maybe red."""
        if color and (self.__suit == Card.HEARTS or self.__suit == Card.DIAMONDS):
            return "\033[31m" + str(self) + "\033[0m"
        return str(self)

    def __str__(self):
        if self.__rank >= Card.JACK:
            name = "JQKA"[self.__rank - Card.JACK]
        else:
            name = str(self.__rank)
        if len(name) == 1:
            name = " " + name
        return name + "♣♢♡♠"[self.__suit]


# %% card_deck
from random import randint


class CardDeck:
    """A deck, with its top at the end of the list."""

    def __init__(self, cards=None):
        self.__cards = []
        if cards is None:
            for suit in range(Card.SPADES + 1):
                for rank in range(Card.MIN_RANK, Card.MAX_RANK + 1):
                    self.__cards.insert(0, Card(rank, suit))
        else:
            for card in cards:
                self.__cards.insert(0, card)

    def shuffle(self):
        """Swap by hand."""
        for i in range(len(self.__cards)):
            j = randint(0, len(self.__cards) - 1)
            self.__cards[i], self.__cards[j] = self.__cards[j], self.__cards[i]

    def deal_card(self):
        """Top card."""
        if len(self.__cards) == 0:
            raise IndexError("the deck is empty!")
        return self.__cards.pop()

    def __len__(self):
        return len(self.__cards)


# %% hand
BEST = 21
TWO = 2


class Hand:
    """A hand."""

    def __init__(self, bet=0):
        self.bet = bet
        self.cards = []
        self.done = False

    def add_card(self, card):
        """Add."""
        self.cards = self.cards + [card]

    def value(self):
        """Total."""
        total = 0
        aces = 0
        for card in self.cards:
            total += card.value()
            if card.rank == Card.ACE:
                aces += 1
        while total > BEST and aces > 0:
            total -= Card.TEN
            aces -= 1
        return total

    def is_bust(self):
        """Bust?"""
        if self.value() > BEST:
            return True
        return False

    def is_pair(self):
        """Pair?"""
        if len(self.cards) != TWO:
            return False
        return self.cards[0].rank == self.cards[1].rank


# %% player
class Player:
    """A player."""

    def __init__(self, name, money):
        self.name = name
        self.money = money


# %% blackjack_player
class BlackjackPlayer(Player):
    """A Blackjack player."""

    def __init__(self, name, money):
        Player.__init__(self, name, money)
        self.hands = []


# %% dealer
class Dealer:
    """A dealer."""

    def __init__(self, name, money=None):
        self.name = name
        self.money = money


# %% blackjack_dealer
class BlackjackDealer(Dealer):
    """A Blackjack dealer."""

    LAST_HIT = 16

    def __init__(self, name, money=None):
        Dealer.__init__(self, name, money)
        self.hand = Hand()

    def must_hit(self):
        """Hit?"""
        return self.hand.value() <= BlackjackDealer.LAST_HIT


# %% game
import abc


class Game(abc.ABC):
    """A game."""

    @abc.abstractmethod
    def play(self):
        """Play."""
        pass


# %% card_game
class CardGame(Game):
    """A card game."""

    def __init__(self, make_deck=None):
        self.make_deck = make_deck

    def new_deck(self):
        """A deck."""
        if self.make_deck:
            return self.make_deck()
        deck = CardDeck()
        deck.shuffle()
        return deck


# %% messages
class Messages:
    """Prints each question, then reads with an empty prompt."""

    def say(self, text):
        """Print."""
        print(text)

    def word(self, words):
        """Ask for a word, by recursion."""
        print("Type " + " or ".join(words))
        answer = input().lower().strip()
        if answer in words:
            return answer
        print("I do not understand.")
        return self.word(words)

    def number(self, question, top):
        """Ask for a number."""
        print(question)
        answer = input()
        if answer.isdigit() and int(answer) > 0 and (top is None or int(answer) <= top):
            return int(answer)
        print("No good.")
        return self.number(question, top)

    def name(self):
        """Ask for a name."""
        print("Name?")
        answer = input()
        while answer == "":
            print("You must have a name.")
            answer = input()
        return answer

    def cards(self, label, cards):
        """Print cards, one to a line."""
        print(label)
        for card in cards:
            print(card.render(False))


# %% blackjack
MOST_PEOPLE = 6


class Blackjack(CardGame):
    """The game."""

    def __init__(self, players=None, dealer=None, make_deck=None):
        CardGame.__init__(self, make_deck)
        if players is None:
            players = []
        if dealer is None:
            dealer = BlackjackDealer("Computer")
        self.players = players
        self.dealer = dealer
        self.current_player = None
        self.current_hand = None
        self.deck = self.new_deck()
        self.m = Messages()

    def start_round(self, bets):
        """Deal."""
        if len(bets) != len(self.players):
            raise ValueError("wrong number of bets")
        for i in range(len(bets)):
            if type(bets[i]) is not int or bets[i] < 1 or bets[i] > self.players[i].money:
                raise ValueError("bad bet")
        self.deck = self.new_deck()
        self.dealer.hand = Hand()
        for i in range(len(bets)):
            self.players[i].hands = [Hand(bets[i])]
        for _ in range(TWO):
            for p in self.players:
                p.hands[0].add_card(self.deck.deal_card())
            self.dealer.hand.add_card(self.deck.deal_card())
        if self.dealer.hand.value() == BEST:
            for p in self.players:
                if p.hands[0].value() != BEST:
                    self.move(p, -p.hands[0].bet)
        else:
            self.next_turn()

    def move(self, p, amount):
        """Move money."""
        p.money = p.money + amount
        if self.dealer.money is not None:
            self.dealer.money = self.dealer.money - amount

    def next_turn(self):
        """Find the next hand, or finish."""
        standing = False
        for p in self.players:
            for h in p.hands:
                if h.value() < BEST:
                    standing = True
                    if not h.done:
                        self.current_player = p
                        self.current_hand = h
                        return
        self.current_player = None
        self.current_hand = None
        while standing and self.dealer.must_hit():
            self.dealer.hand.add_card(self.deck.deal_card())
        d = self.dealer.hand.value()
        for p in self.players:
            for h in p.hands:
                if h.value() > BEST:
                    self.move(p, -h.bet)
                elif h.value() == BEST or d > BEST or d < h.value():
                    self.move(p, h.bet)
                elif d > h.value():
                    self.move(p, -h.bet)

    def options(self):
        """Choices."""
        if self.current_hand is None:
            return []
        result = ["hit", "stand"]
        need = self.current_hand.bet
        for h in self.current_player.hands:
            need += h.bet
        if need <= self.current_player.money and len(self.current_hand.cards) == TWO:
            if self.current_hand.is_pair() and len(self.current_player.hands) == 1:
                result.append("split")
            result.append("double")
        return result

    def act(self, choice):
        """Do a choice."""
        if choice not in self.options():
            raise ValueError("bad choice")
        h = self.current_hand
        if choice == "split":
            other = Hand(h.bet)
            other.add_card(h.cards.pop())
            h.add_card(self.deck.deal_card())
            other.add_card(self.deck.deal_card())
            self.current_player.hands.append(other)
        if choice == "hit" or choice == "double":
            h.add_card(self.deck.deal_card())
        if choice == "double":
            h.bet = h.bet * TWO
        if choice == "stand" or choice == "double":
            h.done = True
        self.next_turn()

    def balances(self):
        """Show the money."""
        for p in self.players + [self.dealer]:
            if p.money is not None:
                self.m.say(p.name + " has " + str(p.money) + ".")

    def play(self):
        """A sitting."""
        if self.m.word(["start", "quit"]) == "quit":
            return
        self.players = []
        self.dealer = BlackjackDealer("Computer")
        for _ in range(self.m.number("How many?", MOST_PEOPLE)):
            name = self.m.name()
            self.players.append(BlackjackPlayer(name, self.m.number("Money?", None)))
        if len(self.players) > 1:
            p = self.players.pop(randint(0, len(self.players) - 1))
            self.dealer = BlackjackDealer(p.name, p.money)
        going = True
        while going:
            bets = []
            for p in self.players:
                bets.append(self.m.number("Bet, " + p.name + "?", p.money))
            self.start_round(bets)
            while self.current_hand is not None:
                self.m.cards("Dealer shows", [self.dealer.hand.cards[0]])
                self.m.cards("You have", self.current_hand.cards)
                self.act(self.m.word(self.options()))
            self.m.cards("Dealer had", self.dealer.hand.cards)
            self.balances()
            for p in self.players[:]:
                if p.money == 0:
                    self.players.remove(p)
            if len(self.players) == 0 or (self.dealer.money is not None and self.dealer.money < 1):
                going = False
            else:
                going = self.m.word(["again", "cash out"]) == "again"
        self.balances()


# %% game_entrance
class GameEntrance:
    """Start."""

    def main():
        """Play."""
        game = Blackjack()
        game.play()
