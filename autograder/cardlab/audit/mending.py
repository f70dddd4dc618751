"""Audits the fixing of slips: each must be found and cost a little. No mistake may gain by it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from cardkit.code.frames import cell_key
from cardlab.audit.audit import fault, graded_with
from cardlab.audit.slips import Slipped, sample
from cardlab.audit.specimens import Answers, Specimens, answer_cells
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from cardlab.model import Lab, Result

PERCENT = 20
SLIPS_EACH = 12


@dataclass
class Mending:
    """What became of the slips that cost points, and of the named mistakes."""

    mended: int = 0  # named at the right line, and every test won back
    missed: list[tuple[str, Slipped, str]] = field(default_factory=list)  # specimen, slip, why
    unpaid: list[tuple[str, Slipped]] = field(default_factory=list)  # fixed, at no price
    gained: list[str] = field(default_factory=list)  # mistakes that a fix wrongly rewarded

    @property
    def made(self) -> int:
        return self.mended + len(self.missed)


def fixing_grader(course: Course, lab: Lab, jobs: int | None, percent: float = PERCENT) -> Grader:
    """A grader that fixes slips and charges a mistake once, whatever course.toml says."""
    return Grader.of(graded_with(course, carry_forward=True, slip_percent=percent), lab, jobs)


def audit_slips(
    course: Course,
    lab: Lab,
    specimens: Specimens,
    each: int = SLIPS_EACH,
    jobs: int | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Mending:
    """Grade `each` slips in every right answer, and the named mistakes with and without fixes."""
    homes, solved, found = answer_cells(lab), solution(lab), Mending()
    made = {
        f"{name} {number}": (name, slip)
        for name, answers in specimens.right.items()
        for number, slip in enumerate(sample(answers, f"{lab.name} {name}", each))
    }
    total, done = len(made) + len(specimens.mistakes), 0

    def grade(grader: Grader, versions: Mapping[str, tuple[str, Answers]]) -> Iterator[Result]:
        """Each version, from the notebook of its changed cell onwards."""
        for index, master in enumerate(lab.masters):
            own = ((key, own) for key, (cell, own) in versions.items() if homes[cell] is master)
            hand_ins = ((key, from_files(filled_in(lab, answers))) for key, answers in own)
            yield from grader.grade_all(hand_ins, skip=[m.name for m in lab.masters[:index]])

    slipped = {k: (s.cell, specimens.right[n] | {s.cell: s.source}) for k, (n, s) in made.items()}
    wrong = {key: (m.cell, solved | {m.cell: m.source}) for key, m in specimens.mistakes.items()}
    scores = {}
    with fixing_grader(course, lab, jobs, PERCENT) as on:
        for result in grade(on, slipped):
            _count(found, lab, result, *made[result.student])
            progress(done := done + 1, total)
        for result in grade(on, wrong):
            if any(notebook.slips for notebook in result.notebooks):
                scores[result.student] = result.score
            progress(done := done + 1, total)
    with fixing_grader(course, lab, jobs, percent=100) as off:
        for result in grade(off, {key: wrong[key] for key in scores}):
            if scores[result.student] > result.score and not _crashed(result):
                found.gained.append(result.student)
    return found


def _count(found: Mending, lab: Lab, result: Result, specimen: str, slip: Slipped) -> None:
    edits = [edit for notebook in result.notebooks for edit in notebook.slips]
    failures = [v.failure for n in result.notebooks for v in n.verdicts if v.failure]
    if not edits and not fault(result):
        return  # no test runs that line, or it was no slip there
    graded = {notebook.name for notebook in result.notebooks}
    full = sum(t.points for m in lab.masters if m.name in graded for t in m.having("test"))
    if result.score >= full:
        found.unpaid.append((specimen, slip))
    causes = (failure.cause for failure in failures if failure.cause)
    cause = edits[0].cause if edits else next(causes, None)
    if cause is None:
        why = "no diagnosis"
    elif cause.cell != cell_key(slip.source) or cause.line not in slip.lines:
        why = f"another line is named: {cause}"
    elif fault(result) or any(edit.left_out for edit in edits):
        why = f"named, but not fixed: {cause}"
    else:
        found.mended += 1
        return
    found.missed.append((specimen, slip, why))


def _crashed(result: Result) -> bool:
    """Whether a cell or a test died of an exception."""
    failures = (v.failure for n in result.notebooks for v in n.verdicts if v.failure)
    return any(n.errors for n in result.notebooks) or any(failure.error for failure in failures)
