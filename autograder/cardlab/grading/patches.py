"""Finds the few parts of the solution with which a faulty notebook passes its own tests."""

import ast
from collections.abc import Callable, Iterator

from cardkit.code.syntax import binds, statements
from cardlab.grading.plan import judged
from cardlab.grading.score import failed_in
from cardlab.model import Master, NotebookResult

FEWEST_FOR_A_CLASS = 3  # tests won back; for less, the student's own fields are worth more


def fewest_parts(
    master: Master, failed: set[str], grade: Callable[[list[str]], NotebookResult]
) -> list[str]:
    """We keep each part that makes a `failed` test pass, and no other fail."""
    chosen: list[str] = []
    for part, fewest in _parts(master, failed):
        result = grade([*chosen, part])
        left = failed if result.problem else failed_in(master, result)
        if left < failed and len(failed - left) >= fewest:
            chosen, failed = [*chosen, part], left
        if not failed:
            break
    return chosen


def _parts(master: Master, tests: set[str]) -> Iterator[tuple[str, int]]:
    """Members such as "Deck.shuffle", then whole answers; each with the tests that it must win."""
    named = judged("\n".join(cell.source for cell in master.cells if cell.name in tests))
    wholes = {name: 1 for cell in master.having("answer") for name in cell.defines}
    for node in (n for cell in master.having("answer") for n in statements(cell.solution)):
        if isinstance(node, ast.ClassDef) and node.name in wholes:
            members = sorted(binds(*node.body), reverse=True)  # constants last
            yield from ((f"{node.name}.{m}", 1) for m in members if m in named or m[:2] == "__")
            wholes[node.name] = FEWEST_FOR_A_CLASS if "__init__" in members else 1
    yield from wholes.items()
