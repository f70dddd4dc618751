"""Chooses a function and a call of it that are neither too easy nor too hard, and makes a sheet."""

import ast
import json
import random
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from tokenize import TokenError
from types import CodeType
from typing import Any

from cardkit.code.frames import cell_key, is_students_file
from cardkit.interview import forms
from cardkit.interview.additions import extend
from cardkit.interview.calls import Call, Notebook, rules_in
from cardkit.interview.cases import Case, Subject
from cardkit.interview.guesses import made_up
from cardkit.interview.pieces import LOOPS, MOST_LINES, Piece, within
from cardkit.interview.sheet import LEAST, MOST, QUESTIONS, Sheet, best_sheet
from cardkit.interview.values import MORE
from cardkit.interview.words import is_fair, told

MOST_FUNCTIONS = 5  # that are tried in one notebook
MOST_CALLS = 12  # that are tried of one function
WORTH_A_TRY = 2  # merit that a function must be able to add before we try it
IDEAL_STEPS = range(5, 16)  # statements that a call runs
IDEAL_FACTS, LONGEST_FACTS = 250, 600  # characters that it takes to state a call
IDEAL_LINES = 22  # of code on the page
LITTLE_RUNS = (
    "Little of this work could be run and followed, so these questions are about what could."
)
NOTHING_RUNS = "We found no call that runs this code to a fixed result, so no key comes from a run."
FAILING = "The work fails {}. The questions are about what the code does as it stands."

Wanted = Sequence[tuple[str, str]]  # functions, the best first: a `cell_key` and a name


def wanted(pieces: Iterable[Piece], floor: float = LEAST) -> list[tuple[str, str]]:
    """The functions whose sheet could have more merit than `floor`."""
    return [(cell_key(p.cell), p.name) for p in pieces if _could_beat(p, floor)]


def _could_beat(piece: Piece, floor: float) -> bool:
    nodes = list(within(piece.node))
    steps = sum(isinstance(node, ast.stmt) for node in nodes)
    too_few = 0 if any(isinstance(n, LOOPS) for n in nodes) else max(IDEAL_STEPS.start - steps, 0)
    return MOST - too_few - _shallowness(piece) > floor + WORTH_A_TRY


def _shallowness(piece: Piece) -> float:
    return 1.5 * max(2 - piece.substance, 0)


def sheet_for(
    names: dict[str, Any], functions: Wanted, checks: Sequence[str] | None, seed: str, floor: float
) -> Sheet | None:
    """A sheet on one of these functions. `names` are those of a notebook that has run.

    The calls are those that its visible checks make; with None for `checks`, they are made up.
    """
    notebook = Notebook(names)
    found = {code: piece for code in notebook.functions if (piece := notebook.piece_of(code))}
    codes = dict(zip(wanted(found.values()), found, strict=True))
    pieces = {code: found[code] for key, name in functions if (code := codes.get((key, name)))}
    if checks is None:
        programs = made_up(list(pieces.values())[:MOST_FUNCTIONS], notebook.works, seed)
        rules = [rule for program in programs for rule in rules_in(program, is_check=False)]
    else:
        rules = [rule for cell in checks for rule in rules_in(cell)]
    calls = notebook.calls(rules, pieces)
    called = [code for code in pieces if calls[code]][:MOST_FUNCTIONS]
    return best_sheet(
        (partial(_sheet, notebook, c, pieces[c], calls[c], seed) for c in called), floor
    )


def print_sheet(names: dict[str, Any], request: str) -> None:
    """`sheet_for`, with JSON in and out, for a confined process."""
    sheet = sheet_for(names, **json.loads(request))
    print(json.dumps(sheet and asdict(sheet)))


def unrun_sheet(pieces: Iterable[Piece]) -> Sheet | None:
    """A sheet for code that could not be run."""
    for piece in pieces:
        with suppress(SyntaxError, TokenError):
            if piece.text.count("\n") < MOST_LINES:
                asked = tuple(forms.explain(piece))
                return Sheet(piece.name, piece.text, questions=asked, notes=(NOTHING_RUNS,))
    return None


def _sheet(
    notebook: Notebook, code: CodeType, piece: Piece, calls: Sequence[Call], seed: str, floor: float
) -> Sheet | None:
    if not _could_beat(piece, floor):
        return None
    dice = random.Random(f"{seed} {piece.name}")
    try:
        subject = Subject(notebook, notebook.functions[code], piece)
    except (SyntaxError, TokenError, ValueError):  # it cannot stand apart from its cell
        return None
    cases = _cases(subject, dice.sample(calls, min(len(calls), MOST_CALLS)), dice)
    hopeful = (c for c in cases if MOST - _distance(subject, [c]) > floor + WORTH_A_TRY)
    if not (case := next(filter(None, map(subject.watched, hopeful)), None)):
        return None
    others = [c for c in cases if c.call.passes and c.outcome != case.outcome and _is_short(c)]
    others = list(filter(subject.is_steady, others[:3]))
    rule = forms.rule(subject, others)
    second = forms.gives(subject, others[0]) if others and not rule else None
    made = [
        forms.holds(subject, case, dice),
        forms.gives(subject, case),
        forms.change(subject, case, dice, avoid=rule.line if rule else 0),
        extend(subject, case, dice),
        rule or (second and second._replace(faults=second.faults + 2)),
    ]
    best = sorted(filter(None, made), key=lambda one: one.faults + dice.random())[:QUESTIONS]
    asked = [one for one in made if one and any(one is other for other in best)]
    merit = sum(4 - one.faults for one in asked) - _distance(
        subject, [one.case for one in asked] or [case]
    )
    questions, earlier = [], None
    for question, about, *_ in asked:
        questions.append(
            replace(question, shown="" if about is earlier else _stated(about, earlier))
        )
        earlier = about
    questions += forms.explain(piece)[: QUESTIONS - len(asked)]
    helpers, _ = _helpers(subject, [one.case for one in asked])
    sheet = Sheet(piece.name, piece.text, helpers, tuple(questions), merit=merit)
    notes = [FAILING.format(case.call.rule.name)] * (case.call.passes is False)
    return replace(sheet, notes=(*notes, *[LITTLE_RUNS] * sheet.is_thin))


def _cases(subject: Subject, calls: Iterable[Call], dice: random.Random) -> list[Case]:
    """The different calls that a person could follow, the best first."""
    cases: dict[str, Case] = {}
    for tries, call in enumerate(calls):
        if tries == MOST_CALLS // 3 and not cases:
            break
        if not (case := subject.run(call)):
            continue
        # Unless the code is faulty, a crash is our doing: we shortened a list or made a value up.
        is_silly = case.outcome.crashed and case.call.passes is not False
        if len(facts := _stated(case)) <= LONGEST_FACTS and MORE not in facts and not is_silly:
            cases[facts] = case
    return sorted(cases.values(), key=lambda case: _distance(subject, [case]) + dice.random())


def _is_short(case: Case) -> bool:
    return len(_stated(case)) <= 1.5 * IDEAL_FACTS


def _distance(subject: Subject, cases: Sequence[Case]) -> float:
    """How far a sheet with these calls is from the ideal one. The first call counts most."""
    case, (helpers, unseen) = cases[0], _helpers(subject, cases)
    steps, size = len(case.lines), (subject.piece.text + helpers).count("\n")
    lines = {n for n, node in subject.statements.items() if not isinstance(node, ast.Raise)}
    return (
        max(IDEAL_STEPS.start - steps, (steps - IDEAL_STEPS.stop) / 4, 0)
        + max(len(_stated(case)) - IDEAL_FACTS, 0) / 80
        + max(size - IDEAL_LINES, 0) / 4
        + case.others.total() / 30
        + 4 * len(lines - set(case.lines)) / max(len(lines), 1)  # the share that does not run
        + _shallowness(subject.piece)
        + 4 * unseen
        + 3 * (not is_fair(told(case.outcome)))
        + 2 * case.outcome.crashed
        + 1 * bool(case.outcome.raises)  # a refusal shows little of the rest
    )


def _helpers(subject: Subject, cases: Iterable[Case]) -> tuple[str, int]:
    """The other functions that these calls run, and how many of them there is no room for."""
    room, unseen = MOST_LINES - subject.piece.text.count("\n") - 1, 0
    by_heading: dict[str, list[str]] = {}
    for code in {code: None for case in cases for code in case.others}:
        piece = subject.notebook.piece_of(code)
        is_inner = "<" in code.co_qualname or code == subject.code  # shown already
        unseen += not piece and not is_inner and is_students_file(code.co_filename)
        if piece and not is_inner and not piece.is_getter:
            lines = piece.text.split("\n")
            heading = lines.pop(0) if piece.owner else ""
            if len(lines) < room:
                room -= len(lines) + (heading not in by_heading)
                by_heading.setdefault(heading, []).extend(lines)
            else:
                unseen += 1
    parts = ("\n".join([heading, *lines]).strip("\n") for heading, lines in by_heading.items())
    return "\n".join(parts), unseen


def _stated(case: Case, earlier: Case | None = None) -> str:
    """All that the call depends on. Constants share a line, and are not stated a second time."""
    facts = {
        f"{name} = {value}": name.split(".")[-1].lstrip("_")[:1].isupper()
        for name, value in case.before.items()
    }
    known = _stated(earlier) if earlier else ""
    lines = [fact for fact, is_constant in facts.items() if not is_constant]
    if case.typed:
        lines.append("The user types " + ", then ".join(map(repr, case.typed)) + ".")
    constants = (f for f, is_constant in facts.items() if is_constant and f not in known)
    lines.append(";  ".join(constants))
    if not earlier or not earlier.legend:
        lines += [f"({label} stands for {whole})" for label, whole in case.legend.items()]
    return "\n".join(filter(None, lines)) or "(It needs no values.)"
