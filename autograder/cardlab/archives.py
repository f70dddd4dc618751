"""Unpacks users' archives in memory, within limits."""

import gzip
import io
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from cardlab.settings import Limits

MB = 2**20
LONGEST_NAME = 255
IGNORED = (
    "__MACOSX",
    "__pycache__",
    "cardkit",
    "earlier_hand_ins",
    "before_update",
    "feedback",
    "my_program",
    "venv",
)
ZIP, GZIP = b"PK\3\4", b"\x1f\x8b"
DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    RuntimeError,
    OSError,
    ValueError,
)


class Refused(Exception):
    """The hand-in is past a limit, or points outside itself."""


class Unreadable(Exception):
    """A file is damaged, or is not the kind of file that its name says."""


@dataclass(frozen=True)
class Member:
    """An entry of an archive or a folder, not yet read."""

    path: str  # a folder's ends with "/"
    size: int
    date: str  # when it was last changed, in ISO form
    flaw: str  # why it must not be opened, or ""
    open: Callable[[], IO[bytes]]


LINK = "is a link or a special file, so it points outside the hand-in"


class Budget:
    """Counts one hand-in against the limits."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.entries = self.size = self.inflated = 0

    def spend(self, name: str, size: int) -> None:
        limits = self.limits
        self.entries += 1
        self.size += size
        if size > limits.hand_in_file_mb * MB:
            raise Refused(f"{name} is past the limit of {limits.hand_in_file_mb} MB for one file")
        self._check_total(self.size)
        if self.entries > limits.hand_in_entries:
            raise Refused(f"it has more than the limit of {limits.hand_in_entries} entries")
        if name.count("/") > limits.hand_in_depth:
            raise Refused(f"it nests folders or zips past the limit of {limits.hand_in_depth} deep")
        if any(len(os.fsencode(part)) > LONGEST_NAME for part in name.split("/")):
            raise Refused(f"a name in it is past the limit of {LONGEST_NAME} bytes")

    def inflate(self, data: bytes) -> io.BytesIO:
        """A .tar.gz has to be unpacked whole before its files can be counted."""
        whole = io.BytesIO()
        with gzip.open(io.BytesIO(data)) as stream:
            while part := stream.read(MB):
                self.inflated += whole.write(part)
                self._check_total(self.inflated)
        whole.seek(0)
        return whole

    def _check_total(self, size: int) -> None:
        if size > (most := self.limits.hand_in_total_mb) * MB:
            raise Refused(f"it unpacks to more than the limit of {most} MB")


def is_ignored(name: str) -> bool:
    return any(part.startswith(".") or part in IGNORED for part in name.split("/"))


def is_archive(name: str, data: bytes) -> bool:
    """A zip or a tar. A second copy may be called "lab.tar (1).gz", and a zip "lab.ipynb"."""
    if name.lower().endswith(".ipynb"):
        return data.startswith(ZIP)
    return bool(re.search(r"(?i)\.(zip|tgz|tar|tar[^./]*\.gz)$", name))


def name_within(root: Path, path: Path) -> str:
    """The path from `root` on, as text that can be stored even if the file's name is not UTF-8."""
    return os.fsencode(path.relative_to(root).as_posix()).decode(errors="replace")


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def unpack(data: bytes, budget: Budget, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    """A zip's or tar's files. Raises `Refused` past a limit, and `Unreadable` if it is damaged."""
    is_tar = data.startswith(GZIP) or data.startswith(b"ustar", 257)
    try:
        source = budget.inflate(data) if data.startswith(GZIP) else io.BytesIO(data)
        members = _in_tar(source) if is_tar else in_zip(zipfile.ZipFile(source))
        named = ((str(PurePosixPath(member.path)), member) for member in members)
        for name, member in admit(named, budget, is_ignored, prefix):
            yield name, read_member(member)
    except DAMAGE:
        raise Unreadable(f"is a damaged {'tar' if is_tar else 'zip'}") from None


def admit(
    members: Iterable[tuple[str, Member]],
    budget: Budget,
    skip: Callable[[str], bool],
    prefix: str = "",
) -> list[tuple[str, Member]]:
    """The files among these named entries, once all are known to be safe and within the limits."""
    wanted = []
    for name, member in members:
        if ".." in name.split("/") or re.match(r"/|\w:/", name):
            raise Refused(f"{name} points outside the hand-in")
        if not skip(name):
            if member.flaw == LINK:
                raise Refused(f"{name or member.path} {LINK}")
            budget.spend(prefix + name, member.size)
            if name and not member.path.endswith("/"):
                wanted.append((prefix + name, member))
    return wanted


def read_member(member: Member) -> bytes:
    if member.flaw:
        raise Unreadable(member.flaw)
    with member.open() as stream:
        return stream.read(member.size)


def in_zip(archive: zipfile.ZipFile) -> Iterator[Member]:
    for info in archive.infolist():
        name, flaw = info.filename, ""
        if not info.flag_bits & 0x800:  # Many programs write UTF-8 without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if stat.S_ISLNK(info.external_attr >> 16):
            flaw = LINK
        elif info.flag_bits & 1:
            flaw = "is a zip with a password"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            flaw = "is packed by a method other than deflate"  # which could unpack without limit
        date = "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*info.date_time)
        yield Member(tidy(name), info.file_size, date, flaw, partial(archive.open, info))


def _in_tar(source: IO[bytes]) -> Iterator[Member]:
    archive = tarfile.TarFile(fileobj=source, encoding="utf-8", errors="replace")
    for info in archive:
        path = tidy(info.name) + ("/" if info.isdir() else "")
        flaw = "" if info.isfile() or info.isdir() else LINK
        yield Member(path, info.size, "", flaw, partial(tarfile.ExFileObject, archive, info))
