"""A course folder: finding one, and making one."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from cardlab.errors import CardlabError
from cardlab.files import CLUTTER, contents
from cardlab.settings import Settings, read_settings

PACKAGE = Path(__file__).resolve().parent
TEMPLATE_PARTS = ("course.toml", "nbgrader_config.py", "source", "lessons", "autograder/specimens")
PRIVATE = """\
/gradebook.db*
/.cardlab*
/backups/
/submitted/
/corrections/
/attempts/
/autograded/
/feedback/
/reports/
"""


@dataclass(frozen=True)
class Course:
    root: Path
    settings: Settings

    @classmethod
    def find(cls, start: Path | None = None) -> "Course":
        """The course in this folder, or the nearest one above it."""
        start = (start or Path.cwd()).resolve()
        for folder in (start, *start.parents):
            # A course.toml within a hand-in is a student's file, not a course.
            inside = any(
                p.name == "submitted" and (p.parent / "course.toml").is_file()
                for p in folder.parents
            )
            if (folder / "course.toml").is_file() and not inside:
                course = cls(folder, read_settings(folder / "course.toml"))
                if unknown := sorted(set(course.settings.labs) - set(course.labs)):
                    raise CardlabError(
                        f"course.toml has dates for {unknown[0]}, which is not in source/; "
                        f"the labs are {', '.join(course.labs)}."
                    )
                return course
        raise CardlabError(
            f"There is no course.toml in {start} or above it; "
            "go to your course folder, or make one with `cardlab init DIR`."
        )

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

    @contextmanager
    def locked(self, wait: float = 2) -> Iterator[None]:
        """Keep other commands from changing the course meanwhile."""
        lock = FileLock(self.root / ".cardlab.lock", timeout=wait)
        try:
            lock.acquire()
        except Timeout:
            raise CardlabError(
                "Another cardlab command is at work in this course; wait for it, then try again."
            ) from None
        try:
            yield
        finally:
            lock.release()


def template() -> Path:
    """The course that comes with cardlab: inside an installed package, or else the checkout."""
    return PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parent.parent


def init(target: Path) -> Course:
    """Copy the course that comes with cardlab into a folder, overwriting nothing."""
    if target.exists() and not target.is_dir():
        raise CardlabError(f"{target} is a file; name a new or empty folder.")
    if clash := next((part for part in TEMPLATE_PARTS if (target / part).exists()), None):
        raise CardlabError(
            f"{target / clash} exists already, and init never overwrites; name a new folder."
        )
    target.mkdir(parents=True, exist_ok=True)
    ignore = shutil.ignore_patterns(*CLUTTER, "cardkit")
    for part in TEMPLATE_PARTS:
        if (template() / part).is_dir():
            shutil.copytree(template() / part, target / part, ignore=ignore)
        else:
            shutil.copyfile(template() / part, target / part)
    if not (target / ".gitignore").exists():
        (target / ".gitignore").write_text(PRIVATE, encoding="utf-8")
    return Course.find(target)


def lab_files(course: Course, name: str) -> dict[str, bytes]:
    """The files that go with a lab's notebooks, such as data."""
    found = contents(course.root / "source" / name)
    return {file: data for file, data in found.items() if not file.endswith(".ipynb")}


def nbgrader_config(course: Course) -> Any:
    from traitlets.config import Config, PyFileConfigLoader

    config = Config()
    if (course.root / "nbgrader_config.py").exists():
        try:
            config = PyFileConfigLoader("nbgrader_config.py", str(course.root)).load_config()
        except Exception as error:
            raise CardlabError(f"nbgrader_config.py does not run ({error}); mend it.") from None
    config.CourseDirectory.root = str(course.root)
    return config
