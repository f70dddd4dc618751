"""The `audit` command: runs the audits, and prints what they found."""

from textwrap import indent
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress
from typer import Option

from cardlab.audit.audit import Audit, audit_lab
from cardlab.audit.mutants import Change
from cardlab.audit.specimens import entry_for
from cardlab.authoring.masters import compile_lab
from cardlab.commands.arguments import AnyLab, Jobs, new_app
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.terminal import say, table
from cardlab.text import count

app = new_app()


@app.command()
def command(
    lab: AnyLab = None,
    specimens_only: Annotated[
        bool, Option("--specimens-only", help="Skip the automatic changes to the solution.")
    ] = False,
    jobs: Jobs = None,
) -> None:
    """Measure how well the tests tell right answers from wrong."""
    if not run_audits(Course.find(), lab, specimens_only, jobs):
        raise typer.Exit(1)


def run_audits(course: Course, name: str | None, specimens_only: bool, jobs: int | None) -> bool:
    """Audit one lab, or all. Returns whether every specimen fared as it should."""
    names = [course.lab(name)] if name else course.labs
    if not names:
        raise CardlabError("There is no lab to audit; put one in source/.")
    audits = []
    for lab_name in names:
        audits.append(_with_progress(course, lab_name, specimens_only, jobs))
        _findings(audits[-1])
    figures = [_figures(audit) for audit in audits]
    table(["", *names], [[row, *(lab[row] for lab in figures)] for row in figures[0]])
    return not any(audit.refused or audit.missed for audit in audits)


def _with_progress(course: Course, name: str, specimens_only: bool, jobs: int | None) -> Audit:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Auditing", total=None)
        return audit_lab(
            course,
            compile_lab(course, name),
            specimens_only,
            jobs,
            lambda done, total: bar.update(task, completed=done, total=total),
        )


def _findings(audit: Audit) -> None:
    folder = f"autograder/specimens/{audit.lab}/"
    say(audit.lab, "bold")
    if not audit.specimens.right and not audit.specimens.mistakes:
        say(f"No right answers or named mistakes yet; they go in {folder}")
    for kind, faults in (("The right answer", audit.refused), ("The mistake", audit.missed)):
        for name, why in sorted(faults.items()):
            headline, _, failure = why.partition("\n")
            say(f"\n{kind} {name}: {headline}", "red")
            say(indent(failure, "    "))
    if free := audit.excused(free=True):
        say(f"\nNot caught, but left free by the rules ({len(free)}):", "bold")
        for mutant in free:
            _diff(mutant.change, audit.specimens.excuses[mutant.change].reason)
    if audit.unexplained:
        say(f"\nNo test caught {count(len(audit.unexplained), 'change')}.", "bold")
        say(f"Add a test, or paste the entry into {folder}equivalent.toml with its reason.")
        for mutant in audit.unexplained:
            _diff(mutant.change, mutant.kind)
            say(entry_for(mutant.change))
    if audit.stale:
        say(f"\nStale entries, to delete from {folder}equivalent.toml:", "bold")
        made = {mutant.change for mutant in audit.changes or []}
        for change in audit.stale:
            _diff(change, "a test catches it" if change in made else "there is no such change")
    say("")


def _diff(change: Change, remark: str) -> None:
    say(f"\n@@ {change.within or change.cell}: {remark}", "cyan")
    say(f"- {change.old}", "red")
    say(f"+ {change.new}", "green")


def _figures(audit: Audit) -> dict[str, str]:
    right, mistakes = len(audit.specimens.right), len(audit.specimens.mistakes)
    figures = {
        "Right accepted": f"{right - len(audit.refused)} of {right}",
        "Mistakes caught": f"{mistakes - len(audit.missed)} of {mistakes}",
    }
    if audit.changes is None:
        return figures
    free = len(audit.excused(free=True))
    return figures | {
        "Changes made": str(len(audit.changes)),
        "  caught": str(audit.caught),
        "  same behaviour": str(len(audit.excused(free=False))),
        "  free": str(free),
        "  unexplained": str(len(audit.unexplained)),
        "Strict figure": _share(audit.caught, audit.altering),
        "Without the free": _share(audit.caught, audit.altering - free),
    }


def _share(part: int, whole: int) -> str:
    """Rounded down, so that a target is never met by rounding."""
    return f"{1000 * part // whole / 10}% of {whole}" if whole else "-"
