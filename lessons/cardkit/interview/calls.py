"""Collects the calls that a notebook's visible checks make to the student's functions."""

import ast
import copy
import inspect
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from types import CodeType, FrameType, FunctionType
from typing import Any

from cardkit.checking.limits import Stopped
from cardkit.checking.probe import Probe, notebook_names
from cardkit.checking.recording import execute
from cardkit.checking.talk import Talk, current_talk, scripted
from cardkit.code.check_cells import checks_in, title_of
from cardkit.code.frames import is_students, is_students_file, remember, source_in
from cardkit.code.state import State, seeded
from cardkit.code.syntax import first_line, statements
from cardkit.interview.pieces import Piece, pieces_in
from cardkit.interview.values import Values
from cardkit.tracing.recorder import Recorder

CALLS_EACH = 5  # calls kept for each function and check
MOST_LINES_RUN = 5000  # by one check
Hear = Callable[[FrameType, str, Any], None]


@dataclass(frozen=True)
class Rule:
    """A visible check, a cell of plain asserts under its first comment, or a made-up program."""

    title: str
    statements: tuple[CodeType, ...]
    function: str = ""  # of a check: the name that the statements define
    is_check: bool = True

    @property
    def name(self) -> str:
        title = re.sub(r"^Step \d+\w*: ", "", self.title)
        return f"the check “{title}”" if title else "one of the lab's checks"


@dataclass(frozen=True)
class Call:
    """All that it takes to make a call again."""

    rule: Rule
    arguments: dict[str, Any]  # copies, with long lists cut short
    state: State
    talk: Talk
    typed_before: int
    is_direct: bool  # the check itself made it
    passes: bool | None = None  # whether its check does, if that is known


class Listener(Recorder):
    """Counts lines as any recorder does, but passes the events on and keeps nothing."""

    def __init__(self, hear: Hear = lambda *_: None, lines: int = MOST_LINES_RUN) -> None:
        super().__init__()
        self._hear, self.lines_left = hear, lines

    def note(self, frame: FrameType, event: str, argument: Any) -> None:
        if event in ("line", "opcode"):
            super().note(frame, event, argument)
        self._hear(frame, event, argument)


class Notebook:
    """A notebook that has run: its names, its functions, and the calls that its checks make."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.values = Values(names["__name__"])
        self.functions = {f.__code__: f for f in self._functions(names.values(), deeper=True)}
        self._names, self._at_first, self._state = names, dict(names), State(names)

    def piece_of(self, code: CodeType) -> Piece | None:
        pieces = pieces_in(source_in(code.co_filename)) if code in self.functions else ()
        return next((p for p in pieces if first_line(p.node) == code.co_firstlineno), None)

    def calls(self, rules: Sequence[Rule], of: Collection[CodeType]) -> dict[CodeType, list[Call]]:
        """The calls of these functions. As in a notebook, a cell sees the names of those above."""
        found, names = {code: list[Call]() for code in of}, dict(notebook_names(self._names))

        def hear(frame: FrameType, event: str, _: Any) -> None:
            if event == "call" and frame.f_code in new and len(new[frame.f_code]) < CALLS_EACH:
                with suppress(Exception):  # what cannot be copied is not asked about
                    new[frame.f_code].append(self._call(rule, frame))

        for rule in rules:
            new = {code: list[Call]() for code in of}
            kept = self.keeps(rule, hear, names)
            passes = kept if rule.is_check else None
            for code, calls in new.items():
                found[code] += (replace(call, passes=passes) for call in calls)
        return found

    def keeps(
        self, rule: Rule, hear: Hear = lambda *_: None, names: dict[str, Any] | None = None
    ) -> bool | None:
        """Whether the check passes; None if it is too long to tell."""
        scope, failed = names or dict(notebook_names(self._names)), []

        def run() -> None:
            for statement in rule.statements:
                try:
                    exec(statement, scope)
                except AssertionError:  # the asserts below it make calls too
                    failed.append(statement)
            if rule.function:
                probe = Probe(rule.title, "", scope)
                probe.trail.diagnosing = False  # nobody reads why a check fails here
                scope[rule.function](probe)

        listener = Listener(hear)
        with self.apart(rule.title), scripted(), suppress(Exception, SystemExit, Stopped):
            execute("run()", {"run": run}, listener)
            return None if listener.stopped else not failed
        return None if listener.stopped else False

    def works(self, program: str) -> bool:
        return all(map(self.keeps, rules_in(program, False)))

    @contextmanager
    def apart(self, seed: str) -> Iterator[None]:
        """Seed `random` for this block, and restore the notebook's shared values afterwards."""
        try:
            with seeded(seed):
                yield
        finally:
            self.restore()

    def restore(self, state: State | None = None) -> None:
        self._names.update(self._at_first)
        (state or self._state).restore()

    def _call(self, rule: Rule, frame: FrameType) -> Call:
        names, more, keywords = inspect.getargs(frame.f_code)
        given = {name: frame.f_locals[name] for name in [*names, more, keywords] if name}
        talk, is_direct = current_talk(), not (frame.f_back and is_students(frame.f_back))
        arguments = self.values.copied(given, cut=True)
        return Call(rule, arguments, State(self._names), talk, len(talk.typed), is_direct)

    def _functions(self, things: Iterable[Any], deeper: bool) -> Iterator[FunctionType]:
        for thing in things:
            kind = type(thing)
            if kind is FunctionType and is_students_file(thing.__code__.co_filename):
                yield thing
            elif issubclass(kind, type) and deeper and self.values.is_own(thing):
                for own in filter(self.values.is_own, thing.__mro__):
                    yield from self._functions(vars(own).values(), False)
            elif kind is property:
                yield from self._functions([thing.fget, thing.fset], False)
            elif kind is cached_property:
                yield from self._functions([thing.func], False)
            elif kind in (staticmethod, classmethod):
                yield from self._functions([thing.__func__], False)


@lru_cache(maxsize=256)
def rules_in(cell: str, is_check: bool = True) -> tuple[Rule, ...]:
    """What a visible test cell checks. A check is run by us, without its decorator."""
    body, file = statements(cell), remember(cell, "check")

    def compiled(nodes: Iterable[ast.stmt]) -> tuple[CodeType, ...]:
        return tuple(compile(ast.Module([node], []), file, "exec") for node in nodes)

    checks = [check for check in checks_in(cell) if not check.col_offset]
    if not checks:
        comment = re.match(r'\s*(?:#+|""")[ \t]*(.*?)(?:"""|$)', cell, re.MULTILINE)
        return (Rule(comment[1] if comment else "", compiled(body), is_check=is_check),)
    around = [node for node in body if node.lineno not in {check.lineno for check in checks}]
    return tuple(Rule(title_of(c), compiled([*around, _undecorated(c)]), c.name) for c in checks)


def _undecorated(function: ast.FunctionDef) -> ast.FunctionDef:
    bare = copy.copy(function)
    bare.decorator_list = []
    return bare
