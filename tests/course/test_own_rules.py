"""A rule of one of our labs is changed in that lab's folder alone, as docs/own-lab.md says."""

import json
import re
import zipfile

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
    assert audit.specimens.right == {}
    assert [name for name, why in audit.missed.items() if "does not catch it" in why] == []
    assert len(audit.specimens.mistakes) >= 25
    for path in course.glob(f"autograder/specimens/{name}/right/*.py"):
        text = path.read_text("utf-8")
        for old, new in changes:
            text = re.sub(old, new, text)
        path.write_text(text, "utf-8")
    (course / "autograder/specimens" / name / "mistakes.toml").unlink()
    audit = audit_lab(Course.find(), lab, specimens_only=True)
    assert len(audit.specimens.right) >= 5 and audit.refused == {}


def smaller_hand(course, cardlab, size):
    folder = course / "source" / "lab1_cards"
    replace(folder / "labkit/cards.py", "HAND_SIZE = 5", f"HAND_SIZE = {size}")
    replace(folder / "3_hand.ipynb", "SIZE = 5", f"SIZE = {size}")
    result = cardlab("build", "lab1_cards", "--strict")
    assert result.exit_code == 0, result.output


def other_totals(course, cardlab, low, high):
    folder = course / "source" / "lab2_trump"
    replace(folder / "labkit/trump.py", "LOW = 18\nHIGH = 21", f"LOW = {low}\nHIGH = {high}")
    for name in ("1_design_and_card", "4_game"):
        replace_numbers(folder / f"{name}.ipynb", {"18": low, "21": high})
    result = cardlab("build", "lab2_trump", "--strict")
    assert result.exit_code == 0, result.output


def test_a_hand_of_four_cards(course, cardlab):
    smaller_hand(course, cardlab, 4)


@pytest.mark.full
def test_a_game_of_25(course, cardlab):
    other_totals(course, cardlab, 18, 25)
    for path in (course / "release" / "lab2_trump").glob("*.ipynb"):
        assert not re.search(rb"\b21\b", path.read_bytes()), path.name


@pytest.mark.full
@pytest.mark.parametrize("size", [4, 2])
def test_a_smaller_hand_reaches_the_handout_and_the_audit(course, cardlab, size):
    smaller_hand(course, cardlab, size)
    assert cardlab("handout", "--lab", "lab1_cards", "-o", "out.zip").exit_code == 0
    for folder in ("labkit", "cardkit/labs"):
        packed = zipfile.ZipFile("out.zip").read(f"out/lab1_cards/{folder}/cards.py").decode()
        assert f"HAND_SIZE = {size}" in packed
    # One right answer works out the ten players from the size of a hand.
    players = r"\bMAX_PLAYERS = .*", "MAX_PLAYERS = 10"
    check_with_specimens(course, "lab1_cards", (r"\bSIZE = 5\b", f"SIZE = {size}"), players)


@pytest.mark.full
@pytest.mark.parametrize(("low", "high"), [(28, 31), (10, 12), (18, 27)])
def test_the_tests_still_tell_right_from_wrong_at_other_totals(course, cardlab, low, high):
    other_totals(course, cardlab, low, high)
    check_with_specimens(course, "lab2_trump", (r"\b18\b", str(low)), (r"\b21\b", str(high)))
