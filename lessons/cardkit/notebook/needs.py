"""Picks out, by name, the statements of other cells that some code needs."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from cardkit.code.syntax import (
    DEFINITIONS,
    IMPORTS,
    binds,
    changes,
    defined,
    gather,
    statements,
    used,
)
from cardkit.notebook.answers import Cell


@dataclass(frozen=True)
class Statement:
    text: str
    binds: frozenset[str]
    changes: frozenset[str]


@dataclass(frozen=True)
class Support:
    """The statements of other cells that an answer needs, to run before and after it."""

    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


@lru_cache(maxsize=512)
def split(source: str) -> tuple[Statement, ...]:
    found = []
    for node in statements(source):
        with suppress(RecursionError):
            text = ast.unparse(node)
            found.append(Statement(text, frozenset(binds(node)), frozenset(changes(node))))
    return tuple(found)


@lru_cache(maxsize=512)
def without_trials(answer: str, known: tuple[str, ...] = ()) -> str:
    """An answer cell, with any harmful demo lines under its definitions made blank.

    A line is harmful if it sets a name or an attribute already in use, as `len = len(deck)` does.
    """
    lines, body = answer.split("\n"), statements(answer)
    first = next((n for n, node in enumerate(body) if isinstance(node, DEFINITIONS)), len(body))
    taken = {*known, *vars(builtins), *binds(*body[:first])}
    for node in body[first:]:
        if isinstance(node, (*DEFINITIONS, *IMPORTS)):
            taken |= binds(node)
        elif not isinstance(node, ast.Expr) and (binds(node) | changes(node)) & taken:
            for number in range(node.lineno - 1, node.end_lineno or 0):
                lines[number] = ""
    return "\n".join(lines)


def needed(
    cells: Sequence[Cell], among: Iterable[int], names: Collection[str], known: Collection[str]
) -> list[tuple[int, str]]:
    """The statements that give the names their values, as (index of the cell, text).

    Only the cells whose index is in `among` are searched. Built-in and `known` names are skipped.
    """
    pool = [(index, part) for index in among for part in split(cells[index].source)]
    setters, changers = defaultdict(list), defaultdict(list)
    for number, (_, part) in enumerate(pool):
        for name in part.binds:
            setters[name].append(number)
        for name in part.changes:
            changers[name].append(number)

    def giving(name: str) -> list[int]:
        if name in known or name in vars(builtins):
            return []
        own = setters[name]
        is_module = any(pool[number][1].text.startswith("import ") for number in own)
        return own + changers[name] if own and not is_module else own or setters["*"]

    chosen = gather(names, giving, lambda number: used(pool[number][1].text))
    return [(pool[number][0], pool[number][1].text) for number in sorted(chosen)]


def support(
    cells: Sequence[Cell],
    answer: int,
    answers: Collection[int],
    known: Collection[str] = (),
    wanted: Collection[str] = (),
) -> Support:
    """The statements that the answer at this index needs: from above it, or else from below.

    `known` names have a value already. `wanted` names are needed even if the answer does not use
    them.
    """
    others = [i for i, cell in enumerate(cells) if cell.kind == "code" and i not in answers]
    names = {*used(cells[answer].code), *wanted}
    known = {*known, *(name for index in answers for name in defined(cells[index].code))}
    above = [text for _, text in needed(cells, (i for i in others if i < answer), names, known)]
    names.update(*map(used, above))
    known.update(*map(defined, above))
    below = [text for _, text in needed(cells, (i for i in others if i > answer), names, known)]
    # The first statement that uses the answer, and all after it, run after the answer.
    mine = defined(cells[answer].code)
    waiting = next((n for n, text in enumerate(below) if used(text) & mine), len(below))
    return Support((*above, *below[:waiting]), tuple(below[waiting:]))
