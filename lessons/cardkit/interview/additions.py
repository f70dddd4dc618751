"""Questions on where a small new change would go."""

import ast
import random
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cardkit.interview.cases import Case, Subject
from cardkit.interview.forms import Asked
from cardkit.interview.pieces import LOOPS, within
from cardkit.interview.words import is_fair, lines_named, told
from cardkit.questions.model import Question

WHERE = "What would you add, and where?"


def extend(subject: Subject, case: Case, dice: random.Random) -> Asked | None:
    options = [*_at_loops(subject, case), *_count_calls(subject, case)]
    return min(options, key=lambda asked: asked.faults + dice.random(), default=None)


def _at_loops(subject: Subject, case: Case) -> Iterator[Asked]:
    loops = [node for node in within(subject.piece.shown) if isinstance(node, LOOPS)]
    for loop in loops:
        top, first = loop.lineno, loop.body[0].lineno
        rounds = list(pairwise(case.lines)).count((top, first))
        if not rounds or any(loop in within(outer) for outer in loops):
            continue
        counter = f"Set a counter to 0 above line {top}. Add 1 inside the loop, above line {first}."
        prompt = f"You want to print, just once, how many rounds the loop on line {top} began. "
        answer = f"{counter} Print it {_ways_out([loop], top)}."
        why = f"In this call the counter reaches {rounds}."
        yield Asked(Question("extend", prompt + WHERE, "", answer, why), case, 0.5 + (rounds == 1))

        most = min(rounds - 1, 2)
        changed = subject.run_as(case, _limited(subject.piece.text, loop, most)) if most else None
        if changed and is_fair(instead := told(changed.outcome, unlike=case.outcome)):
            prompt = (
                f"The loop on line {top} should stop after {('one round', 'two rounds')[most - 1]}"
            )
            prompt += f" at most. {WHERE} What would then go differently in this call?"
            answer = f"{counter} There too, `break` if it is over {most}. The call then {instead}."
            yield Asked(Question("extend", prompt, "", answer, ""), case, changed.outcome.crashed)


def _limited(text: str, loop: ast.For | ast.While, most: int) -> str:
    """The text, with the counter and the `break` that the key describes."""
    lines, first = text.split("\n"), loop.body[0]
    inner, outer = lines[first.lineno - 1][: first.col_offset], lines[loop.lineno - 1]
    lines.insert(first.lineno - 1, f"{inner}if (_rounds := _rounds + 1) > {most}: break")
    lines.insert(loop.lineno - 1, f"{outer[: loop.col_offset]}_rounds = 0")
    return "\n".join(lines)


def _count_calls(subject: Subject, case: Case) -> Iterator[Asked]:
    function, owner = subject.piece.shown, subject.piece.owner
    first = function.body[0].lineno
    refuses = any(isinstance(node, ast.Raise) for node in within(function))
    if not (places := _ways_out(function.body, first) if refuses else f"above line {first}"):
        return
    calls = f"the calls of `{function.name}`" + " that it does not refuse" * refuses
    whose = "all objects together" if owner else "the whole program"
    prompt = f"You want one count of {calls}, for {whose}. {WHERE}"
    if owner:
        answer = f"`calls = 0` in the class, outside its methods. `{owner.name}.calls += 1`"
    else:
        answer = "`calls = 0` outside the function, and `global calls` in it. `calls += 1`"
    why = "Any other place that just those calls reach is right too."
    if subject.receiver == "self":
        why += " `self.calls += 1` would count for one object only."
    yield Asked(Question("extend", prompt, "", f"{answer} {places}.", why), case, 2 - refuses / 2)


def _ways_out(body: Sequence[ast.stmt], like: int) -> str:
    """Where to put a line so that it runs once, whichever way these statements end normally."""
    exits = [n.lineno for top in body for n in (top, *within(top)) if isinstance(n, ast.Return)]
    places = [f"below line {body[-1].end_lineno}, indented like line {like}"] * _may_end(body)
    if exits:
        places.append(f"just before the `return` on {lines_named(exits)}")
    return ", and ".join(places)


def _may_end(body: Sequence[ast.stmt]) -> bool:
    """Whether the end of these statements may be reached, going by the last."""
    match body[-1] if body else None:
        case ast.Return() | ast.Raise():
            return False
        case ast.If(_, then, otherwise):
            return _may_end(then) or _may_end(otherwise)
        case ast.With(_, inside):
            return _may_end(inside)
        case ast.Try(tried, handlers, otherwise):
            return _may_end(otherwise or tried) or any(_may_end(h.body) for h in handlers)
        case ast.While(ast.Constant()) as loop:
            return any(isinstance(node, ast.Break) for node in within(loop))
    return True
