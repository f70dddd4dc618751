"""`cardlab collect`: from an LMS's download to submitted/."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

from cardlab.archives import DAMAGE, Member
from cardlab.bookkeeping import store_listed, stored_listed
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.attempts import Shelf, label
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.late_records import conflicts
from cardlab.gradebook.sections import store_sections
from cardlab.lms import names
from cardlab.lms.absence import Absences, set_aside
from cardlab.lms.directory import Directory
from cardlab.lms.download import is_clutter, open_download
from cardlab.lms.filing import Collected, Files, file_hand_in
from cardlab.lms.group_sheet import enter_groups
from cardlab.lms.groups import find_groups, passed_over, store_members
from cardlab.lms.names import Clues
from cardlab.lms.roster import Roster, read_roster
from cardlab.lms.times import in_zone
from cardlab.lms.worksheet import Listing, listings, together
from cardlab.people import Person, value
from cardlab.text import decode_saved

RECEIPT = re.compile(r"[^:\uff1a\n]+[:\uff1a] *(.+) \((\S+)\)")
CANVAS_TIMES = (
    "Canvas marks late work, but gives no times. They are in SpeedGrader, and in the Late "
    "Assignments report of Course Analytics, which --times reads."
)


def collect(
    course: Course,
    lab: str,
    source: Path,
    roster: Path | None = None,
    groups: Path | None = None,
    time_zone: str | None = None,
    encoding: str | None = None,
) -> Collected:
    """`time_zone` is that of the LMS's times, if it is known; by default they are the course's."""
    lab, local = course.lab(lab), in_zone(course, time_zone)
    ours = [course.root / "submitted", course.root / "attempts"]
    if course.root.is_relative_to(source.resolve()) or source.resolve() in ours:
        raise CardlabError(f"{source} holds this course's own files; name the LMS's download.")
    sheet = read_roster(roster, lab, encoding) if roster else None
    with open_download(source) as members:
        clues = _clues(course, lab, members, sheet)
        members = [m for m in members if m.path and not is_clutter(m.path.partition("/")[0])]
        kind, entries = names.recognise([member.path for member in members], clues)
        if not entries:
            raise CardlabError(
                f"{source.name} holds no hand-ins that cardlab recognises; give a download from "
                "Canvas, Moodle, Blackboard or Brightspace, or a folder for each student."
            )
        sheets = {"index.html", *(path.name for path in (roster, groups) if path)}
        unplaced = _unplaced(members, entries, sheets | set(course.labs) - {lab})
        report = Collected(lab, kind, unplaced=[member.path for member in unplaced])
        report.notes += sheet.table.sheet.notes if sheet else []
        set_aside(course, lab, unplaced, entries)
        sent = _by_sender(_with_groups(course, members, entries, sheet))
        students, listed = _identify(local, list(sent), sheet, report)
        if time_zone:
            listed = {s: _of_zone(listing, time_zone) for s, listing in listed.items()}
        if groups:
            report.notes += enter_groups(course, lab, groups, encoding)
        downloaded = max((m.date for m in members if not m.path.endswith("/")), default="")
        chosen = {s for s in students.values() if label(Shelf(course, s, lab).current).kept_over}
        for sender, own in sent.items():
            listing = listed.pop(students[sender], None)
            file_hand_in(local, students[sender], own, listing, downloaded, report)
    for absent, (_, said) in listed.items():  # An extension counts for them too.
        # The rest is about a hand-in that an earlier download may have had.
        old = stored_listed(course, lab, absent)
        news = replace(old, due=said.due, undated=said.undated, handed_in=said.handed_in)
        store_listed(course, lab, absent, news)
    if again := [student for student in students.values() if Shelf(course, student, lab).earlier()]:
        from cardlab.lms.resubmission import Completer  # Only now is the grader needed.

        completer = Completer(course, lab)
        report.notes += [note for student in again for note in completer.complete(student)]
    report.notes += [
        f"{student}: this hand-in is newer than those that you chose from, and now counts."
        for student in sorted(chosen)
        if report.outcomes.get(student) == "replaced"
    ]
    _note_absences(course, report)
    if any(entry.late for entry in entries.values()):
        report.notes.append(CANVAS_TIMES)
    report.notes += [*passed_over(course, lab), *conflicts(course, lab)]
    return report


def _clues(course: Course, lab: str, members: list[Member], sheet: Roster | None) -> Clues:
    with open_gradebook(course) as book:
        directory = Directory(course, book)
    known = {key: directory.names.get(student, "") for key, student in directory.owners.items()}
    for person in sheet.people.values() if sheet else ():
        known |= dict.fromkeys(person.keys, person.name)
    notebooks = [path.stem for path in (course.root / "source" / lab).glob("*.ipynb")]
    return Clues(lab, course.labs, notebooks, known.keys(), _receipts(members), known)


def _of_zone(listing: Listing, zone: str) -> Listing:
    """The instructor has named the worksheet's zone, so it needs no check."""
    time, said = listing
    due = said.due and said.due.replace(tzinfo=ZoneInfo(zone))
    return time, replace(said, due=due, class_due=None)


def _note_absences(course: Course, report: Collected) -> None:
    found = Absences(course, report.lab)
    report.strangers = [student for student in found.strangers if student in report.outcomes]
    for student, person in found.absent.items():
        if why := found.unsure(student):
            report.unsure[f"{person.name or student} ({student})"] = why
        else:
            report.missing[student] = person.name or student


def _with_groups(
    course: Course, members: list[Member], entries: names.Entries, sheet: Roster | None
) -> Files:
    with open_gradebook(course, backup=False) as book, book:
        groups = find_groups(course, book, {entry.sender for entry in entries.values()}, sheet)
    placed = ((entries[member.path], member) for member in members if member.path in entries)
    return [(replace(e, sender=groups.get(e.sender, e.sender)), member) for e, member in placed]


def _receipts(members: list[Member]) -> dict[str, str]:
    """Blackboard's receipts begin "Name: Ada Quillfeather (aquill)"."""
    people = {}
    for member in members:
        if not member.flaw and re.search(r"_[\d-]{19}\.txt$", member.path):
            with suppress(*DAMAGE), member.open() as stream:
                if found := RECEIPT.match(decode_saved(stream.readline(500))[0]):
                    people[found[2]] = found[1]
    return people


def _unplaced(members: list[Member], entries: names.Entries, known: set[str]) -> list[Member]:
    """`known` names files and folders that are no hand-ins for this lab."""
    return [
        member
        for member in members
        if not (member.path in entries or member.path.endswith("/") or is_clutter(member.path))
        and known.isdisjoint(member.path.split("/"))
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
) -> tuple[dict[Person, str], dict[str, Listing]]:
    """Each sender's student id, and what the roster says of each student's hand-in."""
    people = list(sheet.people.values()) if sheet else []
    if sheet and not sheet.belongs_with(senders):
        report.notes.append(
            f"{sheet.table.sheet.name} is the worksheet of another assignment, so it gave names "
            "but no times. This assignment's own gives both."
        )
        people = [replace(p, keys=(f"other-{p.keys[0]}", *p.keys[1:])) for p in people]
        sheet = None
    by_key = listings(sheet, ZoneInfo(course.settings.time_zone)) if sheet else {}
    with open_gradebook(course) as book, book:
        directory = Directory(course, book)
        if people:
            directory.enrol(report.lab, people)
        students = directory.identify(report.lab, senders)
        enrolled = directory.match(people)
        sections = sheet.sections().items() if sheet else ()
        store_sections(book, {enrolled[p]: section for p, section in sections if p in enrolled})
        listed = {s: by_key[p.keys[0]] for p, s in enrolled.items() if p.keys[0] in by_key}
        for sender, group in students.items():
            if sheet and (members := [enrolled[p] for p in sheet.members(sender) if p in enrolled]):
                store_members(book, report.lab, group, members)
                listed[group] = together([listed[member] for member in members])
                if value(sender.keys[0]) == "0":
                    report.notes.append(
                        f"{sender.name} is everyone who is in no group, and all of them get its "
                        f"score: {', '.join(members)}. Check that they worked together."
                    )
    if report.kind == "Moodle" and not by_key:
        report.notes.append(
            "Moodle's download has no times, and its ids change with each assignment. "
            "Give this assignment's grading worksheet as --roster."
        )
    return students, listed
