"""Gives a function other code for a while, which is quicker than making its class again."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import Any

from cardkit.code import runs
from cardkit.code.frames import STUDENTS

_on_trial: list[CodeType] = []
patches: dict[str, Callable[[type], None]] = {}  # what the grader has done to a class, by its name


def live_function(names: Mapping[str, Any], path: list[str], source: str) -> FunctionType | None:
    """The function or method at this path, such as ["Deck", "shuffle"], if that cell made it."""
    found = _function_at(names, path)
    return found if found and runs.as_typed(found.__code__.co_filename)[0] == source else None


def swap_again(names: Mapping[str, Any]) -> None:
    """A check has run the cell again, with these names. The code on trial goes there too."""
    for code in _on_trial:
        if function := _function_at(names, code.co_qualname.split(".")):
            function.__code__ = code


def _function_at(names: Mapping[str, Any], path: list[str]) -> FunctionType | None:
    found = names.get(path[0])
    for name in path[1:]:
        found = vars(found).get(name) if isinstance(found, type) else None
    if type(found) in (classmethod, staticmethod):
        found = found.__func__  # type: ignore[union-attr]
    elif type(found) is property and not found.fset:
        found = found.fget
    is_plain = type(found) is FunctionType and found.__code__.co_qualname == ".".join(path)
    return found if is_plain else None


@contextmanager
def swapped(function: FunctionType, definition: str) -> Iterator[None]:
    """`definition` is the new `def`, indented as the old one is. SyntaxError if it does not fit."""
    old = function.__code__
    path = old.co_qualname.split(".")
    header = f"class {path[0]}:\n" * (len(path) - 1)  # for `super()`, and names like `__cards`
    with warnings.catch_warnings(action="ignore"):
        code = compile(header + definition, f"<{STUDENTS} on trial>", "exec")
    for name in path:
        code = next(c for c in code.co_consts if type(c) is CodeType and c.co_name == name)
    if code.co_freevars != old.co_freevars:
        raise SyntaxError("the new code uses other variables from outside")
    _on_trial.append(code)
    try:
        function.__code__ = code
        yield
    finally:
        function.__code__ = old
        _on_trial.pop()
