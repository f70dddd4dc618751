"""Slips that give a value of the wrong type: text for a number, a method for its result."""

import ast

from cardkit.diagnosis import quiet, tree
from cardkit.diagnosis.crash import UNKNOWN, Crash
from cardkit.diagnosis.tree import Found, blame, every, parent

TEXT_FOR_NUMBER = (
    r"'str' and '(int|float)'|'(int|float)' and 'str'|'str' object cannot be interpreted"
    r"|non-int of type 'str'|indices must be .*not str|concatenate str \(not \"int\"\)"
)
CHANGE_IN_PLACE = {"shuffle", "sort", "reverse", "append", "extend", "insert", "remove"}


def _near(crash: Crash) -> list[ast.AST]:
    """The functions that were running, the innermost first, and then all the others."""
    running = [tree.around(spot.node, ast.FunctionDef) or spot.node for spot in crash.own]
    return list(dict.fromkeys([*running, *crash.program.every(ast.FunctionDef)]))


def not_called(crash: Crash) -> Found:
    """The error speaks of a method, where its result was wanted."""
    if crash.says(Exception, r"['<](bound |built-in |builtin_function_or_)?(method|function)\b"):
        for function in _near(crash):
            yield from quiet.uncalled(crash.program, function)


def text_as_number(crash: Crash) -> Found:
    if not crash.says(TypeError, TEXT_FOR_NUMBER) or not crash.own:
        return
    for spot in crash.own:
        statement = spot.node if spot is crash.own[0] else tree.around(spot.node, ast.stmt)
        function = tree.around(spot.node, ast.FunctionDef) or tree.root(spot.node)
        texts = {n.id for n in every(statement or spot.node, ast.Name) if type(spot.peek(n)) is str}
        for name in texts:
            if spot.peek(ast.Name(name)).strip().lstrip("-").isdigit() or spot is crash.own[0]:
                yield from quiet.typed_text(function, name)
        # It may come from a function that returns what was typed.
        for target in filter(tree.is_stored, every(function, ast.Name)):
            value = getattr(parent(target), "value", None)
            if target.id in texts and isinstance(value, ast.Call) and spot is crash.own[0]:
                for asker in crash.program.every(ast.FunctionDef):
                    if asker.name == tree.last_word(value.func):
                        for result in every(asker, ast.Return):
                            yield from quiet.typed_text(
                                asker, tree.last_word(result.value or result)
                            )


def number_in_text(crash: Crash) -> Found:
    node = crash.at.node
    if not crash.at.own:
        return
    joined = crash.says(TypeError, r'only concatenate str \(not "(\w+)"\)')
    leading = crash.says(TypeError, r"for \+: '(\w+)' and 'str'")
    found = joined or leading
    if (
        found
        and found[1] not in ("NoneType", "list")
        and isinstance(node, ast.BinOp | ast.AugAssign)
    ):
        left, right = (node.left, node.right) if isinstance(node, ast.BinOp) else (None, node.value)
        part = right if joined else left
        if part and not isinstance(part, ast.Constant):
            why = f"`+` joins text only to text, and `{tree.text(part)}` is none. Use `str(...)`."
            yield blame(part, "`str(...)` is missing", why, tree.wrap(part, "str(", ")"))
    elif (
        crash.says(TypeError, "expected str instance") and isinstance(node, ast.Call) and node.args
    ):
        why = "`join` takes only text. Turn each item into text first, with `str`."
        yield blame(node, "`str(...)` is missing", why)


def loop_over_number(crash: Crash) -> Found:
    if crash.says(TypeError, "'int' object is not iterable") and crash.at.own and crash.at.node:
        holders = [crash.at.node, parent(crash.at.node)]
        loops = [loop for n in holders for loop in getattr(n, "generators", [n])]
        for over in (loop.iter for loop in loops if hasattr(loop, "iter")):
            value = crash.at.peek(over)
            if type(value) is int or (value is UNKNOWN and tree.text(over).startswith("len(")):
                why = f"`for` cannot go through a number. Write `range({tree.text(over)})`."
                yield blame(over, "`range(...)` is missing", why, tree.wrap(over, "range(", ")"))


def nothing_returned(crash: Crash) -> Found:
    """These are faults in the thinking too, so they are named and no edit is offered."""
    if crash.says(TypeError, r"__str__ returned non-string \(type NoneType"):
        for method in crash.program.every(ast.FunctionDef):
            if method.name == "__str__" and not every(method, ast.Return):
                why = "`__str__` must return its text. This one returns nothing"
                why += ", and printing is not returning." if tree.named(method, "print") else "."
                yield blame(method, "`return` is missing", why)
    elif crash.says(Exception, "'NoneType'"):
        for node in crash.program.every(ast.Assign):
            name = tree.last_word(node.value.func) if isinstance(node.value, ast.Call) else ""
            own = any(
                f.name == name and every(f, ast.Return) for f in _near(crash) if hasattr(f, "name")
            )
            if name in CHANGE_IN_PLACE and not own:
                why = (
                    f"`{name}` changes the list in place and returns None, which this line stores."
                )
                yield blame(node, "None is stored", why)
