"""`cardkit.update`: brings a student's folders up to a newer handout."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from textwrap import indent

from cardkit import mode
from cardkit.notebook.answers import dig
from cardkit.updating import handouts, merge, open_tabs, stamps
from cardkit.updating.handouts import LIST, Files, Listed, Refused, file_digest
from cardkit.updating.merge import Json
from cardkit.updating.work import Update, updated

COPIES = "before_update"
ALL_CHANGES = "what_changed.txt"
TOOLBOX = "cardkit/"
MOST_LINES = 30  # shown; the rest is in ALL_CHANGES


@dataclass
class Plan:
    """What is to change in one folder."""

    folder: Path
    files: dict[str, bytes | None] = field(default_factory=dict)  # None removes one
    toolbox: Files = field(default_factory=dict)
    newest: list[tuple[str, Json, str]] = field(default_factory=list)  # for open tabs
    told: dict[str, Update] = field(default_factory=dict)  # by title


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
        plans = _plans(here, handouts.read(path), path, older)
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


def _plans(here: Path, handout: dict[str, Files], path: Path, older: bool) -> list[Plan]:
    """For this folder, and for the others too if it lies in an unzipped handout."""
    beside = handout.pop("")
    top = next((f for f in (here, here.parent) if any(f.glob("cardkit-*.whl"))), None)
    near = sorted(f for f in top.iterdir() if f.is_dir()) if top else []
    labs = {folder: _lab_in(folder) for folder in [here, *near] if folder != top}
    plans = []
    for name, files in handout.items():
        # The student may have renamed the folder, or have a copy of it.
        own = [f for f, lab in labs.items() if lab == name or (f.name == name and not lab)]
        own.sort(key=lambda folder: (folder != here, folder.name != name))
        if folder := next(iter(own), top and top / name):
            if not older and _listed(folder).time > Listed.read(files[LIST]).time:
                raise Refused(
                    f"{path.name} is older than what you have. Use the newest zip. If your "
                    "instructor says to go back to this one, add `older=True` after its name."
                )
            plans.append(_plan(folder, files))
    if not plans:
        raise Refused(
            f"{path.name} holds {', '.join(handout)}, and this folder ({here.name}) is none of "
            "them. Run this in a notebook of the lab. For a new lab, just unzip it."
        )
    if top:
        plans.append(plan := Plan(top))
        plan.files |= {f.name: None for f in top.glob("cardkit-*.whl") if f.name not in beside}
        plan.files |= {name: data for name, data in beside.items() if _read(top / name) != data}
    return plans


def _lab_in(folder: Path) -> str:
    labs = (dig(notebook, "metadata", "cardlab", "lab") for notebook in _notebooks(folder).values())
    return str(next(filter(None, labs), ""))


def _notebooks(folder: Path) -> dict[str, Json]:
    """The readable ones."""
    found = {}
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(OSError, ValueError):
            found[path.name] = merge.load(path.read_bytes())
    return found


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _listed(folder: Path) -> Listed:
    return Listed.read(_read(folder / LIST) or b"")


def _plan(folder: Path, files: Files) -> Plan:
    plan, before = Plan(folder), _listed(folder).files
    toolbox = {name: data for name, data in files.items() if name.startswith(TOOLBOX)}
    # A folder without a copy of cardkit uses an installed one, as on a JupyterHub.
    has_toolbox = (folder / TOOLBOX).is_dir() or (folder / ".cardkit-new").is_dir()
    if (has_toolbox or not folder.exists()) and any(
        _read(folder / name) != data for name, data in toolbox.items()
    ):
        plan.toolbox = toolbox
    spare = {name: notebook for name, notebook in _notebooks(folder).items() if name not in files}
    for name, data in files.items():
        if name not in toolbox:
            if name.endswith(".ipynb") and stamps.version_in(data):
                _plan_notebook(plan, name, data, spare)
            else:
                _plan_file(plan, name, data, before.get(name))
    for name in before.keys() - files.keys() - plan.files.keys():
        is_listed_here = name in _files_in(folder)
        if is_listed_here and file_digest((folder / name).read_bytes()) == before[name]:
            plan.files[name] = None
            plan.told[f"{name} is no longer part of the course."] = Update({})
    if not folder.exists():
        plan.told = {" is new.": Update({})}
    return plan


def _files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _plan_file(plan: Plan, name: str, data: bytes, given: str | None) -> None:
    own = _read(plan.folder / name)
    if own is not None and file_digest(data) in (file_digest(own), given):
        return
    plan.files[name] = data
    news = "is new." if own is None else "is updated."
    if own is not None and file_digest(own) != given:
        news += f" If you had changed it, your version is in {COPIES}."
    plan.told[f"{name} {news}"] = Update({})


def _plan_notebook(plan: Plan, name: str, data: bytes, spare: dict[str, Json]) -> None:
    """`spare` holds the notebooks under other names, of which one may be this."""
    new, own, title = merge.load(data), _read(plan.folder / name), name
    ids = {other: [cell["id"] for cell in spare[other]["cells"]] for other in spare}
    if own is not None:
        try:
            mine = merge.load(own)
        except ValueError:
            advice = "Open it in Jupyter and save it, or delete it. Then update again."
            plan.told[f"{name} is damaged, so it was NOT updated. {advice}"] = Update({})
            return
        if stamps.version(mine) == stamps.version(new):
            return
    elif other := merge.likeliest((cell["id"] for cell in new["cells"]), ids):
        mine, title = spare.pop(other), f"{name} (your {other} has this name now)"
        plan.files[other] = None
    else:
        plan.files[name] = data
        plan.told[f"{name} is new."] = Update({})
        return
    done = updated(mine, new)
    plan.files[name] = merge.dump(done.notebook)
    plan.newest.append((name, new, stamps.version(mine)))
    if done.lines() or title != name:
        plan.told[title] = done


def _carry_out(plans: list[Plan], here: Path) -> Path:
    """Copy all that will change, and only then change it. Returns the folder of the copies."""
    when = time.strftime("%Y-%m-%d_%H%M")
    names = (here / COPIES / f"{when}{f'_{n}' * (n > 1)}" for n in count(1))
    copies = next(name for name in names if not name.exists())
    for plan in plans:
        for name in plan.files:
            if (data := _read(plan.folder / name)) is not None:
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
    """As a whole, so that a stop leaves no mix of two versions."""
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
    """This folder comes first."""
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
