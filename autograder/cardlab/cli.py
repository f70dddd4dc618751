"""The `cardlab` command. Each command imports what it needs, so that --help is instant."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperGroup

from cardlab.errors import CardlabError

if TYPE_CHECKING:
    from cardlab.course import Course


class Commands(TyperGroup):
    """Shows what a user can mend as a sentence, not as a traceback."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (CardlabError, OSError) as error:
            from cardlab.terminal import say

            message = str(error)
            if isinstance(error, OSError):
                message = (
                    f"{error.filename or 'A file'}: {error.strerror or error}; check the path, "
                    "its permissions and the disk's free space, then run the command again."
                )
            say(message, "red", error=True)
            raise typer.Exit(1) from None


app = typer.Typer(
    cls=Commands,
    help="Build the card-game labs, grade a class, and return the grades.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Lab = Annotated[str, Argument(metavar="LAB", help="A folder name in source/.")]
AnyLab = Annotated[str | None, Argument(metavar="[LAB]", help="One lab; by default, all.")]
Jobs = Annotated[int | None, Option(min=1, help="Processes at once; by default, one per core.")]


@contextmanager
def locked_course() -> Iterator["Course"]:
    from cardlab.course import Course

    course = Course.find()
    with course.locked():
        yield course


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Make a course folder. Never overwrites."""
    from cardlab import course, terminal

    course.init(folder)
    terminal.say(f"Made a course in {folder}. Go there, and run `cardlab build`.")


@app.command()
def build(
    lab: AnyLab = None,
    check: Annotated[bool, Option("--check", help="Write nothing; fail if out of date.")] = False,
) -> None:
    """Generate release/ and solutions/ from source/."""
    from cardlab.build import build

    with locked_course() as course:
        build(course, lab, check)


@app.command()
def grade(
    lab: Lab,
    student: Annotated[str | None, Option(metavar="ID", help="Only this student.")] = None,
    jobs: Jobs = None,
    force: Annotated[bool, Option("--force", help="Run unchanged hand-ins too.")] = False,
    require_sandbox: Annotated[
        bool, Option("--require-sandbox", help="Refuse to run student code unconfined.")
    ] = False,
) -> None:
    """Grade submitted/<student>/LAB/ and write feedback."""
    from cardlab.grade import grade_lab

    with locked_course() as course:
        grade_lab(course, lab, student, jobs, force, require_sandbox)


@app.command()
def audit(
    lab: AnyLab = None,
    specimens_only: Annotated[
        bool, Option("--specimens-only", help="Skip the automatic changes to the solution.")
    ] = False,
    jobs: Jobs = None,
) -> None:
    """Measure how well the tests tell right answers from wrong."""
    from cardlab.audit_view import run_audits
    from cardlab.course import Course

    if not run_audits(Course.find(), lab, specimens_only, jobs):
        raise typer.Exit(1)


@app.command()
def demo(
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("demo"), jobs: Jobs = None
) -> None:
    """Make a course with a sample class, and grade it."""
    from cardlab.demo import run_demo

    run_demo(folder, jobs)


@app.command()
def handout(
    output: Annotated[Path, Option("--output", "-o", metavar="ZIP", help="The zip to write.")],
    lab: Annotated[list[str] | None, Option(help="Only this lab; may be repeated.")] = None,
) -> None:
    """Pack the lessons, the released labs and cardkit for students."""
    from cardlab import handout, terminal

    with locked_course() as course:
        handout.write_handout(course, lab or [], output)
    terminal.say(f"✓ Wrote {output}. No solution or hidden test was found in it.")


@app.command()
def present(
    lesson: Annotated[str, Argument(metavar="LESSON", help="Its number, name or path.")],
    options: Annotated[list[str] | None, Argument(metavar="[-- JUPYTERLAB OPTIONS]")] = None,
    dark: Annotated[bool, Option("--dark", help="Use the dark theme.")] = False,
) -> None:
    """Show a lesson as slides, with live widgets."""
    from cardlab.course import Course
    from cardlab.present import present

    raise typer.Exit(present(Course.find().root, lesson, dark, options or []))


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def formgrader(context: typer.Context, lab: AnyLab = None) -> None:
    """Mark written answers in nbgrader's Formgrader. Other options go to Jupyter."""
    from cardlab.course import Course

    course, options = Course.find(), context.args
    if lab and lab.startswith("-"):
        options, lab = [lab, *options], None
    name = course.lab(lab) if lab else None
    from cardlab.formgrader import serve

    serve(course.root, name, options)


@app.command()
def report(lab: Lab) -> None:
    """Write reports/LAB.html: one page on how the class did."""
    from cardlab.report import write_report
    from cardlab.terminal import say

    with locked_course() as course:
        say(f"Open {write_report(course, course.lab(lab))}")


@app.command()
def gradescope(
    lab: Lab,
    output: Annotated[Path, Option("-o", "--output", metavar="ZIP", help="The zip to write.")],
    extra: Annotated[
        list[str] | None, Option("--with", metavar="LIBRARY", help="One more to install.")
    ] = None,
) -> None:
    """Pack an autograder for Gradescope."""
    from cardlab.gradescope import write_autograder

    with locked_course() as course:
        write_autograder(course, course.lab(lab), output, extra or ())


@app.command()
def collect(
    lab: Lab,
    source: Annotated[Path, Argument(metavar="ZIP_OR_FOLDER", help="The LMS's download.")],
    roster: Annotated[
        Path | None, Option(metavar="SHEET", help="The LMS's sheet of students, as CSV.")
    ] = None,
) -> None:
    """File an LMS's download under submitted/."""
    from cardlab.lms import collect, messages

    with locked_course() as course:
        messages.tell_collected(collect.collect(course, lab, source, roster))


@app.command()
def export(
    lab: Lab,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The CSV to write.")],
    template: Annotated[
        Path | None, Option(metavar="SHEET", help="Canvas's or Moodle's sheet, to fill in.")
    ] = None,
    column: Annotated[str | None, Option(metavar="NAME", help="Canvas's assignment.")] = None,
    partial: Annotated[
        bool, Option("--partial", help="Where grading is unfinished, give the points so far.")
    ] = False,
    feedback: Annotated[
        Path | None, Option(metavar="ZIP", help="Also pack the feedback, under the LMS's names.")
    ] = None,
) -> None:
    """Write the scores as a CSV, or into the LMS's own sheet."""
    from cardlab.lms import export, messages

    with locked_course() as course:
        done = export.export(course, lab, output, template, column, partial, feedback)
    messages.tell_exported(done)


def main() -> None:
    app(prog_name="cardlab")
