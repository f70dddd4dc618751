"""Files what one student sent in a download, with all that is known of its time."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cardlab.archives import Member, Refused
from cardlab.bookkeeping import BOOKKEEPING, LATE, TIMESTAMP, store_listed, stored_listed
from cardlab.course import Course
from cardlab.files import digest
from cardlab.gradebook.attempts import Attempt, Outcome, Shelf, label
from cardlab.gradebook.lateness import moment, read_timestamp, zones
from cardlab.lms import names
from cardlab.lms.download import read_within
from cardlab.lms.feedback_zip import CARRIERS
from cardlab.lms.names import Entry
from cardlab.lms.worksheet import Listing
from cardlab.people import file_name
from cardlab.text import decode

Files = list[tuple[Entry, Member]]
NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass
class Collected:
    lab: str
    kind: str
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # by student
    refused: dict[str, str] = field(default_factory=dict)
    unplaced: list[str] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)
    strangers: list[str] = field(default_factory=list)  # handed in, but not on the roster
    notes: list[str] = field(default_factory=list)
    unsure: dict[str, str] = field(default_factory=dict)  # name: why they may have handed in


def file_hand_in(
    course: Course,
    student: str,
    files: Files,
    listing: Listing | None,
    downloaded: str,
    report: Collected,
) -> None:
    """File one student's attempts."""
    shelf = Shelf(course, student, report.lab)
    tries: dict[tuple[datetime, str], Files] = defaultdict(list)
    for entry, member in files:
        # A time that cannot be read still tells one attempt from another.
        unread = entry.prefix if report.kind == "Brightspace" and not entry.time else ""
        tries[_in_zone(course, entry.time) or NEVER, unread].append((entry, member))
    order = sorted(tries, key=lambda k: (k[0], max(m.date for _, m in tries[k])), reverse=True)
    if any(unread for _, unread in order):
        report.notes.append(f"{student}: a time could not be read; check which attempt counts.")
    for key in order:
        attempt, content = _read(course, report.lab, tries[key], trusted=report.kind == names.PLAIN)
        attempt = replace(attempt, downloaded=downloaded)
        time = _in_zone(course, listing[0] if listing else None)
        # A time that another attempt has is that one's: the sheet is older or newer than the zip.
        others = (
            other.time
            for other in shelf.labels()
            if other.digest != attempt.digest
            and not (other.refusal and other.downloaded == downloaded)
        )
        if time and time not in others:
            attempt = replace(attempt, time=time)
        if key == order[0]:
            report.outcomes[student] = shelf.add(attempt, content)
        else:
            shelf.keep(attempt, content)
    if refusal := label(shelf.current).refusal:
        report.refused[student] = refusal
    if any(len(tries[key]) > len(tries[order[0]]) for key in order):
        report.notes.append(
            f"{student}: the newest attempt has fewer files than an earlier one in attempts/."
        )
    _note_listing(course, student, listing, report)


def _note_listing(course: Course, student: str, listing: Listing | None, report: Collected) -> None:
    """Store what the LMS said, so that grading does not take a missing time for "on time"."""
    shelf, before = Shelf(course, student, report.lab), stored_listed(course, report.lab, student)
    time, said = listing or (None, before)
    if before.draft and not said.draft:  # It counts from when it was submitted.
        if time:
            shelf.set_time(moment(course.settings, time))
        else:
            said = replace(said, draft=True)
    current = label(shelf.newest)
    rezoned = before.class_due != said.class_due and report.outcomes[student] == "unchanged"
    if rezoned and time and current.time:  # The sheet may come from a profile in another zone.
        shift = abs(moment(course.settings, time) - current.time)
        if shift < timedelta(days=1) and not shift % timedelta(minutes=15):
            shelf.set_time(moment(course.settings, time))
    if current.time:
        said = replace(said, untimed="")
    elif time:
        said = replace(said, untimed="the worksheet's time is that of another attempt")
        report.notes.append(f"{student}: {said.untimed}. Collect with a newer sheet.")
    elif said.untimed:
        report.notes.append(f"{student}: {said.untimed}. Give it with --times.")
    elif report.kind in ("Moodle", "Brightspace") or names.CANVAS_QUIZ.match(current.prefix):
        said = replace(said, untimed=f"no time could be read from {report.kind}'s files")
    if said.draft:
        report.notes.append(f"{student}: only a draft, so it needs attention.")
    store_listed(course, report.lab, student, replace(said, handed_in=False))


def _read(
    course: Course, lab: str, files: Files, trusted: bool
) -> tuple[Attempt, dict[str, bytes]]:
    """One attempt. Only in the instructor's own folders are timestamp.txt and late.txt believed."""
    files = sorted(files, key=lambda pair: (-(pair[0].serial or 0), pair[0].file))
    entry = files[0][0]
    carrier = next((e for e, _ in files if Path(e.file).suffix.lower() in CARRIERS), entry)
    attempt = Attempt(
        key=entry.sender.keys[0],
        prefix=carrier.prefix,
        file=carrier.file,
        time=_in_zone(course, entry.time),
        zone=course.settings.time_zone,
        serial=entry.serial,
        late=any(each.late for each, _ in files),
    )
    try:
        found = read_within(
            course.settings.for_lab(lab).limits, [(e.file, member) for e, member in files]
        )
    except Refused as refusal:
        found, attempt = [], replace(attempt, refusal=str(refusal))
    marks = {name: data for name, data in found if trusted and name in (LATE, TIMESTAMP)}
    if marks:
        time = read_timestamp(decode(marks.get(TIMESTAMP, b"")), zones(course))
        attempt = replace(attempt, time=time, late=LATE in marks)
    content = _distinct([(name, data) for name, data in found if name not in marks]) | marks
    parts = [part for name in sorted(content) for part in (name, content[name])]
    identity = digest([str(entry.time), str(entry.serial), attempt.refusal, *parts])
    return replace(attempt, digest=identity), content


def _distinct(files: list[tuple[str, bytes]]) -> dict[str, bytes]:
    """The files under safe names that clash neither with one another nor with our marks."""
    paths = ["/".join(file_name(p) for p in name.split("/") if p.strip(".")) for name, _ in files]
    used = set(BOOKKEEPING)
    paths = [
        f"_{path}" if path.partition("/")[0].casefold() in used else path or "_" for path in paths
    ]
    used |= {parent.as_posix().casefold() for path in paths for parent in Path(path).parents}
    content = {}
    for path, (_, data) in zip(paths, files, strict=True):
        name, copy = Path(path), 1
        while name.as_posix().casefold() in used:
            copy += 1
            name = Path(path).with_stem(f"{Path(path).stem} ({copy})")
        used.add(name.as_posix().casefold())
        content[name.as_posix()] = data
    return content


def _in_zone(course: Course, time: datetime | None) -> datetime | None:
    return time and moment(course.settings, time)
