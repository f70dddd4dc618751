"""Imports that are missing, misspelt or not needed."""

import ast
import importlib
import re
import sys

from cardkit.code.syntax import IMPORTS, binds
from cardkit.diagnosis import tree
from cardkit.diagnosis.crash import Crash
from cardkit.diagnosis.model import Diagnosis
from cardkit.diagnosis.spelling import MISSPELT, nearest
from cardkit.diagnosis.tree import Found, blame, named, parent, rename

# Where beginners' imports come from.
USUAL = (
    "random",
    "collections",
    "dataclasses",
    "abc",
    "enum",
    "itertools",
    "functools",
    "copy",
    "math",
    "typing",
)


def missing_import(node: ast.Name) -> Found:
    if isinstance(parent(node), ast.Attribute) and node.id in sys.stdlib_module_names:
        yield _needs(node, f"import {node.id}")
    elif _is_used_as_a_tool(node) and not node.id.startswith("_"):
        for module in USUAL:
            if hasattr(importlib.import_module(module), node.id):
                yield _needs(node, f"from {module} import {node.id}")


def inside_class(node: ast.Name) -> Found:
    owner = tree.around(node, ast.ClassDef)
    for line in owner.body if owner else ():
        if isinstance(line, IMPORTS) and node.id in binds(line):
            why = "this import is inside the class, where its methods cannot see it. Move it above."
            fix = [tree.above(owner, tree.text(line)), tree.put(line, "pass")]
            yield blame(line, "An import is in the wrong place", why, fix)


def _is_used_as_a_tool(node: ast.expr) -> bool:
    holder = parent(node)
    marks = [*getattr(holder, "decorator_list", ()), *getattr(holder, "bases", ())]
    marks += [getattr(holder, "annotation", None), getattr(holder, "returns", None)]
    if isinstance(holder, ast.Subscript):  # as in the type `deque[int]`
        return _is_used_as_a_tool(holder)
    metaclass = isinstance(holder, ast.keyword) and holder.arg == "metaclass"
    return tree.is_called(node) or node in marks or metaclass


def _needs(node: ast.Name, line: str) -> Diagnosis:
    first = next(n for n in tree.root(node).body if getattr(n, "module", "") != "__future__")
    why = f"`{node.id}` is not imported. Write `{line}` at the top of the cell."
    return blame(node, "An import is missing", why, [tree.above(first, line)])


def failed_import(crash: Crash) -> Found:
    if not isinstance(crash.error, ImportError) or not crash.own:
        return
    spot = crash.own[0]
    node = spot.node if isinstance(spot.node, ast.stmt) else tree.around(spot.node, ast.stmt)
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return
    wrong, known = crash.error.name or "", list(sys.stdlib_module_names)
    if found := crash.says(ImportError, r"cannot import name '(\w+)'"):
        wrong, known = found[1], dir(sys.modules.get(wrong))
    if all(alias.name in spot.frame.f_globals for alias in node.names) and not found:
        why = f"`{node.names[0].name}` is in this notebook already. Take this import out."
        yield blame(node, "An import is not needed", why, [tree.put(node, "pass")])
    for meant in nearest(wrong, known)[:1]:
        fix = [tree.put(node, re.sub(rf"\b{wrong}\b", meant, tree.text(node)))]
        fix += [rename(use, meant) for use in named(tree.root(node), wrong)]
        yield blame(node, MISSPELT, f"`{wrong}` should be `{meant}`.", fix)
