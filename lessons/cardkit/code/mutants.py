"""Small automatic changes to an answer, which good tests should notice."""

import ast
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from cardkit.code.syntax import plain_tree

# What an operator is written as, and what it becomes.
OPPOSITES: dict[type, tuple[str, str]] = {
    ast.Eq: ("==", "!="),
    ast.NotEq: ("!=", "=="),
    ast.Lt: ("<", ">="),
    ast.LtE: ("<=", ">"),
    ast.Gt: (">", "<="),
    ast.GtE: (">=", "<"),
    ast.In: ("in", "not in"),
    ast.NotIn: (r"not\s+in", "in"),
    ast.Is: ("is", "is not"),
    ast.IsNot: (r"is\s+not", "is"),
}
BOUNDARIES: dict[type, tuple[str, str]] = {
    ast.Lt: ("<", "<="),
    ast.LtE: ("<=", "<"),
    ast.Gt: (">", ">="),
    ast.GtE: (">=", ">"),
}
OPERATORS: dict[type, tuple[str, str]] = {
    ast.Add: (r"\+", "-"),
    ast.Sub: ("-", "+"),
    ast.Mult: (r"\*", "//"),
    ast.Pow: (r"\*\*", "*"),
    ast.Div: ("/", "*"),
    ast.FloorDiv: ("//", "*"),
    ast.Mod: ("%", "//"),
    ast.And: ("and", "or"),
    ast.Or: ("or", "and"),
}
FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any"}
STATEMENTS = (ast.Expr, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Delete, ast.Assert)
JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)

Edit = tuple[str, int, int, str]  # its kind, the bytes that it replaces, and their replacement


@dataclass(frozen=True)
class Change:
    """Describes a change by its text, so that edits elsewhere in the cell do not affect it."""

    cell: str
    within: str  # the class or function, or ""
    old: str  # the lines that change, joined and without indentation
    new: str
    nth: int = 1  # tells apart changes that read the same


@dataclass(frozen=True)
class Mutant:
    change: Change
    kind: str
    source: str = field(repr=False)  # the whole cell, changed


def mutants(cell: str, source: str) -> list[Mutant]:
    """Each distinct change to the cell, from top to bottom. SyntaxError if it is not Python."""
    text = _Text(source)
    tree = _parse(source)
    edits = [(edit, within) for node, within in _walk(tree) for edit in _edits(node, text)]
    programs, namesakes, found = {ast.dump(tree)}, Counter[tuple[str, str, str]](), []
    for (kind, start, end, replacement), within in sorted(edits, key=lambda pair: pair[0][1]):
        before, after = text.data[:start].decode(), text.data[end:].decode()
        changed = before + replacement + after
        try:
            program = ast.dump(_parse(changed))
        except SyntaxError:
            continue
        if program not in programs:
            programs.add(program)
            left, right = before.rpartition("\n")[2], after.partition("\n")[0]
            middles = text.data[start:end].decode(), replacement
            old, new = (re.sub(r"\s*\n\s*", " ", left + m + right).strip() for m in middles)
            namesakes[within, old, new] += 1
            change = Change(cell, within, old, new, namesakes[within, old, new])
            found.append(Mutant(change, kind, changed))
    return found


def _parse(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        try:
            return plain_tree(source)
        except SyntaxError:  # IPython's %magics and !commands
            return plain_tree(re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", source))


class _Text:
    """A cell as bytes, because the syntax tree counts columns in bytes."""

    def __init__(self, source: str) -> None:
        self.data = source.encode()
        self._lines = [0, *(found.end() for found in re.finditer(b"\r\n?|\n", self.data))]

    def start(self, node: ast.expr | ast.stmt) -> int:
        return self._lines[node.lineno - 1] + node.col_offset

    def end(self, node: ast.expr | ast.stmt) -> int:
        return self._lines[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)

    def of(self, node: ast.expr) -> str:
        return self.data[self.start(node) : self.end(node)].decode(errors="replace")

    def replace(self, kind: str, node: ast.expr | ast.stmt, new: str) -> Iterator[Edit]:
        # Python 3.11 misplaces the expressions within an f-string of several lines.
        if isinstance(node, ast.stmt) or self._holds(node):
            yield kind, self.start(node), self.end(node), new

    def swap(
        self, kind: str, left: ast.expr, right: ast.expr, change: tuple[str, str] | None
    ) -> Iterator[Edit]:
        """Change the operator between two operands."""
        if change and self._holds(left) and self._holds(right):
            gap = re.compile(rb"(?:[\s()\\]|#.*\n)*(%b)" % change[0].encode())
            if found := gap.match(self.data, self.end(left), self.start(right)):
                yield kind, *found.span(1), change[1]

    def _holds(self, node: ast.expr) -> bool:
        try:
            # In a list, since a lone string would be written back as a docstring.
            return ast.unparse(_parse(f"[({self.of(node)})]")) == ast.unparse(ast.List([node]))
        except SyntaxError:
            return False


def _walk(node: ast.AST, within: str = "") -> Iterator[tuple[ast.AST, str]]:
    """Each node that does something, with the name of its class or function."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # a docstring, or ...
    if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
        within = f"{within}.{node.name}".lstrip(".")
    yield node, within
    idle = [getattr(node, name, None) for name in ("annotation", "returns")]
    for child in ast.iter_child_nodes(node):
        wording = isinstance(node, ast.JoinedStr) and isinstance(child, ast.Constant)
        if child not in idle and not wording:
            yield from _walk(child, within)


def _edits(node: ast.AST, text: _Text) -> Iterator[Edit]:
    if isinstance(node, STATEMENTS + JUMPS):
        yield from text.replace("dropped statement", node, "pass")
    match node:
        case ast.Compare(left, operators, others):
            for operator, (a, b) in zip(operators, pairwise([left, *others]), strict=True):
                yield from text.swap("comparison", a, b, OPPOSITES.get(type(operator)))
                yield from text.swap("boundary", a, b, BOUNDARIES.get(type(operator)))
        case ast.BinOp(left, op, right) | ast.AugAssign(left, op, right):
            yield from text.swap("operator", left, right, OPERATORS.get(type(op)))
        case ast.BoolOp(logic, values):
            for a, b in pairwise(values):
                yield from text.swap("operator", a, b, OPERATORS[type(logic)])
        case ast.Call(ast.Name(name) as function) if name in FUNCTIONS:
            yield from text.replace("operator", function, FUNCTIONS[name])
        case ast.UnaryOp(ast.USub()):
            yield from text.replace("operator", node, text.of(node)[1:])
        case ast.UnaryOp(ast.Not()):
            yield from text.replace("negated condition", node, text.of(node)[3:].lstrip())
        case ast.Constant(bool(truth)):
            yield from text.replace("constant", node, str(not truth))
        case ast.Constant(int(number) | float(number)):
            for other in (number + 1, number - 1):
                yield from text.replace("constant", node, str(other))
        case ast.Constant(str(word)) if word.split() == [word]:
            quote = text.of(node)[-1:]
            yield from text.replace("constant", node, f"{quote}XX{quote}")
        case ast.If(test) | ast.While(test) | ast.IfExp(test):
            yield from _negation(test, text)
        case ast.comprehension(ifs=tests):
            for test in tests:
                yield from _negation(test, text)


def _negation(test: ast.expr, text: _Text) -> Iterator[Edit]:
    match test:
        case ast.Compare(ops=[_]) | ast.UnaryOp(ast.Not()) | ast.Constant():
            pass  # another kind of change negates it already
        case _:
            yield from text.replace("negated condition", test, f"not ({text.of(test)})")
