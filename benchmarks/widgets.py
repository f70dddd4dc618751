"""Time clicks on the widgets in real JupyterLab, and optionally take the manual's pictures.

    python benchmarks/widgets.py [--pictures docs/images]

A time runs from the click to the first frame drawn after the widget's picture has changed.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

COURSE = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(COURSE / "tests" / "helpers"))

from browser import chromium, open_lab  # type: ignore[import-not-found]  # noqa: E402

REPEATS = 5
STEPS = "ada = [4, 2]\nbo = ada\ncy = list(ada)\nbo.append(6)\ntable = {'red': ada}"
POKER = "Card, Suit, PokerHand"
# Each widget's call, and a cycle of clicks that all change its picture.
CLICKS = {
    "card_explorer()": ["Try rank 15", "Any card"],
    "deck_explorer()": ["Shuffle", "Deal a card", "Deal 13", "New deck"],
    "shuffle_bias()": ["Shuffle 100 times", "Shuffle 10,000 times", "Start again"],
    "deal_stepper(players=6)": ["Deal a card", "Deal a round", "Deal all", "Published deal"],
    f"object_diagram({STEPS!r})": ["Next step", "Back"],
    "die()": ["Roll", "Roll 1,000", "Start again"],
    "urn()": ["Draw a ball", "Draw the rest", "Refill"],
    "trump_table()": ["Next round", "Play to the end", "New game"],
    "blackjack_table()": ["Deal", "Split", "Double", "Stand", "Start again"],
    "dealer_odds()": ["10 hands", "1,000 hands", "Start again"],
    "strategy_race()": ["100 rounds", "1,000 rounds", "Start again"],
    f"showdown({POKER})": ["Show the winner", "Deal", "Deal a close game", "Deal a rare hand"],
    f"category_odds({POKER})": ["100 hands", "10,000 hands", "Start again"],
    f"draw_race({POKER}, draw, [KeepMatches(), StandPat()])": ["1,000 games", "Start again"],
}
PICTURES = {
    "blackjack_table": ("light", ["Deal", "Split", "Double"]),
    "deal_stepper": ("light", ["Deal a round"] * 3 + ["Deal a card"]),
    "object_diagram": ("light", ["Next step"] * 5),
    "shuffle_bias": ("dark", ["Shuffle 10,000 times"] * 5),
    "dealer_odds": ("dark", ["1,000 hands"] * 3),
}
TIME_A_CLICK = """button => new Promise(done => {
    const watcher = new MutationObserver(changes => {
        if (!changes.some(change => change.target.closest('.widget-html-content'))) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    });
    watcher.observe(button.closest('.cardkit-panel'), {childList: true, subtree: true});
    const start = performance.now();
    button.click();
})"""


def click(lab: Any, name: str, label: str) -> float:
    """Click, wait until the widget has finished, and return the milliseconds to its answer."""
    output = lab.output(name)
    button = output.get_by_role("button", name=label, exact=True)
    button.scroll_into_view_if_needed()
    milliseconds = button.evaluate(TIME_A_CLICK)
    lab.page.wait_for_timeout(150)
    output.locator(".progress").wait_for(state="hidden")
    return milliseconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="take pictures into this folder instead")
    pictures = parser.parse_args().pictures
    calls = {call.partition("(")[0]: call for call in CLICKS}
    cells = [new_code_cell(f"import cardkit\ncardkit.widgets.{c}", id=n) for n, c in calls.items()]
    cells.insert(0, new_code_cell("from solutions.lab4_poker.poker import *"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(COURSE / "solutions", folder / "solutions")
        nbformat.write(new_notebook(cells=cells), folder / "widgets.ipynb")
        with chromium() as browser, open_lab(folder, browser, scale=1.5 if pictures else 1) as lab:
            lab.open("widgets.ipynb")
            lab.run_all()
            lab.output("blackjack_table").get_by_label("Next deck").select_option("A pair to split")
            if pictures:
                take_pictures(lab, pictures)
                return
            print(f"{'widget':<18}{'clicks':>7}{'median ms':>11}{'slowest ms':>12}")
            for name, call in calls.items():
                times = [click(lab, name, label) for label in CLICKS[call] * REPEATS]
                median = statistics.median(times)
                print(f"{name:<18}{len(times):>7}{median:>11.0f}{max(times):>12.0f}")


def take_pictures(lab: Any, folder: Path) -> None:
    for name, (theme, labels) in PICTURES.items():
        lab.theme(theme)
        for label in labels:
            click(lab, name, label)
        lab.page.evaluate("document.activeElement.blur()")
        path = folder / f"{name.replace('_', '-')}.png"
        lab.output(name).locator(".cardkit-panel").screenshot(path=path)


if __name__ == "__main__":
    main()
