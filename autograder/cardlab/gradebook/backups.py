"""Keeps copies of gradebook.db, which alone holds the manual marks, and notices a loss."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from uuid import uuid4

from cardlab import terminal
from cardlab.course import Course
from cardlab.errors import CardlabError

LATEST = "backups/gradebook.db"
EARLIER = 5  # how many are kept beside the latest


@dataclass(frozen=True)
class Marks:
    """A new backup is made only when one of these has changed."""

    given: dict[str, tuple[object, ...]] = field(default_factory=dict)  # by the row's id
    submissions: int = 0
    changes: int = 0  # our own, in the history of marks


def _marks(db: sqlite3.Connection) -> Marks:
    query = """SELECT id, manual_score, extra_credit FROM grade
        WHERE manual_score IS NOT NULL OR extra_credit
        UNION ALL SELECT id, manual_comment, NULL FROM comment WHERE manual_comment > ''"""
    (submissions,) = db.execute("SELECT count(*) FROM submitted_assignment").fetchone()
    (changes,) = db.execute("SELECT count(batch) FROM cardlab_change").fetchone()
    return Marks({row[0]: row[1:] for row in db.execute(query)}, submissions, changes)


def _saved(course: Course) -> Marks:
    """What the latest backup holds: nothing, if it is missing or damaged."""
    address = f"{(course.root / LATEST).absolute().as_uri()}?mode=ro"
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(address, uri=True)) as db:
        return _marks(db)
    return Marks()


def check_absent(course: Course) -> None:
    """Refuse or warn before a missing or empty gradebook is replaced with a new one."""
    if saved := _saved(course).given:
        raise _vanished(course, "gradebook.db is missing or empty, and so has lost", len(saved))
    if any((course.root / "autograded").glob("*/*")):
        terminal.say(
            "gradebook.db is missing or empty, though work has been graded, so it is made anew. "
            "Any manual marks have vanished with it, and backups/ holds none; if you have a copy "
            "of your own, put that in its place.",
            "yellow",
            error=True,
        )


def check_and_renew(course: Course, db: sqlite3.Connection) -> None:
    """Refuse if rows with marks are gone, as when nbgrader has started a new gradebook."""
    saved, now = _saved(course), _marks(db)
    query = "SELECT 1 FROM grade WHERE id = ?1 UNION ALL SELECT 1 FROM comment WHERE id = ?1"
    missed = saved.given.keys() - now.given.keys()
    if lost := sum(not db.execute(query, [row]).fetchone() for row in missed):
        raise _vanished(course, "gradebook.db has lost", lost)
    if saved == now:
        return
    # Our own commands record each mark that they take back.
    unexplained = missed and now.changes <= saved.changes
    earlier = _copy(course, db)
    if unexplained:
        terminal.say(
            f"Some manual marks or comments ({len(missed)}) are gone from gradebook.db. If you did "
            f"not clear them, close Formgrader and copy backups/{earlier} over gradebook.db.",
            "yellow",
            error=True,
        )


def renew(course: Course, db: sqlite3.Connection) -> None:
    """Make a backup, if the marks have changed since the last."""
    if not (db.in_transaction or course.dry_run) and _saved(course) != _marks(db):
        _copy(course, db)


def _vanished(course: Course, cause: str, number: int) -> CardlabError:
    made = datetime.fromtimestamp((course.root / LATEST).stat().st_mtime)
    return CardlabError(
        f"Marks have vanished: {cause} manual marks or comments ({number}) that it had on "
        f"{made:%Y-%m-%d at %H:%M}. To get them back, close Formgrader and copy {LATEST} over "
        "gradebook.db. To go on without them, give that backup another name."
    )


def _copy(course: Course, db: sqlite3.Connection) -> str:
    """Returns the name under which the backup before this one is kept, if there was one."""
    latest, earlier = course.root / LATEST, ""
    latest.parent.mkdir(exist_ok=True)
    draft = latest.with_name(f".{uuid4().hex}.part")
    try:
        with closing(sqlite3.connect(draft)) as copy:
            db.backup(copy)
        with suppress(FileNotFoundError):
            made = datetime.fromtimestamp(latest.stat().st_mtime)
            earlier = latest.replace(latest.with_stem(f"gradebook-{made:%Y-%m-%d-%H%M%S-%f}")).name
        draft.replace(latest)
    finally:
        draft.unlink(missing_ok=True)
    for old in sorted(latest.parent.glob("gradebook-????-??-??-??????-??????.db"))[:-EARLIER]:
        old.unlink(missing_ok=True)
    return earlier
