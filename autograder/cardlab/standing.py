"""Where a student stands now: results, manual marks and lateness together. Every output uses it."""

import sqlite3
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from cardlab.course import Course
from cardlab.gradebook import submission_id
from cardlab.lateness import Lateness, lateness
from cardlab.records import Lab, Result
from cardlab.structure import rows


@dataclass(frozen=True)
class Mark:
    score: float | None = None  # None: not graded
    waiting: bool = False
    comment: str = ""
    by_hand: bool = False


@dataclass(frozen=True)
class Standing:
    student: str
    name: str
    result: Result | None
    marks: dict[tuple[str, str], Mark]  # by (notebook, grade_id)
    maximum: float
    late: Lateness
    attention: tuple[str, ...]
    waiting: int  # cells that await manual grading
    stale: bool = False  # something changed after grading, so the marks may be wrong

    @property
    def earned(self) -> float:
        return rounded(sum(mark.score or 0 for mark in self.marks.values()))

    @property
    def total(self) -> float:
        return rounded(max(0, self.earned) * (100 - self.late.percent) / 100)

    @property
    def penalty(self) -> float:
        return rounded(max(0, self.earned) - self.total)

    @property
    def lateness(self) -> str:
        return self.late.sentence

    @property
    def final(self) -> bool:
        return not self.attention and not self.waiting


def rounded(points: float) -> float:
    """To two decimals, halves upwards, after dropping the noise of binary fractions."""
    return float(Decimal(f"{points:.8f}").quantize(Decimal("0.01"), ROUND_HALF_UP))


def standing(
    db: sqlite3.Connection,
    course: Course,
    lab: Lab,
    student: str,
    result: Result | None,
    stale: bool,
) -> Standing:
    submission = submission_id(db, lab.name, student) or ""
    comments = rows(db, "comment", submission)
    marks = {key: Mark(comment=row["manual_comment"] or "") for key, row in comments.items()}
    for key, row in rows(db, "grade", submission).items():
        by_hand = row["manual_score"] is not None
        score = row["manual_score"] if by_hand else row["auto_score"]
        marks[key] = Mark(
            None if score is None else score + (row["extra_credit"] or 0),
            bool(row["needs_manual_grade"]) or score is None,
            marks.get(key, Mark()).comment,
            by_hand,
        )
    folder = course.folder("submitted", student, lab.name)
    late = lateness(course.settings, lab.name, student, folder)
    problems = {n.name: n.problem for n in result.notebooks if n.problem} if result else {}
    open_cells = [notebook for (notebook, _), mark in marks.items() if mark.waiting]
    # A notebook that was marked by hand throughout needs no more attention.
    attention = [problem for name, problem in problems.items() if name in open_cells]
    if result is None or stale:
        cause = "the hand-in, lab or settings changed after grading" if result else "not graded yet"
        gone = "its folder is gone from submitted/; put it back"
        attention.append(f"{cause}; run `cardlab grade {lab.name}`" if folder.exists() else gone)
    if late.unknown:
        attention.append(late.unknown)
    names = db.execute("SELECT first_name, last_name FROM student WHERE id = ?", [student])
    name = " ".join(part for part in names.fetchone() or () if part) or student
    waiting = sum(notebook not in problems for notebook in open_cells)
    reasons = tuple(dict.fromkeys(attention))
    return Standing(student, name, result, marks, lab.points, late, reasons, waiting, stale)
