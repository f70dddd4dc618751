"""What the instructor keeps back, in any way that nbgrader allows, stays out of the release."""

import json
import zipfile
from pathlib import Path

import pytest

from cardlab.authoring.sources import released_files
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.files import contents, listing, write, zipped
from courses import LAB, ROOT, edit, hand_in, solution
from stock import nbgrader

SOURCE, RELEASE = Path("source", LAB), Path("release", LAB)
IGNORE = json.dumps({"CourseDirectory": {"ignore": ["key*"]}})
WAYS = {
    "json": {"nbgrader_config.json": IGNORE},
    "old name": {"nbgrader_config.py": "c.NbGrader.ignore = ['key*']"},
    "older name": {"nbgrader_config.json": json.dumps({"BaseApp": {"ignore": ["key*"]}})},
    "one command": {
        "nbgrader_config.py": "c.GenerateAssignmentApp.CourseDirectory.ignore = ['key*']"
    },
    "the user's": {"nbgrader_config.py": "", "home/nbgrader_config.json": IGNORE},
    "jupyter's": {"nbgrader_config.py": "", "home/jupyter_config.json": IGNORE},
    "from a module": {
        "nbgrader_config.py": "import withheld\nc.CourseDirectory.ignore = withheld.NAMES",
        "withheld.py": "NAMES = open('names.txt').read().split()",
        "names.txt": "key*",
    },
}


def configure(root, monkeypatch, way):
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(root / "home"))
    for name, text in (WAYS[way] | {f"{SOURCE}/key.csv": "1", f"{SOURCE}/data.csv": "2"}).items():
        write(root / name, text)


@pytest.mark.parametrize("way", WAYS)
def test_an_ignored_key_is_withheld(tiny, monkeypatch, way):
    configure(tiny, monkeypatch, way)
    monkeypatch.chdir(SOURCE)
    assert list(released_files(Course.find(), LAB)) == ["data.csv"]


@pytest.mark.full
@pytest.mark.parametrize("way", WAYS)
def test_the_release_has_the_files_of_stock_nbgraders(tiny, cardlab, monkeypatch, way):
    configure(tiny, monkeypatch, way)
    assert cardlab("build").exit_code == 0
    ours = listing(RELEASE)
    nbgrader("generate_assignment", LAB, "--force", "--no-db")
    assert ours == listing(RELEASE) == ["1_convert.ipynb", "2_warmest.ipynb", "data.csv"]


@pytest.mark.parametrize("name", ["nbgrader_config.json", "nbgrader_config.py"])
def test_settings_that_do_not_load_are_never_passed_over(tiny, name):
    write(tiny / name, '{"CourseDirectory": ')
    with pytest.raises(CardlabError, match=f"^{name} does not run"):
        released_files(Course.find(), LAB)


def test_an_excluded_student_is_not_graded_and_gets_no_zero(tiny, cardlab):
    for student in ("a", "b", "c"):
        hand_in(tiny, student)
    setting = {"CourseDirectory": {"student_id_exclude": "b, c"}}
    write(tiny / "nbgrader_config.json", json.dumps(setting))
    assert "student_id_exclude leaves out b, c" in cardlab("grade", LAB).output
    assert [path.name for path in tiny.glob("feedback/*")] == ["a"]
    assert "Nobody was graded" in cardlab("grade", LAB, "--student", "b").output
    cardlab("export", LAB, "-o", "out.csv", "--partial", "--missing-as-zero")
    rows = [line.split(",") for line in Path("out.csv").read_text().splitlines()]
    assert [row[0] for row in rows if {"0", "8"} & set(row)] == ["a"]


def test_only_the_pictures_that_students_see_are_released(tiny, cardlab):
    def paste(cells):
        answer = solution("![](attachment:my%20plot.png.png)")
        cells[6]["source"] = f"![](attachment:my%20plot.png)\n{answer}"
        cells[6]["attachments"] = {
            "my plot.png": {"image/png": "QUESTION"},
            "my plot.png.png": {"image/png": "MODELANSWER1"},
        }
        cells[5]["attachments"] = {"image.png": {"image/png": "DELETED1"}}

    edit(SOURCE / "1_convert.ipynb", paste)
    (tiny / "lessons").mkdir()
    assert cardlab("build", "--strict").exit_code == 0
    assert cardlab("handout", "-o", "all.zip").exit_code == 0
    packed = zipfile.ZipFile("all.zip").read(f"all/{LAB}/1_convert.ipynb")
    assert packed == (RELEASE / "1_convert.ipynb").read_bytes()
    assert b"QUESTION" in packed and b"MODELANSWER1" not in packed and b"DELETED1" not in packed
    assert "MODELANSWER1" in Path("solutions", LAB, "1_convert.ipynb").read_text()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("tools.py", solution("x = 1").encode()),
        ("more/tools.zip", zipped({"tools.py": solution("x = 1").encode()})),
        ("tools.R", b"# KEEP BACK\nx <- 1"),
    ],
    ids=["module", "zip", "own marker"],
)
def test_a_solution_region_beside_the_notebooks_is_refused(tiny, cardlab, name, data):
    if name == "tools.R":
        setting = {"ClearMarkScheme": {"begin_mark_scheme_delimeter": "KEEP BACK"}}
        write(tiny / "nbgrader_config.json", json.dumps(setting))
    write(SOURCE / name, data)
    before = contents(RELEASE)
    result = cardlab("build")
    assert result.exit_code == 1 and f"source/{LAB}/{name}" in result.output
    assert contents(RELEASE) == before
    with open("course.toml", "a") as settings:
        settings.write(f"[labs.{LAB}]\nhidden_files = ['{name}']\n")
    assert cardlab("build", "--strict").exit_code == 0
    assert contents(RELEASE) == before


def test_a_copied_solution_or_a_model_answers_picture_is_a_warning(tiny, cardlab):
    write(Path("source/cards/1.ipynb"), (ROOT / "source/lab1_cards/1_card.ipynb").read_bytes())
    write(SOURCE / "cards.py", (ROOT / "solutions/lab1_cards/deal_hands.py").read_bytes())
    write(SOURCE / "plot.png", b"picture")
    answer = solution("![](plot.png)")
    edit(SOURCE / "1_convert.ipynb", lambda cells: cells[6].update(source=answer))
    result = cardlab("build", LAB, "--strict")
    assert result.exit_code == 1 and not (RELEASE / "cards.py").exists()
    assert "cards.py holds the solution" in result.output
    assert "plot.png, which only a model answer shows" in result.output
    assert cardlab("build", LAB).output.count("Warning") == 2
