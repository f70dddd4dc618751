"""`cardlab grade`: grades what has changed, refreshes the rest, and sums up."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from statistics import median

from cardlab import terminal
from cardlab.build import verify
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook import open_gradebook, stored_lab, stored_result
from cardlab.grader import Grader, fingerprint, unconfined
from cardlab.masters import compile_lab, engine, lab_fingerprint
from cardlab.read import HandIn, read_folder
from cardlab.record import record, refresh_student
from cardlab.records import Lab, Result
from cardlab.standing import Standing, standing
from cardlab.structure import store_lab
from cardlab.text import count, points

LONGEST_LIST = 40


def grade_lab(
    course: Course,
    name: str,
    student: str | None = None,
    jobs: int | None = None,
    force: bool = False,
    require_sandbox: bool = False,
) -> None:
    name = course.lab(name)
    students = _students(course, name, student)
    if reason := unconfined(course.settings):
        if require_sandbox:
            raise CardlabError(
                f"Student code cannot be confined, as {reason}; "
                "mend that, or leave out --require-sandbox."
            )
        terminal.say(f"Student code runs unconfined, with your rights, as {reason}.", "yellow")
    summary = Summary()
    with open_gradebook(course) as db:
        lab = _current_lab(db, course, name)

        def changed() -> Iterator[tuple[str, HandIn]]:
            for student in terminal.track(students, len(students), f"Grading {name}"):
                hand_in = _read(course, name, student)
                old, graded_by = stored_result(db, name, student)
                folder = course.folder("autograded", student, name)
                whole = all((folder / f"{master.name}.ipynb").exists() for master in lab.masters)
                same = old and old.fingerprint == fingerprint(lab, course.settings, hand_in)
                if old and same and whole and graded_by == engine() and not force:
                    summary.add(refresh_student(db, course, lab, old))
                else:
                    yield student, hand_in

        with Grader.of(course, lab, jobs) as grader:
            for result in grader.grade_all(changed()):
                old = stored_result(db, name, result.student)[0]
                summary.add(record(db, course, lab, result), graded=True, before=old)
    summary.show(lab)
    dates = course.settings.labs.get(name)
    for unknown in sorted({*dates.extensions, *dates.handed_in} if dates else ()):
        if not (course.root / "submitted" / unknown).exists():
            terminal.say(
                f"course.toml has a date for {unknown}, who is not in submitted/.", "yellow"
            )


def refresh(course: Course, name: str) -> tuple[Lab, list[Standing]]:
    """Every student's standing, with penalties and feedback brought up to date. Runs no code."""
    name = course.lab(name)
    with open_gradebook(course) as db:
        lab = stored_lab(db, name)[0]
        query = "SELECT student FROM cardlab_result WHERE lab = ?"
        graded = {student for (student,) in db.execute(query, [name])}
        if lab is None or not graded:
            raise CardlabError(f"{name} has not been graded; run `cardlab grade {name}` first.")
        outdated = lab.fingerprint != lab_fingerprint(course, name)
        standings = []
        for student in sorted(graded | set(course.students(name))):
            result = stored_result(db, name, student)[0]
            now = fingerprint(lab, course.settings, _read(course, name, student))
            if result and result.fingerprint == now and not outdated:
                standings.append(refresh_student(db, course, lab, result))
            else:
                standings.append(standing(db, course, lab, student, result, stale=True))
    return lab, standings


def _read(course: Course, lab: str, student: str) -> HandIn:
    return read_folder(course.folder("submitted", student, lab), course.settings.limits)


def _students(course: Course, lab: str, only: str | None) -> list[str]:
    students = course.students(lab)
    if only is not None and only not in students:
        raise CardlabError(f"There is no submitted/{only}/{lab}/; check the student's id.")
    if not students:
        raise CardlabError(
            f"There are no hand-ins in submitted/<student>/{lab}/; "
            f"put them there, or run `cardlab collect {lab} DOWNLOAD.zip`."
        )
    return [only] if only else students


def _current_lab(db: sqlite3.Connection, course: Course, name: str) -> Lab:
    """The lab as it is in source/. The solution must pass changed tests before they count."""
    lab, read_by = stored_lab(db, name)
    if not lab or (lab.fingerprint, read_by) != (lab_fingerprint(course, name), engine()):
        lab = compile_lab(course, name)
        verify(course, lab)
        store_lab(db, course, lab)
    return lab


class Summary:
    """What the closing summary needs of each student, and no more."""

    def __init__(self) -> None:
        self.totals: list[float] = []
        self.tally: Counter[str] = Counter()
        self.attention: list[tuple[str, str]] = []
        self.repairs: list[tuple[str, str]] = []
        self.moved: list[tuple[str, str, str, str]] = []

    def add(self, now: Standing, graded: bool = False, before: Result | None = None) -> None:
        assert now.result
        result = now.result
        self.tally += Counter(graded=graded, all=1, waiting=now.waiting > 0, late=now.penalty > 0)
        self.attention += [(now.student, reason) for reason in now.attention]
        if not now.attention:
            self.totals.append(now.total)
        if graded:
            self.tally["carried"] += any(notebook.carried for notebook in result.notebooks)
            self.repairs += [(now.student, note) for n in result.notebooks for note in n.notes]
        if before and (change := round(result.score - before.score, 2)):
            sign = "+" if change > 0 else ""
            self.moved.append(
                (now.student, points(before.score), points(result.score), sign + points(change))
            )

    def show(self, lab: Lab) -> None:
        say, tally = terminal.say, self.tally
        say(
            f"{lab.name}: {tally['graded']} graded, {tally['all'] - tally['graded']} unchanged.",
            "bold",
        )
        if self.totals:
            low, middle, high = (points(f(self.totals)) for f in (min, median, max))
            say(f"Out of {points(lab.points)}: lowest {low}, median {middle}, highest {high}.")
        for key, what in {
            "waiting": "to mark by hand: `cardlab formgrader`",
            "late": "with a late penalty",
            "carried": "partly scored on the solution's earlier classes",
        }.items():
            if tally[key]:
                say(f"{count(tally[key], 'hand-in')} {what}.")
        if self.moved:
            say("\nTest scores that moved", "bold")
            terminal.table(["Student", "Before", "Now", "Change"], sorted(self.moved))
        if self.repairs:
            say("\nRepairs and tips, as the students read them", "bold")
            terminal.table(["Student", "Note"], sorted(self.repairs)[:LONGEST_LIST])
            if len(self.repairs) > LONGEST_LIST:
                say(f"... and {len(self.repairs) - LONGEST_LIST} more, in the students' feedback.")
        if self.attention:
            say("\nNeeds attention (not a zero)", "bold yellow")
            terminal.table(["Student", "Why"], sorted(self.attention))
        say(f"\nFeedback is in feedback/<student>/{lab.name}/. Next: `cardlab report {lab.name}`.")
