"""`cardlab collect`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cardlab.commands.arguments import LabName, locked_course, new_app
from cardlab.lms import collect, messages

app = new_app()


@app.command()
def command(
    lab: LabName,
    source: Annotated[Path, Argument(metavar="ZIP_OR_FOLDER", help="The LMS's download.")],
    roster: Annotated[
        Path | None, Option(metavar="SHEET", help="The LMS's sheet of students, as CSV.")
    ] = None,
) -> None:
    """File an LMS's download under submitted/."""
    with locked_course() as course:
        messages.tell_collected(collect.collect(course, lab, source, roster))
