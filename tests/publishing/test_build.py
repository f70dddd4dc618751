"""`cardlab init` and `cardlab build`."""

import json
import re
import runpy
import shutil
import subprocess
import zipfile

import pytest
from bs4 import BeautifulSoup

from cardkit.notebook.steps import answer_for
from cardlab.authoring import lesson_links, notebooks
from cardlab.authoring.masters import compile_lab
from cardlab.course import PRIVATE, Course
from cardlab.files import contents
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from cardlab.publishing.site.pages import plain_pages
from cardlab.views.pages import markdown
from courses import LAB, ROOT, SECRET, edit, hand_in, real_lab, solution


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


def test_a_clone_is_edited_and_built_without_a_false_warning(tiny, cardlab, monkeypatch):
    clone = tiny.with_name("clone")
    (tiny / ".gitignore").write_text(PRIVATE)  # as `init` writes it
    for words in ("init", "add .", f"checkout-index --all --prefix={clone.as_posix()}/"):
        subprocess.run(["git", *words.split(maxsplit=2)], cwd=tiny, check=True, capture_output=True)
    assert not (clone / "gradebook.db").exists()
    monkeypatch.chdir(clone)
    edit(clone / "source" / LAB / "1_convert.ipynb", lambda cells: cells[0].update(source="New"))
    result = cardlab("build")
    assert result.exit_code == 0 and "backups" not in result.output
    (clone / "release" / LAB / "1_convert.ipynb").write_text("edited here")
    assert "has changed since the last build" in cardlab("build").output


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


def test_all_failures_are_listed_at_once(tiny, cardlab):
    broken = shutil.copytree(tiny / "source" / LAB, tiny / "source" / "broken")
    for path in broken.glob("*.ipynb"):
        edit(path, lambda cells: cells[1].update(source="### BEGIN SOLUTION"))
    wrong = solution("def fahrenheit(celsius):\n    return 0")
    edit(tiny / "source" / LAB / "1_convert.ipynb", lambda cells: cells[2].update(source=wrong))
    result = cardlab("build")
    assert result.exit_code == 1
    assert re.findall(r"cannot release source/broken/(\w+)", result.output) == [
        *("1_convert", "2_warmest")
    ]
    assert re.findall(r"fails the test (\w+)", result.output) == ["freezing", "boiling", "hottest"]


def test_each_dropped_lesson_is_named_once_with_all_that_refer_to_it(course):
    labs = [real_lab("lab1_cards")]
    assert lesson_links.in_labs(course, labs) + lesson_links.in_lessons(course) == []
    (course / "lessons" / "03_shuffling.ipynb").unlink()
    (in_lab,), (in_lessons,) = lesson_links.in_labs(course, labs), lesson_links.in_lessons(course)
    assert "Lesson 03_shuffling " in in_lab and "source/lab1_cards/2_deck.ipynb" in in_lab
    assert "3_hand" not in in_lab and "lessons/02_lists_in_objects.ipynb" in in_lessons


def test_a_new_lab_builds_without_a_warning_and_offers_its_step(tiny, cardlab, monkeypatch):
    for name in ("../up", "a b", "Lessons", LAB.upper(), ""):
        assert cardlab("new-lab", name).exit_code == 1
    assert cardlab("new-lab", "war").exit_code == 0
    assert "war: 2 tests, 10 points" in cardlab("build", "war", "--strict").output
    monkeypatch.chdir(tiny / "release" / "war")
    (step,) = answer_for("def hand_points(ranks): pass", "hand_points").steps()
    assert step.title.startswith("Step 1") and "Hint 2" in step.task


def test_a_notebook_written_by_script_is_released_with_a_kernel(tiny):
    path = tiny / "source" / LAB / "1_convert.ipynb"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"metadata": {}}))
    released = notebooks.filled_in(compile_lab(Course.find(), LAB), {})[path.name]
    metadata = json.loads(released)["metadata"]
    assert (metadata["kernelspec"]["name"], metadata["language_info"]["name"]) == (
        "python3",
        "python",
    )


def test_the_courses_name_is_on_the_site_the_handout_and_the_feedback(tiny, cardlab):
    hand_in(tiny, "ada")
    cardlab("grade", LAB)
    (tiny / "course.toml").write_text(
        'name = "CS 2: *C#* & <b>"\n' + (tiny / "course.toml").read_text()
    )
    name = Course.find().settings.name
    cardlab("grade", LAB)
    cardlab("handout", "-o", "out.zip")
    readme = zipfile.ZipFile("out.zip").read("out/README.md").decode()
    front, _ = plain_pages("# Old title\nWelcome.", {}, name)
    feedback = (tiny / "feedback" / "ada" / LAB / "index.html").read_bytes()
    for page, tag in [
        (markdown(readme, True), "h1"),
        (front, "h1"),
        (front, "title"),
        (feedback, "small"),
    ]:
        assert BeautifulSoup(page, "html.parser").find(tag).text == name
    assert b"Old title" not in front and "card games" not in readme
