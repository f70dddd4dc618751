"""Whose work a hand-in is: late joiners, groups, and files that are nobody's yet."""

import csv
import shutil
import zipfile
from pathlib import Path

import pytest

from cardlab.lms.names import Clues, recognise
from courses import LAB, standings
from downloads import moodle, saved, zipped
from sheets import CANVAS, MOODLE

ADA, BO = "quillfeatherada_4101_900017_", "marrowbybo_4102_900018_"
IVY, RED = "itoivy_LATE_109_900019_", "teamred_4101_900041_"
JOINED = CANVAS + '"Ito, Ivy",109,S0009,iito,Lab A,,,\n'
GROUPS = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Quillfeather, Ada",4101,S0001,aquill,Lab A,Team Red,71,
"Marrowby, Bo",4102,S0002,bmarrow,Lab A,Team Red,71,
"Tansley, Zoë",4103,S0003,ztansley,Lab B,,,
"""


def times(text):
    return "--times", saved(text, "times.csv")


def test_a_late_joiner_is_known_by_any_of_her_names(term):
    term.dates("extensions = { iito = 2025-12-30 }")
    term.collect({IVY: 8}, "--roster", saved(CANVAS), *times("109,2025-12-27 10:00"))
    assert term.scores()["itoivy_109"] is None and "date for iito may be meant" in term.said
    term.collect({IVY: 8}, "--roster", saved(JOINED))
    for name in ("iito", "IITO", "S0009", "109", '"Ito, Ivy"', "itoivy_109"):
        term.dates(f"extensions = {{ {name} = 2025-12-30 }}")
        assert standings(Path.cwd())["itoivy_109"].total == 8
    term.dates("handed_in = { iito = 2025-12-16 10:00:00 }")
    assert term.scores()["itoivy_109"] == 7.2 and "course.toml" not in term.said
    assert " 1 unchanged" in term.run("grade", LAB, "--student", "iito")
    assert "itoivy_109 has 7.2" in term.run("accept", LAB, "--student", "iito")


@pytest.mark.full
def test_in_moodle_she_is_known_by_the_start_of_her_address(term):
    sheet = MOODLE.replace("2 March 2026", "22 December 2025")
    sent = {moodle("Bo Marrowby", 7302, ""): 8}
    term.collect(sent)
    term.collect(sent, "--roster", saved(sheet))
    term.dates("extensions = { bo = 2025-12-30, zoe = 2999-01-01 }")
    assert term.scores() == {"ada": None, "bo_marrowby_7302": 8, "zoe": None}


def test_somebody_who_was_filed_twice_becomes_one_student(term):
    shutil.copytree(f"source/{LAB}", "source/first")
    listed = saved("Username,Name\niito,Ivy Ito\naquill,Ada Quillfeather\n")
    term.collect({"iito/": 5}, "--roster", listed, lab="first")
    term.run("grade", "first")
    term.collect({IVY: 8}, *times("109,2025-12-27 10:00"))
    assert term.scores() == {"itoivy_109": 0, "iito": None, "aquill": None}
    term.dates("extensions = { iito = 2025-12-30 }")
    term.collect({IVY: 8}, "--roster", saved(JOINED))
    assert term.scores()["itoivy_109"] == 8
    term.run("export", "--all", "-o", "term.csv", "--missing-as-zero")
    rows = csv.DictReader(Path("term.csv").read_text().splitlines())
    assert [(r["student"], r["first"], r[LAB]) for r in rows if "Ito" in r["name"]] == [
        ("iito", "5", "8")
    ]
    term.run("export", "first", "--template", "sheet.csv", "--column", "Quiz", "-o", "up.csv")
    assert "iito,Lab A,,2.50," in Path("up.csv").read_text()


def test_a_canvas_group_is_marked_once_and_nobody_gets_zero_meanwhile(term):
    said = term.collect({RED: 8}, "--roster", saved(CANVAS))
    assert "--groups" in said and "Handed in nothing" not in said
    assert term.scores() == {"aquill": 8, "bmarrow": None, "ztansley": None}
    assert "1 group, with 2" in term.run("collect", LAB, "--groups", saved(GROUPS, "groups.csv"))
    assert term.scores("--feedback", "back.zip") == {"aquill": 8, "bmarrow": 8, "ztansley": 0}
    assert list(standings(Path.cwd())) == ["aquill"]
    names = zipfile.ZipFile("back.zip").namelist()
    assert names == [f"{RED}feedback.zip", "by hand/bmarrow/feedback.html"]
    assert b"Ada Quillfeather, Bo Marrowby" in zipfile.ZipFile("back.zip").read(names[1])

    # The other member hands in again, late, with an extension of the first one's.
    term.dates("extensions = { aquill = 2025-12-17 }")
    term.collect({"teamred_LATE_4102_900077_": 5}, *times("bmarrow,2025-12-17 10:00"))
    assert term.scores() == {"aquill": 5, "bmarrow": 5, "ztansley": 0}
    assert "that of bmarrow counts" in term.said
    term.run("collect", LAB, "--groups", saved("aquill;ztansley\nbmarrow\n", "groups.csv"))
    assert term.scores() == {"aquill": 8, "bmarrow": 4, "ztansley": 8}


@pytest.mark.full
def test_the_group_sheet_needs_no_roster(term):
    term.collect({RED: 8}, "--groups", saved(GROUPS, "groups.csv"))
    options = "--template", saved(CANVAS), "--column", "Homework 1"
    scores = term.scores(*options, by="ID", column="Homework 1 (5501)")
    assert scores == {"4101": 20, "4102": 20, "4103": 3, "4199": None}


@pytest.mark.full
def test_members_who_both_hand_in(term):
    roster = "--roster", saved("id,name\nada,Ada Q\nbo,Bo M\ncy,Cy T\n")
    term.collect({"ada/": 8, "bo/": 5}, *roster, "--groups", saved("ada,bo,cy", "groups.csv"))
    assert term.scores() == {"ada": 8, "bo": 5, "cy": None}
    term.collect({"bo/": 8}, *times("ada,2025-12-14 10:00\nbo,2025-12-19 10:00"))
    assert term.scores() == {"ada": 8, "bo": 8, "cy": 8}  # A late copy costs nothing.


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("aquill,bmarrow\nztansley,nobody", "Line 2 of groups.csv has 'nobody'"),
        ("aquill,bmarrow\nztansley,4101", "Line 2 of groups.csv puts aquill in a second group"),
        ("Partner 1,Partner 2\naquill,ztansley\nbmarrow,x", "Line 3 "),
        ("Partner 1,Partner 2,Note\n,,none yet", "names no group"),
        ("Group,Username\nA,aquill\nA,bmarow", "Line 3 of groups.csv has 'bmarow'"),
        ("Group,Student\nPair 1,aquill\npair1.,bmarrow", "Line 3 of groups.csv has the group"),
    ],
)
def test_a_bad_sheet_of_groups_changes_nothing(term, cardlab, text, message):
    term.collect({RED: 8}, "--roster", saved(CANVAS), "--groups", saved(GROUPS, "groups.csv"))
    done = cardlab("collect", LAB, "--groups", saved(text, "groups.csv"))
    assert done.exit_code == 1 and message in done.output
    assert "Handed in nothing (1):\n  Zoë" in term.collect({RED: 8})


def test_no_zero_while_a_file_is_unplaced(term):
    files = {f"{ADA}hw.zip": term.work[8], "mine.zip": term.work[5], "sheet.csv": ""}
    term.run("collect", LAB, zipped(files, "all.zip"), "--roster", saved(CANVAS))
    term.collect({ADA: 8})
    assert term.scores() == {"aquill": 8, "bmarrow": None, "ztansley": None}
    assert "handed in nothing" not in Path("out.csv").read_text()
    Path(f"submitted/bmarrow/{LAB}").mkdir(parents=True)
    Path(f"attempts/_unplaced/{LAB}/mine.zip").rename(f"submitted/bmarrow/{LAB}/mine.zip")
    term.run("collect", LAB, "all.zip", "--roster", "sheet.csv")
    assert term.scores() == {"aquill": 8, "bmarrow": 5, "ztansley": 0}


def test_other_labs_folders_are_not_unplaced(term):
    shutil.copytree(f"source/{LAB}", "source/first")
    said = term.collect({f"aquill/{LAB}/": 8, "bmarrow/first/": 8}, "--roster", saved(CANVAS))
    assert "Handed in nothing (2)" in said


def test_a_misspelt_folder_may_be_an_absent_students(term):
    said = term.collect({"aquill/": 8, "marrowby/": 8}, "--roster", saved(CANVAS))
    assert "Handed in nothing (1):\n  Zoë" in said and "(1):\n  Bo Marrowby" in said


def test_a_group_that_hands_in_under_its_own_name(term):
    said = term.collect({"HW_Owls_attempt_2025-12-14-09-15-42_": 8}, "--roster", saved(CANVAS))
    assert "Handed in nothing" not in said
    term.run("collect", LAB, "--groups", saved("Group,Username\nOwls,aquill\nOwls,bmarrow"))
    assert term.scores() == {"aquill": 8, "bmarrow": 8, "ztansley": 0}


def test_a_canvas_quizs_uploads(term):
    sent = {
        "quillfeather_ada4101_question_7701_900041_": 8,
        "marrowby_bo4102_question_7701_900042_": 5,
        "_4103_question_7701_900043_": 8,
    }
    term.collect(sent, "--roster", saved(CANVAS))
    assert set(term.scores().values()) == {None} and "--times" in term.said
    term.dates("late = { percent_per_day = 0 }")
    assert term.scores() == {"aquill": 8, "bmarrow": 5, "ztansley": 8}


@pytest.mark.parametrize(
    ("paths", "keys"),
    [
        (["two_student24101_question_7_900041_a.ipynb"], ["canvas:4101"]),
        (["new_student34101_question_7_900041_a.ipynb"], ["canvas:34101"]),
        (["ada_4101_900017_lab1_question_1_2_a.ipynb"], ["canvas:4101"]),
        (["a_x_77_901_a.ipynb", "b_x_77_902_a.ipynb", "c_78_903_a.ipynb"], ["canvas:78"]),
    ],
)
def test_whose_a_canvas_file_is(paths, keys):
    _, entries = recognise(paths, Clues(LAB, names={"canvas:4101": "Student2 Two"}))
    assert [entry.sender.keys[0] for entry in entries.values()] == keys


def test_canvass_report_of_late_work(term, cardlab):
    assert "Late Assignments" in term.collect({IVY: 8}, "--roster", saved(JOINED))
    report = times(
        "Student Name,Student ID,Assignment Name,Due Date,Submitted Date\n"
        'Ivy Ito,109,HW 1,"Dec 15, 2025 at 11:59:00 PM CET","Dec 16, 2025 at 10:15:00 AM CET"\n'
        'Ivy Ito,109,HW 2,"Dec 22, 2025 at 11:59:00 PM CET","Dec 23, 2025 at 10:15:00 AM CET"\n'
    )
    assert "'HW 1', 'HW 2'; give" in cardlab("collect", LAB, *report).output
    term.run("collect", LAB, *report, "--assignment", "hw 1")
    assert term.scores()["iito"] == 7.2


def test_a_roster_in_another_encoding(term):
    Path("sheet.csv").write_bytes(CANVAS.replace("Marrowby", "Dvořák").encode("cp1250"))
    assert "read as cp1252, which gives Dvoøák" in term.collect({ADA: 8}, "--roster", "sheet.csv")
    said = term.collect({ADA: 8}, "--roster", "sheet.csv", "--encoding", "windows-1250")
    assert "Bo Dvořák" in said and "UTF-8" not in said
