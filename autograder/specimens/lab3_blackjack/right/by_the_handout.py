"""Model-written: takes the handout's suggested methods, and shows a bust as it happens."""


# %% card
class Card:
    """A playing card."""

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
    WIDTH = 2
    VALUES = {JACK: 10, QUEEN: 10, KING: 10, ACE: 11}

    def __init__(self, rank, suit):
        self._check("rank", rank, Card.MIN_RANK, Card.MAX_RANK)
        self._check("suit", suit, Card.CLUBS, Card.SPADES)
        self.__dict__.update(rank=rank, suit=suit)

    def __setattr__(self, name, value):
        raise AttributeError("cards do not change")

    @staticmethod
    def _check(what, value, low, high):
        if isinstance(value, bool) or not isinstance(value, int) or value < low or high < value:
            raise ValueError(f"{what} not valid: {value!r} (from {low} to {high}, please)")

    def value(self):
        """The points."""
        return Card.VALUES.get(self.rank, self.rank)

    def render(self, color):
        """The card, for a screen."""
        if not color or self.suit in (Card.CLUBS, Card.SPADES):
            return str(self)
        return "\u001b[31m" + str(self) + "\u001b[0m"

    def __str__(self):
        names = {Card.JACK: "J", Card.QUEEN: "Q", Card.KING: "K", Card.ACE: "A"}
        return str(names.get(self.rank, self.rank)).rjust(Card.WIDTH) + "♣♢♡♠"[self.suit]


# %% card_deck
import copy
import random


class CardDeck:
    """A deck with its own generator, and its own copies of the cards."""

    SUITS = 4

    def __init__(self, cards=None):
        self._rng = random.Random()
        self._cards = [] if cards is None else [copy.copy(card) for card in cards]
        if cards is None:
            for suit in range(self.SUITS):
                self._cards += [Card(r, suit) for r in range(Card.MIN_RANK, Card.MAX_RANK + 1)]

    def shuffle(self):
        """Pull the cards out one by one."""
        self._cards = [self._cards.pop(self._rng.randrange(n)) for n in range(len(self), 0, -1)]

    def deal_card(self):
        """The top card."""
        if len(self) < 1:
            raise IndexError("deck is empty")
        top, *self._cards = self._cards
        return top

    def __len__(self):
        return len(self._cards)


# %% hand
class Hand:
    """Hands out copies of its list."""

    BLACKJACK = 21
    TEN = 10
    START = 2

    def __init__(self, bet=0):
        self.bet = bet
        self._cards = []

    @property
    def cards(self):
        """A copy of the cards."""
        return self._cards[:]

    def add_card(self, card):
        """Take a card."""
        self._cards.append(card)

    def value(self):
        """The total."""
        total = sum(map(Card.value, self._cards))
        for _ in range([card.rank for card in self._cards].count(Card.ACE)):
            total -= Hand.TEN if total > Hand.BLACKJACK else 0
        return total

    def is_bust(self):
        """Over 21?"""
        return self.value() > Hand.BLACKJACK

    def is_pair(self):
        """Two of a rank?"""
        return len(self._cards) == Hand.START and self._cards[0].rank == self._cards[1].rank


# %% player
class Player:
    """Anyone who plays."""

    def __init__(self, name: str, money: int):
        self.name = name
        self.money = money


# %% blackjack_player
class BlackjackPlayer(Player):
    """Remembers a split with a flag."""

    def __init__(self, name, money):
        super().__init__(name, money)
        self.hands = []
        self._has_split = False

    def can_bet(self, bet):
        """Is the bet allowed?"""
        return type(bet) is int and bet >= 1 and bet <= self.money

    def new_hand(self, bet):
        """Start a round."""
        self.hands = [Hand(bet)]
        self._has_split = False

    def can_double(self, hand):
        """May the hand double?"""
        left = self.money - sum(h.bet for h in self.hands)
        return left >= hand.bet and len(hand.cards) == Hand.START

    def double(self, hand, deck):
        """Double."""
        hand.add_card(deck.deal_card())
        hand.bet = hand.bet + hand.bet

    def can_split(self, hand):
        """May the hand split?"""
        return self.can_double(hand) and hand.is_pair() and not self._has_split

    def split(self, deck):
        """Split."""
        old = self.hands[0]
        self.hands = [Hand(old.bet), Hand(old.bet)]
        self._has_split = True
        for hand, card in zip(self.hands, old.cards):
            hand.add_card(card)
        for hand in self.hands:
            hand.add_card(deck.deal_card())


# %% dealer
class Dealer:
    """Anyone who deals."""

    def __init__(self, name, money=None):
        self.name = name
        self.money = money

    def pay(self, player, amount):
        """Pay, or collect."""
        if self.money is not None:
            self.money -= amount
        player.money += amount

    def is_broke(self):
        """Out of money?"""
        if self.money is None:
            return False
        return self.money < 1


# %% blackjack_dealer
class BlackjackDealer(Dealer):
    """Deals Blackjack."""

    STAND = 17

    def __init__(self, name, money=None):
        super().__init__(name, money)
        self.hand = Hand()

    def new_hand(self):
        """Start a round."""
        self.hand = Hand()

    def must_hit(self):
        """Below 17?"""
        return self.hand.value() < self.STAND

    def draw(self, deck):
        """Draw, by recursion."""
        if self.must_hit():
            self.hand.add_card(deck.deal_card())
            self.draw(deck)


# %% game
import abc


class Game(abc.ABC):
    """A game."""

    @abc.abstractmethod
    def play(self):
        """Play it."""


# %% card_game
class CardGame(Game):
    """A game with a deck."""

    def __init__(self, make_deck=None):
        self._make_deck = make_deck

    def new_deck(self):
        """The next deck."""
        if self._make_deck is None:
            deck = CardDeck()
            deck.shuffle()
        else:
            deck = self._make_deck()
        return deck


# %% messages
class Messages:
    """Talks about the game that it is given."""

    def __init__(self, game):
        self.game = game

    def keyword(self, allowed):
        """One of the allowed words."""
        answer = input("/".join(allowed) + "? ")
        while " ".join(answer.lower().split()) not in allowed:
            print("That is not one of the choices.")
            answer = input("/".join(allowed) + "? ")
        return " ".join(answer.lower().split())

    def whole(self, prompt, accept):
        """A whole number that accept likes."""
        while True:
            try:
                number = int(input(prompt))
                if accept(number):
                    return number
                print("That number is not allowed.")
            except ValueError:
                print("That is not a whole number.")

    def person(self):
        """A name and money."""
        name = input("Name: ").strip()
        if not name:
            print("The name is empty.")
            return self.person()
        return name, self.whole("Money: ", lambda money: money >= 1)

    def hand(self, label, hand):
        """One hand."""
        print(label, ",".join(card.render(False) for card in hand.cards), "=", hand.value())

    def turn(self):
        """The current hand, against the dealer's first card."""
        print("Dealer:", self.game.dealer.hand.cards[0].render(False), "[hidden]")
        self.hand(self.game.current_player.name, self.game.current_hand)

    def money(self):
        """Every balance."""
        for person in self.game.players + [self.game.dealer]:
            print(person.name, "has", "no limit" if person.money is None else person.money)


# %% blackjack
from collections import deque


class Blackjack(CardGame):
    """A queue of turns."""

    PEOPLE = range(1, 7)

    def __init__(self, players=None, dealer=None, make_deck=None):
        super().__init__(make_deck)
        self.players = list(players) if players else []
        self.dealer = dealer or BlackjackDealer("Computer")
        self.current_player = None
        self.current_hand = None
        self._messages = Messages(self)

    def start_round(self, bets):
        """Check, deal, and find the first turn."""
        if len(bets) != len(self.players):
            raise ValueError("one bet for each player")
        if not all(map(BlackjackPlayer.can_bet, self.players, bets)):
            raise ValueError("bad bet")
        self._deck = self.new_deck()
        self.dealer.new_hand()
        for player, bet in zip(self.players, bets):
            player.new_hand(bet)
        self._queue = deque((player, player.hands[0]) for player in self.players)
        self._results, self._standing = [], []
        for _ in range(Hand.START):
            for hand in [hand for _, hand in self._queue] + [self.dealer.hand]:
                hand.add_card(self._deck.deal_card())
        if self.dealer.hand.value() == Hand.BLACKJACK:
            self._standing = list(self._queue)
            self._queue.clear()
        self._next()

    def options(self):
        """What is allowed."""
        if self.current_player is None:
            return []
        choices = ["hit", "stand", "split", "double"]
        if not self.current_player.can_split(self.current_hand):
            choices.remove("split")
        if not self.current_player.can_double(self.current_hand):
            choices.remove("double")
        return choices

    def act(self, choice):
        """Do one thing."""
        if choice not in self.options():
            raise ValueError("That is not allowed now.")
        player, hand = self._queue.popleft()
        if choice == "split":
            player.split(self._deck)
            self._queue.extendleft((player, half) for half in reversed(player.hands))
        elif choice == "hit":
            hand.add_card(self._deck.deal_card())
            self._queue.appendleft((player, hand))
        else:
            if choice == "double":
                player.double(hand, self._deck)
            if not self._decided(player, hand):
                self._standing.append((player, hand))
        self._next()

    def _decided(self, player, hand):
        if hand.value() >= Hand.BLACKJACK:
            self._results.append((player, -hand.bet if hand.is_bust() else hand.bet))
        return hand.value() >= Hand.BLACKJACK

    def _next(self):
        while self._queue and self._decided(*self._queue[0]):
            self._queue.popleft()
        self.current_player, self.current_hand = self._queue[0] if self._queue else (None, None)
        if self._queue:
            return
        if self._standing:
            self.dealer.draw(self._deck)
        for player, hand in self._standing:
            if self.dealer.hand.is_bust() or self.dealer.hand.value() < hand.value():
                self._results.append((player, hand.bet))
            elif self.dealer.hand.value() > hand.value():
                self._results.append((player, -hand.bet))
        for player, amount in self._results:
            self.dealer.pay(player, amount)

    def play(self):
        """A sitting."""
        say = self._messages
        if say.keyword(["start", "quit"]) == "quit":
            return
        people = [say.person() for _ in range(say.whole("People: ", self.PEOPLE.__contains__))]
        self.players = [BlackjackPlayer(name, money) for name, money in people]
        self.dealer = BlackjackDealer("Computer")
        if len(people) > 1:
            chosen = random.choice(self.players)
            self.players.remove(chosen)
            self.dealer = BlackjackDealer(chosen.name, chosen.money)
        answer = "again"
        while answer == "again":
            self.start_round([say.whole(f"{p.name} bets: ", p.can_bet) for p in self.players])
            while self.options():
                say.turn()
                hand = self.current_hand
                self.act(say.keyword(self.options()))
                if hand.is_bust():
                    say.hand("Bust!", hand)
            say.hand("Dealer:", self.dealer.hand)
            say.money()
            self.players = [player for player in self.players if player.money >= 1]
            over = self.dealer.is_broke() or not self.players
            answer = "" if over else say.keyword(["again", "cash out"])
        say.money()


# %% game_entrance
class GameEntrance:
    """Where it starts."""

    @classmethod
    def main(cls):
        """Play one sitting."""
        game = Blackjack()
        game.play()
