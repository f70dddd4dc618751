"""A beginner: one class, cards as text, and the same class name again for the change."""

# ruff: noqa: E711, F821 (the notebook gives the tests their tools)

# %% new_game
CARDS_EACH = 5
FEWEST = 2
MOST = 5
PICTURE = 10


class CrazyEights:
    """The whole game."""

    def __init__(self, names, cards):
        if len(names) < FEWEST or len(names) > MOST:
            raise ValueError("wrong number of players")
        for name in names:
            if names.count(name) > 1:
                raise ValueError("same name twice")
        self.names = names[:]
        self.deck = cards[:]
        self.hands = {}
        for name in names:
            self.hands[name] = []
        for i in range(CARDS_EACH):
            for name in names:
                self.hands[name].append(self.deck.pop(0))
        card = self.deck.pop(0)
        while card[0] == "8":
            self.deck.append(card)
            card = self.deck.pop(0)
        self.top = card
        self.suit = card[-1]
        self.turn = 0
        self.current = names[0]
        self.passes = 0
        self.winners = []

    def hand(self, name):
        """The cards of a player."""
        return self.hands[name].copy()

    def options(self):
        """What the player can do."""
        if self.current == None:
            return []
        moves = []
        for card in self.hands[self.current]:
            if card[0] == "8":
                for suit in ["♣", "♢", "♡", "♠"]:
                    moves.append("play " + card + " call " + suit)
            elif card[-1] == self.suit or card[:-1] == self.top[:-1]:
                moves.append("play " + card)
        if len(moves) == 0:
            if len(self.deck) > 0:
                moves.append("draw")
            else:
                moves.append("pass")
        return moves

    def next_player(self):
        """Go to the next player."""
        self.turn = (self.turn + 1) % len(self.names)
        self.current = self.names[self.turn]

    def score(self, name):
        """The points of a player."""
        total = 0
        for card in self.hands[name]:
            if card[0] in "JQK":
                total += PICTURE
            elif card[0] == "A":
                total += 1
            else:
                total += int(card[:-1])
        return total

    def act(self, move):
        """Do a move."""
        if move not in self.options():
            raise ValueError("you cannot do that")
        if move == "draw":
            self.hands[self.current].append(self.deck.pop(0))
        elif move == "pass":
            self.passes += 1
            self.next_player()
            if self.passes == len(self.names):
                best = min([self.score(name) for name in self.names])
                for name in self.names:
                    if self.score(name) == best:
                        self.winners.append(name)
                self.current = None
        else:
            self.passes = 0
            self.top = move.split()[1]
            self.suit = move[-1]
            self.hands[self.current].remove(self.top)
            if self.hands[self.current] == []:
                self.winners = [self.current]
                self.current = None
            else:
                self.next_player()


def new_game(names, cards):
    """Start a game."""
    return CrazyEights(names, cards)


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
TWO = 2


class CrazyEights(CrazyEights):
    """The game again, now with house rules."""

    def __init__(self, names, cards, rules=[]):
        for rule in rules:
            if rule != "skip" and rule != "reverse" and rule != "draw two":
                raise ValueError("unknown rule")
        super().__init__(names, cards)
        self.rules = rules[:]
        self.direction = 1

    def next_player(self):
        """Go to the next player."""
        self.turn = (self.turn + self.direction) % len(self.names)
        self.current = self.names[self.turn]

    def act(self, move):
        """Do a move."""
        if move not in self.options():
            raise ValueError("you cannot do that")
        if move.startswith("play A") and "reverse" in self.rules:
            self.direction = -self.direction
        super().act(move)
        if self.current == None:
            return
        if move.startswith("play Q") and "skip" in self.rules:
            self.next_player()
        if move.startswith("play 2") and "draw two" in self.rules:
            for i in range(TWO):
                if len(self.deck) > 0:
                    self.hands[self.current].append(self.deck.pop(0))
            self.next_player()


def house_game(names, cards, rules):
    """Start a game with house rules."""
    return CrazyEights(names, cards, rules)
