"""course.toml for the next term, however it was written."""

import tomllib
from typing import get_origin
from zoneinfo import ZoneInfo

import pytest

from cardlab.settings import PERSONAL, Grading, LabDates, Late, Settings
from cardlab.terms.carry_over import next_settings
from cardlab.terms.names import Names

NAMES = Names(["aquill", "Ada Quillfeather", "bo", "sample_late"])
ADA = "2027-03-09 23:59:00"


def carried(text, days=182, zone="Europe/Berlin"):
    return next_settings(text, days, ZoneInfo(zone), NAMES)


@pytest.mark.parametrize(
    ("zone", "due", "later"),
    [
        ("Europe/Berlin", "2027-03-02 23:59:00", "2027-08-31 23:59:00"),
        ("Europe/Berlin", "2027-03-02", "2027-08-31"),
        ("Europe/Berlin", "2027-03-02T23:59:00+01:00", "2027-08-31 23:59:00+02:00"),
        ("Europe/Berlin", "2027-03-02T22:59:00Z", "2027-08-31 21:59:00+00:00"),
        ("America/New_York", "2027-09-01 17:00:00-04:00", "2028-03-01 17:00:00-05:00"),
        ("UTC", "2027-03-02 23:59:00+05:30", "2027-08-31 23:59:00+05:30"),
    ],
)
def test_a_due_date_keeps_its_time_on_the_courses_clocks_and_its_comment(zone, due, later):
    text = "# Dates\n[labs.one]\ndue = {}   # a Tuesday\n"
    assert carried(text.format(due), zone=zone) == text.format(later)


@pytest.mark.parametrize(
    "lab",
    [
        f"[labs.one]\ndue = 2027-03-02\nextensions = {{ aquill = {ADA}, bo = {ADA} }} # ill\n",
        f"[labs.one]\ndue = 2027-03-02\n[labs.one.extensions]\naquill = {ADA} # ill\n",
        f"[labs.one]\nextensions.aquill = {ADA}\ndue = 2027-03-02\nextensions.bo = {ADA}\n",
        f"[labs.one.handed_in]\n'aquill' = {ADA}\n[labs.two]\n[labs.one]\ndue = 2027-03-02\n",
        f"[labs]\none = {{ extensions = {{ bo = {ADA} }}, due = 2027-03-02, handed_in = {{}} }}\n",
        f"[labs]\none = {{ extensions.aquill = {ADA}, due = 2027-03-02 }}\n",
        f"[labs]\none.due = 2027-03-02\none.extensions.aquill = {ADA}\none.handed_in.bo = {ADA}\n",
        f"labs.one.due = 2027-03-02\nlabs.one.extensions = {{ aquill = {ADA} }}\n",
        f"[labs.one]\ndue = 2027-03-02\n[limits]\n[labs.one.extensions]\naquill = {ADA}\n",
    ],
)
def test_no_students_date_is_left(lab):
    text = carried(f"{lab}\n# The penalty\n[late]\npercent_per_day = 10  # of the points\n")
    assert not any(word in text for word in ("aquill", "bo", "ill", "03-09"))
    assert "# The penalty\n[late]\npercent_per_day = 10  # of the points\n" in text
    one = Settings.model_validate(tomllib.loads(text)).labs["one"]
    assert (str(one.due), one.extensions, one.handed_in) == ("2027-08-31", {}, {})


def test_a_comment_goes_only_if_it_names_a_student():
    url = 'lessons_url = "https://example.org/#Ada/{lesson}"'
    text = f"# Ada was ill\n{url}  # ask AQUILL\n# late = 5\n# extensions = {{ bo = {ADA} }}\n"
    assert carried(text) == f"{url}\n# late = 5\n"


def test_a_name_is_found_however_it_is_spelled_but_not_in_part():
    names = Names(["Zoë van Quill", "李明", "7", "li"])
    found = ["QUILL, Zoe", "Zoe\u0308 van Quill", "vanquill_zoe quillzoevan_1.ipynb", "1,李明,7"]
    assert all(map(names.found_in, found))
    assert not any(map(names.found_in, ["Zoë writes with a quill", "<li>7</li>"]))


def test_every_setting_that_lists_students_is_known():
    tables = (Settings, Grading, Late, LabDates)
    fields = (item for table in tables for item in table.model_fields.items())
    assert {name for name, f in fields if get_origin(f.annotation) is dict} == {"labs", *PERSONAL}
