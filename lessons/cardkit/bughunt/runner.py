"""Run the text of a cell through pytest, inside the notebook's own process."""

import contextlib
import io
import os
import re
import sys
import tempfile
import traceback
from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import pytest

import cardkit

SECONDS_PER_TEST = 3
NOTEBOOK, CELL = "_notebook_names", "test_cell"
OUTSIDE = "an error outside the tests"
OPTIONS = "-q -rN --tb=short --color=no --capture=sys --noconftest --import-mode=importlib"
WITHOUT = "-p no:cacheprovider -p no:faulthandler -p no:debugging"
_CELL_FILE = re.compile(r"^.*ipykernel_\d+.\d+\.py:", re.MULTILINE)


@dataclass(eq=False)
class Run:
    """The names of the tests that passed and failed, and pytest's report. Also a pytest plugin.

    `mistake` describes the first error that is in the cell's own code, such as a typo.
    """

    passed: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    report: str = ""
    mistake: str = ""

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.failed.append(OUTSIDE)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name = report.nodeid.partition("::")[2]
        if report.failed:
            self.failed.append(name)
        elif report.passed and report.when == "call":
            self.passed.append(name)

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo and not self.mistake:
            self.mistake = _mistake(call.excinfo.value)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, object, object]:
        """Limit each test's time, since a buggy class can send a good test into an endless loop."""
        with cardkit.time_limit(SECONDS_PER_TEST):
            return (yield)


def _mistake(error: BaseException) -> str:
    """An error that a line of the tests raised by itself, with that line; otherwise ""."""
    if isinstance(error, pytest.Collector.CollectError):
        error = error.__cause__ or error
    if isinstance(error, SyntaxError):
        line = (error.text or "").strip()
        return f"{type(error).__name__}: {error.msg}\nline {error.lineno}:  {line}"
    if isinstance(error, pytest.FixtureLookupError):
        return f"A test has the parameter {error.argname}, but there is no fixture of that name."
    if isinstance(error, AssertionError | pytest.fail.Exception):
        return ""
    last = traceback.extract_tb(error.__traceback__)[-1]
    if Path(last.filename).stem != CELL:
        return ""
    return f"{type(error).__name__}: {error}\nline {last.lineno}:  {last.line}"


def run_tests(source: str, names: dict[str, Any], *options: str) -> Run:
    """Run the tests in `source`, with `names` in scope (but no tests among those)."""
    notebook = ModuleType(NOTEBOOK)
    vars(notebook).update(
        {name: value for name, value in names.items() if not name.startswith(("_", "test", "Test"))}
    )
    run, output = Run(), io.StringIO()
    settings = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "COLUMNS": "72"}
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, settings),
        contextlib.chdir(folder),
        contextlib.redirect_stdout(output),
    ):
        # The import takes the place of the %% line, so line numbers are those of the cell.
        Path(f"{CELL}.py").write_text(f"from {NOTEBOOK} import *\n{source}", encoding="utf-8")
        Path("pytest.ini").touch()
        sys.modules[NOTEBOOK] = notebook
        try:
            code = pytest.main([*OPTIONS.split(), *WITHOUT.split(), *options], plugins=[run])
        finally:
            sys.modules.pop(NOTEBOOK)
            sys.modules.pop(CELL, None)
    if code == pytest.ExitCode.INTERRUPTED and not run.failed:
        raise KeyboardInterrupt
    run.report = _CELL_FILE.sub("another cell, line ", output.getvalue().rstrip())
    return run
