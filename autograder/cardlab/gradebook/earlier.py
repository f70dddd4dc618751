"""The answers that a student's last grading found, which any manual marks were given for."""

import re
import sqlite3
from dataclasses import dataclass, replace
from html import unescape

from cardlab.course import Course
from cardlab.gradebook.acceptances import among, holds_in
from cardlab.gradebook.db import stored_result
from cardlab.gradebook.marks import Place
from cardlab.grading.read import read_folder, read_hand_in
from cardlab.model import Hold, Lab, Master, MasterCell, NotebookResult, Result

SHOWN_AS_TEXT = re.compile(r'<pre style="white-space:pre-wrap[^>]*>(.*)</pre>', re.DOTALL)


@dataclass(frozen=True)
class Earlier:
    answers: dict[Place, str]  # by the place that each cell has now, if it still has one
    notebooks: tuple[str, ...]  # as they were called
    result: Result | None

    def answer(self, master: Master, cell: MasterCell) -> str:
        text = self.answers.get((master.name, cell.name), "").strip()
        return "" if text == cell.released.strip() else text

    def changed_beside(self, new: Result) -> set[Place]:
        """The answers that a new hand-in may change though their text is the same.

        They have other pictures, or are blank beside a document that may hold them.
        """
        if not self.result or self.result.hand_in == new.hand_in:
            return set()
        then, now = (
            {((n.name, cell), shown) for n in r.notebooks for cell, shown in n.pictures.items()}
            for r in (self.result, new)
        )
        return {place for place, _ in then ^ now} | {
            (notebook.name, cell)
            for notebook in (*self.result.notebooks, *new.notebooks)
            for hold in holds_in(notebook)
            for cell, text in notebook.answers.items()
            if hold.kind == "blank answer" and hold.subject in (cell, None) and not text
        }


def earlier(db: sqlite3.Connection, course: Course, lab: Lab, new: Result) -> Earlier:
    """From the stored result, or else from autograded/, which stock nbgrader writes too."""
    if result := stored_result(db, lab.name, new.student)[0]:
        found = _by_place(result)
        names = tuple(notebook.name for notebook in result.notebooks)
    else:
        names, found = (), {}
        for notebook in read_folder(course.folder("autograded", new.student, lab.name)).notebooks:
            for cell in notebook.cells:
                shown = cell.kind != "code" and SHOWN_AS_TEXT.match(cell.source)
                place = notebook.file.removesuffix(".ipynb"), cell.name
                found[place] = unescape(shown[1]) if shown else cell.source
    places = {(m.name, cell.name) for m in lab.masters for cell in m.cells if cell.is_filled_in}
    now = _by_place(new)
    for place in sorted(places - found.keys()):
        moved = [old for old in found if old[1] == place[1] and old not in places]
        if moved:
            found[place] = found.pop(max(moved, key=lambda old: found[old] == now.get(place)))
    return Earlier(found, names, result)


def _by_place(result: Result) -> dict[Place, str]:
    return {(n.name, cell): text for n in result.notebooks for cell, text in n.answers.items()}


def with_lost_answers(course: Course, lab: Lab, result: Result, before: Earlier) -> Result:
    """If an edit of the lab hides an answer, restore it or hold the hand-in for review."""
    old, now = before.result, _by_place(result)
    lost = {
        place: text
        for place, text in before.answers.items()
        if text.strip() not in now.get(place, "")
    }
    same = bool(old and (old.fingerprint == result.fingerprint or old.hand_in == result.hand_in))
    if lost and not same:
        # Some of the hand-in may be new, so an answer is lost only if its text is still there.
        notebooks = read_hand_in(course, lab.name, result.student).notebooks
        page = "\n".join(cell.source for n in notebooks for cell in n.cells)
        lost = {p: t for p, t in lost.items() if not now.get(p) and _stands_in(t, page, lab)}
    held = [hold for n in old.notebooks for hold in holds_in(n)] if old and same else []
    homeless = [text for place, text in lost.items() if place not in now] if old else []
    unclaimed = any(all(text not in other for other in now.values()) for text in homeless)

    def restored(master: Master, notebook: NotebookResult) -> NotebookResult:
        answers, holds = dict(notebook.answers), list(holds_in(notebook))
        for cell in master.having("answer", "manual") if not notebook.problem else ():
            place = master.name, cell.name
            was_found = place in lost and before.answer(master, cell)
            if was_found and not cell.is_code:
                answers[cell.name] = lost[place]
            elif cell.is_filled_in and not answers.get(cell.name):
                text = (
                    f"an answer that was found earlier may be the one to {cell.label}, which now "
                    "counts as blank; undo that change to the lab, or mark it by hand and accept"
                )
                hold = Hold("lost answer", master.name, cell.label, text)
                new_id = place not in before.answers
                if among(held, hold) or (was_found and old) or (new_id and unclaimed):
                    holds.append(hold)
        return replace(notebook, answers=answers, holds=tuple(holds))

    return replace(result, notebooks=tuple(map(restored, lab.masters, result.notebooks)))


def _stands_in(answer: str, page: str, lab: Lab) -> bool:
    """Whether every line of the answer ends a line of the page, and some line is not the lab's."""
    lines = [line.strip() for line in answer.splitlines() if line.strip()]
    handed_in = [line.strip() for line in page.splitlines()]
    given = "\n".join(cell.released for master in lab.masters for cell in master.cells)
    return any(line not in given for line in lines) and all(
        any(other.endswith(line) for other in handed_in) for line in lines
    )
