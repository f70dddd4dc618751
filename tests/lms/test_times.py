"""When a hand-in came: in any language, from Moodle's worksheet, or from `--times`."""

from datetime import datetime
from pathlib import Path

import pytest
from openpyxl import Workbook

from cardlab.course import Course
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.late_records import recorded
from cardlab.gradebook.lateness import lateness
from cardlab.lms.collect import collect
from cardlab.lms.dates import read_time, read_times
from courses import LAB, hand_in, standings
from downloads import moodle, saved, zipped
from sheets import CANVAS

HELD = "held"
ADA = "Ada Quillfeather"
LATE = "Wednesday, 4 March 2026, 11:40 PM"


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("dissabte, 2 de maig 2026, 09:15", (5, 2, 9, 15)),
        ("Sobota, 2. května 2026, 09.15", (5, 2, 9, 15)),
        ("2026年 05月 2日(土曜日) 09:15", (5, 2, 9, 15)),
        ("2026年5月2日 午後0:15", (5, 2, 12, 15)),
        ("2026年5月2日 午前0:15", (5, 2, 0, 15)),
        ("2026年5月2日 下午00:15:00", (5, 2, 12, 15)),
        ("2 May 2026, 00:00:30", (5, 2, 0, 0, 30)),
        ("2 May 2026, 10:00:00", (5, 2, 10, 0)),
        ("2026년 5월 2일, 토요일, 오후 9:15", (5, 2, 21, 15)),
        ("2026. május 2., szombat, 09:15", (5, 2, 9, 15)),
        ("2 Mart 2026, Pazartesi, 09:15", (3, 2, 9, 15)),
        ("maandag, 2 maart 2026, 09:15", (3, 2, 9, 15)),
        ("lundi 2 mars 2026, 09h15", (3, 2, 9, 15)),
        ("Montag, 2. März 2026, 09:15 Uhr", (3, 2, 9, 15)),
        ("segunda-feira, 2 mar. 2026, 09:15", (3, 2, 9, 15)),
        ("ponedjeljak, 5. listopada 2026., 09:15", (10, 5, 9, 15)),
        ("czwartek, 5 listopada 2026, 09:15", (11, 5, 9, 15)),
        ("04.03.2026 23:40", (3, 4, 23, 40)),
        ("3/14/26 9:15 PM", (3, 14, 21, 15)),
        ("2026/03/04 23:40", (3, 4, 23, 40)),
        ("5. listopada 2026, 09:15", None),
        ("2 March 2026, 09:15 IST", None),
        ("Mar 2 at 9:15am", None),
        ("04.03.2026", None),
        ("13.13.2026 23:40", None),
        ("yesterday 09:15", None),
    ],
)
def test_a_time_is_read_for_certain_or_not_at_all(text, time):
    assert read_time(text) == (time and datetime(2026, *time))


@pytest.mark.parametrize(("other", "month"), [("13/03/2026 09:15", 3), ("03/13/2026 09:15", 4)])
def test_a_column_shows_whether_the_day_comes_first(other, month):
    assert read_times(["04/03/2026 09:15", other])["04/03/2026 09:15"].month == month


@pytest.fixture
def penalties(tiny):
    """Gives each student's percentage off, with 10 for each day after 2 March."""
    settings = Path("course.toml").read_text().replace("per_day = 0", "per_day = 10")
    Path("course.toml").write_text(f"{settings}\n[labs.{LAB}]\ndue = 2026-03-02\n")
    course = Course.find()

    def percent(db, student):
        folder, known = course.folder("submitted", student, LAB), recorded(db, course, LAB, student)
        late = lateness(course.settings, LAB, student, folder, known)
        return HELD if late.unknown else late.percent

    def all_percents():
        with open_gradebook(course) as db:
            return [percent(db, student) for student in course.students(LAB)]

    return all_percents


def worksheet(time, due="-", title="Due date", status="Submitted for grading"):
    return saved(
        f"Identifier,Full name,Email address,Status,Grade,Maximum Grade,{title},"
        "Last modified (submission),Last modified (grade)\n"
        f'Participant 7301,{ADA},ada@example.edu,{status},,10,"{due}","{time}",-\n'
        "Participant 7302,Bo Marrowby,bo@example.edu,No submission,,10,-,-,-\n"
    )


@pytest.mark.parametrize(
    ("row", "percent"),
    [
        ([LATE], 20),
        ([LATE, "Tuesday, 3 March 2026, 11:59 PM"], 10),
        ([LATE, "Friday, 6 March 2026, 11:59 PM"], 0),
        ([LATE, "soon"], HELD),
        ([LATE, "6 March 2026, 23:59", "Termín"], HELD),
        (["1 March 2026, 23:59", "soon"], 0),
        (["04/03/2026 23:40"], HELD),
        (["-"], HELD),
        (None, HELD),
    ],
)
def test_moodles_times_and_due_dates(penalties, row, percent):
    collect(Course.find(), LAB, zipped({moodle(ADA, 7301): ""}), row and worksheet(*row))
    assert penalties() == [percent]


def test_a_brightspace_time_that_cannot_be_read_is_not_on_time(penalties):
    collect(Course.find(), LAB, zipped({"1-88 - Ada Q - 04-03-2026 915/a.ipynb": ""}))
    assert penalties() == [HELD]


def test_a_draft_needs_attention_until_it_is_submitted(tiny, cardlab, penalties):
    work = hand_in(tiny, "x").parent.rename(tiny / "x") / LAB
    download = zipped({moodle(ADA, 7301, p.name): p.read_bytes() for p in work.iterdir()})
    draft = worksheet("1 March 2026, 9:15", status="Entwurf (nicht abgegeben) - Überfällig")
    cardlab("collect", LAB, download, "--roster", draft)
    assert "never submitted" in cardlab("grade", LAB).output
    cardlab("collect", LAB, download, "--roster", worksheet(LATE))
    now = standings(tiny)["ada"]
    assert (now.attention, now.total) == ((), 6.4)


@pytest.fixture
def late_on_canvas(penalties):
    download = zipped({"ada_LATE_4101_900017_a.ipynb": "A", "bo_LATE_4102_900018_a.ipynb": "B"})
    collect(Course.find(), LAB, download, saved(CANVAS))
    assert penalties() == [HELD, HELD]
    return download


@pytest.mark.parametrize(
    "text",
    [
        "student,time\naquill,2026-03-03 10:00\nbmarrow,2026-03-04T10:00:00Z\nztansley,\n",
        "4101;03.03.2026 10:00\n4102;04.03.2026 10:00\n9;04.03.2026 10:00\n",
        "Name,Due,Submitted\nAda Quillfeather,2026-03-02,2026-03-03 10:00:00 UTC\n"
        '"Marrowby, Bo",2026-03-02,"Mar 4, 2026 10:00 AM"\n',
    ],
)
def test_times_in_bulk_settle_late_marks(cardlab, penalties, late_on_canvas, text):
    assert "2 hand-ins" in cardlab("collect", LAB, "--times", saved(text)).output
    cardlab("collect", LAB, late_on_canvas)
    assert penalties() == [10, 20]


def test_times_from_a_workbook_stay_with_their_attempt(cardlab, penalties, late_on_canvas):
    book = Workbook()
    for row in (["ID", "When"], [4101, datetime(2026, 3, 3)], [4102.0, datetime(2026, 3, 4, 10)]):
        book.active.append(row)
    book.save("times.xlsx")
    cardlab("collect", LAB, "--times", "times.xlsx")
    assert penalties() == [10, 20]
    again = zipped({"ada_LATE_4101_900099_a.ipynb": "A2"})
    assert "earlier attempt" in cardlab("collect", LAB, again, "--times", "times.xlsx").output
    assert penalties() == [HELD, 20]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("aquill,2026-03-03 10:00\nbmarrow,03/04/2026 10:00", "Line 2 "),
        ("aquill,2026-03-03", "Line 1 "),
        ("aquill,8.50", "no column of times"),
        ("aquill,2026-03-03 10:00,2026-03-04 10:00", "several columns"),
        ("nobody,2026-03-03 10:00", "names no student"),
    ],
)
def test_an_unclear_sheet_of_times_stores_none(cardlab, penalties, late_on_canvas, text, message):
    result = cardlab("collect", LAB, "--times", saved(text))
    assert result.exit_code == 1 and message in result.output
    assert penalties() == [HELD, HELD]
