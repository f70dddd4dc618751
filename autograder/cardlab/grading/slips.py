"""Mends slips in a student's code, at a price. The edits come from that code and its errors."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache

from cardkit.checking.failures import Failure
from cardkit.code.frames import cell_key
from cardkit.code.syntax import LONGEST_CELL, statements
from cardkit.diagnosis import Diagnosis, Edit, diagnose_syntax
from cardkit.notebook.answers import is_blank
from cardlab.model import Correction, Master, NotebookResult, Slip, Verdict

MOST_EDITS = 3
MOST_TRIES = 6
Edits = Mapping[str, str]  # a cell as it was handed in: the cell as mended


@dataclass(frozen=True)
class Attempt:
    """A notebook's result with some edits made."""

    result: NotebookResult
    # From the run on the student's own classes. One that has seen the solution suggests nothing.
    causes: tuple[Diagnosis, ...]
    edits: Edits


def causes_in(result: NotebookResult, master: Master) -> tuple[Diagnosis, ...]:
    """The diagnosed slips: those of whole cells first, then by how many tests they broke.

    A faulty line that the release came with is no slip: to fix it is the task.
    """
    answers = master.having("answer", "manual")
    task = _lines(cell.released for cell in answers) - _lines(cell.solution for cell in answers)
    broke = [v.failure.cause for v in result.verdicts if v.failure and v.failure.cause]
    found = [e.cause for e in result.errors if e.cause] + sorted(broke, key=broke.count)[::-1]
    return tuple(cause for cause in dict.fromkeys(found) if cause.code.strip() not in task)


def _lines(sources: Iterable[str]) -> set[str]:
    return {line.strip() for source in sources for line in source.split("\n")}


def mend_slips(
    first: Attempt,
    cells: Sequence[str],
    corrections: Sequence[Correction],
    grade: Callable[[Edits], Attempt],
    percent: float,
) -> Attempt:
    """Try a marker's corrections, then the diagnoser's edits, on these cells of the student's."""
    trail: list[tuple[Slip, Attempt]] = []
    now = first
    for fix in corrections:
        for cell in cells:
            if fix.before.strip() in (cell.strip(), now.edits.get(cell, cell).strip()):
                now = grade({**now.edits, cell: fix.after})
                trail.append((_corrected(cell, fix), now))
                break
    tries = iter(range(MOST_TRIES))
    for _ in range(MOST_EDITS):
        for (cell, cause, edit), _ in zip(_options(now, cells), tries, strict=False):
            source = now.edits.get(cell, cell)
            attempt = grade({**now.edits, cell: edit.apply(source)})
            if _is_progress(now, attempt, cause):
                before = "\n".join(source.split("\n")[edit.first - 1 : edit.last])
                trail.append((Slip(cause, before, edit.text), now := attempt))
                break
        else:
            break
    scores = [first.result.score, *(attempt.result.score for _, attempt in trail)]
    trail = trail[: scores.index(max(scores))]
    if not trail:
        return first
    last = trail[-1][1]
    priced = _priced(first.result, trail, percent)
    return replace(last, result=priced) if priced.score > first.result.score else first


def _options(now: Attempt, cells: Sequence[str]) -> Iterator[tuple[str, Diagnosis, Edit]]:
    """Each cause's likeliest edit, then each one's next."""
    if not any(verdict.failure for verdict in now.result.verdicts):
        return
    by_key = {cell_key(now.edits.get(cell, cell)): cell for cell in cells}
    causes = [cause for cause in now.causes if cause.cell in by_key]
    for rank in range(MOST_EDITS):
        yield from ((by_key[c.cell], c, c.edits[rank]) for c in causes if rank < len(c.edits))


def _is_progress(before: Attempt, after: Attempt, cause: Diagnosis) -> bool:
    """The score rose; or the slip is gone, and has uncovered another that may make it rise."""
    if after.result.problem or after.result.score != before.result.score:
        return after.result.score > before.result.score
    old, new = ({(c.kind, c.code) for c in one.causes if c.edits} for one in (before, after))
    return (cause.kind, cause.code) not in new and bool(new - old)


def _corrected(cell: str, fix: Correction) -> Slip:
    old, new = fix.before.split("\n"), fix.after.split("\n")
    changes = [c for c in SequenceMatcher(None, old, new).get_opcodes() if c[0] != "equal"]
    before = "\n".join(line for _, i, j, _, _ in changes for line in old[i:j])
    after = "\n".join(line for _, _, _, i, j in changes for line in new[i:j])
    line = min(changes[0][1] + 1, len(old)) if changes else 1
    why = "Your instructor corrected this by hand."
    cause = Diagnosis("Corrected by a marker", cell_key(cell), line, why, old[line - 1].strip())
    return Slip(cause, before, after)


def _priced(
    first: NotebookResult, trail: list[tuple[Slip, Attempt]], percent: float
) -> NotebookResult:
    """The last result, in which each test keeps only a share of what the edits won back."""
    last = trail[-1][1]
    had = {verdict.name: verdict.score for verdict in first.verdicts}
    costs = {
        verdict.name: round(gain * percent / 100, 6)
        for verdict in last.result.verdicts
        if (gain := verdict.score - had.get(verdict.name, 0)) > 0
    }
    slips, unclaimed = [], dict(costs)
    for slip, attempt in trail:
        rose = (v.name for v in attempt.result.verdicts if v.score > had.get(v.name, 0))
        won = {name: unclaimed.pop(name) for name in rose if name in unclaimed}
        known = {cell_key(new): old for _, one in trail for old, new in one.edits.items()}
        cause = _as_handed_in(slip.cause, known)
        slips.append(replace(slip, cause=cause, tests=tuple(won), cost=sum(won.values())))

    def located(failure: Failure) -> Failure:
        return replace(failure, cause=failure.cause and _as_handed_in(failure.cause, known))

    verdicts = tuple(
        Verdict(v.name, round(v.score - costs.get(v.name, 0), 6), v.failure and located(v.failure))
        for v in last.result.verdicts
    )
    errors = tuple(map(located, last.result.errors))
    return replace(last.result, verdicts=verdicts, errors=errors, slips=tuple(slips))


def _as_handed_in(cause: Diagnosis, originals: Mapping[str, str]) -> Diagnosis:
    """A cause in a mended cell, pointing at its line in the cell that the student knows."""
    if (source := originals.get(cause.cell)) is None:
        return cause
    same = [n for n, text in enumerate(source.split("\n"), 1) if text.strip() == cause.code.strip()]
    line = min(same, key=lambda number: abs(number - cause.line), default=cause.line)
    return replace(cause, cell=cell_key(source), line=line)


@lru_cache(maxsize=64)
def salvaged(source: str) -> str:
    """An earlier notebook's cell, or as much of it as Python can read, for later ones to use."""
    if statements(source) or is_blank(source) or len(source) > LONGEST_CELL:
        return source
    mended = source
    for _ in range(MOST_EDITS):
        if (cause := diagnose_syntax(mended)) and cause.edits:
            mended = cause.edits[0].apply(mended)
    if statements(mended):
        return mended
    # A decorator stays with what it decorates.
    parts = re.findall(
        r"(?m)^(?:@.*\n)*.*\n(?:(?:[\s)\]}#].*)?\n)*?(?=[^\s)\]}#]|\Z)", source + "\n"
    )
    return "".join(part if statements(part) else "\n" * part.count("\n") for part in parts)
