"""Describes the error of a cell that is not a check."""

from dataclasses import replace

from cardkit.checking.failures import Failure, described
from cardkit.code import runs
from cardkit.code.frames import Place, cell_key, origin
from cardkit.diagnosis import diagnose, diagnose_syntax


def of_error(error: BaseException, source: str = "") -> Failure:
    """What a cell's error was, where, and why. `source` is the cell, if it is the student's."""
    runs.note_crash(error)
    got, where = described(error), origin(error)
    unreadable = diagnose_syntax(source) if source and isinstance(error, SyntaxError) else None
    if isinstance(error, SyntaxError) and not where:
        lines, number = source.split("\n"), error.lineno or 0
        text = lines[number - 1] if 0 < number <= len(lines) else error.text or ""
        got = f"{type(error).__name__}: {error.msg}"
        where = Place(cell_key(source), number, text.strip())
    rows = (("you got", got), *([("at", str(where))] if where else []))
    return replace(Failure("", rows, cause=unreadable or diagnose(error)).of(error), place=where)
