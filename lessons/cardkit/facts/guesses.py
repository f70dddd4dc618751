"""Small changes that are worth a try. A line is named only if the whole check passes with one."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations

from cardkit.code.syntax import binds
from cardkit.diagnosis import Diagnosis, tree
from cardkit.diagnosis.program import stored
from cardkit.diagnosis.tree import Change, Found, blame, every, last_word, parent
from cardkit.facts.origins import WRONG_TEXT
from cardkit.facts.scene import Scene

Changes = Iterator[tuple[str, list[Change]]]  # each with the part to look at

_OTHER_SIGNS = {"<": ["<=", ">"], "<=": ["<", ">="], ">": [">=", "<"], ">=": [">", "<="]}
_OTHER_SIGNS |= {"is": ["=="], "==": ["!="], "!=": ["=="], "and": ["or"], "or": ["and"]}
_OTHER_CALLS = {
    r"\.pop\(\)$": ".pop(0)",
    r"\.pop\(0\)$": ".pop()",
    r"\.insert\(0, *": ".append(",
    r"^min\(": "max(",
    r"^max\(": "min(",
    r", *reverse=True": "",
    r"^(sorted\((?!.*reverse).*)\)$": r"\1, reverse=True)",
}


def guesses(scene: Scene, lead: Diagnosis | None) -> Found:
    """The likeliest first. If `lead` already names a line, only changes that could explain it."""
    if scene.crash and not scene.wanted.error:
        yield from _behind_a_refusal(scene)
    if scene.error or (lead and lead.kind != WRONG_TEXT):  # which may come of a wrong index
        return
    ran = [scene.statement(m.call) for m in reversed(scene.run.moments) if m.call.cell]
    lines = dict.fromkeys([*filter(None, ran), *scene.ran(ast.stmt)])
    own = [line for line in lines if not binds([line, *tree.ancestors(line)][-2]) & scene.loaded]
    nodes = [node for line in own for node in every(line, ast.expr) if _belongs(node, line)]
    changes: list[tuple[ast.AST, tuple[str, list[Change]]]]
    if lead:
        changes = [(node, change) for node in nodes for change in _other_variables(node)]
    else:
        for call in [*nodes, *_constants(nodes)]:
            yield from _longer(call)
        nodes.sort(key=lambda node: not isinstance(node, ast.Call))
        changes = [(line, change) for line in own for change in _of_statement(line)]
        for way in (_changes, _offsets, _other_variables):
            changes += [(node, change) for node in nodes for change in way(node)]
    for node, (part, fix) in changes:
        why = f"look at `{part}`. With one small change there, this check passes."
        yield blame(node, "A detail is wrong", why, fix)


def _constants(nodes: list[ast.expr]) -> list[ast.expr]:
    """The values of the constants that these use."""
    used = {word for word in map(last_word, nodes) if word.isupper()}
    lines = (n for cell in dict.fromkeys(map(tree.root, nodes)) for n in every(cell, ast.Assign))
    return [line.value for line in lines if binds(line) & used]


def _belongs(node: ast.expr, line: ast.stmt) -> bool:
    """Whether the node is directly in this statement, and that is not an `if` that only raises."""
    is_guard = isinstance(line, ast.If) and isinstance(line.body[-1], ast.Raise)
    return tree.around(node, ast.stmt) is line and not is_guard


def _of_statement(line: ast.stmt) -> Changes:
    match line:
        case ast.For(body=[ast.For() as inner]):
            yield "for", _swap(line.target, inner.target) + _swap(line.iter, inner.iter)
        case ast.Assign([ast.Attribute()], ast.Name(name) as value):
            method = tree.method_around(line)
            if method and name in tree.parameters(method) and name.endswith("s"):
                yield name, tree.wrap(value, "list(", ")")
        case ast.Assign([ast.Attribute() as target], ast.List([item])):
            yield "=", [tree.put(line, f"{tree.text(target)}.append({tree.text(item)})")]


def _swap(one: ast.AST, other: ast.AST) -> list[Change]:
    return [tree.put(one, tree.text(other)), tree.put(other, tree.text(one))]


def _changes(node: ast.expr) -> Changes:
    match node:
        case ast.ListComp(_, [outer, inner]) | ast.GeneratorExp(_, [outer, inner]):
            yield "for", _swap(outer.target, inner.target) + _swap(outer.iter, inner.iter)
        case ast.BinOp(left, ast.Add(), right) if ast.List in (type(left), type(right)):
            yield "+", _swap(left, right)
    if isinstance(node, ast.Call) and not isinstance(getattr(node.func, "value", 0), ast.Call):
        for pattern, other in _OTHER_CALLS.items():
            if re.search(pattern, text := tree.text(node)):
                yield last_word(node.func), [tree.put(node, re.sub(pattern, other, text, count=1))]
    sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
    sides = node.values if isinstance(node, ast.BoolOp) else sides
    for left, right in zip(sides, sides[1:], strict=False):
        between = tree.root(node).source[tree.end(left) : tree.start(right)]
        for other in _OTHER_SIGNS.get(between.strip(), ()):
            yield between.strip(), [(tree.end(left), tree.start(right), f" {other} ")]


def _offsets(node: ast.expr) -> Changes:
    """A difference, an index or a slice that is off by one."""
    match node:
        case ast.Compare(ast.BinOp(op=ast.Sub()), [ast.Eq()], [limit]) | ast.Subscript(
            _, ast.BinOp() as limit
        ):
            for sign in "-+":
                yield tree.text(limit), tree.wrap(limit, "", f" {sign} 1")
        case ast.Slice(lower, upper):
            for end in filter(None, (upper, lower)):
                for sign in "+-":
                    yield tree.text(node), tree.wrap(end, "", f" {sign} 1")


def _other_variables(node: ast.expr) -> Changes:
    """`name` for `value`, or an index that is another of the object's variables."""
    if isinstance(node, ast.Attribute) and node.attr in ("name", "value"):
        yield node.attr, [tree.rename(node, "name" if node.attr == "value" else "value")]
    elif isinstance(node, ast.Attribute) and getattr(parent(node), "slice", None) is node:
        owner = tree.around(node, ast.ClassDef)
        for other in sorted(stored(owner) - {node.attr}) if owner else ():
            yield node.attr, [tree.rename(node, other)]


def _longer(call: ast.expr) -> Found:
    if isinstance(call, ast.Call) and last_word(call.func) == "range" and 0 < len(call.args) < 3:
        why = f"this `range` stopped before `{tree.text(call.args[-1])}`, one number too early."
        yield blame(call, "A range is too short", why, tree.wrap(call.args[-1], "", " + 1"))


def _behind_a_refusal(scene: Scene) -> Found:
    method = scene.function(scene.crash.call) if scene.crash else None
    if not method or method.name not in ("__init__", "__post_init__"):
        return
    fields = [line for line in parent(method).body if isinstance(line, ast.AnnAssign)]
    for one, other in combinations([*method.args.args[1:]] or fields, 2):
        first, second = (re.split(r"\W", tree.text(node))[0] for node in (other, one))
        why = f"the check gives `{first}` before `{second}`. Here they are the other way round."
        yield blame(one, "Parameters are in the wrong order", why, _swap(one, other))
    used = set(map(last_word, every(method, ast.expr)))
    for line in parent(method).body:
        for call in every(line, ast.Call) if binds(line) & used else ():
            yield from _longer(call)
