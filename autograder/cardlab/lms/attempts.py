"""Files one student's attempts: the newest in submitted/, the others in attempts/."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from cardlab import files
from cardlab.bookkeeping import LATE, REFUSED, TIMESTAMP
from cardlab.course import Course
from cardlab.gradebook.lateness import read_timestamp
from cardlab.text import decode

LABEL = ".attempt.json"  # It moves with its folder, so a crash cannot part the two.

Outcome = Literal["new", "replaced", "unchanged", "older"]


@dataclass(frozen=True)
class Attempt:
    digest: str = ""
    key: str = ""  # the sender's id in the LMS
    prefix: str = ""  # what the LMS put before their file names
    time: datetime | None = None
    zone: str = ""  # the course's, when the time was read
    serial: int | None = None  # Canvas's highest attachment id
    downloaded: str = ""  # the date of the newest file in the download
    late: bool = False
    refusal: str = ""
    file: str = ""  # the one that `prefix` stood before

    def is_older_than(self, other: "Attempt") -> bool:
        """By the best evidence that both have."""
        for field in ("time", "serial", "downloaded"):
            ours, theirs = getattr(self, field), getattr(other, field)
            if ours and theirs and ours != theirs:
                return bool(ours < theirs)
        return False


LABELS = TypeAdapter(Attempt)


def label(folder: Path) -> Attempt:
    """What is known of the hand-in in a folder, which collect may not have filed."""
    with suppress(OSError, ValueError):
        return LABELS.validate_json((folder / LABEL).read_bytes())
    with suppress(OSError):
        return Attempt(time=read_timestamp(decode((folder / TIMESTAMP).read_bytes())))
    return Attempt()


class Shelf:
    """All that one student has handed in for one lab."""

    def __init__(self, course: Course, student: str, lab: str) -> None:
        self.current = course.folder("submitted", student, lab)
        self.store = course.folder("attempts", student, lab)

    def labels(self) -> list[Attempt]:
        return [label(folder) for folder in (self.current, *self.store.glob("[0-9]*"))]

    def earlier(self) -> list[Path]:
        """The folders of the attempts that do not count, the newest first."""
        labels = {folder: label(folder) for folder in self.store.glob("[0-9]*")}

        def recency(folder: Path) -> tuple[int, int, str]:
            older = sum(other.is_older_than(labels[folder]) for other in labels.values())
            return older, len(folder.name), folder.name

        return sorted(labels, key=recency, reverse=True)

    def set_time(self, time: datetime) -> None:
        late = (self.current / LATE).exists()
        _mark(self.current, replace(label(self.current), time=time, late=late))

    def add(self, attempt: Attempt, content: dict[str, bytes]) -> Outcome:
        if not self.current.exists():
            self._write(self.current, attempt, content)
            return "new"
        current, *earlier = self.labels()
        if attempt.digest == current.digest:
            # The same work may come with its time at last, or with its late mark lifted.
            news = current
            if attempt.time and (not current.time or attempt.zone != current.zone):
                news = replace(news, time=attempt.time, zone=attempt.zone)
            if attempt.late != current.late and attempt.downloaded >= current.downloaded:
                news = replace(news, late=attempt.late, downloaded=attempt.downloaded)
            if news != current:
                _mark(self.current, news)
            return "unchanged"
        seen = any(attempt.digest == other.digest for other in earlier)
        # Where a hand-in was refused, the same attempt gets in once the limit is raised.
        retried = current.refusal and not attempt.refusal and not current.is_older_than(attempt)
        if attempt.is_older_than(current) or (seen and not retried):
            self.keep(attempt, content)
            return "older"
        self._write(self.current, attempt, content)
        return "replaced"

    def keep(self, attempt: Attempt, content: dict[str, bytes]) -> None:
        """Store an attempt that does not count."""
        if all(attempt.digest != other.digest for other in self.labels()):
            self._write(self._next(), attempt, content)

    def _next(self) -> Path:
        return next(path for n in count(1) if not (path := self.store / str(n)).exists())

    def _write(self, folder: Path, attempt: Attempt, content: dict[str, bytes]) -> None:
        """Folders only ever move whole, and none is deleted."""
        draft = self.store / ".draft"
        shutil.rmtree(draft, ignore_errors=True)
        for name, data in content.items():
            files.write(draft / name, data)
        _mark(draft, attempt)
        if folder.exists():
            folder.rename(self._next())
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(folder)
        with suppress(OSError):
            self.store.rmdir()
            self.store.parent.rmdir()


def _mark(folder: Path, attempt: Attempt) -> None:
    if attempt.time:
        files.write(folder / TIMESTAMP, f"{attempt.time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC")
    if attempt.late:
        files.write(folder / LATE, "The LMS marked this hand-in as late.\n")
    else:
        (folder / LATE).unlink(missing_ok=True)
    if attempt.refusal:
        files.write(folder / REFUSED, attempt.refusal + "\n")
    files.write(folder / LABEL, LABELS.dump_json(attempt, indent=1))
