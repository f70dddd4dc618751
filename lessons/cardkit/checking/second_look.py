"""Runs a failed check again: once to record it, and at the keyboard once for each edit."""

import ast
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import Any

from cardkit import facts, mode
from cardkit.checking.failures import Failure
from cardkit.checking.limits import Stopped, time_limit
from cardkit.checking.talk import scripted
from cardkit.checking.trail import Trail
from cardkit.code import runs
from cardkit.code.frames import STUDENTS, cell_key, remember
from cardkit.code.running import run_statement
from cardkit.code.state import State
from cardkit.code.syntax import DEFINITIONS, IMPORTS, binds, setting_up, statements
from cardkit.diagnosis import Diagnosis, Edit, program
from cardkit.facts.guesses import guesses
from cardkit.facts.scene import Scene
from cardkit.tracing.model import GIVEN, Run, Watch
from cardkit.tracing.recorder import MOST_LINES, Recorder
from cardkit.tracing.story import story

SECONDS = 1  # for each further run
SLOW = 0.5  # a check that took so many seconds is not run again, unless it was stopped
MOST_GIVEN = 30
MOST_GUESSES = 3
MOST_MOMENTS = 60

Names = dict[str, Any]
Rerun = Callable[[Names, Trail, float], tuple[Failure | None, object]]


@dataclass
class Allowance:
    """What is left to spend on records while one notebook is graded."""

    looks: int = 8
    lines: int = MOST_LINES


allowance = Allowance()


@dataclass
class Round:
    """The checks that one run of a cell has set off so far."""

    tested: set[tuple[str, int]] = field(default_factory=set)  # the lines of those that passed
    failed: bool = False


def this_round() -> Round:
    return _round(len(history := runs.typed()), "".join(history[-1:]))


@lru_cache(maxsize=1)
def _round(cells: int, last: str) -> Round:
    return Round()


@dataclass(frozen=True)
class SecondLook:
    rerun: Rerun
    names: dict[str, Any]  # the notebook's
    before: State  # as the check found them
    trail: Trail  # of its first run
    seconds: float

    def explained(self, failure: Failure) -> tuple[Failure, Watch | None]:
        """The failure with the best cause that is known, and a hint only if that has a place."""
        cause, scene = failure.cause, None
        graded = mode.current.supervised  # the grader tries the edits itself
        spent = graded and min(allowance.looks, allowance.lines) <= 0
        slow = self.seconds > SLOW and (graded or self.trail.ended)
        if slow or spent or (graded and cause and cause.edits):
            return _because(failure, cause), None
        after = State(self.names)
        try:
            if cause and cause.edits:
                edit = next((e for e in cause.edits if self._gets_further(failure, cause, e)), None)
                cause = replace(cause, edits=(edit,)) if edit else None
            if failure.kind != "undefined":
                scene = self._recorded(failure)
            # A record that ends early says nothing of how the code would have gone on.
            whole = scene if scene and not (scene.run.stopped and scene.ended) else None
            if whole and not (cause and cause.edits):
                cause = facts.fault(whole) or cause or self._guessed(whole)
        finally:
            after.restore()
            this_round().failed = True
        failure = _because(failure, cause)
        if whole and not cause:
            failure = replace(failure, cause=facts.lead(whole))
        if scene is None or len(scene.run.sources) == 1:  # none of the student's code ran
            return failure, None
        focus = _focus(scene.run, failure.cause)
        return replace(failure, story=story(scene.run, focus)), Watch(scene.run, focus)

    def _recorded(self, failure: Failure) -> Scene | None:
        """The check's lines in a second run, if that goes as the first did."""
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
        scene = Scene(run, self.trail.wanted, self.trail.error, self.trail.ended)
        if not mode.current.watched or this_round().failed:
            return scene
        cells = {file: runs.as_typed(file) for file in {file for file, _ in this_round().tested}}
        keys = {file: (cell_key(source), shift) for file, (source, shift) in cells.items()}
        tested = {(keys[f][0], (line or 0) + keys[f][1]) for f, line in this_round().tested}
        return replace(scene, tested=tested, loaded=mode.loaded)

    def _guessed(self, scene: Scene) -> Diagnosis | None:
        """At the keyboard, for the first step that fails: a change that makes its check pass."""
        if mode.current.watched and scene.ended and not this_round().failed:
            for guess in islice(guesses(scene), MOST_GUESSES):
                if guess.edits and (tried := self._tried(guess, guess.edits[0])) and not tried[0]:
                    return replace(guess, edits=())
        return None

    def _tried(self, cause: Diagnosis, edit: Edit) -> tuple[Failure | None, Trail] | None:
        """How the check fares after the edit; None if that is not in a cell that can run."""
        source = next((s for s in reversed(runs.sources()) if cell_key(s) == cause.cell), "")
        if not statements(source):
            return None
        self.before.restore()
        trail, edited = Trail(), edit.apply(source)
        with runs.pretending(edited):
            return self.rerun(_rebuilt(self.names, source, edited), trail, SECONDS)[0], trail

    def _gets_further(self, failure: Failure, cause: Diagnosis, edit: Edit) -> bool:
        if (tried := self._tried(cause, edit)) is None:
            return True  # the parser has confirmed a syntax edit, and a module is not run again
        new, trail = tried
        if new is None or trail.count != self.trail.count:
            return new is None or (trail.count > self.trail.count and trail.ended)
        if not new.started or new.rows == failure.rows or not trail.ended:
            return False
        # At the same line of the check, a crash must be gone or give way to another slip.
        other = new.cause and (new.cause.kind, new.cause.why) != (cause.kind, cause.why)
        old, now = failure.place, new.place
        later = old and now and old.within == now.within and now.line > old.line
        crashed = failure.kind != "wrong" or not self.trail.ended
        return bool(other or (crashed and (new.kind == "wrong" or later)))


def _because(failure: Failure, cause: Diagnosis | None) -> Failure:
    """A hint is about the step's idea, so it gives way to a fault that is known."""
    rows = tuple(row for row in failure.rows if not (cause and row[0] == "hint"))
    return replace(failure, rows=rows, cause=cause)


def _rebuilt(names: dict[str, Any], source: str, edited: str) -> dict[str, Any]:
    """A copy of the notebook's names, with the student's definitions made anew after an edit."""
    names = dict(names)
    cells = [vars(cell)["source"] for cell in program.current().cells]
    cells = [cell for cell in cells if cell not in (source, edited)]
    with suppress(Stopped), scripted(), time_limit(SECONDS):
        # The edited cell comes first for the classes that inherit from it, and again for its own.
        for cell in [edited, *cells, edited]:
            body = statements(cell)
            wanted = binds(*(n for n in body if isinstance(n, (*DEFINITIONS, *IMPORTS))))
            wanted |= {name for name in binds(*body) if name.isupper()}
            modules = binds(*(node for node in body if isinstance(node, ast.Import)))
            needed = setting_up(body, wanted - modules, modules)
            for number, node in enumerate(body):
                try:
                    if node in needed or isinstance(node, ast.Import):
                        run_statement(cell, remember(cell, STUDENTS), number, names)
                except Exception as error:
                    if cell is edited:
                        runs.note_crash(error)
    return names


def _focus(run: Run, cause: Diagnosis | None) -> int:
    """The cause's line; or else the error, or the last result that the student's code gave."""
    moments = list(enumerate(run.moments))
    own = [(n, m) for n, m in moments[run.last_start :] if m.call.cell != GIVEN]
    blamed = [n for n, m in moments if cause and m.call[1:3] == (cause.cell, cause.line)]
    errors = [n for n, m in moments[run.last_start :] if m.event == "error" and run.error]
    return (blamed or errors or [n for n, _ in own] or [len(moments) - 1])[-1]
