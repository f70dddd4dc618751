"""Works out what an update would change in each folder. It writes nothing."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cardkit.notebook.answers import dig
from cardkit.updating import merge, stamps
from cardkit.updating.handouts import LIST, Files, Listed, Refused, file_digest
from cardkit.updating.merge import Json
from cardkit.updating.work import Update, updated

COPIES = "before_update"
TOOLBOX = "cardkit/"


@dataclass
class Plan:
    """What is to change in one folder."""

    folder: Path
    files: dict[str, bytes | None] = field(default_factory=dict)  # None removes one
    toolbox: Files = field(default_factory=dict)
    newest: list[tuple[str, Json, str]] = field(default_factory=list)  # for open tabs
    told: dict[str, Update] = field(default_factory=dict)  # by title


def make_plans(here: Path, handout: dict[str, Files], path: Path, older: bool) -> list[Plan]:
    """A plan for this folder, and for the others too if it is in an unzipped handout."""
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
        plan.files |= {name: data for name, data in beside.items() if contents(top / name) != data}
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


def contents(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _listed(folder: Path) -> Listed:
    return Listed.read(contents(folder / LIST) or b"")


def _plan(folder: Path, files: Files) -> Plan:
    plan, before = Plan(folder), _listed(folder).files
    toolbox = {name: data for name, data in files.items() if name.startswith(TOOLBOX)}
    # A folder without a copy of cardkit uses an installed one, as on a JupyterHub.
    has_toolbox = (folder / TOOLBOX).is_dir() or (folder / ".cardkit-new").is_dir()
    if (has_toolbox or not folder.exists()) and any(
        contents(folder / name) != data for name, data in toolbox.items()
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
    own = contents(plan.folder / name)
    if own is not None and file_digest(data) in (file_digest(own), given):
        return
    plan.files[name] = data
    news = "is new." if own is None else "is updated."
    if own is not None and file_digest(own) != given:
        news += f" If you had changed it, your version is in {COPIES}."
    plan.told[f"{name} {news}"] = Update({})


def _plan_notebook(plan: Plan, name: str, data: bytes, spare: dict[str, Json]) -> None:
    """`spare` holds the notebooks under other names, of which one may be this."""
    new, own, title = merge.load(data), contents(plan.folder / name), name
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
