"""Fixes slips and leaves broken parts out, and charges a share of the points that this wins back.

An edit is made because the code says what was meant, and never chosen by the score that it gives.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain
from typing import TypeVar

from cardkit.checking.failures import RAN, Failure
from cardkit.code.frames import Place, cell_key
from cardkit.code.syntax import LONGEST_CELL
from cardkit.diagnosis import Diagnosis, Edit, diagnose_syntax
from cardkit.notebook.answers import is_blank
from cardlab.grading.parts import failing_part, is_readable, unreadable_part
from cardlab.model import Correction, Master, NotebookResult, Slip

MOST_RUNS = 10  # of one notebook, with one more edit each
MOST_SYNTAX_ERRORS = 40  # in one cell
MOST_WAYS = 3  # to fix one syntax error
CRASHES = ("NameError", "UnboundLocalError", "AttributeError", "TypeError", "RecursionError")
Edits = Mapping[str, str]  # a cell as it was handed in: the cell as it is run
_Change = tuple[Edits, tuple[Slip, ...]]
_Located = TypeVar("_Located", Diagnosis, Place)


@dataclass(frozen=True)
class Stage:
    """A notebook's result with some edits made. `slips` are those since the stage before."""

    result: NotebookResult
    edits: Edits
    slips: tuple[Slip, ...] = ()


def stages(
    first: Stage,
    cells: Sequence[str],
    corrections: Sequence[Correction],
    grade: Callable[[Edits], NotebookResult],
    task: Collection[str] = (),
    way: int | None = None,
) -> list[Stage]:
    """Edit these cells, one fault at a time."""
    trail, tried = [first], [first.edits]
    while len(tried) <= MOST_RUNS:
        now = trail[-1]
        fixes = (c for c in _fixes(now, cells, way) if not any(s.cause.code in task for s in c[1]))
        changes = chain(_corrections(now, cells, corrections), fixes)
        if not (change := next((c for c in changes if c[0] not in tried), None)):
            break
        tried.append(edits := change[0])
        slips = [slip for stage in trail for slip in stage.slips] + list(change[1])
        result = _explained(grade(edits), slips)
        if not result.problem and result.score >= now.result.score:
            trail.append(Stage(result, edits, change[1]))
    return trail


def unchosen(trail: Callable[[int | None], list[Stage]], cells: Sequence[str]) -> list[Stage]:
    """A syntax error with a few fixes is left out, unless no test can tell those apart.

    A fix that cannot run is none. Last stages that win nothing back are dropped.
    """
    counts = [len(slip.cause.edits) for cell in cells for slip in readable(cell, None)[1]]
    most = max((count for count in counts if count <= MOST_WAYS), default=0)
    ways = [way for way in map(trail, range(most if most > 1 else 0)) if not _cannot_run(way)]
    scores = {tuple(verdict.score for verdict in way[-1].result.verdicts) for way in ways}
    trails = [*ways[:1], trail(None)] if len(scores) == 1 else [trail(None)]
    best = max(trails, key=lambda way: way[-1].result.score)
    last = next(n for n, stage in enumerate(best) if stage.result.score == best[-1].result.score)
    return best[: last + 1]


def _cannot_run(way: Sequence[Stage]) -> bool:
    """Whether a line that had a few fixes crashes, with the one that it got."""
    lines = {slip.after.strip() for stage in way for slip in stage.slips if slip.cause.edits[1:]}
    failures = *way[-1].result.errors, *(v.failure for v in way[-1].result.verdicts if v.failure)
    return any(f.error in CRASHES and f.place and f.place.code in lines for f in failures)


def task_lines(master: Master) -> set[str]:
    """The faulty lines that the lab was handed out with. Fixing those is the student's task."""
    cells = master.having("answer", "manual")
    released = {line.strip() for cell in cells for line in cell.released.split("\n")}
    solved = {line.strip() for cell in cells for line in cell.solution.split("\n")}
    return {line for line in released - solved if not is_blank(line)}


def _corrections(
    now: Stage, cells: Sequence[str], corrections: Sequence[Correction]
) -> Iterator[_Change]:
    """A marker's own edits, while any test fails."""
    for fix in corrections if any(verdict.failure for verdict in now.result.verdicts) else ():
        for cell in cells:
            if fix.before.strip() == now.edits.get(cell, cell).strip():
                yield {**now.edits, cell: fix.after}, (_corrected(cell, fix),)


def _fixes(now: Stage, cells: Sequence[str], way: int | None) -> Iterator[_Change]:
    """The edits to try: first for cells that do not parse, then for what broke most tests."""
    failures = [verdict.failure for verdict in now.result.verdicts if verdict.failure]
    if not failures:
        return
    by_key = {cell_key(now.edits.get(cell, cell)): cell for cell in cells}
    causes = [failure.cause for failure in failures]
    for failure in [*now.result.errors, *sorted(failures, key=lambda f: -causes.count(f.cause))]:
        at = failure.cause or failure.place
        if not at or at.cell not in by_key:
            continue
        source = now.edits.get(cell := by_key[at.cell], cell)
        if not is_readable(source):
            fixed, slips = readable(source, way)
            yield {**now.edits, cell: fixed}, slips
        elif failure.cause and len(failure.cause.edits) == 1:
            (edit,) = failure.cause.edits
            yield {**now.edits, cell: edit.apply(source)}, (_slip(failure.cause, source, edit),)
        if failure.kind == "definition" and (at := failure.place) and at.cell in by_key:
            source = now.edits.get(cell := by_key[at.cell], cell)
            if part := failing_part(source, at.line):
                why = f"this line fails while the class is defined ({failure.error})."
                cause = Diagnosis("A line of a class fails", at.cell, at.line, why, at.code)
                slip = _slip(failure.cause or cause, source, part, left_out=True)
                yield {**now.edits, cell: part.apply(source)}, (slip,)


@lru_cache(maxsize=64)
def readable(source: str, way: int | None = None) -> tuple[str, tuple[Slip, ...]]:
    """The cell with each syntax error fixed if it has just one fix, and otherwise left out.

    With a `way`, an error that has a few fixes gets the one of that number, or its last.
    """
    now, slips = source, []
    for _ in range(MOST_SYNTAX_ERRORS if len(source) <= LONGEST_CELL else 0):
        if not (cause := diagnose_syntax(now)):
            break
        is_known = 0 < len(cause.edits) <= (1 if way is None else MOST_WAYS)
        if not (edit := cause.edits[: (way or 0) + 1][-1] if is_known else unreadable_part(now)):
            break
        if not is_known and not edit.first <= cause.line <= edit.last:
            code, why = now.split("\n")[edit.first - 1].strip(), "Python cannot read this part."
            cause = Diagnosis("Python cannot read a line", "", edit.first, why, code)
        slips.append(_slip(_moved(cause, source), now, edit, left_out=not is_known))
        now = edit.apply(now)
    return now, tuple(slips)


def _slip(cause: Diagnosis, source: str, edit: Edit, left_out: bool = False) -> Slip:
    before = "\n".join(source.split("\n")[edit.first - 1 : edit.last])
    return Slip(cause, before, edit.text.rstrip("\n"), left_out=left_out)


def _corrected(cell: str, fix: Correction) -> Slip:
    old, new = fix.before.split("\n"), fix.after.split("\n")
    changes = [c for c in SequenceMatcher(None, old, new).get_opcodes() if c[0] != "equal"]
    before = "\n".join(line for _, i, j, _, _ in changes for line in old[i:j])
    after = "\n".join(line for _, _, _, i, j in changes for line in new[i:j])
    line = min(changes[0][1] + 1, len(old)) if changes else 1
    why = "Your instructor corrected this by hand."
    cause = Diagnosis("Corrected by a marker", cell_key(cell), line, why, old[line - 1].strip())
    return Slip(cause, before, after)


def _explained(result: NotebookResult, slips: Sequence[Slip]) -> NotebookResult:
    """If a test fails because a part was left out, name that part as its cause."""

    def explained(failure: Failure) -> Failure:
        for slip in (slip for slip in slips if slip.left_out):
            code = failure.place.code if failure.place else ""
            names = re.findall(r"(?m)^\s*(?:def +)?(\w+)\s*[(=:]", slip.before)[:1]
            wanted = {failure.subject, *re.findall(r"\.(\w+)", code)} if failure.error else set()
            if (code and code == slip.after.strip()) or wanted.intersection(names):
                rows = [row for row in failure.rows if row[0] == RAN]
                rows.append(("you got", f"a failure, as it needs line {slip.cause.line}"))
                cause = replace(slip.cause, edits=())
                return Failure(failure.title, tuple(rows), cause=cause, kind="left out")
        return failure

    return result.with_failures(explained)


def priced(trail: Sequence[Stage], percent: float) -> NotebookResult:
    """The last result, minus `percent` of what the edits won back. It is never below the first."""
    first, last = trail[0].result, trail[-1].result
    had = {verdict.name: verdict.score for verdict in first.verdicts}
    costs = {
        verdict.name: round(gain * percent / 100, 6)
        for verdict in last.verdicts
        if (gain := verdict.score - had.get(verdict.name, 0)) > 0
    }
    if round(last.score - sum(costs.values()) - first.score, 6) <= 0:
        return first
    # Edits that won tests back only together share the price.
    slips, waiting, unclaimed = list[Slip](), list[Slip](), dict(costs)
    for stage in trail:
        waiting += stage.slips
        rose = (v.name for v in stage.result.verdicts if v.score > had.get(v.name, 0))
        if won := {name: unclaimed.pop(name) for name in rose if name in unclaimed}:
            cost = sum(won.values()) / len(waiting)
            slips += [replace(slip, tests=tuple(won), cost=cost) for slip in waiting]
            waiting = []
    verdicts = [replace(v, score=round(v.score - costs.get(v.name, 0), 6)) for v in last.verdicts]
    return replace(last, verdicts=tuple(verdicts), slips=(*slips, *waiting))


def as_handed_in(result: NotebookResult, edits: Sequence[Edits]) -> NotebookResult:
    """The result, pointing at the lines that the student knows and not at the edited ones."""
    originals = {cell_key(new): old for some in edits for old, new in some.items()}

    def moved(at: _Located) -> _Located:
        return _moved(at, originals[at.cell]) if at.cell in originals else at

    def located(f: Failure) -> Failure:
        return replace(f, cause=f.cause and moved(f.cause), place=f.place and moved(f.place))

    slips = tuple(replace(slip, cause=moved(slip.cause)) for slip in result.slips)
    return replace(result.with_failures(located), slips=slips)


def _moved(at: _Located, source: str) -> _Located:
    same = [n for n, text in enumerate(source.split("\n"), 1) if text.strip() == at.code.strip()]
    line = min(same, key=lambda number: abs(number - at.line), default=at.line)
    return replace(at, cell=cell_key(source), line=line)
