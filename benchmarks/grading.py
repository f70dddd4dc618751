"""Times `cardlab grade` against stock nbgrader on the same hand-ins, and checks that they agree.

Every timed run starts from a new, built course. Stock nbgrader is slow, so it gets only
--stock-students, and its time is scaled to the class. Use --only to run some of the parts.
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
from functools import cache, partial
from itertools import count
from pathlib import Path

import nbformat
import psutil

from cardlab import files
from cardlab.audit.specimens import answer_cells, read_specimens
from cardlab.authoring import notebooks
from cardlab.authoring.masters import compile_lab
from cardlab.course import Course, init, template
from cardlab.grading.engine import cores
from cardlab.model import Lab

LAB = "lab1_cards"
SCRATCH = ("print(Card(5, 0))", "deck = Deck()\nprint(len(deck))", "SEEN = []", "Card(99, 0)")
ENVIRONMENT = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor: float
    megabytes: float
    main: float  # the processor time of the command's own process

    def __str__(self) -> str:
        work = f"{self.processor:.1f} s of processor, {self.main / self.processor:.1%} of it in the"
        return f"{self.seconds:.2f} s ({work} main process, {self.megabytes:.0f} MB)"


def timed(root: Path, *command: str) -> Cost:
    """Run a command. Its memory is the peak for all its processes; a shared page counts once."""
    used, start, peak = _processor(), time.perf_counter(), 0
    with open(root / "log.txt", "ab") as log:
        process = psutil.Popen(command, cwd=root, env=ENVIRONMENT, stdout=log, stderr=log)
    for tick in count():
        if process.status() == psutil.STATUS_ZOMBIE:
            break
        time.sleep(0.01)
        with suppress(psutil.Error):  # seldom, as looking takes a core from the command
            family = [] if tick % 100 != 25 else [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
    own, status = sum(process.cpu_times()[:2]), process.wait()
    if status:
        raise subprocess.SubprocessError((root / "log.txt").read_text()[-2000:])
    return Cost(time.perf_counter() - start, _processor() - used, peak / 2**20, own)


def _processor() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@cache
def master(lab: str) -> Lab:
    return compile_lab(Course.find(template()), lab)


def course_of(root: Path, students: int, lab: str = LAB, untidy: bool = False) -> Path:
    """A built course with a class of right answers in several styles, no two hand-ins alike.

    In an untidy class, a third have scratch cells and a fifth a slip.
    """
    init(root)
    timed(root, "cardlab", "build", lab)
    right, draw = list(read_specimens(root, master(lab)).right.values()), random.Random(1)
    for number in range(students):
        own = {name: f"{text}\n# sample {number}" for name, text in draw.choice(right).items()}
        if untidy and number % 5 == 0:
            own = with_a_slip(own, draw)
        hand_in(root, f"sample{number:04}", own, lab, scratch=untidy and number % 3 == 0)
    return root


def with_a_slip(answers: dict[str, str], draw: random.Random) -> dict[str, str]:
    slips = [("(self):", "(self)"), ("__init__", "__int__"), ("return self.", "return ")]
    name, (old, new) = draw.choice([(n, s) for n in answers for s in slips if s[0] in answers[n]])
    return answers | {name: answers[name].replace(old, new, 1)}


def hand_in(
    root: Path, student: str, answers: dict[str, str], lab: str = LAB, scratch: bool = False
) -> None:
    answers = notebooks.solution(master(lab)) | answers
    for name, data in notebooks.filled_in(master(lab), answers).items():
        if scratch:
            notebook = nbformat.reads(data.decode(), 4)
            last = max(
                i
                for i, cell in enumerate(notebook.cells)
                if cell.cell_type == "code" and cell.id in answers
            )
            notebook.cells[last + 1 : last + 1] = map(nbformat.v4.new_code_cell, SCRATCH)
            data = nbformat.writes(notebook).encode()
        files.write(root / "submitted" / student / lab / name, data)


def scores(root: Path) -> dict[tuple[str, str, str], float]:
    query = """SELECT a.student_id, m.name, c.name, g.auto_score FROM grade g
        JOIN base_cell c ON c.id = g.cell_id JOIN notebook m ON m.id = c.notebook_id
        JOIN submitted_notebook n ON n.id = g.notebook_id
        JOIN submitted_assignment a ON a.id = n.assignment_id"""
    with closing(sqlite3.connect(root / "gradebook.db")) as db:
        return {row[:3]: row[3] for row in db.execute(query)}


def grade(root: Path, *options: str, lab: str = LAB) -> Cost:
    return timed(root, "cardlab", "grade", lab, "--require-sandbox", *options)


def against_stock(folder: Path, students: int, timed_in_stock: int) -> None:
    """With fewer students `timed_in_stock`, its time beyond starting up is scaled to the class."""
    ours, some = grade(course_of(folder / "ours", students)), min(timed_in_stock, students)
    print(f"cardlab grade, {students} students: {ours}")
    stock, steps = course_of(folder / "stock", some), ("autograde", "generate_feedback")
    costs = [timed(stock, "nbgrader", step, LAB) for step in steps]
    print(f"{some} students in nbgrader: autograde {costs[0]}, generate_feedback {costs[1]}")
    start = sum(timed(stock, "nbgrader", step, LAB).seconds for step in steps)  # nothing to do
    whole = start + (sum(cost.seconds for cost in costs) - start) * students / some
    print(f"{whole:.0f} s for {students}: cardlab is {whole / ours.seconds:.1f} times as fast")
    if different := scores(stock).items() - scores(folder / "ours").items():
        raise SystemExit(f"The scores differ: {sorted(different, key=str)[:20]}")
    print(f"All {len(scores(stock))} cell scores agree")


def classes(folder: Path, students: int) -> None:
    print(f"An untidy class: {grade(course_of(folder / 'untidy', students, untidy=True))}")
    lab = "lab3_blackjack"
    print(f"{lab}: {grade(course_of(folder / lab, students, lab), lab=lab)}")


def weak_class(folder: Path, students: int) -> None:
    """Everybody has three to six faults."""
    right, root = grade(course_of(folder / "right", students)), course_of(folder / "weak", 0)
    weak = list(read_specimens(root, master(LAB)).weak.values())
    for number in range(students):
        answers = weak[number % len(weak)].answers
        own = {name: f"{text}\n# sample {number}" for name, text in answers.items()}
        hand_in(root, f"sample{number:04}", own)
    cost = grade(root)
    print(f"A right class: {right}\nA weak class: {cost}")
    print(f"The weak one takes {cost.seconds / right.seconds:.1f} times as long")


def one_slip(folder: Path, students: int) -> None:
    """Processor time without the start-up, which a class of one would be mostly made of."""
    root = course_of(folder / "slips", 0)
    solved, draw = notebooks.solution(master(LAB)), random.Random(1)
    code = {name: solved[name] for name in answer_cells(master(LAB))}
    hand_in(root, "first", {})
    costs = [grade(root).processor]
    for slipped in (False, True):
        for number in range(20):
            hand_in(root, f"{slipped}{number}", with_a_slip(code, draw) if slipped else {})
        costs.append((grade(root).processor - costs[0]) / 20)
    print(f"A clean hand-in: {costs[1]:.2f} s of processor; one with a slip: {costs[2]:.2f} s")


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
    for spared in ("", "__init__"):
        answers = {}
        for cell in (cell for one in master(LAB).masters for cell in one.having("answer")):
            tree = ast.parse(cell.solution)
            for node in ast.walk(tree):
                if isinstance(node, ast.FunctionDef) and node.name != spared:
                    node.body = ast.parse("while True: pass").body
            answers[cell.name] = ast.unparse(tree)
        hand_in(root, "sample", answers)
        print(f"Every method loops{spared and ' but ' + spared}: {grade(root, '--jobs', '1')}")


if __name__ == "__main__":
    parts = {
        "stock": against_stock,
        "classes": classes,
        "weak": weak_class,
        "slip": one_slip,
        "scaling": scaling,
        "endless": endless,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--stock-students", type=int, default=8, help="stock's time is scaled")
    options = parser.parse_args()
    parts["stock"] = partial(against_stock, timed_in_stock=options.stock_students)
    print(f"{LAB} on {cores()} cores")
    for part in options.only:
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch), options.students)
