"""Whose hand-in counts for each member of a group."""

import sqlite3
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from cardlab.bookkeeping import BOOKKEEPING
from cardlab.course import Course
from cardlab.errors import no_hand_in
from cardlab.files import contents
from cardlab.gradebook.attempts import LABEL, label
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.identity import NAMED, class_of


def counting(course: Course, lab: str, teams: Mapping[str, list[str]]) -> dict[str, str]:
    """The hand-in that counts for each member of these groups: the group's own, or a member's."""
    groups: dict[str, str] = {}
    for team, members in teams.items():
        senders = [m for m in members if course.folder("submitted", m, lab).exists()]
        if not team.startswith(NAMED):
            if course.folder("submitted", team, lab).exists():
                groups |= {member: team for member in members if member not in senders}
        elif sender := _chosen(course, lab, senders):
            groups |= dict.fromkeys(members, sender)
    return groups


def sharing(
    db: sqlite3.Connection, course: Course, lab: str, student: str
) -> tuple[str, list[str]]:
    """Whose hand-in counts for this student or group, and everyone who gets its score."""
    groups = counting(course, lab, team_of(db, course, lab, student))
    sender = groups.get(student, student)
    return sender, [member for member in groups if groups[member] == sender] or [student]


def senders_for(course: Course, lab: str, students: Iterable[str]) -> list[str]:
    """Those who have a hand-in, among these students and their groups."""
    found, present = set(), set(course.students(lab))
    with open_gradebook(course, backup=False) as db:
        for student in students:
            teams = team_of(db, course, lab, student)
            if not (own := present & {student, *teams}.union(*teams.values())):
                raise no_hand_in(student, lab)
            found |= own
    return sorted(found)


def team_of(db: sqlite3.Connection, course: Course, lab: str, student: str) -> dict[str, list[str]]:
    """This student's group with its members, or nothing."""
    return _teams(db, course.root, lab).get(student, {})


@lru_cache(maxsize=32)
def _teams(db: sqlite3.Connection, root: Path, lab: str) -> dict[str, dict[str, list[str]]]:
    teams = class_of(db, root, lab)[0].teams(lab).items()
    return {student: {team: members} for team, members in teams for student in (team, *members)}


def _chosen(course: Course, lab: str, senders: list[str]) -> str | None:
    """The member whose hand-in the instructor chose, or else the first to send the newest work.

    None if nobody sent any, or that cannot be told.
    """
    if len(senders) < 2:
        return next(iter(senders), None)
    folders = {sender: course.folder("submitted", sender, lab) for sender in senders}
    labels = {sender: label(folder) for sender, folder in folders.items()}
    for sender in senders:
        if labels[sender].was_kept_over(labels[other] for other in senders if other != sender):
            return sender
    newer = {s: sum(map(labels[s].is_older_than, labels.values())) for s in senders}
    work = {
        sender: sorted(
            data for n, data in contents(folder).items() if n not in (*BOOKKEEPING, LABEL)
        )
        for sender, folder in folders.items()
    }
    newest = [work[sender] for sender in senders if not newer[sender]]
    if not newest or newest.count(newest[0]) < len(newest):
        return None
    return max((sender for sender in senders if work[sender] == newest[0]), key=newer.__getitem__)
