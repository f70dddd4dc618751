"""Draw an object graph in columns, with arrows that run from left to right where they can."""

from dataclasses import dataclass, field
from functools import lru_cache

from cardkit.pictures.charts import BOLD, COLOURS, label, rect, svg
from cardkit.pictures.object_graph import Box, describe
from cardkit.pictures.rows import card_address

ROW, GAP, SPACE, LETTER, MARGIN = 26, 56, 12, 9.8, 4
PLAIN, SHARED = COLOURS[0], COLOURS[1]
CODE = 'font-family="ui-monospace,monospace" font-size="16" xml:space="preserve"'


@dataclass(eq=False)
class Arrow:
    source: Box
    row: int
    target: Box
    lanes: list[tuple[float, float, float]] = field(default_factory=list)  # left, right, height


def draw(boxes: list[Box], description: str = "") -> str:
    arrows = [
        Arrow(box, row, value)
        for box in boxes
        for row, (_, value) in enumerate(box.rows)
        if isinstance(value, Box)
    ]
    places = _place(boxes, arrows)
    body = "".join(_box(box, *places[box]) for box in boxes)
    bottoms = [y + _height(box) for box, (_, y) in places.items()]
    floor = max(bottoms + [y for arrow in arrows for _, _, y in arrow.lanes])
    for arrow in arrows:
        floor += SPACE if places[arrow.target][0] <= places[arrow.source][0] else 0
        body += _arrow(arrow, places, floor)
    width, height = max(x + _width(box) for box, (x, _) in places.items()) + 30, floor + 8
    if any(places[arrow.target][0] < GAP for arrow in arrows):  # room to enter the first column
        width, body = width + 24, f'<g transform="translate(24)">{body}</g>'
    return svg(width, height, description or describe(boxes), body, shrink=width < 1200)


def _columns(boxes: list[Box]) -> dict[Box, int]:
    """Each box's column: to the right of all boxes that point to it, except in a cycle."""
    finished: list[Box] = []
    seen = set()

    def visit(box: Box) -> None:
        seen.add(box)
        for _, value in box.rows:
            if isinstance(value, Box) and value not in seen:
                visit(value)
        finished.append(box)

    for box in boxes:
        if not box.arrows_in:
            visit(box)
    column, order = dict.fromkeys(boxes, 0), {box: n for n, box in enumerate(finished)}
    for box in reversed(finished):
        for _, value in box.rows:
            if isinstance(value, Box) and order[value] < order[box]:
                column[value] = max(column[value], column[box] + 1)
    return column


def _place(boxes: list[Box], arrows: list[Arrow]) -> dict[Box, tuple[float, float]]:
    """Top left corners. An arrow that skips a column gets a lane of its own through it."""
    column = _columns(boxes)
    places: dict[Box, tuple[float, float]] = {}
    free = float(MARGIN)
    for box in (box for box in boxes if column[box] == 0):
        places[box], free = (2, free), free + _height(box) + SPACE
    left = 2 + max(map(_width, places)) + GAP
    for number in range(1, max(column.values()) + 1):
        here = [box for box in boxes if column[box] == number]
        coming = [a for a in arrows if column[a.source] < number <= column[a.target]]
        heights = {a: a.lanes[-1][2] if a.lanes else _start(a, places)[1] for a in coming}
        wishes: dict[Box | Arrow, float] = {a: heights[a] for a in coming if a.target not in here}
        wishes |= {box: min(heights[a] for a in coming if a.target is box) for box in here}
        right, free = left + max(map(_width, here)), float(MARGIN)
        for thing in sorted(wishes, key=wishes.__getitem__):
            if isinstance(thing, Box):
                top = max(free, wishes[thing] - 1.5 * ROW)
                places[thing], free = (left, top), top + _height(thing) + SPACE
            else:
                top = max(free, wishes[thing])
                thing.lanes.append((left, right, top))
                free = top + SPACE
        left = right + GAP
    return places


def _title(box: Box) -> str:
    return box.title + (" · shared" if _is_shared(box) else "")


def _is_shared(box: Box) -> bool:
    return box.arrows_in > 1


@lru_cache(maxsize=64)
def _width(box: Box) -> float:
    if box.card:
        return 110 if _is_shared(box) else 44
    letters = [
        len(name) + (len(value) if isinstance(value, str) else 2) for name, value in box.rows
    ]
    return max(len(_title(box)) * 11.5, (max(letters, default=4) + 2) * LETTER) + 22


def _height(box: Box) -> float:
    return 62 if box.card else ROW * (1 + max(1, len(box.rows)))


def _box(box: Box, x: float, y: float) -> str:
    if box.card:
        image = f'<image x="{x}" y="{y}" width="44" height="62" href="{card_address(box.card)}"/>'
        return image + (label(x + 50, y + 31, "shared", "start") if _is_shared(box) else "")
    colour = SHARED if _is_shared(box) else PLAIN if box.arrows_in else "#888888"
    rows = tuple((name, value if isinstance(value, str) else None) for name, value in box.rows)
    return _table(
        _title(box), rows, (colour, 4 if _is_shared(box) else 2), (x, y, _width(box), _height(box))
    )


@lru_cache(maxsize=256)  # from one moment of a run to the next, most boxes stay as they are
def _table(
    title: str,
    rows: tuple[tuple[str, str | None], ...],
    pen: tuple[str, int],
    place: tuple[float, ...],
) -> str:
    (x, y, width, height), (colour, thickness) = place, pen
    edge = f'rx="8" stroke="{colour}" stroke-width="{thickness}"'
    parts = [
        f'<path d="M{x} {y + ROW}v{8 - ROW}q0-8 8-8h{width - 16}q8 0 8 8v{ROW - 8}z" '
        f'fill="{colour}44"/>',
        rect(x, y, width, height, f"{colour}11", edge),
        label(x + 11, y + ROW / 2, title, "start", BOLD),
    ]
    for row, (name, value) in enumerate(rows or [("empty", "")]):
        middle = y + ROW * (row + 1.5)
        parts.append(label(x + 11, middle, name, "start", CODE))
        if value is not None:
            parts.append(label(x + width - 11, middle, value, "end", f"{CODE} {BOLD}"))
    return "".join(parts)


def _start(arrow: Arrow, places: dict[Box, tuple[float, float]]) -> tuple[float, float]:
    x, y = places[arrow.source]
    return x + _width(arrow.source) - 16, y + ROW * (arrow.row + 1.5)


def _arrow(arrow: Arrow, places: dict[Box, tuple[float, float]], floor: float) -> str:
    x, y = start = _start(arrow, places)
    left, top = places[arrow.target]
    colour = SHARED if _is_shared(arrow.target) else "currentColor"
    path = f"M{x} {y}h16"
    x += 16
    end = top + (31 if arrow.target.card else ROW / 2)
    if left > x:
        for lane_left, lane_right, height in [*arrow.lanes, (left - 12, left - 10, end)]:
            bend = max(x, lane_left - GAP + 12)
            middle = (bend + lane_left) / 2
            path += f"H{bend}C{middle} {y} {middle} {height} {lane_left} {height}H{lane_right}"
            x, y = lane_right, height
    else:  # back round a cycle, underneath everything
        column = places[arrow.source][0]
        right = column + max(_width(box) for box, (at, _) in places.items() if at == column)
        path += f"H{right + 6}q8 0 8 8V{floor - 8}q0 8-8 8H{left - 14}q-8 0-8-8V{end + 8}q0-8 12-8"
    head = f"M{left - 1} {end}l-12-6v12z"
    return (
        f'<g fill="{colour}"><circle cx="{start[0]}" cy="{start[1]}" r="5"/><path d="{head}"/>'
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="2.2"/></g>'
    )
