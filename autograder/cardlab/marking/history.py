"""The record of changes: putting it in words, and taking a step back."""

from datetime import datetime
from typing import Any

from cardlab.errors import CardlabError
from cardlab.gradebook.marks import GIVEN, Batch, Change, changes
from cardlab.marking import rubric
from cardlab.marking.answers import Answers, marker_of
from cardlab.text import points


def in_words(change: Change) -> tuple[str, str, str, str]:
    """When, who, the former value and the new one."""
    when = f"{datetime.fromisoformat(change.at).astimezone():%Y-%m-%d %H:%M:%S %Z}"
    return when, change.who, _value(change.kind, change.before), _value(change.kind, change.after)


def _value(kind: str, value: Any) -> str:
    if kind == "rubric":
        return "; ".join(f"{worth} {words}".strip() for worth, words in value)
    if kind == "mark":
        score = "not marked" if value["score"] is None else points(value["score"])
        return f"{score} “{value['comment']}”" if value["comment"] else score
    return str(value)


def undo(batch: Batch, answers: Answers, number: int) -> Change:
    """Put back what an earlier batch changed, unless others have changed it since.

    Returns that batch's first change.
    """
    made = changes(batch.db, batch.lab, batch=number)
    if not made or made[0].kind not in ("mark", "rubric"):
        raise CardlabError("There is nothing to undo.")
    guide = answers.question(made[0].question)
    question = rubric.with_changes(batch.db, batch.lab, guide)
    if made[0].kind == "rubric":
        if rubric.as_typed(question) != made[0].after:
            raise CardlabError("The items were changed since, so nothing was undone.")
        question = rubric.edited(question, made[0].before)
        rubric.change(batch, guide, question)
        return made[0]
    for change in made:
        slot = answers.of(batch.db, question, change.student)
        if slot.given != GIVEN.validate_python(change.after):
            now = marker_of(batch.db, batch.lab, question, slot)
            raise CardlabError(f"That mark or its answer has changed since. {now}, which stays.")
        batch.give(question.id, slot, GIVEN.validate_python(change.before))
    return made[0]
