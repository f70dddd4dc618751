"""What users made with the first release keeps working.

format_1.tar.xz is a course as commit 6224ad1 left it after `build`, `collect`, `grade` and some
marking. Its students are samples. exports/ holds that commit's `export --partial` of each lab, and
names.json its public functions and classes. Never renew it: add an archive for a new format.
"""

import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import kernels
from cardlab.authoring.masters import compile_lab
from cardlab.course import Course
from cardlab.grading.engine import Grader
from cardlab.grading.read import read_folder
from courses import ROOT

LABS = ["lab1_cards", "lab2_trump", "lab3_blackjack"]
each_lab = pytest.mark.parametrize(
    "lab", [LABS[0], *(pytest.param(lab, marks=pytest.mark.full) for lab in LABS[1:])]
)


def sheet(path):
    rows = csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines())
    return {r["student"]: (r["name"], r["score"], r["late_penalty"], r["comments"]) for r in rows}


def exported(cardlab, lab):
    done = cardlab("export", lab, "-o", "now.csv", "--partial")
    assert done.exit_code == 0, done.output
    return sheet("now.csv")


def test_a_stored_course_exports_the_same_before_and_after_grading_again(stored, cardlab):
    then = {lab: sheet(f"exports/{lab}.csv") for lab in LABS}
    late = ("Sample Late", "71.2", "17.8", "deck_sharing: Say *why*.")
    assert then["lab1_cards"]["sample_late"] == late
    assert {lab: exported(cardlab, lab) for lab in LABS} == then
    for lab in LABS:
        assert "0 unchanged" in cardlab("grade", lab).output
    assert {lab: exported(cardlab, lab) for lab in LABS} == then


@pytest.mark.full(but=1)
@pytest.mark.parametrize("table", ["cardlab_result", "cardlab_lab"])
@pytest.mark.parametrize("record", ['{"from": "another version"}', '{"stud'])
def test_a_record_that_cannot_be_read_is_graded_again(stored, cardlab, table, record):
    lab = LABS[0]
    with closing(sqlite3.connect("gradebook.db")) as db, db:
        db.execute(f"UPDATE {table} SET json = ?", [record])
    assert f"cardlab grade {lab}" in cardlab("export", lab, "-o", "now.csv").output
    assert cardlab("grade", lab).exit_code == 0
    assert exported(cardlab, lab) == sheet(f"exports/{lab}.csv")


@pytest.mark.full(but=1)
@pytest.mark.parametrize("lab", LABS)
def test_released_hand_ins_grade_on_todays_labs(stored, lab):
    course, then = Course.find(ROOT), sheet(f"exports/{lab}.csv")
    with Grader.of(course, compile_lab(course, lab)) as grader:
        names = ["sample_right", "sample_half"]
        results = grader.grade_all((s, read_folder(stored / "submitted" / s / lab)) for s in names)
        scores = {result.student: result.score for result in results}
    assert scores == {"sample_right": 90, "sample_half": float(then["sample_half"][1])}


@each_lab
def test_a_half_done_students_notebooks_run(stored, lab):
    folder = stored / "submitted" / "sample_half" / lab
    notebooks = [kernels.run(kernels.read(p), folder) for p in sorted(folder.glob("*.ipynb"))]
    first, last = (
        "".join(kernels.said(cell) for cell in notebook.cells if cell.cell_type == "code")
        for notebook in (notebooks[0], notebooks[-1])
    )
    assert "✓ " in first
    assert "not started" in last
    assert (folder / f"{lab}_hand_in.zip").exists()


@pytest.mark.parametrize(
    "number", [n if n == 1 else pytest.param(n, marks=pytest.mark.full) for n in range(9)]
)
def test_released_lessons_run(stored, number):
    (lesson,) = (stored / "lessons").glob(f"0{number}_*.ipynb")
    notebook = kernels.run(kernels.read(lesson), stored / "lessons")
    assert all(kernels.said(cell).strip() for cell in kernels.verdicts(notebook))
    assert any(cell.get("outputs") for cell in notebook.cells)
