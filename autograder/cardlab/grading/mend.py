"""Takes a student's own work out of their notebooks. Everything else comes from the master."""

import builtins
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from cardkit.checking.style import is_hollow
from cardkit.code.syntax import defined, parse, statements
from cardkit.notebook.answers import EMPTY, Cell, candidates, is_blank
from cardkit.notebook.readings import Reading, readings
from cardlab.archives import is_archive
from cardlab.grading import prose, restore
from cardlab.grading.match import Matcher, is_thin, origins, why_missing
from cardlab.grading.newer import translated
from cardlab.grading.older import older_text
from cardlab.model import (
    HandIn,
    Hold,
    HoldKind,
    Lab,
    Master,
    MasterCell,
    Notebook,
    OlderText,
    Shown,
)

HIDDEN_BUILT_INS = set(vars(builtins)) - {"_", "display"}
ASK = "look at the hand-in, and ask for the right file if need be"


@dataclass(frozen=True)
class Work:
    """A student's part of one notebook. With a `problem`, there is none to grade."""

    answers: dict[str, str] = field(default_factory=dict)  # by grade_id; "" if not started
    readings: tuple[Reading, ...] = ()  # the first is the one to run
    notes: tuple[str, ...] = ()
    problem: str = ""
    file: str = ""
    thin: bool = False  # the file has few of the master's cells
    doubts: tuple[Hold, ...] = ()  # reasons for review, which count only if tests fail
    strays: tuple[Hold, ...] = ()  # answers taken from other notebooks: always for review
    stray_prose: str = ""  # where an answer that seems blank may be
    seen_passing: frozenset[str] = frozenset()
    pictures: dict[str, Shown] = field(default_factory=dict)  # in written answers
    version: str = ""
    older: OlderText | None = None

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
        damaged = [f for f in hand_in.unreadable if master.name in f or is_archive(f, b"")]
        # An untouched copy must not turn a damaged notebook into an earned zero.
        if not versions or (damaged and not any(version.started for version in versions)):
            works[master.name] = Work(problem=why_missing(master, hand_in, files.get("", [])))
        else:
            works[master.name] = _choose(master, versions, damaged)
    for master in lab.masters:
        others = [n for name, some in files.items() if name != master.name for n in some]
        works[master.name] = _with_strays(master, works[master.name], hand_in, others, matcher)
    return works


def _choose(master: Master, versions: list[Work], damaged: list[str]) -> Work:
    """Choose among several files for one notebook.

    A started copy of the master wins. Then come most answers, the expected name, the least nested
    folder, and the last name in the alphabet.
    """
    expected = f"{master.name}.ipynb"

    def merit(version: Work) -> tuple[bool, int, bool]:
        is_copy = bool(version.started) and not version.thin
        return is_copy, version.started, PurePosixPath(version.file).name == expected

    def hold(kind: HoldKind, file: str, why: str) -> Hold:
        return Hold(kind, master.name, file, f"{why}; {ASK}")

    best = max(versions, key=lambda v: (merit(v), -v.file.count("/"), v.file))
    others = [version for version in versions if version.answers != best.answers]
    notes = [f"{file} could not be read, so we graded {best.file}." for file in damaged]
    doubts = [
        hold("damaged file", file, f"{file} cannot be read, so {best.file} was graded")
        for file in damaged
    ]
    if others:
        names = ", ".join(other.file for other in others)
        notes.append(f"There were several versions. We graded {best.file}, not {names}.")
    elif best.file.startswith("from_attempt_"):  # where `collect` puts such a notebook
        notes.append(f"Your newest hand-in had no {expected}, so we graded your earlier one.")
    elif PurePosixPath(best.file).name != expected:
        notes.append(f"We recognised {best.file} as {expected}.")
    if best.thin:
        why = f"{best.file} has few of the cells of {expected}, and may be another"
        doubts.append(hold("other file", best.file, why))
    if equals := [other.file for other in others if merit(other) == merit(best)]:
        why = f"{best.file} was graded, but {equals[0]} is as likely to be meant"
        doubts.append(hold("two files", equals[0], why))
    return replace(best, notes=(*notes, *best.notes), doubts=tuple(doubts))


def _with_strays(
    master: Master, work: Work, hand_in: HandIn, others: list[Notebook], matcher: Matcher
) -> Work:
    """The work, with any answers that it lacks taken from the hand-in's other notebooks."""
    lacking = [c for c in master.having("answer") if c.defines and not work.answers.get(c.name)]
    strays: dict[str, str] = {}
    doubts = []
    for wanted in [] if work.problem else lacking:
        for notebook in (other for other in others if other.lab in ("", matcher.lab.name)):
            own = [cell for cell in notebook.cells if not matcher.knows(cell)]
            found = (own[index].code for index in candidates(own, "\0", wanted.defines))
            if source := next((code for code in found if _has_code(code, wanted)), ""):
                strays[wanted.name] = source
                text = (
                    f"{wanted.label} is not in {work.file}, so the one in {notebook.file} was "
                    "graded; check that it is the student's answer"
                )
                doubts.append(Hold("other notebook", master.name, wanted.label, text))
                break
    if not strays:
        return work
    notebook = next(notebook for notebook in hand_in.notebooks if notebook.file == work.file)
    added = [Cell(source, name=name) for name, source in strays.items()]
    fuller = _take(master, replace(notebook, cells=(*notebook.cells, *added)))
    note = "Some answers were in another notebook. We graded them here."
    return replace(fuller, notes=(*work.notes, note), doubts=work.doubts, strays=tuple(doubts))


def _has_code(source: str, wanted: MasterCell) -> bool:
    return bool(statements(source)) and not is_hollow(parse(source), wanted.defines[0])


def _take(master: Master, notebook: Notebook) -> Work:
    found = origins(master, notebook)
    typed = restore.restored(master, notebook.cells, found)
    cells = [replace(c, source=translated(c.source)) if _is_own(c) else c for c in typed]
    released = {cell.released.strip() for cell in master.cells}
    own = [
        EMPTY if c.role in ("given", "test", "hidden") or c.source.strip() in released else c
        for c in cells
    ]
    answers, places = {}, {}
    notes: list[str] = []
    for wanted in master.cells:
        if wanted.is_filled_in and not wanted.is_code:
            answers[wanted.name] = prose.written(master, wanted, notebook.cells, found)
        elif wanted.is_filled_in and wanted.role != "practice":
            if likely := _candidates(master, wanted, own):
                places[wanted.name] = likely[0]
                answers[wanted.name] = own[likely[0]].code
                notes += _repairs(wanted, [own[index] for index in likely])
                continue
            near = (notebook.cells[index] for index in prose.beside(master, wanted, found))
            below = (c.source for c in near if c.kind == "code" and not is_blank(c.source))
            answers[wanted.name] = "\n\n".join(below) if wanted.role == "manual" else ""
            if wanted not in found:
                notes.append(
                    f"The answer cell for {wanted.label} is gone, and no other defines it."
                )
    if cells != typed:
        notes.append("Your code is for a newer Python than ours. We adapted it, at no cost to you.")
    if restore.tests_were_changed(master, notebook.cells, found):
        notes.append("Some test cells were missing, changed or copied. We ran the course's own.")
    notes += _tips([cell for index, cell in enumerate(own) if index not in places.values()])
    known = {name for cell in master.having("given") for name in cell.provides}
    return Work(
        answers,
        tuple(readings(cells, places, master.to_run, known)),
        tuple(notes),
        file=notebook.file,
        thin=is_thin(master, notebook, found),
        stray_prose=next(prose.unplaced(notebook.cells, found, answers), ""),
        seen_passing=restore.seen_passing(notebook.cells, found),
        pictures=prose.pictures(master, notebook, found),
        version=notebook.version,
        older=older_text(master, notebook, found),
    )


def _is_own(cell: Cell) -> bool:
    return cell.kind == "code" and cell.role in ("answer", "")


def _candidates(master: Master, wanted: MasterCell, cells: Sequence[Cell]) -> list[int]:
    """The cells that may hold this answer, but for other answers that define the same name."""
    rivals = {c.name for c in master.cells if c is not wanted and {*c.defines} & {*wanted.defines}}
    others = [EMPTY if cell.name in rivals else cell for cell in cells]
    return candidates(others, wanted.name, wanted.defines)


def _repairs(wanted: MasterCell, found: list[Cell]) -> Iterator[str]:
    if found[0].kind != "code":
        yield f"Your {wanted.label} was in a {found[0].kind} cell. We ran it as code."
    if len({cell.code.strip() for cell in found}) > 1:
        yield f"{wanted.label} is in {len(found)} cells. It is safer to keep it in one."
    elif len(found) > 1:
        yield f"The cell with {wanted.label} was copied. We graded it once."
    elif found[0].name != wanted.name:
        yield f"We found your {wanted.label} in a cell that is not marked as its answer cell."


def _tips(scratch: Sequence[Cell]) -> Iterator[str]:
    names = {name for cell in scratch if _is_own(cell) for name in defined(cell.source)}
    for name in sorted(names & HIDDEN_BUILT_INS):
        yield (
            f"Tip: one of your cells gives `{name}` a new meaning, which hides Python's own. "
            "It cost you nothing here, but another name is safer."
        )
