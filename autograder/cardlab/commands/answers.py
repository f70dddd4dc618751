"""`cardlab answers`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cardlab.commands.arguments import LabName, locked_course, new_app
from cardlab.marking.code import write_answers
from cardlab.terminal import say
from cardlab.text import count

app = new_app()


@app.command()
def command(
    lab: LabName,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")],
) -> None:
    """Write each student's code as one file, for a similarity checker."""
    with locked_course() as course:
        written, remarks = write_answers(course, lab, output)
    say(f"Wrote the code of {count(written, 'student')} to {output / 'students'}.", "bold")
    say(f"The code that everyone was given is in {output / 'given'}.")
    for student, remark in remarks.items():
        say(f"{student}: {remark}", "yellow")
    say("Honest answers to a small exercise are much alike: a high score proves nothing.")
