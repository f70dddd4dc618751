"""Sheets for the right and the weak specimens of the course's own labs."""

import re

import pytest

from cardlab import files
from cardlab.audit.specimens import read_specimens
from cardlab.authoring.notebooks import filled_in
from cardlab.course import Course
from cardlab.interview.asker import Asker
from cardlab.interview.pages import Page, write_pages
from cardlab.model import Result
from courses import ROOT, real_lab


@pytest.mark.full
@pytest.mark.parametrize("name", Course.find(ROOT).labs)
def test_everybody_gets_one_page_of_questions_on_their_own_lines(course, browser, name):
    lab = real_lab(name)
    specimens = read_specimens(course, lab)
    answers = specimens.right | {key: weak.answers for key, weak in specimens.weak.items()}
    for student, own in answers.items():
        files.write_folder(course / "submitted" / student / name, filled_in(lab, own))
    with Asker(Course.find(course), lab) as asker:
        made = asker.sheets((Result(student, "", ()) for student in answers), "seed")
        sheets = dict(zip(answers, made, strict=True))
    for student, sheet in sheets.items():
        assert len(sheet.questions) == 4 and not sheet.is_thin, student
        if student in specimens.right:
            source = "\n".join(answers[student].values())
            lines = f"{sheet.code}\n{sheet.helpers}".split("\n")
            assert [line for line in lines if line not in source and line[:5] != "class"] == []
    pages = [Page(student, "", sheet) for student, sheet in sheets.items()]
    write_pages(course / "talks", name, pages, whole_class=True)
    with browser.new_page() as page:
        for file in ("sheets.html", "keys.html"):
            page.goto((course / "talks/print" / file).as_uri())
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == len(pages)
