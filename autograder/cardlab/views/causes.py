"""Why one student lost points: the tests that failed, gathered by what broke them."""

import re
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
    failure: Failure | None  # none if it passed once a slip was mended


@dataclass
class Cause:
    key: str  # the same on every page, so that a link can lead to it
    notebook: str  # where it was first met
    failure: Failure | None = None  # the first that it caused
    diagnosis: Diagnosis | None = None
    slip: Slip | None = None  # the edit that mended it
    tests: list[Lost] = field(default_factory=list)
    cost: float = 0

    @property
    def title(self) -> str:
        if self.diagnosis:
            return self.diagnosis.kind
        assert self.failure
        return self.failure.title if self.failure.started else "Not started"

    @property
    def notebooks(self) -> list[str]:
        return list(dict.fromkeys([self.notebook, *(test.notebook for test in self.tests)]))

    @property
    def lessons(self) -> list[str]:
        """Those to revisit. A slip is in the Python, so the tests' lessons say nothing about it."""
        lessons = {test.cell.lesson for test in self.tests} - {""}
        return [] if self.diagnosis else sorted(lessons)


def causes(lab: Lab, standing: Standing) -> list[Cause]:
    """The costliest first. A test that a marker gave full points has no cause."""
    found: dict[str, Cause] = {}
    notebooks = standing.result.notebooks if standing.result else ()
    for master, notebook in zip(lab.masters, notebooks, strict=True):
        _add_failures(found, master, notebook, standing)
        _add_slips(found, master, notebook, standing)
    return sorted(found.values(), key=lambda cause: -cause.cost)


def message(failure: Failure) -> str:
    """One line that tells this failure from others."""
    rows = dict(failure.rows)
    return rows.get("hint") or rows.get("you got", "").split("\n")[0]


def _add_failures(
    found: dict[str, Cause], master: Master, notebook: NotebookResult, standing: Standing
) -> None:
    def cause_of(failure: Failure) -> Cause:
        key = _key(failure.cause or (master.name, *_signs(failure)))
        return found.setdefault(key, Cause(key, master.name, failure, failure.cause))

    # An answer that stopped explains the tests that miss its class.
    stopped: dict[str, Cause] = {}
    for error in notebook.errors:
        stopped |= dict.fromkeys(re.findall(r"\w+", error.title), cause_of(error))
    cells = {cell.name: cell for cell in master.having("test")}
    for verdict in notebook.verdicts:
        cell, mark = cells[verdict.name], standing.marks.get((master.name, verdict.name), Mark())
        lost = cell.points - (mark.score or 0 if mark.by_hand else verdict.score)
        if (failure := verdict.failure) and lost > 0:
            cause = stopped.get(_missing(failure)) or cause_of(failure)
            cause.tests.append(Lost(master.name, cell, mark, failure))
            cause.cost += lost


def _add_slips(
    found: dict[str, Cause], master: Master, notebook: NotebookResult, standing: Standing
) -> None:
    cells = {cell.name: cell for cell in master.having("test")}
    for slip in notebook.slips:
        key = _key(slip.cause)
        cause = found.setdefault(key, Cause(key, master.name, diagnosis=slip.cause))
        cause.slip = slip
        marks = {name: standing.marks.get((master.name, name), Mark()) for name in slip.tests}
        won = [Lost(master.name, cells[n], marks[n], None) for n in slip.tests]
        cause.tests += won
        # Where a marker has set a test's score, the slip no longer costs anything there.
        charged = sum(test.cell.points for test in won if not test.mark.by_hand)
        cause.cost += slip.cost * charged / (sum(test.cell.points for test in won) or 1)


def _key(what: Diagnosis | tuple[str, ...]) -> str:
    return cell_key(
        repr((what.kind, what.line, what.code) if isinstance(what, Diagnosis) else what)
    )


def _signs(failure: Failure) -> tuple[str, ...]:
    """What failures with one cause share: the line that crashed, the error, or else the hint."""
    rows = dict(failure.rows)
    if not failure.started:
        return (failure.rows[0][1],)
    got = rows.get("you got", "")
    if "at" in rows:
        return (rows["at"].split("\n")[0],)
    if re.match(r"(?!Assertion)\w+Error: ", got):
        return (got,)
    return (rows["hint"],) if "hint" in rows else (failure.title, message(failure))


def _missing(failure: Failure) -> str:
    """The name that a test itself looked for in vain, or ""."""
    rows = dict(failure.rows)
    text = "" if failure.cause or "at" in rows else rows.get("not started", rows.get("you got", ""))
    found = re.search(r"(\w+)'? is not defined", text)
    return found[1] if found else ""
