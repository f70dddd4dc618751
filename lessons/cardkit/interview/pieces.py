"""A student's functions as text: how each is shown, and how well it suits an interview."""

import ast
import io
import random
import tokenize
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType

from cardkit.code.frames import STUDENTS, remember
from cardkit.code.syntax import first_line, plain_tree, statements

MOST_LINES = 36  # of code on one page
IDEAL_LINES = range(6, 14)
LOOPS = (ast.For, ast.While)
FORKS = (ast.If, ast.While, ast.IfExp)
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ClassDef)


@dataclass(frozen=True)
class Piece:
    """A function, or a method of a class at the top of a cell."""

    cell: str
    node: ast.FunctionDef  # with the cell's line numbers
    owner: ast.ClassDef | None = None

    @property
    def name(self) -> str:
        return f"{self.owner.name}.{self.node.name}" if self.owner else self.node.name

    @property
    def has_receiver(self) -> bool:
        """Whether its first parameter is `self` or `cls`."""
        is_static = "staticmethod" in map(ast.unparse, self.node.decorator_list)
        return (
            bool(self.owner and (self.node.args.posonlyargs or self.node.args.args))
            and not is_static
        )

    @property
    def is_getter(self) -> bool:
        """Whether it only returns the instance variable of its own name."""
        match [node for node in self.node.body if not _is_docstring(node)]:
            case [ast.Return(ast.Attribute(ast.Name(), name))]:
                return name.strip("_") == self.node.name.removeprefix("get_")
        return False

    @cached_property
    def text(self) -> str:
        """The function under its `class` line, without comments that would give answers away."""
        lines = _bare(self.cell, self.node)
        if self.owner:
            bases = ", ".join(map(ast.unparse, self.owner.bases))
            lines.insert(0, f"class {self.owner.name}{bases and f'({bases})'}:")
        return "\n".join(lines)

    @cached_property
    def shown(self) -> ast.FunctionDef:
        """The function with the line numbers of `text`. Raises SyntaxError."""
        nodes = ast.walk(plain_tree(self.text))
        return next(node for node in nodes if isinstance(node, ast.FunctionDef))

    def compiled(self, text: str) -> CodeType:
        """The function's code, from its `text` or a changed one."""
        code = compile(text, remember(text, STUDENTS), "exec")
        for name in self.name.split("."):
            code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)
        return code

    @cached_property
    def substance(self) -> int:
        """How many of three things it does: decide, repeat, and work a value out."""
        nodes = list(within(self.node))
        return (
            any(isinstance(n, FORKS) and not _only_refuses(n) for n in nodes)
            + any(isinstance(n, LOOPS) for n in nodes)
            + any(isinstance(n, ast.Assign | ast.AugAssign) and not only_copies(n) for n in nodes)
        )

    def promise(self, seed: str) -> float:
        """How well it suits an interview, by its text. The seed picks among the good ones."""
        size = len({n.lineno for n in within(self.node) if isinstance(n, ast.stmt | ast.expr)}) + 1
        distance = max(IDEAL_LINES.start - size, (size - IDEAL_LINES.stop) / 2, 0)
        return 2 * self.substance - distance + random.Random(f"{seed} {self.name}").uniform(0, 3)


@lru_cache(maxsize=64)
def pieces_in(cell: str) -> tuple[Piece, ...]:
    """The cell's functions and methods, apart from empty ones and generators."""
    found = []
    for top in statements(cell):
        owner = top if isinstance(top, ast.ClassDef) else None
        for node in owner.body if owner else [top]:
            if isinstance(node, ast.FunctionDef) and not all(map(_is_idle, node.body)):
                yields = any(isinstance(n, ast.Yield | ast.YieldFrom) for n in within(node))
                found += [] if yields else [Piece(cell, node, owner)]
    return tuple(found)


def ranked(cells: Iterable[str], seed: str, given: Iterable[str] = ()) -> list[Piece]:
    """The cells' functions, the most promising first, without those in the `given` cells."""
    ours = {ast.dump(piece.node) for cell in given for piece in pieces_in(cell)}
    pieces = (piece for cell in cells for piece in pieces_in(cell))
    own = [piece for piece in pieces if not ours or ast.dump(piece.node) not in ours]
    return sorted(own, key=lambda piece: -piece.promise(seed))


def within(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes in a function's body, except docstrings and the insides of other functions."""
    for child in node.body if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node):
        if not _is_docstring(child):
            yield child
            if not isinstance(child, _SCOPES):
                yield from within(child)


def only_copies(node: ast.stmt) -> bool:
    """Whether it assigns without calculating, as `total = 0` and `self.rank = rank` do."""
    if not isinstance(node, ast.Assign | ast.AnnAssign) or not node.value:
        return False
    plain = ast.Constant | ast.Name | ast.Attribute | ast.List | ast.Tuple | ast.Dict | ast.Load
    return all(isinstance(part, plain) for part in ast.walk(node.value))


def _only_refuses(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and isinstance(node.body[-1], ast.Raise)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_idle(node: ast.stmt) -> bool:
    unwritten = isinstance(node, ast.Raise) and "NotImplementedError" in ast.unparse(node)
    return unwritten or isinstance(node, ast.Pass) or _is_docstring(node)


def _bare(cell: str, function: ast.FunctionDef) -> list[str]:
    first = first_line(function)
    lines = dict(enumerate(cell.split("\n")[first - 1 : function.end_lineno], 1))
    text = "\n".join(lines.values()) + "\n"
    in_strings: set[int] = set()
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        row, column = token.start
        if token.type == tokenize.COMMENT:
            lines[row] = lines[row][:column].rstrip()
        in_strings.update(range(row + 1, token.end[0] + 1))
    opening, *rest = function.body
    if _is_docstring(opening) and rest and function.lineno < opening.lineno:
        for row in range(opening.lineno, min((opening.end_lineno or 0) + 1, rest[0].lineno)):
            del lines[row - first + 1]
    return [line for row, line in lines.items() if line.strip() or row in in_strings]
