"""An instructor's own nbgrader assignment builds and grades, and never scores below stock."""

import random
import shutil
from dataclasses import replace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from cardlab.authoring.masters import compile_lab
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.grading.engine import Grader
from cardlab.grading.prove import prove
from cardlab.settings import Grading, Settings
from courses import ROOT, cell, hidden, solution
from stock import nbgrader, scores
from untidy import Sample, doubts, failures

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
ANSWER = cell("answer", "answer", solution("words = ['a', 'b']"))
TEST = cell("test", "sorted", "assert words == ['a', 'b']", 1)


@pytest.fixture
def assignment(tmp_path, monkeypatch):
    """Makes a course with one notebook of these cells, and gives its grader."""
    monkeypatch.chdir(tmp_path)

    def make(*cells, settings=""):
        (tmp_path / "source" / "hw").mkdir(parents=True, exist_ok=True)
        nbformat.write(new_notebook(cells=list(cells), metadata=KERNEL), "source/hw/one.ipynb")
        (tmp_path / "course.toml").write_text(settings)
        course = Course.find(tmp_path)
        return Grader.of(course, compile_lab(course, "hw"), jobs=1)

    return make


def test_an_answer_may_go_on_in_the_next_cell(assignment):
    with assignment(ANSWER, TEST) as grader:
        for more, earned in {
            "words.sort()": 1,
            "words[0], words[1] = 'a', 'b'": 1,
            "words = sorted(words)": 1,
            "sorted(words)": 0,
        }.items():
            sample = Sample(grader.lab).set("answer", "words = ['b', 'a']").add("answer", more)
            assert grader.grade("sample", sample.hand_in()).score == earned, more


def test_a_plain_cell_is_the_students_to_change(assignment):
    own = new_code_cell("number = 1  # put your own here", id="own")
    double = cell("answer", "answer", solution("double = 2"))
    with assignment(own, double, cell("test", "twice", "assert double == 2 * number", 1)) as grader:
        for answer, earned in {"double = 14": 1, "double = 15": 0}.items():
            sample = Sample(grader.lab).set("answer", answer)
            sample.cells("answer")[0]["source"] = "number = 7"
            assert grader.grade("sample", sample.hand_in()).score == earned


@pytest.mark.parametrize(
    ("answer", "test"),
    [
        ("%%capture said\n" + solution("print('hi')"), "assert said.stdout == 'hi\\n'"),
        (solution("def f(): return 7"), "assert f() == 7\nf();  # not a score"),
        (solution("6 * 7"), "assert _ == 42"),
        (
            solution(
                "import shutil\nopen('a', 'w').close()\nshutil.copy2(shutil.copy('a', 'b'), 'c')"
            ),
            "open('c').close()",
        ),
        (solution("async def f(): return 7"), "assert await f() == 7"),
        (
            solution("import time\ndef wait(): time.sleep(0.05)"),
            "start = time.time()\nwait()\nassert time.time() - start >= 0.05",
        ),
    ],
    ids=["capture", "semicolon", "underscore", "copy", "await", "sleep"],
)
def test_cells_mean_what_they_mean_in_ipython(assignment, answer, test):
    with assignment(cell("answer", "answer", answer), cell("test", "test", test, 1)) as grader:
        assert prove(grader, untouched=True) == []


def test_a_slow_cell_gets_several_times_the_solutions_time(assignment):
    busy = "import time\nwhile time.thread_time() < 0.4: pass\nready = True"
    test = cell("test", "sorted", "assert ready and words", 1)
    limit = "[limits]\ncell_seconds = 0.1"
    with assignment(cell("given", "slow", busy), ANSWER, test, settings=limit) as grader:
        assert prove(grader, untouched=True) == []


@pytest.mark.parametrize(
    ("given", "setting"),
    [
        ("import subprocess\nready = subprocess.run(['true'])", "sandbox = false"),
        ("ready = !true", "sandbox = false"),
        ("import os\nos.system('touch ready')", "sandbox = false"),
        ("ready = bytes(900 * 2**20)", "memory_mb"),
        ("print('x' * 2_000_000); ready = None", "output_kb"),
    ],
)
def test_a_limit_or_a_refusal_is_named_with_its_setting(assignment, given, setting):
    test = cell("test", "sorted", "assert words and (ready or open('ready'))", 1)
    grader = assignment(cell("given", "setup", given), ANSWER, test)
    with grader, pytest.raises(CardlabError, match=setting):
        prove(grader)


def test_a_lab_may_have_its_own_limits(assignment):
    test = cell("test", "sorted", "assert words and bytes(500 * 2**20)", 1)
    with assignment(ANSWER, test, settings="[labs.hw]\nlimits = { memory_mb = 700 }") as grader:
        assert prove(grader) == []


@pytest.mark.parametrize(
    ("test", "warning"),
    [("assert True", "untouched release earns"), ("len(words) / 4", "only part of the points")],
)
def test_a_weak_test_is_a_warning_and_strict_refuses_it(
    assignment, cardlab, tmp_path, test, warning
):
    with assignment(ANSWER, cell("test", "weak", test, 1)):
        refused = cardlab("build", "--strict")
        assert (refused.exit_code, (tmp_path / "release").exists()) == (1, False)
        built = cardlab("build")
    assert built.exit_code == 0 and warning in built.output and warning in refused.output
    assert cardlab("build", "--check", "--strict").exit_code == 1


def test_a_bug_that_students_are_asked_to_fix_is_not_fixed_for_them(assignment):
    test = cell("test", "works", "assert one() == 1", 1)
    with assignment(ANSWER, test) as grader:
        lab = grader.lab
    master = lab.masters[0]
    faulty = replace(
        master.cells[0], released="def one()\n    return 1", solution="def one(): return 1"
    )
    lab = replace(lab, masters=(replace(master, cells=(faulty, master.cells[1])),))
    with Grader(lab, Settings(grading=Grading(slip_percent=20)), {}, ROOT, jobs=1) as grader:
        for answer, earned in {
            "def one()\n    return 1  # tried": 0,
            "def one():\n  return (1": 0.8,
        }.items():
            assert (
                grader.grade("sample", Sample(lab).set("answer", answer).hand_in()).score == earned
            )


def test_an_old_schema_points_to_nbgrader_update(assignment):
    old = cell("answer", "answer", solution("x = 1"))
    old.metadata.nbgrader["schema_version"] = 1
    with pytest.raises(CardlabError, match="nbgrader update"):
        assignment(old)


def test_prose_and_transcripts_in_code_cells_cost_nothing(assignment):
    transcript = "Hit or stand?\n" * 3000
    with assignment(ANSWER, TEST) as grader:
        sample = Sample(grader.lab).add("answer", transcript).add("answer", "%pwd\n" * 30)
        result = grader.grade("sample", sample.hand_in())
    assert (result.score, doubts(result), failures(result)) == (1, "", [])


CELLS = [
    "words = ['b', 'a']",
    "words = ['a', 'b']",
    "words.sort()",
    "words.reverse()",
    "words.append('c')",
    "def shout(word): return word.upper()",
    "def shout(word): return word",
    "shout = str.upper",
    "table = {}",
    "table['b'] = 2",
    "len = 3",
    "1 / 0",
    "words(",
    "print(words);",
]


@pytest.mark.full
def test_no_undamaged_hand_in_scores_below_stock(assignment, cardlab, tmp_path):
    students = 40
    cells = [
        cell("answer", "words", solution("words = ['a', 'b']\ntable = {'b': 2}")),
        TEST,
        cell("answer", "shout", solution(CELLS[5])),
        cell("test", "loud", "assert shout('a') == 'A'", 2),
        cell("test", "later", hidden("More", "assert shout(words[0]) == 'A' and table['b']"), 4),
    ]
    chance = random.Random(students)
    with assignment(*cells, settings="[grading]\nslip_percent = 100") as grader:
        for number in range(students):
            sample = Sample(grader.lab).set("words", chance.choice(CELLS[:2]) + "\ntable = {}")
            sample.set("shout", chance.choice(CELLS[5:8]))
            for _ in range(chance.randint(2, 8)):
                near = chance.choice(["words", "sorted", "shout", "loud", "later"])
                sample.add(near, chance.choice(CELLS), chance.choice(["above", "below"]))
            for index, made in enumerate(sample.cells("words")):
                made.setdefault("id", f"added-{index}")
            sample.write(tmp_path / "submitted" / f"sample{number}" / "hw")
    cardlab("grade", "hw")
    ours = totals(tmp_path)
    (tmp_path / "gradebook.db").unlink()
    shutil.rmtree(tmp_path / "autograded")
    nbgrader("generate_assignment", "hw")
    nbgrader("autograde", "hw")
    stock = totals(tmp_path)
    assert len(stock) == students and any(stock.values())
    assert {name: score for name, score in stock.items() if ours[name] < score} == {}


def totals(root):
    found = {}
    for (student, _, _), (score, _) in scores(root, "hw").items():
        found[student] = found.get(student, 0) + score
    return found
