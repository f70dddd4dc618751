"""How good a lab's tests are: they must accept right answers, and catch wrong ones."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

from cardkit.code.mutants import Change, Mutant, mutants
from cardlab.audit.specimens import Answers, Mistake, Specimens, answer_cells, read_specimens
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from cardlab.grading.score import lost_points
from cardlab.model import Lab, Result


@dataclass
class Audit:
    """What an audit found. `refused` and `missed` say what went wrong, by specimen."""

    lab: str
    specimens: Specimens
    refused: dict[str, str] = field(default_factory=dict)  # right answers that lost points
    missed: dict[str, str] = field(default_factory=dict)  # mistakes that missed their test or hint
    changes: list[Mutant] | None = None  # None if they were not tried
    survivors: list[Mutant] = field(default_factory=list)

    @property
    def unexplained(self) -> list[Mutant]:
        return [mutant for mutant in self.survivors if mutant.change not in self.specimens.excuses]

    def excused(self, free: bool) -> list[Mutant]:
        excuses = self.specimens.excuses
        return [m for m in self.survivors if m.change in excuses and excuses[m.change].free == free]

    @property
    def stale(self) -> list[Change]:
        """The entries of equivalent.toml that no longer match an uncaught change."""
        surviving = {mutant.change for mutant in self.survivors}
        tried = self.changes is not None
        return [change for change in self.specimens.excuses if tried and change not in surviving]

    @property
    def caught(self) -> int:
        return len(self.changes or []) - len(self.survivors)

    @property
    def altering(self) -> int:
        """How many changes alter behaviour, including those that the lab's rules allow."""
        return len(self.changes or []) - len(self.excused(free=False))


def audit_lab(
    course: Course,
    lab: Lab,
    specimens_only: bool = False,
    jobs: int | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Audit:
    """Grade the lab's specimens, and changes to its solution. Nothing is recorded."""
    audit = Audit(lab.name, read_specimens(course.root, lab))
    right, mistakes = audit.specimens.right, audit.specimens.mistakes
    audit.changes = None if specimens_only else _changes(lab)
    total, done = 1 + len(right) + len(mistakes) + len(audit.changes or []), 0
    solved, homes = solution(lab), answer_cells(lab)
    names = [master.name for master in lab.masters]

    def grade(
        versions: Mapping[str, Answers], notebooks: Collection[str], stop_early: bool = False
    ) -> Iterator[Result]:
        nonlocal done
        hand_ins = ((key, from_files(filled_in(lab, own))) for key, own in versions.items())
        for result in grader.grade_all(hand_ins, stop_early, set(names) - set(notebooks)):
            done += 1
            progress(done, total)
            yield result

    with Grader.of(without_carrying(course), lab, jobs) as grader:
        # Tests that fail anyway would seem to catch everything.
        if why := fault(next(grade({"solution": solved}, names))):
            raise CardlabError(f"The solution of {lab.name} loses points, so fix that first: {why}")
        audit.refused = {r.student: why for r in grade(right, names) if (why := fault(r))}
        for index, master in enumerate(lab.masters):
            pinned = {key: m for key, m in mistakes.items() if m.notebook == master.name}
            versions = {key: solved | {m.cell: m.source} for key, m in pinned.items()}
            for result in grade(versions, [master.name]):
                if why := _miss(pinned[result.student], result):
                    audit.missed[result.student] = why

            own = [m for m in audit.changes or [] if homes[m.change.cell] is master]
            versions = {str(i): solved | {m.change.cell: m.source} for i, m in enumerate(own)}
            results = grade(versions, names[index:], stop_early=True)
            caught = {int(result.student) for result in results if _caught(lab, result)}
            audit.survivors += [mutant for i, mutant in enumerate(own) if i not in caught]
    return audit


def without_carrying(course: Course) -> Course:
    """The course, set to grade each answer just as it is."""
    return graded_with(course, carry_forward=False, slip_percent=100)


def graded_with(course: Course, **rules: object) -> Course:
    grading = course.settings.grading.model_copy(update=rules)
    return replace(course, settings=course.settings.model_copy(update={"grading": grading}))


def fault(result: Result) -> str:
    """What kept a result from full marks, or "": the first failure, and the names of the rest."""
    if problem := next((n.problem for n in result.notebooks if n.problem), ""):
        return problem
    failed = [v for notebook in result.notebooks for v in notebook.verdicts if v.failure]
    return f"it fails {', '.join(v.name for v in failed)}\n{failed[0].failure}" if failed else ""


def _changes(lab: Lab) -> list[Mutant]:
    changes, solved = [], solution(lab)
    for name in answer_cells(lab):
        try:
            changes += mutants(name, solved[name])
        except SyntaxError as error:
            raise CardlabError(
                f"The solution's {name} in {lab.name} is not plain Python ({error}), so it cannot "
                "be changed; fix it, or use --specimens-only."
            ) from None
    return changes


def _miss(mistake: Mistake, result: Result) -> str:
    """How the mistake missed its test or its hint, or ""."""
    (notebook,) = result.notebooks
    failure = next((v.failure for v in notebook.verdicts if v.name == mistake.test), None)
    if failure is None:
        others = fault(result).partition("\n")[0] or f"it passes all of {notebook.name}"
        return f"{mistake.test} does not catch it; {others}"
    if " ".join(mistake.hint.split()) not in " ".join(str(failure).split()):
        return f"{mistake.test} catches it, but does not say {mistake.hint!r}\n{failure}"
    return ""


def _caught(lab: Lab, result: Result) -> bool:
    """Whether a test of behaviour failed. A notebook that was not graded caught nothing."""
    masters = {master.name: master for master in lab.masters}
    return any(not n.problem and lost_points(masters[n.name], n) for n in result.notebooks)
