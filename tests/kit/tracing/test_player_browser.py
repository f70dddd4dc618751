"""The player in a real JupyterLab, and in the slides."""

import nbformat
import pytest

from desk import release, worked
from slides import SMALLEST_TEXT, presenting


@pytest.mark.full
def test_a_failed_step_plays_by_key_and_button_without_a_kernel(jupyterlab, tmp_path):
    lab = jupyterlab(release("lab1_cards", tmp_path / "lab", solved=["1"]), size=(1280, 720))
    lab.open("2_deck.ipynb")
    lab.run("setup")
    lab.type("deck", worked("lab1_cards", "deck").replace("return self._cards.pop(0)", "print(1)"))
    lab.run("deck")
    fold = lab.output("deck").locator(".cardkit-watch")
    fold.locator("summary").click()
    fold.get_by_text("Deck.deal_card returns nothing (None).").wait_for()
    lab.command("kernelmenu:shutdown")
    fold.get_by_role("button", name="Start").click()
    fold.get_by_text("Line 1 runs next.").wait_for()
    lab.page.keyboard.press("ArrowRight")
    fold.get_by_text("in Deck.__init__ runs next.").wait_for()
    lab.page.keyboard.press("End")
    fold.get_by_text("The result is 'None'.").wait_for()


@pytest.mark.full
def test_a_clicker_steps_through_a_run_and_then_goes_on(browser, course):
    new, slide = nbformat.v4, {"slideshow": {"slide_type": "slide"}}
    cells = [
        new.new_markdown_cell("# Lists", metadata=slide),
        new.new_code_cell("import cardkit\ncardkit.watch('a = [1]\\nb = a')"),
        new.new_markdown_cell("# The end", metadata=slide),
    ]
    lesson = nbformat.read(next((course / "lessons").glob("01*.ipynb")), 4)
    nbformat.write(new.new_notebook(cells=cells, metadata=lesson.metadata), course / "own.ipynb")
    with presenting(browser, course, "own.ipynb") as slides:
        slides.go_to("cardkit.watch")
        slides.press("PageDown")
        slides.page.get_by_text("Line 1 runs next.").wait_for()
        for words in ("Line 2 runs next.", "Done."):
            slides.page.keyboard.press("PageDown")
            slides.page.get_by_text(words).wait_for()
        assert slides.overflow() <= 0
        assert slides.smallest_text(slides.page.locator(".cardkit-player")) >= SMALLEST_TEXT
        slides.press("PageDown")
        assert slides.source() == "# The end"
