"""Turns chosen items into a score and its reasons, and rescores when the items change."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cardlab.errors import CardlabError
from cardlab.files import digest
from cardlab.gradebook.db import value
from cardlab.gradebook.marks import Batch, Given, slots
from cardlab.marking.questions import Item, Question, read_points
from cardlab.model import rounded
from cardlab.text import points

ADJUSTED = "Adjusted by the marker"
CAPPED = "Kept within the points for this question"


def with_changes(db: sqlite3.Connection, lab: str, question: Question) -> Question:
    """The question with its items as markers have changed them.

    A change lapses when its row is edited in source/.
    """
    query = "SELECT json FROM cardlab_rubric WHERE lab = ? AND question = ?"
    changed = json.loads(value(db, query, lab, question.id) or "{}")
    items = (replace(item, **changed.get(version([item]), {})) for item in question.items)
    return replace(question, items=tuple(items))


def version(items: Sequence[Item]) -> str:
    return digest(map(repr, items))[:12]


def marked(question: Question, chosen: Mapping[str, float], score: float, comment: str) -> Given:
    """A mark with its reasons, which always add up to the score."""
    reasons = _reasons(question, chosen)
    if reasons:
        total = sum(worth for _, worth in reasons)
        within = _within(question, total)
        rest = {CAPPED: rounded(within - total), ADJUSTED: rounded(score - within)}
        reasons += [(words, worth) for words, worth in rest.items() if worth]
    return Given(score, comment, False, tuple(sorted(chosen.items())), tuple(reasons))


def _reasons(question: Question, chosen: Mapping[str, float]) -> list[tuple[str, float]]:
    reasons = []
    for number, item in enumerate(question.items, 1):
        if share := chosen.get(item.key):
            words = item.words or f"Item {number} of the marking guide"
            reasons.append(("In part: " + words if share < 1 else words, _worth(item, share)))
    return reasons


def _worth(item: Item, share: float) -> float:
    return rounded(item.points * share)


def _within(question: Question, total: float) -> float:
    return rounded(min(max(total, 0), question.maximum))


def total(question: Question, chosen: Mapping[str, float]) -> float:
    return _within(question, sum(_worth(item, chosen.get(item.key, 0)) for item in question.items))


def edited(question: Question, typed: Sequence[tuple[str, str]]) -> Question:
    """The question with these points and words for its items."""
    items = []
    for item, (text, words) in zip(question.items, typed, strict=True):
        worth = read_points(text)
        if worth is None or abs(worth) > question.maximum:
            raise CardlabError(
                f"{text!r} will not do as an item's points; give a number, "
                f"no larger than the question's {points(question.maximum)}."
            )
        items.append(Item(item.criterion, worth, words.strip()))
    return replace(question, items=tuple(items))


def is_stranded(question: Question, given: Given) -> bool:
    """Whether the mark has an item that was since reworded or removed in source/."""
    return not dict(given.chosen).keys() <= {item.key for item in question.items}


def rescored(question: Question, old: Given) -> Given:
    """The mark under these items. A marker's adjustment is kept."""
    if not old.chosen or old.waiting or is_stranded(question, old):
        return old
    chosen, adjustment = dict(old.chosen), dict(old.reasons).get(ADJUSTED, 0)
    score = _within(question, total(question, chosen) + adjustment)
    return marked(question, chosen, score, old.comment)


def change(batch: Batch, guide: Question, new: Question) -> None:
    """Store new points and words for the items of a guide, and rescore all who have them."""
    old = with_changes(batch.db, batch.lab, guide)
    changed = {
        version([first]): {"points": now.points, "words": now.words}
        for first, now in zip(guide.items, new.items, strict=True)
    }
    row = [batch.lab, guide.id, json.dumps(changed)]
    batch.db.execute("INSERT OR REPLACE INTO cardlab_rubric VALUES (?, ?, ?)", row)
    batch.note("rubric", guide.id, "", as_typed(old), as_typed(new))
    for slot in slots(batch.db, batch.lab, guide.place, guide.id):
        batch.give(guide.id, slot, rescored(new, slot.given))


def as_typed(question: Question) -> list[list[str]]:
    return [[points(item.points), item.words] for item in question.items]
