"""A table at which you play your own game. It knows no rules: each button is one of `options()`."""

import random
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any

import ipywidgets as ui

from cardkit.labs.eights import DECK, NAMES, Start
from cardkit.pictures import rows
from cardkit.pictures.felt import YELLOW, badge, felt, outlined, spread
from cardkit.pictures.guard import Problem
from cardkit.widgets.panel import Panel, code

YOU = "You"
MOST_BUTTONS = 40
MOST_MOVES = 300  # by the others, before you are asked again
SUITS = {"♣": "♣ clubs", "♢": "♢ diamonds", "♡": "♡ hearts", "♠": "♠ spades"}


def show(start: Start, rules: Sequence[str] | None = None) -> None:
    """Play against the computer. With `rules`, each word gets a box to tick."""
    Table(start, rules).show()


class Table(Panel):
    def __init__(self, start: Start, rules: Sequence[str] | None) -> None:
        super().__init__("Crazy Eights", "your game")
        self.start, self.has_rules = start, rules is not None
        self.game: Any = None
        self.names, self.moves = list[str](), list[str]()
        self.told: list[tuple[str, str]] = []  # who made which move, since your last turn
        others = ui.Dropdown(options=range(1, len(NAMES)), value=2, description="Opponents")
        self.others = self.field(others, 170, self.reset)
        boxes = (ui.Checkbox(True, description=word, indent=False) for word in rules or ())
        self.boxes = [self.field(box, 125, self.reset) for box in boxes]
        self.choices = [
            self.button(str(n), partial(self.choose, n), True) for n in range(MOST_BUTTONS)
        ]
        self.row(self.button("New game", self.reset), self.others, *self.boxes)
        self.row(*self.choices)
        self.offer([])

    def reset(self) -> None:
        self.game, self.told = None, []
        self.offer([])
        self.names = [YOU, *NAMES[: self.others.value]]
        rules = [[box.description for box in self.boxes if box.value]] if self.has_rules else []
        self.game = self.start(list(self.names), random.sample(DECK, len(DECK)), *rules)
        if self.game is None:
            raise Problem("Your function returned None. It must return the game.")
        for name in ("current", "top", "suit", "winners"):
            if callable(getattr(self.game, name, None)):
                self.game = None
                raise Problem(f"{name} is a method. It must be an instance variable or a property.")
        self.let_others_move()

    def choose(self, number: int) -> None:
        self.told = []
        self.act(self.moves[number])
        self.let_others_move()

    def act(self, move: str) -> None:
        self.told.append((self.game.current, move))
        self.game.act(move)

    def let_others_move(self) -> None:
        """They keep their eights for last, and call the suit of which they hold most."""
        for _ in range(MOST_MOVES):
            if self.game.current in (YOU, None) or not (options := self.game.options()):
                return
            held = "".join(map(str, self.game.hand(self.game.current)))
            self.act(max(options, key=lambda move: ("call" not in move, held.count(move[-1]))))
        self.told = self.told[:10]
        raise Problem(f"{MOST_MOVES} moves were made, and it is still not your turn (rule 3).")

    def offer(self, moves: list[str]) -> None:
        self.moves = moves[:MOST_BUTTONS]
        for number, button in enumerate(self.choices):
            button.disabled = number >= len(self.moves)
            button.layout.display = "none" if button.disabled else ""
            button.description = "" if button.disabled else str(self.moves[number])

    def picture(self) -> str:
        if (game := self.game) is None:
            return ""
        has_moves, winners = hasattr(game, "options"), getattr(game, "winners", None) or []
        self.offer(list(game.options()) if has_moves and game.current == YOU else [])
        if game.current is None:
            now = f"<b>The game is over.</b> {code('winners')} is {code(winners)}."
        else:
            now = (
                "Your turn." if has_moves else f"The buttons come when you write {code('options')}."
            )
        turns = [
            f"<b>{rows.text(who)}</b>: {_in_short([move for _, move in made])}"
            for who, made in groupby(self.told, key=lambda told: told[0])
        ]
        self.caption = " · ".join([*turns, now])
        others = [self.seat(name, 44, name in winners) for name in self.names[1:]]
        suit = badge(SUITS.get(str(game.suit), game.suit), "#fff", "#111")
        pile = f"<div><b>The pile</b></div>{rows.card(game.top, 76)}<div>follow {suit}</div>"
        return felt(spread(others, gap=8) + spread([pile, self.seat(YOU, 76, YOU in winners)], 30))

    def seat(self, name: str, width: int, wins: bool) -> str:
        cards = list(self.game.hand(name))
        is_open = name == YOU or self.game.current is None
        room = 620 if name == YOU else 800 / self.others.value - 30
        showing = min(1.04 if name == YOU else 0.4, (room / width - 1) / max(len(cards) - 1, 1))
        fan = rows.fan(cards if is_open else [rows.BACK] * len(cards), width, showing)
        star = badge("★ wins", YELLOW, "#111") if wins else ""
        label = f"<div><b>{name}</b> · {rows.count(len(cards), 'card')} {star}</div>"
        return outlined(label + fan, wins or self.game.current == name)


def _in_short(moves: list[str]) -> str:
    counted = ((move, len(list(same))) for move, same in groupby(moves))
    return " ".join(code(move) + (f" × {count}" if count > 1 else "") for move, count in counted)
