"""Lays out what to run for one notebook: the master's cells, with the student's answers in them."""

import re
from collections.abc import Collection, Iterator, Mapping

from cardlab.grading.mend import Work
from cardlab.grading.run.job import Step
from cardlab.model import Lab, Master, MasterCell


def earlier(master: Master) -> list[str]:
    """The notebooks that this one builds on."""
    return [name for cell in master.cells for name, _ in cell.loads]


def plan(
    lab: Lab, master: Master, works: Mapping[str, Work], replaced: Collection[str] = ()
) -> list[Step]:
    """The steps. Earlier notebooks named in `replaced` give way to the reference's."""
    masters = {other.name: other for other in lab.masters}
    done = set(master.given_statements)
    answers = {name for cell in master.having("answer", "manual") for name in cell.defines}
    tested = set(re.findall(r"\w+", "\n".join(cell.source for cell in master.having("test"))))
    tools = tested - answers - {"_"}

    def answer(cell: MasterCell, work: Work, index: int) -> Iterator[Step]:
        source = work.answers.get(cell.name) or cell.released
        need = work.needs.get(cell.name)
        before, after = (need.before, need.after) if need else ((), ())
        yield from (Step("student", text) for text in before if text not in done)
        yield Step("student", source, index)
        yield from (Step("student", text) for text in after if text not in done)
        done.update(before, after)

    steps: list[Step] = []
    for index, cell in enumerate(master.cells):
        if cell.role == "test":
            steps.append(Step("test", cell.source, index, tuple(cell.tags)))
        elif cell.role == "given":
            loaded = {name for _, names in cell.loads for name in names}
            own_tools = tuple(sorted(tools & set(cell.provides) - loaded))
            steps.append(Step("given", cell.source, index, own_tools))
            for name, names in cell.loads:
                cells = [c for c in masters[name].having("answer") if set(c.defines) & set(names)]
                for other in cells:
                    steps += answer(other, works[name], -1)
                if replaced:
                    given = [c.source for c in masters[name].having("given")]
                    steps += [
                        Step("reference", text) for text in given + [c.solution for c in cells]
                    ]
                    swapped = tuple(n for n in names if n not in answers)
                    source = "\n".join(c.solution for c in cells)
                    steps.append(
                        Step("replace" if name in replaced else "keep", source, -1, swapped)
                    )
        elif cell.is_code and cell.role in ("answer", "manual"):
            steps += answer(cell, works[master.name], index)
    return steps
