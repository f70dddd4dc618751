"""`cardlab collect`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cardlab.commands.arguments import LabName, locked_course, new_app
from cardlab.commands.messages import tell_collected
from cardlab.errors import CardlabError
from cardlab.lms.collect import collect
from cardlab.lms.times import enter_times
from cardlab.terminal import say
from cardlab.text import count

app = new_app()


@app.command()
def command(
    lab: LabName,
    source: Annotated[
        Path | None, Argument(metavar="[ZIP_OR_FOLDER]", help="The LMS's download.")
    ] = None,
    roster: Annotated[
        Path | None, Option(metavar="SHEET", help="The LMS's sheet of students: CSV or .xlsx.")
    ] = None,
    times: Annotated[
        Path | None, Option(metavar="SHEET", help="Students, and when each handed in.")
    ] = None,
) -> None:
    """File an LMS's download under submitted/."""
    if not source and (roster or not times):
        raise CardlabError("Name the LMS's download after the lab; only --times works without it.")
    with locked_course() as course:
        if source:
            tell_collected(collect(course, lab, source, roster))
        if times:
            stored, notes = enter_times(course, lab, times)
            say(f"{times.name} gave the time of {count(len(stored), 'hand-in')}.", "bold")
            for note in notes:
                say(note, "yellow")
        say(f"Next: cardlab grade {course.lab(lab)}")
