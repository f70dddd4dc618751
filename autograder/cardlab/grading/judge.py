"""Grades one hand-in, a notebook at a time: its readings, the second run, slips and doubts."""

import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cardkit.code.syntax import modules_in
from cardkit.notebook.answers import is_blank
from cardkit.notebook.readings import ANSWERS_ONLY, AS_WRITTEN, TESTS_LAST, Reading, touched
from cardlab.grading.doubts import does_not_run, doubts, misfit
from cardlab.grading.mend import Work
from cardlab.grading.plan import earlier, passed_on, plan
from cardlab.grading.prose import documents
from cardlab.grading.restore import same_code
from cardlab.grading.run.job import Step
from cardlab.grading.run.runner import Patience, Run
from cardlab.grading.score import better, lost_points, score
from cardlab.grading.slips import Attempt, Edits, causes_in, mend_slips, salvaged
from cardlab.model import HandIn, Lab, Master, NotebookResult
from cardlab.settings import Grading
from cardlab.text import decode

Files = Mapping[str, bytes]
Works = Mapping[str, Work]  # each with the reading to run as its first

HOW = {
    AS_WRITTEN: "We ran your notebook as you wrote it, from top to bottom",
    ANSWERS_ONLY: "We ran only your answer cells and what they need",
    TESTS_LAST: "We ran all of your cells first, and then the tests",
}


@dataclass(frozen=True)
class Tried:
    reading: Reading
    works: Works
    attempt: Attempt

    @property
    def passed(self) -> set[str]:
        return {verdict.name for verdict in self.attempt.result.verdicts if not verdict.failure}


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
        self._lab, self._rules, self._given = lab, rules, given
        self._hand_in, self._run = hand_in, run
        self._works = dict(works)
        self._faulty: set[str] = set()
        self._edits: Edits = {}
        self._patience = Patience()
        self._documents = documents(hand_in, given, [work.file for work in works.values()])

    def notebook(self, master: Master) -> NotebookResult:
        work = self._works[master.name]
        if work.problem:
            self._faulty.add(master.name)
            return NotebookResult(master.name, {}, problem=work.problem)
        tried = self._try_readings(master)
        best = _best(tried)
        attempt = self._mended(master, best)
        self._pass_on(master, tried, best, attempt)
        notes = (*work.notes, *_told(best, tried))
        result = replace(attempt.result, notes=notes, other_code=self._other_code(work, best))
        if result.problem:
            return result
        found = [*doubts(master, work, result, self._documents), *result.doubts]
        found += self._replaced_modules(master, best, attempt.edits)
        if self._rules.slip_percent < 100 and not found:
            found += does_not_run(master, work, result)
        return replace(result, doubts=tuple(dict.fromkeys(found)))

    def _try_readings(self, master: Master) -> list[Tried]:
        """Each different way to run the notebook, until one passes every test."""
        tried, plans = [], set()
        overruns = before = self._patience.overruns
        for reading, works in self._ways(master):
            if (steps := tuple(plan(self._lab, master, works))) not in plans:
                plans.add(steps)
                self._patience.overruns = before  # a wild cell must not hurry the next reading
                tried.append(Tried(reading, works, self._attempt(master, works, self._edits)))
                if tried[-1] is _best(tried):
                    overruns = self._patience.overruns
                result = tried[-1].attempt.result
                if not result.problem and not any(verdict.failure for verdict in result.verdicts):
                    break
        self._patience.overruns = overruns
        return tried

    def _ways(self, master: Master) -> Iterator[tuple[Reading, Works]]:
        """Each reading; then the first two again, without the earlier notebooks' scratch cells."""
        work = self._works[master.name]
        bare = {name: _answers_only(other) for name, other in self._works.items()}
        for others, readings in ((self._works, work.readings), (bare, work.readings[:2])):
            for reading in readings:
                yield reading, {**others, master.name: replace(work, readings=(reading,))}

    def _attempt(
        self, master: Master, works: Works, edits: Edits, given: Files | None = None
    ) -> Attempt:
        """Run on the student's own earlier classes, and if those are faulty, on the solution's."""
        work, carry = works[master.name], self._rules.carry_forward
        files = {**self._beside(work), **(self._given if given is None else given)}

        def run(replaced: set[str]) -> NotebookResult:
            steps = [_edited(s, edits, carry) for s in plan(self._lab, master, works, replaced)]
            return score(master, work, steps, self._run(master, steps, files, self._patience))

        own = result = run(set())
        replaced = self._faulty.intersection(earlier(master))
        started = work.started or work.readings[0].own
        if carry and replaced and started and lost_points(master, own):
            carried, every = run(replaced), set(earlier(master))
            # The solution's classes are proved only with each other, not with the student's.
            if replaced != every and lost_points(master, carried):
                carried = max(carried, run(every), key=_worth)
            result = better(master, own, carried, self._names(replaced))
            code = (cell.source for name in every for cell in passed_on(works[name]))
            result = replace(result, doubts=tuple(misfit(work, own, carried, code)))
        return Attempt(result, causes_in(own, master), edits)

    def _beside(self, work: Work) -> Files:
        """The student's files, named as they are from the notebook's folder."""
        folder = posixpath.dirname(work.file) + "/"
        return {name.removeprefix(folder): data for name, data in self._hand_in.files.items()}

    def _names(self, notebooks: set[str]) -> str:
        """The answers of the first of these notebooks, as in "Card in 1_card"."""
        master = next(master for master in self._lab.masters if master.name in notebooks)
        return f"{', '.join(cell.label for cell in master.having('answer'))} in {master.name}"

    def _mended(self, master: Master, best: Tried) -> Attempt:
        if self._rules.slip_percent == 100 or not lost_points(master, best.attempt.result):
            return best.attempt
        sound = [name for name in earlier(master) if name not in self._faulty]
        readings = [best.works[name].readings[0] for name in (master.name, *sound)]
        cells = [c.source for r in readings for c in r.cells if c.role in ("answer", "")]
        return mend_slips(
            best.attempt,
            cells,
            self._hand_in.corrections,
            lambda edits: self._attempt(master, best.works, edits),
            self._rules.slip_percent,
        )

    def _pass_on(self, master: Master, tried: list[Tried], best: Tried, attempt: Attempt) -> None:
        """Later notebooks get the reading that passes most visible checks, as in Jupyter."""
        tests = master.having("test")
        visible = {test.name for test in tests if not is_blank(test.released)}
        behaviour = {test.name for test in tests if "style" not in test.tags}
        chosen = max(tried, key=lambda t: (len(t.passed & visible), len(t.passed & behaviour)))
        if attempt is not best.attempt:
            chosen = replace(best, attempt=attempt)
        work = self._works[master.name]
        self._works[master.name] = replace(work, readings=(chosen.reading, *work.readings))
        if lost_points(master, chosen.attempt.result):
            self._faulty.add(master.name)
        if self._rules.carry_forward:  # a slip is paid for once
            self._edits = attempt.edits

    def _other_code(self, work: Work, best: Tried) -> tuple[str, ...]:
        """The cells beside the answers that ran, and the student's modules that they all use."""
        files, sources = self._beside(work), [*work.answers.values(), *best.reading.own]
        modules = (f"{name}.py" for source in sources for name in modules_in(source))
        own = (decode(files[file]) for file in modules if file in files and file not in self._given)
        return tuple(dict.fromkeys([*best.reading.own, *own]))

    def _replaced_modules(self, master: Master, best: Tried, edits: Edits) -> Iterator[str]:
        """A doubt, if the student has changed a module of the lab, and the score shows it."""
        changed = {
            name: data
            for name, data in self._beside(best.works[master.name]).items()
            if name.endswith(".py") and name in self._given
            if not same_code(decode(data), decode(self._given[name]))
        }
        if changed:
            usual, own = (
                self._attempt(master, best.works, edits, {**self._given, **files}).result.score
                for files in ({}, changed)
            )
            if own != usual:
                yield (
                    f"{master.name} was graded with the lab's {', '.join(changed)}, and scores "
                    f"{own:g} for {usual:g} with the student's own; compare the files"
                )


def _answers_only(work: Work) -> Work:
    return replace(work, readings=tuple(r for r in work.readings if r.kind == ANSWERS_ONLY))


def _worth(result: NotebookResult) -> tuple[float, bool]:
    return result.score, not result.problem


def _best(tried: Sequence[Tried]) -> Tried:
    """The first with the highest score.

    Code below the tests may be a discarded attempt, so it counts only if it fails nothing new.
    """
    best = tried[0]
    for other in tried[1:]:
        allowed = other.reading.kind != TESTS_LAST or other.passed > best.passed
        if allowed and _worth(other.attempt.result) > _worth(best.attempt.result):
            best = other
    return best


def _edited(step: Step, edits: Edits, salvage: bool) -> Step:
    if step.kind not in ("student", "earlier"):
        return step
    source = edits.get(step.source, step.source)
    return replace(step, source=salvaged(source) if salvage and step.kind == "earlier" else source)


def _told(best: Tried, tried: Sequence[Tried]) -> Iterator[str]:
    """Which reading counted, if that made any difference."""
    how = HOW[best.reading.kind]
    if names := sorted(touched(best.reading.cells, best.reading.own)):
        yield f"{how}. Your answer gets {', '.join(names)} from other cells."
    elif any(other.attempt.result.score < best.attempt.result.score for other in tried):
        yield f"{how}, since that went better for you than other ways of running it."
