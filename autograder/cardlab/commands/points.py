"""`cardlab points`."""

from pathlib import Path
from textwrap import shorten
from typing import Annotated

from typer import Option

from cardlab import files
from cardlab.authoring.masters import compile_lab
from cardlab.authoring.points import Points, points_of, scaled, write_points
from cardlab.commands.arguments import AnyLab, locked_course, new_app
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.marks import question_ids, slots
from cardlab.gradebook.questions import read_points
from cardlab.lms.sheets import as_csv, as_text
from cardlab.model import Lab
from cardlab.publishing.build import compiled_labs
from cardlab.publishing.points_sheet import HEADER, read_table, rows
from cardlab.terminal import say, table
from cardlab.text import count, points

app = new_app()


@app.command()
def command(
    lab: AnyLab = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write the table as a .csv.")
    ] = None,
    sheet: Annotated[
        Path | None, Option("--from", metavar="FILE", help="Take the points from such a table.")
    ] = None,
    total: Annotated[str | None, Option(metavar="N", help="Scale the lab to this total.")] = None,
    force: Annotated[
        bool, Option("--force", help="Go ahead even if answers must be marked again.")
    ] = False,
) -> None:
    """Show or change a lab's points, as one table."""
    if not lab and (output or sheet or total):
        raise CardlabError("Name the lab too, as in `cardlab points LAB --total 50`.")
    if output and output.suffix.lower() != ".csv":
        raise CardlabError(f"{output} is not a name for a CSV file; try -o points.csv.")
    goal = None if total is None else read_points(total)
    if total is not None and not (goal and goal > 0):
        raise CardlabError(f"{total!r} will not do as a total; give a number such as 50 or 12.5.")
    with locked_course() as found:
        # Without the labs' settings, since an interview's points are set there and not in source/.
        course = Course(found.root, found.settings.model_copy(update={"labs": {}}))
        labs = compiled_labs(course, lab)
        if sheet or goal:
            wanted = read_table(sheet, labs[0]) if sheet else points_of(labs[0])
            _change(course, labs[0], scaled(wanted, goal) if goal else wanted, force)
        elif not output:
            _show(labs)
        if output:
            _write(compile_lab(course, labs[0].name) if sheet or goal else labs[0], output)


def _show(labs: list[Lab]) -> None:
    for lab in labs:
        table(HEADER, rows(lab))
        say(f"{lab.name}: {points(lab.points)} points\n", "bold")


def _write(lab: Lab, output: Path) -> None:
    files.write(output, as_csv([HEADER, *(map(as_text, row) for row in rows(lab))]))
    say(f"Wrote {output}. Change its points, then: cardlab points {lab.name} --from {output}")


def _change(course: Course, lab: Lab, wanted: Points, force: bool) -> None:
    now = points_of(lab)
    changed = {place: worth for place, worth in wanted.items() if worth != now[place]}
    if not changed:
        say(f"Nothing to change: {lab.name} has those points already, {points(lab.points)} in all.")
        return
    if (marked := _marked(course, lab, changed)) and not force:
        raise CardlabError(
            f"Nothing was changed, since {count(marked, 'mark')} given by hand would have to be "
            "given again. Add --force to accept that. For another total in the LMS alone, use "
            "`cardlab export --template`, which scales the scores."
        )
    shelf, to_check = write_points(course.root, lab, changed)
    say(
        f"Changed {count(len(changed), 'cell')}: {lab.name} now has "
        f"{points(sum(wanted.values()))} points, and had {points(lab.points)}.",
        "bold",
    )
    if to_check:
        say("Check whether these lines still give the right points:", "yellow")
        for line in to_check:
            say(f"  {shorten(line, 160)}")
    say(f"The notebooks as they were are in {shelf}.")
    say("Reload any of them that you have open, and run `cardlab build`.")


def _marked(course: Course, lab: Lab, changed: Points) -> int:
    """How many marks people have given in these cells."""
    if not (course.root / "gradebook.db").exists():
        return 0
    ids = question_ids(lab)
    with open_gradebook(course, backup=False) as db:
        given = (slot.given for p in changed for slot in slots(db, lab.name, p, ids[p]))
        return sum(mark.score is not None for mark in given)
