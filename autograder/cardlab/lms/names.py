"""Reads who handed in what, and when, from the file names in a download."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from os.path import commonprefix
from statistics import median_low

from cardlab.lms.dates import read_time
from cardlab.people import Person, account, folded, slug, unescaped, value

# The "Default group", of all who are in no group, has no id.
MOODLE = re.compile(r"([^/]*?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_?/|_)")
# The word before the time is "attempt", in the language of whoever downloads.
BLACKBOARD = re.compile(r"([^/]+?_[^/]+?)_[^_/\d]+_(\d{4}(?:-\d\d){5})(?:_|(?=\.txt$))")
BRIGHTSPACE = re.compile(
    r"(\d+)-(\d+) - ([^/]+?) - ((?:(?! - )[^/])*?(?<!\d)20\d\d[^/]*?)(?: - |/)"
)
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z0-9]{5})_(?:(\d+)_|(?=(text|link)\.html$))")
CANVAS_IDS = re.compile(
    r"(?=(_LATE|_late)?_(\d{1,20})_(?:(\d{1,20})_(?=.)|(?=(text|link)\.html$)))"
)
# In a quiz's uploads, the user's id is joined to their name, which never holds "_12_".
CANVAS_QUIZ = re.compile(r"((?:(?!_\d+_)[^/])*?_?)(?<!\d)(\d{1,30})_question_\d+_(\d{1,20})_")
RECEIPT = "receipt.txt"
DEEPEST = 100  # keeps the search for the real top folder within Python's recursion limit


@dataclass(frozen=True)
class Entry:
    """What one name in a download says."""

    sender: Person
    prefix: str  # the part that the LMS put before the student's own file name
    file: str  # "" for a folder
    time: datetime | None = None
    serial: int | None = None  # Canvas's attachment id, which grows with time
    late: bool = False


@dataclass(frozen=True)
class Clues:
    """What helps where a name can be read in two ways."""

    lab: str
    labs: Collection[str] = ()
    notebooks: Collection[str] = ()  # the lab's, without .ipynb
    keys: Collection[str] = ()  # of the people known so far
    receipts: Mapping[str, str] = field(default_factory=dict)  # Blackboard's user name: full name
    names: Mapping[str, str] = field(default_factory=dict)  # of the people known so far, by key


Entries = dict[str, Entry]


def moodle(paths: list[str], clues: Clues) -> Entries:
    entries = {}
    for path in paths:
        if found := MOODLE.match(path):
            name, number = unescaped(found[1]), found[2] or ""
            sender = Person((f"moodle:{clues.lab}:{number or 0}",), slug(name, number), name)
            entries[path] = Entry(sender, found[0], path[found.end() :])
    return _without_clashes(entries)


def _without_clashes(entries: Entries) -> Entries:
    """One id under several names is a misreading, which must not merge their work."""
    senders = {(entry.sender.keys[0], entry.sender.wanted_id) for entry in entries.values()}
    uses = Counter(key for key, _ in senders)
    return {path: entry for path, entry in entries.items() if uses[entry.sender.keys[0]] == 1}


def blackboard(paths: list[str], clues: Clues) -> Entries:
    matches = {path: found for path in paths if (found := BLACKBOARD.match(path))}
    stems = {found[1] for found in matches.values()}
    stems |= {value(key) for key in clues.keys if key.startswith(f"blackboard:{clues.lab}:")}

    # Both the assignment's title and the user name may hold underscores.
    def fit(title: str) -> tuple[int, bool, int]:
        users = [stem.removeprefix(title) for stem in stems]
        known = sum(user in clues.receipts or account(user) in clues.keys for user in users)
        return known, title == f"{clues.lab}_", len(title) if len(stems) > 1 else -len(title)

    shared = commonprefix(sorted(stems))
    title = max((shared[: cut.end()] for cut in re.finditer("_", shared)), key=fit, default="")
    entries = {}
    for path, found in matches.items():
        user = found[1].removeprefix(title) if title else found[1].partition("_")[2]
        keys = (f"blackboard:{clues.lab}:{found[1]}", account(user))
        time = read_time("{}-{}-{} {}:{}:{}".format(*found[2].split("-")))
        file = path[found.end() :] if found[0].endswith("_") else RECEIPT
        if time:
            sender = Person(keys, user, clues.receipts.get(user, ""))
            entries[path] = Entry(sender, found[0].removesuffix("_") + "_", file, time)
    return entries


def brightspace(paths: list[str], clues: Clues) -> Entries:
    matches = {path: found for path in paths if (found := BRIGHTSPACE.match(path))}
    # Either number may be the user's: it is the one that different names never share.
    numbers = {side: {found[side] for found in matches.values()} for side in (1, 2)}
    personal = [
        side
        for side in numbers
        if len({found[3] for found in matches.values()}) > 1
        and len({(found[side], found[3]) for found in matches.values()}) == len(numbers[side])
    ]
    side = min(personal, key=lambda side: len(numbers[side]), default=0)
    entries = {}
    for path, found in matches.items():
        name, pair = found[3], f"{found[1]}-{found[2]}"
        keys = [f"brightspace:{clues.lab}:{pair} {folded(name)}"]
        for place in numbers:
            key = f"brightspace:{place} {found[place]} {folded(name)}"
            if place == side or key in clues.keys:
                keys.append(key)
        login, name = _login_and_name(name, clues)
        keys += [account(login)] if login else []
        sender = Person(tuple(keys), login or slug(name, found[side or 1]), name)
        entries[path] = Entry(sender, found[0], path[found.end() :], read_time(found[4]))
    return entries


def _login_and_name(text: str, clues: Clues) -> tuple[str, str]:
    """Brightspace may put a user name or number first: "klark Kim Lark", "N0123 - Lu Martin"."""
    first, _, rest = text.partition(" ")
    name = rest.removeprefix("- ")
    # Unlike the "van" of a name, a user name is known or long, and a whole name follows it.
    likely = account(first) in clues.keys or (len(first) > 3 and name[:1].isupper())
    if name and (re.search(r"\d", first) or (first.islower() and likely and " " in rest)):
        return first, name
    return "", text


def canvas(paths: list[str], clues: Clues) -> Entries:
    def best(readings: list[Entry], usual: int | None) -> Entry:
        """Both a person's name and a file's may hold numbers that look like the two ids."""

        def fit(entry: Entry) -> tuple[float, ...]:
            key, serial = entry.sender.keys[0], entry.serial
            unusual = abs(math.log10(serial / usual)) if serial and usual else 0
            return (
                entry.late,
                key in clues.keys,
                -round(unusual),
                entry.file.startswith(tuple(clues.notebooks)),
                len(value(key)) > 2 and (serial is None or serial > 99),
            )

        return max(readings, key=fit)

    readings = {path: some for path in paths if (some := _canvas_readings(path, clues))}
    serials = [serial for some in readings.values() if (serial := best(some, None).serial)]
    usual = median_low(serials) if serials else None
    return _without_clashes({path: best(some, usual) for path, some in readings.items()})


def _canvas_readings(path: str, clues: Clues) -> list[Entry]:
    if found := CANVAS_QUIZ.match(path):
        name, user = found[1], found[2]
        for cut in range(1, len(user)):  # The name may end in a number too.
            if user[:cut] in re.findall(r"\d+", clues.names.get(f"canvas:{user[cut:]}", "")):
                name, user = name + user[:cut], user[cut:]
                break
        sender = Person((f"canvas:{user}",), slug(name, user))
        return [Entry(sender, found[0], path[found.end() :], None, int(found[3]))]
    if found := CANVAS_ANONYMOUS.match(path):
        late, code, serial, _ = found.groups()
        sender = Person((f"canvas-anonymous:{clues.lab}:{code}",), f"anon_{code}")
        number = int(serial) if serial else None
        return [Entry(sender, found[0], path[found.end() :], None, number, bool(late))]
    readings = []
    for found in CANVAS_IDS.finditer(path):
        late, user, serial, _ = found.groups()
        name, end = path[: found.start()], found.end(3 if serial else 2) + 1
        if "/" not in name:
            sender = Person((f"canvas:{user}",), slug(name, user))
            number = int(serial) if serial else None
            readings.append(Entry(sender, path[:end], path[end:], None, number, bool(late)))
    return readings


def is_another_name(prefix: str, name: str) -> bool:
    """Whether Canvas put another name before this person's file, as it does for a group's."""
    found = CANVAS_IDS.search(f"{prefix}text.html")
    if not (found and folded(name)) or CANVAS_QUIZ.match(prefix):
        return False
    rest = folded(prefix[: found.start()].replace("_", ""))
    for word in sorted(folded(name).split(), key=len, reverse=True):
        rest = rest.replace(word, "", 1)
    return bool(rest)


def plain(paths: list[str], clues: Clues) -> Entries:
    """A folder for each student, with or without a folder for each lab inside it."""
    entries = {}
    for path in paths:
        folder, slash, file = path.partition("/")
        inner = file.partition("/")[0] if "/" in file else ""
        if slash and folder.strip(".") and (inner == clues.lab or inner not in clues.labs):
            sender = Person((f"folder:{clues.lab}:{folder.replace(':', '_')}",), folder, folder)
            entries[path] = Entry(sender, f"{folder}/", file.removeprefix(f"{clues.lab}/"))
    # One who has folders only for other labs handed in nothing for this one.
    others = {path.partition("/")[0] + "/" for path in paths if "/" in path and path not in entries}
    return {path: entry for path, entry in entries.items() if path not in others}


FORMATS: dict[str, Callable[[list[str], Clues], Entries]] = {
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Brightspace": brightspace,
    "Canvas": canvas,
}
PLAIN = "a folder per student"


def recognise(paths: list[str], clues: Clues) -> tuple[str, Entries]:
    """The kind of download, and the paths that can be placed. A folder's path ends with "/"."""
    readings = {kind: read(paths, clues) for kind, read in FORMATS.items()}
    kind = max(readings, key=lambda kind: len(readings[kind]))
    folders = _senders(plain([path for path in paths if path not in readings[kind]], clues))
    if len(readings[kind]) >= max(1, len(folders)):
        return kind, readings[kind]
    wrapped = _unwrapped(folders.pop(), paths, clues) if len(folders) == 1 else None
    return wrapped or (PLAIN, plain(paths, clues))


def _unwrapped(folder: str, paths: list[str], clues: Clues) -> tuple[str, Entries] | None:
    """What is inside the only folder, unless that folder is one student's."""
    inside = [p.removeprefix(f"{folder}/") for p in paths if p.startswith(f"{folder}/")]
    if account(folder) in clues.keys or any(path.count("/") > DEEPEST for path in inside):
        return None
    kind, entries = recognise(list(filter(None, inside)), clues)
    if kind == PLAIN and folder != "submitted":
        students = _senders(entries)
        loose = any(path.lower().endswith(".ipynb") for path in inside if "/" not in path)
        known = any(account(student) in clues.keys for student in students)
        if loose or clues.lab in students or (len(students) < 2 and not known):
            return None
    return kind, {f"{folder}/{path}": entry for path, entry in entries.items()}


def _senders(entries: Entries) -> set[str]:
    return {entry.sender.wanted_id for entry in entries.values()}
