"""Runs a hand-in in the sandbox to make its sheet. That process gets no solution or hidden test."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from pydantic import TypeAdapter, ValidationError

from cardkit.code.frames import cell_key
from cardkit.interview.asking import unrun_sheet, wanted
from cardkit.interview.pieces import Piece, ranked
from cardkit.interview.sheet import Sheet, best_sheet, first_full
from cardkit.notebook.answers import is_blank
from cardlab.authoring.sources import labkit, released_files
from cardlab.course import Course
from cardlab.grading.engine import cores, start_pool
from cardlab.grading.fixes import readable
from cardlab.grading.judge import files_beside
from cardlab.grading.match import Matcher
from cardlab.grading.mend import Work, mend
from cardlab.grading.plan import plan
from cardlab.grading.read import read_hand_in
from cardlab.grading.run.job import Step
from cardlab.grading.run.runner import Patience, Runner
from cardlab.model import HandIn, Lab, Master, Result, Slip

ASK = "from cardkit.interview.asking import print_sheet\nprint_sheet(globals(), {!r})"
CLOCK = {"interview": 4.0}  # the asking counts its lines, and has five times these seconds besides
# Which reading of the notebooks, and whether calls are made up. A scratch cell may spoil the first.
ATTEMPTS = [(0, False), (1, False), (0, True)]
NO_CODE = "The hand-in has no function or method to ask about. What was in the way?"
_SHEET = TypeAdapter[Sheet | None](Sheet | None)


@dataclass(frozen=True)
class _Way:
    """One reading of one notebook, with the grader's fixes made."""

    master: Master
    steps: tuple[Step, ...]
    files: Mapping[str, bytes]
    pieces: Sequence[Piece]
    slips: Sequence[Slip]


class Asker:
    """Use it in a `with` block, which ends its processes."""

    def __init__(self, course: Course, lab: Lab, jobs: int | None = None) -> None:
        self._course, self._lab = course, lab
        files, self._matcher = released_files(course, lab.name), Matcher(lab)
        self._files = {name: files[name] for name in files.keys() - labkit(files).keys()}
        settings = course.settings.for_lab(lab.name)
        public = [cell.released for m in lab.masters for cell in m.having("given", "test")]
        self._pool = start_pool(course.root, settings, [*public, ASK], files, jobs or cores())

    def __enter__(self) -> "Asker":
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.close()

    def sheets(self, results: Iterable[Result], seed: str) -> Iterator[Sheet]:
        """One for each graded hand-in, in the same order."""
        return self._pool.threads.map(partial(self._sheet, seed), results)

    def _sheet(self, seed: str, result: Result) -> Sheet:
        hand_in = read_hand_in(self._course, self._lab.name, result.student)
        seed = cell_key(f"{seed} {self._lab.name} {result.student}")  # student code can read it
        try:
            works = mend(self._lab, hand_in, self._matcher)
        except Exception:  # as in grading: however odd one hand-in is, the others go on
            works = {}
        ways = cache(partial(self._ways, hand_in, works, result, seed))
        patience = Patience()

        def attempt(reading: int, made_up: bool) -> Sheet | None:
            new = (way for way in ways(reading) if not reading or way not in ways(0))
            return best_sheet(partial(self._ask, runner, patience, seed, made_up, w) for w in new)

        with self._pool.runner() as runner:
            sheet = first_full(partial(attempt, *how) for how in ATTEMPTS)
        unrun = (_noted(unrun_sheet(way.pieces), way) for way in ways(0))
        return sheet or next(filter(None, unrun), Sheet(notes=(NO_CODE,)))

    def _ways(
        self, hand_in: HandIn, works: Mapping[str, Work], result: Result, seed: str, reading: int
    ) -> list[_Way]:
        """The notebooks that have a function of the student's, the most promising first."""
        ways = []
        for master in self._lab.masters:
            work = works.get(master.name, Work())
            if len(work.readings) <= reading:
                continue
            chosen = {**works, master.name: replace(work, readings=work.readings[reading:])}
            steps, slips = [], list[Slip]()
            for step in plan(self._lab, master, chosen):
                if step.is_students:
                    source, made = _fixed(step.source, hand_in, result)
                    steps.append(replace(step, source=source, cell=-1))
                    slips += made
                elif step.kind == "given":
                    steps.append(replace(step, source=master.cells[step.cell].released))
            own = [step.source for step in steps if step.kind == "student"]
            given = [cell.released for cell in master.having("answer", "practice")]
            if pieces := ranked(own, seed, given):
                files = {**files_beside(hand_in, work), **self._files}
                ways.append(_Way(master, tuple(steps), files, pieces, slips))
        return sorted(ways, key=lambda way: -way.pieces[0].promise(seed))

    def _ask(
        self, runner: Runner, patience: Patience, seed: str, made_up: bool, way: _Way, floor: float
    ) -> Sheet | None:
        tests = (cell for cell in way.master.having("test") if "style" not in cell.tags)
        checks = [cell.released for cell in tests if not is_blank(cell.released)]
        if not (checks or made_up) or not (functions := wanted(way.pieces, floor)):
            return None
        given = {"functions": functions, "checks": None if made_up else checks}
        request = json.dumps(given | {"seed": seed, "floor": floor})
        steps = [*way.steps, Step("test", ASK.format(request), clock="interview")]
        run = runner.run(steps, way.files, patience, lambda: CLOCK, known=CLOCK)
        if answer := run.outcomes.get(len(way.steps)):
            with suppress(ValidationError):
                return _noted(_SHEET.validate_json(answer.text), way)
        return None


def _fixed(source: str, hand_in: HandIn, result: Result) -> tuple[str, list[Slip]]:
    """A cell with a marker's correction, its syntax errors fixed, and the slips that were found."""
    stored = [s for n in result.notebooks for s in n.slips if s.cause.cell == cell_key(source)]
    for correction in hand_in.corrections:
        if correction.before.strip() == source.strip():
            return correction.after, stored
    source, slips = readable(source)
    made = list(slips)
    for slip in stored:
        lines, old = source.split("\n"), slip.before.split("\n")
        starts = [n for n in range(len(lines)) if lines[n : n + len(old)] == old]
        if starts and not any(slip.before == other.before for other in slips):
            start = min(starts, key=lambda n: abs(n + 1 - slip.cause.line))
            lines[start : start + len(old)] = slip.after.split("\n")
            source = "\n".join(lines)
            made.append(slip)
    return source, made


def _noted(sheet: Sheet | None, way: _Way) -> Sheet | None:
    """The sheet, saying where it differs from what was handed in."""
    if not sheet:
        return None
    shown = {line.strip() for line in f"{sheet.code}\n{sheet.helpers}".split("\n")}
    notes = []
    for slip in way.slips:
        old, new = _differing(slip.before, slip.after), _differing(slip.after, slip.before)
        if any(line.split("  #")[0] in shown for line in new) and not slip.left_out:
            was = f"you wrote `{old[0]}`" if old else "it was missing"
            notes.append(f"We fixed a slip, so that the code runs: for `{new[0]}`, {was}.")
    if len(notes) < len(way.slips):
        notes.append("Slips elsewhere in the code were fixed or left out, so that it runs.")
    notes = [*dict.fromkeys(notes), *sheet.notes]
    return replace(sheet, notebook=way.master.name, notes=tuple(notes))


def _differing(text: str, other: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line not in other.split("\n")]
