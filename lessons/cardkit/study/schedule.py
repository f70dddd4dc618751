"""How well each skill is known, and which to ask next."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from cardkit.study.store import Answered

DAY = 24 * 60 * 60
WAITS = (0, 10 * 60, 2 * DAY, 7 * DAY, 21 * DAY)  # in seconds, by right answers in a row
KNOWN = 2  # right answers in a row
BETWEEN = 2  # other questions before a skill comes back
MOST_IN_A_ROUND = 2
RULE = (
    "The next question is from a skill that you missed, or else one that you have not tried, or "
    "else the one that is due first: right answers make a skill wait 10 minutes, then 2, 7 and "
    "21 days."
)


@dataclass(frozen=True)
class Level:
    tried: bool = False
    streak: int = 0
    due: float = 0

    @property
    def state(self) -> str:
        return "known" if self.streak >= KNOWN else "shaky" if self.tried else "untried"


def levels(answers: Iterable[Answered]) -> Mapping[str, Level]:
    """The level of any skill, by its id."""
    found = defaultdict[str, Level](Level)
    for answer in answers:
        before = found[answer.skill]
        if answer.right and before.streak >= KNOWN and answer.when < before.due:
            continue  # ten right answers in one evening do not show that it is remembered
        streak = min(before.streak + 1, len(WAITS) - 1) if answer.right else 0
        found[answer.skill] = Level(True, streak, answer.when + WAITS[streak])
    return found


def next_skill(skills: Iterable[str], known: Mapping[str, Level], asked: Sequence[str]) -> str:
    """The next skill, by RULE. Those `asked` lately or often in this round come last."""

    def urgency(skill: str) -> tuple[float, ...]:
        level = known[skill]
        return (
            skill in asked[-1:],
            skill in asked[-BETWEEN:],
            asked.count(skill) // MOST_IN_A_ROUND,
            not (level.tried and level.streak == 0),
            level.due,
            _CHANCE.random(),
        )

    return min(skills, key=urgency)


_CHANCE = random.SystemRandom()  # lessons seed the shared generator
