"""Slips that raise no error on their own line. Each rule must be sure from the code alone."""

import ast
import re
from functools import lru_cache

from cardkit.code.syntax import binds
from cardkit.diagnosis import tree
from cardkit.diagnosis.model import Diagnosis
from cardkit.diagnosis.program import Program, asked, is_property, methods, own_attributes, stored
from cardkit.diagnosis.spelling import MISSPELT, nearest
from cardkit.diagnosis.tree import Found, blame, every, last_word, named, parent

UNCALLED = "A method is not called"
BUILT_IN = {
    *("lower", "upper", "title", "capitalize", "casefold", "strip", "lstrip", "rstrip", "isdigit"),
    *("pop", "popleft", "copy", "clear", "items", "keys", "values", "reverse", "sort"),
}
TAKE_VALUES = {"print", "str", "int", "len", "range", "list", "sum", "append", "extend", "join"}


@lru_cache(maxsize=8)
def _plain_methods(program: Program, lent: frozenset[str]) -> set[str]:
    """The methods that take no argument, and whose names nothing else has."""
    own = [method for owner in program.classes for method in methods(owner)]
    plain = {
        m.name
        for m in own
        if len(tree.parameters(m)) - len(m.args.defaults)
        <= ("staticmethod" not in tree.decorators(m))
    }
    taken = {m.name for m in own if is_property(m)}
    taken |= {a.attr for a in program.every(ast.Attribute) if tree.is_stored(a)}
    for owner in program.classes:
        taken |= binds(*(node for node in owner.body if not isinstance(node, ast.FunctionDef)))
    return (plain | BUILT_IN | lent) - taken


def uncalled(program: Program, function: ast.AST, lent: frozenset[str] = frozenset()) -> Found:
    """`lent` are the plain methods of classes that a grader has put in place of the student's."""
    wrong = [
        node
        for node in every(function, ast.Attribute)
        if node.attr in _plain_methods(program, lent)
        and not tree.is_called(node)
        and last_word(node.value) not in ("str", "list", "dict")
        and _wants_a_value(program, node)
    ]
    for node in wrong:
        own = [m for owner in program.classes for m in methods(owner) if m.name == node.attr]
        getter = own and tree.text(own[0].body[-1]).replace("._", ".") == f"return self.{node.attr}"
        if own and (getter or asked(node.attr, called=False)) and not asked(node.attr, called=True):
            why = f"`{node.attr}` is used without parentheses, so it needs `@property` above it."
            yield blame(own[0], "A decorator is missing", why)
        else:
            why = f"`{node.attr}` is never called here. It needs parentheses: `{node.attr}()`."
            fix = [tree.wrap(n, "", "()")[1] for n in wrong if n.attr == node.attr]
            yield blame(node, UNCALLED, why, fix)


def _wants_a_value(program: Program, node: ast.expr) -> bool:
    """Whether a method makes no sense here. One that is passed on to be called later does."""
    holder = parent(node)
    match holder:
        case ast.Assign([target]):
            function = tree.around(node, ast.FunctionDef)
            uses = named(function, last_word(target)) if function else []
            passed_on = any(isinstance(parent(use), ast.keyword) for use in uses)
            return not passed_on and not _is_ever_called(program, last_word(target))
        case ast.Call(callee, arguments):
            name = last_word(callee)
            own = program.method(name, "__init__") or next(
                (f for f in program.every(ast.FunctionDef) if f.name == name), None
            )
            if own is None:
                return name in TAKE_VALUES
            taking = [word for word in tree.parameters(own) if word not in ("self", "cls")]
            word = "".join(taking[arguments.index(node) :][:1])
            return bool(word) and not _is_ever_called(program, word)
        case ast.BoolOp() | ast.IfExp() if getattr(holder, "test", None) is not node:
            return _wants_a_value(program, holder)
        case ast.Attribute(_, name):
            return not name.startswith("__") and name not in ("setter", "deleter")
    keeps = ast.keyword, ast.Dict, ast.List, ast.Tuple, ast.Set, ast.Lambda, ast.arguments
    return not isinstance(holder, (*keeps, ast.FunctionDef))


def _is_ever_called(program: Program, name: str) -> bool:
    called = (last_word(call.func).strip("_") for call in program.every(ast.Call))
    return name.strip("_") in called


def class_for_object(program: Program, class_name: str, value: ast.expr) -> Found:
    """`value` turned out to be a class: find the `deck = Deck` that made it so."""
    if last_word(value) in (class_name, "cls"):
        return
    for node in program.every(ast.Name):
        holder = parent(node)
        kept = isinstance(holder, ast.Assign | ast.List | ast.ListComp | ast.Return)
        appended = isinstance(holder, ast.Call) and last_word(holder.func) == "append"
        if node.id == class_name and (kept or appended) and not tree.is_stored(node):
            yield _not_made(node, "an object")


def _not_made(node: ast.Name, wanted: str) -> Diagnosis:
    why = f"`{node.id}` is the class itself. To make {wanted}, write `{node.id}()`."
    return blame(node, "A class is used as an object", why, tree.wrap(node, "", "()"))


def unmade_list(program: Program, method: ast.FunctionDef) -> Found:
    """`self._cards = list`"""
    for node in every(method, ast.Assign):
        match node:
            case ast.Assign([ast.Attribute(_, name)], ast.Name("list" | "deque" as kind) as value):
                is_own = any(map(tree.is_stored, named(tree.root(node), kind)))  # `list = []`
                if not (
                    is_own or kind in tree.parameters(method) or _is_ever_called(program, name)
                ):
                    yield _not_made(value, "an empty one")


def comparison(function: ast.AST) -> Found:
    """`x == 1` as a line of its own."""
    for node in every(function, ast.Expr):
        if node is tree.root(node).body[-1]:  # the last line of a cell is there to be shown
            continue
        parts = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        match next((part for part in parts if isinstance(part, ast.Compare)), None):
            case ast.Compare(ast.Name() | ast.Attribute() | ast.Subscript() as left, [ast.Eq()]):
                place = tree.root(node).source.index("==", tree.end(left))
                why = "`==` only asks whether two things are equal. To store a value, write `=`."
                yield blame(node, "`=` and `==` are mixed up", why, [(place, place + 2, "=")])


def stored_astray(program: Program, method: ast.FunctionDef) -> Found:
    """`self.crads = ...`: a name that appears nowhere else, and is nearly that of a variable."""
    known = {name for owner in program.lineage(parent(method).name) for name in stored(owner)}
    for target in own_attributes(method):
        if tree.is_stored(target) and program.words[target.attr] == 1 and method.name != "__init__":
            for meant in nearest(target.attr, known):
                why = f"nothing reads `{target.attr}`. Did you mean `{meant}`?"
                yield blame(target, MISSPELT, why, [tree.rename(target, meant)])


def glued_texts(statement: ast.AST) -> Found:
    """`["a" "b", "c"]`, which Python reads as two items."""
    for node in every(statement, ast.Constant):
        if isinstance(parent(node), ast.List | ast.Tuple | ast.Set) and type(node.value) is str:
            pair = re.fullmatch(r"""((["'])[^"'\s]+\2)\s+(["'])[^"'\s]+\3""", tree.text(node))
            if pair:
                place = tree.start(node) + pair.end(1)
                why = f"a comma is missing after `{pair[1]}`, so Python joins two texts into one."
                yield blame(node, "A comma is missing", why, [(place, place, ",")])


def typed_text(function: ast.AST, name: str) -> Found:
    """The variable holds what `input` gave, and nothing turns it into a number."""
    values = [
        parent(n).value
        for n in named(function, name)
        if isinstance(parent(n), ast.Assign) and tree.is_stored(n)
    ]
    asked = [value for value in values if re.match(r"input\(", tree.text(value))]
    converted = any(re.search(r"\b(int|float)\(", tree.text(value)) for value in values)
    as_text = any(isinstance(parent(use), ast.Attribute) for use in named(function, name))
    if asked and not converted:
        why = f"`input` gives text, but `{name}` is used as a number. Turn it into one with `int`."
        fix = [change for value in asked for change in tree.wrap(value, "int(", ")")]
        yield blame(asked[0], "Text is used as a number", why, [] if as_text else fix)


def text_compared_with_number(function: ast.AST) -> Found:
    for node in every(function, ast.Compare):
        match node:
            case ast.Compare(
                ast.Name(name), _, [ast.Constant(int()) | ast.Call(ast.Name("range"))]
            ):
                yield from typed_text(function, name)
