"""Tells whether a student worked from an older text than the one that they are graded by."""

from dataclasses import replace

from cardkit.notebook.answers import Cell
from cardkit.updating import merge, stamps
from cardkit.updating.changes import changes
from cardlab.grading.prose import Origins
from cardlab.model import Master, Notebook, OlderText

MOST = 20  # changes that are stored and quoted, for one notebook


def older_text(master: Master, notebook: Notebook, origins: Origins) -> OlderText | None:
    """It goes by the digests in the notebook's metadata, to ignore the student's own edits."""
    own = master.metadata.get("cardlab", {})
    if notebook.version and notebook.version == own.get("version"):
        return None
    found = zip(notebook.cells, origins, strict=True)
    theirs = {(origin or cell).id: cell for cell, origin in found}
    texts = {name: merge.text_digest({"source": cell.source}) for name, cell in theirs.items()}
    given = notebook.given or stamps.released(texts)
    # Without a stamp, an unknown text may be the instructor's older one, or the student's own.
    is_certain = is_stamped = bool(notebook.given)
    old, new = [], []
    for cell in master.cells:
        released = cell.json | {"source": cell.released}
        new.append(now := Cell.from_json(released))
        then = theirs.get(cell.id)
        is_same = given.get(cell.id) == merge.text_digest(released)
        is_as_given = bool(then and (then.intact or given.get(cell.id) == texts[cell.id]))
        if then is None:
            is_new = bool(given) and cell.id not in given
            old += [] if is_new or (is_stamped and not is_same) else [now]
        elif is_as_given or (not cell.is_filled_in and is_stamped and not is_same):
            old.append(replace(then, id=cell.id))
            is_certain |= now.role != "hidden" and then.source.strip() != now.source.strip()
        elif is_stamped and not is_same:
            continue  # the answer has replaced its older starting code
        elif not is_stamped and cell.role == "text" and now.source.strip() not in then.source:
            old.append(replace(then, id=cell.id))
        else:
            old.append(now)
    gone = given.keys() - {cell.id for cell in master.cells}
    old += [c for name, c in theirs.items() if name in gone and given[name] == texts[name]]
    differences = changes(old, new)
    if not differences:
        return None
    return OlderText(tuple(differences[:MOST]), len(differences[MOST:]), is_certain)
