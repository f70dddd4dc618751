"""A lab's helpers lie in its own folder, and only that copy decides a grade."""

import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from pydantic import TypeAdapter

from cardlab.gradescope_runner import Bundle
from cardlab.grading.read import read_folder
from courses import LAB, SOLVED, cell, edit, hand_in, hidden, solution, standings
from stock import nbgrader, scores

HELPER = """\
from cardkit.labs import numbers

def converts(t):
    t.equal("warmest([0, 100])", numbers.BOILING)
"""
RIVAL = "def _rival(readings):\n    return sorted(readings)[-1] * 9 / 5 + 32"
AGAINST = "assert warmest([3, 7]) == _rival([3, 7])"
TESTS = ("helped", "against")
LAZY = SOLVED | {"warmest": "def warmest(readings):\n    return 68"}


@pytest.fixture
def lab(tiny, cardlab):
    """The tiny lab, with 10 more points that need a helper and 20 that need hidden code."""
    folder = tiny / "source" / LAB
    (folder / "labkit").mkdir()
    (folder / "labkit" / "weather.py").write_text(HELPER)
    (folder / "labkit" / "numbers.py").write_text("BOILING = 212\n")
    check = '@cardkit.check("Boiling")\ndef _(t):\n    cardkit.labs.weather.converts(t)'
    notebook = nbformat.read(folder / "2_warmest.ipynb", 4)
    notebook.cells += [
        cell("test", "helped", check, 10),
        cell("test", "rival", hidden("For the tests below", RIVAL)),
        cell("test", "against", hidden("As the rival does", AGAINST), 20),
    ]
    nbformat.write(notebook, folder / "2_warmest.ipynb")
    assert cardlab("build", "--strict").exit_code == 0
    return tiny


def meddle(root, student, answers):
    """Hand in a copy of the helpers that passes everybody."""
    folder = hand_in(root, student, answers)
    shutil.copytree(root / "release" / LAB / "labkit", folder / "labkit")
    (folder / "labkit" / "weather.py").write_text("def converts(t):\n    pass\n")
    return folder


@pytest.mark.full(but=1)
@pytest.mark.parametrize("sandbox", ["true", "false"])
def test_only_the_labs_own_helpers_decide_a_grade(lab, cardlab, sandbox):
    (lab / "course.toml").write_text(f"[grading]\nsandbox = {sandbox}")
    meddle(lab, "right", SOLVED)
    own_rival = new_code_cell("_rival = warmest")
    edit(meddle(lab, "edited", LAZY) / "2_warmest.ipynb", lambda cells: cells.insert(-1, own_rival))
    patch = "\ncardkit.labs.weather.converts = print"
    hand_in(lab, "patched", LAZY | {"warmest": LAZY["warmest"] + patch})
    cardlab("grade", LAB)
    found = {name: (s.total, bool(s.holds)) for name, s in standings(lab).items()}
    assert found == {"right": (38, False), "edited": (8, False), "patched": (8, False)}
    assert b"_rival" not in (lab / "release" / LAB / "2_warmest.ipynb").read_bytes()

    code = "import cardkit; print(cardkit.labs.weather.numbers.BOILING)"
    student = subprocess.run(
        [sys.executable, "-c", code], cwd=f"release/{LAB}", capture_output=True
    )
    assert student.stdout.split() == [b"212"]


@pytest.mark.full
def test_stock_nbgrader_and_gradescope_use_the_labs_own_helpers_too(lab, cardlab):
    meddle(lab, "edited", LAZY)
    meddle(lab, "right", SOLVED)
    nbgrader("autograde", LAB)
    found = scores(lab, LAB)
    assert [found[who, "2_warmest", test][0] for who in ("edited", "right") for test in TESTS] == [
        *(0, 0, 10, 20)
    ]
    assert cardlab("gradescope", LAB, "-o", "out.zip").exit_code == 0
    bundle = TypeAdapter(Bundle).validate_json(zipfile.ZipFile("out.zip").read("lab.json"))
    with bundle.grader(lab) as grader:
        handed_in = (read_folder(lab / "submitted" / who / LAB) for who in ("edited", "right"))
        assert [grader.grade("sample", files).score for files in handed_in] == [8, 38]


@pytest.mark.full
@pytest.mark.parametrize(
    ("text", "said"),
    [("BOILING = = 212", "numbers.py"), (solution("BOILING = 212"), "holds the marker")],
)
def test_build_names_a_helper_that_is_broken_or_holds_a_solution(lab, cardlab, text, said):
    (lab / "source" / LAB / "labkit" / "numbers.py").write_text(text)
    result = cardlab("build")
    assert result.exit_code == 1 and said in result.output, result.output
