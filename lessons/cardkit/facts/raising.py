"""Errors that were wanted and did not come, and errors that came unwanted."""

import ast
from typing import Any

from cardkit.diagnosis import tree
from cardkit.diagnosis.program import methods, own_attributes
from cardkit.diagnosis.tree import Found, blame, every, last_word, parent
from cardkit.facts.scene import Scene, values_in
from cardkit.tracing.model import GIVEN, Moment

NOT_RAISED = "An error is not raised"
_COMPARISONS = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")


def not_raised(scene: Scene) -> Found:
    """The code made an error, printed a message or returned a value, but raised nothing."""
    for call in scene.ran(ast.Call):
        dropped = isinstance(parent(call), ast.Expr | ast.Return)
        if dropped and _is_error(call) and (scene.wanted.error or type(parent(call)) is ast.Expr):
            why = "this line made an error and did not raise it. An error needs `raise` in front."
            yield blame(call, NOT_RAISED, why)
    if not scene.wanted.error or scene.error:
        return
    for moment, after in zip(scene.last, scene.last[1:], strict=False):
        node = scene.statement(moment.call)
        if moment.event == "error" and isinstance(node, ast.Raise):
            why = f"this `except` caught the error of line {node.lineno}, so nobody else got it."
            handlers = every(scene.statement(after.call), ast.ExceptHandler)
            for handler in (h for h in handlers if h.lineno == after.call.line):
                yield blame(handler, NOT_RAISED, why)
        elif isinstance(parent(node), ast.If | ast.ExceptHandler) and not _raises(scene, moment):
            if after.printed > moment.printed:
                yield blame(
                    node, NOT_RAISED, "this line printed a message. Printing is not raising."
                )
            elif isinstance(node, ast.Return) and isinstance(node.value, ast.Constant | None):
                if moment.call.name.endswith("__") and not moment.call.name.endswith("init__"):
                    continue  # Python raises the error, if such a method returns NotImplemented
                why = f"this line returned `{after.value}`. Returning is not raising."
                yield blame(node, NOT_RAISED, why)


def hidden(scene: Scene) -> Found:
    """An error that nobody raises on purpose, and that an `except` kept out of sight."""
    for moment in scene.last:
        error, node = str(moment.value).partition(":")[0], scene.statement(moment.call)
        if moment.event != "error" or moment is scene.crash:
            continue
        handlers = getattr(tree.around(node, ast.Try), "handlers", [])
        for handler in (h for h in handlers if not h.type or last_word(h.type) == "Exception"):
            if error == "EOFError" and not scene.ended:
                why = "this `except` even catches EOFError, which marks the end of the input."
                yield blame(handler, "An `except` catches too much", why)
            elif error in ("NameError", "AttributeError", "UnboundLocalError"):
                why = f"this line crashed with `{moment.value}`, and your `except` hid that."
                yield blame(node, "An `except` hides a crash", why)


def not_caught(scene: Scene) -> Found:
    """A `try` was there for the line that refused a value, and its `except` names another error."""
    refusal = isinstance(scene.error, ValueError | IndexError) and not scene.wanted.error
    for call in reversed(scene.crash.calls) if scene.crash and refusal else ():
        line = scene.statement(call)
        block = tree.around(line, ast.Try) if call.cell != GIVEN else None
        if not every(line, ast.Call):
            return  # such as a bad index, which nobody meant to catch
        if block and len(block.handlers) == 1 and line.lineno < block.handlers[0].lineno:
            error = type(scene.error).__name__
            why = f"line {call.line} raised `{error}`, and this `except` does not catch that."
            yield blame(block.handlers[0], "An `except` names another error", why)


def let_through(scene: Scene) -> Found:
    """The one `raise` that fits the wanted error never ran."""
    if not scene.wanted.error or not scene.ended:
        return
    crashed = scene.crash and scene.statement(scene.crash.call)
    if scene.error and (not crashed or isinstance(crashed, ast.Raise)):
        return
    passed = {node: moment for moment in scene.last for node in _raises(scene, moment)}
    guards = {parent(node): node for node in passed if isinstance(parent(node), ast.If)}
    tested = {guard: at for guard in guards for at in scene.moments_at(guard)[:1]}
    if len(tested) == 1 and not (crashed and crashed.lineno <= max(n.end_lineno for n in tested)):
        ((guard, moment),) = tested.items()
        outcome = "false" if guards[guard] in guard.body else "true"
        why = (
            f"{values_in(guard.test, moment)}this condition was {outcome}, "
            f"so the `raise` on line {guards[guard].lineno} never ran.{_constants(guard)}"
        )
        yield blame(guard, "A condition lets a value through", why)


def refused(scene: Scene) -> Found:
    """The student's own `raise` ran, where the check wanted no error or another one."""
    node = scene.crash and scene.statement(scene.crash.call)
    if not scene.crash or not isinstance(node, ast.Raise) or not isinstance(parent(node), ast.If):
        return
    if "NotImplemented" in tree.text(node) and scene.crash.call.name.endswith(_COMPARISONS):
        why = "this line raised an error. To let Python decide, write `return NotImplemented`."
        yield blame(node, "NotImplemented is raised", why)
    if scene.wanted.error and _raises(scene, scene.crash) in ([], [node]):
        return  # the right `raise`, with a wrong error or wrong words
    guard, (*outer, inner) = parent(node), scene.crash.calls
    caller = next((call for call in reversed(outer) if call.cell != inner.cell), None)
    values = values_in(guard.test, scene.crash)
    if caller and caller.cell != GIVEN:
        name = inner.name.removesuffix(".__init__").removesuffix(".__post_init__")
        source = _source_of(scene.statement(caller), guard.test, dict(caller.variables), inner)
        line, kind, error = scene.statement(caller), "A value is refused", scene.crash.value
        if source:
            yield blame(
                source, kind, f"`{name}` refused a value that came from this line: `{error}`."
            )
        elif isinstance(test := parent(line), ast.If | ast.While) and _decides(test, line):
            why = f"this condition let line {caller.line} call `{name}`, which refused: `{error}`."
            yield blame(test, kind, why)
        else:
            yield blame(line, kind, f"`{name}` refused the call on this line: `{error}`.")
    elif not any(call.cell != GIVEN and call.cell == inner.cell for call in outer):
        outcome = "true" if node in guard.body else "false"
        why = f"{values}this condition was {outcome}, so line {node.lineno} raised its error."
        yield blame(guard, "A condition refuses too much", why + _constants(guard))


def assignable(scene: Scene) -> Found:
    """The check could assign to something that should be read-only."""
    if scene.wanted.error is not AttributeError or scene.error:
        return
    kind = "A value can be changed"
    for name in (last_word(target) for target in getattr(scene.asked, "targets", [])):
        for owner in scene.mentioned:
            for method in methods(owner):
                if method.name == name and "setter" in tree.decorators(method):
                    yield blame(method, kind, f"this setter let the check change `{name}`.")
            for target in own_attributes(owner):
                if target.attr == name and tree.is_stored(target):
                    why = f"`{name}` is a plain instance variable, so the check could change it."
                    yield blame(target, kind, why)
            for mark in owner.decorator_list:
                if tree.text(mark).startswith("dataclass") and "frozen=True" not in tree.text(mark):
                    why = f"this dataclass is not frozen, so the check could change `{name}`."
                    yield blame(mark, kind, why)


def _constants(guard: ast.If) -> str:
    """Where the numbers in a condition come from, since the fault may be there."""
    used = set(map(last_word, every(guard.test, ast.expr)))
    lines = [n for n in every(tree.root(guard), ast.Assign) if last_word(n.targets[0]) in used]
    said = [
        f"`{tree.text(n)[:60]}` (line {n.lineno})"
        for n in lines
        if tree.text(n.targets[0]).isupper()
    ]
    return f" It uses {' and '.join(said[:2])}." if said else ""


def _decides(test: ast.If | ast.While, line: ast.stmt) -> bool:
    return line in test.body and not isinstance(test.test, ast.Constant)


def _is_error(call: ast.Call) -> bool:
    return last_word(call.func).endswith(("Error", "Exception"))


def _raises(scene: Scene, moment: Moment) -> list[ast.Raise]:
    """The `raise` statements of this moment's function that could give the wanted error."""
    function, words = scene.function(moment.call), scene.wanted.phrase.partition(":")[0]
    found = every(function, ast.Raise) if function else []
    return [node for node in found if words in tree.text(node)]


def _source_of(statement: Any, test: ast.expr, theirs: dict[str, Any], inner: Any) -> Any:
    """Where the caller got the value that the condition looked at."""
    ours = dict(inner.variables)
    refused = {ours.get(name.id) for name in every(test, ast.Name)}
    refused = {value for value in refused if isinstance(value, str)}
    names = {name.id for name in every(statement, ast.Name) if theirs.get(name.id) in refused}
    tested = {name.id for name in every(test, ast.Name)}
    function = tree.around(statement, ast.FunctionDef) or statement
    setters = [
        node
        for node in every(function, ast.Name)
        if node.id in (names & tested or names) and tree.is_stored(node)
    ]
    return setters[0] if len(setters) == 1 else statement if refused else None
