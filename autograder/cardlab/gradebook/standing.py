"""Where a student stands now: results, manual marks and lateness together. Every output uses it."""

import sqlite3

from cardlab.course import Course
from cardlab.gradebook.assignments import rows
from cardlab.gradebook.db import submission_id
from cardlab.gradebook.late_records import recorded
from cardlab.gradebook.lateness import lateness
from cardlab.gradebook.marks import Place, explained
from cardlab.model import Lab, Mark, Result, Standing, rounded

DRAFT = "it is a draft that was never submitted; collect again once it is, or accept it"


def standing(
    db: sqlite3.Connection,
    course: Course,
    lab: Lab,
    student: str,
    result: Result | None,
    stale: bool,
) -> Standing:
    submission = submission_id(db, lab.name, student) or ""
    marks = explained(db, lab, student, _marks(db, lab, submission))
    folder = course.folder("submitted", student, lab.name)
    known = recorded(db, course, lab.name, student)
    earned = rounded(sum(mark.score or 0 for mark in marks.values()))
    late = lateness(course.settings, lab.name, student, folder, known, earned)
    problems = {n.name: n.problem for n in result.notebooks if n.problem} if result else {}
    open_cells = [notebook for (notebook, _), mark in marks.items() if mark.waiting]
    # A notebook that was marked by hand throughout needs no more attention.
    attention = [problem for name, problem in problems.items() if name in open_cells]
    attention += [doubt for n in result.notebooks for doubt in n.doubts] if result else []
    if late.unknown:
        attention.append(late.unknown)
    if known.listed.draft:
        attention.append(DRAFT)
    settled = accepted(db, lab, result) if result else set()
    attention = [reason for reason in attention if reason not in settled]
    if result is None or stale:
        cause = "the hand-in, lab or settings changed after grading" if result else "not graded yet"
        gone = "its folder is gone from submitted/; put it back"
        attention.append(f"{cause}; run `cardlab grade {lab.name}`" if folder.exists() else gone)
    names = db.execute("SELECT first_name, last_name FROM student WHERE id = ?", [student])
    name = " ".join(part for part in names.fetchone() or () if part) or student
    unsettled = {name for name, problem in problems.items() if problem not in settled}
    waiting = sum(notebook not in unsettled for notebook in open_cells)
    reasons = tuple(dict.fromkeys(attention))
    return Standing(student, name, result, marks, lab.points, late, reasons, waiting, stale)


def _marks(db: sqlite3.Connection, lab: Lab, submission: str) -> dict[Place, Mark]:
    """Only extra credit goes past a cell's maximum. A mark that does has to be given again."""
    most = {(m.name, cell.name): cell.points for m in lab.masters for cell in m.cells}
    comments = rows(db, "comment", submission)
    marks = {key: Mark(comment=row["manual_comment"] or "") for key, row in comments.items()}
    for key, row in rows(db, "grade", submission).items():
        by_hand, maximum = row["manual_score"] is not None, most.get(key, 0)
        score = row["manual_score"] if by_hand else row["auto_score"]
        marks[key] = Mark(
            None if score is None else min(score, maximum) + (row["extra_credit"] or 0),
            bool(row["needs_manual_grade"]) or score is None or (by_hand and score > maximum > 0),
            marks.get(key, Mark()).comment,
            by_hand,
        )
    return marks


def accepted(db: sqlite3.Connection, lab: Lab, result: Result) -> set[str]:
    """The reasons for attention that were settled for this very hand-in."""
    query = "SELECT reason FROM cardlab_accepted WHERE lab = ? AND student = ? AND hand_in = ?"
    return {reason for (reason,) in db.execute(query, [lab.name, result.student, result.hand_in])}
