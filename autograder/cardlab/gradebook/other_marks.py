"""Lets manual marks follow their hand-in, when an instructor goes back and forth between several.

A mark is stored under a digest of the work, so the same answer has the same mark in every hand-in.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from cardlab.files import digest
from cardlab.gradebook.assignments import rows
from cardlab.gradebook.db import submission_id, value
from cardlab.gradebook.marks import Batch, Given, Place, changes, last_change, question_ids, slots
from cardlab.model import Lab, Result

WHO = "cardlab, following the hand-in"


@dataclass(frozen=True)
class _Filed:
    given: Given = Given()
    extra_credit: float | None = None
    points: float = 0  # the cell's, at that time
    since: int = 0  # the next row of the history, at that time


_FILED = TypeAdapter(_Filed)


def subjects(lab: Lab, result: Result) -> dict[Place, str]:
    """For each cell that can be marked or commented on, a digest of what that would be about."""
    read = {notebook.name: notebook for notebook in result.notebooks if not notebook.problem}
    found = {}
    for master in lab.masters:
        own = read.get(master.name)
        filled = [c for c in master.cells if c.is_filled_in and c.role != "practice"]
        for cell in master.having("answer", "test", "manual"):
            # A test is about the code around it, and a task about all answers.
            cells = (
                [cell] if cell.is_filled_in else [c for c in filled if c.is_code >= cell.is_code]
            )
            texts = [own.answers.get(c.name, "").strip() if own else "" for c in cells]
            pictures = [repr(own and own.pictures.get(c.name)) for c in cells]
            about = [*texts, *pictures] if any(texts) else [result.hand_in]
            found[master.name, cell.name] = digest([cell.name, *about])
    return found


@contextmanager
def marks_follow(
    db: sqlite3.Connection, lab: Lab, old: Result | None, new: Result
) -> Iterator[None]:
    """Store `new`'s scores in this block: it saves the old hand-in's marks and restores its own."""
    if not old or old.hand_in == new.hand_in:
        yield
        return
    then, now, key = subjects(lab, old), subjects(lab, new), [lab.name, new.student]
    places = [place for place in now if then[place] != now[place]]
    step = Batch(db, lab.name, WHO, last_change(db) + 1)
    cells = _Cells(step, lab, new.student)
    leaving = {place: cells.read(place) for place in places}
    away = [(*key, then[place], _FILED.dump_json(own).decode()) for place, own in leaving.items()]
    db.executemany("INSERT OR REPLACE INTO cardlab_other_mark VALUES (?, ?, ?, ?)", away)
    yield
    where = "WHERE lab = ? AND student = ?"
    is_back = value(
        db, f"SELECT 1 FROM cardlab_other_result {where} AND hand_in = ?", *key, new.hand_in
    )
    tasks = {
        (m.name, c.name) for m in lab.masters for c in m.having("manual") if not c.is_filled_in
    }
    for place in places:
        query = f"SELECT json FROM cardlab_other_mark {where} AND subject = ?"
        stored = value(db, query, *key, now[place])
        filed = _FILED.validate_json(stored) if stored else _Filed()
        if place in tasks and filed.given.score is None:
            continue  # Such as an interview: its mark may well hold, and waits for a look.
        # A new hand-in keeps the old mark, for the marker to review. Going back to an earlier one
        # clears the mark, unless that still awaits review: it may then be the earlier one's own.
        if stored or (is_back and not leaving[place].given.waiting):
            cells.write(place, filed)


class _Cells:
    """All that people have said of one student's cells."""

    def __init__(self, step: Batch, lab: Lab, student: str) -> None:
        self.step, self.student, self.questions = step, student, question_ids(lab)
        self.points = lab.cell_points
        self.comments = rows(step.db, "comment", submission_id(step.db, lab.name, student) or "")

    def read(self, place: Place) -> _Filed:
        if place not in self.questions:  # an answer in code, on which Formgrader takes comments
            return _Filed(Given(comment=self.comments[place]["manual_comment"] or ""))
        (slot,) = slots(self.step.db, self.step.lab, place, self.questions[place], self.student)
        return _Filed(slot.given, slot.extra_credit, self.points[place], self.step.number)

    def write(self, place: Place, filed: _Filed) -> None:
        step, given = self.step, filed.given
        if place not in self.questions:
            row = self.comments[place]
            if (before := row["manual_comment"] or "") != given.comment:
                update = "UPDATE comment SET manual_comment = ? WHERE id = ?"
                step.db.execute(update, [given.comment or None, row["id"]])
                step.note("comment", place[1], self.student, before, given.comment)
            return
        question = self.questions[place]
        (slot,) = slots(step.db, step.lab, place, question, self.student)
        if given.score is None:
            waiting = slot.automatic is None
        else:  # It has to be looked at again if the points or the items have changed meanwhile.
            items = changes(step.db, step.lab, since=filed.since, question=question, kind="rubric")
            changed = filed.points != self.points[place] or bool(items and given.chosen)
            waiting = given.waiting or (changed and self.points[place] > 0)
        step.give(question, slot, replace(given, waiting=waiting))
        if (slot.extra_credit or 0) != (filed.extra_credit or 0):
            update = "UPDATE grade SET extra_credit = ? WHERE id = ?"
            step.db.execute(update, [filed.extra_credit, slot.grade])
            step.note("extra credit", question, self.student, slot.extra_credit, filed.extra_credit)
