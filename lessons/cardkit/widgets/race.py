"""Strategies compared on the same decks."""

import math
from typing import Any

from cardkit.pictures.charts import BOLD, COLOURS, DASHES, GRID, label, line, scale, svg
from cardkit.pictures.felt import spread
from cardkit.pictures.guard import SECONDS
from cardkit.widgets.panel import Panel
from cardkit.widgets.simulation import ROUNDS, RecordedTable, Strategy, Table, choose_table
from cardkit.widgets.strategies import STRATEGIES

WIDTH, HEIGHT = 404, 290  # of each of the two charts


def strategy_race(
    game: Any = None, player: Any = None, deck: Any = None, strategies: Any = None
) -> None:
    """Compare strategies: a list of functions (total, upcard, options), or a dict of them."""
    StrategyRace(game, player, deck, strategies).show()


class Runner:
    """One strategy's running total."""

    def __init__(self, name: str, strategy: Strategy) -> None:
        self.name, self.strategy = name, strategy
        self.totals, self.squares = [0], 0

    def add(self, winnings: int) -> None:
        self.totals.append(self.totals[-1] + winnings)
        self.squares += winnings**2

    def per_hundred(self) -> tuple[float, float]:
        """The mean winnings of 100 rounds, and its 95% margin."""
        played = len(self.totals) - 1
        mean = self.totals[-1] / played
        variance = max(0, self.squares / played - mean**2)
        return 100 * mean, 196 * math.sqrt(variance / max(1, played - 1))


class StrategyRace(Panel):
    def __init__(self, game: Any, player: Any, deck: Any, strategies: Any) -> None:
        strategies = STRATEGIES if strategies is None else strategies
        if isinstance(strategies, dict):
            self.entries = [(str(name), one) for name, one in strategies.items()]
        else:
            listed = strategies if isinstance(strategies, list | tuple) else [strategies]
            self.entries = [(getattr(one, "__name__", "strategy"), one) for one in listed]
        if not 1 <= len(self.entries) <= len(COLOURS) or not all(
            callable(s) for _, s in self.entries
        ):
            raise ValueError(f"strategies must be from 1 to {len(COLOURS)} functions.")
        self.table, source = choose_table(game, player, deck)
        self.own_classes = game is not None
        super().__init__("Strategy race", source)
        if strategies is not STRATEGIES:
            self.seconds = SECONDS
        self.row(
            self.repeat_button("100 rounds", self.step, lambda: min(100, self.left), main=True),
            self.repeat_button("1,000 rounds", self.step, lambda: min(1000, self.left)),
            self.repeat_button(f"All {ROUNDS:,}", self.step, lambda: self.left),
            self.button("Start again", self.reset),
            self.progress,
        )

    @property
    def left(self) -> int:
        return ROUNDS - self.played

    def reset(self) -> None:
        self.played = 0
        self.runners = [Runner(name, strategy) for name, strategy in self.entries]

    def preview(self) -> None:
        if self.own_classes:
            self.repeat(self.step, 500)
        else:  # the recording has the solutions' results, and is quicker
            table = RecordedTable()
            self.repeat(lambda: self.step(table), ROUNDS)

    def step(self, table: Table | None = None) -> None:
        results = [(table or self.table).winnings(self.played, r.strategy) for r in self.runners]
        for runner, winnings in zip(self.runners, results, strict=True):
            runner.add(winnings)
        self.played += 1

    def picture(self) -> str:
        self.enable({name: self.left for name in self.buttons if name != "Start again"})
        self.caption = "No rounds yet. Which strategy will do best? Will any make money?"
        if self.played:
            self.caption = (
                f"<b>{self.played:,} rounds</b> each, on the same decks. "
                "Each bar shows the margin of error."
            )
        return spread([self._lines(), self._margins()], gap=12)

    def _lines(self) -> str:
        marks = sorted({self.played * i // 200 for i in range(201)})
        values = [runner.totals[n] for runner in self.runners for n in marks]
        low, high = min(*values, -10), max(*values, 0)
        x, y = scale(0, self.played or 1, 84, WIDTH - 12), scale(low, high, HEIGHT - 30, 40)
        parts = [label(84, 14, "Money won so far, betting $1 a round", "start")]
        step = 10 ** math.floor(math.log10(high - low))
        step = step if (high - low) / step > 2 else step // 2
        step *= 2 if (high - low) / step > 6 else 1
        for level in range(math.ceil(low / step) * step, high + 1, step):
            parts.append(line([(84, y(level)), (WIDTH - 12, y(level))], GRID if level else "#888"))
            parts.append(label(76, y(level), _money(level, 0), "end"))
        parts.append(label(WIDTH - 12, HEIGHT - 12, f"round {self.played:,}", "end"))
        for runner, colour, dash in zip(self.runners, COLOURS, DASHES, strict=False):
            parts.append(line([(x(n), y(runner.totals[n])) for n in marks], colour, 3.5, dash))
        return svg(WIDTH, HEIGHT, "Each strategy's money, round by round", "".join(parts))

    def _margins(self) -> str:
        results = [runner.per_hundred() if self.played else (0, 0) for runner in self.runners]
        low = min(-1, *(mean - margin for mean, margin in results))
        x = scale(low, max(1, *(mean + margin for mean, margin in results)), 8, WIDTH - 8)
        step = (HEIGHT - 50) / max(4, len(results))
        parts = [
            label(WIDTH, 14, "for each $100 bet", "end"),
            label(x(0), 42 + step * len(results), "$0"),
        ]
        said = []
        for place, (runner, (mean, margin)) in enumerate(zip(self.runners, results, strict=True)):
            y, colour = 42 + step * place, COLOURS[place]
            bar = y + 20
            figure = f"{_money(mean, 2)} ± {margin:.2f}" if self.played else "?"
            parts += [
                line([(4, y), (48, y)], colour, 3.5, DASHES[place]),
                label(56, y, runner.name[:18], "start", BOLD),
                label(WIDTH, y, figure, "end"),
                line([(8, bar), (WIDTH - 8, bar)]),
                line([(x(mean - margin), bar), (x(mean + margin), bar)], colour, 8),
                line([(x(0), bar - 10), (x(0), bar + 10)], "#888", 2),
                f'<circle cx="{x(mean):.1f}" cy="{bar:.1f}" r="6.5"/>',
            ]
            said.append(f"{runner.name}: {figure}")
        return svg(WIDTH, HEIGHT, "Winnings per $100 bet. " + "; ".join(said), "".join(parts))


def _money(amount: float, decimals: int) -> str:
    return f"{'−' if amount < 0 else '+' if amount else ''}${abs(amount):,.{decimals}f}"
