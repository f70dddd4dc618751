"""Slips in a class's first lines: its decorators, its parents, and its fields or members."""

import ast

from cardkit.diagnosis import members, tree
from cardkit.diagnosis.crash import Crash
from cardkit.diagnosis.tree import Found, blame, last_word, parent

DECORATORS = {"dataclass", "total_ordering", "property", "classmethod", "staticmethod"}
DECORATORS |= {"abstractmethod"}
TYPES = {"int", "str", "float", "bool", "list", "tuple"}


def of_class(owner: ast.ClassDef) -> Found:
    for node in [owner, *owner.body]:
        siblings = parent(node).body
        line = siblings[siblings.index(node) - 1]
        mark = getattr(line, "value", None) if isinstance(line, ast.Expr) else None
        is_next = isinstance(node, ast.ClassDef | ast.FunctionDef) and line.lineno < node.lineno
        if mark and is_next and last_word(getattr(mark, "func", mark)) in DECORATORS:
            why = "a decorator needs `@` in front of it. Without that, this line does nothing."
            yield blame(line, "A decorator is missing", why, tree.wrap(line, "@"))
    lines = [node for node in owner.body if isinstance(node, ast.Assign)]
    if any(tree.text(mark).startswith("dataclass") for mark in owner.decorator_list):
        typed = [n for n in lines if _is_type(n.value) and tree.text(n.targets[0]).islower()]
        fix = [tree.put(n, f"{tree.text(n.targets[0])}: {tree.text(n.value)}") for n in typed]
        for node, (_, _, meant) in zip(typed, fix, strict=True):
            why = f"`=` makes no field of a dataclass. A field has a colon: `{meant}`."
            yield blame(node, "A field has no colon", why, fix)
    if tree.is_enum(owner):
        kinds = [type(getattr(node.value, "value", node.value)) for node in lines]
        numbered = kinds.count(int) + kinds.count(ast.Call) > len(kinds) / 2
        for node, kind in zip(lines, kinds, strict=True):
            is_table = kind in (ast.Dict, ast.List) or (numbered and kind in (str, ast.Tuple))
            if is_table and len(set(kinds)) > 1 and "__" not in tree.text(node):
                why = "each assignment in an enum makes a member, and so does this table. "
                yield blame(node, "A table is inside an enum", why + "Move it out of the class.")


def _is_type(node: ast.expr) -> bool:
    word = getattr(node, "id", "")
    return word in TYPES or (word[:1].isupper() and not word.isupper())


def refused_class(crash: Crash) -> Found:
    """Python stopped while it made the class."""
    node = crash.own[0].node if crash.own else None
    if isinstance(node, ast.ClassDef):
        yield from of_class(node)
    elif node and last_word(node) == "total_ordering":
        yield from members.absent(crash.program, parent(node).name, "__lt__")


def parameters_as_parents(node: ast.Name) -> Found:
    """`class Card(rank, suit):`"""
    owner = parent(node)
    if isinstance(owner, ast.ClassDef) and node in owner.bases and node.id.islower():
        parameters = {argument.arg for argument in tree.every(owner, ast.arg)}
        if node.id in parameters or len(owner.bases) > 1:
            why = (
                "the parentheses after a class's name are for a parent class. "
                f"Write `class {owner.name}:`, and give the parameters to `__init__`."
            )
            whole = tree.root(node).source
            left, right = whole.rindex("(", 0, tree.start(node)), whole.index(")", tree.end(node))
            yield blame(node, "A class has parameters", why, [(left, right + 1, "")])
