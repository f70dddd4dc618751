"""`cardlab marks`."""

import getpass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cardlab.commands.arguments import Encoding, LabName, Section, locked_course, new_app
from cardlab.course import Course
from cardlab.gradebook.db import open_gradebook, stored_lab
from cardlab.gradebook.identity import student_id
from cardlab.gradebook.marks import changes
from cardlab.gradebook.questions import questions
from cardlab.lms.sheets import read_sheet
from cardlab.marking.history import in_words
from cardlab.marking.sheets import export_sheet, import_sheet
from cardlab.publishing.report import renew_report
from cardlab.terminal import say, table
from cardlab.text import count

app = new_app()


@app.callback()
def command() -> None:
    """Send written answers to helpers as a sheet, and take their marks back."""


@app.command("export")
def export(
    lab: LabName,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="An .xlsx or a .csv.")],
    share: Annotated[str, Option(metavar="2/4", help="One helper's part: here, 2 of 4.")] = "1/1",
    hide_names: Annotated[bool, Option("--hide-names", help="Leave out students' ids.")] = False,
    section: Section = None,
) -> None:
    """Write a row for each unmarked answer."""
    with locked_course() as course:
        written = export_sheet(course, course.lab(lab), output, share, hide_names, section)
    say(f"Wrote {count(written, 'unmarked answer')} to {output}.", "bold")
    if written:
        say("It holds the marking guide too, so keep it from students.")
        say(f"Fill in score and comment, then: cardlab marks import {lab} {output}")


@app.command("import")
def take_back(
    lab: LabName,
    file: Annotated[Path, Argument(metavar="FILE", help="The sheet, filled in.")],
    marker: Annotated[
        str | None, Option("--as", metavar="NAME", help="Who marked it; by default, your login.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Import a sheet's marks. If any row is wrong, nothing is imported."""
    with locked_course() as course:
        who = marker or getpass.getuser()
        new, known, empty = import_sheet(course, course.lab(lab), file, who, encoding)
        renew_report(course, course.lab(lab))
    say(f"Imported {count(new, 'mark')}.", "bold")
    if known:
        say(f"Already in the gradebook: {count(known, 'mark')}.")
    if empty:
        say(f"Left empty in the sheet: {count(empty, 'row')}.")
    for note in read_sheet(file, encoding).notes:
        say(note, "yellow")


@app.command()
def history(
    lab: LabName,
    student: Annotated[str | None, Option(metavar="ID", help="Only this student.")] = None,
) -> None:
    """List who changed which mark, when, and from what."""
    course = Course.find()
    student = student and student_id(course, course.lab(lab), student)
    with open_gradebook(course) as db:
        made = changes(db, course.lab(lab), **({"student": student} if student else {}))
        stored = stored_lab(db, course.lab(lab))[0]
    tests = {q.id for q in questions(stored).values() if q.is_test} if stored else ()
    rows = ((c.student or "everyone", c.question or c.kind, *in_words(c, tests)) for c in made)
    table(["Student", "What", "When", "Who", "Before", "After"], rows)
