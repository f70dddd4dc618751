"""A group hands in as one: it is graded and marked once, and each member gets its score."""

import sqlite3
from dataclasses import replace

from cardlab.course import Course
from cardlab.gradebook.db import open_gradebook
from cardlab.lms.directory import Directory, groups_of
from cardlab.lms.people import Person, folded
from cardlab.lms.roster import Roster
from cardlab.model import Standing

SCOPE = "moodle-group:"


def find_groups(
    course: Course, book: sqlite3.Connection, senders: set[Person], sheet: Roster | None
) -> dict[Person, Person]:
    """The senders that are groups, each with a key of its own: a participant may have its id."""
    directory, groups = Directory(course, book), {}
    for sender in senders:
        old, new = sender.keys[0], sender.keys[0].replace("moodle:", SCOPE, 1)
        named = [
            key
            for key in (old, new)
            if folded(directory.names.get(directory.owners.get(key, ""), "")) == folded(sender.name)
        ]
        if old != new and (new in named or (sheet and sheet.members(sender))):
            groups[sender] = replace(sender, keys=(new,))
            if named == [old]:  # It was collected without a worksheet.
                book.execute("UPDATE cardlab_key SET key = ? WHERE key = ?", [new, old])
    return groups


def is_group(sender: Person) -> bool:
    return sender.keys[0].startswith(SCOPE)


def store_members(book: sqlite3.Connection, lab: str, group: str, members: list[str]) -> None:
    book.execute("DELETE FROM cardlab_member WHERE lab = ? AND team = ?", [lab, group])
    rows = [(lab, member, group) for member in members]
    book.executemany("INSERT OR REPLACE INTO cardlab_member VALUES (?, ?, ?)", rows)


def for_members(course: Course, lab: str, standings: list[Standing]) -> list[Standing]:
    """The standings, with each group's given to its members instead."""
    groups, by_id = groups_of(course, lab), {s.student: s for s in standings}
    with open_gradebook(course, backup=False) as book:
        names = Directory(course, book).names
    shared = [
        replace(by_id[group], student=member, name=names[member] or member)
        for member, group in groups.items()
        if group in by_id
    ]
    return [s for s in standings if s.student not in groups.values()] + shared
