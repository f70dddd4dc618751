"""The two style rules: docstrings, and no magic numbers."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cardkit import mode
from cardkit.code.runs import typed
from cardkit.code.syntax import (
    DEFINITIONS,
    FUNCTIONS,
    binds,
    defined,
    modules_in,
    reads,
    snake_case,
    statements,
    top_level,
)


def source_of(name: str) -> str | None:
    """The cell or the module that last defined this name.

    A class that inherits from itself, as `class Deck(Deck):` does, comes with its earlier part.
    """
    parts: list[str] = []
    for cell in reversed(mode.sources + typed()):
        for source in (*_modules(cell), cell):
            if name in source and name in defined(source):
                parts.insert(0, source)
                if not _continues(source, name):
                    return "\n\n".join(parts)
    return "\n\n".join(parts) or None


def _modules(cell: str) -> Iterator[str]:
    """The text of the files beside the notebook that this cell imports from or runs."""
    for name in modules_in(cell):
        with suppress(OSError):
            yield Path(f"{name}.py").read_text(encoding="utf-8-sig", errors="replace")


def _continues(source: str, name: str) -> bool:
    first = next(node for node in statements(source) if name in binds(node))
    return isinstance(first, ast.ClassDef) and name in map(ast.unparse, first.bases)


def own_part(source: str, name: str) -> ast.Module:
    """The cell, without the student's own tests, and without copies of earlier answers."""
    body = [n for n in statements(source) if getattr(n, "name", "") not in mode.loaded - {name}]
    tests = [node for node in body if _is_named_as_test(node, name)]
    if tests:  # one that the answer calls is part of it
        called = reads(*(n for n in body if isinstance(n, DEFINITIONS) and n not in tests))
        body = [node for node in body if node not in tests or binds(node) & called]
    return ast.Module(body, [])


def _is_named_as_test(node: ast.stmt, answer: str) -> bool:
    if not isinstance(node, DEFINITIONS) or node.name == answer:
        return False
    return any(word.startswith("test") for word in snake_case(node.name).split("_"))


def is_hollow(tree: ast.Module, name: str) -> bool:
    """Whether the class or function has no working code yet, and so no style to judge."""
    for node in top_level(tree):
        if isinstance(node, DEFINITIONS) and node.name == name:
            bases = node.bases if isinstance(node, ast.ClassDef) else []
            inherits_code = any(isinstance(b, ast.Call) or _is_own(tree, b) for b in bases)
            has_methods = any(isinstance(part, FUNCTIONS) for part in node.body)
            return not ((inherits_code and not has_methods) or _works(node))
    return False


def _works(node: ast.stmt) -> bool:
    """Whether a definition has any real code. Fields and abstract methods count."""
    if isinstance(node, ast.ClassDef):
        return any(isinstance(part, ast.AnnAssign) or _works(part) for part in node.body)
    if isinstance(node, FUNCTIONS):
        body = node.body[bool(ast.get_docstring(node, clean=False)) :]
        return not all(map(_is_placeholder, body)) or any(
            "abstract" in ast.unparse(mark) for mark in node.decorator_list
        )
    return False


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.Pass():
            return True
        case ast.Expr(ast.Constant(value)):
            return value is ...
    return False


def _is_own(tree: ast.Module, base: ast.expr) -> bool:
    """Whether the student wrote this base class, in the same cell or an earlier one."""
    classes = {node.name for node in tree.body if isinstance(node, ast.ClassDef)}
    name = base.id if isinstance(base, ast.Name) else None
    return name is not None and (name in classes or f"class {name}" in (source_of(name) or ""))


def undocumented(tree: ast.AST, owner: str = "") -> Iterator[str]:
    """The classes and public functions that lack a docstring."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.ClassDef):
            if not ast.get_docstring(node):
                yield f"class {node.name} (line {node.lineno})"
            yield from undocumented(node, f"{node.name}.")
        elif isinstance(node, FUNCTIONS):
            marks = {getattr(decorator, "attr", "") for decorator in node.decorator_list}
            exempt = node.name.startswith("_") or marks & {"setter", "deleter"}
            if not exempt and not ast.get_docstring(node):
                yield f"{owner}{node.name} (line {node.lineno})"
        elif isinstance(node, (ast.stmt, ast.ExceptHandler)):
            yield from undocumented(node, owner)


def magic_numbers(node: ast.AST, inside: bool = False) -> Iterator[ast.Constant]:
    """The numbers other than 0, 1 and -1 that stand inside a function's body."""
    if isinstance(node, ast.Constant):
        if inside and isinstance(node.value, (int, float, complex)) and node.value not in (0, 1):
            yield node
    elif isinstance(node, FUNCTIONS):
        for statement in node.body:
            yield from magic_numbers(statement, inside=True)
    elif isinstance(node, ast.Lambda):
        yield from magic_numbers(node.body, inside=True)
    else:
        for child in ast.iter_child_nodes(node):
            if child._fields and type(child) is not ast.Name:  # most nodes hold no number
                yield from magic_numbers(child, inside)
