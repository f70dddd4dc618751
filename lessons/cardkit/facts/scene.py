"""A failed check's record, beside the code that it went through and what the check wanted."""

import ast
import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cardkit.diagnosis import program, tree
from cardkit.diagnosis.spelling import as_typed
from cardkit.diagnosis.tree import Node, every
from cardkit.tracing.model import GIVEN, Call, Moment, Run

_OWN = {"self", "cls"}


@dataclass(frozen=True)
class Wanted:
    """What a check wanted of its last line, where it said so."""

    error: type[BaseException] | None = None
    phrase: str = ""
    value: object = None
    got: object = None
    shown: tuple[str, str] = ("", "")  # what it got and wanted, as the student sees them


ANYTHING = Wanted()


@dataclass(frozen=True)
class Scene:
    run: Run
    wanted: Wanted
    error: BaseException | None  # the error that ended the student's code
    ended: bool  # or else it was stopped
    loaded: Set[str] = frozenset()  # what came from earlier notebooks

    @cached_property
    def program(self) -> program.Program:
        return program.current(*(text for cell, text in self.run.sources.items() if cell != GIVEN))

    @cached_property
    def last(self) -> list[Moment]:
        """The moments in the student's code while the check's last line ran."""
        return [m for m in self.run.moments[self.run.last_start :] if m.call.cell != GIVEN]

    @cached_property
    def asked(self) -> Any:
        """The check's last statement."""
        return tree.read(self.run.sources[GIVEN]).body[-1]

    @cached_property
    def mentioned(self) -> list[ast.ClassDef]:
        """The student's classes that the check's lines name."""
        given = tree.read(self.run.sources[GIVEN])
        return [owner for owner in self.program.classes if tree.named(given, owner.name)]

    @cached_property
    def crash(self) -> Moment | None:
        """Where `error` arose, if that was in the student's code."""
        errors = [moment for moment in self.run.moments if moment.event == "error"]
        return errors[-1] if self.error and errors and errors[-1].call.cell != GIVEN else None

    @cached_property
    def functions(self) -> dict[str, ast.FunctionDef]:
        """Those of this notebook that ran, by names such as "Deck.shuffle"."""
        found = (tree.around(line, ast.FunctionDef) for line in self.ran(ast.stmt))
        named = {(getattr(tree.parent(f), "name", ""), f.name): f for f in found if f}
        own = (pair for pair in named if (pair[0] or pair[1]) not in self.loaded)
        return {".".join(filter(None, pair)): named[pair] for pair in own}

    @property
    def has_input(self) -> bool:
        return any(
            tree.named(function, "input") or {a.arg for a in every(function.args, ast.arg)} - _OWN
            for function in self.functions.values()
        )

    def statement(self, call: Call) -> Any:
        """The statement that a call is at. For a line such as `if x:`, that is the whole `if`."""
        return tree.statement_at(self.run.sources[call.cell], call.line)

    def function(self, call: Call) -> Any:
        node = self.statement(call)
        return node if isinstance(node, ast.FunctionDef) else tree.around(node, ast.FunctionDef)

    def ran(self, kind: type[Node]) -> list[Node]:
        """The nodes of this kind on the lines that ran."""
        return [
            node
            for cell, lines in self.run.ran.items()
            if cell != GIVEN
            for node in every(tree.read(self.run.sources[cell]), kind)
            if vars(node)["lineno"] in lines
        ]

    def has_run(self, node: Any) -> bool:
        return node.lineno in self.run.ran.get(tree.key(node), ())

    def moments_at(self, node: Any) -> list[Moment]:
        return [moment for moment in self.last if self.statement(moment.call) is node]


def _held(moment: Moment) -> dict[str, Any]:
    """The instance variables of `self`."""
    own = dict(moment.call.variables).get("self")
    rows = moment.thing(own).rows if isinstance(own, int) else ()
    return {as_typed(name): value for name, value in rows}


def type_of(node: ast.AST, moment: Moment) -> str:
    """The type of a literal, a variable or a variable of `self`; or "" if that is not known."""
    value = None
    match node:
        case ast.Constant(literal):
            return type(literal).__name__
        case ast.List() | ast.Tuple() | ast.Dict() | ast.Set():
            return type(node).__name__.lower()
        case ast.Name(name):
            value = dict(moment.call.variables).get(name)
        case ast.Attribute(ast.Name("self"), name):
            value = _held(moment).get(name)
    if isinstance(value, int):
        return moment.thing(value).title
    if value is None and tree.last_word(node).isupper():  # a constant, which no record holds
        lines = every(tree.root(node), ast.Assign)
        given = [n.value for n in lines if tree.last_word(n.targets[0]) == tree.last_word(node)]
        if len(given) != 1 or every(given[0], ast.Name):
            return ""
        owner = tree.around(given[0], ast.ClassDef)
        return owner.name if owner and tree.is_enum(owner) else type_of(given[0], moment)
    text = value or ""
    if text[:1] in ("'", '"') or text.lstrip("-").isdigit():
        return "int" if text[0] not in "'\"" else "str"
    words = {"None": "NoneType", "True": "bool", "False": "bool"}
    member = re.fullmatch(r"([A-Z]\w*)\.\w+", text)  # of an enum
    return text[1:-1] if text.startswith("<") else member[1] if member else words.get(text, "")


def values_in(node: ast.AST, moment: Moment) -> str:
    """What the plain variables in an expression held, as "with `rank` = 15, "; or ""."""
    known = dict(moment.call.variables)
    names = dict.fromkeys(name.id for name in every(node, ast.Name))
    parts = [f"`{name}` = {known[name]}" for name in names if isinstance(known.get(name), str)]
    return f"with {' and '.join(parts)}, " if parts else ""
