"""The frozen records that pass between the steps of grading."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from cardkit.checking.failures import Failure
from cardkit.code.syntax import statements
from cardkit.diagnosis import Diagnosis
from cardkit.notebook.answers import Cell, is_blank
from cardkit.updating.changes import Change

Shown = tuple[tuple[str, str], ...]  # pictures: the address in the text, and a digest
Role = Literal["text", "given", "practice", "answer", "test", "manual"]
HoldKind = Literal[
    "not graded",
    "damaged file",
    "other file",
    "two files",
    "other notebook",
    "blank answer",
    "lost answer",
    "lacking",
    "newer python",
    "limit",
    "refused",
    "seen passing",
    "changed module",
    "does not run",
    "does not fit",
    "late",
    "draft",
    "out of date",
]


@dataclass(frozen=True)
class MasterCell:
    """One cell of an instructor's notebook. A "manual" cell is marked by a person."""

    name: str  # nbgrader's grade_id, or ""
    role: Role
    json: dict[str, Any]  # as nbgrader keeps it: with hidden tests, without solutions
    released: str  # its source as students get it
    released_checksum: str = ""
    solution: str = ""  # for a cell that students fill in; a written one includes the marking guide
    title: str = ""
    lesson: str = ""  # the lesson to revisit
    points: float = 0
    defines: tuple[str, ...] = ()  # the names that an answer must define
    provides: tuple[str, ...] = ()  # the names that a given cell defines or loads
    loads: tuple[tuple[str, tuple[str, ...]], ...] = ()  # what it loads: (notebook, names)
    hidden_pictures: dict[str, Any] = field(default_factory=dict)  # attachments that students lack

    @cached_property
    def id(self) -> str:
        return str(self.json.get("id", ""))

    @property
    def skill(self) -> str:
        """The skill to practise if this test fails."""
        return str(self.json.get("metadata", {}).get("cardlab", {}).get("skill", ""))

    @property
    def label(self) -> str:
        return ", ".join(self.defines) or self.name

    @property
    def is_interview(self) -> bool:
        """The cell that `interview_points` adds. It is marked whatever became of its notebook."""
        return bool(self.json.get("metadata", {}).get("cardlab", {}).get("interview"))

    @property
    def is_locked(self) -> bool:
        return self.role == "test" or (self.role == "given" and bool(self.name))

    @cached_property
    def source(self) -> str:
        return str(self.json["source"])

    @cached_property
    def is_code(self) -> bool:
        return bool(self.json["cell_type"] == "code")

    @cached_property
    def is_filled_in(self) -> bool:
        """Whether the student writes this cell."""
        return bool(self.json["metadata"].get("nbgrader", {}).get("solution"))

    @cached_property
    def tags(self) -> list[str]:
        return list(self.json["metadata"].get("tags", []))

    @cached_property
    def is_hidden(self) -> bool:
        return self.role == "test" and self.source.strip() != self.released.strip()


@dataclass(frozen=True)
class Master:
    """An instructor's notebook."""

    name: str
    cells: tuple[MasterCell, ...]
    metadata: dict[str, Any]

    def having(self, *roles: Role) -> list[MasterCell]:
        return [cell for cell in self.cells if cell.role in roles]

    @cached_property
    def answer_names(self) -> frozenset[str]:
        """The classes and functions that the student is to define."""
        return frozenset(name for cell in self.having("answer", "manual") for name in cell.defines)

    @cached_property
    def to_run(self) -> tuple[Cell, ...]:
        """The cells that the grader runs. Each has its place in the master as its id."""
        cells = []
        for index, cell in enumerate(self.cells):
            if cell.role in ("test", "given"):
                role = "hidden" if cell.role == "test" and is_blank(cell.released) else cell.role
                cells.append(Cell(cell.source, name=cell.name, id=str(index), role=role))
            elif cell.is_code and cell.role in ("answer", "manual"):
                cells.append(Cell(cell.released, name=cell.name, id=str(index), role="answer"))
        return tuple(cells)

    @cached_property
    def given_statements(self) -> frozenset[str]:
        given = self.having("given")
        return frozenset(ast.unparse(node) for cell in given for node in statements(cell.source))


@dataclass(frozen=True)
class Lab:
    name: str
    fingerprint: str  # changes with source/<lab>/
    masters: tuple[Master, ...]

    @property
    def points(self) -> float:
        return sum(cell.points for master in self.masters for cell in master.cells)

    @property
    def cell_points(self) -> dict[tuple[str, str], float]:
        """What each cell is worth, by (notebook, grade_id)."""
        return {(m.name, cell.name): cell.points for m in self.masters for cell in m.cells}


@dataclass(frozen=True)
class Verdict:
    """What one test cell earned."""

    name: str
    score: float  # less than full without a failure: a slip was fixed to pass it
    failure: Failure | None = None
    # For the instructor alone: all of a failure from a run that had the solution in memory.
    unscreened: Failure | None = field(default=None, repr=False)

    @property
    def whole_failure(self) -> Failure | None:
        return self.unscreened or self.failure


@dataclass(frozen=True)
class Slip:
    """An edit that the grader or a marker made to the student's code, and what it cost."""

    cause: Diagnosis
    before: str  # the lines as handed in
    after: str
    tests: tuple[str, ...] = ()  # those that it won back, by grade_id
    cost: float = 0  # the points kept back from these tests
    left_out: bool = False  # the lines were not fixed, but left out

    @property
    def shown(self) -> str:
        """The new lines as people see them: nothing, if the old ones were left out."""
        return "" if self.left_out else self.after


@dataclass(frozen=True)
class Hold:
    """A reason for a person to look before a score is final. Comparing two ignores their text."""

    kind: HoldKind
    notebook: str
    subject: str | None  # such as a file, a module or an answer; None if version 0.2 stored it
    text: str = field(compare=False)  # the cause, and what to do about it

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class OlderText:
    """How a handed-in notebook's given cells differ from those that it was graded by."""

    changes: tuple[Change, ...]  # the first few
    more: int = 0
    is_certain: bool = True  # if not, the student may have edited those cells instead


@dataclass(frozen=True)
class NotebookResult:
    """One notebook of one hand-in. With a `problem` it was not graded, and has no verdicts."""

    name: str
    answers: dict[str, str]  # by grade_id: what the student wrote, "" if not started
    verdicts: tuple[Verdict, ...] = ()
    errors: tuple[Failure, ...] = ()  # from running the answers themselves
    notes: tuple[str, ...] = ()  # repairs and tips, worded for the student
    problem: str = ""
    carried: bool = False  # scored with the solution's classes from earlier notebooks
    # By master cell: what it printed, and its PNG images. For autograded/; never stored.
    outputs: Annotated[dict[int, tuple[str, tuple[str, ...]]], Field(exclude=True)] = field(
        default_factory=dict
    )

    doubts: tuple[str, ...] = ()  # the text of each hold
    slips: tuple[Slip, ...] = ()
    other_code: tuple[str, ...] = ()  # the student's cells beside the answers that counted too
    holds: tuple[Hold, ...] = ()
    pictures: dict[str, Shown] = field(default_factory=dict)  # in written answers, by grade_id
    version: str = ""  # of the notebook as it was handed out; 0.1 and 0.2 wrote none
    older: OlderText | None = None

    def __post_init__(self) -> None:
        if self.holds:
            object.__setattr__(self, "doubts", tuple(dict.fromkeys(map(str, self.holds))))

    def with_failures(self, change: Callable[[Failure], Failure]) -> "NotebookResult":
        """The same, with each error and each test's failure changed."""
        verdicts = (
            replace(v, failure=change(v.failure)) if v.failure else v for v in self.verdicts
        )
        return replace(self, verdicts=tuple(verdicts), errors=tuple(map(change, self.errors)))

    @property
    def not_graded(self) -> Hold | None:
        return Hold("not graded", self.name, self.name, self.problem) if self.problem else None

    @property
    def score(self) -> float:
        return sum(verdict.score for verdict in self.verdicts)


Score = float | Literal["not graded", "no such test"]


@dataclass(frozen=True)
class MovedTest:
    notebook: str
    name: str
    title: str  # as it was then, since the test may be changed or removed
    before: Score
    after: Score


@dataclass(frozen=True)
class Move:
    """Some tests' scores changed when the same hand-in was graded again."""

    at: datetime  # when that run began, in the course's zone
    upgraded: bool  # by another version of cardlab
    hand_in: str  # its fingerprint
    tests: tuple[MovedTest, ...]
    before: float  # the points of all tests
    after: float

    @property
    def is_partial(self) -> bool:
        """Whether one of the totals lacks a notebook that was not graded."""
        return any("not graded" in (test.before, test.after) for test in self.tests)


@dataclass(frozen=True)
class Result:
    """What grading found in one hand-in. Manual scores and lateness are not in it."""

    student: str
    fingerprint: str  # of the hand-in, the lab and the settings that bear on scores
    notebooks: tuple[NotebookResult, ...]
    hand_in: str = ""  # the fingerprint of the hand-in alone
    moves: tuple[Move, ...] = ()  # oldest first, and those of earlier hand-ins too

    @property
    def score(self) -> float:
        return sum(notebook.score for notebook in self.notebooks)


@dataclass(frozen=True)
class Notebook:
    file: str
    cells: tuple[Cell, ...]
    lab: str  # the lab that it was released for, if it says
    pictures: dict[int, Shown] = field(default_factory=dict)  # by the place of their cell
    version: str = ""
    given: dict[str, str] = field(default_factory=dict)  # each cell's digest as handed out, by id


@dataclass(frozen=True)
class Correction:
    """A marker's change to one of the student's cells. It costs the same as a fixed slip."""

    before: str  # the whole cell, as handed in
    after: str


@dataclass(frozen=True)
class HandIn:
    fingerprint: str
    notebooks: tuple[Notebook, ...] = ()
    unreadable: dict[str, str] = field(default_factory=dict)  # file: cause
    files: dict[str, bytes] = field(default_factory=dict)  # all that is not a notebook
    refusal: str = ""
    corrections: tuple[Correction, ...] = ()
    pictures: dict[str, str] = field(default_factory=dict)  # data: addresses, by digest


@dataclass(frozen=True)
class Lateness:
    """When a hand-in came, and the penalty for that in percent."""

    handed_in: datetime | None = None
    percent: float = 0
    sentence: str = ""
    unknown: str = ""  # why the penalty cannot be worked out
    subject: str = ""  # a short key for that cause; acceptances store it, so never reword it
    days: int = 0  # days late, if course.toml's penalty applies
    bank: str = ""  # tells the student how many late days they have left
    is_earlier: bool = False  # the student has handed in again since

    @property
    def hold(self) -> Hold | None:
        return Hold("late", "", self.subject, self.unknown) if self.unknown else None


@dataclass(frozen=True)
class Mark:
    score: float | None = None  # None: not graded
    waiting: bool = False
    comment: str = ""
    by_hand: bool = False
    reasons: tuple[tuple[str, float], ...] = ()  # the rubric items chosen, and their points
    missed: tuple[tuple[str, float], ...] = ()  # those that would have earned more


@dataclass(frozen=True)
class MissedItem:
    """A rubric item, and the students whom it cost points."""

    question: str
    criterion: str
    points: float
    students: tuple[str, ...]
    out_of: int  # the answers whose marks say which items they have


@dataclass(frozen=True)
class Standing:
    """One student's score in a lab as it is now: the tests, manual marks and lateness."""

    student: str
    name: str
    result: Result | None
    marks: dict[tuple[str, str], Mark]  # by (notebook, grade_id)
    maximum: float
    late: Lateness
    attention: tuple[str, ...]  # the text of each hold
    waiting: int  # cells that await manual grading
    stale: bool = False  # something changed after grading, so the marks may be wrong
    holds: tuple[Hold, ...] = ()  # those that nobody has accepted yet
    section: str = ""
    gave_way_to: str = ""  # the member of the group whose hand-in counts in place of this one

    @property
    def earned(self) -> float:
        return rounded(sum(mark.score or 0 for mark in self.marks.values()))

    @property
    def total(self) -> float:
        return rounded(max(0, self.earned) * (100 - self.late.percent) / 100)

    @property
    def penalty(self) -> float:
        return rounded(max(0, self.earned) - self.total)

    @property
    def lateness(self) -> str:
        return self.late.sentence

    @property
    def final(self) -> bool:
        return not self.attention and not self.waiting


@dataclass(frozen=True)
class Option:
    """One of a student's several hand-ins."""

    sender: str
    handed_in: datetime | None  # in the course's time zone
    standing: Standing | None  # its score if it counted; None if it has not been graded


@dataclass(frozen=True)
class Choice:
    """A student's several hand-ins, of which the instructor may choose the one that counts."""

    now: Standing
    options: tuple[Option, ...]  # the oldest first
    decided: bool  # by the instructor


def rounded(points: float) -> float:
    """To two decimals, halves upwards, after dropping the noise of binary fractions."""
    return float(Decimal(f"{points:.8f}").quantize(Decimal("0.01"), ROUND_HALF_UP))
