"""What a class's results add up to. Work that was not graded counts in no figure."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil

from cardkit.checking.failures import Failure
from cardlab.model import Lab, Master, MasterCell, NotebookResult, Standing
from cardlab.text import points

LOW_SHARE = 0.5  # of the tests' points; a student below it may need help


@dataclass
class Bar:
    """The totals from `low` up to `high`, which only the last bar includes."""

    low: float
    high: float
    final: int = 0
    waiting: int = 0

    @property
    def size(self) -> int:
        return self.final + self.waiting


@dataclass(frozen=True)
class Rate:
    cell: MasterCell
    passed: int
    failed: int
    not_started: int

    @property
    def share(self) -> float:
        return self.passed / (self.passed + self.failed + self.not_started or 1)


@dataclass
class CommonFailure:
    """One message, and all who met it."""

    notebook: str
    message: str
    example: Failure
    lesson: str
    out_of: int  # the students whose notebook was graded
    students: list[Standing] = field(default_factory=list)
    tests: dict[str, None] = field(default_factory=dict)  # titles of the tests that fail with it


def graded(standings: Sequence[Standing]) -> list[Standing]:
    return [standing for standing in standings if standing.result and not standing.attention]


def notebooks(standing: Standing) -> dict[str, NotebookResult]:
    """The student's notebooks that were graded, and have not changed since, by name."""
    found = standing.result.notebooks if standing.result and not standing.stale else ()
    return {notebook.name: notebook for notebook in found if not notebook.problem}


def test_points(*masters: Master) -> float:
    return sum(cell.points for master in masters for cell in master.having("test"))


def distribution(lab: Lab, standings: Sequence[Standing]) -> list[Bar]:
    """At most twenty bars of a round width. Extra credit goes in the last."""
    widths = (step * 10**power for power in range(12) for step in (1, 2, 5))
    width = next(width for width in widths if lab.points <= 20 * width)
    starts = range(0, max(1, ceil(lab.points)), width)
    bars = [Bar(low, min(low + width, lab.points)) for low in starts]
    for standing in graded(standings):
        bar = bars[max(0, min(int(standing.total // width), len(bars) - 1))]
        bar.final += not standing.waiting
        bar.waiting += bool(standing.waiting)
    return bars


def pass_rates(master: Master, standings: Sequence[Standing]) -> list[Rate]:
    tests = {cell.name: cell for cell in master.having("test") if cell.points}
    seen: Counter[tuple[str, str]] = Counter()
    for _, notebook in _work(master, standings):
        for verdict in notebook.verdicts:
            if verdict.failure and not (verdict.failure.started and _started(notebook)):
                seen[verdict.name, "not started"] += 1
            elif verdict.name in tests:
                full = verdict.score >= tests[verdict.name].points
                seen[verdict.name, "passed" if full else "failed"] += 1
    return [
        Rate(cell, seen[name, "passed"], seen[name, "failed"], seen[name, "not started"])
        for name, cell in tests.items()
    ]


def mistakes(lab: Lab, standings: Sequence[Standing]) -> list[CommonFailure]:
    """Failures by message, commonest first. Those that always come together count as one."""
    merged: dict[tuple[str, ...], CommonFailure] = {}
    for master in lab.masters:
        for mistake in _by_message(master, standings):
            same = (master.name, *(standing.student for standing in mistake.students))
            merged.setdefault(same, mistake).tests.update(mistake.tests)
    return sorted(merged.values(), key=lambda mistake: -len(mistake.students))


def _by_message(master: Master, standings: Sequence[Standing]) -> list[CommonFailure]:
    lessons = defaultdict(str, {cell.name: cell.lesson for cell in master.cells})
    lessons[""] = next((cell.lesson for cell in master.having("test")), "")
    found: dict[str | tuple[str, str], CommonFailure] = {}
    work = list(_work(master, standings))
    for standing, notebook in work:
        failures = [("", error) for error in notebook.errors[:1]]
        if notebook.score or not failures:  # or else the failed tests only echo that error
            failures += [(v.name, v.failure) for v in notebook.verdicts if v.failure]
        for name, failure in failures:
            if failure.started and _started(notebook):
                rows = dict(failure.rows)
                message = rows.get("hint") or rows.get("you got", "").split("\n")[0]
                new = CommonFailure(master.name, message, failure, lessons[name], len(work))
                mistake = found.setdefault(rows.get("hint") or (failure.title, message), new)
                mistake.tests[failure.title] = None
                if not mistake.students or mistake.students[-1] is not standing:
                    mistake.students.append(standing)
    return list(found.values())


def _started(notebook: NotebookResult) -> bool:
    return any(notebook.answers.values())


def _work(
    master: Master, standings: Sequence[Standing]
) -> Iterator[tuple[Standing, NotebookResult]]:
    for standing in standings:
        if notebook := notebooks(standing).get(master.name):
            yield standing, notebook


def struggling(lab: Lab, standings: Sequence[Standing]) -> list[tuple[Standing, str]]:
    """Those with a low share of the tests' points, lowest first, and where they lost them."""
    found = []
    for standing in graded(standings):
        work = notebooks(standing)
        possible = test_points(*(master for master in lab.masters if master.name in work))
        score = sum(notebook.score for notebook in work.values())
        if score < LOW_SHARE * possible:
            why = [f"{points(score)} of the tests' {points(possible)} points"]
            if untouched := [name for name, n in work.items() if not _started(n)]:
                why.append(f"nothing in {', '.join(untouched)}")
            if broken := [name for name, n in work.items() if n.errors]:
                why.append(f"an answer does not run in {', '.join(broken)}")
            found.append((score, standing, "; ".join(why)))
    return [(standing, why) for _, standing, why in sorted(found, key=lambda row: row[0])]


def repairs(standings: Sequence[Standing]) -> list[tuple[str, list[Standing]]]:
    """What the grader mended or advised, commonest first, and for whom."""
    found = defaultdict(list)
    for standing in standings:
        notes = (note for notebook in notebooks(standing).values() for note in notebook.notes)
        for note in dict.fromkeys(notes):
            found[note].append(standing)
    return sorted(found.items(), key=lambda item: -len(item[1]))


def queue(lab: Lab, standings: Sequence[Standing]) -> list[tuple[str, MasterCell, int]]:
    """Each cell that awaits manual grading: its notebook, the cell, and for how many students."""
    waiting: Counter[tuple[str, str]] = Counter()
    for standing in standings:
        read = notebooks(standing)
        waiting.update(k for k, mark in standing.marks.items() if mark.waiting and k[0] in read)
    return [
        (master.name, cell, waiting[master.name, cell.name])
        for master in lab.masters
        for cell in master.cells
        if waiting[master.name, cell.name]
    ]
