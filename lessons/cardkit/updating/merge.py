"""The merge by cell id: which cells are the same, and in what order they end up.

A base is the notebook that both sides began with. It is known only by its cells' ids, in order,
and a digest of each, which is enough to tell who changed what.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import count
from typing import Any

from cardkit.notebook.answers import Cell

Json = dict[str, Any]
Base = Mapping[str, str]  # by cell id, in order
# Given an id, my cell and the new one (either may be None), it returns the cells to stand there.
Settle = Callable[[str, Json | None, Json | None], list[Json]]
DIGITS = 8


def load(data: bytes) -> Json:
    """A notebook in which every cell has an id of its own. Raises ValueError if it is none."""
    try:
        notebook = json.loads(data, strict=False)
        ids = (Cell.from_json(cell).id or f"cell-{n}" for n, cell in enumerate(notebook["cells"]))
        cells = [
            {"metadata": {}} | cell | {"id": i}
            for cell, i in zip(notebook["cells"], ids, strict=True)
        ]
        notebook = {"metadata": {}} | notebook | {"cells": _with_unique_ids(cells)}
        if not all(isinstance(part["metadata"], dict) for part in (notebook, *cells)):
            raise TypeError
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError("not a notebook") from None
    return notebook | {"nbformat": 4, "nbformat_minor": 5}


def dump(notebook: Json) -> bytes:
    """The file, laid out as Jupyter saves one."""
    cells = [c | {"source": text_of(c).splitlines(keepends=True)} for c in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return (text + "\n").encode(errors="replace")


def text_of(cell: Json) -> str:
    return Cell.from_json(cell).source


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:DIGITS]


def text_digest(cell: Json) -> str:
    """A digest of what a reader sees: the text, and any pictures pasted into it."""
    return _pictures(cell, text_of(cell).strip()).hexdigest()[:DIGITS]


def typed_under(cell: Json, given: str) -> str | None:
    """What follows the text with the digest `given`, if the cell begins with that text."""
    text, so_far = text_of(cell).lstrip(), _pictures(cell, "")
    for end, letter in enumerate(text, 1):
        so_far.update(letter.encode())
        if so_far.hexdigest()[:DIGITS] == given:
            return text[end:].strip("\n")
    return None


def _pictures(cell: Json, text: str) -> "hashlib._Hash":
    return hashlib.sha256((digest(cell.get("attachments") or {}) + text).encode())


def pack(base: Base) -> str:
    """A base as one line, which keeps its order in a file whose keys are sorted."""
    return " ".join(f"{name}:{value}" for name, value in base.items())


def unpack(line: object) -> dict[str, str]:
    words = line.split() if isinstance(line, str) else []
    return {name: value for name, _, value in (word.rpartition(":") for word in words)}


def base_of(cells: Iterable[Json]) -> dict[str, str]:
    return {cell["id"]: text_digest(cell) for cell in cells}


def likeliest(ids: Iterable[str], others: Mapping[str, Iterable[str]]) -> str | None:
    """Which of the other notebooks is this one under another name, going by their cells' ids."""
    # `load` made these ids up from positions.
    own = {name for name in ids if not name.startswith("cell-")}
    shared = {name: len(own.intersection(cells)) for name, cells in others.items()}
    best = max(shared, key=shared.__getitem__, default=None)
    return best if best is not None and shared[best] * 2 > len(own) else None


def origins(mine: Sequence[Json], base: Base, new: Sequence[Json]) -> list[str | None]:
    """For each of my cells, its id in the base or the new notebook; None for a cell of my own.

    A cell that was pasted back, or saved by an editor that drops ids, is known by nbgrader's
    id or by its text.
    """
    ids = {name: name for name in [*base, *(cell["id"] for cell in new)]}
    names = {name: cell["id"] for cell in new if (name := Cell.from_json(cell).name)}
    texts = {value: name for name, value in (base or base_of(new)).items()}
    clues: list[Callable[[Json], str | None]] = [
        lambda cell: ids.get(cell["id"]),
        lambda cell: names.get(Cell.from_json(cell).name),
        lambda cell: texts.get(text_digest(cell)) if text_of(cell).strip() else None,
    ]
    found: dict[int, str] = {}
    free = set(ids)
    for clue in clues:
        for place, cell in enumerate(mine):
            if place not in found and (match := clue(cell)) and match in free:
                found[place] = match
                free.remove(match)
    return [found.get(place) for place in range(len(mine))]


def merged(mine: Sequence[Json], base: Base, new: Sequence[Json], settle: Settle) -> list[Json]:
    """My cells in my order, with the new notebook's additions and moves.

    A cell of my own stays under the cell that it follows now.
    """
    theirs = {cell["id"]: cell for cell in new}
    paired: dict[str, Json] = {}
    own: dict[str | None, list[Json]] = {None: []}  # by the cell above
    for cell, name in zip(mine, origins(mine, base, new), strict=True):
        if name is None:
            own[next(reversed(own))].append(cell)
        else:
            paired[name], own[name] = cell, []
    cells = own[None]
    for name in _order(list(paired), list(base or paired), list(theirs)):
        cells += settle(name, paired.get(name), theirs.get(name)) + own.get(name, [])
    return _with_unique_ids(cells)


def _order(mine: list[str], base: list[str], new: list[str]) -> Iterator[str]:
    """What the new notebook adds or moves goes under the cell that it follows there."""
    blocks = SequenceMatcher(None, base, new, autojunk=False).get_matching_blocks()
    staying = {name for _, start, size in blocks for name in new[start : start + size]} & {*mine}
    below: dict[str | None, list[str]] = {None: []}
    for name in new:
        if name in staying:
            below[name] = []
        else:
            below[next(reversed(below))].append(name)
    placed = set(new) - staying
    for above in (None, *(name for name in mine if name not in placed)):
        yield from filter(None, [above, *below.get(above, [])])


def _with_unique_ids(cells: Sequence[Json]) -> list[Json]:
    taken, seen, result = {cell["id"] for cell in cells}, set(), []
    numbers = count(2)
    for cell in cells:
        name = cell["id"]
        if name in seen:
            while name in taken:
                name = f"{cell['id'][:56]}-{next(numbers)}"
        seen.add(name)
        taken.add(name)
        result.append(cell | {"id": name})
    return result
