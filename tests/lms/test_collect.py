"""`cardlab collect`, on downloads that the tests make."""

import itertools
import os
import shutil
import sqlite3
import stat
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from cardlab.cli import app
from cardlab.course import Course
from cardlab.lms.absence import missing
from cardlab.lms.collect import collect
from courses import LAB
from downloads import held, moodle, saved, zipped
from sheets import CANVAS, MOODLE

pytestmark = pytest.mark.usefixtures("tiny")
ADA, BO = "Ada Quillfeather", "Bo Marrowby"
TWINS = MOODLE.replace(BO, ADA)


def take(files, roster=None, lab=LAB, day=3):
    return collect(Course.find(), lab, zipped(files, day=day), roster and saved(roster))


def blackboard(day, file="_a.ipynb", user="aquill"):
    return f"Homework 1_{user}_attempt_2026-03-{day:02}-09-15-42{file}"


def brightspace(numbers, name, day=2):
    return f"{numbers} - {name} - Mar {day}, 2026 915 AM/a.ipynb"


def setting(old, new):
    Path("course.toml").write_text(Path("course.toml").read_text().replace(old, new))


def query(sql):
    with closing(sqlite3.connect("gradebook.db")) as db:
        return list(db.iterdump()) if sql is None else db.execute(sql).fetchall()


@pytest.fixture
def lab2(tiny):
    return shutil.copytree(tiny / "source" / LAB, tiny / "source" / "lab2").name


def test_canvas_with_a_roster(cardlab):
    files = {
        "quillfeatherada_4101_900017_1_convert.ipynb": "A",
        "marrowbybo_LATE_4102_900044_1_convert-2.ipynb": "B",
        "[red]notes.txt": "",
        "__MACOSX/._x_1_2_y": "",
    }
    result = cardlab("collect", LAB, zipped(files), "--roster", saved(CANVAS))
    assert held() == {
        "aquill/weather/1_convert.ipynb": "A",
        "bmarrow/weather/1_convert-2.ipynb": "B",
    }
    assert list(held(pattern="late.txt")) == ["bmarrow/weather/late.txt"]
    assert "Files that could not be matched to a student (1):\n  [red]notes.txt" in result.output
    assert "or delete it (1):\n  Zoë Tansley (ztansley)" in result.output
    assert ("aquill", "Ada", "Quillfeather") in query(
        "SELECT id, first_name, last_name FROM student"
    )


@pytest.mark.parametrize(
    "files, roster",
    [
        ({"ada_LATE_4101_900017_a.ipynb": "A"}, CANVAS),
        ({moodle(ADA, 7301): "A", moodle(ADA, 7302): "B"}, TWINS),
        ({moodle(ADA, 8301): "A", moodle(ADA, 8302): "B"}, TWINS),
        ({blackboard(1): "A", blackboard(2): "B"}, None),
        ({brightspace("1-88", ADA): "A", brightspace("2-88", ADA): "B"}, None),
        ({"ada/a.ipynb": "A", "Ada/a.ipynb": "B", "bo/../x": ""}, None),
    ],
)
def test_collecting_twice_changes_nothing(files, roster):
    def state():
        paths = [*Path("submitted").rglob("*"), *Path("attempts").rglob("*")]
        return {path: path.stat().st_mtime_ns for path in paths}, query(None)

    take(files, roster)
    before = state()
    assert set(take(files, roster).outcomes.values()) == {"unchanged"}
    assert state() == before


@pytest.mark.parametrize(
    "name",
    [
        lambda n: f"ada_4101_90001{n}_a.ipynb",
        lambda n: moodle(ADA, 7301),
        lambda n: blackboard(n),
        lambda n: brightspace("1-88", ADA, n),
        lambda n: "ada/a.ipynb",
    ],
)
def test_the_newest_counts_in_any_order_and_none_is_lost(name):
    for order in itertools.permutations([1, 2, 3]):
        for n in [*order, *order]:
            take({name(n): str(n)}, day=n)
        assert list(held().values()) == ["3"]
        assert sorted(held("attempts").values()) == ["1", "2"]
        shutil.rmtree("submitted")
        shutil.rmtree("attempts")


def test_an_old_download_with_a_new_date_does_not_come_back():
    for day, content in enumerate(["old", "new", "old"], 1):
        done = take({moodle(ADA, 7301): content}, day=day)
    assert (list(held().values()), list(done.outcomes.values())) == (["new"], ["older"])


def test_a_mended_hand_in_stays_and_is_kept_when_replaced():
    take({blackboard(1): "broken"})
    Path("submitted/aquill/weather/a.ipynb").write_text("mended")
    take({blackboard(1): "broken"})
    assert list(held().values()) == ["mended"]
    take({blackboard(2): "again"})
    assert held("attempts") == {"aquill/weather/1/a.ipynb": "mended"}


def test_blackboards_times_and_receipts():
    files = {
        blackboard(1): "old",
        blackboard(1, "_b.ipynb"): "old",
        blackboard(1, "_c.ipynb"): "old",
        blackboard(2): "new",
        blackboard(2, ".txt"): f"Name: {ADA} (aquill)\n",
    }
    assert "fewer files" in take(files).notes[0]
    assert query("SELECT id, last_name FROM student") == [("aquill", "Quillfeather")]
    setting('"UTC"', '"America/New_York"')
    take(files)
    assert held(pattern="timestamp.txt") == {
        "aquill/weather/timestamp.txt": "2026-03-02 14:15:42.000000 UTC"
    }
    assert len(held("attempts")) == 3


def test_a_late_mark_is_lifted_only_by_a_newer_download():
    take({"ada_LATE_4101_900017_a.ipynb": "A"}, day=2)
    take({"ada_4101_900017_a.ipynb": "A"}, day=1)
    assert held(pattern="late.txt")
    take({"ada_4101_900017_a.ipynb": "A"}, day=3)
    assert not held(pattern="late.txt")


def test_a_student_cannot_set_their_own_time():
    names = ["timestamp.txt", "Late.txt", "refused.txt/x", ".attempt.json"]
    take({moodle(ADA, 7301, name): "2020-01-01 00:00:00 UTC" for name in names})
    assert sorted(os.listdir("submitted/ada_quillfeather_7301/weather")) == [
        ".attempt.json",
        "_Late.txt",
        "_refused.txt",
        "_timestamp.txt",
    ]


def test_clashing_names_are_all_kept():
    names = ["a.ipynb", "A.ipynb", "a.ipynb/b.ipynb", "x" * 200 + ".ipynb", "c?.ipynb"]
    take({moodle(ADA, 7301, name): name for name in names})
    filed = Path("submitted").rglob("*.ipynb")
    assert sorted(path.read_text() for path in filed if path.is_file()) == sorted(names)


def test_a_folder_per_student(cardlab, tmp_path):
    for name in ("Zoë [2]", "empty"):
        (tmp_path / "in" / name).mkdir(parents=True)
    (tmp_path / "in/Zoë [2]/a.ipynb").write_text("Z")
    (tmp_path / "in/Zoë [2]/timestamp.txt").write_text("2026-03-02 10:00:00 Europe/Berlin")
    (tmp_path / "in/linked").symlink_to(tmp_path / "in/Zoë [2]")
    assert "linked/ is a link" in cardlab("collect", LAB, tmp_path / "in").output
    assert Course.find().students(LAB) == ["Zoë [2]", "empty", "linked"]
    assert held() == {"Zoë [2]/weather/a.ipynb": "Z"}
    assert list(held(pattern="timestamp.txt").values()) == ["2026-03-02 09:00:00.000000 UTC"]


def test_moodles_worksheet_gives_times_and_keeps_namesakes_apart_across_labs(lab2):
    take({moodle(ADA, 7301): "first", moodle(ADA, 7302): "second"}, TWINS)
    swapped = TWINS.replace("7301", "x").replace("7302", "7301").replace(' x"', ' 7302"')
    take({moodle(ADA, 7302): "first", moodle(ADA, 7301): "second"}, swapped, lab2)
    assert held() == {
        f"{student}/{lab}/a.ipynb": content
        for student, content in [("ada", "first"), ("bo", "second")]
        for lab in (LAB, lab2)
    }
    assert held(pattern="timestamp.txt")["bo/lab2/timestamp.txt"].startswith("2026-03-02 23:40")


@pytest.mark.parametrize("again", [None, MOODLE])
def test_a_remembered_or_foreign_roster_ties_unique_names(lab2, again):
    take({moodle(ADA, 7301): "A"}, MOODLE)
    done = take({moodle(BO, 7301): "B", moodle(ADA, 8000): "A"}, again, lab2)
    assert held()["bo/lab2/a.ipynb"] == "B" and held()["ada/lab2/a.ipynb"] == "A"
    assert list(held(pattern="timestamp.txt")) == ["ada/weather/timestamp.txt"]
    assert done.missing == {"zoe": "Zoë Tansley"}
    assert missing(Course.find(), LAB) == {"zoe": "Zoë Tansley"}  # Bo is listed as submitted.


@pytest.mark.parametrize("roster", [None, TWINS])
def test_a_name_alone_never_merges_two_students(lab2, roster):
    take({moodle(ADA, 7301): "one"}, roster)
    take({moodle(ADA, 8302): "another"}, lab=lab2)
    assert len({path.split("/")[0] for path in held()}) == 2


def test_a_namesake_who_joins_later_is_another_student(lab2):
    take({moodle(ADA, 7301): "one"}, MOODLE)
    take({moodle(ADA, 7999): "two"})
    take({moodle(ADA, 7301): "three"}, MOODLE.replace("ada@", "ada2@"), lab2)
    assert len({path.split("/")[0] for path in held()}) == 3


def test_a_later_roster_keeps_ids_and_adds_names_and_times(lab2):
    files = {moodle(ADA, 7301): "A"}
    take(files)
    assert take(files, MOODLE).outcomes == {"ada_quillfeather_7301": "unchanged"}
    assert held(pattern="timestamp.txt")
    done = take({moodle(ADA, 8301): "A"}, MOODLE.replace("730", "830"), lab2)
    assert done.outcomes == {"ada_quillfeather_7301": "new"}


def test_an_old_worksheets_time_is_not_given_to_a_new_attempt():
    take({moodle(ADA, 7301): "on time"}, MOODLE)
    done = take({moodle(ADA, 7301): "later"}, MOODLE, day=9)
    assert list(held().values()) == ["later"] and not held(pattern="timestamp.txt")
    assert "newer sheet" in done.notes[0]


@pytest.mark.parametrize("numbers", ["{user}-{lab}", "{lab}-{user}"])
def test_brightspace_whichever_number_is_the_users(lab2, numbers):
    people = {1: ADA, 2: ADA, 3: BO}
    for lab, number in [(LAB, 88), (lab2, 99)]:
        names = {u: brightspace(numbers.format(user=u, lab=number), n) for u, n in people.items()}
        done = take({name: str(u) for u, name in names.items()} | {"index.html": ""}, lab=lab)
    assert not done.unplaced
    assert {(path.split("/")[0], text) for path, text in held().items()} == {
        ("ada_quillfeather_1", "1"),
        ("ada_quillfeather_2", "2"),
        ("bo_marrowby_3", "3"),
    }


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


@pytest.mark.parametrize(
    "files, cause",
    [
        ({moodle(BO, 7302): bytes(2**20 + 1)}, "limit of 1 MB for one file"),
        ({moodle(BO, 7302, n): bytes(2**20) for n in "abc"}, "limit of 2 MB"),
        ({moodle(BO, 7302, n): "" for n in range(21)}, "limit of 20 entries"),
        ({moodle(BO, 7302, "a/" * 9 + "b"): ""}, "limit of 8 deep"),
        ({moodle(BO, 7302, "../../../out.ipynb"): ""}, "points outside"),
        ({moodle(BO, 7302, "..\\..\\out.ipynb"): ""}, "points outside"),
        ({link(moodle(BO, 7302)): "../course.toml"}, "is a link"),
    ],
)
def test_a_bad_entry_refuses_only_its_student(files, cause):
    setting("file_mb = 64", "file_mb = 1")
    setting("total_mb = 200", "total_mb = 2")
    setting("entries = 2000", "entries = 20")
    done = take({moodle(ADA, 7301): "A", "../stray.ipynb": ""} | files, MOODLE)
    assert held() == {"ada/weather/a.ipynb": "A"}
    assert (
        cause in done.refused["bo"]
        and cause in held(pattern="refused.txt")["bo/weather/refused.txt"]
    )
    assert (list(done.unsure), done.unplaced) == (["Zoë Tansley (zoe)"], ["../stray.ipynb"])


def test_a_damaged_entry_refuses_only_its_student():
    with zipfile.ZipFile("download.zip", "w") as archive:
        archive.writestr("ada/a.ipynb", "whole")
        archive.writestr("bo/a.ipynb", "sound")
    path = Path("download.zip")
    path.write_bytes(path.read_bytes().replace(b"sound", b"noise"))
    assert "damaged" in collect(Course.find(), LAB, path).refused["bo"]
    assert list(held().values()) == ["whole"]


def test_raising_the_limit_lets_a_refused_hand_in_in():
    files = {moodle(BO, 7302): "x" * 2**21}
    setting("file_mb = 64", "file_mb = 1")
    assert take(files, MOODLE).refused
    setting("file_mb = 1", "file_mb = 3")
    assert not take(files, MOODLE).refused
    assert held() and held(pattern="timestamp.txt") and not held(pattern="refused.txt")


@pytest.mark.parametrize(
    "words, message",
    [
        (["nowhere.zip"], "no zip or folder"),
        (["course.toml"], "not a whole zip"),
        (["."], "this course's own files"),
        (["loose.zip"], "no hand-ins that cardlab recognises"),
        (["download.zip", "--roster", "course.toml"], "course.toml"),
    ],
)
def test_bad_input_gets_a_sentence_and_files_nothing(cardlab, words, message):
    zipped({"a.ipynb": ""}, "loose.zip")
    zipped({"ada/a.ipynb": ""})
    result = cardlab("collect", LAB, *words)
    assert result.exit_code == 1 and message in result.output
    assert not Path("submitted").exists()


@pytest.mark.parametrize("step", [1, 2])
def test_a_collect_that_is_cut_short_loses_nothing_and_can_be_finished(monkeypatch, step):
    take({blackboard(1): "old"})
    rename, steps = Path.rename, itertools.count(1)

    def failing(path, target):
        if next(steps) == step:
            raise OSError("No space left on device")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(OSError):
        take({blackboard(2): "new"})
    take({blackboard(2): "new"})
    assert (list(held().values()), list(held("attempts").values())) == (["new"], ["old"])


def test_a_terminal_without_accents_still_gets_the_list():
    words = ["collect", LAB, str(zipped({moodle(ADA, 7301): ""})), "--roster", str(saved(MOODLE))]
    result = CliRunner(charset="ascii").invoke(app, words, catch_exceptions=False)
    assert "Zo\\xeb Tansley" in result.output
