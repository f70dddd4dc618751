"""Card, Deck, Hand and Player, as in lab 1. The change copies Game, and edits the copy."""

# ruff: noqa: E711, F821 (the notebook gives the tests their tools)

# %% new_game
SUITS = ["♣", "♢", "♡", "♠"]


class Card:
    """A playing card."""

    FACE_POINTS = 10

    def __init__(self, text):
        self.rank = text[:-1]
        self.suit = text[-1]

    def __str__(self):
        return self.rank + self.suit

    def points(self):
        """What it counts."""
        if self.rank == "A":
            return 1
        if self.rank in ("J", "Q", "K"):
            return Card.FACE_POINTS
        return int(self.rank)


class Deck:
    """The cards that are not dealt."""

    def __init__(self, texts):
        self._cards = [Card(text) for text in texts]

    def deal(self):
        """Take the top card."""
        return self._cards.pop(0)

    def put_under(self, card):
        """Put a card at the bottom."""
        self._cards.append(card)

    def is_empty(self):
        """Whether no card is left."""
        return len(self._cards) == 0


class Hand:
    """The cards of one player."""

    def __init__(self):
        self._cards = []

    def __iter__(self):
        return iter(self._cards)

    def __len__(self):
        return len(self._cards)

    def add(self, card):
        """Take a card."""
        self._cards.append(card)

    def remove(self, text):
        """Give up the card with this text."""
        for card in self._cards:
            if str(card) == text:
                self._cards.remove(card)
                return card

    def points(self):
        """The total."""
        return sum(card.points() for card in self._cards)


class Player:
    """A name and a hand."""

    def __init__(self, name):
        self.name = name
        self.hand = Hand()


class Game:
    """Runs the game."""

    MIN_PLAYERS = 2
    MAX_PLAYERS = 5
    START_CARDS = 5

    def __init__(self, names, cards):
        if not Game.MIN_PLAYERS <= len(names) <= Game.MAX_PLAYERS:
            raise ValueError("need 2 to 5 players")
        if len(set(names)) < len(names):
            raise ValueError("names must differ")
        self._deck = Deck(cards)
        self._players = [Player(name) for name in names]
        for _ in range(Game.START_CARDS):
            for player in self._players:
                player.hand.add(self._deck.deal())
        self._top = self._deck.deal()
        while self._top.rank == "8":
            self._deck.put_under(self._top)
            self._top = self._deck.deal()
        self.suit = self._top.suit
        self._index = 0
        self._passed = set()
        self.winners = []

    @property
    def top(self):
        """The top card."""
        return str(self._top)

    @property
    def current(self):
        """Whose turn it is."""
        if self.winners:
            return None
        return self._players[self._index].name

    def hand(self, name):
        """The cards of a player."""
        for player in self._players:
            if player.name == name:
                return [str(card) for card in player.hand]
        raise ValueError(f"no player {name}")

    def options(self):
        """The allowed moves."""
        if self.winners:
            return []
        moves = []
        for card in self._players[self._index].hand:
            if card.rank == "8":
                moves.extend(f"play {card} call {suit}" for suit in SUITS)
            elif card.suit == self.suit or card.rank == self._top.rank:
                moves.append(f"play {card}")
        if moves:
            return moves
        return ["pass"] if self._deck.is_empty() else ["draw"]

    def act(self, move):
        """Make a move."""
        if move not in self.options():
            raise ValueError(f"illegal move: {move}")
        player = self._players[self._index]
        words = move.split()
        if words[0] == "draw":
            player.hand.add(self._deck.deal())
        elif words[0] == "pass":
            self._passed.add(player.name)
            self._advance()
            if len(self._passed) == len(self._players):
                self._count_points()
        else:
            self._top = player.hand.remove(words[1])
            self.suit = words[-1] if "call" in words else self._top.suit
            self._passed.clear()
            if len(player.hand) == 0:
                self.winners = [player.name]
                return
            self._advance()

    def _advance(self):
        self._index = (self._index + 1) % len(self._players)

    def _count_points(self):
        lowest = min(player.hand.points() for player in self._players)
        self.winners = [p.name for p in self._players if p.hand.points() == lowest]


def new_game(names, cards):
    """Start a game."""
    return Game(names, cards)


# %% test_game
A = "2♠ 3♠ 4♠ 5♠ 6♠"
B = "2♣ 3♣ 4♣ 5♣ 6♣"


def test_eight_at_start():
    game = new_game(["a", "b"], stack([A, B], "8♡", "K♡"))
    assert game.top == "K♡"


def test_order():
    game = new_game(["a", "b"], stack([A, "2♣ 3♣ 4♣ 5♣ 7♣"], "6♣", "K♡"))
    assert game.options() == ["play 6♠"]
    game.act("play 6♠")
    assert game.options() == ["draw"]
    game.act("draw")
    assert game.current == "b"
    assert len(game.hand("b")) == 6


def test_call():
    game = new_game(["a", "b"], stack(["8♠ 3♠ 4♠ 5♠ 6♠", B], "K♡"))
    game.act(game.options()[0])
    assert game.suit == "♣"


def test_wrong_card():
    game = new_game(["a", "b"], stack([A, B], "K♡"))
    try:
        game.act("play 2♠")
        assert False
    except ValueError:
        pass


def test_passes():
    game = new_game(["a", "b"], stack(["2♠ 3♠ 4♠ 5♠ 6♠", "Q♡ 3♣ 4♣ 5♣ 7♣"], "K♡"))
    game.act("pass")
    game.act("play Q♡")
    game.act("pass")
    assert game.winners == []


def test_tie():
    game = new_game(["a", "b"], stack([A, B], "K♡"))
    game.hand("a").pop()
    game.act("pass")
    game.act("pass")
    assert game.winners == ["a", "b"]


# %% play_in_text
def play_in_text(game):
    """Play with the keyboard."""
    while game.current != None:
        print("It is the turn of", game.current)
        print("Top:", game.top, " Suit:", game.suit)
        print(game.hand(game.current))
        moves = game.options()
        for i in range(len(moves)):
            print(i + 1, moves[i])
        answer = input("Number: ").strip()
        if answer.isdigit() and 1 <= int(answer) <= len(moves):
            game.act(moves[int(answer) - 1])
        else:
            print("That is not a move.")
    for name in game.winners:
        print(name, "wins!")


# %% house_game
HOUSE_RULES = ("skip", "reverse", "draw two")
TAKE = 2


class Game:
    """Runs the game."""

    MIN_PLAYERS = 2
    MAX_PLAYERS = 5
    START_CARDS = 5

    def __init__(self, names, cards, rules):
        if not Game.MIN_PLAYERS <= len(names) <= Game.MAX_PLAYERS:
            raise ValueError("need 2 to 5 players")
        if len(set(names)) < len(names):
            raise ValueError("names must differ")
        self._rules = list(rules)
        self._step = 1
        self._deck = Deck(cards)
        self._players = [Player(name) for name in names]
        for _ in range(Game.START_CARDS):
            for player in self._players:
                player.hand.add(self._deck.deal())
        self._top = self._deck.deal()
        while self._top.rank == "8":
            self._deck.put_under(self._top)
            self._top = self._deck.deal()
        self.suit = self._top.suit
        self._index = 0
        self._passed = set()
        self.winners = []

    @property
    def top(self):
        """The top card."""
        return str(self._top)

    @property
    def current(self):
        """Whose turn it is."""
        if self.winners:
            return None
        return self._players[self._index].name

    def hand(self, name):
        """The cards of a player."""
        for player in self._players:
            if player.name == name:
                return [str(card) for card in player.hand]
        raise ValueError(f"no player {name}")

    def options(self):
        """The allowed moves."""
        if self.winners:
            return []
        moves = []
        for card in self._players[self._index].hand:
            if card.rank == "8":
                moves.extend(f"play {card} call {suit}" for suit in SUITS)
            elif card.suit == self.suit or card.rank == self._top.rank:
                moves.append(f"play {card}")
        if moves:
            return moves
        return ["pass"] if self._deck.is_empty() else ["draw"]

    def act(self, move):
        """Make a move."""
        if move not in self.options():
            raise ValueError(f"illegal move: {move}")
        player = self._players[self._index]
        words = move.split()
        if words[0] == "draw":
            player.hand.add(self._deck.deal())
        elif words[0] == "pass":
            self._passed.add(player.name)
            self._advance()
            if len(self._passed) == len(self._players):
                self._count_points()
        else:
            self._top = player.hand.remove(words[1])
            self.suit = words[-1] if "call" in words else self._top.suit
            self._passed.clear()
            if len(player.hand) == 0:
                self.winners = [player.name]
                return
            if self._top.rank == "A" and "reverse" in self._rules:
                self._step *= -1
            if self._top.rank == "Q" and "skip" in self._rules:
                self._advance()
            if self._top.rank == "2" and "draw two" in self._rules:
                self._advance()
                for _ in range(TAKE):
                    if not self._deck.is_empty():
                        self._players[self._index].hand.add(self._deck.deal())
            self._advance()

    def _advance(self):
        self._index = (self._index + self._step) % len(self._players)

    def _count_points(self):
        lowest = min(player.hand.points() for player in self._players)
        self.winners = [p.name for p in self._players if p.hand.points() == lowest]


def house_game(names, cards, rules):
    """Start a game with house rules."""
    for rule in rules:
        if rule not in HOUSE_RULES:
            raise ValueError(f"unknown rule: {rule}")
    return Game(names, cards, rules)


def new_game(names, cards):
    """Start a plain game."""
    return house_game(names, cards, [])
