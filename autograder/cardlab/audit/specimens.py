"""Reads autograder/specimens/<lab>/: right answers, named mistakes and excused changes."""

import ast
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

import tomli_w
from pydantic import (
    BaseModel,
    ConfigDict,
    PositiveInt,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)

from cardkit.code.mutants import Change
from cardkit.code.syntax import statements
from cardlab.authoring.notebooks import solution
from cardlab.errors import CardlabError
from cardlab.model import Lab, Master
from cardlab.text import decode_saved

Answers = dict[str, str]  # source by grade_id
Words = Annotated[str, StringConstraints(pattern=r"\S")]


@dataclass(frozen=True)
class Mistake:
    about: str
    cell: str
    source: str  # of that cell, with the mistake made
    notebook: str  # the one that has the test
    test: str
    hint: str


@dataclass(frozen=True)
class Excuse:
    """Why no test should catch a change: it behaves the same, or the rules leave it `free`."""

    reason: str
    free: bool = False


@dataclass(frozen=True)
class Weak:
    """A hand-in with several faults, and the points that a fair teacher would give its code."""

    answers: Answers
    fair: float


@dataclass(frozen=True)
class Specimens:
    right: dict[str, Answers]
    mistakes: dict[str, Mistake]
    excuses: dict[Change, Excuse]
    written: dict[str, list[str]] = field(default_factory=dict)  # for the demo, by grade_id
    weak: dict[str, Weak] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)  # why each other one does not fit the lab


class _Misfit(Exception):
    """A specimen is well formed, but was written for an older version of the lab."""


@contextmanager
def _if_it_fits(skipped: list[str]) -> Iterator[None]:
    try:
        yield
    except _Misfit as misfit:
        skipped.append(str(misfit))


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")
    cell: str


class _MistakeEntry(_Entry):
    about: Words
    edits: list[tuple[str, str]] = []
    source: str | None = None
    test: str
    hint: Words


class _ChangeEntry(_Entry):
    within: str = ""
    old: str
    new: str
    nth: PositiveInt = 1
    reason: Words
    free: bool = False


class _WeakEntry(BaseModel):
    model_config = ConfigDict(extra="forbid")
    base: str
    fair: float
    faults: list[str]
    edits: list[tuple[str, str, str]]


Entry = TypeVar("Entry", bound=BaseModel)


def read_specimens(course_root: Path, lab: Lab) -> Specimens:
    """The lab's specimens. Every file is optional."""
    folder = course_root / "autograder" / "specimens" / lab.name
    right, skipped = {}, list[str]()
    for path in sorted(folder.glob("right/[!.]*.py")):
        with _if_it_fits(skipped):
            right[path.stem] = _right(path, lab)
    return Specimens(
        right,
        _mistakes(folder / "mistakes.toml", lab, skipped),
        _excuses(folder / "equivalent.toml"),
        _written(folder / "written.toml"),
        _weak(folder / "weak.toml", right, skipped),
        skipped,
    )


def answer_cells(lab: Lab) -> dict[str, Master]:
    """The notebook of each tested answer, by the name that `solution` gives that answer."""
    names = solution(lab)
    return {
        long if (long := f"{master.name}/{cell.name}") in names else cell.name: master
        for master in lab.masters
        for cell in master.having("answer")
    }


def entry_for(change: Change) -> str:
    """The change as equivalent.toml lists it, with the reason left to write."""
    values = {"cell": change.cell, "within": change.within, "old": change.old, "new": change.new}
    entry: dict[str, object] = {key: value for key, value in values.items() if value}
    if change.nth > 1:
        entry["nth"] = change.nth
    return "[[change]]\n" + tomli_w.dumps(entry | {"reason": ""}).rstrip()


def _right(path: Path, lab: Lab) -> Answers:
    text = decode_saved(path.read_bytes())[0].replace("\r\n", "\n")
    _, *parts = re.split(r"(?m)^# %% +(.+?) *$", text)
    names, sources = parts[::2], parts[1::2]
    for name in names:
        _known(name, list(solution(lab)), "answer cell", f"right/{path.name}")
    if odd := next((name for name in answer_cells(lab) if names.count(name) != 1), None):
        raise _Misfit(f"right/{path.name} needs the line `# %% {odd}` once, above that answer.")
    answers = {name: source.strip("\n") for name, source in zip(names, sources, strict=True)}
    tests = "\n".join(cell.source for master in lab.masters for cell in master.having("test"))
    for cell in answer_cells(lab):
        own, wanted = _constants(answers[cell]), _constants(solution(lab)[cell])
        for name in sorted(own.keys() & wanted.keys()):
            if own[name] != wanted[name] and re.search(rf"\b{name}\b", tests):
                raise _Misfit(
                    f"right/{path.name} sets {name} to {own[name]!r} in {cell}, but the solution "
                    f"sets it to {wanted[name]!r}."
                )
    return answers


def _constants(source: str) -> dict[str, object]:
    """The values that are written out for names in capitals. An enum's may be any."""
    found: dict[str, object] = {}
    plain = (node for node in statements(source) if not _is_enum(node))
    for node in (inner for outer in plain for inner in ast.walk(outer)):
        match node:
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
                pairs = list(zip(names, values, strict=False))
            case ast.Assign([name], value) | ast.AnnAssign(name, _, ast.expr() as value):
                pairs = [(name, value)]
            case _:
                continue
        for name, value in pairs:
            if isinstance(name, ast.Name) and name.id.isupper() and isinstance(value, ast.Constant):
                found[name.id] = value.value
    return found


def _is_enum(node: ast.stmt) -> bool:
    return isinstance(node, ast.ClassDef) and any("Enum" in ast.unparse(b) for b in node.bases)


def _mistakes(path: Path, lab: Lab, skipped: list[str]) -> dict[str, Mistake]:
    mistakes = {}
    for name, table in _toml(path).items():
        place = f"[{name}] in {path}"
        entry = _checked(_MistakeEntry, table, place)
        if bool(entry.edits) == (entry.source is not None):
            raise CardlabError(f"{place} needs either `edits` or `source`; give one of the two.")
        with _if_it_fits(skipped):
            mistakes[name] = _mistake(entry, lab, f"[{name}] in {path.name}")
    return mistakes


def _mistake(entry: _MistakeEntry, lab: Lab, place: str) -> Mistake:
    homes = answer_cells(lab)
    _known(entry.cell, list(homes), "answer cell", place)
    onwards = lab.masters[lab.masters.index(homes[entry.cell]) :]
    tests = {c.name: master.name for master in onwards[::-1] for c in master.having("test")}
    _known(entry.test, list(tests), "test of that answer", place)
    source = solution(lab)[entry.cell] if entry.source is None else entry.source
    for old, new in entry.edits:
        source = _edited(source, old, new, place, f"the solution's {entry.cell}")
    return Mistake(entry.about, entry.cell, source, tests[entry.test], entry.test, entry.hint)


def _weak(path: Path, right: dict[str, Answers], skipped: list[str]) -> dict[str, Weak]:
    weak = {}
    for name, table in _toml(path).items():
        entry = _checked(_WeakEntry, table, f"[{name}] in {path}")
        place = f"[{name}] in {path.name}"
        with _if_it_fits(skipped):
            if entry.base not in right:
                raise _Misfit(f"{place} builds on right/{entry.base}.py, which is skipped or gone.")
            answers = {cell: source + "\n" for cell, source in right[entry.base].items()}
            for cell, old, new in entry.edits:
                _known(cell, list(answers), "answer cell", place)
                answers[cell] = _edited(answers[cell], old, new, place, f"{entry.base}'s {cell}")
            weak[name] = Weak(answers, entry.fair)
    return weak


def _edited(source: str, old: str, new: str, place: str, cell: str) -> str:
    if source.count(old) != 1:
        raise _Misfit(
            f"{place} edits {old!r}, which occurs {source.count(old)} times in {cell}; "
            "quote text that occurs there once."
        )
    return source.replace(old, new)


def _excuses(path: Path) -> dict[Change, Excuse]:
    tables = _toml(path)
    changes = tables.pop("change", [])
    if tables or not isinstance(changes, list):
        raise CardlabError(f"{path} holds more than changes; begin each entry with [[change]].")
    entries = [
        _checked(_ChangeEntry, table, f"Entry {number} in {path}")
        for number, table in enumerate(changes, 1)
    ]
    return {
        Change(e.cell, e.within, e.old, e.new, e.nth): Excuse(e.reason, e.free) for e in entries
    }


def _written(path: Path) -> dict[str, list[str]]:
    try:
        return TypeAdapter(dict[str, list[str]]).validate_python(_toml(path))
    except ValidationError as error:
        name = error.errors()[0]["loc"][0]
        raise CardlabError(
            f'{path} has no list of texts under {name}; write {name} = ["..."].'
        ) from None


def _toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode_saved(path.read_bytes())[0]) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise CardlabError(f"{path} is not valid TOML: {error}; fix that line.") from None


def _checked(model: type[Entry], table: object, place: str) -> Entry:
    try:
        return model.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        key = first["loc"][0] if first["loc"] else "heading"
        fault = {
            "missing": f"has no `{key}`; add it",
            "string_pattern_mismatch": f"has an empty `{key}`; write it",
            "extra_forbidden": f"has an unknown key, `{key}`; use {', '.join(model.model_fields)}",
        }.get(first["type"], f"has a wrong `{key}`; {first['msg'].replace('Input', 'it')}")
        raise CardlabError(f"{place} {fault}.") from None


def _known(name: str, names: list[str], kind: str, place: str) -> None:
    if name not in names:
        raise _Misfit(f"{place} names {name!r}, but the lab has no such {kind}; use its id.")
