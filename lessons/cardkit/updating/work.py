"""Brings one notebook of a student's up to a new version, and keeps their work."""

from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from cardkit.code.check_cells import checks_in
from cardkit.notebook.answers import Cell
from cardkit.updating import merge, stamps
from cardkit.updating.changes import MOST, Change, changes, described
from cardkit.updating.merge import Json

KEPT = "Kept from your earlier copy of the cell above, which has changed:"
ALIKE = 0.6  # a line this similar to a new one counts as its older wording


@dataclass
class Update:
    notebook: Json
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def lines(self, most: int = MOST) -> list[str]:
        return [*described(self.changes, most), *dict.fromkeys(self.notes)]


def updated(mine: Json, new: Json) -> Update:
    """Both are as `merge.load` returns them."""
    base = stamps.given(mine)
    is_stamped = bool(stamps.version(mine))
    old: list[Cell] = []  # with `now`, the given cells that the student is told about
    now: list[Cell] = []
    notes = []

    def settle(name: str, own: Json | None, given: Json | None) -> list[Json]:
        if own is None:
            assert given
            now.append(cell := Cell.from_json(given))
            if base.get(name) == merge.text_digest(given):  # the student had deleted it
                old.append(cell)
            return [given]
        cell = replace(Cell.from_json(own), id=name)
        is_as_given = cell.intact or merge.text_digest(own) == base.get(name)
        if given is None:
            if is_as_given:
                old.append(cell)
                return []
            notes.append("A cell with your work is no longer part of the course. It stays.")
            return [_as_own(own)]
        new_cell, new_text = Cell.from_json(given), merge.text_digest(given)
        now.append(new_cell)
        is_locked = new_cell.role in ("given", "test", "hidden") or checks_in(new_cell.source)
        is_same = base.get(name) == new_text
        if merge.text_digest(own) == new_text and cell.kind == new_cell.kind:
            old.append(new_cell)
            return [_like(own, given)]
        if is_as_given:
            old.append(cell)
            return [given]
        if not is_locked and (is_same or new_cell.role in ("answer", "written", "practice")):
            old.append(new_cell)
            if name in base and not is_same:
                notes.append(
                    "Your cell stays as it is. In the new handout, it starts like this:\n"
                    + "\n".join(f"    {line}" for line in new_cell.source.splitlines()[:12])
                )
            return [_like(own, given)]
        old.append(new_cell if is_same else cell)
        if kept := _added(own, base.get(name, ""), new_cell.source, is_stamped):
            notes.append("What you typed in a given cell is now in a cell of its own, below it.")
            return [given, _as_own(own) | {"id": f"{name[:56]}-yours", "source": kept}]
        return [given]

    cells = merge.merged(mine["cells"], base, new["cells"], settle)
    metadata = new["metadata"] | mine["metadata"] | {"cardlab": new["metadata"].get("cardlab", {})}
    return Update(mine | {"cells": cells, "metadata": metadata}, changes(old, now), notes)


def _like(own: Json, given: Json) -> Json:
    """The student's cell, with the given one's id and settings."""
    rest = {k: v for k, v in own["metadata"].items() if k not in _COURSE_KEYS}
    return own | {"id": given["id"], "metadata": rest | given["metadata"]}


def _as_own(cell: Json) -> Json:
    """A cell that the student may edit and delete, and that no grader asks for."""
    metadata = {k: v for k, v in cell["metadata"].items() if k not in _COURSE_KEYS - {"tags"}}
    return cell | {"metadata": metadata}


_COURSE_KEYS = {"nbgrader", "cardlab", "editable", "deletable", "jupyter", "tags"}


def _added(own: Json, given: str, new: str, is_edited: bool) -> str:
    """What the student may have typed into a given cell.

    Without a stamp, the cell may only be an instructor's older wording, so `is_edited` is false.
    """
    if (rest := merge.typed_under(own, given)) is not None:
        return rest.strip()
    text = merge.text_of(own)
    if own.get("cell_type") == "code":
        return f"# {KEPT}\n{text}" if text.strip() else ""
    known = [line.strip() for line in new.splitlines()]
    lines = [line for line in text.splitlines() if line.strip() and line.strip() not in known]
    if not is_edited:
        lines = [line for line in lines if not get_close_matches(line, known, 1, ALIKE)]
    return "\n\n".join([f"*{KEPT}*", *lines]) if lines else ""
