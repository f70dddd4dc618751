"""Takes a student's own work out of their notebooks. Everything else comes from the master."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from cardkit.code.syntax import binds, defined, statements
from cardkit.notebook.answers import Cell, Support, candidates, support
from cardlab.grading.match import Matcher, why_missing
from cardlab.model import HandIn, Lab, Master, MasterCell, Notebook

HIDDEN_BUILT_INS = set(vars(builtins)) - {"_", "display"}


@dataclass(frozen=True)
class Work:
    """A student's part of one notebook. With a `problem`, there is none to grade."""

    answers: dict[str, str] = field(default_factory=dict)  # by grade_id; "" if not started
    needs: dict[str, Support] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    problem: str = ""
    file: str = ""

    @property
    def started(self) -> int:
        return sum(map(bool, self.answers.values()))


def mend(lab: Lab, hand_in: HandIn, matcher: Matcher) -> dict[str, Work]:
    """The student's work for each of the lab's notebooks, by name."""
    files: dict[str, list[Notebook]] = {}
    for notebook in hand_in.notebooks:
        files.setdefault(matcher.master_of(notebook), []).append(notebook)
    works = {}
    for master in lab.masters:
        versions = [_take(master, notebook) for notebook in files.get(master.name, [])]
        damaged = [f for f in hand_in.unreadable if master.name in f or f.lower().endswith(".zip")]
        # An untouched copy must not turn a damaged notebook into an earned zero.
        if not versions or (damaged and not any(version.started for version in versions)):
            works[master.name] = Work(problem=why_missing(master, hand_in, files.get("", [])))
        else:
            works[master.name] = _choose(master, versions, damaged)
    return works


def _choose(master: Master, versions: list[Work], damaged: list[str]) -> Work:
    """Most answers started, then the expected name, then least nested, then last by name."""
    expected = f"{master.name}.ipynb"
    best = max(
        versions,
        key=lambda v: (
            v.started,
            PurePosixPath(v.file).name == expected,
            -v.file.count("/"),
            v.file,
        ),
    )
    notes = [f"{file} could not be read, so we graded {best.file}." for file in damaged]
    if others := [version.file for version in versions if version.answers != best.answers]:
        notes.append(
            f"There were several versions. We graded {best.file}, not {', '.join(others)}."
        )
    elif PurePosixPath(best.file).name != expected:
        notes.append(f"We recognised {best.file} as {expected}.")
    return replace(best, notes=(*notes, *best.notes))


def _take(master: Master, notebook: Notebook) -> Work:
    by_name = {cell.name: cell for cell in master.cells if cell.name}
    by_id = {cell.id: cell for cell in master.cells}
    by_text = {cell.released.strip(): cell for cell in master.cells}
    origins = [
        by_name.get(cell.name) or by_id.get(cell.id) or by_text.get(cell.source.strip())
        for cell in notebook.cells
    ]
    context = [_usable(cell, origin) for cell, origin in zip(notebook.cells, origins, strict=True)]
    own = [Cell("") if cell.source.strip() in by_text else cell for cell in context]

    answers, places = {}, {}
    notes: list[str] = []
    for wanted in master.cells:
        if wanted.is_filled_in and not wanted.is_code:
            answers[wanted.name] = _written(master, wanted, notebook.cells, origins)
        elif wanted.is_filled_in and wanted.role != "practice":
            # Another answer's cell counts only if the name is not that answer's own.
            rivals = [
                o and o is not wanted and set(o.defines) & set(wanted.defines) for o in origins
            ]
            cells = [Cell("") if rival else cell for cell, rival in zip(own, rivals, strict=True)]
            found = candidates(cells, wanted.name, wanted.defines)
            answers[wanted.name] = cells[found[0]].code if found else ""
            if found:
                places[wanted.name] = found[0]
                notes += _repairs(wanted, [cells[index] for index in found])
            elif wanted not in origins:
                notes.append(
                    f"The answer cell for {wanted.label} is gone, and no other defines it."
                )

    given = [cell for cell in master.cells if cell.role == "given"]
    known = {name for cell in given for name in cell.provides}
    needs = {
        name: support(context, index, places.values(), known, by_name[name].defines)
        for name, index in places.items()
    }
    notes += _borrowings(master, needs)
    notes += _test_repairs(master, notebook.cells, origins)
    notes += _tips([cell for index, cell in enumerate(own) if index not in places.values()])
    return Work(answers, needs, tuple(notes), file=notebook.file)


def _usable(cell: Cell, origin: MasterCell | None) -> Cell:
    """The cell, less whatever would override a locked cell of the master."""
    if origin is None or not origin.is_locked or not origin.is_code:
        return replace(cell, name=origin.name) if origin and origin.is_filled_in else cell
    if cell.source.strip() == origin.released.strip():
        return Cell("") if origin.role == "test" else cell
    added = [node for node in statements(cell.source) if binds(node) - defined(origin.source)]
    lines = cell.source.split("\n")
    kept = ("\n".join(lines[_first_line(node) - 1 : node.end_lineno]) for node in added)
    return Cell("\n".join(["" if origin.role == "test" else origin.source, *kept]))


def _first_line(node: ast.stmt) -> int:
    return min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", []))])


def _written(
    master: Master, wanted: MasterCell, cells: Sequence[Cell], origins: Sequence[MasterCell | None]
) -> str:
    """The written answer: its own cell, and the student's text cells in that part of the page."""
    order = {id(cell): index for index, cell in enumerate(master.cells)}
    place = order[id(wanted)]
    nearest = max((order[id(o)] for o in origins if o and order[id(o)] < place), default=-1)
    texts, above = [], -1
    for cell, origin in zip(cells, origins, strict=True):
        above = order[id(origin)] if origin else above
        beside = origin is None and above in (place, nearest)
        prose = cell.kind != "code" or (wanted not in origins and not statements(cell.source))
        if origin is wanted or (beside and prose):
            texts.append(cell.source.strip())
        elif origin and above == nearest and origin.role == "text":  # typed under the question
            texts.append("".join(cell.source.partition(origin.released.strip())[2:]).strip())
    return "\n\n".join(t for t in dict.fromkeys(texts) if t and t != wanted.released.strip())


def _repairs(wanted: MasterCell, found: list[Cell]) -> Iterator[str]:
    if found[0].kind != "code":
        yield f"Your {wanted.label} was in a {found[0].kind} cell. We ran it as code."
    if len({cell.code.strip() for cell in found}) > 1:
        yield f"{wanted.label} stands in {len(found)} cells. We graded the one shown below."
    elif len(found) > 1:
        yield f"The cell with {wanted.label} was copied. We graded it once."
    elif found[0].name != wanted.name:
        yield f"We found your {wanted.label} in a cell that is not marked as its answer cell."


def _borrowings(master: Master, needs: dict[str, Support]) -> Iterator[str]:
    used = {text for need in needs.values() for text in (*need.before, *need.after)}
    if names := sorted({name for text in used - master.given_statements for name in defined(text)}):
        yield f"Your answer needs {', '.join(names)} from another cell, so we ran that too."


def _test_repairs(
    master: Master, cells: Sequence[Cell], origins: Sequence[MasterCell | None]
) -> Iterator[str]:
    found = [(o.name, c.source.strip()) for c, o in zip(cells, origins, strict=True) if o]
    tests = master.having("test")
    expected = [(test.name, test.released.strip()) for test in tests]
    if [pair for pair in found if pair[0] in dict(expected)] != expected:
        yield "Some test cells were missing, changed or copied. We ran the course's own."


def _tips(scratch: Sequence[Cell]) -> Iterator[str]:
    names = {name for cell in scratch if cell.kind == "code" for name in defined(cell.source)}
    for name in sorted(names & HIDDEN_BUILT_INS):
        yield (
            f"Tip: one of your cells gives `{name}` a new meaning, which hides Python's own. "
            "It cost you nothing here, but another name is safer."
        )
