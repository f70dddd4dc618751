"""Finds the class's names in text, and in files that an instructor has put in the course."""

import os
import re
import unicodedata
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from cardlab.archives import DAMAGE
from cardlab.text import decode_saved

MOST_BYTES = 5_000_000  # read of each file
# Downloads, exports and copies. Other kinds may be the instructor's own writing or programs.
RECORDS = re.compile(r"(?i).*\.(csv|tsv|txt|xlsx|ods|zip|html|db|log|bak)|course.*\.toml.*")


class Names:
    """Names and ids, in whichever order, case or punctuation a file has them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._keys: set[frozenset[str]] = set()
        self._parts: set[str] = set()
        for name in names:
            self._parts |= {word for word in re.findall(r"\w{3,}", name) if word.istitle()}
            self._parts |= set() if name.isdigit() else {name}
            match _words(name):
                case [word] if len(word) >= (5 if word.isdigit() else 3 if word.isascii() else 2):
                    self._keys.add(frozenset([word]))
                case [first, *_, last] as words:
                    joined = last + "".join(words[:-1])  # as in Canvas's file names
                    self._keys |= set(map(frozenset, ([first, last], words[-2:], [joined])))

    def found_in(self, text: str) -> bool:
        words = _words(text)
        return not self._keys.isdisjoint(map(frozenset, (*zip(words), *pairwise(words))))

    def hinted_in(self, text: str) -> bool:
        """A first or last name will do, as in a short note."""
        return self.found_in(text) or not self._parts.isdisjoint(re.findall(r"\w+", text))


def _words(text: str) -> list[str]:
    """Without accents, which an LMS may drop and a Mac stores apart from their letters."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.findall(r"[^\W_]+", plain.casefold())


def strays(root: Path, names: Names, passed_over: Collection[str]) -> Iterator[tuple[str, bool]]:
    """The files and folders that name a student, and whether each is a record of the class."""
    for folder, folders, files in os.walk(root):
        entered = []
        for name in sorted([*folders, *files]):
            path = Path(folder, name)
            place = path.relative_to(root).as_posix()
            if place in passed_over or path.is_symlink() or _is_apart(path):
                continue
            if path.is_dir():
                # Each command that fills a folder with students' work leaves such a mark in it.
                if names.found_in(name) or any(path.glob(".cardlab-*")):
                    yield place, True
                else:
                    entered.append(name)
            elif names.found_in(name):
                yield place, True
            elif path.is_file() and names.found_in(_text(path)):
                yield place, bool(RECORDS.fullmatch(name))
        folders[:] = entered


def _is_apart(path: Path) -> bool:
    """Whether to skip it: a tool's file, a Python environment, another course or our site."""
    if path.name.startswith("."):
        return path.name != ".ipynb_checkpoints"
    signs = ("pyvenv.cfg", "conda-meta", "course.toml", ".nojekyll")
    return path.name == "__pycache__" or any(os.path.exists(path / sign) for sign in signs)


def _text(path: Path) -> str:
    """What can be read of a file: a zip's names and a workbook's cells too, but no picture."""
    with suppress(OSError, *DAMAGE):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                parts = archive.namelist()
                sheets = r"xl/(sharedStrings|worksheets/sheet1)\.xml|content\.xml"
                for name in [name for name in parts if re.fullmatch(sheets, name)]:
                    with archive.open(name) as sheet:
                        xml = sheet.read(MOST_BYTES).decode(errors="replace")
                    parts.append(re.sub("<[^<>]*>", " ", xml))
                return "\n".join(parts)
        with path.open("rb") as file:
            data = file.read(MOST_BYTES)
        if path.suffix == ".db":
            return data.decode(errors="replace")
        return "" if "\0" in (text := decode_saved(data)[0]) else text
    return ""
