"""The `cardlab` command. Only the command that runs is imported, so that --help is instant."""

import gc
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from cardlab.errors import CardlabError

# Each is a module in commands/.
COMMANDS = {
    "init": "Make a course folder, or adopt an nbgrader course. Never overwrites.",
    "upgrade": "Bring the course up to the installed version, and keep your changes.",
    "build": "Generate release/ and solutions/ from source/.",
    "new-lab": "Start a lab with a working step, hint, check and hidden test.",
    "points": "Show or change a lab's points, as one table.",
    "grade": "Grade submitted/<student>/LAB/ and write feedback.",
    "accept": "Accept the current score of a hand-in that needs attention.",
    "keep": "Choose which of a student's hand-ins counts.",
    "mark": "Mark written answers, one question at a time.",
    "marks": "Send written answers to helpers as a sheet, and take their marks back.",
    "quiz": "Write a quiz with different questions for each student.",
    "interview": "Write a page of questions on each student's own code.",
    "answers": "Write each student's code as one file, for a similarity checker.",
    "site": "Write the course as a site that runs in a browser.",
    "audit": "Measure how well the tests tell right answers from wrong.",
    "demo": "Make a course with a sample class, and grade it.",
    "handout": "Pack the lessons, the released labs and cardkit for students.",
    "present": "Show a lesson as slides, with live widgets.",
    "formgrader": "Mark written answers in nbgrader's Formgrader.",
    "report": "Write reports/LAB.html: one page on how the class did.",
    "gradescope": "Pack an autograder for Gradescope.",
    "collect": "Unpack an LMS's download into submitted/.",
    "export": "Write the scores as a CSV, or into the LMS's own sheet.",
    "new-term": "Move the class into archive/NAME/, and shift the due dates.",
}


class Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        command = typer.main.get_command(
            import_module(f"cardlab.commands.{cmd_name.replace('-', '_')}").app
        )
        command.name = cmd_name
        return command

    def invoke(self, ctx: Any) -> Any:
        """Show what a user can fix as a sentence, not as a traceback."""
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
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _show_version(asked: bool) -> None:
    if asked:
        from cardkit import __version__

        print(f"cardlab {__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Build the card-game labs, grade a class, and return the grades."""


def main() -> None:
    gc.set_threshold(20_000)  # imports and notebooks make many objects, and little garbage
    app(prog_name="cardlab")
