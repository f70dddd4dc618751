"""Slips that leave a name undefined."""

import ast
import builtins
import re
from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import Any

from cardkit.code.syntax import binds
from cardkit.diagnosis import headers, imports, quiet, tree
from cardkit.diagnosis.crash import UNKNOWN, Crash
from cardkit.diagnosis.members import constant_in_a_method, lacks_self
from cardkit.diagnosis.model import Diagnosis
from cardkit.diagnosis.program import Definition, Program, methods, own_attributes, stored
from cardkit.diagnosis.spelling import MISSPELT, is_near, nearest
from cardkit.diagnosis.tree import Found, blame, every, named, parent, rename

FOREIGN = {
    **{"true": "True", "false": "False", "TRUE": "True", "FALSE": "False"},
    **dict.fromkeys(["none", "null", "nil", "NULL", "Null"], "None"),
    **{"this": "self", "length": "len", "string": "str", "String": "str", "Error": "Exception"},
}


def undefined_name(crash: Crash) -> Found:
    found = crash.says(NameError, r"'(\w+)'")
    if found and crash.at.own:
        line = crash.at.frame.f_lineno
        uses = named(crash.at.node or tree.read(crash.at.source), found[1])
        if node := min(uses, key=lambda use: abs(use.lineno - line), default=None):
            yield from explain_name(node, crash.program, crash.at.frame.f_globals, crash.at.peek)


def explain_name(
    node: ast.Name,
    program: Program,
    names: Mapping[str, Any],
    peek: Callable[[ast.AST], Any] = lambda node: UNKNOWN,
) -> Found:
    """Why this name has no value. `names` are the notebook's."""
    yield from quiet.comparison(tree.around(node, ast.Expr) or node)
    yield from headers.parameters_as_parents(node)
    if node.id in ("self", "cls"):
        yield from _no_self(node)
        return
    yield from imports.inside_class(node)
    yield from _bare_member(node, program, names)
    if (owner := tree.around(node, ast.ClassDef)) and node.id not in _locals(node):
        yield from constant_in_a_method([owner], node.id)
    meant = FOREIGN.get(node.id, "")
    if meant and (meant[0].isupper() or meant == "self" or tree.is_called(node)):
        why = f"Python writes `{meant}`, not `{node.id}`."
        fix = _everywhere(node, names, lambda other: FOREIGN.get(other.id))
        yield blame(node, "Not how Python writes it", why, fix)
    if node.id in imports.USUAL:
        yield from imports.missing_import(node)
    yield from _misspelt(node, program, names, peek)
    yield from imports.missing_import(node)


def is_undefined(node: ast.Name, names: Mapping[str, Any]) -> bool:
    known = node.id in names or hasattr(builtins, node.id) or node.id in _locals(node)
    return not known and not tree.is_stored(node)


def _locals(node: ast.AST) -> dict[str, Any]:
    """The variables of the functions around a node, each with the node that first sets it."""
    holders = [n for n in tree.ancestors(node) if isinstance(n, ast.FunctionDef | ast.ClassDef)]
    functions = [holder for holder in holders if isinstance(holder, ast.FunctionDef)]
    found: dict[str, Any] = {}
    for scope in functions or holders[:1]:
        for inner in every(scope, ast.AST):
            name = getattr(inner, "arg", None) if isinstance(inner, ast.arg) else None
            if isinstance(inner, ast.Name) and tree.is_stored(inner):
                name = inner.id
            elif (
                isinstance(inner, Definition | ast.ExceptHandler | ast.alias) and inner is not scope
            ):
                name = getattr(inner, "asname", None) or inner.name
            if name and (functions or tree.around(inner, ast.FunctionDef) is None):
                found.setdefault(name, inner)
    return found


def _everywhere(
    node: ast.Name, names: Mapping[str, Any], meant: Callable[[ast.Name], str | None]
) -> list[tree.Change]:
    """Fix this name, and the cell's other undefined names that have the same slip."""
    others = [n for n in every(tree.root(node), ast.Name) if n.id not in names and meant(n)]
    same = [node, *(other for other in others if is_undefined(other, names))]
    return [rename(name, meant(name) or name.id) for name in same]


def _no_self(node: ast.Name) -> Found:
    method, owner = tree.method_around(node), tree.around(node, ast.ClassDef)
    if owner and not method and isinstance(parent(node), ast.Attribute):
        why = f"this line is outside every method, and out here there is no `{node.id}`."
        is_constant = parent(node).attr.isupper() and tree.is_stored(parent(node))
        if is_constant or not any(method.lineno < node.lineno for method in methods(owner)):
            uses = [parent(use) for use in named(owner, node.id) if not tree.method_around(use)]
            fix = [tree.put(use, use.attr) for use in uses if isinstance(use, ast.Attribute)]
            yield blame(node, "`self` is outside a method", f"{why} Leave out `{node.id}.`", fix)
        else:
            yield from _below_its_method(node, owner, why)
    if not method or not owner:
        return
    first = next(iter(tree.parameters(method)), "")
    if "staticmethod" in tree.decorators(method):
        why = f"a static method has no `{node.id}`. Write the class's name, `{owner.name}`."
        fix = [rename(use, owner.name) for use in named(method, node.id)]
        yield blame(node, "`self` and `cls` are mixed up", why, fix)
    elif first in ("self", "cls"):
        why = f"this method's first parameter is `{first}`, so it has no `{node.id}`."
        fix = [rename(use, first) for use in named(method, node.id)]
        yield blame(node, "`self` and `cls` are mixed up", why, fix)
    elif is_near(first, node.id) or first == "this":
        fix = [rename(use, node.id) for use in [method.args.args[0], *named(method, first)]]
        yield blame(method, MISSPELT, f"`{first}` should be `{node.id}`.", fix)
    else:
        yield lacks_self(method)


def _below_its_method(node: ast.Name, owner: ast.ClassDef, why: str) -> Found:
    """A line that follows a method, and is indented like the `def`."""
    above = [line for line in owner.body if line.lineno <= node.lineno]
    method = [line for line in above if isinstance(line, ast.FunctionDef)][-1]
    after = owner.body[owner.body.index(method) + 1 :]
    strays = list(takewhile(lambda line: not isinstance(line, ast.FunctionDef), after))
    # After a loop or an `if`, it may be meant inside that, or after it.
    ends = [line for line in every(method, ast.stmt)[1:] if line.end_lineno == method.end_lineno]
    fixes = [tree.moved(strays, margin) for margin in dict.fromkeys(map(tree.margin, ends))]
    why += f" To be part of `{method.name}`, it must be indented further."
    yield blame(node, "`self` is outside a method", why, *fixes)


def _bare_member(node: ast.Name, program: Program, names: Mapping[str, Any]) -> Found:
    """A method, attribute or constant, written without what it belongs to."""
    owner = tree.around(node, ast.ClassDef)
    if owner and not tree.method_around(node):
        if node.id == owner.name and isinstance(parent(node), ast.Attribute):
            uses = [parent(use) for use in named(owner, node.id) if not tree.method_around(use)]
            why = f"`{node.id}` does not exist until its last line. Here, leave out `{node.id}.`"
            fix = [tree.put(use, use.attr) for use in uses if isinstance(use, ast.Attribute)]
            yield blame(node, "A class is used before it exists", why, fix)
        elif node.id in binds(*owner.body):
            return

    def whole(name: ast.Name) -> str | None:
        method = tree.method_around(name)
        family = program.lineage(parent(method).name) if method else []
        first = next(iter(tree.parameters(method)), "") if method else ""
        for holder in family:
            if name.id in _of_objects(holder):
                return f"{first if first in ('self', 'cls') else family[0].name}.{name.id}"
        for holder in family + (program.classes if name.id.isupper() else []):
            if name.id in binds(*holder.body) and (method or holder is not owner):
                field = any(name.id in binds(n) for n in holder.body if type(n) is ast.AnnAssign)
                return f"{'self' if field and first == 'self' else holder.name}.{name.id}"
        return None

    # A variable of the same function with nearly this name is the likelier meaning.
    if (meant := whole(node)) and not _unused_near(node):
        left = meant.partition(".")[0]
        rivals = [c.name for c in program.classes if node.id in binds(*c.body)]
        if len(rivals) > 1 and left in rivals and not (owner and owner.name in rivals):
            why = f"`{node.id}` needs its class in front of it: `{'.` or `'.join(rivals)}.`"
            fixes = [[rename(node, f"{rival}.{node.id}")] for rival in rivals]
            yield blame(node, "The class's name is missing", why, *fixes)
        why = f"`{node.id}` needs `{left}.` in front of it. Alone, the name is not known here."
        fix = _everywhere(node, names, whole)
        if node.id in _locals(node):  # as in `total += 1`
            fix = [rename(use, meant) for use in named(tree.method_around(node) or node, node.id)]
        kind = "`self.` is missing" if left == "self" else "The class's name is missing"
        yield blame(node, kind, why, fix)


def _of_objects(owner: ast.ClassDef) -> set[str]:
    """The names that are reached through `self`, other than the class's constants."""
    used = {attribute.attr for attribute in own_attributes(owner)} - binds(*owner.body)
    return used | stored(owner) | {method.name for method in methods(owner)}


def _unused_near(node: ast.Name) -> bool:
    function = tree.around(node, ast.FunctionDef)
    near = nearest(node.id, _locals(node))
    return bool(function) and any(
        all(map(tree.is_stored, named(function or node, name)))
        for name in near
        if name.strip("_") != node.id.strip("_")
    )


def _misspelt(
    node: ast.Name, program: Program, names: Mapping[str, Any], peek: Callable[[ast.AST], Any]
) -> Found:
    variables = _locals(node)
    for owner in program.classes:
        if owner.name[0].islower() and owner.name.lower() == node.id.lower() != node.id:
            yield misnamed(owner, node.id)
    shared = [name for name in names if not re.fullmatch(r"__\w*|_i*\d*|_[a-z]h|In|Out", name)]
    shared += [word for word in dir(builtins) if word[0] != "_"]
    for meant in nearest(node.id, variables) + nearest(node.id, shared):
        value = peek(ast.Name(meant))
        if value is UNKNOWN and meant not in variables:
            value = names.get(meant, getattr(builtins, meant, UNKNOWN))
        if not _could_stand_for(node, value, meant):
            continue
        setter = variables.get(meant) or program.setters.get(meant)
        scope = tree.around(node, ast.FunctionDef) if meant in variables else None
        uses = [use for use in named(scope or tree.root(node), meant) if use is not setter]
        unread = setter and all(map(tree.is_stored, uses))
        usual = program.words[node.id] > program.words[meant]
        if unread and usual:
            yield misnamed(setter, node.id)
        else:
            fix = _everywhere(node, names, lambda n: meant if n.id == node.id else None)  # noqa: B023
            yield blame(node, MISSPELT, f"`{node.id}` is not defined. Did you mean `{meant}`?", fix)


def _could_stand_for(node: ast.Name, value: Any, meant: str) -> bool:
    """Whether a value could be used as this name is. `Card`, not yet written, is not `card`."""
    if value is UNKNOWN:
        return node.id[0].isupper() == meant[0].isupper() or meant == "self"
    if tree.is_called(node):
        same_sort = node.id[0].isupper() == meant[0].isupper()
        return callable(value) and (same_sort or node.id[0].lower() == meant[0].lower())
    if isinstance(parent(node), ast.Attribute) and meant != "self":
        members = [*dir(type(value)), *(vars(value) if type(value) is type else ())]
        return node.id[0].isupper() == meant[0].isupper() or parent(node).attr in members
    return True


def misnamed(definition: Any, wanted: str) -> Diagnosis:
    """A class, function or variable that is defined under a slightly wrong name."""
    written = getattr(definition, "name", "") or getattr(definition, "arg", "") or definition.id
    fix = [rename(definition, wanted)]
    if not tree.around(definition, ast.FunctionDef):
        uses = named(tree.root(definition), written)
        fix += [rename(use, wanted) for use in uses if written not in _locals(use)]
    why = f"`{written}` should be `{wanted}`."
    if written.lower() == wanted.lower():
        why += " Capital and small letters are different to Python."
    return blame(definition, MISSPELT, why, fix)
