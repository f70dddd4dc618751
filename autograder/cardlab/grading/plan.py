"""Lists the steps to run for one reading of a notebook: one way to run it as a program."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from cardkit.code.syntax import defined, used
from cardkit.notebook.answers import Cell
from cardkit.notebook.readings import STUDENTS_ROLES, students_code
from cardlab.grading.mend import Work
from cardlab.grading.run.job import Step
from cardlab.model import Lab, Master, MasterCell


def earlier(master: Master) -> list[str]:
    """The notebooks that this one builds on."""
    return [name for cell in master.cells for name, _ in cell.loads]


def to_replace(lab: Lab, master: Master, faulty: Collection[str]) -> set[str]:
    """The faulty notebooks that this one builds on, and those that their solutions use.

    The solution's classes are tested only with each other, and may not work on the student's.
    """
    names, wanted = set(faulty).intersection(earlier(master)), set[str]()
    for other in reversed(lab.masters):
        if other.name in names or (other.name in earlier(master) and wanted & other.answer_names):
            names.add(other.name)
            wanted.update(*(used(cell.solution) for cell in other.having("answer")))
    return names


def passed_on(work: Work) -> list[Cell]:
    """The student's code that later notebooks get from this one."""
    return students_code(work.readings[0]) if work.readings else []


def plan(
    lab: Lab, master: Master, works: Mapping[str, Work], replaced: Collection[str] = ()
) -> list[Step]:
    """The steps of each work's first reading.

    For the earlier notebooks named in `replaced`, the solution's classes are used.
    """
    places = {cell.name: index for index, cell in enumerate(master.cells)}
    steps: list[Step] = []
    clock = ""  # a student's own cell has the time of the answer above it
    for cell in works[master.name].readings[0].tested:
        if cell.role in STUDENTS_ROLES:
            clock = f"{master.name}/{cell.name}" if cell.role else clock
            steps.append(
                Step("student", cell.source, places[cell.name] if cell.role else -1, clock=clock)
            )
            continue
        index = int(cell.id)
        ours, timed = master.cells[index], f"{master.name}/{index}"
        if ours.role == "test":
            tools, is_style = _hidden_tools(master, ours), "style" in ours.tags
            steps.append(Step("test", ours.source, index, (), timed, tools, is_style))
        else:
            steps.append(Step("given", ours.source, index, clock=timed, tools=_tools(master, ours)))
            steps += _loads(lab, master, ours, works, replaced)
    return steps


def _tools(master: Master, given: MasterCell) -> tuple[str, ...]:
    """The names from this given cell that the tests rely on."""
    tested = set().union(*(_words(cell.source) for cell in master.having("test")))
    loaded = {name for _, names in given.loads for name in names}
    return tuple(sorted(tested & set(given.provides) - loaded - master.answer_names - {"_"}))


def _hidden_tools(master: Master, test: MasterCell) -> tuple[str, ...]:
    """What the hidden part of a test without points defines, for the tests after it."""
    if test.points or test.source == test.released:
        return ()
    return tuple(
        sorted(defined(test.source) - defined(test.released) - master.answer_names - {"_"})
    )


@lru_cache(maxsize=2048)
def _words(source: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", source))


def _loads(
    lab: Lab,
    master: Master,
    given: MasterCell,
    works: Mapping[str, Work],
    replaced: Collection[str],
) -> Iterator[Step]:
    for name, names in given.loads:
        for cell in passed_on(works[name]):
            if cell.source not in master.given_statements:
                yield Step("earlier", cell.source, clock=f"{name}/{cell.name}")
        if name in replaced:
            other = next(other for other in lab.masters if other.name == name)
            cells = [cell for cell in other.having("answer") if set(cell.defines) & set(names)]
            yield from (Step("reference", cell.source) for cell in other.having("given"))
            yield from (Step("reference", c.solution, clock=f"{name}/{c.name}") for c in cells)
            swapped = tuple(n for n in names if n not in master.answer_names)
            source = "\n".join(cell.solution for cell in cells)
            judged = _judged("\n".join(cell.source for cell in other.having("test")))
            yield Step("replace", source, names=swapped, judged=judged)
        elif replaced:
            yield Step("share", names=tuple(names))


@lru_cache(maxsize=64)
def _judged(tests: str) -> tuple[str, ...]:
    """The members that a notebook's tests name, after a dot or alone in quotes."""
    return tuple(set(re.findall(r"""(?<=\.)\w+|(?<=["'])\w+(?=["'])""", tests)))
