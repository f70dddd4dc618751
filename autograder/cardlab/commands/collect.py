"""`cardlab collect`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cardlab.commands.arguments import Encoding, LabName, locked_course, new_app
from cardlab.commands.messages import tell_collected, tell_notes
from cardlab.errors import CardlabError
from cardlab.lms.collect import collect
from cardlab.lms.group_sheet import enter_groups
from cardlab.lms.groups import passed_over
from cardlab.lms.section_sheet import enter_sections
from cardlab.lms.times import enter_times, in_zone
from cardlab.terminal import say
from cardlab.text import count

app = new_app()


@app.command()
def command(
    lab: LabName,
    source: Annotated[
        Path | None, Argument(metavar="[ZIP_OR_FOLDER]", help="The LMS's download.")
    ] = None,
    roster: Annotated[
        Path | None, Option(metavar="SHEET", help="The LMS's sheet of students: CSV or .xlsx.")
    ] = None,
    times: Annotated[
        Path | None, Option(metavar="SHEET", help="Students, and when each handed in.")
    ] = None,
    groups: Annotated[
        Path | None, Option(metavar="SHEET", help="Canvas's group sheet, or a group on each line.")
    ] = None,
    time_zone: Annotated[
        str | None,
        Option(metavar="ZONE", help="The LMS's time zone; by default, the course's."),
    ] = None,
    encoding: Encoding = None,
    assignment: Annotated[
        str | None,
        Option(metavar="NAME", help="Which to use, if the --times sheet has several."),
    ] = None,
    sections: Annotated[
        Path | None, Option(metavar="SHEET", help="Students' sections, if the roster has none.")
    ] = None,
) -> None:
    """Unpack an LMS's download into submitted/."""
    if not source and (roster or not (times or groups or sections)):
        raise CardlabError(
            "Name the LMS's download after the lab; "
            "only --times, --groups and --sections work without it."
        )
    with locked_course() as course:
        if source:
            tell_collected(collect(course, lab, source, roster, groups, time_zone, encoding))
        elif groups:
            notes = enter_groups(course, lab, groups, encoding)
            for note in notes + passed_over(course, course.lab(lab)):
                say(note)
        for note in enter_sections(course, lab, sections, encoding) if sections else ():
            say(note)
        if times:
            local = in_zone(course, time_zone)
            stored, notes = enter_times(local, lab, times, encoding, assignment)
            say(f"{times.name} gave the time of {count(len(stored), 'hand-in')}.", "bold")
            for note in notes:
                say(note, "yellow")
        if course.settings.late.bank_days:
            from cardlab.commands.late_days import carry_through  # It brings the grader with it.

            tell_notes(carry_through(course))
        say(f"Next: cardlab grade {course.lab(lab)}")
