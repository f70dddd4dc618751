"""Finds classes that live on in the kernel, though their cell has since failed or changed."""

import re
from collections.abc import Mapping
from typing import Any

from cardkit.code import runs
from cardkit.code.syntax import DEFINITIONS, binds, statements
from cardkit.diagnosis import broken, program


def outdated(names: Mapping[str, Any]) -> set[str]:
    """The classes and functions whose cell, when it last ran, did not define them."""
    typed = runs.typed()
    homes = {
        node.name: index
        for index, source in enumerate(typed)
        for node in statements(source)
        if isinstance(node, DEFINITIONS) and node.name in names and node.name != "_"
    }
    return {name for name, index in homes.items() if _is_outdated(name, typed[index:])}


def _is_outdated(name: str, since: list[str]) -> bool:
    cell = runs.cell_ids.get(since[0])
    if cell is None:  # without ids, any later cell that holds the class is taken as its cell
        return broken(name) is not None
    latest = next(source for source in reversed(since) if runs.cell_ids.get(source) == cell)
    failed = broken(name)
    return name not in binds(*statements(latest)) or bool(failed and failed.source == latest)


def used_by(code: str, candidates: set[str]) -> list[str]:
    """Those of the names that the code may use, itself or through the student's classes."""
    words = set(re.findall(r"\w+", code))
    return sorted(candidates & (words | binds(*program.current().reached(words))))
