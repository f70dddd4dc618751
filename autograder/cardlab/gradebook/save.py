"""The only writer of grades, autograded/ and feedback/: files first, the commit last."""

import sqlite3
from pathlib import Path

from cardlab import files
from cardlab.authoring.sources import released_files
from cardlab.bookkeeping import SECRET, TIMESTAMP, bookkeeping
from cardlab.course import Course
from cardlab.fingerprints import engine
from cardlab.gradebook.acceptances import accepted_holds, among
from cardlab.gradebook.assignments import complete, rows
from cardlab.gradebook.db import RESULT, row_id, submission_id, value
from cardlab.gradebook.earlier import Earlier, earlier, with_lost_answers
from cardlab.gradebook.late_records import store_lateness
from cardlab.gradebook.other_marks import marks_follow
from cardlab.gradebook.standing import standing
from cardlab.grading.read import read_pictures
from cardlab.model import Lab, Result, Standing
from cardlab.views.autograded import autograded
from cardlab.views.feedback import pages

CARRIED = (TIMESTAMP, SECRET)  # nbgrader's exchange needs these beside the feedback


def record(
    db: sqlite3.Connection, course: Course, lab: Lab, result: Result, graded_by: str = ""
) -> Standing:
    """Store a result, in one transaction. For an old result, `graded_by` is its `engine()`."""
    student = result.student
    with db:
        before = earlier(db, course, lab, result)
        result = with_lost_answers(course, lab, result, before)
        row_id(db, "student", {"id": student})
        assignment = value(db, "SELECT id FROM assignment WHERE name = ?", lab.name)
        key = {"assignment_id": assignment, "student_id": student}
        complete(db, submission := row_id(db, "submitted_assignment", key))
        with marks_follow(db, lab, before.result, result):
            _store_grades(db, submission, lab, result, before)
        row = [lab.name, student, graded_by or engine(), RESULT.dump_json(result).decode()]
        db.execute("INSERT OR REPLACE INTO cardlab_result VALUES (?, ?, ?, ?, '')", row)
        if not course.dry_run:
            _write_notebooks(course, lab, result, before)
        return _publish(db, course, lab, result)


def as_if_kept(
    db: sqlite3.Connection, course: Course, lab: Lab, result: Result, folder: Path
) -> Standing:
    """The score that the student would have if this hand-in counted. Nothing is stored."""
    db.execute("BEGIN IMMEDIATE")
    try:
        before = earlier(db, course, lab, result)
        with marks_follow(db, lab, before.result, result):
            _store_grades(
                db, submission_id(db, lab.name, result.student) or "", lab, result, before
            )
        return standing(db, course, lab, result.student, result, stale=False, folder=folder)
    finally:
        db.rollback()


def refresh_student(db: sqlite3.Connection, course: Course, lab: Lab, result: Result) -> Standing:
    """Bring the late penalty and the feedback up to date, without running anything."""
    with db:
        return _publish(db, course, lab, result)


def _write_notebooks(course: Course, lab: Lab, result: Result, before: Earlier) -> None:
    """Files that an instructor has put in a student's folders stay there."""
    notebooks = zip(lab.masters, result.notebooks, strict=True)
    pictures = read_pictures(course, lab.name, result)
    graded = {f"{m.name}.ipynb": autograded(m, own, pictures) for m, own in notebooks}
    # Stock nbgrader would copy any other file from here into the student's feedback.
    beside = released_files(course, lab.name)
    ours = files.listing(course.root / "source" / lab.name)
    ours += [f"{name}.ipynb" for name in before.notebooks]
    files.write_folder(course.folder("autograded", result.student, lab.name), beside | graded, ours)
    for name in set(before.notebooks) - {master.name for master in lab.masters}:
        page = course.folder("feedback", result.student, lab.name) / f"{name}.html"
        page.unlink(missing_ok=True)


def _store_grades(
    db: sqlite3.Connection, submission: str, lab: Lab, result: Result, before: Earlier
) -> None:
    grades, comments = rows(db, "grade", submission), rows(db, "comment", submission)
    accepted = accepted_holds(db, lab.name, result)
    for master, notebook in zip(lab.masters, result.notebooks, strict=True):
        scores: dict[str, float] = {verdict.name: verdict.score for verdict in notebook.verdicts}
        if notebook.not_graded and among(accepted, notebook.not_graded):
            scores = {
                c.name: 0
                for c in master.having("test", "manual")
                if not (notebook.answers.get(c.name) or c.is_interview)
            }
        filled = [cell for cell in master.cells if cell.is_filled_in and cell.role != "practice"]
        new = notebook.answers
        changed = {
            c.name for c in filled if before.answer(master, c) != new.get(c.name, "").strip()
        }
        changed |= {cell for name, cell in before.changed_beside(result) if name == master.name}
        code_changed = any(cell.is_code for cell in filled if cell.name in changed)
        for cell in filled:
            blank = not notebook.problem and not new.get(cell.name)
            if blank:
                scores[cell.name] = 0
            comment = ["No response." if blank else None, comments[master.name, cell.name]["id"]]
            db.execute("UPDATE comment SET auto_comment = ? WHERE id = ?", comment)
        for cell in master.having("test", "manual"):
            row, score = grades[master.name, cell.name], scores.get(cell.name)
            if row["manual_score"] is None:
                waiting = score is None
            elif not cell.points:
                waiting = False
            elif cell.is_filled_in:
                waiting = row["needs_manual_grade"] or cell.name in changed
            else:  # a test or task is about the answers around it
                waiting = row["needs_manual_grade"] or (
                    code_changed if cell.is_code else bool(changed)
                )
            update = "UPDATE grade SET auto_score = ?, needs_manual_grade = ? WHERE id = ?"
            db.execute(update, [score, bool(waiting), row["id"]])


def _publish(db: sqlite3.Connection, course: Course, lab: Lab, result: Result) -> Standing:
    student = result.student
    now = standing(db, course, lab, student, result, stale=False)
    if course.dry_run:
        return now
    folder = course.folder("feedback", student, lab.name)
    kept = bookkeeping(course.folder("submitted", student, lab.name))
    carried = {name: kept[name] for name in CARRIED if name in kept}
    lessons_url = course.settings.lessons_url
    state = (now.name, now.marks, now.late, now.attention, result.moves, carried, lessons_url)
    shown = files.digest([engine(), repr(state), course.settings.name, now.gave_way_to])
    where = "WHERE lab = ? AND student = ?"
    last = value(db, f"SELECT shown FROM cardlab_result {where}", lab.name, student)
    names = ["index", *(master.name for master in lab.masters)]
    if shown != last or not all((folder / f"{name}.html").exists() for name in names):
        pictures = read_pictures(course, lab.name, result)
        drawn = pages(lab, now, lessons_url, pictures, course.root, course.settings.name)
        files.write_folder(folder, drawn | carried, CARRIED)
        files.write_folder(course.folder("autograded", student, lab.name), carried, CARRIED)
        db.execute(f"UPDATE cardlab_result SET shown = ? {where}", [shown, lab.name, student])
    store_lateness(db, course, lab.name, now)
    return now
