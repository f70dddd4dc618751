"""Writes the class report."""

from pathlib import Path

from cardlab import files
from cardlab.course import Course
from cardlab.gradebook.update import refresh
from cardlab.lms.absence import missing
from cardlab.views.report import render


def write_report(course: Course, name: str) -> Path:
    """Write reports/<lab>.html from the gradebook as it stands. No code is run."""
    lab, standings = refresh(course, name)
    path = course.root / "reports" / f"{name}.html"
    files.write(path, render(course, lab, standings, missing(course, name)))
    return path
