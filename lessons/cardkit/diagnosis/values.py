"""Slips that give a value of the wrong type: text for a number, a number for a text or a range."""

import ast

from cardkit.diagnosis import quiet, tree
from cardkit.diagnosis.crash import UNKNOWN, Crash
from cardkit.diagnosis.tree import Found, blame, every, parent

TEXT_FOR_NUMBER = (
    r"'str' and '(int|float)'|'(int|float)' and 'str'|'str' object cannot be interpreted"
    r"|non-int of type 'str'|indices must be .*not str|concatenate str \(not \"int\"\)"
)


def text_as_number(crash: Crash) -> Found:
    if not crash.says(TypeError, TEXT_FOR_NUMBER) or not crash.own:
        return
    for spot in crash.own:
        innermost = spot is crash.own[0]
        statement = spot.node if innermost else tree.around(spot.node, ast.stmt) or spot.node
        function = tree.around(spot.node, ast.FunctionDef) or tree.root(spot.node)
        for name in every(statement, ast.Name):
            value = spot.peek(name)
            if type(value) is str and (innermost or value.strip().isdigit()):
                yield from quiet.typed_text(function, name.id)
                yield from _returned_text(crash, function, name.id)


def _returned_text(crash: Crash, function: ast.AST, name: str) -> Found:
    """The variable comes from a function that returns what was typed."""
    values = (getattr(parent(target), "value", None) for target in tree.named(function, name))
    called = {tree.last_word(value.func) for value in values if isinstance(value, ast.Call)}
    for asker in (f for f in crash.program.every(ast.FunctionDef) if f.name in called):
        for result in every(asker, ast.Return):
            yield from quiet.typed_text(asker, tree.last_word(result.value or result))


def number_in_text(crash: Crash) -> Found:
    node, kind = crash.at.node, "`str(...)` is missing"
    if not (crash.at.own and isinstance(node, ast.BinOp | ast.AugAssign) and _builds_text(node)):
        return
    part = None
    if crash.says(TypeError, r'only concatenate str \(not "(?!NoneType|list)'):
        part = node.right if isinstance(node, ast.BinOp) else node.value
    elif crash.says(TypeError, r"for \+: '(?!NoneType)\w+' and 'str'"):
        part = getattr(node, "left", None)
    if part and not isinstance(part, ast.Constant):
        why = f"`+` joins text only to text, and `{tree.text(part)}` is not text. Use `str(...)`."
        yield blame(part, kind, why, tree.wrap(part, "str(", ")"))


def _builds_text(node: ast.AST) -> bool:
    """Whether a sum is meant to give text. Otherwise it is the text that is wrong in it."""
    function = tree.around(node, ast.FunctionDef)
    statement = node if isinstance(node, ast.stmt) else tree.around(node, ast.stmt) or node
    literal = any(type(part.value) is str for part in every(statement, ast.Constant))
    return literal or bool(function and function.name in ("__str__", "__repr__"))


def loop_over_number(crash: Crash) -> Found:
    if crash.says(TypeError, "'int' object is not iterable") and crash.at.own and crash.at.node:
        holders = [crash.at.node, parent(crash.at.node)]
        loops = [loop for n in holders for loop in getattr(n, "generators", [n])]
        for over in (loop.iter for loop in loops if hasattr(loop, "iter")):
            value = crash.at.peek(over)
            if type(value) is int or (value is UNKNOWN and tree.text(over).startswith("len(")):
                why = f"`for` cannot go through a number. Write `range({tree.text(over)})`."
                yield blame(over, "`range(...)` is missing", why, tree.wrap(over, "range(", ")"))
