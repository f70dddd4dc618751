"""`cardlab mark`."""

import getpass
from typing import Annotated

import typer
from typer import Option

from cardlab.commands.arguments import LabName, Section, new_app
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.fingerprints import lab_fingerprint
from cardlab.marking.actions import Marking
from cardlab.marking.server import serve
from cardlab.terminal import say

app = new_app()


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def command(
    context: typer.Context,
    lab: LabName,
    marker: Annotated[
        str | None, Option("--as", metavar="NAME", help="Who marks; by default, your login.")
    ] = None,
    hide_names: Annotated[bool, Option("--hide-names", help="Start with names hidden.")] = False,
    section: Section = None,
) -> None:
    """Mark written answers, one question at a time.

    Other options, such as --port and --no-browser, go to Jupyter.
    """
    course = Course.find()
    name = course.lab(lab)
    marking = Marking(course, name, marker or getpass.getuser(), hide_names, section)
    if marking.answers.stored.fingerprint != lab_fingerprint(course, name):
        raise CardlabError(
            f"source/{name}/ changed after grading; run `cardlab grade {name}` first."
        )
    say(f"Opening {name} in your browser. Press Ctrl-C here when you have finished.", "bold")
    serve(marking, context.args)
