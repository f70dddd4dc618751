"""The small files that nbgrader's exchange or `cardlab collect` puts beside a hand-in."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter

from cardlab import files
from cardlab.course import Course
from cardlab.errors import CardlabError

BOOKKEEPING = ("timestamp.txt", "submission_secret.txt", "late.txt", "refused.txt")
TIMESTAMP, SECRET, LATE, REFUSED = BOOKKEEPING


def bookkeeping(folder: Path) -> dict[str, bytes]:
    """The small files that say when and how a hand-in came."""
    found = {}
    for name in BOOKKEEPING:
        with suppress(OSError):
            path = folder / name
            if path.is_file() and not (path.is_symlink() or folder.is_symlink()):
                with path.open("rb") as file:
                    found[name] = file.read(1000)
    return found


@dataclass(frozen=True)
class Listed:
    """What the LMS's worksheet says about a hand-in, apart from when it was handed in."""

    due: datetime | None = None  # this student's own due date
    draft: bool = False
    untimed: str = ""  # why there is no time
    undated: str = ""  # why the student's own due date is not known
    handed_in: bool = False  # the LMS says so, although the download had no files
    # The earliest and latest that the class's due date can be, judging by the LMS's times.
    class_due: tuple[datetime, datetime] | None = None


LISTED = TypeAdapter(Listed)


def _listed_file(course: Course, lab: str, student: str) -> Path:
    """It is kept out of submitted/, where a student could forge one through the exchange."""
    return course.folder("attempts", student, lab) / "listed.json"


def stored_listed(course: Course, lab: str, student: str) -> Listed:
    path = _listed_file(course, lab, student)
    try:
        return LISTED.validate_json(path.read_bytes()) if path.exists() else Listed()
    except ValueError:
        raise CardlabError(f"{path} is damaged; delete it, and collect {lab} again.") from None


def store_listed(course: Course, lab: str, student: str, listed: Listed) -> None:
    if (path := _listed_file(course, lab, student)).exists() or listed != Listed():
        files.write(path, LISTED.dump_json(listed, indent=1))
