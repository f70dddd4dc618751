"""From a download, through real grading, to the filled-in sheet."""

import csv
import io
import zipfile
from pathlib import Path

import nbformat
import pytest

from cardlab.authoring import notebooks
from cardlab.authoring.masters import compile_lab
from cardlab.course import Course
from cardlab.files import zipped as packed
from cardlab.gradebook.db import open_gradebook
from courses import LAB, SECRET, SOLVED, WRONG, edit, hand_in, mark_by_hand, standings
from downloads import moodle, saved, zipped
from sheets import BRIGHTSPACE, CANVAS, GERMAN, GROUPS, MOODLE

ADA = "quillfeatherada_4101_900017_"
BO = "marrowbybo_LATE_4102_900044_"
ZOE = "tansleyzoë_4103_900050_"
HALF = SOLVED | {"fahrenheit": WRONG}  # 5 points before the written answer


@pytest.fixture
def graded(tiny, cardlab):
    """Collects and grades these answers, given by the LMS's prefix for each student."""
    lab = compile_lab(Course.find(), LAB)

    def run(answers, *options, extra=None):
        files = {
            prefix + name: data
            for prefix, own in answers.items()
            for name, data in notebooks.filled_in(lab, own).items()
        }
        assert not cardlab("collect", LAB, zipped(files | (extra or {})), *options).exit_code
        assert not cardlab("grade", LAB).exit_code

    return run


@pytest.fixture
def export(cardlab):
    def run(*options):
        result = cardlab("export", LAB, "-o", "out.csv", *options)
        assert not result.exit_code, result.output
        return Path("out.csv").read_bytes().decode(), result.output

    return run


def scores(text):
    return {row["student"]: row["score"] for row in csv.DictReader(text.splitlines())}


def test_canvas(tiny, graded, export):
    graded({ADA: SOLVED, BO: HALF, ZOE: SOLVED, "new_4104_900060_": SOLVED})
    for student in ("quillfeatherada_4101", "marrowbybo_4102", "new_4104"):
        mark_by_hand(tiny, student, "why", 1.5)
    sheet = saved(CANVAS)

    text, said = export("--template", sheet, "--column", "Homework 1", "--feedback", "back.zip")
    assert text == CANVAS.replace("8.50", "23.75").replace("A,,EX", "A,16.25,EX")
    assert "tansleyzoë_4103: 1 answer to be graded manually" in said
    assert "new_4104: no row" in said and "(8.50 to 23.75)" in said
    with zipfile.ZipFile("back.zip") as archive:
        assert sorted(archive.namelist()) == [BO + "feedback.ipynb", ADA + "feedback.ipynb"]
        notebook = nbformat.reads(archive.read(BO + "feedback.ipynb").decode(), 4)
    page = notebook.cells[0].outputs[0].data["text/html"]
    assert "Water boils at 212 F." in page and SECRET not in page

    text, said = export("--template", sheet, "--column", "Quiz (5502)", "--partial")
    assert text == CANVAS.replace("4.00", "4.75").replace("3.00,,", "3.00,4.00,")
    assert "marrowbybo_4102: excused" in said

    layout = "\ufeffStudent;ID;HW (1)\r\nPoints Possible;;5,00\r\n{};4101;{}\r\n"
    text, _ = export("--template", saved(layout.format("=1+1", "")))
    assert text == layout.format("'=1+1", "4,75")


def test_moodle_with_namesakes_and_lateness(tiny, graded, export, cardlab):
    twins = MOODLE.replace("Bo Marrowby", "Ada Quillfeather")
    first, second = (moodle("Ada Quillfeather", number, "") for number in (7301, 7302))
    graded({first: HALF, second: SOLVED}, "--roster", saved(twins))
    for student in ("ada", "bo"):
        mark_by_hand(tiny, student, "why", 2)
    settings = Path("course.toml").read_text().replace("per_day = 0", "per_day = 10")
    Path("course.toml").write_text(f"{settings}\n[labs.weather]\ndue = 2026-03-02 12:00:00\n")

    text, _ = export("--template", "sheet.csv", "--feedback", "back.zip")
    assert text == twins.replace(",,25", ",17.50,25", 1).replace(",,25", ",22.50,25", 1)
    with zipfile.ZipFile("back.zip") as archive:
        assert archive.namelist() == [first + "feedback.html", second + "feedback.html"]
    german = GERMAN.replace("Bo Marrowby", "Ada Quillfeather")
    text, _ = export("--template", saved(german))
    assert text == german.replace(',,"25', ',"17,50","25', 1).replace(',,"25', ',"22,50","25')
    Path("out.csv").unlink()
    assert scores(export()[0]) == {"ada": "7", "bo": "9", "zoe": ""}

    other = saved(twins.replace("730", "830"))
    assert "another assignment" in cardlab("export", LAB, "--template", other, "-o", "x.csv").output


def test_brightspace_with_user_names_in_front(graded, export):
    kim = "52002-8800 - klark Kim Lark - Mar 2, 2026 1215 AM/"
    lu = "52003-8800 - N0123456 - Lu Martin - Mar 2, 2026 915 AM - "
    graded({kim: SOLVED, lu: HALF})
    text, _ = export("--template", saved(BRIGHTSPACE), "--partial")
    assert text == BRIGHTSPACE.replace(",,#", ",16.00,#", 1).replace(",,#", ",10.00,#")


def test_blackboard(graded, cardlab):
    graded({"Lab 1_klark_attempt_2026-03-02-09-15-42_": SOLVED})
    rows = [
        "Last Name|First Name|Username|Total [Total Pts: up to 20 Score] ¦6|"
        "Lab 1 [Total Pts: 20 Score] ¦7|Section [Total Pts: 0 Text] ¦8",
        "Lark|Kim|klark||Needs Grading|A",
        "Martin|Lu|lmartin||Needs Grading|A",
        "Tansley|Zoë|ztansley|||B",
    ]
    text = "".join('"' + row.replace("|", '"\t"').replace("¦", "|") + '"\r\n' for row in rows)
    Path("gc.xls").write_bytes(text.encode("utf-16"))
    words = [
        "export",
        LAB,
        "--template",
        "gc.xls",
        "-o",
        "up.xls",
        "--missing-as-zero",
        "--partial",
    ]
    assert "replaced" not in cardlab(*words).output
    filled = text.replace("Needs Grading", "16.00", 1).replace('""\t"B"', '"0.00"\t"B"')
    assert Path("up.xls").read_bytes() == filled.encode("utf-16")


@pytest.mark.parametrize("at_first", [[], ["--roster", "sheet.csv"]])
def test_every_member_gets_the_groups_score(tiny, graded, export, cardlab, at_first):
    saved(GROUPS)
    team = moodle("Team Red", 12, "")
    graded({team: SOLVED}, *at_first)
    said = cardlab("collect", LAB, "download.zip", "--roster", "sheet.csv").output
    assert "Handed in nothing (1):\n  Zoë" in said and "Not on the roster" not in said
    cardlab("collect", LAB, "download.zip")
    assert standings(tiny)["team_red_12"].late.handed_in.hour == 9
    mark_by_hand(tiny, "team_red_12", "why", 1)
    assert scores(export()[0]) == {"ada": "9", "bo": "9", "zoe": ""}
    text, _ = export("--template", "sheet.csv", "--feedback", "back.zip")
    assert text == GROUPS.replace("Red,,", "Red,18.00,")
    assert zipfile.ZipFile("back.zip").namelist() == [team + "feedback.html"]


def test_a_resubmitted_notebook_joins_the_latest_of_the_others(tiny, cardlab, export):
    lab = compile_lab(Course.find(), LAB)
    right, half = (notebooks.filled_in(lab, answers) for answers in (SOLVED, HALF))
    attempts = {
        1: {"all.zip": packed(half)},
        2: {"mine.zip": packed({"lab/first.ipynb": right["1_convert.ipynb"]})},
        3: {"second.zip": packed({"2.ipynb": right["2_warmest.ipynb"]})},
    }
    for number, total in [(3, 4), (1, 5), (2, 8), (2, 8)]:
        files = {f"ada_4101_90000{number}_{name}": data for name, data in attempts[number].items()}
        said = cardlab("collect", LAB, zipped(files)).output
        cardlab("grade", LAB)
        assert standings(tiny)["ada_4101"].total == total
    assert "lacks 1_convert.ipynb, so it is taken from attempts/ada_4101/weather/2" in said

    export("--partial", "--feedback", "back.zip")
    inner = zipfile.ZipFile("back.zip").read("ada_4101_900003_feedback.zip")
    page = Path("feedback/ada_4101/weather/index.html").read_bytes()
    assert zipfile.ZipFile(io.BytesIO(inner)).read("feedback.html") == page


def test_no_unearned_zero_and_no_stale_score(tiny, graded, export):
    roster = saved("id,name\nabsent,=cmd()\n")
    extra = {"refused/../x": "", "one_bad/2_warmest.ipynb": "{", "all_bad/1_convert.ipynb": ""}
    answers = {"untouched/": {}, "changed/": SOLVED, "right/": SOLVED, "one_bad/": SOLVED}
    graded(answers, "--roster", roster, extra=extra)
    for student, score in {"untouched": 0, "changed": 2, "right": 2}.items():
        mark_by_hand(tiny, student, "why", score)
    hand_in(tiny, "changed", HALF)
    hand_in(tiny, "ungraded")

    text, said = export()
    blank = dict.fromkeys(["absent", "refused", "one_bad", "all_bad", "changed", "ungraded"], "")
    assert scores(text) == blank | {"untouched": "0", "right": "10"}
    assert "refused: the hand-in was refused: ../x points outside" in said
    assert "absent,'=cmd(),,,,handed in nothing" in text
    assert scores(export("--partial")[0]) == scores(text) | {"one_bad": "4"}

    edit(tiny / "source" / LAB / "1_convert.ipynb", lambda cells: cells.pop(3))
    assert set(scores(export("--partial")[0]).values()) == {""}


def test_hand_ins_from_the_exchange_are_matched_by_user_name(tiny, cardlab, export):
    hand_in(tiny, "aquill")
    cardlab("grade", LAB)
    text, said = export("--template", saved(CANVAS), "--column", "quiz", "--partial")
    assert text == CANVAS and "Wrote 1 score" in said  # 8 of 10 is the 4.00 that it had
    text, _ = export("--template", "sheet.csv", "--column", "Homework 1", "--partial")
    assert text == CANVAS.replace("8.50", "20.00")
    result = cardlab("export", LAB, "--template", saved(MOODLE), "-o", "x.csv")
    assert "Nobody in sheet.csv handed in" in result.output
    with open_gradebook(Course.find()) as book, book:
        book.execute("UPDATE student SET email = 'Ada@example.edu'")
    text, _ = export("--template", "sheet.csv", "--partial")
    assert text == MOODLE.replace(",,25", ",20.00,25", 1)


@pytest.mark.parametrize(
    "words, message",
    [
        ("--template sheet.csv -o ./sheet.csv", "does not overwrite"),
        ("--template sheet.csv -o link.csv", "does not overwrite"),
        ("-o sheet.csv", "does not overwrite"),
        ("-o gradebook.db", "is a CSV file"),
        ("-o out.csv --feedback download.zip", "not a zip of feedback"),
        ("-o out.csv --feedback sheet.csv", "not a zip's name"),
        ("-o out.csv --column Grade", "give that as --template"),
        ("-o out.csv --template nowhere.csv", "cannot be read"),
        ("-o out.csv", "has not been graded"),
    ],
)
def test_a_slip_gets_a_sentence_and_costs_no_file(tiny, cardlab, words, message):
    Path("link.csv").symlink_to(saved(MOODLE))
    download = zipped({"ada/a.ipynb": ""}).read_bytes()
    result = cardlab("export", LAB, *words.split())
    assert result.exit_code == 1 and message in result.output
    assert Path("sheet.csv").read_bytes().decode() == MOODLE
    assert Path("download.zip").read_bytes() == download and not Path("out.csv").exists()
