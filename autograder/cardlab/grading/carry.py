"""Grades a notebook on the solution's earlier classes and on the student's, and joins the two."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from cardkit.checking.failures import Failure
from cardkit.code.check_cells import only_checks
from cardkit.code.frames import cell_key
from cardkit.code.syntax import defined
from cardlab.grading.fixes import Edits
from cardlab.grading.run.job import Step
from cardlab.grading.score import has_fix, lost_points
from cardlab.model import Hold, Master, NotebookResult, Verdict

Steps = Sequence[Step]
Grade = Callable[[Steps, Edits], NotebookResult]


def carried_on(
    master: Master, file: str, grade: Grade, own: Steps, plans: Sequence[Steps], edits: Edits
) -> NotebookResult:
    """If the answer does not fit the first of the `plans`, another counts if it loses nothing."""
    results = (_on_both(master, file, grade, own, lent, edits) for lent in plans)
    first = next(results)
    return next((r for r in results if not lost_points(master, r)), first) if first.holds else first


def _on_both(
    master: Master, file: str, grade: Grade, own: Steps, lent: Steps, edits: Edits
) -> NotebookResult:
    """Run the `lent` steps, which use the solution, and then those of the `own` that may matter."""
    carried = grade(lent, edits)
    cells = [edits.get(step.source, step.source) for step in own if step.kind == "student"]
    absent = master.answer_names.difference(*map(defined, cells))
    settled = {
        verdict.name
        for verdict in carried.verdicts
        if not (f := verdict.failure) or (f.kind == "undefined" and f.subject in absent)
    }
    shows_output = any(cell.is_code for cell in master.having("manual"))  # to the marker
    if len(settled) == len(master.having("test")) and not (shows_output or carried.problem):
        return replace(carried, carried=True)
    # A test that holds more than checks may set something up for the others.
    checks = (step.cell for step in own if step.kind == "test" and only_checks(step.source))
    left_out = {cell for cell in checks if master.cells[cell].name in settled}
    mine = grade([step for step in own if step.cell not in left_out], edits)
    if left_out and _gain(mine, carried):  # then compare the whole
        mine = grade(own, edits)
    return joined(mine, carried, file, {*map(cell_key, cells)})


def joined(
    own: NotebookResult, carried: NotebookResult, file: str = "", cells: Collection[str] = ()
) -> NotebookResult:
    """Each test counts in the run where it did better. `cells` has this notebook's `cell_key`s.

    The `own` run may have left out tests.
    """
    if carried.problem or own.problem:
        return own if carried.problem else replace(carried, carried=True)
    seen = {verdict.name: verdict for verdict in own.verdicts}
    pairs = [(seen.get(verdict.name, verdict), verdict) for verdict in carried.verdicts]
    gained, lost = _gain(carried, own), _gain(own, carried)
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
        verdicts=tuple(_better(mine, theirs, lost > gained, cells) for mine, theirs in pairs),
        errors=own.errors if lost > gained else shown,
        carried=gained > 0 or len(seen) < len(pairs),
        holds=(Hold("does not fit", own.name, "", text),) if misfit else (),
    )


def _gain(one: NotebookResult, other: NotebookResult) -> float:
    """The points of the tests that do better in `one`, beyond what they get in the `other`."""
    scores = {verdict.name: verdict.score for verdict in other.verdicts}
    return sum(max(0, v.score - scores.get(v.name, v.score)) for v in one.verdicts)


def _better(mine: Verdict, theirs: Verdict, fits_better: bool, cells: Collection[str]) -> Verdict:
    """Of two failures, the student's own is shown in full, unless the other says more."""
    if mine.score != theirs.score or not (mine.failure and theirs.failure):
        return max(mine, theirs, key=lambda verdict: (verdict.score, not verdict.failure))
    is_here = not mine.failure.cause or mine.failure.cause.cell in cells
    if not _alike(mine, theirs):
        only_fix = is_here and has_fix(mine.failure) and not has_fix(theirs.failure)
        return mine if fits_better or only_fix else theirs
    if is_here:
        return mine
    # It fails alike without the earlier notebook's fault, so that fault is not its cause.
    rows = dict(mine.failure.rows) | {k: text for k, text in theirs.failure.rows if k == "hint"}
    failure = replace(mine.failure, rows=tuple(rows.items()), cause=theirs.failure.cause)
    return replace(mine, failure=failure)


def _alike(*verdicts: Verdict) -> bool:
    return len({_gist(f) for verdict in verdicts if (f := verdict.whole_failure)}) == 1


def _gist(failure: Failure) -> object:
    """Objects' addresses differ between two runs."""
    got = re.sub(r"0x[0-9a-f]+", "", dict(failure.rows).get("you got", ""))
    return failure.kind, failure.error, failure.place, got
