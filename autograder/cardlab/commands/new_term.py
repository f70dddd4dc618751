"""`cardlab new-term`."""

from typing import Annotated
from zoneinfo import ZoneInfo

from typer import Argument, Option

from cardlab import terminal
from cardlab.commands.arguments import new_app
from cardlab.course import ARCHIVE, Course, course_root
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.lateness import moment
from cardlab.settings import Settings
from cardlab.terminal import say
from cardlab.terms.archive import new_term
from cardlab.terms.carry_over import due_dates

app = new_app()

MOST_DAYS = 3660
LONGEST_LIST = 20


@app.command()
def command(
    name: Annotated[
        str, Argument(metavar="NAME", help="The term that has ended, such as 2026-autumn.")
    ],
    shift_days: Annotated[
        int,
        Option(
            metavar="N",
            min=-MOST_DAYS,
            max=MOST_DAYS,
            help="How much later the due dates fall. 364 is a year, on the same weekdays.",
        ),
    ],
) -> None:
    """Move the class into archive/NAME/, and shift the due dates for the next one."""
    root = course_root()
    with Course(root, Settings()).locked():
        plan = new_term(root, name, shift_days)
        say(f"The class is now in {ARCHIVE}/{name}/. Commands work there as they did here.", "bold")
        _list("These name students, so they moved there too:", plan.strays)
        _list("These may name a student, and are still here; check them:", plan.left, "yellow")
        _show_dates(Course.find(root))
    say("Extensions, and any comment that named a student, were removed from course.toml.")
    say("Labs and rubrics are as they were. Quizzes get a new secret, so run `cardlab quiz` again.")


def _list(title: str, paths: list[str], style: str = "") -> None:
    if paths:
        say(title, style)
        for path in paths[:LONGEST_LIST]:
            say(f"  {path}")
    if paths[LONGEST_LIST:]:
        say(f"  ... and {len(paths) - LONGEST_LIST} more")


def _show_dates(course: Course) -> None:
    settings, zone = course.settings, ZoneInfo(course.settings.time_zone)
    with open_gradebook(course, backup=False) as db:
        dates = due_dates(db)
    dates |= {name: moment(settings, lab.due) for name, lab in settings.labs.items() if lab.due}
    if dates:
        rows = ((lab, f"{due.astimezone(zone):%A %Y-%m-%d %H:%M}") for lab, due in dates.items())
        terminal.table(["Lab", f"Now due ({zone})"], sorted(rows))
