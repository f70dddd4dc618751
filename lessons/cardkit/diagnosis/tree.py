"""Syntax trees whose nodes know their parent and their cell, and edits made from nodes."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from cardkit.code.frames import cell_key
from cardkit.code.syntax import first_line, indentation, parse, statements
from cardkit.code.syntax import last_word as last_word
from cardkit.diagnosis.model import Diagnosis, Edit

Node = TypeVar("Node", bound=ast.AST)
Change = tuple[int, int, str]  # the characters of the cell to replace, and their replacement
Found = Iterator[Diagnosis]


_trees: WeakValueDictionary[str, ast.Module] = WeakValueDictionary()


@lru_cache(maxsize=64)
def read(source: str) -> ast.Module:
    """A tree of our own, since links are added to it. Raises SyntaxError.

    Rules compare nodes with `is`, so a source keeps its tree for as long as any node is in use.
    """
    return _trees.get(source) or _trees.setdefault(source, _linked(source))


def _linked(source: str) -> ast.Module:
    tree: Any = parse.__wrapped__(source)
    tree.source, tree.lines = source, source.split("\n")
    tree.starts = [0, *accumulate(len(line) + 1 for line in tree.lines)]
    nodes = [tree]
    for node in nodes:
        node.root, node.inside = tree, [node] * hasattr(node, "lineno")
        for child in ast.iter_child_nodes(node):
            if child._fields or child._attributes:  # all trees share their operators
                vars(child)["parent"] = node
                nodes.append(child)
    for node in reversed(nodes[1:]):
        node.parent.inside += node.inside
    return tree


def parent(node: ast.AST) -> Any:
    return getattr(node, "parent", None)


def ancestors(node: ast.AST) -> Iterator[Any]:
    """The nodes around this one, innermost first. A decorator is outside what it decorates."""
    while outer := parent(node):
        if node not in getattr(outer, "decorator_list", ()):
            yield outer
        node = outer


def around(node: ast.AST, kind: type[Node]) -> Node | None:
    """The nearest node of this kind that holds the node."""
    while outer := getattr(node, "parent", None):
        if isinstance(outer, kind) and node not in getattr(outer, "decorator_list", ()):
            return outer
        node = outer
    return None


def key(node: ast.AST) -> str:
    """The `cell_key` of the node's cell."""
    return _key(root(node).source)


_key = lru_cache(maxsize=64)(cell_key)


def root(node: ast.AST) -> Any:
    return vars(node)["root"]


@lru_cache(maxsize=4096)
def _of_kind(node: Any, kind: Any) -> list[Any]:
    found = [inner for inner in node.inside if isinstance(inner, kind)]
    return sorted(found, key=attrgetter("lineno", "col_offset"))


def every(node: ast.AST, kind: type[Node]) -> list[Node]:
    """The nodes of this kind within a node, from top to bottom."""
    return _of_kind(node, cast(Any, kind))


@lru_cache(maxsize=1024)
def statement_at(source: str, line: int) -> Any:
    """The innermost statement that holds this line, or None."""
    nodes: list[Any] = every(read(source), ast.stmt)
    return next((n for n in reversed(nodes) if first_line(n) <= line <= n.end_lineno), None)


def named(node: ast.AST, name: str) -> list[ast.Name]:
    return [inner for inner in every(node, ast.Name) if inner.id == name]


def is_called(node: ast.AST) -> bool:
    return isinstance(parent(node), ast.Call) and parent(node).func is node


def is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def parameters(function: ast.FunctionDef) -> list[str]:
    return [argument.arg for argument in function.args.posonlyargs + function.args.args]


def decorators(function: ast.FunctionDef) -> set[str]:
    return {last_word(mark) for mark in function.decorator_list}


def returns_value(function: ast.AST) -> bool:
    return any(node.value for node in every(function, ast.Return))


def is_enum(owner: ast.ClassDef) -> bool:
    return any(last_word(base).endswith("Enum") for base in owner.bases)


def method_around(node: ast.AST) -> ast.FunctionDef | None:
    functions = (outer for outer in ancestors(node) if isinstance(outer, ast.FunctionDef))
    return next((f for f in functions if isinstance(parent(f), ast.ClassDef)), None)


def offset(node: ast.AST, line: int, column: int = 0) -> int:
    """The place in the node's cell of a line and a column, which Python counts in bytes."""
    left = root(node).lines[line - 1].encode()[:column].decode(errors="ignore")
    return root(node).starts[line - 1] + len(left)


def start(node: Any) -> int:
    return offset(node, node.lineno, node.col_offset)


def end(node: Any) -> int:
    return offset(node, node.end_lineno, node.end_col_offset)


@lru_cache(maxsize=4096)
def text(node: ast.AST) -> str:
    return root(node).source[start(node) : end(node)]


def margin(node: Any) -> str:
    """The indentation of the node's first line."""
    return indentation(root(node).lines[node.lineno - 1])


def put(node: ast.AST, new: str) -> Change:
    return start(node), end(node), new


def wrap(node: ast.AST, left: str, right: str = "") -> list[Change]:
    return [(start(node), start(node), left), (end(node), end(node), right)]


def above(node: Any, line: str) -> Change:
    """Add a line above a statement, indented as that is."""
    place = offset(node, first_line(node))
    return place, place, f"{margin(node)}{line}\n"


def rename(node: ast.AST, new: str) -> Change:
    """Change the name in a definition, a parameter, an attribute or a variable."""
    if isinstance(node, ast.Attribute):
        return end(node) - len(node.attr), end(node), new
    word = re.match(r"(?:(?:def|class)\s+)?(\w+)", text(node))
    left, right = word.span(1) if word else (0, 0)
    return start(node) + left, start(node) + right, new


def moved(nodes: list[Any], new_margin: str) -> list[Change]:
    """Indent each of these statements, and all that it holds, to a new margin."""
    changes = []
    for node in nodes:
        old, lines = margin(node), root(node).lines
        for number in range(first_line(node), node.end_lineno + 1):
            if lines[number - 1].strip() and lines[number - 1].startswith(old):
                changes.append((offset(node, number), offset(node, number) + len(old), new_margin))
    return changes


def changed(source: str, changes: Iterable[Change]) -> str:
    for left, right, new in sorted(set(changes), reverse=True):
        source = source[:left] + new + source[right:]
    return source


def blame(node: Any, kind: str, why: str, *fixes: Iterable[Change]) -> Diagnosis:
    """The diagnosis of this node's line. Each fix becomes an edit, if its result can be read."""
    source, edits = root(node).source, []
    for fixed in (changed(source, changes) for changes in fixes):
        if fixed != source and statements(fixed):
            edits.append(Edit.between(source, fixed))
    line = getattr(node, "end_lineno" if isinstance(node, ast.Attribute) else "lineno")
    holders = [n.name for n in ancestors(node) if isinstance(n, (ast.ClassDef, ast.FunctionDef))]
    code = source.split("\n")[line - 1].strip()
    return Diagnosis(kind, cell_key(source), line, why, code, tuple(edits), ".".join(holders[::-1]))
