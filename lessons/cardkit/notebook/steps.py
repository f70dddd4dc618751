"""An answer's steps: their tasks and visible checks in the saved notebook, and how they fare."""

import ast
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from IPython.utils.capture import capture_output

from cardkit.checking import checks
from cardkit.checking.failures import CheckFailed, Failure, explain
from cardkit.checking.last_run import answer_names
from cardkit.code import runs
from cardkit.code.frames import remember
from cardkit.code.syntax import snake_case, statements
from cardkit.notebook import saved
from cardkit.notebook.answers import Cell, dig


@dataclass(frozen=True)
class Step:
    title: str
    check: str  # the source of its check cell
    task: str  # Markdown, with the hints


@dataclass(frozen=True)
class Attempt:
    """How a step fared. One that was not tried is neither done nor has a failure."""

    step: Step
    done: bool = False
    failure: Failure | None = None
    picture: str = ""  # HTML


@dataclass(frozen=True)
class Answer:
    """An answer cell of a saved notebook."""

    notebook: saved.Saved
    index: int

    @property
    def cell(self) -> Cell:
        return self.notebook.cells[self.index]

    @property
    def is_graded(self) -> bool:
        return self.notebook.role(self.index) == "answer"

    def steps(self) -> list[Step]:
        """The checks from here to the next answer. Graded answers in a row share theirs."""
        cells, found = self.notebook.cells, list[Step]()
        answers = {answer.index: answer for answer in _answers(self.notebook)}
        others = {answer.cell.name for answer in answers.values()} - {self.cell.name}
        for index in range(self.index + 1, len(cells)):
            other = answers.get(index)
            if other and other.cell.name != self.cell.name:
                if found or not (self.is_graded and other.is_graded):
                    break
            elif title := _check_title(cells[index]):
                named = {snake_case(word) for word in re.findall(r"\w+", title)}
                if not title.startswith("Style") or self.cell.name in named or not named & others:
                    found.append(Step(title, cells[index].source, _task(title, cells[:index])))
        return sorted(found, key=lambda step: step.title.startswith("Style"))


def answer_for(source: str, cell_id: str | None) -> Answer | None:
    """The answer that this cell is, by its id or else by the class or function that it defines."""
    notebooks = _likeliest_notebooks()
    answers = [answer for notebook in notebooks for answer in _answers(notebook)]
    names = answer_names(source)
    by_id = [answer for answer in answers if answer.cell.id == cell_id]
    by_text = [a for a in answers if a.cell.name in names or a.cell.source == source]
    return next(iter(by_id + by_text), None)


def try_steps(steps: Sequence[Step], names: dict[str, Any]) -> list[Attempt]:
    """Run the checks quietly. After an endless loop the rest is left, so that nobody waits."""
    attempts = []
    for step in steps:
        start = time.monotonic()
        attempts.append(attempt := _try(step, dict(names)))
        if attempt.failure and time.monotonic() - start > checks.SECONDS:
            break
    return attempts + [Attempt(step) for step in steps[len(attempts) :]]


def _try(step: Step, names: dict[str, Any]) -> Attempt:
    failure = None
    with capture_output() as shown:
        try:
            exec(compile(step.check, remember(step.check, "check"), "exec"), names)
        except CheckFailed as failed:
            failure = failed.failure
        except Exception as error:
            failure = Failure(step.title, (("you got", explain(error)),))
    if failure:
        pictures = (output.data.get("text/html", "") for output in shown.outputs)
        return Attempt(step, failure=failure, picture="".join(pictures))
    if f"✓ {step.title}" in shown.stdout:
        return Attempt(step, done=True)
    advice = shown.stdout.partition("not started: ")[2].strip()
    return Attempt(step, failure=Failure(step.title, (("not started", advice),), started=False))


def _answers(notebook: saved.Saved) -> Iterator[Answer]:
    for index, cell in enumerate(notebook.data["cells"]):
        if notebook.cells[index].kind == "code" and dig(cell, "metadata", "nbgrader", "solution"):
            yield Answer(notebook, index)


def _check_title(cell: Cell) -> str:
    """The title of a visible check, or "" for any other cell."""
    if cell.kind != "code" or "cardkit.check(" not in cell.source or "HIDDEN TESTS" in cell.source:
        return ""
    for node in (inner for outer in statements(cell.source) for inner in ast.walk(outer)):
        match node:
            case ast.Call(func=ast.Attribute(attr="check"), args=[ast.Constant(str(title)), *_]):
                return title
    return ""


def _task(title: str, cells: Sequence[Cell]) -> str:
    """The text under the last heading that has the same "Step N" as the title."""
    step = re.match(r"Step \d+", title)
    if not step:
        return ""
    section = rf"^(#+) {step[0]}\b[^\n]*\n(.*?)(?=^#+ Step \d|^\1 |\Z)"
    texts = (cell.source for cell in reversed(cells) if cell.kind == "markdown")
    found = (re.search(section, text, re.MULTILINE | re.DOTALL) for text in texts)
    return next((match[2].strip() for match in found if match), "")


def _likeliest_notebooks() -> list[saved.Saved]:
    """A kernel is not told its notebook: these share the most cells with what it has run."""
    typed = {source.strip() for source in runs.typed()} - {""}
    shared = [(sum(c.source.strip() in typed for c in n.cells), n) for n in notebooks_here()]
    most = max((count for count, _ in shared), default=0)
    return [notebook for count, notebook in shared if count == most]


def notebooks_here() -> list[saved.Saved]:
    """The readable notebooks in the open notebook's folder."""
    paths = sorted(Path.cwd().glob("*.ipynb"))
    return [found for path in paths if (found := _read(path, path.lstat().st_mtime_ns))]


@lru_cache(maxsize=32)
def _read(path: Path, saved_at: int) -> saved.Saved | None:
    try:
        return saved.read(path.stem)
    except saved.Unreadable:
        return None
