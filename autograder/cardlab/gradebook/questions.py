"""A lab's questions, and their marking guides as rubric items."""

import json
import re
import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import takewhile

from markdown_it import MarkdownIt

from cardlab.errors import CardlabError
from cardlab.files import digest
from cardlab.gradebook.db import value
from cardlab.gradebook.marks import Given, Place, question_ids, slots
from cardlab.model import Lab, Mark, Master, MasterCell, MissedItem, rounded
from cardlab.text import points

MARKDOWN = MarkdownIt("js-default").disable(["image", "link", "autolink"])  # no HTML either
GUIDE = re.compile(r"^[#*_= ]*(marking guide|BEGIN MARK SCHEME)[*_:.= ]*", re.I | re.M)
SCHEME_END = re.compile(r"^.*END MARK SCHEME.*", re.M)


@dataclass(frozen=True)
class Item:
    criterion: str  # for the marker alone: it may give the answer away
    points: float
    words: str  # what students read, or "" if the guide does not say

    @cached_property
    def key(self) -> str:
        return digest([self.criterion])[:12]


@dataclass(frozen=True)
class Question:
    """A cell with points. A test is one too, with nothing but its title."""

    id: str
    place: Place
    cell: MasterCell
    asked: str = ""
    model_answer: str = ""
    notes: str = ""  # the guide, without its table
    items: tuple[Item, ...] = ()

    @property
    def maximum(self) -> float:
        return self.cell.points

    @property
    def is_test(self) -> bool:
        return self.cell.role == "test"

    @property
    def has_diagram(self) -> bool:
        """Whether it is marked beside a diagram of the student's classes."""
        return "class-diagram" in self.cell.tags

    def told(self, item: Item) -> str:
        """What students read for one of the items."""
        return item.words or f"Item {self.items.index(item) + 1} of the marking guide"

    def score(self, typed: str) -> float:
        """A score that somebody typed for this question."""
        score = read_points(typed)
        if score is None or score < 0:
            raise CardlabError(
                f"{typed!r} is not a score; give a number from 0 to {points(self.maximum)}, "
                "with at most two decimals."
            )
        if score > self.maximum:
            raise CardlabError(f"{typed.strip()} is over the maximum of {points(self.maximum)}.")
        return score


def read_points(typed: str) -> float | None:
    """A number such as 2, 1.5, 1,5, 1½ or -1."""
    text = re.sub(" ?½$", ".5", typed.strip()).translate(str.maketrans(",．−", "..-"))
    is_number = re.fullmatch(r"[-+]?(\d{1,6}\.?|\d{0,6}\.\d\d?0*)", text)
    return rounded(float(text)) + 0 if is_number else None


def questions(lab: Lab) -> dict[str, Question]:
    ids = question_ids(lab)
    cells = ((master, cell) for master in lab.masters for cell in master.having("test", "manual"))
    return {q.id: q for q in (_question(ids[m.name, cell.name], m, cell) for m, cell in cells)}


def with_changes(db: sqlite3.Connection, lab: str, question: Question) -> Question:
    """The question with its items as markers have changed them.

    A change is dropped once the item's row is edited in source/.
    """
    query = "SELECT json FROM cardlab_rubric WHERE lab = ? AND question = ?"
    changed = json.loads(value(db, query, lab, question.id) or "{}")
    items = (replace(item, **changed.get(version([item]), {})) for item in question.items)
    return replace(question, items=tuple(items))


def version(items: Sequence[Item]) -> str:
    return digest(map(repr, items))[:12]


def is_stranded(question: Question, given: Given) -> bool:
    """Whether the mark has an item that was since reworded or removed in source/."""
    return not dict(given.chosen).keys() <= {item.key for item in question.items}


def explained(
    db: sqlite3.Connection, lab: Lab, student: str, marks: dict[Place, Mark]
) -> dict[Place, Mark]:
    """The marks with their reasons, except where the score has since been changed elsewhere."""
    query = "SELECT question FROM cardlab_reason WHERE lab = ? AND student = ?"
    stored = {name for (name,) in db.execute(query, [lab.name, student])}
    marks = dict(marks)
    for question in questions(lab).values() if stored else ():
        if question.id in stored:
            for slot in slots(db, lab.name, question.place, question.id, student):
                marks[question.place] = replace(
                    marks[question.place],
                    comment=slot.given.comment,
                    reasons=slot.given.reasons,
                    missed=_missed(with_changes(db, lab.name, question), slot.given),
                )
    return marks


def most_missed(db: sqlite3.Connection, lab: Lab, students: Collection[str]) -> list[MissedItem]:
    """The rubric items that cost these students points, those that cost the most students first."""
    found = []
    for question in questions(lab).values():
        if not question.items:
            continue
        question = with_changes(db, lab.name, question)
        marked = {
            slot.student: slot.given
            for slot in slots(db, lab.name, question.place, question.id)
            if slot.student in students and _tells_items(question, slot.given)
        }
        short = {s: dict(g.chosen) for s, g in marked.items() if g.score != question.maximum}
        for item in question.items:
            # An item with negative points costs those for whom it was chosen.
            shares = {student: chosen.get(item.key, 0) for student, chosen in short.items()}
            lost = (s for s, share in shares.items() if (share < 1 if item.points > 0 else share))
            if item.points and (who := tuple(lost)):
                found.append(MissedItem(question.id, item.criterion, item.points, who, len(marked)))
    return sorted(found, key=lambda item: -len(item.students))


def _tells_items(question: Question, given: Given) -> bool:
    """A score that was typed without items tells nothing of them, unless it is all or nothing."""
    by_items = given.chosen or given.score in (0, question.maximum)
    return bool(by_items) and not (given.waiting or is_stranded(question, given))


def _missed(question: Question, given: Given) -> tuple[tuple[str, float], ...]:
    """The items that the mark lacks."""
    if not _tells_items(question, given) or given.score == question.maximum:
        return ()
    lacking = (item for item in question.items if item.key not in dict(given.chosen))
    return tuple((question.told(item), item.points) for item in lacking if item.points > 0)


def _question(name: str, master: Master, cell: MasterCell) -> Question:
    place = master.name, cell.name
    if cell.role == "test":
        return Question(name, place, cell)
    model, _, guide = [*GUIDE.split(cell.solution or cell.source, maxsplit=1), "", ""][:3]
    notes, items = _table(SCHEME_END.split(guide)[0])
    if not cell.is_filled_in:  # one of nbgrader's tasks: the cell itself asks
        return Question(name, place, cell, cell.released, "", notes, items)
    if not guide:
        model, items = _table(model)
    above = reversed(master.cells[: master.cells.index(cell)])
    asked = next((other.released for other in above if other.role == "text"), "")
    model = f"~~~~\n{model}\n~~~~" if cell.is_code else model.strip()
    return Question(name, place, cell, asked, model, notes, items)


@lru_cache(maxsize=64)  # it is read for every student
def _table(guide: str) -> tuple[str, tuple[Item, ...]]:
    """The text around the first table that reads as a rubric, and that table's items."""
    tokens = MARKDOWN.parse(guide)
    for start, table in enumerate(tokens):
        if table.type != "table_open" or not table.map:
            continue
        rows: list[list[str]] = []
        for token in takewhile(lambda token: token.type != "table_close", tokens[start:]):
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline":
                rows[-1].append(token.content)
        if items := _items(rows[0], rows[1:]):
            lines = guide.split("\n")
            return "\n".join(lines[: table.map[0]] + lines[table.map[1] :]).strip(), items
    return guide.strip(), ()


def _items(header: list[str], rows: list[list[str]]) -> tuple[Item, ...]:
    titles = [title.strip("*_ ").lower() for title in header]
    worth = next((c for c, t in enumerate(titles) if t in ("points", "point", "marks")), None)
    told = next((c for c, title in enumerate(titles) if title == "students read"), None)
    if worth is None:
        return ()
    items = []
    for row in rows:
        criterion = " ".join(text for c, text in enumerate(row) if c not in (worth, told))
        if criterion.strip("*_: ").lower() == "total":
            continue
        number = read_points(re.sub(r"points?$", "", row[worth].strip("*_")))
        if number is None:
            return ()
        items.append(Item(criterion, number, "" if told is None else row[told]))
    # Rows that say the same could not be told apart later.
    return tuple(items) if len({item.key for item in items}) == len(items) else ()
