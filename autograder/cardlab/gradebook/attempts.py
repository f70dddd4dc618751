"""Files one student's attempts: the one that counts in submitted/, the others in attempts/."""

import shutil
from collections.abc import Iterable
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

LABEL = ".attempt.json"  # It is inside its folder, so a crash cannot separate the two.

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
    file: str = ""  # the file whose name had that prefix
    kept_over: tuple[str, ...] = ()  # digests of the attempts that the instructor rejected for it

    def was_kept_over(self, others: Iterable["Attempt"]) -> bool:
        return bool(self.kept_over) and all(other.digest in self.kept_over for other in others)

    @property
    def lacks_time(self) -> bool:
        """Whether it may be late without a sign of it. Canvas marks late work, but for quizzes."""
        unmarked = self.key.startswith(("moodle", "brightspace")) or "_question_" in self.prefix
        return unmarked and not self.time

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


def by_age(numbers: dict[Path, str]) -> list[Path]:
    """The folders, the oldest first. Their numbers decide where their labels cannot."""
    labels = {folder: label(folder) for folder in numbers}

    def recency(folder: Path) -> tuple[int, int, str]:
        older = sum(other.is_older_than(labels[folder]) for other in labels.values())
        return older, len(numbers[folder]), numbers[folder]

    return sorted(labels, key=recency)


class Shelf:
    """All that one student has handed in for one lab."""

    def __init__(self, course: Course, student: str, lab: str) -> None:
        self.current = course.folder("submitted", student, lab)
        self.store = course.folder("attempts", student, lab)

    @property
    def newest(self) -> Path:
        """The attempt that the LMS shows. It counts, unless the instructor chose another."""
        return self.folders()[-1] if label(self.current).kept_over else self.current

    def folders(self) -> list[Path]:
        """All attempts, the oldest first."""
        # If the instructor chose an earlier one, its place is the gap that it left in the numbers.
        names = {folder: folder.name for folder in self.store.glob("[0-9]*")}
        if label(self.current).kept_over:
            return by_age(names | {self.current: self._next().name})
        return by_age(names) + ([self.current] if self.current.exists() else [])

    def labels(self) -> list[Attempt]:
        """The newest first."""
        return [label(folder) for folder in reversed(self.folders())]

    def earlier(self) -> list[Path]:
        """The folders of the attempts that do not count, the newest first."""
        return [folder for folder in reversed(self.folders()) if folder != self.current]

    def set_time(self, time: datetime) -> None:
        folder = self.newest
        _mark(folder, replace(label(folder), time=time, late=(folder / LATE).exists()))

    def add(self, attempt: Attempt, content: dict[str, bytes]) -> Outcome:
        if not self.current.exists():
            self._write(self.current, attempt, content)
            return "new"
        for folder in (self.newest, self.current):
            if attempt.digest == label(folder).digest:
                _update(folder, attempt)
                return "unchanged"
        newest, *earlier = self.labels()
        seen = any(attempt.digest == other.digest for other in earlier)
        # Where a hand-in was refused, the same attempt gets in once the limit is raised.
        retried = newest.refusal and not attempt.refusal and not newest.is_older_than(attempt)
        if attempt.is_older_than(newest) or (seen and not retried):
            self.keep(attempt, content)
            return "older"
        self._write(self.current, attempt, content)
        return "replaced"

    def keep(self, attempt: Attempt, content: dict[str, bytes]) -> None:
        """Store an attempt that does not count."""
        if all(attempt.digest != other.digest for other in self.labels()):
            self._write(self._next(), attempt, content)

    def choose(self, folder: Path, over: Iterable[Attempt] = ()) -> None:
        """Let this attempt count, until one comes in that is newer than all."""
        kept = replace(label(folder), kept_over=tuple(other.digest for other in over))
        files.write(folder / LABEL, LABELS.dump_json(kept, indent=1))
        if folder != self.current:
            self._put(folder, self.current)

    def _next(self) -> Path:
        return next(path for n in count(1) if not (path := self.store / str(n)).exists())

    def _write(self, folder: Path, attempt: Attempt, content: dict[str, bytes]) -> None:
        draft = self.store / ".draft"
        shutil.rmtree(draft, ignore_errors=True)
        for name, data in content.items():
            files.write(draft / name, data)
        _mark(draft, attempt)
        self._put(draft, folder)

    def _put(self, source: Path, folder: Path) -> None:
        """Folders only ever move whole, and none is deleted."""
        if folder.exists():
            folder.rename(self._next())
        folder.parent.mkdir(parents=True, exist_ok=True)
        source.rename(folder)
        with suppress(OSError):
            self.store.rmdir()
            self.store.parent.rmdir()


def _update(folder: Path, attempt: Attempt) -> None:
    """A later download of the same work may add its time, or no longer mark it as late."""
    news = known = label(folder)
    if attempt.time and (not known.time or attempt.zone != known.zone):
        news = replace(news, time=attempt.time, zone=attempt.zone)
    if attempt.late != known.late and attempt.downloaded >= known.downloaded:
        news = replace(news, late=attempt.late, downloaded=attempt.downloaded)
    if news != known:
        _mark(folder, news)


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
