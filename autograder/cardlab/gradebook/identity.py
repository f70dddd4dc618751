"""Who is who: the student whom an id, user name, address or name stands for."""

import re
import sqlite3
from collections import defaultdict
from functools import cached_property, lru_cache
from pathlib import Path

from cardlab.course import Course
from cardlab.gradebook.db import open_gradebook
from cardlab.people import account, folded, scope, value

SAME = "same:"  # With a student's id, the key of another id that is the same person's.
NAMED = "named:"  # With its name, a group that the instructor gave. It has no folder.


class Identities:
    """A student's id is their folder's name, and never changes. Other ids are keys that lead to it.

    If a roster later shows that two folders are one student's, both ids stay, as one `person`.
    """

    def __init__(self, root: Path, book: sqlite3.Connection) -> None:
        self._submitted = root / "submitted"
        self.names = {folder.name: "" for folder in self._submitted.glob("*")}
        for student, first, last in book.execute("SELECT id, first_name, last_name FROM student"):
            self.names[student] = " ".join(filter(None, (first, last)))
        # A student's id counts as their user name, as it does on nbgrader's exchange.
        self.owners = {account(student): student for student in self.names}
        emails = """SELECT email, id FROM student WHERE email > ''
            GROUP BY lower(email) HAVING count(*) = 1"""
        self.owners |= {account(email): student for email, student in book.execute(emails)}
        self.scopes: dict[str, set[str]] = defaultdict(set)
        for key, student in book.execute("SELECT key, student FROM cardlab_key"):
            self.owners[key] = student
            self.scopes[student].add(scope(key))
        self._members = book.execute("SELECT lab, team, student FROM cardlab_member").fetchall()

    def find(self, text: str) -> str | None:
        """The student, as an instructor or a sheet names them. None if it fits several."""
        if text in self.names:
            return text
        text = re.sub(r"^#|^(\d+)\.0$", r"\1", text.strip())
        if owner := self.owners.get(account(text)) or self.owners.get(f"canvas:{text}"):
            return owner
        people = self._nicknames.get(text.casefold()) or self._nicknames.get(folded(text), set())
        return min(people) if len(people) == 1 else None

    def person(self, student: str) -> str:
        """One id for all that a person has."""
        while other := self.owners.get(SAME + student):
            student = other
        return student

    def ids(self, student: str) -> list[str]:
        return self._ids.get(self.person(student), [student])

    def in_lab(self, student: str, lab: str) -> str:
        """The one of a person's ids that holds their hand-in for this lab, if any does."""
        ids = (student, *self.ids(student))
        return next((s for s in ids if (self._submitted / s / lab).exists()), self.person(student))

    def teams(self, lab: str) -> dict[str, list[str]]:
        """Each group's members. A group that handed in under its own name is known by that id."""
        teams = defaultdict(list)
        rows = [(team, self.in_lab(s, lab)) for at, team, s in self._members if at == lab]
        members = {student for _, student in rows}
        folders = {
            folded(name or student): student
            for student, name in self.names.items()
            if rows and student not in members and (self._submitted / student / lab).exists()
        }
        for team, student in sorted(rows):
            name = folded(team.removeprefix(NAMED)) if team.startswith(NAMED) else ""
            teams[folders.get(name, team) if name and not name.isdigit() else team].append(student)
        return teams

    @cached_property
    def _ids(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for student in self.names:
            ids[self.person(student)].append(student)
        return ids

    @cached_property
    def _nicknames(self) -> dict[str, set[str]]:
        """Names, and addresses up to the @. Unlike keys, two people may share one."""
        people = defaultdict(set)
        for student, name in self.names.items():
            if folded(name):
                people[folded(name)].add(self.person(student))
        for key, student in self.owners.items():
            if scope(key) == "account" and "@" in key:
                people[value(key).partition("@")[0]].add(self.person(student))
        return people


@lru_cache(maxsize=32)
def class_of(
    db: sqlite3.Connection, root: Path, lab: str
) -> tuple[Identities, dict[str, list[str]]]:
    """Who is who, and the members of each one's group. Read once, and not for each student."""
    known = Identities(root, db)
    teams = known.teams(lab).items()
    return known, {student: members for team, members in teams for student in (team, *members)}


def signed(db: sqlite3.Connection, course: Course, lab: str, student: str) -> str:
    """The name on a hand-in. One that a member sent for their group has everyone's."""
    members = class_of(db, course.root, lab)[1].get(student, [])
    query = "SELECT first_name, last_name FROM student WHERE id = ?"
    return ", ".join(
        " ".join(filter(None, db.execute(query, [member]).fetchone() or ())) or member
        for member in (members if student in members else [student])
    )


def student_id(course: Course, lab: str, text: str) -> str:
    """The folder of the student whom this text names, or else the text."""
    with open_gradebook(course, backup=False) as book:
        known = Identities(course.root, book)
    return known.in_lab(found, lab) if (found := known.find(text)) else text
