"""Slips made automatically in right answers, and what the grader makes of them."""

import random

import pytest

from cardlab.audit import mending
from cardlab.audit.mending import SLIPS_EACH, audit_slips
from cardlab.audit.slips import sample, slips
from cardlab.audit.specimens import Specimens, read_specimens
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from courses import LAB, RIGHT, ROOT, WARMEST, real_lab

COURSE = Course.find(ROOT)
SOURCE = 'def f(a, b):\n    return g("x, y:", a)  # c, d:'


def test_slips_are_made_in_code_and_not_in_comments_or_text():
    made = {(s.kind, *s.lines, s.code) for s in slips("f", SOURCE, random.Random(0))}
    assert {slip for slip in made if slip[0] in ("colon left out", "comma left out")} == {
        ("colon left out", 1, "def f(a, b)"),
        ("comma left out", 1, "def f(a b):"),
        ("comma left out", 2, 'return g("x, y:" a)  # c, d:'),
    }


def test_a_sample_is_seeded_and_takes_each_kind_in_turn():
    first, again, other = (sample({"f": SOURCE}, seed, 8) for seed in "aab")
    assert first == again != other
    assert len({slip.kind for slip in first}) == 8


def test_the_command_counts_slips_and_fails_if_one_is_free(tiny, cardlab, monkeypatch):
    path = tiny / "autograder" / "specimens" / LAB / "right" / "plain.py"
    path.parent.mkdir(parents=True)
    path.write_text(f"# %% fahrenheit\n{RIGHT}\n# %% warmest\n{WARMEST}\n", encoding="utf-8")
    done = cardlab("audit", "--slips", 4, "--jobs", 1)
    assert done.exit_code == 0
    assert "Slips named and fixed" in done.output and "gets full marks" not in done.output
    monkeypatch.setattr(mending, "PERCENT", 0)
    done = cardlab("audit", "--slips", 4, "--jobs", 1)
    assert done.exit_code == 1
    assert "A slip in plain gets full marks" in done.output


def test_a_few_slips_in_lab_1_are_mended_and_a_wrong_result_gains_nothing():
    lab = real_lab("lab1_cards")
    specimens = read_specimens(ROOT, lab)
    names = "never_shuffled", "message_without_f", "property_forgotten"
    mistakes = {name: specimens.mistakes[name] for name in names}
    found = audit_slips(COURSE, lab, Specimens(specimens.right, mistakes, {}), each=1)
    assert found.mended >= found.made - 1 >= 4
    assert (found.unpaid, found.gained) == ([], [])


@pytest.mark.full
def test_nine_slips_in_ten_are_named_and_mended_and_nothing_is_given_away():
    labs = [real_lab(name) for name in COURSE.labs]
    found = [audit_slips(COURSE, lab, read_specimens(ROOT, lab), SLIPS_EACH) for lab in labs]
    assert sum(lab.mended for lab in found) >= 0.9 * sum(lab.made for lab in found) > 200
    assert [(lab.unpaid, lab.gained) for lab in found] == [([], [])] * len(labs)


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "weak", "fixed"),
    [
        ("lab1_cards", "shared_list_and_half_a_line", ".shuffle()"),
        ("lab4_poker", "flush_not_called_and_no_draw", "is_flush()"),
    ],
)
def test_a_method_that_is_not_called_is_fixed_at_a_price(name, weak, fixed):
    lab = real_lab(name)
    answers = solution(lab) | read_specimens(ROOT, lab).weak[weak].answers
    with Grader.of(COURSE, lab) as grader:
        (result,) = grader.grade_all([(weak, from_files(filled_in(lab, answers)))])
    slips = [slip for notebook in result.notebooks for slip in notebook.slips]
    assert [slip.cost > 0 for slip in slips if fixed in slip.after] == [True]
