"""What a new term keeps of course.toml and the gradebook: all but the students, at later dates."""

import re
import sqlite3
import tomllib
from contextlib import closing, suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import tomlkit
from tomlkit.items import InlineTable

from cardlab.errors import CardlabError
from cardlab.settings import PERSONAL
from cardlab.terms.names import Names

When = TypeVar("When", date, datetime)
# Any other table is emptied, so one that is added later cannot leak a name.
LASTING_TABLES = {
    *("alembic_version", "course", "assignment", "notebook", "source_cell", "base_cell"),
    *("grade_cells", "solution_cells", "task_cells"),
    *("cardlab_version", "cardlab_lab", "cardlab_rubric"),
}


def shifted(when: When, days: int, zone: ZoneInfo) -> When:
    """So many days later, at the same time on the course's clocks."""
    try:
        if not (isinstance(when, datetime) and when.tzinfo):
            return when + timedelta(days)
        local = when.astimezone(zone)
        later = local + timedelta(days)
        return later if local.utcoffset() == when.utcoffset() else later.astimezone(when.tzinfo)
    except OverflowError:
        raise CardlabError(f"The due date {when} cannot move that far; remove it.") from None


def next_settings(text: str, days: int, zone: ZoneInfo, names: Names) -> str:
    """course.toml for the next term. Its layout stays, and each comment that names no student."""
    document: Any = tomlkit.parse(text)
    for lab, old in tomllib.loads(text).get("labs", {}).items():
        for key in PERSONAL.intersection(old):
            if isinstance(document["labs"][lab][key], InlineTable):
                del document["labs"][lab][key]
            else:  # A table's heading stays, since the comments below it may be about what follows.
                for student in old[key]:
                    del document["labs"][lab][key][student]
        if due := old.get("due"):
            document["labs"][lab]["due"] = tomlkit.value(str(shifted(due, days, zone)))
    return _without_notes(document.as_string(), names)


def _without_notes(text: str, names: Names) -> str:
    settings, lines = tomllib.loads(text), text.splitlines(keepends=True)
    for index, line in enumerate(lines):
        for sign in re.finditer(r"[ \t]*#", line):
            if names.hinted_in(line[sign.end() :]):
                rest = line[: sign.start()] and f"{line[: sign.start()]}\n"
                with suppress(tomllib.TOMLDecodeError):  # the # was within a string
                    if (
                        tomllib.loads("".join([*lines[:index], rest, *lines[index + 1 :]]))
                        == settings
                    ):
                        lines[index] = rest
                        break
    return "".join(lines)


def write_next_gradebook(db: sqlite3.Connection, path: Path, days: int, zone: ZoneInfo) -> None:
    """A gradebook with the labs and their rubrics, in a new file that never held a student."""
    with closing(sqlite3.connect(":memory:")) as new:
        db.backup(new)
        with new:
            query = "SELECT name FROM sqlite_master WHERE type = 'table'"
            for table in {name for (name,) in new.execute(query)} - LASTING_TABLES:
                new.execute(f'DELETE FROM "{table}"')
            for lab, due in due_dates(new).items():
                stored = f"{shifted(due, days, zone).astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}"
                new.execute("UPDATE assignment SET duedate = ? WHERE name = ?", [stored, lab])
        new.execute("VACUUM INTO ?", [str(path)])


def due_dates(db: sqlite3.Connection) -> dict[str, datetime]:
    """Those that were set in nbgrader."""
    rows = db.execute("SELECT name, duedate FROM assignment WHERE duedate > ''")
    return {lab: datetime.fromisoformat(due).replace(tzinfo=UTC) for lab, due in rows}
