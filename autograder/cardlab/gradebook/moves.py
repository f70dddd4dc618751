"""Lets marks follow their cell's id into a renamed notebook, or into another one."""

import sqlite3
from collections import Counter

from cardlab.gradebook.marks import Place
from cardlab.model import Lab


def follow_cells(
    db: sqlite3.Connection, lab: Lab, assignment: str, notebooks: dict[str, str]
) -> None:
    """Move the rows of cells that have moved. `notebooks` gives ids by name, old and new."""
    query = """SELECT n.name, c.name, c.source FROM notebook n
        JOIN source_cell c ON c.notebook_id = n.id WHERE n.assignment_id = ?"""
    old = {(row[0], row[1]): row[2] for row in db.execute(query, [assignment])}
    new = {(m.name, cell.name): cell.source for m in lab.masters for cell in m.cells if cell.name}
    in_lab = "submission IN (SELECT id FROM submitted_assignment WHERE assignment_id = ?)"
    shelved = db.execute(f"SELECT notebook, cell FROM cardlab_shelf WHERE {in_lab}", [assignment])
    gone = {
        place: text
        for place, text in (dict.fromkeys(shelved, "") | old).items()
        if place not in new
    }
    arrived = {place: text for place, text in new.items() if place not in old}
    for (source, cell), target in _pairs(gone, arrived).items():
        db.execute(
            f"""UPDATE OR IGNORE cardlab_shelf SET notebook = ?
            WHERE notebook = ? AND cell = ? AND {in_lab}""",
            [target, source, cell, assignment],
        )
        if (source, cell) in old:
            _move(db, cell, notebooks[source], notebooks[target])


def _pairs(gone: dict[Place, str], arrived: dict[Place, str]) -> dict[Place, str]:
    """The notebook that each cell went to. If that is unclear, its marks are set aside."""
    pairs = [(old, new) for old in gone for new in arrived if old[1] == new[1]]
    # Two notebooks may use one id. Then the other cells tell which notebook became which.
    alike: Counter[tuple[str, str]] = Counter()
    for old, new in pairs:
        alike[old[0], new[0]] += 2 if gone[old] == arrived[new] else 1
    return {
        old: new[0]
        for old, new in pairs
        if all(
            alike[a[0], b[0]] < alike[old[0], new[0]] for a, b in pairs if (a == old) != (b == new)
        )
    }


def _move(db: sqlite3.Connection, cell: str, source: str, target: str) -> None:
    names = {"cell": cell, "source": source, "target": target}
    cells = "notebook_id = :source AND name = :cell"
    for table in ("grade", "comment"):
        db.execute(
            f"""UPDATE {table} SET notebook_id = (
                SELECT new.id FROM submitted_notebook old
                JOIN submitted_notebook new USING (assignment_id)
                WHERE old.id = {table}.notebook_id AND new.notebook_id = :target)
            WHERE cell_id IN (SELECT id FROM base_cell WHERE {cells})""",
            names,
        )
    db.execute(f"UPDATE OR IGNORE base_cell SET notebook_id = :target WHERE {cells}", names)
