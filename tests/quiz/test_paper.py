"""Quizzes on paper, and their keys."""

import re

import pytest
from bs4 import BeautifulSoup

from cardkit.questions.programs import run
from cardlab.course import Course
from cardlab.gradebook.db import open_gradebook
from cardlab.lms.directory import Directory
from cardlab.quiz.paper import listed, papers
from cardlab.quiz.plan import plan

CANVAS = """Student,ID,SIS Login ID,Section
Points Possible,,,
"Zed, Ada",1,ada,A
"Éloi, <b>Bo",2,bo,A
"Fox, Cy",3,cy1,A
"Fox, Cy",4,cy2,A
"Student, Test",5,test,A
"""


@pytest.fixture
def written(quiz, root):
    """Each paper's pages by its label, and its row in the keys."""

    def write(*options):
        printed = BeautifulSoup(quiz("q.html", "--seed", "a", *options), "html.parser")
        keys = BeautifulSoup((root / "q-keys.html").read_bytes(), "html.parser")
        pages = {}
        for page in printed.select(".page"):
            pages.setdefault(page.header.b.text, []).append(page)
        return dict(zip(pages, zip(pages.values(), keys("tbody"), strict=True), strict=True))

    return write


def test_each_student_has_a_paper_and_its_key_apart(written, root):
    (root / "class.csv").write_text(CANVAS, encoding="utf-8")
    found = written("--roster", "class.csv", "--variants", 1, "--questions", 8, "--lessons", "1-4")
    assert list(found) == ["bo", "cy1", "cy2", "ada", "No. 1"]
    assert found["bo"][0][0].strong.text == "<b>Bo Éloi"
    programs = set()
    for label, (pages, row) in found.items():
        code = re.search(r"· (\w{4}) ·", pages[0].header.text)[1]
        assert label in row.th.text and row.th.text.endswith(code)
        asked = [question for page in pages for question in page.select(".question")]
        boxes = pages[0].select(".boxes small")
        assert len(asked) == 8 and not any("Keys" in page.text for page in pages)
        for question, box, key in zip(asked, boxes, row("pre"), strict=True):
            if box.text == "output":
                assert run(question.pre.text).result == key.text
        programs.add(tuple(question.text for question in asked))
    assert len(programs) == 5


def test_the_stored_roster_is_used_and_a_new_student_changes_no_other_paper(written, root):
    assert list(written("--questions", 1)) == [f"No. {n}" for n in range(1, 41)]
    (root / "class.csv").write_text(CANVAS, encoding="utf-8")
    course = Course.find()
    with open_gradebook(course) as book, book:
        Directory(course, book).enrol("a_lab", listed(root / "class.csv", None))
    before = written()
    (root / "class.csv").write_text(CANVAS + '"Abe, Di",6,di,A\n', encoding="utf-8")
    after = written("--roster", "class.csv")
    assert list(after) == ["di", *before] and len(before) == 4
    assert all(after[label][1] == row for label, (_, row) in before.items())
    assert list(written("--variants", 2)) == ["No. 1", "No. 2"]


@pytest.mark.parametrize("lessons, length", [(None, 6), ("1-4", 20), ("3", 4)])
def test_all_students_and_attempts_get_the_same_skills_and_forms(root, lessons, length):
    quizzes = [plan(root, "a", lessons, attempt=n).of_length(length) for n in (1, 2)]
    made = [paper for quiz in quizzes for paper in papers(quiz, [], 3)]
    assert len({tuple((q.skill, q.form) for q in paper.questions) for paper in made}) == 1
    assert {len({(q.prompt, q.code) for q in paper.questions}) for paper in made} == {length}


def test_an_open_form_becomes_a_choice_and_a_short_skill_is_named(written, own_skill, cardlab):
    own_skill(
        "write", "write(f'Set x to {n}.', GAP, f'x = {n}', ['print(x)'], 'So.', {'No.': 'x = 0'})"
    )
    for pages, row in written("--lessons", 8, "--questions", 1, "--variants", 6).values():
        options = {choice.b.text: choice.pre.text for choice in pages[0].select(".choice")}
        assert f"Set x to {options[row.pre.text][-1]}." in pages[0].text
    done = cardlab("quiz", "-o", "q.html", "--format", "paper", "--lessons", 8, "--questions", 4)
    assert done.exit_code == 1 and "own has too few different questions" in done.output


@pytest.mark.full(but=1)
@pytest.mark.parametrize("length, copies, size", [(28, 2, "Letter"), (6, 40, "A4"), (36, 9, "A4")])
def test_in_print_no_page_runs_over_and_no_sheet_is_shared(
    written, root, browser, length, copies, size
):
    found = written("--questions", length, "--variants", copies)
    (sides,) = {len(pages) for pages, _ in found.values()}
    assert sides == 1 or sides % 2 == 0
    with browser.new_page() as page:
        page.goto((root / "q.html").as_uri())
        page.emulate_media(media="print")
        wide = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).length"
        assert page.eval_on_selector_all(".page, .question, .choice", wide) == 0
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=size))) == sides * copies
