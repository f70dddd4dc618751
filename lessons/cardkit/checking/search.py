"""Looks for the line at which one small change makes a failed check pass."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache

from cardkit.checking.failures import Failure
from cardkit.checking.trail import Trail
from cardkit.checking.trials import SECONDS, Names, Trials
from cardkit.code import runs
from cardkit.code.frames import cell_key, is_students_file
from cardkit.code.swapping import live_function, swapped
from cardkit.diagnosis import tree
from cardkit.diagnosis.tree import Found
from cardkit.facts.changes import Guess
from cardkit.facts.guesses import guesses, told
from cardkit.facts.scene import Scene

# Work is counted in steps, so that the advice is the same on every machine.
MOST_STEPS = 30_000
LIKELIEST = 8  # for so many changes, a long check may take three times the steps
STEPS_TO_START = 600  # what a trial costs besides the check itself


@dataclass
class Round:
    """The checks that have run since the student last ran a cell."""

    passed: list[tuple[Trials, Trail]] = field(default_factory=list)
    failed: bool = False
    has_steps: bool = False  # then the search waits until all of them have run
    search: "Search | None" = None  # for the first that failed


def this_round() -> Round:
    history = runs.typed()
    return _round(len(history), "".join(history[-1:]))


@lru_cache(maxsize=1)
def _round(cells: int, last: str) -> Round:
    return Round()


@dataclass
class Search:
    trials: Trials
    failed: Trail  # of the check's first run
    failure: Failure
    scene: Scene
    spent: int = 0

    def lines(self) -> Found:
        """The first such line, unless the failure names that one already."""
        lead = self.failure.cause
        for tried, guess in enumerate(guesses(self.scene, lead, _proven())):
            most = MOST_STEPS * (3 if tried < LIKELIEST and not lead else 1)
            if self.spent + self.failed.limit.steps > most:
                return
            passes = False
            with suppress(SyntaxError), self._changed(guess) as names:
                passes = self._passes(names)
            if passes:
                found = told(guess)
                if not lead or (lead.cell, lead.line) != (found.cell, found.line):
                    yield found
                return

    def _passes(self, names: Names) -> bool:
        """Whether the check passes now, and all others that passed without the change."""
        # Many a change makes a loop endless, so more steps are only for one that gets further.
        passed, trail = self._run(self.trials, names, 2 * self.failed.limit.steps + 2000)
        if trail.limit.reason and trail.count > self.failed.count:
            passed, _ = self._run(self.trials, names, 10 * MOST_STEPS)
        others = this_round().passed
        return passed and all(self._run(c, names, 2 * t.limit.steps + 2000)[0] for c, t in others)

    def _run(self, check: Trials, names: Names, most_steps: int) -> tuple[bool, Trail]:
        check.before.restore()
        failure, _ = check.rerun(names, trail := Trail(most_steps=most_steps), SECONDS)
        self.spent += trail.limit.steps + STEPS_TO_START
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
            with swapped(function, edited[left : right + len(edited) - len(source)]):
                yield self.trials.names
        else:
            self.spent += 2 * len(source)
            with self.trials.edited(source, edited) as names:
                yield names


def _proven() -> set[tuple[str, int]]:
    """The cells and lines that ran in the checks that have passed."""
    ran = {place for _, trail in this_round().passed for place in trail.limit.ran}
    cells = {file: runs.as_typed(file) for file, _ in ran if is_students_file(file)}
    keys = {file: cell_key(source) for file, (source, _) in cells.items()}
    return {(keys[file], line + cells[file][1]) for file, line in ran if file in cells}
