"""Turns a run into points. A test earns them only if it reported that it ran to its end."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardkit.checking.failures import Failure
from cardkit.code.syntax import DEFINITIONS, IMPORTS, binds, setting_up, statements
from cardlab.grading.mend import Work
from cardlab.grading.run.job import Step
from cardlab.grading.run.runner import Event, Run
from cardlab.model import Master, MasterCell, NotebookResult, Verdict
from cardlab.text import points

MOST_SIDE_ERRORS = 3
SANDBOX = (
    "The grader's sandbox allows no other program, no network and no file outside the lab. "
    "sandbox = false under [grading] in course.toml lifts that."
)


def score(master: Master, work: Work, steps: Sequence[Step], run: Run) -> NotebookResult:
    if run.problem:
        problem = f"{work.file} was not graded: {run.problem}"
        return NotebookResult(master.name, work.answers, notes=work.notes, problem=problem)
    ran = [(steps[index], outcome) for index, outcome in sorted(run.outcomes.items())]
    tests = {step.cell: outcome for step, outcome in ran if step.kind == "test"}
    verdicts = tuple(_verdict(master.cells[cell], tests[cell]) for cell in sorted(tests))
    outputs = {step.cell: (o.text, o.images) for step, o in ran if step.cell >= 0}
    errors = list(_errors(master, ran))
    side = [error for error in errors if not error.answer and any(v.failure for v in verdicts)]
    shown = (*(error for error in errors if error.answer), *side[:MOST_SIDE_ERRORS])
    result = NotebookResult(master.name, work.answers, verdicts, shown, work.notes, outputs=outputs)
    lacking = dict(_lacking(ran))
    return _blaming_imports(result, lacking) if lacking else result


def lost_points(master: Master, result: NotebookResult) -> bool:
    """Whether the notebook is missing or misbehaves. Style breaks nothing that builds on it."""
    return bool(result.problem or failed_in(master, result))


def failed_in(master: Master, result: NotebookResult) -> set[str]:
    """The tests that failed, other than for style."""
    style = {cell.name for cell in master.cells if "style" in cell.tags}
    return {verdict.name for verdict in result.verdicts if verdict.failure} - style


def _verdict(cell: MasterCell, outcome: Event) -> Verdict:
    """A last value from 0 to the cell's points is partial credit, as in nbgrader."""
    value, failure = outcome.value, outcome.failure
    if failure or outcome.event != "done":
        if not (failure and failure.rows):
            failure = Failure("", (("you got", "a failure"),))
        return Verdict(cell.name, 0, replace(explained(outcome) or failure, title=cell.title))
    if value is None or value is True or (value is not False and value == cell.points):
        return Verdict(cell.name, cell.points)
    if value is not False and 0 <= value < cell.points:
        earned, got = value, f"{points(value)} of {points(cell.points)} points"
    else:
        earned, got = 0, f"the test ended in {value}, which is neither a pass nor a score"
    return Verdict(cell.name, earned, Failure(cell.title, (("you got", got),)))


def explained(outcome: Event, is_given: bool = False) -> Failure | None:
    """A step's failure, naming any limit or refusal behind it and the setting that lifts it."""
    failure = outcome.failure
    if outcome.refused and is_given:
        failure = failure or Failure("", (("you got", "a refusal to start a program"),))
    if failure is None or not failure.rows:
        return None
    if outcome.refused or (outcome.confined and failure.kind == "refused"):
        rows = (*failure.rows, ("sandbox", SANDBOX))
        return replace(failure, rows=rows, cause=None, kind="refused")
    if failure.kind == "limit" and failure.subject:
        row = "limit", f"It is {failure.subject}, under [limits] in the instructor's course.toml."
        return replace(failure, rows=(*failure.rows, row))
    is_own = failure.kind == "refused" or (failure.kind == "lacking" and has_fix(failure))
    return replace(failure, kind="error") if is_own else failure


def has_fix(failure: Failure) -> bool:
    return bool(failure.cause and failure.cause.edits)


def _errors(master: Master, ran: Sequence[tuple[Step, Event]]) -> Iterator[Failure]:
    """The errors in answers, in other cells that define something, and that the grader caused."""
    for step, outcome in ran:
        cell = master.cells[step.cell]
        if step.kind == "given":
            failure = explained(outcome, is_given=True)
            if failure and failure.kind in ("lacking", "refused", "limit"):
                yield replace(failure, title=f"The given cell {cell.name or cell.id} failed")
        elif step.kind == "student" and outcome.failure:
            is_answer = step.cell >= 0
            where = f"your cell for {cell.label}" if is_answer else "one of your other cells"
            title, answer = f"Running {where} gave an error", cell.name * is_answer
            if is_answer or _defines_something(step.source):
                for error in _that_matter(master, ran, step, outcome):
                    yield replace(error, title=title, started=True, answer=answer)


def _that_matter(
    master: Master, ran: Sequence[tuple[Step, Event]], step: Step, outcome: Event
) -> list[Failure]:
    """The errors of statements that the answers need; or else the first, as a mere remark."""
    body = statements(step.source)
    program = [node for other, _ in ran if other.is_students for node in statements(other.source)]
    needed = setting_up(program, {*master.answer_names, "*"}, set())
    errors = {
        number: explained(replace(outcome, failure=failure)) or failure
        for number, failure in dict(outcome.errors or [(-1, outcome.failure)]).items()
        if failure
    }
    return [
        failure
        for number, failure in errors.items()
        if not 0 <= number < len(body) or _is_needed(body[number], needed)
    ] or [_remark(next(iter(errors.values())))]


def _is_needed(statement: ast.stmt, needed: Sequence[ast.stmt]) -> bool:
    is_call = isinstance(statement, ast.Expr)
    return isinstance(statement, DEFINITIONS) or (statement in needed and not is_call)


def _remark(failure: Failure) -> Failure:
    """An error in a line that only tries something out. It leads to no fix and no review."""
    return replace(failure, kind="error", cause=failure.cause and replace(failure.cause, edits=()))


def _defines_something(source: str) -> bool:
    return bool(re.search(r"(?im)^ *(class |def |import |from \S+ import )", source))


def _lacking(ran: Sequence[tuple[Step, Event]]) -> Iterator[tuple[str, str]]:
    """The names whose import failed, each with the module that the grader lacks."""
    for step, outcome in ran:
        body = statements(step.source) if step.is_students and outcome.errors else []
        for number, failure in outcome.errors:
            is_import = 0 <= number < len(body) and isinstance(body[number], IMPORTS)
            if is_import and failure.kind == "lacking" and not has_fix(failure):
                yield from ((name, failure.subject) for name in binds(body[number]))


def _blaming_imports(result: NotebookResult, lacking: dict[str, str]) -> NotebookResult:
    """If a name is undefined because the grader lacks a module, that is not the student's slip."""

    def blamed(failure: Failure) -> Failure:
        is_name = failure.error == "NameError" or failure.kind == "undefined"
        is_remark = failure.answer and failure.kind == "error"
        if not is_name or is_remark or failure.subject not in lacking:
            return failure
        return replace(failure, kind="lacking", subject=lacking[failure.subject], cause=None)

    return result.with_failures(blamed)
