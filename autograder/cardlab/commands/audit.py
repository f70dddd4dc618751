"""The `audit` command: runs the audits, and prints what they found."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from textwrap import indent
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress
from typer import Option

from cardkit.code.mutants import Change
from cardlab.audit.audit import Audit, audit_lab
from cardlab.audit.mending import SLIPS_EACH, Mending, audit_slips
from cardlab.audit.pairs import PAIRS, Pairs, audit_pairs, audit_weak
from cardlab.audit.specimens import entry_for
from cardlab.authoring.masters import compile_lab
from cardlab.commands.arguments import AnyLab, Jobs, new_app
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.terminal import say, table
from cardlab.text import count

app = new_app()

NEAR = 5  # points from a fair mark


@app.command()
def command(
    lab: AnyLab = None,
    specimens_only: Annotated[
        bool, Option("--specimens-only", help="Skip the automatic changes, slips and pairs.")
    ] = False,
    jobs: Jobs = None,
    slips: Annotated[
        int, Option(min=0, help="How many slips, such as typos, to make in each right answer.")
    ] = SLIPS_EACH,
    pairs: Annotated[int, Option(min=0, help="How many pairs of mistakes to try.")] = PAIRS,
) -> None:
    """Measure how well the tests tell right answers from wrong."""
    if not run_audits(Course.find(), lab, specimens_only, jobs, slips, pairs):
        raise typer.Exit(1)


def run_audits(
    course: Course,
    name: str | None,
    specimens_only: bool,
    jobs: int | None,
    slips: int = SLIPS_EACH,
    pairs: int = PAIRS,
) -> bool:
    """Audit one lab, or all. Returns whether every specimen was graded as it should be."""
    names = [course.lab(name)] if name else course.labs
    if not names:
        raise CardlabError("There is no lab to audit; put one in source/.")
    figures, sound = [], True
    for lab in (compile_lab(course, lab_name) for lab_name in names):
        with _progress("Auditing") as progress:
            audit = audit_lab(course, lab, specimens_only, jobs, progress)
        _findings(audit)
        figures.append(_figures(audit))
        sound &= not (audit.refused or audit.missed)
        if slips and not specimens_only:
            with _progress("Making slips") as progress:
                mending = audit_slips(course, lab, audit.specimens, slips, jobs, progress)
            _slip_findings(mending)
            figures[-1] |= _slip_figures(mending)
            sound &= not (mending.unpaid or mending.gained)
        if pairs and not specimens_only:
            with _progress("Pairing mistakes") as progress:
                paired = audit_pairs(course, lab, audit.specimens, pairs, jobs, progress)
            figures[-1] |= _pair_findings(paired)
            figures[-1] |= _weak_findings(audit_weak(course, lab, audit.specimens, jobs))
            sound &= not (paired.raised or paired.doubled)
    table(["", *names], [[row, *(lab[row] for lab in figures)] for row in figures[0]])
    return sound


@contextmanager
def _progress(title: str) -> Iterator[Callable[[int, int], None]]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _findings(audit: Audit) -> None:
    folder = f"autograder/specimens/{audit.lab}/"
    say(audit.lab, "bold")
    if skipped := audit.specimens.skipped:
        say(f"Skipped, as they no longer fit the lab ({len(skipped)}, in {folder}):", "yellow")
        for why in skipped:
            say(f"- {why}")
    elif not audit.specimens.right and not audit.specimens.mistakes:
        say(f"No right answers or named mistakes yet; they go in {folder}")
    for kind, faults in (("The right answer", audit.refused), ("The mistake", audit.missed)):
        for name, why in sorted(faults.items()):
            headline, _, failure = why.partition("\n")
            say(f"\n{kind} {name}: {headline}", "red")
            say(indent(failure, "    "))
    if free := audit.excused(free=True):
        say(f"\nNot caught, but allowed by the lab's rules ({len(free)}):", "bold")
        for mutant in free:
            _diff(mutant.change, audit.specimens.excuses[mutant.change].reason)
    if audit.unexplained:
        say(f"\nNo test caught {count(len(audit.unexplained), 'change')}.", "bold")
        say(f"Add a test, or paste the entry into {folder}equivalent.toml with its reason.")
        for mutant in audit.unexplained:
            _diff(mutant.change, mutant.kind)
            say(entry_for(mutant.change))
    if audit.stale:
        say(f"\nStale entries, no longer needed; delete them from {folder}equivalent.toml:", "bold")
        made = {mutant.change for mutant in audit.changes or []}
        for change in audit.stale:
            _diff(change, "a test catches it" if change in made else "there is no such change")
    say("")


def _slip_findings(mending: Mending) -> None:
    if mending.missed:
        say(f"Slips that were not both named and fixed ({len(mending.missed)}):", "bold")
        for specimen, slip, why in mending.missed:
            say(f"\n@@ {specimen}, {slip.cell}, line {min(slip.lines)}: {slip.kind}", "cyan")
            say(f"{slip.code}\n{why}")
        say("")
    for specimen, slip in mending.unpaid:
        say(f"A slip in {specimen} gets full marks ({slip.kind}): {slip.code}\n", "red")
    for name in mending.gained:
        say(f"The mistake {name} only gives a wrong result, but a fix wins it points.\n", "red")


def _slip_figures(mending: Mending) -> dict[str, str]:
    return {
        "Slips named and fixed": _share(mending.mended, mending.made),
        "Slips with full marks": str(len(mending.unpaid)),
        "Mistakes that gain": str(len(mending.gained)),
    }


def _pair_findings(paired: Pairs) -> dict[str, str]:
    faults = {"less than one alone": paired.raised, "more than their sum": paired.doubled}
    for fault, pairs in faults.items():
        for pair in pairs:
            costs = f"{pair.alone[0]:g} and {pair.alone[1]:g} alone, {pair.together:g} together"
            say(f"The mistakes {' and '.join(pair.names)} cost {fault}: {costs}.\n", "red")
    counts = {f"  cost {fault}": str(len(pairs)) for fault, pairs in faults.items()}
    return {"Pairs of mistakes": str(paired.tried)} | counts


def _weak_findings(weak: dict[str, tuple[float, bool]]) -> dict[str, str]:
    far = {name: gap for name, (gap, _) in sorted(weak.items()) if abs(gap) > NEAR}
    for name, gap in far.items():
        say(f"The weak hand-in {name} is {gap:+g} points from its fair mark.\n")
    return {
        f"Weak hand-ins within {NEAR}": f"{len(weak) - len(far)} of {len(weak)}",
        "  need attention": str(sum(held for _, held in weak.values())),
    }


def _diff(change: Change, remark: str) -> None:
    say(f"\n@@ {change.within or change.cell}: {remark}", "cyan")
    say(f"- {change.old}", "red")
    say(f"+ {change.new}", "green")


def _figures(audit: Audit) -> dict[str, str]:
    right, mistakes = len(audit.specimens.right), len(audit.specimens.mistakes)
    figures = {
        "Right accepted": f"{right - len(audit.refused)} of {right}",
        "Mistakes caught": f"{mistakes - len(audit.missed)} of {mistakes}",
        "Specimens skipped": str(len(audit.specimens.skipped)),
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
