import shutil
from collections import Counter

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from cardkit import mode
from cardkit.code import runs
from cardlab.cli import app
from cardlab.commands.build import build
from cardlab.course import Course, init
from courses import make_tiny

pytest_plugins = ["browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run long repeats and full audits")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        seen, long = Counter(), []
        for item in items:
            seen[item.path, item.originalname] += 1
            mark = item.get_closest_marker("full")
            if mark and seen[item.path, item.originalname] > mark.kwargs.get("but", 0):
                long.append(item)
        config.hook.pytest_deselected(items=long)
        items[:] = [item for item in items if item not in long]


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")


@pytest.fixture(autouse=True)
def new_kernel(monkeypatch):
    """cardkit remembers the cells that ran, and no test should meet another's."""
    monkeypatch.setattr(mode, "sources", [])
    monkeypatch.setattr(mode, "loaded", set())
    monkeypatch.setattr(runs, "_elsewhere", {})


@pytest.fixture
def cardlab():
    """Runs the command in this process, and returns Typer's result."""
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def course(tmp_path, monkeypatch):
    """The path of a new copy of the real course, not yet built, which is the working folder."""
    root = init(tmp_path / "course").root
    monkeypatch.chdir(root)
    return root


@pytest.fixture(scope="session")
def built_tiny(tmp_path_factory):
    root = tmp_path_factory.mktemp("tiny")
    make_tiny(root)
    build(Course.find(root))
    return root


@pytest.fixture
def tiny(built_tiny, tmp_path, monkeypatch):
    """The path of a built course with the one lab of courses.py, which is the working folder."""
    root = shutil.copytree(built_tiny, tmp_path / "tiny")
    monkeypatch.chdir(root)
    return root
