"""Puts the master's given and test cells back in their places among the student's cells."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardkit.code.syntax import binds, defined, first_line, statements
from cardkit.notebook.answers import Cell, is_blank
from cardlab.grading.prose import Origins
from cardlab.model import Master, MasterCell


def restored(master: Master, cells: Sequence[Cell], origins: Origins) -> list[Cell]:
    """The student's notebook with each given and test cell once, as the master has it."""
    course = {int(cell.id): cell for cell in master.to_run if cell.role != "answer"}
    order = {id(cell): index for index, cell in enumerate(master.cells)}
    present = {order[id(origin)] for origin in origins if origin}
    absent = sorted(course.keys() - present, reverse=True)
    result: list[Cell] = []
    for cell, origin in zip(cells, origins, strict=True):
        if origin is None:
            if cell.role not in ("test", "hidden"):  # a test that the lab no longer has
                result.append(cell if cell.role == "practice" else replace(cell, role=""))
            continue
        place = order[id(origin)]
        while absent and absent[-1] < place:
            result.append(course[absent.pop()])
        ours = course.pop(place, None)
        if origin.is_locked and origin.is_code:
            added = list(_added(cell, origin))
            parts = [*added, ours] if origin.role == "test" else [ours, *added]
            result += filter(None, parts)
        elif origin.role == "given" and same_code(cell.source, origin.released):
            result += [ours] if ours else []
        else:
            result.append(_own(cell, origin))
        while absent and absent[-1] == place + 1 and course[absent[-1]].role == "given":
            result.append(course[place := absent.pop()])
    return result + [course[place] for place in reversed(absent)]


def _own(cell: Cell, origin: MasterCell) -> Cell:
    """A cell that students may change."""
    if origin.role == "practice" and (origin.is_filled_in or same_code(cell.source, origin.source)):
        return replace(cell, name="", id="", role="practice")
    if origin.is_filled_in:
        return replace(cell, name=origin.name, role="answer" if origin.is_code else "written")
    return Cell(cell.source, cell.kind)


def same_code(first: str, second: str) -> bool:
    """Whether two cells differ in comments and layout at most."""
    if first.strip() == second.strip():
        return True
    try:
        one, other = ([ast.dump(node) for node in statements(code)] for code in (first, second))
    except RecursionError:
        return False
    return one == other and is_blank(first) == is_blank(second)


def _added(cell: Cell, origin: MasterCell) -> Iterator[Cell]:
    """What the student has defined in a locked cell, except what would override the master's."""
    if cell.source.strip() == origin.released.strip() or cell.intact:
        return
    lines = cell.source.split("\n")
    for node in statements(cell.source):
        if binds(node) - defined(origin.source):
            yield Cell("\n".join(lines[first_line(node) - 1 : node.end_lineno]))


def tests_were_changed(master: Master, cells: Sequence[Cell], origins: Origins) -> bool:
    """Whether the student edited, copied or deleted a test. An older release's is no edit."""
    tests = [(c, o) for c, o in zip(cells, origins, strict=True) if o and o.role == "test"]
    names = [origin.name for _, origin in tests]
    edited = any(not (c.intact or same_code(c.source, o.released)) for c, o in tests)
    return edited or sorted(names) != sorted(test.name for test in master.having("test"))


def seen_passing(cells: Sequence[Cell], origins: Origins) -> frozenset[str]:
    """The visible checks whose saved output shows a pass after the answers above them last ran."""
    passing, last_answer = set(), 0
    for cell, origin in zip(cells, origins, strict=True):
        if origin and origin.role == "answer":
            last_answer = max(last_answer, cell.count)
        elif origin and origin.role == "test" and not origin.is_hidden:
            genuine = cell.intact or same_code(cell.source, origin.released)
            if cell.passed and genuine and cell.count > last_answer:
                passing.add(origin.name)
    return frozenset(passing)
