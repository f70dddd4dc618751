"""Which files in source/ belong to a lab, and which of those students get."""

import math
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import Path

from cardkit.code.frames import LABKIT
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.files import listing

NBGRADER_IGNORES = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]  # by default


def lab_notebooks(course: Course, name: str) -> list[Path]:
    """A lab's notebooks in source/, without those that nbgrader's configuration withholds."""
    paths = sorted((course.root / "source" / name).glob("[!.]*.ipynb"))
    paths = [p for p in paths if fnmatch(p.stem, course.option("CourseDirectory.notebook_id", "*"))]
    if wanted := [p for p in paths if _included(course, p.name) and not _ignored(course, p.name)]:
        return wanted
    raise CardlabError(
        f"nbgrader's settings withhold every notebook of source/{name}/; "
        "change CourseDirectory.ignore, include or notebook_id, or move that folder out of source/."
    )


def lab_files(course: Course, name: str) -> dict[str, bytes]:
    """The lab's files other than notebooks. Grading has all of them; students may get fewer."""
    folder = course.root / "source" / name
    wanted = (f for f in listing(folder) if not (f.endswith(".ipynb") or _ignored(course, f)))
    return {file: (folder / file).read_bytes() for file in wanted}


def labkit(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Those of a lab's files that `cardkit.labs` imports from."""
    return {name: data for name, data in files.items() if name.startswith(f"{LABKIT}/")}


def released_files(course: Course, name: str) -> dict[str, bytes]:
    """Those of `lab_files` that students get."""
    hidden = course.settings.lab(name).hidden_files
    for pattern in hidden:
        if not any(_matches(file, [pattern]) for file in listing(course.root / "source" / name)):
            raise CardlabError(
                f"course.toml hides {pattern!r}, but no file in source/{name}/ has such a name; "
                "check hidden_files."
            )
    most = 1000 * course.option("CourseDirectory.max_file_size", 100_000) or math.inf
    return {
        file: data
        for file, data in lab_files(course, name).items()
        if _included(course, file) and len(data) <= most and not _matches(file, hidden)
    }


def _ignored(course: Course, file: str) -> bool:
    return _matches(file, course.option("CourseDirectory.ignore", NBGRADER_IGNORES))


def _included(course: Course, file: str) -> bool:
    patterns = course.option("CourseDirectory.include", ["*"])
    return not patterns or _matches(Path(file).name, patterns)


def _matches(file: str, patterns: list[str]) -> bool:
    """Whether a pattern fits the file or a folder above it, by name or by path."""
    parts = file.split("/")
    names = [*parts, *("/".join(parts[: n + 1]) for n in range(len(parts)))]
    return any(fnmatch(name, pattern.strip("/")) for name in names for pattern in patterns)
