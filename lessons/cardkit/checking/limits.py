"""Stops endless code in any thread, on any system, even inside a bare `except:`."""

import dis
import math
import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any, NoReturn

from cardkit.code.frames import is_library

# A second of waiting counts as this much work, so that a busy machine does not stop good code.
WAITING = 0.1
# In a browser Python is slower, and has no processor clock. A second there counts for this much.
BROWSER = 1 / 3

_thread = threading.local()
_SHORT_JUMP = re.compile(b"\\x%02x[\x01\x02]" % dis.opmap["JUMP_BACKWARD"])
_spinning: dict[bytes, bool] = {}  # by bytecode, whose hash is kept; that of a code object is not


class Stopped(BaseException):
    """Raised inside code that went past a limit."""

    def __init__(self, limit: "time_limit") -> None:
        super().__init__(limit.reason)
        self._limit = limit

    def __del__(self) -> None:
        # Python drops a trace function that raises. An `except:` that swallowed this exception
        # frees it on the way out, which is the moment to arm the trace again.
        if self._limit is getattr(_thread, "limit", None):
            self._limit.arm(sys._getframe(1))


class time_limit:
    """Within this block, code that runs for more than `seconds` raises `Stopped`.

    With `None` there is no clock, and only `stop` ends the block. `most_steps` is a limit that
    is the same on every machine: a step is a line or a call of the user's code. A library's calls
    do not count, since their number depends on what it has cached.
    """

    def __init__(self, seconds: float | None, most_steps: float = math.inf) -> None:
        self.seconds, self.most_steps = seconds, most_steps
        self.reason = ""
        self.is_overdue = False  # the clock stopped it
        self.steps = 0
        self.ran: set[tuple[str, int]] = set()  # the user's files and lines

    def __enter__(self) -> None:
        self._frame = sys._getframe(1)
        self._outer = getattr(_thread, "limit", None), sys.gettrace(), self._frame.f_trace
        self._wall, self._cpu = time.monotonic(), work_time()
        self._soonest = self._wall + (math.inf if self.seconds is None else self.seconds)
        _thread.limit = self
        if self.seconds is not None:
            self.arm(self._frame)

    def __exit__(self, *error: object) -> None:
        _thread.limit, trace, self._frame.f_trace = self._outer
        sys.settrace(trace)

    def arm(self, frame: FrameType | None) -> None:
        """Watch every line of the user's code, from `frame` out to the `with` block."""
        while frame is not None:
            if not is_library(frame.f_code.co_filename):
                frame.f_trace = self._trace
                frame.f_trace_opcodes = _spins(frame.f_code)
            frame = None if frame is self._frame else frame.f_back
        sys.settrace(self._trace)  # last, or it would stop the lines above

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "call":
            if is_library(frame.f_code.co_filename):
                return None
            self.steps += 1
            frame.f_trace_opcodes = _spins(frame.f_code)
        elif event in ("line", "opcode") and self is _thread.limit:
            self.steps += 1
            self.ran.add((frame.f_code.co_filename, frame.f_lineno))
            if self.steps > self.most_steps:
                self.reason = self.reason or f"still running after {self.most_steps} steps"
            elif time.monotonic() > self._soonest and not self.reason and self._overdue():
                self.reason = f"still running at the time limit of {self.seconds:g} s"
                self.is_overdue = True
            # The `with` line itself must be let through, or the block could never be left.
            if self.reason and not (frame is self._frame and sys.exception() is not None):
                raise Stopped(self)
        return self._trace

    def _overdue(self) -> bool:
        wall = time.monotonic() - self._wall
        return max(work_time() - self._cpu, wall * WAITING) > (self.seconds or 0)


@contextmanager
def untraced() -> Iterator[None]:
    """For our own work within a limit, which is several times as fast without the trace."""
    trace = sys.gettrace()
    sys.settrace(None)
    try:
        yield
    finally:
        sys.settrace(trace)


def work_time() -> float:
    return time.monotonic() * BROWSER if sys.platform == "emscripten" else time.thread_time()


def _spins(code: CodeType) -> bool:
    """Whether the code has a `while True: pass`, which jumps to itself and starts no new line."""
    if (spins := _spinning.get(code.co_code)) is None:
        steps = dis.get_instructions(code) if _SHORT_JUMP.search(code.co_code) else ()  # slow
        spins = any(step.opcode in dis.hasjrel and step.argval == step.offset for step in steps)
        _spinning[code.co_code] = spins
    return spins


def stop(reason: str) -> NoReturn:
    """End the innermost `time_limit` block now."""
    limit = getattr(_thread, "limit", None) or time_limit(None)
    limit.reason = limit.reason or reason
    raise Stopped(limit)


def stopped() -> str:
    """Why the innermost block was told to stop, or "": code may have caught the exception."""
    limit = getattr(_thread, "limit", None)
    return limit.reason if limit else ""
