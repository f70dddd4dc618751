"""Turns a run into points. A test earns them only on positive word that it ran to its end."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from cardkit.checking.failures import Failure
from cardkit.code.syntax import statements
from cardlab.grading.mend import Work
from cardlab.grading.run.job import Step
from cardlab.grading.run.runner import Event, Run
from cardlab.model import Master, MasterCell, NotebookResult, Verdict
from cardlab.text import points


def score(master: Master, work: Work, steps: Sequence[Step], run: Run) -> NotebookResult:
    if run.problem:
        problem = f"{work.file} was not graded: {run.problem}"
        return NotebookResult(master.name, work.answers, notes=work.notes, problem=problem)
    verdicts, errors, outputs = [], [], {}
    for index, step in enumerate(steps):
        if step.cell < 0:
            continue
        cell, outcome = master.cells[step.cell], run.outcomes.get(index)
        if outcome:
            outputs[step.cell] = outcome.text, outcome.images
        if step.kind == "test":
            if outcome:  # none only where an audit stopped at the first catch
                verdicts.append(_verdict(cell, outcome))
        elif step.kind == "student" and outcome and outcome.failure:
            title = f"Running your cell for {cell.label} gave an error"
            errors.append(replace(outcome.failure, title=title, started=True))
    return NotebookResult(
        master.name, work.answers, tuple(verdicts), tuple(errors), work.notes, outputs=outputs
    )


def _verdict(cell: MasterCell, outcome: Event) -> Verdict:
    """A last value from 0 to the cell's points is partial credit, as in nbgrader."""
    value, failure = outcome.value, outcome.failure
    if failure or outcome.event != "done":
        rows = failure.rows if failure and failure.rows else (("you got", "a failure"),)
        return Verdict(cell.name, 0, Failure(cell.title, rows, not failure or failure.started))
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


def better(master: Master, own: NotebookResult, carried: NotebookResult) -> NotebookResult:
    """The better run. The second had the solution in memory, so only its scores are kept."""
    if carried.problem or (not own.problem and carried.score <= own.score):
        return own
    first = {verdict.name: verdict.failure for verdict in own.verdicts}
    sources = {cell.name: cell.source for cell in master.having("test")}
    verdicts = []
    for verdict in carried.verdicts:
        if failure := verdict.failure:
            # A hint is safe if the master holds it word for word.
            hints = [
                t
                for label, t in failure.rows
                if label == "hint" and _is_hint(t, sources[verdict.name])
            ]
            rows = [("you got", "a failure, on the course's earlier classes too")]
            rows += [("hint", hint) for hint in hints[:1]]
            if (seen := first.get(verdict.name)) and seen.started:
                rows.append(("on your own", "earlier classes, the test went like this:"))
                rows += [row for row in seen.rows if row not in rows]
            verdict = replace(verdict, failure=Failure(failure.title, tuple(rows)))
        verdicts.append(verdict)
    return replace(own, verdicts=tuple(verdicts), carried=True, problem="", outputs={})


def _is_hint(text: str, source: str) -> bool:
    nodes = (node for statement in statements(source) for node in ast.walk(statement))
    return any(isinstance(node, ast.Constant) and node.value == text for node in nodes)
