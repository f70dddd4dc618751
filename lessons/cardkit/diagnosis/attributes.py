"""Slips behind an AttributeError, and properties that call themselves."""

import ast
from types import ModuleType
from typing import Any

from cardkit.code.objects import fields
from cardkit.code.syntax import binds
from cardkit.diagnosis import members, quiet, tree
from cardkit.diagnosis.crash import Crash, class_of, is_class
from cardkit.diagnosis.model import Diagnosis
from cardkit.diagnosis.program import Program, asked, methods, own_attributes, stored
from cardkit.diagnosis.spelling import MISSPELT, as_typed, letters, nearest
from cardkit.diagnosis.tree import Found, blame, every, parent, rename

FOREIGN = {
    **dict.fromkeys(["push", "add"], "append"),
    **dict.fromkeys(["toLowerCase", "lowercase", "tolower"], "lower"),
    **dict.fromkeys(["toUpperCase", "uppercase", "toupper"], "upper"),
    **{"trim": "strip", "indexOf": "index", "append": "add"},
}


def missing_attribute(crash: Crash) -> Found:
    error, program = crash.error, crash.program
    if not isinstance(error, AttributeError) or not crash.says(AttributeError, "has no attribute"):
        return
    # The student's own `__getattr__` may stand between the use and the error.
    nodes = (getattr(spot.node, "target", spot.node) for spot in crash.spots[:2] if spot.own)
    use = next((node for node in nodes if isinstance(node, ast.Attribute)), None)
    name, thing = error.name or "", error.obj
    if not name and use:  # an assignment, which `__slots__` refuses
        name, thing = use.attr, crash.at.peek(use.value)
    name = as_typed(name)
    kind = class_of(thing)
    family = program.lineage(kind.__name__)
    yield from members.constant_in_a_method(family, name)
    for node in (spot.node for spot in crash.own[:2] if isinstance(spot.node, ast.Attribute)):
        if method := tree.method_around(node):  # it may have read the variable through a property
            yield from members.backwards(method, node)
    if family and not (is_class(thing) and use and _on_the_class(use, family)):
        yield from _never_set(program, kind.__name__, name)
    if use and is_class(thing):
        yield from _asked_of_the_class(crash, use, family)
    if use:
        yield from _built_in(use, thing)
    if name and (use or not crash.at.own):
        yield from _misspelt(program, thing, name, use)
    if use and family:
        yield from _variable_meant(use, [])


def _on_the_class(use: ast.Attribute, family: list[ast.ClassDef]) -> bool:
    return any(use.attr in stored(owner) for owner in family)


def _never_set(program: Program, class_name: str, name: str) -> Found:
    family = program.lineage(class_name)
    yield from members.absent(program, class_name, name)
    for owner in family:
        outside = [n for n in parent(owner).body if isinstance(n, ast.FunctionDef)]
        if any(name in stored(node) for node in [owner, *outside]):
            yield from members.absent(program, owner.name, "__init__")
            yield from members.absent(program, owner.name, "__post_init__")
    yield from members.no_super(program, class_name, name)
    for method in (method for owner in family for method in methods(owner)):
        if not any(name in stored(owner) for owner in family) or method.name == "__init__":
            yield from members.lost_values(program, method, name)
        yield from (found for found in quiet.comparison(method) if f".{name} " in found.code)


def _asked_of_the_class(crash: Crash, use: ast.Attribute, family: list[ast.ClassDef]) -> Found:
    method = tree.method_around(use)
    if tree.last_word(use.value) == "super":
        why = "`super` needs parentheses: `super()`."
        yield blame(use, quiet.UNCALLED, why, tree.wrap(use.value, "", "()"))
    elif _on_the_class(use, family):
        yield from quiet.class_for_object(crash.program, family[0].name, use.value)
        if method and parent(method) in family and tree.parameters(method)[:1] == ["self"]:
            why = f"`{use.attr}` belongs to each object, not to the class. Write `self.{use.attr}`."
            yield blame(use, "A class is used as an object", why, [tree.put(use.value, "self")])


def _built_in(use: ast.Attribute, thing: Any) -> Found:
    kind, left, meant = type(thing), tree.text(use.value), FOREIGN.get(use.attr, "")
    if (
        use.attr in ("length", "len", "size")
        and hasattr(kind, "__len__")
        and not nearest(use.attr, fields(thing))
    ):
        whole = parent(use) if tree.is_called(use) else use
        why = f"Python has no `.{use.attr}`. Write `len({left})`."
        yield blame(use, "Not how Python writes it", why, [tree.put(whole, f"len({left})")])
    elif kind.__module__ in ("builtins", "collections") and hasattr(kind, meant):
        why = f"a {kind.__name__} has no `{use.attr}`. Python calls it `{meant}`."
        yield blame(use, "Not how Python writes it", why, [rename(use, meant)])
    elif use.attr == "setter" and (owner := tree.around(use, ast.ClassDef)):
        getter = next(method for method in methods(owner) if method.name == left)
        why = f"`{left}` has a setter, so it needs `@property` above it."
        yield blame(getter, "A decorator is missing", why, [tree.above(getter, "@property")])


def _misspelt(program: Program, thing: Any, name: str, use: ast.Attribute | None) -> Found:
    kind = class_of(thing)
    family = program.lineage(kind.__name__)
    known = [word for holder in kind.__mro__ for word in vars(holder)]
    known += vars(thing) if type(thing) is ModuleType else [] if is_class(thing) else fields(thing)
    known = [as_typed(word) for word in known]
    set_somewhere = any(name in stored(owner) | binds(*owner.body) for owner in family)
    if use and not tree.is_called(use) and (method := tree.method_around(use)):
        known = [word for word in known if word != method.name or word in stored(parent(method))]
    near = nearest(name, (word for word in known if not word.endswith("__")))
    for meant in near:
        setters = _setters(family, meant)
        readers = [a for a in program.every(ast.Attribute) if a.attr == meant and a not in setters]
        if use is None:
            # The check asked for it. A private `_rank` is not misspelt: `rank` is still to be
            # written.
            if setters and meant.lstrip("_") != name and not _is_plural(name, meant, readers):
                yield _misnamed(setters, readers, meant, name)
        elif (
            setters and not readers and (program.words[name] > program.words[meant] or asked(name))
        ):
            yield _misnamed(setters, [], meant, name)
        elif set_somewhere and not tree.is_stored(use):
            # The right name is set as well, but only later.
            first = [s for s in setters if getattr(tree.method_around(s), "name", "") == "__init__"]
            if first and program.words[name] > program.words[meant]:
                yield _misnamed(first, [], meant, name)
        elif meant.lstrip("_") != name or tree.last_word(use.value) in ("self", "cls"):
            same = [
                a for a in every(tree.root(use), ast.Attribute) if tree.text(a) == tree.text(use)
            ]
            why = f"`{tree.text(use.value)}` has no `{name}`. Did you mean `{meant}`?"
            rivals = [] if letters(meant) == letters(name) else near
            rivals = [word for word in rivals if letters(word) != letters(meant)]
            fixes = [[rename(other, w) for other in same] for w in [meant, *rivals]]
            yield from _variable_meant(use, fixes)
            yield blame(use, MISSPELT, why, *fixes)


def _variable_meant(use: ast.Attribute, others: list[list[tree.Change]]) -> Found:
    """`append(self.card)` in a method that has a variable `card`."""
    method = tree.method_around(use)
    if not method or tree.is_stored(use) or tree.last_word(use.value) != "self":
        return
    statement = tree.around(use, ast.stmt) or use
    is_variable = use.attr in {*tree.parameters(method), *binds(*method.body)}
    if is_variable and not tree.named(statement, use.attr):
        why = f"`self` has no `{use.attr}`, but `{method.name}` has a variable `{use.attr}`."
        unread = all(map(tree.is_stored, tree.named(method, use.attr)))
        fixes = [[tree.put(use, use.attr)], *([] if unread else others)]
        yield blame(use, "`self.` is too much", why + " Leave out `self.`" * unread, *fixes)


def _is_plural(name: str, meant: str, readers: list[ast.Attribute]) -> bool:
    """Whether `meant` is in use, and only a plural of the name: `hands` may not mean `hand`."""
    return bool(readers) and name.rstrip("s") == meant.lstrip("_").rstrip("s")


def _setters(family: list[ast.ClassDef], name: str) -> list[Any]:
    """Where the first class that has this member defines it."""
    for owner in family:
        found: list[Any] = [method for method in methods(owner) if method.name == name]
        constants = [n for n in tree.named(owner, name) if not tree.method_around(n)]
        attributes = [a for a in own_attributes(owner) if a.attr == name]
        if found := found + [node for node in [*constants, *attributes] if tree.is_stored(node)]:
            return found
    return []


def _misnamed(setters: list[Any], readers: list[Any], written: str, wanted: str) -> Diagnosis:
    cell = tree.root(setters[0])
    bare = [n for n in tree.named(cell, written) if not tree.around(n, ast.FunctionDef)]
    fix = [rename(node, wanted) for node in setters + readers + bare if tree.root(node) is cell]
    return blame(setters[0], MISSPELT, f"`{written}` should be `{wanted}`.", fix)


def property_misused(crash: Crash) -> Found:
    endless = isinstance(crash.error, RecursionError)
    if not endless and not crash.says(AttributeError, "has no setter"):
        return
    for spot in crash.own[:3] if endless else crash.spots[:1]:
        node = spot.node.target if isinstance(spot.node, ast.AugAssign) else spot.node
        method = tree.method_around(node) if spot.own and node else None
        if method and isinstance(node, ast.Attribute) and (method.name == node.attr or not endless):
            yield from members.own_property(crash.program, node)
        elif method and endless and method.name in ("__str__", "__repr__", "__len__"):
            word = method.name.strip("_")
            if tree.text(node) == f"{word}(self)":
                why = f"`{word}(self)` calls `{method.name}`, so this method never ends."
                yield blame(node, "A method calls itself", why)
