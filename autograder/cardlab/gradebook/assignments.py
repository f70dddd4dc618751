"""Keeps the gradebook's notebooks and cells in step with a lab, after grading too.

nbgrader refuses to add or remove a cell once there are submissions, so this writes its tables.
"""

import json
import sqlite3

from cardlab.course import Course
from cardlab.fingerprints import engine
from cardlab.gradebook import backups
from cardlab.gradebook.db import LAB, course_id, row_id, value
from cardlab.gradebook.moves import follow_cells
from cardlab.model import Lab, Master

KINDS = {"GradeCell": "grade_cells", "SolutionCell": "solution_cells", "TaskCell": "task_cells"}
FLAGS = {"GradeCell": "grade", "SolutionCell": "solution", "TaskCell": "task"}
MANUAL = {"manual_score": "grade", "extra_credit": "grade", "manual_comment": "comment"}


def store_lab(db: sqlite3.Connection, course: Course, lab: Lab) -> None:
    with db:
        owner = row_id(db, "course", {"id": course_id(course)})
        assignment = row_id(db, "assignment", {"name": lab.name}, course_id=owner)
        for master in lab.masters:
            row_id(db, "notebook", {"name": master.name, "assignment_id": assignment})
        query = "SELECT name, id FROM notebook WHERE assignment_id = ?"
        notebooks = dict(db.execute(query, [assignment]))
        query = "SELECT id FROM submitted_assignment WHERE assignment_id = ?"
        submissions = [submission for (submission,) in db.execute(query, [assignment])]
        for submission in submissions:
            complete(db, submission)
        follow_cells(db, lab, assignment, notebooks)
        for master in lab.masters:
            notebook = notebooks.pop(master.name)
            kernel = json.dumps(master.metadata.get("kernelspec", {}))
            db.execute("UPDATE notebook SET kernelspec = ? WHERE id = ?", [kernel, notebook])
            _store_cells(db, notebook, master)
        for name, removed in notebooks.items():
            _remove_notebook(db, removed, name, heir=notebook)
        for submission in submissions:
            complete(db, submission)
        row = [lab.name, engine(), LAB.dump_json(lab).decode()]
        db.execute("INSERT OR REPLACE INTO cardlab_lab VALUES (?, ?, ?)", row)
    backups.renew(course, db)  # or the marks of removed cells would be reported as lost


def _remove_notebook(db: sqlite3.Connection, notebook: str, name: str, heir: str) -> None:
    """Its marks are kept in cardlab_shelf. Its share of any late penalty goes to `heir`."""
    _store_cells(db, notebook, Master(name, (), {}))
    query = """SELECT late_submission_penalty, ?, assignment_id FROM submitted_notebook
        WHERE notebook_id = ? AND late_submission_penalty"""
    db.executemany(
        """UPDATE submitted_notebook
        SET late_submission_penalty = coalesce(late_submission_penalty, 0) + ?
        WHERE notebook_id = ? AND assignment_id = ?""",
        db.execute(query, [heir, notebook]).fetchall(),
    )
    db.execute("DELETE FROM submitted_notebook WHERE notebook_id = ?", [notebook])
    db.execute("DELETE FROM notebook WHERE id = ?", [notebook])


def _store_cells(db: sqlite3.Connection, notebook: str, master: Master) -> None:
    db.execute("DELETE FROM source_cell WHERE notebook_id = ?", [notebook])
    kept = set()
    for cell in master.cells:
        if not cell.name:
            continue
        grading, cell_type = cell.json["metadata"]["nbgrader"], cell.json["cell_type"]
        key = {"name": cell.name, "notebook_id": notebook}
        locked = not cell.is_filled_in and bool(grading.get("grade") or grading.get("locked"))
        source = {"source": cell.source, "checksum": grading.get("checksum")}
        row_id(db, "source_cell", key, cell_type=cell_type, locked=locked, **source)
        for kind in (kind for kind, flag in FLAGS.items() if grading.get(flag)):
            kept.add(base := row_id(db, "base_cell", key | {"type": kind}))
            query = f"SELECT 1 FROM {KINDS[kind]} WHERE id = ? AND max_score = ?"
            if kind != "SolutionCell" and not value(db, query, base, cell.points):
                # The maximum changed, so a mark has to be given again, unless it cannot count.
                db.execute(
                    """UPDATE grade SET needs_manual_grade = ?
                    WHERE cell_id = ? AND manual_score IS NOT NULL""",
                    [cell.points > 0, base],
                )
            db.execute(f"DELETE FROM {KINDS[kind]} WHERE id = ?", [base])
            scored = {"max_score": cell.points, "cell_type": cell_type}
            row_id(db, KINDS[kind], {"id": base}, **({} if kind == "SolutionCell" else scored))
    cells = db.execute("SELECT id, name, type FROM base_cell WHERE notebook_id = ?", [notebook])
    for base, name, kind in cells.fetchall():
        if base not in kept:
            for column, table in MANUAL.items():
                db.execute(
                    f"""INSERT OR REPLACE INTO cardlab_shelf
                    SELECT n.assignment_id, ?, ?, ?, {column}
                    FROM {table} t JOIN submitted_notebook n ON n.id = t.notebook_id
                    WHERE t.cell_id = ? AND {column} IS NOT NULL""",
                    [master.name, name, column, base],
                )
            for table in ("grade", "comment"):
                db.execute(f"DELETE FROM {table} WHERE cell_id = ?", [base])
            for table in (KINDS[kind], "base_cell"):
                db.execute(f"DELETE FROM {table} WHERE id = ?", [base])


def complete(db: sqlite3.Connection, submission: str) -> None:
    """Give a submission a row for every notebook and cell. New grades are not graded, not zero."""
    new_id = "lower(hex(randomblob(16)))"
    db.execute(
        f"""INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged)
        SELECT {new_id}, s.id, n.id, 0 FROM submitted_assignment s
        JOIN notebook n ON n.assignment_id = s.assignment_id WHERE s.id = ?""",
        [submission],
    )
    cells = """FROM submitted_notebook n JOIN base_cell c ON c.notebook_id = n.notebook_id
        WHERE n.assignment_id = ? AND c.type != ?"""
    db.execute(
        f"""INSERT OR IGNORE INTO grade (id, notebook_id, cell_id, needs_manual_grade)
        SELECT {new_id}, n.id, c.id, 1 {cells}""",
        [submission, "SolutionCell"],
    )
    db.execute(
        f"""INSERT OR IGNORE INTO comment (id, notebook_id, cell_id)
        SELECT {new_id}, n.id, c.id {cells}""",
        [submission, "GradeCell"],
    )
    shelf = "SELECT rowid, notebook, cell, field, value FROM cardlab_shelf WHERE submission = ?"
    for place, notebook, cell, column, kept in db.execute(shelf, [submission]).fetchall():
        if row := rows(db, MANUAL[column], submission).get((notebook, cell)):
            db.execute(f"UPDATE {MANUAL[column]} SET {column} = ? WHERE id = ?", [kept, row["id"]])
            db.execute("DELETE FROM cardlab_shelf WHERE rowid = ?", [place])


def rows(db: sqlite3.Connection, table: str, submission: str) -> dict[tuple[str, str], sqlite3.Row]:
    """A submission's rows of `grade` or `comment`, by (notebook, grade_id)."""
    cursor = db.execute(
        f"""SELECT m.name AS notebook, c.name AS cell, t.* FROM submitted_notebook n
        JOIN {table} t ON t.notebook_id = n.id JOIN base_cell c ON c.id = t.cell_id
        JOIN notebook m ON m.id = n.notebook_id WHERE n.assignment_id = ?""",
        [submission],
    )
    cursor.row_factory = sqlite3.Row
    return {(row["notebook"], row["cell"]): row for row in cursor}
