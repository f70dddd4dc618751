"""The worked solution of lab5_eights, made by `cardlab build` from source/."""

import random
from collections import deque
from dataclasses import dataclass


SUITS = "♣♢♡♠"
WILD_RANK = "8"
LETTER_POINTS = {"A": 1, "J": 10, "Q": 10, "K": 10}


@dataclass(frozen=True)
class Card:
    """A rank and a suit, both as text."""

    rank: str
    suit: str

    @classmethod
    def from_text(cls, text):
        """Return the card for a text such as 10♢."""
        return cls(text[:-1], text[-1])

    def __str__(self):
        return self.rank + self.suit

    def is_wild(self):
        """Return whether the card can always be played."""
        return self.rank == WILD_RANK

    def points(self):
        """Return what the card counts at the end."""
        return LETTER_POINTS.get(self.rank) or int(self.rank)


class Player:
    """A name, and the cards that this player holds."""

    def __init__(self, name):
        self.name = name
        self.cards: list[Card] = []

    def points(self):
        """Return the total of the cards in the hand."""
        return sum(card.points() for card in self.cards)


class Pile:
    """The top card and the suit to follow. It knows which cards may come next."""

    def __init__(self, card):
        self.put(card, card.suit)

    def accepts(self, card):
        """Return whether the card can be played."""
        return card.is_wild() or card.suit == self.suit or card.rank == self.top.rank

    def put(self, card: Card, suit: str):
        """Lay a card on top, and name the suit to follow."""
        self.top = card
        self.suit = suit


class Turns:
    """The players in the order in which they will move."""

    def __init__(self, players):
        self._players = deque(players)

    @property
    def player(self):
        """The player whose turn it is."""
        return self._players[0]

    def move_on(self):
        """Give the turn to the next player."""
        self._players.rotate(-1)


class Game:
    """One game of Crazy Eights. It turns text into moves, and knows when the game is over."""

    MIN_PLAYERS = 2
    MAX_PLAYERS = 5
    HAND_SIZE = 5

    def __init__(self, names, cards):
        if not self.MIN_PLAYERS <= len(names) <= self.MAX_PLAYERS:
            raise ValueError(f"a game cannot have {len(names)} players")
        if len(set(names)) != len(names):
            raise ValueError("the players need different names")
        self._players = {name: Player(name) for name in names}
        self._turns = Turns(self._players.values())
        self._stock = deque(Card.from_text(text) for text in cards)
        self._passes = 0
        self.winners = []
        for _ in range(self.HAND_SIZE):
            for player in self._players.values():
                self._give_card(player)
        while self._stock[0].is_wild():
            self._stock.rotate(-1)
        self._pile = Pile(self._stock.popleft())

    @property
    def current(self):
        """The name of the player to move, or None after the end."""
        return None if self.winners else self._turns.player.name

    @property
    def top(self):
        """The top card of the pile, as text."""
        return str(self._pile.top)

    @property
    def suit(self):
        """The suit to follow."""
        return self._pile.suit

    def hand(self, name):
        """Return a new list of a player's cards, as text."""
        return [str(card) for card in self._players[name].cards]

    def options(self):
        """Return the moves that are allowed now."""
        if self.winners:
            return []
        return list(self._plays()) or ["draw" if self._stock else "pass"]

    def act(self, move):
        """Make one of the moves that are allowed."""
        if move not in self.options():
            raise ValueError(f"{move!r} is not allowed now")
        if move == "draw":
            self._give_card(self._turns.player)
        elif move == "pass":
            self._pass()
        else:
            self._play(*self._plays()[move])

    def _plays(self):
        """Return the card and the suit to follow, for each move that plays a card."""
        plays = {}
        for card in filter(self._pile.accepts, self._turns.player.cards):
            if card.is_wild():
                for suit in SUITS:
                    plays[f"play {card} call {suit}"] = card, suit
            else:
                plays[f"play {card}"] = card, card.suit
        return plays

    def _give_card(self, player):
        player.cards.append(self._stock.popleft())

    def _play(self, card, suit):
        player = self._turns.player
        player.cards.remove(card)
        self._pile.put(card, suit)
        self._passes = 0
        if player.cards:
            self._after_playing(card)
        else:
            self.winners = [player.name]

    def _after_playing(self, card):
        self._turns.move_on()

    def _pass(self):
        self._passes += 1
        self._turns.move_on()
        if self._passes == len(self._players):
            players = self._players.values()
            fewest = min(player.points() for player in players)
            self.winners = [player.name for player in players if player.points() == fewest]


def new_game(names, cards):
    """Return a game of Crazy Eights, dealt from these cards."""
    return Game(names, cards)


def choose_move(options):
    """Show the moves, and ask until the answer is the number of one."""
    numbered = {str(number): move for number, move in enumerate(options, 1)}
    for number, move in numbered.items():
        print(f"  {number}. {move}")
    while True:
        answer = input("Your move? ").strip()
        if answer in numbered:
            return numbered[answer]
        print(f"Please type a number from 1 to {len(options)}.")


def play_in_text(game):
    """Let people at one keyboard play the game to its end."""
    while game.options():
        print(f"\n{game.current}, the top card is {game.top}. Follow {game.suit}.")
        print("Your cards:", " ".join(game.hand(game.current)))
        game.act(choose_move(game.options()))
    print("\nThe game is won by", " and ".join(game.winners))


DECK_RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


def main(start=None):
    """Ask who plays, and play one game with a shuffled deck."""
    cards = [rank + suit for suit in "♣♢♡♠" for rank in DECK_RANKS]
    random.shuffle(cards)
    if start is None:
        start = new_game
    while True:
        names = input("Who plays? Type the names, with spaces between them: ").split()
        try:
            game = start(names, cards)
        except ValueError as error:
            print(error)
        else:
            play_in_text(game)
            return


class TwoWayTurns(Turns):
    """Turns that can change their direction."""

    def reverse(self):
        """Go the other way round. The current player keeps the turn."""
        self.move_on()
        self._players.reverse()


class HouseGame(Game):
    """Crazy Eights in which some ranks have an effect."""

    PENALTY_CARDS = 2

    def __init__(self, names, cards, rules):
        known = {
            "skip": ("Q", self._skip),
            "reverse": ("A", self._reverse),
            "draw two": ("2", self._draw_two),
        }
        for word in rules:
            if word not in known:
                raise ValueError(f"there is no house rule {word!r}")
        super().__init__(names, cards)
        self._turns = TwoWayTurns(self._players.values())
        self._effects = dict(known[word] for word in rules)

    def _after_playing(self, card):
        if card.rank in self._effects:
            self._effects[card.rank]()
        super()._after_playing(card)

    def _skip(self):
        self._turns.move_on()

    def _reverse(self):
        self._turns.reverse()

    def _draw_two(self):
        self._skip()
        for _ in range(min(self.PENALTY_CARDS, len(self._stock))):
            self._give_card(self._turns.player)


def house_game(names, cards, rules):
    """Return a game of Crazy Eights with these house rules."""
    return HouseGame(names, cards, rules)


def house_main():
    """Ask which house rules to use, and play one game with them."""
    rules = []
    for word in ("skip", "reverse", "draw two"):
        if input(f"Play with {word}? (y/n) ").strip().lower().startswith("y"):
            rules.append(word)
    main(lambda names, cards: house_game(names, cards, rules))


if __name__ == "__main__":
    try:
        house_main()
    except (EOFError, KeyboardInterrupt):
        print("\nGoodbye.")
