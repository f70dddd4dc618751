"""The categories of dealt hands, converging on the exact counts."""

import math
from typing import Any

from cardkit.pictures.charts import BOLD, COLOURS, WIDTH, label, line, rect, scale, svg
from cardkit.widgets.panel import Panel
from cardkit.widgets.poker_pack import ALL_HANDS, EXACT_COUNTS, Pack, category, in_words

ROW = 29


def category_odds(card: Any, suit: Any, hand: Any) -> None:
    """Count the categories of random hands, with lab 4's Card, Suit and PokerHand."""
    CategoryOdds(Pack(card, suit, hand)).show()


def is_suspicious(seen: int, expected: float) -> bool:
    """Whether a count is further off than luck puts it once in a million times (Chernoff)."""
    surprise = expected - seen + (seen * math.log(seen / expected) if seen else 0)
    return surprise > math.log(2e6)


class CategoryOdds(Panel):
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        super().__init__("How rare is each category?", pack.source)
        self.row(
            self.repeat_button("100 hands", self.step, lambda: 100, main=True),
            self.repeat_button("1,000 hands", self.step, lambda: 1000),
            self.repeat_button("10,000 hands", self.step, lambda: 10_000),
            self.repeat_button("100,000 hands", self.step, lambda: 100_000),
            self.button("Start again", self.reset),
            self.progress,
        )

    def reset(self) -> None:
        self.counts = dict.fromkeys(EXACT_COUNTS, 0)

    def preview(self) -> None:
        self.repeat(self.step, 1000)

    def step(self) -> None:
        (faces,) = self.pack.deal(1)
        self.counts[category(self.pack.hand(faces))] += 1

    def picture(self) -> str:
        dealt = sum(self.counts.values())
        x, bottom = scale(0, 2, 560, WIDTH - 10), 34 + ROW * len(self.counts)
        headings = {250: "dealt", 400: "your estimate", 530: "exact count"}
        parts = [label(at, 14, words, "end") for at, words in headings.items()]
        parts += [label(x(0), 14, "0", "start"), label(x(1), 14, "exact")]
        parts += [label(x(2), 14, "double", "end")]
        said, odd = [], []
        for place, (name, exact) in enumerate(EXACT_COUNTS.items()):
            y, seen, words = 48 + ROW * place, self.counts[name], in_words(name)
            estimate = seen * ALL_HANDS / (dealt or 1)
            wrong = is_suspicious(seen, dealt * exact / ALL_HANDS)
            odd += [words] if wrong else []
            parts += [
                label(4, y, words, "start", BOLD),
                label(250, y, f"{seen:,}", "end"),
                label(400, y, f"{estimate:,.0f}" if dealt else "?", "end", BOLD),
                label(530, y, f"{exact:,}", "end"),
                rect(x(0), y - 11, x(estimate / exact) - x(0), 22, COLOURS[1 if wrong else 0]),
            ]
            said.append(f"{words}: {seen:,}")
        parts.append(line([(x(1), 28), (x(1), bottom)], "currentColor", 2.5, "6 4"))
        self.caption = "No hands yet. Which bars will reach the line first, and which last?"
        if dealt:
            self.caption = (
                f"<b>{dealt:,} hands.</b> Your estimate is the share that you dealt, "
                f"times all {ALL_HANDS:,} hands."
            )
        if odd:
            self.caption += f" <b>✗ Too different to be luck: {', '.join(odd)}.</b>"
        return svg(WIDTH, bottom + 4, "Hands dealt. " + "; ".join(said), "".join(parts))
