"""Plays the same random games on your game and on another, and shrinks the first that differs.

The other game is not here: each test brings its own.
"""

import random
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

import cardkit
from cardkit import mode
from cardkit.checking.probe import Probe
from cardkit.checking.shrinking import shorter
from cardkit.code.pieces import cut, needed
from cardkit.code.syntax import defined
from cardkit.labs.eights import DECK, NAMES, Start, act, arranged, deal, stack, starter

LONGEST_GAME = 200
ERROR = object()

Cards = tuple[str, ...]


@dataclass(frozen=True)
class Case:
    """A deal, and how many moves to make."""

    hands: tuple[Cards, ...]
    top: str
    stock: Cards
    length: int = LONGEST_GAME

    def texts(self) -> tuple[list[str], str, str]:
        return [" ".join(hand) for hand in self.hands], self.top, " ".join(self.stock)


@dataclass(frozen=True)
class Difference:
    """After these moves, the games give different answers to this question."""

    moves: Cards
    question: str
    wanted: Any
    is_over: bool  # the other game is
    positions: tuple[Case, ...]  # before each move, with the player to move first


@dataclass(frozen=True)
class Comparison:
    """`counts` says which differences are this test's business. Any other ends that game."""

    t: Probe
    other: Start
    rules: Sequence[str] | None = None
    counts: Callable[[Difference], bool] = lambda difference: True

    def require(self, games: int) -> None:
        """Fail with the shortest game that we can find."""
        if case := self.first_to_differ(games):
            case = cardkit.shrink(case, self._difference, self._smaller, tries=100)
            if found := self._difference(case):
                deal(self.t, *case.texts(), self.rules)
                for move in found.moves:
                    act(self.t, move)
                if found.question:
                    self.t.equal(found.question, found.wanted)
            hint = "A game must not depend on chance, or on earlier games (rule 8)."
            self.t.fail("two results for one deal and the same moves", "one result", hint)

    def first_to_differ(self, games: int) -> Case | None:
        return next(filter(self._difference, _cases(games, str(self.rules))), None)

    def _difference(self, case: Case) -> Difference | None:
        found = _compare(starter(self.t, self.rules), self.other, case)
        return found if found and self.counts(found) else None

    def _smaller(self, case: Case) -> Iterator[Case]:
        """Stop sooner, begin later, or leave out a player or a part of the stock."""
        if not (found := self._difference(case)):
            return
        if len(found.moves) < case.length:
            yield replace(case, length=len(found.moves))
        for back in (n for n in (1, 2, 3, 4, 6, 9, 13, 20, 30) if n < len(found.positions)):
            position, length = found.positions[-back], min(back + 10, case.length - 1)
            for hands in dict.fromkeys(_five_each(position)):
                yield replace(position, hands=hands, length=length)
        yield from (replace(case, hands=hands) for hands in shorter(case.hands) if len(hands) > 1)
        if not case.top.startswith("8"):  # an eight needs the stock, to turn another card
            yield from (replace(case, stock=stock) for stock in shorter(case.stock))


def before_the_change(t: Probe) -> Start:
    """`new_game`, with the classes as they were before the last notebook redefined any."""
    cells = takewhile(lambda cell: "house_game" not in defined(cell), mode.sources)
    pieces, names = cut(list(cells)), dict(t.names)
    for piece in [p for p in pieces if p.is_import] + needed(pieces, ["new_game"]):
        _tried(exec, piece.text, names)
    return names.get("new_game") or t.run("new_game")


def _cases(games: int, seed: str) -> Iterator[Case]:
    """The same on every computer. Small stocks run out, so that players must pass."""
    chance = random.Random(seed).random  # the one method that Python promises never to change
    for number in range(games):
        cards = sorted(DECK, key=lambda _: chance())
        players, stock = 2 + number % 4, (4, 20, 8)[number % 3]
        hands = tuple(tuple(cards[seat * 5 : seat * 5 + 5]) for seat in range(players))
        top, *rest = cards[players * 5 :]
        yield Case(hands, top, tuple(rest[:stock]))


def _five_each(position: Case) -> Iterator[tuple[Cards, ...]]:
    """The hands as they could have been dealt: cut short at either end, or filled up."""
    if position.top.startswith("8"):
        return
    used = {position.top, *position.stock}.union(*position.hands)
    for part in (slice(5), slice(-5, None)):
        spare = (card for card in DECK if card not in used)
        fill = [
            [card for _, card in zip(range(5 - len(h)), spare, strict=False)]
            for h in position.hands
        ]
        hands = tuple((*hand[part], *more) for hand, more in zip(position.hands, fill, strict=True))
        if all(len(hand) == 5 for hand in hands):
            yield hands


def _compare(start: Start, other: Start, case: Case) -> Difference | None:
    names, cards = NAMES[: len(case.hands)], stack(*case.texts())
    game, model = (
        _tried(one, list(names), list(arranged(one, len(names), cards))) for one in (start, other)
    )
    moves, positions, stock = list[str](), list[Case](), case.stock
    done = game
    while model is not ERROR:
        wanted = _answers(model, names)
        got = _answers(game, names)
        options = wanted["game.options()"]
        is_over = not (options and isinstance(options, list) and wanted["game.current"] in names)
        hands = [wanted[f"game.hand({name!r})"] for name in names]
        if not is_over and all(map(_are_cards, [*hands, [wanted["game.top"]]])):
            seat = names.index(wanted["game.current"])
            seen = {wanted["game.top"]}.union(*hands)
            stock = tuple(card for card in stock if card not in seen)
            in_turn = tuple(map(tuple, hands[seat:] + hands[:seat]))
            positions.append(Case(in_turn, wanted["game.top"], stock))
        wrong = [q for q, value in wanted.items() if _is_text(value) and got[q] != value]
        if done is ERROR or wrong:
            question = "" if done is ERROR else wrong[0]
            return Difference(
                tuple(moves), question, wanted.get(question), is_over, tuple(positions)
            )
        if is_over or len(moves) >= case.length:
            break
        moves.append(min(options, key=lambda move: zlib.crc32(str(move).encode())))
        done = _tried(lambda: game.act(moves[-1]))
        if _tried(lambda: model.act(moves[-1])) is ERROR:
            break
    return None


def _is_text(value: object) -> bool:
    """Whether it can cross the boundary. If it cannot, the other game is the faulty one."""
    parts = value if isinstance(value, list) else [value]
    return value is None or all(isinstance(part, str) for part in parts)


def _are_cards(value: object) -> bool:
    return isinstance(value, list) and all(card in DECK for card in value)


def _answers(game: Any, names: list[str]) -> dict[str, Any]:
    """All that the boundary shows, by the code that asks for it."""
    found = {f"game.{name}": _tried(getattr, game, name) for name in ("current", "top", "suit")}
    found |= {f"game.hand({n!r})": _tried(lambda name: game.hand(name), n) for n in names}
    found["game.options()"] = _tried(lambda: game.options())
    return found | {"game.winners": _tried(getattr, game, "winners")}


def _tried(function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return function(*arguments)
    except MemoryError:
        raise
    except Exception:
        return ERROR
