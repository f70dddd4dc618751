"""`cardkit.update`: brings a student's folders up to a newer handout."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from textwrap import indent

from cardkit import mode
from cardkit.updating import handouts, open_tabs
from cardkit.updating.handouts import Files, Refused
from cardkit.updating.plans import COPIES, TOOLBOX, Plan, contents, make_plans

ALL_CHANGES = "what_changed.txt"
MOST_LINES = 30  # shown; the rest is in ALL_CHANGES


def update(handout: str | Path, older: bool = False) -> None:
    """Bring your notebooks up to a newer handout, as in `cardkit.update("new.zip")`.

    Your work stays, and a copy is kept first. With `older=True`, an older handout will do too.
    """
    if not mode.current.watched:
        return
    if sys.platform == "emscripten":
        print("On this site, your notebooks are updated when you open them. Reload the page.")
        return
    here, path = Path.cwd(), Path(handout).expanduser()
    if not path.exists() and (here.parent / path).exists():
        path = here.parent / path
    try:
        plans = make_plans(here, handouts.read(path), path, older)
        if not any(plan.files or plan.toolbox or plan.told for plan in plans):
            print(f"✓ You have all that is in {path.name}. Nothing was changed.")
            return
        copies = _carry_out(plans, here)
    except Refused as refusal:
        print(f"✗ Nothing was changed. {refusal}")
    except OSError as error:
        print(f"✗ The update stopped at {error.filename}: {error.strerror}. No work is lost.")
        print("Close any program that has it open, check the disk's space, and run this again.")
    else:
        _report(plans, copies, path)


def _carry_out(plans: list[Plan], here: Path) -> Path:
    """Copy all that will change, and only then change it. Returns the folder of the copies."""
    when = time.strftime("%Y-%m-%d_%H%M")
    names = (here / COPIES / f"{when}{f'_{n}' * (n > 1)}" for n in count(1))
    copies = next(name for name in names if not name.exists())
    for plan in plans:
        for name in plan.files:
            if (data := contents(plan.folder / name)) is not None:
                open_tabs.write(copies / plan.folder.name / name, data)
    open_tabs.write(copies / ALL_CHANGES, "\n".join(_lines(plans, sys.maxsize)).encode())
    for plan in plans:
        for newest in plan.newest:
            open_tabs.remember(plan.folder, *newest)
        # A renamed notebook is written before its old name goes.
        for name, data in sorted(plan.files.items(), key=lambda item: item[1] is None):
            if data is None:
                (plan.folder / name).unlink(missing_ok=True)
            else:
                open_tabs.write(plan.folder / name, data)
        if plan.toolbox:
            _replace_toolbox(plan.folder, plan.toolbox)
        if plan.newest:
            open_tabs.watch(plan.folder)
    return copies


def _replace_toolbox(folder: Path, toolbox: Files) -> None:
    """Replace the folder's cardkit in one step, so that an interruption cannot mix two versions."""
    new, old = folder / ".cardkit-new", folder / ".cardkit-old"
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    for name, data in toolbox.items():
        open_tabs.write(new / name.removeprefix(TOOLBOX), data)
    with suppress(FileNotFoundError):
        (folder / TOOLBOX).rename(old)
    new.rename(folder / TOOLBOX)
    shutil.rmtree(old, ignore_errors=True)


def _lines(plans: list[Plan], most: int) -> Iterator[str]:
    """What has changed, with this folder first."""
    for plan in sorted(plans, key=lambda plan: plan.folder != Path.cwd()):
        for title, done in plan.told.items():
            yield f"{plan.folder.name}/{title}"
            yield from (indent(line, "    ") for line in done.lines(most))


def _report(plans: list[Plan], copies: Path, path: Path) -> None:
    print(f"✓ Updated from {path.name}. Your work is kept.\n")
    for most in (5, 2, 1, 0):
        if len(lines := list(_lines(plans, most))) <= MOST_LINES:
            break
    else:  # only this folder's, and the first change in each notebook
        others = [p.folder.name for p in plans if p.told and p.folder != Path.cwd()]
        lines = list(_lines([p for p in plans if p.folder == Path.cwd()], 1))
        lines += [f"There are changes in {', '.join(others)} too."] if others else []
    print(*lines or ["No text has changed."], sep="\n")
    place = copies.relative_to(Path.cwd())
    print(f"\nYour files as they were, and a list of all changes, are in {place}.")
    print("\nNow do this in each notebook that is open, this one last. You can delete this cell.")
    print("  1. Save it. If Jupyter says that the file has changed, choose Overwrite.")
    print(f"  2. To see the new text, {open_tabs.RELOAD}.")
    if any(name.endswith(".py") for plan in plans for name in (*plan.toolbox, *plan.files)):
        print("  3. Choose Kernel ▸ Restart Kernel.")
