"""Each move makes a new, frozen position. The game holds the latest, and a table of effects."""

# ruff: noqa: E731, F821 (the notebook gives the tests their tools)

# %% new_game
from dataclasses import dataclass, replace

HAND = 5
SEATS = range(2, 6)
VALUES = {"A": 1, **{str(n): n for n in range(2, 11)}, **dict.fromkeys("JQK", 10)}


@dataclass(frozen=True)
class Position:
    """Everything about one moment of a game."""

    hands: tuple[tuple[str, ...], ...]
    stock: tuple[str, ...]
    top: str
    suit: str
    seat: int = 0
    step: int = 1
    passes: int = 0

    @property
    def is_over(self) -> bool:
        """Whether a hand is empty, or all have passed."""
        return not all(self.hands) or self.passes == len(self.hands)

    def with_hand(self, hand: tuple[str, ...]) -> "Position":
        """The same, but the player to move has this hand."""
        hands = tuple(hand if n == self.seat else old for n, old in enumerate(self.hands))
        return replace(self, hands=hands)

    def turned(self) -> "Position":
        """The next player is to move."""
        return replace(self, seat=(self.seat + self.step) % len(self.hands))

    def drawn(self) -> "Position":
        """The player to move has taken a card, if there is one."""
        return replace(self, stock=self.stock[1:]).with_hand(self.hands[self.seat] + self.stock[:1])

    def played(self, card: str, suit: str) -> "Position":
        """The card lies on the pile."""
        rest = tuple(other for other in self.hands[self.seat] if other != card)
        return replace(self, top=card, suit=suit, passes=0).with_hand(rest)


class Table:
    """The boundary. `effects` say, by rank, how the turn moves on."""

    def __init__(self, names, cards, effects=None):
        count = len(names)
        if count not in SEATS or count != len(set(names)):
            raise ValueError("names")
        self._names, self._effects = tuple(names), effects or {}
        dealt, rest = tuple(cards[: HAND * count]), tuple(cards[HAND * count :])
        at = next(n for n, card in enumerate(rest) if not card.startswith("8"))
        hands = tuple(dealt[seat::count] for seat in range(count))
        self._now = Position(hands, rest[at + 1 :] + rest[:at], rest[at], rest[at][-1])

    top = property(lambda self: self._now.top)
    suit = property(lambda self: self._now.suit)
    current = property(lambda self: None if self._now.is_over else self._names[self._now.seat])

    @property
    def winners(self):
        """Those with the fewest points; an empty hand has none."""
        totals = [sum(VALUES[card[:-1]] for card in hand) for hand in self._now.hands]
        best = [name for name, total in zip(self._names, totals) if total == min(totals)]
        return best if self._now.is_over else []

    def hand(self, name):
        """A player's cards."""
        return list(self._now.hands[self._names.index(name)])

    def options(self):
        """The moves."""
        now = self._now
        endings = lambda card: [f" call {s}" for s in "♣♢♡♠"] if card[0] == "8" else [""]
        fits = lambda card: card[:-1] in ("8", now.top[:-1]) or card.endswith(now.suit)
        plays = [f"play {c}{end}" for c in now.hands[now.seat] if fits(c) for end in endings(c)]
        return [] if now.is_over else plays or (["draw"] if now.stock else ["pass"])

    def act(self, move):
        """Go to the next position."""
        if move not in self.options():
            raise ValueError(move)
        match move.split():
            case ["draw"]:
                self._now = self._now.drawn()
            case ["pass"]:
                self._now = replace(self._now, passes=self._now.passes + 1).turned()
            case [_, card, *_]:
                now = self._now.played(card, move[-1])
                go_on = self._effects.get(card[:-1], Position.turned)
                self._now = now if now.is_over else go_on(now)


def new_game(names: list[str], cards: list[str]) -> Table:
    """A plain game."""
    return Table(names, cards)


# %% test_game
import pytest

LOW = ["2♠ 3♠ 4♠ 5♠ 6♠", "2♣ 3♣ 4♣ 5♣ 6♣"]


@pytest.fixture
def stuck():
    return new_game(["X", "Y"], stack(LOW, "K♡"))


@pytest.mark.parametrize(
    "hands, top, stock, moves, member, wanted",
    [
        (LOW, "8♡", "9♢ K♡", "", "top", "9♢"),
        (LOW, "K♡", "9♢", "draw", "current", "X"),
        (["8♠ 3♠ 4♠ 5♠ 6♠", LOW[1]], "K♡", "", "play 8♠ call ♡", "suit", "♡"),
        (LOW, "K♡", "", "pass,pass", "winners", ["X", "Y"]),
        ([LOW[0], "Q♡ 3♣ 4♣ 5♣ 6♣"], "K♡", "", "pass,play Q♡,pass", "current", "Y"),
    ],
)
def test_after_moves(hands, top, stock, moves, member, wanted):
    game = new_game(["X", "Y"], stack(hands, top, stock))
    for move in filter(None, moves.split(",")):
        game.act(move)
    assert getattr(game, member) == wanted


class TestBoundary:
    def test_refusal(self, stuck):
        with pytest.raises(ValueError):
            stuck.act("play 3♠")

    def test_copy(self, stuck):
        assert stuck.hand("X") is not stuck.hand("X")

    def test_options_and_draw(self):
        game = new_game(names=["X", "Y"], cards=stack(["2♠ 3♠ 4♢ 5♢ 6♢", LOW[1]], "K♠", "9♢"))
        assert game.options() == ["play 2♠", "play 3♠"]
        game = new_game(["X", "Y"], stack(LOW, "K♡", "9♢"))
        game.act("draw")
        assert game.hand("X")[-1] == "9♢"


# %% play_in_text
def play_in_text(game) -> None:
    """A front end whose prompt is the whole screen."""
    while options := game.options():
        menu = "".join(f"\n[{n}] {move}" for n, move in enumerate(options, 1))
        state = f"{game.current}: {' '.join(game.hand(game.current))} | {game.top} {game.suit}"
        complaint = ""
        while True:
            try:
                number = int(input(f"{complaint}{state}{menu}\n> "))
            except ValueError:
                number = 0
            if number in range(1, len(options) + 1):
                break
            complaint = "No such move.\n"
        game.act(options[number - 1])
    print("Winners:", *game.winners)


# %% house_game
EFFECTS = {
    "skip": ("Q", lambda now: now.turned().turned()),
    "reverse": ("A", lambda now: replace(now, step=-now.step).turned()),
    "draw two": ("2", lambda now: now.turned().drawn().drawn().turned()),
}


def house_game(names, cards, rules):
    """A game with effects."""
    if unknown := set(rules) - EFFECTS.keys():
        raise ValueError(f"unknown: {unknown}")
    return Table(names, cards, dict(map(EFFECTS.get, rules)))
