"""The skill to practise after a mistake, where one is known."""

from dataclasses import dataclass
from pathlib import Path

from cardkit.checking.failures import Failure
from cardkit.diagnosis import Diagnosis
from cardkit.notebook.lessons import lesson_files

# For each skill, the kinds of diagnosis that show it needs practice. Typing errors have none.
KINDS = {
    "arguments": [
        "The parameter `self` is missing",
        "`self` is passed twice",
        "`self` is not passed",
        "Arguments are in the wrong order",
    ],
    "check_first": ["An error is not raised"],
    "class_variables": ["A value is stored in the class"],
    "conditions": [
        "A comparison is incomplete",
        "A condition lets a value through",
        "A condition refuses too much",
    ],
    "enums": ["An enum lacks a member"],
    "equality": ["Equal objects have different hashes"],
    "exceptions": ["An `except` hides a crash"],
    "in_place": ["None is stored", "A result is dropped"],
    "iterators": ["An iterator is used twice"],
    "loops": ["A loop skips items", "A loop ends too early", "A loop does not end"],
    "return_or_print": ["`return` is missing"],
    "self_or_local": ["`self.` is missing", "`self.` is too much"],
    "shared_lists": ["One list is shared"],
    "str_and_repr": ["A list is shown as it is"],
    "super_calls": ["`super().__init__` is not called"],
    "when_it_runs": [
        "A method is not called",
        "A property uses itself",
        "A property is assigned",
        "A value can be changed",
    ],
}


@dataclass(frozen=True)
class Advice:
    title: str
    call: str  # that starts the questions
    lesson: Path | None  # that first teaches it, from the open notebook


def skill_behind(
    cause: Diagnosis | None,
    failure: Failure | None = None,
    named: str = "",
    root: Path | None = None,
) -> Advice | None:
    """The skill for this cause. For a wrong result with no cause, the one that its test `named`."""
    if cause and cause.kind != "A text is wrong":  # which tells only where, not why
        named = next((skill for skill, kinds in KINDS.items() if cause.kind in kinds), "")
    elif not (failure and failure.started and failure.kind in ("wrong", "limit")):
        return None
    if not named:
        return None
    from cardkit import questions  # slow to load

    try:
        skill = questions.skills(root)[named]
    except (KeyError, questions.SkillError):
        return None
    lesson = lesson_files(root).get(skill.lessons[0])
    return Advice(skill.title, f'cardkit.practice(skill="{named}")', lesson)
