"""A student's or a group's several hand-ins: what each would score, and keeping one of them."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo

from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.fingerprints import engine, fingerprint
from cardlab.gradebook.attempts import Shelf, by_age, label
from cardlab.gradebook.db import RESULT, open_gradebook, other_result, stored_result, submission_id
from cardlab.gradebook.groups import sharing, team_of
from cardlab.gradebook.identity import NAMED
from cardlab.gradebook.marks import batch
from cardlab.gradebook.other_marks import subjects
from cardlab.gradebook.save import as_if_kept
from cardlab.grading.engine import Grader
from cardlab.grading.read import read_hand_in
from cardlab.lms.resubmission import Completer
from cardlab.model import Choice, HandIn, Lab, Option, Result, Standing
from cardlab.text import count


@dataclass(frozen=True)
class _Sent:
    sender: str
    folder: Path


def choices(
    course: Course,
    lab: Lab,
    standings: Iterable[Standing],
    grade: bool = False,
    every: bool = False,
) -> list[Choice]:
    """The students whose late hand-in may score below an earlier one, or was already chosen.

    With `grade`, hand-ins that do not count are graded if needed. With `every`, all students
    with several hand-ins are listed.
    """
    with open_gradebook(course, backup=False) as db:
        found = []
        for now in standings:
            is_current = now.result and not now.stale and not now.gave_way_to
            if is_current and (every or is_late_or_kept(course, lab.name, now)):
                sent = _all_sent(db, course, lab.name, now.student)
                current = _Sent(now.student, course.folder("submitted", now.student, lab.name))
                if others := [label(each.folder) for each in sent if each != current]:
                    found.append((now, sent, current, label(current.folder).was_kept_over(others)))
        if grade:
            _grade(db, course, lab, [s for _, sent, own, _ in found for s in sent if s != own])
        listed = []
        for now, sent, current, decided in found:
            options = tuple(
                _option(course, each, now if each == current else _as_if(db, course, lab, each))
                for each in sent
            )
            others_now = [o.standing for o in options if o.standing is not now]
            if every or decided or any(_may_be_higher(lab, o, now) for o in others_now):
                listed.append(Choice(now, options, decided))
    return sorted(listed, key=lambda choice: choice.now.student)


def is_late_or_kept(course: Course, lab: str, now: Standing) -> bool:
    return bool(now.lateness or label(course.folder("submitted", now.student, lab)).kept_over)


def keep(course: Course, lab: str, students: list[str], which: str, who: str) -> list[str]:
    """Let one of each student's hand-ins count. Returns who sent those; they must be graded."""
    with open_gradebook(course) as db:
        chosen = {}
        for student in students:
            sent = _all_sent(db, course, lab, student)
            chosen[sent[_place(lab, student, which, len(sent))]] = sent
        for kept, sent in chosen.items():
            others = [each for each in sent if each != kept]
            Shelf(course, kept.sender, lab).choose(kept.folder, [label(o.folder) for o in others])
            for partner in {other.sender for other in others} - {kept.sender}:
                shelf = Shelf(course, partner, lab)
                shelf.choose(shelf.newest)
            with batch(db, lab, who) as made:
                said = f"hand-in {sent.index(kept) + 1} of {len(sent)}"
                made.note("keep", "", kept.sender, "", said)
    return [kept.sender for kept in chosen]


def _place(lab: str, student: str, which: str, number: int) -> int:
    if number < 2:
        raise CardlabError(
            f"{student} has {count(number, 'hand-in')} for {lab}, so there is nothing to choose; "
            "check the student's id, or collect the other download too."
        )
    names = {str(n + 1): n for n in range(number)} | {"first": 0, "second": 1, "last": number - 1}
    if (place := names.get(which.strip().casefold())) is None:
        raise CardlabError(
            f"{student} has no hand-in {which!r}; give first, last, or a number up to {number}."
        )
    return place


def _all_sent(db: sqlite3.Connection, course: Course, lab: str, student: str) -> list[_Sent]:
    """The hand-ins that could count for this student, the oldest first."""
    named = [
        team for name, team in team_of(db, course, lab, student).items() if name.startswith(NAMED)
    ]
    senders = named[0] if named else [sharing(db, course, lab, student)[0]]
    sent = {folder: s for s in senders for folder in Shelf(course, s, lab).folders()}
    order = by_age({f: str(n) for n, f in enumerate(sent)}) if named else sent
    return [_Sent(sent[folder], folder) for folder in order]


def _read(
    db: sqlite3.Connection, course: Course, lab: Lab, sent: _Sent
) -> tuple[HandIn, Result | None, str]:
    """The hand-in, its result if there is one for the lab as it is, and the engine of that."""
    hand_in = read_hand_in(course, lab.name, sent.sender, sent.folder)
    for result, graded_by in (
        other_result(db, lab.name, sent.sender, hand_in.fingerprint),
        stored_result(db, lab.name, sent.sender),
    ):
        if result and result.fingerprint == fingerprint(lab, course.settings, hand_in):
            return hand_in, result, graded_by
    return hand_in, None, ""


def _grade(db: sqlite3.Connection, course: Course, lab: Lab, others: list[_Sent]) -> None:
    """Grade these into a table of their own, so that no grade, mark or feedback is touched."""
    completer = Completer(course, lab.name)
    for sent in others:
        completer.complete(sent.sender, sent.folder)
    if due := [sent for sent in others if _read(db, course, lab, sent)[2] != engine()]:
        with Grader.of(course, lab) as grader:
            hand_ins = ((sent.sender, _read(db, course, lab, sent)[0]) for sent in due)
            for result in grader.grade_all(hand_ins):
                query = "INSERT OR REPLACE INTO cardlab_other_result VALUES (?, ?, ?, ?, ?)"
                key = lab.name, result.student, result.hand_in
                with db:
                    db.execute(query, [*key, engine(), RESULT.dump_json(result).decode()])


def _as_if(db: sqlite3.Connection, course: Course, lab: Lab, sent: _Sent) -> Standing | None:
    result = _read(db, course, lab, sent)[1]
    if not (result and submission_id(db, lab.name, sent.sender)):
        return None
    return as_if_kept(db, course, lab, result, sent.folder)


def _option(course: Course, sent: _Sent, now: Standing | None) -> Option:
    when = now.late.handed_in if now else label(sent.folder).time
    local = when and when.astimezone(ZoneInfo(course.settings.time_zone))
    return Option(sent.sender, local, now)


def _may_be_higher(lab: Lab, other: Standing | None, now: Standing) -> bool:
    """Written answers that only the other hand-in has may earn all their points."""
    if not (other and other.result and now.result):
        return True
    theirs, ours = subjects(lab, other.result), subjects(lab, now.result)
    written = {(n.name, c) for n in other.result.notebooks for c, text in n.answers.items() if text}
    open_points = sum(
        cell.points - (other.marks[place].score or 0)
        for master in lab.masters
        for cell in master.having("manual")
        if (place := (master.name, cell.name)) in written
        and other.marks[place].waiting
        and theirs[place] != ours[place]
    )
    return other.total + open_points * (100 - other.late.percent) / 100 > now.total + 0.004
