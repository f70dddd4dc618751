"""The student's code as it is now: the last version of each class and function."""

import ast
import linecache
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from functools import cached_property, lru_cache

from cardkit.code import runs
from cardkit.code.frames import STUDENTS, cell_key, source_in
from cardkit.code.syntax import binds, defined
from cardkit.diagnosis.model import Diagnosis
from cardkit.diagnosis.tree import Node, decorators, every, is_stored, last_word, read

Definition = ast.ClassDef | ast.FunctionDef
PROPERTIES = {"property", "cached_property", "setter"}


class Program:
    def __init__(self, sources: Iterable[str], others: Iterable[str] = ()) -> None:
        """`others` are those among the sources that the student did not write."""
        latest = {name: source for source in sources for name in defined(source)}
        foreign = set(others)
        self.cells = [read(s) for s in dict.fromkeys(latest.values()) if s not in foreign]
        self.statements = [
            node
            for cell in self.cells
            for node in cell.body
            if any(latest.get(name) == vars(cell)["source"] for name in binds(node))
        ]
        self.definitions = {n.name: n for n in self.statements if isinstance(n, Definition)}
        self.classes = [n for n in self.definitions.values() if isinstance(n, ast.ClassDef)]
        self.diagnosed: dict[tuple[str, bool], list[Diagnosis]] = {}

    def every(self, kind: type[Node]) -> list[Node]:
        return [node for statement in self.statements for node in every(statement, kind)]

    @cached_property
    def setters(self) -> dict[str, ast.AST]:
        """Where each top-level class, function and variable gets its name."""
        plain = (n for n in self.statements if isinstance(n, ast.Assign | ast.AnnAssign))
        variables = {n.id: n for node in plain for n in every(node, ast.Name) if is_stored(n)}
        return {**variables, **self.definitions}

    def lineage(self, name: str) -> list[ast.ClassDef]:
        """The student's class of this name, and the student's classes that it inherits from."""
        found: list[ast.ClassDef] = []
        pending = [name]
        for wanted in pending:
            node = self.definitions.get(wanted)
            if isinstance(node, ast.ClassDef) and node not in found:
                found.append(node)
                pending += map(last_word, node.bases)
        return found

    def method(self, class_name: str, name: str) -> ast.FunctionDef | None:
        found = (m for owner in self.lineage(class_name) for m in methods(owner))
        return next((method for method in found if method.name == name), None)

    def function(self, qualified: str) -> ast.FunctionDef | None:
        """The function that an error message names, such as "Deck.shuffle"."""
        owner, _, name = qualified.rpartition(".")
        node = self.method(owner, name) if owner else self.definitions.get(name)
        return node if isinstance(node, ast.FunctionDef) else None

    @cached_property
    def words(self) -> Counter[str]:
        """How often each word is written, in comments and docstrings too."""
        return Counter(re.findall(r"\w+", "\n".join(vars(c)["source"] for c in self.cells)))

    def reached(self, words: Iterable[str]) -> list[ast.stmt]:
        """The classes, functions and constants that code with these words in it may use."""
        seen = set(words)
        found: list[ast.stmt] = []
        waiting: list[ast.stmt] = list(self.statements)
        while ready := [node for node in waiting if _answers_to(node, seen)]:
            waiting = [node for node in waiting if node not in ready]
            for node in ready:
                found.append(node)
                if isinstance(node, ast.ClassDef):
                    waiting += node.body
                    seen |= set(map(last_word, node.bases))
                else:
                    seen |= set(map(last_word, every(node, ast.expr)))
        return found

    def used_by(self, lines: Iterable[str], but: Set[str]) -> tuple[str, ...]:
        """The classes and functions that these lines name; none, if they name no function."""
        own = [node for name, node in self.definitions.items() if name not in but]
        functions = {f.name for node in own for f in every(node, ast.FunctionDef)}
        found: set[str] = set()
        for words in (set(re.findall(r"\w+", line)) for line in lines):
            # In `str(deck.deal_card())`, the `str` is only there to look at the result.
            found |= words & functions or {f"__{word}__" for word in words} & functions
            found |= words & {node.name for node in own}
        return tuple(sorted(found)) if found & functions else ()


def _answers_to(node: ast.stmt, words: set[str]) -> bool:
    # Python itself calls the special methods.
    return any(name in words or name.startswith("__") for name in binds(node))


def current(*running: str) -> Program:
    """The program of the cells that have run. `running` ones are known to be the student's."""
    sources = runs.sources()
    own = {*runs.typed(), *running}
    # A grader also lists the solution's classes, when it uses them in place of the student's.
    others = [
        s for s in sources if s not in own and f"<{STUDENTS} {cell_key(s)}>" not in linecache.cache
    ]
    return _program((*sources, *running), tuple(others))


_program = lru_cache(maxsize=8)(Program)


def asked(name: str, called: bool | None = None) -> bool:
    """Whether a line of a check has used this attribute: with parentheses, without, or at all."""
    after = {None: "", True: r"\(", False: r"(?!\()"}[called]
    lines = (source_in(file) for file in list(linecache.cache) if file.startswith("<check "))
    return any(re.search(rf"\.{name}\b{after}", code) for code in lines if "@cardkit" not in code)


def methods(owner: ast.ClassDef) -> list[ast.FunctionDef]:
    return [node for node in owner.body if isinstance(node, ast.FunctionDef)]


def is_property(function: ast.FunctionDef) -> bool:
    return bool(decorators(function) & PROPERTIES)


def own_attributes(node: ast.AST) -> Iterator[ast.Attribute]:
    """Each `self.something` within a class or method."""
    return (a for a in every(node, ast.Attribute) if last_word(a.value) in ("self", "cls"))


def stored(node: ast.AST) -> set[str]:
    """The attributes that a class or method gives a value."""
    return {attribute.attr for attribute in own_attributes(node) if is_stored(attribute)}
