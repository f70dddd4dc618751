"""The failure of a cell that is no check."""

from cardkit.checking.failures import Failure, described
from cardkit.code import runs
from cardkit.code.frames import students_line
from cardkit.diagnosis import diagnose, diagnose_syntax


def of_error(error: BaseException, source: str = "") -> Failure:
    """What a cell's error was, where, and why. `source` is the cell, if it is the student's."""
    runs.note_crash(error)
    got, where = described(error), students_line(error)
    unreadable = diagnose_syntax(source) if source and isinstance(error, SyntaxError) else None
    if isinstance(error, SyntaxError) and not where:
        lines, number = source.split("\n"), error.lineno or 0
        text = lines[number - 1] if 0 < number <= len(lines) else error.text or ""
        got, where = f"{type(error).__name__}: {error.msg}", f"line {number}:  {text.strip()}"
    rows = tuple(row for row in (("you got", got), ("at", where)) if row[1])
    return Failure("", rows, cause=unreadable or diagnose(error))
