"""The dealer's outcomes, converging on the exact odds."""

import math
import random
from typing import Any

from cardkit.pictures.charts import BOLD, COLOURS, SMALL, histogram, label, line, scale, svg
from cardkit.pictures.felt import spread
from cardkit.widgets.panel import Panel
from cardkit.widgets.simulation import EXACT_ODDS, ROUNDS, choose_table

BARS, FUNNEL, HEIGHT = 470, 335, 290  # pixels


def dealer_odds(game: Any = None, player: Any = None, deck: Any = None) -> None:
    """Simulate the dealer of lab 3's Blackjack, given with BlackjackPlayer and CardDeck."""
    DealerOdds(game, player, deck).show()


class DealerOdds(Panel):
    fold = "The picture after many hands"

    def __init__(self, game: Any, player: Any, deck: Any) -> None:
        self.table, source = choose_table(game, player, deck)
        super().__init__("How the dealer's hand ends", source)
        self.row(
            self.repeat_button("10 hands", self.step, lambda: min(10, self.left), main=True),
            self.repeat_button("100 hands", self.step, lambda: min(100, self.left)),
            self.repeat_button("1,000 hands", self.step, lambda: min(1000, self.left)),
            self.repeat_button(f"All {ROUNDS:,}", self.step, lambda: self.left),
            self.button("Start again", self.reset),
            self.progress,
        )

    @property
    def left(self) -> int:
        return ROUNDS - len(self.bust_shares)

    def reset(self) -> None:
        self.first = random.randrange(ROUNDS)
        self.counts = dict.fromkeys(EXACT_ODDS, 0)
        self.bust_shares: list[float] = []

    def preview(self) -> None:
        self.repeat(self.step, 2000)

    def step(self) -> None:
        played = len(self.bust_shares)
        outcome = self.table.dealer_outcome((self.first + played) % ROUNDS)
        outcome = outcome if outcome in EXACT_ODDS else "other"
        self.counts[outcome] = self.counts.get(outcome, 0) + 1
        self.bust_shares.append(self.counts["bust"] / (played + 1))

    def picture(self) -> str:
        self.enable({name: self.left for name in self.buttons if name != "Start again"})
        played = len(self.bust_shares)
        self.caption = "No hands yet. How many will it take for the bars to reach the exact odds?"
        if played:
            gap = max(abs(self.counts[name] / played - odds) for name, odds in EXACT_ODDS.items())
            self.caption = (
                f"<b>{played:,} hands.</b> Dashes and bottom row: exact odds. "
                f"The largest gap is {gap:.1%}."
            )
        if "other" in self.counts:
            self.caption += " <b>Some hands ended on a total that the rules do not allow.</b>"
        bars = histogram(self.counts, EXACT_ODDS, BARS, {"bust": COLOURS[1]}, percent=True)
        return spread([bars, self._convergence()], gap=16)

    def _convergence(self) -> str:
        """The share of busts so far, in the funnel where 95% of runs lie."""
        exact, played = EXACT_ODDS["bust"], len(self.bust_shares)
        x, y = scale(1, math.log10(ROUNDS), 46, FUNNEL - 12), scale(0, 0.6, 236, 60)
        marks = sorted({round(10 * (ROUNDS / 10) ** (i / 200)) for i in range(201)})
        margins = [(x(math.log10(n)), 1.96 * math.sqrt(exact * (1 - exact) / n)) for n in marks]
        edge = [(at, y(exact + m)) for at, m in margins]
        edge += [(at, y(exact - m)) for at, m in reversed(margins)]
        parts = [line(edge, "none").replace('fill="none"', 'fill="#8883"')]
        for share in (0, 0.2, 0.4, 0.6):
            parts += [
                line([(x(1), y(share)), (x(9), y(share))]),
                label(40, y(share), f"{share:.0%}", "end"),
            ]
        parts += [label(x(power), 254, f"{10**power:,}") for power in (1, 2, 3, 4)]
        shown = [n for n in marks if n < played] + ([played] if played >= 10 else [])
        run = [(x(math.log10(n)), y(self.bust_shares[n - 1])) for n in shown]
        parts += [
            label(x(1), 14, "Share of busts so far", "start", BOLD),
            label(x(1), 36, "95% of runs stay in the grey area", "start", SMALL),
            label(x(2.6), 276, "hands played", extra=SMALL),
            line([(x(1), y(exact)), (x(9), y(exact))], "currentColor", 2, "6 4"),
            label(x(9), y(exact) - 28, f"exact {exact:.2%}", "end"),
            line(run, COLOURS[1], 3.5),
            *(
                f'<circle cx="{a:.1f}" cy="{b:.1f}" r="6" fill="{COLOURS[1]}"/>'
                for a, b in run[-1:]
            ),
        ]
        return svg(
            FUNNEL,
            HEIGHT,
            f"The share of busts as hands are played, against {exact:.2%}",
            "".join(parts),
        )
