"""What a student may see of a run that had the solution in memory.

Their code can put anything into what it prints, returns or raises, so none of that is passed on.
They see the test's own messages and their own lines, once we know that these quote no solution.
"""

import builtins
import keyword
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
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
        self._known = [s.source for s in steps if s.is_students or s.kind == "test"]
        self._secret = [step.source for step in steps if step.kind == "replace"]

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
        if len(text) > LONGEST:
            return False
        new = _words(text) - _kits_words(self._labkit)
        new = new and new.difference(*map(_words, self._known))
        quoted = {piece for source in self._secret for piece in _pieces(text) & _pieces(source)}
        secret = [p for p in quoted if not any(p in _letters(source) for source in self._known)]
        is_known = all(re.fullmatch(r"\d{1,4}", word) for word in new)
        return is_known and len(secret) <= QUOTATION * (slack - 1)


@cache
def _kits_words(labkit: tuple[bytes, ...]) -> frozenset[str]:
    """Those of Python, and of the package and the lab's helpers that students have."""
    paths = {*Path(cardkit.__path__[0]).rglob("*.py"), *lab_helpers()}
    kit = (path.read_text(encoding="utf-8") for path in paths)
    return _words(" ".join([*kit, *map(decode, labkit), *dir(builtins), *keyword.kwlist]))


@lru_cache(maxsize=512)
def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", text.lower()))


@lru_cache(maxsize=512)
def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


@lru_cache(maxsize=128)
def _pieces(text: str) -> frozenset[str]:
    letters = _letters(text)
    return frozenset(letters[n : n + QUOTATION] for n in range(len(letters) - QUOTATION + 1))
