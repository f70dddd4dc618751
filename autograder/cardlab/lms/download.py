"""The files in a zip or a folder, listed at once and read one student at a time."""

import os
import re
import stat
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from cardlab import archives
from cardlab.archives import DAMAGE, LINK, Budget, Member, Refused, Unreadable
from cardlab.errors import CardlabError
from cardlab.settings import Limits

CLUTTER = ("__MACOSX", "__pycache__", "venv", "Thumbs.db", "desktop.ini")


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
        yield list(archives.in_zip(archive))


def _walk(root: Path) -> Iterator[Member]:
    def stop(error: OSError) -> None:
        raise CardlabError(f"{error.filename} cannot be read; fix its permissions.")

    for parent, folders, files in os.walk(root, onerror=stop):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        for path in (Path(parent, name) for name in [*folders, *sorted(files)]):
            about = path.lstat()
            name = archives.tidy(archives.name_within(root, path))
            yield Member(
                f"{name}/" if path.is_dir() else name,
                about.st_size if stat.S_ISREG(about.st_mode) else 0,
                datetime.fromtimestamp(about.st_mtime).isoformat(),
                "" if stat.S_IFMT(about.st_mode) in (stat.S_IFREG, stat.S_IFDIR) else LINK,
                partial(_open, path),
            )


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def read_within(limits: Limits, members: list[tuple[str, Member]]) -> list[tuple[str, bytes]]:
    """One hand-in's files, under the names given, or `Refused`. Zips are left to the grader."""
    files = []
    for name, member in archives.admit(members, Budget(limits), is_clutter):
        try:
            files.append((name, archives.read_member(member)))
        except Unreadable as flaw:
            raise Refused(f"{name} {flaw}") from None
        except DAMAGE:
            raise Refused(f"{name} is damaged or unreadable in the download") from None
    return files
