"""A notebook's cells, and which of them holds an answer."""

import hashlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from cardkit.code.check_cells import checks_in, title_of
from cardkit.code.syntax import DEFINITIONS, binds, statements

_PLACEHOLDERS = {"", "pass", "...", "raise NotImplementedError()"}


@dataclass(frozen=True)
class Cell:
    """The `role` is "answer", "written", "test", "hidden", "given" or "practice".

    A "hidden" test shows students no code. A cell that the student added has no role.
    """

    source: str
    kind: str = "code"
    name: str = ""  # nbgrader's grade_id
    id: str = ""
    role: str = ""
    count: int = 0  # when it last ran, by the number that Jupyter shows beside it
    passed: bool = False  # its saved output shows that it ran well
    intact: bool = False  # it is as it was released, by nbgrader's checksum

    @classmethod
    def from_json(cls, cell: dict[str, Any]) -> "Cell":
        source = _text(cell.get("source", cell.get("input")))
        source = source.replace("\r\n", "\n").replace("\r", "\n")
        source = source.encode(errors="replace").decode()
        count = cell.get("execution_count")
        return cls(
            source,
            str(cell.get("cell_type", "code")),
            str(dig(cell, "metadata", "nbgrader", "grade_id") or ""),
            str(cell.get("id") or dig(cell, "metadata", "id") or ""),
            _role(cell, source),
            count if isinstance(count, int) else 0,
            bool(count) and _passed(cell.get("outputs"), source),
            _intact(cell, source),
        )

    @property
    def code(self) -> str:
        """The source, without the fence of a code cell that was turned into markdown."""
        if self.kind == "code":
            return self.source
        fenced = re.fullmatch(r"```\w*\n(.*)\n```", self.source.strip(), re.DOTALL)
        return fenced[1] if fenced else self.source


EMPTY = Cell("")  # keeps the place of a cell that does not count


def _text(value: object) -> str:
    return "".join(map(str, value)) if isinstance(value, list) else str(value or "")


def _role(cell: dict[str, Any], source: str) -> str:
    grading, tags = dig(cell, "metadata", "nbgrader"), dig(cell, "metadata", "tags")
    if isinstance(tags, list) and "practice" in tags:
        return "practice"
    if dig(grading, "solution"):
        is_written = cell.get("cell_type") == "markdown" and dig(grading, "grade")
        return "written" if is_written else "answer"
    if dig(grading, "grade"):
        return "hidden" if is_blank(source) else "test"
    return "given" if dig(grading, "locked") else ""


def _passed(outputs: object, source: str) -> bool:
    if not isinstance(outputs, list) or any(dig(o, "output_type") == "error" for o in outputs):
        return False
    printed = "".join(_text(dig(output, "text")) for output in outputs)  # all that a file records
    return all(f"✓ {title_of(check)}" in printed for check in checks_in(source))


def _intact(cell: dict[str, Any], source: str) -> bool:
    grading = dig(cell, "metadata", "nbgrader")
    if not isinstance(points := dig(grading, "points"), (int, float)) or abs(points) > 1e9:
        return False
    flags = [bool(grading.get("grade")), bool(grading.get("solution")), bool(grading.get("locked"))]
    parts = [source, cell.get("cell_type"), *flags, grading.get("grade_id"), float(points)]
    data = "".join(map(str, parts)).encode(errors="replace")
    return bool(grading.get("checksum") == hashlib.md5(data, usedforsecurity=False).hexdigest())


def dig(data: Any, *keys: str) -> Any:
    """`data[key][key]...`, or None where the JSON has another shape."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def is_blank(source: str) -> bool:
    """Whether a cell holds nothing but comments and a placeholder."""
    return all(line.split("#")[0].strip() in _PLACEHOLDERS for line in source.split("\n"))


def candidates(cells: Sequence[Cell], name: str, defines: Collection[str]) -> list[int]:
    """The cells that could be the answer called `name`, the likeliest first.

    They are ranked by how many of `defines` they define, then by having the answer's id. In a tie,
    the lower cell wins.
    """
    ranks = {}
    for index, cell in enumerate(cells):
        found, marked = _defines(cell, defines), name in (cell.name, cell.id)
        if found or (marked and not is_blank(cell.code)):
            ranks[index] = found, marked, cell.kind == "code", index
    return sorted(ranks, key=ranks.__getitem__, reverse=True)


def _defines(cell: Cell, names: Collection[str]) -> int:
    """How many of the names the cell defines, or would if Python could read it."""
    if not any(name in cell.source for name in names):
        return 0
    body = statements(cell.code)
    if cell.kind != "code":
        body = [node for node in body if isinstance(node, DEFINITIONS)]
    elif not body:
        return len(set(re.findall(r"^(?:class|def) (\w+)", cell.source, re.MULTILINE)) & set(names))
    return len(binds(*body) & set(names))
