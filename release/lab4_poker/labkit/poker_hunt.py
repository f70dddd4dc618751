"""For lab 4: run the student's own pytest tests on any version of `winners`.

No version lives here: the visible checks use the student's, and each hidden test brings its own.
"""

import random
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from cardkit import mode
from cardkit.checking.failures import CheckFailed, Failure
from cardkit.checking.probe import Probe
from cardkit.code import runs
from cardkit.code.syntax import DEFINITIONS, first_line, parse, reads, setting_up

Version = Callable[[Any], Any]
Outcomes = dict[str, bool]  # whether each test passed

_A_TEST = re.compile(r"^\s*def test\w*\(", re.MULTILINE)
# A mark, a class, a test with a parameter, or anything else that only pytest understands.
_NEEDS_PYTEST = re.compile(r"pytest|@|\b(class|async|yield|setup\w*)\b|def test\w*\((?!\))")
# In pytest's report: the lines of the tests, and what went wrong. Other frames may be hidden code.
_OWN_LINES = re.compile(r"(?:^test_cell\.py:.*\n|^E   (?! *Use -v))(.*\S)", re.MULTILINE)
_UNUSED_PLUGINS = ("doctest", "junitxml", "logging", "pastebin", "stepwise", "unraisableexception")


def passes(t: Probe, version: Version) -> None:
    """Require that every test passes on this version, and that the tests are able to fail."""
    t.fresh()
    if failed := [name for name, passed in _outcomes(t, version).items() if not passed]:
        report = _pytest(*_prepared(t, version), "--exitfirst").report
        lines = [f"{failed[0]} fails:", *_OWN_LINES.findall(report)]
        t.fail(got="\n".join(lines), wanted="every test to pass")
    t.require(
        not all(_outcomes(t, lambda hands: None).values()),
        got="tests that pass even if winners returns None",
        wanted="tests that can fail",
        hint="A test calls winners, and then uses assert to say what the result must be.",
    )


def catches(t: Probe, right: Version, faulty: Version, hint: str = "") -> None:
    """Require a test that fails on the faulty version and passes on the right one."""
    wanted = "a test that fails on this bug, and passes without it"
    failed = [name for name, passed in _outcomes(t, faulty).items() if not passed]
    t.require(failed, "all of your tests pass, so the bug escaped", wanted, hint)
    on_right = _outcomes(t, right)
    got = f"only tests that fail without the bug too: {', '.join(failed)}"
    t.require(any(map(on_right.get, failed)), got, wanted, hint)


def _outcomes(t: Probe, version: Version) -> Outcomes:
    """Starting pytest takes a hundred times as long as the tests, so plain ones are just called."""
    source, names = _prepared(t, version)
    if _NEEDS_PYTEST.search(source):
        run = _pytest(source, names, "--tb=no", "--assert=plain")
        return dict.fromkeys(run.passed, True) | dict.fromkeys(run.failed, False)
    if not _runs(lambda: exec(source, names)):
        return {"an error outside the tests": False}
    tests = [name for name in names if name.startswith("test") and callable(names[name])]
    return {name: _runs(names[name]) for name in tests}


def _runs(action: Callable[[], object]) -> bool:
    try:
        action()
    except (Exception, SystemExit):
        return False
    return True


def _pytest(source: str, names: dict[str, Any], *options: str) -> Any:
    import pytest  # slow to load

    from cardkit.bughunt.runner import run_tests

    without = [f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS]
    return run_tests(source, names | {"pytest": pytest}, *without, *options)


def _prepared(t: Probe, version: Version) -> tuple[str, dict[str, Any]]:
    """The cell of tests that ran last, and the names that it sees."""
    cells = reversed(mode.sources + runs.typed())
    cell = next((cell for cell in cells if "winners" in cell and _A_TEST.search(cell)), None)
    if cell is None:
        advice = "no test calls winners yet. Write one in its answer cell, and run that cell."
        raise CheckFailed(Failure(t.title, (("not started", advice),), started=False))

    def winners(hands: Any) -> Any:
        return version(hands)

    names = {name: value for name, value in t.names.items() if not name.startswith("test")}
    random.seed(0)  # tests that use chance meet the same cases on every version
    # The last line wins over a copy of `winners` in the same cell.
    source = f"{_without_demo(cell)}\nwinners = winners_under_test"
    return source, names | {"winners": winners, "winners_under_test": winners}


@lru_cache(maxsize=1)
def _without_demo(cell: str) -> str:
    """The definitions and the statements that set up what they use. Other lines become blank."""
    cell = re.sub(r"^%%(pytest|hunt)\b.*", "", cell, flags=re.MULTILINE)
    body, lines = parse(cell).body, cell.split("\n")
    definitions = [node for node in body if isinstance(node, DEFINITIONS)]
    given = {"pytest"}  # and pytest.main() is a demo
    kept = [""] * len(lines)
    for node in definitions + setting_up(body, reads(*definitions) - given, given):
        start = first_line(node) - 1
        kept[start : node.end_lineno] = lines[start : node.end_lineno]
    return "\n".join(kept).removeprefix("\n")  # run_tests adds a first line of its own
