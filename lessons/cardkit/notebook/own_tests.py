"""Runs the student's own pytest tests on any version of the function or class that they test.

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
from cardkit.code.frames import STUDENTS, remember
from cardkit.code.syntax import DEFINITIONS, first_line, parse, reads, setting_up

Version = Callable[..., Any]
Outcomes = dict[str, BaseException | None]  # the error of each test, or None if it passed

_A_TEST = re.compile(r"^\s*def test\w*\(", re.MULTILINE)
# A mark, a class, a test with a parameter, or anything else that only pytest understands.
_NEEDS_PYTEST = re.compile(
    r"(?<!import )pytest(?!\.raises)|pytest as|@|\b(class|async|yield|setup\w*)\b"
    r"|def test\w*\((?!\))"
)
# In pytest's report: the lines of the tests, and what went wrong. Other frames may be hidden code.
_OWN_LINES = re.compile(r"(?:^test_cell\.py:.*\n|^E   (?! *Use -v))(.*\S)", re.MULTILINE)
_UNUSED_PLUGINS = ("doctest", "junitxml", "logging", "pastebin", "stepwise", "unraisableexception")


def passes(t: Probe, name: str, version: Version, useless: Version | None = None) -> None:
    """Require that every test passes when `name` is this version, and that the tests can fail.

    One must fail on the `useless` version, which by default returns None.
    """
    t.fresh()
    t.topic = f"tests of {name}"
    outcomes = _outcomes(t, name, version)
    if failed := [test for test, error in outcomes.items() if error]:
        if isinstance(error := outcomes[failed[0]], NameError | TypeError | AttributeError):
            t.crashed(error)
        # Else pytest interrupts itself, and takes long to describe where it was.
        options = "--exitfirst", "--continue-on-collection-errors"
        report = _pytest(*_prepared(t, name, version), *options).report
        lines = [f"{failed[0]} fails:", *_OWN_LINES.findall(report)]
        t.fail(got="\n".join(lines), wanted="every test to pass")
    t.require(
        any(_outcomes(t, name, useless or (lambda *_, **__: None)).values()),
        got=f"tests that pass even if {name} {'is all wrong' if useless else 'returns None'}",
        wanted="tests that can fail",
        hint=f"A test calls {name}, and then uses assert to say what the result must be.",
    )


def catches(t: Probe, name: str, right: Version, faulty: Version, hint: str = "") -> None:
    """Require a test that fails on the faulty version and passes on the right one."""
    t.topic = f"tests of {name}"
    wanted = "a test that fails on this bug, and passes without it"
    failed = [test for test, error in _outcomes(t, name, faulty).items() if error]
    t.require(failed, "all of your tests pass, so the bug escaped", wanted, hint)
    on_right = _outcomes(t, name, right)
    got = f"only tests that fail without the bug too, so fix them first: {', '.join(failed)}"
    t.require(any(on_right.get(test, True) is None for test in failed), got, wanted, hint)


def _outcomes(t: Probe, name: str, version: Version) -> Outcomes:
    """Starting pytest takes a hundred times as long as the tests, so plain ones are just called."""
    source, names = _prepared(t, name, version)
    if _NEEDS_PYTEST.search(source):
        run = _pytest(source, names, "--tb=no", "--assert=plain")
        return dict.fromkeys(run.passed) | dict.fromkeys(run.failed, AssertionError())
    errors: tuple[type[BaseException], ...] = (Exception, SystemExit)
    if "pytest" in source:
        import pytest  # slow to load

        names["pytest"], errors = pytest, (*errors, pytest.fail.Exception)
    file = remember(_cell(t, name), STUDENTS)  # so that a mistake in it can be diagnosed
    if error := _error(lambda: exec(compile(source, file, "exec"), names), errors):
        return {"an error outside the tests": error}
    tests = [test for test in names if test.startswith("test") and callable(names[test])]
    return {test: _error(names[test], errors) for test in tests}


def _error(
    action: Callable[[], object], errors: tuple[type[BaseException], ...]
) -> BaseException | None:
    try:
        action()
    except errors as error:
        return error
    return None


def _pytest(source: str, names: dict[str, Any], *options: str) -> Any:
    import pytest  # slow to load

    from cardkit.bughunt.runner import run_tests

    without = [f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS]
    source = source.removeprefix("\n")  # run_tests adds a first line of its own
    return run_tests(source, names | {"pytest": pytest}, *without, *options)


def _cell(t: Probe, name: str) -> str:
    """The cell of tests that ran last."""
    cells = reversed(mode.sources + runs.typed())
    cell = next((cell for cell in cells if name in cell and _A_TEST.search(cell)), None)
    if cell is None:
        advice = f"no test calls {name} yet. Write one in its answer cell, and run that cell."
        raise CheckFailed(Failure(t.title, (("not started", advice),), started=False))
    return cell


def _prepared(t: Probe, name: str, version: Version) -> tuple[str, dict[str, Any]]:
    """The tests, and the names that they see."""

    def under_test(*arguments: Any, **options: Any) -> Any:
        return version(*arguments, **options)

    names = {word: value for word, value in t.names.items() if not word.startswith("test")}
    random.seed(0)  # tests that use chance meet the same cases on every version
    # The last line wins over a copy of the function in the same cell.
    source = f"{_without_demo(_cell(t, name))}\n{name} = {name}_under_test"
    return source, names | {name: under_test, f"{name}_under_test": under_test}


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
    return "\n".join(kept)
