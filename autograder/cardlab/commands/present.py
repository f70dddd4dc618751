"""`cardlab present`."""

from typing import Annotated

import typer
from typer import Argument, Option

from cardlab.commands.arguments import new_app
from cardlab.course import Course
from cardlab.publishing.present import present

app = new_app()


@app.command()
def command(
    lesson: Annotated[str, Argument(metavar="LESSON", help="Its number, name or path.")],
    options: Annotated[list[str] | None, Argument(metavar="[-- JUPYTERLAB OPTIONS]")] = None,
    dark: Annotated[bool, Option("--dark", help="Use the dark theme.")] = False,
) -> None:
    """Show a lesson as slides, with live widgets."""
    raise typer.Exit(present(Course.find().root, lesson, dark, options or []))
