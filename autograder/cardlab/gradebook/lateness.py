"""How late a hand-in is, and what that costs, by course.toml."""

import math
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from cardlab.bookkeeping import LATE, TIMESTAMP, bookkeeping
from cardlab.model import Lateness
from cardlab.settings import LabDates, Settings
from cardlab.text import count, decode, points


def lateness(settings: Settings, lab: str, student: str, folder: Path) -> Lateness:
    dates, policy = settings.labs.get(lab, LabDates()), settings.for_lab(lab).late
    files = bookkeeping(folder)
    when = read_timestamp(decode(files.get(TIMESTAMP, b"")))
    if student in dates.handed_in:
        when = moment(settings, dates.handed_in[student])
    due = dates.extensions.get(student, dates.due)
    if when is None or due is None:
        sentence = "The LMS marked it late." if LATE in files else ""
        doubtful = LATE in files or TIMESTAMP in files
        if due and doubtful and policy.percent_per_day and policy.max_percent:
            cause = (
                "the LMS marked it late but gave no time"
                if sentence
                else f"its {TIMESTAMP} is unreadable"
            )
            cure = f"add the time to handed_in under [labs.{lab}] in course.toml"
            return Lateness(sentence=sentence, unknown=f"{cause}; {cure}")
        return Lateness(when, sentence=sentence)
    overdue = when - moment(settings, due)
    if overdue.total_seconds() <= policy.grace_minutes * 60:
        return Lateness(when)
    days = math.ceil(overdue / timedelta(days=1))
    percent = min(days * policy.percent_per_day, policy.max_percent)
    cost = f": {points(percent)}% off" if percent else ""
    return Lateness(when, percent, f"Handed in {count(days, 'day')} late{cost}.")


def moment(settings: Settings, when: date | datetime) -> datetime:
    """In UTC. A date alone means the end of that day."""
    if not isinstance(when, datetime):
        when = datetime.combine(when, time.max)
    return when.replace(tzinfo=when.tzinfo or ZoneInfo(settings.time_zone)).astimezone(UTC)


def read_timestamp(text: str) -> datetime | None:
    """nbgrader's form: a time, then a zone's name or offset, or nothing for UTC."""
    named = re.fullmatch(r"(.+) ([A-Za-z][\w/]+)", text.strip())
    with suppress(ValueError, KeyError, OSError, OverflowError):
        when = datetime.fromisoformat(named[1] if named else text.strip())
        zone = when.tzinfo or ZoneInfo(named[2] if named else "UTC")
        return when.replace(tzinfo=zone).astimezone(UTC)
    return None
