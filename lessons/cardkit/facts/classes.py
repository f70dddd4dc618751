"""What a class is, where the check needed it to be something else."""

import ast
import re

from cardkit.diagnosis import tree
from cardkit.diagnosis.program import methods, own_attributes
from cardkit.diagnosis.tree import Found, blame, every, last_word
from cardkit.facts.scene import Scene

LACKS = "A class lacks a method"


def twin_members(scene: Scene) -> Found:
    """Two members of an enum have one value."""
    for owner in scene.mentioned:
        seen: dict[object, ast.Assign] = {}
        is_enum = any(last_word(base).endswith("Enum") for base in owner.bases)
        for line in (n for n in owner.body if is_enum and isinstance(n, ast.Assign)):
            value = line.value.value if isinstance(line.value, ast.Constant) else line
            if (first := seen.setdefault(value, line)) is not line:
                name, other = (tree.text(node.targets[0]) for node in (line, first))
                why = f"`{name}` has the value of `{other}`, so it is only another name for it."
                yield blame(line, "Two members have one value", why)


def not_abstract(scene: Scene) -> Found:
    """The check could make an object of a class that is half abstract."""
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
    if scene.error or scene.wanted.value is not True:
        return
    for owner in scene.program.classes:
        hashing, equal = (scene.program.method(owner.name, n) for n in ("__hash__", "__eq__"))
        if hashing and equal and scene.has_run(hashing.body[-1]):
            compared = {use.attr for use in own_attributes(equal)}
            for use in own_attributes(hashing):
                if use.attr not in compared:
                    why = (
                        f"this hash comes from `{use.attr}`, and `__eq__` compares something else."
                    )
                    yield blame(use, "Equal objects have different hashes", why)
