"""Opens nbgrader's gradebook.db, which also holds our own tables."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from uuid import uuid4

from pydantic import TypeAdapter, ValidationError

from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook import backups, outside
from cardlab.model import Lab, Result

VERSION = 1
SCHEMA = """
CREATE TABLE IF NOT EXISTS cardlab_version (version INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS cardlab_lab (lab TEXT PRIMARY KEY, engine TEXT, json TEXT);
CREATE TABLE IF NOT EXISTS cardlab_result (
    lab TEXT, student TEXT, engine TEXT, json TEXT, shown TEXT, PRIMARY KEY (lab, student));
-- Manual scores and comments of cells that were removed, in case they come back.
CREATE TABLE IF NOT EXISTS cardlab_shelf (
    submission TEXT, notebook TEXT, cell TEXT, field TEXT, value,
    PRIMARY KEY (submission, notebook, cell, field));
-- The ids that an LMS has for a student, and who is on each lab's roster.
CREATE TABLE IF NOT EXISTS cardlab_key (key TEXT PRIMARY KEY, student TEXT);
CREATE TABLE IF NOT EXISTS cardlab_roster (lab TEXT, student TEXT);
CREATE TABLE IF NOT EXISTS cardlab_section (student TEXT PRIMARY KEY, section TEXT);
-- Who belongs to a group that handed in as one. The group has a student id of its own.
CREATE TABLE IF NOT EXISTS cardlab_member (
    lab TEXT, student TEXT, team TEXT, PRIMARY KEY (lab, student));
-- Reasons for attention that an instructor has accepted, for one version of a hand-in.
CREATE TABLE IF NOT EXISTS cardlab_accepted (
    lab TEXT, student TEXT, hand_in TEXT, reason TEXT, PRIMARY KEY (lab, student, hand_in, reason));
-- The time and late penalty that we last wrote into nbgrader's tables, and the penalty that
-- someone else had put there. Where version 0.1 graded, we wrote all of them.
CREATE TABLE IF NOT EXISTS cardlab_late AS
    SELECT s.id AS submission, s.timestamp AS time, 0.0 AS theirs,
        (SELECT total(late_submission_penalty) FROM submitted_notebook WHERE assignment_id = s.id)
        AS written
    FROM cardlab_result r JOIN assignment a ON a.name = r.lab
    JOIN submitted_assignment s ON (s.assignment_id, s.student_id) = (a.id, r.student);
CREATE UNIQUE INDEX IF NOT EXISTS cardlab_lates ON cardlab_late (submission);
-- What each feedback last said about late days.
CREATE TABLE IF NOT EXISTS cardlab_bank (
    lab TEXT, student TEXT, told TEXT, PRIMARY KEY (lab, student));
-- The results of hand-ins that do not count, and the manual marks of answers that do not.
CREATE TABLE IF NOT EXISTS cardlab_other_result (
    lab TEXT, student TEXT, hand_in TEXT, engine TEXT, json TEXT,
    PRIMARY KEY (lab, student, hand_in));
CREATE TABLE IF NOT EXISTS cardlab_other_mark (
    lab TEXT, student TEXT, subject TEXT, json TEXT, PRIMARY KEY (lab, student, subject));
-- Marking: the reasons for a manual score, a guide's items as changed while marking, every change,
-- and which answer each open page shows.
CREATE TABLE IF NOT EXISTS cardlab_reason (
    lab TEXT, student TEXT, question TEXT, json TEXT, PRIMARY KEY (lab, student, question));
CREATE TABLE IF NOT EXISTS cardlab_rubric (
    lab TEXT, question TEXT, json TEXT, PRIMARY KEY (lab, question));
CREATE TABLE IF NOT EXISTS cardlab_change (
    lab TEXT, batch INTEGER, at TEXT, who TEXT, kind TEXT, question TEXT, student TEXT,
    before TEXT, after TEXT);
CREATE INDEX IF NOT EXISTS cardlab_changes ON cardlab_change (lab, student);
CREATE TABLE IF NOT EXISTS cardlab_viewing (
    page TEXT PRIMARY KEY, lab TEXT, question TEXT, answer TEXT, who TEXT, at REAL);
CREATE INDEX IF NOT EXISTS cardlab_grades ON grade (notebook_id);
CREATE INDEX IF NOT EXISTS cardlab_comments ON comment (notebook_id);
CREATE INDEX IF NOT EXISTS cardlab_notebooks ON submitted_notebook (assignment_id);
"""

Record = TypeVar("Record")
LAB, RESULT = TypeAdapter(Lab), TypeAdapter(Result)


@contextmanager
def open_gradebook(course: Course, backup: bool = True) -> Iterator[sqlite3.Connection]:
    """A connection; `with db:` makes a transaction. Without `backup` it opens much faster."""
    path, backup = course.dry_run or course.root / "gradebook.db", backup and not course.dry_run
    try:
        if not path.exists() or not path.stat().st_size:
            backups.check_absent(course)
            _create(course, path)
        with closing(sqlite3.connect(path, timeout=30)) as db:
            db.executescript(f"BEGIN; {SCHEMA} {outside.TRIGGERS} COMMIT;")
            with db:
                version = value(db, "SELECT version FROM cardlab_version")
                if version is None:
                    db.execute("INSERT INTO cardlab_version VALUES (?)", [VERSION])
                elif version > VERSION:
                    raise CardlabError("gradebook.db is from a newer cardlab; upgrade cardlab.")
                outside.place_changes(db)
            if backup:
                backups.check_and_renew(course, db)
            yield db
            if backup and db.total_changes:
                backups.renew(course, db)
    except sqlite3.DatabaseError as error:
        raise CardlabError(
            f"gradebook.db cannot be used ({error}); check the disk's free space, close other "
            f"programs that hold it, or copy {backups.LATEST} over it, and run the command again."
        ) from None


@contextmanager
def on_a_copy(course: Course) -> Iterator[Course]:
    """The course for a dry run, with a gradebook that is thrown away afterwards."""
    real = course.root / "gradebook.db"
    with TemporaryDirectory() as folder:
        copy = Path(folder, real.name)
        for path in (real, *real.parent.glob(f"{real.name}-*")):  # with any journal
            if path.exists():
                shutil.copyfile(path, copy.with_name(path.name))
        yield replace(course, dry_run=copy)


def _create(course: Course, path: Path) -> None:
    from unittest.mock import patch

    from alembic.script import ScriptDirectory
    from nbgrader.api import Gradebook
    from nbgrader.dbutil import ALEMBIC_DIR
    from sqlalchemy.exc import DBAPIError

    draft = path.with_name("gradebook.db.part")
    draft.unlink(missing_ok=True)
    # nbgrader would run the `alembic` command for this, which is slow and may not be on PATH.
    version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
    try:
        with patch("nbgrader.api.get_alembic_version", return_value=version):
            Gradebook(f"sqlite:///{draft}", course_id(course)).close()
    except DBAPIError as error:
        raise sqlite3.DatabaseError(error.orig) from None
    draft.replace(path)


def course_id(course: Course) -> str:
    return str(course.option("CourseDirectory.course_id", "") or "default_course")


def value(db: sqlite3.Connection, query: str, *arguments: object) -> Any:
    """The first column of the first row, or None."""
    row = db.execute(query, arguments).fetchone()
    return row[0] if row else None


def row_id(db: sqlite3.Connection, table: str, key: dict[str, Any], **defaults: Any) -> str:
    """The id of the row with this key, which is made if need be."""
    where = " AND ".join(f"{column} = ?" for column in key)
    found = value(db, f"SELECT id FROM {table} WHERE {where}", *key.values())
    if found is None:
        row = {"id": uuid4().hex} | key | defaults
        marks = ", ".join("?" * len(row))
        db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", [*row.values()])
        found = row["id"]
    return str(found)


def submission_id(db: sqlite3.Connection, lab: str, student: str) -> str | None:
    query = """SELECT s.id FROM submitted_assignment s JOIN assignment a ON a.id = s.assignment_id
        WHERE a.name = ? AND s.student_id = ?"""
    return value(db, query, lab, student)


def stored_lab(db: sqlite3.Connection, name: str) -> tuple[Lab | None, str]:
    """The lab as last built or graded, and the engine that read it."""
    query = "SELECT json, engine FROM cardlab_lab JOIN assignment ON name = lab WHERE lab = ?"
    return _stored(LAB, db.execute(query, [name]).fetchone())


def stored_result(db: sqlite3.Connection, lab: str, student: str) -> tuple[Result | None, str]:
    """A student's last result, and the engine that graded it."""
    query = "SELECT json, engine FROM cardlab_result WHERE lab = ? AND student = ?"
    row = db.execute(query, [lab, student]).fetchone()
    return _stored(RESULT, row if submission_id(db, lab, student) else None)


def other_result(
    db: sqlite3.Connection, lab: str, student: str, hand_in: str
) -> tuple[Result | None, str]:
    """The same, for a hand-in that was graded without counting."""
    query = """SELECT json, engine FROM cardlab_other_result
        WHERE lab = ? AND student = ? AND hand_in = ?"""
    return _stored(RESULT, db.execute(query, [lab, student, hand_in]).fetchone())


def _stored(kind: TypeAdapter[Record], row: tuple[str, str] | None) -> tuple[Record | None, str]:
    """A damaged record, or one of another shape, counts as missing, and is graded again."""
    try:
        return (kind.validate_json(row[0]), row[1]) if row else (None, "")
    except ValidationError:
        return None, ""
