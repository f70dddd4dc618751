"""Grades a notebook that builds on faulty ones, with the solution standing in for their faults."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from cardkit.checking.failures import Failure
from cardkit.code.check_cells import only_checks
from cardkit.code.frames import cell_key
from cardkit.code.syntax import defined
from cardlab.grading.fixes import Edits
from cardlab.grading.run.job import Step
from cardlab.grading.score import has_fix
from cardlab.model import Hold, Master, NotebookResult, Verdict

Steps = Sequence[Step]
Grade = Callable[[Steps, Edits], NotebookResult]
Plans = tuple[Steps, Steps, Callable[[], Steps]]

_ANYWHERE = ("", "NameError", "SyntaxError")  # errors that no other class would cure


def carried_on(
    master: Master, file: str, grade: Grade, plans: Plans, edits: Edits
) -> NotebookResult:
    """Run on the solution's classes, and what fails there on the student's own.

    If that leaves failures which may come from a bad fit, run those on the student's, patched.
    """
    lent, own, patched = plans
    carried = grade(lent, edits)
    cells = [edits.get(step.source, step.source) for step in own if step.kind == "student"]
    absent = master.answer_names.difference(*map(defined, cells))
    failed = {
        verdict.name: failure
        for verdict in carried.verdicts
        if (failure := verdict.whole_failure)
        if not (failure.kind == "undefined" and failure.subject in absent)
    }
    shows_output = any(cell.is_code for cell in master.having("manual"))  # to the marker
    if not (failed or shows_output or carried.problem):
        return replace(carried, carried=True)

    def again(steps: Steps) -> NotebookResult:
        """Run the failed tests. If that gains, run all, since one may spoil things for another."""
        # One digit of each gist, as it comes from a run that had the solution.
        gists = {n: failed[c.name].gist[:1] for n, c in enumerate(master.cells) if c.name in failed}
        steps = [replace(s, gist=gists.get(s.cell, "none")) for s in steps]
        # A test that holds more than checks may set something up for the others.
        some = [
            s for s in steps if s.kind != "test" or s.cell in gists or not only_checks(s.source)
        ]
        result = grade(some, edits)
        return grade(steps, edits) if some != steps and _gain(result, carried) else result

    mine = grade(own, edits) if carried.problem else again(own)
    gain = _gain(mine, carried)
    if any(gain or f.is_guess or f.error not in _ANYWHERE for f in _unclear(mine, carried)):
        others = {v.name: v for v in again(patched()).verdicts}
        best = (max(others.get(v.name, v), v, key=lambda one: one.score) for v in carried.verdicts)
        carried = replace(carried, verdicts=tuple(best))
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
    misfit = any((gained and lost) or failure.is_guess for failure in _unclear(own, carried))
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


def _unclear(own: NotebookResult, carried: NotebookResult) -> list[Failure]:
    """A test that fails in two ways may fail only because neither run suits the student's code."""
    seen = {verdict.name: verdict for verdict in own.verdicts if verdict.failure}
    differing = (v for v in carried.verdicts if not _alike(v, seen.get(v.name, v)))
    return [failure for verdict in differing if (failure := verdict.whole_failure)]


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
    return len({f.gist for verdict in verdicts if (f := verdict.whole_failure)}) == 1
