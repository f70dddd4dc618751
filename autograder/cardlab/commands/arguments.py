"""What the commands share: their arguments, and the course that they work in."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from typer import Argument, Option

from cardlab.course import Course

LabName = Annotated[str, Argument(metavar="LAB", help="A folder name in source/.")]
AnyLab = Annotated[str | None, Argument(metavar="[LAB]", help="One lab; by default, all.")]
Jobs = Annotated[int | None, Option(min=1, help="Processes at once; by default, one per core.")]
Section = Annotated[
    str | None, Option(metavar="NAME", help="Only this section of the roster, or `none`.")
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="For a CSV that is not UTF-8, such as cp1250."),
]


@contextmanager
def locked_course() -> Iterator[Course]:

    course = Course.find()
    with course.locked():
        yield course


def new_app() -> typer.Typer:
    """Each command's module has one of these, called `app`."""
    return typer.Typer(add_completion=False, rich_markup_mode=None, no_args_is_help=True)
