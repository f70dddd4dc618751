"""A student's feedback: its causes, what a marker did, and its page in Chromium."""

import re
import shutil
from dataclasses import replace
from html import unescape

import pytest

from cardkit.checking.failures import Failure
from cardkit.code.frames import cell_key
from cardkit.diagnosis import Diagnosis
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.commands.grade import grade_lab
from cardlab.course import Course
from cardlab.gradebook.accept import accept
from cardlab.gradebook.update import refresh
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from cardlab.model import Hold, Mark, Slip, Verdict
from cardlab.views import feedback, statistics
from cardlab.views.autograded import autograded
from cardlab.views.causes import causes
from cardlab.views.feedback import pages
from cardlab.views.report import render
from cardlab.views.summary import Summary
from courses import LAB, RIGHT, ROOT, SECRET, SOLVED, WRONG, hand_in, real_lab

CRASH = (
    "def fahrenheit(celsius):\n    scale = [9, 5]\n    return celsius * scale[0] / scale[2] + 32"
)
NO_COLON = RIGHT.replace(":", "")
ANSWERS = {
    "right": SOLVED,
    "wrong": SOLVED | {"fahrenheit": WRONG, "warmest": "def warmest(readings):\n    return 0"},
    "crash": SOLVED | {"fahrenheit": CRASH},
    "stops": SOLVED | {"warmest": "raise ValueError('not yet')"},
    "empty": {},
    "torn": SOLVED,
    "accepted": SOLVED,
}


@pytest.fixture(scope="module")
def graded(built_tiny, tmp_path_factory):
    root = shutil.copytree(built_tiny, tmp_path_factory.mktemp("feedback") / "course")
    for student, answers in ANSWERS.items():
        folder = hand_in(root, student, answers)
        if student in ("torn", "accepted"):
            (folder / "1_convert.ipynb").write_text("")
    course = Course.find(root)
    grade_lab(course, LAB)
    accept(course, LAB, "accepted", "a marker")
    lab, standings = refresh(course, LAB)
    return course, lab, {standing.student: standing for standing in standings}


@pytest.fixture
def lab(graded):
    return graded[1]


@pytest.fixture
def students(graded):
    return graded[2]


@pytest.fixture
def slipped(students):
    """A missing colon, mended at 20%."""
    wrong = Diagnosis(
        "A colon is missing", cell_key(NO_COLON), 1, "Add `:`.", "def fahrenheit(celsius)"
    )
    slip = Slip(wrong, wrong.code, wrong.code + ":", ("freezing", "boiling"), 0.8)
    verdicts = (Verdict("freezing", 0.8), Verdict("boiling", 2.4))
    answers = {"fahrenheit": NO_COLON}
    standing = changed(students["right"], slips=(slip,), verdicts=verdicts, answers=answers)
    return marked(standing, freezing=Mark(0.8), boiling=Mark(2.4))


def changed(standing, **first_notebook):
    first, second = standing.result.notebooks
    notebooks = (replace(first, **first_notebook), second)
    return replace(standing, result=replace(standing.result, notebooks=notebooks))


def marked(standing, **marks):
    return replace(standing, marks=standing.marks | {("1_convert", n): m for n, m in marks.items()})


def html(lab, standing, page="index", **options):
    return pages(lab, standing, **options)[f"{page}.html"].decode().partition("</style>")[2]


def words(page):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", page)).split())


def marked_lines(page):
    return {words(line) for line in re.findall(r'class="marked">.*?<code>(.*?)</code>', page)}


def test_causes_come_costliest_first_and_add_up_to_what_was_lost(lab, students):
    assert [(c.notebook, c.cost) for c in causes(lab, students["wrong"])] == [
        ("2_warmest", 4),
        ("1_convert", 3),
    ]
    for name in ("right", "wrong", "crash", "stops", "empty"):
        lost = sum(cause.cost for cause in causes(lab, students[name]))
        assert lost == 8 - students[name].result.score
    assert "Start here" not in html(lab, students["right"])


def test_tests_that_crash_on_one_line_are_one_cause_with_that_line_marked(lab, students):
    (cause,) = causes(lab, students["crash"])
    assert [test.cell.name for test in cause.tests] == ["freezing", "boiling"]
    assert marked_lines(html(lab, students["crash"])) == {CRASH.split("\n")[2].strip()}


def test_a_failure_that_repeats_a_run_without_input_has_the_same_cause(lab, students):
    def count(first, second, without_input=True):
        failed = [
            Verdict(n, 0, Failure(n, (("hint", n),), calls=calls, without_input=without_input))
            for n, calls in (("freezing", first), ("boiling", second))
        ]
        return len(causes(lab, changed(students["right"], verdicts=failed)))

    assert count(("new", "deal"), ("new",)) == 1
    assert count(("new", "deal"), ("new", "show")) == count((), ("new",)) == 2
    assert count(("new", "deal"), ("new",), without_input=False) == 2


def test_failures_of_the_same_code_are_one_cause_unless_each_has_a_named_fault(lab, students):
    def standing(uses, is_lead):
        failed = [
            Verdict(n, 0, Failure(n, (("hint", n),), uses=own, cause=cause))
            for line, n, own in zip((1, 2), ("freezing", "boiling"), uses, strict=True)
            for cause in [Diagnosis("Wrong", "", line, f"about {n}", is_lead=is_lead)]
        ]
        return changed(students["right"], verdicts=failed)

    same, other = [("main",), ("main",)], [("main",), ("main", "ask")]
    counts = [len(causes(lab, standing(*case))) for case in [(same, 1), (same, 0), (other, 1)]]
    assert counts == [1, 2, 2]
    page = html(lab, standing(same, is_lead=True))
    assert "2 tests of the same code failed" in page and "Line 2: about boiling" in page


def test_one_error_is_one_cause_but_one_wrong_value_is_not(lab, students):
    def count(got, error=""):
        failed = [
            Verdict(n, 0, Failure(n, (("hint", n), ("you got", got)), error=error))
            for n in ("freezing", "boiling")
        ]
        return len(causes(lab, changed(students["right"], verdicts=failed)))

    assert (count("TypeError: Card() takes no arguments", "TypeError"), count("5")) == (1, 2)


def test_an_answer_that_stops_explains_the_tests_that_could_not_start(lab, students):
    (cause,) = causes(lab, students["stops"])
    assert (cause.cost, "not yet" in str(cause.failure)) == (4, True)


def test_a_notebooks_page_has_its_own_causes(lab, students):
    page = html(lab, students["wrong"], "1_convert")
    assert "Water boils at 212 F." in page
    assert "Convert the largest." not in page
    assert SECRET not in page


def test_a_slip_shows_its_edit_and_cost_everywhere(graded, lab, slipped, capsys):
    page = html(lab, slipped)
    assert marked_lines(page) == {"def fahrenheit(celsius)"}
    assert "<ins>def fahrenheit(celsius):</ins>" in page
    assert "2 more tests passed. The mistake cost 0.8 of their 4 points." in words(page)
    assert "2 tests passed, some after a fix" in words(page)
    assert "A colon is missing · 1 found, 1 fixed or left out · 0.8 points" in words(
        render(graded[0], lab, [slipped])
    )
    assert b'"text/plain": "2.4"' in autograded(
        lab.masters[0], slipped.result.notebooks[0]
    ).replace(b'":"', b'": "')
    summary = Summary()
    summary.add(slipped, graded=True)
    summary.show(lab)
    told = capsys.readouterr().out
    assert re.search(r"1_convert, line 1 +A colon is missing +0.8", told)
    assert f"cardlab mark {LAB}" in told


def test_a_slip_costs_nothing_on_a_test_that_a_marker_has_set(lab, slipped):
    (cause,) = causes(lab, marked(slipped, boiling=Mark(3, by_hand=True)))
    assert cause.cost == pytest.approx(0.2)


def test_an_overridden_test_shows_as_overridden(graded, lab, students):
    lowered = marked(students["right"], boiling=Mark(1, comment="It is hard-coded.", by_hand=True))
    page = words(html(lab, lowered, "1_convert"))
    assert "1 / 3 Water boils Overridden" in page
    assert "It is hard-coded." in page
    assert "all of them" not in page
    assert 'data-overridden="1">2<' in render(graded[0], lab, [lowered])
    assert statistics.pass_rates(lab.masters[0], [lowered])[1].failed == 1

    raised = marked(students["wrong"], boiling=Mark(3, by_hand=True))
    assert [cause.notebook for cause in causes(lab, raised)] == ["2_warmest"]
    assert "3 / 3 Water boils Overridden" in words(html(lab, raised))


def test_a_written_answer_shows_its_question_reasons_and_comment(lab, students):
    comment = "**Good.** <script>x</script> [a](javascript:x) ![b](http://example.org/b.png)"
    mark = Mark(1, comment=comment, by_hand=True, reasons=(("Names the zeros", 2), ("Vague", -1)))
    page = html(lab, marked(students["right"], why=mark))
    assert "Why is 32 added? Your answerThe scales start at different places." in words(page)
    assert "+2 Names the zeros-1 Vague" in words(page)
    assert "**Good.** &lt;script&gt;" in page
    assert not re.search(r'<img|href="javascript|The zeros differ', page)


@pytest.mark.parametrize("student", ["right", "empty", "torn", "accepted"])
def test_every_comment_reaches_the_student(lab, students, student):
    names = ("fahrenheit", "freezing", "boiling", "why", "tools")
    marks = students[student].marks
    said = {n: replace(marks.get(("1_convert", n), Mark()), comment=f"On {n}.") for n in names}
    page = html(lab, marked(students[student], **said), "1_convert")
    assert [name for name in names if f"On {name}." not in page] == []


def test_a_notebook_that_could_not_be_read_says_where_it_stands(graded, lab, students):
    assert "This is not a zero" in html(lab, students["torn"])
    page = words(html(lab, students["accepted"]))
    assert "decided that its tests earn no points." in page
    assert not re.search("not a zero|by hand|not graded|will look", page)
    assert statistics.test_score(lab.masters[0], students["accepted"]) == 0
    assert statistics.test_score(lab.masters[0], students["torn"]) is None
    by_hand = marked(
        students["accepted"], freezing=Mark(1, by_hand=True), boiling=Mark(2, by_hand=True)
    )
    assert "marked it by hand" in html(lab, by_hand)


def test_a_doubt_is_told_kindly_and_other_cells_are_shown(lab, students):
    doubt = "a cell may be lost; run `cardlab accept`"
    settled = changed(students["wrong"], doubts=(doubt,), other_code=("SCALE = 9 / 5",))
    hold = Hold("does not run", "1_convert", "", doubt)
    page = words(html(lab, replace(settled, attention=(doubt,), holds=(hold,))))
    assert "your instructor will look at this" in page
    assert "cardlab accept" not in page
    assert "SCALE = 9 / 5" in page
    assert "will look" not in html(lab, settled)


def test_a_lesson_is_a_link_if_the_course_is_online(lab, students):
    cells = tuple(replace(cell, lesson="02 units") for cell in lab.masters[0].cells)
    lab = replace(lab, masters=(replace(lab.masters[0], cells=cells), lab.masters[1]))
    assert "lesson 02 units." in html(lab, students["wrong"])
    linked = html(lab, students["wrong"], lessons_url="https://example.org/?path={lesson}.ipynb")
    assert '<a href="https://example.org/?path=02%20units.ipynb">' in linked


def test_it_fits_a_phone_and_a_name_in_the_report_opens_the_cause(graded, lab, students, browser):
    course = graded[0]
    (report := course.root / "reports" / "report.html").parent.mkdir(exist_ok=True)
    report.write_text(render(course, lab, list(students.values())), encoding="utf-8")
    with browser.new_page(viewport={"width": 390, "height": 700}) as page:
        page.goto(report.as_uri())
        cause = page.locator("#mistakes li", has_text="Water boils at 212 F.")
        cause.locator("summary").click()
        cause.get_by_role("link", name="wrong").click()
        assert "Water boils at 212 F." in page.locator(":target").inner_text()
        page.goto((course.folder("feedback", "crash", LAB) / "index.html").as_uri())
        assert page.locator(".cause .marked").bounding_box()["y"] < 700
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_cause_leads_to_the_skill_behind_it(graded):
    _, lab, standings = graded

    def page(lab, standing):
        return unescape(
            pages(lab, standing, "https://example.org/{lesson}", root=ROOT)["index.html"].decode()
        )

    assert "To practise" not in page(lab, standings["wrong"])
    named = {"metadata": {"cardlab": {"skill": "aliases"}}}
    masters = [
        replace(m, cells=tuple(replace(c, json=c.json | named) for c in m.cells))
        for m in lab.masters
    ]
    lab = replace(lab, masters=tuple(masters))
    assert 'cardkit.practice(skill="aliases")' in page(lab, standings["wrong"])
    assert 'href="https://example.org/02_lists_in_objects"' in page(lab, standings["wrong"])
    assert "To practise" not in page(lab, standings["right"]) + page(lab, standings["empty"])


def in_lab(students, cell, right, wrong, name="lab1_cards"):
    """The lab, and the standing of a hand-in with this one change."""
    lab = real_lab(name)
    answers = solution(lab)
    assert right in answers[cell]
    files = filled_in(lab, answers | {cell: answers[cell].replace(right, wrong)})
    with Grader.of(Course.find(ROOT), lab, 1) as grader:
        (result,) = grader.grade_all([("sample", from_files(files))])
    return lab, replace(students["right"], result=result, marks={})


def test_a_cause_comes_with_the_students_own_last_lines_and_none_of_the_tests(students):
    printing = "count = len(self._cards)\n        print('<b>', count)"
    page = html(*in_lab(students, "hand", "return len(self._cards)", printing))
    story = re.search(r'<details class="story">.*?</details>', page, re.DOTALL)[0]
    assert "<code>return</code> is missing" in page and "Printing is not returning" in page
    assert re.findall(r"<tr><td>(\d+)</td>", story) == ["14", "15"]
    assert "count is now 0" in story and "returned nothing" in story and "<b>" not in story
    assert "cardkit.check" not in page and "HIDDEN" not in page


@pytest.mark.full(but=1)
@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "release").iterdir()))
def test_a_question_opens_with_its_heading_and_style_leads_to_no_notebooks_lesson(name):
    for master in real_lab(name).masters:
        for cell in master.having("manual"):
            question = feedback._question(master, cell)
            assert question.startswith("#") and "Show the answer" not in question
        styles = [c for c in master.cells if "style" in c.json["metadata"].get("tags", ())]
        assert {cell.lesson for cell in styles} <= {"", "01_classes"}


@pytest.mark.full
@pytest.mark.parametrize(
    ("cell", "right", "wrong"),
    [
        ("card", "self._rank = rank", "Card._rank = rank"),
        ("card", "return self._rank", "print(self._rank)"),
        ("card", "self._rank = rank", "    self._rank = rank"),
        ("deck", "return self._cards.pop(0)", "print(self._cards.pop(0))"),
        ("hand", ">= Hand.SIZE", "> Hand.SIZE"),
        ("deck", "Card.MAX_RANK + 1", "Card.MAX_RANK"),
        ("deal_hands", "hand.add_card(deck.deal_card())", "hand.add_card(Deck().deal_card())"),
        ("play_game", "for player in players:", "for player in players[:1]:"),
        ("test_winners", "assert ", "assert True or "),
    ],
)
def test_one_mistake_in_a_real_lab_is_one_cause(students, cell, right, wrong):
    name = {"play_game": "lab2_trump", "test_winners": "lab4_poker"}.get(cell, "lab1_cards")
    found = causes(*in_lab(students, cell, right, wrong, name))
    assert len(found) == 1, [(cause.title, cause.failure) for cause in found]
