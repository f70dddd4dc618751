"""Lines that ran and did something other than they seem to, and lines that never ran."""

import ast
import re
from itertools import pairwise

from cardkit.code.syntax import binds
from cardkit.diagnosis import tree
from cardkit.diagnosis.tree import Found, blame, every, last_word, parent
from cardkit.facts.scene import Scene
from cardkit.tracing.model import GIVEN


def replaced(scene: Scene) -> Found:
    """A second class or `def` of one name, where the check uses that name."""
    words = {last_word(node) for node in every(tree.read(scene.run.sources[GIVEN]), ast.expr)}
    called = {call.name.rpartition(".")[2] for m in scene.run.moments for call in m.calls}
    holders: list[ast.Module | ast.ClassDef] = [*scene.program.cells, *scene.program.classes]
    for holder in holders:
        seen: dict[str, ast.stmt] = {}
        for node in holder.body:
            if not isinstance(node, ast.FunctionDef | ast.ClassDef):
                continue
            earlier, seen[node.name] = seen.get(node.name), node
            uses_it = [*node.decorator_list, *getattr(node, "bases", [])]
            if not earlier or any(tree.named(part, node.name) for part in uses_it):
                continue
            owned = isinstance(holder, ast.ClassDef) and holder.name in words
            used = node.name in words | called or (owned and node.name == "__init__")
            if used and "overload" not in tree.root(node).source:
                word = "class" if isinstance(node, ast.ClassDef) else "def"
                why = f"this second `{word} {node.name}` replaced the one on line {earlier.lineno}."
                yield blame(node, "A definition is replaced", why)


def always_true(scene: Scene) -> Found:
    """`suit != 0 or 1`, and `THREE and TWO in sizes`"""

    def is_fixed(node: ast.expr) -> bool:
        return type(getattr(node, "value", None)) in (int, str) or last_word(node).isupper()

    for node in scene.ran(ast.BoolOp):
        parts = [part.values[0] if isinstance(part, ast.BoolOp) else part for part in node.values]
        for left, right in pairwise(parts):
            whole, bare = (left, right) if isinstance(left, ast.Compare) else (right, left)
            if not isinstance(whole, ast.Compare) or not is_fixed(bare):
                continue
            beside = whole.comparators[-1] if whole is left else whole.left
            if isinstance(bare, ast.Constant) or last_word(beside).isupper():
                word = "or" if isinstance(node.op, ast.Or) else "and"
                why = (
                    f"`{tree.text(bare)}` is not compared with anything here. "
                    f"Each side of `{word}` needs a whole comparison of its own."
                )
                yield blame(bare, "A comparison is incomplete", why)


def misassigned(scene: Scene) -> Found:
    """`count =+ 1`, and a swap in two steps."""
    for one, after in pairwise([*scene.ran(ast.Assign), None]):
        if one and (sign := re.match(r"[\w.]+ =([+-]) ", tree.text(one))):
            why = f"`={sign[1]}` replaced the value. To change it by so much, write `{sign[1]}=`."
            yield blame(one, "A sign is backwards", why)
        elif one and after and parent(one) is parent(after):
            left, right = tree.text(one.targets[0]), tree.text(one.value)
            if tree.text(after) == f"{right} = {left}":
                why = f"this line replaced `{left}`, so line {after.lineno} could not copy it back."
                yield blame(one, "A swap loses a value", why)


def out_of_reach(scene: Scene) -> Found:
    """A line with work to do, indented like the `raise` or `return` that ends a branch."""
    for guard in scene.ran(ast.If):
        for end, line in [*pairwise(guard.body), *pairwise(guard.orelse)]:
            value = getattr(line, "value", None) or ast.Constant(None)
            is_idle = (
                type(value) is ast.Constant or last_word(getattr(value, "func", value)) == "print"
            )
            is_idle &= isinstance(line, ast.Expr | ast.Return | ast.Pass | ast.Break | ast.Continue)
            if isinstance(end, ast.Raise | ast.Return | ast.Break | ast.Continue) and not is_idle:
                why = f"this line never ran. It is indented like the `{type(end).__name__.lower()}`"
                yield blame(
                    line, "A line never ran", why + " above it, and nothing runs after that."
                )


def cut_short(scene: Scene) -> Found:
    """A `return` with lines after it, or a loop that cannot go through all of its items."""
    for line in scene.ran(ast.Return):
        block = getattr(parent(line), "body", [])
        for rest in block[block.index(line) + 1 :][:1] if line in block else ():
            if not isinstance(rest, ast.Pass | ast.FunctionDef | ast.Raise | ast.Return):
                why = f"this `return` ended the call, so line {rest.lineno} never ran."
                yield blame(line, "A line never ran", why)
    for loop in scene.ran(ast.For):
        last, items = loop.body[-1], tree.text(loop.iter)
        if isinstance(last, ast.Return) and scene.has_run(last) and not every(loop, ast.Continue):
            why = f"this `return` is inside the loop of line {loop.lineno}, and ended it "
            yield blame(last, "A loop ends too early", why + "in its first round.")
        goes_on = not every(loop, ast.Break) and not every(loop, ast.Return)
        for call in every(loop, ast.Call) if goes_on else ():
            if tree.text(call.func) in (f"{items}.remove", f"{items}.pop") and scene.has_run(call):
                advice = "so the loop skipped items. Leave a list as it is during its loop."
                why = f"this line shortened `{items}` while line {loop.lineno} went through it, "
                yield blame(call, "A loop skips items", why + advice)


def overwritten(scene: Scene) -> Found:
    """`total = ...` in a loop, where `total` was started above the loop and is not read in it."""
    for loop in scene.ran(ast.For):
        above = [n for n in getattr(parent(loop), "body", []) if n.lineno < loop.lineno]
        started = binds(*(n for n in above if isinstance(n, ast.Assign) and _is_empty(n.value)))
        for line in (line for line in loop.body if isinstance(line, ast.Assign)):
            name = getattr(line.targets[0], "id", "")
            if name in started and len(tree.named(loop, name)) == 1 and scene.has_run(line):
                why = f"each round replaced `{name}` here, so only the last round counted."
                yield blame(line, "A loop overwrites its result", why)


def _is_empty(node: ast.expr) -> bool:
    return tree.text(node) in ("0", "[]", '""', "''")


def endless(scene: Scene) -> Found:
    if scene.ended or not scene.run.stopped or not scene.last:
        return
    places = (scene.statement(call) for call in scene.last[-1].calls if call.cell != GIVEN)
    loops = [n for at in places for n in [at, *tree.ancestors(at)] if isinstance(n, ast.While)]
    if len(loops) == 1:
        why = "this loop was still going round when we stopped it."
        yield blame(loops[0], "A loop does not end", why)
