"""The boxes of an object diagram, from live objects or from a moment of a recorded run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from cardkit.pictures.reading import Face, face
from cardkit.tracing.model import Moment, Rows, Thing
from cardkit.tracing.snapshot import Camera

LONGEST_VALUE = 24


@dataclass(eq=False)
class Box:
    """An object. Each row has a label, and the text of a plain value or another box."""

    title: str
    rows: list[tuple[str, "str | Box"]] = field(default_factory=list)
    card: Face | None = None  # a card inside a collection is drawn as a card
    arrows_in: int = 0


def trace(names: dict[str, Any]) -> list[Box]:
    """A box of the names, then one for each object that they lead to, nearest first."""
    camera = Camera()
    (rows,), things = camera.take(names.items())
    return _boxes([("names", rows)], things, lambda thing: face(camera.objects[thing.number]))


def boxes_at(moment: Moment) -> list[Box]:
    """A box for each call that is under way, then one for each object."""
    roots = [(c.title if c.name else "names", c.variables) for c in moment.calls]
    if moment.event in ("return", "end") and moment.value is not None:
        label = "returns" if moment.event == "return" else "(result)"
        roots[-1] = roots[-1][0], (*roots[-1][1], (label, moment.value))
    shown = [root for root in roots[:-1] if root[1] or root[0] != "names"] + roots[-1:]
    return _boxes(shown, moment.things, _face)


def describe(boxes: list[Box]) -> str:
    """The diagram in words."""
    titles = {
        box: f"{box.card or box.title} #{n}" if box.arrows_in else box.title
        for n, box in enumerate(boxes)
    }
    return " ".join(
        f"{titles[box]}: "
        + ", ".join(
            f"{k} → {titles[v]}" if isinstance(v, Box) else f"{k} = {v}" for k, v in box.rows
        )
        + ("." if box.rows else "empty.")
        for box in boxes
        if not box.card
    )


def _boxes(
    roots: list[tuple[str, Rows]], things: Sequence[Thing], face_of: Callable[[Thing], Face | None]
) -> list[Box]:
    by_number = {thing.number: thing for thing in things}
    waiting = [(Box(title), Thing(-1, title, rows)) for title, rows in roots]
    boxes, made = [box for box, _ in waiting], dict[int, Box]()
    passed_on: set[int] = set()  # an object is not "shared" merely because it is an argument
    for box, thing in waiting:
        for name, value in thing.rows:
            if isinstance(value, str):
                box.rows.append((clipped(name), clipped(value)))
                continue
            if value not in made:
                inner = by_number[value]
                boxes.append(made.setdefault(value, Box(inner.title)))
                if thing.is_collection and "card" in inner.title.lower():
                    made[value].card = face_of(inner)
                if not made[value].card:
                    waiting.append((made[value], inner))
            made[value].arrows_in += thing.number >= 0 or value not in passed_on
            box.rows.append((clipped(name), made[value]))
        if thing.number < 0:
            passed_on |= made.keys()
        if thing.more:
            box.rows.append(("…", f"{thing.more:,} more"))
    return boxes


def _face(thing: Thing) -> Face | None:
    """The face of a recorded card, if it holds just a rank and a suit."""
    parts: dict[str, Any] = {}
    for name, value in thing.rows:
        text = str(value).rpartition(".")[2].strip("'").lower()
        parts[name[-4:]] = int(text) if text.isdecimal() and isinstance(value, str) else text
    if parts.keys() != {"rank", "suit"}:
        return None
    return face(SimpleNamespace(**parts))


def clipped(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else text[: LONGEST_VALUE - 1] + "…"
