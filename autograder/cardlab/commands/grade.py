"""`cardlab grade`."""

from typing import Annotated

from typer import Option

from cardlab import terminal
from cardlab.commands.arguments import Jobs, LabName, locked_course, new_app
from cardlab.commands.late_days import carry_through
from cardlab.commands.messages import tell_choices, tell_notes
from cardlab.course import Course
from cardlab.errors import CardlabError, no_hand_in
from cardlab.gradebook.db import on_a_copy
from cardlab.gradebook.identity import student_id
from cardlab.gradebook.late_days import bank_notes
from cardlab.gradebook.late_records import conflicts
from cardlab.gradebook.update import grade_class
from cardlab.grading.engine import unconfined
from cardlab.lms.choices import choices, is_late_or_kept
from cardlab.model import Result, Standing
from cardlab.publishing.report import renew_report
from cardlab.views.summary import Summary

app = new_app()

FEWEST_FOR_WORKERS = 10  # students


@app.command()
def command(
    lab: LabName,
    student: Annotated[str | None, Option(metavar="ID", help="Only this student.")] = None,
    jobs: Jobs = None,
    force: Annotated[bool, Option("--force", help="Run unchanged hand-ins too.")] = False,
    require_sandbox: Annotated[
        bool, Option("--require-sandbox", help="Never run student code outside the sandbox.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show whose score would change; store nothing.")
    ] = False,
) -> None:
    """Grade submitted/<student>/LAB/ and write feedback."""
    if dry_run:
        with on_a_copy(Course.find()) as course:
            grade_lab(course, lab, student, jobs, force, require_sandbox)
        return
    with locked_course() as course:
        tell_notes(carry_through(course))
        grade_lab(course, lab, student, jobs, force, require_sandbox)
        renew_report(course, course.lab(lab))


def grade_lab(
    course: Course,
    name: str,
    student: str | None = None,
    jobs: int | None = None,
    force: bool = False,
    require_sandbox: bool = False,
) -> None:
    name = course.lab(name)
    students = _students(course, name, student and student_id(course, name, student))
    if reason := unconfined(course.settings):
        if require_sandbox:
            raise CardlabError(
                f"Student code cannot be confined, as {reason}; "
                "fix that, or leave out --require-sandbox."
            )
        terminal.say(f"Student code runs unconfined, with your rights, as {reason}.", "yellow")
    summary = Summary(dry_run=bool(course.dry_run))
    tracked = terminal.track(students, len(students), f"Grading {name}")
    is_large = len(students) >= FEWEST_FOR_WORKERS
    in_question: list[Standing] = []

    def tell(now: Standing, graded: bool, before: Result | None) -> None:
        summary.add(now, graded, before)
        if is_late_or_kept(course, name, now) and not course.dry_run:
            in_question.append(now)

    lab = grade_class(course, name, tracked, tell, jobs, force, is_large)
    several = choices(course, lab, in_question, grade=True)
    summary.show(lab)
    tell_choices(name, [choice for choice in several if not choice.decided])
    tell_notes(conflicts(course, name) + bank_notes(course, name))


def _students(course: Course, lab: str, only: str | None) -> list[str]:
    students = course.students(lab)
    if only is not None and only not in students:
        raise no_hand_in(only, lab)
    if not students:
        raise CardlabError(
            f"There are no hand-ins in submitted/<student>/{lab}/; "
            f"put them there, or run `cardlab collect {lab} DOWNLOAD.zip`."
        )
    chosen = [only] if only else students
    if left_out := ", ".join(sorted(course.excluded.intersection(chosen))):
        why = f"nbgrader's CourseDirectory.student_id_exclude leaves out {left_out}"
        if course.excluded.issuperset(chosen):
            raise CardlabError(f"Nobody was graded, as {why}; change that setting.")
        terminal.say(f"Not everyone is graded, as {why}.", "yellow")
    return [student for student in chosen if student not in course.excluded]
