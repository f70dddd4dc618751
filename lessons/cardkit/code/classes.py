"""Reads the classes of a program, and how they are linked, without running it."""

import ast
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from cardkit.code.syntax import DEFINITIONS, FUNCTIONS, binds, last_word, snake_case, statements

_ADDING = {"append", "appendleft", "add", "extend", "insert", "setdefault", "update"}


@dataclass
class Outline:
    """A class. `variables` gives the class that each instance variable holds, or ""."""

    name: str
    bases: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    methods: list[str] = field(default_factory=list)  # each ends in "()", unless it is a property
    uses: list[str] = field(default_factory=list)  # the other classes that it names


def outlines(sources: Sequence[str]) -> tuple[list[Outline], list[str]]:
    """The classes and the functions that these cells define last. Tests are left out."""
    found: dict[str, list[ast.stmt]] = {}
    for node in (node for source in sources for node in statements(source)):
        if isinstance(node, DEFINITIONS) and not _is_test(node.name):
            goes_on = node.name in _bases(node)  # as in `class Game(Game):`
            found[node.name] = [*(found.get(node.name, []) if goes_on else []), node]
    classes = [name for name, parts in found.items() if isinstance(parts[-1], ast.ClassDef)]
    functions = [f"{name}()" for name in found if name not in classes]
    return [_outline(name, found[name], classes) for name in classes], functions


def _is_test(name: str) -> bool:
    return name == "_" or snake_case(name).split("_")[0] == "test"


def _bases(node: ast.stmt) -> list[str]:
    plain = (b.value if isinstance(b, ast.Subscript) else b for b in getattr(node, "bases", ()))
    return [last_word(base) or "…" for base in plain]


def _outline(name: str, parts: list[ast.stmt], classes: list[str]) -> Outline:
    bases = [base for part in parts for base in _bases(part) if base not in (name, "object")]
    outline = Outline(name, bases)
    for member in (member for part in parts for member in getattr(part, "body", ())):
        if isinstance(member, FUNCTIONS):
            marks = set(map(last_word, member.decorator_list))
            is_property = marks & {"property", "cached_property", "setter", "deleter"}
            shown = member.name + ("" if is_property else "()")
            if member.name != "__init__" and shown not in outline.methods:
                outline.methods.append(shown)
        for variable, hints in _variables(member, any(b.endswith("Enum") for b in bases)):
            held = _class_in(hints, classes) or _named_after(variable, classes)
            outline.variables[variable] = outline.variables.get(variable) or held
    linked = {name, *bases, *outline.variables.values()}
    named = {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}
    outline.uses = [other for other in classes if other in named - linked]
    return outline


def _variables(member: ast.stmt, is_enum: bool) -> Iterator[tuple[str, list[ast.expr]]]:
    """The instance variables that a class member sets, with expressions that hint at the type."""
    if isinstance(member, ast.AnnAssign) and isinstance(member.target, ast.Name):
        if not member.target.id.isupper():
            yield member.target.id, [member.annotation]
    elif is_enum and isinstance(member, ast.Assign):
        yield from ((name, []) for name in sorted(binds(member)))
    elif isinstance(member, FUNCTIONS):
        stored = list(_stored(member))
        local = {arg.arg: arg.annotation for arg in member.args.args if arg.annotation}
        local |= {place.id: value for place, value in stored if isinstance(place, ast.Name)}
        for place, value in stored:
            match place:
                case ast.Attribute(ast.Name("self"), name):
                    names = (node.id for node in _results(value) if isinstance(node, ast.Name))
                    yield name, [value, *(local[word] for word in names if word in local)]


def _stored(method: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each place that a method assigns or adds to, with the value."""
    for node in ast.walk(method):
        match node:
            case ast.Assign([ast.Tuple(places)], ast.Tuple(values)):
                yield from zip(places, values, strict=False)
            case ast.Assign([ast.Tuple(places)]):
                yield from ((place, ast.Constant(None)) for place in places)
            case ast.Assign(places, value):
                yield from ((p.value if isinstance(p, ast.Subscript) else p, value) for p in places)
            case ast.AnnAssign(place, value):
                yield place, value
            case ast.Call(ast.Attribute(place, verb), [*_, value]) if verb in _ADDING:
                yield place, value


def _results(value: ast.expr) -> Iterator[ast.expr]:
    """The parts of an expression that can end up in its value: in `Pile(Card(text))`, Pile."""
    yield value
    parts: Sequence[ast.expr] = ()
    match value:
        case ast.Call(ast.Name("list" | "tuple" | "set" | "deque" | "sorted" | "map"), arguments):
            parts = arguments[:1]
        case ast.Call(ast.Attribute(ast.Name(owner) as part)) if owner[0].isupper():
            parts = [part]
        case ast.Call(ast.Name() as part) | ast.ListComp(part) | ast.SetComp(part):
            parts = [part]
        case ast.GeneratorExp(part) | ast.DictComp(_, part) | ast.Subscript(ast.Name(), part):
            parts = [part]
        case ast.List(items) | ast.Tuple(items) | ast.Dict(_, items) | ast.BoolOp(_, items):
            parts = items
        case ast.IfExp(_, one, other) | ast.BinOp(one, _, other):
            parts = [one, other]
    for part in parts:
        yield from _results(part)


def _class_in(hints: Iterable[ast.expr], classes: Collection[str]) -> str:
    names = (getattr(node, "id", "") for hint in hints for node in _results(hint))
    return next((name for name in names if name in classes), "")


def _named_after(variable: str, classes: Collection[str]) -> str:
    """The class that a variable is named after, such as Card for `_cards`; or ""."""
    word = variable.strip("_")
    return next((c for c in classes if word in (snake_case(c), f"{snake_case(c)}s")), "")
