"""How late a hand-in is, and what that costs. course.toml goes before all other sources."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from cardlab.bookkeeping import LATE, TIMESTAMP, Listed, bookkeeping
from cardlab.course import Course
from cardlab.model import Lateness
from cardlab.settings import LabDates, Late, Settings
from cardlab.text import count, decode, points


@dataclass(frozen=True)
class Recorded:
    """What nbgrader and the LMS hold on one hand-in."""

    due: datetime | None = None
    extension: timedelta = timedelta()
    handed_in: datetime | None = None
    penalty: float = 0  # in points
    plugin: str = ""  # nbgrader's own rule: "zero", or "custom" for an instructor's class
    zones: tuple[str, ...] = ()  # that an abbreviation in timestamp.txt may stand for
    listed: Listed = Listed()


def lateness(
    settings: Settings,
    lab: str,
    student: str,
    folder: Path,
    recorded: Recorded | None = None,
    earned: float = 0,
) -> Lateness:
    recorded, dates = recorded or Recorded(), settings.labs.get(lab, LabDates())
    files = bookkeeping(folder)
    when, untimed = _time(files, recorded)
    if student in dates.handed_in:
        when = moment(settings, dates.handed_in[student])
    due, policy = due_date(settings, lab, student, recorded), settings.for_lab(lab).late
    on_time = when and due and when - due <= timedelta(minutes=policy.grace_minutes)
    our_rule = due and has_policy(settings, lab)
    our_dates = dates.due or student in dates.extensions or student in dates.handed_in
    table = f"under [labs.{lab}] in course.toml"

    if recorded.penalty and not our_rule and not (on_time and our_dates):
        conflict = (
            "the gradebook has a late penalty, but by its dates the hand-in was on time; "
            f"accept the penalty, or lift it by giving the due date {table}"
        )
        return replace(
            recorded_lateness(when, recorded, earned), unknown=conflict if on_time else ""
        )
    if on_time:
        return Lateness(when)
    if not our_rule:
        policy = Late(percent_per_day=100 if recorded.plugin else 0)
    can_cost = due and policy.percent_per_day and policy.max_percent
    if when is None or due is None:
        cure = f"give it to `cardlab collect {lab} --times SHEET`, or to handed_in {table}"
        unknown = f"{untimed}; {cure}" if can_cost and untimed else ""
        return Lateness(when, 0, "The LMS marked it late." if LATE in files else "", unknown)
    if can_cost and recorded.listed.undated and student not in dates.extensions:
        return Lateness(when, unknown=f"{recorded.listed.undated}; add it to extensions {table}")
    if not our_rule and recorded.plugin == "custom":
        unknown = "it is late, and cardlab does not run your plugin; set [late] in course.toml"
        return Lateness(when, unknown=unknown)
    days = math.ceil((when - due) / timedelta(days=1))
    percent = min(days * policy.percent_per_day, policy.max_percent)
    cost = f": {points(percent)}% off" if percent else ""
    return Lateness(when, percent, f"Handed in {count(days, 'day')} late{cost}.")


def recorded_lateness(when: datetime | None, recorded: Recorded, earned: float) -> Lateness:
    percent = 100 * recorded.penalty / max(earned, recorded.penalty)
    return Lateness(when, percent, f"Late penalty: {points(recorded.penalty)}.")


def has_policy(settings: Settings, lab: str) -> bool:
    """Whether course.toml sets a penalty, or says for this very lab that there is none."""
    own = settings.labs.get(lab, LabDates()).late.model_fields_set
    return "percent_per_day" in own or settings.late.percent_per_day > 0


def due_date(settings: Settings, lab: str, student: str, recorded: Recorded) -> datetime | None:
    """This student's. An extension from elsewhere never makes it earlier."""
    dates = settings.labs.get(lab, LabDates())
    if student in dates.extensions:
        return moment(settings, dates.extensions[student])
    usual = moment(settings, dates.due) if dates.due else recorded.due
    own = recorded.listed.due and moment(settings, recorded.listed.due)
    return max(filter(None, [usual and usual + recorded.extension, own]), default=None)


def _time(files: dict[str, bytes], recorded: Recorded) -> tuple[datetime | None, str]:
    """The time of handing in, and the cause for doubt if there is none."""
    cause = "the LMS marked it late but gave no time" if LATE in files else ""
    if TIMESTAMP not in files:
        return recorded.handed_in, cause or recorded.listed.untimed
    when = read_timestamp(decode(files[TIMESTAMP]), recorded.zones)
    return when, cause or f"its {TIMESTAMP} is unreadable"


def moment(settings: Settings, when: date | datetime) -> datetime:
    """In UTC. A date alone means the end of that day."""
    if not isinstance(when, datetime):
        when = datetime.combine(when, time.max)
    return when.replace(tzinfo=when.tzinfo or ZoneInfo(settings.time_zone)).astimezone(UTC)


def zones(course: Course) -> tuple[str, str]:
    """The zones that settle what an abbreviation such as IST means here."""
    return course.option("Exchange.timezone", "UTC"), course.settings.time_zone


def read_timestamp(text: str, zones: Iterable[str] = ()) -> datetime | None:
    """nbgrader's form: a time, then a zone's name, abbreviation or offset, or nothing for UTC."""
    named = re.fullmatch(r"(.+) ([A-Za-z][\w/]+)", text.strip())
    name = named[2] if named else "UTC"
    for zone in (*zones, name):
        with suppress(ValueError, KeyError, OSError, OverflowError):
            when = datetime.fromisoformat(named[1] if named else text.strip())
            # When the clocks go back an hour comes twice, under two abbreviations.
            for fold in (0, 1):
                local = when.replace(tzinfo=when.tzinfo or ZoneInfo(zone), fold=fold)
                if when.tzinfo or name in (zone, local.tzname()):
                    return local.astimezone(UTC)
    return None
