"""What Moodle's grading worksheet says of each hand-in: its time, its due date, and any draft."""

import re
from collections import Counter
from datetime import datetime

from cardlab.bookkeeping import Listed
from cardlab.lms.roster import EMAIL, Roster

DUE = ("duedate", "fälligkeitsdatum", "abgabetermin", "datederemise", "fechadeentrega")
NOT_DUE = ("allowsubmissionsfrom", "cutoffdate", "status", "feedbackcomments", "onlinetext")
A_TIME = re.compile(r"(?=.*\b20\d\d(?!\d)).{0,50}\d[:.h]\d\d.{0,8}")
# "Draft (not submitted)" is the one status with brackets, and translations keep them.
DRAFT = re.compile(r"(?i)draft|entwurf|((?! - ).)+[(\uff08]")

Listing = tuple[datetime | None, Listed]


def listings(roster: Roster) -> dict[str, Listing]:
    """Each participant's time of handing in, and the rest, by key."""
    if roster.kind != "Moodle":
        return {}
    table = roster.table
    due, status = table.column(*DUE), table.column("status", "statut")
    if status is None:  # It follows the name and the address.
        emails = [column for column in table.columns if table.mostly(EMAIL, column)]
        status = max([0, *roster.name_columns, *emails]) + 1
    times, dates = roster.handed_in(), roster.times(due)
    unknown = _other_dates(roster, status) if due is None else {}
    found = {}
    for row, person in roster.people.items():
        key, written = person.keys[0], row[roster.time_column]
        untimed = f"its time in the worksheet, {written!r}, cannot be read for certain"
        undated = unknown.get(key, "")
        if row[due].strip("-") and key not in dates:
            undated = f"its due date in the worksheet, {row[due]!r}, cannot be read for certain"
        listed = Listed(
            due=dates.get(key),
            draft=bool(DRAFT.match(row[status])),
            untimed=untimed if written.strip("-") and key not in times else "",
            undated=undated,
        )
        found[key] = times.get(key), listed
    return found


def together(members: list[Listing]) -> Listing:
    """A group's: the latest time and due date that a member has, and any member's doubt."""
    said = [listed for _, listed in members]
    return max((time for time, _ in members if time), default=None), Listed(
        due=max((own.due for own in said if own.due), default=None),
        draft=any(own.draft for own in said),
        untimed=max(own.untimed for own in said),
        undated=max(own.undated for own in said),
    )


def _other_dates(roster: Roster, status: int) -> dict[str, str]:
    """Under a header that we do not know, a date that most others lack may be an extension."""
    table, doubts = roster.table, {}
    known = {status, *(table.column(name) for name in NOT_DUE)}
    for column in set(table.columns) - known:
        title, uses = table.header[column], Counter(row[column] for row in roster.people)
        for row, person in roster.people.items() if not title.endswith((")", "\uff09")) else ():
            if uses[row[column]] * 2 <= len(roster.people) and A_TIME.fullmatch(row[column]):
                doubts[person.keys[0]] = f"{row[column]!r}, under {title!r}, may be an extension"
    return doubts
