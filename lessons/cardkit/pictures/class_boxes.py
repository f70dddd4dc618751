"""A class diagram of anybody's code, in the boxes and arrows of an object diagram."""

from collections.abc import Sequence

from IPython.display import display

from cardkit import mode
from cardkit.code.classes import Outline, outlines
from cardkit.code.runs import typed
from cardkit.code.syntax import defined, used
from cardkit.pictures import charts, object_layout
from cardkit.pictures.object_graph import Box, clipped

Row = tuple[str, str | Box]

MOST_CLASSES, MOST_ROWS = 30, 24
KEY = (
    "A box lists instance variables, and then properties and methods. An arrow leads to the class "
    "that a variable seems to hold. If one is missing, a type hint will add it."
)


def class_diagram(*names: str) -> None:
    """Draw the classes in the cells that define these names, and in the cells that those use.

    Without names, it draws the classes of every cell that you have run.
    """
    sources = mode.sources + typed()
    if drawing := draw(_cells_behind(names, sources) if names else sources):
        html = f"{charts.as_images(drawing)}<div><i>{KEY}</i></div>"
        display({"text/html": html, "text/plain": charts.as_text(drawing)}, raw=True)
    else:
        print("○ not started: there is no class or function to draw yet.")


def draw(sources: Sequence[str]) -> str:
    """The diagram of these cells as SVG, or "" if they define nothing. None of them is run."""
    try:
        classes, functions = outlines(sources)
    except RecursionError:  # an expression of hundreds of parts
        return ""
    boxes = {outline.name: Box(clipped(outline.name)) for outline in classes[:MOST_CLASSES]}
    linked = {name for c in classes for name in (*c.bases, *c.variables.values())}
    linked |= {c.name for c in classes if boxes.keys() & {*c.bases, *c.variables.values()}}
    for outline in classes[:MOST_CLASSES]:
        boxes[outline.name].rows = _fitted(_rows(outline, boxes, linked))
    shown = list(boxes.values())
    for title, rest in (
        ("more classes", [c.name for c in classes[MOST_CLASSES:]]),
        ("functions", functions),
    ):
        shown += [Box(title, _fitted([(name, "") for name in rest]))] if rest else []
    return object_layout.draw(shown, _in_words(shown)) if shown else ""


def _rows(outline: Outline, boxes: dict[str, Box], linked: set[str]) -> list[Row]:
    """A class's rows. A class that it only uses gets an arrow if that class has no other."""
    rows: list[Row] = [(f"is a {base}", boxes.get(base, "")) for base in outline.bases]
    rows += [(name, boxes.get(held, "")) for name, held in outline.variables.items()]
    rows += [(method, "") for method in outline.methods]
    return rows + [(f"uses {c}", "" if c in linked else boxes.get(c, "")) for c in outline.uses]


def _fitted(rows: list[Row]) -> list[Row]:
    more = [("…", f"{len(rows) - MOST_ROWS:,} more")] if len(rows) > MOST_ROWS else []
    return [*((clipped(name), value) for name, value in rows[:MOST_ROWS]), *more]


def _in_words(boxes: list[Box]) -> str:
    def row(name: str, value: str | Box) -> str:
        if isinstance(value, str):
            return f"{name} {value}".strip()
        return name if name.endswith(f" {value.title}") else f"{name} → {value.title}"

    return " ".join(
        f"{box.title}: {', '.join(row(*r) for r in box.rows) or 'empty'}." for box in boxes
    )


def _cells_behind(names: Sequence[str], sources: list[str]) -> list[str]:
    """The last cell to define each name, and each name that those cells use, in order."""
    chosen: set[int] = set()
    pending = [(name, len(sources)) for name in names]
    for name, end in pending:
        at = max((n for n in range(end) if name in defined(sources[n])), default=None)
        if at is not None and at not in chosen:
            chosen.add(at)
            pending += [(word, len(sources)) for word in sorted(used(sources[at]))]
            classes = (c for c in defined(sources[at]) if f"class {c}({c})" in sources[at])
            pending += [(word, at) for word in classes]
    return [sources[at] for at in sorted(chosen)]
