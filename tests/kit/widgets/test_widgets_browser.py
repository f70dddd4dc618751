"""Every widget, clicked in real JupyterLab: on the solutions, on recordings, on faulty classes."""

import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from browser import NOTEBOOK, PATIENCE, open_lab
from courses import ROOT

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=PATIENCE * 1000)

FAULTY = """
class Deck:
    def __init__(self):
        self.cards = ["2♣", "K♡"]

    def shuffle(self):
        while True:
            print("shuffling")

    def deal_card(self):
        return self.cardz.pop(0)

cardkit.widgets.deck_explorer(Deck)
"""
PLAIN = "card_explorer deck_explorer shuffle_bias deal_stepper die urn trump_table blackjack_table"
CELLS = {
    "setup": "import cardkit",
    **{n: f"cardkit.widgets.{n}()" for n in [*PLAIN.split(), "dealer_odds", "strategy_race"]},
    "object_diagram": r"cardkit.widgets.object_diagram('a = [1]\nb = a')",
    "faulty": FAULTY,
}
NOTEBOOKS = {
    "course/lessons/live.ipynb": CELLS,
    "handout/recorded.ipynb": {name: CELLS[name] for name in ("setup", "blackjack_table")},
}

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("widgets")
    shutil.copytree(ROOT / "solutions", folder / "course" / "solutions")
    for path, cells in NOTEBOOKS.items():
        (folder / path).parent.mkdir()
        notebook = new_notebook(cells=[new_code_cell(code, id=id) for id, code in cells.items()])
        nbformat.write(notebook, folder / path)
    return folder


@pytest.fixture(scope="module")
def server(browser, folder, request):
    with open_lab(folder, browser) as lab:
        if request.config.getoption("--full"):
            for path in NOTEBOOKS:
                lab.open(path)
                lab.run_all()
        else:
            lab.open("course/lessons/live.ipynb")
            lab.run("setup")
            lab.run("card_explorer")
        yield lab


@pytest.fixture
def lab(server):
    server.open("course/lessons/live.ipynb")
    yield server
    assert server.outside_requests == []


def panel(lab, cell):
    return lab.output(cell).locator(".cardkit-panel")


def button(output, label):
    return output.get_by_role("button", name=label, exact=True)


def click(output, label, then):
    button(output, label).click()
    expect(output).to_contain_text(then)


@pytest.mark.full(but=1)  # so this one always runs
def test_card_explorer(lab):
    output = panel(lab, "card_explorer")
    output.get_by_label("rank", exact=True).fill("10")
    expect(output.get_by_alt_text("10 of hearts")).to_be_visible()
    click(output, "Try rank 15", "ValueError: rank not valid: 15")
    click(output, "Try suit -1", "ValueError: suit not valid: -1")
    click(output, "Any card", "3 characters")


def test_deck_explorer(lab):
    output = panel(lab, "deck_explorer")
    click(output, "Deal a card", "returned the 2 of clubs")
    click(output, "Shuffle", "deck.shuffle() ran")
    click(output, "Deal 13", "len(deck) is 38")
    click(output, "New deck", "len(deck) is 52")
    assert output.locator("img").first.evaluate("i => i.decode().then(() => i.naturalWidth)")


def test_shuffle_bias(lab):
    output = panel(lab, "shuffle_bias")
    click(output, "Shuffle 100 times", "100 shuffles")
    click(output, "Shuffle 10,000 times", "10,100 shuffles")
    expect(output).to_contain_text("Biased")
    click(output, "Start again", "Too few shuffles")


def test_deal_stepper(lab):
    output = panel(lab, "deal_stepper")
    output.get_by_label("Players").select_option("10")
    expect(output).to_contain_text("Player 10")
    click(output, "Published deal", "The published six-player deal")
    click(output, "Deal a card", "Player 1 got the 4")
    click(output, "Deal a round", "Player 1 got the king")
    click(output, "Deal all", "22 cards remain")
    click(output, "New deal", "A shuffled deck")
    size = lab.page.viewport_size
    lab.page.set_viewport_size({"width": 800, "height": 1000})
    row = output.locator("img").first.locator("..").element_handle()
    fits = "row => row.clientWidth < 700 && row.scrollWidth <= row.clientWidth"
    lab.page.wait_for_function(fits, arg=row)
    lab.page.set_viewport_size(size)


def test_object_diagram(lab):
    output = panel(lab, "object_diagram")
    click(output, "Next step", "list")
    click(output, "Next step", "list · shared")
    button(output, "Back").click()
    expect(output).not_to_contain_text("shared")
    output.get_by_label("Statement").fill("b.append(777)")
    output.get_by_label("Statement").press("Enter")
    expect(output.get_by_role("img")).to_contain_text("777")
    output.get_by_label("Statement").fill("len(a)")
    click(output, "Run", "len(a) is 2")
    click(output, "Redraw", "as they are now")


def test_a_statement_runs_whole_while_python_is_busy(lab):
    output = panel(lab, "object_diagram")
    box = output.get_by_label("Statement")
    box.fill("__import__('time').sleep(1)")
    box.press("Enter")
    box.press_sequentially("1234 + 5678\n")
    expect(output).to_contain_text("1234 + 5678 is 6912")
    box.press_sequentially("12 +")
    click(output, "Redraw", "as they are now")
    box.press_sequentially("\n")
    expect(output).to_contain_text("SyntaxError")
    expect(box).to_have_value("12 +")


def test_die_and_urn(lab):
    die, urn = panel(lab, "die"), panel(lab, "urn")
    click(die, "Roll", "1 roll;")
    click(die, "Roll 10", "11 rolls")
    click(die, "Roll 1,000", "1,011 rolls")
    click(urn, "Draw the rest", "5 draws")
    click(urn, "Draw a ball", "IndexError")
    click(urn, "Refill", "Nothing drawn yet")


def test_trump_table(lab):
    output = panel(lab, "trump_table")
    click(output, "Next round", "Round 1")
    click(output, "Play to the end", "The game is over")
    click(output, "New game", "Before the first round")


@pytest.mark.parametrize(
    ("path", "source"), list(zip(NOTEBOOKS, ["Running on", "recording"], strict=True))
)
def test_blackjack_with_a_split(lab, path, source):
    lab.open(path)
    output = panel(lab, "blackjack_table")
    expect(output).to_contain_text(source)
    click(output, "Start again", "You · $100")
    output.get_by_label("Bet $").fill("20")
    output.get_by_label("Next deck").select_option("A pair to split")
    click(output, "Deal", "bet $20")
    expect(output.get_by_alt_text("a face-down card")).to_be_visible()
    click(output, "Split", "ORIGINAL 11")
    expect(button(output, "Split")).to_be_disabled()
    click(output, "Double", "ORIGINAL 20 bet $40")
    click(output, "Stand", "You · $160 ▲ won $60")
    expect(output.get_by_alt_text("a face-down card")).to_have_count(0)


def test_the_table_fits_a_small_screen_after_a_split(lab):
    size = lab.page.viewport_size
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    lab.page.evaluate("window.jupyterapp.shell.expandLeft()")
    output = panel(lab, "blackjack_table")
    click(output, "Start again", "You · $100")
    output.get_by_label("Next deck").select_option("A pair to split")
    click(output, "Deal", "to play")
    for label, then in [("Split", "ORIGINAL"), ("Double", "ORIGINAL 20"), ("Stand", "won")]:
        click(output, label, then)
        assert output.bounding_box()["height"] < 480  # what is left under the browser's own bars
    lab.page.evaluate("window.jupyterapp.shell.collapseLeft()")
    lab.page.set_viewport_size(size)


def test_a_reopened_notebook_shows_the_picture_until_the_cell_is_run(lab):
    lab.open("handout/recorded.ipynb")
    still = lab.output("blackjack_table").get_by_text("This is only a picture")
    expect(panel(lab, "blackjack_table")).to_be_visible()
    expect(still).to_be_hidden()
    lab.save()
    lab.page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown().then(() => {NOTEBOOK}.dispose())")

    lab.open("handout/recorded.ipynb")
    output = lab.output("blackjack_table")
    expect(output.get_by_text("This is only a picture")).to_be_visible()
    expect(output.get_by_text("model not found")).to_be_hidden()
    lab.run_all()
    expect(panel(lab, "blackjack_table")).to_be_visible()
    expect(output.get_by_text("This is only a picture")).to_be_hidden()


def test_blackjack_by_keyboard_alone(lab):
    output, keys = panel(lab, "blackjack_table"), lab.page.keyboard
    click(output, "Start again", "You · $100")
    output.get_by_label("Next deck").select_option("An ace that drops to 1")
    button(output, "Deal").focus()
    keys.press("Enter")
    expect(button(output, "Hit")).to_be_focused()
    keys.press("Space")
    expect(output).to_contain_text(re.compile(r"16\s+bet"))
    keys.press("Tab")
    keys.press("Enter")
    expect(output).to_contain_text("▼ lost")
    expect(button(output, "Deal")).to_be_focused()


def test_dealer_odds_and_strategy_race(lab):
    odds, race = panel(lab, "dealer_odds"), panel(lab, "strategy_race")
    click(odds, "10 hands", "10 hands. Dashes")
    click(odds, "1,000 hands", "1,010 hands")
    button(odds, "All 20,000").click()
    expect(odds.locator(".progress")).to_be_visible()
    expect(odds).to_contain_text("20,000 hands")
    click(race, "100 rounds", "100 rounds each")
    click(race, "1,000 rounds", "1,100 rounds each")


def test_errors_and_endless_loops_show_the_students_line(lab):
    output = panel(lab, "faulty")
    click(output, "Deal a card", "return self.cardz.pop(0)")
    expect(output.get_by_role("alert")).to_contain_text("AttributeError")
    click(output, "Shuffle", "endless loop")
    click(output, "New deck", "A new deck")
    expect(output.get_by_role("alert")).to_have_count(0)


def test_chart_text_follows_the_theme(lab):
    label = panel(lab, "dealer_odds").locator("svg text").first
    for theme, is_bright in (("dark", True), ("light", False)):
        lab.theme(theme)
        red = re.search(r"\d+", label.evaluate("text => getComputedStyle(text).fill"))[0]
        assert (int(red) > 128) == is_bright
