"""Classes of the wrong kind, or without something that the check needed."""

import ast
import re

from cardkit.diagnosis import tree
from cardkit.diagnosis.program import methods, own_attributes
from cardkit.diagnosis.tree import Found, blame, every, last_word
from cardkit.facts.scene import Scene
from cardkit.tracing.model import GIVEN

LACKS = "A class lacks a method"
NO_MEMBER = "An enum lacks a member"


def not_a_class(scene: Scene) -> Found:
    """`def HandError(ValueError):`"""
    for name in every(tree.read(scene.run.sources[GIVEN]), ast.Name):
        node = scene.program.definitions.get(name.id)
        if isinstance(node, ast.FunctionDef) and name.id[0].isupper():
            why = f"`def` made `{name.id}` a function. A class starts with the word `class`."
            yield blame(node, "A class is a function", why)


def lost_members(scene: Scene) -> Found:
    """A line of an enum made no member of its own."""
    for owner in filter(tree.is_enum, scene.mentioned):
        seen: dict[object, str] = {}
        for line in owner.body:
            match line:
                case ast.AnnAssign(ast.Name(name), _, None) if name.isupper():
                    yield blame(line, NO_MEMBER, f"a colon made no member. Write `{name} = ...`.")
                case ast.Assign([ast.Name(name)], ast.Constant(value)):
                    if (other := seen.setdefault(value, name)) != name:
                        why = f"`{name}` has the value of `{other}`, so it is just another name."
                        yield blame(line, NO_MEMBER, why)


def not_abstract(scene: Scene) -> Found:
    """The check could make an object, because `ABC` or `@abstractmethod` is missing."""
    if scene.wanted.error is not TypeError or scene.error:
        return
    made = {last_word(call.func) for call in every(scene.asked, ast.Call)}
    for owner in (owner for owner in scene.program.classes if owner.name in made):
        family = scene.program.lineage(owner.name)
        heads = [part for one in family for part in [*one.bases, *one.keywords]]
        has_abc = any("ABC" in tree.text(part) for part in heads)
        own = [method for one in family for method in methods(one) if method.name != "__init__"]
        is_marked = any("abstractmethod" in tree.decorators(method) for method in own)
        if is_marked and not has_abc:
            why = "this class does not inherit from `ABC`, so `@abstractmethod` stops nothing."
            yield blame(family[-1], "A parent class is missing", why)
        elif has_abc and own and not is_marked:
            why = "no method has `@abstractmethod` above it, so Python made an object of the class."
            yield blame(own[0] if len(own) == 1 else owner, "A decorator is missing", why)


def not_comparable(scene: Scene) -> Found:
    """Python could not order or hash the objects of a class."""
    message = scene.run.error if isinstance(scene.error, TypeError) else ""
    unordered = re.search(
        r"'([<>]=?)' not supported between instances of '(\w+)' and '\2'", message
    )
    unhashable = re.search(r"(unhashable) type: '(\w+)'", message)
    found = unordered or unhashable
    for owner in scene.program.lineage(found[2])[:1] if found else ():
        own = {method.name: method for method in methods(owner)}
        marks = [mark for mark in owner.decorator_list if "dataclass" in tree.text(mark)]
        if unordered and "__lt__" in own and "=" in unordered[1]:
            why = f"this class has `__lt__`, and Python does not make `{unordered[1]}` from that."
            yield blame(owner, LACKS, why + " `@total_ordering` above the class does.")
        elif marks and not own.keys() & {"__lt__", "__eq__"}:
            word, verb = ("order", "ordered") if unordered else ("frozen", "hashed")
            why = f"this dataclass has no `{word}=True`, so its objects could not be {verb}."
            yield blame(marks[0], LACKS, why)
        elif unhashable and "__eq__" in own:
            why = "a class with its own `__eq__` has no hash until it gets a `__hash__` too."
            yield blame(own["__eq__"], LACKS, why)


def other_hash(scene: Scene) -> Found:
    """The check compared two hashes, and `__hash__` uses something that `__eq__` does not."""
    outermost = scene.last[-1].call.name.partition(".") if scene.last else ("", "", "")
    if scene.error or scene.wanted.value is not True or outermost[2] != "__hash__":
        return
    hashing, equal = (scene.program.method(outermost[0], name) for name in ("__hash__", "__eq__"))
    if hashing and equal:
        compared = {use.attr for use in own_attributes(equal)}
        for use in (use for use in own_attributes(hashing) if use.attr not in compared):
            if not tree.is_called(use):  # a helper may give the very same values
                why = f"this hash comes from `{use.attr}`, which `__eq__` does not use."
                yield blame(use, "Equal objects have different hashes", why)
