"""`cardlab gradescope`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cardlab.commands.arguments import LabName, locked_course, new_app
from cardlab.model import Lab
from cardlab.publishing.gradescope import write_autograder
from cardlab.terminal import say
from cardlab.text import points

app = new_app()


@app.command()
def command(
    lab: LabName,
    output: Annotated[Path, Option("-o", "--output", metavar="ZIP", help="The zip to write.")],
    extra: Annotated[
        list[str] | None, Option("--with", metavar="LIBRARY", help="One more to install.")
    ] = None,
) -> None:
    """Pack an autograder for Gradescope."""
    with locked_course() as course:
        packed = write_autograder(course, course.lab(lab), output, extra or ())
    say(f"Wrote {output}. It holds the solutions and hidden tests: keep it from students.")
    _say_outline(packed)


def _say_outline(lab: Lab) -> None:
    tests = [cell for master in lab.masters for cell in master.having("test")]
    say(f"Autograder points: {points(sum(cell.points for cell in tests))}")
    for master in lab.masters:
        for cell in master.having("manual"):
            say(f"To grade by hand: {master.name}: {cell.name}, {points(cell.points)} points")
