"""What a failed check says, and how it finds the student's own line."""

import ast
import errno
import re
import socket
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Literal

from cardkit.code.frames import SOLUTION, Place, cell_key, origin, places
from cardkit.diagnosis import Diagnosis, diagnose
from cardkit.diagnosis.crash import Crash
from cardkit.diagnosis.tree import around
from cardkit.tracing.model import Watch
from cardkit.tracing.story import Told

LONGEST_VALUE = 4000
MOST_CALLS = 4
RAN = "you ran"

Kind = Literal[
    "wrong",  # a wrong result
    "error",  # an exception
    "syntax",  # Python cannot read the cell
    "undefined",  # the class or function `subject` is not there
    "lacking",  # this Python has no module, or no member of one, called `subject`
    "refused",  # the system refused a file, a program or the network
    "limit",  # `subject` is its setting
    "definition",  # an exception while a class was defined; `place` is that part of the class
    "left out",  # it needs code that the grader had to leave out
]


@dataclass(frozen=True)
class Failure:
    """One failed check. Its title and rows, such as ("you got", "..."), are for people.

    Programs decide by the other fields.
    """

    title: str
    rows: tuple[tuple[str, str], ...] = ()
    started: bool = True
    cause: Diagnosis | None = None  # the line that is wrong and why, if it was recognised
    kind: Kind = "wrong"
    error: str = ""  # the class of the exception
    subject: str = ""  # the name that is missing, or the limit that was met
    place: Place | None = None  # where the student's code was
    answer: str = ""  # the id of the answer, if running its cell failed
    # From a run with the solution's classes in place of the student's earlier ones.
    carried: bool = False
    topic: str = ""  # the same for checks that ask the same thing of the student's code
    story: tuple[Told, ...] = ()  # the last of the student's own lines that ran
    calls: tuple[str, ...] = ()  # the functions of this notebook that ran, if it was recorded
    without_input: bool = False  # none of them has a parameter, or asks a question
    uses: tuple[str, ...] = ()  # this notebook's classes and functions that the check's lines name
    # The solution may not fit: it crashed, or was asked for a field of the student's own class.
    is_guess: bool = False

    @property
    def gist(self) -> str:
        """A digest that is the same for two runs that fail alike, wherever their objects lie."""
        got = re.sub(r"0x[0-9a-fA-F]+", "", dict(self.rows).get("you got", ""))
        return cell_key(repr((self.kind, self.error, self.place, got)))

    def of(self, error: BaseException | None) -> "Failure":
        """This failure, with the facts of the exception behind it."""
        if error is None:
            return self
        kind, subject = _kind(error)
        name, frames = type(error).__name__, [*traceback.walk_tb(error.__traceback__)]
        in_solution = any(SOLUTION in frame.f_globals for frame, _ in frames[-1:])
        failure = replace(self, kind=kind, error=name, subject=subject, place=origin(error))
        return replace(failure, is_guess=in_solution and name in ("AttributeError", "TypeError"))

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


def _kind(error: BaseException) -> tuple[Kind, str]:
    name = str(getattr(error, "name", None) or "")
    for inner in (error, error.__context__, getattr(error.__context__, "__context__", None)):
        if isinstance(inner, PermissionError | socket.gaierror):
            return "refused", ""
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return "limit", "file_mb"
    # The system has no error class for these, only its own words.
    if any(words in _safely(str, error) for words in ("to map segment", "start new thread")):
        return "limit", "memory_mb"
    if isinstance(error, ImportError):
        return "lacking", name
    if isinstance(error, AttributeError) and type(error.obj) is ModuleType:
        return "lacking", f"{error.obj.__name__}.{name}"
    return ("syntax" if isinstance(error, SyntaxError) else "error"), name


class CheckFailed(AssertionError):
    """Raised by a failed check. Jupyter shows its message in place of a traceback."""

    def __init__(self, failure: Failure, watch: Watch | None = None) -> None:
        super().__init__(str(failure))
        self.failure = failure
        self.watch = watch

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
    lines = places(reversed(list(traceback.walk_tb(error.__traceback__))))
    return "\ncalled from ".join(lines[:MOST_CALLS])


def is_crash(error: BaseException) -> bool:
    """Whether the student's code crashed. A `raise` that refuses a value is not a crash."""
    at = origin(error)
    refused = at and isinstance(error, ValueError | LookupError) and at.code.startswith("raise ")
    return bool(at) and not refused and not isinstance(error, EOFError)


def is_beside_the_point(error: BaseException) -> bool:
    """Whether the check failed only because a constant that it passes to a call is missing."""
    if not (isinstance(error, AttributeError) and str(error.name).isupper()):
        return False
    at = Crash(error).at
    return bool(at.node and not at.own and around(at.node, ast.Call))


def explain(error: BaseException) -> str:
    """An error as a student should read it: its cause if that is known, and none of our frames."""
    if cause := diagnose(error):
        return f"{cause}\n{cause.quoted}\n{described(error)}"
    return f"{described(error)}\n{calling_lines(error)}".rstrip()
