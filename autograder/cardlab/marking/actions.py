"""Answers the marking page's requests, and rewrites feedback in the pauses between them."""

import asyncio
import random
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from cardkit.pictures import charts, class_boxes
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.db import open_gradebook, stored_result
from cardlab.gradebook.marks import batch, changes, last_change
from cardlab.gradebook.standing import standing
from cardlab.gradebook.update import refresh
from cardlab.marking import elsewhere, hand_ins, history
from cardlab.marking.answers import Answers
from cardlab.marking.desk import Desk, Json, Request
from cardlab.marking.share import Share
from cardlab.model import Lab, Standing
from cardlab.publishing.report import renew_report
from cardlab.subcommand import run_cardlab
from cardlab.views.written import as_typed

PAUSE = 0.02  # seconds between two students' feedback, in which requests are answered
QUIET = 0.15  # seconds after a request, when the page has drawn and the marker is reading
_REST = 1.0  # seconds between looks for others' changes, once all feedback is written


class Marking:
    """One lab being marked. Everything is in the gradebook; this only caches students' scores."""

    def __init__(
        self,
        course: Course,
        lab: str,
        who: str,
        hide_names: bool = False,
        section: str | None = None,
    ) -> None:
        self.course, self.who, self.hide_names = course, who, hide_names
        self.answers = Answers(lab)
        self.outdated: set[str] = set()  # students whose feedback lacks the latest marks
        self.trouble = ""  # why it cannot be written at present
        self._standings: dict[str, Standing] = {}
        self._last_asked, self._report_is_due = 0.0, True
        # From the gradebook alone: reading a large class's hand-ins would delay the start.
        with course.locked(), open_gradebook(course) as db:
            self._share = Share(db, course, lab, section)
            self._last_change = last_change(db)
            self._read(db, {*self.answers.update(db), *course.students(lab)})
        # Whose feedback may be old, as after a server that was killed. `outdated` goes first.
        self._unchecked = set(self._standings)

    async def answer(self, action: str, asked: Request) -> Json:
        if asked.lab not in ("", self.answers.lab):
            raise CardlabError(f"The server now marks {self.answers.lab}; load the page again.")
        with open_gradebook(self.course, backup=False) as db:
            self._catch_up(db)
            self.outdated.update(self._share.update(db))
            reply = ACTIONS[action](self, Desk(db, self.answers, asked, self._share.has))
            self._catch_up(db)
        if student := reply.pop("corrected", ""):
            await asyncio.to_thread(self._grade, student)
        self._last_asked = time.monotonic()
        attention = [s for s, now in self._standings.items() if self._needs_attention(now)]
        return reply | {"attention": attention, "trouble": self.trouble}

    def _needs_attention(self, now: Standing) -> bool:
        """Flagged for review, or with a mark to give that is in no queue, as an old override is."""
        if now.student not in self._share:
            return False
        if now.attention or not now.waiting:
            return bool(now.attention)
        queued = self.answers.written_by(now.student)
        return now.waiting > sum(now.marks[place].waiting for place in queued if place in now.marks)

    def _read(self, db: sqlite3.Connection, students: Iterable[str]) -> None:
        for student in sorted(students):
            result = stored_result(db, self.answers.lab, student)[0]
            now = standing(db, self.course, self.answers.stored, student, result, stale=False)
            self._standings[student] = now

    def _catch_up(self, db: sqlite3.Connection) -> None:
        """Note whose grading or marks have changed, here or in any other program."""
        lab = self.answers.lab
        self.outdated.update(regraded := self.answers.update(db))
        self._read(db, regraded)
        if (last := last_change(db)) == self._last_change:
            return
        for change in changes(db, lab, since=self._last_change + 1):
            if change.student:
                self.outdated.add(change.student)
            else:  # feedback also lists the items that were not given
                self._unchecked = set(self._standings)
        self._last_change = last
        for student in self.outdated & self._standings.keys():
            if self._needs_attention(old := self._standings[student]):  # a mark may settle it
                now = standing(db, self.course, self.answers.stored, student, old.result, old.stale)
                self._standings[student] = now

    def overview(self, desk: Desk) -> Json:
        tabs = []
        for question in self.answers.written:
            answers = desk.queue(question)
            marked = sum(not answer.given.waiting for answer in answers)
            tabs.append({"id": question.id, "marked": marked, "answers": len(answers)})
        names = {student: student for student in self.answers.students}
        names |= {student: now.name for student, now in self._standings.items()}
        return {
            "lab": desk.lab,
            "who": self.who,
            "hideNames": self.hide_names,
            "questions": tabs,
            "students": list(names.items()),
        }

    def view(self, desk: Desk) -> Json:
        view = desk.view()
        if answer := view["answer"]:
            student, text, shown = answer["student"], answer["text"], answer.pop("pictures")
            answer["html"] = elsewhere.formatted(self.course, desk.lab, student, text, shown)
            answer["text"] = as_typed(text)
            result = None if text else stored_result(desk.db, desk.lab, student)[0]
            lab = self.answers.stored
            answer["texts"] = elsewhere.texts(self.course, lab, result) if result else []
        return view

    def save(self, desk: Desk) -> Json:
        with batch(desk.db, desk.lab, desk.asked.who) as made:
            self.outdated.update(self.answers.update(desk.db))  # now that nobody else can write
            desk.save(made)
        return {"batch": made.number if made.students else None}

    def change_items(self, desk: Desk) -> Json:
        with batch(desk.db, desk.lab, desk.asked.who) as made:
            return desk.change_items(made) | {"batch": made.number}

    def undo(self, desk: Desk) -> Json:
        step = changes(desk.db, desk.lab, since=desk.asked.batch, batch=desk.asked.batch)
        if step and not step[0].question:
            undone, marks = step[0], 0
            with self._standing(undone.student) as (lab, now):
                hand_ins.undo(desk, self.course, lab, now, undone)
                self._refresh([now.student])
        else:
            with batch(desk.db, desk.lab, f"{desk.asked.who} (undo)") as made:
                undone = history.undo(made, self.answers, desk.asked.batch)
            marks = len(made.students)
        corrected = undone.student if undone.kind == "correction" else ""
        told = {"kind": undone.kind, "question": undone.question, "student": undone.student}
        return told | {"marks": marks, "corrected": corrected}

    def code(self, desk: Desk) -> Json:
        result = stored_result(desk.db, desk.lab, desk.asked.student)[0]
        return {
            "code": list(hand_ins.code(self.course, self.answers.stored, result)) if result else []
        }

    def diagram(self, desk: Desk) -> Json:
        result = stored_result(desk.db, desk.lab, desk.asked.student)[0]
        cells = hand_ins.code(self.course, self.answers.stored, result) if result else ()
        image = charts.as_images(class_boxes.draw([cell["now"] for cell in cells]))
        return {"html": image.replace(' style="max-width:100%"', "")}  # the page allows none

    def file(self, desk: Desk) -> Json:
        with self._standing(desk.asked.student) as (lab, now):
            return {"data": elsewhere.download(self.course, lab.name, now.student, desk.asked.file)}

    def hand_in(self, desk: Desk) -> Json:
        with self._standing(desk.asked.student) as (lab, now):
            return {"handIn": hand_ins.view(desk, self.course, lab, now)}

    def accept(self, desk: Desk) -> Json:
        return self._change_hand_in(desk, hand_ins.settle)

    def reopen(self, desk: Desk) -> Json:
        return self._change_hand_in(desk, hand_ins.unsettle)

    def correct(self, desk: Desk) -> Json:
        return self._change_hand_in(desk, hand_ins.correct) | {"corrected": desk.asked.student}

    def _change_hand_in(
        self, desk: Desk, change: Callable[[Desk, Course, Lab, Standing], None]
    ) -> Json:
        with self._standing(desk.asked.student) as (lab, now):
            since = last_change(desk.db) + 1
            change(desk, self.course, lab, now)
            made = changes(desk.db, lab.name, since=since, student=now.student, question="")
            self._refresh([now.student])
        return {"batch": made[-1].batch if made else None}

    @contextmanager
    def _standing(self, student: str) -> Iterator[tuple[Lab, Standing]]:
        if student not in {*self._standings, *self.answers.students}:
            raise CardlabError(f"{student} has not handed in {self.answers.lab}.")
        with self.course.locked():
            yield self.answers.stored, self._refresh([student])[0]

    def _grade(self, student: str) -> None:
        words = ["grade", "--jobs=1", f"--student={student}", "--", self.answers.lab]
        done = run_cardlab(self.course.root, *words)
        if done.returncode:
            raise CardlabError(f"The correction is kept, but was not graded. {done.stderr}")

    def _refresh(self, students: list[str]) -> list[Standing]:
        self.course = Course.find(self.course.root)  # its dates may have been changed meanwhile
        standings = refresh(self.course, self.answers.lab, students)[1]
        for now in standings:
            self._report_is_due |= now != self._standings.get(now.student)
            self._standings[now.student] = now
            self.outdated.discard(now.student)
            self._unchecked.discard(now.student)
        return standings

    async def keep_up(self) -> None:
        """Rewrite feedback and the report for ever, so that no key press has to wait for them."""
        looked = 0.0
        while True:
            await asyncio.sleep(PAUSE)
            is_idle = not (self.outdated or self._unchecked) and time.monotonic() - looked < _REST
            if is_idle or time.monotonic() - self._last_asked < QUIET:
                continue
            looked = time.monotonic()
            try:
                with open_gradebook(self.course, backup=False) as db:
                    self._catch_up(db)
                if students := tuple(self.outdated or self._unchecked):
                    with self.course.locked(wait=0):
                        self._refresh([random.choice(students)])  # so one fault holds up no others
                elif time.monotonic() - self._last_asked > _REST:
                    await asyncio.to_thread(self._renew_report)
                self.trouble = ""
            except (CardlabError, OSError) as error:
                self.trouble = f"Your marks are saved, but feedback has to wait. {error}"
                await asyncio.sleep(1)

    def _renew_report(self) -> None:
        if self._report_is_due:
            self._report_is_due = False
            standings = sorted(self._standings.values(), key=lambda now: now.student)
            renew_report(self.course, self.answers.lab, (self.answers.stored, standings))

    def finish(self) -> None:
        """Write what is left. Opening the gradebook also renews its backup."""
        with self.course.locked(), open_gradebook(self.course) as db:
            self._catch_up(db)
            self._refresh(sorted(self.outdated | self._unchecked))
            self._renew_report()


ACTIONS: dict[str, Callable[[Marking, Desk], Json]] = {
    action.__name__: action
    for action in (
        *(Marking.overview, Marking.view, Marking.save, Marking.change_items, Marking.undo),
        *(Marking.code, Marking.diagram, Marking.file, Marking.hand_in),
        *(Marking.accept, Marking.reopen, Marking.correct),
    )
}
