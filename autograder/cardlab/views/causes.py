"""Why one student lost points: the tests that failed, gathered by what broke them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from cardkit.checking.failures import Failure
from cardkit.code.frames import cell_key
from cardkit.diagnosis import Diagnosis
from cardlab.model import Lab, Mark, Master, MasterCell, NotebookResult, Slip, Standing


@dataclass(frozen=True)
class Lost:
    """A test that did not earn all of its points."""

    notebook: str
    cell: MasterCell
    mark: Mark
    failure: Failure | None  # none if it passed once a slip was fixed
    unscreened: Failure | None = None  # for the instructor alone


@dataclass
class Cause:
    key: str  # the same on every page, so that a link can lead to it
    notebook: str  # where it was first met
    failure: Failure | None = None  # the first that it caused
    diagnosis: Diagnosis | None = None
    slip: Slip | None = None  # the edit that fixed it
    tests: list[Lost] = field(default_factory=list)
    cost: float = 0

    @property
    def title(self) -> str:
        if self.diagnosis:
            return self.diagnosis.kind
        assert self.failure
        return self.failure.title if self.failure.started else "Not started"

    @property
    def is_sure(self) -> bool:
        """Whether it names a fault, and not only the line that decided a result."""
        return bool(self.slip or (self.diagnosis and not self.diagnosis.is_lead))

    @property
    def may_be_several(self) -> bool:
        """Whether its tests fail in different ways, and no named fault accounts for them all."""
        failed = [test.failure for test in self.tests if test.failure and test.failure.started]
        if self.slip or (self.is_sure and all(f.cause == self.diagnosis for f in failed)):
            return False
        return len(set(map(message, failed))) > 1

    @property
    def failures(self) -> list[Failure]:
        return [found for test in self.tests if (found := test.unscreened or test.failure)]

    @property
    def notebooks(self) -> list[str]:
        return list(dict.fromkeys([self.notebook, *(test.notebook for test in self.tests)]))

    @property
    def lessons(self) -> list[str]:
        """Those to revisit. A slip is in the Python, so the tests' lessons say nothing about it."""
        lessons = {test.cell.lesson for test in self.tests} - {""}
        return [] if self.slip or (self.diagnosis and self.diagnosis.edits) else sorted(lessons)


def causes(lab: Lab, standing: Standing) -> list[Cause]:
    """The costliest first. A test that a marker gave full points has no cause."""
    found: dict[str, Cause] = {}
    notebooks = standing.result.notebooks if standing.result else ()
    for master, notebook in zip(lab.masters, notebooks, strict=True):
        _add_failures(found, master, notebook, standing)
        _add_slips(found, master, notebook, standing)
        _join(found, master.name, _same_code)
        _join(found, master.name, _repeats)
    return sorted({id(c): c for c in found.values()}.values(), key=lambda cause: -cause.cost)


def message(failure: Failure) -> str:
    """One line that tells this failure from others."""
    rows = dict(failure.rows)
    return rows.get("hint") or rows.get("you got", "").split("\n")[0]


def _add_failures(
    found: dict[str, Cause], master: Master, notebook: NotebookResult, standing: Standing
) -> None:
    """Failures that have one of their `_signs` in common count as one cause."""

    def cause_of(failure: Failure) -> Cause:
        keys = [_key(sign) for sign in _signs(master.name, failure)]
        new = Cause(keys[0], master.name, failure, failure.cause)
        cause = next((found[key] for key in keys if key in found), new)
        if failure.cause and not cause.diagnosis:  # show the one that explains most
            cause.failure, cause.diagnosis = failure, failure.cause
        found.update({key: found.get(key, cause) for key in keys})
        return cause

    cells = {cell.name: cell for cell in master.cells}
    # An answer that stopped explains the tests that miss its class.
    stopped: dict[str, Cause] = {}
    for error in notebook.errors:
        names = cells[error.answer].defines if error.answer and error.answer in cells else ()
        stopped = dict.fromkeys(names, cause_of(error)) | stopped
    for verdict in notebook.verdicts:
        cell, mark = cells[verdict.name], standing.marks.get((master.name, verdict.name), Mark())
        lost = cell.points - (mark.score or 0 if mark.by_hand else verdict.score)
        if (failure := verdict.failure) and lost > 0:
            misses = failure.kind == "undefined" or (failure.error and not failure.place)
            cause = (stopped.get(failure.subject) if misses else None) or cause_of(failure)
            cause.tests.append(Lost(master.name, cell, mark, failure, verdict.unscreened))
            cause.cost += lost


def _add_slips(
    found: dict[str, Cause], master: Master, notebook: NotebookResult, standing: Standing
) -> None:
    cells = {cell.name: cell for cell in master.having("test")}
    for slip in notebook.slips:
        key = _key(_named(slip.cause))
        cause = found.setdefault(key, Cause(key, master.name, diagnosis=slip.cause))
        cause.slip = slip
        marks = {name: standing.marks.get((master.name, name), Mark()) for name in slip.tests}
        won = [Lost(master.name, cells[n], marks[n], None) for n in slip.tests]
        cause.tests += won
        # Where a marker has set a test's score, the slip no longer costs anything there.
        charged = sum(test.cell.points for test in won if not test.mark.by_hand)
        cause.cost += slip.cost * charged / (sum(test.cell.points for test in won) or 1)


def _join(found: dict[str, Cause], notebook: str, follows: Callable[[Cause, Cause], bool]) -> None:
    """Give a cause's tests to another that it follows from. A named fault follows from none."""
    here = [c for c in {id(c): c for c in found.values()}.values() if c.notebook == notebook]
    for cause in [cause for cause in reversed(here) if not cause.is_sure]:
        others = (one for one in here if one is not cause and not one.slip)
        if leader := next((one for one in others if follows(cause, one)), None):
            here = [one for one in here if one is not cause]
            leader.tests += cause.tests
            leader.cost += cause.cost
            found.update({key: leader for key in found if found[key] is cause})


def _same_code(cause: Cause, leader: Cause) -> bool:
    """Every test of `main` calls just `main`, so one mistake there fails them in several ways."""
    asked = {failure.uses for failure in leader.failures} - {()}
    return any(failure.uses in asked for failure in cause.failures[:1])


def _repeats(cause: Cause, leader: Cause) -> bool:
    """A new deck has 48 cards, so every test that makes one may fail, each in its own way.

    Code that takes no input does the same each time. And where the student's own `raise` stopped
    a test, it was most likely given a wrong value by code that fails a test itself.
    """
    if not (cause.failures and leader.failures):
        return False
    own, first = cause.failures[0], leader.failures[0]
    refused = own.place and own.place.code.startswith("raise ") and not first.error
    is_same = first.without_input and not cause.diagnosis
    return bool(first.calls and set(first.calls) <= set(own.calls) and (refused or is_same))


def _signs(notebook: str, failure: Failure) -> Iterator[tuple[object, ...]]:
    """What this failure would share with another of the same cause, the surest first."""
    rows = dict(failure.rows)
    if failure.cause:
        yield _named(failure.cause)
        if failure.cause.edits or failure.kind == "left out":
            return
    if not failure.started:
        yield notebook, "not started", failure.subject
    elif failure.place:
        yield failure.place.cell, failure.place.line
    elif failure.error and failure.error != "AssertionError":
        yield notebook, failure.error, failure.subject or rows.get("you got")
    if failure.topic and not failure.place:
        yield notebook, failure.topic
    yield notebook, rows.get("hint") or (failure.title, message(failure))


def _named(cause: Diagnosis) -> tuple[object, ...]:
    return cause.kind, cause.line, cause.code


def _key(sign: tuple[object, ...]) -> str:
    return cell_key(repr(sign))
