"""`cardlab collect --times`: times of handing in, from any sheet that has students and times."""

import re
from collections import Counter
from datetime import datetime
from pathlib import Path

from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.lateness import moment, read_timestamp, zones
from cardlab.lms.attempts import Shelf
from cardlab.lms.dates import read_times
from cardlab.lms.directory import Directory
from cardlab.lms.people import account, folded
from cardlab.lms.sheets import Row, Sheet, read_sheet

A_DATE = re.compile(r"\d+[./-]\d+[./-]\d+|\d:\d\d|\d\D+20\d\d\b")
TIME_TITLE = re.compile(r"(?i)submi|hand|^time")


def enter_times(course: Course, lab: str, path: Path) -> tuple[list[str], list[str]]:
    """Give hand-ins their times: all, or none. Returns the students, and notes on other rows."""
    lab, sheet = course.lab(lab), read_sheet(path)
    students = _students(course, sheet)
    column = _time_column(sheet, students)
    readable = read_times(row[column] for row in sheet.rows)
    times: dict[str, datetime] = {}
    notes = []
    for row in sheet.rows:
        text, student = row[column], students.get(row)
        time = readable.get(text)
        if time is None and re.search(r":\d\d.* [A-Z]", text):  # ends in a zone
            time = read_timestamp(text, zones(course))
        if student and text.strip("-") and not time:
            raise CardlabError(
                f"Line {row.line} of {sheet.name} has {text!r}, which is not one certain time, so "
                "no time was stored; write it as 2027-03-02 23:59."
            )
        if time and student and course.folder("submitted", student, lab).is_dir():
            # Of several attempts the newest counts.
            times[student] = max(time := moment(course.settings, time), times.get(student, time))
        elif time:
            notes.append(f"Line {row.line} of {sheet.name} names nobody who has handed in {lab}.")
    stored = []
    for student, time in times.items():
        shelf = Shelf(course, student, lab)
        if any(time == other.time for other in shelf.labels()[1:]):
            notes.append(f"{student}: that time belongs to an earlier attempt; give the newest's.")
        else:
            shelf.set_time(time)
            stored.append(student)
    return stored, notes


def _students(course: Course, sheet: Sheet) -> dict[Row, str]:
    """By the column that names most of them: by id, user name, address, or a name that one has."""
    with open_gradebook(course) as book:
        directory = Directory(course, book)
    uses = Counter(map(folded, directory.names.values()))
    names = {folded(n): s for s, n in directory.names.items() if n and uses[folded(n)] == 1}

    def by_id(cell: str) -> str | None:
        cell = re.sub(r"^#|^(\d+)\.0$", r"\1", cell)
        return directory.owners.get(f"canvas:{cell}") or directory.owners.get(account(cell))

    def by_name(cell: str) -> str | None:
        return by_id(cell) or names.get(folded(cell))

    readings = [
        {row: student for row in sheet.rows if (student := find(row[column]))}
        for find in (by_id, by_name)
        for column in range(max((len(row.cells) for row in sheet.rows), default=0))
    ]
    if best := max(readings, key=lambda found: len(set(found.values())), default={}):
        return best
    raise CardlabError(
        f"{sheet.name} names no student of this course; collect the hand-ins first, and give a "
        "column of ids, user names or email addresses."
    )


def _time_column(sheet: Sheet, students: dict[Row, str]) -> int:
    found = {c for row in students for c in range(len(row.cells)) if A_DATE.search(row[c])}
    above = sheet.rows[: sheet.rows.index(next(iter(students)))]
    titled = {c for row in above for c in found if TIME_TITLE.search(row[c])}
    if len(columns := titled or found) != 1:
        raise CardlabError(
            f"{sheet.name} has {'several columns' if found else 'no column'} of times; "
            "give one, headed Submitted, with times such as 2027-03-02 23:59."
        )
    return columns.pop()
