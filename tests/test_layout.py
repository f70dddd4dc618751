"""The direction of imports between folders, as docs/architecture.md draws it."""

import ast
import re

import pytest

from cardkit import aliases as kit_aliases
from cardlab import aliases
from courses import ROOT

# Each may import its own folder and the rows above it. "" is the package's loose modules.
LAYERS = {
    "lessons/cardkit": [
        [""],
        ["code"],
        ["tracing"],
        ["diagnosis"],
        ["facts"],
        ["checking"],
        ["pictures", "bughunt"],
        ["questions"],
        ["notebook", "widgets"],
        ["study", "interview", "updating"],
        ["labs"],
    ],
    "autograder/cardlab": [
        [""],
        ["authoring", "upgrading"],
        ["grading", "views"],
        ["gradebook", "audit"],
        ["lms", "gradescope_runner"],
        ["publishing", "quiz"],
        ["marking", "interview", "terms"],
        ["commands", "api"],
        ["cli", "__main__", "retired"],
    ],
}


def imported(path):
    package = path.relative_to(ROOT).parent.parts[1:]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else ()
            yield from (".".join(filter(None, [*above, node.module, a.name])) for a in node.names)


@pytest.mark.parametrize("package", LAYERS)
def test_imports_point_one_way(package):
    name = package.split("/")[1]
    level = {room: row for row, rooms in enumerate(LAYERS[package]) for room in rooms}
    wrong = []
    for path in (ROOT / package).rglob("*.py"):
        first, *deeper = path.relative_to(ROOT / package).with_suffix("").parts
        own = first if deeper or first in level else ""
        for target in imported(path):
            top, room = [*target.split("."), ""][:2]
            room = room if room in level else ""
            upwards = top == name and room not in (own, "cli", "api") and level[room] >= level[own]
            if (
                upwards
                or (name, top) == ("cardkit", "cardlab")
                or (room == "cli" and own != "__main__")
            ):
                wrong.append(f"{path.relative_to(ROOT)} imports {target}")
    assert wrong == []


def test_nothing_of_ours_uses_an_old_name():
    old = [name for name, new in (aliases.MOVED | kit_aliases.MOVED).items() if ":" not in new]
    old = [name for name in old if name not in ("cardlab.audit", "cardlab.gradebook")]
    pattern = re.compile(rf"\b({'|'.join(map(re.escape, old))})\b(?!\()")
    found = []
    for folder in ("autograder", "lessons", "source", "benchmarks", "docs"):
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".py", ".ipynb", ".md", ".toml") and path.name != "aliases.py":
                text = path.read_text(encoding="utf-8")
                text += "\n".join(imported(path)) if path.suffix == ".py" else ""
                found += [f"{path.relative_to(ROOT)}: {name}" for name in pattern.findall(text)]
    assert found == []
