"""`cardlab export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cardlab.commands import messages
from cardlab.commands.arguments import Encoding, locked_course, new_app
from cardlab.commands.late_days import carry_through
from cardlab.errors import CardlabError
from cardlab.lms import export
from cardlab.terminal import say

app = new_app()


@app.command()
def command(
    lab: Annotated[str | None, Argument(metavar="[LAB]", help="A folder name in source/.")] = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The CSV to write.")
    ] = ...,  # type: ignore[assignment]
    template: Annotated[
        Path | None, Option(metavar="SHEET", help="The LMS's sheet, to fill in: CSV or .xlsx.")
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="The sheet's column to fill. With --all, LAB=NAME for each."),
    ] = None,
    partial: Annotated[
        bool, Option("--partial", help="Where grading is unfinished, give the points so far.")
    ] = False,
    feedback: Annotated[
        Path | None, Option(metavar="ZIP", help="Also pack the feedback, under the LMS's names.")
    ] = None,
    every_lab: Annotated[
        bool, Option("--all", help="In place of LAB: a column for each lab that has been graded.")
    ] = False,
    details: Annotated[
        bool, Option("--details", help="Add a column for each test and question.")
    ] = False,
    missing_as_zero: Annotated[
        bool, Option("--missing-as-zero", help="Give 0 to those on the roster with no hand-in.")
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Write the scores as a CSV, or into the LMS's own sheet."""
    if every_lab == bool(lab):
        raise CardlabError("Name one lab, or give --all for the whole term, but not both.")
    if every_lab and (details or feedback):
        raise CardlabError("--details and --feedback are for one lab; name it in place of --all.")
    columns = [column] if isinstance(column, str) else column or []  # a program may give one name
    if lab and len(columns) > 1:
        raise CardlabError("One lab goes in one column; give --column once.")
    with locked_course() as course:
        notes = carry_through(course)
        if lab:
            own = columns[0] if columns else None
            options = template, own, partial, feedback, details, missing_as_zero, encoding
            reports = {lab: export.export(course, lab, output, *options)}
        else:
            reports = export.export_all(
                course, output, partial, missing_as_zero, template, columns, encoding
            )
    for name, done in reports.items():
        if every_lab:
            say(f"{name}:", "bold")
        messages.tell_exported(done)
    messages.tell_notes(notes)
