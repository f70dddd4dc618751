"""Finds a student's answer among a notebook's cells, and the scratch work that it needs."""

import ast
import builtins
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from cardkit.code.syntax import DEFINITIONS, binds, changes, defined, reads, statements


@dataclass(frozen=True)
class Cell:
    source: str
    kind: str = "code"
    name: str = ""  # nbgrader's grade_id
    id: str = ""

    @classmethod
    def from_json(cls, cell: dict[str, Any]) -> "Cell":
        source = cell.get("source", cell.get("input")) or ""
        text = "".join(map(str, source)) if isinstance(source, list) else str(source)
        return cls(
            re.sub(r"\r\n?", "\n", text).encode(errors="replace").decode(),
            str(cell.get("cell_type", "code")),
            str(dig(cell, "metadata", "nbgrader", "grade_id") or ""),
            str(cell.get("id") or dig(cell, "metadata", "id") or ""),
        )

    @property
    def code(self) -> str:
        """The source, without the fence of a code cell that was turned into markdown."""
        fenced = re.fullmatch(r"\s*```\w*\n(.*?)\n```\s*", self.source, re.DOTALL)
        return fenced[1] if fenced and self.kind != "code" else self.source


@dataclass(frozen=True)
class Support:
    """The statements of other cells that an answer needs, to run before and after it."""

    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


def dig(data: Any, *keys: str) -> Any:
    """`data[key][key]...`, or None where the JSON has another shape."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def is_blank(source: str) -> bool:
    """Whether a cell holds nothing but comments and a placeholder."""
    lines = {line.split("#")[0].strip() for line in source.split("\n")}
    return lines <= {"", "pass", "...", "raise NotImplementedError()"}


def candidates(cells: Sequence[Cell], name: str, defines: Collection[str]) -> list[int]:
    """The cells that could be the answer called `name`, the likeliest first.

    The last started cell with that id wins, as it would in "Run all". A cell that defines the same
    class with all of its members and more beats it: the class went on growing there.
    """

    def rank(index: int) -> tuple[bool, int, bool, bool, int]:
        cell = cells[index]
        found = len(defined(cell.code) & set(defines))
        return found > 0, found, name in (cell.name, cell.id), cell.kind == "code", index

    opening = "|".join(rf"^(?:class|def) {word}\b" for word in defines) or "(?!)"
    found = [
        index
        for index, cell in enumerate(cells)
        if (name in (cell.name, cell.id) and not is_blank(cell.code))
        or (any(word in cell.code for word in defines) and _answers(cell, defines))
        or (cell.kind == "code" and re.search(opening, cell.code, re.MULTILINE))
    ]
    found.sort(key=rank, reverse=True)
    for index in found[1:]:
        fuller = _members(cells[index].code, defines) > _members(cells[found[0]].code, defines)
        copy = name in (cells[index].name, cells[index].id)
        hollow = not _members(cells[found[0]].code, defines)
        if fuller and (copy or hollow or (index > found[0] and cells[index].kind == "code")):
            found.insert(0, found.pop(found.index(index)))
    return found


def _answers(cell: Cell, defines: Collection[str]) -> bool:
    """Whether a cell without the answer's id defines what the answer should."""
    body = statements(cell.code)
    if cell.kind != "code":
        body = [node for node in body if isinstance(node, DEFINITIONS)]
    return not binds(*body).isdisjoint(defines)


def _members(source: str, defines: Collection[str]) -> set[str]:
    classes = [n for n in statements(source) if isinstance(n, ast.ClassDef) and n.name in defines]
    return binds(*(statement for node in classes for statement in node.body))


@dataclass(frozen=True)
class _Statement:
    text: str
    node: ast.stmt
    binds: frozenset[str]
    changes: frozenset[str]


def support(
    cells: Sequence[Cell],
    answer: int,
    answers: Collection[int],
    known: Collection[str] = (),
    wanted: Collection[str] = (),
) -> Support:
    """What the answer at this index needs from the cells that are not answers.

    `known` names have a value already; `wanted` ones are needed though the answer may not use them.
    """
    body = statements(cells[answer].code)
    mine = defined(cells[answer].code)
    owned = {name for index in answers for name in defined(cells[index].code)}
    scratch = [
        (index, statement)
        for index, cell in enumerate(cells)
        if cell.kind == "code" and index not in answers
        for statement in _split(cell.source)
    ]
    imports = [n for c in cells for n in statements(c.code) if _is_import(n)]
    modules = binds(*imports)
    chosen = {i for i, (_, s) in enumerate(scratch) if _patches(s.node, cells[answer].code)}
    pending = [*reads(*body, *(scratch[i][1].node for i in chosen)), *wanted]
    seen = set(owned)
    while pending:
        if (name := pending.pop()) in seen:
            continue
        seen.add(name)
        setters = [i for i, (_, s) in enumerate(scratch) if name in s.binds]
        if hasattr(builtins, name):
            setters = [i for i in setters if _meant_to_hide(name, scratch[i][1].node, body)]
        elif not setters and name not in known:
            setters = [i for i, (_, s) in enumerate(scratch) if "*" in s.binds]
        above = any(scratch[i][0] < answer for i in setters) or name in known
        if name not in modules and (setters or name in known):
            setters += [i for i, (_, s) in enumerate(scratch) if name in s.changes]
        for i in setters:
            if i not in chosen and (scratch[i][0] < answer or not above):
                chosen.add(i)
                pending += reads(scratch[i][1].node)
    ordered = [scratch[i] for i in sorted(chosen)]
    # From the first statement below the answer that uses it, they must wait for it.
    waits = (n for n, (index, s) in enumerate(ordered) if index > answer and reads(s.node) & mine)
    split = next(waits, len(ordered))
    texts = tuple(statement.text for _, statement in ordered)
    return Support(texts[:split], texts[split:])


@lru_cache(maxsize=512)
def _split(source: str) -> list[_Statement]:
    found = []
    for node in statements(source):
        try:
            text = ast.unparse(node)
        except RecursionError:
            continue
        found.append(_Statement(text, node, frozenset(binds(node)), frozenset(changes(node))))
    return found


def _patches(node: ast.stmt, answer: str) -> bool:
    """Whether the statement gives one of the answer's classes a member that it lacks."""
    match node:
        case ast.Assign(targets=[ast.Attribute(value=ast.Name(id=owner), attr=member)]):
            members = _members(answer, [owner])
            return bool(members) and member not in members
    return False


def _meant_to_hide(name: str, node: ast.stmt, answer: list[ast.stmt]) -> bool:
    """Whether the answer means this definition, and not the built-in of the same name."""
    if name in ("input", "print"):
        return False
    if isinstance(node, DEFINITIONS) or _is_import(node):
        return True
    calls = (n.func for statement in answer for n in ast.walk(statement) if isinstance(n, ast.Call))
    called = any(isinstance(function, ast.Name) and function.id == name for function in calls)
    return not called and not isinstance(getattr(builtins, name), type)


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, (ast.Import, ast.ImportFrom))
