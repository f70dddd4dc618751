"""Hooks into each cell that a student runs, and shows an answer's steps right under its cell."""

import gc
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult
from IPython.display import display

import cardkit
from cardkit import mode
from cardkit.checking.failures import CheckFailed, explain
from cardkit.checking.last_run import note_last_run
from cardkit.checking.search import new_round
from cardkit.code import runs
from cardkit.code.check_cells import checks_in
from cardkit.code.frames import origin, remember
from cardkit.code.running import run_cell
from cardkit.code.syntax import defined
from cardkit.diagnosis import Diagnosis, broken, diagnose, diagnose_syntax
from cardkit.notebook import edited, versions
from cardkit.notebook.answers import is_blank
from cardkit.notebook.steps import Answer, Attempt, answer_for, notebook_of, try_steps
from cardkit.notebook.steps_view import steps_view, tally
from cardkit.pictures.player import offer

NEW_OBJECTS = 200_000  # between two garbage collections, while the steps run

_is_set_up = False  # whether the first cell of this kernel's notebook has run


def install() -> None:
    global _is_set_up
    if shell := get_ipython():
        _is_set_up = False
        runs.watch()  # first, so that the checks know whether the cell failed
        shell.events.register("pre_run_cell", before_cell)
        shell.events.register("post_run_cell", _after_cell)
        if hasattr(shell, "kernel") and sys.platform != "emscripten":  # which has no threads
            versions.watch_saves()


def before_cell(info: ExecutionInfo) -> None:
    new_round()
    if mode.current.watched and (source := info.raw_cell):
        _run_first_cell(source, info.cell_id)
        runs.edited = edited.since_run() if checks_in(source) else set()


def _run_first_cell(source: str, cell_id: str | None) -> None:
    """Run the cell that imports cardkit and loads earlier work, if the student has skipped it."""
    global _is_set_up
    names = _names()
    if (_is_set_up and "cardkit" in names) or "cardkit" in defined(source):
        return
    notebook = notebook_of(source, cell_id)
    first = next((c.source for c in notebook.cells if c.kind == "code"), "") if notebook else ""
    if "cardkit" in defined(first):
        _is_set_up = True
        if "cardkit" not in names or first.strip() not in map(str.strip, runs.typed()):
            try:
                run_cell(first, remember(first, "course"), names)
            except Exception as error:
                print(f"The first code cell of this notebook stopped with {explain(error)}")
    elif re.search(r"\bcardkit\.", source):
        names.setdefault("cardkit", cardkit)


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """Trees and records are many small objects. At the usual rate they set off full collections."""
    usual = gc.get_threshold()
    gc.set_threshold(NEW_OBJECTS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_rarely()
def _after_cell(result: ExecutionResult | None) -> None:
    if not (mode.current.watched and result and result.info and result.info.raw_cell):
        return
    if isinstance(failed := result.error_in_exec, CheckFailed) and failed.watch:
        display({"text/html": offer(failed.watch), "text/plain": ""}, raw=True)
    source = result.info.raw_cell
    if checks_in(source) and result.success:
        edited.mark_check(source)
    answer = answer_for(source, result.info.cell_id)
    if answer is None:
        return
    note_last_run()
    versions.keep_saved()
    edited.note_run(answer, source)
    runs.cell_ids[source] = result.info.cell_id or answer.cell.id  # not every front end sends it
    error = result.error_before_exec or result.error_in_exec
    steps = answer.steps()
    attempts = [Attempt(step) for step in steps]
    try:
        if not (result.error_before_exec or isinstance(error, KeyboardInterrupt)):
            attempts = attempts if is_blank(source) else try_steps(steps, _names())
    finally:  # the student may interrupt the checks
        if answer.is_graded:
            outcome = "stopped with an error" if error else tally(attempts)
            versions.keep(answer.cell.name, source, outcome, sum(a.done for a in attempts))
    cause = _cause(error, source, answer) if error else None
    if not (attempts or cause):
        return

    def view(attempts: list[Attempt], is_early: bool = False) -> dict[str, str]:
        view = steps_view(attempts, source, error, cause, is_early)
        return view | {"text/markdown": edited.mark_steps(answer) + view["text/markdown"]}

    done = {attempt.step.title: attempt.done for attempt in attempts}  # for the site's progress
    output = {"metadata": {"cardkit": {"steps": done}}, "raw": True}
    if any(attempt.look or attempt.watch for attempt in attempts):
        # What is folded away follows while the student reads: the players, and later steps' causes.
        shown = display(view(attempts, is_early=True), display_id=True, **output)
        shown.update(view([attempt.explained() for attempt in attempts]), **output)
    else:
        display(view(attempts), **output)


def _cause(error: BaseException, source: str, answer: Answer) -> Diagnosis | None:
    """Why the answer's cell stopped. If a cell above has not run, say so and blame no code."""
    name, at = getattr(error, "name", "") if type(error) is NameError else "", origin(error)
    typed = {cell.strip() for cell in runs.typed()}
    above = [c.source for c in answer.notebook.cells[: answer.index] if c.kind == "code"]
    homes = [cell for cell in above if name and runs.definition(cell, name)]
    if at and homes and not typed & set(map(str.strip, homes)) and not broken(name or ""):
        why = f"`{name}` comes from a cell above, which has not run. Run that cell, then this one."
        line = at.line + runs.blank_lines(source)
        return Diagnosis("A cell has not run", at.cell, line, why, at.code, within=at.within)
    return diagnose_syntax(source) or diagnose(error)


def _names() -> dict[str, Any]:
    return getattr(get_ipython(), "user_ns", {})
