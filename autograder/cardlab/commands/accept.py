"""`cardlab accept`."""

import getpass
from typing import Annotated

from typer import Option

from cardlab.commands.arguments import LabName, locked_course, new_app
from cardlab.gradebook.accept import accept
from cardlab.gradebook.identity import student_id
from cardlab.terminal import say
from cardlab.text import count, points

app = new_app()


@app.command()
def command(
    lab: LabName,
    student: Annotated[str, Option(metavar="ID", help="The student who needs attention.")],
) -> None:
    """Make a doubtful hand-in's points so far final."""
    with locked_course() as course:
        student = student_id(course, course.lab(lab), student)
        settled, now = accept(course, lab, student, getpass.getuser())
    for reason in settled:
        say(f"Settled: {reason}")
    if not settled:
        say(f"{student} needs no attention, so nothing was changed.")
    rest = f", with {count(now.waiting, 'answer')} still to mark" if now.waiting else ""
    say(f"{student} has {points(now.total)} of {points(now.maximum)}{rest}.")
