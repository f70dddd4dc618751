"""Moves the class into archive/NAME/, in a way that can be stopped at any point and finished.

All that is new is first prepared in one folder. Writing the plan there is the point of no return.
After it, files are only renamed, and each step can tell whether it has been done.
"""

import os
import shutil
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from cardlab import files
from cardlab.course import ARCHIVE, NEW_TERM, PRIVATE, TEMPLATE_PARTS, Course
from cardlab.errors import CardlabError
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.identity import Identities
from cardlab.people import file_name, value
from cardlab.quiz.secret import SECRET
from cardlab.settings import PERSONAL, settings_text
from cardlab.terms.carry_over import next_settings, write_next_gradebook
from cardlab.terms.names import Names, strays

STAGE = Path(NEW_TERM).parent
# The class's files: all that git must ignore, except the archive and our notes on the course.
CLASS = [p.strip("/") for p in PRIVATE.split() if ".cardlab" not in p and p != f"/{ARCHIVE}/"]
CLASS.append(Path(SECRET).parent.name)
# The archive has its own copy of these, so that its grades do not depend on the live course.
COURSE = [*TEMPLATE_PARTS, "release", "solutions", "*.py", "*.json", "*.md", "*.ipynb"]
NOT_SEARCHED = [ARCHIVE, "course.toml", "source", "lessons", "autograder", "release", "solutions"]
OF_A_CHECKOUT = ["docs", "tests", "benchmarks", "dist", "README.md", "requirements.txt"]


@dataclass(frozen=True)
class Plan:
    name: str
    days: int
    records: list[str]  # cardlab's and nbgrader's, which move
    strays: list[str]  # the instructor's downloads and exports, which move too
    left: list[str]  # other files that name a student


PLAN = TypeAdapter(Plan)


def new_term(root: Path, name: str, days: int) -> Plan:
    """Begin a new term, or finish doing so. The caller holds the course's lock."""
    if (root / NEW_TERM).exists():
        plan = PLAN.validate_json((root / NEW_TERM).read_bytes())
        if (plan.name, plan.days) != (name, days):
            raise CardlabError(
                f"A new term was begun with {plan.name!r} and --shift-days {plan.days}; "
                "give these again, to finish it."
            )
    else:
        plan = _prepare(Course.find(root), name, days)
    _finish(root, plan)
    return plan


def _prepare(course: Course, name: str, days: int) -> Plan:
    root, stage, zone = course.root, course.root / STAGE, ZoneInfo(course.settings.time_zone)
    _check(root, name)
    shutil.rmtree(stage, ignore_errors=True)  # from a run that was stopped before it had a plan
    try:
        (stage / "copy").mkdir(parents=True)
        with open_gradebook(course) as db:
            names = _names(course, db)
            write_next_gradebook(db, stage / "gradebook.db", days, zone)
        text = settings_text(root / "course.toml") + "\n"
        files.write(stage / "course.toml", next_settings(text, days, zone, names))
        records = _matching(root, CLASS)
        is_checkout = (root / "autograder" / "cardlab").is_dir()
        found = dict(strays(root, names, [*records, *NOT_SEARCHED, *OF_A_CHECKOUT * is_checkout]))
        moved = [place for place, is_record in found.items() if is_record]
        for part in set(_matching(root, COURSE)) - {"course.toml", *moved}:
            _copy(root / part, stage / "copy" / part)
        plan = Plan(name, days, records, moved, [place for place in found if place not in moved])
        files.write(root / ARCHIVE / ".gitignore", "*\n")  # an older course's own does not name it
    except BaseException:
        shutil.rmtree(stage, ignore_errors=True)
        raise
    files.write(root / NEW_TERM, PLAN.dump_json(plan, indent=1))
    return plan


def _check(root: Path, name: str) -> None:
    if root.parent.name == ARCHIVE and (root.parent.parent / "course.toml").is_file():
        raise CardlabError(f"This is an earlier term; run new-term in {root.parent.parent}.")
    if name != file_name(name):
        raise CardlabError(f"{name!r} will not do as a folder's name; try {file_name(name)!r}.")
    if os.path.lexists(root / ARCHIVE / name):
        raise CardlabError(
            f"{ARCHIVE}/{name} exists already, so nothing was changed. If that is the class that "
            "you meant to move, all is done; if this is a later class, give it another name."
        )
    for part in _matching(root, [*CLASS, ARCHIVE]):
        if (root / part).is_symlink() or (root / part).stat().st_dev != root.stat().st_dev:
            raise CardlabError(
                f"{part} is a link or on another disk, so the class cannot be moved safely; "
                "put it in the course folder itself."
            )


def _names(course: Course, db: sqlite3.Connection) -> Names:
    known = Identities(course.root, db)
    ids = (value(key).partition("@")[0] for key in known.owners)
    labs = course.settings.labs.values()
    dated = (name for lab in labs for key in PERSONAL for name in getattr(lab, key))
    return Names([*known.names, *known.names.values(), *ids, *dated])


def _matching(root: Path, patterns: list[str]) -> list[str]:
    return sorted(
        p.relative_to(root).as_posix() for pattern in patterns for p in root.glob(pattern)
    )


def _copy(source: Path, target: Path) -> None:
    """Copy what a link points to, since that may change after the term."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        ignore = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
        shutil.copytree(source, target, ignore=ignore, ignore_dangling_symlinks=True)
    else:
        shutil.copy2(source, target)


def _finish(root: Path, plan: Plan) -> None:
    stage, term = root / STAGE, root / ARCHIVE / plan.name
    if (stage / "copy").exists():
        os.replace(stage / "copy", term)
    if (stage / "gradebook.db").exists():
        for part in (*plan.records, *plan.strays):
            if (root / part).exists() and not (term / part).exists():
                (term / part).parent.mkdir(parents=True, exist_ok=True)
                os.replace(root / part, term / part)
        os.replace(stage / "gradebook.db", root / "gradebook.db")
    # Only with this file is the archive a course, so it cannot be opened half full.
    if (stage / "course.toml").exists():
        files.write(term / "course.toml", (root / "course.toml").read_bytes())
        os.replace(stage / "course.toml", root / "course.toml")
    (root / NEW_TERM).unlink()
    with suppress(OSError):
        stage.rmdir()
