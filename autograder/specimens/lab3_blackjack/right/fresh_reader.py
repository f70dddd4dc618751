"""Model-written from the handout alone: static Messages, shared constants, no list of turns."""


# %% card
class Card:
    """One playing card."""

    CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
    JACK, QUEEN, KING, ACE = 11, 12, 13, 14
    MIN_RANK, MAX_RANK = 2, 14
    FACE_POINTS = 10
    ACE_POINTS = 11
    LETTERS = {JACK: "J", QUEEN: "Q", KING: "K", ACE: "A"}

    def __init__(self, rank, suit):
        if type(rank) is not int or rank not in range(Card.MIN_RANK, Card.MAX_RANK + 1):
            raise ValueError("rank not valid: " + str(rank))
        if type(suit) is not int or suit not in range(Card.SPADES + 1):
            raise ValueError("suit not valid: " + str(suit))
        self.__r, self.__s = rank, suit

    @property
    def rank(self):
        """The rank."""
        return self.__r

    @property
    def suit(self):
        """The suit."""
        return self.__s

    def __str__(self):
        return f"{Card.LETTERS.get(self.rank, self.rank):>2}{'♣♢♡♠'[self.suit]}"

    def value(self):
        """Blackjack points."""
        if self.rank == Card.ACE:
            return Card.ACE_POINTS
        return min(self.rank, Card.FACE_POINTS)

    def render(self, color):
        """The card as text, red if asked."""
        if color and self.suit in (Card.DIAMONDS, Card.HEARTS):
            return f"\033[31m{self}\033[0m"
        return str(self)


# %% card_deck
from random import shuffle


class CardDeck:
    """A pile of cards, with the top one last."""

    def __init__(self, cards=None):
        if cards is None:
            cards = [
                Card(r, s)
                for s in range(Card.SPADES + 1)
                for r in range(Card.MIN_RANK, Card.MAX_RANK + 1)
            ]
        self._pile = cards[::-1]

    def __len__(self):
        return len(self._pile)

    def deal_card(self):
        """Take the top card."""
        if not self._pile:
            raise IndexError("deck is empty")
        return self._pile.pop()

    def shuffle(self):
        """Mix what is left."""
        shuffle(self._pile)


# %% hand
BLACKJACK = 21
TWO_CARDS = 2


class Hand:
    """Cards and the bet on them."""

    ACE_DROP = 10

    def __init__(self, bet=0):
        self.bet = bet
        self.cards = []

    def add_card(self, card):
        """Take a card."""
        self.cards.append(card)

    def value(self):
        """The best total."""
        total = sum(c.value() for c in self.cards)
        for c in self.cards:
            if c.rank == Card.ACE and total > BLACKJACK:
                total -= Hand.ACE_DROP
        return total

    def is_bust(self):
        """Over 21?"""
        return self.value() > BLACKJACK

    def is_pair(self):
        """Two of a rank?"""
        return len(self.cards) == TWO_CARDS and self.cards[0].rank == self.cards[1].rank


# %% player
class Player:
    """Someone with money."""

    def __init__(self, name, money):
        self.name = name
        self.money = money


# %% blackjack_player
class BlackjackPlayer(Player):
    """A player with hands."""

    def __init__(self, name, money):
        super().__init__(name, money)
        self.hands = []

    def spare(self):
        """Money that is not on the table."""
        return self.money - sum(h.bet for h in self.hands)

    def split(self):
        """Move the second card to a new hand, and return that hand."""
        other = Hand(self.hands[0].bet)
        other.add_card(self.hands[0].cards.pop())
        self.hands.append(other)
        return other


# %% dealer
class Dealer:
    """Whoever runs the game."""

    def __init__(self, name, money=None):
        self.name = name
        self.money = money

    def is_human(self):
        """Does the dealer keep an account?"""
        return self.money is not None


# %% blackjack_dealer
class BlackjackDealer(Dealer):
    """A dealer with one hand."""

    STOP = 17

    def __init__(self, name, money=None):
        super().__init__(name, money)
        self.hand = Hand()

    def must_hit(self):
        """Below 17?"""
        return self.hand.value() < self.STOP


# %% game
from abc import ABC, abstractmethod


class Game(ABC):
    """Anything that can be played."""

    @abstractmethod
    def play(self):
        """Play it."""


# %% card_game
class CardGame(Game):
    """A game with decks."""

    def __init__(self, make_deck=None):
        self.make_deck = make_deck

    def new_deck(self):
        """A deck for one round."""
        if self.make_deck:
            return self.make_deck()
        deck = CardDeck()
        deck.shuffle()
        return deck


# %% messages
import os
import sys


class Messages:
    """All the talking."""

    WIDTH = 40

    @staticmethod
    def cards(cards):
        """Cards in brackets."""
        color = (sys.stdout.isatty() or "ipykernel" in sys.modules) and "NO_COLOR" not in os.environ
        return "".join("[" + c.render(color) + "]" for c in cards)

    @staticmethod
    def pick(question, words):
        """Ask for one of the words."""
        while True:
            print(question, " | ".join(words))
            got = input("> ").strip().lower()
            if got in words:
                return got
            print("Nope, that is not on the menu.")

    @staticmethod
    def number(question, top=None):
        """Ask for a number from 1 to top."""
        prompt = question
        while True:
            got = input(prompt).strip()
            if got.isdecimal() and int(got) >= 1 and (top is None or int(got) <= top):
                return int(got)
            prompt = (
                "Needs a positive whole number" + (f" up to {top}" if top else "") + ". " + question
            )

    @staticmethod
    def name(seat):
        """Ask for a name."""
        got = input(f"Name #{seat}: ").strip()
        while not got:
            got = input(f"Everyone has a name! Name #{seat}: ").strip()
        return got

    @staticmethod
    def say(text):
        """Print a line."""
        print(text)

    @staticmethod
    def turn(player, hand, dealer):
        """Show what the player needs."""
        print("-" * Messages.WIDTH)
        print(f"{dealer.name} shows {Messages.cards(dealer.hand.cards[:1])}[###]")
        tag = ""
        if len(player.hands) > 1:
            tag = " ORIGINAL" if hand is player.hands[0] else " SPLIT"
        print(f"{player.name}{tag}: {Messages.cards(hand.cards)} = {hand.value()}")

    @staticmethod
    def results(dealer, results):
        """Show how the round ended."""
        print(f"{dealer.name} had {Messages.cards(dealer.hand.cards)} = {dealer.hand.value()}")
        for player, hand, gain in results:
            print(f"{player.name} {Messages.cards(hand.cards)} {gain:+}")

    @staticmethod
    def wallets(people):
        """Show balances."""
        for p in people:
            if p.money is not None:
                print(f"{p.name:.<20}{p.money:.>10}")


# %% blackjack
import random


class Blackjack(CardGame):
    """The house rules."""

    MAX_PEOPLE = 6

    def __init__(self, players=None, dealer=None, make_deck=None):
        super().__init__(make_deck)
        self.players = [] if players is None else list(players)
        self.dealer = dealer or BlackjackDealer("HAL 9000")
        self.current_player = self.current_hand = None
        self._stood = []
        self.results = []

    def start_round(self, bets):
        """Check the bets and deal."""
        if len(bets) != len(self.players):
            raise ValueError("one bet each")
        for p, b in zip(self.players, bets):
            if not isinstance(b, int) or not 1 <= b <= p.money:
                raise ValueError("bad bet")
        self._deck = self.new_deck()
        self._stood = []
        self.dealer.hand = Hand()
        for p, b in zip(self.players, bets):
            p.hands = [Hand(b)]
        for hand in ([p.hands[0] for p in self.players] + [self.dealer.hand]) * TWO_CARDS:
            hand.add_card(self._deck.deal_card())
        self._natural = self.dealer.hand.value() == BLACKJACK
        self._next()

    def options(self):
        """What may be done now."""
        p, h = self.current_player, self.current_hand
        if h is None:
            return []
        opts = ["hit", "stand"]
        if len(h.cards) == TWO_CARDS and p.spare() >= h.bet:
            if h.is_pair() and len(p.hands) == 1:
                opts.append("split")
            opts.append("double")
        return opts

    def act(self, move):
        """Carry out a choice."""
        if move not in self.options():
            raise ValueError(f"cannot {move}")
        h = self.current_hand
        if move == "split":
            other = self.current_player.split()
            h.add_card(self._deck.deal_card())
            other.add_card(self._deck.deal_card())
        if move in ("hit", "double"):
            h.add_card(self._deck.deal_card())
        if move == "double":
            h.bet += h.bet
        if move in ("stand", "double"):
            self._stood.append(h)
        self._next()

    def _next(self):
        for p in self.players:
            for h in p.hands:
                if not self._natural and h.value() < BLACKJACK and h not in self._stood:
                    self.current_player, self.current_hand = p, h
                    return
        self.current_player = self.current_hand = None
        if any(h.value() < BLACKJACK for h in self._stood):
            while self.dealer.must_hit():
                self.dealer.hand.add_card(self._deck.deal_card())
        self.results = [(p, h, self._sign(h) * h.bet) for p in self.players for h in p.hands]
        for p, h, gain in self.results:
            p.money += gain
            if self.dealer.is_human():
                self.dealer.money -= gain

    def _sign(self, hand):
        mine, theirs = hand.value(), self.dealer.hand.value()
        if self._natural:
            return 0 if mine == BLACKJACK else -1
        if mine > BLACKJACK:
            return -1
        if mine == BLACKJACK or theirs > BLACKJACK or mine > theirs:
            return 1
        return 0 if mine == theirs else -1

    def play(self):
        """One sitting."""
        if Messages.pick("*** BLACKJACK ***", ["start", "quit"]) == "quit":
            return
        folks = []
        for i in range(Messages.number("Head count? ", self.MAX_PEOPLE)):
            folks.append((Messages.name(i + 1), Messages.number("Buy-in? ")))
        if len(folks) == 1:
            self.dealer = BlackjackDealer("HAL 9000")
        else:
            self.dealer = BlackjackDealer(*folks.pop(random.randint(0, len(folks) - 1)))
        self.players = [BlackjackPlayer(*f) for f in folks]
        Messages.say(self.dealer.name + " deals.")
        while True:
            self.start_round([Messages.number(f"{p.name} bets: ", p.money) for p in self.players])
            while self.options():
                Messages.turn(self.current_player, self.current_hand, self.dealer)
                self.act(Messages.pick("Move?", self.options()))
            Messages.results(self.dealer, self.results)
            Messages.wallets(self.players + [self.dealer])
            for p in self.players:
                if p.money == 0:
                    Messages.say(p.name + " is cleaned out.")
            self.players = [p for p in self.players if p.money > 0]
            if not self.players or (self.dealer.is_human() and self.dealer.money <= 0):
                break
            if Messages.pick("Now what?", ["again", "cash out"]) == "cash out":
                break
        Messages.say("Going home with:")
        Messages.wallets(self.players + [self.dealer])


# %% game_entrance
class GameEntrance:
    """The front door."""

    @classmethod
    def main(cls):
        """Play Blackjack."""
        Blackjack().play()
