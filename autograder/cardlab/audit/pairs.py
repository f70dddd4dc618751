"""Audits hand-ins with several faults at once: pairs of mistakes, and weak students' work."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations

from cardlab.audit.mending import fixing_grader
from cardlab.audit.specimens import Specimens
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course
from cardlab.grading.read import from_files
from cardlab.model import Lab, rounded

PAIRS = 40


@dataclass(frozen=True)
class Pair:
    names: tuple[str, str]
    alone: tuple[float, float]  # the points that each loses by itself
    together: float


@dataclass
class Pairs:
    tried: int = 0
    raised: list[Pair] = field(default_factory=list)  # the two lose less than one of them alone
    doubled: list[Pair] = field(default_factory=list)  # they lose more than their sum


def audit_pairs(
    course: Course,
    lab: Lab,
    specimens: Specimens,
    count: int = PAIRS,
    jobs: int | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Pairs:
    """Grade random pairs of mistakes from different notebooks. Two in one notebook may cancel."""
    mistakes = specimens.mistakes
    apart = [
        (first, second)
        for (first, a), (second, b) in combinations(mistakes.items(), 2)
        if a.cell != b.cell and a.notebook != b.notebook
    ]
    pairs = random.Random(lab.name).sample(apart, min(count, len(apart)))
    cases: list[tuple[str, ...]] = [(), *{(name,): 0 for pair in pairs for name in pair}, *pairs]
    made = ({mistakes[name].cell: mistakes[name].source for name in case} for case in cases)
    files = (filled_in(lab, solution(lab) | answers) for answers in made)
    scores = {}
    with fixing_grader(course, lab, jobs) as on:
        for result in on.grade_all((str(n), from_files(own)) for n, own in enumerate(files)):
            scores[cases[int(result.student)]] = result.score
            progress(len(scores), len(cases))
    lost = {case: rounded(scores[()] - score) for case, score in scores.items()}
    found = [Pair((a, b), (lost[a,], lost[b,]), lost[a, b]) for a, b in pairs]
    return Pairs(
        len(found),
        [pair for pair in found if pair.together < max(pair.alone)],
        [pair for pair in found if pair.together > rounded(sum(pair.alone))],
    )


def audit_weak(
    course: Course, lab: Lab, specimens: Specimens, jobs: int | None = None
) -> dict[str, tuple[float, bool]]:
    """For each weak hand-in: its score minus its fair mark, and whether it needs attention."""
    weak = specimens.weak
    files = {name: filled_in(lab, solution(lab) | one.answers) for name, one in weak.items()}
    with fixing_grader(course, lab, jobs) as on:
        results = list(on.grade_all((name, from_files(own)) for name, own in files.items()))
    return {
        r.student: (round(r.score - weak[r.student].fair, 2), any(n.holds for n in r.notebooks))
        for r in results
    }
