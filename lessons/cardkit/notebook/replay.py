"""Runs a saved notebook and its visible checks, without touching the open notebook's names."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.utils.capture import capture_output

from cardkit import mode
from cardkit.checking import checks
from cardkit.checking.crashes import of_error
from cardkit.checking.failures import CheckFailed, Failure
from cardkit.checking.limits import Stopped, time_limit
from cardkit.checking.talk import scripted
from cardkit.code import running
from cardkit.code.frames import STUDENTS, remember
from cardkit.code.state import seeded
from cardkit.notebook.answers import Cell
from cardkit.notebook.readings import STUDENTS_ROLES, Reading, students_code
from cardkit.notebook.saved import Saved

SECONDS = 2

_chosen: dict[tuple[Cell, ...], Reading] = {}


@dataclass
class Replay:
    """The results of running a notebook in one of its readings."""

    reading: Reading
    checks: list[tuple[Cell, str, Failure | None]] = field(default_factory=list)  # with its title
    errors: list[tuple[Cell, Failure]] = field(default_factory=list)  # of the student's cells

    @property
    def passed(self) -> int:
        return sum(failure is None for _, _, failure in self.checks)


def replay(notebook: Saved) -> Replay:
    """The reading that passes most checks, as the grader would choose it."""
    tried = []
    for reading in notebook.readings():
        tried.append(_run(reading))
        if tried[-1].passed == len(tried[-1].checks):
            break
    best = max(tried, key=lambda one: one.passed)
    _chosen[notebook.cells] = best.reading
    return best


def chosen_code(notebook: Saved) -> list[Cell]:
    """The cells that make the student's classes."""
    return students_code(chosen_reading(notebook))


def chosen_reading(notebook: Saved) -> Reading:
    """The reading to use. The notebook is run only if there are several to choose from."""
    reading, *others = notebook.readings()
    return (_chosen.get(notebook.cells) or replay(notebook).reading) if others else reading


@contextmanager
def names_after(reading: Reading) -> Iterator[dict[str, Any]]:
    """The notebook's names, after running everything but its checks."""
    with _apart() as names:
        for cell in reading.tested:
            if cell.role == "given":
                _run_whole(cell.source, names)
            elif cell.role in STUDENTS_ROLES:
                run_cell(cell.source, names)
        yield names


def _run(reading: Reading) -> Replay:
    result = Replay(reading)
    with _apart() as names:
        for cell in reading.tested:
            if cell.role == "test":
                result.checks.append((cell, *_check(cell.source, names)))
            elif cell.role == "given":
                _run_whole(cell.source, names)
            elif cell.role in STUDENTS_ROLES and (failure := run_cell(cell.source, names)):
                result.errors.append((cell, failure))
    return result


@contextmanager
def _apart() -> Iterator[dict[str, Any]]:
    """An empty namespace to run a notebook in. Other shared state is restored afterwards."""
    module = ModuleType("notebook")
    sources, outer = mode.sources, sys.modules.get("notebook")
    mode.sources, sys.modules["notebook"] = [], module  # dataclasses look their module up
    try:
        with seeded(), unseen():
            yield vars(module)
    finally:
        mode.sources = sources
        del sys.modules["notebook"]
        sys.modules.update({"notebook": outer} if outer else {})


@contextmanager
def unseen() -> Iterator[None]:
    """Within this block nothing is shown, played, asked or saved."""
    before, mode.current = mode.current, mode.PROGRESS
    try:
        with capture_output() if get_ipython() else nullcontext(), scripted():
            yield
    finally:
        mode.current = before


def run_cell(source: str, names: dict[str, Any]) -> Failure | None:
    """Run each statement of a student's cell, within a time limit. Returns the first error."""
    mode.sources.append(source)
    errors: list[Failure] = []

    def within_limits(number: int, run: running.Statement) -> None:
        try:
            with scripted(), time_limit(SECONDS):
                run()
        except (Exception, SystemExit, Stopped) as error:
            errors.extend([] if errors else [of_error(error, source)])

    try:
        running.run_cell(source, remember(source, STUDENTS), names, within_limits)
    except SyntaxError as error:
        return of_error(error, source)
    return next(iter(errors), None)


def _run_whole(source: str, names: dict[str, Any]) -> Failure | None:
    try:
        running.run_cell(source, remember(source, "course"), names)
    except CheckFailed as failed:
        return failed.failure
    except Exception as error:
        return of_error(error)
    return None


def _check(source: str, names: dict[str, Any]) -> tuple[str, Failure | None]:
    """A check's title and failure. A plain test's title is its first line."""
    passed = len(checks.passed)
    with scripted():
        failure = _run_whole(source, names)
    title = failure.title if failure else " ".join(checks.passed[passed:])
    return title or source.split("\n")[0].lstrip("# "), failure
