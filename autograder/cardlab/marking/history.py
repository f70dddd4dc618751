"""The record of changes: putting it in words, and taking a step back."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from cardlab.errors import CardlabError
from cardlab.gradebook.marks import GIVEN, Batch, Change, changes, slots
from cardlab.gradebook.questions import Question, with_changes
from cardlab.marking import rubric
from cardlab.marking.answers import Answers, marker_of
from cardlab.text import points


def in_words(change: Change, tests: Collection[str] = ()) -> tuple[str, str, str, str]:
    """When, who, the former value and the new one. `tests` are the ids of the lab's tests."""
    when = f"{datetime.fromisoformat(change.at).astimezone():%Y-%m-%d %H:%M:%S %Z}"
    who = f"rescored, as {change.who} changed the items" if change.is_rescore else change.who
    is_test = change.question in tests
    before, after = (_value(change.kind, v, is_test) for v in (change.before, change.after))
    return when, who, before, after


def _value(kind: str, value: Any, is_test: bool) -> str:
    if kind == "rubric":
        return "; ".join(f"{worth} {words}".strip() for worth, words in value)
    if kind in ("mark", "score"):
        score = _score(value["score"], value.get("automatic"), is_test)
        score += " (to be looked at again)" if value.get("waiting") and value["score"] else ""
        return f"{score} “{value['comment']}”" if value.get("comment") else score
    if kind == "comment":
        return f"“{value}”" if value else "no comment"
    if kind == "extra credit":
        return f"{points(value or 0)} extra"
    return str(value["lines"] if isinstance(value, dict) else value)


def _score(by_hand: float | None, automatic: float | None, is_test: bool) -> str:
    if by_hand is not None:
        return points(by_hand)
    if automatic is not None:
        return f"{points(automatic)} from the grader"
    return "the grader's result" if is_test else "not marked"


def undo(batch: Batch, answers: Answers, number: int) -> Change:
    """Put back the marks or items that an earlier batch changed, unless they changed since.

    Returns that batch's first change.
    """
    made = changes(batch.db, batch.lab, batch=number)
    if not made or made[0].kind not in ("mark", "rubric"):
        raise CardlabError("There is nothing to undo.")
    guide = answers.question(made[0].question)
    question = with_changes(batch.db, batch.lab, guide)
    later = changes(batch.db, batch.lab, since=number, question=guide.id)
    later = [change for change in later if change.batch != number]
    if made[0].kind == "rubric":
        if rubric.as_typed(question) != made[0].after:
            raise CardlabError("The items were changed since, so nothing was undone.")
        question = rubric.edited(question, made[0].before)
        rubric.store(batch, guide, question)
        _undo_rescoring(batch, question, made[1:], {change.student for change in later})
        return made[0]
    items_changed = any(change.kind == "rubric" for change in later)
    for change in made:
        slot = answers.of(batch.db, question, change.student)
        if slot.given != GIVEN.validate_python(change.after):
            now = marker_of(batch.db, batch.lab, question, slot)
            raise CardlabError(f"That mark or its answer has changed since. {now}, which stays.")
        before = GIVEN.validate_python(change.before)
        batch.give(
            question.id, slot, rubric.rescored(question, before) if items_changed else before
        )
    return made[0]


def _undo_rescoring(batch: Batch, question: Question, made: list[Change], since: set[str]) -> None:
    """Each mark gets back exactly what it had. One that was given `since` follows the items."""
    rescored = {change.student: change for change in made}
    for slot in slots(batch.db, batch.lab, question.place, question.id):
        change = rescored.get(slot.student)
        if change and slot.given == GIVEN.validate_python(change.after):
            batch.give(question.id, slot, GIVEN.validate_python(change.before))
        elif slot.student in since:
            batch.give(question.id, slot, rubric.rescored(question, slot.given))
