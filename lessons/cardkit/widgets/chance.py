"""The die and the urn: sampling with and without replacement."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from cardkit.pictures.charts import BOLD, COLOURS, SMALL, histogram, label, rect, svg
from cardkit.pictures.felt import spread
from cardkit.pictures.rows import count, text
from cardkit.sampling import SampleSpaceWithoutReplacement, SampleSpaceWithReplacement
from cardkit.widgets.panel import Panel, code, refusal

PAINT = {"red": "#d62839", "blue": "#2468c8", "green": "#1d8050", "black": "#333"}
# A die's pips, as places in a 3 by 3 grid.
PIPS = {"1": "4", "2": "26", "3": "246", "4": "0268", "5": "02468", "6": "023568"}
MOST_BALLS = 24


def die(faces: Iterable[object] = range(1, 7), space: Any = SampleSpaceWithReplacement) -> None:
    """Roll a die, and watch the histogram grow."""
    Die(faces, space).show()


def urn(
    balls: Iterable[object] = ("red", "red", "red", "blue", "blue"),
    space: Any = SampleSpaceWithoutReplacement,
) -> None:
    """Draw from an urn until it is empty, and watch the histogram grow."""
    Urn(balls, space).show()


class Sampler(Panel):
    def __init__(self, title: str, items: Iterable[object], space: Any) -> None:
        super().__init__(title, f"Running on {getattr(space, '__name__', 'your class')}")
        self.items, self.make = list(items), space
        if not self.items:
            raise ValueError(f"{title} needs at least one item to draw.")
        self.shares = {k: n / len(self.items) for k, n in Counter(map(str, self.items)).items()}

    def reset(self) -> None:
        self.counts = dict.fromkeys(self.shares, 0)
        self.refill()

    def refill(self) -> None:
        self.drawn: list[str] = []
        self.caption = "Nothing drawn yet. What do you expect?"
        self.space = self.make(list(self.items))

    def draw(self) -> None:
        try:
            item = self.space.next()
        except IndexError as error:
            if len(self.space):
                raise
            self.caption = refusal("space.next()", error)
            return
        self.drawn.append(str(item))
        self.counts[str(item)] = self.counts.get(str(item), 0) + 1
        self.caption = (
            f"{code('space.next()')} returned <b>{text(repr(item))}</b>, "
            f"and {code('len(space)')} is {len(self.space)}."
        )

    def beside_histogram(self, prop: str, noun: str, colours: dict[str, str]) -> str:
        title = f"<b>{count(sum(self.counts.values()), noun)}</b>; dashes mark the expected counts"
        chart = histogram(self.counts, self.shares, 496, colours)
        return spread([prop, f'<div style="text-align:center">{title}</div>{chart}'])


class Die(Sampler):
    def __init__(self, faces: Iterable[object], space: Any) -> None:
        super().__init__("The die", faces, space)
        self.row(
            self.button("Roll", self.draw, main=True),
            self.repeat_button("Roll 10", self.draw, lambda: 10),
            self.repeat_button("Roll 1,000", self.draw, lambda: 1000),
            self.button("Start again", self.reset),
            self.progress,
        )

    def preview(self) -> None:
        self.repeat(self.draw, 60)

    def picture(self) -> str:
        last = self.drawn[-1] if self.drawn else "?"
        body = rect(50, 44, 160, 160, "#fff", 'rx="28" stroke="#7d8590" stroke-width="3"')
        for row, column in (divmod(int(place), 3) for place in PIPS.get(last, "")):
            body += f'<circle cx="{88 + 42 * column}" cy="{82 + 42 * row}" r="15" fill="#16181d"/>'
        if last not in PIPS:
            size = min(80, 220 // (len(last[:12]) or 1))
            body += label(130, 124, last[:12], extra=f'font-size="{size}" fill="#16181d"')
        latest = " ".join(self.drawn[-10:])[-26:]
        body += label(130, 236, "latest rolls" if latest else "", extra=SMALL)
        body += label(130, 260, latest, extra=BOLD)
        return self.beside_histogram(svg(260, 280, f"A die that shows {last}", body), "roll", {})


class Urn(Sampler):
    def __init__(self, balls: Iterable[object], space: Any) -> None:
        super().__init__("The urn", balls, space)
        self.colours = {
            k: PAINT.get(k, COLOURS[i % len(COLOURS)]) for i, k in enumerate(self.shares)
        }
        self.row(
            self.button("Draw a ball", self.draw, main=True),
            self.button("Draw the rest", self.draw_rest),
            self.button("Refill", self.refill),
            self.button("Start again", self.reset),
        )

    def draw_rest(self) -> None:
        for _ in range(len(self.space) or 1):
            self.draw()

    def preview(self) -> None:
        self.repeat(self.draw, min(2, len(self.items)))

    def picture(self) -> str:
        inside = Counter(map(str, self.items))
        if len(self.space) < len(self.items):
            inside -= Counter(self.drawn)
        left = list(inside.elements())
        across, gap = (3, 50) if len(self.items) <= 9 else (6, 26)
        body = (
            '<path d="M85 14h130q-18 14-12 34 42 24 42 84 0 56-34 78H89q-34-22-34-78 0-60 42-84 '
            '6-20-12-34z" fill="#8882" stroke="#888" stroke-width="4" stroke-linejoin="round"/>'
        )
        for place, name in enumerate(left[:MOST_BALLS]):
            row, column = divmod(place, across)
            x = 150 + gap * (column - (across - 1) / 2)
            body += self._ball(x, 198 - gap * (row + 0.5), gap * 0.46, name)
        body += label(150, 120, "" if left else "empty")
        body += label(150, 230, "drawn, in order" if self.drawn else "", extra=SMALL)
        latest = self.drawn[-7:]
        for place, name in enumerate(latest):
            body += self._ball(150 + 42 * (place - (len(latest) - 1) / 2), 264, 19, name)
        said = f"An urn that holds: {', '.join(left[:MOST_BALLS]) or 'nothing'}"
        return self.beside_histogram(svg(300, 288, said, body), "draw", self.colours)

    def _ball(self, x: float, y: float, radius: float, name: str) -> str:
        colour = self.colours.get(name, COLOURS[0])
        ink = f'fill="#fff" {BOLD} font-size="{radius:.0f}"'
        return (
            f'<circle cx="{x}" cy="{y}" r="{radius:.1f}" fill="{colour}" stroke="#888"/>'
            + label(x, y, name[:1].upper() if name.isalpha() else name[:3], extra=ink)
        )
