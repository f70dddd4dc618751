"""`cardlab grade` over a term: feedback, reruns, changed tests, manual marks and lateness."""

import json
import os
import shutil
from html import escape

import nbformat
import pytest
from nbgrader.api import Gradebook

from cardlab.course import Course
from courses import (
    LAB,
    RIGHT,
    SECRET,
    SOLVED,
    WRONG,
    cell,
    edit,
    hand_in,
    hidden,
    mark_by_hand,
    standings,
)


def page(root, student):
    return (root / "feedback" / student / LAB / "index.html").read_text()


def source(root):
    return root / "source" / LAB / "1_convert.ipynb"


def configure(root, text):
    (root / "course.toml").write_text(text)


def test_it_grades_without_a_build_and_lists_the_unreadable(tiny, cardlab):
    hand_in(tiny, "Zoë [sample] (2)")
    hand_in(tiny, "wrong", SOLVED | {"fahrenheit": WRONG})
    (hand_in(tiny, "damaged") / "1_convert.ipynb").write_text("")
    (tiny / "gradebook.db").unlink()
    shutil.rmtree(tiny / "release")
    result = cardlab("grade", LAB)
    assert result.exit_code == 0
    assert "1_convert.ipynb is empty" in result.output
    now = standings(tiny)
    assert {name: s.total for name, s in now.items()} == {
        "Zoë [sample] (2)": 8,
        "wrong": 5,
        "damaged": 4,
    }
    assert now["damaged"].marks["1_convert", "boiling"].score is None
    assert "This is not a zero" in page(tiny, "damaged")
    assert "a mistake costs points once" in page(tiny, "wrong")
    for path in tiny.glob("feedback/*/*/*.html"):
        assert SECRET not in path.read_text() and "Marking guide" not in path.read_text()
    for path in tiny.glob("autograded/*/*/*.ipynb"):
        nbformat.validate(json.loads(path.read_bytes()))


def test_student_text_stays_text(tiny, cardlab):
    attack = "</pre><script>alert(1)</script>\x1b[2J[red]"
    answer = f"def fahrenheit(c):\n    raise ValueError({attack!r})  # <b>"
    folder = hand_in(tiny, "<i>", SOLVED | {"fahrenheit": answer, "why": attack})
    (folder / "2_warmest.ipynb").rename(folder / "[bold]\x1b[2J.ipynb")
    output = cardlab("grade", LAB).output
    assert "[bold]\\x1b[2J.ipynb" in output and "\x1b[2J" not in output
    html = page(tiny, "<i>")
    assert escape(attack) in html
    assert "<script>" not in html and "<i>" not in html
    shown = nbformat.read(tiny / "autograded/<i>" / LAB / "1_convert.ipynb", 4)
    assert not any("<script>" in c.source for c in shown.cells if c.cell_type == "markdown")


def test_a_file_name_in_an_old_encoding_is_graded(tiny, cardlab):
    folder = hand_in(tiny, "a")
    (folder / "1_convert.ipynb").rename(folder / os.fsdecode(b"\xdcbung.ipynb"))
    assert cardlab("grade", LAB).exit_code == 0
    assert standings(tiny)["a"].total == 8


def test_a_plain_export_can_be_repeated(tiny, cardlab):
    hand_in(tiny, "sample_01")
    cardlab("grade", LAB)
    assert [cardlab("export", LAB, "-o", "out.csv").exit_code for _ in range(2)] == [0, 0]


def test_a_rerun_grades_only_what_changed(tiny, cardlab):
    hand_in(tiny, "a")
    hand_in(tiny, "b", SOLVED | {"fahrenheit": WRONG})
    assert "2 graded, 0 unchanged" in cardlab("grade", LAB).output
    assert "0 graded, 2 unchanged" in cardlab("grade", LAB).output
    hand_in(tiny, "b")
    assert "changed after grading" in standings(tiny)["b"].attention[0]
    assert "1 graded, 1 unchanged" in cardlab("grade", LAB).output
    assert "1 graded, 0 unchanged" in cardlab("grade", LAB, "--student", "a", "--force").output
    shutil.rmtree(tiny / "feedback")
    assert "0 graded" in cardlab("grade", LAB, "--jobs", 1).output
    assert "8 / 10" in page(tiny, "b")


def test_changed_tests_show_whose_score_moved_and_keep_manual_marks(tiny, cardlab):
    hand_in(tiny, "right")
    hand_in(tiny, "wrong", SOLVED | {"fahrenheit": WRONG})
    cardlab("grade", LAB)
    mark_by_hand(tiny, "right", "why", 1.5, "Nearly.")
    cold = cell("test", "cold", hidden("It is cold", "assert fahrenheit(-40) == -40"), 2)
    edit(source(tiny), lambda cells: cells.__setitem__(3, cold))  # in place of `freezing`
    assert cardlab("build").exit_code == 0
    assert not standings(tiny)["right"].final
    moved = [line.split() for line in cardlab("grade", LAB).output.splitlines()]
    assert ["right", "8", "9", "+1"] in moved and ["wrong", "5", "4", "-1"] in moved
    now = standings(tiny)["right"]
    assert (now.total, now.maximum, now.final) == (10.5, 11, True)
    assert "Nearly." in page(tiny, "right")
    with Gradebook(f"sqlite:///{tiny}/gradebook.db") as gradebook:
        submission = gradebook.find_submission(LAB, "right")
        assert (submission.score, submission.max_score) == (10.5, 11)


def test_a_manual_mark_returns_to_the_queue_only_if_that_answer_changed(tiny, cardlab):
    hand_in(tiny, "a")
    cardlab("grade", LAB)
    mark_by_hand(tiny, "a", "why", 2)
    hand_in(tiny, "a", SOLVED | {"fahrenheit": RIGHT + "  # tidied"})
    cardlab("grade", LAB)
    assert standings(tiny)["a"].final
    hand_in(tiny, "a", SOLVED | {"why": "Another thought."})
    cardlab("grade", LAB)
    mark = standings(tiny)["a"].marks["1_convert", "why"]
    assert (mark.score, mark.waiting) == (2, True)


def test_manual_marks_come_back_with_a_removed_question(tiny, cardlab):
    hand_in(tiny, "a")
    cardlab("grade", LAB)
    mark_by_hand(tiny, "a", "why", 2, "Good.")
    original = source(tiny).read_bytes()
    edit(source(tiny), list.pop)
    cardlab("grade", LAB)
    assert standings(tiny)["a"].total == 8
    source(tiny).write_bytes(original)
    cardlab("grade", LAB)
    mark = standings(tiny)["a"].marks["1_convert", "why"]
    assert (mark.score, mark.comment) == (2, "Good.")


def test_a_broken_test_grades_nobody(tiny, cardlab):
    hand_in(tiny, "a")
    edit(source(tiny), lambda cells: cells[3].update(source="assert fahrenheit(0) == 33"))
    result = cardlab("grade", LAB)
    assert result.exit_code == 1 and "The solution fails the test freezing" in result.output
    assert not (tiny / "feedback").exists()


def test_a_last_value_is_partial_credit_and_false_is_no_pass(tiny, cardlab):
    def change(cells):
        cells[3]["source"] = "fahrenheit(10) == 50"
        cells[4]["source"] = "3 if fahrenheit(100) == 212 else 1.5"

    edit(source(tiny), change)
    hand_in(tiny, "a", SOLVED | {"fahrenheit": WRONG})
    cardlab("grade", LAB)
    marks = standings(tiny)["a"].marks
    assert [marks["1_convert", name].score for name in ("freezing", "boiling")] == [0, 1.5]


POLICY = f"""time_zone = "Europe/Berlin"
[grading]
slip_percent = 20
[late]
grace_minutes = 15
percent_per_day = 12.3
max_percent = 30
[labs.{LAB}]
due = 2027-03-02 12:00:00
extensions = {{ excused = 2027-03-09 }}
"""


def test_lateness_follows_course_toml_without_running_code(tiny, cardlab):
    times = {
        "in_grace": "2027-03-02 11:15:00.000000 UTC",
        "one_day": "2027-03-02 11:15:01.000000 UTC",
        "two_days": "2027-03-03 12:00:01 +0100",
        "capped": "2027-04-01 00:00:00 UTC",
        "excused": "2027-03-09 22:59:00 UTC",
    }
    for student, time in times.items():
        (hand_in(tiny, student) / "timestamp.txt").write_text(time)
    cardlab("grade", LAB)
    assert {now.total for now in standings(tiny).values()} == {8}
    configure(tiny, POLICY)
    assert "0 graded" in cardlab("grade", LAB).output
    totals = {"in_grace": 8, "one_day": 7.02, "two_days": 6.03, "capped": 5.6, "excused": 8}
    assert {name: now.total for name, now in standings(tiny).items()} == totals
    assert "7.02 / 10" in page(tiny, "one_day")
    with Gradebook(f"sqlite:///{tiny}/gradebook.db") as gradebook:
        stock = gradebook.find_submission(LAB, "one_day")
        assert stock.score - stock.late_submission_penalty == pytest.approx(7.02)


def test_late_by_an_unknown_time_needs_attention_until_it_is_given(tiny, cardlab):
    (hand_in(tiny, "a") / "late.txt").write_text("late")
    configure(tiny, POLICY)
    assert "gave no time" in cardlab("grade", LAB).output
    configure(tiny, POLICY + "handed_in = { a = 2027-03-02 18:00:00 }")
    now = standings(tiny)["a"]
    assert (now.attention, now.total) == ((), 7.02)


def test_a_second_grader_is_refused(tiny, cardlab):
    hand_in(tiny, "a")
    with Course.find().locked():
        result = cardlab("grade", LAB)
    assert result.exit_code == 1 and "Another cardlab command" in result.output


@pytest.mark.parametrize(
    ("settings", "words", "said"),
    [
        ("", ["grade", "wether"], "the labs are weather"),
        ("", ["grade", LAB], "no hand-ins"),
        ("", ["grade", LAB, "--student", "nobody"], "no submitted/nobody"),
        ("[limits", ["build"], "not valid TOML"),
        ("# \u201cZone\u201d\ntime_zone =\xa0'UTC'", ["build"], "line 2 has a no-break space"),
        ("[late]\nbank_days = '3'", ["build"], "integer, without quotes"),
        ("[limits]\ncell_secs = 2", ["build"], "unknown setting, limits.cell_secs"),
        ("[limits]\ncell_seconds = -1", ["build"], "greater than 0"),
        ("[grading]\nsandbox = 'no'", ["build"], "grading.sandbox"),
        ("time_zone = 'Mars'", ["build"], "name a zone"),
        (f"[labs.{LAB}]\ndue = '2 March'", ["build"], "without quotes"),
        ("[labs.wether]\ndue = 2027-03-02", ["build"], "dates for wether"),
    ],
)
def test_a_mistake_gets_one_sentence(tiny, cardlab, settings, words, said):
    configure(tiny, settings)
    result = cardlab(*words)
    assert result.exit_code == 1
    assert said in result.output and result.output.count("\n") == 1


def test_outside_a_course_it_says_how_to_make_one(tmp_path, monkeypatch, cardlab):
    monkeypatch.chdir(tmp_path)
    result = cardlab("grade", LAB)
    assert result.exit_code == 1 and "cardlab init" in result.output
