"""A slip is fixed at a price; a wrong idea is not."""

from dataclasses import replace

import pytest

from cardlab.model import Correction
from untidy import LAB1, LAB3, Sample, doubts

COLON = ("hand", "def __len__(self):", "def __len__(self)")
INIT = ("hand", "__init__", "__int__")
SELF = ("hand", "self._cards.append", "_cards.append")
NAME = ("hand", "raise ValueError(", "raise ValuError(")
BEYOND_US = ("hand", "return len(self._cards)", "give back ( the [ number")


def made(*slips, lab=LAB1):
    sample = Sample(lab)
    for slip in slips:
        sample.swap(*slip)
    return sample


def slips(result):
    return [slip for notebook in result.notebooks for slip in notebook.slips]


@pytest.mark.parametrize(
    "some", [[COLON], [INIT], [SELF], [NAME], [COLON, INIT], [COLON, INIT, SELF, NAME]], ids=str
)
def test_a_mended_test_earns_its_points_less_the_price(graded, some):
    broken, mended = (graded(made(*some), slip_percent=price) for price in (100, 20))
    assert mended.score == pytest.approx(90 - (90 - broken.score) * 0.2)
    assert sum(slip.cost for slip in slips(mended)) == pytest.approx(90 - mended.score)
    assert (len(slips(mended)), slips(broken), doubts(mended)) == (len(some), [], "")


def test_a_missing_colon_in_blackjack_gives_79(graded):
    result = graded(
        made(("blackjack", "def play(self):", "def play(self)"), lab=LAB3), slip_percent=20
    )
    (slip,) = slips(result)
    assert round(result.score) == 79
    assert (slip.before.strip(), slip.after.strip()) == ("def play(self)", "def play(self):")


def test_a_slip_is_paid_for_once(graded):
    result = graded(made(("card", "__init__", "__int__")), slip_percent=20)
    assert [len(notebook.slips) for notebook in result.notebooks] == [1, 0, 0, 0]
    assert not any(v.failure for notebook in result.notebooks for v in notebook.verdicts)


def test_mending_a_slip_does_not_mend_a_mistake(graded):
    wrong = ("hand", ">= Hand.SIZE", "> Hand.SIZE")
    assert graded(made(wrong), slip_percent=20).score == graded(made(wrong)).score
    assert graded(made(wrong, COLON), slip_percent=0).score == graded(made(wrong)).score


def test_at_the_full_price_the_diagnosis_is_still_given(graded):
    (error,) = graded(made(COLON)).notebooks[2].errors
    assert error.cause.code == "def __len__(self)"


def test_an_answer_that_still_does_not_run_needs_attention(graded):
    sample = made(("hand", "    SIZE = 5", "    __slots__ = ['SIZE']\n    SIZE = 5"))
    assert "Hand in 3_hand.ipynb does not run" in doubts(graded(sample, slip_percent=20))
    assert doubts(graded(sample)) == ""
    assert doubts(graded(Sample(LAB1).set("hand", "class Hand ( ["), slip_percent=20)) == ""


def test_an_error_that_takes_most_tests_down_needs_attention(graded):
    sample = made(("hand", "self._cards = []", "self._cards = nothing_like_it"))
    assert "most tests of 3_hand.ipynb hit one error" in doubts(graded(sample, slip_percent=20))


def test_a_markers_correction_costs_what_a_slip_does(graded):
    sample = made(BEYOND_US)
    fix = Correction(sample.source("hand"), Sample(LAB1).source("hand"))
    result = graded(sample, replace(sample.hand_in(), corrections=(fix,)), slip_percent=20)
    assert result.score == pytest.approx(90 - (90 - graded(sample).score) * 0.2)
    assert (slips(result)[0].after.strip(), doubts(result)) == (BEYOND_US[1], "")
