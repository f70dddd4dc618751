"""What a student may see of a run that had the solution in memory.

Their code can put anything into what it prints, returns or raises, so none of that is passed on.
They see the test's own messages and their own lines, once we know that these quote no solution.
"""

import builtins
import keyword
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import cardkit
from cardkit.aliases import lab_helpers
from cardkit.checking.failures import RAN, Failure
from cardkit.code.frames import Place, cell_key
from cardkit.diagnosis import Diagnosis
from cardlab.grading.run.job import Step
from cardlab.model import NotebookResult
from cardlab.text import decode

SHOWN = (RAN, "we wanted", "hint", "not started")
LONGEST = 500  # characters in a row
MOST_ADDED = 60  # characters that an edit brings
QUOTATION = 16  # letters and digits in a row


def screened(
    result: NotebookResult, steps: Sequence[Step], labkit: tuple[bytes, ...] = ()
) -> NotebookResult:
    """The result for the student. Each verdict keeps its whole failure for the instructor."""
    screen = _Screen(steps, labkit)
    verdicts = tuple(replace(verdict, unscreened=verdict.failure) for verdict in result.verdicts)
    return replace(result, verdicts=verdicts, outputs={}).with_failures(screen.failure)


class _Screen:
    def __init__(self, steps: Sequence[Step], labkit: tuple[bytes, ...]) -> None:
        self._labkit = labkit
        self._cells = {cell_key(step.source): step.source for step in steps if step.is_students}
        self._known = "\n".join(s.source for s in steps if s.is_students or s.kind == "test")
        self._secret = "\n".join(step.source for step in steps if step.kind == "replace")

    def failure(self, failure: Failure) -> Failure:
        place = failure.place if self._is_own(failure.place) else None
        error = failure.error if hasattr(builtins, failure.error) else ""
        shown = SHOWN + ("you got",) * (failure.kind in ("undefined", "syntax"))
        rows = [row for row in failure.rows if row[0] in shown and self._passes(row[1])]
        if (failure.started or not rows) and "you got" not in dict(rows):
            got = "a limit" if failure.kind == "limit" else error or "something else"
            at = [("at", str(place))] if place else []
            where = 1 if rows and rows[0][0] == RAN else 0
            rows[where:where] = [("you got", f"{got}, on the course's own earlier classes"), *at]
        subject = failure.subject if self._passes(failure.subject) else ""
        cause = failure.cause if self._is_sound(failure.cause) else None
        facts = failure.kind, error, subject, place, failure.answer
        topic = failure.topic if self._passes(failure.topic) else ""
        return Failure(failure.title, tuple(rows), failure.started, cause, *facts, True, topic)

    def _is_own(self, at: Place | Diagnosis | None) -> bool:
        if at is None or at.line < 1 or not self._passes(at.within):
            return False
        lines = self._cells.get(at.cell, "").split("\n")[at.line - 1 : at.line]
        return [line.strip() for line in lines] == [at.code.strip()]

    def _is_sound(self, cause: Diagnosis | None) -> bool:
        if not cause or not self._is_own(cause):
            return False
        source = self._cells[cause.cell]
        small = all(len(edit.apply(source)) - len(source) <= MOST_ADDED for edit in cause.edits)
        lines = (line for edit in cause.edits for line in edit.text.split("\n"))
        new = "\n".join(line for line in lines if line.strip() not in source)
        return small and self._passes(f"{cause.kind}\n{cause.why}") and self._passes(new, 2)

    def _passes(self, text: str, slack: int = 1) -> bool:
        """Whether it is short, has only words that the student can know, and quotes no solution."""
        words = {word for word in _words(text) if not re.fullmatch(r"\d{1,4}|_+", word)}
        quoted = _pieces(text) & self._quotations
        is_known = words - _kits_words(self._labkit) <= self._words
        return len(text) <= LONGEST and is_known and len(quoted) <= QUOTATION * (slack - 1)

    @cached_property
    def _words(self) -> set[str]:
        return _words(self._known)

    @cached_property
    def _quotations(self) -> set[str]:
        known = _letters(self._known)
        return {piece for piece in _pieces(self._secret) if piece not in known}


@cache
def _kits_words(labkit: tuple[bytes, ...]) -> set[str]:
    """Those of Python, and of the package and the lab's helpers that students have."""
    paths = {*Path(cardkit.__path__[0]).rglob("*.py"), *lab_helpers()}
    kit = (path.read_text(encoding="utf-8") for path in paths)
    return _words(" ".join([*kit, *map(decode, labkit), *dir(builtins), *keyword.kwlist]))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _pieces(text: str) -> set[str]:
    letters = _letters(text)
    return {letters[n : n + QUOTATION] for n in range(len(letters) - QUOTATION + 1)}
