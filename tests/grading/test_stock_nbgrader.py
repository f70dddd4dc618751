"""Stock nbgrader in our course folder: the same scores, and its commands work on what we wrote."""

import csv
import json
import shutil

import pytest

import kernels
from cardlab.audit.specimens import read_specimens
from cardlab.authoring import notebooks
from cardlab.authoring.masters import compile_lab
from cardlab.course import Course
from courses import LAB, ROOT, SOLVED, WRONG, hand_in, mark_by_hand, standings
from stock import nbgrader, scores

LABS = Course.find(ROOT).labs


def assert_parity(course, cardlab, lab, class_):
    (course / "course.toml").write_text("[grading]\ncarry_forward = false")
    for student, answers in class_.items():
        hand_in(course, student, answers, lab)
    assert cardlab("grade", lab).exit_code == 0
    ours = scores(course, lab)
    (course / "gradebook.db").unlink()
    shutil.rmtree(course / "autograded")
    nbgrader("generate_assignment", lab)
    nbgrader("autograde", lab)
    assert {student for student, _, _ in ours} == set(class_)
    assert scores(course, lab) == ours


@pytest.mark.full(but=1)
@pytest.mark.parametrize(
    ("name", "students"),
    [(LABS[0], ["wrong"]), *((name, ["solved", "untouched", "wrong"]) for name in LABS)],
)
def test_solved_untouched_and_wrong_score_the_same_in_every_cell(course, cardlab, name, students):
    lab = compile_lab(Course.find(), name)
    solved = notebooks.solution(lab)
    mistakes = list(read_specimens(course, lab).mistakes.values())
    wrong = {mistake.cell: mistake.source for mistake in (mistakes[0], mistakes[-1])}
    answers = {"solved": solved, "untouched": {}, "wrong": solved | wrong}
    assert_parity(course, cardlab, name, {student: answers[student] for student in students})


@pytest.mark.full
def test_stock_commands_work_on_what_we_wrote(tiny, cardlab):
    hand_in(tiny, "right")
    hand_in(tiny, "wrong", SOLVED | {"fahrenheit": WRONG})
    cardlab("grade", LAB)
    assert "Success" in nbgrader("validate", f"solutions/{LAB}/1_convert.ipynb")
    assert "VALIDATION FAILED" in nbgrader("validate", f"release/{LAB}/1_convert.ipynb")
    nbgrader("export", "--to", "stock.csv")
    with open("stock.csv") as sheet:
        assert {r["student_id"]: r["score"] for r in csv.DictReader(sheet)} == {
            "right": "8.0",
            "wrong": "5.0",
        }
    nbgrader("generate_feedback", LAB, "--force")
    page = tiny / "feedback/wrong" / LAB / "1_convert.html"
    assert "Score: 1.0 / 6.0" in page.read_text()
    cardlab("grade", LAB)
    assert "Score:" not in page.read_text(), "ours replaces the page that shows hidden tests"
    before = scores(tiny, LAB)
    nbgrader("autograde", LAB, "--force", "--student", "right")
    assert scores(tiny, LAB) == before


@pytest.mark.full
def test_a_gradebook_from_stock_nbgrader_keeps_its_manual_marks(tiny, cardlab):
    (tiny / "gradebook.db").unlink()
    hand_in(tiny, "right")
    nbgrader("generate_assignment", LAB, "--force")
    nbgrader("autograde", LAB)
    mark_by_hand(tiny, "right", "why", 2)
    cardlab("grade", LAB)
    now = standings(tiny)["right"]
    assert (now.total, now.final) == (10, True)


def test_our_release_is_stock_nbgraders(tiny):
    def cells():
        paths = sorted(tiny.glob("release/*/*.ipynb"))
        return [json.loads(path.read_bytes())["cells"] for path in paths]

    ours = cells()
    nbgrader("generate_assignment", LAB, "--force")
    assert cells() == ours


@pytest.mark.full(but=1)
@pytest.mark.parametrize("name", LABS)
def test_run_all_on_an_untouched_release_is_calm(name, tmp_path):
    folder = shutil.copytree(ROOT / "release" / name, tmp_path / name)
    for path in sorted(folder.glob("*.ipynb")):
        notebook = kernels.run(kernels.read(path), folder)
        checks = [
            c
            for c in notebook.cells
            if c.source.count("\n@cardkit.check(") or c.source.startswith("@cardkit.check(")
        ]
        assert all("not started" in kernels.said(cell) for cell in checks), path.name
