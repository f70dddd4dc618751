"""Reads a hand-in's files, within limits. Nothing is unpacked to disk, and nothing is run."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from cardkit.notebook.answers import Cell, dig
from cardkit.updating import merge, stamps
from cardlab.archives import (
    Budget,
    Refused,
    Unreadable,
    is_archive,
    is_ignored,
    name_within,
    unpack,
)
from cardlab.bookkeeping import BOOKKEEPING, REFUSED
from cardlab.course import Course
from cardlab.files import digest
from cardlab.grading.corrections import read_corrections
from cardlab.grading.pictures import pasted, with_pictures
from cardlab.model import HandIn, Notebook, Result
from cardlab.settings import Limits
from cardlab.text import decode, printable

MOST_CELLS = 5000


def read_hand_in(course: Course, lab: str, student: str, folder: Path | None = None) -> HandIn:
    """A student's folder, by default in submitted/, with any corrections that a marker has made."""
    limits = course.settings.for_lab(lab).limits
    hand_in = read_folder(folder or course.folder("submitted", student, lab), limits)
    return replace(hand_in, corrections=read_corrections(course, lab, student))


def read_pictures(course: Course, lab: str, result: Result) -> dict[str, str]:
    """The pictures that the result's answers show, by digest."""
    has_any = any(notebook.pictures for notebook in result.notebooks)
    return read_hand_in(course, lab, result.student).pictures if has_any else {}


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


def _walk(root: Path, folder: Path, budget: Budget) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.iterdir()):
        name = name_within(root, path)
        if is_ignored(name) or name in BOOKKEEPING:
            continue
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root.resolve()):
            raise Refused(f"{name} is a link that points outside the hand-in")
        budget.spend(name, path.stat().st_size if path.is_file() else 0)
        if path.is_file():
            yield name, path.read_bytes()
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(root, path, budget)


def _sorted_out(files: Mapping[str, bytes], budget: Budget) -> HandIn:
    notebooks, unreadable, others = [], {}, {}
    pending = list(files.items())
    for name, data in pending:
        suffix = PurePosixPath(name).suffix.lower()
        try:
            if is_archive(name, data):
                pending += list(unpack(data, budget, f"{name}/"))
            elif suffix == ".ipynb" or (b'"nbformat"' in data and b'"cell_type"' in data):
                notebooks.append(_notebook(name, data))
            else:
                others[name] = data
        except Unreadable as cause:
            unreadable[name] = str(cause)
    fingerprint = digest(part for item in sorted(files.items()) for part in item)
    hand_in = HandIn(fingerprint, tuple(n for n, _ in notebooks), unreadable, others)
    return with_pictures(hand_in, [attached for _, attached in notebooks])


def _notebook(name: str, data: bytes) -> tuple[Notebook, list[dict[str, str]]]:
    """The notebook, and the pictures that are pasted into each of its cells."""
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
    cells = [cell for cell in cells if isinstance(cell, dict)]
    lab = printable(str(dig(content, "metadata", "cardlab", "lab") or ""))
    version = printable(stamps.version(content)[: merge.DIGITS])
    given = merge.unpack(dig(content, "metadata", "cardlab", "cells"))
    notebook = Notebook(name, tuple(map(Cell.from_json, cells)), lab, {}, version, given)
    return notebook, list(map(pasted, cells))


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
