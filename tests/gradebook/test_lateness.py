"""Dates and penalties from nbgrader's gradebook and from the LMS, beside course.toml's."""

import tomllib
from datetime import UTC, datetime, timedelta

import pytest
from nbgrader.api import Gradebook

from cardlab.bookkeeping import Listed
from cardlab.course import Course
from cardlab.gradebook.late_records import conflicts
from cardlab.gradebook.lateness import Recorded, lateness, read_timestamp
from cardlab.settings import Settings
from courses import LAB, hand_in, standings

DUE, DAY = datetime(2027, 3, 2, 12, tzinfo=UTC), timedelta(days=1)
TEN = "late.percent_per_day = 10\n"
OURS = "labs.x.due = 2027-03-03 12:00:00\n"
HELD = "held"


@pytest.mark.parametrize(
    ("toml", "recorded", "percent"),
    [
        (TEN, Recorded(DUE), 20),
        (TEN, Recorded(DUE, DAY), 10),
        (TEN + OURS, Recorded(DUE), 10),
        (TEN + OURS, Recorded(DUE, DAY), 0),
        (TEN + "labs.x.extensions.a = 2027-03-01 12:00:00", Recorded(DUE, DAY), 30),
        ("", Recorded(DUE, penalty=2), 25),
        ("", Recorded(penalty=20), 100),
        (TEN, Recorded(penalty=2), 25),
        (TEN, Recorded(DUE, penalty=2), 20),
        ("labs.x.late.percent_per_day = 0", Recorded(DUE, penalty=2), 0),
        ("labs.x.extensions.a = 2027-03-09", Recorded(DUE, penalty=2), 0),
        ("", Recorded(DUE, 3 * DAY, penalty=2), HELD),
        ("", Recorded(DUE, plugin="zero"), 100),
        ("", Recorded(DUE, plugin="custom"), HELD),
        (TEN, Recorded(DUE, plugin="zero"), 20),
        (TEN + OURS, Recorded(listed=Listed(due=DUE + 2 * DAY)), 0),
        (TEN + OURS, Recorded(listed=Listed(due=DUE)), 10),
        (TEN + OURS, Recorded(listed=Listed(undated="unread")), HELD),
        (OURS, Recorded(listed=Listed(undated="unread")), 0),
    ],
)
def test_what_counts_for_a_hand_in_of_eight_points(tmp_path, toml, recorded, percent):
    (tmp_path / "timestamp.txt").write_text("2027-03-04 11:00:00 UTC")
    late = lateness(Settings.model_validate(tomllib.loads(toml)), "x", "a", tmp_path, recorded, 8)
    assert (HELD if late.unknown else late.percent) == percent


@pytest.mark.parametrize(
    ("text", "zone", "hour"),
    [
        ("2026-06-15 12:00:00.000000 EDT", "America/New_York", 16),
        ("2026-01-15 12:00:00.000000 PST", "US/Pacific", 20),
        ("2026-06-15 12:00:00.000000 CEST", "Europe/Berlin", 10),
        ("2026-06-15 12:00:00.000000 IST", "Europe/Dublin", 11),
        ("2026-06-15 12:00:00.000000 IST", "Asia/Kolkata", 6),
        ("2026-11-01 01:30:00.000000 EDT", "America/New_York", 5),
        ("2026-11-01 01:30:00.000000 EST", "America/New_York", 6),
        ("2026-06-15 12:00:00.000000 -03", "America/Sao_Paulo", 15),
        ("2026-06-15 12:00:00.000000", "Europe/London", 12),
        ("2026-06-15 12:00:00.000000 BST", "America/New_York", None),
    ],
)
def test_the_configured_zone_settles_an_abbreviation(text, zone, hour):
    when = read_timestamp(text, [zone])
    assert (when and when.hour) == hour


def test_what_formgrader_set_counts_and_is_never_erased(tiny, cardlab):
    def stock():
        with Gradebook(f"sqlite:///{tiny}/gradebook.db") as gradebook:
            found = (gradebook.find_submission(LAB, student) for student in "ab")
            return [(s.late_submission_penalty or 0, s.timestamp.day) for s in found]

    def totals():
        return [now.total for now in standings(tiny).values()]

    with (tiny / "nbgrader_config.py").open("a") as config:
        config.write("c.Exchange.timezone = 'America/New_York'\n")
    (hand_in(tiny, "a") / "timestamp.txt").write_text("2027-03-03 20:00:00.000000 EST")
    hand_in(tiny, "b")
    with Gradebook(f"sqlite:///{tiny}/gradebook.db") as gradebook:
        gradebook.update_or_create_assignment(LAB, duedate="2027-03-02 12:00:00")
        for student in "ab":
            gradebook.add_student(student)
        gradebook.add_submission(LAB, "a").notebooks[0].late_submission_penalty = 3
        gradebook.add_submission(LAB, "b", timestamp="2027-03-05 11:00:00").extension = 2 * DAY
        gradebook.db.commit()
    cardlab("grade", LAB)
    assert (totals(), stock()) == ([5, 8], [(3, 4), (0, 5)])

    plain = (tiny / "course.toml").read_text()
    own = plain.replace("per_day = 0", "per_day = 10") + f"[labs.{LAB}]\ndue = 2027-03-02 13:00:00"
    (tiny / "course.toml").write_text(own)
    assert totals() == [6.4, 7.2]
    assert conflicts(Course.find(), LAB) == [
        f"course.toml overrules the gradebook's due date for {LAB}, 2027-03-02 12:00 UTC.",
        "course.toml overrules the gradebook's late penalty for a: it is 1.6, not 3.",
    ]
    (tiny / "course.toml").write_text(plain)
    assert (totals(), stock()) == ([5, 8], [(3, 4), (0, 5)])
