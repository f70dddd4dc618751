"""Late days, second hand-ins, the term in one upload, and sections."""

import csv
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cardlab.authoring.masters import compile_lab
from cardlab.authoring.notebooks import filled_in
from cardlab.course import Course
from cardlab.files import zipped as packed
from courses import LAB, SOLVED, WRONG, edit, mark_by_hand, standings
from downloads import moodle, saved, zipped
from marked import Marker
from sheets import CANVAS, MOODLE

LATER = "april"  # It is due after LAB, though its name sorts first.
ADA, BO, ZOE = "quillfeatherada_4101_900017_", "marrowbybo_4102_900018_", "tansleyzoe_4103_900019_"
ADA_AGAIN, BO_LATE = "quillfeatherada_LATE_4101_900050_", "marrowbybo_LATE_4102_900051_"


def times(**days):
    """Noon of these days in December, as `collect` takes them."""
    text = "".join(f"{student},2025-12-{day} 12:00\n" for student, day in days.items())
    return "--times", saved(text, "times.csv")


def answering(why, **more):
    return packed(filled_in(compile_lab(Course.find(), LAB), SOLVED | {"why": why} | more))


def page(student, lab=LAB):
    return Path(f"feedback/{student}/{lab}/index.html").read_text()


def nbgraders_penalties(lab):
    query = """SELECT student_id, total(late_submission_penalty) FROM submitted_notebook n
        JOIN submitted_assignment s ON s.id = n.assignment_id
        JOIN assignment a ON a.id = s.assignment_id WHERE a.name = ? GROUP BY student_id"""
    with closing(sqlite3.connect("gradebook.db")) as db:
        return {student: round(penalty, 2) for student, penalty in db.execute(query, [lab])}


def rows_of(file):
    return list(csv.DictReader(Path(file).read_text("utf-8-sig").splitlines()))


@pytest.fixture
def bank(term):
    """Sets the bank, with a second lab that is due on the 20th."""
    shutil.copytree(f"source/{LAB}", f"source/{LATER}")
    plain = term.settings

    def set_to(days, first="", later=""):
        term.settings = plain.replace("bank_days = 0", f"bank_days = {days}")
        term.dates(f"{first}\n[labs.{LATER}]\ndue = 2025-12-20 23:59:00\n{later}")

    set_to(3)
    return set_to


def test_late_days_go_by_due_dates_and_every_output_follows(term, bank):
    def later_lab_shows(total):
        """Without a command about that lab."""
        assert f">{total} / 10" in page("ada", LATER)
        assert f'total">{total}<' in Path(f"reports/{LATER}.html").read_text()
        assert nbgraders_penalties(LATER) == {"ada": round(8 - total, 2)}

    term.collect({"ada/": 8}, *times(ada=22), lab=LATER)
    assert f"{LAB} is due earlier and has not been collected" in term.run("grade", LATER)
    term.run("report", LATER)
    later_lab_shows(8)
    assert f"1 of your 3 late days left (used: 2 on {LATER})" in page("ada", LATER)

    assert f"in {LATER} moved: ada (0 to 0.8)" in term.collect({"ada/": 8}, *times(ada=17))
    later_lab_shows(7.2)
    assert "2 days late: 1 late day used, and 10% off" in page("ada", LATER)
    assert term.scores() == {"ada": 8}
    term.run("export", "--all", "-o", "term.csv")
    assert [(r[LAB], r[LATER], r["late_days_left"]) for r in rows_of("term.csv")] == [
        ("8", "7.2", "0")
    ]

    bank(3, "extensions = { ada = 2025-12-18 }")
    assert "ada (0.8 to 0)" in term.run("report", LAB)
    later_lab_shows(8)
    bank(0)
    term.run("report", LAB)
    later_lab_shows(6.4)
    assert "Late days" not in page("ada", LATER)


@pytest.mark.full
@pytest.mark.parametrize(
    ("first", "totals"),
    [
        ("", (7.2, 6.4)),
        ("late = { bank_days = 1 }", (5.6, 8)),
        ("late = { bank_days = 0 }", (4.8, 8)),
        ("late = { percent_per_day = 0 }", (8, 8)),
        ("late = { max_percent = 10 }", (7.2, 8)),  # Three days would save nothing.
    ],
)
def test_days_are_used_only_where_they_may_be_and_help(term, bank, first, totals):
    bank(3, first)
    for lab, day in (LAB, 19), (LATER, 22):
        term.collect({"ada/": 8}, *times(ada=day), lab=lab)
        term.run("grade", lab)
    assert tuple(standings(Path.cwd(), lab)["ada"].total for lab in (LAB, LATER)) == totals


@pytest.mark.full
def test_a_group_has_the_days_of_its_poorest_member_and_all_pay(term, bank):
    roster = "--roster", saved("id,name\nada,Ada Q\nbo,Bo M\ncy,Cy T\n")
    term.collect({"ada/": 8, "bo/": 8}, *roster, *times(ada=14, bo=17))
    pair = "--groups", saved("ada,bo", "groups.csv")
    term.collect({"ada/": 8}, *pair, *times(ada=22), lab=LATER)
    term.run("grade", LATER)
    assert "Ada Q 2; Bo M 0" in page("ada", LATER)
    term.run("export", "--all", "-o", "term.csv")
    assert {r["student"]: (r[LATER], r["late_days_left"]) for r in rows_of("term.csv")} == {
        "ada": ("7.2", "2"),
        "bo": ("7.2", "0"),
        "cy": ("", "3"),
    }


@pytest.mark.full
def test_a_teams_folder_is_graded_before_its_members_are_given_for_that_lab(term, bank):
    roster = "--roster", saved("id,name\nada,Ada Q\nbo,Bo M\n")
    pair = "--groups", saved("group,student\nowls,ada\nowls,bo\n", "groups.csv")
    term.collect({"owls/": 8}, *roster, *pair, *times(owls=19))
    term.collect({"owls/": 8}, *times(owls=22), lab=LATER)
    term.run("grade", LATER)
    assert standings(Path.cwd(), LATER)["owls"].total == 6.4
    term.run("collect", LATER, *pair)
    assert "Ada Q 0; Bo M 0" in page("owls", LATER)
    assert standings(Path.cwd(), LATER)["owls"].total == 6.4


@pytest.mark.full
def test_an_unknown_time_holds_the_later_hand_ins_that_depend_on_it(term, bank):
    def later():
        return {s: now.final and now.total for s, now in standings(Path.cwd(), LATER).items()}

    term.collect({ADA_AGAIN: 8, BO_LATE: 8}, "--roster", saved(CANVAS))
    term.collect({ADA: 8, BO: 8}, *times(aquill=22, bmarrow=20), lab=LATER)
    assert f"the late days that {LAB} takes" in term.run("grade", LATER)
    assert later() == {"aquill": False, "bmarrow": 8} and "at most 3" in page("bmarrow", LATER)
    term.run("grade", LAB)
    term.run("accept", LAB, "--student", "aquill")
    assert "so far" not in page("aquill", LATER) and later()["aquill"] == 8
    term.run("collect", LAB, *times(aquill=18))
    assert later()["aquill"] == 6.4


def test_a_labs_late_days_need_a_bank(term, cardlab):
    term.dates("late = { bank_days = 2 }")
    assert "set bank_days under [late]" in cardlab("grade", LAB).output


def test_either_hand_in_can_be_kept_and_marks_follow(term):
    def now():
        own = standings(Path.cwd())["aquill"]
        return own.total, own.final, own.marks["1_convert", "why"].comment

    first, second = {f"{ADA}hw.zip": answering("One")}, {f"{ADA_AGAIN}hw.zip": answering("Two")}
    term.run("collect", LAB, zipped(first), "--roster", saved(CANVAS))
    term.run("grade", LAB)
    mark_by_hand(Path.cwd(), "aquill", "why", 2, "Good")
    again = "collect", LAB, zipped(second), *times(aquill=18)
    term.run(*again)
    assert re.search(r"1: no time +10 .*\n.*2: 2025-12-18 12:00 +7 so far", term.run("grade", LAB))
    mark_by_hand(Path.cwd(), "aquill", "why", 1, "Half")
    assert term.scores()["aquill"] == 6.3 and "cardlab keep" in term.said

    term.run("keep", LAB, "--student", "4101", "--hand-in", "first")
    assert now() == (10, True, "Good") and "chose this earlier" in page("aquill")
    assert nbgraders_penalties(LAB) == {"aquill": 0}
    term.run(*again)
    assert term.scores()["aquill"] == 10 and "cardlab keep" not in term.said
    term.run("keep", LAB, "--student", "aquill", "--hand-in", "2")
    assert now() == (6.3, True, "Half") and "chose this earlier" not in page("aquill")


@pytest.mark.full
def test_a_first_hand_in_that_was_never_graded(term, cardlab):
    term.dates("handed_in = { aquill = 2025-12-16 12:00:00 }")
    roster = "--roster", saved(CANVAS)
    term.run("collect", LAB, zipped({f"{ADA}hw.zip": answering("One")}), *roster)
    term.run("collect", LAB, zipped({f"{ADA_AGAIN}hw.zip": answering("Two")}))
    term.run("grade", LAB)
    mark_by_hand(Path.cwd(), "aquill", "why", 2, "Good")
    assert re.search(r"1: no time +8 so far.*\n.* 9 +yes", term.run("keep", LAB))
    term.run("report", LAB)
    assert "8 so far" in Path(f"reports/{LAB}.html").read_text()
    assert "a number up to 2" in cardlab("keep", LAB, "--student", "4101", "--hand-in", 3).output
    term.run("keep", LAB, "--student", "aquill", "--hand-in", "1")
    assert term.scores()["aquill"] is None and "Good" not in page("aquill")
    assert Marker(Path.cwd()).look("", "why")["answer"]["text"] == "One"

    third = {"quillfeatherada_LATE_4101_900099_hw.zip": answering("Two", fahrenheit=WRONG)}
    assert "newer than those that you chose" in term.run("collect", LAB, zipped(third))
    assert term.scores()["aquill"] == 6.3 and "3: 2025-12-16" in term.said


@pytest.mark.full
def test_overrides_follow_the_code_and_a_mark_of_other_points_waits(term):
    def keep(which):
        term.run("keep", LAB, "--student", "aquill", "--hand-in", which)
        now = standings(Path.cwd())["aquill"]
        return now.earned, now.waiting

    first = {f"{ADA}hw.zip": answering("One", fahrenheit=WRONG)}
    term.run("collect", LAB, zipped(first), "--roster", saved(CANVAS))
    term.run("grade", LAB)
    mark_by_hand(Path.cwd(), "aquill", "boiling", 1.5)
    mark_by_hand(Path.cwd(), "aquill", "why", 2)
    term.run("collect", LAB, zipped({f"{ADA_AGAIN}hw.zip": answering("Two")}), *times(aquill=18))
    term.run("grade", LAB)
    mark_by_hand(Path.cwd(), "aquill", "boiling", None)
    mark_by_hand(Path.cwd(), "aquill", "why", 0)
    assert [keep(1), keep(2)] == [(8.5, 0), (8, 0)]
    master = Path(f"source/{LAB}/1_convert.ipynb")
    edit(master, lambda cells: cells[-1]["metadata"]["nbgrader"].update(points=4))
    assert keep(1) == (8.5, 1)
    assert "vanished" not in term.run("grade", LAB) and "are gone" not in term.said


@pytest.mark.full
def test_a_kept_hand_in_gets_neither_the_time_nor_the_notebooks_of_a_later_one(term):
    notebooks = filled_in(compile_lab(Course.find(), LAB), SOLVED | {"why": ""})

    def collect(file, day):
        sheet = saved(MOODLE.replace("Monday, 2 March 2026", f"{day} December 2025"))
        download = zipped({moodle("Ada Quillfeather", 7301, file): notebooks[file]})
        term.run("collect", LAB, download, "--roster", sheet)

    collect("1_convert.ipynb", 14)
    collect("2_warmest.ipynb", 22)
    assert term.scores()["ada"] == 2.4
    term.run("keep", LAB, "--student", "ada", "--hand-in", "first")
    collect("2_warmest.ipynb", 22)
    term.run("collect", LAB, *times(ada=23))
    term.run("accept", LAB, "--student", "ada")
    assert term.scores()["ada"] == 4
    term.run("keep", LAB, "--student", "ada", "--hand-in", "last")
    assert term.scores()["ada"] == 1.6


@pytest.mark.full
def test_a_groups_work_is_in_the_queue_once_and_either_upload_can_count(term):
    def queue():
        term.run("marks", "export", LAB, "-o", "marks.csv")
        shown = Marker(Path.cwd()).look("", "why")
        return (
            [r["answer"] for r in rows_of("marks.csv")],
            shown["answers"],
            shown["answer"]["text"],
        )

    sent = {f"{ADA}hw.zip": answering("One"), f"{BO_LATE}hw.zip": answering("Two")}
    options = "--roster", saved(CANVAS), "--groups", saved("aquill,bmarrow", "groups.csv")
    term.run("collect", LAB, zipped(sent), *options, *times(bmarrow=18))
    said = term.run("grade", LAB)
    assert "1 hand-in to mark" in said and re.search("aquill +1: .*\n +bmarrow +2: ", said)
    assert queue() == (["Two"], 1, "Two") and "does not count" in page("aquill")
    term.run("keep", LAB, "--student", "bmarrow", "--hand-in", "first")
    assert queue() == (["One"], 1, "One") and "does not count" in page("bmarrow")
    mark_by_hand(Path.cwd(), "aquill", "why", 2)
    assert term.scores() == {"aquill": 10, "bmarrow": 10, "ztansley": 0}


def test_one_upload_has_every_lab(term, bank, cardlab):
    def refused(*options, sheet=CANVAS):
        done = cardlab("export", "--all", "--template", saved(sheet), "-o", "up.csv", *options)
        assert done.exit_code == 1 and not Path("up.csv").exists()
        return done.output

    term.collect({ADA: 8, BO: 5}, "--roster", saved(CANVAS))
    sent = {f"{ADA}hw.zip": term.work[5], f"{ZOE}hw.zip": answering("Unmarked")}
    term.run("collect", LATER, zipped(sent))
    for lab in LAB, LATER:
        term.run("grade", lab)
    assert f"{LATER}: no column is called" in refused() and f"{LAB}: no column" in refused()
    assert "is the column of" in refused(f"--column={LAB}=Quiz", f"--column={LATER}=quiz")
    assert "it could be" in refused(sheet=CANVAS.replace("Homework 1", LAB).replace("Quiz", LAB))
    assert "LAB=Quiz" in refused("--column=Quiz") and "one Moodle" in refused(sheet=MOODLE)

    export = "export", "--all", "--template", saved(CANVAS.replace("Quiz", "April")), "-o", "up.csv"
    term.run(*export, f"--column={LAB}=Homework 1", "--missing-as-zero")
    assert [(r["Homework 1 (5501)"], r["April (5502)"]) for r in rows_of("up.csv")[2:]] == [
        ("20.00", "2.50"),
        ("12.50", "EX"),
        ("3.00", ""),
        ("", ""),
    ]
    term.run(*export, f"--column={LAB}=")
    assert rows_of("up.csv")[2]["Homework 1 (5501)"] == "8.50"


def test_sections_reach_the_report_and_the_markers(term, cardlab):
    def share(section):
        term.run("marks", "export", LAB, "-o", "marks.csv", "--section", section)
        return sorted(row["student"] for row in rows_of("marks.csv"))

    sent = {f"{prefix}hw.zip": answering(prefix) for prefix in (ADA, BO, ZOE)}
    roster = saved(CANVAS.replace("bmarrow,Lab A", "bmarrow,Lab A and <Lecture>"))
    term.run("collect", LAB, zipped(sent), "--roster", roster)
    term.run("grade", LAB)
    assert (share("lab a"), share("Lab B")) == (["aquill", "bmarrow"], ["ztansley"])
    assert "'Lab B'" in cardlab("marks", "export", LAB, "-o", "x.csv", "--section", "Lab").output
    marker = Marker(Path.cwd(), section="Lab B")
    assert [marker.look("", "why")[key] for key in ("marked", "answers")] == [0, 1]

    term.run("collect", LAB, "--sections", saved("Username,Groups\naquill,Lab B\nztansley,\n"))
    assert (share("Lab B"), share("none")) == (["aquill"], ["ztansley"])
    assert marker.look("", "why")["answer"]["student"] == "aquill"
    term.run("report", LAB)
    report = Path(f"reports/{LAB}.html").read_text().partition('id="sections"')[2]
    assert re.findall('"row">([^<]+)</th>', report) == [
        "Lab A and &lt;Lecture&gt;",
        "Lab B",
        "none",
    ]
