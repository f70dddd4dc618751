"""The files in a zip or a folder, listed at once and read one student at a time."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from cardlab.archives import Budget, Refused, name_within
from cardlab.errors import CardlabError
from cardlab.settings import Limits

LINK = "is a link or a special file"
CLUTTER = ("__MACOSX", "__pycache__", "venv", "Thumbs.db", "desktop.ini")
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


@dataclass(frozen=True)
class Member:
    path: str  # a folder's ends with "/"
    size: int
    date: str  # when it was last changed, in ISO form
    flaw: str  # why it must not be opened, or ""
    open: Callable[[], IO[bytes]]


def is_clutter(path: str) -> bool:
    return any(part in CLUTTER or re.match(r"\.[^.]", part) for part in path.split("/"))


@contextmanager
def open_download(source: Path) -> Iterator[list[Member]]:
    if source.is_dir():
        yield list(_walk(source))
        return
    if not source.is_file():
        raise CardlabError(f"There is no zip or folder at {source}; check the path.")
    try:
        archive = zipfile.ZipFile(source)
    except DAMAGE:
        raise CardlabError(
            f"{source.name} is not a whole zip file; download the hand-ins again."
        ) from None
    with archive:
        yield [_zipped(archive, info) for info in archive.infolist()]


def _walk(root: Path) -> Iterator[Member]:
    def stop(error: OSError) -> None:
        raise CardlabError(f"{error.filename} cannot be read; mend its permissions.")

    for parent, folders, files in os.walk(root, onerror=stop):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        for path in (Path(parent, name) for name in [*folders, *sorted(files)]):
            about = path.lstat()
            name = _tidy(name_within(root, path))
            yield Member(
                name + "/" * path.is_dir(),
                about.st_size if stat.S_ISREG(about.st_mode) else 0,
                datetime.fromtimestamp(about.st_mtime).isoformat(),
                "" if stat.S_IFMT(about.st_mode) in (stat.S_IFREG, stat.S_IFDIR) else LINK,
                partial(_open, path),
            )


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    name = info.filename
    if not info.flag_bits & 0x800:  # Many programs write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    flaw = LINK if stat.S_ISLNK(info.external_attr >> 16) else ""
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        flaw = "is packed by a method other than deflate"  # which could unpack without limit
    return Member(
        _tidy(name),
        info.file_size,
        "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*info.date_time),
        flaw,
        partial(archive.open, info),
    )


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def read_within(limits: Limits, members: list[tuple[str, Member]]) -> list[tuple[str, bytes]]:
    """One hand-in's files, under the names given, or `Refused`. Zips are left to the grader."""
    budget, wanted = Budget(limits), []
    for name, member in members:
        if ".." in name.split("/") or re.match(r"/|[A-Za-z]:/", name):
            raise Refused(f"{name} points outside the hand-in")
        if not is_clutter(name):
            if member.flaw:
                raise Refused(f"{name or member.path} {member.flaw}")
            budget.spend(name, member.size)
            wanted += [(name, member)] if name and not name.endswith("/") else []
    files = []
    for name, member in wanted:
        try:
            with member.open() as stream:
                files.append((name, stream.read(member.size)))
        except DAMAGE:
            raise Refused(f"{name} is damaged, encrypted or unreadable in the download") from None
    return files
