"""All that the page can ask for, and the upkeep of feedback between its requests."""

import asyncio
import random
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.db import open_gradebook, stored_result
from cardlab.gradebook.marks import batch
from cardlab.gradebook.standing import standing
from cardlab.gradebook.update import refresh
from cardlab.marking import hand_ins, history
from cardlab.marking.answers import Answers
from cardlab.marking.desk import Desk, Json, Request
from cardlab.model import Lab, Standing
from cardlab.subcommand import run_cardlab

PAUSE = 0.02  # seconds between two students' feedback, in which requests are answered
QUIET = 0.15  # seconds after a request, when the page has drawn and the marker is reading


class Marking:
    """One lab being marked. The gradebook is the truth; only who needs attention is kept here."""

    def __init__(self, course: Course, lab: str, who: str, hide_names: bool = False) -> None:
        self.course, self.who, self.hide_names = course, who, hide_names
        self.answers = Answers(lab)
        self.people: dict[str, tuple[str, tuple[str, ...]]] = {}  # name, and reasons for attention
        self.outdated: set[str] = set()  # students whose feedback lacks the latest marks
        self.trouble = ""  # why it cannot be written at present
        self._last_asked = 0.0
        # From the gradebook alone: reading a large class's hand-ins would delay the start.
        with course.locked(), open_gradebook(course) as db:
            for student in sorted({*self.answers.update(db), *course.students(lab)}):
                result = stored_result(db, lab, student)[0]
                now = standing(db, course, self.answers.stored, student, result, stale=False)
                self.people[student] = now.name, now.attention

    async def answer(self, action: str, asked: Request) -> Json:
        if asked.lab not in ("", self.answers.lab):
            raise CardlabError(f"The server now marks {self.answers.lab}; load the page again.")
        with open_gradebook(self.course, backup=False) as db:
            reply = ACTIONS[action](self, self._desk(db, asked))
        if action == "correct":
            await asyncio.to_thread(self._grade, asked.student)
        self._last_asked = time.monotonic()
        attention = [student for student, (_, reasons) in self.people.items() if reasons]
        return reply | {"attention": attention, "trouble": self.trouble}

    def _desk(self, db: sqlite3.Connection, asked: Request) -> Desk:
        self.outdated.update(self.answers.update(db))
        return Desk(db, self.answers, asked)

    def overview(self, desk: Desk) -> Json:
        tabs = []
        for question in self.answers.written:
            answers = self.answers.to(desk.db, question)
            marked = sum(not answer.given.waiting for answer in answers)
            tabs.append({"id": question.id, "marked": marked, "answers": len(answers)})
        students = dict.fromkeys([*self.answers.students, *self.people])
        return {
            "lab": desk.lab,
            "who": self.who,
            "hideNames": self.hide_names,
            "questions": tabs,
            "students": [(s, self.people[s][0] if s in self.people else s) for s in students],
        }

    def view(self, desk: Desk) -> Json:
        return desk.view()

    def save(self, desk: Desk) -> Json:
        with batch(desk.db, desk.lab, desk.asked.who) as made:
            self.outdated.update(self.answers.update(desk.db))  # now that nobody else can write
            desk.save(made)
        self.outdated |= made.students
        return {"batch": made.number if made.students else None}

    def change_items(self, desk: Desk) -> Json:
        with batch(desk.db, desk.lab, desk.asked.who) as made:
            reply = desk.change_items(made)
        self.outdated |= made.students
        return reply | {"batch": made.number}

    def undo(self, desk: Desk) -> Json:
        with batch(desk.db, desk.lab, desk.asked.who) as made:
            undone = history.undo(made, self.answers, desk.asked.batch)
        self.outdated |= made.students
        return {"question": undone.question, "student": undone.student, "marks": len(made.students)}

    def code(self, desk: Desk) -> Json:
        result = stored_result(desk.db, desk.lab, desk.asked.student)[0]
        return {
            "code": list(hand_ins.code(self.course, self.answers.stored, result)) if result else []
        }

    def hand_in(self, desk: Desk) -> Json:
        with self._standing(desk) as (lab, now):
            return {"handIn": hand_ins.view(desk, self.course, lab, now)}

    def accept(self, desk: Desk) -> Json:
        with self._standing(desk) as (lab, now):
            hand_ins.settle(desk, self.course, lab, now)
            self._refresh([now.student])
        return {}

    def correct(self, desk: Desk) -> Json:
        with self._standing(desk) as (lab, now):
            hand_ins.correct(desk, self.course, lab, now)
        return {}

    @contextmanager
    def _standing(self, desk: Desk) -> Iterator[tuple[Lab, Standing]]:
        if desk.asked.student not in {*self.people, *self.answers.students}:
            raise CardlabError(f"{desk.asked.student} has not handed in {desk.lab}.")
        with self.course.locked():
            yield self.answers.stored, self._refresh([desk.asked.student])[0]

    def _grade(self, student: str) -> None:
        words = ["grade", "--jobs=1", f"--student={student}", "--", self.answers.lab]
        done = run_cardlab(self.course.root, *words)
        if done.returncode:
            raise CardlabError(f"The correction is kept, but was not graded. {done.stderr}")

    def _refresh(self, students: list[str]) -> list[Standing]:
        self.course = Course.find(self.course.root)  # its dates may have been changed meanwhile
        standings = refresh(self.course, self.answers.lab, students)[1]
        self.people |= {now.student: (now.name, now.attention) for now in standings}
        self.outdated -= {now.student for now in standings}
        return standings

    async def keep_up(self) -> None:
        """Rewrite outdated feedback for ever, so that no key press has to wait for it."""
        while True:
            await asyncio.sleep(PAUSE)
            if self.outdated and time.monotonic() - self._last_asked > QUIET:
                student = random.choice(tuple(self.outdated))  # so one fault holds up no others
                try:
                    with self.course.locked(wait=0):
                        self._refresh([student])
                    self.trouble = ""
                except (CardlabError, OSError) as error:
                    self.trouble = f"Your marks are saved, but feedback has to wait. {error}"
                    await asyncio.sleep(1)

    def finish(self) -> None:
        """Write the feedback that is left. Opening the gradebook also renews its backup."""
        with self.course.locked(), open_gradebook(self.course):
            self._refresh(sorted(self.outdated))


ACTIONS: dict[str, Callable[[Marking, Desk], Json]] = {
    action.__name__: action
    for action in (
        *(Marking.overview, Marking.view, Marking.save, Marking.change_items, Marking.undo),
        *(Marking.code, Marking.hand_in, Marking.accept, Marking.correct),
    )
}
