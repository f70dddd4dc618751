"""A student does lab 1 in real JupyterLab, from the released notebooks."""

import shutil
import zipfile

import nbformat
import pytest

from browser import open_lab
from courses import ROOT

ANSWERS = {"1_card": "card", "2_deck": "deck", "3_hand": "hand", "4_deal_hands": "deal_hands"}


def worked(notebook):
    cells = nbformat.read(ROOT / "solutions" / "lab1_cards" / f"{notebook}.ipynb", 4).cells
    return next(cell.source for cell in cells if cell.id == ANSWERS[notebook])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("students")


@pytest.fixture(scope="module")
def lab(home, browser):
    with open_lab(home, browser) as page:
        yield page


def release_to(home, student):
    return shutil.copytree(ROOT / "release" / "lab1_cards", home / student / "lab1_cards")


def test_a_typed_answer_turns_its_check_from_failing_to_passing(lab, home):
    release_to(home, "starting")
    lab.open("starting/lab1_cards/1_card.ipynb")
    lab.run("setup")
    assert "not started" in lab.run("card_step_4").lower()

    lab.type("card", worked("1_card").replace("{name:>2}", " {name}"))
    lab.run("card")
    assert "✓" in lab.run("card_step_3")
    failure = lab.run("card_step_4")
    assert "✗" in failure
    assert "str(Card(10, Card.DIAMONDS))" in failure
    assert "'·10♢'" in failure
    assert "A ten needs no padding" in failure
    assert "Traceback" not in failure

    lab.type("card", worked("1_card"))
    lab.run("card")
    success = lab.run("card_step_4")
    assert "✓" in success
    assert "✗" not in success

    lab.run("show_cards")
    assert lab.output("show_cards").get_by_alt_text("10 of diamonds").is_visible()

    second_hint = lab.cell("task").locator("summary", has_text="Hint 2").first
    assert not second_hint.is_visible()
    lab.cell("task").locator("summary", has_text="Hint 1").first.click()
    assert second_hint.is_visible()
    assert lab.outside_requests == []


def test_progress_and_the_hand_in_follow_what_is_saved(lab, home):
    folder = release_to(home, "finishing")
    for name in ("1_card", "2_deck", "3_hand"):  # done on an earlier evening
        shutil.copy(ROOT / "solutions" / "lab1_cards" / f"{name}.ipynb", folder)
    lab.open("finishing/lab1_cards/4_deal_hands.ipynb")
    assert lab.run("setup").count("✓") == 3
    progress = lab.run("progress")
    assert progress.count("all done") == 3
    assert "not started: Step 1" in progress

    lab.type("deal_hands", worked("4_deal_hands"))
    lab.run("deal_hands")
    assert "✓" in lab.run("deal_step_4")
    assert "How many players? 3" in lab.run("three_player_run")
    refusal = lab.run("hand_in")
    assert "4_deal_hands.ipynb has changes that are not saved" in refusal
    assert not list(folder.glob("*.zip"))

    lab.save()
    receipt = lab.run("hand_in")
    assert "not started: A written answer" in receipt
    assert "Packed lab1_cards_hand_in.zip" in receipt
    with zipfile.ZipFile(folder / "lab1_cards_hand_in.zip") as packed:
        assert packed.namelist() == [*(f"{name}.ipynb" for name in ANSWERS), "output.txt"]
        assert b"class DealHands" in packed.read("4_deal_hands.ipynb")
        assert packed.read("output.txt").count(b"[") == 3
