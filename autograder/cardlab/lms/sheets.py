"""A CSV file that can be written back with every untouched cell exactly as it was."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from cardlab.aliases import old_names
from cardlab.errors import CardlabError

SEPARATORS = ",;\t|"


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
        return "".join([*parts, self.text[done:]]).encode(self.encoding, "surrogateescape")


def read_sheet(path: Path) -> Sheet:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CardlabError(f"{path} cannot be read ({error.strerror}); name a CSV file.") from None
    encoding = json.detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data.startswith(b"\xff") else "-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        encoding, text = "cp1252", data.decode("cp1252", "surrogateescape")
    if "\0" in text or data.startswith(b"PK\3\4"):
        raise CardlabError(f"{path.name} is not a CSV file; download or save the sheet as CSV.")

    def width(separator: str) -> int:
        """How many lines this separator splits, then how often: commas also stand in names."""
        counts = [line.count(separator) for line in unquoted.splitlines()[:10]]
        return max((n * counts.count(n) ** 2 for n in counts), default=0)

    unquoted = re.sub(r'"[^"]*"', "", text)
    separator = max(SEPARATORS, key=width)
    return Sheet(path.name, text, encoding, separator, _rows(path.name, text, separator))


def _rows(name: str, text: str, separator: str) -> tuple[Row, ...]:
    end = rf"[{separator}]|\r\n|\r|\n|\Z"
    pattern = re.compile(rf'( *"((?:[^"]|"")*+)" *|(?!")[^{separator}\r\n]*)({end})')
    rows, cells = [], []
    line, place = 1, int(text.startswith("\ufeff"))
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


def as_text(text: str) -> str:
    """The text, marked so that a spreadsheet does not run it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


__getattr__ = old_names(__name__)
