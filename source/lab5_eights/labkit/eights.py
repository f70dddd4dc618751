"""What the checks of this lab share. No rule of the game is here: they ask your game."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle
from typing import Any

from cardkit.checking.failures import CheckFailed, Failure
from cardkit.checking.probe import Probe
from cardkit.checking.talk import Talk
from cardkit.notebook import saved
from cardkit.pictures import row

NAMES = ["Ann", "Bo", "Cy", "Dee", "Eli"]
RANKS = ["A", "2", "3", "4", "5", "6", "7", "9", "J", "Q", "K", "10", "8"]
DECK = [rank + suit for rank in RANKS for suit in "♣♢♡♠"]
MOST_MOVES = 2000

Start = Callable[..., Any]  # a function such as new_game
Turn = tuple[str, str, str]  # a name, a hand, and the options with commas between them


def stack(hands: Sequence[str], top: str, stock: str = "") -> list[str]:
    """The cards, top first, that deal these hands and turn up this card. The rest is the stock."""
    held = [hand.split() for hand in hands]
    for hand in held:
        if len(hand) != 5:
            raise ValueError(f"stack needs five cards for each hand, not {' '.join(hand)!r}")
    cards = [card for each in zip(*held, strict=True) for card in each] + f"{top} {stock}".split()
    for card in cards:
        if card not in DECK:
            raise ValueError(f"stack does not know {card!r}; copy the suits from here: ♣ ♢ ♡ ♠")
        if cards.count(card) > 1:
            raise ValueError(f"stack was given {card} twice; all cards must be different")
    return cards


def arranged(start: Start, players: int, cards: list[str]) -> list[str]:
    """A stacked deck, reordered for a game that deals in another order than rule 2 says.

    So a mistake in the deal fails the tests of the deal, and no others.
    """
    names, sample = NAMES[:players], DECK[: len(cards)]
    with suppress(Exception):  # a game that cannot deal fails on the deck as it is
        game = start(list(names), list(sample))
        dealt = [card for each in zip(*map(game.hand, names), strict=True) for card in each]
        places = [sample.index(card) for card in [*dealt, game.top]]
        rest = sorted(set(range(len(cards))) - set(places), key=lambda n: abs(n - places[-1]))
        if len(dealt) == 5 * players:
            return [card for _, card in sorted(zip(places + rest, cards, strict=True))]
    return cards


def starter(t: Probe, rules: Sequence[str] | None = None) -> Start:
    """The student's function that starts a game from names and cards."""
    start = t.run("new_game" if rules is None else "house_game")
    t.fresh()
    return start if rules is None else lambda names, cards: start(names, cards, list(rules))


def deal(
    t: Probe, hands: Sequence[str], top: str, stock: str = "", rules: Sequence[str] | None = None
) -> None:
    """Start a new case, with `game` dealt in this way to Ann, Bo and so on."""
    cards = arranged(starter(t, rules), len(hands), stack(hands, top, stock))
    shown = [*zip(NAMES, hands, strict=False), ("turned up", top), ("stock", stock)]
    t.note("the deal", "\n".join(f"{label}: {text or 'empty'}" for label, text in shown))
    t.picture(lambda: "".join(row(text.split(), label, width=40) for label, text in shown))
    begin(t, len(hands), cards, rules)


def begin(t: Probe, players: int, cards: list[str], rules: Sequence[str] | None = None) -> None:
    """Start `game` with exactly these cards."""
    call = f"new_game({NAMES[:players]}, cards)"
    if rules is not None:
        call = f"house_game({NAMES[:players]}, cards, {list(rules)})"
    t.run(f"cards = {' '.join(cards)!r}.split()")
    t.run(f"game = {call}")


def act(t: Probe, moves: str) -> None:
    """Make these moves, which have commas between them."""
    for move in moves.split(", "):
        t.run(f"game.act({move!r})")


def is_text(t: Probe, question: str) -> None:
    """Require that no card object crosses the boundary. Any other fault is left to the caller."""
    got = _quietly(t, question)
    for card in got if isinstance(got, list) else [got]:
        if not (card is None or callable(card) or isinstance(card, str)):
            t.run(question)
            hint = "A card crosses the boundary as text. Turn each into text, as with str(card)."
            t.fail(f"a {type(card).__name__} object as a card", "text, such as '2♠'", hint)


def can_play(t: Probe, cards: str, hint: str = "") -> None:
    """Require that the options play these cards and no others, in any order."""
    got = t.run("game.options()")
    t.require(isinstance(got, list), t.shown(got), "a list of moves")
    played = {word for move in got for word in str(move).split()[1:2]}
    wanted = f"moves that play {cards}, and no other card" if cards else "no move that plays a card"
    t.require(played == set(cards.split()), t.shown(got), wanted, hint)


def holds(t: Probe, name: str, cards: str, hint: str = "") -> None:
    """Require that a player has these cards, in any order."""
    got = t.run(f"game.hand({name!r})")
    same = isinstance(got, list) and sorted(map(str, got)) == sorted(cards.split())
    t.require(same, t.shown(got), t.shown(cards.split()), hint)


def refuses(t: Probe, move: str, players: int = 2) -> None:
    """Require that a move raises ValueError, and changes nothing that can be seen."""
    asked = ["game.current", "game.top", "game.suit", "game.options()"]
    asked += [f"game.hand({name!r})" for name in NAMES[:players]]
    before = [_quietly(t, question) for question in asked]
    t.raises(f"game.act({move!r})", ValueError)
    for question, value in zip(asked, before, strict=True):
        if _quietly(t, question) != value:
            t.equal(question, value, hint="Check the move first. Change the game only after that.")


def _quietly(t: Probe, question: str) -> Any:
    """Ask without a line in the failure, unless asking is what fails."""
    try:
        value = eval(question, t.names)
    except Exception:
        value = t.run(question)
    return list(value) if isinstance(value, list) else value


def works(t: Probe, case: Callable[[], object]) -> bool:
    """Whether a case passes. Its failure is the business of another test."""
    try:
        case()
    except CheckFailed:
        return False
    finally:
        t.fresh()
        t.picture("")
    return True


def has_a_rule(t: Probe, ranks: dict[str, str]) -> None:
    """Require that one of these words changes whose turn it is, after a card of its rank."""

    def changes_the_turn(word: str) -> None:
        hands = [f"{ranks[word]}♡ 3♣ 4♣ 5♣ 6♣", "3♠ 4♠ 5♠ 6♠ 9♠", "3♢ 4♢ 5♢ 6♢ 9♢"]
        deal(t, hands, "7♡", "J♣ J♠", [word])
        act(t, f"play {ranks[word]}♡")
        t.equal("game.current", "Cy")

    starter(t, [])
    if not any(works(t, partial(changes_the_turn, word)) for word in ranks):
        advice = "this counts only when at least one of the new rules works."
        raise CheckFailed(Failure(t.title, (("not started", advice),), started=False))


def sit_down(
    t: Probe, turns: Sequence[Turn], winners: Sequence[str], answers: list[str], eof: bool = False
) -> Talk:
    """Start a new case, in which the front end plays a fake game and these answers are typed."""
    t.fresh()
    t.run(f"game = cardkit.labs.eights.FakeGame({turns}, winners={winners})")
    return t.talk("play_in_text(game)", answers, eof)


def shows(t: Probe, screen: str, when: str, *texts: str) -> None:
    """Require that all these texts were printed."""
    for text in texts:
        t.require(text in screen, screen.strip() or "nothing printed", f"{text} printed {when}")


def changed(start: Start, **changes: Callable[[Any], Any]) -> Start:
    """A `new_game` whose games show only their boundary, with some answers changed."""
    return lambda names, cards: Boundary(start(names, cards), **changes)


def run_tests_on(start: Start) -> None:
    """Run your saved tests from part 3, with this function in the place of `new_game`."""
    import pytest  # slow to load

    from cardkit.bughunt.runner import run_tests

    try:
        notebook = saved.read("3_tests")
    except saved.Unreadable as problem:
        print(f"○ {problem}")
        return
    if (index := notebook.answer("test_game")) is None:
        print("○ not started: there are no tests in 3_tests.ipynb, as it is saved.")
        return
    names = {"new_game": start, "stack": stack, "pytest": pytest}
    print(run_tests(notebook.cells[index].source, names).report)


class Boundary:
    """A game of which only the boundary can be reached. Keywords replace some of its answers."""

    def __init__(self, game: Any, **changes: Callable[[Any], Any]) -> None:
        self.__game, self.__changes, self.__moves = game, changes, 0

    def __getattr__(self, name: str) -> Any:
        if name not in ("current", "top", "suit", "hand", "options", "winners"):
            message = f"{name} is not part of the boundary, so a test cannot use it"
            raise AttributeError(message, name=name, obj=self)
        value, change = getattr(self.__game, name), self.__changes.get(name, lambda value: value)
        if callable(value):
            return lambda *arguments, **options: change(value(*arguments, **options))
        return change(value)

    def act(self, move: str) -> None:
        """A bug may keep a game from ending. The test then fails, and does not hang."""
        self.__moves += 1
        if self.__moves > MOST_MOVES:
            raise RuntimeError(f"the game has not ended after {MOST_MOVES} moves")
        self.__game.act(move)


class FakeGame:
    """Goes through prepared turns, whatever is played."""

    def __init__(self, turns: Sequence[Turn], winners: Sequence[str]) -> None:
        self._turns, self._winners = list(turns), list(winners)
        self._hands = {name: cards for name, cards, _ in reversed(turns)}
        self._piles = cycle([("8♠", "♢"), ("8♣", "♡")])
        self.current: str | None = None
        self.moves: list[str] = []
        self.winners: list[str] = []
        self._next_turn()

    def hand(self, name: str) -> list[str]:
        return self._hands.get(name, "").split()

    def options(self) -> list[str]:
        return list(self._options)

    def act(self, move: str) -> None:
        if move not in self._options:
            raise ValueError(f"not a move now: {move!r}")
        self.moves.append(move)
        self._next_turn()

    def _next_turn(self) -> None:
        self.top, self.suit = next(self._piles)
        if self._turns:
            name, cards, options = self._turns.pop(0)
            self.current, self._hands[name], self._options = name, cards, options.split(", ")
        else:
            self.current, self._options, self.winners = None, [], self._winners
