"""Marks, history, feedback and the report, when people undo, hand in again or use Formgrader."""

import asyncio
import json

import pytest
from nbgrader.api import Gradebook

from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.marks import changes
from cardlab.marking.desk import ConflictError, Request
from cardlab.marking.history import in_words
from courses import LAB, RIGHT, SOLVED, WRONG, edit, hand_in, mark_by_hand, standings
from marked import PASTED, Marker, picture, with_picture
from untidy import new_cell


@pytest.fixture
def first(graded):
    return Marker(graded)


def mark(root, student, name="compare"):
    return standings(root)[student].marks["1_convert", name]


def change_items(marker, *worths):
    question = marker.look("")["question"]
    items = [(str(w), item["words"]) for w, item in zip(worths, question["items"], strict=True)]
    asked = {"question": "compare", "rubric": question["rubric"], "items": items}
    affected = marker("change_items", **asked)["affected"]
    return marker("change_items", **asked, affected=affected)["batch"]


def history(root, student):
    with open_gradebook(Course.find(root)) as db:
        return [(c.question, *in_words(c)[1:]) for c in changes(db, LAB, student=student)]


@pytest.mark.full
def test_an_adjustment_that_the_maximum_cut_off_comes_back(graded, first):
    first.save(first.look("ada"), 1, 3, score="3.5")
    before = mark(graded, "ada")
    change_items(first, 2, 1, 2)
    first.save(first.look("ada"), 1, 3, score="4", comment="Good.")
    assert sum(worth for _, worth in mark(graded, "ada").reasons) == 4
    change_items(first, 1, 1, 2)
    assert (mark(graded, "ada").score, mark(graded, "ada").reasons) == (3.5, before.reasons)


@pytest.mark.full
def test_a_mark_that_undo_brings_back_follows_items_that_changed_meanwhile(graded, first):
    first.save(first.look("ada"), 1)
    batch = first.save(first.look("ada"), 2)
    change_items(Marker(graded, "second"), 1.5, 1, 2)
    first("undo", batch=batch)
    assert mark(graded, "ada").score == 1.5


def test_the_history_tells_rescores_and_formgraders_edits_from_marks(graded, first):
    first.save(first.look("ada"), 1)
    change_items(first, 1.5, 1, 2)
    with Gradebook("sqlite:///gradebook.db") as stock:
        for score in (3, 2):
            stock.find_grade("compare", "1_convert", LAB, "ada").manual_score = score
            stock.db.commit()
        stock.find_comment("compare", "1_convert", LAB, "ada").manual_comment = "Why?"
        stock.db.commit()
        stock.find_grade("boiling", "1_convert", LAB, "ada").manual_score = 1
        stock.db.commit()
    outside = "Formgrader or another program"
    assert history(graded, "ada") == [
        ("compare", "first", "not marked", "1"),
        ("compare", "rescored, as first changed the items", "1", "1.5"),
        ("compare", outside, "1.5", "3"),
        ("compare", outside, "3", "2"),
        ("compare", outside, "no comment", "“Why?”"),
        ("boiling", outside, "3 from the grader", "1"),
    ]


@pytest.mark.full
def test_feedback_lists_missing_items_only_where_items_made_the_score(graded, first):
    first.save(first.look("ada"), score="0")
    first.save(first.look("di"), score="3")
    first.save(first.look("007"), 1, score="4")
    assert [len(mark(graded, s).missed) for s in ("ada", "di", "007", "ed")] == [3, 0, 0, 0]


def test_a_new_server_writes_what_a_killed_one_left_and_the_report_keeps_up(graded, cardlab):
    cardlab("report", LAB)
    report, killed = graded / "reports" / f"{LAB}.html", Marker(graded)
    feedback = graded / "feedback" / "ada" / LAB / "index.html"
    seen, before = dict(killed.look("ada")["answer"]["seen"]), report.read_text("utf-8")
    asked = Request(who="first", question="compare", seen=seen, score="3.25", comment="Unsent.")
    asyncio.run(killed.marking.answer("save", asked))
    assert "Unsent." not in feedback.read_text("utf-8") and "11.25" not in before

    async def serve_until_written():
        upkeep = asyncio.create_task(Marker(graded).marking.keep_up())
        while "11.25" not in report.read_text("utf-8") and not upkeep.done():
            await asyncio.sleep(0.05)

    asyncio.run(asyncio.wait_for(serve_until_written(), 120))
    assert "Unsent." in feedback.read_text("utf-8")
    mark_by_hand(graded, "ada", "compare", 3.75)
    cardlab("accept", LAB, "--student=flo")
    assert "11.75" in report.read_text("utf-8")


@pytest.mark.full
def test_the_command_takes_an_acceptance_back(graded, cardlab):
    before = standings(graded)["flo"]
    assert "nothing to undo" in cardlab("accept", LAB, "--student=flo", "--undo").output
    assert "--undo" in cardlab("accept", LAB, "--student=flo").output
    assert "Needs attention again" in cardlab("accept", LAB, "--student=flo", "--undo").output
    assert standings(graded)["flo"] == before
    assert "This is not a zero" in (graded / "feedback/flo" / LAB / "index.html").read_text("utf-8")


@pytest.mark.full
def test_undo_takes_a_correction_back_unless_the_cell_was_corrected_since(graded, first):
    def correct(after):
        version = first("hand_in", student="bo")["handIn"]["version"]
        return first("correct", student="bo", version=version, before=WRONG, after=after)["batch"]

    batches = correct(RIGHT), correct(WRONG + " + 1")
    with pytest.raises(CardlabError, match="corrected again"):
        first("undo", batch=batches[0])
    first("undo", batch=batches[1])
    assert mark(graded, "bo", "boiling").score > 0
    first("undo", batch=batches[0])
    assert mark(graded, "bo", "boiling").score == 0


def test_a_replaced_picture_or_document_is_marked_again(graded, first, cardlab):
    def hand_in_all(colour):
        with_picture(graded, "gil", colour)
        (with_picture(graded, "hal", "red") / "note.py").write_text(f"# {colour}")
        folder = hand_in(graded, "ida", SOLVED | {"compare": "![](my%20plot.png)"})
        (folder / "my plot.png").write_bytes(picture(colour).encode())
        (hand_in(graded, "kim", SOLVED | {"compare": ""}) / "answers.txt").write_text(colour)
        assert cardlab("grade", LAB, "--jobs=1").exit_code == 0

    students = ("gil", "hal", "ida", "kim")
    hand_in_all("red")
    views = [first.look(student) for student in students]
    for view in (views[0], *views[2:]):
        first.save(view, 1)
    assert not any(mark(graded, student).waiting for student in students)
    views = [first.look(student) for student in ("gil", "kim")]
    hand_in_all("blue")
    assert [mark(graded, student).waiting for student in students] == [True, False, True, True]
    assert standings(graded)["kim"].attention
    for view in views:
        with pytest.raises(ConflictError):
            first.save(view, 2)
    formgraders = json.loads((graded / "autograded/gil" / LAB / "1_convert.ipynb").read_bytes())
    assert any(picture("blue") in "".join(cell["source"]) for cell in formgraders["cells"])
    cardlab("marks", "export", LAB, "-o", "sheet.csv")
    assert "This answer has a picture" in (graded / "sheet.csv").read_text("utf-8")


@pytest.mark.full
def test_pictures_that_version_0_2_did_not_note_are_shown_and_keep_their_marks(graded, cardlab):
    for student, colour in {"gil": "red", "hal": "blue"}.items():
        with_picture(graded, student, colour)
    cardlab("grade", LAB)
    with open_gradebook(Course.find(graded)) as db, db:
        db.execute("UPDATE cardlab_result SET json = json_remove(json, '$.notebooks[0].pictures')")
    first = Marker(graded)
    view = first.look("gil")
    assert picture("red") in view["answer"]["html"]
    first.save(view, 1)
    cardlab("grade", LAB, "--force")
    assert (mark(graded, "gil").waiting, mark(graded, "hal").waiting) == (False, True)


@pytest.mark.full
def test_two_cells_of_one_answer_each_keep_their_own_picture(graded, first, cardlab):
    added = new_cell(PASTED, "markdown")
    added["attachments"] = {"image.png": {"image/png": picture("blue")}}
    edit(with_picture(graded, "gil", "red") / "1_convert.ipynb", lambda cells: cells.append(added))
    cardlab("grade", LAB, "--student=gil")
    html = first.look("gil")["answer"]["html"]
    assert 0 < html.index(picture("red")) < html.index(picture("blue"))
