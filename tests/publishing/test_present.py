"""`cardlab present`: finding and copying a lesson, and its slides on a 1280x720 projector."""

import re
import shutil

import pytest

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
    """Go through the whole lesson by Space, and try each widget as a lecturer would."""
    tried = 0
    while slides.active() < slides.count() - 1:
        index, source = slides.active(), slides.source()
        slides.press("Space")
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
@pytest.mark.parametrize("path", LESSONS[1:], ids=lambda path: path.stem)
def test_every_widget_suits_a_projector(browser, course, path):
    with presenting(browser, course, path.stem) as slides:
        walk(slides, read(path))
