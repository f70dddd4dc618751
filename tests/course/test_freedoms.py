"""Changes to the worked answers that the handouts allow, and so cost nothing."""

import pytest

from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from courses import ROOT, real_lab

LAST = 'messages.show_balances("Final balances", [*self.players, self.dealer])'


@pytest.mark.parametrize(
    ("name", "answer", "edits"),
    [
        (
            "lab1_cards",
            "deal_hands",
            {
                'print("A brand': 'print("I deal and show what remains."); print("A brand',
                'print("What': 'print("Dealt without errors."); print("What',
            },
        ),
        ("lab3_blackjack", "blackjack", {LAST: f"{LAST}; self.players = []"}),
    ],
    ids=["own lines with a heading's words", "the players leave at the end"],
)
def test_it_costs_nothing(name, answer, edits):
    lab = real_lab(name)
    answers = solution(lab)
    for old, new in edits.items():
        assert old in answers[answer]
        answers[answer] = answers[answer].replace(old, new)
    with Grader.of(Course.find(ROOT), lab, 1) as grader:
        result = grader.grade("sample", from_files(filled_in(lab, answers)))
    assert [v.name for n in result.notebooks for v in n.verdicts if v.failure] == []
