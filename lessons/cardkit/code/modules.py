"""Arranges statements as modules, a class to a file, with the imports that they need."""

import ast
import builtins
import graphlib
import keyword
import sys
import textwrap
from collections.abc import Collection, Iterable, Sequence

from cardkit.code.pieces import Piece, functions
from cardkit.code.syntax import binds, first_line, reads, snake_case

MAIN = """if __name__ == "__main__":
    try:
{}
    except (EOFError, KeyboardInterrupt):
        print("\\nGoodbye.")"""


def main_block(code: str) -> str:
    """The lines that run this code when the file is started, but not when it is imported."""
    return MAIN.format(textwrap.indent(code.strip(), " " * 8))


def module_text(about: str, imports: Iterable[str], pieces: Sequence[Piece]) -> str:
    """A file's text. Functions, classes and other blocks get two blank lines around them."""
    text, spaced = "\n\n".join(filter(None, [f'"""{about}"""', _import_block(imports)])), True
    for piece in pieces:
        is_block = hasattr(piece.node, "body")
        text += ("\n\n\n" if spaced or is_block else "\n") + piece.text
        spaced = is_block
    return text + "\n"


def _import_block(lines: Iterable[str]) -> str:
    """One-name imports in the usual order: Python's own first, and a line for each module."""
    pythons: list[str] = []
    others: list[str] = []
    for line in sorted(lines, key=lambda line: ("__future__" not in line, line[0] == "f", line)):
        group = pythons if line.split()[1].split(".")[0] in sys.stdlib_module_names else others
        origin, _, name = line.partition(" import ")
        if name and group and group[-1].startswith(f"{origin} import ") and "*" not in group[-1]:
            group[-1] += f", {name}"
        else:
            group.append(line)
    return "\n\n".join("\n".join(group) for group in (pythons, others) if group)


def import_lines(pieces: Iterable[Piece]) -> dict[str, set[str]]:
    """One-name import statements, by the name that each gives. A star import is under "*"."""
    lines: dict[str, set[str]] = {}
    for piece in pieces:
        if isinstance(node := piece.node, (ast.Import, ast.ImportFrom)):
            origin = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                (name,) = binds(alias)
                lines.setdefault(name, set()).add(f"{origin}import {ast.unparse(alias)}")
    return lines


class Modules:
    """Decides which file each statement goes into.

    `heads` are the classes and functions that get a file each. `taken` are file names in use.

    `main` starts the program. It joins the module that it calls, unless another module imports that
    one: Python would then load the file twice, and so make its class twice.
    """

    def __init__(
        self,
        pieces: Sequence[Piece],
        imports: dict[str, set[str]],
        heads: Collection[str],
        taken: Collection[str] = (),
        main: Piece | None = None,
    ) -> None:
        self._pieces, self._imports = list(pieces), imports
        self.home: dict[Piece, str] = {}
        files = _file_names([*heads, "Start"], taken)
        self._place(files)
        while together := self._inseparable():
            self.home = {p: together[0] if m in together else m for p, m in self.home.items()}
        if main:
            imported = {m for p in self._pieces for m in self._uses(p, p.reads).values()}
            self._pieces.append(main)
            self.home[main] = files["Start"]
            called = set(self._uses(main, main.reads).values())
            if len(called) == 1 and not called & imported:
                self.home[main] = called.pop()

    def files(self) -> dict[str, str]:
        """The text of each module, by its name."""
        late = self._circular_imports()
        modules = dict.fromkeys(self.home[piece] for piece in self._pieces)
        return {module: self._text(module, late) for module in modules}

    def undefined(self, piece: Piece) -> set[str]:
        """The names that the statement uses and nothing defines, except perhaps a star import."""
        unknown = {name for name in piece.reads if not self._source(piece, name)}
        return unknown - set(self._imports) - {*dir(builtins), "__class__", "__file__"}

    def _place(self, files: dict[str, str]) -> None:
        """Put each statement with what it changes, else its cell's class, else its first user."""
        heads = [piece for piece in self._pieces if piece.name in files]
        for index, piece in enumerate(self._pieces):
            nearby = [head for head in heads if head.cell == piece.cell]
            below = [head for head in nearby if head in self._pieces[index:]]
            below = [head for head in below if head.reads & piece.binds] or below
            touched = piece.changes | (set() if nearby else piece.binds)
            earlier = [p for p in self._pieces[:index] if p.binds & touched and p in self.home]
            if piece in heads:
                self.home[piece] = files[piece.name]
            elif earlier:
                self.home[piece] = self.home[earlier[-1]]
            elif nearby:
                self.home[piece] = files[(below[0] if below else nearby[-1]).name]
        while joining := {
            piece: self.home[user]
            for user in reversed(self._pieces)
            for piece in self._pieces
            if user in self.home and piece not in self.home
            if user.reads & (piece.binds | piece.changes)
        }:
            self.home |= joining
        self._pieces = [piece for piece in self._pieces if piece in self.home]

    def _source(self, user: Piece, name: str) -> Piece | None:
        """The statement that gives a name its value: the nearest above, or else the first below."""
        index = self._pieces.index(user)
        near = [*reversed(self._pieces[: index + 1]), *self._pieces[index:]]
        near.sort(key=lambda piece: self.home[piece] != self.home[user])
        return next((piece for piece in near if name in piece.binds | piece.globals), None)

    def _uses(self, piece: Piece, names: Iterable[str]) -> dict[str, str]:
        """Those of the names that come from other modules, each with its module."""
        sources = {name: self._source(piece, name) for name in sorted(names)}
        homes = {name: self.home[source] for name, source in sources.items() if source}
        return {name: home for name, home in homes.items() if home != self.home[piece]}

    def _uses_at_once(self, piece: Piece) -> dict[str, str]:
        """Like `_uses`, for the names that it needs as soon as its module is imported."""
        names = reads(piece.outline) & piece.reads
        if not any(isinstance(node, ast.Lambda) for node in ast.walk(piece.outline)):
            above = self._pieces[: self._pieces.index(piece)]
            names &= {name for other in above for name in other.binds}
        return self._uses(piece, names)

    def _first_needs(self) -> dict[str, set[str]]:
        needs: dict[str, set[str]] = {self.home[piece]: set() for piece in self._pieces}
        for piece in self._pieces:
            needs[self.home[piece]].update(self._uses_at_once(piece).values())
        return needs

    def _inseparable(self) -> list[str]:
        """Modules that must be merged: they share a global, or each needs the other to load."""
        for name in sorted({name for piece in self._pieces for name in piece.globals}):
            users = [self.home[p] for p in self._pieces if name in p.reads | p.binds]
            if len(set(users)) > 1:
                return users
        return _circle(self._first_needs())

    def _circular_imports(self) -> set[tuple[str, str]]:
        """The (module, other) imports that would be circular at the top of the file."""
        needs, late = self._first_needs(), set()
        for piece in reversed(self._pieces):  # so that later classes import earlier ones as usual
            module = self.home[piece]
            for other in self._uses(piece, piece.reads).values():
                if _circle(needs | {module: needs[module] | {other}}):
                    late.add((module, other))
                else:
                    needs[module].add(other)
        return late

    def _text(self, module: str, late: set[tuple[str, str]]) -> str:
        imports = {
            line for lines in self._imports.values() for line in lines if "__future__" in line
        }
        body = []
        for piece in (piece for piece in self._pieces if self.home[piece] == module):
            uses = self._uses(piece, piece.reads)
            put_off = {name: other for name, other in uses.items() if (module, other) in late}
            imports |= {f"from {uses[name]} import {name}" for name in uses if name not in put_off}
            for name in piece.reads | ({"*"} if self.undefined(piece) else set()):
                imports |= set() if self._source(piece, name) else self._imports.get(name, set())
            body.append(_with_imports_inside(piece, put_off))
        names = [piece.name for piece in body if isinstance(piece.node, ast.ClassDef)]
        about = f"{', '.join(dict.fromkeys(names)) or module}, from my notebooks."
        return module_text(about, imports, body)


def _file_names(heads: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """A file called random.py would hide Python's own, so such a name gets a prefix."""
    files: dict[str, str] = {}
    for head in heads:
        name = snake_case(head)
        while name in {*sys.stdlib_module_names, *keyword.kwlist, *taken, *files.values()}:
            name = f"my_{name}"
        files[head] = name
    return files


def _circle(needs: dict[str, set[str]]) -> list[str]:
    try:
        graphlib.TopologicalSorter({name: sorted(needs[name]) for name in needs}).prepare()
    except graphlib.CycleError as error:
        return list(error.args[1])
    return []


def _with_imports_inside(piece: Piece, homes: dict[str, str]) -> Piece:
    """Import each of these names in the functions that use it, below their docstrings."""
    lines = piece.text.split("\n")
    for function in reversed(list(functions(piece.node))):
        names = sorted(reads(function) & homes.keys())
        body = function.body[bool(ast.get_docstring(function)) :]
        if not names or not body:
            continue
        row = first_line(body[0]) - 1
        start = lines[row].encode()[: body[0].col_offset].decode()
        if start.strip():  # the body is on the line of its def
            return _with_imports_inside(Piece(ast.unparse(piece.node), piece.cell), homes)
        lines[row:row] = [
            f"{start}from {homes[name]} import {name}  # here, since that file needs this one"
            for name in names
        ]
    return Piece("\n".join(lines), piece.cell)
