"""Turns chosen items into a score and its reasons, and rescores when the items change."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cardlab.errors import CardlabError
from cardlab.gradebook.marks import Batch, Given, slots
from cardlab.gradebook.questions import (
    Item,
    Question,
    is_stranded,
    read_points,
    version,
    with_changes,
)
from cardlab.model import rounded
from cardlab.text import points

ADJUSTED = "Adjusted by the marker"  # stored marks are read by these words, so they never change
CAPPED = "Kept within the points for this question"


def marked(
    question: Question,
    chosen: Mapping[str, float],
    score: float,
    comment: str,
    adjustment: float | None = None,
) -> Given:
    """A mark with its reasons, which always add up to the score.

    The `adjustment` is what the marker added to the items, even if the maximum cuts it off.
    """
    reasons = [
        (("In part: " if share < 1 else "") + question.told(item), _worth(item, share))
        for item in question.items
        if (share := chosen.get(item.key))
    ]
    if reasons:
        items = sum(worth for _, worth in reasons)
        added = rounded(score - _within(question, items)) if adjustment is None else adjustment
        rest = {CAPPED: rounded(score - items - added), ADJUSTED: added}
        reasons += [(words, worth) for words, worth in rest.items() if worth]
    return Given(score, comment, False, tuple(sorted(chosen.items())), tuple(reasons))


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


def rescored(question: Question, old: Given) -> Given:
    """The mark under these items. A marker's adjustment is kept."""
    if not old.chosen or old.waiting or is_stranded(question, old):
        return old
    chosen, adjustment = dict(old.chosen), dict(old.reasons).get(ADJUSTED, 0)
    score = _within(question, total(question, chosen) + adjustment)
    return marked(question, chosen, score, old.comment, adjustment)


def offered(question: Question, old: Given) -> Given:
    """The mark that the page fills in: counted by today's items, even if it awaits a new look."""
    return rescored(question, replace(old, waiting=False))


def store(batch: Batch, guide: Question, new: Question) -> None:
    """Store new points and words for the items of a guide."""
    old = with_changes(batch.db, batch.lab, guide)
    changed = {
        version([first]): {"points": now.points, "words": now.words}
        for first, now in zip(guide.items, new.items, strict=True)
    }
    row = [batch.lab, guide.id, json.dumps(changed)]
    batch.db.execute("INSERT OR REPLACE INTO cardlab_rubric VALUES (?, ?, ?)", row)
    batch.note("rubric", guide.id, "", as_typed(old), as_typed(new))


def change(batch: Batch, guide: Question, new: Question) -> None:
    """Store the items, and rescore all who have them."""
    store(batch, guide, new)
    for slot in slots(batch.db, batch.lab, guide.place, guide.id):
        batch.give(guide.id, slot, rescored(new, slot.given))


def as_typed(question: Question) -> list[list[str]]:
    return [[points(item.points), item.words] for item in question.items]
