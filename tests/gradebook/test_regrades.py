"""Who moved in a regrade and on which tests: before it, at the time, and later."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from cardlab.commands.grade import FEWEST_FOR_WORKERS
from cardlab.course import Course
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.save import record
from cardlab.gradebook.update import refresh
from cardlab.model import NotebookResult
from courses import LAB, SOLVED, WRONG, cell, edit, hand_in, hidden, mark_by_hand, standings

FIRST = Path("source", LAB, "1_convert.ipynb")
LENIENT = cell("test", "boiling", hidden("Water boils", "assert fahrenheit(100) > 100"), 3)
COLD = cell("test", "cold", hidden("It is cold", "assert fahrenheit(-40) == -40"), 1)


@pytest.fixture
def graded(tiny, cardlab):
    hand_in(tiny, "right")
    hand_in(tiny, "wrong", SOLVED | {"fahrenheit": WRONG})
    cardlab("grade", LAB)
    return tiny


def put(index, new):
    edit(FIRST, lambda cells: cells.__setitem__(index, new))


def words(path, selector="html"):
    page = BeautifulSoup(Path(path).read_bytes(), "html.parser")
    return " ".join(page.select_one(selector).get_text().split())


def feedback(student):
    return words(f"feedback/{student}/{LAB}/index.html")


def everything(root):
    return {p: p.is_file() and (p.read_bytes(), p.stat().st_mtime_ns) for p in root.rglob("*")}


def dry_run(root, cardlab, *options, lab=LAB):
    before = everything(root)
    done = cardlab("grade", lab, "--dry-run", *options)
    assert done.exit_code == 0, done.output
    assert everything(root) == before
    return " ".join(done.output.split())


def test_a_dry_run_tells_what_two_regrades_then_do_and_keep(graded, cardlab):
    cardlab("report", LAB)
    mark_by_hand(graded, "right", "why", 2)  # so that a backup is due
    put(4, LENIENT)
    told = "wrong 5 4 -1 On these tests 1_convert, boiling (Water boils): from 0 to 3 wrong"
    said = dry_run(graded, cardlab)
    assert told in said and "would move" in said and "right" not in said
    assert told in " ".join(cardlab("grade", LAB).output.split())

    put(3, COLD)  # in place of `freezing`
    said = " ".join(cardlab("grade", LAB).output.split())
    assert "right 8 8 0 wrong 4 7 +3" in said and "removed test, had earned 1 right, wrong" in said
    assert "No score moved" in cardlab("grade", LAB, "--force").output

    assert "went from 5 to 4. Water boils: from 0 to 3" in feedback("wrong")
    assert "went from 4 to 7." in feedback("wrong") and "freezing: removed" in feedback("wrong")
    assert "stayed at 8. It is cold: new test, earns 1" in feedback("right")
    report = words(f"reports/{LAB}.html", "#moves")
    assert report.index("2 students right 8 to 8") < report.index("1 student wrong 5 to 4 Water b")

    hand_in(graded, "wrong")
    assert "hand-ins that changed" in cardlab("grade", LAB).output
    assert "graded this work again" not in feedback("wrong")
    assert "wrong an earlier hand-in 5 to 4" in words(f"reports/{LAB}.html", "#moves")


@pytest.mark.full
def test_an_overridden_test_and_a_renamed_notebook_move_nobody(graded, cardlab):
    mark_by_hand(graded, "wrong", "freezing", 0.5)
    put(3, cell("test", "freezing", "# Water freezes\nassert fahrenheit(-40) == -40", 1))
    FIRST.with_name("2_warmest.ipynb").rename(FIRST.with_name("2_hottest.ipynb"))
    assert "No score moved" in cardlab("grade", LAB).output
    assert [now.result.moves for now in standings(graded).values()] == [(), ()]


@pytest.mark.full
def test_what_was_not_graded_did_not_move_from_zero(graded, cardlab):
    course, lab = Course.find(graded), refresh(Course.find(graded), LAB)[0]
    whole = standings(graded)["right"].result
    unread = NotebookResult("2_warmest", {}, problem="The machine was busy.")
    with open_gradebook(course) as db:
        record(db, course, lab, replace(whole, notebooks=(whole.notebooks[0], unread)))
    assert "from not graded to 4" in cardlab("grade", LAB, "--force").output
    assert "went from" not in feedback("right") and "from not graded to 4" in feedback("right")


@pytest.mark.full
def test_a_dry_run_of_a_large_class_makes_no_gradebook(tiny, cardlab):
    for number in range(FEWEST_FOR_WORKERS):
        hand_in(tiny, f"sample{number}")
    (tiny / "gradebook.db").unlink()
    shutil.rmtree(tiny / "backups", ignore_errors=True)
    assert f"{FEWEST_FOR_WORKERS} would be graded" in dry_run(tiny, cardlab)
    assert "1 would be graded" in dry_run(tiny, cardlab, "--student", "sample1")


@pytest.mark.full
@pytest.mark.parametrize("archive", ["format_1", "version_0.2"])
def test_a_released_versions_course_moves_on_an_edited_test(
    archive, tmp_path, monkeypatch, cardlab
):
    stored = Path(__file__).parents[1] / "released" / f"{archive}.tar.xz"
    shutil.unpack_archive(stored, tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)

    def double(cells):
        (test,) = (c for c in cells if c["id"] == "hand_len")
        test["metadata"]["nbgrader"]["points"] = 7

    edit(Path("source/lab1_cards/3_hand.ipynb"), double)
    options = ["--student", "sample_right"]
    assert " to 7 sample_right" in dry_run(tmp_path, cardlab, *options, lab="lab1_cards")
    cardlab("grade", "lab1_cards", *options)
    (move,) = standings(tmp_path, "lab1_cards")["sample_right"].result.moves
    assert [(test.name, test.after) for test in move.tests] == [("hand_len", 7)]
