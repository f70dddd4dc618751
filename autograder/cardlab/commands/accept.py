"""`cardlab accept`."""

import getpass
from typing import Annotated

from typer import Option

from cardlab.commands.arguments import LabName, locked_course, new_app
from cardlab.commands.late_days import carry_through
from cardlab.commands.messages import tell_notes
from cardlab.gradebook.accept import accept, reopen
from cardlab.gradebook.identity import student_id
from cardlab.publishing.report import renew_report
from cardlab.terminal import say
from cardlab.text import count, points

app = new_app()


@app.command()
def command(
    lab: LabName,
    student: Annotated[str, Option(metavar="ID", help="The student who needs attention.")],
    undo: Annotated[bool, Option("--undo", help="Take an acceptance back.")] = False,
) -> None:
    """Accept the current score of a hand-in that needs attention."""
    with locked_course() as course:
        student = student_id(course, course.lab(lab), student)
        settled: tuple[str, ...] = ()
        if undo:
            now = reopen(course, lab, student, getpass.getuser())
        else:
            settled, now = accept(course, lab, student, getpass.getuser())
        renew_report(course, course.lab(lab))
        notes = carry_through(course)
    for reason in settled:
        say(f"Accepted: {reason}")
    for reason in now.attention:
        say(f"Needs attention again: {reason}")
    if not (settled or undo):
        say(f"{student} needs no attention, so nothing was changed.")
    rest = f", with {count(now.waiting, 'answer')} still to mark" if now.waiting else ""
    say(f"{student} has {points(now.total)} of {points(now.maximum)}{rest}.")
    if settled:
        say(f"To take this back: cardlab accept {lab} --student {student} --undo")
    tell_notes(notes)
