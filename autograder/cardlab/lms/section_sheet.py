"""`cardlab collect --sections`: a sheet of sections, where the roster has none."""

from pathlib import Path

from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.sections import store_sections
from cardlab.lms.directory import Directory
from cardlab.lms.roster import SECTION, read_roster
from cardlab.text import count


def enter_sections(course: Course, lab: str, path: Path, encoding: str | None = None) -> list[str]:
    """Returns notes. Students whom the sheet lacks keep their section."""
    roster = read_roster(path, course.lab(lab), encoding)
    # Moodle's list of participants calls them groups.
    if not (sections := roster.sections(*SECTION, "groups", "group", "gruppen")):
        raise CardlabError(f"{path.name} has no column called Section; add one.")
    with open_gradebook(course) as book, book:
        students = Directory(course, book).match(sections)
        if not students:
            raise CardlabError(
                f"{path.name} names no student of this course; collect with a --roster first, "
                "and give a column of the same user names or addresses."
            )
        store_sections(book, {student: sections[person] for person, student in students.items()})
    notes = [f"{path.name} gave the section of {count(len(students), 'student')}."]
    if unknown := [p.name or p.wanted_id for p in sections if p not in students]:
        notes.append(f"Not students of this course: {', '.join(unknown)}.")
    return notes + roster.table.sheet.notes
