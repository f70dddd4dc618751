"""Matches the ids in downloads and rosters to the students in the gradebook."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count

from cardlab.course import Course
from cardlab.gradebook.identity import SAME, Identities
from cardlab.people import Person, account, file_name, folded, scope

CANVAS_TEST_STUDENT = "Test Student"


class Directory(Identities):
    """Two records are matched by name alone only if a roster shows that the name is unique."""

    def __init__(self, course: Course, book: sqlite3.Connection) -> None:
        super().__init__(course.root, book)
        self.book = book

    def roster(self, lab: str) -> list[str]:
        """The students on the roster last given for this lab, or else for any lab."""
        rows = self.book.execute(
            "SELECT lab, student FROM cardlab_roster ORDER BY rowid"
        ).fetchall()
        chosen = lab if not rows or any(row[0] == lab for row in rows) else rows[-1][0]
        return [row[1] for row in rows if row[0] == chosen]

    def enrol(self, lab: str, people: list[Person]) -> None:
        """Remember a roster, and its names."""
        people = [
            person
            for person in dict.fromkeys(people)
            if not (person.name == CANVAS_TEST_STUDENT and scope(person.keys[0]) == "canvas")
        ]
        students = self.meet(people)
        if set(students.values()) != set(self.roster(lab)) or not self._has_roster(lab):
            self.book.execute("DELETE FROM cardlab_roster WHERE lab = ?", (lab,))
            rows = [(lab, student) for student in students.values()]
            self.book.executemany("INSERT INTO cardlab_roster VALUES (?, ?)", rows)

    def meet(self, people: list[Person]) -> dict[Person, str]:
        """The student who each person in a sheet is; new ones are added."""
        # Somebody with an account of their own is not taken for a namesake with another.
        strangers = [student for student in self.names if "account" not in self.scopes[student]]
        self._join(self.match(people))
        return self._place(people, strangers, rename=True)

    def _join(self, students: dict[Person, str]) -> None:
        """A row whose keys lead to two students shows that one person was filed twice."""
        placed = set(students.values())
        for person, student in students.items():
            if folded(self.names[student]) not in ("", folded(person.name)):
                continue
            for other in filter(None, map(self.owners.get, person.keys[1:])):
                ours, theirs = self.person(student), self.person(other)
                if ours != theirs and other not in placed and self._could_be(other, person):
                    self._remember(SAME + ours, theirs)

    def _remember(self, key: str, student: str) -> None:
        self.book.execute("INSERT OR IGNORE INTO cardlab_key VALUES (?, ?)", (key, student))
        self.owners.setdefault(key, student)
        self.scopes[student].add(scope(key))

    def identify(self, lab: str, senders: list[Person]) -> dict[Person, str]:
        """The student who each sender in a download is; new ones are added."""
        return self._place(senders, self.roster(lab), rename=False)

    def _has_roster(self, lab: str) -> bool:
        query = "SELECT 1 FROM cardlab_roster WHERE lab = ?"
        return self.book.execute(query, (lab,)).fetchone() is not None

    def _place(self, people: list[Person], known: list[str], rename: bool) -> dict[Person, str]:
        students = self.match(people)
        namesakes = defaultdict(list)
        for student in self.names:
            namesakes[folded(self.names[student])].append(student)
        uses = Counter(folded(person.name) for person in people)
        free = set(known) - set(students.values())
        ids = {student.casefold() for student in self.names}
        for person in people:
            name = folded(person.name)
            if person not in students:
                alike = namesakes[name] if name and uses[name] == 1 else []
                if len(alike) == 1 and alike[0] in free and self._could_be(alike[0], person):
                    students[person] = alike[0]
                else:
                    students[person] = _unused(file_name(person.wanted_id), ids)
            self._record(students[person], person, rename)
        return students

    def match(self, people: Iterable[Person]) -> dict[Person, str]:
        """The students whom these people's keys name: the LMS's own id first, and each once."""
        found: dict[str, Person] = {}
        waiting = list(people)
        for person in waiting:
            if student := self.owners.get(person.keys[0]):
                found.setdefault(student, person)
        placed = set(found.values())
        for person in (person for person in waiting if person not in placed):
            keys = [
                *person.keys[1:],
                *([account(file_name(person.wanted_id))] if _is_folder(person) else []),
            ]
            for student in filter(None, map(self.owners.get, keys)):
                # A worksheet of another Moodle assignment may have left its ids here.
                moodle = "moodle:" in person.keys[0]
                if student not in found and (moodle or self._could_be(student, person)):
                    found[student] = person
                    break
        return {person: student for student, person in found.items()}

    def _could_be(self, student: str, person: Person) -> bool:
        """Nobody has two ids of one kind, though they may have several accounts."""
        kind = scope(person.keys[0])
        return kind == "account" or kind not in self.scopes[student]

    def _record(self, student: str, person: Person, rename: bool) -> None:
        for key in person.keys:
            self._remember(key, student)
        self.owners.setdefault(account(student), student)
        self.book.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (student,))
        if person.name and (rename or not self.names.get(student)):
            last = person.last_name or person.name.rpartition(" ")[2]
            first = person.name.removesuffix(last).strip()
            self.book.execute(
                "UPDATE student SET first_name = ?, last_name = ?, "
                "email = coalesce(?, email) WHERE id = ?",
                (first or None, last, person.email or None, student),
            )
            self.names[student] = person.name
        self.names.setdefault(student, "")


def _is_folder(person: Person) -> bool:
    return person.keys[0].startswith("folder:")


def _unused(wanted: str, ids: set[str]) -> str:
    """An id that differs from all others even where file names ignore case."""
    numbered = (f"{wanted}_{n}" if n > 1 else wanted for n in count(1))
    student = next(name for name in numbered if name.casefold() not in ids)
    ids.add(student.casefold())
    return student
