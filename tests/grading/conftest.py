from contextlib import ExitStack
from functools import cache

import pytest

from cardlab.grading.engine import Grader
from cardlab.settings import Grading, Settings
from courses import ROOT, real_lab


@pytest.fixture(scope="session")
def graded():
    """Grades a Sample or a hand-in of a real lab. Slips are fixed if `slip_percent` is given."""
    with ExitStack() as stack:

        @cache
        def grader(lab, **rules):
            settings = Settings(grading=Grading(**rules))
            return stack.enter_context(Grader(real_lab(lab), settings, {}, ROOT, jobs=1))

        def grade(sample, hand_in=None, **rules):
            return grader(sample.lab.name, **rules).grade("sample", hand_in or sample.hand_in())

        yield grade
