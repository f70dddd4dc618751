"""The class report: its figures, and its page in Chromium."""

import shutil
from dataclasses import replace

import pytest

from cardkit.checking.failures import Failure
from cardlab.commands.grade import grade_lab
from cardlab.course import Course
from cardlab.gradebook.update import refresh
from cardlab.model import Verdict
from cardlab.publishing.report import write_report
from cardlab.views import statistics
from cardlab.views.report import render
from courses import LAB, SECRET, SOLVED, WRONG, hand_in, mark_by_hand

ODD_ID = "zoë #1 & co"
MARKUP = "<img src=x onerror='window.ran=1'>"
ANSWERS = {
    "ada": SOLVED,
    "bo": SOLVED | {"fahrenheit": WRONG},
    ODD_ID: SOLVED | {"fahrenheit": WRONG},
    "cy": SOLVED | {"warmest": "def warmest(readings):\n    return 0"},
    "dee": {},
    "eve": {"fahrenheit": f"raise ValueError({MARKUP!r})"},
    "torn": SOLVED,
}


@pytest.fixture(scope="module")
def graded(built_tiny, tmp_path_factory):
    """Totals: ada 10; bo, zoë 5 and cy 4, so far; dee, eve 0. torn and new are not graded."""
    root = shutil.copytree(built_tiny, tmp_path_factory.mktemp("report") / "course")
    for student, answers in ANSWERS.items():
        hand_in(root, student, answers)
    for path in (root / "submitted" / "torn" / LAB).iterdir():
        path.write_bytes(path.read_bytes()[:100])
    second = root / "submitted" / "bo" / LAB / "2_warmest.ipynb"
    second.rename(second.with_name("mine.ipynb"))
    course = Course.find(root)
    grade_lab(course, LAB)
    mark_by_hand(root, "ada", "why", 2)
    hand_in(root, "new")
    return course, *refresh(course, LAB)


def ids(standings):
    return [standing.student for standing in standings]


def test_the_distribution_leaves_out_what_was_not_graded(graded):
    _, lab, standings = graded
    bars = statistics.distribution(lab, standings)
    found = {bar.low: (bar.final, bar.waiting) for bar in bars if bar.size}
    assert found == {0: (2, 0), 4: (0, 1), 5: (0, 2), 9: (1, 0)}


def test_pass_rates_tell_failed_from_not_started(graded):
    _, lab, standings = graded
    (rate,) = statistics.pass_rates(lab.masters[1], standings)
    assert (rate.passed, rate.failed, rate.not_started) == (3, 1, 2)


def test_failures_are_grouped_by_message_commonest_first(graded):
    _, lab, standings = graded
    first, *others = statistics.mistakes(lab, standings)
    assert "Water boils at 212 F." in first.message
    assert (ids(first.students), first.out_of) == (["bo", ODD_ID], 6)
    assert {mistake.message: ids(mistake.students) for mistake in others} == {
        f"ValueError: {MARKUP}": ["eve"],
        "Convert the largest.": ["cy"],
    }


def test_one_hint_in_two_tests_is_one_failure_and_counts_a_student_once(graded):
    _, lab, standings = graded
    ada = standings[0]
    first, second = ada.result.notebooks
    verdicts = [
        Verdict(n, 0, Failure(n, (("hint", "Scale it."),))) for n in ("freezing", "boiling")
    ]
    both, one = (
        replace(ada, student=name, result=replace(ada.result, notebooks=(notebook, second)))
        for name, notebook in (
            ("both", replace(first, verdicts=verdicts)),
            ("one", replace(first, verdicts=verdicts[1:])),
        )
    )
    (mistake,) = statistics.mistakes(lab, [both, one])
    assert ids(mistake.students) == ["both", "one"]
    assert list(mistake.tests) == ["Water freezes", "Water boils"]


def test_a_changed_hand_in_counts_in_no_figure(graded):
    _, lab, standings = graded
    stale = [replace(standing, stale=True, attention=("changed",)) for standing in standings]
    assert statistics.mistakes(lab, stale) == statistics.struggling(lab, stale) == []
    assert "0 <small>of 8</small>" in render(graded[0], lab, stale)


def test_a_failure_names_its_lesson(graded):
    course, lab, standings = graded
    cells = [replace(c, lesson="02_units" * (c.name == "boiling")) for c in lab.masters[0].cells]
    lab = replace(lab, masters=(replace(lab.masters[0], cells=tuple(cells)), lab.masters[1]))
    wrong = [standing for standing in standings if standing.student in ("bo", "cy")]
    assert render(course, lab, wrong).count("Revisit 02_units") == 1


def test_the_command_needs_grades_first(tiny, cardlab):
    result = cardlab("report", LAB)
    assert (result.exit_code, f"cardlab grade {LAB}" in result.output) == (1, True)
    hand_in(tiny, "ada")
    cardlab("grade", LAB)
    assert cardlab("report", LAB).exit_code == 0
    assert SECRET not in (tiny / "reports" / f"{LAB}.html").read_text(encoding="utf-8")


def test_those_on_the_roster_who_handed_in_nothing_are_named(tiny, cardlab, tmp_path):
    download = tmp_path / "download"
    download.mkdir()
    shutil.move(hand_in(tiny, "aquill"), download / "aquill")
    roster = tmp_path / "roster.csv"
    roster.write_text("Username,Name\naquill,Ada Quillfeather\nbmarrow,Bo Marrowby\n")
    assert cardlab("collect", LAB, download, "--roster", roster).exit_code == 0
    cardlab("grade", LAB)
    page = write_report(Course.find(tiny), LAB).read_text(encoding="utf-8")
    assert "handed in nothing</summary>Bo Marrowby</details>" in page


def column(page, number):
    return page.locator(f"#students tbody tr:visible > :nth-child({number})").all_text_contents()


def test_the_page(graded, browser):
    path = write_report(graded[0], LAB)
    with browser.new_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        assert page.locator(".figures b").all_inner_texts() == ["6 of 8", "4.5 of 10", "2", "3"]
        assert MARKUP in page.inner_text("#mistakes")
        assert page.locator("img").count() == 0
        attention = page.inner_text("#attention")
        assert all(part in attention for part in ("torn", "1_convert.ipynb", "new", "not graded"))
        assert "3 answers" in page.inner_text("#manual")
        assert page.locator("#struggling a").all_inner_texts() == ["dee", "eve", "cy"]
        assert "mine.ipynb" in page.inner_text("#repairs")

        page.get_by_role("button", name="Total").click()
        assert column(page, 2) == ["0", "0", "4", "5", "5", "10", "–", "–"]
        page.get_by_role("button", name="Total").click()
        assert column(page, 2) == ["10", "5", "5", "4", "0", "0", "–", "–"]
        page.get_by_role("searchbox", name="Filter the students").fill("ZOE")
        assert column(page, 1) == [ODD_ID]
        page.locator("#students a:visible").click()
        assert "Water boils at 212 F." in page.inner_text("body")


@pytest.mark.full
def test_a_thousand_students_make_the_page_hardly_longer(graded, browser):
    course, lab, standings = graded
    heights = []
    with browser.new_page() as page:
        for size in (96, 1000):
            many = [replace(standings[n % 8], student=f"s{n}", name=MARKUP) for n in range(size)]
            page.set_content(render(course, lab, many))
            heights.append(page.evaluate("document.body.scrollHeight"))
        assert heights[1] < 1.1 * heights[0]
        assert page.locator("img").count() == 0
        page.get_by_role("button", name="Total").click()
        totals = [float(total) for total in column(page, 2)[:750]]
        assert totals == sorted(totals)
        page.get_by_role("searchbox", name="Filter the students").fill("s999")
        assert page.inner_text("output.quiet") == "1 of 1000"
