"""`cardlab keep`."""

import getpass
from typing import Annotated

from typer import Option

from cardlab.commands.arguments import LabName, locked_course, new_app
from cardlab.commands.late_days import carry_through
from cardlab.commands.messages import tell_choices, tell_notes
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.groups import senders_for
from cardlab.gradebook.identity import student_id
from cardlab.gradebook.update import grade_class, refresh
from cardlab.lms.choices import choices, keep
from cardlab.model import Choice, Standing
from cardlab.publishing.report import renew_report
from cardlab.terminal import say

app = new_app()


@app.command()
def command(
    lab: LabName,
    student: Annotated[
        list[str] | None, Option(metavar="ID", help="The student; may be repeated.")
    ] = None,
    hand_in: Annotated[
        str | None, Option(metavar="WHICH", help="The one to count: first, last or a number.")
    ] = None,
) -> None:
    """List late hand-ins that score below an earlier one, or choose which one counts."""
    if hand_in and not student:
        raise CardlabError("Say whose hand-in that is, with --student ID.")
    with locked_course() as course:
        name = course.lab(lab)
        students = [student_id(course, name, text) for text in student or ()]
        if hand_in:
            keep(course, name, students, hand_in, getpass.getuser())
        notes = carry_through(course)
        if students:
            found = _graded(course, name, students)
        else:
            graded, standings = refresh(course, name)
            found = choices(course, graded, standings, grade=True)
            if stale := ", ".join(now.student for now in standings if now.stale):
                notes.append(f"Left out until you run `cardlab grade {name}`: {stale}.")
        renew_report(course, name)
    if not found:
        nobody = "No late hand-in scores below an earlier one."
        say("There is only one hand-in, so nothing to choose." if students else nobody)
    tell_choices(name, found)
    if hand_in:
        say("If you have returned this grade, export it again.")
    tell_notes(notes)


def _graded(course: Course, lab: str, students: list[str]) -> list[Choice]:
    """All of these students' hand-ins, graded as they are now."""
    standings: list[Standing] = []
    senders = senders_for(course, lab, students)
    graded = grade_class(course, lab, senders, lambda now, *_: standings.append(now))
    return choices(course, graded, standings, grade=True, every=True)
