"""Whose work a marker gets: one section's or everyone's, and each group's only once."""

import sqlite3
from pathlib import Path

from cardlab.course import Course
from cardlab.gradebook.groups import counting
from cardlab.gradebook.identity import class_of
from cardlab.gradebook.sections import checked_section, is_in, section_of
from cardlab.marking.answers import Answer

# The tables that decide whose work a marker gets. The folders of groups' members matter too.
SOURCES = (
    "SELECT student FROM cardlab_result WHERE lab = :lab",
    "SELECT student, team FROM cardlab_member WHERE lab = :lab",
    "SELECT * FROM cardlab_section",
)


class Share:
    def __init__(
        self, db: sqlite3.Connection, course: Course, lab: str, section: str | None = None
    ) -> None:
        self._course, self._lab = course, lab
        self._section = None if section is None else checked_section(db, section)
        self._gave_way: set[str] = set()  # whose partner's hand-in counts instead
        self._elsewhere: set[str] = set()  # in other sections
        self._folders: list[Path] = []
        self._state: object = None
        self.update(db)

    def __contains__(self, student: str) -> bool:
        return student not in self._gave_way and student not in self._elsewhere

    def has(self, answer: Answer) -> bool:
        """A marked answer stays even if a partner's hand-in counts, so its mark can be reused."""
        if answer.student in self._gave_way and not answer.given.waiting:
            return answer.student not in self._elsewhere
        return answer.student in self

    def update(self, db: sqlite3.Connection) -> set[str]:
        """Catch up with what was collected. Returns whose work began or ceased to count."""
        if self._state == self._now(db):
            return set()
        course, lab, before = self._course, self._lab, self._gave_way
        teams, present = class_of(db, course.root, lab)[0].teams(lab), set(course.students(lab))
        self._folders = [course.folder("submitted", m, lab) for t in teams.values() for m in t]
        self._state, senders = self._now(db), counting(course, lab, teams)
        self._gave_way = {
            student for student in present if senders.get(student, student) != student
        }
        self._elsewhere = {
            student
            for student in present
            if self._section and not is_in(section_of(db, course, lab, student), self._section)
        }
        return before ^ self._gave_way

    def _now(self, db: sqlite3.Connection) -> object:
        rows = [db.execute(query, {"lab": self._lab}).fetchall() for query in SOURCES]
        return rows, [folder.exists() and folder.stat().st_mtime_ns for folder in self._folders]
