"""`cardlab handout`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cardlab import terminal
from cardlab.commands.arguments import locked_course, new_app
from cardlab.publishing import handout

app = new_app()


@app.command()
def command(
    output: Annotated[Path, Option("--output", "-o", metavar="ZIP", help="The zip to write.")],
    lab: Annotated[list[str] | None, Option(help="Only this lab; may be repeated.")] = None,
) -> None:
    """Pack the lessons, the released labs and cardkit for students."""
    with locked_course() as course:
        handout.write_handout(course, lab or [], output)
    terminal.say(f"✓ Wrote {output}. No solution or hidden test was found in it.")
