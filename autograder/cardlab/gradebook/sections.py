"""The sections that a roster puts students in."""

import re
import sqlite3
from collections.abc import Mapping

from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.identity import class_of

NONE = "none"  # what the instructor calls the students who are in no section


def store_sections(db: sqlite3.Connection, sections: Mapping[str, str]) -> None:
    db.executemany("INSERT OR REPLACE INTO cardlab_section VALUES (?, ?)", sections.items())


def section_of(db: sqlite3.Connection, course: Course, lab: str, student: str) -> str:
    """A group has that of its first member, so that only one marker gets its work."""
    known, groups = class_of(db, course.root, lab)
    query = "SELECT section FROM cardlab_section WHERE student = ? AND section > ''"
    ids = (own for member in groups.get(student, [student]) for own in known.ids(member))
    return next((str(row[0]) for own in ids for row in db.execute(query, [own])), "")


def checked_section(db: sqlite3.Connection, wanted: str) -> str:
    query = "SELECT DISTINCT section FROM cardlab_section WHERE section > '' ORDER BY section"
    known = [section for (section,) in db.execute(query)]
    if not known:
        raise CardlabError(
            "No section is known; give a sheet with a Section column to "
            "`cardlab collect LAB --sections SHEET`."
        )
    if not any(is_in(section, wanted) for section in [*known, ""]):
        names = ", ".join(map(repr, known))
        raise CardlabError(f"There is no section {wanted!r}; give one of {names}, or {NONE}.")
    return wanted


def is_in(section: str, wanted: str) -> bool:
    """Canvas writes a student's several sections as "Lab A and Lecture 1"."""
    name = re.escape(" ".join(wanted.split()))
    return bool(re.search(rf"(?i)(^|, | and ){name}($|,| and )", section or NONE))
