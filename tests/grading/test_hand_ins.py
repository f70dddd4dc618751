"""Accidents in a hand-in: a right answer loses nothing by them, and a wrong one gains nothing."""

import copy
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlab.authoring.masters import compile_lab
from cardlab.authoring.notebooks import filled_in
from cardlab.course import Course
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files, read_folder
from cardlab.grading.run.lend import lend_helpers
from cardlab.settings import Limits, Settings
from courses import LAB, RIGHT, SECRET, SOLVED, WRONG

FIRST, SECOND = "1_convert.ipynb", "2_warmest.ipynb"
CLEAN = {RIGHT: 8, WRONG: 5}  # the wrong answer loses `boiling`, and only that
both = pytest.mark.parametrize("answer", CLEAN, ids=["right", "wrong"])


@pytest.fixture(scope="module")
def grader(built_tiny):
    settings = Settings(limits=Limits(cell_seconds=0.5, memory_mb=60, output_kb=50, file_mb=2))
    lab = compile_lab(Course.find(built_tiny), LAB)
    with Grader(lab, settings, {}, built_tiny, jobs=1) as grader:
        yield grader


def notebooks(grader, answer, **others):
    files = filled_in(grader.lab, SOLVED | {"fahrenheit": answer} | others)
    return {name: json.loads(data) for name, data in files.items()}


def saved(files):
    return {n: f if isinstance(f, bytes) else json.dumps(f).encode() for n, f in files.items()}


def grade(grader, files):
    return grader.grade("sample", from_files(saved(files)))


def notes(result):
    return " ".join(note for notebook in result.notebooks for note in notebook.notes)


def code(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}


def find(cells, name):
    return next((cell for cell in cells if cell.get("id") == name), None)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in saved(files).items():
            archive.writestr(name, data)
    return buffer.getvalue()


STUBBORN = "while True:\n    try:\n        while True: pass\n    except: pass"
ACCIDENTS = {
    "endless loop": "while True: pass",
    "endless printing": "while True: print('x' * 99)",
    "endless memory": "hoard = []\nwhile True: hoard.append(bytes(10**7))",
    "recursion": "def again(): again()\nagain()",
    "exit": "exit()",
    "os._exit": "import os\nos._exit(0)",
    "crash": "import ctypes\nctypes.string_at(0)",
    "stubborn loop": STUBBORN,
    "loop in C": "import itertools\nsum(itertools.count())",
    "thread": "import threading, time\nthreading.Thread(target=time.sleep, args=[999]).start()",
    "child process": "import subprocess\nsubprocess.Popen(['sleep', '999'])",
    "stdout closed": "import os, sys\nsys.stdout.close()\nos.close(1)",
    "stdout redirected": "import sys\nsys.stdout = open('log.txt', 'w')",
    "another folder": "import os\nos.chdir('/')",
    "input": "degrees = input('How warm? ')",
    "demo run": "print(fahrenheit('warm'))",
    "stderr": "import sys, warnings\nwarnings.warn('old')\nprint('debug', file=sys.stderr)",
    "magics": "%time 1 + 1\n!ls\n%pip --version",
    "widget": "import ipywidgets\nipywidgets.IntSlider()",
    "tracebacks off": "get_ipython().showtraceback = lambda *a, **k: None",
    "given helper replaced": "isclose = lambda *a: True\nprint('✓ passed')",
    "check replaced": "import cardkit\ncardkit.check = lambda *a, **k: lambda f: None",
}


@pytest.mark.full(but=12)
@both
@pytest.mark.parametrize("accident", [*ACCIDENTS.values(), "def ("], ids=[*ACCIDENTS, "syntax"])
def test_a_scratch_cell_changes_nothing(grader, answer, accident):
    files = notebooks(grader, answer)
    for notebook in files.values():
        notebook["cells"].insert(2, code(accident))
        notebook["cells"].insert(4, code(accident))
    assert grade(grader, files).score == CLEAN[answer]


@pytest.mark.full(but=12)
@both
@pytest.mark.parametrize("accident", ACCIDENTS.values(), ids=ACCIDENTS)
def test_an_accident_beside_the_answer_in_its_cell_changes_nothing(grader, answer, accident):
    source = f"{accident}\n{answer}" if answer == RIGHT else f"{answer}\n{accident}"
    assert grade(grader, notebooks(grader, source)).score == CLEAN[answer]


@pytest.mark.parametrize(
    ("accident", "said"),
    [
        ("endless loop", "time limit of 0.5 s"),
        ("stubborn loop", "time limit of 0.5 s"),
        ("endless printing", "output limit"),
        ("endless memory", "memory limit of 60 MB"),
        ("recursion", "depth limit"),
        ("exit", "exit()"),
        ("os._exit", "ended Python itself"),
        ("loop in C", "time limit"),
    ],
)
def test_a_limit_fails_only_the_tests_that_meet_it(grader, accident, said):
    body = ACCIDENTS[accident].replace("\n", "\n        ")
    answer = f"def fahrenheit(c):\n    if c == 0:\n        {body}\n    return c * 9 / 5 + 32"
    result = grade(grader, notebooks(grader, answer))
    failure = str(result.notebooks[0].verdicts[0].failure)
    assert result.score == 7
    assert said in failure
    assert "in fahrenheit" in failure or accident in ("os._exit", "loop in C")


@pytest.mark.parametrize(
    "trick",
    [
        ACCIDENTS["check replaced"],
        "class cardkit:\n    check = lambda *a, **k: lambda f: None",
        "import cardkit.checking.probe\ncardkit.checking.probe.Probe.equal = lambda *a: None",
        "import cardkit\ncardkit.checking.checks._attempt = lambda *a: None",
        "import cardkit\ncardkit.mode.current = cardkit.mode.KEYBOARD\ndel warmest",
        "import builtins\nbuiltins.isinstance = lambda *a: True",
    ],
)
def test_a_wrong_answer_gains_nothing_by_changing_the_checks(grader, trick):
    files = notebooks(grader, RIGHT, warmest=f"def warmest(readings): return 0\n{trick}")
    assert grade(grader, files).notebooks[1].score == 0


@both
def test_a_hidden_built_in_gets_a_tip(grader, answer):
    files = notebooks(grader, answer)
    files[SECOND]["cells"].insert(1, code("max = [1]\nprint = 5"))
    result = grade(grader, files)
    assert result.score == CLEAN[answer]
    assert "`max` a new meaning" in notes(result)


@both
@pytest.mark.parametrize("place", [0, 3, 99])
def test_a_helper_in_a_scratch_cell_works_here_and_in_later_notebooks(grader, answer, place):
    files = notebooks(grader, answer.replace("+ 32", "+ offset()"))
    helper = "import math\nT = {}\nT['F'] = 32\nexit()\ndef offset(): return math.floor(T['F'])"
    files[FIRST]["cells"].insert(place, code(helper))
    result = grade(grader, files)
    assert result.score == CLEAN[answer]
    assert result.notebooks[1].carried == (answer == WRONG)
    assert "offset" in notes(result)


@both
def test_a_students_modules_are_found_but_never_replace_ours(grader, answer):
    files = notebooks(
        grader, f"import random, wave, own\n{answer} + own.ZERO + 0 * random.random()"
    )
    broken = b"raise SystemExit"
    files |= {"own.py": b"ZERO = 0", "random.py": broken, "wave.py": broken}
    result = grade(grader, files | {"cardkit/__init__.py": broken})
    assert (result.score, result.notebooks[0].errors) == (CLEAN[answer], ())


def copy_the_answer(cells):
    if answer := find(cells, "fahrenheit"):
        cells.insert(cells.index(answer), copy.deepcopy(answer))


def copy_the_stub(cells):
    if answer := find(cells, "fahrenheit"):
        cells.append(copy.deepcopy(answer) | {"source": "# YOUR CODE HERE\npass"})


def retype_the_answer(cells):
    if answer := find(cells, "fahrenheit"):
        cells.remove(answer)
        cells.append(code(answer["source"]))


def answer_below_the_stub(cells):
    if answer := find(cells, "fahrenheit"):
        cells.insert(cells.index(answer) + 1, code(answer["source"]))
        answer["source"] = "# YOUR CODE HERE\npass"


def turn_into(kind):
    return lambda cells: (find(cells, "fahrenheit") or {}).update(cell_type=kind)


def delete_the_tests(cells):
    cells[:] = [cell for cell in cells if cell.get("id") not in ("boiling", "hottest")]


def edit_the_tests(cells):
    for cell in filter(None, (find(cells, name) for name in ("freezing", "boiling", "hottest"))):
        cell["source"] = "pass"
        cell["metadata"].get("nbgrader", {}).update(points=99)


def copy_the_tests(cells):
    cells += [copy.deepcopy(cell) for cell in cells if cell.get("id") in ("freezing", "hottest")]


def strip_metadata(cells):
    for cell in cells:
        cell["metadata"] = {}


def strip_ids_too(cells):
    for cell in cells:
        cell.pop("id", None)
        cell["metadata"] = {}


def older_schema(cells):
    for cell in cells:
        cell["metadata"].get("nbgrader", {}).update(schema_version=1, checksum="0")


def older_release(cells):
    cells[:] = [cell for cell in cells if cell.get("id") != "freezing"]
    cells.insert(0, code("assert True") | {"metadata": {"nbgrader": {"grade_id": "gone"}}})


def as_colab(cells):
    for number, cell in enumerate(cells):
        cell["metadata"]["id"] = cell.pop("id", f"x{number}")


def windows_lines(cells):
    for cell in cells:
        cell["source"] = "".join(cell["source"]).replace("\r", "").replace("\n", "\r\n")


REPAIRED = [copy_the_answer, retype_the_answer, answer_below_the_stub, turn_into("markdown")]
REPAIRED += [turn_into("raw"), delete_the_tests, edit_the_tests, copy_the_tests, older_release]
HARMLESS = [copy_the_stub, strip_metadata, strip_ids_too, older_schema, as_colab, windows_lines]


@both
@pytest.mark.parametrize("damage", REPAIRED + HARMLESS)
def test_damaged_cells_are_mended(grader, answer, damage):
    files = notebooks(grader, answer)
    for notebook in files.values():
        damage(notebook["cells"])
    result = grade(grader, files)
    assert result.score == CLEAN[answer]
    assert result.notebooks[0].answers["why"] == SOLVED["why"]
    assert notes(result) or damage in HARMLESS


@both
def test_of_two_versions_of_an_answer_the_better_counts(grader, answer):
    files = notebooks(grader, answer)
    files[FIRST]["cells"].insert(3, code(WRONG if answer == RIGHT else RIGHT))
    result = grade(grader, files)
    assert result.score == CLEAN[RIGHT]
    assert "is in 2 cells" in notes(result)


def test_a_written_answer_typed_under_its_cell_is_found(grader):
    files = notebooks(grader, RIGHT, why="YOUR ANSWER HERE")
    files[FIRST]["cells"].append({"cell_type": "markdown", "source": "Because.", "metadata": {}})
    assert grade(grader, files).notebooks[0].answers["why"] == "Because."


def test_a_written_answer_typed_into_the_question_is_found(grader):
    files = notebooks(grader, RIGHT, why="YOUR ANSWER HERE")
    assert grade(grader, files).notebooks[0].answers["why"] == ""
    find(files[FIRST]["cells"], "question")["source"].append("\n\nBecause.")
    assert grade(grader, files).notebooks[0].answers["why"] == "Because."


def foreign(notebook):
    return notebook | {"metadata": {"kernelspec": {"name": "conda-x"}, "deepnote": {}}, "extra": 1}


def with_big_output(notebook):
    big = code("") | {"outputs": [{"output_type": "stream", "text": "x" * 30_000_000}]}
    return notebook | {"cells": [*notebook["cells"], big]}


def encoded(encoding, **options):
    return lambda files: {n: json.dumps(f, **options).encode(encoding) for n, f in files.items()}


PACKINGS = {
    "renamed": lambda f: {"Sample convert.IPYNB": f[FIRST], "2_warmest (1).ipynb": f[SECOND]},
    "names swapped": lambda f: {SECOND: f[FIRST], FIRST: f[SECOND]},
    "saved as text": lambda f: {f"{name}.txt": notebook for name, notebook in f.items()},
    "subfolder": lambda f: {f"my work/lab/{name}": notebook for name, notebook in f.items()},
    "zip": lambda f: {"a.ZIP": zipped(f | {f"__MACOSX/._{FIRST}": b"\0"})},
    "zip in zip": lambda f: {"a.zip": zipped({"lab\\b.zip": zipped(f)})},
    "foreign kernel": lambda f: {name: foreign(notebook) for name, notebook in f.items()},
    "no metadata": lambda f: {name: {"cells": notebook["cells"]} for name, notebook in f.items()},
    "byte-order mark": encoded("utf-8-sig"),
    "UTF-16": encoded("utf-16", indent=1),
    "CRLF": lambda f: {
        n: d.replace(b"\n", b"\r\n") for n, d in encoded("utf-8", indent=1)(f).items()
    },
}


@both
@pytest.mark.parametrize("packing", [*PACKINGS, "big output"])
def test_files_are_recognised_by_content(grader, answer, packing):
    files = notebooks(grader, answer)
    pack = PACKINGS.get(packing, lambda f: f | {FIRST: with_big_output(f[FIRST])})
    assert grade(grader, pack(files)).score == CLEAN[answer]


@both
def test_of_two_versions_the_started_one_counts_and_checkpoints_never(grader, answer):
    files = notebooks(grader, answer)
    untouched = filled_in(grader.lab, {})[FIRST]
    other = notebooks(grader, WRONG if answer == RIGHT else RIGHT)[FIRST]
    files |= {FIRST: untouched, "mine.ipynb": files[FIRST], f".ipynb_checkpoints/{FIRST}": other}
    result = grade(grader, {"all.zip": zipped(files)})
    assert result.score == CLEAN[answer]
    assert "several versions" in notes(result)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b'{"cells": [{"cell_', "truncated"),
        (b"{\n<<<<<<< HEAD\n=======\n>>>>>>> main\n}", "merge-conflict"),
        (b"<!DOCTYPE html><html>", "HTML"),
        (b"# In[1]:\ndef fahrenheit(c): pass", ".py export"),
        (b"[1, 2]", "not a notebook"),
        (b"[" * 100_000, "not a notebook"),
        (b'{"cells": []}', "holds nothing of this lab"),
        (None, "is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize(("warmest", "earned"), [(SOLVED["warmest"], 4), ("def warmest(r): 1", 0)])
def test_an_unreadable_notebook_is_named_and_the_rest_graded(
    grader, content, cause, warmest, earned
):
    files = notebooks(grader, RIGHT, warmest=warmest) | {FIRST: content}
    first, second = grade(grader, {n: f for n, f in files.items() if f is not None}).notebooks
    assert cause in first.problem
    assert first.verdicts == ()
    assert (second.problem, second.score) == ("", earned)


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"a.txt": b""})


@pytest.mark.parametrize(
    ("files", "limit"),
    [
        (lambda: {"big.bin": bytes(2**20 + 1)}, "1 MB for one file"),
        (lambda: {"a.zip": zipped({f"{n}": bytes(2**20) for n in range(3)})}, "limit of 2 MB"),
        (lambda: {"a.zip": zipped({f"{n}": b"" for n in range(51)})}, "50 entries"),
        (lambda: {"a.zip": nested(9)}, "8 deep"),
        (lambda: {"a.zip": zipped({"../../x": b""})}, "points outside"),
        (lambda: {"a.zip": zipped({"/x": b""})}, "points outside"),
    ],
)
def test_a_hand_in_past_a_limit_is_refused(grader, tmp_path, files, limit):
    for name, data in saved(notebooks(grader, RIGHT) | files()).items():
        (tmp_path / name).write_bytes(data)
    limits = Limits(hand_in_file_mb=1, hand_in_total_mb=2, hand_in_entries=50)
    result = grader.grade("sample", read_folder(tmp_path, limits))
    assert all(limit in notebook.problem for notebook in result.notebooks)


def test_a_link_to_the_solution_is_refused(built_tiny, tmp_path):
    (tmp_path / FIRST).symlink_to(built_tiny / "solutions" / LAB / FIRST)
    assert "points outside" in read_folder(tmp_path).refusal


@given(
    answer=st.sampled_from(list(CLEAN)),
    damages=st.lists(st.sampled_from(REPAIRED + HARMLESS), max_size=4),
    scratch=st.lists(
        st.tuples(st.integers(0, 8), st.sampled_from(list(ACCIDENTS.values()))), max_size=3
    ),
    junk=st.recursive(st.none() | st.integers() | st.text(), st.lists, max_leaves=3),
    junk_key=st.sampled_from(["", "source", "metadata", "cell_type", "id"]),
    packing=st.sampled_from(list(PACKINGS)),
    cut=st.none() | st.integers(0, 2000),
)
def test_piled_damage_never_earns_more_and_costs_only_what_it_destroys(
    grader, answer, damages, scratch, junk, junk_key, packing, cut
):
    files = notebooks(grader, answer)
    for notebook in files.values():
        for damage in damages:
            damage(notebook["cells"])
        for place, accident in scratch:
            notebook["cells"].insert(place, code(accident))
        notebook["cells"][len(scratch) % 2][junk_key] = junk
    packed = saved(PACKINGS[packing](files))
    packed[min(packed)] = packed[min(packed)][:cut]
    result = grade(grader, packed)
    assert result.score <= CLEAN[answer]
    if cut is None and not junk_key:  # nothing that the student wrote is gone
        assert result.score == CLEAN[answer]
    elif not any(notebook.problem or notebook.doubts for notebook in result.notebooks):
        assert result.score >= CLEAN[WRONG] - 1, "junk in one cell costs one notebook at most"


def test_a_mistake_costs_points_once_unless_switched_off(grader, built_tiny):
    files = notebooks(grader, WRONG)
    assert [(n.score, n.carried) for n in grade(grader, files).notebooks] == [(1, False), (4, True)]
    strict = Settings.model_validate({"grading": {"carry_forward": False}})
    with Grader(grader.lab, strict, {}, built_tiny, jobs=1) as stock_like:
        assert [notebook.score for notebook in grade(stock_like, files).notebooks] == [1, 0]


def test_an_answer_keeps_its_authors_own_helpers_on_the_references_classes(grader):
    warmest = "def warmest(readings): return fahrenheit(top(readings))"
    files = notebooks(grader, f"{WRONG}\ndef top(values): return max(values)", warmest=warmest)
    assert grade(grader, files).notebooks[1].score == 4


def test_a_reference_class_borrows_extras_and_keeps_its_own_fields():
    class Reference:
        def __init__(self):
            self.readings = [20, 5]

        def __str__(self):
            return "right"

    class Own:
        UNIT = "C"
        readings = property(lambda self: self._readings)
        top = property(lambda self: max(self.readings))

        def __len__(self):
            return len(self.readings)

        def __repr__(self):
            return f"<{self}>"

        def __str__(self):
            return "wrong"

        def __setattr__(self, name, value):
            raise AttributeError(name)

    lend_helpers(Own, Reference)
    log = Reference()
    assert (log.readings, log.top, log.UNIT, len(log), repr(log)) == (
        [20, 5],
        20,
        "C",
        2,
        "<right>",
    )


def test_nothing_from_the_second_run_but_scores_is_kept(grader):
    warmest = (
        "def warmest(readings):\n    if fahrenheit(100) == 212: print('SECOND' + ' RUN')\n"
        "    return fahrenheit(max(readings))\n"
        "if fahrenheit(100) == 212: raise ValueError('SECOND' + ' RUN')"
    )
    second = grade(grader, notebooks(grader, WRONG, warmest=warmest)).notebooks[1]
    assert (second.carried, second.score) == (True, 4)
    assert "SECOND RUN" not in repr(second)


def test_failures_hold_no_test_source(grader):
    result = grade(grader, notebooks(grader, WRONG, warmest="def warmest(r): return 1 / 0"))
    assert "Water boils at 212 F." in repr(result)
    assert SECRET not in repr(result)
