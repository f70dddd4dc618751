"""How late a hand-in is, and what that costs. course.toml overrides all other sources."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from cardlab.bookkeeping import LATE, TIMESTAMP, Listed, bookkeeping
from cardlab.course import Course
from cardlab.model import Lateness
from cardlab.settings import Late, Settings
from cardlab.text import count, decode, points

OTHER_ZONE = (
    "the worksheet's times fit another due date, as they do if your Moodle profile has another "
    "time zone; collect {lab} again with the worksheet, and that profile's zone as --time-zone"
)


@dataclass(frozen=True)
class Recorded:
    """What nbgrader and the LMS hold on one hand-in."""

    due: datetime | None = None
    extension: timedelta = timedelta()
    handed_in: datetime | None = None
    penalty: float = 0  # in points
    plugin: str = ""  # nbgrader's own rule: "zero", or "custom" for an instructor's class
    zones: tuple[str, ...] = ()  # the time zones that timestamp.txt's abbreviation may mean
    listed: Listed = Listed()
    called: tuple[str, ...] = ()  # what course.toml calls this student, or one of their group
    unclaimed: tuple[str, ...] = ()  # unmatched names in course.toml, which may mean this student
    is_earlier: bool = False  # the student has handed in again since


def lateness(
    settings: Settings,
    lab: str,
    student: str,
    folder: Path,
    recorded: Recorded | None = None,
    earned: float = 0,
) -> Lateness:
    recorded, dates = recorded or Recorded(), settings.lab(lab)
    files = bookkeeping(folder)
    when, untimed = _time(files, recorded)
    given = _own(settings, dates.handed_in, student, recorded)
    if recorded.is_earlier and given and not (when and given < when):
        given = None  # It is the time of the newest hand-in.

    def judged(shift: timedelta) -> Lateness:
        """The lateness if the LMS's clock is `shift` ahead of the course's."""
        listed = replace(recorded.listed, due=recorded.listed.due and recorded.listed.due - shift)
        known = replace(recorded, listed=listed)
        time = _Time(given or (when and when - shift), untimed, LATE in files)
        return _judged(settings, lab, student, time, known, earned)

    late, shifts = judged(timedelta()), [] if given else zone_shifts(settings, lab, recorded)
    others = [judged(shift) for shift in shifts]
    differs = (
        o.percent != late.percent or (settings.late.bank_days and o.days != late.days)
        for o in others
    )
    if not late.unknown and any(differs):
        return Lateness(when, unknown=OTHER_ZONE.format(lab=lab), subject="time zone")
    if late.percent and recorded.unclaimed:
        unknown = (
            f"it is late, and course.toml's date for {recorded.unclaimed[0]} may be meant for it; "
            f"collect {lab} again with a --roster that has this student, or use their id there"
        )
        return Lateness(late.handed_in, unknown=unknown, subject="user name")
    return late


class _Time(NamedTuple):
    when: datetime | None
    untimed: str  # the cause, if there is none
    marked_late: bool


def _judged(
    settings: Settings, lab: str, student: str, time: _Time, recorded: Recorded, earned: float
) -> Lateness:
    dates, (when, untimed, marked_late) = settings.lab(lab), time
    extended = extension(settings, lab, student, recorded)
    due, policy = due_date(settings, lab, student, recorded), settings.for_lab(lab).late
    on_time = when and due and when - due <= timedelta(minutes=policy.grace_minutes)
    our_rule = due and has_policy(settings, lab)
    our_dates = dates.due or extended or _own(settings, dates.handed_in, student, recorded)
    table = f"under [labs.{lab}] in course.toml"

    if recorded.penalty and not our_rule and not (on_time and our_dates):
        conflict = (
            "the gradebook has a late penalty, but by its dates the hand-in was on time; "
            f"accept the penalty, or lift it by giving the due date {table}"
        )
        late = recorded_lateness(when, recorded, earned)
        return replace(late, unknown=conflict, subject="late penalty") if on_time else late
    if on_time:
        return Lateness(when)
    if not our_rule:
        policy = Late(percent_per_day=100 if recorded.plugin else 0)
    can_cost = due and policy.percent_per_day and policy.max_percent
    if when is None or due is None:
        advice = f"give it to `cardlab collect {lab} --times SHEET`, or to handed_in {table}"
        if recorded.is_earlier:
            advice = f"write it in the hand-in's {TIMESTAMP} as 2027-03-02 23:59 UTC, or accept it"
        unknown = f"{untimed}; {advice}" if can_cost and untimed else ""
        sentence = "The LMS marked it late." if marked_late else ""
        return Lateness(when, 0, sentence, unknown, unknown and "handed_in")
    if can_cost and recorded.listed.undated and not extended:
        unknown = f"{recorded.listed.undated}; add it to extensions {table}"
        return Lateness(when, unknown=unknown, subject="extensions")
    if not our_rule and recorded.plugin == "custom":
        unknown = "it is late, and cardlab does not run your plugin; set [late] in course.toml"
        return Lateness(when, unknown=unknown, subject="plugin")
    late = by_policy(when, math.ceil((when - due) / timedelta(days=1)), policy)
    return late if our_rule else replace(late, days=0)


def by_policy(when: datetime | None, days: int, policy: Late, used: int = 0) -> Lateness:
    """What so many days cost, if `used` of them come out of the bank."""
    percent = percent_off(policy, days - used)
    cost = f": {points(percent)}% off" if percent else ""
    if used:
        rest = f"{points(percent)}% off for the rest" if percent else "no penalty"
        cost = f": {count(used, 'late day')} used, and {rest}"
    return Lateness(when, percent, f"Handed in {count(days, 'day')} late{cost}.", days=days)


def percent_off(policy: Late, days: int) -> float:
    return min(days * policy.percent_per_day, policy.max_percent)


def recorded_lateness(when: datetime | None, recorded: Recorded, earned: float) -> Lateness:
    percent = 100 * recorded.penalty / max(earned, recorded.penalty)
    return Lateness(when, percent, f"Late penalty: {points(recorded.penalty)}.")


def has_policy(settings: Settings, lab: str) -> bool:
    """Whether course.toml sets a penalty, or says for this very lab that there is none."""
    own = settings.lab(lab).late.model_fields_set
    return "percent_per_day" in own or settings.late.percent_per_day > 0


def due_date(settings: Settings, lab: str, student: str, recorded: Recorded) -> datetime | None:
    """This student's due date. An extension from nbgrader or the LMS never makes it earlier."""
    if extended := extension(settings, lab, student, recorded):
        return extended
    usual = usual_due(settings, lab, recorded.due)
    own = recorded.listed.due and moment(settings, recorded.listed.due)
    return max(filter(None, [usual and usual + recorded.extension, own]), default=None)


def extension(settings: Settings, lab: str, student: str, recorded: Recorded) -> datetime | None:
    """The due date that course.toml gives this student."""
    return _own(settings, settings.lab(lab).extensions, student, recorded)


def zone_shifts(settings: Settings, lab: str, recorded: Recorded) -> list[timedelta]:
    """The differences between time zones that explain why the LMS's due date is not ours."""
    due, slack = usual_due(settings, lab, recorded.due), timedelta(minutes=2)
    if not (due and recorded.listed.class_due):
        return []
    first, last = recorded.listed.class_due
    quarters = (timedelta(minutes=15 * n) for n in range(-95, 96))
    shifts = [shift for shift in quarters if first - slack <= due + shift <= last + slack]
    return [] if timedelta() in shifts else shifts


def usual_due(settings: Settings, lab: str, in_gradebook: datetime | None) -> datetime | None:
    """The class's due date: that in course.toml, or else that in the gradebook."""
    due = settings.lab(lab).due
    return moment(settings, due) if due else in_gradebook


def _own(
    settings: Settings, dates: Mapping[str, date], student: str, recorded: Recorded
) -> datetime | None:
    names = (name for name in (student, *recorded.called) if name in dates)
    return max((moment(settings, dates[name]) for name in names), default=None)


def _time(files: dict[str, bytes], recorded: Recorded) -> tuple[datetime | None, str]:
    """The time of handing in, and the reason to show if there is none."""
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
