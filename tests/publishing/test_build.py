"""`cardlab init` and `cardlab build`."""

import json
import runpy

import pytest

from cardlab.authoring import notebooks
from cardlab.course import Course
from cardlab.files import contents
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from courses import LAB, ROOT, SECRET, edit, real_lab


def test_init_never_overwrites(course, cardlab):
    assert Course.find().labs == Course.find(ROOT).labs
    (course / "course.toml").write_text("# mine")
    result = cardlab("init", course)
    assert result.exit_code == 1 and "never overwrites" in result.output
    assert (course / "course.toml").read_text() == "# mine"


def test_the_release_holds_no_answer_and_the_module_runs(tiny):
    released = b"".join(contents(tiny / "release").values()).decode()
    assert "Water freezes" in released
    assert not any(secret in released for secret in (SECRET, "9 / 5", "Marking guide"))
    assert runpy.run_path(tiny / "solutions" / LAB / f"{LAB}.py")["warmest"]([0, 100]) == 212


def test_check_finds_stale_output_and_writes_nothing(tiny, cardlab):
    assert cardlab("build", "--check").exit_code == 0
    before = contents(tiny / "release")
    edit(tiny / "source" / LAB / "1_convert.ipynb", lambda cells: cells[0].update(source="New"))
    assert f"release/{LAB}" in cardlab("build", "--check").output
    assert contents(tiny / "release") == before
    assert [cardlab("build").exit_code, cardlab("build", "--check").exit_code] == [0, 0]


@pytest.mark.parametrize(
    ("index", "source", "said"),
    [
        (3, "assert fahrenheit(0) == 33", "solution fails the test freezing"),
        (2, "### BEGIN SOLUTION\nx = 1", "cannot release source/weather/1_convert.ipynb"),
        (1, "### BEGIN HIDDEN TESTS\n### END HIDDEN TESTS", "cannot release"),
        (1, 'cardkit.load_earlier({"2_warmest": ["warmest"]})', "sorts before it"),
    ],
)
def test_a_failed_build_leaves_the_last_one_intact(tiny, cardlab, index, source, said):
    edit(
        tiny / "source" / LAB / "1_convert.ipynb", lambda cells: cells[index].update(source=source)
    )
    before = contents(tiny)
    result = cardlab("build")
    assert result.exit_code == 1 and said in result.output
    assert contents(tiny).items() >= before.items()


@pytest.mark.full(but=1)
@pytest.mark.parametrize("name", Course.find(ROOT).labs)
def test_no_notebook_earns_points_for_earlier_work_alone(name):
    course = Course.find(ROOT)
    lab = real_lab(name)
    tests = [cell for master in lab.masters for cell in master.having("test")]
    style = [cell for cell in tests if "style" in cell.json["metadata"].get("tags", ())]
    assert style and not any(cell.lesson for cell in style)
    blank = notebooks.filled_in(lab, {})
    solved = notebooks.filled_in(lab, notebooks.solution(lab))
    hand_ins = [(file, from_files(solved | {file: blank[file]})) for file in blank]
    with Grader.of(course, lab) as grader:
        for result in grader.grade_all(hand_ins):
            own = next(n for n in result.notebooks if f"{n.name}.ipynb" == result.student)
            assert (own.problem, own.score) == ("", 0), result.student


def test_every_answer_cell_of_the_release_is_blank():
    for path in ROOT.glob("release/*/*.ipynb"):
        for cell in json.loads(path.read_bytes())["cells"]:
            text = "".join(cell["source"])
            assert "BEGIN " not in text and "Marking guide" not in text, path
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                assert "YOUR CODE HERE" in text or "YOUR ANSWER HERE" in text, path
