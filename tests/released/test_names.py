"""Programs written against a release's functions and classes keep working.

names_0.2.json lists every name without an underscore, but of `cardkit.diagnosis` only those that
the package declares. The arguments of `cli.Commands` are Typer's, and change with its version.
"""

import inspect
import json
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from courses import ROOT


@pytest.mark.parametrize(
    "listing", ["names.json", Path(__file__).with_name("names_0.2.json")], ids=["0.1", "0.2"]
)
def test_every_released_name_is_there_with_its_arguments(stored, listing):
    lost = []
    for module, names in json.loads((stored / listing).read_bytes()).items():
        for name, arguments in names.items():
            thing = getattr(import_module(module), name, None)
            now = list(inspect.signature(thing).parameters) if thing and arguments else []
            if thing is None or now[: len(arguments)] != arguments:
                lost.append(f"{module}.{name}")
    assert lost == []


def test_an_old_module_reads_and_sets_the_new_ones_names(monkeypatch):
    import cardkit.limits
    from cardlab.run.job import Step as OldStep

    from cardkit.checking import limits
    from cardlab.grading.run.job import Step

    monkeypatch.setattr(cardkit.limits, "WAITING", 0.5)
    assert (limits.WAITING, OldStep, cardkit.mode.grader) == (0.5, Step, "")


def test_the_version_is_the_projects(cardlab):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert cardlab("--version").output == f"cardlab {project['version']}\n"
