"""Finds the people in a sheet: Canvas's grades, Moodle's worksheet, or any class list."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from cardlab.errors import CardlabError
from cardlab.lms.dates import read_times
from cardlab.lms.sheets import Row, Table, number, plain, read_sheet, tables
from cardlab.people import Person, account, folded, slug, unescaped

# Headers, as `plain` gives them. A Moodle sheet in another language is read by its shape.
FULL_NAME = ("student", "fullname", "name", "studentname", "vollständigername")
FIRST_NAME = ("firstname", "givenname", "vorname")
LAST_NAME = ("lastname", "surname", "familyname", "nachname")
LOGIN = ("sisloginid", "username", "login", "loginid", "anmeldename")
NUMBER = ("sisuserid", "studentid", "idnumber", "orgdefinedid", "matrikelnummer")
SECTION = ("section", "sections", "sectionname", "labsection", "tutorial", "abschnitt")
MAXIMUM = ("maximumgrade", "bestwertung")
PARTICIPANT = re.compile(r"(\D+?)\s*(\d+)")
CANVAS_USER = re.compile(r"(\d+)(?:[.,]0+)?")
BRIGHTSPACE_ITEM = re.compile(r"(.+?)(?: Points Grade)?\s*<.*MaxPoints:\s*([\d.,]+).*>", re.I)
# "Lab 1 [Total Pts: 10 Score] |664617". A sum of columns has "up to 10", and takes no upload.
BLACKBOARD_ITEM = re.compile(
    r"(.+) \[[^:\]]+: ([\d.,]+)(?: (?!Percentage|Letter|Text|Complete)[^\]]+)?\] ?\|\d+"
)
ITEMS = {"Brightspace": BRIGHTSPACE_ITEM, "Blackboard": BLACKBOARD_ITEM}  # name, then maximum
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


@dataclass(frozen=True)
class Roster:
    kind: str  # "Canvas", "Moodle", "Brightspace", "Blackboard" or "class list"
    table: Table
    people: dict[Row, Person]
    name_columns: tuple[int, ...]
    maximum_column: int | None = None  # Moodle's

    def handed_in(self) -> dict[str, datetime]:
        """Moodle's "Last modified (submission)", by key."""
        return self.times(self.time_column)

    def times(self, column: int | None) -> dict[str, datetime]:
        """Those of a column that can be read, by key."""
        found = read_times(row[column] for row in self.people)
        return {p.keys[0]: found[r[column]] for r, p in self.people.items() if r[column] in found}

    def sections(self, *headers: str) -> dict[Person, str]:
        """Empty if the sheet has no such column. Somebody on several rows is in several."""
        column = self.table.column(*(headers or SECTION))
        found: dict[Person, set[str]] = defaultdict(set)
        for row, person in self.people.items() if column is not None else ():
            found[person].add(_tidy(row[column]))
        return {person: " and ".join(sorted(own - {"", "-"})) for person, own in found.items()}

    @property
    def time_column(self) -> int | None:
        return _time_column(self.table, self.maximum_column) if self.kind == "Moodle" else None

    def members(self, sender: Person) -> list[Person]:
        """Those who have this sender's name in Moodle's "Group", whatever that column is called."""
        if self.kind != "Moodle" or self._is_participant(sender):
            return []
        alike = next(filter(None, map(self._groups.get, _spellings(sender.name))), {})
        return next(iter(alike.values())) if len(alike) == 1 else []

    def groups(self, senders: Collection[Person]) -> set[Person]:
        """If one sender is a group, so is every other that is not a participant."""
        if not any(map(self.members, senders)):
            return set()
        return {sender for sender in senders if not self._is_participant(sender)}

    def _is_participant(self, sender: Person) -> bool:
        return self._names.get(sender.keys[0]) in ("", folded(sender.name))

    @cached_property
    def _names(self) -> dict[str, str]:
        return {person.keys[0]: folded(person.name) for person in self.people.values()}

    @cached_property
    def _groups(self) -> dict[str, dict[str, list[Person]]]:
        """By each spelling, the groups that have it, and their members."""
        named = self.table.column("group")
        before_grade = range(1, _grade_column(self.table, self.maximum_column))
        groups: dict[str, dict[str, list[Person]]] = defaultdict(lambda: defaultdict(list))
        for column in {named} if named else set(before_grade) - set(self.name_columns):
            for row, person in self.people.items():
                for spelling in _spellings(row[column]):
                    groups[spelling][row[column]].append(person)
        return groups

    def belongs_with(self, senders: list[Person]) -> bool:
        """False for the worksheet of another Moodle assignment than these people handed in to."""
        groups = self.groups(senders)
        senders = [sender for sender in senders if sender not in groups]
        theirs = {p.keys[0]: folded(p.name) for p in senders if p.keys[0].startswith("moodle:")}
        if self.kind != "Moodle" or not theirs:
            return True
        ours = self._names
        both = ours.keys() & theirs.keys()
        if len(set(theirs.values())) == 1 < len(theirs):  # anonymous: all are "Participant"
            return bool(both)
        differing = [key for key in both if ours[key] and ours[key] != theirs[key]]
        unlike = [
            key for key in differing if set(ours[key].split()).isdisjoint(theirs[key].split())
        ]
        renumbered = {theirs[key] for key in differing} & set(ours.values())
        return len(unlike) < len(both) and not renumbered


def _spellings(group: str) -> list[str]:
    """A group's name as Moodle puts it in a file's, and then more loosely."""
    cleaned = re.sub(r"""[&<>"`|':\\/]""", "", _tidy(unescaped(group).replace("_", " ")))
    return list(filter(None, [cleaned and f"{_tidy(cleaned)}/", folded(group)]))


def _time_column(table: Table, maximum: int | None) -> int | None:
    """Moodle's. In any language it ends in brackets, as does the grade's time after it."""
    later = [c for c in table.columns[maximum:] if table.header[c].endswith((")", "\uff09"))]
    column = table.column("lastmodifiedsubmission", "zuletztgeändertabgabe")
    return later[0] if column is None and len(later) == 2 else column


def _grade_column(table: Table, maximum: int | None) -> int:
    """Moodle's. Without a maximum, the scale and "Grade can be changed" precede the time."""
    return maximum - 1 if maximum else (_time_column(table, None) or 0) - 3


def find_roster(table: Table, lab: str) -> Roster | None:
    roster = _moodle(table, lab) or _canvas(table) or _class_list(table)
    return _checked(roster) if roster and roster.people else None


def read_roster(path: Path, lab: str, encoding: str | None = None) -> Roster:
    for table in tables(read_sheet(path, encoding)):
        if roster := find_roster(table, lab):
            return roster
    raise CardlabError(
        f"{path.name} lists no students under a header that cardlab knows; give Canvas's grade "
        "export, Moodle's grading worksheet, or a sheet with the columns Username and Name."
    )


def _canvas(table: Table) -> Roster | None:
    column = table.column("canvasuserid", "id")  # The first is in its group sheet.
    marks = table.column("canvasuserid", "student", "sisuserid", "sisloginid", "section")
    if column is None or (marks is None and plain(table.header[0]) != "lastname"):
        return None
    if not any(CANVAS_USER.fullmatch(row[column]) for row in table.body):
        return None
    keys = {}
    for row in table.body:
        if found := CANVAS_USER.fullmatch(row[column]):
            keys[row] = f"canvas:{found[1]}"
        elif row[column] not in ("", table.header[column]):
            raise CardlabError(
                f"Line {row.line} of {table.sheet.name} has {row[column]!r} for an ID; "
                "download the sheet again."
            )
    return _roster("Canvas", table, keys)


def _moodle(table: Table, lab: str) -> Roster | None:
    column = table.column("identifier", "id") or 0
    if not table.mostly(PARTICIPANT, column) or PARTICIPANT.fullmatch(table.header[column]):
        return None
    found = {row: match for row in table.body if (match := PARTICIPANT.fullmatch(row[column]))}
    above, below = (sum(bool(c.text) for c in row.cells) for row in (table.header, table.body[0]))
    if table.body[0] not in found and below > above:  # This is a title, and that the header.
        return None
    # The maximum is one number all the way down, and the grades stand just before it.
    shaped = [
        c
        for c in table.columns[2:]
        if table.header[c]
        and len(values := {number(row[c]) for row in found}) == 1
        and None not in values
        and all(not row[c - 1] or number(row[c - 1]) is not None for row in found)
    ]
    maximum = table.column(*MAXIMUM) or max(shaped, default=None)
    grade = _grade_column(table, maximum)
    if grade < 0 and table.column("identifier") is None:
        return None
    # With anonymous marking there are no names, and the second column holds the status.
    name = table.column(*FULL_NAME)
    if name is None and column + 2 < grade and table.column("status") != 1:
        name = None if table.mostly(EMAIL, column + 1) else column + 1
    keys = {row: f"moodle:{lab}:{match[2]}" for row, match in found.items()}
    return replace(_roster("Moodle", table, keys, name), maximum_column=maximum)


def _class_list(table: Table) -> Roster | None:
    if table.column(*LOGIN, *NUMBER, "id", "email", "emailaddress") is None:
        return None
    titles = [cell.text for cell in table.header.cells]
    kinds = (kind for kind, item in ITEMS.items() if any(map(item.fullmatch, titles)))
    return _roster(next(kinds, "class list"), table, dict.fromkeys(table.body, ""))


def _roster(kind: str, table: Table, keys: dict[Row, str], name: int | None = None) -> Roster:
    name = table.column(*FULL_NAME) if name is None else name
    first, last = table.column(*FIRST_NAME), table.column(*LAST_NAME)
    email = next((c for c in table.columns if table.mostly(EMAIL, c)), None)
    own_id = table.column("id") if kind == "class list" else None
    ids = (table.column(*LOGIN), own_id, email, table.column(*NUMBER))
    people = {}
    for row, key in keys.items():
        family, given = row[last], row[first]
        if not family and kind != "Moodle" and "," in row[name]:
            family, _, given = (part.strip() for part in row[name].partition(","))
        full = f"{given} {family}" if family else row[name] or given
        # Brightspace puts # before its ids, and a spreadsheet may put .0 after a number.
        cells = (re.sub(r"^#|^(\d+)\.0$", r"\1", _tidy(row[c])) for c in ids)
        logins = [cell for cell in cells if plain(cell)]
        found = tuple(dict.fromkeys(filter(None, [key, *map(account, logins)])))
        wanted = logins[0].partition("@")[0] if logins else slug(full, key.rpartition(":")[2])
        if found:
            people[row] = Person(found, wanted, _tidy(full), _tidy(family), _tidy(row[email]))
    return Roster(kind, table, people, tuple(c for c in (name, first, last) if c is not None))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _checked(roster: Roster) -> Roster:
    """The roster without keys that people share, such as a placeholder for an email address."""
    owners: dict[str, Person] = {}
    for row, person in roster.people.items():
        if folded(owners.setdefault(person.keys[0], person).name) != folded(person.name):
            raise CardlabError(
                f"Line {row.line} of {roster.table.sheet.name} gives {person.name} the id of "
                f"{owners[person.keys[0]].name}; fix it, or download the sheet again."
            )
    uses = Counter(key for person in owners.values() for key in person.keys)
    people = {
        row: replace(p, keys=(p.keys[0], *(key for key in p.keys[1:] if uses[key] == 1)))
        for row, p in roster.people.items()
    }
    return replace(roster, people=people)
