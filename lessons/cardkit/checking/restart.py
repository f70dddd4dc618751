"""Gives a check a class or function that nobody has used yet."""

import ast
import contextlib
import functools
from types import CodeType, FunctionType

from cardkit.checking.probe import Probe, notebook_names
from cardkit.code.frames import STUDENTS, remember
from cardkit.code.syntax import DEFINITIONS, binds, changes, compiled, parse, reads


def restart(t: Probe, name: str) -> None:
    """Define a class or function again from its cell, so that nobody has used it yet.

    No class variable or default argument then remembers an earlier check, and the notebook's own
    class is left as it is.
    """
    codes, old = _definitions(t.source(name), name), t.names[name]
    methods = {key: value for key, value in vars(old).items() if isinstance(value, FunctionType)}
    homes = [f.__globals__ for f in (old, *methods.values()) if isinstance(f, FunctionType)]
    # The answer gets globals of its own, which a check's variables cannot overwrite.
    names = dict(next((home for home in homes if home.get(name) is old), t.names))
    for code in codes:
        with contextlib.suppress(Exception, SystemExit):  # a slip beside the class is not the class
            exec(code, names)
    for key in methods.keys() - vars(names[name]).keys():  # attached in another cell
        setattr(names[name], key, methods[key])
    t.names.update(notebook_names(names))


@functools.lru_cache(maxsize=1)
def _definitions(source: str, name: str) -> list[CodeType]:
    """Compile the statements of a cell that define `name` or set up what it uses, but no demo."""
    body = parse(source).body
    kept: list[ast.stmt] = []
    tried: set[str] = set()
    for statement in body:
        nodes = list(ast.walk(statement))
        used = [node for node in nodes if isinstance(node, ast.Name)]
        called = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
        tries = called & {name, f"{name}.initialize"} or tried & {node.id for node in used}
        if name in binds(statement):
            kept.append(statement)
        elif isinstance(statement, DEFINITIONS):
            kept.append(statement)
            tried |= {statement.name} if tries else set()
        elif tries:
            tried |= {node.id for node in used if isinstance(node.ctx, ast.Store)}
        else:
            kept.append(statement)
    modules = binds(*(node for node in body if isinstance(node, ast.Import))) | {"cardkit"}
    wanted, more = set[str](), {name}
    while more:
        wanted |= more
        needed = [node for node in kept if wanted & (binds(node) | changes(node))]
        more = reads(*needed) - modules - wanted
    filename = remember(source, STUDENTS)
    return [compiled(node, body, filename) for node in needed]
