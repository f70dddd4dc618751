"""The class's written answers with their marks, as the gradebook holds them now."""

import sqlite3
from dataclasses import dataclass

from cardlab.errors import CardlabError
from cardlab.files import digest
from cardlab.gradebook.db import stored_lab, stored_result, value
from cardlab.gradebook.marks import GIVEN, Given, Place, Slot, changes, slots
from cardlab.gradebook.questions import Question, questions
from cardlab.model import Lab, Result, Shown
from cardlab.text import points
from cardlab.views.written import names_a_picture


@dataclass(frozen=True)
class Text:
    """What one student wrote for one question."""

    text: str
    key: str  # a digest, which identical answers share
    pictures: Shown = ()
    words_key: str = ""  # the key without the pictures, as sheets of version 0.2 have it


@dataclass(frozen=True)
class Answer:
    slot: Slot
    written: Text

    @property
    def student(self) -> str:
        return self.slot.student

    @property
    def given(self) -> Given:
        return self.slot.given


class Answers:
    """Reads the marks anew each time, and a student's result only if it was stored anew."""

    def __init__(self, lab: str) -> None:
        self.lab = lab
        self.stored = Lab(lab, "", ())
        self.questions: dict[str, Question] = {}
        self.students: list[str] = []  # in an order that says nothing of their names
        self._lab_row = 0
        self._rows: dict[str, int] = {}
        self._texts: dict[str, dict[str, Text]] = {}

    def update(self, db: sqlite3.Connection) -> list[str]:
        """Catch up with the gradebook. Returns the students who were graded since last time."""
        # Storing a record replaces its row, which gives it a new rowid.
        lab_row = value(db, "SELECT rowid FROM cardlab_lab WHERE lab = ?", self.lab)
        rows = dict(
            db.execute("SELECT student, rowid FROM cardlab_result WHERE lab = ?", [self.lab])
        )
        if lab_row != self._lab_row or not rows:
            lab = stored_lab(db, self.lab)[0]
            if lab is None or not rows:
                raise CardlabError(
                    f"{self.lab} has not been graded; run `cardlab grade {self.lab}` first."
                )
            self.stored, self.questions = lab, questions(lab)
            self._lab_row, self._rows, self._texts = lab_row, {}, {}
        graded = [student for student, row in rows.items() if row != self._rows.get(student)]
        for student in graded:
            result = stored_result(db, self.lab, student)[0]
            self._texts[student] = self._written(result) if result else {}
        if rows != self._rows:
            self.students = sorted(rows, key=lambda student: digest([self.lab, student]))
        self._rows = rows
        return graded

    @property
    def written(self) -> list[Question]:
        return [question for question in self.questions.values() if not question.is_test]

    @property
    def tests(self) -> set[str]:
        return {question.id for question in self.questions.values() if question.is_test}

    def written_by(self, student: str) -> list[Place]:
        """The questions whose queues have this student."""
        return [self.questions[name].place for name in self._texts.get(student, ())]

    def question(self, name: str) -> Question:
        if name not in self.questions:
            raise CardlabError(f"{self.lab} no longer has {name}; load the page again.")
        return self.questions[name]

    def to(self, db: sqlite3.Connection, question: Question) -> list[Answer]:
        """Everyone's answer to a written question, but for notebooks that could not be read."""
        found = {slot.student: slot for slot in slots(db, self.lab, question.place, question.id)}
        return [
            Answer(found[student], text)
            for student in self.students
            if student in found and (text := self._texts[student].get(question.id))
        ]

    def of(self, db: sqlite3.Connection, question: Question, student: str) -> Slot:
        """One student's slot for a question or a test."""
        found = slots(db, self.lab, question.place, question.id, student)
        if not found or student not in self._rows:
            raise CardlabError(f"{student} has not been graded; run `cardlab grade {self.lab}`.")
        return found[0]

    def version(self, question: Question, slot: Slot) -> str:
        """A digest that changes when the mark does, or the work that was marked."""
        text = self._texts[slot.student].get(question.id)
        # The mark of a test, a task or a blank is about the whole hand-in, so any grading counts.
        is_own = text and text.text and question.cell.is_filled_in
        about = text.key if text and is_own else self._rows[slot.student]
        return digest([repr((about, slot.given, question.maximum))])[:16]

    def _written(self, result: Result) -> dict[str, Text]:
        read = {notebook.name: notebook for notebook in result.notebooks if not notebook.problem}
        texts = {}
        for question in self.written:
            notebook, cell = question.place
            if question.cell.is_interview:
                key = digest(["", result.student])[:16]
                texts[question.id] = Text("", key, (), key)
            elif notebook in read:
                text = read[notebook].answers.get(cell, "")
                pictures = read[notebook].pictures.get(cell, ())
                same = text.strip() if question.cell.is_code else " ".join(text.split())
                is_own = not same or question.has_diagram  # the code behind it is marked too
                words = [same, result.student] if is_own else [same]
                shown = [key for _, key in pictures]
                if not shown and names_a_picture(text):  # an unknown picture may differ
                    shown = [result.student]
                keys = digest([*words, *shown])[:16], digest(words)[:16]
                texts[question.id] = Text(text, keys[0], pictures, keys[1])
        return texts


def marker_of(db: sqlite3.Connection, lab: str, question: Question, slot: Slot) -> str:
    """A sentence that says what the mark is now, and who gave it."""
    history = changes(db, lab, student=slot.student, question=question.id)
    history = [change for change in history if change.kind == "mark"]
    last = GIVEN.validate_python(history[-1].after) if history else Given()
    now = slot.given
    what = "no score" if now.score is None else points(now.score)
    what += f", with the comment “{now.comment}”" if now.comment else ""
    if history and (last.score, last.comment) == (now.score, now.comment):
        if history[-1].is_rescore:
            return f"It was rescored to {what}, as {history[-1].who} changed the items"
        return f"{history[-1].who} gave it {what}"
    return f"It was given {what} outside cardlab" if now.score is not None else f"It has {what}"
