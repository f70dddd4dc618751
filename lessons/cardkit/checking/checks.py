"""The `check` decorator, behind every visible check and hidden test."""

from __future__ import annotations  # or each check would evaluate those of its inner functions

import time
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType

from IPython.display import HTML, display

from cardkit import mode
from cardkit.checking.failures import CheckFailed, Failure
from cardkit.checking.limits import Stopped, stopped, time_limit
from cardkit.checking.probe import Errors, Probe, notebook_names
from cardkit.checking.search import this_round
from cardkit.checking.second_look import SecondLook
from cardkit.checking.talk import scripted
from cardkit.checking.trail import Trail
from cardkit.checking.trials import Names, Trials
from cardkit.code import runs
from cardkit.code.frames import students_line
from cardkit.code.state import State, seeded

SECONDS = 3

running: list[Probe] = []  # lets a grader that stops a cell say what was being checked
passed: list[str] = []  # tells a grader that a check ran to its end
not_started: list[Failure] = []  # those that were printed, and not raised


class Unexplained(CheckFailed):
    """A step under an answer has failed. Its explanation waits until all the steps have run."""

    def __init__(self, look: SecondLook) -> None:
        super().__init__(look.failure)
        self.look = look


def check(
    title: str, hint: str = "", expects: Errors = ()
) -> Callable[[Callable[[Probe], object]], None]:
    """Run the decorated function now. Print a tick, or raise `CheckFailed`.

    Work that is not started raises only under a grader, so "Run all" stays calm for a student.
    The hint is not shown after a crash, unless `expects` names that kind of error.
    """

    def run_now(test: Callable[[Probe], object]) -> None:
        if mode.current.watched:
            runs.watch()

        def attempt(names: Names, trail: Trail, seconds: float) -> tuple[Failure | None, Probe]:
            names = notebook_names(names)
            probe = Probe(title, hint, names, expects, trail)
            isolated = FunctionType(test.__code__, names, None, test.__defaults__, test.__closure__)
            return _attempt(isolated, probe, seconds), probe

        trials = Trials(attempt, test.__globals__, State(test.__globals__))
        so_far, trail, start = this_round(), Trail(), time.process_time()
        trail.diagnosing = not (so_far.has_steps and so_far.failed)
        failure, probe = attempt(test.__globals__, trail, SECONDS)
        if failure is None:
            passed.append(title)
            if mode.current.watched:
                so_far.passed.append((trials, trail))
            print(f"✓ {title}")
        elif failure.started:
            look = SecondLook(trials, trail, time.process_time() - start, failure)
            _draw(probe)
            if mode.current.watched:
                so_far.failed.append((trials, trail))
            raise Unexplained(look) if so_far.has_steps else CheckFailed(*look.explained())
        elif not mode.current.watched:
            raise CheckFailed(failure)
        else:
            not_started.append(failure)
            print(failure)

    return run_now


def _attempt(test: Callable[[Probe], object], probe: Probe, seconds: float) -> Failure | None:
    running.append(probe)
    graded = mode.current.supervised  # the grader limits time and memory itself
    probe.trail.limit.seconds = None if graded else seconds
    try:
        # The seed gives the same answer the same verdict each time.
        with seeded(probe.title), scripted(), probe.trail.limit:
            test(probe)
            return probe.failure(f"stopped: {stopped()}") if stopped() else None
    except CheckFailed as failed:
        return failed.failure
    except Stopped as stop:
        return probe.failure(f"stopped: {stop}", where=students_line(stop))
    except (Exception, SystemExit) as error:
        if graded and isinstance(error, MemoryError):
            error.probe = probe  # type: ignore[attr-defined]
            raise
        return probe.crash(error)
    finally:
        running.pop()


def _draw(probe: Probe) -> None:
    if probe.drawing and mode.current.watched:
        # Broken classes may not be drawable; the failure itself says what is wrong.
        with suppress(Exception, Stopped):
            with scripted(), time_limit(SECONDS):
                html = probe.drawing() if callable(probe.drawing) else probe.drawing
            display(HTML(html))
