"""Follow names to objects, and objects to what they hold, without running any of their code."""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum
from itertools import islice
from types import ModuleType
from typing import Any

from cardkit.code.objects import fields
from cardkit.pictures.reading import Face, attempt, face

MOST_BOXES = 40
MOST_ITEMS = 6
MOST_FIELDS = 12
_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, Enum)
_SEQUENCES = (list, tuple, deque, set, frozenset)


@dataclass(eq=False)
class Box:
    """An object. Each row has a label, and the text of a plain value or another box."""

    title: str
    rows: list[tuple[str, "str | Box"]] = field(default_factory=list)
    card: Face | None = None  # a card inside a collection is drawn as a card
    arrows_in: int = 0


def trace(names: dict[str, Any]) -> list[Box]:
    """A box of the names, then one for each object that they lead to, nearest first."""
    boxes = {0: Box("names")}
    waiting = deque([(boxes[0], list(names.items()), 0, False)])
    while waiting:
        box, contents, left_out, is_collection = waiting.popleft()
        for name, value in contents:
            if _is_plain(value) or (id(value) not in boxes and len(boxes) > MOST_BOXES):
                box.rows.append((name, _brief(value)))
                continue
            if id(value) not in boxes:
                title = (
                    f"class {value.__name__}" if isinstance(value, type) else type(value).__name__
                )
                new = boxes[id(value)] = Box(title)
                if is_collection and "card" in title.lower():
                    new.card = face(value)
                if not new.card:
                    waiting.append((new, *_contents(value), isinstance(value, (dict, *_SEQUENCES))))
            boxes[id(value)].arrows_in += 1
            box.rows.append((name, boxes[id(value)]))
        if left_out:
            box.rows.append(("…", f"{left_out:,} more"))
    return list(boxes.values())


def describe(boxes: list[Box]) -> str:
    """The diagram in words."""
    titles = {
        box: f"{box.card or box.title} #{n}" if n else box.title for n, box in enumerate(boxes)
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


def _contents(thing: Any) -> tuple[list[tuple[str, Any]], int]:
    """The labelled things inside an object, and how many more there are."""
    if isinstance(thing, dict):
        shown = [(_brief(key), value) for key, value in islice(thing.items(), MOST_ITEMS)]
        return shown, len(thing) - len(shown)
    if isinstance(thing, _SEQUENCES):
        ordered = not isinstance(thing, set | frozenset)
        shown = [(f"[{i}]" if ordered else "", v) for i, v in enumerate(islice(thing, MOST_ITEMS))]
        return shown, len(thing) - len(shown)
    if isinstance(thing, type):
        shown = list(_class_variables(thing).items())
    else:
        shown = list(fields(thing).items())
        shown += [("(class)", kind) for kind in type(thing).__mro__ if _class_variables(kind)]
        if not shown and not hasattr(thing, "__dict__") and not hasattr(thing, "__slots__"):
            shown = [("", attempt(lambda: repr(thing), "?"))]
    return shown[:MOST_FIELDS], max(0, len(shown) - MOST_FIELDS)


def _class_variables(kind: type) -> dict[str, Any]:
    """What a class holds, apart from methods, properties and CONSTANTS."""
    return {
        name: value
        for name, value in vars(kind).items()
        if not (name.startswith(("__", "_abc_")) or name.isupper())
        and not (callable(value) or hasattr(type(value), "__get__"))
    }


def _is_plain(value: object) -> bool:
    is_code = isinstance(value, ModuleType) or type(value).__name__.endswith(("function", "method"))
    return is_code or isinstance(value, _PLAIN)


def _brief(value: object) -> str:
    if isinstance(value, (*_PLAIN, tuple)):
        words = attempt(lambda: repr(value), "…")
    else:
        words = f"<{getattr(value, '__name__', type(value).__name__)}>"
    return words if len(words) <= 24 else words[:23] + "…"
