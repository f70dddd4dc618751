"""Unpacks users' archives in memory, within limits."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from cardlab.settings import Limits

MB = 2**20


LONGEST_NAME = 255


IGNORED = ("__MACOSX", "__pycache__", "cardkit", "feedback", "venv")


class Refused(Exception):
    """The hand-in is past a limit, or points outside itself."""


class Unreadable(Exception):
    """A file is not what its name says."""


class Budget:
    """Counts one hand-in against the limits."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.entries = self.size = 0

    def spend(self, name: str, size: int) -> None:
        limits = self.limits
        self.entries += 1
        self.size += size
        if size > limits.hand_in_file_mb * MB:
            raise Refused(f"{name} is past the limit of {limits.hand_in_file_mb} MB for one file")
        if self.size > limits.hand_in_total_mb * MB:
            raise Refused(f"it unpacks to more than the limit of {limits.hand_in_total_mb} MB")
        if self.entries > limits.hand_in_entries:
            raise Refused(f"it has more than the limit of {limits.hand_in_entries} entries")
        if name.count("/") > limits.hand_in_depth:
            raise Refused(f"it nests folders or zips past the limit of {limits.hand_in_depth} deep")
        if any(len(os.fsencode(part)) > LONGEST_NAME for part in name.split("/")):
            raise Refused(f"a name in it is past the limit of {LONGEST_NAME} bytes")


def is_ignored(name: str) -> bool:
    return any(part.startswith(".") or part in IGNORED for part in name.split("/"))


def name_within(root: Path, path: Path) -> str:
    """The path from `root` on, as text that can be stored even if the file's name is not UTF-8."""
    return os.fsencode(path.relative_to(root).as_posix()).decode(errors="replace")


def unpack(data: bytes, budget: Budget, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    """A zip's files. Raises `Refused` past a limit, and `Unreadable` if it is damaged."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            wanted = []
            for entry in archive.infolist():
                path = PurePosixPath(entry.filename.replace("\\", "/"))
                outside = path.is_absolute() or ".." in path.parts or re.match(r"\w:", str(path))
                name = prefix + str(path)
                if outside or (stat.S_ISLNK(entry.external_attr >> 16) and not is_ignored(name)):
                    raise Refused(f"the zip entry {entry.filename} points outside the hand-in")
                if not is_ignored(name):
                    budget.spend(name, entry.file_size)
                    wanted += [] if entry.is_dir() else [(name, entry)]
            for name, entry in wanted:
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise Unreadable("is packed by a method other than deflate")  # no size cap
                with archive.open(entry) as file:
                    yield name, file.read(entry.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError, NotImplementedError):
        raise Unreadable("is a damaged zip") from None
    except RuntimeError:
        raise Unreadable("is a zip with a password") from None
