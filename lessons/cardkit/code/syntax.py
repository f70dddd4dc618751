"""Reads a cell's code without running it."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType

from IPython.core.inputtransformer2 import TransformerManager

LONGEST_CELL = 200_000
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
_SCOPES = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


@lru_cache(maxsize=512)
def parse(source: str) -> ast.Module:
    """A cell's syntax tree, with IPython's magics turned into Python. Raises SyntaxError."""
    if len(source) > LONGEST_CELL:
        raise SyntaxError(f"the cell is longer than the limit of {LONGEST_CELL:,} characters")
    source = re.sub(r"\A(\s*)%%(time|capture)\b.*", r"\1", source)  # these only wrap plain code
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            try:
                return ast.parse(source)
            except SyntaxError:
                blank_lines = re.match(r"(?:[ \t]*\n)*", source)
                python = TransformerManager().transform_cell(source)
                return ast.parse((blank_lines[0] if blank_lines else "") + python)
        except (ValueError, RecursionError, MemoryError, RuntimeError) as error:
            raise SyntaxError(f"Python cannot read this cell: {error}") from None


@lru_cache(maxsize=1024)  # text cells too, which are the slowest to rule out
def statements(source: str) -> list[ast.stmt]:
    """A cell's top-level statements; none if it is not Python."""
    try:
        return parse(source).body
    except SyntaxError:
        return []


def compiled(statement: ast.stmt, cell: list[ast.stmt], filename: str) -> CodeType:
    """One of a cell's statements, ready to run without the others."""
    future = [node for node in cell if getattr(node, "module", "") == "__future__"]
    return compile(ast.Module([*future, statement], []), filename, "exec")


def top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all within it, but for the insides of functions and classes."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _SCOPES):
            pending += ast.iter_child_nodes(node)


def binds(*nodes: ast.AST) -> set[str]:
    """The names that these statements give a value."""
    names = set()
    for node in (inner for outer in nodes for inner in top_level(outer)):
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
    try:
        tables = [symtable.symtable(ast.unparse(ast.Module(list(nodes), [])), "cell", "exec")]
    except (SyntaxError, ValueError, RecursionError):
        return set()
    names = set()
    for table in tables:
        tables += table.get_children()
        names |= {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
        if table.get_type() == "class":  # `SIZE = SIZE` in a class reads the global
            names |= {s.get_name() for s in table.get_symbols() if s.is_referenced()}
    return names
