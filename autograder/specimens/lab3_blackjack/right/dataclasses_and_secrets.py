"""Model-written: dataclasses that compare by value, enums, deques, and the system's randomness."""

# %% card
from dataclasses import dataclass, field
from enum import IntEnum


class Suit(IntEnum):
    """The four suits."""

    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3


NAMES = dict(enumerate("2 3 4 5 6 7 8 9 10 J Q K A".split(), 2))
POINTS = {rank: min(rank, 10) for rank in NAMES} | {14: 11}


@dataclass(frozen=True, slots=True, repr=False)
class Card:
    """An immutable card."""

    rank: int
    suit: int

    CLUBS, DIAMONDS, HEARTS, SPADES = Suit
    JACK, QUEEN, KING, ACE = range(11, 15)
    MIN_RANK, MAX_RANK = min(NAMES), max(NAMES)

    def __post_init__(self):
        if self.rank not in NAMES:
            raise ValueError(f"rank not valid: {self.rank!r}")
        if self.suit not in range(len(Suit)):
            raise ValueError(f"suit not valid: {self.suit!r}")

    def value(self) -> int:
        """Points."""
        return POINTS[self.rank]

    def render(self, color: bool) -> str:
        """Text, perhaps red."""
        red = color and self.suit in {Suit.DIAMONDS, Suit.HEARTS}
        return f"\x1b[31m{self}\x1b[0m" if red else f"{self}"

    def __repr__(self):
        return f"{NAMES[self.rank]:>2}{'♣♢♡♠'[self.suit]}"


# %% card_deck
from collections import deque
from random import SystemRandom

FULL = tuple(Card(rank, suit) for suit in Suit for rank in NAMES)


class CardDeck:
    """A deque of cards."""

    def __init__(self, cards=None):
        self._cards = deque(FULL if cards is None else cards)

    def shuffle(self):
        """Reorder."""
        self._cards = deque(SystemRandom().sample(list(self._cards), len(self)))

    def deal_card(self):
        """The top card."""
        try:
            return self._cards.popleft()
        except IndexError:
            raise IndexError("deck is empty") from None

    def __len__(self):
        return len(self._cards)


# %% hand
GOAL, SOFT, TWO = 21, 10, 2


@dataclass
class Hand:
    """Equal to any hand with the same bet and cards, and false when empty."""

    bet: int = 0
    cards: deque = field(default_factory=deque)

    def add_card(self, card):
        """Append."""
        self.cards.append(card)

    def value(self):
        """Count aces low, then raise one if it fits."""
        low = sum(1 if card.rank == Card.ACE else card.value() for card in self.cards)
        soft = any(card.rank == Card.ACE for card in self.cards) and low + SOFT <= GOAL
        return low + SOFT * soft

    def is_bust(self):
        """Over the goal?"""
        return self.value() > GOAL

    def is_pair(self):
        """Two of a rank?"""
        return len(self) == TWO and len({card.rank for card in self.cards}) == 1

    def __len__(self):
        return len(self.cards)


# %% player
@dataclass
class Player:
    """A name and money."""

    name: str
    money: int


# %% blackjack_player
@dataclass
class BlackjackPlayer(Player):
    """A player with hands."""

    hands: list = field(default_factory=list)

    @property
    def free(self):
        """Money that is not on the table."""
        return self.money - sum(hand.bet for hand in self.hands)


# %% dealer
@dataclass
class Dealer:
    """A name, and perhaps money."""

    name: str
    money: int | None = None


# %% blackjack_dealer
@dataclass
class BlackjackDealer(Dealer):
    """A dealer with a hand."""

    hand: Hand = field(default_factory=Hand)

    def must_hit(self, limit=17):
        """Below the limit?"""
        return self.hand.value() < limit


# %% game
from abc import ABCMeta, abstractmethod


class Game(metaclass=ABCMeta):
    """Playable."""

    @abstractmethod
    def play(self):
        """Play."""
        raise NotImplementedError


# %% card_game
def _shuffled():
    deck = CardDeck()
    deck.shuffle()
    return deck


class CardGame(Game):
    """Has decks."""

    def __init__(self, make_deck=None):
        self._factory = make_deck or _shuffled

    def new_deck(self):
        """One deck."""
        return self._factory()


# %% messages
class Messages:
    """Says everything inside the next prompt, and prints only at the very end."""

    def __init__(self):
        self._pending = []

    def queue(self, line):
        """Keep a line for the next prompt."""
        self._pending.append(line)

    def flush(self):
        """Print what is left."""
        print("\n".join(self._pending))
        self._pending.clear()

    def ask(self, question, parse):
        """Ask until parse accepts."""
        while True:
            prompt, self._pending = "\n".join([*self._pending, question + " > "]), []
            try:
                return parse(input(prompt))
            except ValueError as error:
                self.queue(f"Sorry: {error}")


# %% blackjack
import secrets

SEATS = 6


def _word(*words):
    return lambda answer: words[words.index(answer.strip().casefold())]


def _number(top=float("inf")):
    def parse(answer):
        if not 0 < int(answer) <= top:
            raise ValueError("out of range")
        return int(answer)

    return parse


def _name(answer):
    if not answer.strip():
        raise ValueError("no name")
    return answer


class Blackjack(CardGame):
    """A round is a generator that stops at each turn."""

    def __init__(self, players=None, dealer=None, make_deck=None):
        super().__init__(make_deck=make_deck)
        self.players = players or []
        self.dealer = dealer or BlackjackDealer("House")
        self.current_player = self.current_hand = None

    def start_round(self, bets):
        """Check the bets, and run up to the first turn."""
        for player, bet in zip(self.players, bets, strict=True):
            if type(bet) is not int or bet not in range(1, player.money + 1):
                raise ValueError(bet)
        self._round = self._run(bets, self.new_deck().deal_card)
        self.current_player, self.current_hand = next(self._round)

    def options(self):
        """What is allowed."""
        player, hand = self.current_player, self.current_hand
        if hand is None:
            return []
        extra = len(hand) == TWO and player.free >= hand.bet
        split = extra and hand.is_pair() and len(player.hands) == 1
        return ["hit", "stand"] + ["split"] * split + ["double"] * extra

    def act(self, choice):
        """Run up to the next turn."""
        if choice not in self.options():
            raise ValueError(choice)
        self.current_player, self.current_hand = self._round.send(choice)

    def _run(self, bets, deal):
        for player, bet in zip(self.players, bets):
            player.hands[:] = [Hand(bet)]
        house = self.dealer.hand = Hand()
        for hand in [*(player.hands[0] for player in self.players), house] * TWO:
            hand.add_card(deal())
        natural = house.value() == GOAL
        for player in [] if natural else self.players:
            for hand in player.hands:
                while hand.value() < GOAL:
                    match (yield player, hand):
                        case "hit":
                            hand.add_card(deal())
                        case "split":
                            second = hand.cards.pop()
                            hand.add_card(deal())
                            player.hands.append(Hand(hand.bet, deque([second, deal()])))
                        case "double":
                            hand.bet *= TWO
                            hand.add_card(deal())
                            break
                        case _:
                            break
        hands = [(player, hand) for player in self.players for hand in player.hands]
        while self.dealer.must_hit() and min(hand.value() for _, hand in hands) < GOAL:
            house.add_card(deal())
        theirs = 0 if house.is_bust() else house.value()
        for player, hand in hands:
            ours = -1 if hand.is_bust() else hand.value() + (hand.value() == GOAL and not natural)
            gain = hand.bet * ((ours > theirs) - (ours < theirs))
            player.money += gain
            if self.dealer.money is not None:
                self.dealer.money -= gain
        yield None, None

    def play(self):
        """A sitting."""
        io = Messages()
        if io.ask("start/quit", _word("start", "quit")) == "quit":
            return
        count = io.ask("people", _number(SEATS))
        people = [(io.ask("name", _name), io.ask("money", _number())) for _ in range(count)]
        drawn = people.pop(secrets.randbelow(count)) if count > 1 else ("House",)
        self.dealer = BlackjackDealer(*drawn)
        self.players = [BlackjackPlayer(*person) for person in people]
        while True:
            self.start_round([io.ask("bet", _number(player.money)) for player in self.players])
            while options := self.options():
                mine = "".join(card.render(True) for card in self.current_hand.cards)
                up = self.dealer.hand.cards[0].render(True)
                self.act(io.ask(f"{mine} v {up}", _word(*options)))
            io.queue(f"dealer {list(self.dealer.hand.cards)}")
            self._money(io)
            self.players = [player for player in self.players if player.money]
            if not self.players or (self.dealer.money is not None and self.dealer.money <= 0):
                break
            if io.ask("again/cash out", _word("again", "cash out")) != "again":
                break
        self._money(io)
        io.flush()

    def _money(self, io):
        for person in (*self.players, self.dealer):
            if person.money is not None:
                io.queue(f"{person.name:<12}${person.money:,.2f}")


# %% game_entrance
class GameEntrance:
    """Entry point."""

    @classmethod
    def main(cls):
        """Play."""
        return Blackjack().play()
