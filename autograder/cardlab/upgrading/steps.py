"""Upgrades a course, and undoes that. Both first back up the files that they will change.

Every file is replaced in one step, and the record last, so a stopped run can simply be repeated.
"""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cardlab import files
from cardlab.course import PRIVATE, TEMPLATE_PARTS, template
from cardlab.errors import CardlabError
from cardlab.upgrading import shipped
from cardlab.upgrading.notebooks import Conflict
from cardlab.upgrading.plan import Plan, plan
from cardlab.upgrading.shipped import RECORD

SETTINGS = "course.toml"  # never changed, since a new default could move scores
WRITTEN = "written.json"  # in a backup: the base that the upgrade left; "" for a removed file
CONFLICTS = "conflicts.txt"


@dataclass
class Step:
    root: Path
    plan: Plan
    records: tuple[bytes | None, bytes | None]  # before and after
    undoes: Path | None = None
    # Files to read, such as our new course.toml, that go into the backup.
    beside: dict[str, bytes] = field(default_factory=dict)


def upgrade(root: Path) -> Step:
    if template().resolve() == root.resolve():
        raise CardlabError(
            "This cardlab runs from the course folder itself, so it has nothing newer. Install "
            "the new version elsewhere, and run its `cardlab upgrade` in this folder."
        )
    is_clone = (root / "lessons/cardkit/__init__.py").is_file()
    parts = shipped.PROGRAM if (root / "autograder/cardlab").is_dir() else shipped.PROGRAM[:1]

    def is_merged(name: str) -> bool:
        return (is_clone and shipped.is_in(name, parts)) or not shipped.is_program(name)

    own = {n: d for n, d in shipped.read(root, [*TEMPLATE_PARTS, *parts]).items() if is_merged(n)}
    new = {name: data for name, data in shipped.installed(is_clone).items() if is_merged(name)}
    after = shipped.base_of(new)
    before = shipped.recorded(root) or shipped.worked_out(own, after)
    before = {name: line for name, line in before.items() if is_merged(name)}
    settings = new.pop(SETTINGS)
    ignore = shipped.read(root, [".gitignore"])
    made = plan(own | ignore, {n: line for n, line in before.items() if n != SETTINGS}, new)
    for name, data in ignore.items():
        if lacking := [line for line in PRIVATE.encode().split() if line not in data.split()]:
            made.files[name] = b"\n".join([data.rstrip(), *lacking, b""])
    step = Step(root, made, (shipped.dump(before), shipped.dump(after)))
    if before.get(SETTINGS) != after[SETTINGS]:
        step.beside[f"new_{SETTINGS}"] = settings
    return step


def undo(root: Path) -> Step:
    """Merge in the other direction, so that edits made since the upgrade stay."""
    done = sorted(root.glob(f"backups/upgrade-*/{WRITTEN}"))
    if not done:
        raise CardlabError("backups/ holds no upgrade that is left to undo.")
    backup = done[-1].parent
    try:
        written = shipped.BASE.validate_json(done[-1].read_bytes())
    except ValueError:
        raise CardlabError(f"{done[-1]} is damaged; copy back what is in before/ there.") from None
    old = files.contents(backup / "before")
    record = old.pop(RECORD, None)
    own = shipped.read(root, written)
    made = plan(own, {name: line for name, line in written.items() if line}, old)
    return Step(root, made, (shipped.read(root, [RECORD]).get(RECORD), record), undoes=backup)


def carry_out(step: Step) -> Path | None:
    """Returns the backup's folder, if anything called for one."""
    root, changes, (before, after) = step.root, step.plan.files, step.records
    backup = None
    if changes or step.plan.conflicts or step.beside:
        kind = "undo" if step.undoes else "upgrade"
        backup = root / "backups" / f"{kind}-{files.dated_name()}"
        old = {name: step.plan.own[name] for name in changes if name in step.plan.own}
        files.write_folder(backup / "before", old | ({RECORD: before} if before else {}))
        files.write_folder(backup, step.beside, [])
        if step.plan.conflicts:
            files.write(backup / CONFLICTS, "\n".join(_in_full(step.plan.conflicts)))
        written = {n: "" if d is None else shipped.entry(n, d) for n, d in changes.items()}
        files.write(backup / WRITTEN, shipped.dump(written))
    if before:  # a half-upgraded folder no longer shows which version it came from
        files.write(root / RECORD, before)
    for name, data in changes.items():
        if data is not None:
            files.write(root / name, data)
    for name in (name for name, data in changes.items() if data is None):
        _remove(root, name)
    if after:
        files.write(root / RECORD, after)
    if step.undoes:
        (step.undoes / WRITTEN).rename(step.undoes / f"undone-{WRITTEN}")
    return backup


def _remove(root: Path, name: str) -> None:
    """Remove the file, and any folder left empty, which Python would take for a package."""
    (root / name).unlink(missing_ok=True)
    for folder in (root / parent for parent in Path(name).parents[:-1]):
        if folder.is_dir() and all(path.name == "__pycache__" for path in folder.iterdir()):
            shutil.rmtree(folder)


def _in_full(conflicts: list[Conflict]) -> Iterator[str]:
    for conflict in conflicts:
        yield f"======== {conflict.place}\n-------- yours, which was kept\n{conflict.yours}"
        yield f"-------- the other version\n{conflict.new}\n"
