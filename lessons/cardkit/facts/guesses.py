"""Small changes that are worth a try. A line is named only if the whole check passes with one."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations

from cardkit.code.syntax import binds
from cardkit.diagnosis import tree
from cardkit.diagnosis.tree import Change, Found, blame, every, last_word, parent
from cardkit.facts.scene import Scene

_OTHER_SIGNS = {"<": ["<=", ">"], "<=": ["<", ">="], ">": [">=", "<"], ">=": [">", "<="]}
_OTHER_SIGNS |= {"is": ["=="], "and": ["or"], "or": ["and"]}
_OTHER_CALLS = {
    r"\.pop\(\)$": ".pop(0)",
    r"\.pop\(0\)$": ".pop()",
    r"\.insert\(0, *": ".append(",
    r"^min\(": "max(",
    r"^max\(": "min(",
    r", *reverse=True": "",
    r"^(sorted\((?!.*reverse).*)\)$": r"\1, reverse=True)",
}


def guesses(scene: Scene, is_led: bool) -> Found:
    """The likeliest first. Where a fact leads to a line, only what may lie behind that line."""
    if scene.crash and not scene.wanted.error:
        yield from _behind_a_refusal(scene)
    if scene.error or is_led:
        return
    ran = [scene.statement(m.call) for m in reversed(scene.run.moments) if m.call.cell]
    lines = dict.fromkeys([*filter(None, ran), *scene.ran(ast.stmt)])
    own = [line for line in lines if not binds([line, *tree.ancestors(line)][-2]) & scene.loaded]
    nodes = [node for line in own for node in every(line, ast.expr) if _belongs(node, line)]
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        yield from _longer(call)
    for node in sorted(nodes, key=lambda node: not isinstance(node, ast.Call)):
        for part, change in _changes(node):
            why = f"look at `{part}`. With one small change there, this check passes."
            yield blame(node, "A detail is wrong", why, [change])


def _belongs(node: ast.expr, line: ast.stmt) -> bool:
    """Whether it is in this very statement, and that is more than a check of the arguments."""
    is_guard = isinstance(line, ast.If) and isinstance(line.body[-1], ast.Raise)
    return tree.around(node, ast.stmt) is line and not is_guard


def _changes(node: ast.expr) -> Iterator[tuple[str, Change]]:
    if isinstance(node, ast.Call) and not isinstance(getattr(node.func, "value", 0), ast.Call):
        for pattern, other in _OTHER_CALLS.items():
            if re.search(pattern, text := tree.text(node)):
                yield last_word(node.func), tree.put(node, re.sub(pattern, other, text, count=1))
    sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
    sides = node.values if isinstance(node, ast.BoolOp) else sides
    for left, right in zip(sides, sides[1:], strict=False):
        between = tree.root(node).source[tree.end(left) : tree.start(right)]
        for other in _OTHER_SIGNS.get(between.strip(), ()):
            yield between.strip(), (tree.end(left), tree.start(right), f" {other} ")


def _longer(call: ast.Call) -> Found:
    if last_word(call.func) == "range" and 0 < len(call.args) < 3:
        why = f"this `range` stopped before `{tree.text(call.args[-1])}`, one number too early."
        yield blame(call, "A range is too short", why, tree.wrap(call.args[-1], "", " + 1"))


def _behind_a_refusal(scene: Scene) -> Found:
    method = scene.function(scene.crash.call) if scene.crash else None
    if not method or method.name not in ("__init__", "__post_init__"):
        return
    for one, other in combinations(method.args.args[1:], 2):
        why = (
            f"the check gives `{other.arg}` before `{one.arg}`. Here they are the other way round."
        )
        fix = [tree.rename(one, other.arg), tree.rename(other, one.arg)]
        yield blame(method, "Parameters are in the wrong order", why, fix)
    used = set(map(last_word, every(method, ast.expr)))
    for line in parent(method).body:
        for call in every(line, ast.Call) if binds(line) & used else ():
            yield from _longer(call)
