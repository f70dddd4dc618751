"""Finds the lessons, and says which of them come before a given one."""

import os
import re
from contextlib import suppress
from pathlib import Path

from cardkit.notebook import saved
from cardkit.notebook.answers import dig


def course_folder() -> Path:
    """The folder that holds lessons/, or else the notebook's own."""
    # A notebook lies one folder down in a handout and on the site, and two in release/.
    near = [Path.cwd(), *Path.cwd().parents[:2]]
    return next((top for top in near if os.path.isdir(top / "lessons")), near[0])


def lesson_number(name: str) -> int | None:
    """2 for `02_lists_in_objects`."""
    return int(found[1]) if (found := re.match(r"(\d\d)_", name)) else None


def lesson_files(root: Path | None = None) -> dict[int, Path]:
    """Each lesson's notebook by its number, as a path from the open notebook."""
    folder = (root or Path(os.path.relpath(course_folder()))) / "lessons"
    folder = Path() if folder.resolve() == Path.cwd() else folder
    paths = sorted(folder.glob("*.ipynb"), key=lambda path: -len(path.name))
    numbered = {lesson_number(path.name): path for path in paths}
    return {n: numbered[n] for n in sorted(n for n in numbered if n is not None)}  # not its copies


def up_to(number: int) -> set[int]:
    """This lesson and those before it.

    A lesson that can be read early has `after` in its metadata: the last lesson that it needs.
    """
    after = None
    with suppress(KeyError, saved.Unreadable):
        notebook = saved.read(str(lesson_files()[number].with_suffix("")))
        after = dig(notebook.data, "metadata", "cardlab", "after")
    return {*range((after if isinstance(after, int) else number) + 1), number}
