"""Follows a wrong value back to the line that gave it."""

import ast
import re
from difflib import SequenceMatcher
from typing import Any

from cardkit.code.syntax import binds
from cardkit.diagnosis import tree
from cardkit.diagnosis.tree import Found, blame, every, last_word, parent
from cardkit.diagnosis.values import TEXT_FOR_NUMBER
from cardkit.facts.scene import Scene, type_of
from cardkit.tracing.model import GIVEN, Moment

WRONG = "A result is wrong"
WRONG_TEXT = "A text is wrong"
_AS_LIST = r"has no len|is not iterable|not subscriptable|item assignment|'(append|pop|remove)'"


def of_crash(scene: Scene) -> Found:
    """A variable was used as a list or a number, and was something else."""
    error = str(scene.crash.value) if scene.crash else ""
    as_list, as_number = re.search(_AS_LIST, error), re.search(TEXT_FOR_NUMBER, error)
    if not scene.crash or not (as_list or as_number):
        return
    for use in every(scene.statement(scene.crash.call), ast.expr):
        kind, name = type_of(use, scene.crash), last_word(use)
        fits = kind == "str" if as_number else kind not in ("list", "deque")
        if f"'{kind}'" in error and name and fits and use.lineno == scene.crash.call.line:
            for setter in _setters(scene, use)[-1:]:
                if setter.lineno != use.lineno and not (as_number and _is_text(parent(setter))):
                    what = "None" if kind == "NoneType" else f"a value of type `{kind}`"
                    why = f"this line stored {what} in `{name}`, and line {use.lineno} then "
                    yield blame(
                        setter, WRONG, f"{why}used it as a {'list' if as_list else 'number'}."
                    )


def _is_text(line: ast.stmt) -> bool:
    """Whether it stores text on purpose."""
    return any(type(part.value) is str for part in every(line, ast.Constant))


def unhashable(scene: Scene) -> Found:
    """`hash` met a list, which a helper had just returned."""
    if not scene.crash or not re.search("unhashable type: 'list'", scene.run.error):
        return
    called = {last_word(call.func) for call in every(scene.statement(scene.crash.call), ast.Call)}
    for line in scene.ran(ast.Return):
        parts = filter(None, [line.value, *getattr(line.value, "elts", ())])
        for moment in scene.moments_at(line)[:1]:
            is_called = moment.call.name.rpartition(".")[2] in called
            if is_called and any(type_of(part, moment) == "list" for part in parts):
                why = f"this line returned a list, and line {scene.crash.call.line} hashed it."
                yield blame(line, WRONG, why + " A tuple has a hash; a list has none.")


def not_text(scene: Scene) -> Found:
    """An object was used where its text was needed: in a `join`, or in a list that was shown."""
    joined = re.search(r"expected str instance, (\w+) found", scene.run.error)
    line = scene.statement(scene.crash.call) if scene.crash else None
    for join in every(line, ast.Call) if joined and line else ():
        if joined and last_word(join.func) == "join":
            calls = every(tree.around(join, ast.FunctionDef) or join, ast.Call)
            items = tree.text(join.args[0])
            adds = [c for c in calls if tree.text(c.func) == f"{items}.append" and scene.has_run(c)]
            adds = [c for c in adds if not re.match(r"str\(|f?['\"]", tree.text(c.args[0]))]
            why = f"`join` takes only text, and this line gave it a value of type `{joined[1]}`."
            yield blame([*adds, join][0], "`str(...)` is missing", why + " Use `str(...)`.")
    result, got = _result(scene), scene.wanted.got
    if result and type(got) is str and re.search(r"[\[(]<[\w.]+ object at 0x", got):
        function = scene.function(result.call)
        if not any(last_word(call.func) == "repr" for call in every(function, ast.Call)):
            why = "a list shows its items by `repr`, never by `str`, and this text holds a list."
            yield blame(scene.statement(result.call), "A list is shown as it is", why)


def never_equal(scene: Scene) -> Found:
    """`cards == 0`, or a list compared with a tuple."""
    enums = [owner for owner in scene.program.classes if tree.is_enum(owner)]
    no_texts = {c.name for c in enums if "str" not in " ".join(map(tree.text, c.bases)).lower()}
    lines = (m for m in scene.run.moments if m.event == "line" and m.call.cell != GIVEN)
    for moment in lines:
        for node in every(scene.statement(moment.call), ast.Compare):
            is_here = node.lineno == moment.call.line and type(node.ops[0]) in (ast.Eq, ast.NotEq)
            if is_here and isinstance(tree.around(node, ast.stmt), ast.If | ast.While | ast.Return):
                one, other = (type_of(side, moment) for side in (node.left, node.comparators[0]))
                plain = {one, other} <= {"list", "tuple", "dict", "set", "int", "str"}
                if one != other and (plain or {one, other} - no_texts == {"str"}):
                    why = f"this compared two types, `{one}` and `{other}`, that are never equal."
                    yield blame(node, "Two types are compared", why)


def used_up(scene: Scene) -> Found:
    """An iterator came in, and a function went through it twice."""
    for moment in (m for m in scene.last if m.event == "line"):
        function = scene.function(moment.call)
        for name in tree.parameters(function) if function else ():
            uses = [use for use in tree.named(function, name) if scene.has_run(use)]
            passes = [use for use in uses if _goes_through(use)]
            is_iterator = passes and re.search("iterator|generator", type_of(uses[0], moment))
            if is_iterator and len(passes) > 1 and not any(map(tree.is_stored, uses)):
                why = f"`{name}` was an iterator, and this line used it up. "
                why += f"Nothing was left for line {passes[1].lineno}."
                yield blame(passes[0], "An iterator is used twice", why)


def _goes_through(use: ast.Name) -> bool:
    holder = parent(use)
    takers = ("list", "tuple", "set", "sorted", "max", "min", "sum", "Counter")
    return getattr(holder, "iter", None) is use or last_word(getattr(holder, "func", use)) in takers


def wrong_type(scene: Scene) -> Found:
    """A call returned another type than Python, or the check, needs of it."""
    refused = isinstance(scene.error, TypeError) and not scene.crash and scene.last
    moment = scene.last[-1] if refused else _result(scene)
    node = scene.statement(moment.call) if moment and moment.event == "return" else None
    if not moment or not isinstance(node, ast.Return):
        return
    name, value = moment.call.name.rpartition(".")[2], moment.words(moment.value)
    got, wanted = type(scene.wanted.got), type(scene.wanted.value)
    if refused and re.search(r"returned non-|should return|as an integer", scene.run.error):
        needs = {"__iter__": "an iterator", "__len__": "an int", "__hash__": "an int"}
        if name in (*needs, "__str__", "__repr__"):
            why = f"`{name}` returned {value} here, and Python needs {needs.get(name, 'a str')}."
            yield blame(node, WRONG, why)
    elif not refused and got is not wanted and not isinstance(node.value, ast.Attribute):
        why = f"`{name}` returned {value} here, and the check wanted a `{wanted.__name__}`."
        yield blame(node, WRONG, why.replace(" a `i", " an `i"))


def wrong_class(scene: Scene) -> Found:
    """The check asked `isinstance` of what a call had returned."""
    match getattr(scene.asked, "value", None) if scene.wanted.value is True else None:
        case ast.Call(ast.Name("isinstance"), [ast.Name(name), kind]):
            value = dict(scene.run.moments[-1].call.variables).get(name)
            given = [m for m in scene.run.moments if m.event == "return" and len(m.calls) == 2]
            for moment in [m for m in given if m.value == value][-1:]:
                why = f"`{moment.call.name}` returned {moment.words(value, 0)} here, "
                why += f"and the check wanted a `{tree.text(kind)}`."
                yield blame(scene.statement(moment.call), WRONG, why)


def constant(scene: Scene) -> Found:
    """The check asked for a constant or a parent class, and one line decides that."""
    match getattr(scene.asked, "value", None) if not scene.error else None:
        case ast.Call(ast.Name("issubclass"), [ast.Name(name), base]) if scene.wanted.value:
            for owner in scene.program.lineage(name)[:1]:
                why = f"this class does not inherit from `{last_word(base)}`."
                yield blame(owner, "A parent class is missing", why)
        case ast.Name(name) | ast.Attribute(_, name) as asked if name.isupper():
            owners = scene.program.lineage(last_word(getattr(asked, "value", asked)))
            setters = owners[0].body if owners else scene.program.statements
            setters = [node for node in setters if name in binds(node)]
            if setters and type(scene.wanted.got) in (int, str, tuple):
                why = f"this line gives `{name}` the value {scene.wanted.got!r}."
                yield blame(setters[-1], "A constant is wrong", why)


def wrong_text(scene: Scene) -> Found:
    """The one line that holds the first wrong characters, or that sets the spaces."""
    got, wanted, moment = scene.wanted.got, scene.wanted.value, _result(scene)
    function = moment and scene.function(moment.call)
    if type(got) is not str or type(wanted) is not str or not function:
        return
    changes = SequenceMatcher(None, got[:300], wanted[:300], autojunk=False).get_opcodes()
    extra = next((got[i:j].strip() for tag, i, j, *_ in changes if tag != "equal"), "")
    used = {last_word(node) for node in every(function, ast.expr)}
    tables = [n for n in parent(function).body if isinstance(n, ast.Assign) and binds(n) & used]
    own = [node for node in every(function, ast.Constant) if scene.has_run(node)]
    texts: list[Any] = own + [node for table in tables for node in every(table, ast.Constant)]
    if "".join(got.split()) == "".join(wanted.split()):
        lines = {node.lineno: node for node in own if type(node.value) is str}
        why = "your text differs only in its spaces, and this line put it together."
    else:
        lines = {n.lineno: n for n in texts if extra and type(n.value) is str and extra in n.value}
        why = f"the `{extra}` in your result comes from this line."
    if len(lines) == 1 and not extra.isdigit():
        yield blame(lines.popitem()[1], WRONG_TEXT, why)


def _result(scene: Scene) -> Moment | None:
    """The return that gave the check its wrong value."""
    returns = [m for m in scene.last if m.event == "return" and len(m.calls) == 2]
    if scene.error or scene.wanted.value is None or scene.wanted.got is None or not returns:
        return None
    return returns[-1] if returns[-1].value == scene.run.moments[-1].value else None


def _setters(scene: Scene, use: ast.expr) -> list[ast.expr]:
    """The targets that gave this variable a value, in the order in which they ran."""
    is_local = isinstance(use, ast.Name)
    function = tree.around(use, ast.FunctionDef)
    ran = [
        node
        for node in scene.ran(type(use))
        if last_word(node) == last_word(use) and isinstance(parent(node), ast.Assign)
        if tree.is_stored(node) and (not is_local or tree.around(node, ast.FunctionDef) is function)
    ]
    lines = (scene.statement(m.call) for m in scene.run.moments if m.event == "line")
    late = [target for line in lines for target in getattr(line, "targets", ()) if target in ran]
    return [target for target in ran if target not in late] + late
