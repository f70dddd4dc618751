"""The class report: one self-contained page to read before the next lecture."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from statistics import fmean, median
from urllib.parse import quote
from zoneinfo import ZoneInfo

from cardlab import files, pages, summary, text
from cardlab.course import Course
from cardlab.grade import refresh
from cardlab.lms.directory import missing
from cardlab.records import Lab
from cardlab.standing import Standing


def write_report(course: Course, name: str) -> Path:
    """Write reports/<lab>.html from the gradebook as it stands. No code is run."""
    lab, standings = refresh(course, name)
    path = course.root / "reports" / f"{name}.html"
    files.write(path, render(course, lab, standings))
    return path


def render(course: Course, lab: Lab, standings: Sequence[Standing]) -> str:
    graded = summary.graded(standings)
    totals = [standing.total for standing in graded]
    reasons = defaultdict(list)
    for standing in standings:
        for reason in standing.attention:
            reasons[reason].append(standing)
    links = {
        standing.student: f"../feedback/{quote(standing.student)}/{quote(lab.name)}/index.html"
        for standing in standings
        if (course.folder("feedback", standing.student, lab.name) / "index.html").is_file()
    }
    return pages.render(
        "report.html",
        lab=lab,
        now=datetime.now(ZoneInfo(course.settings.time_zone)),
        standings=standings,
        graded=graded,
        median=median(totals) if totals else None,
        mean=fmean(totals) if totals else None,
        bars=summary.distribution(lab, standings),
        mistakes=summary.mistakes(lab, standings),
        reasons=sorted(reasons.items(), key=lambda item: len(item[1])),
        struggling=summary.struggling(lab, standings),
        repairs=summary.repairs(standings),
        missing=missing(course, lab.name),
        queue=summary.queue(lab, standings),
        rates={master.name: summary.pass_rates(master, standings) for master in lab.masters},
        links=links,
        notebooks=summary.notebooks,
        test_points=summary.test_points,
        points=text.points,
        count=text.count,
    )
