"""`progress()` and `hand_in()`, which go by the saved notebooks."""

import base64
import random
import re
import subprocess
import zipfile

import pytest

from cardkit import mode
from cardkit.notebook import progress
from desk import worked

LAB = "lab1_cards"
ZIP = "my lab_hand_in.zip"


@pytest.fixture
def finished(desk):
    desk.open(LAB, "4_deal_hands", solved="1234")
    return desk


def test_it_shows_what_it_packs(finished):
    finished.save("deck_sharing", "Both decks\nshare one list. " + "Yes. " * 50, "2_deck")
    finished.save("deal_seven_cards", "YOUR ANSWER HERE")
    told = finished.run("cardkit.hand_in()", kind="text/html")
    assert "written answer: “Both decks share one list. Yes." in told
    assert told.count("Yes.") < 20
    assert "written answer: none yet" in told
    assert "! output.txt is missing. Run the cell in 4_deal_hands.ipynb" in told
    link = re.search(r'href="(data:.*?,)(.*?)"', told)
    assert base64.b64decode(link[2]) == (finished.folder / ZIP).read_bytes()

    (finished.folder / "output.txt").write_text("a run")
    finished.save("deal_seven_cards", link[0])  # as the saved output would hold it
    told = finished.run("cardkit.hand_in()")
    assert "output.txt, saved" in told
    assert "\n! " not in told
    with zipfile.ZipFile(finished.folder / ZIP) as packed:
        assert link[2].encode() not in packed.read("4_deal_hands.ipynb")


def test_a_worse_zip_is_warned_of_and_the_better_one_is_kept(finished):
    finished.run("cardkit.hand_in()")
    good = (finished.folder / ZIP).read_bytes()
    assert "replaces" not in finished.run("cardkit.hand_in()")
    for attempt in ("pass", "# lost"):
        finished.save("hand", attempt, "3_hand")
        told = finished.run("cardkit.hand_in()")
        assert "less work done than an earlier one" in told
        assert "my lab_hand_in_1.zip. Upload that one" in told
    assert (finished.folder / "earlier_hand_ins" / "my lab_hand_in_1.zip").read_bytes() == good
    with zipfile.ZipFile(finished.folder / ZIP) as packed:
        assert b"# lost" in packed.read("3_hand.ipynb")

    finished.save("hand", worked(LAB, "hand"), "3_hand")
    assert "less work" not in finished.run("cardkit.hand_in()")


def test_an_unreadable_zip_is_kept_too(finished):
    (finished.folder / ZIP).write_text("not a zip")
    assert "✓ Packed" in finished.run("cardkit.hand_in()")
    assert [p.read_text() for p in finished.folder.glob("earlier_hand_ins/*")] == ["not a zip"]


def test_an_unsaved_answer_stops_it_even_if_python_cannot_read_that(finished):
    finished.run("class DealHands(", "deal_hands")
    assert "4_deal_hands.ipynb has changes that are not saved" in finished.run("cardkit.hand_in()")
    assert not (finished.folder / ZIP).exists()


def test_an_untouched_lab_is_not_packed(desk):
    desk.open(LAB, "4_deal_hands")
    assert "no work yet" in desk.run("cardkit.hand_in()")
    assert not (desk.folder / ZIP).exists()


@pytest.mark.parametrize("call", ["progress", "hand_in"])
@pytest.mark.parametrize(
    ("right", "wrong"), [("rank(self):", "rank(self)"), ("__init__", "__int__")]
)
def test_a_slip_is_named_once_with_its_line(finished, call, right, wrong):
    card = worked(LAB, "card").replace(right, wrong)
    line = card[: card.index(wrong)].count("\n") + 1
    finished.save("card", card, "1_card")
    told = finished.run(f"cardkit.{call}()")
    assert re.search(rf"1_card .* failing: .*\n +Line {line}: ", told)
    assert told.count("Line ") == 1


def test_progress_starts_no_process_and_leaves_the_notebook_alone(finished, monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    finished.run("class Card:\n    pass\nDeck = 'mine'")  # unlike the saved ones
    finished.save("card", worked(LAB, "card"), "1_card")
    names = finished.shell.user_ns
    before = names["Card"], names["Deck"], random.getstate(), list(mode.sources)
    assert finished.run("cardkit.progress()").count("✗") == 0
    assert (names["Card"], names["Deck"], random.getstate(), mode.sources) == before
    assert mode.current.watched
    assert not (finished.folder / "output.txt").exists()


def test_a_test_that_never_ends_is_stopped(finished, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS", 0.5)
    finished.save("hand_step_1", "while True: pass", "3_hand")
    assert re.search(r"3_hand +The checks did not finish", finished.run("cardkit.progress()"))
