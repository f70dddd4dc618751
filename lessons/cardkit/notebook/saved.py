"""The lab's notebooks as they are on disk, and whether they are up to date."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from cardkit.checking.last_run import digest, last_runs
from cardkit.code.syntax import defined, snake_case
from cardkit.notebook.answers import Cell, candidates, dig
from cardkit.notebook.readings import Reading, readings


class Unreadable(Exception):
    """A notebook cannot be read; the message says what to do."""


@dataclass(frozen=True)
class Saved:
    path: Path
    data: dict[str, Any]
    cells: tuple[Cell, ...]

    def role(self, index: int) -> str:
        """One of "written", "answer", "test", "given" and ""."""
        role = self.cells[index].role
        return {"hidden": "test", "practice": ""}.get(role, role)

    def names(self, role: str) -> list[str]:
        """The ids of the cells in this role."""
        return list(dict.fromkeys(c.name for i, c in enumerate(self.cells) if self.role(i) == role))

    def answer(self, name: str) -> int | None:
        """The index of the cell that holds the answer with this id, if it is started."""
        defines = {n for cell in self.cells for n in defined(cell.code) if snake_case(n) == name}
        classes = {n for n in defines if n != name}  # `card = Card(...)` is no answer
        return next(iter(candidates(self.cells, name, classes or defines)), None)

    def readings(self) -> list[Reading]:
        """The different ways to run this notebook, the likeliest first."""
        found = {name: self.answer(name) for name in self.names("answer")}
        places = {name: index for name, index in found.items() if index is not None}
        course = {c.name: c for c in self.cells if c.role not in ("", "practice", "written")}
        code = [cell for cell in course.values() if cell.kind == "code" or cell.role == "answer"]
        known = {name for cell in code if cell.role == "given" for name in provided(cell.source)}
        different: dict[tuple[str, ...], Reading] = {}
        for reading in readings(self.cells, places, code, known):
            different.setdefault(tuple(cell.source for cell in reading.tested), reading)
        return list(different.values())

    def unsaved(self) -> bool:
        """Whether an answer was run, in any kernel, in a newer form than the file holds."""
        on_disk = {digest(cell.source) for cell in self.cells}
        runs = [run for name, run in last_runs().items() if name in self.names("answer")]
        return any(d not in on_disk and when > self.path.stat().st_mtime for d, when in runs)


def provided(given: str) -> set[str]:
    """The names that a given cell defines, or loads from earlier notebooks."""
    loaded = re.findall(r'"(\w+)"', given) if "load_earlier(" in given else []
    return {*defined(given), *loaded}


def read(name: str) -> Saved:
    """The notebook of this name in the current folder."""
    path = Path(f"{name}.ipynb")
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
        return Saved(path, data, tuple(Cell.from_json(cell) for cell in data["cells"]))
    except FileNotFoundError:
        raise Unreadable(
            f"{path} is not in this folder, {Path.cwd()}. Put it here, under exactly that name."
        ) from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise Unreadable(f"{path} is damaged. Open it in Jupyter and save it again.") from None


def notebooks_here(folder: Path = Path()) -> list[Saved]:
    """The folder's readable notebooks. Each is cached until its file changes."""
    found = []
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(OSError, Unreadable):
            status = path.stat()
            found.append(_as_saved(path, Path.cwd(), status.st_mtime_ns, status.st_size))
    return found


@lru_cache(maxsize=32)
def _as_saved(path: Path, *what_makes_it_new: object) -> Saved:
    return read(str(path.with_suffix("")))


def lab_notebooks() -> list[str]:
    """The names of this lab's notebooks: those that its release lists, or else those here.

    The longest list counts, since a notebook may have been handed out after the others.
    """
    graded, lists = [], []
    for path in sorted(Path().glob("*.ipynb")):
        with suppress(Unreadable):
            notebook = read(path.stem)
            if listed := dig(notebook.data, "metadata", "cardlab", "notebooks"):
                lists.append(list(listed))
            elif notebook.names("answer") or notebook.names("written"):
                graded.append(path.stem)
    return max(lists, key=len, default=graded)


def read_lab() -> tuple[list[Saved], list[str]]:
    """This lab's notebooks, and a message for each that cannot be read."""
    notebooks, problems = [], []
    for name in lab_notebooks():
        try:
            notebooks.append(read(name))
        except Unreadable as problem:
            problems.append(str(problem))
    return notebooks, problems
