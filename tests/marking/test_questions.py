"""Marking guides as rubric items, and typed numbers."""

import pytest

from cardlab.course import Course
from cardlab.gradebook.questions import questions, read_points
from cardlab.marking import rubric
from cardlab.model import Lab, Master, MasterCell
from courses import ROOT, cell, real_lab


def question(text, points=3):
    own = MasterCell("q", "manual", cell("written", "q", ""), "", solution=text, points=points)
    return questions(Lab("lab", "", (Master("nb", (own,), {}),)))["q"]


@pytest.mark.parametrize(
    "guide",
    [
        "**Marking guide**\n\n| Points | For |\n|:--|:--|\n| 1 | a \\| b |\n| 0.5 | c |",
        "### Marking Guide:\nFor | **points**\n--|--\na \\| b | 1 point\nc | ½\n**Total** | 1.5",
        "| Points | For |\n|--|--|\n| +1 | a \\| b |\n| 0,5 | c |",
    ],
)
def test_a_table_gives_items_however_it_is_typed(guide):
    made = question(f"It is 42.\n\n{guide}")
    assert [(item.criterion, item.points) for item in made.items] == [("a | b", 1), ("c", 0.5)]
    assert made.model_answer == "It is 42."


@pytest.mark.parametrize(
    "guide", ["- 1 point: it is 42", "| Points | For |\n|--|--|\n| 1 to 2 | 42 |", "2 if 42."]
)
def test_any_other_guide_is_shown_whole_beside_a_score_box(guide):
    made = question(f"The answer.\n\n**Marking guide**\n\n{guide}")
    assert (made.items, made.notes) == ((), guide)


def test_a_guide_without_words_for_students_gives_nothing_away():
    made = question("**Marking guide**\n\n| Points | For |\n|--|--|\n| 1 | x |\n| 2 | It is 42. |")
    reasons = rubric.marked(made, {made.items[1].key: 1}, 2, "").reasons
    assert reasons == (("Item 2 of the marking guide", 2),)


def test_a_deduction_never_takes_a_score_below_zero():
    made = question("**Marking guide**\n\n| Points | For |\n|--|--|\n| 1 | x |\n| -2 | y |")
    chosen = {item.key: 1 for item in made.items}
    assert rubric.total(made, chosen) == 0
    assert rubric.marked(made, chosen, 0, "").reasons[-1] == (rubric.CAPPED, 1)


def test_typed_points():
    good = {"2": 2, " 1,5 ": 1.5, ".25": 0.25, "1 ½": 1.5, "½": 0.5, "2.500": 2.5, "３．": 3}
    assert {text: read_points(text) for text in good} == good
    bad = ["", "nan", "inf", "1e0", "0 5", "1.2.3", "3/5", "1.234", "two", "1_0", "2²", "."]
    assert [text for text in bad if read_points(text) is not None] == []


@pytest.mark.parametrize("name", Course.find(ROOT).labs)
def test_the_real_guides_add_up_and_have_words_for_students(name):
    written = [made for made in questions(real_lab(name)).values() if not made.is_test]
    assert written
    for made in written:
        assert made.asked and made.model_answer and len(made.items) <= 9
        assert made.asked.startswith("#") and "<details" not in made.asked, made.id
        assert sum(item.points for item in made.items) == made.maximum, made.id
        assert all(item.words and item.words != item.criterion for item in made.items), made.id
