"""Model-written, from the handout alone.

The top card last, a batch refilled in place, and a caught IndexError.
"""


# %% card
class Card:
    """A Trump card."""

    KINDS = ("heart", "club", "spade", "diamond")
    TOP = 13

    @property
    def suit(self):
        """The suit."""
        return self._pair[0]

    @property
    def rank(self):
        """The rank."""
        return self._pair[1]

    def __init__(self, suit, rank):
        self._pair = (suit, rank)
        if rank not in range(1, Card.TOP + 1):
            raise ValueError(f"Error - rank not valid: {rank} (use 1 to 13)")
        if suit not in Card.KINDS:
            raise ValueError(f"Error - suit not valid: {suit}!")

    def __str__(self):
        return "Suit = " + self.suit + "  Rank = " + str(self.rank)


# %% card_deck
class CardDeck:
    """A deck for Trump."""

    initial_card_deck = []

    @classmethod
    def initialize(cls):
        """Make the batch."""
        cls.initial_card_deck.clear()
        for kind in Card.KINDS:
            for n in range(Card.TOP):
                cls.initial_card_deck.append(Card(kind, n + 1))

    def __init__(self):
        if len(self.initial_card_deck) == 0:
            self.initialize()
        self.stack = self.initial_card_deck[::-1]

    def __len__(self):
        return len(self.stack)

    def is_empty(self):
        """No cards left?"""
        return len(self) == 0

    def next(self):
        """Deal one."""
        try:
            return self.stack.pop()
        except IndexError:
            raise IndexError("The deck is empty.")

    def return_card(self, c):
        """Put it underneath."""
        self.stack.insert(0, c)

    def shuffle(self):
        """Mix with the urn."""
        urn = SampleSpaceWithoutReplacement(self.stack)  # noqa: F821
        self.stack = [urn.next() for i in range(len(urn))]


# %% player
class Player:
    """Somebody at the table."""

    def __init__(self):
        self.mine = []
        self.total = 0

    def take(self, c):
        """Take a card."""
        self.mine.append(c)
        self.total += c.rank

    def points(self):
        """The total."""
        return self.total

    def return_all(self, deck):
        """Give it all back."""
        while self.mine:
            deck.return_card(self.mine.pop(0))
        self.total = 0

    def show_hand(self):
        """Print the hand."""
        print("My", len(self.mine), "cards make", self.total, "points!")
        print("\n".join(map(str, self.mine)))
        print()


# %% play_game
MIN_WINNING_POINTS = 18
MAX_WINNING_POINTS = 21


def who_won(players):
    """The winners."""
    return [p for p in players if p.points() in range(MIN_WINNING_POINTS, MAX_WINNING_POINTS + 1)]


def play_game(players, deck):
    """Play Trump."""
    while not who_won(players):
        still_in = [p for p in players if p.points() < MAX_WINNING_POINTS]
        if not still_in:
            break
        try:
            for p in still_in:
                p.take(deck.next())
        except IndexError:
            break
    return who_won(players)
