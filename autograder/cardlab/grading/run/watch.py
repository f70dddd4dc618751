"""Ends the process, from inside it, when a piece of code goes past a limit."""

import signal
import time
import traceback
from collections.abc import Callable
from types import FrameType

from cardkit.code.frames import is_students
from cardlab.grading.run.job import Job, Limit, Step, charged, over_time, waited

Frames = list[tuple[FrameType, int]]

TICK = 0.02
IMPORT_FACTOR = 10  # a large library takes seconds to load, through no fault of the student
# An answer that loops in every test must not cost the whole limit each time. These shorter limits
# apply only after a test has used up the full one, and always leave many times the solution's time.
STUCK_CALL_SECONDS = 0.06
HURRIED_SHARE = 1 / 4
TIMES_THE_SOLUTION = 20


def function_of(frame: FrameType) -> str:
    """Not by its cell, which changes with each slip that is fixed."""
    return frame.f_code.co_qualname if is_students(frame) else ""


class Watch:
    def __init__(self, job: Job, on_limit: Callable[[Limit, Frames], None]) -> None:
        self._job, self._on_limit = job, on_limit
        self._running = False

    def start(self, step: Step, is_import: bool) -> float:
        """Start the clock, and return the seconds allowed."""
        job = self._job
        generous = TIMES_THE_SOLUTION * job.usual.get(step.clock, 0)
        self._allowed = max(job.limit(step), job.seconds * IMPORT_FACTOR if is_import else 0)
        if job.hurry and step.kind == "test":
            self._allowed = min(self._allowed, max(job.seconds * HURRIED_SHARE, generous))
        self._stuck_allowed = max(STUCK_CALL_SECONDS, generous)
        self._calls: dict[FrameType, float] = {}
        self._cpu = time.thread_time()
        self._first_tick: tuple[float, float] | None = None  # processor and wall-clock time
        self._running = True
        if hasattr(signal, "setitimer"):  # elsewhere the grader's own watch has to do
            signal.signal(signal.SIGALRM, self._tick)
            signal.setitimer(signal.ITIMER_REAL, TICK, TICK)
        return self._allowed

    def stop(self) -> float:
        """Stop the clock, and return the seconds used."""
        self._running = False
        return self._used()

    def _used(self) -> float:
        """Waiting is counted from the first tick on, since that clock is slow to read."""
        cpu = time.thread_time()
        if self._first_tick is None:
            return cpu - self._cpu
        then, wall = self._first_tick
        return then - self._cpu + charged(cpu - then, waited() - wall)

    def _tick(self, _: int, frame: FrameType | None) -> None:
        if not self._running or frame is None:
            return
        try:
            self._first_tick = self._first_tick or (time.thread_time(), waited())
            used = self._used()
            frames = list(traceback.walk_stack(frame))
            if used > self._allowed:
                self._on_limit(over_time(self._allowed), frames)
            stuck = (f for f, _ in frames if self._job.stuck and function_of(f) in self._job.stuck)
            self._calls = {f: self._calls.get(f, used) for f in stuck}
            if any(used - since > self._stuck_allowed for since in self._calls.values()):
                again = "stuck again where an earlier test hit its time limit"
                self._on_limit(Limit("cell_seconds", again), frames)
        except (RecursionError, MemoryError):
            pass  # the student's code is about to meet the same error
