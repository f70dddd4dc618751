"""`cardlab formgrader`."""

import typer

from cardlab.commands.arguments import AnyLab, new_app
from cardlab.course import Course
from cardlab.formgrader import serve
from cardlab.gradebook.db import open_gradebook

app = new_app()


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def command(context: typer.Context, lab: AnyLab = None) -> None:
    """Mark written answers in nbgrader's Formgrader. Other options go to Jupyter."""
    course, options = Course.find(), context.args
    if lab and lab.startswith("-"):
        options, lab = [lab, *options], None
    name = course.lab(lab) if lab else None
    _back_up(course)
    serve(course.root, name, options)
    _back_up(course)


def _back_up(course: Course) -> None:
    with open_gradebook(course):  # opening it renews the backup
        pass
