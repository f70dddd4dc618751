"""A dry run and a new term, in a course with late days, sections and a kept hand-in."""

from contextlib import chdir
from pathlib import Path

import pytest

from courses import LAB
from downloads import saved
from sheets import CANVAS

TRACES = (b"quill", b"marrow", b"tansley", b"lab a")


def everything():
    found = (path for path in Path().rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in found}


@pytest.mark.full
def test_the_policy_stays_and_the_students_go(term):
    term.settings = term.settings.replace("bank_days = 0", "bank_days = 1")
    term.dates()
    times = saved("aquill,2025-12-17 12:00\nbmarrow,2025-12-16 12:00\n", "times.csv")
    first = {"quillfeatherada_4101_900017_": 8, "marrowbybo_4102_900018_": 8}
    term.collect(first, "--roster", saved(CANVAS), "--times", times)
    term.run("grade", LAB)
    times = saved("aquill,2025-12-19 12:00\n", "times.csv")
    term.collect({"quillfeatherada_LATE_4101_900050_": 5}, "--times", times)
    before = everything()
    assert "1 would be graded" in term.run("grade", LAB, "--dry-run")
    assert everything() == before
    term.run("grade", LAB)
    term.run("keep", LAB, "--student", "aquill", "--hand-in", "1")
    scores = term.scores()
    assert (scores["aquill"], scores["bmarrow"]) == (7.2, 8)

    term.run("new-term", "autumn", "--shift-days", 364)
    live = {p: data for p, (data, _) in everything().items() if p.parts[0] != "archive"}
    assert [p for p, data in live.items() if any(name in data.lower() for name in TRACES)] == []
    assert "bank_days = 1" in Path("course.toml").read_text()
    with chdir("archive/autumn"):
        assert term.scores() == scores
        term.run("keep", LAB, "--student", "aquill", "--hand-in", "2")
        assert term.scores()["aquill"] == 3.5
