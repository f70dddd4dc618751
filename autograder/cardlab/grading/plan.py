"""Lists the steps to run for one reading of a notebook: one way to run it as a program."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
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
    lab: Lab,
    master: Master,
    works: Mapping[str, Work],
    replaced: Collection[str] = (),
    parts: Mapping[str, Sequence[str]] = {},
) -> list[Step]:
    """The steps of each work's first reading.

    For the earlier notebooks named in `replaced`, the solution's classes are used, or only their
    `parts`, such as "Deck.shuffle". If this notebook has some too, its tests run last, with those.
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
            steps += _loads(lab, master, ours, works, replaced, parts)
    if master.name in parts:
        steps += _supplying(master, master.answer_names, parts[master.name])
        steps.sort(key=lambda step: step.kind == "test")
    return steps


def _tools(master: Master, given: MasterCell) -> tuple[str, ...]:
    """The names from this given cell that the tests rely on."""
    tested = _words(_tests(master))
    loaded = {name for _, names in given.loads for name in names}
    return tuple(sorted(tested & set(given.provides) - loaded - master.answer_names - {"_"}))


def _hidden_tools(master: Master, test: MasterCell) -> tuple[str, ...]:
    """What the hidden part of a test without points defines, for the tests after it."""
    if test.points or test.source == test.released:
        return ()
    return tuple(
        sorted(defined(test.source) - defined(test.released) - master.answer_names - {"_"})
    )


def _tests(master: Master) -> str:
    return "\n".join(cell.source for cell in master.having("test"))


@lru_cache(maxsize=64)
def _words(source: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", source))


def _loads(
    lab: Lab,
    master: Master,
    given: MasterCell,
    works: Mapping[str, Work],
    replaced: Collection[str],
    parts: Mapping[str, Sequence[str]],
) -> Iterator[Step]:
    for name, names in given.loads:
        for cell in passed_on(works[name]):
            if cell.source not in master.given_statements:
                yield Step("earlier", cell.source, clock=f"{name}/{cell.name}")
        if name in replaced:
            other = next(other for other in lab.masters if other.name == name)
            wanted = {*names} - master.answer_names
            supplied = [part for part in parts.get(name, names) if part.split(".")[0] in wanted]
            yield from _supplying(other, names, supplied)
        elif replaced:
            yield Step("share", names=tuple(names))


def _supplying(master: Master, names: Collection[str], parts: Sequence[str]) -> Iterator[Step]:
    """Run the solution's answers of these names, and give the student's code the `parts`."""
    cells = [cell for cell in master.having("answer") if set(cell.defines) & set(names)]
    yield from (Step("reference", cell.source) for cell in master.having("given"))
    yield from (Step("reference", c.solution, clock=f"{master.name}/{c.name}") for c in cells)
    members = judged(_tests(master))
    yield Step("replace", "\n".join(c.solution for c in cells), names=tuple(parts), judged=members)
    yield Step("share", names=tuple(names))


@lru_cache(maxsize=64)
def judged(tests: str) -> tuple[str, ...]:
    """The members that a notebook's tests name, after a dot or alone in quotes."""
    return tuple(set(re.findall(r"""(?<=\.)\w+|(?<=["'])\w+(?=["'])""", tests)))
