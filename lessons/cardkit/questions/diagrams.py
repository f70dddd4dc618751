"""The `diagram` form: each choice is drawn from the live objects of one run."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, islice, product
from string import ascii_uppercase
from typing import Any

from cardkit.code.objects import fields
from cardkit.pictures.object_graph import Box, describe, trace
from cardkit.pictures.object_layout import draw
from cardkit.questions.dice import Dice
from cardkit.questions.forms import distinct_beliefs
from cardkit.questions.model import Question, Wrong
from cardkit.questions.programs import Run, run, tidy
from cardkit.questions.skill import Discard

WRONG_CHOICES = 3  # so that a guess is right one time in four
MOST_SLIPS = 8
_SLIPS = (("leaves out what `{}` does", "pass"), ("runs `{}` twice", "{0}; {0}"))


def diagram(code: str, why: str, wrong: Mapping[str, str]) -> Question:
    """The student picks the object diagram.

    Each wrong choice comes from a program in `wrong`, from skipping or repeating a line, or both.
    """
    graphs: dict[str, list[Box]] = {}

    def words(ran: Run) -> str:
        boxes = trace(_named(ran))
        graphs[text := describe(boxes)] = boxes
        return text

    def slips() -> Iterator[Wrong]:
        # Vary the wrong programs too, or the key would be the choice most like all the others.
        programs = [("", code), *wrong.items()]
        for (how, edit), line, (belief, program) in product(_SLIPS, _simple_lines(code), programs):
            slip = line.replace(line.strip(), edit.format(line.strip()))
            ran = run("\n".join(slip if x == line else x for x in tidy(program).split("\n")))
            before = set(graphs)
            if not ran.error and _named(ran).keys() == names and words(ran) not in before:
                also = f"{belief} That diagram also" if belief else "That diagram"
                yield Wrong(words(ran), f"{also} {how.format(line.strip())}.")

    right = _finished(code)
    key, names = words(right), _named(right).keys()
    found = [Wrong(words(_finished(each)), text) for text, each in wrong.items()]
    beliefs = list(distinct_beliefs(key, found, str))
    prompt = "Which diagram shows the names and objects after the last line?"
    question = _question(prompt, tidy(code), key, why, beliefs, list(islice(slips(), MOST_SLIPS)))
    return replace(question, pictures=tuple(draw(graphs[text]) for text in question.choices))


def class_diagram(story: str, code: str, why: str, wrong: Mapping[str, str]) -> Question:
    """The student picks the class diagram for a story. The hidden `code` makes its objects."""

    def words(program: str) -> str:
        return "\n".join(sorted(set(_arrows(_named(_finished(program))))))

    key, found = words(code), [Wrong(words(each), text) for text, each in wrong.items()]
    prompt = f"{story} Which diagram of the classes fits best?"
    return _question(prompt, "", key, why, list(distinct_beliefs(key, found, str)), [])


def _question(
    prompt: str, code: str, key: str, why: str, beliefs: list[Wrong], slips: list[Wrong]
) -> Question:
    if len(beliefs + slips) < WRONG_CHOICES:
        raise Discard(f"a diagram needs {WRONG_CHOICES} wrong beliefs that lead to other diagrams")
    dice = Dice(prompt + code)
    offered = _balanced(dice, key, beliefs, slips)
    choices = dice.mixed([key, *(belief.answer for belief in offered)])
    letters = dict(zip(choices, ascii_uppercase, strict=False))
    wrong = tuple(Wrong(letters[belief.answer], belief.why) for belief in offered)
    return Question("diagram", prompt, code, letters[key], why, wrong, choices=tuple(choices))


def _balanced(dice: Dice, key: str, beliefs: list[Wrong], slips: list[Wrong]) -> tuple[Wrong, ...]:
    """Pick wrong choices so that the key is as likely to be the most typical as the least."""
    texts = [key, *(wrong.answer for wrong in beliefs + slips)]
    parts = {text: set(re.split(r"\n|(?<=\.) ", text)) for text in texts}  # its boxes, or arrows
    luck = {text: dice.random() for text in texts}
    place = dice.randint(0, WRONG_CHOICES)

    def cost(group: tuple[Wrong, ...]) -> tuple[bool, int, int]:
        shown = [key, *(wrong.answer for wrong in group)]
        ranked = sorted(shown, key=lambda a: luck[a] + sum(len(parts[a] ^ parts[b]) for b in shown))
        only_slips = sum(wrong in slips for wrong in group)
        return only_slips == WRONG_CHOICES, abs(ranked.index(key) - place), only_slips

    return min(dice.mixed(combinations(beliefs + slips, WRONG_CHOICES)), key=cost)


def _simple_lines(code: str) -> list[str]:
    """The lines that a reader could overlook, the last first."""
    lines = reversed(tidy(code).split("\n"))
    return [line for line in lines if re.fullmatch(r" *(?!self\.|return)\w.*[^:]", line)]


def _finished(code: str) -> Run:
    ran = run(tidy(code))
    if ran.error:
        raise ValueError(f"the code of a diagram stopped with {ran.result}:\n{tidy(code)}")
    return ran


def _named(ran: Run) -> dict[str, Any]:
    """The names that a program leaves, without its classes, functions and private names."""
    names = ran.names.items()
    return {name: value for name, value in names if name[0] != "_" and not callable(value)}


def _arrows(names: dict[str, Any]) -> Iterator[str]:
    """An arrow to each superclass, and to each class that an object holds, unless inherited."""

    def is_own(kind: type) -> bool:
        return kind.__module__ == "__main__"

    known: dict[type, set[str]] = {}
    for thing in [thing for thing in names.values() if is_own(type(thing))]:
        arrows = known.setdefault(type(thing), set())
        for value in fields(thing).values():
            many = isinstance(value, list)
            for held in filter(is_own, map(type, value if many else [value])):
                arrows.add(f"──knows {'many' if many else 'one'}──> {held.__name__}")
    for kind, arrows in known.items():
        inherited = [known.get(base, set()) for base in kind.__mro__[1:]]
        yield from (f"{kind.__name__} {arrow}" for arrow in arrows.difference(*inherited))
        for base in filter(is_own, kind.__bases__):
            yield f"{kind.__name__} ──is a──> {base.__name__}"
