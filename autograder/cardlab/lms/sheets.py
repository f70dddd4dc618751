"""A CSV or .xlsx file, which can be written back as CSV with its untouched cells as they were."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from cardlab.archives import MB, ZIP
from cardlab.errors import CardlabError
from cardlab.text import decode_saved

SEPARATORS = ",;\t|"
LARGEST_WORKBOOK_MB = 100  # unpacked


@dataclass(frozen=True)
class Field:
    text: str  # without quotes and outer space
    start: int = 0
    end: int = 0


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[Field, ...]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column].text if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    name: str
    text: str
    encoding: str
    separator: str
    rows: tuple[Row, ...]  # those that are not empty
    byte_order_mark: bytes = b""
    assumed: bool = False  # whether the encoding is a guess

    @property
    def notes(self) -> list[str]:
        """What the user should check, if the encoding is a guess."""
        if not self.assumed:
            return []
        words = dict.fromkeys(word for word in self.text.split() if not word.isascii())
        cut = (re.split(f'["{self.separator}]', word) for word in words)
        samples = [part[:30] for parts in cut for part in parts if not part.isascii()][-3:]
        return [
            f"{self.name} is not UTF-8, so it was read as {self.encoding}, which gives "
            f"{', '.join(samples)}. If that is misspelt, run the command again with the right "
            "encoding, such as --encoding cp1250, or save the sheet as .xlsx."
        ]

    def filled(self, values: dict[tuple[Row, int], str]) -> bytes:
        """The file with these cells replaced."""
        edits = []
        for (row, column), new in values.items():
            cell = row.cells[min(column, len(row.cells) - 1)]
            if re.search(f'["\r\n{self.separator}]', new) or self.text.startswith('"', cell.start):
                new = '"' + new.replace('"', '""') + '"'
            lacking = column + 1 - len(row.cells)
            start = cell.end if lacking > 0 else cell.start
            edits.append((start, cell.end, self.separator * lacking + new))
        parts, done = [], 0
        for start, end, new in sorted(edits):
            parts += [self.text[done:start], new]
            done = end
        return self.byte_order_mark + "".join([*parts, self.text[done:]]).encode(self.encoding)


def plain(header: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", header).casefold()))


@dataclass(frozen=True)
class Table:
    """A sheet from its header down."""

    sheet: Sheet
    header: Row
    body: tuple[Row, ...]

    @property
    def columns(self) -> range:
        return range(len(self.header.cells))

    def column(self, *names: str) -> int | None:
        return next(
            (c for name in names for c in self.columns if plain(self.header[c]) == name), None
        )

    def mostly(self, pattern: re.Pattern[str], column: int) -> bool:
        cells = [row[column] for row in self.body if row[column]]
        return sum(bool(pattern.fullmatch(cell)) for cell in cells) * 2 > len(cells)


def tables(sheet: Sheet) -> list[Table]:
    """The sheet under each row that may be its header, since a title may stand above that."""
    return [Table(sheet, row, sheet.rows[i + 1 :]) for i, row in enumerate(sheet.rows[:10])]


def read_sheet(path: Path, encoding: str | None = None) -> Sheet:
    """`encoding` counts only for a CSV file that is not Unicode."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CardlabError(f"{path} cannot be read ({error.strerror}); name a CSV file.") from None
    if data.startswith(ZIP):
        text = _workbook_as_csv(path.name, data)
        return Sheet(path.name, text, "utf-8", ",", _rows(path.name, text, ","))
    named = encoding and _codec(encoding)
    text, encoding = decode_saved(data, named or "cp1252")
    is_unicode = encoding.startswith("utf")
    if "\0" in text:
        raise _no_sheet(path.name)
    if named and not is_unicode and _codec(encoding) != named:
        raise CardlabError(f"{path.name} is not in {named}; name another --encoding.")

    def width(separator: str) -> int:
        """How many lines this separator splits, then how often: commas also stand in names."""
        counts = [line.count(separator) for line in unquoted.splitlines()[:10]]
        return max((n * counts.count(n) ** 2 for n in counts), default=0)

    unquoted = re.sub(r'"[^"]*"', "", text)
    separator = max(SEPARATORS, key=width)
    mark = data.removesuffix(text.encode(encoding)) if is_unicode else b""
    rows = _rows(path.name, text, separator)
    if re.match(r"sep=.[\r\n]", text):  # Excel's way to name the separator
        rows = rows[1:]
    return Sheet(path.name, text, encoding, separator, rows, mark, not (is_unicode or named))


def _codec(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise CardlabError(f"{name!r} is no encoding; try --encoding cp1250.") from None
    return codecs.lookup(name).name


def _no_sheet(name: str) -> CardlabError:
    return CardlabError(f"{name} is not a CSV file, nor a whole .xlsx; save the sheet as either.")


def _workbook_as_csv(name: str, data: bytes) -> str:
    """Its one table. Every LMS imports CSV, so a filled-in template becomes one."""
    from openpyxl import load_workbook

    try:
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > LARGEST_WORKBOOK_MB * MB:
            raise CardlabError(f"{name} holds over {LARGEST_WORKBOOK_MB} MB; save it as CSV.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            tabs = {t.title: _cells(t) for t in book.worksheets if t.sheet_state == "visible"}
    except CardlabError:
        raise
    except Exception:  # A damaged workbook raises whatever its zip or XML reader does.
        raise _no_sheet(name) from None
    tables = [title for title, rows in tabs.items() if any(len(row) > 1 for row in rows)]
    if len(tables) > 1:
        raise CardlabError(f"{name} has several tables ({', '.join(tables)}); save one as CSV.")
    rows = tabs[tables[0]] if tables else max(tabs.values(), key=len, default=[])
    columns = range(max((max(row) + 1 for row in rows if row), default=0))
    lines = ([row.get(c, "") for c in columns] if row else [] for row in rows)
    return as_csv(lines, "utf-8").decode()


def _cells(tab: Any) -> list[dict[int, str]]:
    tab.reset_dimensions()  # Some programs state a wrong size.
    return [{n: _shown(c) for n, c in enumerate(row) if c.value is not None} for row in tab.rows]


def _shown(cell: Any) -> str:
    if isinstance(cell.value, float):
        return re.sub(r"\.\d{3}$", r"\g<0>0", f"{cell.value:.15g}")  # or 1.125 would be unclear
    if isinstance(cell.value, datetime) and "h" not in cell.number_format.lower():
        return str(cell.value).removesuffix(" 00:00:00")
    return str(cell.value)


def _rows(name: str, text: str, separator: str) -> tuple[Row, ...]:
    end = rf"[{separator}]|\r\n|\r|\n|\Z"
    pattern = re.compile(rf'( *"((?:[^"]|"")*+)" *|(?!")[^{separator}\r\n]*)({end})')
    rows, cells = [], []
    line, place = 1, 0
    while True:
        if not (found := pattern.match(text, place)):
            raise CardlabError(
                f"Line {line} of {name} has a quotation mark that is not closed; "
                "download the sheet again."
            )
        content = found[1] if found[2] is None else found[2].replace('""', '"')
        cells.append(Field(content.strip(), *found.span(1)))
        place = found.end()
        if found[3] != separator:
            if any(cell.text for cell in cells):
                rows.append(Row(line, tuple(cells)))
            line += max(1, text.count("\n", cells[0].start, place))
            cells = []
        if not found[3]:
            return tuple(rows)


def number(text: str) -> float | None:
    """A number with either decimal mark. None for anything else, and for "1,000": it is unclear."""
    text = re.sub(r"[\s']", "", text)
    found = re.fullmatch(r"(\d+|\d{1,3}(?:[.,]\d{3})+(?=[.,]))(?:[.,](\d{1,2}|\d{4,}))?", text)
    return float(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0")) if found else None


def as_csv(rows: Iterable[Iterable[str]], encoding: str = "utf-8-sig") -> bytes:
    """A CSV file. By default it has the byte order mark that tells Excel that it is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(encoding, errors="replace")


def as_text(text: str) -> str:
    """The text, marked so that a spreadsheet does not run it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
