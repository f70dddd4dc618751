"""`cardkit.practice` and `cardkit.skills`: a round of questions, and the picture of skills."""

import copy
import secrets
from html import escape

from cardkit import mode, questions
from cardkit.checking.recording import record
from cardkit.notebook.lessons import lesson_files, up_to
from cardkit.notebook.markup import sentence
from cardkit.pictures.charts import as_text
from cardkit.pictures.player import player
from cardkit.questions import Skill
from cardkit.study import schedule
from cardkit.study.attempt import Attempt
from cardkit.study.question_view import note
from cardkit.study.sheet import Sheet, button
from cardkit.study.skills_view import lesson_link, skills_picture, tally
from cardkit.study.store import Store

QUESTIONS = 8  # in a round, for about ten minutes
WATCHED_ROUNDS = 8  # of a loop, before the player skips some
FIRST_LESSONS = {0, 1}  # for a student of whom nothing is stored


def practice(lesson: int | None = None, skill: str | None = None) -> None:
    """Ask a round of questions from the lessons reached so far, or one lesson, or one skill."""
    if mode.current.watched:
        Practice(lesson, skill).show()


def skills() -> None:
    """Show which skills are known, shaky and untried."""
    if mode.current.watched:
        Practice(screen="skills").show()


class Practice(Sheet):
    """Its screen is "question", "watch", "skills", or "offer", which is only a button.

    In slides, nothing is stored, and a round has no end.
    """

    def __init__(self, lesson: object = None, skill: object = None, screen: str = "") -> None:
        super().__init__("Practice")
        self.skills, self.lessons = questions.skills(), lesson_files()
        self.numbers = sorted(
            {*self.lessons, *(n for s in self.skills.values() for n in s.lessons)}
        )
        if isinstance(lesson, str) and lesson in self.skills:
            lesson, skill = None, lesson
        if lesson is not None and str(lesson).zfill(2) not in [f"{n:02}" for n in self.numbers]:
            raise ValueError(
                f"There is no lesson {lesson!r}. Give a number from {self.numbers[0]} to "
                f"{self.numbers[-1]}, as in cardkit.practice(lesson=2)."
            )
        if skill is not None and str(skill) not in self.skills:
            raise ValueError(f"There is no skill {skill!r}. Choose from: {', '.join(self.skills)}.")
        self.lesson = None if lesson is None else int(str(lesson))
        self.behind = set() if self.lesson is None else up_to(self.lesson)
        self.skill = str(skill or "")
        self.in_hall = mode.in_slides()
        self.store = Store(None) if self.in_hall else Store.here()
        self.screen = screen
        self.asked: list[str] = []
        self.results: list[bool] = []
        self.attempt: Attempt | None = None
        self.is_choosing = False  # the menu of lessons keeps the keyboard focus
        self.is_extra = False  # "Another like this" does not use up the round

    def reset(self) -> None:
        self.history = self.store.read()
        if not self.screen:
            self._next()

    def act(self, action: str, fields: dict[str, str]) -> None:
        verb, _, name = action.partition(" ")
        self.is_choosing = verb == "reached"
        self.caption, self.history = "", self.store.read()  # another notebook may have added to it
        if self.attempt and self.screen == "question":
            self._answer(self.attempt, verb, fields)
        if verb in ("round", "skill"):
            self.skill, self.asked, self.results = name, [], []
            self._next()
        elif verb == "next":
            self._next()
        elif verb == "another" and self.attempt:
            self._ask(self.attempt.question.skill, self.attempt.question.form)
            self.is_extra = True
        elif verb == "reached":
            self.store.set_reached(set(range(int(fields["reached"]) + 1)))
            self.history = self.store.read()
        elif verb in ("question", "watch", "skills", "offer"):
            self.screen = verb

    def foreseen(self) -> list[str]:
        if self.screen == "offer":
            return ["next"]
        if not self.attempt:
            return ["round"]
        if self.screen != "question" or self.attempt.editing:
            return []
        return ["another"] if self._is_over else ["another", "next"]

    def _answer(self, attempt: Attempt, verb: str, fields: dict[str, str]) -> None:
        was_open = attempt.right is None
        attempt.act(verb, fields)
        if verb in ("check", "reveal"):
            self.caption = escape(as_text(attempt.verdict()))
        if was_open and attempt.right is not None:
            self.store.reach(self.behind)
            self.store.add_answer(attempt.question.skill, attempt.right)
            self.history = self.store.read()
            self.results += [] if self.is_extra else [attempt.right]

    @property
    def _is_over(self) -> bool:
        return len(self.results) >= QUESTIONS and not self.in_hall

    def _next(self) -> None:
        if self._is_over:
            self.screen, self.attempt = "skills", None
            return
        known = schedule.levels(self.history.answers)
        self.asked = [*self.asked, schedule.next_skill(self._on_offer(), known, self.asked)]
        self._ask(self.asked[-1])
        self.is_extra = False

    def _reached(self) -> set[int]:
        if self.lesson is None:
            return self.history.reached or FIRST_LESSONS
        return self.behind | {n for n in self.history.reached if n < self.lesson}

    def _on_offer(self) -> list[str]:
        if self.skill:
            return [self.skill]
        reached = self._reached()
        ready = [s for s in self.skills.values() if any(g.lesson in reached for g in s.generators)]
        own = [skill for skill in ready if self.lesson in skill.lessons]
        return [skill.id for skill in own or ready] or [next(iter(self.skills))]

    def _ask(self, name: str, form: str | None = None) -> None:
        skill: Skill = copy.copy(self.skills[name])
        first = {min(each.lesson for each in skill.generators)}
        for lessons in ({self.lesson}, self._reached(), first):
            fitting = [
                g for g in skill.generators if g.lesson in lessons and form in (None, g.form)
            ]
            if fitting:
                skill.generators = fitting
                break
        question = skill.make(secrets.token_hex(4), form)
        self.attempt, self.screen = Attempt(question), "question"
        self.caption = escape(question.prompt)

    def form(self) -> str:
        problem = note(escape(self.store.problem), kind="wrong") if self.store.problem else ""
        if self.screen == "offer":
            return f'<div class="offer">{button("A fresh question", "next")}</div>'
        if not self.attempt or self.screen == "skills":
            return self._skills_form() + problem
        if self.screen == "watch":
            back = button("Back to the question", "question", main=True)
            return self._top(self.attempt, back) + _player(self.attempt.program)
        return self._question_form(self.attempt) + problem

    def _question_form(self, attempt: Attempt) -> str:
        label = "Finish the round" if self._is_over else "Next question"
        onwards = button(label, "next", main=attempt.closed, focus=attempt.closed)
        onwards += button("Another like this", "another")
        give_up = button("Show the answer" if self.in_hall else "I don't know", "reveal")
        in_hall = button("New question", "next") + button("Back to the slide", "offer")
        corner = in_hall if self.in_hall else button("My skills", "skills")
        return self._top(attempt, corner) + attempt.html(onwards, give_up)

    def _top(self, attempt: Attempt, corner: str) -> str:
        count = f"Question {len(self.asked)}" + ("" if self.in_hall else f" of {QUESTIONS}")
        about = ""
        if attempt.right is not None:  # before that, the skill's name would be a hint
            title = sentence(self.skills[attempt.question.skill].title)
            about = f"{title} · {lesson_link(attempt.question.lesson, self.lessons)}"
        heading = "One more" if self.is_extra else count
        return f'<div class="top"><b>{heading}</b><span>{about}</span>{corner}</div>'

    def _skills_form(self) -> str:
        known = schedule.levels(self.history.answers)
        heading = f"{sum(self.results)} of {QUESTIONS} right" if self._is_over else "My skills"
        onwards = ("Back to the question", "question") if self.attempt else ("New round", "round")
        top = f"<b>{heading}</b><span>{tally(self.skills, known)}</span>{self._reached_menu()}"
        return (
            f'<div class="top">{top}{button(*onwards, main=True, focus=True)}</div>'
            f"{skills_picture(self.skills, known, self.lessons)}"
            "<small>Press a skill to practise it. Two right answers in a row make it known. "
            f"{schedule.RULE}</small>"
        )

    def _reached_menu(self) -> str:
        if self.lesson is not None:
            return ""
        reached = self._reached()
        last = max((n for n in self.numbers if reached.issuperset(range(n + 1))), default=0)
        options = "".join(f"<option{' selected' * (n == last)}>{n}</option>" for n in self.numbers)
        menu = f'<select name="reached"{" data-focus" * self.is_choosing}>{options}</select>'
        return f'<label>Up to lesson {menu}<button hidden value="reached"></button></label>'

    def still(self) -> str:
        links = ", ".join(lesson_link(number, self.lessons) for number in self.lessons)
        return f"<div><b>Practice</b> in reading code.</div><div>{links}</div>"


def _player(program: str) -> str:
    return player(record(program, {"__name__": "__main__"}, seed=0, rounds=WATCHED_ROUNDS))
