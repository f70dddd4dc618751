"""Runs a cell, for the grader and for every helper in a notebook."""

import __future__

import ast
import inspect
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from types import CodeType
from typing import Any

from cardkit.code.syntax import DEFINITIONS, parse

_LAZY_HINTS = __future__.annotations.compiler_flag
Statement = Callable[[], Any]


def run_cell(
    source: str,
    filename: str,
    names: dict[str, Any],
    each: Callable[[int, Statement], Any] = lambda number, run: run(),
) -> Any:
    """Run a cell's statements, and return the last one's value. Raises SyntaxError.

    `each` is called to run each statement. If it catches errors, the rest of the cell still runs.
    """
    value = None
    for number in range(len(compiled_cell(source, filename))):
        value = each(number, partial(run_statement, source, filename, number, names))
    return value


@lru_cache(maxsize=512)
def compiled_cell(source: str, filename: str) -> tuple[CodeType, ...]:
    """Each statement, ready to run without the others. Raises SyntaxError."""
    body = parse(source).body
    return tuple(compiled(statement, body, filename) for statement in body)


def compiled(
    statement: ast.stmt, cell: list[ast.stmt], filename: str, lazy_hints: bool = False
) -> CodeType:
    """One statement of a cell. If it is an expression, running it gives its value."""
    asks = any(getattr(node, "module", "") == "__future__" for node in cell[:2])
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | (_LAZY_HINTS if lazy_hints or asks else 0)
    with warnings.catch_warnings(action="ignore"):
        if isinstance(statement, ast.Expr):
            return compile(ast.Expression(statement.value), filename, "eval", flags)
        return compile(ast.Module([statement], []), filename, "exec", flags)


def run_statement(source: str, filename: str, number: int, names: dict[str, Any]) -> Any:
    """Run one statement. As in Python 3.14, a type hint may name a later class."""
    try:
        return execute(compiled_cell(source, filename)[number], names)
    except NameError:
        body = parse(source).body
        if not isinstance(body[number], DEFINITIONS):
            raise
    return execute(compiled(body[number], body, filename, lazy_hints=True), names)


def execute(code: CodeType, names: dict[str, Any]) -> Any:
    """Run the code, and wait for it if it holds an `await`."""
    value = eval(code, names)
    if not code.co_flags & inspect.CO_COROUTINE:
        return value
    import asyncio

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return _loop().run_until_complete(value)
    with ThreadPoolExecutor(1) as thread:  # a kernel's own loop is busy with this very cell
        return thread.submit(asyncio.run, value).result()


@cache
def _loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()
