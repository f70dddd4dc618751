"""`cardlab collect --groups`: who worked together, from Canvas's group sheet or a list."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.identity import NAMED
from cardlab.lms.directory import Directory
from cardlab.lms.groups import store_members
from cardlab.lms.roster import find_roster
from cardlab.lms.sheets import Row, Sheet, plain, read_sheet, tables
from cardlab.text import count

GROUP = ("groupname", "group", "groups", "team", "teamname", "pair", "gruppe")
MEMBER = re.compile(r"(student|member|partner|name|username|id|email)s?\d*")

Places = list[tuple[Row, str, str]]  # each a row, a group's name, and a member


def enter_groups(course: Course, lab: str, path: Path, encoding: str | None = None) -> list[str]:
    """Replace the groups that were given for this lab, or leave all as it was. Returns notes."""
    lab, sheet = course.lab(lab), read_sheet(path, encoding)
    with open_gradebook(course) as book, book:
        directory = Directory(course, book)
        groups: dict[str, list[str]] = defaultdict(list)
        seen: dict[str, str] = {}
        places = _places(sheet, lab, directory)
        _require_one_spelling(sheet, places)
        for row, group, student in places:
            if (student := directory.person(student)) not in seen:
                groups[seen.setdefault(student, group)].append(student)
            elif seen[student] != group:
                raise CardlabError(
                    f"Line {row.line} of {sheet.name} puts {student} in a second group, so no "
                    "group was stored; give each student one."
                )
        if not groups:
            raise CardlabError(
                f"{sheet.name} names no group. To drop all groups, give a sheet with one student."
            )
        gone = "DELETE FROM cardlab_member WHERE lab = ? AND team LIKE ?"
        book.execute(gone, [lab, f"{NAMED}%"])
        for group, members in groups.items():
            store_members(book, lab, NAMED + group, members)
    said = f"{sheet.name} gave {count(len(groups), 'group')}, with {count(len(seen), 'student')}."
    return [said, *sheet.notes]


def _require_one_spelling(sheet: Sheet, places: Places) -> None:
    """Either "Red" and "red" are one group, or two; a wrong guess would cost somebody a grade."""
    spellings: dict[str, str] = {}
    for row, group, _ in places:
        loose = "".join(unicodedata.normalize("NFKC", group).casefold().split()).rstrip(".")
        if (first := spellings.setdefault(loose, group)) != group:
            raise CardlabError(
                f"Line {row.line} of {sheet.name} has the group {group!r}, and an earlier line "
                f"has {first!r}, so no group was stored; copy one name over the other, or give "
                "them clearly different names."
            )


def _places(sheet: Sheet, lab: str, directory: Directory) -> Places:
    for table in tables(sheet):
        group = table.column(*GROUP)
        members = [c for c in table.columns if MEMBER.fullmatch(plain(table.header[c]))]
        roster = find_roster(table, lab) if group is not None else None
        if roster:
            people = list(dict.fromkeys(roster.people.values()))
            # An LMS's sheet may bring students whom we have not met. In a typed one, it is a typo.
            typed = roster.kind == "class list"
            students = directory.match(people) if typed else directory.meet(people)
            return [
                (
                    row,
                    row[group],
                    students.get(person) or _find(sheet, row, person.wanted_id, directory),
                )
                for row, person in roster.people.items()
                if row[group]
            ]
        if members:
            # Beside a single column of students, and none of groups, the others are partners.
            alone = group is None and len(members) == 1
            return _named(sheet, table.body, group, table.columns if alone else members, directory)
    widest = max((len(row.cells) for row in sheet.rows), default=0)
    return _named(sheet, sheet.rows, None, range(widest), directory)


def _named(
    sheet: Sheet, rows: tuple[Row, ...], group: int | None, columns: Sequence[int], known: Directory
) -> Places:
    """Without a column of groups, each row is one."""
    named = ((row, str(row.line) if group is None else row[group]) for row in rows)
    return [
        (row, name, _find(sheet, row, row[column], known))
        for row, name in named
        for column in columns
        if name and row[column]
    ]


def _find(sheet: Sheet, row: Row, cell: str, known: Directory) -> str:
    if student := known.find(cell):
        return student
    raise CardlabError(
        f"Line {row.line} of {sheet.name} has {cell!r}, which does not name one student of this "
        "course, so no group was stored; use their user name or address, and collect with a "
        "--roster that has them."
    )
