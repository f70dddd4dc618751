"""Tries an edit on a copy of the student's classes, so that we only advise edits that help."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from cardkit.checking.failures import Failure
from cardkit.checking.limits import Stopped, time_limit
from cardkit.checking.talk import scripted
from cardkit.checking.trail import Trail
from cardkit.code import runs
from cardkit.code.frames import STUDENTS, cell_key, remember
from cardkit.code.running import run_statement
from cardkit.code.state import State
from cardkit.code.syntax import DEFINITIONS, IMPORTS, binds, defined, setting_up, statements, used
from cardkit.diagnosis import Diagnosis, Edit, program

SECONDS = 1  # for each further run of a check

Names = dict[str, Any]
Rerun = Callable[[Names, Trail, float], tuple[Failure | None, object]]


@dataclass(frozen=True)
class Trials:
    rerun: Rerun
    names: Names  # the notebook's
    before: State  # the shared values before the check ran

    def helps(self, cause: Diagnosis, edit: Edit, failure: Failure, trail: Trail) -> bool:
        """Whether the check gets further with the edit. `failure` and `trail` are from before."""
        if not statements(source := _source(cause)):
            return True  # the parser has confirmed a syntax edit, and a module is not run again
        with self.edited(source, edit.apply(source)) as names:
            new, _ = self.rerun(names, again := Trail(), SECONDS)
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

    @contextmanager
    def edited(self, source: str, edited: str) -> Iterator[Names]:
        """The names as they would be, had the student run `edited` in the place of that cell."""
        self.before.restore()
        later = _users(source)
        with runs.pretending(edited):
            yield _rebuilt(self.names, edited, later)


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
