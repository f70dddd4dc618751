"""A small plain nbgrader assignment that has nothing to do with cards, and ways to hand it in."""

import json
import shutil
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cardlab.authoring.masters import compile_lab
from cardlab.authoring.notebooks import filled_in
from cardlab.course import Course
from cardlab.gradebook.update import refresh

ROOT = Path(__file__).resolve().parents[2]
LAB = "weather"
RIGHT = "def fahrenheit(celsius):\n    return celsius * 9 / 5 + 32"
WRONG = "def fahrenheit(celsius):\n    return celsius + 32"  # right at zero only
WARMEST = "def warmest(readings):\n    return fahrenheit(max(readings))"
SOLVED = {"fahrenheit": RIGHT, "warmest": WARMEST, "why": "The scales start at different places."}
SECRET = "secret_reading"  # stands only in hidden tests


@cache
def real_lab(name):
    """One of the course's own labs, compiled once for all tests."""
    return compile_lab(Course.find(ROOT), name)


def cell(kind, name, source, points=0):
    made = (new_markdown_cell if kind == "written" else new_code_cell)(source, id=name)
    made.metadata.nbgrader = {
        "grade_id": name,
        "grade": kind in ("test", "written"),
        "solution": kind in ("answer", "written"),
        "locked": kind in ("test", "given"),
        "task": False,
        "schema_version": 3,
    } | ({"points": points} if kind in ("test", "written") else {})
    return made


def solution(source):
    return f"### BEGIN SOLUTION\n{source}\n### END SOLUTION"


def hidden(title, source):
    return f"# {title}\n### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"


def make_tiny(root):
    """Ten points: freezing 1, boiling 3, why 2 (written), and in a second notebook hottest 4."""
    boiling = f"{SECRET} = 100\nassert fahrenheit({SECRET}) == 212, 'Water boils at 212 F.'"
    hottest = (
        '@cardkit.check("The warmest reading is converted", hint="Convert the largest.")\n'
        f"def _(t):\n    {SECRET} = [5, 20, 10]\n    t.equal(f'warmest({{{SECRET}}})', 68)"
    )
    notebooks = {
        "1_convert": [
            new_markdown_cell("# Temperatures\nWrite `fahrenheit(celsius)`.", id="intro"),
            cell("given", "tools", "from math import isclose"),
            cell("answer", "fahrenheit", solution(RIGHT)),
            cell("test", "freezing", "# Water freezes\nassert isclose(fahrenheit(0), 32)", 1),
            cell("test", "boiling", hidden("Water boils", boiling), 3),
            new_markdown_cell("Why is 32 added?", id="question"),
            cell("written", "why", solution("The zeros differ.\n\n**Marking guide** 2 if so."), 2),
        ],
        "2_warmest": [
            cell(
                "given",
                "setup",
                'import cardkit\ncardkit.load_earlier({"1_convert": ["fahrenheit"]})',
            ),
            cell("answer", "warmest", solution(WARMEST)),
            cell("test", "hottest", hidden("The warmest reading", hottest), 4),
        ],
    }
    (root / "source" / LAB).mkdir(parents=True)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    for name, cells in notebooks.items():
        path = root / "source" / LAB / f"{name}.ipynb"
        nbformat.write(new_notebook(cells=cells, metadata=kernel), path)
    for name in ("course.toml", "nbgrader_config.py"):
        shutil.copy(ROOT / name, root)


def hand_in(root, student, answers=SOLVED, lab=LAB):
    """File the released notebooks, with these answers, under submitted/. Returns the folder."""
    folder = root / "submitted" / student / lab
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in filled_in(compile_lab(Course.find(root), lab), answers).items():
        (folder / name).write_bytes(data)
    return folder


def edit(path, change):
    """Call `change` on the list of a notebook file's cells, and save it."""
    notebook = json.loads(path.read_bytes())
    change(notebook["cells"])
    path.write_text(json.dumps(notebook))


def standings(root, lab=LAB):
    return {standing.student: standing for standing in refresh(Course.find(root), lab)[1]}


def mark_by_hand(root, student, name, score, comment=None):
    """Do to the gradebook what Formgrader does."""
    rows = """cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN (
        SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a ON a.id = n.assignment_id
        WHERE student_id = ?)"""
    with closing(sqlite3.connect(root / "gradebook.db")) as db, db:
        grade = f"UPDATE grade SET manual_score = ?, needs_manual_grade = 0 WHERE {rows}"
        db.execute(grade, [score, name, student])
        db.execute(f"UPDATE comment SET manual_comment = ? WHERE {rows}", [comment, name, student])
