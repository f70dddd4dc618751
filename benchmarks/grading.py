"""Times `cardlab grade` against stock nbgrader on the same hand-ins, and checks that they agree.

Every timed run starts from a new course folder. Stock nbgrader takes most of the time: use
--students for a smaller class, or --only to run some of the parts.
"""

import argparse
import ast
import os
import random
import resource
import sqlite3
import subprocess
import sysconfig
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from cardlab import files
from cardlab.audit.specimens import read_specimens
from cardlab.authoring import notebooks
from cardlab.authoring.masters import compile_lab
from cardlab.course import Course, init, template
from cardlab.grading.engine import cores

LAB = "lab1_cards"
RIGHT_SHARE = 0.4
ENVIRONMENT = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
MASTER = compile_lab(Course.find(template()), LAB)


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor: float
    megabytes: float

    def __str__(self) -> str:
        return (
            f"{self.seconds:.2f} s ({self.processor:.1f} s of processor, {self.megabytes:.0f} MB)"
        )


def timed(root: Path, *command: str) -> Cost:
    """Run a command. Its memory is the peak of the summed resident sizes of all its processes."""
    used, start, peak = _processor(), time.perf_counter(), 0
    with open(root / "log.txt", "ab") as log:
        process = psutil.Popen(command, cwd=root, env=ENVIRONMENT, stdout=log, stderr=log)
    while True:
        with suppress(psutil.TimeoutExpired):
            status = process.wait(0.25)
            break
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
    if status:
        raise subprocess.SubprocessError((root / "log.txt").read_text()[-2000:])
    return Cost(time.perf_counter() - start, _processor() - used, peak / 2**20)


def _processor() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def course_of(root: Path, students: int) -> Path:
    """A course with a seeded class of right and wrong specimens, no two files alike."""
    init(root)
    specimens, draw = read_specimens(root, MASTER), random.Random(1)
    right = list(specimens.right.values())
    wrong = [notebooks.solution(MASTER) | {m.cell: m.source} for m in specimens.mistakes.values()]
    for number in range(students):
        answers = draw.choice(right if draw.random() < RIGHT_SHARE else wrong)
        own = {name: f"{text}\n# sample {number}" for name, text in answers.items()}
        hand_in(root, f"sample{number:04}", notebooks.solution(MASTER) | own)
    return root


def hand_in(root: Path, student: str, answers: dict[str, str]) -> None:
    files.write_folder(root / "submitted" / student / LAB, notebooks.filled_in(MASTER, answers))


def scores(root: Path) -> dict[tuple[str, str, str], float]:
    query = """SELECT a.student_id, m.name, c.name, g.auto_score FROM grade g
        JOIN base_cell c ON c.id = g.cell_id JOIN notebook m ON m.id = c.notebook_id
        JOIN submitted_notebook n ON n.id = g.notebook_id
        JOIN submitted_assignment a ON a.id = n.assignment_id"""
    with closing(sqlite3.connect(root / "gradebook.db")) as db:
        return {row[:3]: row[3] for row in db.execute(query)}


def grade(root: Path, *options: str) -> Cost:
    return timed(root, "cardlab", "grade", LAB, "--require-sandbox", *options)


def against_stock(folder: Path, students: int) -> None:
    ours = grade(course_of(folder / "ours", students))
    print(f"cardlab grade, {students} students: {ours}")
    stock = course_of(folder / "stock", students)
    timed(stock, "nbgrader", "generate_assignment", LAB)
    costs = [timed(stock, "nbgrader", step, LAB) for step in ("autograde", "generate_feedback")]
    print(f"nbgrader autograde: {costs[0]}\nnbgrader generate_feedback: {costs[1]}")
    print(f"cardlab is {sum(cost.seconds for cost in costs) / ours.seconds:.1f} times as fast")
    strict = course_of(folder / "strict", students)
    (strict / "course.toml").write_text("[grading]\ncarry_forward = false")
    grade(strict)
    if different := scores(strict).items() ^ scores(stock).items():
        raise SystemExit(f"The scores differ: {sorted(different, key=str)[:20]}")
    print(f"With carry_forward off, all {len(scores(stock))} cell scores agree")


def scaling(folder: Path, students: int) -> None:
    small = grade(course_of(folder / "small", students))
    large = grade(root := course_of(folder / "large", students * 10))
    print(f"{students} students: {small}\n{students * 10} students: {large}")
    print(f"Ten times the class takes {large.seconds / small.seconds:.1f} times as long")
    print(f"Again, with nothing changed: {grade(root)}")
    print(f"One of them regraded: {grade(root, '--student', 'sample0001', '--force')}")
    size = sum(p.stat().st_size for p in root.rglob("*") if "submitted" not in p.parts)
    print(f"The course folder without submitted/: {size / 2**20:.0f} MB")
    slowest = max(timed(root, "cardlab", "--help").seconds for _ in range(5))
    print(f"cardlab --help, the slowest of five: {slowest:.2f} s")


def endless(folder: Path, students: int) -> None:
    root = course_of(folder / "endless", 0)
    timed(root, "cardlab", "build", LAB)
    for spared in ("", "__init__"):
        answers = {}
        for cell in (cell for master in MASTER.masters for cell in master.having("answer")):
            tree = ast.parse(cell.solution)
            for node in ast.walk(tree):
                if isinstance(node, ast.FunctionDef) and node.name != spared:
                    node.body = ast.parse("while True: pass").body
            answers[cell.name] = ast.unparse(tree)
        hand_in(root, "sample", answers)
        print(f"Every method loops{spared and ' but ' + spared}: {grade(root, '--jobs', '1')}")


if __name__ == "__main__":
    parts = {"stock": against_stock, "scaling": scaling, "endless": endless}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    print(f"{LAB} on {cores()} cores")
    for part in options.only:
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch), options.students)
