"""How far each student has come, step by step, and who may need help. Drafts count too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from cardlab.model import Lab, Mark, Master, MasterCell, NotebookResult, Standing

# In the order in which a column sorts them. A step that is "fixed" passes after a slip's fix.
State = Literal["failed", "idle", "fixed", "passed", "unread"]
MUCH = 1 / 3  # of the steps. Half of a lab's notebooks may hold no more than this.


@dataclass(frozen=True)
class Step:
    notebook: str
    cell: MasterCell
    answers: tuple[MasterCell, ...]  # the answer cells just above it


def steps(lab: Lab) -> list[Step]:
    """The checks that students see, except style; in a notebook that has none, all its tests."""
    found = []
    for master in lab.masters:
        tests = [step for step in _tests(master) if "style" not in step.cell.tags]
        seen = [step for step in tests if not step.cell.is_hidden]
        found += seen or [step for step in tests if step.cell.points]
    return found


def _tests(master: Master) -> Iterator[Step]:
    answers: tuple[MasterCell, ...] = ()
    last = ""
    for cell in master.having("answer", "test"):
        if cell.role == "test":
            yield Step(master.name, cell, answers)
        else:
            answers = (*answers, cell) if last == "answer" else (cell,)
        last = cell.role


def notebooks(standing: Standing) -> dict[str, NotebookResult]:
    """The student's notebooks that were graded, and have not changed since, by name."""
    found = standing.result.notebooks if standing.result and not standing.stale else ()
    return {notebook.name: notebook for notebook in found if not notebook.problem}


def states(columns: Sequence[Step], standing: Standing) -> list[State]:
    work = notebooks(standing)
    return [
        _state(step, work[step.notebook], standing) if step.notebook in work else "unread"
        for step in columns
    ]


def _state(step: Step, notebook: NotebookResult, standing: Standing) -> State:
    name = step.cell.name
    mark = standing.marks.get((notebook.name, name), Mark())
    if mark.by_hand and step.cell.points:
        return "passed" if (mark.score or 0) >= step.cell.points else "failed"
    verdict = next((verdict for verdict in notebook.verdicts if verdict.name == name), None)
    if verdict is None:
        return "unread"
    if not verdict.failure:
        return "fixed" if any(name in slip.tests for slip in notebook.slips) else "passed"
    blank = step.answers and not any(notebook.answers.get(cell.name) for cell in step.answers)
    return "failed" if verdict.failure.started and not blank else "idle"


def trouble(columns: Sequence[Step], standing: Standing) -> Iterator[str]:
    """The signs of being stuck that a score does not show."""
    work, own = notebooks(standing), list(zip(columns, states(columns, standing), strict=True))
    idle, unread = ([step for step, state in own if state == kind] for kind in ("idle", "unread"))
    if work and (len(idle) >= MUCH * len(own) or len(idle) + len(unread) >= len(own) / 2):
        for some, what in ((idle, "never began"), (unread, "has no graded work for")):
            if some:
                where = ", ".join(dict.fromkeys(step.notebook for step in some))
                yield f"{what} {len(some)} of {len(own)} steps, in {where}"
    by_answer: dict[tuple[str, str], set[State]] = {}
    for step, state in own:
        if step.answers:
            label = ", ".join(cell.label for cell in step.answers)
            by_answer.setdefault((step.notebook, label), set()).add(state)
    for (_, label), found in by_answer.items():
        if "fixed" in found and "passed" not in found:
            yield f"{label} ran only after the grader fixed it"
        elif "failed" in found and not found & {"passed", "fixed"}:
            yield f"{label} passes none of its steps"
