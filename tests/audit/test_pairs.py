"""The audit of several faults at once."""

import pytest

from cardlab.audit.pairs import audit_pairs, audit_weak
from cardlab.audit.specimens import Mistake, Specimens, Weak, read_specimens
from cardlab.authoring.masters import compile_lab
from cardlab.course import Course
from courses import LAB, ROOT, WRONG, real_lab
from untidy import LAB1, LAB2, LAB3, LAB4


def test_a_pair_that_cancels_is_found_and_a_weak_hand_in_is_measured(tiny):
    # Wrong on the solution's conversion, and right on the faulty one.
    undoing = "def warmest(readings):\n    return fahrenheit(max(readings) * 9 / 5)"
    mistakes = {
        "no_factor": Mistake("", "fahrenheit", WRONG, "1_convert", "boiling", ""),
        "factor_here": Mistake("", "warmest", undoing, "2_warmest", "hottest", ""),
        "nothing": Mistake("", "warmest", "def warmest(readings): 0", "2_warmest", "hottest", ""),
    }
    weak = {"sample": Weak({"fahrenheit": WRONG}, 7)}
    course, specimens = Course.find(tiny), Specimens({}, mistakes, {}, weak=weak)
    found = audit_pairs(course, lab := compile_lab(course, LAB), specimens, jobs=1)
    assert (found.tried, found.doubled) == (2, [])
    assert [(p.names, p.alone, p.together) for p in found.raised] == [
        (("no_factor", "factor_here"), (3, 4), 3)
    ]
    assert audit_weak(course, lab, specimens, jobs=1) == {"sample": (-2, False)}


@pytest.mark.full
@pytest.mark.parametrize("name", [LAB1, LAB2, LAB3, LAB4])
def test_no_pair_of_our_mistakes_breaks_a_law(name):
    found = audit_pairs(Course.find(ROOT), real_lab(name), read_specimens(ROOT, real_lab(name)))
    assert (found.tried, found.raised, found.doubled) == (40, [], [])
