"""Tries an edit on a copy of the student's classes, so that we only advise edits that help."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import Any

from cardkit.checking.failures import Failure
from cardkit.checking.limits import Stopped, time_limit, work_time
from cardkit.checking.talk import scripted
from cardkit.checking.trail import Trail
from cardkit.code import runs
from cardkit.code.frames import STUDENTS, cell_key, remember
from cardkit.code.running import run_statement
from cardkit.code.state import State
from cardkit.code.syntax import DEFINITIONS, IMPORTS, binds, defined, setting_up, statements, used
from cardkit.diagnosis import Diagnosis, Edit, program
from cardkit.diagnosis.causes import first
from cardkit.facts.guesses import guesses
from cardkit.facts.scene import Scene

SECONDS = 1  # for each further run of a check
MOST_GUESSES = 10
GUESSING = 0.1  # seconds, after which no further guess is tried

Names = dict[str, Any]
Rerun = Callable[[Names, Trail, float], tuple[Failure | None, object]]


@dataclass
class Round:
    """The checks that have run since the student last ran a cell."""

    passed: list[Rerun] = field(default_factory=list)
    failed: bool = False


def this_round() -> Round:
    history = runs.typed()
    return _round(len(history), "".join(history[-1:]))


@lru_cache(maxsize=1)
def _round(cells: int, last: str) -> Round:
    return Round()


@dataclass(frozen=True)
class Trials:
    rerun: Rerun
    names: Names  # the notebook's
    before: State  # the shared values before the check ran

    def helps(self, cause: Diagnosis, edit: Edit, failure: Failure, trail: Trail) -> bool:
        """Whether the check gets further with the edit. `failure` and `trail` are from before."""
        if not statements(source := _source(cause)):
            return True  # the parser has confirmed a syntax edit, and a module is not run again
        new, again = self._run(source, edit, [self.rerun])
        if new is None or again.count != trail.count:
            return new is None or (again.count > trail.count and again.ended)
        if not new.started or new.rows == failure.rows or not again.ended:
            return False
        # At the same line of the check, the crash must be gone or have a different cause.
        other = new.cause and (new.cause.kind, new.cause.why) != (cause.kind, cause.why)
        old, now = failure.place, new.place
        later = old and now and old.within == now.within and now.line > old.line
        crashed = failure.kind != "wrong" or not trail.ended
        return bool(other or (crashed and (new.kind == "wrong" or later)))

    def guess(self, scene: Scene, lead: Diagnosis | None) -> Diagnosis | None:
        """The line at which a small change makes this check pass, and those before it too."""
        return first([self._passing], scene, lead) if scene.ended else None

    def _passing(self, scene: Scene, lead: Diagnosis | None) -> Iterator[Diagnosis]:
        checks, end = [self.rerun, *this_round().passed], work_time() + GUESSING
        for guess in islice(guesses(scene, lead), MOST_GUESSES):
            if guess.edits and (source := _source(guess)):
                failure, trail = self._run(source, guess.edits[0], checks, guessing=True)
                if failure is None:
                    yield replace(guess, edits=())
                if not trail.ended or work_time() > end:
                    return

    def _run(
        self, source: str, edit: Edit, checks: list[Rerun], guessing: bool = False
    ) -> tuple[Failure | None, Trail]:
        """The first failure of these checks after the edit, and the trail of the last that ran."""
        self.before.restore()
        edited, trail = edit.apply(source), Trail()
        later = _users(source)
        seconds = min(SECONDS, GUESSING) if guessing else SECONDS
        with runs.pretending(edited):
            names = _rebuilt(self.names, edited, later)
            for check in checks:
                trail = Trail()
                trail.diagnosing = not guessing
                if failure := check(names, trail, seconds)[0]:
                    return failure, trail
        return None, trail


def _source(cause: Diagnosis) -> str:
    return next((cell for cell in reversed(runs.sources()) if cell_key(cell) == cause.cell), "")


def _users(source: str) -> list[str]:
    """The cells that use what this one defines, apart from its own earlier versions."""
    found, changed = [], set(defined(source))
    for cell in (vars(cell)["source"] for cell in program.current().cells):
        if used(cell) & changed and not _definitions(cell) & changed:
            found.append(cell)
            changed |= defined(cell)
    return [cell for cell in found if cell != source]


def _definitions(cell: str) -> set[str]:
    return binds(*(node for node in statements(cell) if isinstance(node, DEFINITIONS)))


def _rebuilt(names: Names, edited: str, later: list[str]) -> Names:
    """A copy of the names, with these cells' definitions run again. Their demos do not run."""
    names = dict(names)
    with suppress(Stopped), scripted(), time_limit(SECONDS):
        for cell in [edited, *later]:
            body = statements(cell)
            imports = [node for node in body if isinstance(node, IMPORTS)]
            wanted = _definitions(cell) | {name for name in defined(cell) if name.isupper()}
            needed = imports + setting_up(body, wanted, binds(*imports))
            for number in (n for n, node in enumerate(body) if node in needed):
                try:
                    run_statement(cell, remember(cell, STUDENTS), number, names)
                except Exception as error:
                    if cell is edited:
                        runs.note_crash(error)
    return names
