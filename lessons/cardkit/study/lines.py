"""Lines that the student puts in order and indents, on a sheet."""

import json
from collections.abc import Sequence
from html import escape
from textwrap import indent

_MOVES = {"up": "↑", "down": "↓", "left": "←", "right": "→", "out": "✕"}


class Lines:
    """A piece is one line, or several that belong together."""

    def __init__(self, pieces: Sequence[str], spare: bool) -> None:
        self.pieces, self.spare = pieces, spare  # with a spare piece, any can be left out
        self.places = [(number, 0, False) for number in range(len(pieces))]  # piece, depth, out

    def update(self, fields: dict[str, str]) -> None:
        if "lines" in fields:
            self.places = [(piece, depth, out) for piece, depth, out in json.loads(fields["lines"])]

    def code(self) -> str:
        used = (indent(self.pieces[n], "    " * depth) for n, depth, out in self.places if not out)
        return "\n".join(used)

    def html(self) -> str:
        moves = "".join(
            f'<span data-move="{move}" aria-hidden="true">{sign}</span>'
            for move, sign in _MOVES.items()
            if self.spare or move != "out"
        )
        items = []
        for place, (piece, depth, out) in enumerate(self.places):
            keyboard = 'tabindex="-1"' if place else 'tabindex="0" data-focus'
            items.append(
                f'<li data-id="{piece}" style="--depth:{depth}" class="{"out" * out}" {keyboard}>'
                f"<pre>{escape(self.pieces[piece])}</pre>{moves}</li>"
            )
        return f'<ol class="lines">{"".join(items)}</ol>'

    def keys(self) -> str:
        keys = "Drag a line, or use the keys: ↑ ↓ choose, Shift+↑ ↓ move, ← → indent"
        keys += ", Space leaves out." if self.spare else "."
        return f"<small>{keys}</small>"
