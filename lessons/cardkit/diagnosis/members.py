"""Slips in how a class is put together, found by reading its code."""

import ast
from collections.abc import Iterator

from cardkit.code.syntax import binds
from cardkit.diagnosis import tree
from cardkit.diagnosis.model import Diagnosis
from cardkit.diagnosis.program import Program, is_property, methods, own_attributes, stored
from cardkit.diagnosis.spelling import is_near
from cardkit.diagnosis.tree import Found, blame, every, named, parent, rename

SPECIAL = {*dir(int), *dir(list), "__post_init__", "__next__", "__call__", "__del__", "__set__"}
# Unlike `next` or `add`, these are seldom meant as they are.
_PLAIN_WORDS = {"post_init", "len", "str", "repr"}


def absent(program: Program, class_name: str, name: str) -> Found:
    """Why the class has no method of this name, though the student wrote one."""
    for owner in program.lineage(class_name):
        if name in binds(*owner.body):
            return
        yield from _outside(owner, name)
        yield from _nested(owner, name)
        if name.startswith("__"):
            yield from _misspelt_special(program, owner, name)


def _misspelt_special(program: Program, owner: ast.ClassDef, name: str) -> Found:
    used = {attribute.attr for attribute in program.every(ast.Attribute)}
    for method in methods(owner):
        if method.name == f"{name}self":
            others = tree.parameters(method)
            why = (
                f"`self` belongs inside the parentheses: `{name}({', '.join(['self', *others])})`."
            )
            left, right, _ = rename(method, name)
            opening = f"{name}(self{', ' * bool(others)}"
            yield blame(method, "A special method is misspelt", why, [(left, right + 1, opening)])
        if method.name == "__int__":  # a real method, which returns a number
            meant = name == "__init__" and not tree.returns_value(method)
        elif method.name in SPECIAL and method.name.startswith("__"):
            meant = False
        else:
            # `_len` may be a helper that is not used yet; `_len_` and `__len` are not.
            marked = method.name.endswith("_") or method.name.startswith("__")
            marked |= method.name.strip("_").lower() == "init" or method.name in _PLAIN_WORDS
            meant = marked and is_near(method.name, name)
            meant |= name == "__init__" and method.name in (owner.name, "constructor")
        calls = [a for a in every(owner, ast.Attribute) if a.attr == method.name]
        if meant and (method.name not in used or all("super" in tree.text(a) for a in calls)):
            why = f"`{method.name}` should be `{name}`, so Python never runs it."
            if method.name.strip("_") == name.strip("_"):
                why += " It has two underscores on each side."
            fix = [rename(node, name) for node in [method, *calls]]
            yield blame(method, "A special method is misspelt", why, fix)


def _takes_self(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and (
        tree.parameters(node)[:1] in (["self"], ["cls"]) or "staticmethod" in tree.decorators(node)
    )


def _outside(owner: ast.ClassDef, name: str) -> Found:
    """Methods that follow the class without being indented under it."""
    siblings = parent(owner).body
    strays = []
    for node in siblings[siblings.index(owner) + 1 :]:
        if isinstance(node, ast.ClassDef):
            break
        strays += [node] if _takes_self(node) else []
    if any(inner.name == name for node in strays for inner in every(node, ast.FunctionDef)):
        why = f"`{strays[0].name}` is not indented under `class {owner.name}`, so it is no method."
        meant = siblings[siblings.index(owner) + 1 : siblings.index(strays[-1]) + 1]
        fix = tree.moved(meant, tree.margin(owner.body[0]))
        yield blame(strays[0], "A method is outside its class", why, fix)


def _nested(owner: ast.ClassDef, name: str) -> Found:
    for method in methods(owner):
        inner = [n for n in every(method, ast.FunctionDef)[1:] if _takes_self(n)]
        if any(node.name == name for node in inner) and not named(method, name):
            why = f"`{inner[0].name}` is indented too far, so it is inside `{method.name}`."
            fix = tree.moved(inner, tree.margin(method))
            yield blame(inner[0], "A method is inside another", why, fix)


def lacks_self(method: ast.FunctionDef) -> Diagnosis:
    """A method without its first parameter. The edit fixes the class's other such methods too."""

    def added(function: ast.FunctionDef) -> tree.Change:
        place = tree.start(function) + tree.text(function).index("(") + 1
        first = "cls" if "classmethod" in tree.decorators(function) else "self"
        return place, place, first + (", " if every(function.args, ast.arg) else "")

    others = [
        other
        for other in methods(parent(method))
        if named(other, "self") and not _takes_self(other) and "self" not in tree.parameters(other)
    ]
    uses = [a for a in every(tree.root(method), ast.Attribute) if a.attr == method.name]
    on_class = any(tree.last_word(use.value) in ("cls", parent(method).name) for use in uses)
    if on_class and not (named(method, "self") or method.decorator_list or method.name[:2] == "__"):
        why = f"`{method.name}` takes no `self`, so it needs `@staticmethod` above it."
        return blame(method, "A decorator is missing", why, [tree.above(method, "@staticmethod")])
    why = f"`{method.name}` needs `{added(method)[2].strip(', ')}` as its first parameter."
    return blame(method, "The parameter `self` is missing", why, map(added, [method, *others]))


def self_too_late(method: ast.FunctionDef) -> Found:
    """`def take(card, self):`"""
    names = method.args.args
    if len(names) == 2 and names[1].arg == "self" and not method.decorator_list:
        why = f"Python passes the object first, so `self` must come before `{names[0].arg}`."
        fix = [tree.put(names[0], "self"), tree.put(names[1], tree.text(names[0]))]
        yield blame(method, "The parameter `self` is not first", why, fix)


def backwards(method: ast.FunctionDef, use: ast.Attribute) -> Found:
    """`rank = self._rank`, where `rank` is a parameter."""
    lines = [
        node
        for node in every(method, ast.Assign)
        if isinstance(node.targets[0], ast.Name) and node.targets[0].id in tree.parameters(method)
        if isinstance(node.value, ast.Attribute) and tree.last_word(node.value.value) == "self"
    ]
    if parent(use) in lines:
        left, right = tree.text(parent(use).targets[0]), tree.text(use)
        why = f"this copies from `{right}` into `{left}`. To store it, write `{right} = {left}`."
        fix = [tree.put(n, f"{tree.text(n.value)} = {tree.text(n.targets[0])}") for n in lines]
        yield blame(use, "An assignment is backwards", why, fix)


def constant_in_a_method(family: list[ast.ClassDef], name: str) -> Found:
    for method in (method for owner in family if name.isupper() for method in methods(owner)):
        for node in filter(tree.is_stored, [*named(method, name), *own_attributes(method)]):
            if tree.last_word(node) == name:
                why = (
                    f"`{name}` is set inside `{method.name}`, so the class does not have it. "
                    "A constant goes in the class itself, above the methods, with no `self.`"
                )
                yield blame(node, "A constant is inside a method", why)


def lost_values(program: Program, method: ast.FunctionDef, name: str = "") -> Found:
    """`x = ...` where `self.x = ...` was meant. With a `name`, that attribute is known missing."""
    owner = parent(method)
    family = program.lineage(owner.name)
    first = next(iter(tree.parameters(method)), "")
    kept = {attribute for holder in family for attribute in stored(holder)}
    read = {a.attr for holder in family for a in own_attributes(holder)}
    shared = binds(*(n for n in owner.body if not isinstance(n, ast.FunctionDef)))
    lost = []
    for target in _assigned(method):
        unread = all(map(tree.is_stored, named(method, target.id)))
        missing = target.id == name or target.id in read - kept - binds(*owner.body)
        copied = tree.last_word(getattr(parent(target), "value", method)) == target.id
        if target.id.isupper() and target.id not in read:
            continue  # a constant, which belongs in the class
        if (unread or copied) and target.id in read | shared or missing and name:
            lost.append(target)
    left = first if first in ("self", "cls") else owner.name
    if chosen := next((target for target in lost if name in ("", target.id)), None):
        why = (
            f"`{chosen.id}` needs `{left}.` in front of it. "
            f"Without that, the value is lost when `{method.name}` ends."
        )
        uses = [
            use
            for target in lost
            for use in named(method, target.id)
            if use is target or target.id not in tree.parameters(method)
        ]
        yield blame(chosen, "`self.` is missing", why, [rename(u, f"{left}.{u.id}") for u in uses])


def _assigned(method: ast.FunctionDef) -> Iterator[ast.Name]:
    for node in every(method, ast.Name):
        holder = parent(parent(node)) if isinstance(parent(node), ast.Tuple) else parent(node)
        if tree.is_stored(node) and isinstance(holder, ast.Assign | ast.AnnAssign):
            yield node


def hidden_method(program: Program, owner: ast.ClassDef, name: str = "") -> Found:
    """`self.value = 0` in a class that has a method `value`."""
    for target in own_attributes(owner):
        method = program.method(owner.name, target.attr) if tree.is_stored(target) else None
        if method and not method.decorator_list and name in ("", target.attr):
            why = (
                f"`{tree.text(target)} = ...` hides the method `{target.attr}`. "
                "Give the variable another name."
            )
            new = f"_{target.attr}_" if f"_{target.attr}" in program.words else f"_{target.attr}"
            uses = [a for a in own_attributes(owner) if a.attr == target.attr]
            fix = [rename(use, new) for use in uses if not tree.is_called(use)]
            if len(fix) == 1:  # nothing reads it
                fix = [tree.put(parent(target), "pass")]
            yield blame(target, "A variable hides a method", why, fix)


def no_super(program: Program, class_name: str, name: str) -> Found:
    """A parent's `__init__` would have set this attribute, but it is never called."""
    starts = [m for c in program.lineage(class_name) for m in methods(c) if m.name == "__init__"]
    for index, own in enumerate(starts[:-1]):
        mentions = [a for a in every(own, ast.Attribute) if a.attr == "__init__"]
        if any(map(tree.is_called, mentions)) or name in stored(own):
            continue
        if not any(name in stored(start) for start in starts[index + 1 :]):
            continue
        theirs = starts[index + 1]
        wanted, given = tree.parameters(theirs)[1:], tree.parameters(own)[1:]
        unused = [word for word in given if not named(own, word) and word not in wanted]
        passed: list[str] = []
        for position, word in enumerate(wanted):
            if value := word if word in given else unused and unused.pop(0):
                passed.append(value if len(passed) == position else f"{word}={value}")
        call = f"super().__init__({', '.join(passed)})"
        why = (
            f"this `__init__` never calls `super().__init__(...)`, "
            f"so `{parent(theirs).name}` does not get to set `{name}`."
        )
        body = own.body[bool(ast.get_docstring(own)) :] or own.body
        yield blame(own, "`super().__init__` is not called", why, [tree.above(body[0], call)])


def own_property(program: Program, use: ast.Attribute) -> Found:
    """`self.x` where `x` is a property, and the variable behind it was meant."""
    method = tree.method_around(use)
    getter = method and program.method(parent(method).name, use.attr)
    if not method or not getter or not is_property(getter) or tree.last_word(use.value) != "self":
        return
    owner = parent(getter)
    fix, meant = [], {}
    for prop in filter(is_property, methods(owner)):
        meant[prop.name] = _behind(owner, prop.name)
        settable = any(
            m.name == prop.name and "setter" in tree.decorators(m) for m in methods(owner)
        )
        for other in (a for a in own_attributes(owner) if a.attr == prop.name):
            inside = tree.method_around(other)
            itself = inside is prop and tree.is_stored(other) == ("setter" in tree.decorators(prop))
            setting_up = inside and inside.name == "__init__" or other is use
            if itself or (tree.is_stored(other) and not settable and setting_up):
                fix.append(rename(other, meant[prop.name]))
    private = f"`self.{meant[use.attr]}`"
    if method.name == use.attr:
        verb = "assigns" if tree.is_stored(use) else "reads"
        why = f"the property `{use.attr}` {verb} itself, over and over. Use a variable, {private}."
        yield blame(use, "A property uses itself", why, fix)
    elif tree.is_stored(use) and (method.name == "__init__" or meant[use.attr] in stored(owner)):
        why = f"`{use.attr}` is a property with no setter. Keep the value in {private}."
        yield blame(use, "A property is assigned", why, fix)


def _behind(owner: ast.ClassDef, name: str) -> str:
    """The variable that holds a property's value."""
    for method in methods(owner):
        for node in every(method, ast.Return) if method.name == name else ():
            if isinstance(node.value, ast.Attribute) and node.value.attr != name:
                return node.value.attr
    for target in filter(tree.is_stored, own_attributes(owner)):
        value = tree.last_word(getattr(parent(target), "value", target))
        if target.attr != name and name in (target.attr.strip("_"), value):
            return target.attr
    return f"_{name}"
