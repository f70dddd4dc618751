"""A skill, and the generators that ask about it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import product

from cardkit.questions.dice import Dice
from cardkit.questions.model import FORMS, Question

MOST_TRIES = 100
TRIAL_SEEDS = 20

_Write = Callable[[Dice], Question]


class SkillError(ValueError):
    """A skill cannot be found, loaded or asked about."""


class Discard(Exception):
    """These random values give a poor question, so the generator is called again."""


@dataclass(frozen=True)
class _Generator:
    form: str
    lesson: int
    write: _Write


class Skill:
    """One thing that a student can do. `lessons` teach it; it is asked from the first of them."""

    def __init__(self, id: str, title: str, lessons: Iterable[int]) -> None:
        self.id, self.title = id, title
        self.lessons = tuple(sorted(lessons)) if isinstance(lessons, Iterable) else ()
        self.generators: list[_Generator] = []
        if not re.fullmatch(r"[a-z][a-z0-9_]*", id):
            raise SkillError(f"Write the id {id!r} in small letters, digits and _ only.")
        if not self.lessons or not all(isinstance(number, int) for number in self.lessons):
            raise SkillError(f"Give {id} the numbers of its lessons, such as lessons=[2].")

    def __repr__(self) -> str:
        return f"Skill({self.id!r}, {self.title!r}, lessons={list(self.lessons)})"

    def asks(self, form: str, lesson: int | None = None) -> Callable[[_Write], _Write]:
        """Decorate a generator. Give `lesson` if it needs a later lesson than the skill's first."""
        if form not in FORMS:
            raise SkillError(f"Write @skill.asks(form) with one of {', '.join(map(repr, FORMS))}.")

        def add(write: _Write) -> _Write:
            needs = self.lessons[0] if lesson is None else lesson
            self.generators.append(_Generator(form, needs, write))
            return write

        return add

    @property
    def forms(self) -> tuple[str, ...]:
        """The forms in which it can be asked, the best first."""
        return self.forms_upto(None)

    def forms_upto(self, lesson: int | None) -> tuple[str, ...]:
        """The forms for a student who has reached this lesson."""
        return tuple(dict.fromkeys(generator.form for generator in self._upto(lesson)))

    def make(self, seed: object, form: str | None = None, upto: int | None = None) -> Question:
        """The question for this seed, in this form or any, that needs no lesson after `upto`."""
        fitting = [generator for generator in self._upto(upto) if form in (None, generator.form)]
        if not fitting:
            kind = f"{form} question" if form else "question"
            when = "" if upto is None else f" up to lesson {upto}"
            raise SkillError(f"{self.id} has no {kind}{when}. Its forms: {', '.join(self.forms)}.")
        dice = Dice(f"{self.id} {seed}")
        return replace(self._draw(dice.choice(fitting), dice), seed=str(seed))

    def try_out(self) -> None:
        """Make a few questions with each generator. Raises SkillError if one cannot."""
        for generator, seed in product(self.generators, range(TRIAL_SEEDS)):
            self._draw(generator, Dice(seed))

    def _draw(self, generator: _Generator, dice: Dice) -> Question:
        name, reason = f"{generator.write.__name__} in the skill {self.id}", ""
        for _ in range(MOST_TRIES):
            try:
                question = generator.write(dice)
            except Discard as discard:
                reason = str(discard)
                continue
            except Exception as error:
                raise SkillError(f"{name} raised {type(error).__name__}: {error}") from error
            if getattr(question, "form", None) != generator.form:
                raise SkillError(f"{name} must return a {generator.form} question.")
            return replace(question, skill=self.id, lesson=generator.lesson)
        raise SkillError(f"{name} made no usable question in {MOST_TRIES} tries: {reason}.")

    def _upto(self, lesson: int | None) -> list[_Generator]:
        return [each for each in self.generators if lesson is None or each.lesson <= lesson]
