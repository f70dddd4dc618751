"""Closing the term: `export --all`, `--details`, `--missing-as-zero`, and `answers`."""

import ast
import csv
import shutil
from pathlib import Path

import pytest

from cardlab.files import contents
from courses import LAB, RIGHT, SECRET, SOLVED, WARMEST, WRONG, hand_in, mark_by_hand
from downloads import zipped

ROSTER = """\
Student,ID,SIS Login ID,Section,Homework (5501)
    Points Possible,,,,14.00
"Sample, Ada",1,ada,A,
"Sample, Gus",2,gus,A,
"Sample, Hal",3,hal,A,EX
"Sample, Ivy",4,ivy,A,7.00
"Student, Test",5,f00d,A,
"""


@pytest.fixture
def export(graded, cardlab):
    mark_by_hand(graded, "ada", "why", 1.5)
    mark_by_hand(graded, "ada", "compare", 3)

    def run(*words, key="student"):
        done = cardlab("export", *words, "-o", "out.csv")
        assert done.exit_code == 0, done.output
        with open("out.csv", encoding="utf-8-sig", newline="") as sheet:
            return {row[key]: row for row in csv.DictReader(sheet)}

    return run


@pytest.fixture
def roster(graded, cardlab):
    Path("roster.csv").write_text(ROSTER)
    files = contents(graded / "submitted" / "ada" / LAB)
    download = zipped({f"sampleada_1_900_{name}": data for name, data in files.items()})
    assert cardlab("collect", LAB, download, "--roster", "roster.csv").exit_code == 0
    assert cardlab("grade", LAB).exit_code == 0


def test_the_term_has_a_column_for_each_graded_lab(graded, export, cardlab):
    for name in ("again", "ungraded"):
        shutil.copytree(graded / "source" / LAB, graded / "source" / name)
    hand_in(graded, "zed", SOLVED | {"why": "", "compare": ""}, "again")
    assert cardlab("grade", "again").exit_code == 0
    rows = export("--all")
    assert list(rows["ada"]) == ["student", "name", "again", LAB, "note"]
    scores = {student: (rows[student]["again"], rows[student][LAB]) for student in rows}
    assert [scores[s] for s in ("ada", "cy", "zed")] == [("", "12.5"), ("", ""), ("8", "")]
    assert rows["cy"]["note"] == f"{LAB}: 2 answers to be graded manually"
    assert export("--all", "--partial")["cy"][LAB] == "8"


def test_details_add_each_test_and_question_and_leave_the_ungraded_blank(export):
    rows, names = export(LAB, "--details"), ["freezing", "boiling", "why", "compare", "hottest"]
    assert list(rows["ada"])[-5:] == names
    assert [rows["ada"][name] for name in names] == ["1", "3", "1.5", "3", "4"]
    assert [rows["bo"][name] for name in names[:4]] == ["1", "0", "", ""]
    assert rows["flo"]["boiling"] == ""


def test_zero_goes_only_to_those_who_handed_in_nothing(graded, roster, export):
    assert export(LAB)["gus"]["score"] == ""
    with open("course.toml", "a") as settings:
        settings.write(f"\n[labs.{LAB}]\ndue = 2020-01-01\nextensions = {{ ivy = 2999-01-01 }}\n")
    for words, column in ((LAB, "score"), ("--all", LAB)):
        rows = export(words, "--missing-as-zero")
        assert [rows[s][column] for s in ("gus", "ivy", "flo", "cy")] == ["0", "", "", ""]


def test_zero_replaces_nothing_in_the_lmss_sheet(roster, export):
    rows = export(LAB, "--template", "roster.csv", "--missing-as-zero", key="ID")
    assert [rows[n]["Homework (5501)"] for n in "12345"] == ["12.50", "0.00", "EX", "7.00", ""]


@pytest.mark.parametrize("words", [[], [LAB, "--all"], ["--all", "--details"]])
def test_options_that_do_not_go_together(tiny, cardlab, words):
    done = cardlab("export", *words, "-o", "out.csv")
    assert done.exit_code == 1 and "--all" in done.output and not Path("out.csv").exists()


def test_answers_are_one_file_each_with_the_given_code_apart(graded, cardlab):
    hand_in(graded, "cy", SOLVED | {"fahrenheit": f"%load_ext autoreload\n{RIGHT}"})
    assert "cy: no file" in cardlab("answers", LAB, "-o", "code").output
    assert cardlab("grade", LAB).exit_code == 0
    assert "flo: a part is missing" in cardlab("answers", LAB, "-o", "code").output
    written = {name: data.decode() for name, data in contents(graded / "code").items()}
    assert written["students/bo.py"] == f"{WRONG}\n\n\n{WARMEST}\n"
    assert len(ast.parse(written["students/cy.py"]).body) == 2
    assert "from math import isclose" in written["given/given.py"]
    assert SECRET not in written["given/given.py"] and "9 / 5" not in written["given/given.py"]
    assert "name a new or empty folder" in cardlab("answers", LAB, "-o", "submitted").output
    assert "Students receive" in cardlab("answers", LAB, "-o", "source").output
