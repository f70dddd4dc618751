"""Turns a run into points. A test earns them only if it reported that it ran to its end."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace

from cardkit.checking.failures import Failure
from cardkit.code.syntax import statements
from cardlab.grading.mend import Work
from cardlab.grading.obstacles import explained, is_ours
from cardlab.grading.run.job import Step
from cardlab.grading.run.runner import Event, Run
from cardlab.model import Master, MasterCell, NotebookResult, Verdict
from cardlab.text import points

MOST_SIDE_ERRORS = 3


def score(master: Master, work: Work, steps: Sequence[Step], run: Run) -> NotebookResult:
    if run.problem:
        problem = f"{work.file} was not graded: {run.problem}"
        return NotebookResult(master.name, work.answers, notes=work.notes, problem=problem)
    verdicts, errors, side_errors, outputs = {}, [], [], {}
    for index, step in enumerate(steps):
        if not (outcome := run.outcomes.get(index)):
            continue  # an audit stopped at the first catch
        cell = master.cells[step.cell]
        if step.cell >= 0:
            outputs[step.cell] = outcome.text, outcome.images
        failure = explained(outcome, step.kind == "given")
        if step.kind == "test":
            verdicts[step.cell] = _verdict(cell, replace(outcome, failure=failure))
        elif failure and step.kind == "student" and step.cell >= 0:
            errors.append(_titled(failure, f"Running your cell for {cell.label} gave an error"))
        elif failure and step.kind == "student" and _defines_something(step.source):
            side_errors.append(_titled(failure, "Running one of your other cells gave an error"))
        elif failure and step.kind == "given" and is_ours(failure):
            side_errors.append(_titled(failure, f"The given cell {cell.name or cell.id} failed"))
    if any(verdict.failure for verdict in verdicts.values()):
        errors += side_errors[:MOST_SIDE_ERRORS]
    in_order = tuple(verdict for _, verdict in sorted(verdicts.items()))
    return NotebookResult(
        master.name, work.answers, in_order, tuple(errors), work.notes, outputs=outputs
    )


def _titled(failure: Failure, title: str) -> Failure:
    return replace(failure, title=title, started=True)


def _defines_something(source: str) -> bool:
    return bool(re.search(r"(?im)^ *(class |def |import |from \S+ import )", source))


def _verdict(cell: MasterCell, outcome: Event) -> Verdict:
    """A last value from 0 to the cell's points is partial credit, as in nbgrader."""
    value, failure = outcome.value, outcome.failure
    if failure or outcome.event != "done":
        if not (failure and failure.rows):
            failure = Failure("", (("you got", "a failure"),))
        return Verdict(cell.name, 0, replace(failure, title=cell.title))
    if value is None or value is True or (value is not False and value == cell.points):
        return Verdict(cell.name, cell.points)
    if value is not False and 0 <= value < cell.points:
        earned, got = value, f"{points(value)} of {points(cell.points)} points"
    else:
        earned, got = 0, f"the test ended in {value}, which is neither a pass nor a score"
    return Verdict(cell.name, earned, Failure(cell.title, (("you got", got),)))


def lost_points(master: Master, result: NotebookResult) -> bool:
    """Whether the notebook is missing or misbehaves. Style breaks nothing that builds on it."""
    style = {cell.name for cell in master.cells if "style" in cell.tags}
    return bool(result.problem) or any(v.failure and v.name not in style for v in result.verdicts)


def better(
    master: Master, own: NotebookResult, carried: NotebookResult, first: str = "earlier classes"
) -> NotebookResult:
    """The better run. `first` names what the second run had from the solution.

    As that was in memory, only its scores are kept. A failure is shown if both runs agree on it.
    """
    if carried.problem or (not own.problem and carried.score < own.score):
        return own
    seen = {verdict.name: verdict.failure for verdict in own.verdicts}
    sources = {cell.name: cell.source for cell in master.having("test")}
    verdicts = []
    for verdict in carried.verdicts:
        if failure := verdict.failure:
            shown = seen.get(verdict.name)
            if not shown or _gist(shown) != _gist(failure):
                shown = _without_evidence(failure, sources[verdict.name], first)
            verdict = replace(verdict, failure=shown)
        verdicts.append(verdict)
    errors = tuple(e for e in own.errors if _gist(e) in map(_gist, carried.errors))
    gained = bool(own.problem) or carried.score > own.score
    outputs = {} if gained else own.outputs
    return replace(
        own, verdicts=tuple(verdicts), errors=errors, carried=gained, problem="", outputs=outputs
    )


def _gist(failure: Failure) -> str:
    """What went wrong, but for objects' addresses and modules, which differ between the runs."""
    rows = (text for label, text in failure.rows if label in ("you got", "at", "not started"))
    return re.sub(r"0x[0-9a-f]+|\b(__main__|reference)\.", "", "\n".join(rows))


def _without_evidence(failure: Failure, test: str, first: str) -> Failure:
    rows = [("you got", "a failure, also with the course's earlier classes in place of yours")]
    rows.append(("fix first", f"Your {first}. Until then, we cannot show what goes wrong here."))
    # A hint is safe if the master holds it word for word.
    rows += [row for row in failure.rows if row[0] == "hint" and _is_hint(row[1], test)][:1]
    return Failure(failure.title, tuple(rows))


def _is_hint(text: str, source: str) -> bool:
    nodes = (node for statement in statements(source) for node in ast.walk(statement))
    return any(isinstance(node, ast.Constant) and node.value == text for node in nodes)
