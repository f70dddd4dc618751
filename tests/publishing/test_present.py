"""`cardlab present`: finding and copying a lesson, and its slides on a 1280x720 projector."""

import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from browser import NOTEBOOK
from cardlab.errors import CardlabError
from cardlab.publishing.present import copy_for_lecture, find_lesson
from kernels import LESSONS, ROOT, read
from slides import SMALLEST_TEXT, presenting

WIDGET_CALL = re.compile(r"^cardkit\.widgets\.\w+\(", re.MULTILINE)
SHIFT = 10  # pixels that a click may move a widget, so that a second click finds its button


@pytest.fixture
def course(tmp_path):
    shutil.copytree(
        ROOT / "lessons", tmp_path / "lessons", ignore=shutil.ignore_patterns("cardkit")
    )
    shutil.copy(ROOT / "course.toml", tmp_path)
    shutil.copytree(ROOT / "source", tmp_path / "source")
    shutil.copytree(ROOT / "solutions", tmp_path / "solutions")
    return tmp_path


@pytest.mark.parametrize("name", ["3", "03", "shuffling", "03_shuffling", "03_shuffling.ipynb"])
def test_a_lesson_has_several_names(name):
    assert find_lesson(ROOT, name) == ROOT / "lessons" / "03_shuffling.ipynb"


@pytest.mark.parametrize("name", ["99", "poker", "nowhere/03_shuffling.ipynb"])
def test_a_wrong_name_lists_the_lessons(name):
    with pytest.raises(CardlabError, match="choose from 00_start_here, 01_classes"):
        find_lesson(ROOT, name)


def test_a_damaged_lesson_is_named(course):
    (course / "lessons" / "01_classes.ipynb").write_text("{")
    with pytest.raises(CardlabError, match="01_classes.ipynb is not a readable notebook"):
        copy_for_lecture(course, find_lesson(course, "1"))


def test_each_lecture_gets_a_new_copy_without_outputs(course):
    lesson = find_lesson(course, "2")
    before = lesson.read_bytes()
    (course / "lessons" / "photo.png").write_bytes(b"picture")
    first, second = copy_for_lecture(course, lesson), copy_for_lecture(course, lesson)
    assert first != second and lesson.read_bytes() == before
    assert (first.parent / "photo.png").exists()
    cells = read(first).cells
    assert not any(cell.get("outputs") for cell in cells)
    for cell, following in zip(cells, cells[1:], strict=False):  # no output leaves at once
        assert cell.cell_type != "code" or following.metadata.slideshow.slide_type == "fragment"


def walk(slides, notebook):
    """Go through the whole lesson by Space. Each slide must fit, and each widget work."""
    tried, too_long = 0, {}
    while slides.active() < slides.count() - 1:
        index, source = slides.active(), slides.source()
        slides.press("Space")
        if (pixels := slides.overflow()) > 0:
            too_long[source[:40]] = pixels
        if "Hint 1" in source:  # the clicker gives no answer away
            assert not slides.cell(index).locator("details[open]").count(), source
        if not WIDGET_CALL.search(source):
            continue
        tried += 1
        panel, name = slides.widget(index), source.splitlines()[-1]
        assert slides.is_in_view(panel), name
        assert slides.smallest_text(panel) >= SMALLEST_TEXT, name

        before, place = slides.drawn(panel), panel.bounding_box()
        button = panel.locator("button.mod-primary:enabled")
        slides.click(button.first if button.count() else panel.get_by_text("Redraw"))
        slides.wait_for_change(panel, before)
        assert slides.is_in_view(panel), name
        assert panel.bounding_box()["y"] == pytest.approx(place["y"], abs=SHIFT), name

        runs, state = slides.runs(index), slides.drawn(panel)
        slides.press("PageDown")
        assert (slides.active(), slides.runs(index)) == (index + 1, runs), name
        assert slides.drawn(panel) == state, name
    assert too_long == {}
    assert tried == sum(bool(WIDGET_CALL.search(cell.source)) for cell in notebook.cells) > 0


@pytest.mark.full
def test_lesson_0_goes_by_the_keyboard(browser, course):
    with presenting(browser, course, "0", "--dark") as slides:
        heading = slides.page.get_by_role("heading", name="Run a cell")
        assert not heading.is_visible()
        for key, index in [
            *(("Space", 1), ("PageDown", 2), ("ArrowRight", 3), ("ArrowLeft", 2)),
            *(("PageUp", 1), ("Shift+Space", 0), ("ArrowDown", 1)),
        ]:
            slides.press(key)
            assert slides.active() == index, key
        assert heading.is_visible()
        arrow = slides.page.locator(".jp-Deck-Remote button:not(.jp-mod-disabled) path").first
        assert arrow.evaluate("path => getComputedStyle(path).fill") == "rgb(255, 255, 255)"

        walk(slides, read(LESSONS[0]))
        cells = slides.count()
        for key in ("Space", "PageDown", "Shift+Enter"):
            slides.press(key)
        assert (slides.active(), slides.count()) == (cells - 1, cells)
        assert slides.outside_requests == []


@pytest.mark.full
@pytest.mark.parametrize("path", LESSONS[1:], ids=lambda p: p.stem)
def test_every_slide_and_widget_suits_a_projector(browser, course, path):
    with presenting(browser, course, path.stem) as slides:
        walk(slides, read(path))


@pytest.mark.full
@pytest.mark.parametrize("number, name", [("7", "train"), ("2", "line")])  # the longest answers
def test_hints_and_lines_to_order_never_push_a_slides_top_away(browser, course, number, name):
    path = find_lesson(course, number)
    notebook = read(path)
    ids = [cell.id for cell in notebook.cells]
    exercise = notebook.cells[ids.index(f"try-{name}") - 1 : ids.index(f"order-{name}") + 1]
    notebook.cells = notebook.cells[:2] + exercise  # after the title and the imports
    nbformat.write(notebook, path)
    with presenting(browser, course, number) as slides:
        page, heading = slides.page, slides.page.get_by_role("heading", level=2)
        slides.go_to("Hint 1")
        at, hints = slides.active(), slides.cell(slides.active())
        for hint in hints.locator("details").all():
            slides.press(".")
            assert slides.is_in_view(heading) and slides.is_in_view(hint)
        answer = hints.locator("pre").last
        assert answer.is_visible() and slides.is_in_view(answer)
        slides.press("PageDown")
        assert slides.active() == at and not answer.is_visible()

        slides.go_to("pause")
        assert slides.overflow() == 0 and slides.is_in_view(heading)
        show = page.get_by_role("button", name="Show me the lines")
        for key in ("PageUp", "PageDown"):
            slides.click(show)
            lines = page.locator(".jp-Deck .lines")
            lines.wait_for()
            assert slides.is_in_view(lines)
            assert slides.is_in_view(page.get_by_role("button", name="Check", exact=True))
            page.keyboard.press(key)
            show.wait_for()
            assert slides.overflow() == 0 and slides.is_in_view(heading)


def lesson(course, *slides):
    """Each slide is a list of cells' sources; code begins with `>`."""
    cells = []
    for slide in slides:
        for number, source in enumerate(slide):
            cells.append(
                new_code_cell(source[1:]) if source[0] == ">" else new_markdown_cell(source)
            )
            cells[-1].metadata.slideshow = {"slide_type": "fragment" if number else "slide"}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(new_notebook(cells=cells, metadata=kernel), course / "own.ipynb")
    return "own.ipynb"


@pytest.mark.full
def test_the_clicker_works_off_the_straight_path(browser, course):
    name = lesson(
        course,
        ["# Title"],
        [
            "## Predict",
            ">print('kind' in dir())",
            "<details><summary>Why</summary><p>So.</p></details>",
        ],
        ["## Later", ">kind = 1\nimport cardkit\ncardkit.widgets.object_diagram(a=[])"],
        ["## Endless", ">import time\nwhile True: time.sleep(0.1)"],
        ["## The end"],
    )
    with presenting(browser, course, name) as slides:
        page, why = slides.page, slides.page.locator(".jp-Deck details p")
        slides.go_to("<details>")
        assert not why.is_visible()
        slides.press("PageDown")
        assert why.is_visible() and slides.active() == 3

        slides.go_to("pause")
        slides.click(slides.widget(5).get_by_label("Statement"))
        page.keyboard.type("b = a")
        slides.press("PageDown")
        assert slides.active() == 6
        page.mouse.click(640, 710)  # the margin
        slides.press("PageUp")
        assert slides.active() == 5
        slides.click(page.locator(".jp-Deck-Remote .jp-deck-mod-direction-forward"))
        at = slides.active()
        slides.press("PageUp")
        assert slides.active() == at - 1 >= 5

        while slides.active() > 1:
            slides.press("PageUp")
        slides.go_to("<details>")
        page.wait_for_function(f"!{NOTEBOOK}.model.dirty")
        page.reload()
        slides.wait_for_start()
        assert slides.active() == 3
        slides.press("PageUp")
        slides.press("PageDown")
        assert slides.cell(2).locator(".jp-OutputArea-output").inner_text().strip() == "False"

        slides.go_to("while True")
        page.keyboard.press("PageDown")
        page.get_by_role("button", name="■ Stop").click()
        slides.cell(8).get_by_text("KeyboardInterrupt").first.wait_for()

        cells = slides.count()
        for key in ("PageDown", "PageDown", "PageDown", "Shift+Enter", "Space", "PageDown"):
            slides.press(key)
            page.mouse.click(640, 700)
        assert (slides.active(), slides.count()) == (cells - 1, cells)


@pytest.mark.parametrize("folder", ["source", "solutions"])
def test_a_labs_copy_has_slides_its_earlier_notebooks_and_no_hidden_test(course, folder):
    path = course / folder / "lab1_cards" / "3_hand.ipynb"
    copy = copy_for_lecture(course, find_lesson(course, str(path)))
    assert not any("HIDDEN TESTS" in other.read_text() for other in copy.parent.glob("*.ipynb"))
    assert (copy.parent / "1_card.ipynb").is_file()
    cells = read(copy).cells
    assert not any("# Hidden test" in cell.source for cell in cells)
    starts = [cell.source for cell in cells if cell.metadata.slideshow.slide_type == "slide"]
    assert len(starts) > 5 and all(source.startswith("#") for source in starts)


@pytest.mark.full
def test_a_lab_is_presented_from_its_title_with_its_earlier_classes(browser, course):
    with presenting(browser, course, "solutions/lab1_cards/2_deck.ipynb") as slides:
        assert slides.is_in_view(slides.page.get_by_role("heading", name="A deck of cards"))
        slides.go_to("Step 1: A new deck")
        at = slides.active()
        slides.press("PageDown")
        assert "✓ Step 1" in slides.cell(at).inner_text()


@pytest.mark.full
def test_a_prediction_asks_nothing_on_a_slide_and_offers_a_fresh_question(browser, course):
    with presenting(browser, course, "2") as slides:
        slides.go_to("yours.append(3)")
        cell = slides.cell(slides.active())
        slides.press("PageDown")
        assert cell.get_by_text("[1, 2, 3]").is_visible() and not cell.locator("textarea").count()
        for label, key in [
            *(("A fresh question", None), ("Show the answer", None), ("Next question", None)),
            *(("Back to the slide", None), ("A fresh question", None)),
            *(("Show the answer", "PageDown"), ("Next question", "PageDown")),
            *(("A fresh question", None), ("Show the answer", "PageUp")),
        ]:
            button = cell.get_by_role("button", name=label)
            assert slides.is_in_view(button), label
            if key:
                slides.page.keyboard.press(key)
            else:
                slides.click(button)
            button.wait_for(state="detached")
        cell.get_by_role("button", name="A fresh question").wait_for()
        assert cell.locator(".cm-content").is_visible()
        # The explanation behind the question is still folded.
        assert slides.page.locator(".jp-deck-mod-onscreen details:not([open])").count() == 1
    assert not list(course.rglob("my_practice.txt"))
