"""Times `cardlab mark` in Chromium: from Enter until the next answer is drawn.

The class is lab 1's solution with other written answers, graded once and recorded for each
student. Making it takes minutes: name a --folder to keep it for the next run.
"""

import argparse
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import psutil

from cardlab import files
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course, init
from cardlab.fingerprints import fingerprint
from cardlab.gradebook.db import open_gradebook, stored_result
from cardlab.gradebook.save import record
from cardlab.gradebook.update import grade_class
from cardlab.grading.read import read_hand_in

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "helpers"))
from browser import chromium  # noqa: E402
from marked import command_serving  # noqa: E402

LAB = "lab1_cards"
READING = 500  # milliseconds spent on each answer: far less than any person needs
SAVE = """() => new Promise((done) => {
    const start = performance.now();
    const drawn = () => requestAnimationFrame(() => done(performance.now() - start));
    new MutationObserver((_, observer) => (observer.disconnect(), drawn()))
        .observe(document.querySelector("#answer"), { childList: true });
    document.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
})"""


def make_class(root: Path, students: int) -> None:
    course = init(root)
    lab = grade_class(course, LAB, [], lambda *_: None)
    solved = solution(lab)
    written = [cell.name for master in lab.masters for cell in master.having("manual")]
    for number in range(students):
        student = f"s{number}"
        own = {name: f"Answer {number}. {solved[name][:600]}".strip() for name in written}
        files.write_folder(course.folder("submitted", student, LAB), filled_in(lab, solved | own))
        if not number:
            grade_class(course, LAB, [student], lambda *_: None, jobs=1)
            continue
        hand_in = read_hand_in(course, LAB, student)
        with open_gradebook(course, backup=False) as db:
            first = stored_result(db, LAB, "s0")[0]
            notebooks = tuple(
                replace(n, answers={name: own.get(name, text) for name, text in n.answers.items()})
                for n in first.notebooks
            )
            marks = {
                "fingerprint": fingerprint(lab, course.settings, hand_in),
                "hand_in": hand_in.fingerprint,
            }
            record(db, course, lab, replace(first, student=student, notebooks=notebooks, **marks))


def measure(root: Path, home: Path, saves: int) -> None:
    start = time.perf_counter()
    with command_serving(root, home, "mark", LAB) as (address, token):
        started = time.perf_counter() - start
        (server,) = psutil.Process().children()
        with chromium() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(f"{address}/?token={token}")
            page.locator("#answer").wait_for()
            used, times = sum(server.cpu_times()[:2]), []
            for _ in range(saves):
                page.keyboard.press("a")
                times.append(page.evaluate(SAVE))
                page.wait_for_timeout(READING)
            used, memory = sum(server.cpu_times()[:2]) - used, server.memory_info().rss
    print(f"{len(Course.find(root).students(LAB))} students; the server started in {started:.1f} s")
    print(
        f"Enter to the next answer, {saves} times: median {statistics.median(times):.0f} ms, "
        f"95th percentile {statistics.quantiles(times, n=20)[-1]:.0f} ms, most {max(times):.0f} ms"
    )
    print(
        f"The server: {1000 * used / saves:.0f} ms of processor for each mark, "
        f"its feedback included, and {memory / 2**20:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--saves", type=int, default=100)
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = options.folder or Path(scratch, "course")
        if not (root / "course.toml").exists():
            make_class(root, options.students)
        measure(root, Path(scratch), options.saves)


if __name__ == "__main__":
    main()
