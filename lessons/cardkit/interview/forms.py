"""Questions on what one call does. Each function returns None if it has no fair question."""

import ast
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardkit.code.mutants import mutants
from cardkit.interview.cases import Case, Subject
from cardkit.interview.pieces import FORKS, Piece, only_copies, within
from cardkit.interview.words import is_fair, path, told
from cardkit.questions.model import Question

LONGEST_VALUE = 60  # characters
MOST_CHANGES = 10  # that are run
GUESSABLE = ("True", "False", "[]", "0")
ORDINALS = ("first", "second", "third")


class Asked(NamedTuple):
    question: Question
    case: Case
    faults: float = 0  # 0 if it takes understanding; at 4, anyone could answer it
    line: int = 0  # the line that it changes or asks about


def holds(subject: Subject, case: Case, dice: random.Random) -> Asked | None:
    """Ask what a variable holds after a line. A value that changes again later is best."""
    options = []
    steps = zip(case.lines, case.held, case.held[1:], strict=False)
    for index, (line, before, after) in enumerate(steps):
        node, nth = subject.statements.get(line), case.lines[:index].count(line)
        if not node or nth >= len(ORDINALS) or subject.code in case.others:  # or it calls itself
            continue
        for name, value in after.items():
            if value == before.get(name) or not is_fair(value, LONGEST_VALUE):
                continue
            is_plain = isinstance(node, ast.For) or only_copies(node)
            is_result = value in (case.outcome.returns, dict(case.outcome.changes).get(name))
            faults = 4 if is_plain or value.strip("'") in case.typed else 3 * is_result
            when = f" for the {ORDINALS[nth]} time" if case.lines.count(line) > 1 else ""
            prompt = f"What does `{name}` hold just after line {line} has run{when}?"
            why = f"Just before, it held `{before[name]}`." if name in before else ""
            asked = Asked(Question("holds", prompt, "", f"It holds `{value}`.", why), case, faults)
            options.append((faults - (nth == 1) - (name in before) + dice.random(), asked))
    return min(options, key=lambda option: option[0])[1] if options else None


def gives(subject: Subject, case: Case) -> Asked | None:
    if not is_fair(answer := told(case.outcome)):
        return None
    prompt = "What does this call do? Say what it returns or raises, and what it changes or prints."
    ran = (subject.statements.get(line) for line in case.lines)
    is_plain = all(node and (isinstance(node, ast.If) or only_copies(node)) for node in ran)
    said = case.outcome.message if case.outcome.crashed and is_fair(case.outcome.message) else ""
    why = path(case.lines) + (said and f" Python says “{said}”.")
    question = Question("gives", prompt, "", f"It {answer}.", why)
    return Asked(question, case, 3 * is_plain + (case.outcome.returns in GUESSABLE))


def change(subject: Subject, case: Case, dice: random.Random, avoid: int) -> Asked | None:
    """Ask what a small change would do to this call. One that does not just crash is best.

    The line to `avoid` is another question's answer.
    """
    text, options, tries = subject.piece.text, list[Asked](), 0
    changes = mutants("", text)
    for mutant in dice.sample(changes, len(changes)):
        old, new = text.split("\n"), mutant.source.split("\n")
        line = next(n for n, (a, b) in enumerate(zip(old, new, strict=False), 1) if a != b)
        is_dropped = mutant.kind == "dropped statement"
        is_dull = any(text in mutant.change.new for text in ("XX", "while False:", "-0"))
        if is_dull or len(old) != len(new) or subject.start_of(line) not in case.lines:
            continue
        changed, tries = subject.run_as(case, mutant.source), tries + 1
        if changed and is_fair(answer := told(changed.outcome, unlike=case.outcome)):
            is_plain = is_dropped and changed.lines == case.lines and case.lines.count(line) == 1
            faults = 2 if changed.outcome.crashed or is_plain else 0
            faults += mutant.change.new.startswith("if not (") + (line == avoid)
            faults += changed.lines == case.lines and not is_dropped  # only a value moves
            prompt = f"Suppose that line {line} were `{mutant.change.new}`. "
            prompt += "What would go differently in this call, and why?"
            question = Question("change", prompt, "", f"It {answer}.", path(changed.lines))
            options.append(Asked(question, case, faults, line))
        if tries == MOST_CHANGES or (options and not options[-1].faults):
            break
    return min(options, key=lambda asked: asked.faults, default=None)


def rule(subject: Subject, cases: Sequence[Case]) -> Asked | None:
    """Ask which condition prevents a wrong result that would fail a check."""
    options = sorted(
        (o for case in cases for o in _faulty(subject, case)), key=lambda o: o[0].faults
    )
    return next((asked for asked, text in options[:3] if subject.breaks(asked.case, text)), None)


def _faulty(subject: Subject, case: Case) -> Iterator[tuple[Asked, str]]:
    """For each condition that the call depends on: the question, and the code without it."""
    tests = [node.test for node in within(subject.piece.shown) if isinstance(node, FORKS)]
    versions = [
        (test.lineno, truth, text, other.outcome)
        for truth in (False, True)
        for test in tests
        if subject.start_of(test.lineno) in case.lines and not isinstance(test, ast.Constant)
        if (other := subject.run_as(case, text := _forced(subject.piece.text, test, truth)))
    ]
    for line, truth, text, outcome in versions:
        right, wrong = told(case.outcome), told(outcome, unlike=case.outcome)
        is_alone = {n for n, _, _, other in versions if other == outcome} == {line}
        if is_alone and is_fair(right) and is_fair(wrong):
            prompt = (
                f"This call {right}. In a faulty version, which fails {case.call.rule.name}, "
                f"it {wrong}. Which line of yours prevents that, and how?"
            )
            answer = f"The condition on line {line}, with what depends on it."
            why = f"The faulty version takes it as always {truth}."
            faults = truth + (len(tests) == 1) / 2 + (not case.call.is_direct) / 2
            faults += 2 * (outcome.crashed or bool(truth and outcome.raises))
            yield Asked(Question("rule", prompt, "", answer, why), case, faults, line), text


def _forced(text: str, test: ast.expr, truth: bool) -> str:
    """The text with this condition replaced, and with the same line numbers."""
    lines, first, last = text.encode().split(b"\n"), test.lineno, test.end_lineno or test.lineno
    before, after = lines[first - 1][: test.col_offset], lines[last - 1][test.end_col_offset :]
    lines[first - 1 : last] = [before + f"({truth}{chr(10) * (last - first)})".encode() + after]
    return b"\n".join(lines).decode()


def explain(piece: Piece) -> list[Question]:
    """Questions that need no run. Whoever asks them judges from the text."""
    name, line = piece.node.name, piece.shown.body[-1].lineno
    keys = {
        f"What is `{name}` for? Say what line {line} does towards that.": (
            "The student's own words fit the lines, and do not just read them out."
        ),
        f"Make up a call of `{name}`, and go through the lines. What happens?": (
            "The student follows the lines in the order that Python would."
        ),
        "Name a small change to one line that would make it wrong. What would you then see?": (
            "A result or an error that would follow, and not just “it would not work”."
        ),
        "How would you find out whether it is right? Name two different cases to try.": (
            "Two cases that differ in kind, each with the result that it should give."
        ),
    }
    return [Question("explain", q, "", key, "Judge this from the code.") for q, key in keys.items()]
