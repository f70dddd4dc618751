"""A group hands in as one: it is graded and marked once, and each member gets its score."""

import sqlite3
from dataclasses import replace

from cardlab.course import Course
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.groups import counting
from cardlab.lms.directory import Directory
from cardlab.lms.roster import Roster
from cardlab.model import Standing
from cardlab.people import Person, folded

SCOPE = "moodle-group:"


def find_groups(
    course: Course, book: sqlite3.Connection, senders: set[Person], sheet: Roster | None
) -> dict[Person, Person]:
    """The senders that are groups, each with a key of its own: a participant may have its id."""
    directory, groups = Directory(course, book), {}
    listed = sheet.groups(senders) if sheet else []
    for sender in senders:
        old, new = sender.keys[0], sender.keys[0].replace("moodle:", SCOPE, 1)
        named = [
            key
            for key in (old, new)
            if folded(directory.names.get(directory.owners.get(key, ""), "")) == folded(sender.name)
        ]
        if old != new and (new in named or sender in listed):
            groups[sender] = replace(sender, keys=(new,))
            if named == [old]:  # It was collected without a worksheet.
                book.execute("UPDATE cardlab_key SET key = ? WHERE key = ?", [new, old])
    return groups


def store_members(book: sqlite3.Connection, lab: str, group: str, members: list[str]) -> None:
    book.execute("DELETE FROM cardlab_member WHERE lab = ? AND team = ?", [lab, group])
    rows = [(lab, member, group) for member in members]
    book.executemany("INSERT OR REPLACE INTO cardlab_member VALUES (?, ?, ?)", rows)


def groups_of(course: Course, lab: str) -> dict[str, str]:
    """The hand-in that counts for each member of a group: the group's own, or a member's."""
    with open_gradebook(course, backup=False) as book:
        return counting(course, lab, Directory(course, book).teams(lab))


def passed_over(course: Course, lab: str) -> list[str]:
    """A note on each member whose own hand-in does not count, because a partner's does."""
    present = set(course.students(lab))
    return [
        f"{member} and {sender} of one group both handed in; that of {sender} counts for all, "
        "and only it needs marking."
        for member, sender in groups_of(course, lab).items()
        if member != sender and member in present
    ]


def for_members(course: Course, lab: str, standings: list[Standing]) -> list[Standing]:
    """The same scores, with each group's replaced by one for each of its members."""
    groups, by_id = groups_of(course, lab), {s.student: s for s in standings}
    with open_gradebook(course, backup=False) as book:
        names = Directory(course, book).names
    shared = [
        replace(by_id[group], student=member, name=names[member] or member)
        for member, group in groups.items()
        if group in by_id
    ]
    replaced = {*groups, *groups.values()}
    return [s for s in standings if s.student not in replaced] + shared
