"""What objects hold: values that were never stored, and lists that are shared or never changed."""

import ast

from cardkit.code.syntax import binds
from cardkit.diagnosis import tree
from cardkit.diagnosis.program import methods, own_attributes, stored
from cardkit.diagnosis.tree import Found, blame, every, last_word, parent
from cardkit.facts.scene import Scene
from cardkit.tracing.model import GIVEN

CHANGES = {"append", "extend", "insert", "remove", "pop", "popleft", "add"}
SHARED = "One list is shared"


def never_set(scene: Scene) -> Found:
    """An attribute was missing, though `__init__` has a line that sets it."""
    error = scene.error
    if not isinstance(error, AttributeError):
        return
    family = scene.program.lineage(type(error.obj).__name__)
    for start in (m for owner in family for m in methods(owner) if m.name == "__init__"):
        setters = [a for a in own_attributes(start) if a.attr == error.name and tree.is_stored(a)]
        if not setters or not any(map(scene.has_run, start.body)):
            continue
        calls = scene.crash.calls if scene.crash else ()
        for call in (call for call in calls if scene.function(call) is start):
            if call.line < setters[0].lineno:
                why = f"this line needed `{error.name}` before line {setters[0].lineno} set it."
                yield blame(scene.statement(call), "A value is used too early", why)
        if not any(map(scene.has_run, setters)):
            why = f"this line never ran, so the object has no `{error.name}`."
            yield blame(setters[0], "A line never ran", why)


def never_stored(scene: Scene) -> Found:
    """A method read a variable of `self` that no line of the class sets."""
    error = scene.error
    if not (isinstance(error, AttributeError) and scene.crash and error.name):
        return
    kind, word = type(error.obj).__name__, error.name.strip("_")
    start, family = scene.program.method(kind, "__init__"), scene.program.lineage(kind)
    if not start or word not in tree.parameters(start):
        return
    if any(error.name in stored(owner) for owner in family):
        return
    reads = [a.attr for owner in family for a in own_attributes(owner) if not tree.is_stored(a)]
    copies = [line for line in every(start, ast.Assign) if last_word(line.value) == word]
    needs = f"line {scene.crash.call.line} needed `self.{error.name}`"
    if not copies:
        why = f"`__init__` got `{word}` and did not store it, and {needs}."
        yield blame(start, "A value is not stored", why)
    elif last_word(copies[0].targets[0]) not in reads:
        why = f"this line stored `{word}` in `{tree.text(copies[0].targets[0])}`, and {needs}."
        yield blame(copies[0], "A value is not stored", why)


def stored_in_class(scene: Scene) -> Found:
    """`Card._rank = rank` in `__init__`."""
    for target in scene.ran(ast.Attribute):
        method, value = tree.method_around(target), getattr(parent(target), "value", None)
        if not (method and method.name == "__init__" and tree.is_stored(target) and value):
            continue
        on_class = tree.text(target.value) in (parent(method).name, "type(self)", "self.__class__")
        own = last_word(value) in tree.parameters(method)[1:] or tree.text(value) == "[]"
        if on_class and own and parent(parent(target)) is method:
            why = (
                f"this was stored in the class, not in the object, so every {parent(method).name} "
                f"has the same `{target.attr}`. An object's own values go in `self`."
            )
            yield blame(target, "A value is stored in the class", why)


def shared(scene: Scene) -> Found:
    """One list for all objects: a class variable or a default argument that is changed."""
    written = (use for owner in scene.mentioned for use in every(owner, ast.Attribute))
    for use in [*scene.ran(ast.Attribute), *([] if scene.error else written)]:
        method, holder, name = tree.method_around(use), parent(use), use.attr
        is_changed = isinstance(holder, ast.AugAssign) or last_word(holder) in CHANGES
        if not (method and is_changed and last_word(use.value) == "self"):
            continue
        owner = parent(method)
        lines = [n for n in every(owner, ast.Assign) if tree.text(n.targets[0]) == f"self.{name}"]
        made = [n.value for n in owner.body if isinstance(n, ast.Assign) and tree.named(n, name)]
        made = [] if lines else made
        for start in (m for m in methods(owner) if m.name == "__init__"):
            defaults = zip(tree.parameters(start)[::-1], start.args.defaults[::-1], strict=False)
            for word, default in defaults:
                made += [default] if any(tree.text(n.value) == word for n in lines) else []
        for node in made:
            if isinstance(node, ast.List) or tree.text(node) in ("list()", "deque()"):
                why = f"this list was made only once, so every {owner.name} uses the same one."
                yield blame(node, SHARED, why)
        for line in filter(scene.has_run, lines if scene.has_run(use) else ()):
            other = getattr(line.value, "attr", "")
            if other in binds(*owner.body) and last_word(holder) in CHANGES:
                why = f"`=` made no copy, so line {use.lineno} changed `{other}` too."
                yield blame(line, SHARED, why)


def repeated(scene: Scene) -> Found:
    """`[Hand()] * 3`"""
    for node in scene.ran(ast.BinOp):
        for side in (node.left, node.right) if isinstance(node.op, ast.Mult) else ():
            for item in side.elts if isinstance(side, ast.List) else ():
                name = last_word(item.func) if isinstance(item, ast.Call) else ""
                family = scene.program.lineage(name)
                users = (m for owner in family for m in methods(owner) if m.name != "__init__")
                if isinstance(item, ast.List) or any(map(_may_change_self, users)):
                    why = f"`{tree.text(item)}` was made once, and `*` put that one object "
                    yield blame(node, SHARED, why + "in every place of the list.")


def unchanged(scene: Scene) -> Found:
    """The check needed a method to change its object, and no line of the method can."""
    if scene.error or scene.wanted.error or not scene.ended:
        return
    lines = tree.read(scene.run.sources[GIVEN]).body
    asked, own = lines[-1], [m for owner in scene.program.classes for m in methods(owner)]
    is_again = len(lines) > 1 and tree.text(lines[-2]) == tree.text(asked)
    for call in (call for line in lines for call in every(line, ast.Call)):
        thing, name = last_word(getattr(call.func, "value", call)), last_word(call.func)
        ran = [m for m in own if m.name == name and any(map(scene.has_run, m.body))]
        if len(ran) != 1 or not tree.named(asked, thing) or ran[0].decorator_list:
            continue
        answers = tree.named(ran[0], "print") or tree.returns_value(ran[0])
        is_order = parent(call) in lines and not answers
        if (is_order or is_again and call.lineno == asked.lineno) and not _may_change_self(ran[0]):
            why = f"`{name}` ran, and no line of it changed anything in `self`."
            yield blame(ran[0], "A method changes nothing", why)


def _may_change_self(method: ast.FunctionDef) -> bool:
    """Whether it does more with `self` than to test, copy or go through its variables."""

    def only_reads(use: ast.AST) -> bool:
        holder = parent(use)
        if isinstance(holder, ast.Call):
            return last_word(holder.func) in ("len", "list", "sorted", "str")
        if isinstance(holder, ast.Subscript):
            is_taken = isinstance(parent(holder), ast.Assign | ast.Return)
            return isinstance(holder.ctx, ast.Load) and (
                is_taken or type(holder.slice) is ast.Slice
            )
        if isinstance(holder, ast.For | ast.comprehension):  # unless it calls the items' methods
            calls = every(holder, ast.Call)
            return not any(tree.named(call.func, last_word(holder.target)) for call in calls)
        return isinstance(holder, ast.If | ast.UnaryOp | ast.Compare | ast.BoolOp)

    uses = [parent(use) for use in tree.named(method, "self")]
    plain = all(isinstance(use, ast.Attribute) and only_reads(use) for use in uses)
    return not plain or bool(tree.named(method, "super"))
