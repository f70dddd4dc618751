"""A student's code as HTML: a whole cell, or the lines around one that is wrong."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from markupsafe import Markup, escape

from cardkit.code.colours import coloured
from cardkit.code.frames import cell_key
from cardlab.views.causes import Cause

LONGEST_HIGHLIGHTED = 30_000
AROUND = 3  # lines
_ROW = '<div class="{}"><b>{}</b><code>{}</code></div>'


def listing(
    source: str, marked: Collection[int] = (), shown: slice = slice(None), plain: bool = False
) -> Markup:
    rows = "".join(
        _ROW.format("marked" if number in marked else "", number, line)
        for number, line in list(enumerate(_lines(source, plain), 1))[shown]
    )
    return Markup(f'<div class="listing">{rows}</div>')


def excerpt(source: str, line: int) -> Markup:
    return listing(source, [line], slice(max(0, line - 1 - AROUND), line + AROUND))


def place(cause: Cause, cells: Sequence[str]) -> tuple[str, int] | None:
    """The cell and line at fault, if one of these cells has that text on that line."""
    at = cause.diagnosis or (cause.failure and cause.failure.place)
    if not at:
        return None
    line, code = at.line, at.code
    cells = sorted(cells, key=lambda cell: cell_key(cell) != at.cell)
    same = (
        c for c in cells if [t.strip() for t in c.split("\n")[line - 1 : line]] == [code.strip()]
    )
    return next(((cell, line) for cell in same), None)


@lru_cache(maxsize=32)
def _lines(source: str, plain: bool) -> list[str]:
    plain = plain or len(source) > LONGEST_HIGHLIGHTED
    html = str(escape(source)) if plain else coloured(source)
    return html.removesuffix("\n").split("\n")
