"""The class report: one self-contained page to read before the next lecture."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from statistics import fmean, median
from urllib.parse import quote
from zoneinfo import ZoneInfo

from cardlab import text
from cardlab.course import Course
from cardlab.model import Choice, Lab, MissedItem, Standing
from cardlab.views import choices, pages, progress, statistics


def render(
    course: Course,
    lab: Lab,
    standings: Sequence[Standing],
    absent: dict[str, str] | None = None,
    missed: Sequence[MissedItem] = (),
    several: Sequence[Choice] = (),
) -> str:
    """`absent` names those on the roster who handed in nothing."""
    graded = statistics.graded(standings)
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
    steps = progress.steps(lab)
    grid = [(s, progress.states(steps, s)) for s in sorted(standings, key=lambda s: s.name)]
    return pages.render(
        "report.html",
        lab=lab,
        now=datetime.now(ZoneInfo(course.settings.time_zone)),
        standings=standings,
        graded=graded,
        median=median(totals) if totals else None,
        mean=fmean(totals) if totals else None,
        bars=statistics.distribution(lab, standings),
        mistakes=statistics.mistakes(lab, standings),
        reasons=sorted(reasons.items(), key=lambda item: len(item[1])),
        struggling=statistics.struggling(lab, standings),
        repairs=statistics.repairs(standings),
        missing=absent or {},
        queue=statistics.queue(lab, standings),
        rates={master.name: statistics.pass_rates(master, standings) for master in lab.masters},
        steps=steps,
        grid=sorted(grid, key=lambda row: row[1].count("passed") + row[1].count("fixed")),
        missed=missed,
        by_id={standing.student: standing for standing in standings},
        links=links,
        sections=statistics.sections(standings),
        choices=[(choice.now, list(choices.rows(choice))) for choice in several],
        regrades=statistics.regrades(standings),
        older=statistics.older_texts(standings),
        slips=statistics.slips(lab, standings),
        lessons_url=course.settings.lessons_url,
        test_marks=statistics.test_marks,
        test_score=statistics.test_score,
        test_points=statistics.test_points,
        points=text.points,
        count=text.count,
    )
