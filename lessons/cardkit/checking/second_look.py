"""Runs a failed check again, to record it, and to find the best cause that can be given."""

from dataclasses import dataclass, replace
from typing import Any

from cardkit import facts, mode
from cardkit.checking.failures import Failure
from cardkit.checking.search import Search, this_round
from cardkit.checking.trail import Trail
from cardkit.checking.trials import SECONDS, Rerun, Trials
from cardkit.code.state import State
from cardkit.diagnosis import Diagnosis
from cardkit.diagnosis.causes import first
from cardkit.facts.scene import Scene
from cardkit.tracing.model import GIVEN, Run, Watch
from cardkit.tracing.recorder import MOST_LINES, Recorder
from cardkit.tracing.story import story

LONG = 150_000  # a check that took so many steps is not run again, unless it was stopped
SLOW = 0.5  # the same in seconds, for the grader, which counts no steps
MOST_GIVEN = 30
MOST_MOMENTS = 60
ASK_AGAIN = "For the cause, and to watch it run, run this step's check cell below."


@dataclass
class Allowance:
    """How much more recording the grader may do for one notebook."""

    looks: int = 8
    lines: int = MOST_LINES


allowance = Allowance()


@dataclass(frozen=True)
class SecondLook:
    rerun: Rerun
    names: dict[str, Any]  # the notebook's
    before: State  # the shared values before the check ran
    trail: Trail  # of its first run
    seconds: float

    def explained(self, failure: Failure) -> tuple[Failure, Watch | None]:
        """The failure with the best cause that is known, and the record to watch, if any."""
        cause, scene = failure.cause, None
        graded = mode.current.supervised  # the grader tries the edits itself
        spent = graded and min(allowance.looks, allowance.lines) <= 0
        long = self.trail.limit.steps > LONG
        slow = self.seconds > SLOW if graded else long and self.trail.ended
        trials = Trials(self.rerun, self.names, self.before)
        if mode.current.watched:
            this_round().failed.append((trials, self.trail))
        if not self.trail.diagnosing and self.trail.lines and failure.kind != "undefined":
            rows = (row for row in failure.rows if row[0] != "hint")
            return replace(failure, rows=(*rows, ("hint", ASK_AGAIN))), None
        if slow or spent or (graded and cause and cause.edits):
            return _because(failure, cause), None
        after = State(self.names)
        try:
            if cause and cause.edits:
                further = (e for e in cause.edits if trials.helps(cause, e, failure, self.trail))
                edit = next(further, None)
                cause = replace(cause, edits=(edit,)) if edit else None
            if failure.kind != "undefined":
                scene = self._recorded(failure)
            # A record that ends early says nothing of how the code would have gone on.
            whole = scene if scene and not (scene.run.stopped and scene.ended) else None
            if whole and not (cause and cause.edits):
                cause = facts.fault(whole) or cause
            failure = _because(failure, cause)
            if whole and not cause:
                failure = replace(failure, cause=facts.lead(whole))
        finally:
            after.restore()
        if scene is None:
            return failure, None
        if whole:
            calls = tuple(whole.functions)
            failure = replace(failure, calls=calls, without_input=not whole.has_input)
        failure, watch = _watched(failure, scene.run)
        if mode.current.watched and len(this_round().failed) == 1 and whole and not cause:
            this_round().search = Search(trials, self.trail, failure, whole)
        return (failure, watch) if this_round().has_steps else searched(failure, watch)

    def _recorded(self, failure: Failure) -> Scene | None:
        """Run the check again and record it. None if it does not fail in the same way."""
        if not (chosen := list(self.trail.lines)[-MOST_GIVEN:]):
            return None
        recorder = Recorder(2, MOST_MOMENTS, things=10 if mode.current.watched else 4)
        if graded := mode.current.supervised:
            recorder.lines_left = allowance.lines
        trail = Trail(recorder, chosen)
        self.before.restore()
        again, _ = self.rerun(self.names, trail, SECONDS)
        run = recorder.run()
        if graded:
            allowance.looks, allowance.lines = allowance.looks - 1, recorder.lines_left
        same = again and (again.error, trail.count) == (failure.error, self.trail.count)
        if not run.moments or not (same or run.stopped):
            return None
        return Scene(run, self.trail.wanted, self.trail.error, self.trail.ended, mode.loaded)


def searched(failure: Failure, watch: Watch | None) -> tuple[Failure, Watch | None]:
    """These with the line that a search finds, if this is the round's first failure."""
    search = this_round().search
    if not search or search.failure is not failure:
        return failure, watch
    after = State(search.trials.names)
    try:
        cause = first([search.lines])
    finally:
        after.restore()
    return _watched(replace(failure, cause=cause), search.scene.run) if cause else (failure, watch)


def _watched(failure: Failure, run: Run) -> tuple[Failure, Watch | None]:
    if len(run.sources) == 1:  # none of the student's code ran
        return failure, None
    focus = _focus(run, failure.cause)
    return replace(failure, story=story(run, focus)), Watch(run, focus)


def _because(failure: Failure, cause: Diagnosis | None) -> Failure:
    """The failure with this cause. A known cause replaces the step's general hint."""
    rows = tuple(row for row in failure.rows if not (cause and row[0] == "hint"))
    return replace(failure, rows=rows, cause=cause)


def _focus(run: Run, cause: Diagnosis | None) -> int:
    """The moment to open the player at: the cause, else the error, else the student's last line."""
    moments = list(enumerate(run.moments))
    own = [(n, m) for n, m in moments[run.last_start :] if m.call.cell != GIVEN]
    blamed = [n for n, m in moments if cause and m.call[1:3] == (cause.cell, cause.line)]
    errors = [n for n, m in moments[run.last_start :] if m.event == "error" and run.error]
    return (blamed or errors or [n for n, _ in own] or [len(moments) - 1])[-1]
