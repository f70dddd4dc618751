"""`cardlab new-term`: the class moves whole, nobody stays behind, and a stop loses nothing."""

import os
import shutil
import signal
import sqlite3
import sys
import zipfile
from contextlib import chdir, closing
from itertools import count
from pathlib import Path

import openpyxl
import pytest

from cardlab.course import Course
from cardlab.gradebook.db import open_gradebook
from cardlab.quiz.secret import course_secret
from cardlab.terms.archive import new_term
from courses import LAB, SOLVED, edit, hand_in, mark_by_hand, standings

TERM = "2027 spring"
WORDS = ["new-term", TERM, "--shift-days", 182]
NAMES = [b"aquill", b"quillfeather", b"bmarrow", b"marrowby"]
SETTINGS = f"""time_zone = "Europe/Berlin"  # ours

[late]
percent_per_day = 10

[labs.{LAB}]
due = 2027-03-02 23:59:00
# Ada was ill
extensions = {{ aquill = 2027-03-04 23:59:00 }}
handed_in = {{ aquill = 2027-03-05 10:00:00 }}
"""


@pytest.fixture
def term(tiny, cardlab):
    """Ada is marked and a day late, and Bo is on the roster. Downloads and exports lie about."""
    Path("download").mkdir()
    shutil.move(hand_in(tiny, "aquill"), "download/aquill")
    Path("roster.csv").write_text("Username,Name\naquill,Ada Quillfeather\nbmarrow,Bo Marrowby\n")
    Path("course.toml").write_text(SETTINGS)
    cardlab("collect", LAB, "download", "--roster", "roster.csv")
    cardlab("grade", LAB)
    mark_by_hand(tiny, "aquill", "why", 2, "Well said, Ada Quillfeather.")
    cardlab("report", LAB)
    cardlab("export", "--all", "-o", "term.csv")
    with closing(sqlite3.connect("gradebook.db")) as db, db:
        db.execute("UPDATE assignment SET duedate = '2027-03-02 22:59:00.000000'")
        db.execute("INSERT INTO cardlab_rubric VALUES (?, 'why', '{}')", [LAB])
    course_secret(Course.find())
    return tiny


def contents(root):
    found = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in found}


def naming(root, names):
    """The paths outside the archive that hold a name, or whose bytes do."""
    paths = {p.relative_to(root).as_posix(): p for p in root.rglob("*")}
    return [
        place
        for place, path in paths.items()
        for data in [place.encode() + (path.read_bytes() if path.is_file() else b"")]
        if not place.startswith("archive") and any(name in data.lower() for name in names)
    ]


def exported(cardlab, root, tmp_path):
    with chdir(root):
        done = cardlab("export", "--all", "--partial", "-o", tmp_path / "now.csv")
    assert done.exit_code == 0, done.output
    text = (tmp_path / "now.csv").read_text(encoding="utf-8-sig")
    (tmp_path / "now.csv").unlink()
    return text


def test_the_class_moves_and_the_course_starts_again(term, cardlab, tmp_path):
    grades, secret = exported(cardlab, term, tmp_path), course_secret(Course.find())
    assert "Ada Quillfeather,9," in grades
    labs = contents(term / "source")
    Path("notes.md").write_text("Write to Marrowby, Bo.")
    Path("ideas.txt").write_text("A lab on bridge.")
    done = cardlab(*WORDS)
    assert "Tuesday 2027-08-31 23:59" in done.output
    assert "roster.csv" in done.output and "check them:\n  notes.md" in done.output
    assert naming(term, NAMES) == ["notes.md"] and Path("ideas.txt").exists()
    kept = SETTINGS[: SETTINGS.index("# Ada")].replace("03-02", "08-31")
    assert Path("course.toml").read_text() == kept
    assert contents(term / "source") == labs
    with open_gradebook(Course.find()) as db:
        assert db.execute("SELECT question FROM cardlab_rubric").fetchall() == [("why",)]
        due = db.execute("SELECT duedate FROM assignment").fetchone()
    assert due == ("2027-08-31 21:59:00.000000",)
    archive = term / "archive" / TERM
    assert course_secret(Course.find()) != secret == course_secret(Course.find(archive))

    hand_in(term, "aquill", SOLVED | {"why": "She takes the course again."})
    edit(term / "source" / LAB / "1_convert.ipynb", lambda cells: cells.pop(3))
    assert "vanished" not in cardlab("grade", LAB).output
    assert [(s.total, s.waiting, s.lateness) for s in standings(term).values()] == [(7, 1, "")]
    assert exported(cardlab, archive, tmp_path) == grades
    assert "exists already" in cardlab(*WORDS).output
    assert Path("course.toml").read_text() == kept
    with chdir(archive):
        assert "0 graded, 1 unchanged" in cardlab("grade", LAB).output
        assert "an earlier term" in cardlab(*WORDS).output


def killed_at(root, step, events):
    """Start a new term in a process that is killed just before its nth change to a file."""
    if not (child := os.fork()):
        steps = count()

        def watch(event, arguments):
            is_change = event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if event in events and is_change and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(watch)
            new_term(root, TERM, 182)
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return bool(code)


def state(root):
    """Every file, with a gradebook as its rows."""
    found = contents(root)
    for name in [name for name in found if name.endswith(".db")]:
        with closing(sqlite3.connect(root / name)) as db:
            found[name] = list(db.iterdump())
    return found


@pytest.mark.full(but=1)
@pytest.mark.parametrize(
    ("events", "stride"),
    [({"os.rename"}, 4), ({"os.rename", "os.remove", "os.mkdir", "os.rmdir", "open"}, 1)],
    ids=["some renames", "every change"],
)
def test_a_run_that_is_killed_can_be_finished(term, cardlab, tmp_path, events, stride):
    grades = exported(cardlab, term, tmp_path)
    whole = shutil.copytree(term, tmp_path / "whole")
    new_term(whole, TERM, 182)
    expected, refusals = state(whole), 0
    for step in count(0, stride):
        root = shutil.copytree(term, tmp_path / f"killed{step}")
        if not killed_at(root, step, events):
            break
        with chdir(root):
            said = cardlab("export", "--all", "-o", tmp_path / f"{step}.csv").output
            if f"run `cardlab new-term '{TERM}' --shift-days 182` again" in said:
                refusals += 1
                assert "give these again" in cardlab("new-term", "other", "--shift-days=1").output
            elif not (root / "archive" / TERM).exists():
                assert exported(cardlab, root, tmp_path) == grades
            cardlab(*WORDS)
        assert state(root) == expected, step
        shutil.rmtree(root)
    assert refusals >= 3


@pytest.mark.full
def test_downloads_of_every_kind_move_and_other_files_stay(term, cardlab):
    book = openpyxl.Workbook()
    book.active.append(["Marrowby", "Bo", 7])
    book.save("marks.xlsx")
    with zipfile.ZipFile("submissions.zip", "w") as download:
        download.writestr("quillfeatherada_12_34_1_convert.ipynb", "{}")
    Path(".ipynb_checkpoints").mkdir()
    shutil.copy("course.toml", ".ipynb_checkpoints/course-checkpoint.toml")
    Path("wide.csv").write_text("QUILLFEATHER;ADA", encoding="utf-16")
    Path("broken.zip").write_bytes(Path("submissions.zip").read_bytes()[-30:])
    shutil.copy("gradebook.db", "my copy.db")
    cardlab("answers", LAB, "-o", "similar")
    Path("picture.png").write_bytes(b"\x89PNG\0\0\0 aquill ")
    assert cardlab(*WORDS).exit_code == 0
    moved = ["marks.xlsx", "submissions.zip", "wide.csv", "my copy.db", "similar/given"]
    assert all((term / "archive" / TERM / n).exists() and not Path(n).exists() for n in moved)
    assert naming(term, NAMES) == ["picture.png"] and Path("broken.zip").exists()


@pytest.mark.full(but=1)
@pytest.mark.parametrize("name", ["../outside", "2027/spring", ".", "", "link"])
def test_what_cannot_be_done_changes_nothing(tiny, cardlab, tmp_path, name):
    if name == "link":
        Path("submitted").symlink_to(tmp_path)
    before = Path("course.toml").read_bytes(), Path("gradebook.db").read_bytes()
    assert cardlab("new-term", name, "--shift-days", 7).exit_code == 1
    assert (Path("course.toml").read_bytes(), Path("gradebook.db").read_bytes()) == before
    assert not Path("archive").exists()


@pytest.mark.full
@pytest.mark.parametrize("archive", ["format_1", "version_0.2"])
def test_a_released_versions_class_moves_too(archive, cardlab, tmp_path, monkeypatch):
    stored, root = Path(__file__).parents[1] / "released" / f"{archive}.tar.xz", tmp_path / "course"
    for folder in (root, tmp_path / "twin"):
        shutil.unpack_archive(stored, folder, filter="data")
    grades = exported(cardlab, tmp_path / "twin", tmp_path)
    monkeypatch.chdir(root)
    students = [path.name.encode() for path in Path("submitted").iterdir()]
    assert cardlab(*WORDS).exit_code == 0
    assert naming(root, students) == []
    assert str(Course.find().settings.labs["lab1_cards"].due) == "2026-08-31 23:59:00"
    shutil.rmtree("source")
    assert exported(cardlab, root / "archive" / TERM, tmp_path) == grades
