"""The handout holds all that a student needs, and nothing that a student must not see."""

import gzip
import io
import re
import shutil
import subprocess
import sys
import sysconfig
import textwrap
import zipfile

import nbformat
import pytest
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from typer.testing import CliRunner

from cardlab.authoring.leaks import find_leaks
from cardlab.cli import app
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.publishing.handout import write_handout
from kernels import LESSONS, ROOT, read, run, said, tagged, verdicts

LAB = "lab1_cards"
LABS = Course.find(ROOT).labs
# Proves that the kernel has the handout's cardkit, and shuts the instructor's package out.
ALONE = """
import os, sys
sys.modules.update(cardlab=None, nbgrader=None)
import cardkit
assert os.path.samefile(cardkit.__path__[0], "cardkit"), cardkit.__path__
"""


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a student's folder")
    write_handout(Course.find(ROOT), LABS, folder / "course.zip")
    shutil.unpack_archive(folder / "course.zip", folder)
    return folder / "course"


@pytest.fixture
def course(tmp_path):
    """A course as `init` and `build` leave it, with one lab and one lesson."""
    for part in (f"source/{LAB}", f"release/{LAB}", f"solutions/{LAB}"):
        shutil.copytree(ROOT / part, tmp_path / part)
    (tmp_path / "lessons").mkdir()
    for part in ("course.toml", "nbgrader_config.py", "lessons/01_classes.ipynb"):
        shutil.copy(ROOT / part, tmp_path / part)
    return Course.find(tmp_path)


def run_alone(path, *python, **environment):
    notebook = read(path)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(ALONE))
    run(notebook, path.parent, python, **environment)
    del notebook.cells[0]
    return notebook


def master_cell(notebook, has):
    cells = read(ROOT / "source" / LAB / f"{notebook}.ipynb").cells
    return max((c.source for c in cells if has in c.source and "### BEGIN" in c.source), key=len)


def between_markers(text):
    return re.search(r"### BEGIN [^\n]*\n(.*)### END", text, re.S)[1]


def test_the_zip_holds_the_lessons_the_labs_and_their_toolbox(handout):
    [wheel] = [path.name for path in handout.glob("cardkit-*.whl")]
    names = {path.name for path in handout.iterdir()}
    assert names == {"README.md", "requirements.txt", wheel, "lessons", *LABS}
    for lab in LABS:
        assert (handout / lab / "cardkit" / "widgets" / "panel.css").is_file()
        for path in (ROOT / "release" / lab).glob("*.*"):
            assert (handout / lab / path.name).read_bytes() == path.read_bytes()
    assert not list(handout.rglob("*.pyc"))


@pytest.mark.full(but=1)
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_runs_from_the_handout_and_says_what_its_page_says(handout, path):
    # -S skips the .pth file through which an editable install finds the checkout.
    libraries = sysconfig.get_path("purelib")
    fresh = run_alone(handout / "lessons" / path.name, sys.executable, "-S", PYTHONPATH=libraries)
    for cell in verdicts(fresh):
        assert "not started" in said(cell), cell.id

    def printed(cell):
        text = "".join(out.get("text", "") for out in cell.outputs)
        return re.sub(r" in \d+\.\d+s", "", text)

    stored = read(path)
    for number, cell in enumerate(fresh.cells):
        if cell.cell_type != "code" or cell in tagged(fresh, "varies") + verdicts(fresh):
            continue
        if cell in tagged(fresh, "predict"):
            for line in said(cell).splitlines():
                assert line.strip() in stored.cells[number + 1].source, cell.id
        else:
            assert printed(cell) == printed(stored.cells[number]), cell.id


def test_the_command_packs_the_chosen_lab_with_the_installed_cardkit(course, monkeypatch):
    shutil.copytree(ROOT / "source" / "lab2_trump", course.root / "source" / "lab2_trump")
    (course.root / "lessons" / ".notes").write_text("private")
    monkeypatch.chdir(course.root / "lessons")
    target = course.root / "new folder" / "week 1.zip"
    result = CliRunner().invoke(app, ["handout", "--lab", LAB, "-o", str(target)])
    assert result.exit_code == 0, result.output
    names = zipfile.ZipFile(target).namelist()
    assert {f"week 1/{LAB}/1_card.ipynb", "week 1/lessons/cardkit/mode.py"} <= set(names)
    assert not [name for name in names if "lab2" in name or ".notes" in name]


def test_pip_installs_cardkit_alone_from_the_wheel(handout, tmp_path):
    [wheel] = handout.glob("*.whl")
    install = ["install", "--no-deps", "--no-index", "--no-compile", "--target", tmp_path, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    assert {path.name.partition("-")[0] for path in tmp_path.iterdir()} == {
        "cardkit",
        "etc",
        "share",
    }
    assert (tmp_path / "etc" / "ipython" / "startup" / "load-cardkit.py").is_file()
    assert f"./{wheel.name}" in (handout / "requirements.txt").read_text().split()
    assert (tmp_path / "cardkit" / "widgets" / "recordings" / "rounds.jsonl.gz").is_file()


def notebook_with(cell):
    return nbformat.writes(nbformat.v4.new_notebook(cells=[cell])).encode()


def as_output(text):
    output = nbformat.v4.new_output("stream", name="stdout", text=text)
    return notebook_with(nbformat.v4.new_code_cell("show()", outputs=[output]))


def zipped(text):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner.py", text)
    return packed.getvalue()


DISGUISES = {
    "plain": str.encode,
    "cell": lambda text: notebook_with(nbformat.v4.new_code_cell(text)),
    "quoted": lambda text: notebook_with(nbformat.v4.new_markdown_cell(f"```\n{text}```")),
    "output": as_output,
    "commented out": lambda text: textwrap.indent(text, "# ").encode(),
    "no docstrings": lambda text: re.sub(r'(?s)""".*?"""', "", text).encode(),
    "reformatted": lambda text: text.replace('"', "'").replace("    ", "\t").encode(),
    "highlighted": lambda text: highlight(text, PythonLexer(), HtmlFormatter()).encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "zip": zipped,
    "gzip": lambda text: gzip.compress(text.encode()),
}


def test_a_pasted_solution_is_found_in_any_disguise():
    solution = between_markers(master_cell("2_deck", "class Deck"))
    files = {name: disguise(solution) for name, disguise in DISGUISES.items()}
    leaks = list(find_leaks(files, ROOT / "source"))
    assert len(leaks) == len(files), leaks
    assert all(f"the solution 'deck' of {LAB}" in leak for leak in leaks)


def test_pieces_are_found_too():
    card = between_markers(master_cell("1_card", "class Card"))
    files = {
        "method": re.search(r"    def __init__.*?\n\n", card, re.S)[0],
        "test": between_markers(master_cell("1_card", "BEGIN HIDDEN TESTS")),
        "guide": between_markers(master_cell("4_deal_hands", "**Marking guide**")),
        "marker": "x = 1\n    ### BEGIN SOLUTION\n",
        "innocent": "def __len__(self):\n    return len(self._cards)\n# Now BEGIN SOLUTION two.",
    }
    leaks = find_leaks({name: text.encode() for name, text in files.items()}, ROOT / "source")
    assert [leak.split()[0] for leak in leaks] == ["method", "test", "guide", "marker"]


def test_every_solution_and_master_is_found():
    paths = [*ROOT.glob("solutions/*/*.ipynb"), *ROOT.glob("solutions/*/*.py")]
    files = {str(path): path.read_bytes() for path in [*paths, *ROOT.glob("source/*/*.ipynb")]}
    assert len(list(find_leaks(files, ROOT / "source"))) == len(files) > 30


def test_an_archive_that_cannot_be_searched_is_refused():
    with pytest.raises(CardlabError, match="old.zip cannot be searched"):
        list(find_leaks({"old.zip": zipped("text")[:40]}, ROOT / "source"))


def test_a_leak_from_a_lab_that_is_left_out_keeps_the_old_zip(course):
    shutil.copytree(ROOT / "source" / "lab2_trump", course.root / "source" / "lab2_trump")
    shutil.copy(ROOT / "solutions" / "lab2_trump" / "trump.py", course.root / "lessons")
    target = course.root / "course.zip"
    target.write_bytes(b"last week's")
    with pytest.raises(CardlabError, match="lessons/trump.py holds the solution .* of lab2_trump"):
        write_handout(course, [LAB], target)
    assert target.read_bytes() == b"last week's"


def test_a_file_added_to_a_release_is_searched_too(course):
    shutil.copy(ROOT / "solutions" / LAB / "deal_hands.py", course.root / "release" / LAB)
    with pytest.raises(CardlabError, match=f"{LAB}/deal_hands.py holds the solution"):
        write_handout(course, [LAB], course.root / "course.zip")


@pytest.mark.parametrize("change", ["source", "release", "missing"])
def test_a_release_that_is_not_the_sources_is_refused(course, change):
    release = course.root / "release" / LAB
    if change == "missing":
        shutil.rmtree(release)
    else:
        path = course.root / change / LAB / "1_card.ipynb"
        notebook = read(path)
        notebook.cells[0].source += " Edited."
        nbformat.write(notebook, path)
    with pytest.raises(CardlabError, match="cardlab build"):
        write_handout(course, [LAB], course.root / "course.zip")
    assert not (course.root / "course.zip").exists()


@pytest.mark.parametrize("name", ["course.toml", "lessons/course.zip", "course.toml/course.zip"])
def test_a_bad_place_for_the_zip_is_refused(course, name):
    before = (course.root / "course.toml").read_bytes()
    with pytest.raises(CardlabError, match=re.escape(name.split("/")[0])):
        write_handout(course, [LAB], course.root / name)
    assert (course.root / "course.toml").read_bytes() == before


@pytest.mark.full
def test_a_student_does_the_whole_course_in_a_new_environment(handout, tmp_path):
    home = shutil.copytree(handout, tmp_path / "course")
    python = home / ".venv" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", ".venv"], cwd=home, check=True)
    subprocess.run(
        [python, "-m", "pip", "install", "-qr", "requirements.txt"], cwd=home, check=True
    )
    assert subprocess.run([python, "-c", "import cardlab"], capture_output=True).returncode

    for lesson in LESSONS:
        for cell in verdicts(run_alone(home / "lessons" / lesson.name, python)):
            assert "not started" in said(cell)

    for lab in LABS:
        checks = []
        for path in sorted((home / lab).glob("*.ipynb")):
            notebook = read(path)
            worked = {cell.id: cell for cell in read(ROOT / "solutions" / lab / path.name).cells}
            for cell in notebook.cells:
                if cell.metadata.get("nbgrader", {}).get("solution"):
                    cell.source = worked[cell.id].source
            nbformat.write(notebook, path)
            checks += [c for c in run_alone(path, python).cells if "@cardkit.check(" in c.source]
            assert all(said(cell).startswith("✓") for cell in checks), path
        assert checks
        packed = zipfile.ZipFile(home / lab / f"{lab}_hand_in.zip").namelist()
        assert {path.name for path in (home / lab).glob("*.ipynb")} <= set(packed)
