"""Makes a course with a sample class, and really grades it."""

import json
import os
import shlex
import shutil
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated

from typer import Argument

from cardlab import files
from cardlab.audit.samples import sample_class
from cardlab.audit.specimens import read_specimens
from cardlab.commands.arguments import Jobs, new_app
from cardlab.commands.grade import grade_lab
from cardlab.commands.interview import write_interviews
from cardlab.commands.quiz import LENGTH, write_papers
from cardlab.course import TEMPLATE_PARTS, Course, init
from cardlab.errors import CardlabError
from cardlab.lms.export import export
from cardlab.people import Person
from cardlab.publishing.build import build_labs, compiled_labs
from cardlab.publishing.report import write_report
from cardlab.quiz.plan import plan
from cardlab.quiz.secret import course_secret
from cardlab.terminal import say

MARK = ".cardlab-demo"  # empty until the course is whole
FIRST_DUE = datetime(2026, 3, 2, 23, 59)
BETWEEN_LABS = timedelta(weeks=3)
SETTINGS = """# The demo's own settings. A course from `cardlab init` lists every setting.

[late]
percent_per_day = 10

[grading]
slip_percent = 20
"""

app = new_app()


@app.command()
def command(
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("demo"), jobs: Jobs = None
) -> None:
    """Make a course with a sample class, and grade it."""
    run_demo(folder, jobs)


def run_demo(folder: Path, jobs: int | None = None) -> None:
    """A second run keeps what was changed or marked in the folder, and grades what is new."""
    course = demo_course(folder)
    labs = [name for name in course.labs if course.students(name)]
    with course.locked():
        for name in labs:
            grade_lab(course, name, jobs=jobs)
            write_report(course, name)
            export(course, name, course.root / "reports" / f"{name}.csv", partial=True)
    if labs:
        quiz = plan(course.root, course_secret(course), "1-4").of_length(LENGTH)
        people = [Person((), student) for student in course.students(labs[0])]
        write_papers(quiz, folder / "reports" / "quiz.html", people)
        if not (sheets := folder / "reports" / "interviews").exists():
            with course.locked():
                write_interviews(course, labs[0], sheets, jobs=jobs)
        _say_what_next(folder, labs[0])


def demo_course(folder: Path) -> Course:
    """The demo's course in this folder, which is made if the folder is new or empty."""
    mark = folder / MARK
    if not mark.is_file():
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise CardlabError(
                f"{folder} is in use, and not by a demo; name a new or empty folder."
            )
        folder.mkdir(parents=True, exist_ok=True)
        mark.touch()
    if not mark.read_bytes():
        say(f"Making a course with a sample class in {folder}", "bold")
        _make(folder)
        files.write(mark, "Made by `cardlab demo`. All of its students are samples.\n")
    if not (folder / "course.toml").is_file():  # or a course above it would be found
        raise CardlabError(f"The demo in {folder} has lost its course.toml; name a new folder.")
    return Course.find(folder)


def _make(folder: Path) -> None:
    for part in (folder / name for name in TEMPLATE_PARTS):  # left by a run that was stopped
        if part.is_dir():
            shutil.rmtree(part)
        else:
            part.unlink(missing_ok=True)
    course, settings = init(folder), SETTINGS
    labs = compiled_labs(course, None)
    build_labs(course, labs)
    for index, lab in enumerate(labs):
        name, due = lab.name, FIRST_DUE + index * BETWEEN_LABS
        specimens = read_specimens(course.root, lab)
        if specimens.right:  # a checkout may also hold an instructor's own labs
            settings += f"\n[labs.{json.dumps(name)}]\ndue = {due}\n"
            for student, hand_in in sample_class(lab, specimens, due).items():
                for file, data in hand_in.items():
                    files.write(course.folder("submitted", student, name) / file, data)
    files.write(folder / "course.toml", settings)


def _say_what_next(folder: Path, lab: str) -> None:
    say("\nOpen these next. The other labs' reports and feedback are beside them.", "bold")
    for what, path in {
        "The class report": f"reports/{lab}.html",
        "A student's feedback": f"feedback/sample_01/{lab}/index.html",
        "Points so far, as a sheet": f"reports/{lab}.csv",
        "A quiz for each student": "reports/quiz.html",
        "Questions on their code": "reports/interviews/keys/sample_01.html",
    }.items():
        say(f"  {what:<27}{folder / path}")
    launcher = os.environ.get("CARDLAB_RUN_PY")
    command = f"python3 {shlex.quote(launcher)}" if launcher else "cardlab"
    say("\nThe written answers await your marks:", "bold")
    say(f"  cd {shlex.quote(str(folder))} && {command} mark {shlex.quote(lab)}")
