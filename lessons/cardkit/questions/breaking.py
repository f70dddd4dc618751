"""The `break` form: the student shows a bug, with numbers or with a few lines."""

from collections.abc import Iterable, Mapping, Sequence

from cardkit.questions.forms import distinct_beliefs
from cardkit.questions.model import Question, Wrong
from cardkit.questions.programs import called, run, tidy
from cardkit.questions.skill import Discard

_Input = int | Sequence[int]


def break_it(
    rule: str,
    code: str,
    good: str,
    bad: str,
    call: str,
    between: tuple[int, int],
    inputs: Iterable[_Input],
    why: str,
    wrong: Mapping[str, _Input],
) -> Question:
    """The student gives whole numbers that show the bug made by replacing `good` with `bad`.

    `call` has {} for each number, or [{}] for a list of them. The key is the first of `inputs` that
    shows the bug. `wrong` maps an explanation to an input, or a `range`, that does not.
    """
    fixed, faulty = tidy(code), tidy(code.replace(good, bad))

    def shows(given: _Input) -> bool:
        numbers = [given] if isinstance(given, int) else list(given)
        line = called(call, numbers)
        allowed = all(between[0] <= number <= between[1] for number in numbers)
        return allowed and run(f"{fixed}\n{line}").result != run(f"{faulty}\n{line}").result

    def text(given: _Input) -> str:
        return str(given) if isinstance(given, int | list) else ", ".join(map(str, given))

    key = next(filter(shows, inputs), None)
    if key is None:
        raise Discard("none of the inputs shows the bug")
    count = call.count("{}")
    what = "a whole number" if count == 1 else f"{count} whole numbers"
    what = "a list of whole numbers" if "[{}]" in call else what
    blanks = call.replace("[{}]", "{}").replace("{}", "?")
    prompt = (
        f"{rule} The code has a bug. Give {what} from {between[0]} to {between[1]} "
        f"for which `{blanks}` shows the bug."
    )
    prompt += " You may repeat a number." if count > 1 else ""
    beliefs = []
    for said, given in wrong.items():
        span = (given[0], given[-1]) if isinstance(given, range) else None
        example = sum(span) // 2 if span else given
        if not shows(example):
            beliefs.append(Wrong(text(example), said, span))
    distinct = distinct_beliefs(text(key), beliefs, str)
    return Question(
        "break", prompt, faulty, text(key), why, distinct, fixed=fixed, call=call, between=between
    )


def break_with_lines(
    rule: str, code: str, fixed: str, answer: str, why: str, wrong: Mapping[str, str]
) -> Question:
    """The student writes lines that work on the `fixed` code, and give another result on `code`.

    Any lines that miss the bug get the first explanation whose own lines miss it too.
    """
    fixed, code = tidy(fixed), tidy(code)

    def shows(lines: str) -> bool:
        wanted, got = run(f"{fixed}\n{lines}"), run(f"{code}\n{lines}")
        return not wanted.error and wanted.result != got.result

    if not shows(tidy(answer)):
        raise Discard("the answer does not show the bug")
    beliefs = tuple(Wrong(tidy(v), text) for text, v in wrong.items() if not shows(tidy(v)))[:1]
    prompt = (
        f"{rule} The code has a bug. Write a few lines to run after this code. They must print "
        "something that would be different without the bug."
    )
    return Question("break", prompt, code, tidy(answer), why, beliefs, fixed=fixed)
