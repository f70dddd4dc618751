"""Find solutions and hidden tests in files that are about to go to students.

Markers catch a master notebook. A pasted answer has none, so text is also compared with source/,
as runs of words: layout, quotes, comment signs and HTML make no difference.
"""

import ast
import gzip
import html
import io
import json
import re
import textwrap
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardkit.code.syntax import plain_tree
from cardlab.archives import GZIP, ZIP
from cardlab.authoring.notebooks import read_notebook
from cardlab.errors import CardlabError
from cardlab.text import decode

RUN = 6  # words in a run
FEWEST_RUNS = 12  # anything shorter is an idiom, such as `return len(self._cards)`
SHARE = 0.8  # of a secret's runs, found in one cell or file, make a leak

_KINDS = "SOLUTION|HIDDEN TESTS|MARK SCHEME"
_MARKER = re.compile(rf"^\W*(?:BEGIN|END) ({_KINDS})\W*$", re.MULTILINE)
_REGION = re.compile(rf"BEGIN ({_KINDS})[^\n]*\n(.*?)[^\n]*END \1", re.DOTALL)

Runs = set[tuple[str, ...]]


@dataclass(frozen=True)
class Secret:
    """A solution, one of its functions, or a hidden test."""

    what: str
    runs: Runs


def find_leaks(files: Mapping[str, bytes], source: Path) -> Iterator[str]:
    """A sentence for each of the files that gives away something from any lab in `source`."""
    secrets = [secret for path in sorted(source.glob("*/*.ipynb")) for secret in _secrets(path)]
    for name, data in files.items():
        leaks = (_leak(where, text, secrets) for where, text in _texts(name, data))
        if leak := next(filter(None, leaks), None):
            yield leak


def find_markers(files: Mapping[str, bytes], own: Sequence[str] = ()) -> Iterator[str]:
    """A sentence for each place that has one of nbgrader's markers, or of the course's own."""
    for name, data in files.items():
        for where, text in _texts(name, data):
            used = (f"{where} holds the marker {mark!r}" for mark in own if mark and mark in text)
            if leak := _leak(where, text, []) or next(used, None):
                yield leak


def _leak(where: str, text: str, secrets: list[Secret]) -> str | None:
    if marker := _MARKER.search(text):
        return f"{where} holds the marker {marker[0].strip()!r}"
    if not secrets:
        return None
    runs = _runs(text) | _runs(html.unescape(re.sub(r"</?\w[^<>]*>", "", text)))
    for secret in secrets:
        if len(secret.runs & runs) >= SHARE * len(secret.runs):
            return f"{where} holds {secret.what}"
    return None


def _runs(text: str) -> Runs:
    words = re.findall(r"\w+", text)
    return set(zip(*(words[start:] for start in range(RUN)), strict=False))


def _secrets(master: Path) -> Iterator[Secret]:
    cells = read_notebook(master).cells
    tests = [cell.source for cell in cells if cell.metadata.get("nbgrader", {}).get("grade")]
    visible = _runs("\n".join(_REGION.sub("", test) for test in tests))
    for cell in cells:
        if "practice" in cell.metadata.get("tags", []):  # a warm-up may show its own answer
            continue
        name = cell.metadata.get("nbgrader", {}).get("grade_id", cell.get("id"))
        for kind, text in _REGION.findall(cell.source):
            hidden = kind == "HIDDEN TESTS"
            what = f"the {'hidden test' if hidden else 'solution'} {name!r} of {master.parent.name}"
            for piece in _pieces(text, cell.cell_type, whole=hidden):
                runs = _runs(piece) - visible if hidden else _runs(piece)
                if len(runs) >= FEWEST_RUNS:
                    yield Secret(what, runs)


def _pieces(text: str, cell_type: str, whole: bool) -> Iterator[str]:
    """The text, and each paragraph or function of it, with and without its documentation."""
    yield text
    if cell_type != "code":
        yield from text.split("\n\n")
        return
    text = textwrap.dedent(text)
    try:
        tree = plain_tree(text)
    except SyntaxError:  # part of a statement, or IPython's own syntax
        return
    parts = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    if not whole:
        yield from (ast.get_source_segment(text, part) or "" for part in parts)
    for part in parts:
        if ast.get_docstring(part) is not None:
            del part.body[0]
    yield from map(ast.unparse, [tree] if whole else [tree, *parts])


def _texts(name: str, data: bytes) -> Iterator[tuple[str, str]]:
    """Where and what: each cell of a notebook, each member of an archive, or the whole file."""
    try:
        if data.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                for member in archive.namelist():
                    yield from _texts(f"{name}/{member}", archive.read(member))
            return
        if data.startswith(GZIP):
            yield from _texts(name, gzip.decompress(data))
            return
    except Exception as error:  # damaged, locked or packed in an unknown way
        raise CardlabError(f"{name} cannot be searched for solutions; remove it.") from error
    text = decode(data)
    try:
        notebook = json.loads(text)
        cells = list(notebook.pop("cells"))
    except (ValueError, KeyError, TypeError, AttributeError):
        yield name, text
        return
    for number, cell in enumerate(cells, 1):
        yield f"{name}, cell {number},", _strings(cell)
    yield name, _strings(notebook)


def _strings(value: Any) -> str:
    """All the text in a piece of JSON."""
    if isinstance(value, dict):
        return "\n".join(map(_strings, value.values()))
    if isinstance(value, list):
        return "\n".join(map(_strings, value))
    return value if isinstance(value, str) else ""
