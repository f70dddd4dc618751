"""What Moodle's grading worksheet says of each hand-in: its time, its due date, and any draft."""

import re
from collections import Counter
from datetime import UTC, datetime, timedelta, tzinfo

from cardlab.bookkeeping import Listed
from cardlab.lms.dates import read_times
from cardlab.lms.roster import EMAIL, Roster

DUE = ("duedate", "fälligkeitsdatum", "abgabetermin", "datederemise", "fechadeentrega")
NOT_DUE = ("allowsubmissionsfrom", "cutoffdate", "status", "feedbackcomments", "onlinetext")
A_TIME = re.compile(r"(?=.*\b20\d\d(?!\d)).{0,50}\d[:.h]\d\d.{0,8}")
# "Draft (not submitted)" is the one status with brackets, and translations keep them.
DRAFT = re.compile(r"(?i)draft|entwurf|((?! - ).)+[(\uff08]")
REOPENED = re.compile(r"(?i)re-?(open|abiert|abert)|rouvert|heropend|återöppnad|.*geöffnet")
SUBMITTED = re.compile(r"(?i)submitted")
NOTHING = re.compile(r"(?i)no submission")
# Of all that Status can say, only an extension has a time of day.
A_CLOCK = re.compile(r"\d[:.h]\d\d")
# Moodle gives lateness in two neighbouring units, and drops the rest: "1 day 9 hours late".
UNITS = {
    "day|tag|día|dia|jour|dag|giorn": (timedelta(days=1), timedelta(hours=1)),
    "hour|stund|hora|heure|uur|uren|or[ae]": (timedelta(hours=1), timedelta(minutes=1)),
    "min": (timedelta(minutes=1), timedelta()),
    "se[ckg]": (timedelta(seconds=1), timedelta()),
}

Listing = tuple[datetime | None, Listed]


def listings(roster: Roster, zone: tzinfo = UTC) -> dict[str, Listing]:
    """Each participant's time of handing in, and the rest, by key. The sheet is in `zone`."""
    if roster.kind != "Moodle":
        return {}
    table = roster.table
    due, status = table.column(*DUE), table.column("status", "statut")
    if status is None:  # It follows the name and the address.
        emails = [column for column in table.columns if table.mostly(EMAIL, column)]
        status = max([0, *roster.name_columns, *emails]) + 1
    times, column = roster.handed_in(), roster.time_column
    unknown = _other_dates(roster, status) if due is None else {}
    own = {row: [row[due].strip("-"), _extension(row[status])] for row in roster.people}
    dates = read_times(text for texts in own.values() for text in texts)
    class_due: tuple[datetime, datetime] | None
    if usual := Counter(dates[row[due]] for row in own if row[due] in dates).most_common(1):
        when = usual[0][0].replace(tzinfo=zone).astimezone(UTC)
        class_due = when, when
    else:
        rows = ((row, person) for row, person in roster.people.items() if not any(own[row]))
        class_due = _class_due([(row[status], times.get(p.keys[0])) for row, p in rows], zone)
    found = {}
    for row, person in roster.people.items():
        key, written, state = person.keys[0], row[column].strip("-"), _parts(row[status])[0]
        time, untimed, undated = times.get(key), "", unknown.get(key, "")
        if REOPENED.match(state):
            time, untimed = None, "the worksheet has the time when it was reopened"
        elif written and not time:
            untimed = f"its time in the worksheet, {written!r}, cannot be read for certain"
        for text in (text for text in own[row] if text and text not in dates):
            undated = f"its due date in the worksheet, {text!r}, cannot be read for certain"
        shown = bool(written) or any(kind.match(state) for kind in (SUBMITTED, DRAFT, REOPENED))
        found[key] = (
            time,
            Listed(
                due=max((dates[text] for text in own[row] if text in dates), default=None),
                draft=bool(DRAFT.match(row[status])),
                untimed=untimed,
                undated=undated,
                handed_in=shown and not NOTHING.match(state),
                class_due=class_due,
            ),
        )
    return found


def _parts(status: str) -> list[str]:
    return [part.strip(" -") for part in " ".join(status.split()).split(" - ")]


def _extension(status: str) -> str:
    """The date in "Extension granted until: Sunday, 20 December 2026, 11:59 PM"."""
    for part in _parts(status):
        if A_CLOCK.search(part) or "extension granted" in part.lower():
            return re.split(r"(?<!\d)[:\uff1a]", part, maxsplit=1)[-1].strip() or part
    return ""


def _class_due(
    rows: list[tuple[str, datetime | None]], zone: tzinfo
) -> tuple[datetime, datetime] | None:
    """When the due date is, by each status and time. In another zone, it is not the course's."""
    timed = [(status, t.replace(tzinfo=zone).astimezone(UTC)) for status, t in rows if t]
    spans = [(t - late[1], t - late[0]) for status, t in timed if (late := _lateness(status))]
    if not spans and timed and any("overdue" in status.lower() for status, _ in rows):
        last = max(time for _, time in timed)  # There is a due date, and everyone met it.
        spans = [(last, last + timedelta(days=3650))]
    return (max(first for first, _ in spans), min(last for _, last in spans)) if spans else None


def _lateness(status: str) -> tuple[timedelta, timedelta] | None:
    """The least and the most that "9 hours 1 min late" can mean."""
    for part in _parts(status.lower()):
        amounts = [
            (int(number), next((UNITS[u] for u in UNITS if re.match(u, word)), None))
            for number, word in re.findall(r"(\d{1,3}) ?(\w*)", part)[:3]
        ]
        known = [(number, unit) for number, unit in amounts if unit]
        if known and len(known) == len(amounts) and "overdue" not in part:
            least = sum((number * unit for number, (unit, _) in known), timedelta())
            return least, least + known[0][1][1]
    return None


def together(members: list[Listing]) -> Listing:
    """A group's: the latest time and due date that a member has, and any member's problem."""
    said = [listed for _, listed in members]
    return max((time for time, _ in members if time), default=None), Listed(
        due=max((own.due for own in said if own.due), default=None),
        draft=any(own.draft for own in said),
        untimed=max(own.untimed for own in said),
        undated=max(own.undated for own in said),
        class_due=said[0].class_due,
    )


def _other_dates(roster: Roster, status: int) -> dict[str, str]:
    """Under a header that we do not know, a date that most others lack may be an extension."""
    table, reasons = roster.table, {}
    known = {status, *(table.column(name) for name in NOT_DUE)}
    for column in set(table.columns) - known:
        title, uses = table.header[column], Counter(row[column] for row in roster.people)
        for row, person in roster.people.items() if not title.endswith((")", "\uff09")) else ():
            if uses[row[column]] * 2 <= len(roster.people) and A_TIME.fullmatch(row[column]):
                reasons[person.keys[0]] = f"{row[column]!r}, under {title!r}, may be an extension"
    return reasons
