"""Predictions, lines to order and a round of practice in JupyterLab, by keyboard at 1280x720."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from browser import open_lab
from cardkit import questions
from cardkit.study.store import NAME, Store
from courses import ROOT

LESSON = "lessons/02_lists_in_objects.ipynb"
FIXED_SEED = "import cardkit, secrets\nsecrets.token_hex = lambda _: '1'\n"
ASK = """from cardkit.study.rounds import Practice
sheet = Practice(skill={!r}); sheet.reset(); sheet._ask(sheet.skill, {!r}); sheet.show()"""
SKILLS = {
    "predict": "aliases",
    "diagram": "linked_objects",
    "order": "check_first",
    "find": "tracebacks",
    "write": "check_first",
    "break": "conditions",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    shutil.copytree(ROOT / "lessons", folder / "lessons", ignore=shutil.ignore_patterns("cardkit"))
    shutil.copytree(ROOT / "release/lab1_cards", folder / "lab1_cards")
    cells = [new_code_cell(FIXED_SEED + ASK.format(s, form), id=form) for form, s in SKILLS.items()]
    cells += [new_code_cell("import cardkit\ncardkit.skills()", id="skills"), new_code_cell("")]
    nbformat.write(new_notebook(cells=cells), folder / "lessons/forms.ipynb")
    return folder


@pytest.fixture(scope="module")
def lab(browser, course):
    with open_lab(course, browser, size=(1280, 720)) as lab:
        lab.theme("dark")
        yield lab
        assert lab.outside_requests == []


def press(lab, *keys):
    for key in keys:
        lab.page.keyboard.press(key)


def tab_to(lab, target):
    """Wait for it, and get there with the keyboard."""
    target.wait_for()
    for _ in range(60):
        if target.evaluate("element => element === document.activeElement"):
            return
        press(lab, "Tab")
    pytest.fail("Tab does not get there")


def start(lab, cell):
    lab.run(cell)
    lab.output(cell).locator("form").wait_for()
    lab.output(cell).locator("form :focus").wait_for()
    return lab.output(cell)


def arrange(lab, sheet, code):
    """Put the lines in the order of this code, by keys alone, and leave out the rest."""
    items = sheet.locator(".lines li")
    tab_to(lab, items.first)
    rest, place = [line for line in code.split("\n") if line.strip()], 0
    while rest:
        pieces = [text.split("\n") for text in items.locator("pre").all_text_contents()]
        found = next(n for n in range(place, len(pieces)) if pieces[n][0] == rest[0].strip())
        press(lab, *["ArrowDown"] * (found - place), *["Shift+ArrowUp"] * (found - place))
        press(lab, *["ArrowRight"] * ((len(rest[0]) - len(rest[0].lstrip())) // 4), "ArrowDown")
        rest, place = rest[len(pieces[found]) :], place + 1
    press(lab, *["Space"] * (place < items.count()))


@pytest.mark.full
def test_a_prediction_opens_only_after_an_answer_and_remembers_it(lab):
    lab.open(LESSON)
    lab.run(1)
    output = start(lab, "two-names-one-list-1")
    printed, fold = output.get_by_text("[1, 2, 3]"), lab.cell("two-names-one-list-2")
    printed.wait_for(state="attached")
    press(lab, "Space", "Shift+Enter")
    assert not printed.is_visible()
    lab.page.keyboard.type("<b>dd</b>")  # which are Jupyter's keys for deleting a cell
    press(lab, "Shift+Enter")
    assert printed.is_visible() and "You predicted:\n<b>dd</b>" in output.inner_text()
    press(lab, "Enter")
    fold.locator("details[open]").wait_for()
    lab.run("two-names-one-list-1")
    printed.wait_for()

    other = lab.cell("do-not-saw-off-the-branch-2")  # its cell has not run
    other.locator("summary").click()
    assert not other.locator("details[open]").count()
    press(lab, "1", "Tab", "Enter")
    other.locator("details[open]").wait_for()

    lab.run("looking-is-not-taking-1")  # nor have the cells that it needs
    lab.output("looking-is-not-taking-1").get_by_text("NameError").first.wait_for()


@pytest.mark.full
def test_a_labs_prediction_asks_and_its_hints_do_not(lab):
    lab.open("lab1_cards/1_card.ipynb")
    lab.run(next(n for n in range(9) if lab.cell(n).locator(".jp-Cell-outputArea").count()))
    lab.cell("predict").locator("summary").first.click()
    lab.cell("predict").locator("textarea:focus").wait_for()
    lab.cell("task").locator("summary").first.click()
    lab.cell("task").locator("details[open]").wait_for()


@pytest.mark.full
def test_an_exercises_lines_are_ordered_by_keys_and_by_dragging(lab):
    lab.open(LESSON)
    lab.run(1)
    lab.run("order-ones")
    sheet = lab.output("order-ones")
    sheet.locator("button:focus").wait_for()
    press(lab, "Enter")
    first = sheet.locator(".lines li:focus")
    first.wait_for()
    text = first.locator("pre").text_content()
    for x, y in [(86, 300), (50, -300)]:  # down and indented, then back
        box = sheet.locator(".lines li:focus").bounding_box()
        lab.page.mouse.move(box["x"] + 50 + (x == 50) * 36, box["y"] + 9)
        lab.page.mouse.down()
        lab.page.mouse.move(box["x"] + x, box["y"] + y, steps=3)
        lab.page.mouse.up()
        moved = sheet.locator(".lines li").nth(-1 if y > 0 else 0)
        assert moved.get_attribute("aria-label") == f"{text}, indent {int(y > 0)}"
    answer = lab.cell("answer-ones").locator("pre").text_content()
    arrange(lab, sheet, answer)
    press(lab, "Shift+Enter")
    sheet.locator(".verdict.right").wait_for()


@pytest.mark.full(but=1)
@pytest.mark.parametrize("form", ["order", "write", "predict", "diagram", "find", "break"])
def test_a_question_is_answered_and_watched_by_keyboard(lab, form):
    lab.open("lessons/forms.ipynb")
    sheet, question = start(lab, form), asked(form)
    if form == "order":
        arrange(lab, sheet, question.answer)
    elif form in ("diagram", "find"):
        values = sheet.locator("[type=radio]").evaluate_all("all => all.map(one => one.value)")
        press(lab, "Space", *["ArrowDown"] * values.index(question.answer))
    elif form == "write":
        _, test, refuse, change = (line.strip() for line in question.answer.split("\n"))
        lab.page.keyboard.type(f"{test}\n{refuse}\n")  # the box indents by itself
        press(lab, "Backspace")
        lab.page.keyboard.type(change)
    else:
        lab.page.keyboard.type(f" {question.answer} ")
    press(lab, "Shift+Enter")
    assert "✓ Right" in sheet.locator(".verdict").inner_text()
    box = sheet.locator(".cardkit-panel").bounding_box()
    assert box["height"] < 600 and box["x"] + box["width"] < 1280

    tab_to(lab, sheet.get_by_role("button", name="Watch it run"))
    press(lab, "Enter")
    sheet.get_by_text("step 1 of").wait_for()
    press(lab, "ArrowRight")
    sheet.get_by_text("step 2 of").wait_for()
    press(lab, "Tab", "Tab", "Tab", "Enter")
    sheet.get_by_text("step 3 of").wait_for()
    press(lab, "Shift+Enter")
    sheet.locator("button.main:focus", has_text="Next question").wait_for()
    press(lab, "Enter")
    sheet.get_by_text("Question 2 of").wait_for()
    press(lab, "Escape")
    assert lab.cell(form).evaluate("cell => cell === document.activeElement")


@pytest.mark.full
def test_the_next_question_needs_no_kernel_and_a_double_click_counts_once(lab):
    lab.open("lessons/forms.ipynb")
    sheet = start(lab, "predict")
    press(lab, "Tab", "Tab", "Enter")  # I don't know
    sheet.get_by_role("button", name="Another like this").dblclick()
    assert "One more" in sheet.locator("form").inner_text()
    lab.page.keyboard.type("dd")  # outside the box, these keys would delete the cell
    press(lab, "Shift+Enter")
    assert "you said\ndd" in sheet.locator(".verdict").inner_text()

    inbox, status = sheet.locator(".cardkit-inbox input"), sheet.get_by_role("status")
    status.get_by_text("Not quite").wait_for(state="attached")
    sent = inbox.input_value()
    press(lab, "Enter")
    assert "Question 2 of" in sheet.locator("form").inner_text()
    assert sheet.locator("form :focus").count() == 1
    assert "Not quite" not in status.text_content() and inbox.input_value() == sent


def asked(form):
    skill = questions.skills()[SKILLS[form]]
    first = min(generator.lesson for generator in skill.generators)
    return skill.make("1", form, upto=max(first, 1))


@pytest.mark.full
def test_progress_survives_a_restart_and_its_picture_leads_to_the_lesson(lab, course):
    lab.open("lessons/forms.ipynb")
    (course / NAME).unlink(missing_ok=True)
    sheet = start(lab, "predict")
    press(lab, "Tab", "Tab", "Enter")  # I don't know
    sheet.locator(".verdict").wait_for()
    assert [answer.right for answer in Store(course / NAME).read().answers] == [False]
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.open("lessons/forms.ipynb")
    sheet = start(lab, "skills")
    assert "1 shaky" in sheet.inner_text()
    assert sheet.locator(".cardkit-panel").bounding_box()["height"] < 600
    press(lab, "Shift+Tab", "ArrowDown")
    sheet.locator("option[selected]", has_text="2").wait_for(state="attached")
    press(lab, "ArrowDown")
    sheet.locator("option[selected]", has_text="3").wait_for(state="attached")
    tab_to(lab, sheet.get_by_role("link", name="Lesson 4"))
    press(lab, "Enter")
    lab.page.get_by_role("heading", name="Lesson 4:").wait_for()
