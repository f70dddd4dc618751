"""Finds classes and functions that are missing, or left over from an older run of their cell."""

import ast
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from cardkit import mode
from cardkit.checking.failures import Failure, calling_lines, described
from cardkit.code import runs
from cardkit.code.syntax import DEFINITIONS, binds, reads, statements
from cardkit.diagnosis import broken, diagnose_name, diagnose_syntax, program


def outdated(names: Mapping[str, Any]) -> set[str]:
    """The classes and functions whose cell, when it last ran, did not define them."""
    typed = runs.typed()
    homes = _homes(tuple(typed))
    return {
        name
        for name, index in homes.items()
        if name != "_" and name not in mode.loaded
        if getattr(names.get(name), "__module__", "") == names.get("__name__")  # not imported
        if typed[index].strip() in runs.edited or _is_outdated(name, typed[index:])
    }


@lru_cache(maxsize=1)
def _homes(typed: tuple[str, ...]) -> dict[str, int]:
    """The last cell that defines each class and function."""
    return {
        node.name: index
        for index, source in enumerate(typed)
        for node in statements(source)
        if isinstance(node, DEFINITIONS)
    }


def _is_outdated(name: str, since: list[str]) -> bool:
    cell = runs.cell_ids.get(since[0])
    if cell is None:  # without ids, assume that any later cell with the class is the same cell
        return broken(name) is not None
    latest = next(source for source in reversed(since) if runs.cell_ids.get(source) == cell)
    if latest == since[0] and not runs.crashes(latest) and not diagnose_syntax(latest):
        return False
    failed = broken(name)
    body = statements(latest)  # a function that has moved into its class is still there
    members = [member for node in body if isinstance(node, ast.ClassDef) for member in node.body]
    kept = name in binds(*body, *members) or "%run" in latest
    return not kept or bool(failed and failed.source == latest)


def used_by(code: str, candidates: set[str]) -> list[str]:
    """The candidates that the code may use, directly or through the student's classes."""
    whole, words = program.current(), re.findall(r"\w+", code)
    if not any(name in words or name in whole.words for name in candidates):
        return []
    reached = whole.reached(words)
    parts = [node for node in reached if not isinstance(node, ast.ClassDef)]
    bases = [ast.Expr(base) for node in reached for base in getattr(node, "bases", ())]
    # A method or a local variable may have the name of a function that is gone.
    return sorted(reads(*statements(code), *parts, *bases) & candidates)


def undefined(title: str, name: str, names: Mapping[str, Any]) -> Failure:
    """The failure for a class or function that the latest run of its cell did not define."""
    if any(runs.definition(source, name) for source in runs.edited):
        got = f"an old {name}: you have edited its cell since it last ran"
        return Failure(title, (("you got", got), ("hint", "Run your answer cell again.")))
    cause, failed = diagnose_name(name), broken(name)
    lacking = f"an old {name}" if name in names else f"no {name}"
    rows = [("you got", lacking)]
    if failed and failed.error:
        rows = [
            ("you got", f"{lacking}, because its cell stopped with {described(failed.error)}"),
            ("at", calling_lines(failed.error)),
        ]
    elif failed:
        rows = [("you got", f"{lacking}, because Python cannot read its cell")]
    elif name in names:
        rows = [("you got", f"{lacking}: the cell that defined it holds other code now")]
    elif not cause:
        advice = f"{name} is not defined yet. Write it in its answer cell, and run that cell."
        return Failure(title, (("not started", advice),), False, kind="undefined", subject=name)
    rows.append(("we wanted", f"a cell that defines {name}, and runs without an error"))
    return Failure(title, tuple(rows), cause=cause, kind="undefined", subject=name)
