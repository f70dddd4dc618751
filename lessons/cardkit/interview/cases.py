"""Repeats one call, on the code as a sheet shows it, and notes what happens."""

import ast
import dis
import inspect
import random
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from enum import Enum, EnumType
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from cardkit.checking.limits import Stopped
from cardkit.checking.recording import execute
from cardkit.checking.talk import scripted
from cardkit.code.frames import is_students_file
from cardkit.code.objects import fields
from cardkit.interview.calls import Call, Listener, Notebook
from cardkit.interview.pieces import MOST_LINES, Piece, within
from cardkit.interview.values import Words
from cardkit.interview.words import Outcome

MOST_LINES_RUN = 250
MOST_STEPS = 30  # steps that a short call may take after a change
# Names that bring in the clock, or randomness that our seed does not control.
UNSTEADY = {"secrets", "Random", "SystemRandom", "urandom", "uuid4", "today", "now"}


@dataclass
class Case:
    """One run of a call."""

    call: Call
    before: dict[str, str] = field(default_factory=dict)  # all that it depends on, by name
    legend: dict[str, str] = field(default_factory=dict)
    typed: list[str] = field(default_factory=list)
    outcome: Outcome = Outcome()
    lines: list[int] = field(default_factory=list)  # the statements of the function, as they ran
    held: list[dict[str, str]] = field(default_factory=list)  # before each of those, and at the end
    others: Counter[CodeType] = field(default_factory=Counter)  # lines run in other functions


class Unfollowable(Exception):
    """Nobody could tell from the page what the call does."""


class Subject:
    """A function to ask about."""

    def __init__(self, notebook: Notebook, function: FunctionType, piece: Piece) -> None:
        self.notebook, self.function, self.piece = notebook, function, piece
        self.code = piece.compiled(piece.text)
        if piece.text.count("\n") >= MOST_LINES:
            raise ValueError("too long for a page")
        self.receiver = self.code.co_varnames[0] if piece.has_receiver else ""
        nodes = list(within(piece.shown))
        self.statements = {n.lineno: n for n in reversed(nodes) if isinstance(n, ast.stmt)}
        self._starts = {
            line: start
            for start, node in sorted(self.statements.items())
            for line in range(start, (node.end_lineno or start) + 1)
        }
        self._starts |= {n.lineno: n.lineno for n in nodes if isinstance(n, ast.ExceptHandler)}

    def start_of(self, line: int) -> int:
        """The first line of the statement that holds this one."""
        return self._starts.get(line, 0)

    def is_steady(self, case: Case) -> bool:
        """Whether it runs the same under another seed."""
        return self.run(case.call, seed="another") == case

    def watched(self, case: Case) -> Case | None:
        """The case with its variables at each line, if it is steady."""
        again = self.run(case.call, seed="another", watch=True)
        return again if again and replace(again, held=case.held) == case else None

    def run_as(self, case: Case, text: str) -> Case | None:
        """The same call on changed code. None if the page would not show enough to follow it."""
        with suppress(SyntaxError, ValueError):
            code = self.piece.compiled(text)
            other = self.run(case.call, code, like=case)
            if not other or len(other.lines) > max(2 * len(case.lines), MOST_STEPS):
                return None
            if len(other.typed) <= len(case.typed) and other.outcome.raises != "EOFError":
                new = {c for c in other.others if c.co_filename != code.co_filename}
                return other if new <= case.others.keys() else None
        return None

    def breaks(self, case: Case, text: str) -> bool:
        """Whether the call's check fails on this changed code, and passes on the original."""
        with self._running(self.piece.compiled(text)):
            fails = self.notebook.keeps(case.call.rule) is False
        return fails and bool(self.notebook.keeps(case.call.rule))

    def run(
        self,
        call: Call,
        code: CodeType | None = None,
        seed: str = "",
        watch: bool = False,
        like: Case | None = None,
    ) -> Case | None:
        """Run the call. None if it is too long to follow, or depends on chance.

        With `like`, the same variables are shown as in that case.
        """
        case, code = Case(call), code or self.code
        # Copying and writing the objects calls their methods, which may raise anything.
        with self.notebook.apart(seed), suppress(Stopped, Exception):
            self.notebook.restore(call.state)
            arguments = self.notebook.values.copied(call.arguments)
            with self._running(code):
                value, moments = self._traced(case, code, arguments, watch)
            ran = [self.code, *(like or case).others]
            with scripted():  # it calls the student's __str__, which needs a limit too
                given = {"f": self._describe, "a": (case, ran, arguments, value, moments)}
                execute("f(*a)", given, Listener())
            return case
        return None

    @contextmanager
    def _running(self, code: CodeType) -> Iterator[None]:
        """Within this block the function has this code, whoever calls it."""
        own, self.function.__code__ = self.function.__code__, code
        try:
            yield
        finally:
            self.function.__code__ = own

    def _traced(
        self, case: Case, code: CodeType, arguments: dict[str, Any], watch: bool
    ) -> tuple[Any, list[dict[str, Any]]]:
        """What the call returns, and with `watch` copies of its variables at each line."""
        own, over_sets = list[FrameType](), list[bool]()  # a set's order cannot be told
        moments: list[dict[str, Any]] = []

        def hear(frame: FrameType, event: str, _: Any) -> None:
            if frame.f_code is code and not own:
                own.append(frame)
            if own and frame is own[0] and event in ("line", "return"):
                start = self.start_of(frame.f_lineno or 0)
                if event == "return" or self._is_a_step(start, case.lines):
                    case.lines += [start] * (event == "line")
                    moments.append(self._variables(frame) if watch else {})
                    if isinstance(node := self.statements.get(start), ast.For):
                        over_sets.append(_is_a_set(node.iter, frame.f_locals))
            elif own and event == "line" and frame.f_code.co_name != "<module>":
                case.others[frame.f_code] += 1

        names, more, keywords = inspect.getargs(code)
        named = {name: arguments[name] for name in names[code.co_argcount :]}
        given = {
            "function": self.function,
            "first": [
                *map(arguments.get, names[: code.co_argcount]),
                *arguments.get(more or "", ()),
            ],
            "named": named | arguments.get(keywords or "", {}),
        }
        value, chance = None, random.getstate()
        with scripted(case.call.talk.typed[case.call.typed_before :]) as talk:
            try:
                value = execute("function(*first, **named)", given, Listener(hear, MOST_LINES_RUN))
            except (Exception, SystemExit) as error:
                case.outcome = _of_error(error)
        read = {name for ran in (code, *case.others) for name in ran.co_names}
        uses_a_check = any(ran.co_filename.startswith("<check") for ran in case.others)
        if chance != random.getstate() or read & UNSTEADY or uses_a_check or any(over_sets):
            raise Unfollowable
        case.typed = talk.typed
        case.outcome = replace(
            case.outcome, prints=talk.printed.strip("\n"), asks=len(talk.prompts)
        )
        return value, moments

    def _is_a_step(self, line: int, earlier: list[int]) -> bool:
        """Python comes back to a `with` line as it leaves the block; a reader does not."""
        node, last = self.statements.get(line), earlier[-1] if earlier else 0
        return line != last and not (isinstance(node, ast.With) and line < last)

    def _variables(self, frame: FrameType) -> dict[str, Any]:
        found = {}
        for name, value in frame.f_locals.items():
            with suppress(Exception):
                found[name] = self.notebook.values.copied(value)
        return found

    def _describe(
        self,
        case: Case,
        ran: list[CodeType],
        arguments: dict[str, Any],
        value: Any,
        moments: list[dict[str, Any]],
    ) -> None:
        """Writes the values. Of an object, only the variables that the code names are shown."""
        read = [name for code in ran for name in code.co_names]
        is_indirect = {"vars", "getattr", "setattr", "__dict__", "__setattr__"}.intersection(read)
        first, last = (Words(self.notebook.values, None if is_indirect else read) for _ in "12")
        after = self._written(last, arguments | self._shared(arguments, ran))
        returns = "" if value is None else last.of(value)
        case.held = [self._written(last, moment) for moment in moments]
        self.notebook.restore(case.call.state)
        case.before = self._written(first, case.call.arguments | self._shared(arguments, ran))
        case.legend = dict(first.legend.values())
        changes = tuple((n, text) for n, text in after.items() if text != case.before.get(n))
        case.outcome = replace(case.outcome, returns=returns, changes=changes)

    def _written(self, words: Words, variables: dict[str, Any]) -> dict[str, str]:
        written: dict[str, str] = {}
        for name, value in variables.items():
            is_plain = issubclass(type(value), tuple | list | dict | int | Enum)
            if name == self.receiver and not is_plain:
                written |= {f"{name}.{n}": words.of(v) for n, v in words.parts(value).items()}
            else:
                written[name] = words.of(value)
        return written

    def _shared(self, arguments: dict[str, Any], ran: list[CodeType]) -> dict[str, Any]:
        """The global and class variables that these functions name."""
        names, read = self.function.__globals__, [name for code in ran for name in code.co_names]
        found = {name: names[name] for code in ran for name in _globals(code) if name in names}
        things = [*arguments.values(), *found.values()]
        things += [names.get(code.co_qualname.partition(".")[0]) for code in ran]
        kinds = [thing if issubclass(type(thing), type) else type(thing) for thing in things]
        for kind in {kind: None for one in kinds for kind in one.__mro__}:
            if self.notebook.values.is_own(kind) and not issubclass(kind, Enum):
                shared = vars(kind).keys() - vars(kind).get("__dataclass_fields__", {}).keys()
                found |= {f"{kind.__name__}.{n}": vars(kind)[n] for n in read if n in shared}
        return {name: value for name, value in found.items() if _is_data(name, value)}


def _of_error(error: BaseException) -> Outcome:
    *_, last = traceback.extract_tb(error.__traceback__)
    is_meant = is_students_file(last.filename) and "raise " in (last.line or "")
    return Outcome(raises=type(error).__name__, message=str(error), crashed=not is_meant)


@lru_cache(maxsize=256)
def _globals(code: CodeType) -> list[str]:
    return [step.argval for step in dis.get_instructions(code) if step.opname.endswith("_GLOBAL")]


def _is_data(name: str, value: Any) -> bool:
    if issubclass(type(value), EnumType):
        return True
    is_code = callable(value) or hasattr(type(value), "__get__") or type(value) is ModuleType
    return not is_code and not name.endswith("__") and value is not NotImplemented


def _is_a_set(node: ast.expr, variables: dict[str, Any]) -> bool:
    match node:
        case ast.Set() | ast.SetComp() | ast.Call(ast.Name("set" | "frozenset")):
            return True
        case ast.Name(name):
            return type(variables.get(name)) in (set, frozenset)
        case ast.Attribute(ast.Name(name), attribute):
            return type(fields(variables.get(name)).get(attribute)) in (set, frozenset)
    return False
