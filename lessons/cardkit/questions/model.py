"""The records of questions. They hold only text and numbers, so they can be stored as JSON."""

from dataclasses import dataclass

FORMS = ("predict", "diagram", "order", "find", "write", "break")
# One short key each, so that an LMS or a person can mark them without running code.
CLOSED_FORMS = ("predict", "diagram", "find")
# The line of `Question.code` that the student's lines replace, in `order` and `write`.
GAP = "...  # your code goes here"


@dataclass(frozen=True)
class Wrong:
    """The answer that a wrong belief leads to, and what to tell a student who gives it."""

    answer: str
    why: str
    span: tuple[int, int] | None = None  # break: any number from one to the other shows this belief


@dataclass(frozen=True)
class Trial:
    """Lines that run after the student's code, and what they give after the right code."""

    code: str
    wanted: str = ""
    title: str = ""  # for a trial of a test: shown in place of the code; only pass or fail counts


@dataclass(frozen=True)
class Question:
    """One question. Sentences are plain text, with `code` between backticks.

    `answer` is, by form:
    - predict: what the code prints, and then the error's class name if it raises;
    - diagram: the letter of a choice, "A" for the first;
    - find: the number of the line, counted from 1, empty lines included;
    - order, write: one right piece of code, to stand in place of GAP;
    - break: one input that shows the bug.
    """

    form: str
    prompt: str
    code: str
    answer: str
    why: str  # why the answer is right
    wrong: tuple[Wrong, ...] = ()
    skill: str = ""
    lesson: int = 0  # the last lesson that the question needs
    seed: str = ""
    shown: str = ""  # text to show under the code, as it is: an output or a traceback
    choices: tuple[str, ...] = ()  # diagram: each as text; order: the lines, mixed and unindented
    pictures: tuple[str, ...] = ()  # diagram: each choice as SVG; none if the text is the picture
    start: str = ""  # write: the lines that the student's editor starts with
    trials: tuple[Trial, ...] = ()  # order, write
    fixed: str = ""  # find, break: the code without its bug
    call: str = ""  # break: the call, with {} for each number; "" if the student writes lines
    between: tuple[int, int] = (0, 0)  # break: the least and the greatest number allowed


@dataclass(frozen=True)
class Marked:
    """What an answer earned."""

    right: bool
    why: str = ""  # why it is right; or a wrong belief's explanation; or how to type an answer
    counts: bool = True  # False if it could not be read: show `why`, and let the student go on
    belief: Wrong | None = None  # the wrong belief that it matches
    rows: tuple[tuple[str, str], ...] = ()  # what ran, as in a check: ("you got", "3")
    program: str = ""  # a whole program that shows what happens, to watch it run
