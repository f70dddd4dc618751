"""Time a new practice question in real JupyterLab, or take the manual's pictures.

    python benchmarks/practice.py [--pictures docs/images]

A time runs from the click on "Next question" to the first frame that shows the question. The
student has reached every lesson, and has 2,000 stored answers. Every skill is asked once a round.
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from widgets import TIME_A_CLICK, chromium, open_lab

from cardkit import questions
from cardkit.study.store import NAME

ROUNDS, STORED = 3, 2000
# One long round that takes the skills in turn, after the usual choice has been made.
EVERY_SKILL = """import itertools, cardkit
from cardkit.study import rounds, schedule
turns, choose = itertools.cycle(cardkit.questions.skills()), schedule.next_skill
rounds.QUESTIONS, schedule.next_skill = 999, lambda *facts: choose(*facts) and next(turns)
cardkit.practice()"""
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
            times = sorted(next_question(lab) for _ in range(ROUNDS * len(skills)))
    middle, over = statistics.median(times), sum(each > 100 for each in times)
    print(f"{len(times)} questions: median {middle:.0f} ms, slowest {times[-1]:.0f} ms")
    print(f"{over} took more than 100 ms")


def next_question(lab: Any) -> float:
    lab.output(0).get_by_role("button", name="I don't know").click()
    button = lab.output(0).get_by_role("button", name="Next question")
    button.wait_for()
    lab.page.wait_for_timeout(150)
    return button.evaluate(TIME_A_CLICK)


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
