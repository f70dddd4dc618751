"""`cardlab interview`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cardlab import terminal
from cardlab.commands.arguments import Jobs, LabName, locked_course, new_app
from cardlab.course import Course, check_private
from cardlab.errors import CardlabError, no_hand_in
from cardlab.gradebook.identity import student_id
from cardlab.gradebook.update import refresh
from cardlab.grading.engine import unconfined
from cardlab.interview.asker import Asker
from cardlab.interview.pages import Page, check_folder, write_pages
from cardlab.quiz.secret import course_secret
from cardlab.terminal import say
from cardlab.text import count

app = new_app()


@app.command()
def command(
    lab: LabName,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    student: Annotated[str | None, Option(metavar="ID", help="Only this student.")] = None,
    attempt: Annotated[int, Option(min=1, help="2 for a second chance, with new questions.")] = 1,
    jobs: Jobs = None,
) -> None:
    """Write a page of questions on each student's own code, and its key."""
    with locked_course() as course:
        write_interviews(course, lab, output, student, attempt, jobs)


def write_interviews(
    course: Course,
    name: str,
    folder: Path,
    only: str | None = None,
    attempt: int = 1,
    jobs: int | None = None,
) -> None:
    name = course.lab(name)
    check_private(course, folder, "feedback")
    check_folder(folder, name)
    if only is not None and (only := student_id(course, name, only)) not in course.students(name):
        raise no_hand_in(only, name)
    lab, standings = refresh(course, name, None if only is None else [only])
    graded = {
        now.student: (now.name, now.result) for now in standings if now.result and not now.stale
    }
    ungraded = ", ".join(now.student for now in standings if now.student not in graded)
    first = f"run `cardlab grade {name}` first"
    if not graded:
        raise CardlabError(f"No hand-in has an up-to-date grade; {first}.")
    if reason := unconfined(course.settings):
        say(f"Student code runs unconfined, with your rights, as {reason}.", "yellow")
    with Asker(course, lab, jobs) as asker:
        results = (result for _, result in graded.values())
        sheets = asker.sheets(results, f"{course_secret(course)} {attempt}")
        tracked = terminal.track(sheets, len(graded), f"Questions on {name}")
        pages = [Page(s, graded[s][0], sheet) for sheet, s in zip(tracked, graded, strict=True)]
    write_pages(folder, name, pages, whole_class=only is None)
    say(f"✓ Wrote {count(len(pages), 'sheet')} to {folder}, and the keys to {folder / 'keys'}.")
    if only is None:
        say(f"  To print them all at once, open the two files in {folder / 'print'}.")
    if points := course.settings.interview_points(name):
        say(f"  Enter the results, out of {points}, with `cardlab mark {name}`.")
    else:
        say(f"  To make them count, set interview_points under [labs.{name}] in course.toml.")
    if thin := ", ".join(page.student for page in pages if page.sheet.is_thin):
        say(f"Little or nothing could be run, and the sheet says so: {thin}.", "yellow")
    if ungraded:
        say(f"No sheet, as the hand-in has no up-to-date grade; {first}: {ungraded}.", "yellow")
