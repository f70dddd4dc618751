"""A student's current score: test results, manual marks and lateness. Every output uses it."""

import sqlite3
from dataclasses import replace
from pathlib import Path

from cardlab.course import Course
from cardlab.gradebook.acceptances import accepted_holds, among, holds_in
from cardlab.gradebook.assignments import rows
from cardlab.gradebook.db import submission_id
from cardlab.gradebook.groups import sharing
from cardlab.gradebook.identity import signed
from cardlab.gradebook.late_days import Bank
from cardlab.gradebook.late_records import own_lateness
from cardlab.gradebook.marks import Place
from cardlab.gradebook.questions import explained
from cardlab.gradebook.sections import section_of
from cardlab.model import Hold, Lab, Mark, NotebookResult, Result, Standing, rounded

DRAFT = "it is a draft that was never submitted; collect again once it is, or accept it"


def standing(
    db: sqlite3.Connection,
    course: Course,
    lab: Lab,
    student: str,
    result: Result | None,
    stale: bool,
    folder: Path | None = None,
) -> Standing:
    """`folder` holds the hand-in, if it is not the one in submitted/."""
    submission = submission_id(db, lab.name, student) or ""
    marks = explained(db, lab, student, _marks(db, lab, submission))
    folder = folder or course.folder("submitted", student, lab.name)
    earned = rounded(sum(mark.score or 0 for mark in marks.values()))
    late, known = own_lateness(db, course, lab.name, student, folder, earned)
    late = Bank(db, course).applied(lab.name, student, late)
    notebooks = result.notebooks if result else ()
    open_cells = [notebook for (notebook, _), mark in marks.items() if mark.waiting]
    # A notebook that was marked by hand throughout needs no more attention.
    holds = [n.not_graded for n in notebooks if n.not_graded and n.name in open_cells]
    holds += [
        hold
        for notebook in notebooks
        for hold in holds_in(notebook)
        if not _is_marked(hold, lab, notebook, marks)
    ]
    if late.hold:
        holds.append(late.hold)
    if known.listed.draft:
        holds.append(Hold("draft", "", "", DRAFT))
    done = accepted_holds(db, lab.name, result) if result else []
    holds = [hold for hold in holds if not among(done, hold)]
    if result is None or stale:
        cause = "the hand-in, lab or settings changed after grading" if result else "not graded yet"
        gone = "its folder is gone from submitted/; put it back"
        text = f"{cause}; run `cardlab grade {lab.name}`" if folder.exists() else gone
        holds.append(Hold("out of date", "", "", text))
    name = signed(db, course, lab.name, student)
    unread = {hold.notebook for hold in holds if hold.kind == "not graded"}
    waiting = sum(notebook not in unread for notebook in open_cells)
    texts = tuple(dict.fromkeys(map(str, holds)))
    now = Standing(
        student, name, result, marks, lab.points, late, texts, waiting, stale, tuple(holds)
    )
    sender = sharing(db, course, lab.name, student)[0]
    section = section_of(db, course, lab.name, student)
    return replace(now, section=section, gave_way_to="" if sender == student else sender)


def _is_marked(hold: Hold, lab: Lab, notebook: NotebookResult, marks: dict[Place, Mark]) -> bool:
    """Whether the hold is about a blank written answer, which a person has marked since."""
    if hold.kind != "blank answer":
        return False
    # A hold that version 0.2 stored is about all the blank answers of its notebook.
    cells = (cell for m in lab.masters if m.name == notebook.name for cell in m.having("manual"))
    blank = [c.name for c in cells if c.is_filled_in and not notebook.answers.get(c.name)]
    given = [
        marks.get((notebook.name, name), Mark()) for name in blank if hold.subject in (name, None)
    ]
    return bool(given) and all(mark.by_hand and not mark.waiting for mark in given)


def _marks(db: sqlite3.Connection, lab: Lab, submission: str) -> dict[Place, Mark]:
    """Only extra credit goes past a cell's maximum. A mark that does has to be given again."""
    most = lab.cell_points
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
