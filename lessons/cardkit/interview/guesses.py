"""Makes up calls, for code that no visible check runs: a lab may have only hidden tests."""

import ast
import random
from collections.abc import Callable, Iterator, Sequence

from cardkit.code.syntax import statements
from cardkit.interview.pieces import Piece, pieces_in

TRIES = 20  # for each function
NUMBERS = (0, 1, 2, 3, 4, 5, 7, 10, 12, 20)
WORDS = ("Ann", "Bo", "red", "level", "to be or not to be")
NAMES_OF_TEXT = ("str", "name", "owner", "title", "text", "word", "line", "sentence", "label")


def made_up(pieces: Sequence[Piece], works: Callable[[str], bool], seed: str) -> Iterator[str]:
    """Small programs that call these functions. `works` says whether one ends without an error."""
    cells = dict.fromkeys(piece.cell for piece in pieces)
    known = [piece for cell in cells for piece in pieces_in(cell)]
    maker = _Maker(cells=list(cells), dice=random.Random(seed))
    for owner in {piece.owner.name: piece.owner for piece in known if piece.owner}.values():
        start = next((p.node for p in known if p.name == f"{owner.name}.__init__"), None)
        fields = [
            ast.arg(ast.unparse(n.target), n.annotation)
            for n in owner.body
            if isinstance(n, ast.AnnAssign)
        ]
        wanted = start.args.args[1:] if start else fields
        tried = (f"{owner.name}({maker.arguments(wanted)})" for _ in range(3 * TRIES))
        maker.objects[owner.name] = [text for text in dict.fromkeys(tried) if works(text)]
    for piece in pieces:
        if not piece.owner:
            yield from (maker.call(piece) for _ in range(TRIES))
        elif objects := maker.objects[piece.owner.name]:
            others = [p for p in known if p.owner is piece.owner and p.node.name[:1] != "_"]
            for _ in range(TRIES):
                first = maker.dice.choices(others, k=maker.dice.randrange(4)) if others else []
                calls = [
                    f"it.{maker.call(p)}" for p in (*first, piece) if p.node.name != "__init__"
                ]
                yield "\n".join([f"it = {maker.dice.choice(objects)}", *calls])


class _Maker:
    """Draws an argument of the kind that its name suggests, and now and then one of another."""

    def __init__(self, cells: Sequence[str], dice: random.Random) -> None:
        self.dice, self.objects = dice, dict[str, list[str]]()
        nodes = (node for cell in cells for top in statements(cell) for node in ast.walk(top))
        found = (node.value for node in nodes if isinstance(node, ast.Constant))
        self._words = [*WORDS, *(w for w in found if isinstance(w, str) and w.isalnum())]

    def call(self, piece: Piece) -> str:
        wanted = piece.node.args.args[1 if piece.has_receiver else 0 :]
        return f"{piece.node.name}({self.arguments(wanted)})"

    def arguments(self, wanted: Sequence[ast.arg]) -> str:
        return ", ".join(map(self._argument, wanted))

    def _argument(self, wanted: ast.arg) -> str:
        hint = ast.unparse(wanted.annotation).lower() if wanted.annotation else wanted.arg.lower()
        kinds = {"number": list(map(repr, NUMBERS)), "text": list(map(repr, self._words))}
        kinds |= {name.lower(): texts for name, texts in self.objects.items() if texts}
        kind = next((name for name in kinds if name in hint), "")
        kind = kind or ("text" if any(name in hint for name in NAMES_OF_TEXT) else "number")
        is_list = hint.endswith("s") or "list" in hint
        if kind == "number" and self.dice.random() < 0.4:
            kind, is_list = self.dice.choice(list(kinds)), self.dice.random() < 0.3
        items = self.dice.choices(kinds[kind], k=self.dice.randint(2, 4))
        return f"[{', '.join(items)}]" if is_list else items[0]
