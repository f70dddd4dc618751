"""The reasons for review that an instructor has accepted, each for one version of a hand-in."""

import sqlite3
from collections.abc import Iterable

from pydantic import TypeAdapter, ValidationError

from cardlab.model import Hold, HoldKind, NotebookResult, Result

_HOLD = TypeAdapter(Hold)
# Version 0.2 stored only a hold's sentence. These phrases identify its kind; never reword them.
_WORDS_OF_0_2: dict[str, HoldKind] = {
    "is blank, but": "blank answer",
    "may need a newer Python": "newer python",
    "which the grader lacks": "lacking",
    "meets a limit at": "limit",
    "something that was refused": "refused",
    "was saved with the check": "seen passing",
    "does not fit the solution's": "does not fit",
    "correct the line in `cardlab mark`, or accept": "does not run",
    "was graded with the lab's": "changed module",
    "cannot be read, so": "damaged file",
    "has few of the cells of": "other file",
    "is as likely to be meant": "two files",
    "check that it is the student's answer": "other notebook",
    "an answer that was found earlier": "lost answer",
    "it is a draft that": "draft",
    "] in course.toml": "late",
}


def holds_in(notebook: NotebookResult) -> tuple[Hold, ...]:
    """A notebook's holds, also if version 0.2 graded it."""
    return notebook.holds or tuple(_of_0_2(text, notebook.name) for text in notebook.doubts)


def store(db: sqlite3.Connection, lab: str, result: Result, holds: Iterable[Hold]) -> None:
    rows = [(lab, result.student, result.hand_in, _HOLD.dump_json(h).decode()) for h in holds]
    db.executemany("INSERT OR IGNORE INTO cardlab_accepted VALUES (?, ?, ?, ?)", rows)


def remove(db: sqlite3.Connection, lab: str, result: Result) -> None:
    query = "DELETE FROM cardlab_accepted WHERE lab = ? AND student = ? AND hand_in = ?"
    db.execute(query, [lab, result.student, result.hand_in])


def accepted_holds(db: sqlite3.Connection, lab: str, result: Result) -> list[Hold]:
    query = "SELECT reason FROM cardlab_accepted WHERE lab = ? AND student = ? AND hand_in = ?"
    return [_read(row) for (row,) in db.execute(query, [lab, result.student, result.hand_in])]


def among(known: Iterable[Hold], hold: Hold) -> bool:
    """Whether the hold is one of these, in whatever words."""
    return any(_is_same(old, hold) for old in known)


def _read(row: str) -> Hold:
    try:
        return _HOLD.validate_json(row)
    except ValidationError:
        return _of_0_2(row)


def _of_0_2(text: str, notebook: str = "") -> Hold:
    kinds = (kind for words, kind in _WORDS_OF_0_2.items() if words in text)
    return Hold(next(kinds, "not graded"), notebook, None, text)


def _is_same(old: Hold, new: Hold) -> bool:
    if old.subject is not None:
        return old == new
    is_named = old.kind == new.kind and new.subject is not None and new.subject in old.text
    return old.notebook in ("", new.notebook) and (is_named or old.text == new.text)
