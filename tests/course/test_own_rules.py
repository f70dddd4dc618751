"""A rule of one of our labs is changed in that lab's folder alone, as docs/own-lab.md says."""

import json
import re

import pytest

from cardlab.audit.audit import audit_lab
from cardlab.authoring.masters import compile_lab
from cardlab.course import Course


def replace(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def replace_numbers(path, new):
    """As Replace All does in JupyterLab, for whole words."""
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = re.sub(r"\b(18|21)\b", lambda n: str(new[n[0]]), "".join(cell["source"]))
    path.write_text(json.dumps(notebook))


def check_with_specimens(course, name, *changes):
    """Right answers for the old rule are skipped; brought up to date, they pass."""
    lab = compile_lab(Course.find(), name)
    audit = audit_lab(Course.find(), lab, specimens_only=True)
    assert (audit.specimens.right, audit.missed) == ({}, {})
    assert len(audit.specimens.mistakes) >= 25
    for path in course.glob(f"autograder/specimens/{name}/right/*.py"):
        text = path.read_text("utf-8")
        for old, new in changes:
            text = re.sub(old, new, text)
        path.write_text(text, "utf-8")
    (course / "autograder/specimens" / name / "mistakes.toml").unlink()
    audit = audit_lab(Course.find(), lab, specimens_only=True)
    assert len(audit.specimens.right) >= 5 and audit.refused == {}


@pytest.mark.parametrize(
    ("size", "audited"),
    [(4, False), *(pytest.param(n, True, marks=pytest.mark.full) for n in (4, 3))],
)
def test_a_smaller_hand(course, cardlab, size, audited):
    folder = course / "source" / "lab1_cards"
    replace(folder / "labkit/cards.py", "HAND_SIZE = 5", f"HAND_SIZE = {size}")
    replace(folder / "3_hand.ipynb", "SIZE = 5", f"SIZE = {size}")
    result = cardlab("build", "lab1_cards", "--strict")
    assert result.exit_code == 0, result.output
    if audited:
        check_with_specimens(course, "lab1_cards", (r"\bSIZE = 5\b", f"SIZE = {size}"))


@pytest.mark.full
@pytest.mark.parametrize(("low", "high"), [(18, 25), (28, 31), (10, 12), (18, 27)])
def test_other_winning_totals(course, cardlab, low, high):
    folder = course / "source" / "lab2_trump"
    replace(folder / "labkit/trump.py", "LOW = 18\nHIGH = 21", f"LOW = {low}\nHIGH = {high}")
    assert "fails the test game_step_1" in cardlab("build", "lab2_trump").output
    replace_numbers(folder / "4_game.ipynb", {"18": low, "21": high})
    result = cardlab("build", "lab2_trump", "--strict")
    assert result.exit_code == 0, result.output
    stating = [
        p.name for p in sorted(folder.glob("*.ipynb")) if re.search(rb"\b21\b", p.read_bytes())
    ]
    assert stating == ["1_design_and_card.ipynb"]
    check_with_specimens(course, "lab2_trump", (r"\b18\b", str(low)), (r"\b21\b", str(high)))
