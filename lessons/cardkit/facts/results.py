"""Results that were printed, dropped or never made."""

import ast
import re

from cardkit.code.syntax import binds
from cardkit.diagnosis import Diagnosis, tree
from cardkit.diagnosis.program import methods
from cardkit.diagnosis.tree import Found, blame, every, last_word, parent
from cardkit.facts.scene import Scene
from cardkit.tracing.model import GIVEN, Moment

NO_RETURN = "`return` is missing"
IN_PLACE = {"shuffle", "sort", "reverse", "append", "extend", "insert", "remove", "clear", "print"}
MAKE_NEW = {"sorted", "reversed", "sample", "strip", "lower", "upper", "replace", "format", "join"}
_MUST_RETURN = {"__str__", "__repr__", "__len__", "__iter__", "__hash__", "__eq__", "__lt__"}


def returned_nothing(scene: Scene) -> Found:
    """A call gave None to somebody who wanted a result."""
    moments = scene.run.moments
    for index, moment in enumerate(moments):
        if (moment.event, moment.value) != ("return", "None") or moment.call.cell == GIVEN:
            continue
        function, last = scene.function(moment.call), scene.statement(moment.call)
        if not function or not _is_wanted(scene, moment, function):
            continue
        if isinstance(last, ast.Return) and last.value:
            if tree.text(last.value) == "None" and len(moment.calls) == 2 and not scene.error:
                yield blame(last, NO_RETURN, "this line returned None, where a result was wanted.")
            continue  # it passes on a None from elsewhere, or means it
        gives = tree.returns_value(function)
        if isinstance(last, ast.Return) and not _prints(scene, function):
            if index >= scene.run.last_start:
                why = f"this `return` has no value after it, so `{function.name}` returned nothing."
                yield blame(last, NO_RETURN, why)
        elif not gives or index >= scene.run.last_start or _prints(scene, function):
            yield _no_result(scene, function)
    # A record may have folded the call away.
    own = scene.program.every(ast.FunctionDef)
    for call in scene.ran(ast.Call) if "NoneType" in scene.run.error else ():
        same = [function for function in own if function.name == last_word(call.func)]
        if len(same) == 1 and same[0].name not in IN_PLACE and scene.has_run(same[0].body[-1]):
            gives = tree.returns_value(same[0])
            if not (gives or every(same[0], ast.Yield) or isinstance(parent(call), ast.Expr)):
                yield _no_result(scene, same[0])


def _prints(scene: Scene, function: ast.FunctionDef) -> list[ast.Call]:
    calls = every(function, ast.Call)
    return [call for call in calls if last_word(call.func) == "print" and scene.has_run(call)]


def _no_result(scene: Scene, function: ast.FunctionDef) -> Diagnosis:
    name, last = f"`{function.name}`", function.body[-1]
    if prints := _prints(scene, function):
        why = f"{name} printed here, and returned nothing. Printing is not returning."
        return blame(prints[-1], NO_RETURN, why)
    if isinstance(last, ast.For) and isinstance(last.body[-1], ast.Return):
        why = f"this `return` is inside the loop of line {last.lineno}, which had no round. "
        return blame(last.body[-1], NO_RETURN, why + f"So {name} returned nothing.")
    if tree.returns_value(function):
        why = f"{name} got to its end without meeting a `return`, so it returned nothing."
    else:
        why = f"{name} ended here with no `return` of a value, so it returned nothing."
    return blame(last, NO_RETURN, why)


def _is_wanted(scene: Scene, moment: Moment, function: ast.FunctionDef) -> bool:
    """Whether the caller had a use for the result."""
    if function.name in _MUST_RETURN or "property" in tree.decorators(function):
        return True
    caller = scene.statement(moment.calls[-2]) if len(moment.calls) > 1 else None
    calls = every(caller, ast.Call) if caller else []
    calls = [call for call in calls if last_word(call.func) == function.name]
    if not calls or function.name.startswith("__"):
        return False
    if not isinstance(parent(calls[0]), ast.Expr):
        in_place = function.name in IN_PLACE and moment.calls[-2].cell != GIVEN
        passed_on = isinstance(parent(calls[0]), ast.Return) and moment.calls[-2].cell != GIVEN
        optional = tree.returns_value(function)
        asks = isinstance(parent(calls[0]), ast.If | ast.UnaryOp | ast.BoolOp | ast.While)
        harmless = optional and moment.calls[-2].cell != GIVEN and not scene.error
        return not (in_place or passed_on or harmless or optional and asks)
    return caller is scene.asked and scene.wanted.value is not None


def not_kept(scene: Scene) -> Found:
    """The None from a call like `sort()` is used, or the result of one like `sorted()` is not."""
    own = {function.name: function for function in scene.program.every(ast.FunctionDef)}
    for call in scene.ran(ast.Call):
        name, holder = last_word(call.func), parent(call)
        gives = name in own and tree.returns_value(own[name])
        is_used = isinstance(holder, ast.Assign | ast.For | ast.Attribute | ast.Call)
        is_used |= isinstance(holder, ast.Return) and scene.wanted.value is not None
        if name in IN_PLACE and is_used and not gives:
            why = f"`{name}` does its work and returns None, and this line uses that None."
            yield blame(call, "None is stored", why)
        elif name in MAKE_NEW - own.keys() and isinstance(holder, ast.Expr):
            why = f"`{name}` changes nothing. It returns a new value, which this line drops."
            yield blame(call, "A result is dropped", why)


def no_property(scene: Scene) -> Found:
    """The check read a name without parentheses, and got a method."""
    got = scene.wanted.got
    for node in every(scene.asked, ast.Attribute):
        is_seen = node is getattr(scene.asked, "value", None) and got is not None
        for owner in scene.program.classes if not tree.is_called(node) else ():
            for method in methods(owner):
                plain = not method.decorator_list and len(tree.parameters(method)) == 1
                if method.name == node.attr and plain and not tree.is_stored(node):
                    why = (
                        f"`{node.attr}` is read without parentheses, which gave the method itself. "
                        "It needs `@property` above it."
                    )
                    is_sure = getattr(got, "__qualname__", "") == f"{owner.name}.{method.name}"
                    if is_sure or not is_seen:
                        yield blame(method, "A decorator is missing", why)


def class_shown(scene: Scene) -> Found:
    for call in scene.ran(ast.Call):
        for name in (n.id for n in call.args if isinstance(n, ast.Name)):
            takes_objects = last_word(call.func) in ("print", "str", "len", "append")
            if takes_objects and scene.program.lineage(name):
                why = f"`{name}` is the class itself. This line needs one of its objects."
                yield blame(call, "A class is used as an object", why)


def not_filled_in(scene: Scene) -> Found:
    for node in scene.ran(ast.Constant):
        function = tree.around(node, ast.FunctionDef)
        plain = type(node.value) is str and not isinstance(parent(node), ast.JoinedStr | ast.Expr)
        found = re.search(r"\{(\w+)[^{}]*\}", str(node.value)) if plain else None
        if not (found and function) or "format" in tree.text(function):
            continue
        if found[1] in {*tree.parameters(function), *binds(*function.body)}:
            why = f"`{found[0]}` was not filled in. This text needs an `f` before its quote."
            yield blame(node, "The `f` of an f-string is missing", why)
