"""Strategies for draw poker, compared on the same deals."""

import math
from collections.abc import Sequence
from html import escape
from typing import Any

from cardkit.pictures.charts import BOLD, COLOURS, GRID, WIDTH, label, line, scale, svg
from cardkit.widgets.panel import Panel
from cardkit.widgets.poker_pack import Pack

ROW = 46


def draw_race(card: Any, suit: Any, hand: Any, draw: Any, strategies: Sequence[Any]) -> None:
    """Race lab 4's strategy objects. Each plays the same cards against the first of them."""
    if not isinstance(strategies, list | tuple) or not 1 <= len(strategies) <= len(COLOURS):
        raise ValueError(f"strategies must be a list of 1 to {len(COLOURS)} objects.")
    for strategy in strategies:
        if isinstance(strategy, type):
            raise TypeError(f"Give an object, {strategy.__name__}(), and not the class.")
    DrawRace(Pack(card, suit, hand), draw, strategies).show()


class DrawRace(Panel):
    def __init__(self, pack: Pack, draw: Any, strategies: Sequence[Any]) -> None:
        self.pack, self.draw, self.strategies = pack, draw, strategies
        self.names = [type(strategy).__name__ for strategy in strategies]
        super().__init__("Strategy race", f"{pack.source}, draw")
        self.row(
            self.repeat_button("100 games", self.step, lambda: 100, main=True),
            self.repeat_button("1,000 games", self.step, lambda: 1000),
            self.repeat_button("10,000 games", self.step, lambda: 10_000),
            self.button("Start again", self.reset),
            self.progress,
        )

    def reset(self) -> None:
        self.played = 0
        self.wins = [0.0] * len(self.strategies)

    def preview(self) -> None:
        self.repeat(self.step, 200)

    def step(self) -> None:
        def play(strategy: Any, dealt: Any, stock: Any) -> Any:
            return self.draw(self.pack.hand(dealt), strategy, iter(self.pack.cards(stock)))

        own, own_stock, other, other_stock = self.pack.deal(4)
        opponent = play(self.strategies[0], other, other_stock)
        hands = [play(strategy, own, own_stock) for strategy in self.strategies]
        scores = [0.5 if hand == opponent else float(hand > opponent) for hand in hands]
        self.wins = [wins + score for wins, score in zip(self.wins, scores, strict=True)]
        self.played += 1

    def picture(self) -> str:
        self.caption = "No games yet. Which strategy will win most often?"
        if self.played:
            self.caption = (
                f"<b>{self.played:,} games</b> each, with the same cards, against "
                f"{escape(self.names[0])}. A tie is half a win. A bar is the margin of error: "
                "the true share is very probably inside it."
            )
        x, bottom = scale(0, 0.7, 200, WIDTH - 160), 36 + ROW * len(self.names)
        parts, said = [label(WIDTH - 8, 14, "games won", "end")], []
        for share in (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7):
            parts.append(line([(x(share), 28), (x(share), bottom)], GRID))
            parts.append(label(x(share), 14, f"{share:.0%}"))
        for place, (name, wins) in enumerate(zip(self.names, self.wins, strict=True)):
            y, figure = 56 + ROW * place, "?"
            if self.played:
                share = wins / self.played
                margin = 1.96 * math.sqrt(share * (1 - share) / self.played)
                figure = f"{share:.1%} ± {100 * margin:.1f}"
                ends = [(x(share - margin), y), (x(share + margin), y)]
                parts.append(line(ends, COLOURS[place], 16))
                parts.append(f'<circle cx="{x(share):.1f}" cy="{y}" r="5"/>')
            parts.append(label(4, y, name[:18], "start", BOLD))
            parts.append(label(WIDTH - 8, y, figure, "end", BOLD))
            said.append(f"{name}: {figure}")
        return svg(WIDTH, bottom, "Games won. " + "; ".join(said), "".join(parts))
