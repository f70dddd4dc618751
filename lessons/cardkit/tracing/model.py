"""The record of a run. It holds only text, numbers and tuples, so it can be stored as JSON."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

Value = str | int  # a plain value as Python writes it, or the number of a `Thing`
Rows = tuple[tuple[str, Value], ...]
GIVEN = ""  # the key of the lines that the check, or `cardkit.watch`, asked to run
CLASS_BODY = "class "  # before the name of a class whose body is running
_BRACKETS = {"list": ("[", "]"), "tuple": ("(", ")"), "set": ("{", "}"), "dict": ("{", "}")}


class Thing(NamedTuple):
    """An object. It keeps its number from one moment to the next."""

    number: int
    title: str  # its class, such as "list"; for a class itself, "class Card"
    rows: Rows  # its instance variables or its first items
    more: int = 0  # how many rows are left out
    is_collection: bool = False


class Call(NamedTuple):
    """A call that is under way."""

    name: str  # such as "Deck.deal_card"; "" for the given lines
    cell: str  # a key of `Run.sources`
    line: int
    variables: Rows

    @property
    def title(self) -> str:
        """What stands above its variables in a picture."""
        return self.name if self.name.startswith(CLASS_BODY) else f"{self.name}()"


class Moment(NamedTuple):
    """A line is about to run, a call returns, an error is raised, or the given lines have ended."""

    event: Literal["line", "return", "error", "end"]
    calls: tuple[Call, ...]  # the outermost first
    things: tuple[Thing, ...]  # all that the variables lead to, nearest first
    printed: int  # how much of `Run.printed` there is by now
    value: Value | None = None  # what is returned, or the error's kind and message
    skipped: int = 0  # how many lines ran unrecorded since the moment before

    @property
    def call(self) -> Call:
        return self.calls[-1]

    def thing(self, number: int) -> Thing:
        return next(thing for thing in self.things if thing.number == number)

    def words(self, value: Value | None, depth: int = 1) -> str:
        """A value in a few words, such as `[1, 2]` or `Card(_rank=12, _suit=3)`."""
        if not isinstance(value, int):
            return str(value)
        _, title, rows, more, is_collection = self.thing(value)
        if title.startswith("class "):
            return title
        if title == "set" and not rows:
            return "set()"
        left, right = _BRACKETS.get(title, (f"{title}(", ")"))
        sign = "=" if not is_collection else ": " if right == "}" else ""
        parts = [
            (name + sign if name and sign else "") + self.words(inner, depth - 1)
            for name, inner in (rows[:3] if depth else ())
            if name != "(class)"
        ]
        rest = len(rows) > (3 if depth else 0) or more
        comma = "," if title == "tuple" and len(parts) == 1 and not rest else ""
        return left + ", ".join(parts + ["…"] * bool(rest)) + comma + right


@dataclass(frozen=True)
class Run:
    """`json.dumps(vars(run))` stores it, and `Run.from_json` reads that back."""

    sources: dict[str, str]  # each cell that ran, by its `cell_key`, and the GIVEN lines
    moments: tuple[Moment, ...]
    ran: dict[str, list[int]]  # each cell's lines that ran, recorded or not
    printed: str = ""  # with questions and typed answers, as a terminal shows them
    error: str = ""  # what ended the last of the given lines, such as "ValueError: no cards"
    stopped: str = ""  # why the record ends before the code did
    last_start: int = 0  # the first moment of the last part, if the lines were given in parts

    def line(self, call: Call) -> str:
        return "".join(self.sources[call.cell].split("\n")[call.line - 1 : call.line]).strip()

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Run":
        moments = tuple(
            Moment(event, tuple(Call(*c) for c in calls), tuple(Thing(*t) for t in things), *rest)
            for event, calls, things, *rest in _tuples(data["moments"])
        )
        return replace(cls(**data), moments=moments)


@dataclass(frozen=True)
class Watch:
    """A failed check's record, and the moment at which things go wrong."""

    run: Run
    focus: int


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list | tuple) else value
