"""`cardlab init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cardlab import adopt, course
from cardlab.commands.arguments import new_app
from cardlab.terminal import say
from cardlab.upgrading import shipped

app = new_app()


@app.command()
def command(
    folder: Annotated[Path, Argument(metavar="DIR")],
    lab: Annotated[
        list[str] | None, Option(metavar="NAME", help="Add just this lab of ours, to any course.")
    ] = None,
) -> None:
    """Make a course folder, or adopt an nbgrader course. Never overwrites."""
    adopting = adopt.is_course(folder) and not (folder / "course.toml").exists()
    if lab:
        added = adopt.add_labs(folder, lab)
        shipped.note_added(folder, added)
        say(f"Added to {folder}: {', '.join(added)}.")
    elif adopting:
        course.copy_parts(["course.toml"], folder)
        say(f"Added course.toml to {folder}, and changed nothing else.")
    else:
        course.init(folder)
        shipped.note_added(folder, course.TEMPLATE_PARTS)
        say(f"Made a course in {folder}.")
    if not adopting:
        say("Go there, and run `cardlab build`.")
        return
    adopted = course.Course.find(folder)
    for title, lines in {"Found": adopt.findings(adopted), "To do": adopt.advice(adopted)}.items():
        say(f"\n{title}", "bold")
        for line in lines:
            say(f"- {line}")
