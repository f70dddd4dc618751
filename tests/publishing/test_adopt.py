"""An instructor's own nbgrader course: nothing of theirs is lost, and nothing withheld gets out."""

from pathlib import Path

import pytest

from cardlab.authoring.sources import lab_files, lab_notebooks, released_files
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.files import contents, listing, write
from courses import LAB, edit, hand_in, standings

SOURCE = Path("source", LAB)


def configure(text):
    Path("nbgrader_config.py").write_text(f"c = get_config()\n{text}\n")


def test_init_adds_course_toml_and_touches_nothing_else(tiny, cardlab):
    hand_in(tiny, "a")
    Path("course.toml").unlink()
    configure("c.CourseDirectory.submitted_directory = 'inbox'")
    before = contents(tiny)
    said = cardlab("init", ".").output
    after = contents(tiny)
    assert after.pop("course.toml") and after == before
    assert f"source/{LAB}/, with 1 hand-in" in said and "0 manual marks" in said
    assert "submitted_directory is inbox" in said and "cardlab formgrader" in said


def test_one_of_our_labs_is_added_to_any_course(tiny, cardlab):
    before = contents(tiny)
    assert "the labs are lab1_cards" in cardlab("init", ".", "--lab", "lab9").output
    assert cardlab("init", ".", "--lab", "lab1_cards").exit_code == 0
    assert Course.find().labs == ["lab1_cards", LAB] and list(tiny.glob("lessons/01_*"))
    assert contents(tiny).items() >= before.items()
    assert "never overwrites" in cardlab("init", ".", "--lab", "lab1_cards").output


@pytest.mark.parametrize(
    ("setting", "graded", "released", "notebooks"),
    [
        ("ignore = ['key*', 'private']", "big data", "big data", 2),
        ("ignore.append('key*')", "big data notes", "big data notes", 2),
        ("include = ['[0-9]*', 'd*.csv']", "big data key notes", "data", 2),
        ("max_file_size = 1", "big data key notes", "data key notes", 3),
    ],
)
def test_nbgraders_configuration_withholds_files(tiny, setting, graded, released, notebooks):
    for name in ("big.csv", "data.csv", "key.csv", "key.ipynb", "private/notes.txt"):
        write(SOURCE / name, "x" * (1001 if name == "big.csv" else 1))
    configure(f"c.CourseDirectory.{setting}")
    course = Course.find()
    assert [Path(name).stem for name in lab_files(course, LAB)] == graded.split()
    assert [Path(name).stem for name in released_files(course, LAB)] == released.split()
    assert len(lab_notebooks(course, LAB)) == notebooks


def test_a_file_for_hidden_tests_reaches_the_tests_alone(tiny, cardlab):
    write(SOURCE / "expected.txt", "212")
    test = "assert fahrenheit(100) == int(open('expected.txt').read())"
    edit(SOURCE / "1_convert.ipynb", lambda cells: cells[4].update(source=test))
    write(Path("release", LAB, "expected.txt"), "212")  # as stock nbgrader would
    settings = Path("course.toml").read_text() + f"[labs.{LAB}]\nhidden_files = ['expected*']\n"
    Path("course.toml").write_text(settings)
    hand_in(tiny, "a")
    assert cardlab("build").exit_code == cardlab("grade", LAB).exit_code == 0
    assert standings(tiny)["a"].total == 8
    assert {path.parts[0] for path in Path().rglob("expected.txt")} == {"source", "backups"}
    Path("course.toml").write_text(settings.replace("['expected*", "['expcted*"))
    with pytest.raises(CardlabError, match="no file in source"):
        released_files(Course.find(), LAB)


def test_build_removes_only_what_it_wrote(tiny, cardlab):
    own = {f"solutions/{LAB}/mine.md": b"1", f"release/{LAB}/extra.ipynb": b"2"}
    for name, data in own.items():
        write(Path(name), data)
    assert cardlab("build", "--check").exit_code == 0
    write(Path("solutions", LAB, "1_convert.ipynb"), "my own solution")
    (SOURCE / "2_warmest.ipynb").rename(SOURCE / "2_hottest.ipynb")
    assert cardlab("build").exit_code == 0
    assert contents(tiny).items() >= own.items()
    assert listing(Path("release", LAB)) == ["1_convert.ipynb", "2_hottest.ipynb", "extra.ipynb"]
    assert list(contents(Path("backups")).values()) == [b"my own solution"]
