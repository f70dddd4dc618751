"""Which cells have run, and which of them failed."""

import ast
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cardkit import mode
from cardkit.code.check_cells import checks_in
from cardkit.code.frames import cell_key, is_students, running_shell, source_in
from cardkit.code.syntax import DEFINITIONS, statements

Crashes = list[tuple[int, BaseException]]  # each with the line of its top-level statement

cell_ids: dict[str, str | None] = {}  # by source, if the front end sends them
edited: set[str] = set()  # sources, stripped, that have been changed and saved since they ran
_in_kernel: dict[str, Crashes] = {}  # by source, from its last run
_elsewhere: dict[str, Crashes] = {}  # by `cell_key`, for cells that cardkit ran itself
_pretended: list[str] = []


def watch() -> None:
    """Note each cell that this kernel runs from now on. Calling it again does nothing."""
    shell = running_shell()
    if shell and _after_cell not in shell.events.callbacks["post_run_cell"]:
        cell_ids.clear()
        _in_kernel.clear()
        shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: Any) -> None:
    if result is not None and result.info is not None:
        source, error = result.info.raw_cell.rstrip("\n"), result.error_in_exec  # as in the history
        cell_ids[source] = result.info.cell_id
        _in_kernel[source] = [
            (line + blank_lines(source) - blank_lines(ran), error) for ran, line in _top(error)
        ]


def note_crash(error: BaseException) -> None:
    """Note an error of a student's cell that we ran. It may be why a name is not defined."""
    for ran, line in _top(error):
        known = dict(_elsewhere.get(cell_key(ran), [])) | {line: error}
        _elsewhere[cell_key(ran)] = sorted(known.items())


def _top(error: BaseException | None) -> list[tuple[str, int]]:
    """The student's cell in which the error arose, and the line there; or nothing."""
    return [
        (source_in(frame.f_code.co_filename), line)
        for frame, line in traceback.walk_tb(error.__traceback__ if error else None)
        if is_students(frame) and frame.f_code.co_name == "<module>"
    ][:1]


def crashes(source: str) -> Crashes:
    if mode.current.has_history and source in _in_kernel:
        return _in_kernel[source]
    return _elsewhere.get(cell_key(source), [])


def blank_lines(source: str) -> int:
    """How many blank lines a cell starts with. IPython drops them, and the editor counts them."""
    return source[: len(source) - len(source.lstrip())].count("\n")


def as_typed(filename: str) -> tuple[str, int]:
    """The student's cell behind this file name, and what to add to Python's line numbers."""
    ran = source_in(filename)
    source = next((cell for cell in reversed(sources()) if cell.strip() == ran.strip()), ran)
    return source, blank_lines(source) - blank_lines(ran)


def typed() -> list[str]:
    """The cells that this kernel has run, oldest first."""
    manager = mode.current.has_history and getattr(running_shell(), "history_manager", None)
    history = manager.input_hist_raw if manager else []
    return [*history, *_pretended]


@contextmanager
def pretending(source: str) -> Iterator[None]:
    """Within this block, the cell counts as the last that was run."""
    _pretended.append(source)
    try:
        yield
    finally:
        _pretended.pop()
        _elsewhere.pop(cell_key(source), None)


def sources() -> list[str]:
    """Every cell that was run or loaded, oldest first, without the checks."""
    return [cell for cell in mode.sources + typed() if not checks_in(cell)]


def definition(source: str, name: str) -> ast.stmt | None:
    """The cell's last class or function of this name."""
    found = (n for n in reversed(statements(source)) if isinstance(n, DEFINITIONS))
    return next((node for node in found if node.name == name), None)


def means_to_define(source: str, name: str) -> bool:
    """Whether the cell has a class or function of this name, even if Python cannot read it."""
    if name not in source:
        return False
    if statements(source):
        return definition(source, name) is not None
    return bool(re.search(rf"(?m)^(?:[ \t]*(?i:class)|(?i:cla?\w+|d[ef]+)) *{name}\b", source))
