"""Accepts a hand-in that needs attention, and takes that back."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from cardlab.course import Course
from cardlab.errors import CardlabError, no_hand_in
from cardlab.fingerprints import fingerprint, lab_fingerprint
from cardlab.gradebook import acceptances
from cardlab.gradebook.db import open_gradebook, stored_lab, stored_result
from cardlab.gradebook.marks import batch
from cardlab.gradebook.save import record
from cardlab.gradebook.standing import standing
from cardlab.grading.read import read_hand_in
from cardlab.model import Lab, Result, Standing


def accept(course: Course, name: str, student: str, who: str) -> tuple[tuple[str, ...], Standing]:
    """Make the points so far final, for this version of the hand-in.

    Returns the reasons that were accepted, and the new score. Written answers still need marks.
    """
    with _graded(course, name, student) as (db, lab, result):
        now = standing(db, course, lab, student, result, stale=False)
        if not now.attention:
            return (), now
        with batch(db, lab.name, who) as made:
            acceptances.store(db, lab.name, result, now.holds)
            made.note("accept", "", student, "; ".join(now.attention), "accepted")
            return now.attention, _record_again(db, course, lab, result)


def reopen(course: Course, name: str, student: str, who: str) -> Standing:
    """Take back all that was accepted for this version of the hand-in. Marks stay as they are."""
    with _graded(course, name, student) as (db, lab, result):
        if not acceptances.accepted_holds(db, lab.name, result):
            raise CardlabError(f"{student}'s hand-in is not accepted, so there is nothing to undo.")
        with batch(db, lab.name, who) as made:
            acceptances.remove(db, lab.name, result)
            made.note("reopen", "", student, "accepted", "no longer accepted")
            return _record_again(db, course, lab, result)


def _record_again(db: sqlite3.Connection, course: Course, lab: Lab, result: Result) -> Standing:
    """Nothing was run, so a result from before an upgrade still awaits the next `grade`."""
    return record(db, course, lab, result, stored_result(db, lab.name, result.student)[1])


@contextmanager
def _graded(
    course: Course, name: str, student: str
) -> Iterator[tuple[sqlite3.Connection, Lab, Result]]:
    name = course.lab(name)
    if student not in course.students(name):
        raise no_hand_in(student, name)
    with open_gradebook(course) as db:
        lab, result = stored_lab(db, name)[0], stored_result(db, name, student)[0]
        hand_in = read_hand_in(course, name, student)
        if not (
            lab
            and result
            and lab.fingerprint == lab_fingerprint(course, name)
            and result.fingerprint == fingerprint(lab, course.settings, hand_in)
        ):
            raise CardlabError(
                f"{student}'s hand-in is not graded, or something has changed since it was; "
                f"run `cardlab grade {name}` first."
            )
        yield db, lab, replace(result, hand_in=hand_in.fingerprint)
