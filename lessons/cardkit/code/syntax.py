"""Reads a cell's code without running it."""

import ast
import copy
import re
import symtable
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import TypeVar

LONGEST_CELL = 200_000
MOST_MAGICS = 10
_WRAPPER = re.compile(r"\A(\s*)%%(time|capture)\b.*")  # these magics only wrap plain code
_MAGIC = re.compile(r"^([ \t]*+)([%!?/,;].*|.*=[ \t]*+[%!].*|.*\?[ \t]*+)$", re.MULTILINE)
_MODULE = re.compile(r"^(?:from|%run(?: -\w)*) +(?:\./)?(\w+)", re.MULTILINE)
IMPORTS = (ast.Import, ast.ImportFrom)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
_SCOPES = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_Part = TypeVar("_Part")
_PARSING = threading.RLock()


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def plain_tree(python: str) -> ast.Module:
    """`ast.parse`, which in Python 3.11.7 may fail if two threads are in it at once."""
    with _PARSING:
        return ast.parse(python)  # noqa: TID251


@lru_cache(maxsize=512)
def parse(source: str) -> ast.Module:
    """A cell's syntax tree, with IPython's magics turned into Python. Raises SyntaxError."""
    if len(source) > LONGEST_CELL:
        raise SyntaxError(f"the cell is longer than the limit of {LONGEST_CELL:,} characters")
    source = _WRAPPER.sub(r"\1", source)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            try:
                return _one_import_each(plain_tree(source))
            except SyntaxError:
                return _one_import_each(plain_tree(_without_magics(source)))
        except (ValueError, RecursionError, MemoryError, RuntimeError) as error:
            raise SyntaxError(f"Python cannot read this cell: {error}") from None


def _one_import_each(cell: ast.Module) -> ast.Module:
    """Split `import a, b` into two statements, so that b is imported even if a is missing."""
    body: list[ast.stmt] = []
    for node in cell.body:
        if isinstance(node, IMPORTS) and getattr(node, "module", "") != "__future__":
            for name in node.names:
                body.append(single := copy.copy(node))
                single.names = [name]
        else:
            body.append(node)
    cell.body = body
    return cell


def _without_magics(source: str) -> str:
    """Turn IPython's magics into Python.

    IPython reads the whole cell again for each magic, so if there are many we go line by line.
    """
    from IPython.core.inputtransformer2 import TransformerManager

    turn = TransformerManager().transform_cell
    if len(_MAGIC.findall(source)) > MOST_MAGICS:
        return _MAGIC.sub(lambda line: line[1] + turn(line[2]).rstrip("\n"), source)
    blank_lines = re.match(r"(?:[ \t]*\n)*", source)
    return (blank_lines[0] if blank_lines else "") + turn(source)


@lru_cache(maxsize=1024)  # text cells too, which are the slowest to rule out
def statements(source: str) -> list[ast.stmt]:
    """A cell's top-level statements; none if it is not Python."""
    try:
        return parse(source).body
    except SyntaxError:
        return []


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t\f"))]


def last_word(node: ast.AST) -> str:
    """`b` for `b` and for `a.b`, and "" for anything else."""
    return getattr(node, "id", "") or getattr(node, "attr", "")


def first_line(statement: ast.stmt) -> int:
    """Where a statement begins, with its decorators."""
    return min(part.lineno for part in [statement, *getattr(statement, "decorator_list", [])])


def top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all nodes within it, except those inside functions and classes."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _SCOPES):
            pending += ast.iter_child_nodes(node)


def binds(*nodes: ast.AST) -> set[str]:
    """The names that these statements give a value."""
    return set().union(*map(_binds, nodes))


@lru_cache(maxsize=4096)
def _binds(statement: ast.AST) -> set[str]:
    names = set()
    for node in top_level(statement):
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.split(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def changes(statement: ast.stmt) -> set[str]:
    """The names whose objects a statement may change: `x[0] = 1`, `x.y = 1`, `x.append(1)`."""
    names = set()
    for node in top_level(statement):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            node = node.value.func
        elif not isinstance(getattr(node, "ctx", None), ast.Store):
            continue
        while isinstance(node, (ast.Attribute, ast.Subscript)):
            if isinstance(node := node.value, ast.Name):
                names.add(node.id)
    return names


@lru_cache(maxsize=512)
def defined(source: str) -> frozenset[str]:
    """The top-level names of a cell."""
    return frozenset(binds(*statements(source)))


def reads(*nodes: ast.stmt) -> set[str]:
    """The global names that these statements use, inside their functions too."""
    return set().union(*map(_reads, nodes))


@lru_cache(maxsize=1024)
def _reads(statement: ast.stmt) -> set[str]:
    try:
        return _globals_in(ast.unparse(statement))
    except (SyntaxError, ValueError, RecursionError):
        return set()


def gather(
    names: Iterable[str],
    setters: Callable[[str], Iterable[_Part]],
    uses: Callable[[_Part], Iterable[str]],
) -> set[_Part]:
    """The parts of a program that set these names, then those that set what they use, and so on."""
    found, seen, pending = set[_Part](), set[str](), list(names)
    for name in pending:
        if name not in seen:
            seen.add(name)
            new = set(setters(name)) - found
            found |= new
            pending += [word for part in new for word in uses(part)]
    return found


def setting_up(body: list[ast.stmt], names: set[str], given: set[str]) -> list[ast.stmt]:
    """The statements that set or change these names and what they use, unless that is `given`."""
    sets = {node: binds(node) | changes(node) for node in body}
    if all(sets[node] & names or sets[node] <= given for node in body):  # no need to read them
        return [node for node in body if sets[node] & names]
    found = gather(
        names, lambda name: (n for n in body if name in sets[n]), lambda n: reads(n) - given
    )
    return [node for node in body if node in found]


@lru_cache(maxsize=512)
def used(source: str) -> frozenset[str]:
    """The global names that a cell uses."""
    body = statements(source)
    try:
        return frozenset(_globals_in(source) if body else ())
    except (SyntaxError, ValueError, RecursionError):  # a magic, or an `await`
        return frozenset(reads(*body))


def _globals_in(python: str) -> set[str]:
    with warnings.catch_warnings(action="ignore"):
        tables = [symtable.symtable(python, "cell", "exec")]
    names = set()
    for table in tables:
        tables += table.get_children()
        read = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_referenced()}
        # In a class, `SIZE = SIZE` reads the global. `is_global` is wrong in a function named top.
        names |= read & set(table.get_globals()) if isinstance(table, symtable.Function) else read
    # Python 3.14 adds names of its own for annotations, such as ".format".
    return set(filter(str.isidentifier, names)) - {"__classdict__", "__conditional_annotations__"}


@lru_cache(maxsize=512)
def modules_in(source: str) -> tuple[str, ...]:
    """The modules that a cell loads with `from card import ...` or `%run card.py`."""
    return tuple(_MODULE.findall(source))
