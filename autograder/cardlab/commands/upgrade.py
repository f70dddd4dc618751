"""`cardlab upgrade`."""

from collections import defaultdict
from difflib import unified_diff
from pathlib import PurePosixPath
from typing import Annotated

from typer import Option

from cardkit import __version__
from cardlab.commands.arguments import locked_course, new_app
from cardlab.course import Course
from cardlab.terminal import say
from cardlab.text import count
from cardlab.upgrading import shipped, steps
from cardlab.upgrading.notebooks import Conflict
from cardlab.upgrading.plan import Plan

app = new_app()
MOST_LINES = 12  # of one conflict, on the screen


@app.command()
def command(
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would change, and stop.")] = False,
    undo: Annotated[bool, Option("--undo", help="Take the last upgrade back.")] = False,
) -> None:
    """Bring the course up to the installed version. Your edits, deletions and marks stay."""
    with locked_course() as course:
        step = (steps.undo if undo else steps.upgrade)(course.root)
        backup = None if dry_run else steps.carry_out(step)
    if not (step.plan.files or step.plan.conflicts or step.beside or undo):
        say(f"✓ The course has all of cardlab {__version__}. Nothing was changed.")
        return
    _show_files(step.plan)
    for conflict in step.plan.conflicts:
        _show_conflict(conflict, "earlier" if undo else "new")
    say()
    _warn_of_hand_ins(course, step.plan)
    if dry_run:
        say("This was a dry run: nothing was changed.")
        return
    if backup:
        place = backup.relative_to(course.root).as_posix()
        if step.plan.conflicts:
            number = count(len(step.plan.conflicts), "place")
            say(f"Yours was kept in {number}. Both versions are in {place}/{steps.CONFLICTS}.")
        for name in step.beside:
            say(f"course.toml is as you left it. {place}/{name} lists this version's settings.")
        back = "" if undo else " `cardlab upgrade --undo` goes back."
        say(f"The files as they were are in {place}/before.{back}")
    done = "Took the upgrade back" if undo else f"Upgraded to cardlab {__version__}"
    say(f"✓ {done}. Reload any notebook that you have open, and run `cardlab build`.")


def _show_files(plan: Plan) -> None:
    """One line for each lab, and for each other folder."""
    groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, data in plan.files.items():
        what = "removed" if data is None else "changed" if name in plan.own else "new"
        parts = PurePosixPath(name).parts
        depth = 2 if parts[0] in ("source", "autograder") else 1
        folder = "cardlab itself" if shipped.is_program(name) else "/".join(parts[:depth])
        groups[folder][what].append(parts[-1])
    for folder, kinds in groups.items():
        told = (f"{what} {_listed(names)}" for what, names in sorted(kinds.items()))
        say(f"{folder}: {'; '.join(told).removesuffix(f' {folder}')}")
    if plan.left_out:
        say(f"Still deleted: {', '.join(dict.fromkeys(plan.left_out))}")


def _listed(names: list[str]) -> str:
    return ", ".join(names) if len(names) == len(set(names)) < 4 else count(len(names), "file")


def _show_conflict(conflict: Conflict, other: str) -> None:
    say(f"\nChanged on both sides, so yours stays: {conflict.place}", "bold")
    lines = unified_diff(conflict.yours.splitlines(), conflict.new.splitlines(), n=0, lineterm="")
    labels = {"-": "yours:", "+": f"{other}:"}
    differing = [line for line in list(lines)[2:] if line[0] in labels and line[1:].strip()]
    for sign, label in labels.items():
        own = [line[1:] for line in differing if line[0] == sign]
        for line in own[: MOST_LINES // 2]:
            say(f"  {label:8} {line}")
        if more := len(own[MOST_LINES // 2 :]):
            say(f"  {label:8} … and {count(more, 'more line')}")


def _warn_of_hand_ins(course: Course, plan: Plan) -> None:
    changed = {name.split("/")[1] for name in plan.files if name.startswith("source/")}
    if labs := [lab for lab in course.labs if lab in changed and course.students(lab)]:
        say(
            f"There are hand-ins for {', '.join(labs)}. Marks stay, but changed tests can move "
            "scores: `cardlab grade LAB --dry-run` shows whose.",
            "yellow",
        )
