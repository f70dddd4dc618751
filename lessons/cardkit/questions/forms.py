"""Builds the questions that generators return. The key and wrong answers come from running code.

`wrong` maps an explanation to a belief: code that does what a mistaken student expects. A belief
that leads to the right answer is left out. A question is thrown away if no belief is left, or if
two lead to the same answer.
"""

import traceback
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace

from cardkit.questions import typed
from cardkit.questions.dice import Dice
from cardkit.questions.model import GAP, Question, Trial, Wrong
from cardkit.questions.programs import FILENAME, NOTHING, Run, filled, run, tidy
from cardkit.questions.skill import Discard

_NOTICED = "The error was noticed here, but this line is right. Where did its bad value come from?"
_ON_THE_WAY = "This line is right. It only made the call in which the error happened."


def predict(code: str, why: str, wrong: Mapping[str, str], then: str = "") -> Question:
    """The student types what the code prints. `then` is a last line for it and its variants."""

    def whole(program: str) -> str:
        return f"{tidy(program)}\n{then}".rstrip()

    ran = run(whole(code))
    if ran.endless or ran.result == NOTHING or " at 0x" in ran.result:
        raise Discard("the code must end, print or raise, and print no address")
    beliefs = [Wrong(run(whole(v)).result, text) for text, v in wrong.items() if v != code]
    prompt = "What does this print? If it stops with an error, end with the name of the error."
    distinct = distinct_beliefs(ran.result, beliefs, typed.essence)
    return Question("predict", prompt, whole(code), ran.result, why, distinct)


def find(
    code: str,
    good: str,
    bad: str,
    why: str,
    wrong: Mapping[str, str],
    goal: str = "",
    with_traceback: bool = False,
) -> Question:
    """The student picks the line in which `good` has become `bad`.

    `code` is right. `wrong` maps an explanation to a piece of the line that a student might blame.
    """
    fixed, faulty = tidy(code), tidy(code.replace(good, bad))
    lines = faulty.split("\n")
    pairs = enumerate(zip(fixed.split("\n"), lines, strict=True), 1)
    changed = [number for number, (before, after) in pairs if before != after]
    if len(changed) != 1:
        raise ValueError(f"the edit of {good!r} changes {len(changed)} lines, and must change one")
    wanted, got = run(fixed), run(faulty)
    if wanted.error or wanted.result == got.result or " at 0x" in got.result:
        raise Discard("the right code must run, and the bug must show without an address")
    blamed: dict[int, str] = {}
    arrows = _arrows(got) if with_traceback else []
    for number, _ in arrows:
        if number != changed[0]:
            blamed[number] = _NOTICED if number == arrows[-1][0] else _ON_THE_WAY
    for text, piece in wrong.items():
        for number in [n for n, line in enumerate(lines, 1) if piece in line and n != changed[0]]:
            blamed.setdefault(number, text)
    does = _traceback(got, lines) if arrows else f"But {_doing(got)}"
    return Question(
        "find",
        f"{goal} One line is wrong. Which one?".strip(),
        faulty,
        str(changed[0]),
        f"{why} The line should be `{fixed.splitlines()[changed[0] - 1].strip()}`.",
        tuple(Wrong(str(number), text) for number, text in sorted(blamed.items())),
        shown=f"It should print:\n{wanted.result}\n\n{does}",
        fixed=fixed,
    )


def write(
    prompt: str,
    code: str,
    answer: str,
    trials: Iterable[str | Trial],
    why: str,
    wrong: Mapping[str, str],
    start: str = "",
) -> Question:
    """The student writes what belongs in the code's GAP, from `start` or the answer's first line.

    Each trial is a few lines that print. They must print the same as they do after `answer`.
    """
    question = _with_gap("write", prompt, code, answer, trials, why, wrong)
    return replace(question, start=start or question.answer.split("\n")[0] + "\n    ")


def order(
    prompt: str,
    code: str,
    answer: str,
    extra: str,
    trials: Iterable[str | Trial],
    why: str,
    wrong: Mapping[str, str],
) -> Question:
    """As `write`, but the student is given the answer's lines and an `extra` one, mixed."""
    prompt += " Put the lines in order, and indent them. Leave out the one line that is wrong."
    question = _with_gap("order", prompt, code, answer, trials, why, wrong)
    lines = [line.strip() for line in question.answer.split("\n") if line.strip()]
    dice = Dice(question.code + question.answer)
    mixed = dice.mixed([*lines, extra])
    while len(set(lines)) > 1 and [line for line in mixed if line != extra] == lines:
        mixed = dice.mixed(mixed)
    return replace(question, choices=tuple(mixed))


def distinct_beliefs(
    key: str, beliefs: Iterable[Wrong], essence: Callable[[str], Hashable]
) -> tuple[Wrong, ...]:
    """The beliefs that lead to a wrong answer. Raises Discard unless they can be told apart."""
    right = essence(key)
    found = [(essence(belief.answer), belief) for belief in beliefs]
    wrong = [(answer, belief) for answer, belief in found if answer != right]
    if not wrong:
        raise Discard("no wrong belief leads to a wrong answer")
    if len(dict(wrong)) < len(wrong):
        raise Discard("two wrong beliefs lead to the same answer")
    return tuple(belief for _, belief in wrong)


def outcome(trial: Trial, ran: Run) -> str:
    """What a trial gave, to compare with `trial.wanted`."""
    if trial.title and not ran.endless:
        return "it fails" if ran.error else "it passes"
    return ran.result


def behaviour(question: Question, lines: str) -> tuple[str, ...]:
    """What each trial gives with a generator's own lines in the gap."""
    program = filled(question.code, lines)
    return tuple(outcome(trial, run(f"{program}\n\n{trial.code}")) for trial in question.trials)


def _with_gap(
    form: str,
    prompt: str,
    code: str,
    answer: str,
    trials: Iterable[str | Trial],
    why: str,
    wrong: Mapping[str, str],
) -> Question:
    if GAP not in code:
        raise ValueError("the code needs a line that holds only {GAP}")
    given = [trial if isinstance(trial, Trial) else Trial(trial) for trial in trials]
    tidied = tuple(replace(trial, code=tidy(trial.code)) for trial in given)
    question = Question(form, prompt, tidy(code), tidy(answer), why, trials=tidied)
    beliefs = [Wrong(tidy(variant), text) for text, variant in wrong.items() if variant != answer]
    wanted = zip(tidied, behaviour(question, question.answer), strict=True)
    return replace(
        question,
        trials=tuple(replace(trial, wanted=result) for trial, result in wanted),
        wrong=distinct_beliefs(question.answer, beliefs, lambda lines: behaviour(question, lines)),
    )


def _doing(ran: Run) -> str:
    if ran.endless:
        return "it never ends."
    if not ran.error:
        return f"it prints:\n{ran.result}" if ran.printed.strip() else "it prints nothing."
    before = f"it prints:\n{ran.printed.rstrip()}\nand then " if ran.printed.strip() else ""
    return f"{before}it stops with {type(ran.error).__name__}."


def _arrows(ran: Run) -> list[tuple[int, str]]:
    """The line and the function of each call on the way to the error."""
    frames = traceback.walk_tb(ran.error.__traceback__ if ran.error else None)
    return [(n, f.f_code.co_qualname) for f, n in frames if f.f_code.co_filename == FILENAME]


def _traceback(ran: Run, lines: list[str]) -> str:
    """Like Jupyter's, but the same in every version of Python."""
    parts = ["But it stops:"]
    for number, name in _arrows(ran):
        inside = "" if name == "<module>" else f", in {name}"
        parts += [f"line {number}{inside}", f"---> {lines[number - 1].strip()}"]
    return "\n".join([*parts, f"{type(ran.error).__name__}: {ran.error}"])
