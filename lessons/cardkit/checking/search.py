"""Looks for the line at which one small change makes a failed check pass."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from cardkit.checking.trail import Trail
from cardkit.checking.trials import Names, Trials
from cardkit.code import runs
from cardkit.code.frames import cell_key, is_students_file
from cardkit.code.swapping import live_function, swapped
from cardkit.diagnosis import Diagnosis, tree
from cardkit.diagnosis.tree import Found
from cardkit.facts.changes import Guess
from cardkit.facts.guesses import guesses, told
from cardkit.facts.scene import Scene

# Work is counted in steps, so that the advice is the same on every machine.
MOST_STEPS = 63_000  # for a cell's checks and the search together
LEAST_STEPS = 12_000  # for the search, however long the checks were
STEPS_TO_READ = 6  # what it costs to run and examine one character of the cell
STEPS_TO_GUESS = 30  # what it costs to think of one change
STEPS_TO_START = 300  # what a trial costs besides compiling and the check itself
ENDLESS = 2_000  # what a check that had to be stopped is taken to need
LEAST_SECONDS = 0.15  # for a trial
SLOWEST = 50_000  # steps in a second; the usual rate is over ten times that


@dataclass
class Round:
    """The checks that have run since the student last ran a cell."""

    passed: list[tuple[Trials, Trail]] = field(default_factory=list)
    failed: list[tuple[Trials, Trail]] = field(default_factory=list)
    has_steps: bool = False  # then failures are explained when all of them have run

    @property
    def steps_left(self) -> int:
        used = sum(_steps(trail) for _, trail in self.passed + self.failed)
        return MOST_STEPS - used - STEPS_TO_READ * len("".join(runs.sources()[-1:]))


_round = Round()


def this_round() -> Round:
    return _round


def new_round() -> None:
    global _round
    _round = Round()


@contextmanager
def of_steps() -> Iterator[Round]:
    """The round of the steps under an answer."""
    new_round()
    _round.has_steps = True
    try:
        yield _round
    finally:
        new_round()


@dataclass
class Search:
    trials: Trials
    failed: Trail  # of the check's first run
    lead: Diagnosis | None  # a line that is known to have decided the result
    scene: Scene
    spent: int = 0

    def lines(self) -> Found:
        """The first such line, unless the failure names that one already."""
        lead = self.lead
        most, likeliest = self._budget(), guesses(self.scene, lead, _proven())
        self.spent += STEPS_TO_GUESS * len(likeliest)
        for guess in likeliest:
            if self.spent > most:
                return
            passes = False
            with suppress(SyntaxError), self._changed(guess) as names:
                passes = self._passes(names)
            if passes:
                found = told(guess)
                if not lead or (lead.cell, lead.line) != (found.cell, found.line):
                    yield found
                return

    def _budget(self) -> int:
        if not self.failed.ended:  # the student has had to wait already
            return MOST_STEPS
        if self.lead:  # a line is known, which is mostly the right one
            return LEAST_STEPS
        return max(LEAST_STEPS, this_round().steps_left)

    def _passes(self, names: Names) -> bool:
        """Whether the check passes now, and every other gets as far as it did."""
        # Many a change makes a loop endless, so more steps are only for one that gets further.
        passed, trail = self._run(self.trials, names, 2 * _steps(self.failed) + ENDLESS)
        if trail.limit.reason and trail.count > self.failed.count:
            passed, _ = self._run(self.trials, names, 2 * MOST_STEPS)
        if not passed:
            return False
        for check, old in this_round().passed:
            if not self._run(check, names, 2 * _steps(old) + ENDLESS)[0]:
                return False
        for check, old in this_round().failed[1:]:
            passed, trail = self._run(check, names, 2 * _steps(old) + ENDLESS)
            if not passed and trail.count < old.count:
                return False
        return True

    def _run(self, check: Trials, names: Names, most_steps: int) -> tuple[bool, Trail]:
        check.before.restore()
        # A change may double a text in each round of a loop. Only a clock can stop that.
        seconds = LEAST_SECONDS + most_steps / SLOWEST
        failure, _ = check.rerun(names, trail := Trail(most_steps=most_steps), seconds)
        self.spent += STEPS_TO_START + (most_steps if trail.limit.is_overdue else trail.limit.steps)
        return failure is None, trail

    @contextmanager
    def _changed(self, guess: Guess) -> Iterator[Names]:
        """The notebook's names, with the change made for the time of this block."""
        source = tree.root(guess.node).source
        edited = tree.changed(source, guess.changes)
        outer = [n for n in tree.ancestors(guess.node) if hasattr(n, "decorator_list")][::-1]
        outer = outer[: 2 if outer and isinstance(outer[0], ast.ClassDef) else 1]
        if function := outer and live_function(self.trials.names, [n.name for n in outer], source):
            left, right = tree.offset(outer[-1], outer[-1].lineno), tree.end(outer[-1])
            self.spent += (right - left) // 3
            with swapped(function, edited[left : right + len(edited) - len(source)]):
                yield self.trials.names
        else:
            self.spent += len(source)
            with self.trials.edited(source, edited) as names:
                yield names


def _steps(trail: Trail) -> int:
    return trail.limit.steps if trail.ended else ENDLESS


def _proven() -> set[tuple[str, int]]:
    """The cells and lines that ran in the checks that have passed."""
    ran = {place for _, trail in this_round().passed for place in trail.limit.ran}
    cells = {file: runs.as_typed(file) for file, _ in ran if is_students_file(file)}
    keys = {file: cell_key(source) for file, (source, _) in cells.items()}
    return {(keys[file], line + cells[file][1]) for file, line in ran if file in cells}
