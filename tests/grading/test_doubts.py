"""Where the grader cannot know, it asks a person; and only there."""

import io
import tarfile
from dataclasses import replace

import pytest

from cardlab.gradebook.acceptances import among
from cardlab.grading.engine import Grader
from cardlab.settings import Settings
from courses import LAB, ROOT, SOLVED, hand_in, mark_by_hand, standings
from untidy import LAB1, LAB2, Sample, doubts, new_cell

WRONG = ("card", "rank not valid", "no such rank")
PROSE = "Each deck needs a list of its own, or dealing from one would empty the other."


def lacks_a_library(s):
    s.set("card", "import absent_library\n" + s.source("card"))
    s.swap("card", "CLUBS = 0", "CLUBS = absent_library.ZERO")


def lacks_it_in_a_method(s):
    s.swap(
        "card", "        name = Card", "        from absent_library import red\n        name = Card"
    )


def needs_a_newer_python(s):
    s.set("card", "type Rank = int\n" + s.source("card"))


def has_all_classes_in_the_last_notebook(s):
    names = ["card", "deck", "hand"]
    s.set("deal_hands", "\n\n".join(s.source(name) for name in [*names, "deal_hands"]))
    for name in names:
        s.set(name, "# YOUR CODE HERE\npass")


def has_a_sketch_for_a_lost_notebook(s):
    s.with_file("1_card.ipynb", s.saved()["1_card.ipynb"][:500])
    s.with_file("sketch.ipynb", {"cells": [new_cell("class Card:\n    RANKS = 13")]})


def has_only_a_sketch(s):
    has_a_sketch_for_a_lost_notebook(s)
    del s.files["1_card.ipynb"]


def has_another_labs_notebook(s):
    s.files = {name: other | {"metadata": {}} for name, other in Sample(LAB2).files.items()}


def answers_in_a_text_file(s):
    s.set("deck_sharing", "YOUR ANSWER HERE").with_file("answers.txt", PROSE.encode())


def answers_in_a_notebook_of_their_own(s):
    s.set("deck_sharing", "").with_file("mine.ipynb", {"cells": [new_cell(PROSE, "markdown")]})


def answers_far_from_the_question(s):
    s.set("deck_sharing", "YOUR ANSWER HERE").add("deck", PROSE, "bottom", "markdown")


def saw_the_check_pass(s):
    s.swap("deck", "len(self._cards)", "size_from_a_deleted_cell(self)")
    s.cell("deck")["execution_count"] = 4
    tick = {"output_type": "stream", "name": "stdout", "text": "✓ Step 2: len() counts the cards"}
    s.cell("deck_step_2").update(execution_count=5, outputs=[tick])


def starts_a_program(s):
    s.swap("card", "        name = Card", "        __import__('os').fork()\n        name = Card")


@pytest.mark.full(but=12)
@pytest.mark.parametrize(
    ("accident", "cause"),
    [
        (lacks_a_library, "imports absent_library"),
        (lacks_it_in_a_method, "imports absent_library"),
        (needs_a_newer_python, "newer Python"),
        (has_all_classes_in_the_last_notebook, "the one in 4_deal_hands.ipynb"),
        (has_a_sketch_for_a_lost_notebook, "1_card.ipynb cannot be read"),
        (has_only_a_sketch, "sketch.ipynb has few of the cells"),
        (has_another_labs_notebook, "few of the cells"),
        (answers_in_a_text_file, "answers.txt"),
        (answers_in_a_notebook_of_their_own, "mine.ipynb"),
        (answers_far_from_the_question, "Each deck needs a list"),
        (saw_the_check_pass, "deck_step_2 passing"),
        (starts_a_program, "sandbox = false"),
    ],
)
@pytest.mark.parametrize("wrong", [False, True], ids=["right", "wrong"])
def test_a_doubt_names_its_cause(graded, accident, cause, wrong):
    sample = Sample(LAB1).swap(*WRONG) if wrong else Sample(LAB1)
    accident(sample)
    result = graded(sample)
    newer_here = accident is needs_a_newer_python and result.notebooks[0].score > 0
    assert cause in doubts(result) or newer_here
    assert result.score < 90 or not wrong


def test_answers_from_another_notebook_are_graded_meanwhile(graded):
    has_all_classes_in_the_last_notebook(sample := Sample(LAB1))
    assert graded(sample).score == 90


def test_plain_mistakes_are_no_doubts(graded):
    sample = Sample(LAB1).swap(*WRONG).set("deck_sharing", "YOUR ANSWER HERE")
    sample.set("hand", "# YOUR CODE HERE\npass").add("card", "import absent_library")
    sample.with_file("output.txt", b"A run").add("deck", "print(Deck())")
    saw_the_check_pass(sample)
    sample.cell("deck")["execution_count"] = 6  # the answer ran again after the check
    result = graded(sample)
    assert (doubts(result), result.notebooks[1].answers["deck_sharing"]) == ("", "")


@pytest.mark.parametrize("where", ["above", "below"])
@pytest.mark.parametrize("text", [PROSE, f"# {PROSE}", f'"""{PROSE}"""', f'print("{PROSE}")'])
def test_a_written_answer_in_a_code_cell_is_found(graded, text, where):
    sample = Sample(LAB1).set("deck_sharing", "YOUR ANSWER HERE").add("deck_sharing", text, where)
    result = graded(sample)
    assert (result.notebooks[1].answers["deck_sharing"], result.score) == (text, 90)


@pytest.mark.parametrize("typed", ["", PROSE])
def test_an_answer_under_a_question_that_was_edited_since_is_found(graded, typed):
    sample = Sample(LAB1).set("deck_sharing", "YOUR ANSWER HERE")
    cells = sample.cells("deck_sharing")
    question = cells[cells.index(sample.cell("deck_sharing")) - 1]
    question["source"] = "".join(question["source"]).replace(" the ", " teh ", 1) + f"\n\n{typed}"
    assert graded(sample).notebooks[1].answers["deck_sharing"] == typed


def test_a_tar_archive_is_graded_and_another_kind_named(graded):
    sample, packed = Sample(LAB1), io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, data in sample.saved().items():
            (entry := tarfile.TarInfo(f"lab/{name}")).size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    sample.files = {"lab.tar.gz": packed.getvalue()}
    assert graded(sample).score == 90
    sample.files = {"lab.rar": b"Rar!"}
    assert "lab.rar is an archive" in graded(sample).notebooks[0].problem


@pytest.mark.parametrize(
    ("own", "asked"), [("LIMIT = 5", False), ("LIMIT = 5\nSPARE = 1", False), ("LIMIT = 6", True)]
)
def test_a_changed_module_of_the_labs_is_not_replaced_in_silence(own, asked):
    sample = Sample(LAB1).swap("hand", "SIZE = 5", "from util import LIMIT as SIZE")
    lab = replace(sample.lab, masters=sample.lab.masters[:3])
    with Grader(lab, Settings(), {"util.py": b"LIMIT = 5"}, ROOT, jobs=1) as grader:
        result = grader.grade("sample", sample.with_file("util.py", own.encode()).hand_in())
    assert ("the lab's util.py" in doubts(result)) == asked


def test_accept_settles_a_hand_in_as_it_stands(tiny, cardlab):
    lacking = SOLVED | {"warmest": "import absent_library\nwarmest = absent_library.warmest"}
    hand_in(tiny, "doubtful", lacking)
    (hand_in(tiny, "damaged") / "1_convert.ipynb").write_text("{")
    assert "run `cardlab grade" in cardlab("accept", LAB, "--student", "damaged").output
    assert "cardlab accept" in cardlab("grade", LAB).output
    mark_by_hand(tiny, "doubtful", "why", 2)
    assert not any(now.final for now in standings(tiny).values())

    for student in ("doubtful", "damaged"):
        assert "Accepted: " in cardlab("accept", LAB, "--student", student).output
    cardlab("grade", LAB, "--force")
    now = standings(tiny)
    assert {s: (n.total, n.final) for s, n in now.items()} == {
        "doubtful": (6, True),
        "damaged": (4, True),
    }
    assert "needs no attention" in cardlab("accept", LAB, "--student", "damaged").output
    assert cardlab("accept", LAB, "--student", "nobody").exit_code == 1

    hand_in(tiny, "doubtful", lacking | {"warmest": lacking["warmest"] + "  # again"})
    cardlab("grade", LAB)
    assert standings(tiny)["doubtful"].attention


def test_an_acceptance_survives_a_rewording_but_not_a_new_cause(tiny, cardlab, monkeypatch):
    folder = hand_in(tiny, "sample", SOLVED | {"fahrenheit": "def fahrenheit(c): return 9 / 5"})
    (folder / "1_convert.ipynb").rename(folder / "a.ipynb")
    other = (folder / "a.ipynb").read_text().replace("9 / 5", "1.8")
    (folder / "b.ipynb").write_text(other)
    cardlab("grade", LAB)
    (hold,) = standings(tiny)["sample"].holds
    cardlab("accept", LAB, "--student", "sample")
    monkeypatch.setattr("cardlab.grading.mend.ASK", "have a look")
    cardlab("grade", LAB, "--force")
    now = standings(tiny)["sample"]
    assert (now.result.notebooks[0].holds, now.holds) == ((hold,), ())
    assert now.result.notebooks[0].holds[0].text != hold.text
    assert not among([hold], replace(hold, subject="c.ipynb"))
