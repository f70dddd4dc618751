"""Cuts cells into their top-level statements, and picks those that a program needs."""

import ast
import copy
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from cardkit.code.syntax import (
    DEFINITIONS,
    FUNCTIONS,
    binds,
    changes,
    first_line,
    gather,
    plain_tree,
    reads,
    statements,
)


@dataclass(frozen=True, eq=False)
class Piece:
    """One statement, as it was typed, with the comments above it."""

    text: str
    cell: int

    @cached_property
    def node(self) -> ast.stmt:
        return plain_tree(self.text).body[0]

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, (ast.Import, ast.ImportFrom))

    @property
    def name(self) -> str:
        """The name of the class or function that it defines, or ""."""
        match self.node:
            case ast.Assign([ast.Name(name)], ast.Call()) if (
                name[0].isupper() and not name.isupper()
            ):
                return name  # as in Suit = Enum(...)
        return self.node.name if isinstance(self.node, DEFINITIONS) else ""

    @cached_property
    def globals(self) -> set[str]:
        """The names in its `global` statements."""
        found = (node for node in ast.walk(self.node) if isinstance(node, ast.Global))
        return {name for node in found for name in node.names}

    @cached_property
    def binds(self) -> set[str]:
        return binds(self.node)

    @cached_property
    def changes(self) -> set[str]:
        """The names whose objects it may change."""
        match self.node:
            case ast.Expr(ast.Call(ast.Name("setattr"), [ast.Name(owner), *_])):
                return {owner}
        return changes(self.node)

    @cached_property
    def reads(self) -> set[str]:
        """The global names that it uses. A class's own constants and methods do not count."""
        classes = [node for node in ast.walk(self.node) if isinstance(node, ast.ClassDef)]
        members = [part for node in classes for part in node.body]
        own = {name for part in members for name in binds(part) - reads(part)}
        methods = [copy.copy(function) for function in functions(self.node)]
        for method in methods:
            method.decorator_list = []  # such as @money.setter
        return (reads(self.node) - own) | reads(*methods) | self.globals

    @cached_property
    def outline(self) -> ast.stmt:
        """What runs when the statement does: all but the bodies of its functions."""
        outline = copy.deepcopy(self.node)
        for function in functions(outline):
            function.body = [ast.Pass()]
        return outline


def functions(node: ast.AST) -> Iterator[ast.FunctionDef | ast.AsyncFunctionDef]:
    """The functions and methods in a statement, but not those inside other functions."""
    if isinstance(node, FUNCTIONS):
        yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from functions(child)


def cut(cells: Sequence[str]) -> list[Piece]:
    """The statements of the cells, in order. Comments at the top of a cell are left out."""
    pieces = []
    for number, source in enumerate(cells):
        lines, start = source.split("\n"), None
        for node in statements(source):
            if start is None:
                start = first_line(node) - 1
            text = "\n".join(lines[start : node.end_lineno]).strip()
            pieces.append(Piece(text if _is_just(text, node) else ast.unparse(node), number))
            start = node.end_lineno
    return pieces


def _is_just(text: str, node: ast.stmt) -> bool:
    """Whether the text is only this statement, with no second one and no IPython syntax."""
    try:
        return [ast.dump(found) for found in plain_tree(text).body] == [ast.dump(node)]
    except SyntaxError:
        return False


def needed(pieces: Sequence[Piece], wanted: Collection[str]) -> list[Piece]:
    """The statements that set up the wanted names, without imports and demo calls."""
    candidates = [piece for piece in pieces if not piece.is_import]
    own = {name for piece in candidates for name in piece.binds | piece.globals}

    def setters(name: str) -> Iterator[Piece]:
        for piece in candidates if name in own else ():
            if name in piece.binds or (name in piece.changes and not _is_trial(piece, candidates)):
                yield piece

    chosen = gather(wanted, setters, lambda piece: piece.reads)
    return [piece for piece in candidates if piece in chosen]


def _is_trial(piece: Piece, pieces: Sequence[Piece]) -> bool:
    """Whether the statement only tries out a class's methods, and stores nothing in the class."""
    classes = [p for p in pieces if isinstance(p.node, ast.ClassDef) and p.name in piece.changes]
    called = {node.attr for node in ast.walk(piece.node) if isinstance(node, ast.Attribute)}
    methods = [m for p in classes for m in functions(p.node) if m.name in called - {"main"}]
    owners = ("cls.", *(f"{p.name}." for p in classes))
    stored = (place for code in [piece.node, *methods] for place in _stored_in(code))
    return bool(classes) and not any(place.startswith(owners) for place in stored)


def _stored_in(code: ast.AST) -> Iterator[str]:
    """The attributes, items and collections that the code assigns to or adds to."""
    for node in ast.walk(code):
        match node:
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                yield ast.unparse(node)
            case ast.Attribute(attr="append" | "extend" | "add" | "update"):
                yield ast.unparse(node)
            case ast.Call(ast.Name("setattr"), [owner, *_]):
                yield f"{ast.unparse(owner)}."
