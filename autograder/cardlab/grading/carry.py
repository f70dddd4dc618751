"""Joins two runs of a notebook: on the student's earlier classes, and on the solution's."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from cardkit.checking.failures import Failure
from cardkit.code.check_cells import only_checks
from cardlab.grading.run.job import Step
from cardlab.model import Hold, Master, NotebookResult, Verdict


def without_earned(master: Master, steps: Sequence[Step], result: NotebookResult) -> list[Step]:
    """Leaves out the tests that have passed, unless they may set something up for others."""
    passed = {verdict.name for verdict in result.verdicts if not verdict.failure}
    earned = [s for s in steps if s.kind == "test" and master.cells[s.cell].name in passed]
    return [step for step in steps if not (step in earned and only_checks(step.source))]


def is_better_anywhere(one: NotebookResult, other: NotebookResult) -> bool:
    scores = {verdict.name: verdict.score for verdict in other.verdicts}
    return any(verdict.score > scores.get(verdict.name, 0) for verdict in one.verdicts)


def joined(
    own: NotebookResult, carried: NotebookResult, file: str = "", cells: Collection[str] = ()
) -> NotebookResult:
    """Each test counts in the run where it did better. `cells` has this notebook's `cell_key`s.

    The `own` run may have left out tests that passed in the other.
    """
    if carried.problem or own.problem:
        return own if carried.problem else replace(carried, carried=True)
    seen = {verdict.name: verdict for verdict in own.verdicts}
    pairs = [(seen.get(verdict.name, verdict), verdict) for verdict in carried.verdicts]
    gained = sum(max(0, theirs.score - mine.score) for mine, theirs in pairs)
    lost = sum(max(0, mine.score - theirs.score) for mine, theirs in pairs)
    verdicts = tuple(_better(mine, theirs, lost > gained, cells) for mine, theirs in pairs)
    errors = {(error.answer, error.place): error for error in own.errors}
    shown = tuple(errors.get((error.answer, error.place), error) for error in carried.errors)
    # A test that fails in two ways may fail only because neither run suits the student's code.
    unclear = [b.whole_failure for a, b in pairs if a.failure and b.failure and not _alike(a, b)]
    misfit = any((gained and lost) or (f and f.kind == "does not fit") for f in unclear)
    text = (
        f"{file} fails on the student's faulty earlier classes, and does not fit the "
        "solution's; correct the earlier fault in `cardlab mark`, or accept the points"
    )
    return replace(
        own,
        verdicts=verdicts,
        errors=own.errors if lost > gained else shown,
        carried=gained > 0 or len(seen) < len(pairs),
        holds=(Hold("does not fit", own.name, "", text),) if misfit else (),
    )


def _better(mine: Verdict, theirs: Verdict, fits_better: bool, cells: Collection[str]) -> Verdict:
    """Of two failures, the student's own is shown in full, unless the other says more."""
    if mine.score != theirs.score or not (mine.failure and theirs.failure):
        return max(mine, theirs, key=lambda verdict: (verdict.score, not verdict.failure))
    only_fix = _has_fix(mine.failure, cells) and not _has_fix(theirs.failure, cells)
    if fits_better or only_fix:
        return mine
    if not _alike(mine, theirs):
        return theirs
    if not mine.failure.cause or mine.failure.cause.cell in cells:
        return mine
    # It fails alike without the earlier notebook's fault, so that fault is not its cause.
    rows = dict(mine.failure.rows) | {k: text for k, text in theirs.failure.rows if k == "hint"}
    failure = replace(mine.failure, rows=tuple(rows.items()), cause=theirs.failure.cause)
    return replace(mine, failure=failure)


def _has_fix(failure: Failure, cells: Collection[str]) -> bool:
    return bool(failure.cause and failure.cause.edits and failure.cause.cell in cells)


def _alike(*verdicts: Verdict) -> bool:
    return len({_gist(f) for verdict in verdicts if (f := verdict.whole_failure)}) == 1


def _gist(failure: Failure) -> object:
    """Objects' addresses differ between two runs."""
    got = re.sub(r"0x[0-9a-f]+", "", dict(failure.rows).get("you got", ""))
    return failure.kind, failure.error, failure.place, got
