"""Puts small programs together, and runs them."""

import ast
import io
import re
import textwrap
import warnings
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from cardkit.checking.checks import SECONDS
from cardkit.checking.limits import Stopped, stopped, time_limit
from cardkit.checking.talk import scripted
from cardkit.code.state import seeded
from cardkit.code.syntax import indentation, plain_tree
from cardkit.questions.model import GAP

FILENAME = "<question>"
# Rounds of all `while` loops together; a time limit would make keys depend on the machine.
MOST_TURNS = 2000
NEVER_ENDS = "never ends"
NOTHING = "nothing"
_NEXT_LINE, _NO_LINE = "\x1e", "\x00"


class _Endless(BaseException):
    """A loop went past MOST_TURNS."""


@dataclass(frozen=True)
class Run:
    """What a program did."""

    printed: str
    error: BaseException | None = None
    names: dict[str, Any] = field(default_factory=dict)

    @property
    def endless(self) -> bool:
        return isinstance(self.error, _Endless | Stopped)

    @property
    def result(self) -> str:
        """What was printed, and then the name of the error."""
        if self.endless:
            return NEVER_ENDS
        error = type(self.error).__name__ if self.error else ""
        printed = re.sub(r" at 0x[0-9a-fA-F]+", " at 0x...", self.printed.rstrip())
        return f"{printed}\n{error}".strip("\n") or NOTHING


def block(*lines: str) -> str:
    """Several lines, or none, for one place in a program. All get that place's indentation."""
    return _NEXT_LINE.join(line for line in lines if line) or _NO_LINE


def tidy(code: str) -> str:
    """A generator's text as a program: dedented, and with each `block` expanded."""
    lines = []
    for line in textwrap.dedent(code).split("\n"):
        margin = indentation(line)
        parts = line[len(margin) :].split(_NEXT_LINE)
        lines += [(margin + part).rstrip() for part in parts if _NO_LINE not in part]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


def filled(code: str, lines: str) -> str:
    """The code, with these lines in its gap."""
    gap = next(line for line in code.split("\n") if line.strip() == GAP)
    return code.replace(gap, textwrap.indent(lines, indentation(gap)))


def called(call: str, numbers: list[int]) -> str:
    """The line that prints the result of a call. `[{}]` in the call takes all of the numbers."""
    arguments = [", ".join(map(str, numbers))] if "[{}]" in call else numbers
    return f"print({call.format(*arguments)})"


def run(code: str) -> Run:
    """Run a generator's program. A SyntaxError is the generator's fault, and is raised."""
    compiled = _counting(code) if "while " in code else compile(code, FILENAME, "exec")
    turns = iter(range(MOST_TURNS))

    def turn() -> None:
        if next(turns, None) is None:
            raise _Endless

    names: dict[str, Any] = {"__name__": "__main__", "__turn__": turn}
    with redirect_stdout(io.StringIO()) as screen:
        error = _execute(compiled, names)
    return Run(screen.getvalue(), error, names)


def run_students(code: str) -> Run:
    """Run a program that holds a student's lines, within the limits of a check."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            seeded(0),
            scripted() as talk,
            time_limit(SECONDS),
        ):
            error = _execute(compile(code, FILENAME, "exec"), {"__name__": "__main__"})
            if stopped():  # the code may have caught the exception that was to stop it
                error = error if isinstance(error, Stopped) else _Endless()
    except (Stopped, SyntaxError, ValueError, RecursionError, MemoryError) as refusal:
        error = refusal
    return Run(talk.printed, error)


def _execute(compiled: CodeType, names: dict[str, Any]) -> BaseException | None:
    try:
        exec(compiled, names)
    except (KeyboardInterrupt, Stopped):
        raise
    except BaseException as error:  # pytest's own failure is no Exception
        return error
    return None


def _counting(code: str) -> CodeType:
    tree = plain_tree(code)
    for loop in [node for node in ast.walk(tree) if isinstance(node, ast.While)]:
        loop.body.insert(0, ast.Expr(ast.Call(ast.Name("__turn__", ast.Load()), [], [])))
    return compile(ast.fix_missing_locations(tree), FILENAME, "exec")
