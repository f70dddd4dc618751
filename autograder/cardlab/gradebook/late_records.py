"""Due dates, extensions and penalties in nbgrader's tables: ours, and those that others set."""

import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from math import isclose
from pathlib import Path

from cardlab.bookkeeping import Listed, stored_listed
from cardlab.course import Course
from cardlab.gradebook.attempts import Shelf, label
from cardlab.gradebook.db import open_gradebook, submission_id, value
from cardlab.gradebook.identity import Identities, class_of
from cardlab.gradebook.lateness import (
    OTHER_ZONE,
    Recorded,
    lateness,
    moment,
    recorded_lateness,
    usual_due,
    zone_shifts,
    zones,
)
from cardlab.model import Lateness, Standing
from cardlab.settings import LabDates
from cardlab.text import points

EPOCH = datetime(1970, 1, 1)  # nbgrader stores an extension as a time after this
ROW = """SELECT s.timestamp, s.extension, l.time, l.written, l.theirs,
        (SELECT total(late_submission_penalty) FROM submitted_notebook WHERE assignment_id = s.id)
    FROM submitted_assignment s LEFT JOIN cardlab_late l ON l.submission = s.id WHERE s.id = ?"""


def recorded(db: sqlite3.Connection, course: Course, lab: str, student: str) -> Recorded:
    """The dates and penalty that others put in the gradebook, and those from the LMS."""
    row = db.execute(ROW, [submission_id(db, lab, student)]).fetchone() or [None] * 6
    time, extension, our_time, written, theirs, penalty = row
    zero = course.option("LateSubmissionPlugin.penalty_method", "") == "zero"
    custom = course.option("AssignLatePenalties.plugin_class", "")
    known, groups = class_of(db, course.root, lab)
    group = {student, *groups.get(student, ())}
    people = {known.person(member) for member in group}
    named = _named(course, lab, known)
    kinds = {kind for member in group for s in known.ids(member) for kind in known.scopes[s]}
    # An LMS's download gave this student an id, and no roster has given their user name.
    nameless = kinds and not any(kind.startswith(("account", "folder")) for kind in kinds)
    return Recorded(
        due=_due(db, lab),
        extension=datetime.fromisoformat(extension) - EPOCH if extension else timedelta(),
        handed_in=None if time == our_time else _utc(time),
        penalty=(theirs if _same(penalty, written) else penalty) or 0,
        plugin="custom" if custom else "zero" if zero else "",
        zones=zones(course),
        listed=_listed(course, lab, student, group),
        called=tuple(name for name, found in named.items() if found in people),
        unclaimed=tuple(name for name, found in named.items() if nameless and not found),
    )


def own_lateness(
    db: sqlite3.Connection, course: Course, lab: str, student: str, folder: Path, earned: float = 0
) -> tuple[Lateness, Recorded]:
    """The lateness of one of a student's hand-ins, before any late days are used."""
    known = recorded(db, course, lab, student)
    if folder != Shelf(course, student, lab).newest:  # All else is about the newest.
        untimed = "this earlier hand-in came without a time" if label(folder).lacks_time else ""
        listed = replace(known.listed, draft=False, untimed=untimed)
        known = replace(known, handed_in=None, listed=listed, is_earlier=True)
    late = lateness(course.settings, lab, student, folder, known, earned)
    return replace(late, is_earlier=known.is_earlier), known


def class_due(db: sqlite3.Connection, course: Course, lab: str) -> datetime | None:
    return usual_due(course.settings, lab, _due(db, lab))


def _named(course: Course, lab: str, known: Identities) -> dict[str, str | None]:
    """The person whom each name among course.toml's dates means."""
    dates = course.settings.lab(lab)
    found = {name: known.find(name) for name in sorted({*dates.extensions, *dates.handed_in})}
    return {name: student and known.person(student) for name, student in found.items()}


def _listed(course: Course, lab: str, student: str, group: set[str]) -> Listed:
    """A group has the latest of its members' due dates."""
    own = stored_listed(course, lab, student)
    dates = [own.due, *(stored_listed(course, lab, member).due for member in group - {student})]
    latest = max(filter(None, dates), key=lambda due: moment(course.settings, due), default=None)
    return replace(own, due=latest)


def store_lateness(db: sqlite3.Connection, course: Course, lab: str, now: Standing) -> None:
    """Share the penalty among the notebooks, so that nbgrader's own export has the same total."""
    submission, found = submission_id(db, lab, now.student), recorded(db, course, lab, now.student)
    old_time, _, *before, old_penalty = db.execute(ROW, [submission]).fetchone()
    when, penalty = now.late.handed_in, now.penalty
    if found.penalty and now.lateness == recorded_lateness(when, found, now.earned).sentence:
        penalty = found.penalty  # in full, though it may be more than the points so far
    time = None if when == found.handed_in else when and f"{when:%Y-%m-%d %H:%M:%S.%f}"
    if time != old_time and (time or not found.handed_in):
        db.execute("UPDATE submitted_assignment SET timestamp = ? WHERE id = ?", [time, submission])
    if not _same(penalty, old_penalty):
        query = """SELECT s.id, n.name FROM submitted_notebook s
            JOIN notebook n ON n.id = s.notebook_id WHERE s.assignment_id = ?"""
        notebooks = db.execute(query, [submission]).fetchall()
        for row, name in notebooks:
            own = sum(mark.score or 0 for key, mark in now.marks.items() if key[0] == name)
            earned = sum(mark.score or 0 for mark in now.marks.values())
            share = penalty * (own / earned if earned else 1 / len(notebooks))
            update = "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?"
            db.execute(update, [share if penalty else None, row])
    if before != (ours := [time, penalty, found.penalty]):
        columns = "cardlab_late (submission, time, written, theirs)"
        db.execute(f"INSERT OR REPLACE INTO {columns} VALUES (?, ?, ?, ?)", [submission, *ours])
    if (told := bank_told(now.late)) != told_before(db, lab, now.student):
        db.execute("INSERT OR REPLACE INTO cardlab_bank VALUES (?, ?, ?)", [lab, now.student, told])


def bank_told(late: Lateness) -> str:
    """What feedback says about late days. It is stored, to notice when it must be rewritten."""
    return late.bank and repr((late.bank, late.days and late.percent, late.subject == "late days"))


def told_before(db: sqlite3.Connection, lab: str, student: str) -> str:
    query = "SELECT told FROM cardlab_bank WHERE lab = ? AND student = ?"
    return value(db, query, lab, student) or ""


def written_penalty(db: sqlite3.Connection, lab: str, student: str) -> float:
    query = "SELECT written FROM cardlab_late WHERE submission = ?"
    return value(db, query, submission_id(db, lab, student)) or 0


def conflicts(course: Course, lab: str) -> list[str]:
    """Where course.toml overrules the gradebook or the LMS, or does not fit them."""
    dates = course.settings.lab(lab)
    with open_gradebook(course, backup=False) as db:
        named = _named(course, lab, class_of(db, course.root, lab)[0])
        notes = [
            f"course.toml has a date for {name}, which does not name one student of this course."
            for name, person in named.items()
            if not person
        ]
        notes += [f"course.toml overrules {what}." for what in _overruled(db, course, lab, dates)]
        due = _due(db, lab)
    listed = (stored_listed(course, lab, student) for student in course.students(lab))
    if any(zone_shifts(course.settings, lab, Recorded(due, listed=own)) for own in listed):
        notes.append(f"Check the times: {OTHER_ZONE.format(lab=lab)}.")
    return notes


def _overruled(db: sqlite3.Connection, course: Course, lab: str, dates: LabDates) -> Iterator[str]:
    settings, due = course.settings, _due(db, lab)

    def differs(ours: datetime, theirs: datetime | None) -> bool:
        return theirs is not None and abs(ours - moment(settings, theirs)) >= timedelta(minutes=1)

    if dates.due and differs(moment(settings, dates.due), due):
        yield f"the gradebook's due date for {lab}, {due:%Y-%m-%d %H:%M} UTC"
    known, _ = class_of(db, course.root, lab)
    for name, own in sorted(dates.extensions.items()):
        student = known.in_lab(known.find(name) or name, lab)
        found, ours = recorded(db, course, lab, student), moment(settings, own)
        if found.extension and (due is None or differs(ours, due + found.extension)):
            yield f"the gradebook's extension for {student}"
        if differs(ours, found.listed.due):
            yield f"the LMS's due date for {student}"
    query = """SELECT student_id, theirs, written FROM cardlab_late
        JOIN submitted_assignment s ON s.id = submission JOIN assignment a ON a.id = assignment_id
        WHERE a.name = ? AND theirs ORDER BY student_id"""
    for student, theirs, written in db.execute(query, [lab]):
        if not _same(theirs, written):
            yield (
                f"the gradebook's late penalty for {student}: "
                f"it is {points(written)}, not {points(theirs)}"
            )


def _due(db: sqlite3.Connection, lab: str) -> datetime | None:
    return _utc(value(db, "SELECT duedate FROM assignment WHERE name = ?", lab))


def _utc(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text).replace(tzinfo=UTC) if text else None


def _same(first: float | None, second: float | None) -> bool:
    return isclose(first or 0, second or 0, abs_tol=1e-6)
