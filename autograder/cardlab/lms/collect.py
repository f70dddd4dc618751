"""`cardlab collect`: from an LMS's download to submitted/."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from cardlab.archives import DAMAGE, Member, Refused
from cardlab.bookkeeping import BOOKKEEPING, LATE, TIMESTAMP
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.files import digest
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.lateness import moment, read_timestamp
from cardlab.lms import attempts, names
from cardlab.lms.attempts import Attempt, Outcome, Shelf
from cardlab.lms.directory import Directory, missing
from cardlab.lms.download import is_clutter, open_download, read_within
from cardlab.lms.names import Clues, Entry
from cardlab.lms.people import Person, file_name
from cardlab.lms.roster import Roster, read_roster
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


def collect(course: Course, lab: str, source: Path, roster: Path | None = None) -> Collected:
    lab = course.lab(lab)
    ours = [course.root / "submitted", course.root / "attempts"]
    if course.root.is_relative_to(source.resolve()) or source.resolve() in ours:
        raise CardlabError(f"{source} holds this course's own files; name the LMS's download.")
    sheet = read_roster(roster, lab) if roster else None
    with open_download(source) as members:
        with open_gradebook(course) as book:
            keys = set(Directory(course, book).owners)
        keys |= {key for person in sheet.people.values() for key in person.keys} if sheet else set()
        notebooks = [path.stem for path in (course.root / "source" / lab).glob("*.ipynb")]
        clues = Clues(lab, course.labs, notebooks, keys, _receipts(members))
        members = [m for m in members if m.path and not is_clutter(m.path.partition("/")[0])]
        kind, entries = names.recognise([member.path for member in members], clues)
        if not entries:
            raise CardlabError(
                f"{source.name} holds no hand-ins that cardlab can place; give a download from "
                "Canvas, Moodle, Blackboard or Brightspace, or a folder for each student."
            )
        report = Collected(lab, kind, unplaced=_unplaced(members, entries))
        sent = _by_sender([(entries[m.path], m) for m in members if m.path in entries])
        students, times = _identify(course, list(sent), sheet, report)
        downloaded = max((m.date for m in members if not m.path.endswith("/")), default="")
        for sender, own in sent.items():
            _file(course, students[sender], own, times.get(sender.keys[0]), downloaded, report)
    report.missing = missing(course, lab)
    return report


def _receipts(members: list[Member]) -> dict[str, str]:
    """Blackboard's receipts begin "Name: Ada Quillfeather (aquill)"."""
    people = {}
    for member in members:
        if not member.flaw and re.search(r"_attempt_[\d-]{19}\.txt$", member.path):
            with suppress(*DAMAGE), member.open() as stream:
                if found := re.match(r"[^:\n]+: *(.+) \((\S+)\)", decode(stream.readline(500))):
                    people[found[2]] = found[1]
    return people


def _unplaced(members: list[Member], entries: names.Entries) -> list[str]:
    paths = (member.path for member in members if member.path not in entries)
    return [
        path
        for path in paths
        if not (path.endswith("/") or is_clutter(path) or Path(path).name == "index.html")
    ]


def _by_sender(files: Files) -> dict[Person, Files]:
    """Entries that share any key are one person's."""
    first: dict[str, str] = {}
    groups: dict[str, Files] = defaultdict(list)
    for entry, member in files:
        keys = entry.sender.keys
        group = next((first[key] for key in keys if key in first), keys[0])
        first |= dict.fromkeys(keys, group)
        groups[group].append((entry, member))
    return {own[0][0].sender: own for own in groups.values()}


def _identify(
    course: Course, senders: list[Person], sheet: Roster | None, report: Collected
) -> tuple[dict[Person, str], dict[str, datetime]]:
    """Each sender's student id, and the times of handing in that the roster gives."""
    people = list(sheet.people.values()) if sheet else []
    times = sheet.handed_in() if sheet else {}
    if sheet and not sheet.belongs_with(senders):
        report.notes.append(
            f"{sheet.table.sheet.name} is the worksheet of another assignment, so it gave names "
            "but no times. This assignment's own gives both."
        )
        people = [replace(p, keys=(f"other-{p.keys[0]}", *p.keys[1:])) for p in people]
        times = {}
    with open_gradebook(course) as book, book:
        directory = Directory(course, book)
        if people:
            directory.enrol(report.lab, people)
        students = directory.identify(report.lab, senders)
        if roster := directory.roster(report.lab):
            report.strangers = sorted(set(students.values()) - set(roster))
    if report.kind == "Moodle" and not times:
        report.notes.append(
            "Moodle's download has no times, and its ids change with each assignment. "
            "Give this assignment's grading worksheet as --roster."
        )
    return students, times


def _file(
    course: Course,
    student: str,
    files: Files,
    listed: datetime | None,
    downloaded: str,
    report: Collected,
) -> None:
    """File one student's attempts. `listed` is their time of handing in by the roster."""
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
        attempt, content = _read(course, tries[key], trusted=report.kind == names.PLAIN)
        attempt = replace(attempt, downloaded=downloaded)
        time = _in_zone(course, listed)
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
    current = attempts.label(shelf.current)
    if listed and not current.time:
        report.notes.append(
            f"{student}: the roster's time is that of another attempt. "
            "Collect with a newer sheet, or set handed_in in course.toml."
        )
    if refusal := current.refusal:
        report.refused[student] = refusal
    if any(len(tries[key]) > len(tries[order[0]]) for key in order):
        report.notes.append(
            f"{student}: the newest attempt has fewer files than an earlier one in attempts/."
        )


def _read(course: Course, files: Files, trusted: bool) -> tuple[Attempt, dict[str, bytes]]:
    """One attempt. Only in the instructor's own folders are timestamp.txt and late.txt believed."""
    files = sorted(files, key=lambda pair: (-(pair[0].serial or 0), pair[0].file))
    entry = files[0][0]
    attempt = Attempt(
        key=entry.sender.keys[0],
        prefix=entry.prefix,
        time=_in_zone(course, entry.time),
        zone=course.settings.time_zone,
        serial=entry.serial,
        late=any(each.late for each, _ in files),
    )
    try:
        found = read_within(course.settings.limits, [(e.file, member) for e, member in files])
    except Refused as refusal:
        found, attempt = [], replace(attempt, refusal=str(refusal))
    marks = {name: data for name, data in found if trusted and name in (LATE, TIMESTAMP)}
    if marks:
        time = read_timestamp(decode(marks.get(TIMESTAMP, b"")))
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
