"""Editing a lab after marking costs no answer and no mark, and gives no point too many."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from cardlab.course import Course
from cardlab.gradebook.db import open_gradebook, stored_lab, stored_result
from cardlab.gradebook.moves import _pairs
from cardlab.gradebook.save import record
from courses import LAB, SOLVED, edit, hand_in, mark_by_hand, standings

WHY = ("1_convert", "why")
ANSWER = "One's zero is < the other's,\n\nby $32 & no more."


@pytest.fixture
def marked(tiny, cardlab):
    hand_in(tiny, "a", SOLVED | {"why": ANSWER})
    cardlab("grade", LAB)
    mark_by_hand(tiny, "a", "why", 1.5, "Nearly.")
    return tiny


def source(root, name="1_convert"):
    return root / "source" / LAB / f"{name}.ipynb"


def sql(root, statement):
    with closing(sqlite3.connect(root / "gradebook.db")) as db, db:
        db.execute(statement)


def test_a_mark_whose_maximum_changed_is_given_again(marked, cardlab):
    def change(cells):
        cells[4]["metadata"]["nbgrader"]["points"] = 0
        cells[6]["metadata"]["nbgrader"]["points"] = 1.5

    mark_by_hand(marked, "a", "boiling", 3)
    edit(source(marked), change)
    cardlab("grade", LAB)
    now = standings(marked)["a"]
    assert (now.total, now.maximum, now.waiting, now.marks[WHY].score) == (6.5, 6.5, 1, 1.5)
    mark_by_hand(marked, "a", "why", 2)
    now = standings(marked)["a"]
    assert (now.total, now.final) == (6.5, False)
    mark_by_hand(marked, "a", "why", 1.5)
    sql(marked, "UPDATE grade SET extra_credit = 1 WHERE manual_score = 1.5")
    now = standings(marked)["a"]
    assert (now.total, now.final) == (7.5, True)


def test_marks_and_penalties_follow_a_renamed_notebook(marked, cardlab):
    mark_by_hand(marked, "a", "freezing", 0.5)
    sql(marked, "UPDATE submitted_notebook SET late_submission_penalty = 1")
    source(marked).rename(source(marked, "1_scales"))
    later = source(marked, "2_warmest")
    later.write_text(later.read_text().replace("1_convert", "1_scales"))
    (own := marked / "feedback/a" / LAB / "my notes.pdf").write_text("mine")
    cardlab("grade", LAB)
    now = standings(marked)["a"]
    assert (now.earned, now.total, now.final) == (9, 7, True)
    assert now.marks["1_scales", "why"].comment == "Nearly."
    assert own.exists() and not list(marked.glob(f"[af]*/a/{LAB}/1_convert.*"))


def test_an_id_that_two_notebooks_share_goes_by_the_other_cells():
    gone = {("a", "q"): "", ("a", "x"): "", ("b", "q"): "", ("b", "y"): ""}
    arrived = {("c", "q"): "", ("c", "y"): "", ("d", "q"): "", ("d", "x"): ""}
    assert _pairs(gone, arrived) == {place: {"a": "d", "b": "c"}[place[0]] for place in gone}
    assert _pairs({("a", "q"): "", ("b", "q"): ""}, {("c", "q"): ""}) == {}


def test_an_answer_typed_under_the_question_survives_a_new_wording(tiny, cardlab):
    typed = hand_in(tiny, "a", SOLVED | {"why": "YOUR ANSWER HERE"}) / "1_convert.ipynb"
    edit(typed, lambda cells: cells[5].update(source=f"Why is 32 added?\n\n{ANSWER}"))
    cardlab("grade", LAB)
    edit(source(tiny), lambda cells: cells[5].update(source="Explain the constant."))
    cardlab("grade", LAB)
    now = standings(tiny)["a"]
    assert ANSWER in now.result.notebooks[0].answers["why"]
    assert (now.marks[WHY].score, now.waiting) == (None, 1)


def record_without(root, name, **changes):
    """Store the result again, as if the grader no longer found this answer."""
    course = Course.find(root)
    with open_gradebook(course) as db:
        result = stored_result(db, LAB, "a")[0]
        first, second = result.notebooks
        first = replace(first, answers=first.answers | {name: ""}, doubts=())
        result = replace(result, fingerprint="edited", notebooks=(first, second), **changes)
        return record(db, course, stored_lab(db, LAB)[0], result)


def test_an_answer_that_the_grader_no_longer_finds_is_no_zero(marked):
    for changes in ({}, {"hand_in": "another notebook changed"}):
        now = record_without(marked, "why", **changes)
        assert (now.result.notebooks[0].answers["why"], now.total, now.final) == (ANSWER, 9.5, True)
    for _ in range(2):
        assert "found earlier" in record_without(marked, "fahrenheit").attention[0]


def test_an_answer_that_the_student_deleted_does_not_come_back(marked, cardlab):
    hand_in(marked, "a", SOLVED | {"why": ""})
    cardlab("grade", LAB)
    now = standings(marked)["a"]
    assert (now.result.notebooks[0].answers["why"], now.waiting) == ("", 1)


def test_a_damaged_result_sends_no_unchanged_answer_back(marked, cardlab):
    sql(marked, "UPDATE cardlab_result SET json = '{'")
    cardlab("grade", LAB)
    now = standings(marked)["a"]
    assert (now.total, now.final) == (9.5, True)
