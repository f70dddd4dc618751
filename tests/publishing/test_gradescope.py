"""The Gradescope autograder, run on a folder laid out like /autograder."""

import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from cardlab.authoring.masters import compile_lab
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course
from cardlab.grading.run import sandbox
from cardlab.publishing.gradescope import write_autograder
from courses import LAB, RIGHT, SECRET, SOLVED, WRONG, edit, hand_in, standings

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")


def unpack(archive, root):
    with zipfile.ZipFile(archive) as packed:
        for entry in packed.infolist():
            Path(packed.extract(entry, root / "source")).chmod(entry.external_attr >> 16 & 0o777)
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "results").mkdir()
    return root


def set_up_offline(root):
    """Stands in for setup.sh: the zip's code, with this environment's libraries."""
    venv.create(root / "cardlab" / "venv", symlinks=True)
    (packages,) = (root / "cardlab" / "venv").glob("lib/*/site-packages")
    shutil.copytree(root / "source" / "packages", packages, dirs_exist_ok=True)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return root


def submit(root, files):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for name, data in files.items():
        (root / "submission" / name).write_bytes(data)
    subprocess.run([root / "run_autograder"], cwd=root, env={"PATH": os.defpath}, check=True)
    return json.loads((root / "results" / "results.json").read_bytes())


def at_once(results):
    """All that a student can read before the grades are published."""
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    return "\n".join([results["output"], *(f"{t['name']}\n{t['output']}" for t in shown)])


@pytest.fixture(scope="module")
def archive(built_tiny, tmp_path_factory):
    path = tmp_path_factory.mktemp("zip") / "autograder.zip"
    write_autograder(Course.find(built_tiny), LAB, path)
    return path


@pytest.fixture(scope="module")
def image(archive, tmp_path_factory):
    return set_up_offline(unpack(archive, tmp_path_factory.mktemp("autograder")))


@pytest.fixture(scope="module")
def notebooks(built_tiny):
    lab = compile_lab(Course.find(built_tiny), LAB)
    return lambda **answers: filled_in(lab, SOLVED | answers)


def test_scores_and_messages_are_those_of_cardlab_grade(image, tiny, cardlab):
    warmest = "def warmest(readings):\n    return readings[0]"
    folder = hand_in(tiny, "ada", SOLVED | {"fahrenheit": WRONG, "warmest": warmest})
    cardlab("grade", LAB)
    ours = standings(tiny)["ada"].result
    results = submit(image, {path.name: path.read_bytes() for path in folder.iterdir()})

    scored = [test for test in results["tests"] if "score" in test]
    verdicts = [verdict for notebook in ours.notebooks for verdict in notebook.verdicts]
    assert [(t["score"], t["output"]) for t in scored] == [
        (verdict.score, str(verdict.failure or "")) for verdict in verdicts
    ]
    assert results["score"] == ours.score == 1
    assert [(t["max_score"], t["status"], t["visibility"]) for t in scored] == [
        (1, "passed", "visible"),
        (3, "failed", "after_published"),
        (4, "failed", "after_published"),
    ]
    assert "boils" not in at_once(results)
    assert SECRET not in json.dumps(results)


def test_a_zipped_hand_in_earns_the_tests_points_and_none_for_its_written_answer(image, notebooks):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in notebooks(why="<b>The zeros</b>").items():
            archive.writestr(f"my work/{name}", data)
    results = submit(image, {"weather_hand_in.zip": packed.getvalue()})
    assert results["score"] == 8
    (written,) = [test for test in results["tests"] if "score" not in test]
    assert written["output"] == "<b>The zeros</b>"
    assert {part["output_format"] for part in [results, *results["tests"]]} == {"text"}
    assert "Marking guide" not in json.dumps(results)


def test_an_unreadable_notebook_is_not_graded_rather_than_failed(image, notebooks):
    files = notebooks()
    results = submit(image, files | {"2_warmest.ipynb": files["2_warmest.ipynb"][:200]})
    assert results["output"].startswith("NOT GRADED: 2_warmest.ipynb")
    assert "not a mark" in results["output"]
    assert results["extra_data"]["not_graded"] == ["2_warmest"]
    assert results["score"] == 4
    assert not [test for test in results["tests"] if test.get("status") == "failed"]

    nothing = submit(image, {"essay.pdf": b"%PDF-1.4"})
    assert nothing["extra_data"]["not_graded"] == ["1_convert", "2_warmest"]
    assert nothing["tests"] == []


def test_a_run_that_breaks_down_leaves_no_mark(image, notebooks, monkeypatch):
    from cardlab import gradescope_runner

    def break_down(*_):
        raise MemoryError

    monkeypatch.setattr(gradescope_runner.Grader, "grade", break_down)
    monkeypatch.setattr(sys, "argv", ["runner", str(image)])
    with pytest.raises(MemoryError):
        gradescope_runner.main()
    results = json.loads((image / "results" / "results.json").read_bytes())
    assert results["output"].startswith("NOT GRADED: the autograder did not finish")


def peek(root):
    lab = str(root / "source" / "lab.json")
    return f"{RIGHT}\nraise ValueError({SECRET!r} in open({lab!r}).read() and 'FOUND'.lower() * 2)"


@pytest.mark.skipif(bool(sandbox.unavailable()), reason="this machine cannot confine code")
def test_student_code_cannot_read_the_packed_lab(image, notebooks):
    results = submit(image, notebooks(fahrenheit=peek(image)))
    assert "PermissionError" in at_once(results)


@pytest.mark.skipif(bool(sandbox.unavailable()), reason="this machine cannot confine code")
def test_a_visible_failure_is_shown_at_once_but_cannot_carry_a_hidden_test(image, notebooks):
    curious = """def fahrenheit(celsius):
    import gc
    steps = [repr(o) for o in gc.get_objects() if type(o).__name__ == "Step"]
    raise ValueError("saw " + str(any("secret" + "_reading" in step for step in steps)))"""
    results = submit(image, notebooks(fahrenheit=curious))
    assert "saw True" in json.dumps(results)
    assert "saw False" in at_once(results)
    assert "saw True" not in at_once(results)


def test_what_unconfined_code_says_is_held_back(tiny, cardlab, notebooks, tmp_path):
    (tiny / "course.toml").write_text(
        f"[grading]\nsandbox = false\n[labs.{LAB}]\nextensions = {{ quillfeather = 2027-03-09 }}"
    )
    (tiny / "source" / LAB / "readings.bin").write_bytes(b"\xff\x00")
    said = cardlab("gradescope", LAB, "-o", tmp_path / "a.zip", "--with", "rich").output
    assert "Autograder points: 8" in said
    assert "1_convert: why, 2 points" in said
    root = set_up_offline(unpack(tmp_path / "a.zip", tmp_path / "autograder"))
    assert "quillfeather" not in (root / "source" / "lab.json").read_text(encoding="utf-8")

    given = "assert open('readings.bin', 'rb').read() == b'\\xff\\x00'\n"
    results = submit(root, notebooks(fahrenheit=given + peek(root)))
    assert "foundfound" in json.dumps(results)
    assert "foundfound" not in at_once(results)


def test_the_zip_needs_neither_jupyterlab_nor_nbgrader(archive):
    with zipfile.ZipFile(archive) as packed:
        requirements = packed.read("requirements.txt").decode()
    assert "ipython==" in requirements
    assert not [name for name in ("jupyterlab", "nbgrader", "cardlab") if name in requirements]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-o", "autograder.txt"], "not a name for a zip"),
        (["-o", f"release/{LAB}/a.zip"], "Students receive what is in release/"),
        (["-o", "a.zip", "--with", "--index-url x"], "does not name a library"),
    ],
)
def test_bad_options_write_nothing(tiny, cardlab, words, cause):
    result = cardlab("gradescope", LAB, *words)
    assert (result.exit_code, cause in result.output) == (1, True)
    assert not Path(words[1]).exists()


def test_a_lab_whose_solution_fails_is_not_packed(tiny, cardlab):
    edit(tiny / "source" / LAB / "1_convert.ipynb", lambda c: c[3].update(source="assert 1 == 2"))
    result = cardlab("gradescope", LAB, "-o", "a.zip")
    assert (result.exit_code, "solution fails the test freezing" in result.output) == (1, True)
    assert not Path("a.zip").exists()


@pytest.mark.full
@pytest.mark.parametrize("name", ["lab1_cards", "lab5_eights"])  # the second has a labkit
def test_setup_installs_all_that_a_real_lab_needs(course, cardlab, tmp_path, name):
    assert cardlab("gradescope", name, "-o", tmp_path / "a.zip").exit_code == 0
    root = unpack(tmp_path / "a.zip", tmp_path / "autograder")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "UV_PYTHON_DOWNLOADS": "never"}
    subprocess.run(["bash", root / "source" / "setup.sh"], env=env, check=True)

    lab = compile_lab(Course.find(), name)
    results = submit(root, filled_in(lab, solution(lab)))
    manual = [cell for master in lab.masters for cell in master.having("manual")]
    assert results["score"] == lab.points - sum(cell.points for cell in manual)
    assert submit(root, filled_in(lab, {}))["score"] == 0
