"""An error, with the expressions that were running and a safe look at their values."""

import ast
import inspect
import itertools
import re
from dataclasses import dataclass
from functools import cached_property
from types import FrameType, MemberDescriptorType, TracebackType
from typing import Any

from cardkit.code import runs
from cardkit.code.frames import is_students, source_in
from cardkit.diagnosis import program
from cardkit.diagnosis.tree import every, read

UNKNOWN: Any = object()
DEEPEST = 12


@dataclass(frozen=True)
class Spot:
    """One call that was under way."""

    frame: FrameType
    node: Any  # the expression or statement that it was at, or None if that is not known
    source: str
    own: bool  # the student wrote it

    def peek(self, node: ast.AST) -> Any:
        """The value of a simple expression, or UNKNOWN. None of the student's code is run."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                scopes = self.frame.f_locals, self.frame.f_globals, self.frame.f_builtins
                return next((scope[name] for scope in scopes if name in scope), UNKNOWN)
            case ast.Attribute(left, name) if (owner := self.peek(left)) is not UNKNOWN:
                value = inspect.getattr_static(owner, name, UNKNOWN)
                if type(value) is MemberDescriptorType and not is_class(owner):
                    return _in_slot(value, owner)
                return value
            case ast.Subscript(left, index):
                items, key = self.peek(left), self.peek(index)
                if type(items) in (list, tuple) and type(key) is int and abs(key) < len(items):
                    return items[key]
        return UNKNOWN


def _in_slot(slot: MemberDescriptorType, owner: object) -> Any:
    try:
        return slot.__get__(owner)
    except AttributeError:
        return UNKNOWN


def is_class(value: object) -> bool:
    return issubclass(type(value), type)  # isinstance may run the value's own code


def class_of(thing: Any) -> type:
    """A class itself, or an object's class."""
    return thing if is_class(thing) else type(thing)


class Crash:
    def __init__(self, error: BaseException) -> None:
        self.error = error
        plain = len(error.args) == 1 and type(error.args[0]) is str
        self.message: str = error.args[0] if plain else ""
        steps, step = [], error.__traceback__
        while step:
            steps.append(step)
            step = step.tb_next
        steps = steps[::-1][:DEEPEST]
        # Outside the student's code, only the line that raised the error is worth reading.
        self.spots = [_spot(s, read_it=s is steps[0] or is_students(s.tb_frame)) for s in steps]
        self.own = [spot for spot in self.spots if spot.own and spot.node]  # the innermost first

    @property
    def at(self) -> Spot:
        """Where the error arose."""
        return self.spots[0]

    @cached_property
    def program(self) -> program.Program:
        return program.current(*(spot.source for spot in reversed(self.own)))

    def says(self, kind: type[BaseException], pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.message) if isinstance(self.error, kind) else None


def _spot(step: TracebackType, read_it: bool) -> Spot:
    frame, own = step.tb_frame, is_students(step.tb_frame)
    file = frame.f_code.co_filename
    source, shift = runs.as_typed(file) if own else (source_in(file) if read_it else "", 0)
    positions = itertools.islice(frame.f_code.co_positions(), max(step.tb_lasti, 0) // 2, None)
    line, end_line, column, end_column = next(positions)
    try:
        nodes: list[Any] = every(read(source), ast.AST)
    except SyntaxError:
        nodes = []
    ending = [
        n for n in nodes if (n.end_lineno - shift, n.end_col_offset) == (end_line, end_column)
    ]
    exact = [n for n in ending if (n.lineno - shift, n.col_offset) == (line, column)]
    # Python starts a method call of several lines at the method's name.
    return Spot(frame, next(reversed(exact or ending), None), source, own)
