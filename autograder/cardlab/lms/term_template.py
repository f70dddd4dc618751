"""Which column of the LMS's sheet each lab goes in, when one upload holds the whole term."""

from collections.abc import Sequence

from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.lms.roster import Roster
from cardlab.lms.template import Column, assignments, called, find_column


def find_columns(
    course: Course, roster: Roster, labs: list[str], given: Sequence[str]
) -> dict[str, Column]:
    """`given` has texts such as "lab1_cards=Homework 1". Without a name, the lab is left out."""
    sheet, wanted = roster.table.sheet.name, _wanted(course, given)
    if roster.kind == "Moodle":
        raise CardlabError(
            f"{sheet} is the worksheet of one Moodle assignment; export each lab onto its own "
            "worksheet, or leave out --template for a plain CSV of the term."
        )
    titles, problems = assignments(roster), []
    if not titles:
        find_column(roster, None, labs[0])  # It says what is wrong with the sheet.
    places: dict[int, str] = {}
    for lab in (lab for lab in labs if wanted.get(lab) != ""):
        found, name = called(roster, wanted.get(lab, lab)), wanted.get(lab, lab)
        if not found:
            problems.append(f"{lab}: no column is called {name!r}")
        elif len(found) > 1:
            problems.append(f"{lab}: it could be {' or '.join(repr(titles[c]) for c in found)}")
        elif places.setdefault(found[0], lab) != lab:
            problems.append(f"{lab}: {titles[found[0]]!r} is the column of {places[found[0]]}")
    if problems:
        lab, lines = problems[0].partition(":")[0], "".join(f"  {line}\n" for line in problems)
        raise CardlabError(
            f"Nothing was written, as not every lab has one column of its own in {sheet}:\n{lines}"
            f'Name each with --column "{lab}=NAME", or leave it out with --column {lab}=\n'
            f"The sheet has {', '.join(map(repr, titles.values()))}."
        )
    if not places:
        raise CardlabError("Every graded lab is left out; give --column a name after LAB=.")
    return {lab: find_column(roster, titles[place], lab) for place, lab in places.items()}


def _wanted(course: Course, given: Sequence[str]) -> dict[str, str]:
    wanted: dict[str, str] = {}
    for text in given:
        lab, equals, name = (part.strip() for part in text.partition("="))
        if not equals:
            raise CardlabError(f'With --all, --column names the lab too: --column "LAB={text}".')
        if wanted.setdefault(course.lab(lab), name) != name:
            raise CardlabError(f"--column gives {lab} two columns; leave out one.")
    return wanted
