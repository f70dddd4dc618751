"""The proof that the course's own tests are right."""

import pytest

from cardlab.audit.audit import audit_lab, fault, without_carrying
from cardlab.audit.specimens import read_specimens
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from courses import ROOT, real_lab

COURSE = Course.find(ROOT)
RUNS = 20

pytestmark = pytest.mark.parametrize("name", COURSE.labs)


@pytest.mark.full(but=1)
def test_every_right_answer_is_accepted_and_every_mistake_meets_its_hint(name):
    audit = audit_lab(COURSE, real_lab(name), specimens_only=True)
    assert len(audit.specimens.right) >= 5
    assert len(audit.specimens.mistakes) >= 25
    assert audit.specimens.skipped == []
    assert audit.refused == {}
    assert audit.missed == {}


@pytest.mark.full
def test_right_answers_get_full_marks_on_every_run(name):
    right = read_specimens(COURSE.root, real_lab(name)).right
    hand_ins = [(style, from_files(filled_in(real_lab(name), own))) for style, own in right.items()]
    with Grader.of(without_carrying(COURSE), real_lab(name)) as grader:
        results = list(grader.grade_all(hand_ins * RUNS))
    full = sum(cell.points for master in real_lab(name).masters for cell in master.having("test"))
    assert [(r.student, fault(r)) for r in results if r.score != full] == []
    assert len(results) == RUNS * len(right)


@pytest.mark.full
def test_every_change_that_breaks_a_rule_is_caught_and_few_are_excused(name):
    audit = audit_lab(COURSE, real_lab(name))
    assert audit.stale == []
    assert audit.unexplained == []
    # The aim is 98%. Lab 3 falls short by its changes to wording and colour, which are not graded.
    assert audit.caught / audit.altering >= (0.96 if name == "lab3_blackjack" else 0.98)


ABOVE = '%%time\n!ls\nwho = input("Your name? ")\nimport a_library_that_we_lack\n'
BELOW = '\nimport sys\nprint("debug", file=sys.stderr)\nif __name__ == "__main__":\n    sys.exit()'


def scores(name, hand_ins):
    """Each test's score, by the hand-in's place in the list."""
    numbered = [(str(place), from_files(files)) for place, files in enumerate(hand_ins)]
    with Grader.of(COURSE, real_lab(name)) as grader:
        return {
            (result.student, notebook.name, verdict.name): verdict.score
            for result in grader.grade_all(numbered)
            for notebook in result.notebooks
            for verdict in notebook.verdicts
        }


@pytest.mark.full
def test_a_demo_above_or_below_each_answer_changes_no_score(name):
    specimens = read_specimens(COURSE.root, real_lab(name))
    wrong = [solution(real_lab(name)) | {m.cell: m.source} for m in specimens.mistakes.values()]
    cells = [cell.name for master in real_lab(name).masters for cell in master.having("answer")]

    def amid(above, below):
        answers = [*specimens.right.values(), *wrong]
        noisy = (own | {cell: above + own[cell] + below for cell in cells} for own in answers)
        return scores(name, [filled_in(real_lab(name), own) for own in noisy])

    assert amid("", "") == amid(ABOVE, "") == amid("", BELOW)


@pytest.mark.full(but=1)
def test_a_missing_notebook_costs_the_others_nothing(name):
    whole = filled_in(real_lab(name), solution(real_lab(name)))
    hand_ins = [{file: data for file, data in whole.items() if file != gone} for gone in whole]
    got = scores(name, hand_ins)
    wanted = {
        (str(place), master.name, test.name): test.points
        for place, gone in enumerate(real_lab(name).masters)
        for master in real_lab(name).masters
        for test in master.having("test")
        if master is not gone
    }
    if name == "lab5_eights":  # its change is built on classes whose names only the student knows
        wanted |= {key: 0 for key in wanted if key[:2] == ("1", "5_change")}
    assert got == wanted
