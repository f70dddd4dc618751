"""The only writer of grades, autograded/ and feedback/: files first, the commit last."""

import sqlite3

from cardlab import files
from cardlab.bookkeeping import SECRET, TIMESTAMP, bookkeeping
from cardlab.course import Course, lab_files
from cardlab.fingerprints import engine
from cardlab.gradebook.assignments import complete, rows
from cardlab.gradebook.db import RESULT, row_id, stored_result, submission_id, value
from cardlab.gradebook.standing import accepted, standing
from cardlab.grading.read import read_folder
from cardlab.model import Lab, Result, Standing
from cardlab.views.autograded import autograded
from cardlab.views.feedback import pages


def record(db: sqlite3.Connection, course: Course, lab: Lab, result: Result) -> Standing:
    """Store a new result, in one transaction."""
    student = result.student
    with db:
        before = _earlier_answers(db, course, lab, student)
        row_id(db, "student", {"id": student})
        assignment = value(db, "SELECT id FROM assignment WHERE name = ?", lab.name)
        key = {"assignment_id": assignment, "student_id": student}
        complete(db, submission := row_id(db, "submitted_assignment", key))
        _store_grades(db, submission, lab, result, before)
        row = [lab.name, student, engine(), RESULT.dump_json(result).decode()]
        db.execute("INSERT OR REPLACE INTO cardlab_result VALUES (?, ?, ?, ?, '')", row)
        folder = course.folder("autograded", student, lab.name)
        notebooks = zip(lab.masters, result.notebooks, strict=True)
        graded = {f"{master.name}.ipynb": autograded(master, own) for master, own in notebooks}
        files.write_folder(folder, lab_files(course, lab.name) | graded)
        return _publish(db, course, lab, result)


def refresh_student(db: sqlite3.Connection, course: Course, lab: Lab, result: Result) -> Standing:
    """Bring the late penalty and the feedback up to date, without running anything."""
    with db:
        return _publish(db, course, lab, result)


def _earlier_answers(
    db: sqlite3.Connection, course: Course, lab: Lab, student: str
) -> dict[str, dict[str, str]]:
    """The answers that any manual marks were given for, by notebook and grade_id."""
    if result := stored_result(db, lab.name, student)[0]:
        return {notebook.name: notebook.answers for notebook in result.notebooks}
    by_stock = read_folder(course.folder("autograded", student, lab.name)).notebooks
    return {n.file.removesuffix(".ipynb"): {c.name: c.source for c in n.cells} for n in by_stock}


def _store_grades(
    db: sqlite3.Connection,
    submission: str,
    lab: Lab,
    result: Result,
    before: dict[str, dict[str, str]],
) -> None:
    grades, comments = rows(db, "grade", submission), rows(db, "comment", submission)
    settled = accepted(db, lab, result)
    for master, notebook in zip(lab.masters, result.notebooks, strict=True):
        scores: dict[str, float] = {verdict.name: verdict.score for verdict in notebook.verdicts}
        if notebook.problem in settled:
            scores = {
                c.name: 0
                for c in master.having("test", "manual")
                if not notebook.answers.get(c.name)
            }
        old = before.get(master.name, {})
        filled = [cell for cell in master.cells if cell.is_filled_in and cell.role != "practice"]
        new = notebook.answers
        changed = {
            c.name for c in filled if old.get(c.name, "").strip() != new.get(c.name, "").strip()
        }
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
    folder = course.folder("feedback", student, lab.name)
    kept = bookkeeping(course.folder("submitted", student, lab.name))
    carried = {name: kept[name] for name in (TIMESTAMP, SECRET) if name in kept}
    shown = files.digest([engine(), repr((now.name, now.marks, now.late, now.attention, carried))])
    where = "WHERE lab = ? AND student = ?"
    last = value(db, f"SELECT shown FROM cardlab_result {where}", lab.name, student)
    names = ["index", *(master.name for master in lab.masters)]
    if shown != last or not all((folder / f"{name}.html").exists() for name in names):
        files.write_folder(folder, pages(lab, now) | carried)
        for name, data in carried.items():
            files.write(course.folder("autograded", student, lab.name) / name, data)
        _store_lateness(db, submission_id(db, lab.name, student) or "", now)
        db.execute(f"UPDATE cardlab_result SET shown = ? {where}", [shown, lab.name, student])
    return now


def _store_lateness(db: sqlite3.Connection, submission: str, now: Standing) -> None:
    """Share the penalty among the notebooks, so that nbgrader's own export has the same total."""
    when = now.late.handed_in
    stamp = when and when.strftime("%Y-%m-%d %H:%M:%S.%f")
    db.execute("UPDATE submitted_assignment SET timestamp = ? WHERE id = ?", [stamp, submission])
    earned = sum(mark.score or 0 for mark in now.marks.values())
    query = """SELECT s.id, n.name FROM submitted_notebook s JOIN notebook n ON n.id = s.notebook_id
        WHERE s.assignment_id = ?"""
    for row, name in db.execute(query, [submission]).fetchall():
        own = sum(mark.score or 0 for key, mark in now.marks.items() if key[0] == name)
        share = now.penalty * own / earned if now.penalty else None
        update = "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?"
        db.execute(update, [share, row])
