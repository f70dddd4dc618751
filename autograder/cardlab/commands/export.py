"""`cardlab export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cardlab.commands.arguments import LabName, locked_course, new_app
from cardlab.lms import export, messages

app = new_app()


@app.command()
def command(
    lab: LabName,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The CSV to write.")],
    template: Annotated[
        Path | None, Option(metavar="SHEET", help="Canvas's or Moodle's sheet, to fill in.")
    ] = None,
    column: Annotated[str | None, Option(metavar="NAME", help="Canvas's assignment.")] = None,
    partial: Annotated[
        bool, Option("--partial", help="Where grading is unfinished, give the points so far.")
    ] = False,
    feedback: Annotated[
        Path | None, Option(metavar="ZIP", help="Also pack the feedback, under the LMS's names.")
    ] = None,
) -> None:
    """Write the scores as a CSV, or into the LMS's own sheet."""
    with locked_course() as course:
        done = export.export(course, lab, output, template, column, partial, feedback)
    messages.tell_exported(done)
