"""Slips in calling something: the brackets, `self`, and the order of the arguments."""

import ast
import builtins
import itertools
import re

from cardkit.diagnosis import members, quiet, tree
from cardkit.diagnosis.crash import UNKNOWN, Crash, is_class
from cardkit.diagnosis.program import is_property, methods
from cardkit.diagnosis.spelling import MISSPELT, nearest
from cardkit.diagnosis.tree import Found, blame, every, named, parent, rename

BRACKETS = "The wrong kind of brackets"
DECORATOR = "A decorator is missing"


def still_abstract(crash: Crash) -> Found:
    if found := crash.says(TypeError, r"abstract class (\w+) .* methods? '?(\w+)"):
        yield from members.absent(crash.program, found[1], found[2])
        for owner in crash.program.lineage(found[1])[:1]:
            own = {method.name: method for method in methods(owner)}
            for written in nearest(found[2], own):
                why = f"`{written}` should be `{found[2]}`."
                yield blame(own[written], MISSPELT, why, [rename(own[written], found[2])])


def wrong_arguments(crash: Crash) -> Found:
    call = crash.at.node if crash.at.own and isinstance(crash.at.node, ast.Call) else None
    if call and isinstance(crash.error, TypeError) and tree.text(call).startswith("super."):
        why = f"`super` needs parentheses: `super().{tree.last_word(call.func)}(...)`."
        yield blame(call, quiet.UNCALLED, why, tree.wrap(named(call, "super")[0], "", "()"))
    found = crash.says(TypeError, r"^([\w.]+)\(\) (takes|missing|got multiple|got an unexp)(.*)")
    function = found and crash.program.function(found[1])
    if not found or not function:
        return
    if found[2] == "got an unexp":
        yield from _keyword(function, found[3].split("'")[1], call)
    elif isinstance(parent(function), ast.ClassDef):
        if found[2] == "missing":
            yield from _too_few(crash, function, call, found[3])
        else:
            yield from _too_many(function, call)


def _keyword(function: ast.FunctionDef, given: str, call: ast.Call | None) -> Found:
    arguments = {argument.arg: argument for argument in every(function.args, ast.arg)}
    for meant in nearest(given, arguments):
        if call:
            fix = [rename(word, meant) for word in call.keywords if word.arg == given]
            yield blame(call, MISSPELT, f"`{given}` should be `{meant}`.", fix)
        else:
            fix = [rename(node, given) for node in [arguments[meant], *named(function, meant)]]
            yield blame(function, MISSPELT, f"`{meant}` should be `{given}`.", fix)


def _too_many(method: ast.FunctionDef, call: ast.Call | None) -> Found:
    first = next(iter(tree.parameters(method)), "")
    if first not in ("self", "cls") and "staticmethod" not in tree.decorators(method):
        if not nearest(first, ["self", "cls"]) and first != "this":
            yield members.lacks_self(method)
    elif call and call.args and tree.last_word(call.args[0]) == first:
        why = f"Python passes `{first}` by itself. Leave it out between the parentheses."
        following = [*call.args[1:], *call.keywords]
        right = tree.start(following[0]) if following else tree.end(call.args[0])
        yield blame(call, "`self` is passed twice", why, [(tree.start(call.args[0]), right, "")])


def _too_few(crash: Crash, method: ast.FunctionDef, call: ast.Call | None, which: str) -> Found:
    owner, first = parent(method), next(iter(tree.parameters(method)), "")
    if first in ("self", "cls") and "staticmethod" in tree.decorators(method):
        mark = next(m for m in method.decorator_list if tree.last_word(m) == "staticmethod")
        why = f"a static method gets no `{first}`, but `{method.name}` asks for one."
        yield blame(method, "A decorator is wrong", why, [tree.put(mark, "classmethod")])
        return
    target = getattr(crash.at.node, "func", None)
    left = target.value if isinstance(target, ast.Attribute) else None
    on_class = f"'{first}'" in which or (left is not None and is_class(crash.at.peek(left)))
    if method.decorator_list or not on_class or first not in ("self", "cls"):
        return
    if left and first == "self":
        yield from quiet.class_for_object(crash.program, owner.name, left)
    if call and left and first == "self":
        inside = tree.method_around(call)
        if method.name == "__init__":
            why = (
                f"called on the class, `{owner.name}.__init__` needs `self` as its first argument."
            )
            place = tree.end(call.func) + 1
            yield blame(call, "`self` is not passed", why, [(place, place, "self, ")])
        known = crash.at.frame.f_locals
        for name in (n for n in known if type(known[n]).__name__ == owner.name):
            if not inside or inside.name != "__init__" or name != "self":
                why = f"`{method.name}` works on one object. Call it on `{name}`, not on the class."
                yield blame(call, "A class is used as an object", why, [tree.put(left, name)])
    if first == "cls" or ("'self'" in which and not call):
        why = f"`{method.name}` is called on the class, so it needs the decorator `@classmethod`."
        if first == "self" and not named(method, "self"):
            why = why.removesuffix(".") + ", or `@staticmethod` and no `self`."
        yield blame(method, DECORATOR, why, [tree.above(method, "@classmethod")])


def not_callable(crash: Crash) -> Found:
    found, call = crash.says(TypeError, r"(\w+)' object is not callable"), crash.at.node
    if not found or not isinstance(call, ast.Call):
        return
    target, name = call.func, tree.last_word(call.func)
    getter = None
    if isinstance(target, ast.Attribute):
        thing = crash.at.peek(target.value)
        family = crash.program.lineage(type(thing).__name__)
        for owner in crash.program.classes if thing is UNKNOWN else family:
            yield from members.hidden_method(crash.program, owner, name)
            getter = getter or crash.program.method(owner.name, name)
    if not crash.at.own:
        if getter and is_property(getter):
            why = f"`{name}` is called with parentheses, so it must not be a `@property`."
            yield blame(getter.decorator_list[0], "A decorator is wrong", why)
        return
    scope = tree.around(call, ast.FunctionDef) or tree.root(call)
    opening = tree.end(target) + tree.root(call).source[tree.end(target) :].index("(")
    setter = next(filter(tree.is_stored, named(scope, name)), None)
    if isinstance(target, ast.Name) and hasattr(builtins, name):
        if setter:
            why = f"this variable hides Python's own `{name}`. Give it another name."
            fix = [rename(n, f"{name}_") for n in named(scope, name) if not tree.is_called(n)]
            yield blame(setter, "A variable hides a function", why, fix)
    elif isinstance(target, ast.Tuple | ast.Constant | ast.List):
        why = f"a comma is missing after `{tree.text(target)}`."
        yield blame(target, "A comma is missing", why, tree.wrap(target, "", ","))
    elif name and not call.args and not call.keywords and found[1] != "NoneType":
        if isinstance(target, ast.Attribute):
            why = f"`{name}` is a value, not a method. Leave out the `()` after it."
            same = [c for c in every(tree.root(call), ast.Call) if tree.text(c) == tree.text(call)]
            yield blame(call, BRACKETS, why, [tree.put(c, tree.text(target)) for c in same])
    elif name and len(call.args) == 1 and found[1] in ("list", "tuple", "dict", "str", "deque"):
        why = f"`{name}` is a {found[1]}. Take an item from it with square brackets, `[...]`."
        fix = [(opening, opening + 1, "["), (tree.end(call) - 1, tree.end(call), "]")]
        yield blame(call, BRACKETS, why, fix)


def square_brackets(crash: Crash) -> Found:
    node = crash.at.node
    unsubscriptable = crash.says(TypeError, r"(method|function|type)'? .*is not subscriptable")
    if unsubscriptable and crash.at.own and isinstance(node, ast.Subscript):
        name = tree.last_word(node.value)
        why = f"`{name}` is called with parentheses, `{name}(...)`, not with square brackets."
        fix = [(tree.end(node.value), tree.end(node), f"({tree.text(node.slice)})")]
        own = [f for f in crash.program.every(ast.FunctionDef) if f.name == name]
        if name and not any(len(tree.parameters(f)) == 1 and f.col_offset for f in own):
            # `split[0]` may be `split()[0]`, and `pop[0]` may be `pop(0)`.
            indexed = tree.text(node.slice).lstrip("-").isdigit() and name != "pop"
            unsure = indexed and not isinstance(parent(node), ast.Expr)
            yield blame(node, BRACKETS, why, fix, tree.wrap(node.value, "", "()" * unsure))


def swapped_arguments(crash: Crash) -> Found:
    """A call that led to the error gives two arguments whose names are each other's."""
    for inner, spot in itertools.pairwise(crash.spots):
        callee = inner.frame.f_code
        if spot.own and isinstance(spot.node, ast.Call) and callee is not spot.frame.f_code:
            yield from _crosswise(spot.node, list(callee.co_varnames[: callee.co_argcount]))


def _crosswise(call: ast.Call, parameters: list[str]) -> Found:
    """Two arguments are each named after the other's parameter."""
    wanted = [word for word in parameters if word.strip("_") not in ("self", "cls")]
    for (a, one), (b, other) in itertools.combinations(zip(call.args, wanted, strict=False), 2):
        if _suits(a, other) and _suits(b, one) and not _suits(a, one) and not _suits(b, other):
            why = (
                f"`{tree.text(call.func)}` takes `{one}` first and then `{other}`, "
                "but here they are in the opposite order."
            )
            fix = [tree.put(a, tree.text(b)), tree.put(b, tree.text(a))]
            yield blame(call, "Arguments are in the wrong order", why, fix)


def _suits(argument: ast.expr, parameter: str) -> bool:
    """Whether the argument is named after the parameter: `s`, `suit` or `my_suit` for `suit`."""
    words = re.findall("[a-z]+", tree.last_word(argument).lower())
    return any(parameter.startswith(word) or word.startswith(parameter) for word in words)
