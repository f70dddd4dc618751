"""`cardlab init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from cardlab import course, terminal
from cardlab.commands.arguments import new_app

app = new_app()


@app.command()
def command(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Make a course folder. Never overwrites."""
    course.init(folder)
    terminal.say(f"Made a course in {folder}. Go there, and run `cardlab build`.")
