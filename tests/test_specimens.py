"""The proof that the course's own tests are right."""

from functools import cache
from pathlib import Path

import pytest

from cardlab.audit import audit_lab, fault, without_carrying
from cardlab.course import Course
from cardlab.grader import Grader
from cardlab.handins import filled_in, solution
from cardlab.masters import compile_lab
from cardlab.read import from_files
from cardlab.specimens import read_specimens

COURSE = Course.find(Path(__file__).parent)
RUNS = 20

pytestmark = pytest.mark.parametrize("name", ["lab1_cards", "lab2_trump", "lab3_blackjack"])


@cache
def lab(name):
    return compile_lab(COURSE, name)


def test_every_right_answer_is_accepted_and_every_mistake_meets_its_hint(name):
    audit = audit_lab(COURSE, lab(name), specimens_only=True)
    assert len(audit.specimens.right) >= 5
    assert len(audit.specimens.mistakes) >= 25
    assert audit.refused == {}
    assert audit.missed == {}


@pytest.mark.full
def test_right_answers_get_full_marks_on_every_run(name):
    right = read_specimens(COURSE.root, lab(name)).right
    hand_ins = [(style, from_files(filled_in(lab(name), own))) for style, own in right.items()]
    with Grader.of(without_carrying(COURSE), lab(name)) as grader:
        results = list(grader.grade_all(hand_ins * RUNS))
    full = sum(cell.points for master in lab(name).masters for cell in master.having("test"))
    assert [(r.student, fault(r)) for r in results if r.score != full] == []
    assert len(results) == RUNS * len(right)


@pytest.mark.full
def test_at_least_98_percent_of_the_changes_that_break_a_rule_are_caught(name):
    audit = audit_lab(COURSE, lab(name))
    assert audit.stale == []
    assert audit.unexplained == []
    assert audit.caught / (audit.altering - len(audit.excused(free=True))) >= 0.98


ABOVE = '%%time\nimport sys\n!ls\nwho = input("Your name? ")\nimport a_library_that_we_lack\n'
BELOW = """
print("debug", file=sys.stderr)
if __name__ == "__main__":
    sys.exit()
exit()
"""


@pytest.mark.parametrize("every", [10, pytest.param(1, marks=pytest.mark.full)])
def test_a_demo_around_each_answer_changes_no_score(name, every):
    specimens = read_specimens(COURSE.root, lab(name))
    wrong = [solution(lab(name)) | {m.cell: m.source} for m in specimens.mistakes.values()]
    cells = [cell.name for master in lab(name).masters for cell in master.having("answer")]
    plain = [*specimens.right.values(), *wrong[::every]]
    noisy = [own | {cell: ABOVE + own[cell] + BELOW for cell in cells} for own in plain]

    def scores(answers):
        hand_ins = [(str(n), from_files(filled_in(lab(name), a))) for n, a in enumerate(answers)]
        return {
            (result.student, notebook.name, verdict.name): verdict.score
            for result in grader.grade_all(hand_ins)
            for notebook in result.notebooks
            for verdict in notebook.verdicts
        }

    with Grader.of(COURSE, lab(name)) as grader:
        assert scores(noisy) == scores(plain)
