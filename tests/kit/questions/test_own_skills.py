"""An instructor's own skill: the documented example, its mistakes, and its way to students."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from cardkit.questions import SkillError, make, mark, skills
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.publishing.handout import write_handout
from cardlab.publishing.site.build import write_site
from courses import ROOT
from kernels import LESSONS, read, said
from published import plain_server, visit

MANUAL = (ROOT / "docs" / "questions.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```python\n(from cardkit.*?)```", MANUAL, re.DOTALL)[1]


def add(root, text=EXAMPLE, name="slices.py"):
    (root / "lessons" / "skills").mkdir(parents=True, exist_ok=True)
    (root / "lessons" / "skills" / name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize("folder", ["", "lessons", "lab1", "release/lab1"])
def test_the_documented_example_is_found_from_any_notebook(tmp_path, monkeypatch, folder):
    add(tmp_path)
    (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(tmp_path / folder)
    question = make("slices", "a seed")
    assert (question.skill, question.lesson) == ("slices", 2)
    assert mark(question, question.answer).right
    assert [mark(question, w.answer).why for w in question.wrong] == [w.why for w in question.wrong]


def test_an_edit_counts_at_once_and_other_courses_are_left_alone(tmp_path):
    add(tmp_path, "\ufeff" + EXAMPLE.replace("\n", "\r\n"))
    assert "slices" in skills(tmp_path) and "slices" not in skills(ROOT)
    add(tmp_path, EXAMPLE.replace('"slices"', '"cuts"'))
    assert set(skills(tmp_path)) - set(skills(ROOT)) == {"cuts"}


def test_it_reaches_a_student_in_the_handout(tiny, tmp_path):
    add(tiny)
    course = Course.find(tiny)
    write_handout(course, [], tmp_path / "given.zip")
    shutil.unpack_archive(tmp_path / "given.zip", tmp_path / "student")
    program = "import cardkit.questions as q; print(q.__file__); print(q.make('slices', 1).code)"
    folder = tmp_path / "student" / "given" / course.labs[0]
    said = subprocess.check_output([sys.executable, "-c", program], cwd=folder, text=True)
    assert said == f"{folder}/cardkit/questions/__init__.py\n{make('slices', 1).code}\n"


ON_THE_SITE = """
import hashlib
from cardkit.questions import mark, skills

made = [skill.make("site", form) for skill in skills().values() for form in skill.forms]
tests = (skills()["tests"].make(seed, "write") for seed in range(99))
made.append(next(q for q in tests if "pytest" in q.code))
print("slices" in skills(), all(mark(q, q.answer).right for q in made))
print(hashlib.sha256(repr(made).encode()).hexdigest())
"""


@pytest.mark.full
def test_on_the_site_it_is_there_and_every_skill_asks_the_same(tiny, tmp_path, browser, capsys):
    add(tiny)
    cells = [nbformat.v4.new_markdown_cell("# Ask"), nbformat.v4.new_code_cell(ON_THE_SITE)]
    kernel = read(LESSONS[0]).metadata
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), "lessons/01_ask.ipynb")
    write_site(Course.find(tiny), [], tmp_path / "served" / "site")
    with plain_server(tmp_path / "served") as address, visit(browser, f"{address}/site") as student:
        student.enter("lessons/01_ask.ipynb")
        there = said(student.run_to_the_end().cells[1])
    capsys.readouterr()
    exec(ON_THE_SITE, {})
    assert there.split() == capsys.readouterr().out.split()
    assert there.startswith("True True")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def middle(dice):", "def middle(dice)", r"slices.py: SyntaxError.*line \d"),
        ('"slices"', '"aliases"', "slices.py: another skill has the id 'aliases'"),
        ('"slices"', '"My slices"', r"slices.py, line 3: .*small letters"),
        ("lessons=[2]", "lessons=2", r"slices.py, line 3: .*such as lessons=\[2\]"),
        ('asks("predict")', 'asks("guess")', "one of 'predict', 'diagram'"),
        ('@skill.asks("predict")', "", "slices.py needs"),
        ("return predict", "predict", "middle in the skill slices must return a predict question"),
        ("dice.numbers", "dice.number", "middle in the skill slices raised AttributeError"),
        ("print(rolls", "print((rolls", "middle in the skill slices raised SyntaxError"),
        ("print(rolls", "len(rolls", "no usable question in 100 tries: the code must"),
    ],
)
def test_a_mistake_in_it_is_named_and_no_handout_is_written(tiny, tmp_path, old, new, message):
    assert old in EXAMPLE
    add(tiny, EXAMPLE.replace(old, new))
    with pytest.raises(CardlabError, match=message):
        write_handout(Course.find(tiny), [], tmp_path / "given.zip")
    assert not (tmp_path / "given.zip").exists()


def test_an_unknown_skill_is_answered_with_the_list():
    with pytest.raises(SkillError, match="no skill 'alias'. Choose from: .*aliases"):
        make("alias", 1)
