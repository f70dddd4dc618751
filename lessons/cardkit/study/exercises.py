"""`cardkit.order_lines`: a worked answer as mixed lines, judged by the exercise's check."""

import io
import random
import re
import tokenize
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from textwrap import dedent
from typing import Any

from IPython.core.getipython import get_ipython

from cardkit import mode
from cardkit.checking.checks import SECONDS
from cardkit.checking.failures import CheckFailed
from cardkit.checking.talk import scripted
from cardkit.code.frames import STUDENTS, remember
from cardkit.code.syntax import defined, indentation
from cardkit.notebook.markup import sentence
from cardkit.notebook.saved import notebooks_here
from cardkit.pictures.charts import as_text
from cardkit.pictures.guard import guarded
from cardkit.study.lines import Lines
from cardkit.study.question_view import note, rows
from cardkit.study.sheet import Sheet, button, buttons

MOST_PIECES = 10  # past this, lines that follow each other in a block stay together

_Rows = tuple[tuple[str, str], ...]


def order_lines(exercise: str) -> None:
    """Offer the lines of the worked answer in the cell `answer-<exercise>`, to put in order."""
    if mode.current.watched:
        _Ordering(find_exercise(exercise), getattr(get_ipython(), "user_ns", {})).show()


@dataclass(frozen=True)
class Exercise:
    answer: str
    check: str  # the source of its check cell
    hunted: str  # for a bug hunt, which has no check: the class

    def pieces(self) -> list[str]:
        """The answer's lines, shuffled and without their indentation."""
        pieces = _pieces(self.answer, join=False)
        pieces = _pieces(self.answer, join=True) if len(pieces) > MOST_PIECES else pieces
        mixed, chance = list(pieces), random.Random(self.answer)
        while mixed == pieces and len(set(pieces)) > 1:
            chance.shuffle(mixed)
        return mixed

    def faults(self, code: str, notebook: dict[str, Any]) -> _Rows:
        """What goes wrong with this code. The student's own answer is neither used nor changed."""
        try:
            compiled = compile(code, remember(code, STUDENTS), "exec")
        except SyntaxError as error:
            line = code.split("\n")[(error.lineno or 1) - 1].strip()
            return ("Python says", re.sub(r" on line \d+", "", error.msg)), ("at the line", line)
        own = defined(self.answer)
        names = {name: value for name, value in notebook.items() if name not in own}
        if self.hunted:
            from cardkit.bughunt import hunt  # pytest is slow to load

            caught_all, report = hunt(self.hunted, code, names)
            return () if caught_all else (("the hunt", report),)
        if problem := guarded(lambda: exec(compiled, names), SECONDS):
            return (("you got", problem),)
        try:
            with _as_only_cell(code), scripted():
                exec(compile(self.check, remember(self.check, "check"), "exec"), names)
        except CheckFailed as failed:
            return failed.failure.rows or (("it fails", failed.failure.title),)
        return ()


def find_exercise(name: str) -> Exercise:
    for notebook in notebooks_here():
        cells = {cell.id: cell.source for cell in notebook.cells}
        worked = re.search(
            r"(?s).*```python\n(?:%%hunt (\w+)\n)?(.*?)```", cells.get(f"answer-{name}", "")
        )
        if worked and (worked[1] or f"check-{name}" in cells):
            return Exercise(worked[2], cells.get(f"check-{name}", ""), worked[1] or "")
    raise ValueError(
        f"No saved notebook in this folder has the exercise {name!r}, with its check and its "
        "worked answer. If you deleted one of those cells, undo that, and save."
    )


def _pieces(code: str, join: bool) -> list[str]:
    """A docstring stays with the line above it, and a decorator with the line below."""
    pieces: list[list[str]] = []
    for line in _statements(code):
        last = pieces[-1][-1] if pieces else ""
        in_same_block = indentation(last) == indentation(line) != ""
        follows = join and in_same_block and _is_simple(last) and _is_simple(line)
        if line.lstrip().startswith('"""') or last.lstrip().startswith("@") or follows:
            pieces[-1].append(line)
        else:
            pieces.append([line])
    return [dedent("\n".join(piece)) for piece in pieces]


def _statements(code: str) -> Iterator[str]:
    lines, start = code.split("\n"), 0
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type == tokenize.NEWLINE:
            yield "\n".join(line for line in lines[start : token.end[0]] if line.strip())
            start = token.end[0]


def _is_simple(line: str) -> bool:
    return not line.endswith(":") and not line.lstrip().startswith(("@", '"""'))


@contextmanager
def _as_only_cell(code: str) -> Iterator[None]:
    """Make this code look like the only cell that has run, since style checks read those."""
    before = mode.current, mode.sources
    mode.current, mode.sources = mode.PROGRESS, [code]
    try:
        yield
    finally:
        mode.current, mode.sources = before


class _Ordering(Sheet):
    def __init__(self, exercise: Exercise, notebook: dict[str, Any]) -> None:
        super().__init__("Put the lines in order")
        self.exercise, self.notebook = exercise, notebook

    def reset(self) -> None:
        self.lines = Lines(self.exercise.pieces(), spare=False)
        self.is_open = self.is_solved = False  # closed, so that "Run All" gives nothing away
        self.verdict = ""

    def act(self, action: str, fields: dict[str, str]) -> None:
        self.lines.update(fields)
        self.is_open, self.is_solved, self.verdict = action != "close", False, ""
        if action == "check":
            self._check()
        self.caption = escape(as_text(self.verdict))

    def _check(self) -> None:
        faults = self.exercise.faults(self.lines.code(), self.notebook)
        self.is_solved = not faults
        if not faults:
            advice = "Now hide the lines, and write the answer in your own cell from memory."
            self.verdict = note(f"<b>✓ That works.</b> {advice}", kind="right")
        elif missing := self.exercise.faults(self.exercise.answer, self.notebook):
            advice = "Your lines may be right. They need cells above that have not run yet."
            self.verdict = note(sentence(advice), rows(missing[:2]))
        else:
            self.verdict = note("<b>✗ Not yet.</b>", rows(faults), kind="wrong")

    def form(self) -> str:
        if not self.is_open:
            return buttons(button("Show me the lines, to put in order", "open", focus=True))
        check = button("Check", "check", main=not self.is_solved)
        last = buttons(check, button("Hide the lines", "close", main=self.is_solved))
        return (
            f'<div class="columns"><div style="flex:9 1 560px">{self.lines.html()}</div>'
            '<div style="flex-basis:280px"><p>Put the lines in order, and indent them.</p>'
            f"{self.lines.keys()}{self.verdict}{last}</div></div>"
        )

    def still(self) -> str:
        return "<div>The lines of an answer, to put in order.</div>"
