"""A lab that has nothing to do with cards, with plain asserts, and a class that handed it in."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_notebook

from cardlab.commands.grade import grade_lab
from cardlab.commands.interview import write_interviews
from cardlab.course import Course
from courses import ROOT, cell, hand_in, hidden, solution
from shop import ANSWERS, CHECKS, HIDDEN, SOLUTION, fix_secret


@pytest.fixture(scope="session")
def graded_shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    cells = [cell("answer", "till", solution(SOLUTION))]
    cells += [cell("test", f"check_{n}", source, 1) for n, source in enumerate(CHECKS)]
    cells.append(cell("test", "large", hidden("A large sale", HIDDEN), 2))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    (root / "source/shop").mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells, metadata=kernel), root / "source/shop/till.ipynb")
    shutil.copy(ROOT / "nbgrader_config.py", root)
    settings = "[grading]\nslip_percent = 20\n[labs.shop]\ninterview_points = 6\n"
    (root / "course.toml").write_text(settings)
    fix_secret(root)
    for student, answer in ANSWERS.items():
        hand_in(root, student, {"till": answer} if answer else {}, "shop")
    grade_lab(Course.find(root), "shop", jobs=1)
    write_interviews(Course.find(root), "shop", root / "talks", jobs=1)
    return root


@pytest.fixture
def shop(graded_shop, tmp_path, monkeypatch):
    """A copy of that course, with its sheets in talks/, which is the working folder."""
    root = shutil.copytree(graded_shop, tmp_path / "shop")
    monkeypatch.chdir(root)
    return root
