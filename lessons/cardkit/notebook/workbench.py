"""Shows an answer's steps right under its cell, whenever the student runs it."""

from typing import Any

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionResult
from IPython.display import display

from cardkit import mode
from cardkit.checking.last_run import note_last_run
from cardkit.code import runs
from cardkit.diagnosis import diagnose, diagnose_syntax
from cardkit.notebook.answers import is_blank
from cardkit.notebook.steps import Attempt, answer_for, try_steps
from cardkit.notebook.steps_view import steps_view, tally
from cardkit.notebook.versions import keep


def install() -> None:
    if shell := get_ipython():
        runs.watch()  # first, so that the checks know how the cell fared
        shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: ExecutionResult | None) -> None:
    if not (mode.current.watched and result and result.info):
        return
    source = result.info.raw_cell
    answer = answer_for(source, result.info.cell_id)
    if answer is None:
        return
    note_last_run()
    runs.cell_ids[source] = result.info.cell_id or answer.cell.id  # not every front end sends it
    names: dict[str, Any] = getattr(get_ipython(), "user_ns", {})
    error = result.error_before_exec or result.error_in_exec
    steps = answer.steps()
    attempts = [Attempt(step) for step in steps]
    try:
        if not (result.error_before_exec or isinstance(error, KeyboardInterrupt)):
            attempts = attempts if is_blank(source) else try_steps(steps, names)
    finally:  # the student may interrupt the checks
        if answer.is_graded:
            if answer.cell.source != source:  # it may be older than any version that is kept
                keep(answer.cell.name, answer.cell.source, "from the saved notebook")
            keep(answer.cell.name, source, "stopped with an error" if error else tally(attempts))
    cause = diagnose_syntax(source) or diagnose(error) if error else None
    if attempts or cause:
        display(steps_view(attempts, source, error, cause), raw=True)
