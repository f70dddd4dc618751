"""A course folder: finding one, and making one."""

import json
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from cardlab import nbgrader_settings
from cardlab.errors import CardlabError
from cardlab.files import CLUTTER
from cardlab.settings import Settings, read_settings

PACKAGE = Path(__file__).resolve().parent
TEMPLATE_PARTS = ("course.toml", "nbgrader_config.py", "source", "lessons", "autograder/specimens")
ARCHIVE = "archive"  # earlier terms, each a course of its own
NEW_TERM = ".cardlab-new-term/plan.json"  # there only while a class is being moved
PRIVATE = """\
/gradebook.db*
/.cardlab*
!/.cardlab-built.json
/backups/
/submitted/
/corrections/
/attempts/
/autograded/
/feedback/
/reports/
/archive/
"""


@dataclass(frozen=True)
class Course:
    root: Path
    settings: Settings
    dry_run: Path | None = None  # a copy of the gradebook to work on; no file may then be written

    @classmethod
    def find(cls, start: Path | None = None) -> "Course":
        """The course in this folder, or the nearest one above it."""
        root = course_root(start)
        if (root / NEW_TERM).exists():
            plan = json.loads((root / NEW_TERM).read_bytes())
            raise CardlabError(
                "A new term was begun here and not finished. Nothing is lost; run "
                f"`cardlab new-term {shlex.quote(plan['name'])} --shift-days {plan['days']}` again."
            )
        course = cls(root, read_settings(root / "course.toml"))
        if unknown := sorted(set(course.settings.labs) - set(course.labs)):
            raise CardlabError(
                f"course.toml has dates for {unknown[0]}, which is not in source/; "
                f"the labs are {', '.join(course.labs)}."
            )
        return course

    @property
    def labs(self) -> list[str]:
        names = {path.parent.name for path in (self.root / "source").glob("*/*.ipynb")}
        return sorted(name for name in names if not name.startswith("."))

    def lab(self, name: str) -> str:
        """The lab's name, checked. A path such as source/lab1_cards/ will do."""
        if Path(name).name not in self.labs:
            known = f"the labs are {', '.join(self.labs)}" if self.labs else "source/ holds none"
            raise CardlabError(f"There is no lab called {name!r}; {known}.")
        return Path(name).name

    def students(self, lab: str) -> list[str]:
        """Those who have a folder for this lab in submitted/."""
        folders = (self.root / "submitted").glob("*")
        names = sorted(f.name for f in folders if (f / lab).exists() or (f / lab).is_symlink())
        if odd := [name for name in names if name != name.encode(errors="replace").decode()]:
            raise CardlabError(f"The name of submitted/{odd[0]} is not UTF-8; rename that folder.")
        return names

    def folder(self, step: str, student: str, lab: str) -> Path:
        """A student's folder in submitted/, autograded/ or feedback/."""
        return self.root / step / student / lab

    def option(self, name: str, default: Any) -> Any:
        """One of nbgrader's settings, such as "Exchange.timezone"."""
        section, key = name.split(".")
        found = self._nbgrader[section].get(key, default)
        # A line such as `c.CourseDirectory.ignore.append("key.csv")` builds on the default.
        return found.get_value(default) if hasattr(found, "get_value") else found

    @cached_property
    def _nbgrader(self) -> Any:
        return nbgrader_settings.quickly(self.root)

    @property
    def excluded(self) -> set[str]:
        """The students whom nbgrader is told to leave out."""
        names = self.option("CourseDirectory.student_id_exclude", "").split(",")
        return {name.strip() for name in names} - {""}

    @contextmanager
    def locked(self, wait: float = 2) -> Iterator[None]:
        """Keep other commands from changing the course meanwhile."""
        lock = FileLock(self.root / ".cardlab.lock", timeout=wait)
        try:
            lock.acquire()
        except Timeout:
            raise CardlabError(
                "Another cardlab command is running in this course; wait for it, then try again."
            ) from None
        try:
            yield
        finally:
            lock.release()


def course_root(start: Path | None = None) -> Path:
    """This folder if it holds a course, or else the nearest one above it that does."""
    start = (start or Path.cwd()).resolve()
    for folder in (start, *start.parents):
        # A course.toml within a hand-in is a student's file, not a course.
        inside = any(
            p.name == "submitted" and (p.parent / "course.toml").is_file() for p in folder.parents
        )
        if (folder / "course.toml").is_file() and not inside:
            return folder
    raise CardlabError(
        f"There is no course.toml in {start} or above it; "
        "go to your course folder, or make one with `cardlab init DIR`."
    )


def check_private(course: Course, output: Path, *more_folders: str) -> None:
    """Refuse to write grades, solutions or keys into a folder whose files students receive."""
    for folder in ("lessons", "release", "source", *more_folders):
        if output.resolve().is_relative_to((course.root / folder).resolve()):
            raise CardlabError(
                f"Students receive what is in {folder}/; write elsewhere, as in reports/."
            )


def template() -> Path:
    """The course that comes with cardlab: inside an installed package, or else the checkout."""
    return PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parent.parent


def init(target: Path) -> Course:
    """Copy the course that comes with cardlab into a folder, overwriting nothing."""
    copy_parts(TEMPLATE_PARTS, target)
    if not (target / ".gitignore").exists():
        (target / ".gitignore").write_text(PRIVATE, encoding="utf-8")
    return Course.find(target)


def copy_parts(parts: Sequence[str], target: Path) -> None:
    """Copy files and folders of the course that comes with cardlab: all, or none."""
    if target.exists() and not target.is_dir():
        raise CardlabError(f"{target} is a file; name a new or empty folder.")
    if clash := next((part for part in parts if (target / part).exists()), None):
        raise CardlabError(
            f"{target / clash} exists already, and init never overwrites; "
            "name a new folder, or add a lab that the course lacks with --lab NAME."
        )
    for part in parts:
        (target / part).parent.mkdir(parents=True, exist_ok=True)
        if (template() / part).is_dir():
            ignore = shutil.ignore_patterns(*CLUTTER, "cardkit")
            shutil.copytree(template() / part, target / part, ignore=ignore)
        else:
            shutil.copyfile(template() / part, target / part)


def nbgrader_config(course: Course) -> Any:
    """The course's settings, on top of any in Jupyter's folders, loaded by nbgrader itself."""
    return nbgrader_settings.by_nbgrader(course.root)
