"""Many small classes: enums, a ring of seats, an object for each move, and one for each rule."""

# ruff: noqa: F821 (the notebook gives the tests their tools)

# %% new_game
from abc import ABC, abstractmethod
from enum import Enum


class Suit(Enum):
    """A suit."""

    CLUBS = "♣"
    DIAMONDS = "♢"
    HEARTS = "♡"
    SPADES = "♠"


class Card:
    """An ordinary card."""

    RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K".split()
    MOST_POINTS = 10

    def __init__(self, text):
        self.rank = text[:-1]
        self.suit = Suit(text[-1])

    def __str__(self):
        return f"{self.rank}{self.suit.value}"

    def points(self):
        """Its worth at the end."""
        return min(Card.RANKS.index(self.rank) + 1, Card.MOST_POINTS)

    def moves(self, table):
        """The ways to play it."""
        fits = self.suit is table.wanted or self.rank == table.card.rank
        return [Play(self, self.suit)] if fits else []


class Eight(Card):
    """A wild card."""

    def moves(self, table):
        """One for each suit."""
        return [Call(self, suit) for suit in Suit]


class Stock:
    """The cards that are left, top last."""

    def __init__(self, texts):
        self.__cards = [(Eight if t[0] == "8" else Card)(t) for t in reversed(texts)]

    def __len__(self):
        return len(self.__cards)

    def take(self):
        """The top card."""
        return self.__cards.pop()

    def turn_up(self):
        """The first card that is no eight."""
        card = self.take()
        if isinstance(card, Eight):
            self.__cards.insert(0, card)
            return self.turn_up()
        return card


class Seat:
    """A player, who knows both neighbours."""

    __slots__ = ("name", "cards", "left", "right", "has_passed")

    def __init__(self, name):
        self.name, self.cards, self.has_passed = name, [], False

    def points(self):
        """The worth of the hand."""
        return sum(card.points() for card in self.cards)


class Move(ABC):
    """Something that a player can do."""

    @abstractmethod
    def make(self, table):
        """Do it."""

    def __str__(self):
        return type(self).__name__.lower()


class Draw(Move):
    """Take a card."""

    def make(self, table):
        """Do it."""
        table.seat.cards.append(table.stock.take())


class Pass(Move):
    """Do nothing."""

    def make(self, table):
        """Do it."""
        table.seat.has_passed = True
        table.go_on()


class Play(Move):
    """Lay a card down."""

    def __init__(self, card, suit):
        self.card, self.suit = card, suit

    def __str__(self):
        return f"play {self.card}"

    def make(self, table):
        """Do it."""
        table.seat.cards.remove(self.card)
        table.card, table.wanted = self.card, self.suit
        for seat in table.seats:
            seat.has_passed = False
        if table.seat.cards:
            for listener in table.listeners:
                listener.played(self.card, table)
            table.go_on()


class Call(Play):
    """Lay an eight down."""

    def __str__(self):
        return f"{super().__str__()} call {self.suit.value}"


class Table:
    """What lies on the table, and who sits at it."""

    DEALT = 5

    def __init__(self, names, cards):
        self.stock = Stock(cards)
        self.seats = [Seat(name) for name in names]
        for before, seat in zip(self.seats[-1:] + self.seats, self.seats):
            before.left, seat.right = seat, before
        for seat in self.seats * Table.DEALT:
            seat.cards.append(self.stock.take())
        self.card = self.stock.turn_up()
        self.wanted, self.seat, self.listeners = self.card.suit, self.seats[0], []

    def go_on(self):
        """The next seat moves."""
        self.seat = self.seat.left

    def is_over(self):
        """Whether the game has ended."""
        return not self.seat.cards or all(seat.has_passed for seat in self.seats)

    def moves(self):
        """The moves, by their text."""
        moves = [move for card in self.seat.cards for move in card.moves(self)]
        moves = moves or [Draw() if self.stock else Pass()]
        return {} if self.is_over() else {str(move): move for move in moves}


class SeatingError(ValueError):
    """These people cannot play."""


class Eights:
    """The boundary."""

    SIZES = (2, 3, 4, 5)

    def __init__(self, names, cards):
        if len(set(names)) != len(names) or len(names) not in Eights.SIZES:
            raise SeatingError(names)
        self.table = Table(names, cards)

    @property
    def current(self):
        """Who moves."""
        return None if self.table.is_over() else self.table.seat.name

    @property
    def top(self):
        """The top card."""
        return str(self.table.card)

    @property
    def suit(self):
        """The suit to follow."""
        return self.table.wanted.value

    @property
    def winners(self):
        """Who has won."""
        low = min(seat.points() for seat in self.table.seats)
        return [s.name for s in self.table.seats if self.table.is_over() and s.points() == low]

    def hand(self, name):
        """A player's cards."""
        return [str(card) for seat in self.table.seats if seat.name == name for card in seat.cards]

    def options(self):
        """The moves."""
        return list(self.table.moves())

    def act(self, move):
        """Make one."""
        try:
            chosen = self.table.moves()[move]
        except KeyError:
            raise ValueError(f"no move {move}") from None
        chosen.make(self.table)


def new_game(names, cards):
    """A game."""
    return Eights(names, cards)


# %% test_game
import random

from pytest import raises

DECK = [r + s for r in "A 2 3 4 5 6 7 8 9 10 J Q K".split() for s in "♣♢♡♠"]


def test_whole_games_keep_the_rules():
    for seed in range(12):
        chance = random.Random(seed)
        game = new_game(["P", "Q", "R"], chance.sample(DECK, 24))
        passes = 0
        while game.options():
            who, options = game.current, game.options()
            assert "draw" not in options or options == ["draw"]
            cards = [move.split()[1] for move in options if move.startswith("play")]
            assert list(dict.fromkeys(cards)) == [c for c in game.hand(who) if c in cards]
            move, size = chance.choice(options), len(game.hand(who))
            game.act(move)
            passes = passes + 1 if move == "pass" else 0
            if move == "draw":
                assert game.current == who and len(game.hand(who)) == size + 1
            elif move != "pass":
                assert game.suit == move[-1]
            assert bool(game.winners) == (passes == 3 or not game.hand(who))


def test_the_edges():
    hands = ["A♠ 2♠ 3♠ 4♠ 5♠", "A♣ 2♣ 3♣ 4♣ 5♣"]
    game = new_game(["P", "Q"], stack(hands, "8♡", "K♡"))
    assert game.top == "K♡"
    game = new_game(["P", "Q"], stack(hands, "K♡"))
    game.hand("P").append("K♠")
    with raises(ValueError):
        game.act("play A♠")
    game.act("pass")
    game.act("pass")
    assert game.winners == ["P", "Q"]


# %% play_in_text
class Screen:
    """Talks to the people."""

    def __init__(self, game):
        self._game = game

    def turn(self):
        """Show a turn, and return the chosen move."""
        game = self._game
        print(f"--- {game.current} ---\npile {game.top}, suit {game.suit}")
        print("hand", ", ".join(game.hand(game.current)))
        for number, move in enumerate(game.options(), start=1):
            print(f"{move:<20}({number})")
        allowed = [str(n + 1) for n in range(len(game.options()))]
        print("Which one?")
        while (answer := input().strip()) not in allowed:
            print("One of", ", ".join(allowed))
        return game.options()[allowed.index(answer)]


def play_in_text(game):
    """Play to the end."""
    screen = Screen(game)
    while not game.winners:
        game.act(screen.turn())
    print(f"Well done, {game.winners}")


# %% house_game
class HouseRule(ABC):
    """Listens for one rank."""

    def played(self, card, table):
        """Called after each card that does not end the game."""
        if card.rank == self.RANK:
            self.apply(table)

    @abstractmethod
    def apply(self, table):
        """Change the table."""


class Skip(HouseRule):
    """Queens."""

    RANK = "Q"

    def apply(self, table):
        """Go past one seat."""
        table.go_on()


class Reverse(HouseRule):
    """Aces."""

    RANK = "A"

    def apply(self, table):
        """Swap everybody's neighbours."""
        for seat in table.seats:
            seat.left, seat.right = seat.right, seat.left


class DrawTwo(Skip):
    """Twos."""

    RANK = "2"

    def apply(self, table):
        """Go to the next seat, which takes cards."""
        super().apply(table)
        for _ in range(int(self.RANK)):
            if table.stock:
                Draw().make(table)


BY_WORD = {"skip": Skip, "reverse": Reverse, "draw two": DrawTwo}


def house_game(names, cards, rules):
    """A plain game, with listeners."""
    game = new_game(names, cards)
    for word in set(rules):
        if word not in BY_WORD:
            raise ValueError(word)
        game.table.listeners.append(BY_WORD[word]())
    return game
