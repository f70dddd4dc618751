"""What stays only so that programs written against a release keep working.

Nothing of ours uses it, and only the table in aliases.py leads here.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cardkit.checking.failures import Failure
from cardkit.diagnosis import Diagnosis
from cardkit.notebook.answers import Cell
from cardkit.notebook.readings import Reading
from cardlab.course import Course
from cardlab.gradebook.acceptances import accepted_holds
from cardlab.grading import fixes
from cardlab.grading.carry import joined
from cardlab.grading.holds import holds
from cardlab.grading.judge import Works
from cardlab.grading.mend import Work
from cardlab.grading.score import SANDBOX as SANDBOX
from cardlab.grading.score import explained as explained
from cardlab.grading.screen import screened
from cardlab.lms.absence import Absences
from cardlab.lms.groups import SCOPE
from cardlab.model import Correction, Lab, Master, NotebookResult, Result
from cardlab.people import Person


@dataclass(frozen=True)
class Attempt:
    result: NotebookResult
    causes: tuple[Diagnosis, ...]
    edits: fixes.Edits


@dataclass(frozen=True)
class Tried:
    reading: Reading
    works: Works
    attempt: Attempt

    @property
    def passed(self) -> set[str]:
        return {verdict.name for verdict in self.attempt.result.verdicts if not verdict.failure}


def accepted(db: sqlite3.Connection, lab: Lab, result: Result) -> set[str]:
    return {hold.text for hold in accepted_holds(db, lab.name, result)}


def may_have_zero(course: Course, lab: str, student: str) -> bool:
    found = Absences(course, lab, {student: Person((), student)})
    return student in found.absent and found.may_have_zero(student)


def is_group(sender: Person) -> bool:
    return sender.keys[0].startswith(SCOPE)


def doubts(
    master: Master, work: Work, result: NotebookResult, documents: Sequence[str]
) -> Iterator[str]:
    return map(str, holds(master, work, result, documents, fixing=False))


def does_not_run(master: Master, work: Work, result: NotebookResult) -> Iterator[str]:
    found = holds(master, work, result, (), fixing=True)
    return (hold.text for hold in found if hold.kind == "does not run")


def misfit(
    work: Work, own: NotebookResult, carried: NotebookResult, earlier_code: Iterable[str]
) -> Iterator[str]:
    return map(str, joined(own, carried, work.file).holds)


def got(failure: Failure) -> str:
    return dict(failure.rows).get("you got", "")


def is_ours(failure: Failure) -> bool:
    return failure.kind in ("lacking", "refused", "limit")


def lacking(failure: Failure) -> str:
    return failure.subject if failure.kind == "lacking" else ""


def better(
    master: Master, own: NotebookResult, carried: NotebookResult, first: str = ""
) -> NotebookResult:
    return joined(own, screened(carried, ()))


def causes_in(result: NotebookResult, master: Master) -> tuple[Diagnosis, ...]:
    failures = (*result.errors, *(verdict.failure for verdict in result.verdicts))
    return tuple(dict.fromkeys(failure.cause for failure in failures if failure and failure.cause))


def mend_slips(
    first: Attempt,
    cells: Sequence[str],
    corrections: Sequence[Correction],
    grade: Callable[[fixes.Edits], Attempt],
    percent: float,
) -> Attempt:
    start = fixes.Stage(first.result, first.edits)
    staged = partial(fixes.stages, start, cells, corrections, lambda edits: grade(edits).result, ())
    trail = fixes.unchosen(staged, cells)
    result = fixes.as_handed_in(fixes.priced(trail, percent), [stage.edits for stage in trail])
    return replace(first, result=result, edits=trail[-1].edits) if result.slips else first


def salvaged(source: str) -> str:
    return fixes.readable(source)[0]


def course_cells(master: Master) -> list[Cell]:
    return list(master.to_run)
