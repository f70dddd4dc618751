"""The picture of a student's skills."""

from collections import Counter
from collections.abc import Mapping
from html import escape
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from cardkit.questions import Skill
from cardkit.study.schedule import Level

_SIGNS = {"known": "●", "shaky": "◐", "untried": "○"}


def lesson_link(number: int, lessons: Mapping[int, Path]) -> str:
    if number not in lessons:
        return f"Lesson {number}"
    address = quote(lessons[number].as_posix())
    return f'<a href="{address}" data-lesson="{number}">Lesson {number}</a>'


def tally(skills: Mapping[str, Skill], known: Mapping[str, Level]) -> str:
    """The counts, which are the picture's legend too."""
    counts = Counter(known[name].state for name in skills)
    return " ".join(f'<span class="{s}">{_SIGNS[s]} {counts[s]} {s}</span>' for s in _SIGNS)


def skills_picture(
    skills: Mapping[str, Skill], known: Mapping[str, Level], lessons: Mapping[int, Path]
) -> str:
    """Each skill is a button that asks about it, under the lesson that first teaches it."""
    sections = []
    for lesson, own in groupby(skills.values(), lambda skill: skill.lessons[0]):
        tiles = []
        for skill in own:
            state, title = known[skill.id].state, escape(skill.title.replace("`", ""))
            tiles.append(
                f'<button class="{state}" value="skill {skill.id}" aria-label="{title}: {state}">'
                f"<span>{_SIGNS[state]}</span><span>{title}</span></button>"
            )
        sections.append(f"<section>{lesson_link(lesson, lessons)}{''.join(tiles)}</section>")
    return f'<div class="skills">{"".join(sections)}</div>'
