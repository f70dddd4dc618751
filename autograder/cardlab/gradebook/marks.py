"""Marks given by a person: the score in nbgrader's tables, its reasons and history in ours."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter

from cardlab.model import Lab

Place = tuple[str, str]  # (notebook, grade_id)


@dataclass(frozen=True)
class Given:
    """What a person has said of one student's answer or test."""

    score: float | None = None
    comment: str = ""
    waiting: bool = False  # with a score: it has to be looked at again
    chosen: tuple[tuple[str, float], ...] = ()  # rubric items by key, each whole (1) or half
    reasons: tuple[tuple[str, float], ...] = ()  # the same, as the student reads them


@dataclass(frozen=True)
class Slot:
    """nbgrader's rows for one student's mark on one cell, and what they hold now."""

    student: str
    grade: str
    comment: str | None  # nbgrader has no comment for a test
    automatic: float | None
    extra_credit: float | None
    given: Given


@dataclass(frozen=True)
class Change:
    batch: int  # shared by the changes that were made in one step
    at: str  # in UTC
    who: str
    # "mark", "rubric", "accept", "reopen", "keep" or "correction"; from other programs, in
    # batch 0, "score", "comment" or "extra credit"
    kind: str
    question: str
    student: str
    before: Any
    after: Any
    is_rescore: bool = False  # a mark that followed a change of the items


GIVEN = TypeAdapter(Given)


def question_ids(lab: Lab) -> dict[Place, str]:
    """A name for each cell with points: its grade_id, with the notebook only where two share it."""
    places = [(m.name, cell.name) for m in lab.masters for cell in m.having("test", "manual")]
    uses = Counter(cell for _, cell in places)
    return {place: place[1] if uses[place[1]] == 1 else "/".join(place) for place in places}


def slots(
    db: sqlite3.Connection, lab: str, place: Place, question: str, student: str | None = None
) -> list[Slot]:
    """One cell's slots: the whole class's, or one student's."""
    # CROSS JOIN keeps SQLite to this order, in which every step has an index.
    rows = db.execute(
        f"""SELECT s.student_id, g.id, k.id, g.auto_score, g.extra_credit,
            g.manual_score, k.manual_comment, g.needs_manual_grade, r.json
        FROM assignment a
        CROSS JOIN notebook m ON m.assignment_id = a.id AND m.name = :notebook
        CROSS JOIN base_cell c ON c.notebook_id = m.id AND c.name = :cell
            AND c.type != 'SolutionCell'
        LEFT JOIN base_cell w ON w.notebook_id = m.id AND w.name = :cell AND w.type != 'GradeCell'
        CROSS JOIN submitted_assignment s ON s.assignment_id = a.id
        CROSS JOIN submitted_notebook n ON n.assignment_id = s.id AND n.notebook_id = m.id
        CROSS JOIN grade g ON g.notebook_id = n.id AND g.cell_id = c.id
        LEFT JOIN comment k ON k.notebook_id = n.id AND k.cell_id = w.id
        LEFT JOIN cardlab_reason r ON (r.lab, r.student, r.question) = (:lab, s.student_id, :id)
        WHERE a.name = :lab {"" if student is None else "AND s.student_id = :student"}""",
        {"lab": lab, "notebook": place[0], "cell": place[1], "id": question, "student": student},
    )
    found = []
    for who, grade, row, automatic, extra, score, comment, waiting, stored in rows:
        waiting = bool(waiting) or (score is None and automatic is None)
        given = _given(stored, score, (comment or "") if row else None, waiting)
        found.append(Slot(who, grade, row, automatic, extra, given))
    return found


@lru_cache(maxsize=4096)  # each key press reads the whole class's marks, and few are different
def _given(stored: str | None, score: float | None, comment: str | None, waiting: bool) -> Given:
    """`comment` is None for a test, whose comment nbgrader has no row for."""
    ours = GIVEN.validate_json(stored) if stored else None
    if ours is None or ours.score != score:
        ours = Given()
    said = ours.comment if comment is None else comment
    return Given(score, said, waiting, ours.chosen, ours.reasons)


@dataclass
class Batch:
    """The changes that one person makes in one step."""

    db: sqlite3.Connection
    lab: str
    who: str
    number: int
    students: set[str] = field(default_factory=set)  # whose feedback is now out of date

    def give(self, question: str, slot: Slot, given: Given) -> None:
        if given == slot.given:
            return
        grade = "UPDATE grade SET manual_score = ?, needs_manual_grade = ? WHERE id = ?"
        self.db.execute(grade, [given.score, given.waiting, slot.grade])
        comment = "UPDATE comment SET manual_comment = ? WHERE id = ?"
        self.db.execute(comment, [given.comment or None, slot.comment])
        row = [self.lab, slot.student, question, json.dumps(vars(given))]
        self.db.execute("INSERT OR REPLACE INTO cardlab_reason VALUES (?, ?, ?, ?)", row)
        before, after = (vars(g) | {"automatic": slot.automatic} for g in (slot.given, given))
        self.note("mark", question, slot.student, before, after)
        self.students.add(slot.student)

    def note(self, kind: str, question: str, student: str, before: object, after: object) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        row = [self.lab, self.number, now, self.who, kind, question, student]
        values = [*row, json.dumps(before), json.dumps(after)]
        self.db.execute("INSERT INTO cardlab_change VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values)


def last_change(db: sqlite3.Connection) -> int:
    """The number of the newest row in the history, or 0."""
    return db.execute("SELECT max(rowid) FROM cardlab_change").fetchone()[0] or 0


@contextmanager
def batch(db: sqlite3.Connection, lab: str, who: str) -> Iterator[Batch]:
    """A transaction. Nobody else can write between what it reads and what it writes."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        yield Batch(db, lab, who, last_change(db) + 1)


def changes(db: sqlite3.Connection, lab: str, **where: object) -> list[Change]:
    """The lab's history, oldest first; or the part with a given batch, student or question.

    `since` is a row's number, and leaves out all before it. A batch has that of its first row.
    """
    since = where.pop("since", 0)
    conditions = "".join(f" AND {column} = ?" for column in where)
    query = f"""SELECT coalesce(batch, 0), at, who, kind, question, student, before, after,
            kind = 'mark' AND (SELECT kind FROM cardlab_change WHERE rowid = c.batch) = 'rubric'
        FROM cardlab_change c WHERE lab = ? AND rowid >= ?{conditions} ORDER BY rowid"""
    rows = db.execute(query, [lab, since, *where.values()])
    return [
        Change(n, at, who, kind, cell, student, json.loads(old), json.loads(new), bool(r))
        for n, at, who, kind, cell, student, old, new, r in rows
    ]
