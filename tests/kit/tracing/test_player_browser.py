"""The player in a real JupyterLab."""

import pytest

from desk import release, worked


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
