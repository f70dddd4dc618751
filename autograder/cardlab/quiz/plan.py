"""What a quiz asks about, and its questions."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

from cardkit.questions import CLOSED_FORMS, Dice, Question, Skill, skills
from cardlab.errors import CardlabError
from cardlab.files import digest

_MOST_REPEATS = 200  # draws in a row that bring nothing new, before a skill counts as used up


@dataclass(frozen=True)
class Topic:
    """A skill in one quiz. Each of its `ways` is that skill with one generator."""

    skill: Skill
    ways: tuple[Skill, ...]

    def closed(self) -> "Topic":
        """Limit it to one form of question, if possible one that is marked without running code."""
        last = max(way.generators[0].lesson for way in self.ways)
        earlier = [way for way in _ways(self.skill) if way.forms_upto(last)]
        ways = [way for way in [*self.ways, *earlier] if way.forms[0] in CLOSED_FORMS]
        form = (ways or self.ways)[0].forms
        here = [way for way in self.ways if way.forms == form]
        return replace(self, ways=tuple(here or [way for way in ways if way.forms == form]))

    def questions(self, seed: str) -> Iterator[Question]:
        """Different questions, from each way in turn, until there are no more."""
        seen, repeats = set(), 0
        for number, way in enumerate(cycle(self.ways)):
            # A digest, so that one question's seed does not lead to another's.
            question = way.make(digest([seed, str(number)]))
            text = (question.prompt, question.code, question.shown)
            # Without a wrong answer, an open question could not be asked as a choice.
            if text not in seen and (question.wrong or question.form in CLOSED_FORMS):
                seen.add(text)
                repeats = 0
                yield question
            elif (repeats := repeats + 1) == _MOST_REPEATS:
                return


@dataclass(frozen=True)
class Quiz:
    title: str
    seed: str
    topics: tuple[Topic, ...]

    @property
    def name(self) -> str:
        """The title with a code, which tells quizzes apart and does not give the seed away."""
        return f"{self.title} ({digest([self.seed, 'name'])[:6].upper()})"

    def of_length(self, length: int) -> "Quiz":
        """A quiz of so many questions. The seed changes neither their skills nor their forms."""
        rounds, rest = divmod(length, len(self.topics))
        spread = [self.topics[(2 * n + 1) * len(self.topics) // (2 * rest)] for n in range(rest)]
        seed = digest([self.seed, str(length)])
        chosen = [topic.closed() for topic in [*self.topics * rounds, *spread]]
        ways = {t.skill: cycle(Dice(seed + t.skill.id).mixed(t.ways)) for t in chosen}
        topics = tuple(replace(topic, ways=(next(ways[topic.skill]),)) for topic in chosen)
        return replace(self, seed=seed, topics=topics)


def plan(
    root: Path, seed: str, lessons: str | None = None, ids: Sequence[str] = (), attempt: int = 1
) -> Quiz:
    """A quiz on these lessons and skills, or on all. Two quizzes do not share a seed."""
    known = skills(root)
    if unknown := [name for name in ids if name not in known]:
        raise CardlabError(f"There is no skill {unknown[0]!r}; choose from {', '.join(known)}.")
    wanted = [skill for skill in known.values() if not ids or skill.id in ids]
    numbers = None if lessons is None else _numbers(lessons)
    topics = []
    for skill in wanted:
        ways = [w for w in _ways(skill) if numbers is None or w.generators[0].lesson in numbers]
        if ways:
            topics.append(Topic(skill, tuple(ways)))
        elif ids:
            raise _none_in(f"The skill {skill.id} has no questions", lessons, [skill])
    if not topics:
        raise _none_in("There are no questions", lessons, wanted)
    title = "Quiz"
    if numbers:
        title += f" on lesson{'s' * (len(numbers) > 1)} {_ranges(numbers)}"
    if attempt > 1:
        title += f", attempt {attempt}"
    parts = [seed, str(attempt), _ranges(numbers or set()), *(t.skill.id for t in topics)]
    return Quiz(title, digest(parts), tuple(topics))


def _ways(skill: Skill) -> Iterator[Skill]:
    for generator in skill.generators:
        way = copy(skill)
        way.generators = [generator]
        yield way


def _numbers(lessons: str) -> set[int]:
    numbers: set[int] = set()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*(?:[-–—]|\.\.)\s*", "-", lessons).strip(" ,;")):
        found = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise CardlabError(f"Cannot read --lessons {lessons!r}; write 3, or 1-4, or 0-2,11.")
        numbers.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return numbers


def _ranges(numbers: set[int]) -> str:
    """Such as "0-2, 11"."""
    firsts = sorted(n for n in numbers if n - 1 not in numbers)
    lasts = sorted(n for n in numbers if n + 1 not in numbers)
    return ", ".join(f"{a}-{b}" if a < b else f"{a}" for a, b in zip(firsts, lasts, strict=True))


def _none_in(what: str, lessons: str | None, among: list[Skill]) -> CardlabError:
    having = {generator.lesson for skill in among for generator in skill.generators}
    return CardlabError(f"{what} for --lessons {lessons}; choose from {_ranges(having)}.")
