"""What a failed check says, and how it finds the student's own line."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass

from cardkit.code.frames import place, students_line
from cardkit.diagnosis import Diagnosis, diagnose

LONGEST_VALUE = 4000
MOST_CALLS = 4
RAN = "you ran"


@dataclass(frozen=True)
class Failure:
    """One failed check: its sentence, and labelled rows such as ("you got", "...")."""

    title: str
    rows: tuple[tuple[str, str], ...] = ()
    started: bool = True
    cause: Diagnosis | None = None  # the line that is wrong and why, if it was recognised

    def __str__(self) -> str:
        if not self.started:
            return f"○ {self.title}\n    not started: {self.rows[0][1]}"
        width = max([11, *(len(label) for label, _ in self.rows)])
        lines = [f"✗ {self.title}"]
        cause = [("cause", f"{self.cause}\n{self.cause.quoted}")] if self.cause else []
        for label, text in [*cause, *self.rows]:
            first, *rest = text.split("\n")
            if label == RAN and rest:  # at the margin, so that the lines run when pasted
                lines += [f"    {label}", text]
                continue
            lines.append(f"    {label:<{width}} {first}")
            lines += [" " * (width + 5) + line for line in rest]
        return "\n".join(lines)


class CheckFailed(AssertionError):
    """Raised by a failed check. Jupyter shows its message in place of a traceback."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(str(failure))
        self.failure = failure

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def shown(value: object) -> str:
    """A value as a failure shows it: whole, with the spaces in text made visible."""
    if not isinstance(value, str):
        return _safely(repr, value)
    dotted = clipped(value).replace(" ", "·")
    lines = value.count("\n") + 1
    if lines > 1:
        return f"{dotted}\n({lines} lines)"
    return f"'{dotted}'   ({len(value)} character{'' if len(value) == 1 else 's'})"


def clipped(text: str) -> str:
    """The text, cut only when it is too long for anyone to read."""
    extra = len(text) - LONGEST_VALUE
    return text if extra <= 0 else f"{text[:LONGEST_VALUE]}\n... and {extra} more characters"


def described(error: BaseException) -> str:
    """An exception's kind and message."""
    if isinstance(error, SystemExit):
        return "a call to exit(), which ends the whole program"
    if isinstance(error, RecursionError):
        return "RecursionError: the calls went past Python's depth limit; something calls itself"
    message = _safely(str, error)
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def _safely(convert: Callable[[object], str], value: object) -> str:
    try:
        return clipped(convert(value))
    except Exception:
        return f"a {type(value).__name__} that cannot be shown"


def calling_lines(error: BaseException) -> str:
    """The student's own line that raised the error, and under it their lines that led there."""
    frames = reversed(list(traceback.walk_tb(error.__traceback__)))
    lines = list(dict.fromkeys(filter(None, (place([frame]) for frame in frames))))
    return "\ncalled from ".join(lines[:MOST_CALLS])


def is_crash(error: BaseException) -> bool:
    """Whether the student's code broke, rather than lacked something or refused a value."""
    line = students_line(error)
    refused = isinstance(error, ValueError | LookupError) and ":  raise " in line
    return bool(line) and not refused and not isinstance(error, EOFError)


def explain(error: BaseException) -> str:
    """An error as a student should read it: its cause if that is known, and none of our frames."""
    if cause := diagnose(error):
        return f"{cause}\n{cause.quoted}\n{described(error)}"
    return f"{described(error)}\n{calling_lines(error)}".rstrip()
