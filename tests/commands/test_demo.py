"""`cardlab demo`. For speed, most of these give it a small course in place of the real one."""

import csv
import shutil
import zipfile
from pathlib import Path

import pytest

from cardlab import course
from cardlab.commands import demo
from cardlab.files import contents
from courses import LAB, RIGHT, ROOT, WARMEST, WRONG, mark_by_hand, standings


@pytest.fixture
def small(built_tiny, tmp_path, monkeypatch):
    template = shutil.copytree(built_tiny, tmp_path / "template")
    (template / "lessons").mkdir()
    folder = template / "autograder" / "specimens" / LAB
    (folder / "right").mkdir(parents=True)
    (folder / "right" / "a.py").write_text(f"# %% fahrenheit\n{RIGHT}\n# %% warmest\n{WARMEST}")
    mistake = f"about='a'\ncell='fahrenheit'\nsource='''{WRONG}'''\ntest='boiling'\nhint='212'"
    (folder / "mistakes.toml").write_text(f"[unscaled]\n{mistake}")
    monkeypatch.setattr(course, "template", lambda: template)
    monkeypatch.chdir(tmp_path)


def check_class(root, lab, output):
    """The accidents have met their fates, and the sheet agrees with the gradebook."""
    students = standings(root, lab)
    full = max(standing.earned for standing in students.values())
    assert len(students) == 30 and all(student.startswith("sample_") for student in students)
    assert [name for name, standing in students.items() if standing.attention] == [
        "sample_truncated"
    ]
    assert students["sample_untouched"].total == 0
    assert students["sample_renamed"].total == full
    assert students["sample_late"].total == pytest.approx(0.8 * full)
    assert [name for name, standing in students.items() if standing.penalty] == ["sample_late"]
    assert 0 < students["sample_unfinished"].total < full
    assert 0 < students["sample_endless_loop"].total < full
    assert "time limit" in str(students["sample_endless_loop"].result)
    with (root / "reports" / f"{lab}.csv").open(encoding="utf-8-sig", newline="") as sheet:
        assert f"{full:g}" in next(row for row in csv.reader(sheet) if "sample_renamed" in row)
    assert "sample_late" in (root / "reports" / f"{lab}.html").read_text("utf-8")
    for name in ("quiz.html", "quiz-keys.html", "interviews/print/keys.html"):
        assert "sample_late" in (root / "reports" / name).read_text("utf-8")
    named = [word for word in output.split() if word.endswith((".html", ".csv"))]
    assert named and all(Path(word).is_file() for word in named)
    return students


def test_the_demo_grades_a_class_and_a_second_run_keeps_the_marks(
    small, tmp_path, cardlab, monkeypatch
):
    monkeypatch.delenv("CARDLAB_RUN_PY", raising=False)
    done = cardlab("demo")
    assert done.exit_code == 0, done.output
    before = check_class(tmp_path / "demo", LAB, done.output)["sample_renamed"].total

    assert f"cd demo && cardlab mark {LAB}" in done.output
    mark_by_hand(tmp_path / "demo", "sample_renamed", "why", 2)
    monkeypatch.setenv("CARDLAB_RUN_PY", "my checkout/run.py")
    again = cardlab("demo")
    assert again.exit_code == 0, again.output
    assert "30 unchanged" in again.output
    assert f"cd demo && python3 'my checkout/run.py' mark {LAB}" in again.output
    assert standings(tmp_path / "demo")["sample_renamed"].total == before + 2


def test_a_demo_that_was_stopped_half_made_is_made_again(small, tmp_path, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(demo, "sample_class", stop)
        demo.demo_course(tmp_path / "stopped")
    demo.demo_course(tmp_path / "stopped")
    demo.demo_course(tmp_path / "whole")
    stopped, whole = (  # a gradebook's ids are random
        {
            file: data
            for file, data in contents(tmp_path / name).items()
            if "gradebook.db" not in file
        }
        for name in ("stopped", "whole")
    )
    assert stopped == whole


def test_the_demos_course_can_be_handed_out(small, tmp_path, monkeypatch, cardlab):
    monkeypatch.chdir(demo.demo_course(tmp_path / "demo").root)
    done = cardlab("handout", "-o", "course.zip")
    assert done.exit_code == 0, done.output
    with zipfile.ZipFile("course.zip") as handout:
        assert any(name.endswith(f"{LAB}/1_convert.ipynb") for name in handout.namelist())


@pytest.mark.parametrize("name", [".", "source", "course.toml"])
def test_a_folder_that_is_not_a_demos_is_left_alone(tiny, cardlab, name):
    before = contents(tiny)
    done = cardlab("demo", name)
    assert done.exit_code == 1
    assert "name a new or empty folder" in done.output
    assert contents(tiny) == before


@pytest.mark.full
def test_the_real_demo_grades_a_varied_class_in_every_lab(tmp_path, cardlab):
    done = cardlab("demo", tmp_path)
    assert done.exit_code == 0, done.output
    for lab in sorted(path.name for path in (ROOT / "source").iterdir()):
        students = check_class(tmp_path, lab, done.output)
        assert len({standing.total for standing in students.values()}) >= 10
