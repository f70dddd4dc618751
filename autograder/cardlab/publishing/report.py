"""Writes the class report."""

from pathlib import Path

from cardlab import files
from cardlab.course import Course
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.questions import most_missed
from cardlab.gradebook.update import refresh
from cardlab.lms.absence import missing
from cardlab.lms.choices import choices
from cardlab.model import Lab, Standing
from cardlab.views.report import render


def write_report(course: Course, name: str) -> Path:
    """Write reports/<lab>.html from the gradebook as it stands. No code is run."""
    return _write(course, *refresh(course, name))


def renew_report(
    course: Course, name: str, known: tuple[Lab, list[Standing]] | None = None
) -> None:
    """Write the report again, if there is one. `known` saves reading the whole class anew."""
    if _path(course, name).exists():
        _write(course, *(known or refresh(course, name)))


def _write(course: Course, lab: Lab, standings: list[Standing]) -> Path:
    path = _path(course, lab.name)
    standings = [now for now in standings if not now.gave_way_to]
    with open_gradebook(course, backup=False) as db:
        items = most_missed(db, lab, {s.student for s in standings if not s.stale})
    absent, several = missing(course, lab.name), choices(course, lab, standings)
    files.write(path, render(course, lab, standings, absent, items, several))
    return path


def _path(course: Course, name: str) -> Path:
    return course.root / "reports" / f"{name}.html"
