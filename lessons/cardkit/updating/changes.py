"""Says in a few lines how a notebook's given cells have changed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from cardkit.notebook.answers import Cell

LONGEST = 240  # characters of one quotation
MOST = 5  # quotations for a notebook
MOST_SENTENCES = 500  # compared in one cell


@dataclass(frozen=True)
class Change:
    """A few sentences, or lines of code. `old` is empty if they are new, `new` if they are gone."""

    heading: str
    old: str
    new: str


def changes(old: Sequence[Cell], new: Sequence[Cell]) -> list[Change]:
    """What differs between the given cells of two versions: reworded text first, code last.

    Hidden tests are left out, since students see nothing of them.
    """
    before, after = ({cell.id: cell for cell in cells} for cells in (old, new))
    headings = _headings(old) | _headings(new)
    found = []
    for name, cell in (after | before | after).items():
        if cell.role != "hidden":
            for was, now in _differences(_pieces(before.get(name)), _pieces(after.get(name))):
                rank = cell.kind == "code", not (was and now)
                found.append((rank, Change(headings[name], was, now)))
    return [change for _, change in sorted(found, key=lambda ranked: ranked[0])]


def _headings(cells: Sequence[Cell]) -> dict[str, str]:
    """For each cell, its own first heading or the last one above it."""
    found, last = {}, ""
    for cell in cells:
        titles = re.findall(r"(?m)^#+ +(.+)", cell.source) if cell.kind == "markdown" else []
        found[cell.id], last = (titles or [last])[0][:LONGEST], (titles or [last])[-1]
    return found


def _pieces(cell: Cell | None) -> list[str]:
    if cell is None:
        return []
    ends = r"\n" if cell.kind == "code" else r"\n|(?<=[.!?]) (?=[A-Z`*])"
    return [p.strip() for p in re.split(ends, cell.source) if p.strip()][:MOST_SENTENCES]


def _differences(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    for kind, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            was, now = " ".join(old[a:b]), " ".join(new[c:d])
            same = next((n for n, (x, y) in enumerate(zip_longest(was, now)) if x != y), -1)
            if same >= 0:  # or else only the line breaks differ
                start = same - LONGEST // 4 if same > LONGEST * 3 // 4 else 0
                yield _quoted(was, start), _quoted(now, start)


def _quoted(text: str, start: int) -> str:
    end = start + LONGEST
    return "…" * (start > 0) + text[start:end] + "…" * (len(text) > end)


def described(found: Sequence[Change], most: int = MOST) -> Iterator[str]:
    heading = ""
    for change in found[:most]:
        if change.heading != heading:
            yield f"Under “{(heading := change.heading)}”:"
        if change.old:
            yield f"  {'was: ' if change.new else 'gone:'} {change.old}"
        if change.new:
            yield f"  {'now: ' if change.old else 'new: '} {change.new}"
    if more := len(found[most:]):
        yield f"and {more} more change{'s' * (more > 1)}"
