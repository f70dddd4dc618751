"""Model-written: slots and tuples, and wording full of digits, suits and colour.

It takes abbreviations, and the people cut a deck to see who deals.
"""


# %% card
class Card:
    """A card that can be compared, and so cannot be hashed."""

    __slots__ = ("_code",)
    CLUBS, DIAMONDS, HEARTS, SPADES = SUITS = range(4)
    RANKS = range(2, 15)
    MIN_RANK, *_, JACK, QUEEN, KING, ACE = RANKS
    MAX_RANK = ACE
    POINTS = (0, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11)

    def __init__(self, rank, suit):
        for what, value, allowed in (("rank", rank, self.RANKS), ("suit", suit, self.SUITS)):
            if value not in allowed:
                raise ValueError("%s not valid: %s" % (what, value))
        self._code = rank * len(self.SUITS) + suit

    rank = property(lambda self: self._code // len(self.SUITS))
    suit = property(lambda self: self._code % len(self.SUITS))

    def value(self):
        """Look the points up."""
        return self.POINTS[self.rank]

    def render(self, color):
        """Colour the middle two suits."""
        red = color and self.CLUBS < self.suit < self.SPADES
        return ("\x1b[31m%s\x1b[0m" if red else "%s") % self

    def __eq__(self, other):
        return self._code == other._code

    def __str__(self):
        return "%2s%s" % ("- - 2 3 4 5 6 7 8 9 10 J Q K A".split()[self.rank], "♣♢♡♠"[self.suit])


# %% card_deck
from random import shuffle


class CardDeck:
    """Keeps every card, and counts how many are gone."""

    __slots__ = ("_all", "_gone")

    def __init__(self, cards=None):
        if cards is None:
            cards = (Card(r, s) for s in Card.SUITS for r in Card.RANKS)
        self._all, self._gone = tuple(cards), 0

    def shuffle(self):
        """Shuffle the rest."""
        rest = list(self._all[self._gone :])
        shuffle(rest)
        self._all, self._gone = tuple(rest), 0

    def deal_card(self):
        """Move on by one."""
        if not self:
            raise IndexError("deck is empty")
        self._gone += 1
        return self._all[self._gone - 1]

    def __len__(self):
        return len(self._all) - self._gone


# %% hand
class Hand:
    """Keeps a running total."""

    __slots__ = ("bet", "_cards", "_total", "_soft")
    LIMIT, DROP, OPENING = 21, 10, 2

    def __init__(self, bet=0, *cards):
        self.bet, self._cards, self._total, self._soft = bet, (), 0, 0
        for card in cards:
            self.add_card(card)

    @property
    def cards(self):
        """A tuple."""
        return self._cards

    def add_card(self, card):
        """Update the total."""
        self._cards += (card,)
        self._total += card.value()
        self._soft += card.rank == Card.ACE
        while self._soft and self.is_bust():
            self._total, self._soft = self._total - self.DROP, self._soft - 1

    def value(self):
        """The total."""
        return self._total

    def is_bust(self):
        """Too much?"""
        return self._total > self.LIMIT

    def is_pair(self):
        """Twins?"""
        match self._cards:
            case (first, second):
                return first.rank == second.rank
        return False


# %% player
class Player:
    """Money behind a property."""

    __slots__ = ("name", "_money")

    def __init__(self, name, money):
        self.name, self.money = name, money

    @property
    def money(self):
        """The balance."""
        return self._money

    @money.setter
    def money(self, amount):
        self._money = amount


# %% blackjack_player
class BlackjackPlayer(Player):
    """Knows their own options."""

    __slots__ = ("hands",)

    def __init__(self, name, money):
        super().__init__(name, money)
        self.hands = []

    def moves(self, hand):
        """Yield what is allowed."""
        yield from ("hit", "stand")
        if sum((h.bet for h in self.hands), hand.bet) <= self.money:
            if hand.is_pair() and self.hands == [hand]:
                yield "split"
            if len(hand.cards) == Hand.OPENING:
                yield "double"


# %% dealer
class Dealer(Player):
    """A dealer is a player too."""

    __slots__ = ()

    def __init__(self, name, money=None):
        super().__init__(name, money)


# %% blackjack_dealer
class BlackjackDealer(Dealer):
    """Hits on a range."""

    __slots__ = ("hand",)
    HITS = range(17)

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.hand = Hand()

    def must_hit(self):
        """In the range?"""
        return self.hand.value() in self.HITS


# %% game
from abc import ABC, abstractmethod


class Game(ABC):
    """A game."""

    __slots__ = ()

    @abstractmethod
    def play(self):
        """Play."""


# %% card_game
class CardGame(Game):
    """A game with cards."""

    __slots__ = ("__make",)

    def __init__(self, make_deck=None):
        self.__make = make_deck

    def new_deck(self):
        """A deck."""
        deck = (self.__make or CardDeck)()
        if self.__make is None:
            deck.shuffle()
        return deck

    @abstractmethod
    def play(self):
        """Still abstract."""


# %% messages
import itertools

BANNER = "\x1b[1m♠♡ A♠ K♡ BLACKJACK♠ CLUB21♢ ROOM 16♢ ♢♣\x1b[0m pays 1:1, dealer stands on 17"


class Messages:
    """Static methods, and a lot to say."""

    @staticmethod
    def tell(*parts):
        """Print, under the banner."""
        print(BANNER)
        print(*parts, sep=" | ")

    @staticmethod
    def pick(words):
        """Take a word, its number, or a prefix that fits only one."""
        for attempt in itertools.count(1):
            menu = " ".join(f"[{n}] {word}" for n, word in enumerate(words, 1))
            answer = input(f"{menu}: ").strip().lower()
            fits = [w for n, w in enumerate(words, 1) if w.startswith(answer) or answer == str(n)]
            if len(fits) == 1:
                return fits[0]
            print(f"Strike {attempt}!")

    @staticmethod
    def count(prompt, top=None):
        """Take a number, with or without a dollar sign. The complaint is in the prompt."""
        question = prompt
        while True:
            answer = input(question).strip().lstrip("$").replace(",", "")
            if answer.isdecimal() and 0 < int(answer) <= (top or int(answer)):
                return int(answer)
            question = "Try 1, 10 or 100. " + prompt

    @staticmethod
    def name():
        """Take a name."""
        answer = input("Who are you? ")
        while not answer:
            answer = input("Even 007 has a name. Who are you? ")
        return answer


# %% blackjack
class Blackjack(CardGame):
    """Walks over the table with two indices."""

    __slots__ = ("players", "dealer", "_deck", "_seat", "_which", "_natural")
    CHAIRS = 6

    def __init__(self, players=None, dealer=None, make_deck=None):
        super().__init__(make_deck)
        self.players = [*(players or ())]
        self.dealer = BlackjackDealer("HAL 9000") if dealer is None else dealer
        self._seat = None

    @property
    def current_player(self):
        """Who is up."""
        return None if self._seat is None else self.players[self._seat]

    @property
    def current_hand(self):
        """What they hold."""
        return self.current_player and self.current_player.hands[self._which]

    def options(self):
        """Ask the player."""
        return [] if self._seat is None else [*self.current_player.moves(self.current_hand)]

    def start_round(self, bets):
        """Deal two rows of cards."""
        if len(bets) != len(self.players) or not all(
            isinstance(bet, int) and 0 < bet <= p.money for p, bet in zip(self.players, bets)
        ):
            raise ValueError("bets not valid")
        self._deck = self.new_deck()
        rows = [[self._deck.deal_card() for _ in [*bets, 0]] for _ in range(Hand.OPENING)]
        *hands, self.dealer.hand = map(Hand, [*bets, 0], *rows)
        for player, hand in zip(self.players, hands):
            player.hands = [hand]
        self._natural = self.dealer.hand.value() == Hand.LIMIT
        self._seat = self._which = 0
        if self._natural:
            self._settle()
        else:
            self._skip()

    def act(self, choice):
        """Dispatch by name."""
        if choice not in self.options():
            raise ValueError(f"cannot {choice}")
        getattr(self, "_" + choice)(self.current_hand)
        self._skip()

    def _hit(self, hand):
        hand.add_card(self._deck.deal_card())

    def _stand(self, hand):
        self._which += 1

    def _double(self, hand):
        hand.bet <<= 1
        self._hit(hand)
        self._stand(hand)

    def _split(self, hand):
        self.current_player.hands = [Hand(hand.bet, c, self._deck.deal_card()) for c in hand.cards]

    def _skip(self):
        while self._seat < len(self.players):
            if self._which == len(self.current_player.hands):
                self._seat, self._which = self._seat + 1, 0
            elif self.current_hand.value() >= Hand.LIMIT:
                self._which += 1
            else:
                return
        self._settle()

    def _settle(self):
        self._seat = None
        for player in self.players:
            for hand in player.hands:
                ours = hand.value()
                while ours < Hand.LIMIT and self.dealer.must_hit():
                    self._hit(self.dealer.hand)
                theirs = self.dealer.hand.value()
                if ours == theirs and (ours < Hand.LIMIT or self._natural):
                    continue
                won = ours == Hand.LIMIT or (ours < Hand.LIMIT and not ours < theirs <= Hand.LIMIT)
                player.money += hand.bet if won else -hand.bet
                if self.dealer.money is not None:
                    self.dealer.money -= hand.bet if won else -hand.bet

    def _cut(self, count):
        while True:
            deck = self.new_deck()
            cards = [deck.deal_card() for _ in range(count)]
            Messages.tell("High card deals", *cards)
            ranks = [card.rank for card in cards]
            if ranks.count(max(ranks)) == 1:
                return ranks.index(max(ranks))

    def _purses(self):
        people = [p for p in [self.dealer, *self.players] if p.money is not None]
        Messages.tell(*(f"{p.name}=\x1b[32m{p.money:_}\x1b[0m" for p in people))

    def play(self):
        """A sitting, with a show."""
        Messages.tell("Welcome")
        if Messages.pick(["start", "quit"]) == "quit":
            return Messages.tell("Bye")
        count = Messages.count("1-6 guests? ", self.CHAIRS)
        people = [(Messages.name(), Messages.count("Chips? ")) for _ in range(count)]
        self.dealer = BlackjackDealer(*(people.pop(self._cut(count)) if count > 1 else ["HAL"]))
        self.players = list(itertools.starmap(BlackjackPlayer, people))
        for number in itertools.count(1):
            Messages.tell(f"Round {number}")
            self.start_round([Messages.count(f"1-{p.money}? ", p.money) for p in self.players])
            if self.options():
                Messages.tell("Dealer", self.dealer.hand.cards[0].render(True), "?♠")
            while self.options():
                Messages.tell(*(card.render(True) for card in self.current_hand.cards))
                self.act(Messages.pick(self.options()))
            Messages.tell("Dealer", *self.dealer.hand.cards)
            self._purses()
            self.players[:] = filter(lambda p: p.money, self.players)
            ruined = self.dealer.money is not None and self.dealer.money < 1
            if ruined or not self.players or Messages.pick(["again", "cash out"]) != "again":
                return self._purses()


# %% game_entrance
class GameEntrance:
    """The door."""

    @staticmethod
    def main():
        """Greet, and play."""
        Messages.tell("Doors open at 8")
        Blackjack().play()
