"""What a class's results add up to. Work that was not graded counts in no figure."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from statistics import median

from cardkit.checking.failures import Failure
from cardlab.model import Lab, Mark, Master, MasterCell, Move, NotebookResult, Standing
from cardlab.text import points
from cardlab.views.causes import Cause, causes, message
from cardlab.views.progress import notebooks, steps, trouble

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
    """One cause, and all who met it."""

    notebook: str
    message: str
    example: Failure
    lesson: str
    out_of: int  # the students whose notebook was graded
    students: list[Standing] = field(default_factory=list)
    tests: dict[str, None] = field(default_factory=dict)  # titles of the tests that fail with it
    keys: dict[str, str] = field(default_factory=dict)  # by student: its place in their feedback


def graded(standings: Sequence[Standing]) -> list[Standing]:
    return [standing for standing in standings if standing.result and not standing.attention]


def test_points(*masters: Master) -> float:
    return sum(cell.points for master in masters for cell in master.having("test"))


def test_marks(master: Master, standing: Standing) -> list[Mark]:
    return [standing.marks.get((master.name, cell.name), Mark()) for cell in master.having("test")]


def test_score(master: Master, standing: Standing) -> float | None:
    """What a notebook's tests earn, with a marker's overrides; None if that is not known."""
    marks = test_marks(master, standing)
    if standing.stale or not standing.result or any(mark.score is None for mark in marks):
        return None
    return sum(mark.score or 0 for mark in marks)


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
    for standing, notebook in _work(master, standings):
        for verdict in notebook.verdicts:
            mark, failure = standing.marks.get((master.name, verdict.name), Mark()), verdict.failure
            if mark.by_hand and verdict.name in tests:
                state = "passed" if (mark.score or 0) >= tests[verdict.name].points else "failed"
            elif failure:
                state = "failed" if failure.started and _started(notebook) else "not started"
            else:
                state = "passed"
            seen[verdict.name, state] += 1
    return [
        Rate(cell, seen[name, "passed"], seen[name, "failed"], seen[name, "not started"])
        for name, cell in tests.items()
    ]


def mistakes(lab: Lab, standings: Sequence[Standing]) -> list[CommonFailure]:
    """Causes, commonest first. Two students share one if it is of one kind, or fails one test."""
    out_of = Counter(name for standing in standings for name in notebooks(standing))
    found: dict[tuple[str, str], CommonFailure] = {}
    for standing, cause in _causes(lab, standings):
        wrong, failure = cause.diagnosis, cause.failure
        if wrong and (wrong.edits or cause.slip or not failure):
            example = Failure(wrong.kind, ((f"line {wrong.line}", wrong.code),), cause=wrong)
            told, same = wrong.why, wrong.kind
        elif failure and failure.started:
            # A hidden test is about one thing only, so it tells causes apart best.
            test = min(cause.tests, key=lambda test: not test.cell.is_hidden, default=None)
            test = None if failure.answer else test  # the answer's own error says more
            failure = (test and test.failure) or failure
            example = (test and test.unscreened) or failure
            told = dict(failure.rows).get("hint") or (wrong.why if wrong else message(example))
            same = f"{failure.title}: {dict(failure.rows).get('hint') or failure.error}"
        else:
            continue
        lesson = next(iter(cause.lessons), "")
        new = CommonFailure(cause.notebook, told, example, lesson, out_of[cause.notebook])
        mistake = found.setdefault((cause.notebook, same), new)
        mistake.tests |= {test.cell.title: None for test in cause.tests}
        if standing.student not in mistake.keys:
            mistake.keys[standing.student] = cause.key
            mistake.students.append(standing)
    merged: dict[tuple[str, ...], CommonFailure] = {}
    for mistake in found.values():  # unnamed causes that always come together count as one
        kind = mistake.example.cause.kind if mistake.example.cause else ""
        together = (mistake.notebook, kind, *mistake.keys)
        merged.setdefault(together, mistake).tests.update(mistake.tests)
    return sorted(merged.values(), key=lambda mistake: -len(mistake.students))


def slips(lab: Lab, standings: Sequence[Standing]) -> dict[str, list[tuple[Standing, Cause]]]:
    """The slips that were named, fixed or not, by kind and commonest first."""
    found = defaultdict(list)
    for standing, cause in _causes(lab, standings):
        if cause.diagnosis:
            found[cause.diagnosis.kind].append((standing, cause))
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def _causes(lab: Lab, standings: Sequence[Standing]) -> Iterator[tuple[Standing, Cause]]:
    """Those in work that was started and graded."""
    for standing in standings:
        started = {name for name, notebook in notebooks(standing).items() if _started(notebook)}
        for cause in causes(lab, standing) if started else ():
            if cause.notebook in started:
                yield standing, cause


def _started(notebook: NotebookResult) -> bool:
    return any(notebook.answers.values())


def _work(
    master: Master, standings: Sequence[Standing]
) -> Iterator[tuple[Standing, NotebookResult]]:
    for standing in standings:
        if notebook := notebooks(standing).get(master.name):
            yield standing, notebook


def struggling(lab: Lab, standings: Sequence[Standing]) -> list[tuple[Standing, str]]:
    """Those who have few of the tests' points or seem stuck, lowest first, and why."""
    found, columns = [], steps(lab)
    for standing in standings:
        masters = [master for master in lab.masters if master.name in notebooks(standing)]
        possible = test_points(*masters)
        score = sum(test_score(master, standing) or 0 for master in masters)
        why = list(trouble(columns, standing))
        if why or score < LOW_SHARE * possible:
            graded_only = " in what was graded" * (len(masters) < len(lab.masters))
            why.append(f"{points(score)} of the tests' {points(possible)} points{graded_only}")
            found.append((score, standing, "; ".join(why)))
    return [(standing, why) for _, standing, why in sorted(found, key=lambda row: row[0])]


def repairs(standings: Sequence[Standing]) -> list[tuple[str, list[Standing]]]:
    """What the grader fixed or advised, commonest first, and for whom."""
    found = defaultdict(list)
    for standing in standings:
        notes = (note for notebook in notebooks(standing).values() for note in notebook.notes)
        for note in dict.fromkeys(notes):
            found[note].append(standing)
    return sorted(found.items(), key=lambda item: -len(item[1]))


def older_texts(standings: Sequence[Standing]) -> list[tuple[NotebookResult, list[Standing]]]:
    """Each older version of a notebook that was handed in, by one example, and by whom."""
    found: dict[object, tuple[NotebookResult, list[Standing]]] = {}
    for standing in standings:
        for notebook in (n for n in notebooks(standing).values() if n.older):
            key = notebook.name, notebook.version or notebook.older
            found.setdefault(key, (notebook, []))[1].append(standing)
    return sorted(found.values(), key=lambda item: (item[0].name, -len(item[1])))


def regrades(standings: Sequence[Standing]) -> list[list[tuple[Standing, Move]]]:
    """Who moved in each run that moved a score: the latest run first, and the largest fall."""
    runs = defaultdict(list)
    for standing in standings:
        for move in standing.result.moves if standing.result else ():
            runs[move.at].append((standing, move))
    latest_first = (runs[at] for at in sorted(runs, reverse=True))
    return [sorted(run, key=lambda own: own[1].after - own[1].before) for run in latest_first]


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


def sections(standings: Sequence[Standing]) -> list[tuple[str, list[Standing], float | None]]:
    """Each section with its students and their median. Nothing, if the roster has just one."""
    found = defaultdict(list)
    for standing in sorted(standings, key=lambda own: (not own.section, own.section)):
        found[standing.section].append(standing)
    totals = {name: [own.total for own in graded(group)] for name, group in found.items()}
    rows = [(name, found[name], median(own) if own else None) for name, own in totals.items()]
    return rows if len(rows) > 1 else []
