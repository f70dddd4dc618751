"""From Moodle's worksheet and download to the scores, laid out as Moodle 4.5 writes them."""

import csv
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from cardlab.lms.roster import read_roster
from cardlab.lms.worksheet import listings
from courses import LAB
from downloads import moodle, saved

SENT, ABSENT = "Submitted for grading", "No submission - Assignment is overdue by: 10 days 10 hours"
UNTIL = " - Extension granted until: "
NAMES = ["Ada Quill", "Bo Marrowby", "Cy Tansley", "Di Oakes", "Eli Wren", "Flo Pike"]
ADA, BO, CY, DI = (moodle(name, n, "") for n, name in enumerate(NAMES[:4], 1))


def at(day, clock="10:00 AM", year=2025):
    return f"{datetime(year, 12, day):%A}, {day} December {year}, {clock}"


def worksheet(*rows, extra=None, maximum=("Maximum Grade", "10.00")):
    """A row is a status, a time, and a cell for the extra column."""
    header = ["Identifier", "Full name", "Email address", "Status", *filter(None, [extra])]
    header += ["Grade", maximum[0], "Grade can be changed", "Last modified (submission)"]
    with open("sheet.csv", "w", encoding="utf-8-sig", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow([*header, "Last modified (grade)", "Feedback comments"])
        for n, (name, (status, time, *more)) in enumerate(zip(NAMES, rows, strict=False), 1):
            who = [f"Participant {n}", name, f"{name.split()[0].lower()}@example.invalid"]
            sheet.writerow([*who, f"{status} -  - ", *more, "", maximum[1], "Yes", time, "-", ""])
    return Path("sheet.csv")


def uploaded(term, *options):
    return term.scores("--template", "sheet.csv", *options, by="Email address", column="Grade")


def test_an_extension_in_the_status_counts(term):
    sheet = worksheet(
        (f"{SENT} - Graded{UNTIL}{at(20, '11:59 PM')}", at(19)),
        (f"{SENT} - 10 hours 1 min late{UNTIL}{at(17, '11:59 PM')}", at(18)),
        (f"{SENT}{UNTIL}04/03/2026, 11:59 PM", at(19)),
        (f"No submission{UNTIL}{at(20, year=2099)}", "-"),
        (f"{ABSENT}{UNTIL}{at(16)}", "-"),
        (f"No submission{UNTIL}soon", "-"),
    )
    term.collect({ADA: 8, BO: 8, CY: 8}, "--roster", sheet)
    wanted = {"ada": 8, "bo": 7.2, "cy": None, "di": None, "eli": 0, "flo": None}
    assert term.scores() == uploaded(term) == wanted


@pytest.mark.parametrize(
    "status",
    [
        "Abgegeben - Erweiterung der Abgabe möglich bis: Samstag, 20. Dezember 2025, 23:59",
        "提出済み - 次の日時まで延長が許可されました: 2025年 12月 20日(土曜日) 23:59",
        "已提交 - 寬延繳交日期到：2025年12月20日 23:59",
    ],
)
def test_an_extension_in_another_language(tiny, status):
    [(_, said)] = listings(read_roster(worksheet((status, at(19))), LAB)).values()
    assert (said.due, said.draft, said.undated) == (datetime(2025, 12, 20, 23, 59), False, "")


def test_the_export_heeds_a_worksheet_that_is_newer_than_the_download(term):
    late = f"{SENT} - 10 hours 1 min late"
    term.collect({ADA: 8}, "--roster", worksheet((late, at(16)), (ABSENT, "-"), (ABSENT, "-")))
    assert uploaded(term) == {"ada": 7.2, "bo": 0, "cy": 0}
    assert "download a new worksheet" in term.said
    running = f"No submission{UNTIL}{at(20, year=2099)}"
    sheet = worksheet((SENT + UNTIL + at(17), at(16)), (late, at(16)), (running, "-"))
    assert uploaded(term) == {"ada": None, "bo": None, "cy": None}
    assert "ada: sheet.csv has a new extension" in term.said
    term.collect({ADA: 8, BO: 5}, "--roster", sheet)
    assert uploaded(term) == {"ada": 8, "bo": 4.5, "cy": None}


def test_nobody_whom_moodle_shows_as_reopened_or_submitted_gets_a_zero(term):
    reopened = ("Reopened - 10 days 10 hours late", at(26))
    sheet = worksheet((SENT, at(14)), reopened, reopened, (SENT, at(14)), (ABSENT, "-"))
    said = term.collect({ADA: 8, BO: 8}, "--roster", sheet)
    assert "Handed in nothing (1):\n  Eli" in said and "May have handed in" in said
    # Bo's file is from before the reopening, so the worksheet's time is not that file's.
    assert (
        term.scores() == uploaded(term) == {"ada": 8, "bo": None, "cy": None, "di": None, "eli": 0}
    )
    assert Path("out.csv").read_text().count("handed in nothing") == 0
    term.collect({DI: 5}, "--roster", worksheet(reopened, reopened, (ABSENT, "-"), (SENT, at(14))))
    assert term.scores() == {"ada": 8, "bo": None, "cy": 0, "di": 5}


@pytest.mark.full(but=1)
@pytest.mark.parametrize(
    "settle", [["--time-zone", "America/New_York"], []], ids=["named", "downloaded again"]
)
def test_a_worksheet_from_another_time_zone(term, settle):
    def sheet(*times):
        statuses = SENT, f"{SENT} - 3 hours 1 min late", f"{SENT}{UNTIL}{times[3]}"
        return worksheet(*zip(statuses, times, strict=False))

    new_york = sheet(at(14, "4:00 AM"), at(15, "9:00 PM"), at(19, "5:00 PM"), at(19, "5:59 PM"))
    assert "--time-zone" in term.collect({ADA: 8, BO: 8, CY: 8}, "--roster", new_york)
    assert term.scores() == {"ada": 8, "bo": None, "cy": 8}
    if not settle:
        sheet(at(14), at(16, "3:00 AM"), at(19, "11:00 PM"), at(19, "11:59 PM"))
    assert "zone" not in term.collect({ADA: 8, BO: 8, CY: 8}, "--roster", "sheet.csv", *settle)
    assert uploaded(term) == {"ada": 8, "bo": 7.2, "cy": 8}


@pytest.mark.full(but=1)
@pytest.mark.parametrize(
    ("rows", "extra", "score"),
    [
        ([(SENT, at(16, "6:00 AM")), (ABSENT, "-")], None, None),  # from Tokyo
        ([(SENT, at(15, "9:00 PM"), at(15, "5:59 PM"))], "Due date", None),
        ([(f"{SENT} - 1 day 9 hours late", at(17, "9:58 AM"))], None, 6.4),
        ([(f"{SENT} - 5 mins 3 secs late", at(16, "12:04 AM"))], None, 7.2),
        ([(f"{SENT} - 2 days 10 hours late", at(15))], None, 8),  # Moodle's date is another day.
    ],
)
def test_other_signs_of_a_time_zone(term, rows, extra, score):
    term.collect({ADA: 8}, "--roster", worksheet(*rows, extra=extra))
    assert term.scores()["ada"] == score


def test_a_scale_has_times_but_takes_no_points(term, cardlab):
    rows = (SENT, at(14)), (f"{SENT} - 10 hours 1 min late", at(16))
    sheet = worksheet(*rows, maximum=("Scale", "Fail   Pass   Good"))
    term.collect({ADA: 8, BO: 8}, "--roster", sheet)
    assert term.scores() == {"ada": 8, "bo": 7.2}
    assert "graded by a scale" in cardlab("export", LAB, "--template", sheet, "-o", "x.csv").output
    text = sheet.read_text("utf-8").split("\n", 1)[1]
    french = "Identifiant,Nom complet,Courriel,Statut,Note,Barème,Modifiable,Le (travail),Le (note)"
    roster = read_roster(saved(f"{french}\n{text}"), LAB)
    assert [person.name for person in roster.people.values()] == NAMES[:2]
    assert roster.handed_in()[f"moodle:{LAB}:2"] == datetime(2025, 12, 16, 10)


@pytest.mark.full(but=1)
@pytest.mark.parametrize("end", ["/", "_"])
def test_groups_whose_names_moodle_changes(term, end):
    groups = "Q&A", "Q&A", "Default group", "Default group", "C++", "C#"
    sheet = worksheet(*((SENT, at(14), group) for group in groups), extra="Group")
    sent = {"Qamp;A_3": 8, "Default group": 5, "C++_1": 5, "C#_2": 8}
    said = term.collect(
        {f"{n}_assignsubmission_file{end}": s for n, s in sent.items()}, "--roster", sheet
    )
    assert "Default group is everyone who is in no group" in said
    scores = uploaded(term, "--feedback", "back.zip")
    assert scores == {"ada": 8, "bo": 8, "cy": 5, "di": 5, "eli": 5, "flo": 8}
    names = {name.partition("_assign")[0] for name in zipfile.ZipFile("back.zip").namelist()}
    by_hand = {f"by hand/{student}/feedback.html" for student in ("cy", "di")}
    assert names == {"Qamp;A_3", "C++_1", "C#_2"} | by_hand


@pytest.mark.full
def test_a_renamed_group_is_nobody_who_shares_its_id_and_stops_no_other(term):
    sheet = worksheet(*((SENT, at(14), group) for group in ("Red", "Blue", "Blue")), extra="Group")
    term.collect({moodle("Red", 7, ""): 8, moodle("Azure", 2, ""): 5}, "--roster", sheet)
    assert uploaded(term) == {"ada": 8, "bo": None, "cy": None}
    term.run("collect", LAB, "--groups", saved("Group,Student\nAzure,bo\nAzure,cy", "groups.csv"))
    term.dates("handed_in = { bo = 2025-12-14 10:00:00 }")
    assert uploaded(term) == {"ada": 8, "bo": 5, "cy": 5}


def test_a_pair_on_an_assignment_without_groups(term):
    late = f"{SENT} - 10 hours 1 min late"
    sheet = worksheet((late, at(16)), (f"{ABSENT}{UNTIL}{at(17)}", "-"), (ABSENT, "-"))
    term.collect({ADA: 8}, "--roster", sheet, "--groups", saved("ada, Bo Marrowby", "pairs.csv"))
    assert uploaded(term, "--feedback", "back.zip") == {"ada": 8, "bo": 8, "cy": 0}
    with zipfile.ZipFile("back.zip") as back:
        assert back.read(f"{ADA}feedback.html") == back.read(f"{BO}feedback.html")
