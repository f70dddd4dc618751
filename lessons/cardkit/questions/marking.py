"""Marks an answer. It judges what the student meant, and forgives how they typed it."""

import builtins
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from string import ascii_uppercase

from cardkit.checking.failures import RAN, clipped, described
from cardkit.questions import typed
from cardkit.questions.forms import behaviour, outcome
from cardkit.questions.model import GAP, Marked, Question, Wrong
from cardkit.questions.programs import Run, called, filled, run, run_students

LONGEST_ANSWER = 5000
LONGEST_LIST = 20
_ERRORS = (name.casefold() for name in dir(builtins) if name.endswith("Error"))
_NAMED = re.compile(f"({'|'.join(_ERRORS)})$")


def mark(question: Question, answer: str) -> Marked:
    """Mark what a student typed or chose. `Question.answer` says what each form takes."""
    if not answer.strip():
        return _unread("Give an answer first.")
    if len(answer) > LONGEST_ANSWER:
        return _unread(f"That is too long. An answer has at most {LONGEST_ANSWER:,} characters.")
    return _MARKERS[question.form](question, answer)


def _unread(why: str) -> Marked:
    return Marked(False, why, counts=False)


def _verdict(
    question: Question,
    right: bool,
    matches: Callable[[Wrong], bool],
    program: str,
    rows: tuple[tuple[str, str], ...] = (),
) -> Marked:
    belief = None if right else next(filter(matches, question.wrong), None)
    why = question.why if right else belief.why if belief else ""
    return Marked(right, why, belief=belief, rows=rows, program=program)


def _predict(question: Question, answer: str) -> Marked:
    def without_brackets(text: str) -> str:
        return typed.essence(re.sub(r"[\[\](){}]", " ", typed.plain(text)))

    given = typed.essence(answer)
    known = [question.answer, *(wrong.answer for wrong in question.wrong)]
    if given not in map(typed.essence, known):
        # Right and wrong answers get the same request, so that it gives nothing away.
        if re.search(r"(?<!\w)(error|exception)\W*$", answer.casefold()) and not _NAMED.search(
            given
        ):
            return _unread("Which error? Type its name, such as `IndexError`.")
        if without_brackets(answer) in map(without_brackets, known):
            return _unread("Type the brackets just as Python prints them.")
    right = given == typed.essence(question.answer)
    return _verdict(question, right, lambda w: typed.essence(w.answer) == given, question.code)


def _diagram(question: Question, answer: str) -> Marked:
    letters = list(ascii_uppercase[: len(question.choices)])
    given = re.sub(r"\W", "", typed.plain(answer)).upper()
    if given not in letters:
        return _unread(f"Choose a letter from A to {letters[-1]}.")
    return _verdict(question, given == question.answer, lambda w: w.answer == given, question.code)


def _find(question: Question, answer: str) -> Marked:
    count = len(question.code.split("\n"))
    found = re.fullmatch(r"\D*?(\d{1,4})\W*", typed.plain(answer))
    if not found or not 1 <= int(found[1]) <= count:
        return _unread(f"Give the number of one line, from 1 to {count}.")
    given = str(int(found[1]))
    return _verdict(question, given == question.answer, lambda w: w.answer == given, question.code)


def _order(question: Question, answer: str) -> Marked:
    lines = typed.code(answer)
    used = Counter(typed.essence(line) for line in lines.split("\n") if line.strip())
    if used - Counter(map(typed.essence, question.choices)):
        return _unread("Use only the lines that you were given, each of them once.")
    return _tried(question, filled(question.code, lines))


def _write(question: Question, answer: str) -> Marked:
    lines = typed.code(answer)
    if lines == question.start.strip():
        return _unread("Write your code after what is already there.")
    if question.start.endswith(":\n    ") and not re.search(r"(?m)^\s*(def|class) ", lines):
        lines = question.start + lines.replace("\n", "\n    ")  # only the body was given
    # Methods go into the class. A whole class, or lines that try it out, go after it.
    outside = re.search(r"(?m)^(?!def |@|import |from |#|[\s)\]}]|$)", lines)
    if outside and not re.search(f"(?m)^{re.escape(GAP)}", question.code):
        methods, rest = lines[: outside.start()], lines[outside.start() :]
        return _tried(question, f"{filled(question.code, methods + 'pass')}\n\n{rest}")
    return _tried(question, filled(question.code, lines))


def _tried(question: Question, program: str) -> Marked:
    """Run every trial after the program, and report the first that goes wrong."""
    alone = run_students(program)
    if isinstance(alone.error, SyntaxError):
        return _unreadable(alone.error)
    runs = [alone] if alone.endless else []
    for trial in question.trials:
        if runs and runs[-1].endless:  # one wait is enough
            break
        ran = run_students(f"{program}\n\n{trial.code}")
        # Leave out what the student's own demo lines printed. That is not part of the answer.
        runs.append(replace(ran, printed=ran.printed.removeprefix(alone.printed)))
    got = tuple(map(outcome, question.trials, runs))
    for trial, ran, result in zip(question.trials, runs, got, strict=False):
        if result.split() != trial.wanted.split():
            what = ("we tried", trial.title) if trial.title else (RAN, trial.code)
            told = _told(ran) if ran.error else result
            rows = (what, ("you got", told), ("we wanted", trial.wanted))
            whole = f"{program}\n\n{trial.code}"
            return _verdict(
                question, False, lambda w: behaviour(question, w.answer) == got, whole, rows
            )
    return Marked(True, question.why, program=f"{program}\n\n{question.trials[0].code}")


def _break(question: Question, answer: str) -> Marked:
    if not question.call:
        return _break_with_lines(question, typed.code(answer))
    numbers, (low, high) = typed.numbers(answer), question.between
    count = question.call.count("{}")
    if "[{}]" in question.call:
        fits = numbers is not None and len(numbers) <= LONGEST_LIST
        wanted = f"a list of at most {LONGEST_LIST} whole numbers"
    else:
        fits = numbers is not None and len(numbers) == count
        wanted = "one whole number" if count == 1 else f"{count} whole numbers"
    if numbers is None or not fits or not all(low <= number <= high for number in numbers):
        return _unread(f"Give {wanted} from {low} to {high}.")
    # Only numbers come from the student, so loops can be counted and nobody waits for a clock.
    line = called(question.call, numbers)
    right, got = run(f"{question.fixed}\n{line}"), run(f"{question.code}\n{line}")

    def matches(wrong: Wrong) -> bool:
        if wrong.span:
            return wrong.span[0] <= numbers[0] <= wrong.span[1]
        return typed.numbers(wrong.answer) == numbers

    return _compared(question, line, right, got, matches)


def _break_with_lines(question: Question, lines: str) -> Marked:
    for name in re.findall(r"(?m)^def (test\w*)\(\):", lines):  # pytest would call it
        lines += "" if re.search(rf"(?m)^{name}\(", lines) else f"\n{name}()"
    right = run_students(f"{question.fixed}\n{lines}")
    if isinstance(right.error, AssertionError):
        why = "That fails on right code. Take the expected value from the rule, not from the code."
        return Marked(False, why, rows=((RAN, lines),), program=f"{question.fixed}\n\n{lines}")
    if isinstance(right.error, SyntaxError):
        return _unreadable(right.error)
    if right.error:
        return _unread(f"Your lines must work on code without the bug. There: {_told(right)}")
    got = run_students(f"{question.code}\n{lines}")
    if not right.printed and right.result == got.result and not re.search("assert|raises", lines):
        return _unread("Your lines print nothing. Use `print` to show the wrong result.")
    if (
        right.result != got.result
        and right.result != run_students(f"{question.fixed}\n{lines}").result
    ):
        return _unread("Your lines print something new each time. Print a result that stays.")
    return _compared(question, lines, right, got, lambda _: True)


def _compared(
    question: Question, lines: str, right: Run, got: Run, matches: Callable[[Wrong], bool]
) -> Marked:
    rows = ((RAN, lines), ("it gives", _told(got)), ("it should give", _told(right)))
    shows = right.result != got.result
    return _verdict(question, shows, matches, f"{question.code}\n\n{lines}", rows)


def _unreadable(error: SyntaxError) -> Marked:
    line = f" Look at `{error.text.strip()}`." if error.text and error.text.strip() else ""
    problem = re.sub(r" (on|\(detected at) line \d+\)?", "", error.msg)
    return _unread(f"Python cannot read this: {problem}.{line}")


def _told(ran: Run) -> str:
    """A run's result, with its error's message."""
    if ran.endless:
        return "it never ends"
    return clipped(f"{ran.printed}{described(ran.error)}" if ran.error else ran.result)


_MARKERS = {
    "predict": _predict,
    "diagram": _diagram,
    "find": _find,
    "order": _order,
    "write": _write,
    "break": _break,
}
