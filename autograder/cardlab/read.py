"""Reads a hand-in's files, within limits. Nothing is unpacked to disk, and nothing is run."""

import io
import json
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from cardkit.answers import Cell, dig
from cardlab.files import digest
from cardlab.settings import Limits
from cardlab.text import decode, printable

MB = 2**20
MOST_CELLS = 5000
LONGEST_NAME = 255
IGNORED = ("__MACOSX", "__pycache__", "cardkit", "feedback", "venv")
# Written by nbgrader's exchange or by `cardlab collect`, not by the student.
BOOKKEEPING = ("timestamp.txt", "submission_secret.txt", "late.txt", "refused.txt")
TIMESTAMP, SECRET, LATE, REFUSED = BOOKKEEPING


class Refused(Exception):
    """The hand-in is past a limit, or points outside itself."""


class Unreadable(Exception):
    """A file is not what its name says."""


@dataclass(frozen=True)
class Notebook:
    file: str
    cells: tuple[Cell, ...]
    lab: str  # the lab that it was released for, if it says


@dataclass(frozen=True)
class HandIn:
    fingerprint: str
    notebooks: tuple[Notebook, ...] = ()
    unreadable: dict[str, str] = field(default_factory=dict)  # file: cause
    files: dict[str, bytes] = field(default_factory=dict)  # all that is not a notebook
    refusal: str = ""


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


def read_folder(folder: Path, limits: Limits | None = None) -> HandIn:
    budget = Budget(limits or Limits())
    try:
        if folder.is_symlink():
            raise Refused("its folder is a link, which may point anywhere")
        if (mark := folder / REFUSED).is_file() and not mark.is_symlink():
            with mark.open("rb") as file:
                raise Refused(decode(file.read(1000)).strip() or f"it holds a {REFUSED}")
        return _sorted_out(dict(_walk(folder, folder, budget)), budget)
    except Refused as refusal:
        cause = str(refusal)
    except OSError as error:
        cause = f"{Path(error.filename or folder).name} cannot be read ({error.strerror})"
    return HandIn(digest([cause]), refusal=printable(cause))


def from_files(files: Mapping[str, bytes]) -> HandIn:
    return _sorted_out(files, Budget(Limits()))


def _ignored(name: str) -> bool:
    return any(part.startswith(".") or part in IGNORED for part in name.split("/"))


def name_within(root: Path, path: Path) -> str:
    """The path from `root` on, as text that can be stored even if the file's name is not UTF-8."""
    return os.fsencode(path.relative_to(root).as_posix()).decode(errors="replace")


def _walk(root: Path, folder: Path, budget: Budget) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.iterdir()):
        name = name_within(root, path)
        if _ignored(name) or name in BOOKKEEPING:
            continue
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root.resolve()):
            raise Refused(f"{name} is a link that points outside the hand-in")
        budget.spend(name, path.stat().st_size if path.is_file() else 0)
        if path.is_file():
            yield name, path.read_bytes()
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(root, path, budget)


def unpack(data: bytes, budget: Budget, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    """A zip's files. Raises `Refused` past a limit, and `Unreadable` if it is damaged."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            wanted = []
            for entry in archive.infolist():
                path = PurePosixPath(entry.filename.replace("\\", "/"))
                outside = path.is_absolute() or ".." in path.parts or re.match(r"\w:", str(path))
                name = prefix + str(path)
                if outside or (stat.S_ISLNK(entry.external_attr >> 16) and not _ignored(name)):
                    raise Refused(f"the zip entry {entry.filename} points outside the hand-in")
                if not _ignored(name):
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


def _sorted_out(files: Mapping[str, bytes], budget: Budget) -> HandIn:
    notebooks, unreadable, others = [], {}, {}
    pending = list(files.items())
    for name, data in pending:
        suffix = PurePosixPath(name).suffix.lower()
        try:
            if suffix == ".zip" or (suffix == ".ipynb" and data.startswith(b"PK\x03\x04")):
                pending += list(unpack(data, budget, f"{name}/"))
            elif suffix == ".ipynb" or (b'"nbformat"' in data and b'"cell_type"' in data):
                notebooks.append(_notebook(name, data))
            else:
                others[name] = data
        except Unreadable as cause:
            unreadable[name] = str(cause)
    fingerprint = digest(part for item in sorted(files.items()) for part in item)
    return HandIn(fingerprint, tuple(notebooks), unreadable, others)


def _notebook(name: str, data: bytes) -> Notebook:
    text = decode(data).strip().removesuffix("\x1a")
    try:
        content = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise Unreadable(_why_not_json(text)) from None
    cells = dig(content, "cells")
    if cells is None and isinstance(sheets := dig(content, "worksheets"), list) and sheets:
        cells = dig(sheets[0], "cells")  # format 3
    if not isinstance(cells, list):
        raise Unreadable("is JSON, but not a notebook")
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"has more than the limit of {MOST_CELLS} cells")
    found = tuple(Cell.from_json(cell) for cell in cells if isinstance(cell, dict))
    return Notebook(name, found, printable(str(dig(content, "metadata", "cardlab", "lab") or "")))


def _why_not_json(text: str) -> str:
    if not text.strip("\0"):
        return "is empty"
    if re.search(r"^(<{7}|>{7}) ", text, re.MULTILINE):
        return "has merge-conflict markers in it"
    if text.startswith("<"):
        return "is a web page (HTML), not a notebook"
    if text.startswith("%PDF"):
        return "is a PDF, not a notebook"
    if text.startswith("{"):
        return "is damaged: its JSON is truncated or has been edited by hand"
    if re.search(r"^(class |def |import |# In\[|# %%|#!)", text, re.MULTILINE):
        return "is a Python script (a .py export), not a notebook"
    return "is not a notebook"


def bookkeeping(folder: Path) -> dict[str, bytes]:
    """The small files that say when and how a hand-in came."""
    found = {}
    for name in BOOKKEEPING:
        with suppress(OSError):
            if (folder / name).is_file() and not (
                (folder / name).is_symlink() or folder.is_symlink()
            ):
                with open(folder / name, "rb") as file:
                    found[name] = file.read(1000)
    return found
