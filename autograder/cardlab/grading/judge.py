"""Grades one hand-in, a notebook at a time. docs/hand-ins.md states the rule.

We run each notebook in a few ways, called readings. In each, we fix slips and charge for them. The
best score counts, and last we decide whether a person should look. No reading depends on another,
so a further mistake can only lower the score of each.
"""

import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cardkit.code.syntax import modules_in
from cardkit.notebook.answers import is_blank
from cardkit.notebook.readings import ANSWERS_ONLY, AS_WRITTEN, TESTS_LAST, Reading, touched
from cardlab.authoring.sources import labkit
from cardlab.grading.carry import carried_on
from cardlab.grading.fixes import Edits, Stage, as_handed_in, priced, stages, task_lines, unchosen
from cardlab.grading.holds import holds
from cardlab.grading.mend import Work
from cardlab.grading.patches import fewest_parts
from cardlab.grading.plan import earlier, plan, to_replace
from cardlab.grading.prose import documents
from cardlab.grading.restore import same_code
from cardlab.grading.run.job import Step
from cardlab.grading.run.runner import Patience, Run
from cardlab.grading.score import failed_in, lost_points, score
from cardlab.grading.screen import screened
from cardlab.model import HandIn, Hold, Lab, Master, NotebookResult
from cardlab.settings import Grading
from cardlab.text import decode

Files = Mapping[str, bytes]
Works = Mapping[str, Work]  # by notebook; the first reading of each is the one to run

HOW = {
    AS_WRITTEN: "We ran your notebook as you wrote it, from top to bottom",
    ANSWERS_ONLY: "We ran only your answers and what they need",
    TESTS_LAST: "We ran all of your cells first, and then the tests",
}


@dataclass(frozen=True)
class _Outcome:
    """How one reading of a notebook fared."""

    reading: Reading
    steps: tuple[Step, ...]
    result: NotebookResult
    edits: tuple[Edits, ...]  # at each stage; the last are those that later notebooks get

    @property
    def passed(self) -> set[str]:
        return {verdict.name for verdict in self.result.verdicts if not verdict.failure}


class Judge:
    """Ask for the notebooks in the lab's order: each builds on what the earlier ones showed."""

    def __init__(
        self,
        lab: Lab,
        rules: Grading,
        given: Files,
        hand_in: HandIn,
        works: Works,
        run: Callable[[Master, Sequence[Step], Files, Patience], Run],
    ) -> None:
        self._lab, self._rules, self._labkit = lab, rules, labkit(given)
        self._given = {name: data for name, data in given.items() if name not in self._labkit}
        self._hand_in, self._run = hand_in, run
        self._documents = documents(hand_in, given, [work.file for work in works.values()])
        self._patience = Patience()
        # What later notebooks need from earlier ones: their readings, their faults and our edits.
        self._works = dict(works)
        self._faulty: dict[str, set[str]] = {}  # each with the tests that it fails
        self._parts: dict[str, Sequence[str]] = {}  # of the solution that patch it, once known
        self._edits: list[Edits] = [{}]

    def notebook(self, master: Master) -> NotebookResult:
        work = self._works[master.name]
        if work.problem:
            self._faulty[master.name] = set()
            return NotebookResult(master.name, {}, problem=work.problem)
        outcomes = list(self._outcomes(master))
        best = _best(outcomes)
        result = replace(
            as_handed_in(best.result, [*self._edits, *best.edits]),
            notes=(*work.notes, *_told(best, outcomes)),
            other_code=self._other_code(work, best.reading),
            pictures=work.pictures,
            version=work.version,
            older=work.older,
        )
        if not result.problem:
            found = holds(master, work, result, self._documents, self._rules.slip_percent < 100)
            found += self._changed_modules(master, best.steps)
            result = replace(result, holds=(*result.holds, *found))
        self._hand_on(master, outcomes)
        return result

    def _outcomes(self, master: Master) -> Iterator[_Outcome]:
        """Try each different reading, until one earns every point.

        The first ones are tried again without the earlier notebooks' scratch cells.
        """
        work, seen = self._works[master.name], set()
        bare = {name: _answers_only(other) for name, other in self._works.items()}
        overruns = []
        before = self._patience.overruns
        for others, readings in ((self._works, work.readings), (bare, work.readings[:2])):
            for reading in readings:
                works = {**others, master.name: replace(work, readings=(reading,))}
                if (steps := tuple(plan(self._lab, master, works))) not in seen:
                    seen.add(steps)
                    self._patience.overruns = before  # each reading gets the same time limits
                    yield (outcome := self._outcome(master, works, steps))
                    overruns.append(self._patience.overruns)
                    self._patience.overruns = min(overruns)
                    if _is_perfect(outcome.result):
                        return

    def _outcome(self, master: Master, works: Works, steps: tuple[Step, ...]) -> _Outcome:
        """Run these steps, fix any slips, and charge for those."""
        work, edits, percent = works[master.name], self._edits[-1], self._rules.slip_percent
        run = partial(self._graded, master)
        grade = partial(run, steps)
        replaced = to_replace(self._lab, master, self._faulty)
        if self._rules.carry_forward and replaced and (work.started or work.readings[0].own):
            lent = plan(self._lab, master, works, replaced)
            plans = lent, steps, partial(self._patched, master, works)
            grade = partial(carried_on, master, work.file, run, plans)
        trail = [Stage(grade(edits), edits)]
        is_needed_later = self._rules.carry_forward and master is not self._lab.masters[-1]
        if lost_points(master, trail[0].result) and (percent < 100 or is_needed_later):
            cells = [step.source for step in steps if step.is_students]
            given = cells, self._hand_in.corrections, grade, task_lines(master)
            trail = unchosen(partial(stages, trail[0], *given), [edits.get(c, c) for c in cells])
        result = priced(trail, percent)
        return _Outcome(work.readings[0], steps, result, tuple(stage.edits for stage in trail))

    def _patched(self, later: Master, works: Works) -> list[Step]:
        """The steps on the student's own earlier classes, with little of the solution in them."""

        def trial(master: Master, some: list[str]) -> NotebookResult:
            parts = {**self._parts, master.name: some}
            steps = plan(self._lab, master, self._works, self._faulty, parts)
            return self._graded(master, steps, self._edits[-1])

        for master in self._lab.masters:
            failed = self._faulty.get(master.name)
            if failed and master.name in earlier(later) and master.name not in self._parts:
                self._parts[master.name] = fewest_parts(master, failed, partial(trial, master))
        return plan(self._lab, later, works, self._faulty, self._parts)

    def _graded(
        self, master: Master, steps: Sequence[Step], edits: Edits, files: Files | None = None
    ) -> NotebookResult:
        """One run. `files` take the place of the lab's."""
        work = self._works[master.name]
        steps = [replace(s, source=edits[s.source]) if _is_in(s, edits) else s for s in steps]
        files = {**files_beside(self._hand_in, work), **self._given, **(files or {})}
        result = score(master, work, steps, self._run(master, steps, files, self._patience))
        if any(step.kind == "replace" for step in steps):
            return screened(result, steps, tuple(self._labkit.values()))
        return result

    def _hand_on(self, master: Master, outcomes: list[_Outcome]) -> None:
        """Later notebooks get the reading that passes most visible checks, as in Jupyter."""
        tests, work = master.having("test"), self._works[master.name]
        visible = {test.name for test in tests if not is_blank(test.released)}
        chosen = max(outcomes, key=lambda one: (len(one.passed & visible), one.result.score))
        self._works[master.name] = replace(work, readings=(chosen.reading, *work.readings))
        if lost_points(master, chosen.result):
            self._faulty[master.name] = failed_in(master, chosen.result)
        if self._rules.carry_forward:  # a slip is paid for once
            self._edits += chosen.edits

    def _other_code(self, work: Work, reading: Reading) -> tuple[str, ...]:
        """The cells beside the answers that ran, and the student's modules that they all use."""
        files, sources = files_beside(self._hand_in, work), [*work.answers.values(), *reading.own]
        modules = (f"{name}.py" for source in sources for name in modules_in(source))
        own = (decode(files[file]) for file in modules if file in files and file not in self._given)
        return tuple(dict.fromkeys([*reading.own, *own]))

    def _changed_modules(self, master: Master, steps: Sequence[Step]) -> Iterator[Hold]:
        """Ask for review if the student changed a module of the lab, and that affects the score."""
        changed = {
            name: data
            for name, data in files_beside(self._hand_in, self._works[master.name]).items()
            if name.endswith(".py") and name in self._given
            if not same_code(decode(data), decode(self._given[name]))
        }
        if changed:
            usual, own = (self._graded(master, steps, self._edits[-1], f) for f in ({}, changed))
            if own.score != usual.score:
                text = (
                    f"{master.name} was graded with the lab's {', '.join(changed)}. With the "
                    f"student's own it scores {own.score:g}, not {usual.score:g}; compare the files"
                )
                yield Hold("changed module", master.name, ", ".join(changed), text)


def files_beside(hand_in: HandIn, work: Work) -> Files:
    """The student's files, named as they are from the notebook's folder."""
    folder = posixpath.dirname(work.file) + "/"
    return {name.removeprefix(folder): data for name, data in hand_in.files.items()}


def _is_in(step: Step, edits: Edits) -> bool:
    return step.is_students and step.source in edits


def _answers_only(work: Work) -> Work:
    return replace(work, readings=tuple(r for r in work.readings if r.kind == ANSWERS_ONLY))


def _is_perfect(result: NotebookResult) -> bool:
    return not (result.problem or result.slips or any(v.failure for v in result.verdicts))


def _worth(result: NotebookResult) -> tuple[float, bool]:
    return round(result.score, 6), not result.problem


def _best(outcomes: Sequence[_Outcome]) -> _Outcome:
    """The first with the highest score.

    Code below the tests may be a discarded attempt, so it counts only if it fails nothing new.
    """
    best = outcomes[0]
    for other in outcomes[1:]:
        allowed = other.reading.kind != TESTS_LAST or other.passed > best.passed
        if allowed and _worth(other.result) > _worth(best.result):
            best = other
    return best


def _told(best: _Outcome, outcomes: Sequence[_Outcome]) -> Iterator[str]:
    """Tell the student how we ran the notebook, if that made any difference."""
    how = HOW[best.reading.kind]
    if names := sorted(touched(best.reading.cells, best.reading.own)):
        yield f"{how}. Your answer gets {', '.join(names)} from other cells."
    elif any(other.result.score < best.result.score for other in outcomes):
        yield f"{how}, since that went better for you than other ways of running it."
