"""The queue of written answers: what the page shows, and what its keys do."""

import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from cardlab.errors import CardlabError
from cardlab.gradebook.marks import Batch, Given, changes, slots
from cardlab.gradebook.questions import MARKDOWN, Question, is_stranded, version, with_changes
from cardlab.marking import history, rubric
from cardlab.marking.answers import Answer, Answers, marker_of

Json = dict[str, Any]
LONGEST_COMMENT = 10_000
SECONDS_RESERVED = 300  # how long others are kept from an answer that a page shows
EARLIER_COMMENTS = 200
_html, _inline_html = cache(MARKDOWN.render), cache(MARKDOWN.renderInline)


class ConflictError(CardlabError):
    """What the page shows is no longer what the gradebook holds."""


class Request(BaseModel):
    """What the page sends. Each action reads the fields that it needs."""

    who: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    lab: str = ""  # the one that the page was opened for
    page: str = ""  # tells one open page from another
    question: str = ""
    student: str = ""
    move: Literal["here", "unmarked", "next", "previous"] = "here"
    seen: dict[str, str] = {}  # the students to mark, and the versions that the marker saw
    rubric: str = ""  # the version of the items that the marker saw
    chosen: dict[str, Annotated[float, Field(ge=0.5, le=1, multiple_of=0.5)]] = {}
    score: str = ""  # as typed; without it, the chosen items count
    comment: Annotated[
        str, StringConstraints(strip_whitespace=True, max_length=LONGEST_COMMENT)
    ] = ""
    items: list[tuple[str, str]] = []  # points and words
    affected: int | None = None  # how many marks the marker agreed to change
    batch: int = 0
    version: str = ""  # of a hand-in, as the marker saw it
    before: str = ""  # a cell of code, and its correction
    after: str = ""
    file: str = ""  # in a hand-in


@dataclass
class Desk:
    """One request, and what it works on."""

    db: sqlite3.Connection
    answers: Answers
    asked: Request
    shows: Callable[[Answer], bool] = lambda _: True  # whether it is in this marker's queue

    @property
    def lab(self) -> str:
        return self.answers.lab

    def question(self) -> Question:
        return with_changes(self.db, self.lab, self.answers.question(self.asked.question))

    def queue(self, question: Question) -> list[Answer]:
        """A student whom the marker asks for by name is shown wherever they belong."""
        answers = self.answers.to(self.db, question)
        sought = self.asked.student if self.asked.move == "here" else ""
        return [answer for answer in answers if self.shows(answer) or answer.student == sought]

    def view(self) -> Json:
        """A question with one answer: the one asked for, or the one that a move leads to."""
        question = self.question()
        answers = self.queue(question)
        query = """SELECT answer, who FROM cardlab_viewing
            WHERE lab = ? AND question = ? AND page != ? AND at > ?"""
        since = time.time() - SECONDS_RESERVED
        taken = dict(self.db.execute(query, [self.lab, question.id, self.asked.page, since]))
        shown = self._moved(answers, taken)
        with self.db:
            self.db.execute("DELETE FROM cardlab_viewing WHERE at <= ?", [since])
            row = [self.asked.page, self.lab, question.id, shown and shown.written.key]
            reserve = "INSERT OR REPLACE INTO cardlab_viewing VALUES (?, ?, ?, ?, ?, ?)"
            self.db.execute(reserve, [*row, self.asked.who, time.time()])
        said = Counter(
            comment for comment, _ in {(a.given.comment, a.written.key) for a in answers}
        )
        marks = Counter(replace(a.given, comment="") for a in answers if a.given.chosen)
        return {
            "outdated": sum(n for old, n in marks.items() if rubric.rescored(question, old) != old),
            "question": _question(question),
            "marked": sum(not answer.given.waiting for answer in answers),
            "answers": len(answers),
            "comments": sorted(filter(None, said), key=lambda c: (-said[c], c))[:EARLIER_COMMENTS],
            "answer": shown and self._answer(question, shown, answers, taken),
        }

    def _moved(self, answers: list[Answer], taken: dict[str, str]) -> Answer | None:
        students, move = [answer.student for answer in answers], self.asked.move
        at = students.index(self.asked.student) if self.asked.student in students else -1
        if move == "here" and at >= 0:
            return answers[at]
        if move in ("here", "unmarked"):
            waiting = [a for a in answers[at + 1 :] + answers[: at + 1] if a.given.waiting]
            return min(waiting, key=lambda answer: answer.written.key in taken, default=None)
        # Identical answers with the same mark are one stop on the way.
        stops: dict[tuple[str, Given], Answer] = {}
        for answer in answers:
            stops.setdefault((answer.written.key, answer.given), answer)
        way = list(stops.values())[:: 1 if move == "next" else -1]
        if at < 0:
            return way[0] if way else None
        return way[(way.index(stops[answers[at].written.key, answers[at].given]) + 1) % len(way)]

    def _answer(
        self, question: Question, shown: Answer, answers: list[Answer], taken: dict[str, str]
    ) -> Json:
        twins = [a for a in answers if a.written.key == shown.written.key and a is not shown]
        group = [shown, *(a for a in twins if a.given == shown.given)]
        model = next((a for a in twins if not a.given.waiting), None)
        twin = model.given if model and shown.given.waiting else None
        past = changes(self.db, self.lab, student=shown.student, question=question.id)
        return {
            "student": shown.student,
            "text": shown.written.text,
            "key": shown.written.key,
            "pictures": shown.written.pictures,
            "seen": [(a.student, self.answers.version(question, a.slot)) for a in group],
            "given": vars(shown.given),
            "automatic": shown.slot.automatic,
            "extraCredit": shown.slot.extra_credit,
            "marker": marker_of(self.db, self.lab, question, shown.slot),
            "twin": twin and vars(twin),
            "offered": vars(rubric.offered(question, twin or shown.given)),
            "takenBy": taken.get(shown.written.key),
            "history": list(map(history.in_words, past)),
        }

    def save(self, batch: Batch) -> None:
        """Give one mark to the students seen. For a test, no score takes an override back."""
        question, asked = self.question(), self.asked
        if asked.chosen:
            self._check_items(question)
        if question.is_test and asked.score.strip() and not asked.comment:
            raise CardlabError("Give a reason for the override; the student will read it.")
        score = None
        if asked.score.strip():
            score = question.score(asked.score)
        elif asked.chosen:
            score = rubric.total(question, asked.chosen)
        elif not question.is_test:
            raise CardlabError("There is no score yet. For no points, press 0.")
        for student, seen in asked.seen.items():
            slot = self.answers.of(self.db, question, student)
            given = Given(waiting=slot.automatic is None)
            if score is not None:
                given = rubric.marked(question, asked.chosen, score, asked.comment)
                kept = rubric.offered(question, slot.given)
                if kept.chosen and (kept.score, kept.chosen) == (score, given.chosen):
                    given = replace(kept, comment=asked.comment)  # with an adjustment at its cap
            if seen != self.answers.version(question, slot) and given != slot.given:
                now = marker_of(self.db, self.lab, question, slot)
                raise ConflictError(f"The mark or the answer changed while you looked. {now}.")
            batch.give(question.id, slot, given)

    def change_items(self, batch: Batch) -> Json:
        """Change the items if the marker knows how many that rescores, or else say how many."""
        old = self.question()
        self._check_items(old)
        new = rubric.edited(old, self.asked.items)
        before = [slot.given for slot in slots(self.db, self.lab, old.place, old.id)]
        after = [rubric.rescored(new, given) for given in before]
        affected = sum(a.score != b.score for a, b in zip(before, after, strict=True))
        if agreed := affected == self.asked.affected:
            rubric.change(batch, self.answers.question(old.id), new)
        return {
            "affected": affected,
            "changed": agreed,
            "capped": sum(rubric.CAPPED in dict(given.reasons) for given in after),
            "stranded": sum(is_stranded(new, given) for given in before),
        }

    def _check_items(self, question: Question) -> None:
        keys = {item.key for item in question.items}
        if self.asked.rubric != version(question.items) or self.asked.chosen.keys() - keys:
            raise ConflictError("The guide's items were changed while you looked.")


def _question(question: Question) -> Json:
    """The instructor's Markdown as HTML. No student's text is in it."""
    items = [
        vars(item) | {"key": item.key, "html": _inline_html(item.criterion)}
        for item in question.items
    ]
    return {
        "id": question.id,
        "maximum": question.maximum,
        "isCode": question.cell.is_code,
        "isTask": not question.cell.is_filled_in,
        "hasDiagram": question.has_diagram,
        "asked": _html(question.asked),
        "modelAnswer": _html(question.model_answer),
        "notes": _html(question.notes),
        "items": items,
        "rubric": version(question.items),
    }
