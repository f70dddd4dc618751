"""`cardlab collect --times`: times of handing in, from any sheet that has students and times."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from zoneinfo import available_timezones

from cardlab.bookkeeping import store_listed, stored_listed
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.attempts import Shelf
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.identity import Identities
from cardlab.gradebook.lateness import moment, read_timestamp, zones
from cardlab.lms.dates import read_times
from cardlab.lms.sheets import Row, Sheet, plain, read_sheet, tables

A_DATE = re.compile(r"\d+[./-]\d+[./-]\d+|\d:\d\d|\d\D+20\d\d\b")
ZONE = re.compile(r" ([A-Z]{3,5}|[A-Z]\w+/[\w/]+)$")
TIME_TITLE = re.compile(r"(?i)submi|hand|^time")


def in_zone(course: Course, zone: str | None) -> Course:
    """The course, but reading times in the zone of the LMS's files."""
    if zone and zone not in available_timezones():
        raise CardlabError(f"{zone!r} is no time zone; try --time-zone America/New_York.")
    changed = {"time_zone": zone} if zone else {}
    return replace(course, settings=course.settings.model_copy(update=changed))


def enter_times(
    course: Course,
    lab: str,
    path: Path,
    encoding: str | None = None,
    assignment: str | None = None,
) -> tuple[list[str], list[str]]:
    """Give hand-ins their times: all, or none. Returns the students, and notes on other rows."""
    lab = course.lab(lab)
    sheet = _of_assignment(read_sheet(path, encoding), assignment, lab)
    students = _students(course, lab, sheet)
    column = _time_column(sheet, students)
    readable = read_times(ZONE.sub("", row[column]) for row in sheet.rows)
    times: dict[str, datetime] = {}
    notes = sheet.notes
    for row in sheet.rows:
        text, student = row[column], students.get(row)
        time = readable.get(ZONE.sub("", text))
        if time and (zone := ZONE.search(text)):
            time = read_timestamp(f"{time}{zone[0]}", zones(course))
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
            said = stored_listed(course, lab, student)
            store_listed(course, lab, student, replace(said, class_due=None))
            stored.append(student)
    return stored, notes


def _of_assignment(sheet: Sheet, wanted: str | None, lab: str) -> Sheet:
    """Canvas's report of late work has rows for every assignment of the course."""
    for table in tables(sheet):
        if (column := table.column("assignmentname", "assignment")) is not None:
            titles = {row[column] for row in table.body} - {""}
            chosen = {title for title in titles if plain(title) == plain(wanted or lab)}
            if len(chosen := chosen or (set() if wanted else titles)) != 1:
                raise CardlabError(
                    f"{sheet.name} has times for {', '.join(map(repr, sorted(titles)))}; "
                    f"give the one that is {lab} as --assignment."
                )
            return replace(
                sheet, rows=(table.header, *(r for r in table.body if r[column] in chosen))
            )
    return sheet


def _students(course: Course, lab: str, sheet: Sheet) -> dict[Row, str]:
    """By the column that names most of them."""
    with open_gradebook(course) as book:
        known = Identities(course.root, book)

    def in_canvas(cell: str) -> str | None:
        """A column of Canvas's ids goes before one in which a number is also a user name."""
        return known.owners.get(f"canvas:{cell}")

    readings = [
        {row: known.in_lab(found, lab) for row in sheet.rows if (found := find(row[column]))}
        for find in (in_canvas, known.find)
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
