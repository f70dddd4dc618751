"""An answer's steps: finds their tasks and visible checks in the saved notebook, and runs them."""

import ast
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from IPython.utils.capture import capture_output

from cardkit.checking import checks
from cardkit.checking.failures import Failure, explain
from cardkit.checking.last_run import answer_names
from cardkit.checking.search import of_steps
from cardkit.checking.second_look import SecondLook
from cardkit.code import runs
from cardkit.code.check_cells import checks_in, title_of
from cardkit.code.frames import remember
from cardkit.code.running import run_cell
from cardkit.code.syntax import snake_case
from cardkit.diagnosis import causes
from cardkit.notebook import saved
from cardkit.notebook.answers import Cell, dig
from cardkit.tracing.model import Watch


@dataclass(frozen=True)
class Step:
    title: str
    check: str  # the source of its check cell
    task: str  # Markdown, with the hints
    is_style: bool = False
    skill: str = ""  # to practise if it fails


@dataclass(frozen=True)
class Attempt:
    """The result of one step. If it was not tried, it is not done and has no failure."""

    step: Step
    done: bool = False
    failure: Failure | None = None
    picture: str = ""  # HTML
    watch: Watch | None = None
    look: SecondLook | None = None  # until the failure is explained

    def explained(self) -> "Attempt":
        failure, watch = self.failure, self.watch
        if self.look:
            # This runs the student's code again. Whatever that does, the result must be shown.
            with capture_output(), suppress(*causes.PASSED_OVER):
                failure, watch = self.look.explained()
        return replace(self, failure=failure, watch=watch, look=None)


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
            elif step := self._step(index, others):
                found.append(step)
        return sorted(found, key=lambda step: step.is_style)

    def _step(self, index: int, others: set[str]) -> Step | None:
        """The visible check in this cell, unless it is on the style of one of the other answers."""
        cells = self.notebook.cells
        source = cells[index].source
        found = checks_in(source) if cells[index].kind == "code" else ()
        if not (found and title_of(found[0])) or "HIDDEN TESTS" in source:
            return None
        metadata = dig(self.notebook.data["cells"][index], "metadata")
        is_style = "style" in (dig(metadata, "tags") or ())
        named = _named_in(found[0]) if is_style else set()
        if named & others and self.cell.name not in named:
            return None
        title, skill = title_of(found[0]), str(dig(metadata, "cardlab", "skill") or "")
        return Step(title, source, _task(title, cells[:index]), is_style, skill)


def answer_for(source: str, cell_id: str | None) -> Answer | None:
    """The answer that this cell is, by its id or else by the class or function that it defines."""
    notebooks = _likeliest_notebooks()
    answers = [answer for notebook in notebooks for answer in _answers(notebook)]
    names = answer_names(source)
    by_id = [answer for answer in answers if answer.cell.id == cell_id]
    by_text = [a for a in answers if a.cell.name in names or a.cell.source == source]
    return next(iter(by_id + by_text), None)


def notebook_of(source: str, cell_id: str | None) -> saved.Saved | None:
    """The saved notebook that holds this cell, or None if that is not clear."""
    found = _likeliest_notebooks()
    names = answer_names(source)
    for fits in (
        lambda cell: cell.id == cell_id,
        lambda cell: cell.source.strip() == source.strip() or cell.name in names,
    ):
        found = [notebook for notebook in found if any(map(fits, notebook.cells))] or found
    return found[0] if len(found) == 1 else None


def try_steps(steps: Sequence[Step], names: dict[str, Any]) -> list[Attempt]:
    """Run the checks quietly. After an endless loop, skip the rest, so that nobody waits.

    Only the first failure is explained yet.
    """
    attempts = []
    with of_steps() as so_far:
        for step in steps:
            attempts.append(_try(step, dict(names)))
            if any(trail.limit.is_overdue for _, trail in so_far.failed):
                break
        first = next((attempt for attempt in attempts if attempt.look), None)
        attempts = [a.explained() if a is first else a for a in attempts]
    return attempts + [Attempt(step) for step in steps[len(attempts) :]]


def _try(step: Step, names: dict[str, Any]) -> Attempt:
    passed, not_started = len(checks.passed), len(checks.not_started)
    look = None
    with capture_output() as shown:
        try:
            run_cell(step.check, remember(step.check, "check"), names)
            failure = next(iter(checks.not_started[not_started:]), None)
        except checks.Unexplained as failed:
            failure, look = failed.failure, failed.look
        except Exception as error:
            failure = Failure(step.title, (("you got", explain(error)),))
    pictures = "".join(output.data.get("text/html", "") for output in shown.outputs)
    if failure:
        return Attempt(step, failure=failure, picture=pictures, look=look)
    return Attempt(step, done=len(checks.passed) > passed)


def _answers(notebook: saved.Saved) -> Iterator[Answer]:
    for index, cell in enumerate(notebook.data["cells"]):
        if notebook.cells[index].kind == "code" and dig(cell, "metadata", "nbgrader", "solution"):
            yield Answer(notebook, index)


@lru_cache(maxsize=64)
def _named_in(check: ast.FunctionDef) -> set[str]:
    """The answers that the texts in a check may name."""
    values = (node for line in check.body for node in ast.walk(line))
    return {snake_case(str(node.value)) for node in values if isinstance(node, ast.Constant)}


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
    """The notebooks that share the most cells with what this kernel has run.

    The name that Jupyter gives only breaks a tie. It may be missing, or stale after a rename.
    """
    typed = {source.strip() for source in runs.typed()} - {""}
    named = Path(os.environ.get("JPY_SESSION_NAME", "")).name
    ranked = [
        ((sum(cell.source.strip() in typed for cell in n.cells), n.path.name == named), n)
        for n in saved.notebooks_here()
    ]
    best = max((rank for rank, _ in ranked), default=None)
    return [notebook for rank, notebook in ranked if rank == best]
