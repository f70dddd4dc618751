"""`cardlab new-lab`."""

import re
from importlib import resources
from typing import Annotated

from typer import Argument

from cardlab import files
from cardlab.commands.arguments import locked_course, new_app
from cardlab.errors import CardlabError
from cardlab.terminal import say

app = new_app()

IN_A_HANDOUT = ("lessons", "cardkit")  # folders that lie beside the labs there


@app.command()
def command(name: Annotated[str, Argument(metavar="NAME", help="Such as lab6_war.")]) -> None:
    """Start a lab with a working step, hint, check and hidden test."""
    if not re.fullmatch(r"[^\W_][\w-]{0,59}", name) or name.lower() in IN_A_HANDOUT:
        raise CardlabError(
            f"{name!r} will not do as a lab's name. Use up to 60 letters, digits, _ and -, as in "
            f"lab6_war, and not {' or '.join(IN_A_HANDOUT)}."
        )
    path = f"source/{name}/1_start.ipynb"
    with locked_course() as course:
        for other in (course.root / "source").glob("*"):
            if other.name.casefold() == name.casefold():
                raise CardlabError(f"source/{other.name} exists already; choose another name.")
        start = resources.files("cardlab.authoring").joinpath("new_lab.ipynb")
        files.write(course.root / path, start.read_bytes())
    say(f"Wrote {path}, with a step, its hints, a check and a hidden test.")
    say(f"Make it your own in JupyterLab, then run `cardlab build {name}`.")
