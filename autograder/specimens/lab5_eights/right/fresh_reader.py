"""Model-written, by a reader who had only the release."""

# ruff: noqa: F821 (the notebook gives the tests their tools)

# %% new_game
SUITS = "♣♢♡♠"
HAND_SIZE = 5
MIN_PLAYERS = 2
MAX_PLAYERS = 5
LETTER_POINTS = {"A": 1, "J": 10, "Q": 10, "K": 10}


class Card:
    """One playing card."""

    def __init__(self, text):
        self.rank = text[:-1]
        self.suit = text[-1]

    def __repr__(self):
        return self.rank + self.suit

    def is_eight(self):
        """Say if the card is an eight."""
        return self.rank == "8"

    def points(self):
        """Return the points of the card."""
        if self.rank in LETTER_POINTS:
            return LETTER_POINTS[self.rank]
        return int(self.rank)

    def moves(self):
        """Return the moves that play this card."""
        if self.is_eight():
            return [f"play {self} call {suit}" for suit in SUITS]
        return [f"play {self}"]


class Player:
    """A name and a hand."""

    def __init__(self, name):
        self.name = name
        self._cards = []

    def take(self, card):
        """Put a card at the end of the hand."""
        self._cards.append(card)

    def give(self, text):
        """Remove the card with this text, and return it."""
        for card in self._cards:
            if str(card) == text:
                self._cards.remove(card)
                return card

    def cards(self):
        """Return a copy of the hand."""
        return list(self._cards)

    def points(self):
        """Return the points in the hand."""
        return sum(card.points() for card in self._cards)


class Pile:
    """The top card and the suit to follow."""

    def __init__(self, card):
        self.put(card)

    def put(self, card, called=None):
        """Put a card on top."""
        self.top = card
        self.suit = called or card.suit

    def accepts(self, card):
        """Say if the card can be played."""
        return card.is_eight() or card.suit == self.suit or card.rank == self.top.rank


class Game:
    """One game of Crazy Eights."""

    def __init__(self, names, cards):
        if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS or len(set(names)) != len(names):
            raise ValueError("We need two to five different names.")
        self._players = [Player(name) for name in names]
        self._stock = [Card(text) for text in cards]
        self._turn = 0
        self._passes = 0
        self.winners = []
        self._deal()

    def _deal(self):
        for _ in range(HAND_SIZE):
            for player in self._players:
                player.take(self._stock.pop(0))
        while self._stock[0].is_eight():
            self._stock.append(self._stock.pop(0))
        self._pile = Pile(self._stock.pop(0))

    def _player(self):
        return self._players[self._turn]

    @property
    def current(self):
        """The name of the player who moves, or None."""
        return None if self.winners else self._player().name

    @property
    def top(self):
        """The top card as text."""
        return str(self._pile.top)

    @property
    def suit(self):
        """The suit to follow."""
        return self._pile.suit

    def hand(self, name):
        """Return the cards of a player as text."""
        for player in self._players:
            if player.name == name:
                return [str(card) for card in player.cards()]
        raise ValueError(f"No player is called {name}.")

    def options(self):
        """Return the allowed moves."""
        if self.winners:
            return []
        moves = []
        for card in self._player().cards():
            if self._pile.accepts(card):
                moves += card.moves()
        if moves:
            return moves
        return ["draw"] if self._stock else ["pass"]

    def act(self, move):
        """Make one move."""
        if move not in self.options():
            raise ValueError(f"You cannot {move} now.")
        if move == "draw":
            self._draw()
        elif move == "pass":
            self._pass()
        else:
            self._play(move.split())

    def _draw(self):
        self._player().take(self._stock.pop(0))

    def _pass(self):
        self._passes += 1
        if self._passes == len(self._players):
            lowest = min(player.points() for player in self._players)
            self.winners = [p.name for p in self._players if p.points() == lowest]
        else:
            self._next()

    def _play(self, words):
        card = self._player().give(words[1])
        self._pile.put(card, words[-1] if card.is_eight() else None)
        self._passes = 0
        if self._player().cards():
            self._after_card(card)
        else:
            self.winners = [self._player().name]

    def _after_card(self, card):
        self._next()

    def _next(self):
        self._turn = (self._turn + 1) % len(self._players)


def new_game(names, cards):
    """Start a game."""
    return Game(names, cards)


# %% test_game
def start(hands, top="7♡", stock=""):
    return new_game(["Ann", "Bo", "Cy"][: len(hands)], stack(hands, top=top, stock=stock))


CLUBS = "3♣ 5♣ 6♣ 9♣ J♣"
STUCK = "K♢ 3♠ 2♠ 4♣ 9♠"


def test_deal():
    game = start([STUCK, CLUBS])
    assert game.hand("Ann") == STUCK.split()
    assert (game.top, game.suit, game.current) == ("7♡", "♡", "Ann")


def test_two_eights_go_to_the_bottom():
    game = start([STUCK, CLUBS], "8♡", "8♠ 7♡ Q♢")
    assert game.top == "7♡"
    game.act("draw")
    game.act("draw")
    assert game.hand("Ann") == STUCK.split() + ["Q♢", "8♡"]


def test_options():
    game = start(["7♠ 8♣ K♢ 2♡ 4♣", CLUBS], stock="Q♢")
    assert game.options() == ["play 7♠"] + ["play 8♣ call " + s for s in "♣♢♡♠"] + ["play 2♡"]


def test_call_lasts_for_one_card():
    game = start(["8♣ 3♠ K♢ 2♡ 4♣", "3♢ 5♣ 6♡ 9♣ J♣"])
    game.act("play 8♣ call ♢")
    assert game.options() == ["play 3♢"]
    game.act("play 3♢")
    game.act("play 3♠")
    assert game.suit == "♠"


def test_same_player_after_draw():
    game = start([STUCK, CLUBS], stock="Q♢ 2♡")
    game.act("draw")
    assert (game.current, game.options()) == ("Ann", ["draw"])
    game.act("draw")
    assert (game.current, game.options()) == ("Ann", ["play 2♡"])


def test_last_card():
    game = start(["2♡ 3♡ 4♡ 5♡ 6♡", "9♡ J♡ Q♡ K♡ A♡"])
    for _ in range(9):
        game.act(game.options()[0])
    assert (game.winners, game.current, game.options()) == (["Ann"], None, [])


def test_tie():
    game = start(["2♠ 3♠ 4♠ 5♠ K♠", "2♣ 3♣ 4♣ 5♣ J♣"])
    game.act("pass")
    game.act("pass")
    assert game.winners == ["Ann", "Bo"]


def test_ace_is_one():
    game = start(["2♠ 3♠ 4♠ 5♠ A♠", "2♣ 3♣ 4♣ 5♣ 6♣"])
    game.act("pass")
    game.act("pass")
    assert game.winners == ["Ann"]


def test_passes_in_a_row():
    game = start([STUCK, "Q♡ 5♣ 6♣ 10♣ J♣"])
    for move in ["pass", "play Q♡", "pass"]:
        game.act(move)
    assert game.winners == []


def test_hand_is_a_copy():
    game = start([STUCK, CLUBS])
    game.hand("Ann").clear()
    assert len(game.hand("Ann")) == 5


def test_wrong_move_changes_nothing():
    game = start(["7♠ 8♣ K♢ 2♡ 4♣", CLUBS], stock="Q♢")
    for move in ["play K♢", "draw", "pass", "play 8♣", "hello"]:
        with pytest.raises(ValueError):
            game.act(move)
        assert game.hand("Ann") == "7♠ 8♣ K♢ 2♡ 4♣".split()
        assert (game.top, game.current) == ("7♡", "Ann")


# %% play_in_text
def ask_move(options):
    """Ask until the answer is the number of a move."""
    while True:
        answer = input("Your move? ").strip()
        if answer.isdecimal() and 1 <= int(answer) <= len(options):
            return options[int(answer) - 1]
        print("Please type a number from the list.")


def play_in_text(game):
    """Play a game to its end at the keyboard."""
    while game.options():
        print(f"{game.current}, the top card is {game.top}. Follow {game.suit}.")
        print("Your cards:", " ".join(game.hand(game.current)))
        for number, move in enumerate(game.options(), 1):
            print(f"  {number}. {move}")
        game.act(ask_move(game.options()))
    print("Won by", " and ".join(game.winners))


# %% house_game
RULE_OF_RANK = {"Q": "skip", "A": "reverse", "2": "draw two"}
PENALTY = 2


class HouseGame(Game):
    """Crazy Eights with house rules."""

    def __init__(self, names, cards, rules):
        for word in rules:
            if word not in RULE_OF_RANK.values():
                raise ValueError(f"Unknown rule: {word}")
        super().__init__(names, cards)
        self._rules = list(rules)
        self._step = 1

    def _next(self):
        self._turn = (self._turn + self._step) % len(self._players)

    def _after_card(self, card):
        rule = RULE_OF_RANK.get(card.rank)
        if rule not in self._rules:
            rule = None
        if rule == "reverse":
            self._step = -self._step
        self._next()
        if rule == "draw two":
            for _ in range(min(PENALTY, len(self._stock))):
                self._draw()
        if rule in ("skip", "draw two"):
            self._next()


def house_game(names, cards, rules):
    """Start a game with house rules."""
    return HouseGame(names, cards, rules)
