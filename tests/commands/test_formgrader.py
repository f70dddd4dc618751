"""Manual grading in nbgrader's Formgrader, in Chromium, and the guard on its buttons."""

import csv
import json
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest

from browser import PATIENCE, serve
from courses import LAB, RIGHT, SECRET, SOLVED, WRONG, edit, hand_in, standings
from marked import command_serving

MARKUP = [
    "<script>window.ran = 1</script>",
    '<img src="x" onerror="window.ran = 2">',
    "</pre></div><b id=bold>bold</b>",
    "```\n<i id=bold>fenced</i>\n```",
    r"[link](javascript:window.ran=3) $\href{javascript:window.ran=4}{x}$ &amp; 1 < 2",
]


@contextmanager
def local_page(browser):
    """A page that loads only from this machine; Formgrader would fetch MathJax."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.route(
            lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort()
        )
        yield context.new_page()


def press(page, button):
    """Click a button in the table's first row; return the title and text of the dialog."""
    page.locator(f"td.{button} a").first.click()
    dialog = page.locator(".modal.in")
    said = dialog.locator(".modal-title").inner_text(), dialog.locator(".modal-body").inner_text()
    page.reload()
    return said


def feedback(root, student):
    pages = list((root / "feedback" / student / LAB).glob("*.html"))
    assert pages
    return "".join(page.read_text(encoding="utf-8") for page in pages)


@pytest.mark.full
def test_a_score_and_a_comment_reach_the_feedback_and_the_export(tiny, cardlab, browser, tmp_path):
    written = "\n\n".join(MARKUP)
    code = f"{RIGHT}\nprint({MARKUP[1]!r})\nraise ValueError({MARKUP[2]!r})"
    hand_in(tiny, "ada", SOLVED | {"why": written, "fahrenheit": code})
    assert cardlab("grade", LAB).exit_code == 0
    with closing(sqlite3.connect(tiny / "gradebook.db")) as db, db:
        db.execute("UPDATE student SET first_name = ?, last_name = ?", MARKUP[:2])

    with (
        command_serving(tiny / "source", tmp_path, "formgrader", LAB) as (address, token),
        local_page(browser) as page,
    ):
        page.goto(f"{address}/?token={token}")
        page.get_by_role("link", name="1_convert").click()
        page.get_by_role("link", name="Submission #1").click()
        page.locator("input#why.needs_manual_grade").wait_for()

        answer = page.locator(".nbgrader_cell", has=page.locator("input#why"))
        assert answer.locator(".rendered_html").inner_text().strip() == written
        assert page.locator("#bold, img[src=x], a[href^='javascript']").count() == 0
        assert page.evaluate("window.ran") is None
        assert MARKUP[0] in page.locator("a.name-shown").text_content()
        guide = page.get_by_text("Marking guide 2 if so.")
        assert guide.is_visible()
        assert guide.bounding_box()["y"] > answer.bounding_box()["y"]

        for field, text in (("input#why", "1.5"), ("#why-comment", "Which <zero> is lower?")):
            page.locator(field).fill(text)
            with page.expect_response(lambda response: response.request.method == "PUT") as saved:
                page.locator(field).blur()
            assert saved.value.ok

        assert "0 graded, 1 unchanged" in cardlab("grade", LAB).output  # with Formgrader still open

    assert "Which &lt;zero&gt; is lower?" in feedback(tiny, "ada")
    assert "9.5" in feedback(tiny, "ada")
    assert "Marking guide" not in feedback(tiny, "ada")
    assert cardlab("export", LAB, "-o", "grades.csv").exit_code == 0
    with open("grades.csv", encoding="utf-8-sig", newline="") as sheet:
        (row,) = list(csv.reader(sheet))[1:]
    assert "9.5" in row
    assert any("Which <zero> is lower?" in cell for cell in row)


@pytest.mark.full
def test_the_buttons_take_our_steps_in_plain_jupyterlab(tiny, browser):
    escaped = tiny / "escaped.txt"
    code = f"{WRONG}\nopen({str(escaped)!r}, 'w').close()"
    hand_in(tiny, "ada", SOLVED | {"fahrenheit": code})
    with serve(tiny) as (address, token), local_page(browser) as page:
        page.goto(f"{address}/formgrader?token={token}")
        page.goto(f"{address}/formgrader/manage_submissions/{LAB}")
        title, log = press(page, "autograde")
        assert (title, "1 graded" in log) == ("Success", True), log
        assert standings(tiny)["ada"].total == 5
        assert not escaped.exists() or "unconfined" in log

        for address_, command in (
            (page.url, f"cardlab grade --student=ada {LAB}"),
            (f"{address}/formgrader/manage_assignments", f"cardlab grade {LAB}"),
        ):
            for path in (tiny / "feedback" / "ada" / LAB).glob("*.html"):
                path.unlink()
            page.goto(address_)
            title, log = press(page, "generate-feedback")
            assert (title, command in log) == ("Success", True), log
            assert "Water boils at 212 F." in feedback(tiny, "ada")
            assert SECRET not in feedback(tiny, "ada")

        # nbgrader's own Generate would release a lab whose solution fails its tests.
        released = tiny / "release" / LAB / "1_convert.ipynb"
        before = released.read_bytes()
        edit(tiny / "source" / LAB / released.name, lambda c: c[3].update(source="assert 1 == 2"))
        title, log = press(page, "assign")
        assert (title, f"cardlab build {LAB}" in log) == ("Error", True), log
        assert "freezing" in log
        assert released.read_bytes() == before


BUTTONS = """
import json, sys
from nbgrader.coursedir import CourseDirectory
from nbgrader.server_extensions.formgrader import base
from traitlets.config import PyFileConfigLoader

{before}
config = PyFileConfigLoader("nbgrader_config.py", ".").load_config()
api = base.NbGraderAPI(CourseDirectory(config=config))
said = [api.generate_assignment("weather"), api.autograde("weather", "ada")]
print(json.dumps([*said, api.generate_feedback("weather")]))
"""


def buttons(before=""):
    command = [sys.executable, "-c", BUTTONS.format(before=before)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def test_the_buttons_refuse_where_cardlab_is_not_installed(tiny):
    hand_in(tiny, "ada")
    for outcome in buttons("sys.modules['cardlab'] = None"):
        assert not outcome["success"]
        assert "cardlab grade LAB" in outcome["log"]
    assert not (tiny / "autograded").exists()


@pytest.mark.full
def test_another_course_on_the_same_server_keeps_nbgraders_own_steps(tiny):
    hand_in(tiny, "ada")
    (tiny / "course.toml").unlink()
    for outcome in buttons():
        assert outcome["success"], outcome
    assert SECRET in feedback(tiny, "ada")  # what the guard is there to prevent


@pytest.mark.full
def test_stock_autograde_still_works_on_the_command_line(tiny):
    from nbgrader.api import Gradebook

    hand_in(tiny, "ada")
    subprocess.run([sys.executable, "-m", "nbgrader", "autograde", LAB], check=True)
    with Gradebook(f"sqlite:///{tiny / 'gradebook.db'}") as gradebook:
        assert gradebook.find_submission(LAB, "ada").score == 8


def test_a_wrong_lab_is_named(tiny, cardlab):
    result = cardlab("formgrader", "wether")
    assert result.exit_code == 1
    assert f"the labs are {LAB}" in result.output
