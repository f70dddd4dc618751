"""For lab 4: run the student's own tests, with real pytest, on any version of `winners`.

No version lives here: the visible checks use the student's, and each hidden test brings its own.
"""

import ast
import random
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from cardkit import mode
from cardkit.checking import style
from cardkit.checking.failures import CheckFailed, Failure
from cardkit.checking.probe import Probe
from cardkit.code.syntax import DEFINITIONS, binds, changes, parse, reads

if TYPE_CHECKING:
    from cardkit.bughunt.runner import Run

Version = Callable[[Any], Any]
_A_TEST = re.compile(r"^\s*def test\w*\(", re.MULTILINE)


def passes(t: Probe, version: Version) -> None:
    """Require that every test passes on this version, and that the tests are able to fail."""
    run = _run(t, version)
    t.require(not run.failed, got=run.report, wanted="every test to pass")
    t.require(
        _run(t, lambda hands: None).failed,
        got="tests that pass even if winners returns None",
        wanted="tests that can fail",
        hint="A test calls winners, and then uses assert to say what the result must be.",
    )


def catches(t: Probe, right: Version, faulty: Version, hint: str = "") -> None:
    """Require a test that fails on the faulty version and passes on the right one."""
    wanted = "a test that fails on this bug, and passes without it"
    failed = _run(t, faulty).failed
    t.require(failed, "all of your tests pass, so the bug escaped", wanted, hint)
    t.require(
        set(failed) & set(_run(t, right).passed),
        f"only tests that fail without the bug too: {', '.join(failed)}",
        wanted,
        hint,
    )


def _run(t: Probe, version: Version) -> "Run":
    from cardkit.bughunt.runner import run_tests  # pytest is slow to load

    def winners(hands: Any) -> Any:
        return version(hands)

    # The last line wins over a copy of `winners` in the same cell.
    source = f"{_tests(t)}\nwinners = winners_under_test"
    random.seed(0)  # tests that use chance meet the same cases on every version
    return run_tests(source, t.names | {"winners": winners, "winners_under_test": winners})


def _tests(t: Probe) -> str:
    """The cell of tests that ran last, with every line blank that the tests do not need."""
    cells = reversed(mode.sources + style.typed())
    cell = next((cell for cell in cells if "winners" in cell and _A_TEST.search(cell)), None)
    if cell is None:
        advice = "no test calls winners yet. Write one in its answer cell, and run that cell."
        raise CheckFailed(Failure(t.title, (("not started", advice),), started=False))
    cell = re.sub(r"^%%(pytest|hunt)\b.*", "", cell, flags=re.MULTILINE)
    lines = cell.split("\n")
    kept = [""] * len(lines)
    for node in _needed(parse(cell).body):
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
        kept[start : node.end_lineno] = lines[start : node.end_lineno]
    return "\n".join(kept).removeprefix("\n")  # run_tests adds a first line of its own


def _needed(body: list[ast.stmt]) -> list[ast.stmt]:
    """The definitions, and the statements that set up what they use. A demo is left out."""
    needed: list[ast.stmt] = []
    more: list[ast.stmt] = [node for node in body if isinstance(node, DEFINITIONS)]
    while more:
        needed += more
        used = reads(*needed) - {"pytest"}
        more = [n for n in body if n not in needed and used & (binds(n) | changes(n))]
    return needed
