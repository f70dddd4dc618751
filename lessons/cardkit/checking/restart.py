"""Gives a check a fresh copy of a class or function, which no earlier code has used."""

import ast
import contextlib
import functools
from types import FunctionType

from cardkit.checking.probe import Probe, notebook_names
from cardkit.code.frames import SOLUTION, STUDENTS, is_students_file, remember, source_in
from cardkit.code.running import run_statement
from cardkit.code.swapping import patches, swap_again
from cardkit.code.syntax import DEFINITIONS, binds, parse, setting_up


def restart(t: Probe, name: str) -> None:
    """Define a class or function again from its cell, so that nobody has used it yet.

    No class variable or default argument then remembers an earlier check, and the notebook's own
    class is left as it is.
    """
    source, old = t.source(name), t.names[name]
    methods = {key: value for key, value in vars(old).items() if isinstance(value, FunctionType)}
    homes = [f.__globals__ for f in (old, *methods.values()) if isinstance(f, FunctionType)]
    homes = [home for home in homes if not (name in patches and SOLUTION in home)]
    # The answer gets globals of its own, which a check's variables cannot overwrite.
    names = dict(next((home for home in homes if home.get(name) is old), t.names))
    filename = remember(source, STUDENTS)
    for number in _definitions(source, name):
        # An error elsewhere in the cell must not fail the class.
        with contextlib.suppress(Exception, SystemExit):
            run_statement(source, filename, number, names)
    for key, value in vars(old).items() if names[name] is not old else ():
        function = getattr(value, "__func__", getattr(value, "fget", value))
        if isinstance(function, FunctionType) and _attached(function, filename):
            setattr(names[name], key, value)
    if name in patches:
        patches[name](names[name])
    swap_again(names)
    t.names.update(notebook_names(names))


def _attached(function: FunctionType, home: str) -> bool:
    """Whether the student gave the class this method in another cell."""
    filename = function.__code__.co_filename
    return is_students_file(filename) and source_in(filename).strip() not in source_in(home)


@functools.lru_cache(maxsize=8)
def _definitions(source: str, name: str) -> list[int]:
    """The statements of a cell that define `name` or set up what it uses, but no demo."""
    body = parse(source).body
    modules = binds(*(node for node in body if isinstance(node, ast.Import))) | {"cardkit"}
    needed = setting_up(_without_demos(body, name), {name}, modules)
    return [number for number, node in enumerate(body) if node in needed]


def _without_demos(body: list[ast.stmt], name: str) -> list[ast.stmt]:
    """Drop the statements that call `name`, or use a function or variable from such a call."""
    kept = []
    tried: set[str] = set()
    for statement in body:
        nodes = list(ast.walk(statement))
        used = [node for node in nodes if isinstance(node, ast.Name)]
        called = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
        tries = called & {name, f"{name}.initialize"} or tried & {node.id for node in used}
        if name in binds(statement) or not tries:
            kept.append(statement)
        elif isinstance(statement, DEFINITIONS):
            kept.append(statement)
            tried.add(statement.name)
        else:
            tried |= {node.id for node in used if isinstance(node.ctx, ast.Store)}
    return kept
