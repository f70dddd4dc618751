"""The small changes that undo the commonest faults in a line, each with how likely it is."""

import ast
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

from cardkit.diagnosis import tree
from cardkit.diagnosis.tree import Change, every, last_word, parent, put, text
from cardkit.facts.results import IN_PLACE

# The likelier comes first.
_SIGNS = {"<": "<=,>", "<=": "<,>=", ">": ">=,<,==", ">=": ">,<=", "==": "!=", "!=": "=="}
_SIGNS |= {"is": "==,is not", "is not": "!=,is", "in": "not in", "not in": "in"}
_SIGNS |= {"and": "or", "or": "and", "+": "-", "-": "+", "/": "//", "//": "%", "%": "//"}
_SIGNS |= {"=": "+=", "+=": "=,-=", "-=": "+="}
_WORDS = {"min": "max", "any": "all", "upper": "lower", "name": "value", "keys": "values"}
_WORDS |= {"True": "False", "break": "continue"}
_WORDS |= {other: word for word, other in _WORDS.items()}
_ENDINGS = {
    r"\.pop\(\)$": ".pop(0)",
    r"\.pop\(0\)$": ".pop()",
    r"\[(0|-1)\]$": r".pop(\1)",
    r"\[-1\]$": "[0]",
    r"\[:-1\]$": "[1:]",
    r"\.insert\(0, *(.*)$": r".append(\1",
    r"\.append\((.*)$": r".insert(0, \1",
    r"\.append\((\w+s)\)$": r".extend(\1)",
    r"^((?:sorted|[\w.]+\.sort)\((?!.*reverse).*?),?\)$": r"\1, reverse=True)",
    r"^(enumerate\([^,]*)\)$": r"\1, 1)",
}


@dataclass(frozen=True)
class Guess:
    chance: float
    node: Any  # on the line to name
    part: str  # what to look at, in a sentence
    changes: list[Change]
    why: str = ""  # if there is more to say than where to look


def changes_of(line: Any) -> Iterator[Guess]:
    """For this statement, without those that it holds."""
    yield from _of_statement(line)
    blocks = [part for part in ast.iter_child_nodes(line) if isinstance(part, ast.stmt)]
    for node in every(line, ast.expr):
        if blocks and (node.lineno, node.col_offset) >= (blocks[0].lineno, blocks[0].col_offset):
            break
        if is_placed(node) and not tree.is_stored(node):
            for way in (_of_operation, _of_extra, _of_number, _of_name):
                yield from way(node)


def is_placed(node: ast.expr) -> bool:
    """Python 3.11 misplaces some parts of an f-string."""
    return not tree.around(node, ast.JoinedStr) or text(node) == ast.unparse(node)


def _each(chance: float, node: Any, part: str, others: Iterable[str]) -> Iterator[Guess]:
    """Other texts for the node, which share the chance."""
    for other in (others := list(others)):
        yield Guess(chance / len(others), node, f"`{part}`", [put(node, other)])


def _swap(one: ast.AST, other: ast.AST) -> list[Change]:
    return [put(one, text(other)), put(other, text(one))]


def _sign(chance: float, left: ast.expr, right: ast.expr) -> Iterator[Guess]:
    between = tree.root(left).source[tree.end(left) : tree.start(right)]
    sign, others = between.strip("() \n"), _SIGNS.get(between.strip("() \n"), "")
    for place, other in enumerate(filter(None, others.split(","))):
        change = tree.end(left), tree.start(right), between.replace(sign, f" {other} ")
        yield Guess(chance / (1 + place), right, f"`{sign}`", [change])


def _loops(outer: Any, inner: Any) -> Guess:
    changes = _swap(outer.target, inner.target) + _swap(outer.iter, inner.iter)
    return Guess(2, outer.target, "the order of the two loops", changes)


def _loops_around(line: ast.stmt) -> list[Any]:
    return [outer for outer in tree.ancestors(line) if isinstance(outer, ast.For | ast.While)]


def _variables(node: ast.AST) -> list[str]:
    """Those of the function around the node, its parameters last."""
    function = tree.around(node, ast.FunctionDef)
    return _variables_of(function) if function else []


@lru_cache(maxsize=64)
def _variables_of(function: ast.FunctionDef) -> list[str]:
    stored = [name.id for name in every(function, ast.Name) if tree.is_stored(name)]
    names = dict.fromkeys(stored + tree.parameters(function))
    return [name for name in names if name not in ("self", "cls", "_")]


@lru_cache(maxsize=64)
def _attributes(holder: ast.AST) -> dict[str, list[str]]:
    """The attributes that a class or cell reads or sets, by the text before their dot."""
    found = defaultdict(set)
    for node in every(holder, ast.Attribute):
        if not tree.is_called(node) and is_placed(node):
            found[text(node.value)].add(node.attr)
    return {value: sorted(names) for value, names in found.items()}


def _of_statement(line: Any) -> Iterator[Guess]:
    match line:
        case ast.For(body=[ast.For() as inner]):
            yield _loops(line, inner)
        case ast.Assign([ast.Attribute() as target], ast.List([item])):
            yield from _each(1.5, line, "=", [f"{text(target)}.append({text(item)})"])
        case ast.Assign([ast.Attribute()], ast.Name() | ast.Attribute() as value):
            yield from _each(1.2, value, text(value), [f"list({text(value)})"])
        case ast.Assign([target], value) if _loops_around(line):
            yield from _sign(0.4, target, value)
        case ast.AugAssign(target, _, value):
            yield from _sign(0.3, target, value)
        case ast.Break() | ast.Continue():
            yield from _each(0.8, line, text(line), [_WORDS[text(line)]])
            yield from _each(1, line, text(line), [f"return {n}" for n in _variables(line)])
        case ast.Expr(ast.Call(callee)) if last_word(callee) not in IN_PLACE:
            why = f"this line drops what `{last_word(callee)}` returns."
            keepers = ["return ", *(f"{name} = " for name in _variables(line))]
            for place, keeper in enumerate(keepers):
                yield Guess(0.4 / (1 + place), line, "", tree.wrap(line, keeper), why)
        case ast.Return(ast.Constant(False)) if tree.method_around(line):
            yield from _each(1, line, "False", ["return NotImplemented"])
        case ast.If():
            word = "elif" if text(line).startswith("elif") else "if"
            for other in ["if"] if word == "elif" else ["elif", "while"]:
                yield Guess(0.05, line, f"`{word}`", [tree.rename(line, other)])
    if tree.around(line, ast.FunctionDef):
        yield from _moves(line)


def _moves(line: Any) -> Iterator[Guess]:
    """The line belongs in another block, at another place, or nowhere."""
    holder, indented = parent(line), "how far this line is indented"
    block = next(b for _, b in ast.iter_fields(holder) if type(b) is list and line in b)
    above = block[block.index(line) - 1] if line is not block[0] else None
    is_last = holder.end_lineno == line.end_lineno and not text(line).startswith("elif")
    if above and is_last and isinstance(holder, ast.If | ast.For | ast.While):
        yield Guess(1, line, indented, tree.moved([line], tree.margin(holder)))
    if isinstance(above, ast.If | ast.For | ast.While) and not isinstance(line, ast.Return):
        yield Guess(0.25, line, indented, tree.moved([line], tree.margin(above.body[0])))
    if isinstance(line, ast.Assign) and isinstance(line.value, ast.Constant | ast.List):
        gone = put(line, "pass")
        if isinstance(holder, ast.For | ast.While):
            yield Guess(1, line, "where this line is", [gone, tree.above(holder, text(line))])
        for loop in (n for n in block[block.index(line) :] if isinstance(n, ast.For | ast.While)):
            yield Guess(0.15, line, "where this line is", [tree.above(loop.body[0], text(line))])
    if above and not _is_docstring(above) and not isinstance(line, ast.Return | ast.Raise):
        one, other = (line, "the block above") if hasattr(above, "body") else (above, "the next")
        yield Guess(0.15, one, f"the order of this line and {other}", _swap(above, line))
    if isinstance(line, ast.Expr | ast.AugAssign | ast.Break) and not _is_docstring(line):
        yield Guess(0.4, line, "", [put(line, "pass")], "without this line, this check passes.")


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


def _of_operation(node: ast.expr) -> Iterator[Guess]:
    match node:
        case ast.Compare(left, _, rest):
            for one, other in pairwise([left, *rest]):
                yield from _sign(1, one, other)
        case ast.BoolOp(_, [left, right, *_]):
            yield from _sign(0.8, left, right)
        case ast.BinOp(left, op, right):
            yield from _sign(0.1, left, right)
            if isinstance(op, ast.Sub) or ast.List in (type(left), type(right)):
                yield Guess(0.5, node, f"the order in `{text(node)}`", _swap(left, right))
        case ast.UnaryOp(ast.Not()):
            yield from _each(0.3, node, "not", [text(node)[3:]])
        case ast.ListComp(_, [outer, inner]) | ast.GeneratorExp(_, [outer, inner]):
            yield _loops(outer, inner)
        case ast.Call(_, [one, other]) | ast.Tuple([one, other]):
            if last_word(getattr(node, "func", node)) not in ("range", "isinstance"):
                yield Guess(0.25, node, f"the order in `{text(node)}`", _swap(one, other))
        case ast.Call(ast.Name("list" | "tuple" as name), [value]):
            orders = [f"{name}(sorted({text(value)}{how}))" for how in ("", ", reverse=True")]
            yield from _each(0.2, node, name, orders)
        case ast.Call(ast.Name(name), []) if name[0].isupper():
            yield from _each(1.5, node, text(node), _variables(node))
        case ast.Slice(ast.Name(first), ast.expr() as last) if not tree.named(last, first):
            yield from _each(2, last, text(node), [f"{first} + {text(last)}"])
    if isinstance(node, ast.Call | ast.Subscript):
        ends = {re.sub(old, new, text(node)) for old, new in _ENDINGS.items()} - {text(node)}
        others = sorted(other.replace("(, ", "(") for other in ends)
        word = last_word(node.func) if isinstance(node, ast.Call) else text(node)
        yield from _each(0.6 if word == "append" else 2, node, word, others)
    tests = [getattr(parent(node), "test", None), *getattr(parent(node), "ifs", ())]
    if node in tests and isinstance(node, ast.Call | ast.Name | ast.Attribute):
        yield from _each(0.7, node, text(node), [f"not {text(node)}"])


def _of_extra(node: ast.expr) -> Iterator[Guess]:
    """The expression does one thing too many, and a part of it is all that is needed."""
    parts: list[ast.expr] = []
    match node if not isinstance(parent(node), ast.Expr) and not tree.is_called(node) else None:
        case ast.Call(ast.Attribute(value), []) | ast.Subscript(value) | ast.Attribute(value):
            parts = [] if last_word(value) == "self" or last_word(value)[:1].isupper() else [value]
        case ast.Call(ast.Name(name), [value, *_]) if name not in ("range", "isinstance"):
            parts = [value]
        case ast.BoolOp(_, parts):
            pass
        case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
            parts = [part for part in (left, right) if not isinstance(part, ast.Constant)]
    if others := [f"({text(part)})" for part in parts if is_placed(part)]:
        yield from _each(0.5, node, textwrap.shorten(text(node), 50, placeholder=" ..."), others)


def _of_number(node: ast.expr) -> Iterator[Guess]:
    """A number, a limit or an index that is off by one."""
    holder = parent(node)
    in_range = isinstance(holder, ast.Call) and last_word(holder.func) == "range"
    is_index = node is getattr(holder, "slice", None) or isinstance(holder, ast.Slice)
    is_equal = isinstance(holder, ast.Compare) and isinstance(holder.ops[0], ast.Eq | ast.NotEq)
    if in_range and node in holder.args[:2][-1:]:
        why = f"this `range` stopped before `{text(node)}`, one number too early."
        yield Guess(1, node, "", tree.wrap(node, "", " + 1"), why)
        yield from _each(0.25, node, text(node), [f"{text(node)} - 1"])
    elif isinstance(node, ast.Constant):
        if type(node.value) is int:
            part = text(holder if isinstance(holder, ast.BinOp) else node)
            yield from _each(0.5, node, part, [str(node.value - 1), str(node.value + 1)])
    elif not isinstance(node, ast.Slice) and (is_index or is_equal and last_word(node).isupper()):
        yield from _each(0.6, node, text(node), [f"{text(node)} {sign} 1" for sign in "-+"])


def _of_name(node: ast.expr) -> Iterator[Guess]:
    """One word for another: its opposite, another variable, or an attribute of the same one."""
    word, function = last_word(node) or text(node), tree.around(node, ast.FunctionDef)
    if word in _WORDS:
        yield Guess(0.7, node, f"`{word}`", [tree.rename(node, _WORDS[word])])
    if not function or tree.is_called(node):
        return
    near = _attributes(parent(function))
    if isinstance(node, ast.Attribute):
        value = text(node.value)
        same = [n for n in near.get(value, ()) if n.isupper() == word.isupper() and n != word]
        chance = 0.25 if word.isupper() else 0.6
        yield from _each(chance, node, word, [f"{value}.{name}" for name in same])
    elif isinstance(node, ast.Name) and word in (own := _variables(node)):
        yield from _each(0.15, node, word, [name for name in own if name != word])
        if not isinstance(parent(node), ast.Attribute):
            yield from _each(0.8, node, word, [f"{word}.{name}" for name in near.get(word, ())])
