"""Runs code under a `Recorder`, within the limits that a check has."""

import ast
from contextlib import nullcontext, suppress
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from cardkit.checking.limits import Stopped, time_limit
from cardkit.checking.talk import Answers, screen_from_now, scripted
from cardkit.code.frames import remember
from cardkit.code.state import seeded
from cardkit.code.syntax import plain_tree
from cardkit.tracing.model import Run
from cardkit.tracing.recorder import MOST_MOMENTS, ROUNDS, Recorder

_NOTHING = compile("", "", "exec")


def record(
    code: str,
    names: dict[str, Any],
    answers: Answers = (),
    seed: int | str | None = None,
    rounds: int = ROUNDS,
    most: int = MOST_MOMENTS,
) -> Run:
    """Run the code in `names`, with `answers` typed at its questions, and say what it did.

    The code's own error ends up in the record. Only code that cannot be read raises, SyntaxError.
    """
    _compiled(code)
    recorder, chance = Recorder(rounds, most), nullcontext() if seed is None else seeded(seed)
    with chance, scripted(answers), suppress(Exception, SystemExit, Stopped):
        execute(code, names, recorder)
    return recorder.run()


def execute(code: str, names: dict[str, Any], recorder: Recorder | None = None) -> Any:
    """Run statements, and return the value of the last if it is an expression."""
    body, last = _compiled(code)
    if recorder is None:
        exec(body, names)
        return eval(last, names)
    recorder.begin(code, body.co_filename, names, screen_from_now())
    try:
        with _Recording(recorder):
            exec(body, names)
            value = eval(last, names)
    except BaseException as error:
        recorder.end(error=error)
        raise
    recorder.end(value)
    return value


def mentioned(code: str) -> set[str]:
    """The names and attributes that the code uses."""
    return {name for part in _compiled(code) for name in part.co_names}


class _Recording(time_limit):
    """A limit that counts lines in place of seconds, so that a record is the same every time."""

    def __init__(self, recorder: Recorder) -> None:
        super().__init__(float("inf"))
        self._recorder = recorder

    def _trace(self, frame: FrameType, event: str, argument: object) -> Any:
        if follow := super()._trace(frame, event, argument):
            self._recorder.note(frame, event, argument)
            self.reason = self.reason or self._recorder.stopped
        return follow


@lru_cache(maxsize=4096)
def _compiled(code: str) -> tuple[CodeType, CodeType]:
    file = remember(code, "check")  # a diagnosis reads what the check asked for
    with suppress(SyntaxError):  # most are one expression, and need no tree
        return _NOTHING.replace(co_filename=file), compile(code, file, "eval")
    tree = plain_tree(code)
    last: ast.expr = ast.Constant(None, lineno=0, col_offset=0)
    if tree.body and isinstance(final := tree.body[-1], ast.Expr):
        last = final.value
        tree.body.pop()
    return compile(tree, file, "exec"), compile(ast.Expression(last), file, "eval")
