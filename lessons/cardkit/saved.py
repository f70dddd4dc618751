"""The lab's notebooks as they are on disk, and whether they are up to date."""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardkit import style
from cardkit.answers import Cell, candidates, dig
from cardkit.syntax import defined, snake_case

# When each answer last ran. Jupyter, git and nbgrader all ignore this folder.
LAST_RUN = Path(".ipynb_checkpoints", "cardkit-last-run.json")


class Unreadable(Exception):
    """A notebook cannot be read; the message says what to do."""


@dataclass(frozen=True)
class Saved:
    path: Path
    data: dict[str, Any]
    cells: tuple[Cell, ...]

    def role(self, index: int) -> str:
        """One of "written", "answer", "test", "given" and ""."""
        metadata = self.data["cells"][index].get("metadata")
        grade, solution, locked = (
            dig(metadata, "nbgrader", key) for key in ("grade", "solution", "locked")
        )
        if "practice" in (dig(metadata, "tags") or ()):
            return ""
        if solution:
            return "written" if self.cells[index].kind == "markdown" and grade else "answer"
        return "test" if grade else "given" if locked else ""

    def names(self, role: str) -> list[str]:
        """The ids of the cells in this role."""
        return list(dict.fromkeys(c.name for i, c in enumerate(self.cells) if self.role(i) == role))

    def answer(self, name: str) -> int | None:
        """The index of the cell that holds the answer with this id, if it is started."""
        defines = {n for cell in self.cells for n in defined(cell.code) if snake_case(n) == name}
        classes = {n for n in defines if n != name}  # `card = Card(...)` is no answer
        return next(iter(candidates(self.cells, name, classes or defines)), None)

    def unsaved(self) -> bool:
        """Whether an answer was run, in any kernel, in a newer form than the file holds."""
        on_disk = {_digest(cell.source) for cell in self.cells}
        runs = [run for name, run in _last_runs().items() if name in self.names("answer")]
        return any(d not in on_disk and when > self.path.stat().st_mtime for d, when in runs)


def read(name: str) -> Saved:
    """The notebook of this name in the current folder."""
    path = Path(f"{name}.ipynb")
    try:
        data = json.loads(path.read_bytes())
        return Saved(path, data, tuple(Cell.from_json(cell) for cell in data["cells"]))
    except FileNotFoundError:
        raise Unreadable(
            f"{path} is not in this folder. Put it here, under exactly that name."
        ) from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise Unreadable(f"{path} is damaged. Open it in Jupyter and save it again.") from None


def lab_notebooks() -> list[str]:
    """The names of this lab's notebooks: those that its release lists, or else those here."""
    graded = []
    for path in sorted(Path().glob("*.ipynb")):
        with suppress(Unreadable):
            notebook = read(path.stem)
            if listed := dig(notebook.data, "metadata", "cardlab", "notebooks"):
                return list(listed)
            if notebook.names("answer") or notebook.names("written"):
                graded.append(path.stem)
    return graded


def note_last_run() -> None:
    """Note which answers this kernel has run, so that other notebooks can tell if it is saved."""
    with suppress(OSError):
        if not any(Path().glob("*.ipynb")):
            return
        runs = _last_runs()
        latest = {
            snake_case(name): _digest(source)
            for source in style.typed()
            for name in defined(source)
            if f"class {name}" in source or f"def {name}" in source
        }
        news = {n: [d, time.time()] for n, d in latest.items() if runs.get(n, [""])[0] != d}
        if news.keys() - {"_"}:
            LAST_RUN.parent.mkdir(exist_ok=True)
            LAST_RUN.write_text(json.dumps(runs | news), encoding="utf-8")


def _last_runs() -> dict[str, Any]:
    try:
        return dict(json.loads(LAST_RUN.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _digest(source: str) -> str:
    return hashlib.sha256(source.strip().encode(errors="replace")).hexdigest()
