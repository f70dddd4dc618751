"""A heat map of where a shuffle sends each card."""

import math
from collections import defaultdict
from typing import Any

from cardkit.pictures.charts import SMALL, label, rect, svg
from cardkit.pictures.felt import badge, spread
from cardkit.pictures.guard import Problem
from cardkit.pictures.reading import face
from cardkit.pictures.rows import text
from cardkit.widgets import shuffles as built_in
from cardkit.widgets.panel import Panel
from cardkit.widgets.stacking import empty

# Dark to light, so that the map can be read without seeing colour. The middle one is fair.
SHADES = (
    *("#2b0b3f", "#472a7a", "#3b528b", "#2c728e", "#3aa394"),
    *("#5ec962", "#addc30", "#fde725", "#fffbc8"),
)
STEP = 0.07  # each shade is this much more than the fair share
LUCK = 6  # standard deviations that chance does not reach, even in 52 by 52 squares
ACROSS, DOWN, AXES = 360, 208, 44  # pixels


def shuffle_bias(*shuffles: Any, size: int = 8) -> None:
    """Count where each card lands. A shuffle is a function of a list, or a deck class."""
    ShuffleBias(shuffles, size).show()


class Tally:
    """counts[start][end] for one way of shuffling."""

    def __init__(self, name: str, shuffle: Any, size: int) -> None:
        self.name, self.shuffle, self.runs = name, shuffle, 0
        is_deck = isinstance(shuffle, type)
        self.places = {face(c): i for i, c in enumerate(empty(shuffle()))} if is_deck else {}
        self.size = len(self.places) if is_deck else size
        if self.size < 2:
            raise Problem(f"A new {name} needs different cards in it before it can be shuffled.")
        self.counts = [[0] * self.size for _ in range(self.size)]

    def run(self) -> None:
        if self.places:
            deck = self.shuffle()
            deck.shuffle()
            order = [self.places.get(face(card), -1) for card in empty(deck)]
        else:
            order = list(range(self.size))
            returned = self.shuffle(order)
            order = order if returned is None else list(returned)
        if sorted(order) != list(range(self.size)):
            raise Problem(f"{self.name} lost, added or repeated a card: change only the order.")
        for end, start in enumerate(order):
            self.counts[start][end] += 1
        self.runs += 1

    def verdict(self) -> str:
        fair = self.runs / self.size
        if fair < 10:
            return "Too few shuffles yet"
        worst = max(abs(number - fair) for row in self.counts for number in row)
        if worst > LUCK * math.sqrt(fair):
            return f"Biased: up to {worst / fair:.0%} off"
        return "No bias found"

    def picture(self) -> str:
        width, height, fair = ACROSS / self.size, DOWN / self.size, self.runs / self.size
        squares, words = defaultdict(list), []
        for start, row in enumerate(self.counts):
            for end, number in enumerate(row):
                shade = 4 + max(-4, min(4, round((number / fair - 1) / STEP))) if fair else 4
                squares[shade].append(f"M{end} {start}h1v1h-1z")
                if self.size <= 10 and fair:
                    ink = 'fill="#fff"' if shade < 4 else 'fill="#000"'
                    x, y = AXES + width * (end + 0.5), AXES + height * (start + 0.5)
                    percent = f"{100 * number / self.runs:.1f}"
                    words.append(label(x, y, percent, extra=f"{SMALL} {ink}"))
        for place in range(0, self.size, math.ceil(self.size / 13)):
            words.append(label(AXES + width * (place + 0.5), AXES - 11, place, extra=SMALL))
            words.append(label(AXES - 4, AXES + height * (place + 0.5), place, "end", SMALL))
        fills = SHADES if fair else ["#8884"] * len(SHADES)  # nothing is known before a shuffle
        paths = "".join(f'<path fill="{fills[s]}" d="{"".join(d)}"/>' for s, d in squares.items())
        body = (
            f'<g transform="translate({AXES} {AXES}) scale({width} {height})" '
            f'shape-rendering="crispEdges">{paths}</g>'
            + label(AXES + ACROSS / 2, 12, "ends at position")
            + label(-AXES - DOWN / 2, 10, "starts at position", extra='transform="rotate(-90)"')
        )
        chart = svg(AXES + ACROSS, AXES + DOWN, f"Heat map of {self.name}", body + "".join(words))
        title = f"<b>{text(self.name, 40)}</b> {badge(self.verdict(), '#8883', 'inherit')}"
        return f'<div style="text-align:center;max-width:{AXES + ACROSS}px">{title}</div>{chart}'


class ShuffleBias(Panel):
    fold = "The picture after many shuffles"

    def __init__(self, shuffles: tuple[Any, ...], size: int) -> None:
        if size not in range(2, 53):
            raise ValueError(f"size must be a whole number from 2 to 52, not {size!r}.")
        if not all(map(callable, shuffles)):
            raise TypeError("Give each shuffle function or deck class itself, without parentheses.")
        self.shuffles = [(getattr(one, "__name__", "shuffle"), one) for one in shuffles]
        names = ", ".join(name for name, _ in self.shuffles)
        super().__init__(
            "Shuffle bias", f"Running on your {names}" if names else "Two built-in shuffles"
        )
        self.shuffles = self.shuffles or list(built_in.SHUFFLES.items())
        self.size = size
        self.seconds = self.seconds if shuffles else None
        self.row(
            self.repeat_button("Shuffle 100 times", self.step, lambda: 100),
            self.repeat_button("Shuffle 10,000 times", self.step, lambda: 10_000, main=True),
            self.button("Start again", self.reset),
            self.progress,
        )

    def reset(self) -> None:
        self.tallies: list[Tally] = []
        self.tallies = [Tally(name, shuffle, self.size) for name, shuffle in self.shuffles]

    def preview(self) -> None:
        self.repeat(self.step, 600 if any(tally.places for tally in self.tallies) else 10_000)

    def step(self) -> None:
        for tally in self.tallies:
            tally.run()

    def picture(self) -> str:
        self.enable({name: self.tallies for name in self.buttons if name != "Start again"})
        if not self.tallies:
            return ""
        first = self.tallies[0]
        self.caption = (
            f"<b>{first.runs:,} shuffles.</b> A fair shuffle sends a card to each position "
            f"{1 / first.size:.1%} of the time."
        )
        key = "".join(rect(150 + 36 * i, 4, 36, 18, shade) for i, shade in enumerate(SHADES))
        key += label(140, 13, "too rarely", "end") + label(484, 13, "too often", "start")
        key += label(312, 13, "fair", extra=f'fill="#000" {SMALL}')
        key = svg(624, 26, "Dark squares are too rare, and light ones too frequent", key)
        return spread([tally.picture() for tally in self.tallies], gap=16) + spread([key])
