"""`cardlab collect`: from an LMS's download to submitted/."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cardlab.archives import DAMAGE, Member
from cardlab.bookkeeping import store_listed, stored_listed
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.db import open_gradebook
from cardlab.lms import names
from cardlab.lms.attempts import Shelf
from cardlab.lms.directory import Directory, missing
from cardlab.lms.download import is_clutter, open_download
from cardlab.lms.filing import Collected, Files, file_hand_in
from cardlab.lms.groups import find_groups, is_group, store_members
from cardlab.lms.names import Clues
from cardlab.lms.people import Person
from cardlab.lms.roster import Roster, read_roster
from cardlab.lms.worksheet import Listing, listings, together
from cardlab.text import decode_saved

RECEIPT = re.compile(r"[^:\uff1a\n]+[:\uff1a] *(.+) \((\S+)\)")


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
        sent = _by_sender(_with_groups(course, members, entries, sheet))
        students, listed = _identify(course, list(sent), sheet, report)
        downloaded = max((m.date for m in members if not m.path.endswith("/")), default="")
        for sender, own in sent.items():
            listing = listed.pop(students[sender], None)
            file_hand_in(course, students[sender], own, listing, downloaded, report)
    for absent, (_, said) in listed.items():  # An extension counts for them too.
        store_listed(course, lab, absent, replace(stored_listed(course, lab, absent), due=said.due))
    if again := [student for student in students.values() if Shelf(course, student, lab).earlier()]:
        from cardlab.lms.resubmission import Completer  # Only now is the grader needed.

        completer = Completer(course, lab)
        report.notes += [note for student in again for note in completer.complete(student)]
    report.missing = missing(course, lab)
    return report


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
    by_key = listings(sheet) if sheet else {}
    with open_gradebook(course) as book, book:
        directory = Directory(course, book)
        if people:
            directory.enrol(report.lab, people)
        students = directory.identify(report.lab, senders)
        enrolled = directory.match(people)
        listed = {s: by_key[p.keys[0]] for p, s in enrolled.items() if p.keys[0] in by_key}
        for sender, group in students.items():
            if sheet and (members := [enrolled[p] for p in sheet.members(sender) if p in enrolled]):
                store_members(book, report.lab, group, members)
                listed[group] = together([listed[member] for member in members])
        if roster := directory.roster(report.lab):
            alone = (student for sender, student in students.items() if not is_group(sender))
            report.strangers = sorted(set(alone) - set(roster))
    if report.kind == "Moodle" and not by_key:
        report.notes.append(
            "Moodle's download has no times, and its ids change with each assignment. "
            "Give this assignment's grading worksheet as --roster."
        )
    return students, listed
