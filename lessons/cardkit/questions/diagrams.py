"""The `diagram` form: each choice is drawn from the live objects of one run."""

from collections.abc import Iterator, Mapping
from string import ascii_uppercase
from typing import Any

from cardkit.code.objects import fields
from cardkit.pictures.object_graph import describe, trace
from cardkit.pictures.object_layout import draw
from cardkit.questions.dice import Dice
from cardkit.questions.forms import distinct_beliefs
from cardkit.questions.model import Question, Wrong
from cardkit.questions.programs import Run, run, tidy
from cardkit.questions.skill import Discard

CHOICES = 4


def diagram(code: str, why: str, wrong: Mapping[str, str]) -> Question:
    """The student picks the object diagram.

    Where the beliefs give too few choices, the others each leave out one line of the code.
    """
    graphs = {why: trace(_objects(code))}
    graphs |= {text: trace(_objects(each)) for text, each in wrong.items() if each != code}
    words = {text: describe(boxes) for text, boxes in graphs.items()}
    distinct_beliefs(words[why], [Wrong(drawn, text) for text, drawn in words.items()], str)
    for line, shorter in _without_a_line(tidy(code)):
        if len(set(words.values())) >= CHOICES:
            break
        ran = run(shorter)
        boxes = trace(_named(ran))
        same_names = len(boxes[0].rows) == len(graphs[why][0].rows)
        if same_names and not ran.error and describe(boxes) not in words.values():
            text = f"That diagram leaves out what `{line}` does."
            graphs[text], words[text] = boxes, describe(boxes)
    mixed = _choices(code, why, words)
    prompt = "Which diagram shows the names and objects after the last line?"
    pictures = tuple(draw(graphs[text]) for text in mixed)
    return _question(prompt, tidy(code), why, mixed, words, pictures)


def class_diagram(story: str, code: str, why: str, wrong: Mapping[str, str]) -> Question:
    """The student picks the class diagram for a story. The code makes its objects, unseen."""
    words = {
        text: "\n".join(sorted(set(_arrows(_objects(variant)))))
        for text, variant in [(why, code), *wrong.items()]
    }
    prompt = f"{story} Which class diagram fits best?"
    return _question(prompt, "", why, _choices(code, why, words), words, ())


def _without_a_line(code: str) -> Iterator[tuple[str, str]]:
    """Each simple line outside the classes and functions, last first, and the code without it."""
    lines = code.split("\n")
    for number, line in reversed(list(enumerate(lines))):
        if line[:1].isalpha() and not line.endswith(":"):
            yield line, "\n".join(lines[:number] + lines[number + 1 :])


def _objects(code: str) -> dict[str, Any]:
    ran = run(tidy(code))
    if ran.error:
        raise ValueError(f"the code of a diagram stopped with {ran.result}:\n{tidy(code)}")
    return _named(ran)


def _named(ran: Run) -> dict[str, Any]:
    """The names that a program leaves, without its classes, functions and private names."""
    names = ran.names.items()
    return {name: value for name, value in names if name[0] != "_" and not callable(value)}


def _choices(code: str, why: str, words: dict[str, str]) -> list[str]:
    """The explanations of the right choice and of three wrong ones, mixed."""
    beliefs = [Wrong(drawn, text) for text, drawn in words.items()]
    wrong = [belief.why for belief in distinct_beliefs(words[why], beliefs, str)]
    if len(wrong) < CHOICES - 1:
        raise Discard(f"a diagram needs {CHOICES - 1} wrong beliefs that lead to other diagrams")
    dice = Dice(code)
    return dice.mixed([why, *dice.sample(wrong, CHOICES - 1)])


def _question(
    prompt: str,
    code: str,
    why: str,
    mixed: list[str],
    words: dict[str, str],
    pictures: tuple[str, ...],
) -> Question:
    letters = dict(zip(mixed, ascii_uppercase, strict=False))
    wrong = tuple(Wrong(letter, text) for text, letter in letters.items() if text != why)
    choices = tuple(words[text] for text in mixed)
    return Question(
        "diagram", prompt, code, letters[why], why, wrong, choices=choices, pictures=pictures
    )


def _arrows(names: dict[str, Any]) -> Iterator[str]:
    def is_own(kind: type) -> bool:
        return kind.__module__ == "__main__"

    for thing in [thing for thing in names.values() if is_own(type(thing))]:
        kind = type(thing)
        for base in filter(is_own, kind.__bases__):
            yield f"{kind.__name__} ──is a──> {base.__name__}"
        for value in fields(thing).values():
            many = isinstance(value, list)
            for held in filter(is_own, map(type, value if many else [value])):
                yield f"{kind.__name__} ──knows {'many' if many else 'one'}──> {held.__name__}"
