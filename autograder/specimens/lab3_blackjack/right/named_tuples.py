"""Model-written: a named tuple for a card, plain functions for rules, a printed menu for input."""

# %% card
from collections import namedtuple

LABELS = {11: "J", 12: "Q", 13: "K", 14: "A"}
WORTH = {11: 10, 12: 10, 13: 10, 14: 11}


class Card(namedtuple("Card", "rank suit")):
    """A card is a tuple."""

    CLUBS, DIAMONDS, HEARTS, SPADES, MIN_RANK, MAX_RANK = 0, 1, 2, 3, 2, 14
    JACK, QUEEN, KING, ACE = LABELS

    def __new__(cls, rank, suit):
        if rank not in range(cls.MIN_RANK, cls.MAX_RANK + 1):
            raise ValueError("rank not valid: {}".format(rank))
        if suit not in (cls.CLUBS, cls.DIAMONDS, cls.HEARTS, cls.SPADES):
            raise ValueError("suit not valid: {}".format(suit))
        return super().__new__(cls, rank, suit)

    def value(self):
        """Points."""
        return WORTH.get(self.rank, self.rank)

    def render(self, color=False):
        """Text."""
        text = str(self)
        return text.join(["\x1b[31m", "\x1b[0m"]) if color and text[-1] in "♢♡" else text

    def __str__(self):
        symbol = "\u2663\u2662\u2661\u2660"[self.suit]
        return str(LABELS.get(self.rank, self.rank)).rjust(len("10")) + symbol


# %% card_deck
import os
from itertools import product

KEY_BYTES = 8


class CardDeck(list):
    """A deck is a list."""

    def __init__(self, cards=None):
        pairs = product(range(Card.SPADES + 1), range(Card.MIN_RANK, Card.ACE + 1))
        super().__init__([Card(r, s) for s, r in pairs] if cards is None else cards)

    def shuffle(self):
        """Sort by random keys."""
        self.sort(key=lambda card: os.urandom(KEY_BYTES))

    def deal_card(self):
        """Pop."""
        if self == []:
            raise IndexError("Cannot deal: deck is empty.")
        return self.pop(0)


# %% hand
TOP, PAIR = 21, 2


class Hand:
    """Tries every way to count the aces."""

    def __init__(self, bet=0):
        self.bet, self.cards = bet, ()

    def add_card(self, card):
        """Grow the tuple."""
        self.cards = (*self.cards, card)

    def value(self):
        """The best total."""
        ways = [(1, c.value()) if c.rank == Card.ACE else (c.value(),) for c in self.cards]
        totals = set(map(sum, product(*ways)))
        return max((total for total in totals if total <= TOP), default=min(totals))

    def is_bust(self):
        """Over?"""
        return not self.value() <= TOP

    def is_pair(self):
        """Alike?"""
        return len(self.cards) == PAIR and self.cards[0][0] == self.cards[-1][0]


# %% player
class Account:
    """What players and dealers share."""

    def __init__(self, name, money=None):
        self.name, self.money = name, money

    def credit(self, amount):
        """Add to the money, if there is any."""
        self.money = None if self.money is None else self.money + amount


class Player(Account):
    """An account that plays."""


# %% blackjack_player
class BlackjackPlayer(Player):
    """Has hands."""

    def __init__(self, name, money):
        self.hands = list()
        super(BlackjackPlayer, self).__init__(name=name, money=money)


# %% dealer
class Dealer(Account):
    """An account that deals."""


# %% blackjack_dealer
SEVENTEEN = 17


class BlackjackDealer(Dealer):
    """Has a hand."""

    def __init__(self, name, money=None):
        super().__init__(name, money)
        self.hand = Hand()

    def must_hit(self):
        """Short of 17?"""
        return SEVENTEEN > self.hand.value()


# %% game
from abc import ABC, abstractmethod


class Game(ABC):
    """Playable."""

    def __init__(self):
        self.rounds = 0

    @abstractmethod
    def play(self) -> None:
        """Play."""
        ...


# %% card_game
class CardGame(Game):
    """Has decks."""

    def __init__(self, make_deck=None):
        super().__init__()
        self.source = make_deck

    def new_deck(self):
        """One deck."""
        if callable(self.source):
            return self.source()
        (deck := CardDeck()).shuffle()
        return deck


# %% messages
import sys


class Messages:
    """Writes to sys.stdout, and reads after a bare arrow."""

    def write(self, text):
        """One line."""
        sys.stdout.write(f"{text}\n")

    def read(self, question, good):
        """Repeat until the answer is good."""
        while self.write(question) or not good(answer := input("> ")):
            self.write(f"{answer!r} will not do.")
        return answer

    def word(self, *words):
        """One of the words."""
        return self.read(", ".join(words), lambda a: a.lower().strip() in words).lower().strip()

    def number(self, question, top=sys.maxsize):
        """From 1 to top."""
        return int(self.read(question, lambda a: a.strip().isdigit() and 1 <= int(a) <= top))


# %% blackjack
import random

CAPACITY = 6


def outcome(hand, house):
    """Return 1, 0 or -1."""

    def strength(one, bonus):
        return one.value() + (bonus if one.value() == TOP else 0)

    natural = len(house.cards) == PAIR
    if hand.is_bust():
        return -1
    gap = strength(hand, 1) - (0 if house.is_bust() else strength(house, natural))
    return max(-1, min(1, gap))


class Blackjack(CardGame):
    """Keeps the set of hands that have stood."""

    def __init__(self, players=None, dealer=None, make_deck=None):
        super().__init__(make_deck)
        self.players = players if players is not None else []
        self.dealer = dealer if dealer is not None else BlackjackDealer("Bank")
        self._stood, self._live = set(), False

    def _pairs(self):
        return [(p, h) for p in self.players for h in p.hands]

    def _turn(self):
        waiting = (x for x in self._pairs() if x[1].value() < TOP and x[1] not in self._stood)
        return next(waiting, (None, None)) if self._live else (None, None)

    current_player = property(lambda self: self._turn()[0])
    current_hand = property(lambda self: self._turn()[1])

    def start_round(self, bets):
        """Deal."""
        fine = [type(b) is int and 0 < b <= p.money for p, b in zip(self.players, bets)]
        if not all(fine) or len(bets) != len(self.players):
            raise ValueError("No such bets.")
        self.rounds += 1
        self._deck, self._stood, self.dealer.hand = self.new_deck(), set(), Hand()
        for p, b in zip(self.players, bets):
            p.hands.clear()
            p.hands.append(Hand(b))
        for _, h in product(range(PAIR), [h for _, h in self._pairs()] + [self.dealer.hand]):
            h.add_card(self._deck.deal_card())
        self._live = self.dealer.hand.value() < TOP
        self._finish_if_over()

    def options(self):
        """Filter a table."""
        p, h = self._turn()
        if h is None:
            return []
        rich = p.money - h.bet >= sum(x.bet for x in p.hands)
        allowed = dict(
            hit=True,
            stand=True,
            split=rich and h.is_pair() and not p.hands[1:],
            double=rich and not h.cards[PAIR:],
        )
        return [word for word in allowed if allowed[word]]

    def act(self, choice):
        """Do it."""
        self.options().index(choice)
        p, h = self._turn()
        if choice == "split":
            p.hands.append(Hand(h.bet))
            for half, card in zip(p.hands, h.cards):
                half.cards = (card, self._deck.deal_card())
        elif choice != "stand":
            h.add_card(self._deck.deal_card())
        if choice in ("stand", "double"):
            self._stood.add(h)
            h.bet *= 1 + (choice == "double")
        self._finish_if_over()

    def _finish_if_over(self):
        if self.options():
            return
        self._live = False
        while any(h.value() < TOP for h in self._stood) and self.dealer.must_hit():
            self.dealer.hand.add_card(self._deck.deal_card())
        for p, h in self._pairs():
            gain = h.bet * outcome(h, self.dealer.hand)
            p.credit(gain)
            self.dealer.credit(-gain)

    def play(self):
        """A sitting that shows each card only once."""
        m = Messages()
        if m.word("start", "quit") != "start":
            return
        count = m.number("People", CAPACITY)
        people = [(m.read("Name", bool), m.number("Money")) for _ in range(count)]
        drawn = random.sample(range(count), count)[0] if count > 1 else None
        self.dealer = BlackjackDealer("Bank") if drawn is None else BlackjackDealer(*people[drawn])
        self.players = [BlackjackPlayer(*who) for i, who in enumerate(people) if i != drawn]
        while True:
            self.start_round([m.number(f"Bet of {p.name}", p.money) for p in self.players])
            seen = set()
            while self.options():
                self._reveal(m, seen, [self.dealer.hand.cards[0], *self.current_hand.cards])
                self.act(m.word(*self.options()))
            m.write(" ".join(map(str, self.dealer.hand.cards)))
            m.write({i: who.money for i, who in enumerate([*self.players, self.dealer])})
            self.players = [p for p in self.players if p.money != 0]
            solvent = self.dealer.money is None or self.dealer.money > 0
            if not (self.players and solvent and m.word("again", "cash out") == "again"):
                break
        m.write([(who.name, who.money) for who in [*self.players, self.dealer]])

    def _reveal(self, m, seen, cards):
        for card in cards:
            if card not in seen:
                seen.add(card)
                m.write(f"New:{card.render().strip()}")


# %% game_entrance
class GameEntrance:
    """Entry."""

    @staticmethod
    def main() -> None:
        """Play."""
        Blackjack(players=[], dealer=None).play()
