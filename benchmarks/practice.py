"""Time a new practice question in real JupyterLab, or take the manual's pictures.

    python benchmarks/practice.py [--pictures docs/images]

A time runs from the click on a button until the frame with its result has been painted. The student
has reached every lesson, and has 2,000 stored answers. The skills take turns. Most questions are
made while the answer before them is marked, so that click is timed too.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from widgets import TIME_A_CLICK, chromium, open_lab

from cardkit import questions
from cardkit.study.rounds import QUESTIONS
from cardkit.study.store import NAME

ROUNDS, STORED = 12, 2000
# The skills are taken in turn, after the usual choice has been made.
EVERY_SKILL = """import itertools, cardkit
from cardkit.study import schedule
turns, choose = itertools.cycle(cardkit.questions.skills()), schedule.next_skill
schedule.next_skill = lambda *facts: choose(*facts) and next(turns)
cardkit.skills()"""
PICTURED = """import secrets, cardkit
from cardkit.study.rounds import Practice
secrets.token_hex = lambda _: "1"
sheet = Practice(skill="shared_lists"); sheet.reset(); sheet._ask(sheet.skill, "predict")
sheet.show()"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="take pictures into this folder instead")
    pictures = parser.parse_args().pictures
    skills = list(questions.skills())
    tried = skills[:18] if pictures else skills
    answers = [
        {"skill": tried[n % len(tried)], "right": n % 7 > 0, "when": int(time.time()) - STORED + n}
        for n in range(STORED)
    ]
    sources = [PICTURED, "cardkit.skills()"] if pictures else [EVERY_SKILL]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        records = [{"reached": list(range(12))}, *answers]
        (folder / NAME).write_text("\n".join(map(json.dumps, records)))
        (folder / "lessons").mkdir()
        for lesson in Path(__file__).parents[1].glob("lessons/*.ipynb"):
            (folder / "lessons" / lesson.name).write_bytes(lesson.read_bytes())
        nbformat.write(new_notebook(cells=list(map(new_code_cell, sources))), folder / "p.ipynb")
        with chromium() as browser, open_lab(folder, browser, scale=1.5 if pictures else 1) as lab:
            lab.open("p.ipynb")
            lab.run_all()
            if pictures:
                take_pictures(lab, pictures)
                return
            times = time_rounds(lab, skills)
    print(f"{'button':<20}{'clicks':>7}{'median ms':>11}{'slowest ms':>12}{'over 100 ms':>13}")
    for name, each in times.items():
        middle, over = statistics.median(each), sum(one > 100 for one in each)
        print(f"{name:<20}{len(each):>7}{middle:>11.0f}{max(each):>12.0f}{over:>13}")


def time_rounds(lab: Any, skills: list[str]) -> dict[str, list[float]]:
    """Milliseconds, by button."""
    times, form = defaultdict(list), lab.output(0).locator("form")

    def click(name: str, action: str, leads_to: str = "check") -> None:
        button = form.locator(f'button[value="{action}"]')
        button.wait_for()
        lab.page.wait_for_timeout(150)
        times[name].append(button.evaluate(TIME_A_CLICK))
        assert form.locator(f'button[value="{leads_to}"]').is_visible(), name

    for _ in range(ROUNDS):
        click("New round", "round")
        for number in range(1, QUESTIONS + 1):
            click("I don't know", "reveal", leads_to="next")
            if number == 1:
                click("Another like this", "another")
                click("I don't know", "reveal", leads_to="next")
            if number < QUESTIONS:
                click("Next question", "next")
        click("Finish the round", "next", leads_to="round")
    for skill in skills:
        click("a skill's name", f"skill {skill}")
        click("My skills", "skills", leads_to="question")
    return times


def take_pictures(lab: Any, folder: Path) -> None:
    question = questions.make("shared_lists", "1", "predict")
    lab.output(0).locator("textarea").fill(question.wrong[0].answer)
    lab.output(0).get_by_role("button", name="Check").click()
    lab.output(0).locator(".verdict").wait_for()
    for cell, name in enumerate(["practice", "skills"]):
        lab.page.evaluate("document.activeElement.blur()")
        lab.output(cell).locator(".cardkit-panel").screenshot(path=folder / f"{name}.png")


if __name__ == "__main__":
    main()
