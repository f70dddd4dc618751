"""Runs a failed check again, to record it, and to find the best cause that can be given."""

from dataclasses import dataclass, replace

from cardkit import facts, mode
from cardkit.checking.failures import Failure
from cardkit.checking.search import Search, this_round
from cardkit.checking.trail import Trail
from cardkit.checking.trials import SECONDS, Trials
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


@dataclass
class Allowance:
    """How much more recording the grader may do for one notebook."""

    looks: int = 8
    lines: int = MOST_LINES
    gist: str = ""  # only a failure whose gist starts so would be shown


allowance = Allowance()


@dataclass(frozen=True)
class SecondLook:
    trials: Trials
    trail: Trail  # of the check's first run
    seconds: float
    failure: Failure

    def explained(self) -> tuple[Failure, Watch | None]:
        """The failure with the best cause that is known, and the record to watch, if any."""
        failure = self.failure
        cause = failure.cause if self.trail.diagnosing else failure.cause or self.trail.diagnose()
        graded = mode.current.supervised  # the grader tries the edits itself
        spent = graded and min(allowance.looks, allowance.lines) <= 0
        spent = spent or not failure.gist.startswith(allowance.gist)
        long = self.trail.limit.steps > LONG
        slow = self.seconds > SLOW if graded else long and self.trail.ended
        if slow or spent or (graded and cause and cause.edits):
            return _because(failure, cause), None
        after = State(self.trials.names)
        try:
            cause = self._tried(cause)
            scene = None if failure.kind == "undefined" else self._recorded(failure)
            # A record that ends early says nothing of how the code would have gone on.
            if scene and not (scene.run.stopped and scene.ended):
                failure = self._with_facts(scene, cause)
            else:
                failure = _because(failure, cause)
        finally:
            after.restore()
        if scene is None or len(scene.run.sources) == 1:  # none of the student's code ran
            return failure, None
        focus = _focus(scene.run, failure.cause)
        return replace(failure, story=story(scene.run, focus)), Watch(scene.run, focus)

    def _tried(self, cause: Diagnosis | None) -> Diagnosis | None:
        """The cause with the first of its edits that helps; None if none of them does."""
        if not (cause and cause.edits):
            return cause
        helpful = (e for e in cause.edits if self.trials.helps(cause, e, self.failure, self.trail))
        return next((replace(cause, edits=(edit,)) for edit in helpful), None)

    def _with_facts(self, scene: Scene, cause: Diagnosis | None) -> Failure:
        """The failure with what its record shows. Only a cell's first failure gets a search."""
        if not (cause and cause.edits):
            cause = facts.fault(scene) or cause
        calls, without_input = tuple(scene.functions), not scene.has_input
        failure = replace(_because(self.failure, cause), calls=calls, without_input=without_input)
        if cause:
            return failure
        lead = facts.lead(scene)
        if any(trail is self.trail for _, trail in this_round().failed[:1]):
            lead = first([Search(self.trials, self.trail, lead, scene).lines]) or lead
        return replace(failure, cause=lead)

    def _recorded(self, failure: Failure) -> Scene | None:
        """Run the check again and record it. None if it does not fail in the same way."""
        if not (chosen := list(self.trail.lines)[-MOST_GIVEN:]):
            return None
        recorder = Recorder(2, MOST_MOMENTS, things=10 if mode.current.watched else 4)
        if graded := mode.current.supervised:
            recorder.lines_left = allowance.lines
        trail = Trail(recorder, chosen)
        self.trials.before.restore()
        again, _ = self.trials.rerun(self.trials.names, trail, SECONDS)
        run = recorder.run()
        if graded:
            allowance.looks, allowance.lines = allowance.looks - 1, recorder.lines_left
        same = again and (again.error, trail.count) == (failure.error, self.trail.count)
        if not run.moments or not (same or run.stopped):
            return None
        return Scene(run, self.trail.wanted, self.trail.error, self.trail.ended, mode.loaded)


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
