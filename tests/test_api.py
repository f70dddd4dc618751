"""The declared API, as docs/api.md shows it."""

import re

import pytest

import cardlab
from courses import LAB, ROOT, SOLVED, WRONG, hand_in, mark_by_hand


def test_the_example_runs_and_names_all_that_is_declared(tiny, capsys):
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    hand_in(tiny, "right")
    (hand_in(tiny, "short", SOLVED | {"fahrenheit": WRONG}) / "2_warmest.ipynb").unlink()
    (first,) = cardlab.grade_hand_ins(cardlab.open_course(tiny), LAB, ["right"])
    assert (first.total, first.final) == (8, False)
    mark_by_hand(tiny, "right", "why", 2)
    exec(page.split("```")[1].removeprefix("python").replace("lab1_cards", LAB), {})
    assert capsys.readouterr().out == "right 10.0\nshort ['not graded']\n"
    assert sorted(re.findall(r"(?m)^\| `(\w+)", page)) == sorted(cardlab.__all__)
    assert all(getattr(cardlab, name) for name in cardlab.__all__)


def test_an_unknown_student_is_named(tiny):
    hand_in(tiny, "right")
    with pytest.raises(cardlab.CardlabError, match="submitted/nobody"):
        cardlab.grade_hand_ins(cardlab.open_course(tiny), LAB, ["nobody"])
