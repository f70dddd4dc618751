"""Any question as multiple choice.

An LMS compares typed text letter by letter, and Canvas cannot explain a typed wrong answer. A
choice has neither fault.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from cardkit.questions import Dice, Question, typed
from cardkit.questions.programs import NEVER_ENDS, NOTHING

PREDICTIONS = 6  # choices for what a program prints
_IN_WORDS = {NOTHING: "(nothing is printed)", NEVER_ENDS: "(it never ends)"}
_ERRORS = ("TypeError", "ValueError", "AttributeError", "NameError")
_VALUE = re.compile(r"\d+|[^\W\d]\w*")


@dataclass(frozen=True)
class Choice:
    text: str
    right: bool
    why: str  # the explanation, if a known misunderstanding leads to this wrong choice
    picture: str = ""  # SVG, of which `text` is the description


def prompt(question: Question) -> str:
    """What to ask above the choices."""
    if question.form == "predict":
        return "What does this print? If it stops with an error, the error's name comes last."
    if question.form in ("diagram", "find"):
        return question.prompt
    return f"{question.prompt} In this quiz, just choose the answer that is right."


def listing(question: Question) -> str:
    """Its code, with line numbers if the answer is one."""
    if question.form != "find":
        return question.code
    lines = enumerate(question.code.split("\n"), 1)
    return "\n".join(f"{number:>2}   {line}" for number, line in lines)


def choices(question: Question) -> list[Choice]:
    """In the order to show them. Exactly one is right."""
    whys = {wrong.answer: wrong.why for wrong in question.wrong}

    def choice(answer: str, text: str, picture: str = "") -> Choice:
        return Choice(text, answer == question.answer, whys.get(answer, ""), picture)

    if question.form == "diagram":
        pictures = question.pictures or [""] * len(question.choices)
        return list(map(choice, ascii_uppercase, question.choices, pictures))
    if question.form == "find":
        lines = enumerate(question.code.split("\n"), 1)
        return [choice(str(number), f"Line {number}") for number, line in lines if line.strip()]
    dice, answers = Dice(question.seed), [*whys, question.answer]
    if question.form == "predict":
        answers = _filled_up(answers, question.code, dice)
    return [choice(answer, _IN_WORDS.get(answer, answer)) for answer in dice.mixed(answers)]


def _filled_up(known: list[str], code: str, dice: Dice) -> list[str]:
    """Add wrong choices: a small variation of each known answer in turn, and then of those.

    Varying only the right answer would make it the choice that is most like all the others.
    """
    answers = {typed.essence(answer): answer for answer in known}
    turns = list(known)
    while turns and len(answers) < PREDICTIONS:
        answer = turns.pop(0)
        misses = dice.mixed(_near_misses(answer, code, known))
        if miss := next((each for each in misses if typed.essence(each) not in answers), None):
            answers[typed.essence(miss)] = miss
            turns += [miss, answer]
    return list(answers.values())


def _near_misses(answer: str, code: str, known: list[str]) -> Iterator[str]:
    """The answer with one value or line changed to another that the program could give."""
    given = sorted({int(number) for number in re.findall(r"\b\d+\b", code)})
    words = re.findall(r"""(?<=["'])[a-z]+(?=["'])|\b[A-Z]{2,}\b""", code)
    for found in _VALUE.finditer(answer):
        value = found[0]
        others: Sequence[object] = ()
        if value in ("True", "False"):
            others = ("True", "False")
        elif value.endswith("Error"):
            others = _ERRORS
        elif value.isdecimal() and int(value) not in given:  # worked out: a step more, or fewer
            others = [abs(int(value) + step) for n in given for step in (n, -n)]
        elif value.isdecimal() or value == "None":
            others = given
        elif value in words and value in answer.split("\n"):
            others = [word for word in words if word.isupper() == value.isupper()]
        for other in others:
            yield f"{answer[: found.start()]}{other}{answer[found.end() :]}"
    lines = answer.split("\n")
    for another in (each.split("\n") for each in known):
        for place in range(1, len(lines)) if len(another) == len(lines) else ():
            yield "\n".join(lines[:place] + another[place:])
