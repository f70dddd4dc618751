"""The pictures in a student's text cells: pasted ones, and files that were handed in too.

A result holds only their digests, which keeps the gradebook small. They are read from the hand-in.
"""

import base64
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from cardkit.notebook.answers import Cell
from cardlab.files import digest
from cardlab.model import HandIn, Shown
from cardlab.text import printable

_KINDS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
_KINDS |= {".bmp": "bmp", ".svg": "svg+xml"}  # in an <img>, an SVG can run and fetch nothing


def pasted(cell: dict[str, Any]) -> dict[str, str]:
    """A cell's attachments as data: addresses, by the address that its text uses."""
    attachments, found = cell.get("attachments"), {}
    for name, bundle in attachments.items() if isinstance(attachments, dict) else ():
        for kind in _KINDS.values() if isinstance(bundle, dict) else ():
            if data := bundle.get(f"image/{kind}"):
                text = "".join(map(str, data)) if isinstance(data, list) else str(data)
                if kind == "svg+xml" and "<" in text:  # the only kind that may be stored as text
                    text = base64.b64encode(text.encode(errors="replace")).decode()
                found[f"attachment:{name}"] = _address(kind, re.sub(r"[^A-Za-z0-9+/=]", "", text))
    return found


def with_pictures(hand_in: HandIn, attached: Sequence[Sequence[Mapping[str, str]]]) -> HandIn:
    """`attached` has what is pasted into each cell of each notebook."""
    notebooks, pictures = [], {}
    for notebook, by_cell in zip(hand_in.notebooks, attached, strict=True):
        shown: dict[int, Shown] = {}
        for index, (cell, own) in enumerate(zip(notebook.cells, by_cell, strict=True)):
            for name, data in _shown_in(cell, own, notebook.file, hand_in.files):
                pictures[key := digest([data])] = data
                shown[index] = (*shown.get(index, ()), (printable(name), key))
        notebooks.append(replace(notebook, pictures=shown))
    return replace(hand_in, notebooks=tuple(notebooks), pictures=pictures)


def _shown_in(
    cell: Cell, attached: Mapping[str, str], notebook: str, files: Mapping[str, bytes]
) -> Iterator[tuple[str, str]]:
    """Each picture that the cell shows: its address in the text, and its data: address."""
    if cell.kind != "markdown" or not re.search(r"(?i)!\[|<img", cell.source):
        return
    text = f"{cell.source}\n{unquote(cell.source)}"
    yield from ((name, data) for name, data in attached.items() if name in text)
    for file, content in files.items():
        kind = _KINDS.get(posixpath.splitext(file)[1].lower())
        name = posixpath.relpath(f"/{file}", f"/{posixpath.dirname(notebook)}") if kind else ""
        if kind and re.search(rf"""[("'<=]\s*(\./)?{re.escape(name)}""", text):
            yield name, _address(kind, base64.b64encode(content).decode())


def _address(kind: str, encoded: str) -> str:
    return f"data:image/{kind};base64,{encoded}"
