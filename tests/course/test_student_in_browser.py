"""A student at the released notebooks, in real JupyterLab on a 1280x720 screen."""

import shutil
import time
import zipfile
from functools import cache

import pytest

from browser import NOTEBOOK, PATIENCE, open_lab
from courses import ROOT
from desk import release, worked

LAB1, LAB2, LAB3 = "lab1_cards", "lab2_trump", "lab3_blackjack"
CARD = LAB1, "1_card", "card"
BLACKJACK = LAB3, "7_blackjack", "blackjack"


def slip(answer, right, wrong, told, quick=False):
    """`told` is a word that the cause must hold."""
    marks = () if quick else pytest.mark.full
    return pytest.param(*answer, right, wrong, told, marks=marks, id=wrong.strip() or right)


SLIPS = [
    slip(BLACKJACK, "def play(self):", "def play(self)", "colon"),
    slip(BLACKJACK, "super().__init__(make_deck)", "", "super()"),
    slip(BLACKJACK, "self._move_on()", "_move_on()", "self."),
    slip(CARD, 'JACK: "J",', 'JACK: "J"', "comma", quick=True),
    slip((LAB2, "2_card_deck", "card_deck"), "    @classmethod\n", "", "@classmethod"),
    slip(CARD, "__init__", "__int__", "__init__", quick=True),
    slip(CARD, "__init__", "_init_", "__init__"),
    slip(CARD, "__init__(self, ", "__init__(", "self"),
    slip(CARD, "self._rank = rank", "_rank = rank", "self."),
    slip(CARD, "    def __str__(self):", "def __str__(self):", "indent"),
    slip(CARD, "Card.MIN_RANK", "MIN_RANK", "Card."),
    slip((LAB1, "2_deck", "deck"), "Card(rank, suit)", "Card(suit, rank)", "order"),
    slip(CARD, "class Card:", "class card:", "Card", quick=True),
    slip((LAB1, "4_deal_hands", "deal_hands"), "(deck.deal_card())", "(deck.deal_card)", "()"),
    slip((LAB3, "7_blackjack", "messages"), ".lower()", ".lower", "()"),
    slip((LAB3, "3_hand", "hand"), "self.bet = bet", "self.bet, self.value = bet, 0", "value"),
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("students")


@pytest.fixture(scope="module")
def lab(home, browser):
    with open_lab(home, browser, size=(1280, 720)) as page:
        yield page


@pytest.fixture(scope="module")
def sit_at(lab, home):
    """Opens a notebook whose lab is solved up to it. One kernel serves all tests of a notebook."""

    @cache
    def start(name, notebook):
        release(name, home / notebook / name, solved="1234567".partition(notebook[0])[0])
        lab.open(f"{notebook}/{name}/{notebook}.ipynb")
        lab.run(1)

    def sit(name, notebook):
        start(name, notebook)
        lab.open(f"{notebook}/{name}/{notebook}.ipynb")

    return sit


def enter(lab, answer, source):
    """Type an answer and press Shift+Enter. Returns the steps that appear under it."""
    steps = lab.output(answer).locator(".cardkit-steps:not([aria-busy])")
    steps.evaluate_all("all => all.forEach(old => old.remove())")
    lab.type(answer, source)
    lab.page.keyboard.press("Shift+Enter")
    steps.wait_for()
    return steps


def on_screen(lab, element):
    """The element's text, once its top and bottom can be seen. It never scrolls."""
    shows = """element => {
        const {left, top, bottom} = element.getBoundingClientRect();
        const seen = y => element.contains(document.elementFromPoint(left + 9, y));
        return seen(top + 2) && seen(bottom - 2);
    }"""
    lab.page.wait_for_timeout(500)  # JupyterLab scrolls too; where it all ends is what counts
    lab.page.wait_for_function(shows, arg=element.element_handle())
    return element.inner_text()


def test_the_steps_stand_under_the_answer(lab, sit_at):
    sit_at(LAB1, "1_card")
    steps = enter(lab, "card", worked(LAB1, "card").replace("{name:>2}", " {name}"))
    step = steps.locator("> details[open]")
    told = on_screen(lab, step)
    for part in ("Step 4", "str(Card(10, Card.DIAMONDS))", "'·10♢'", "always three characters"):
        assert part in told
    second_hint = step.locator("summary", has_text="Hint 2")
    assert not second_hint.is_visible()
    step.locator("summary", has_text="Hint 1").click()
    assert second_hint.is_visible()
    failure = lab.run("card_step_4")
    assert "A ten needs no padding" in failure
    assert "Traceback" not in failure

    assert "All done" in on_screen(lab, enter(lab, "card", worked(LAB1, "card")))
    assert lab.run("card_step_4").startswith("✓")
    lab.run("show_cards")
    assert lab.output("show_cards").get_by_alt_text("10 of diamonds").is_visible()
    assert lab.outside_requests == []


@pytest.mark.parametrize(("name", "notebook", "answer", "right", "wrong", "told"), SLIPS)
def test_a_slip_is_named_under_its_cell(lab, sit_at, name, notebook, answer, right, wrong, told):
    sit_at(name, notebook)
    if notebook == "7_blackjack":
        for needed in ("messages", "blackjack"):
            enter(lab, needed, worked(name, needed))
    source = worked(name, answer)
    assert right in source
    cause = enter(lab, answer, source.replace(right, wrong)).locator(".cardkit-cause:visible")
    assert cause.count() == 1, lab.output(answer).inner_text()
    assert told in on_screen(lab, cause).split("\n")[0]


def test_progress_and_the_hand_in_follow_what_is_saved(lab, home):
    folder = release(LAB1, home / "finishing" / LAB1, solved="123")
    lab.open(f"finishing/{LAB1}/4_deal_hands.ipynb")
    assert lab.run("setup").count("✓") == 3
    progress = lab.run("progress")
    assert progress.count("all done") == 3
    assert "not started: Step 1" in progress

    assert "All done" in enter(lab, "deal_hands", worked(LAB1, "deal_hands")).inner_text()
    assert "How many players? 3" in lab.run("three_player_run")
    refusal = lab.run("hand_in")
    assert "4_deal_hands.ipynb has changes that are not saved" in refusal
    assert not list(folder.glob("*.zip"))

    lab.save()
    receipt = lab.run("hand_in")
    assert "not started: A written answer" in receipt
    assert "Packed lab1_cards_hand_in.zip" in receipt
    with lab.page.expect_download() as download:
        lab.output("hand_in").get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "lab1_cards_hand_in.zip"
    assert download.value.path().read_bytes() == (folder / "lab1_cards_hand_in.zip").read_bytes()
    with zipfile.ZipFile(download.value.path()) as packed:
        notebooks = sorted(path.name for path in folder.glob("*.ipynb"))
        assert packed.namelist() == [*notebooks, "output.txt"]
        assert b"class DealHands" in packed.read("4_deal_hands.ipynb")
        assert packed.read("output.txt").count(b"[") == 3


@pytest.mark.full
def test_a_student_who_never_runs_the_first_cell_loses_nothing(jupyterlab, tmp_path):
    settings = ROOT / "lessons" / "cardkit" / "jupyter_files"  # which belong in the environment
    shutil.copytree(settings / "etc/ipython/startup", tmp_path / "ipython/profile_default/startup")
    app = f"--LabApp.app_settings_dir={settings / 'share/jupyter/lab/settings'}"
    folder = release(LAB1, tmp_path / LAB1, solved="1")
    lab = jupyterlab(folder, app, env={"IPYTHONDIR": str(tmp_path / "ipython")}, size=(1280, 720))
    lab.open("2_deck.ipynb")
    lab.type("deck", "class Deck: never_run = 1")
    assert lab.cell("deck").locator(".cm-lineNumbers").is_visible()
    lab.save()
    kept = folder / ".ipynb_checkpoints" / "cardkit-versions.jsonl"
    deadline = time.monotonic() + PATIENCE
    while not (kept.exists() and "never_run" in kept.read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.2)

    assert "All done" in enter(lab, "deck", worked(LAB1, "deck")).inner_text()
    assert lab.run("deck_step_1").startswith("✓")
    notes = lab.page.get_by_text("this result is for the old code").locator("visible=true")
    assert notes.count() == 0
    lab.type("deck", "class Deck: edited = 1")
    notes.nth(1).wait_for()  # under the answer, and under the check

    lab.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    assert "All done" in enter(lab, "deck", worked(LAB1, "deck")).inner_text()
    assert notes.count() == 0
