"""Tells by content which handed-in file is which notebook of the lab."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from cardkit.code.syntax import defined
from cardkit.notebook.answers import Cell
from cardlab.model import HandIn, Lab, Master, MasterCell, Notebook


def _marks(cells: Iterable[Cell]) -> set[str]:
    return {mark for c in cells for mark in (c.name, c.id, c.source.strip()) if mark}


class Matcher:
    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        marks = {
            master.name: _marks(Cell(c.released, name=c.name, id=c.id) for c in master.cells)
            | {f"def {name}" for cell in master.having("answer") for name in cell.defines}
            for master in lab.masters
        }
        seen = Counter(mark for own in marks.values() for mark in own)
        self._telling = {name: {m for m in own if seen[m] == 1} for name, own in marks.items()}
        self._all, self._known = marks, seen

    def knows(self, cell: Cell) -> bool:
        """Whether the cell is one of the lab's, as it was released."""
        return cell.source.strip() in self._known

    def master_of(self, notebook: Notebook) -> str:
        """The name of the master that shares most with this notebook, or "" if none does."""
        marks = _marks(notebook.cells)
        written = (cell.code for cell in notebook.cells if not self.knows(cell))
        marks |= {f"def {name}" for code in written for name in defined(code)}
        stem = PurePosixPath(notebook.file).stem

        def likeness(name: str) -> tuple[int, bool, int]:
            return len(marks & self._telling[name]), name == stem, len(marks & self._all[name])

        best = max(self._telling, key=likeness)
        telling, named, shared = likeness(best)
        if notebook.lab not in ("", self.lab.name) and telling * 2 < len(self._telling[best]):
            return ""  # another lab's notebook, with a class of the same name
        return best if telling or (named and shared) else ""


def why_missing(master: Master, hand_in: HandIn, strangers: Iterable[Notebook]) -> str:
    """What an instructor should know about a notebook that was not found."""
    if hand_in.refusal:
        return f"the hand-in was refused: {hand_in.refusal}"
    causes = hand_in.unreadable | {
        n.file: f"belongs to {n.lab}" if n.lab else "holds nothing of this lab" for n in strangers
    }
    exports = (f for f in hand_in.files if PurePosixPath(f).stem == master.name)
    causes |= dict.fromkeys(exports, "is an export, not a notebook")
    causes |= {
        f: "is an archive that cannot be unpacked here; unpack it by hand"
        for f in hand_in.files
        if PurePosixPath(f).suffix.lower() in (".rar", ".7z", ".gz", ".bz2", ".xz", ".zst")
    }
    if own := [f"{file} {cause}" for file, cause in causes.items() if master.name in file]:
        return own[0]
    others = "; ".join(f"{file} {cause}" for file, cause in list(causes.items())[:5])
    return f"{master.name}.ipynb is missing" + (f" ({others})" if others else "")


def origins(master: Master, notebook: Notebook) -> list[MasterCell | None]:
    """For each of the notebook's cells, the master's cell that it came from."""
    by_name = {cell.name: cell for cell in master.cells if cell.name}
    by_id = {cell.id: cell for cell in master.cells if cell.id}
    by_text = {cell.released.strip(): cell for cell in master.cells if cell.released.strip()}
    return [
        by_name.get(cell.name) or by_id.get(cell.id) or by_text.get(cell.source.strip())
        for cell in notebook.cells
    ]


def is_thin(master: Master, notebook: Notebook, found: Sequence[MasterCell | None]) -> bool:
    """Whether it may be the wrong file: it has few of the master's cells, or many foreign ones."""
    shared = {id(origin): origin for origin in found if origin}
    graded = {cell.name for cell in notebook.cells if cell.name}
    foreign = graded - {cell.name for cell in master.cells}
    return len(shared) * 2 < min(len(found), len(master.cells)) or len(foreign) * 4 > len(graded)
