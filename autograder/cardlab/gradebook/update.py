"""Keeps the gradebook up to date: grades what has changed, and refreshes the rest."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from cardlab.authoring.masters import compile_lab
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.fingerprints import engine, fingerprint, lab_fingerprint
from cardlab.gradebook import backups
from cardlab.gradebook.assignments import store_lab
from cardlab.gradebook.db import open_gradebook, stored_lab, stored_result
from cardlab.gradebook.late_days import Bank
from cardlab.gradebook.late_records import bank_told, own_lateness, told_before, written_penalty
from cardlab.gradebook.regrades import with_moves
from cardlab.gradebook.save import record, refresh_student
from cardlab.gradebook.standing import standing
from cardlab.gradebook.workers import in_workers
from cardlab.grading.engine import Grader, cores
from cardlab.grading.prove import verify
from cardlab.grading.read import read_hand_in
from cardlab.model import HandIn, Lab, Result, Standing

_Tell = Callable[[Standing, bool, Result | None], None]


def grade_class(
    course: Course,
    name: str,
    students: Iterable[str],
    tell: _Tell,
    jobs: int | None = None,
    force: bool = False,
    workers: bool = False,
) -> Lab:
    """`tell` is called with each student's score, whether it was graded now, and the old result.

    With `workers`, other processes read, grade and record, and this one only listens.
    """
    with open_gradebook(course) as db:
        lab = _current_lab(db, course, name)
    work = partial(_grade, course, lab, force, datetime.now(ZoneInfo(course.settings.time_zone)))
    if workers:
        in_workers(work, tell, students, jobs or cores())
    else:
        work(tell, students, jobs or cores())
    with open_gradebook(course, backup=False) as db:
        backups.renew(course, db)
    return lab


def _grade(
    course: Course,
    lab: Lab,
    force: bool,
    began: datetime,
    tell: _Tell,
    students: Iterable[str],
    jobs: int,
) -> None:
    def changed() -> Iterator[tuple[str, HandIn]]:
        for student in students:
            hand_in = read_hand_in(course, lab.name, student)
            old, graded_by = stored_result(db, lab.name, student)
            folder = course.folder("autograded", student, lab.name)
            whole = all((folder / f"{master.name}.ipynb").exists() for master in lab.masters)
            same = old and old.fingerprint == fingerprint(lab, course.settings, hand_in)
            if old and same and whole and graded_by == engine() and not force:
                tell(refresh_student(db, course, lab, old), False, None)
            else:
                yield student, hand_in

    with open_gradebook(course, backup=False) as db, Grader.of(course, lab, jobs) as grader:
        for result in grader.grade_all(changed()):
            old = stored_result(db, lab.name, result.student)[0]
            tell(record(db, course, lab, with_moves(db, lab, result, began)), True, old)


def refresh(
    course: Course, name: str, only: Iterable[str] | None = None
) -> tuple[Lab, list[Standing]]:
    """Every student's score, with penalties and feedback brought up to date. Runs no code."""
    name = course.lab(name)
    with open_gradebook(course, backup=only is None) as db:
        lab = stored_lab(db, name)[0]
        query = "SELECT student FROM cardlab_result WHERE lab = ?"
        graded = {student for (student,) in db.execute(query, [name])}
        if lab is None or not graded:
            raise CardlabError(f"{name} has not been graded; run `cardlab grade {name}` first.")
        outdated = lab.fingerprint != lab_fingerprint(course, name)
        standings = []
        for student in sorted(graded | set(course.students(name)) if only is None else only):
            result = stored_result(db, name, student)[0]
            now = fingerprint(lab, course.settings, read_hand_in(course, name, student))
            if result and result.fingerprint == now and not outdated:
                standings.append(refresh_student(db, course, lab, result))
            else:
                standings.append(standing(db, course, lab, student, result, stale=True))
    return lab, standings


def follow_late_days(course: Course) -> dict[str, list[tuple[Standing, float]]]:
    """Refresh the students whose late days changed. Returns them by lab, with their old penalty."""
    behind: dict[str, dict[str, float]] = defaultdict(dict)
    with open_gradebook(course, backup=False) as db:
        bank = Bank(db, course)
        table = "cardlab_result" if bank.labs else "cardlab_bank WHERE told > ''"
        for lab, student in db.execute(f"SELECT lab, student FROM {table} ORDER BY lab").fetchall():
            if (folder := course.folder("submitted", student, lab)).exists():
                late = bank.applied(lab, student, own_lateness(db, course, lab, student, folder)[0])
                if bank_told(late) != told_before(db, lab, student):
                    behind[lab][student] = written_penalty(db, lab, student)
        labs = [lab for lab in course.labs if lab in behind and stored_lab(db, lab)[0]]
    return {
        lab: [
            (s, behind[lab][s.student]) for s in refresh(course, lab, behind[lab])[1] if not s.stale
        ]
        for lab in labs
    }


def _current_lab(db: sqlite3.Connection, course: Course, name: str) -> Lab:
    """The lab as it is in source/. The solution must pass changed tests before they count."""
    lab, read_by = stored_lab(db, name)
    if not lab or (lab.fingerprint, read_by) != (lab_fingerprint(course, name), engine()):
        lab = compile_lab(course, name)
        verify(course, lab)
        store_lab(db, course, lab)
    return lab
