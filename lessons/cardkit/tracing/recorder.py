"""Turns the events of `sys.settrace` into the moments of a `Run`."""

import dis
import inspect
from collections import Counter
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from cardkit.code import runs
from cardkit.code.frames import cell_key, is_students_file
from cardkit.tracing.model import CLASS_BODY, GIVEN, Call, Moment, Run
from cardkit.tracing.snapshot import MOST_THINGS, Camera, error_text

ROUNDS = 3
MOST_MOMENTS = 150
MOST_LINES = 20_000
MOST_CALLS = 8  # shown at once
MOST_PRINTED = 10_000
_PARTS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")  # frames that are no calls
_LEAVES = {dis.opmap.get(name) for name in ("RETURN_VALUE", "RETURN_CONST")}


@dataclass
class _Open:
    """A frame that is running."""

    frame: FrameType
    cell: str
    shift: int  # from Python's line numbers to the cell's
    hidden: bool  # no line of this call is recorded
    folded: bool = False  # its current line is not recorded
    visits: Counter[int] = field(default_factory=Counter)  # by line
    callees: Counter[CodeType] = field(default_factory=Counter)  # of its current line


class Recorder:
    """Records the given lines and the student's code, and no other code.

    A line is recorded the first `rounds` times that a call reaches it, and so is a function that
    one line calls again and again. The later rounds of a loop are folded (counted but not
    recorded), except for lines that run there for the first time.
    """

    def __init__(
        self, rounds: int = ROUNDS, most: int = MOST_MOMENTS, things: int = MOST_THINGS
    ) -> None:
        self.most = most  # past this many moments, only errors and ends are added
        self.passed_over: Set[str] = frozenset()  # classes and functions whose calls are folded
        self.lines_left = MOST_LINES
        self.stopped = ""
        self._rounds, self._camera = rounds, Camera(things)
        self._moments: list[Moment] = []
        self._stack: list[_Open] = []
        self._calls: Counter[CodeType] = Counter()  # since the present given line began
        self._files: dict[str, tuple[str, int] | None] = {}  # cell and shift, if followed
        self._sources: dict[str, str] = {}
        self._ran: dict[str, set[int]] = {}
        self._given: list[str] = []
        self._mentioned: dict[str, None] = {}
        self._skipped = self._start = 0
        self._printed = self._error = ""
        self._raised: BaseException | None = None

    def begin(self, code: str, file: str, names: dict[str, Any], screen: Callable[[], str]) -> None:
        """These given lines run next. `screen` gives what they have printed so far."""
        self._files[file] = GIVEN, len(self._given)
        self._given += code.split("\n")
        self._names, self._screen, self._start = names, screen, len(self._moments)

    def end(self, value: Any = None, error: BaseException | None = None) -> None:
        """The given lines have ended, with the value of the last or with an error."""
        self._stack.clear()
        self._error = error_text(error) if error is not None and not self.stopped else ""
        if error is None:
            self._keep("end", [] if value is None else [value])
        self._printed = (self._printed + self._screen())[:MOST_PRINTED]

    def run(self) -> Run:
        sources = self._sources | {GIVEN: "\n".join(self._given)}
        ran = {cell: sorted(lines) for cell, lines in self._ran.items()}
        moments = tuple(self._moments)
        return Run(sources, moments, ran, self._printed, self._error, self.stopped, self._start)

    def note(self, frame: FrameType, event: str, argument: Any) -> None:
        """Handle one event. Once `stopped` is set, the caller should end the run."""
        if event in ("line", "opcode"):
            self.lines_left -= 1
            if self.lines_left < 0 and not self.stopped:
                self.stopped = "it was still running after thousands of lines"
                if self._stack:
                    self._keep("line")
        if self.stopped:
            return
        if event == "call":
            self._enter(frame)
        elif self._stack and (top := self._stack[-1]).frame is frame:
            if event == "line":
                self._line(top)
            elif event == "exception":
                self._exception(argument[1])
            elif event == "return":
                self._leave(top, argument)

    def _enter(self, frame: FrameType) -> None:
        code = frame.f_code
        if code.co_filename not in self._files:
            self._files[code.co_filename] = self._cell(code.co_filename)
        if not (place := self._files[code.co_filename]):
            return
        hidden = False
        if self._stack:
            caller = self._stack[-1]
            caller.callees[code] += 1
            self._calls[code] += 1
            hidden = caller.folded or caller.callees[code] > self._rounds
            hidden = hidden or (self._calls[code] > self._rounds + 1 and code.co_name not in _PARTS)
            hidden = hidden or sum(o.frame.f_code is code for o in self._stack) >= self._rounds
            hidden = hidden or code.co_qualname.partition(".")[0] in self.passed_over
        if place[0] == GIVEN and code.co_name == "<module>":
            self._mentioned |= dict.fromkeys(code.co_names)
        self._stack.append(_Open(frame, *place, hidden, hidden))

    def _cell(self, file: str) -> tuple[str, int] | None:
        if not is_students_file(file):
            return None
        source, shift = runs.as_typed(file)
        self._sources[cell_key(source)] = source
        return cell_key(source), shift

    def _line(self, top: _Open) -> None:
        if not (line := top.frame.f_lineno):
            return
        self._ran.setdefault(top.cell, set()).add(line + top.shift)
        if not top.hidden:
            top.visits[line] += 1
            top.callees.clear()
            if len(self._stack) == 1:
                self._calls.clear()
            # When room runs short, the given lines and the function that they call come first.
            room = self.most if len(self._stack) <= 2 else self.most * 2 // 3
            top.folded = top.visits[line] > self._rounds or len(self._moments) >= room
        if top.folded:
            self._skipped += 1
        elif not (top.frame.f_code.co_name in _PARTS and top.visits.total() == 1):
            self._keep("line")

    def _exception(self, error: BaseException) -> None:
        """Record an error once, where it is raised, even in a folded loop."""
        if error is self._raised or type(error) in (StopIteration, GeneratorExit):
            return
        self._raised = error
        if not isinstance(error, Exception | SystemExit):
            self.stopped = error_text(error).partition(": ")[2] or "it was interrupted"
            self._keep("line")
            return
        if len(self._moments) > self.most + 1 and self._moments[-1].event == "error":
            self._moments.pop()  # past the limit, keep only the latest error
        self._keep("error", text=error_text(error))

    def _leave(self, top: _Open, value: Any) -> None:
        code = top.frame.f_code
        is_call = code.co_flags & inspect.CO_OPTIMIZED and code.co_name not in _PARTS
        # The event is the same when an error or a `yield` leaves the frame.
        if is_call and not top.hidden and code.co_code[top.frame.f_lasti] in _LEAVES:
            outermost = len(self._stack) <= 2
            if len(self._moments) < (self.most + 2 if outermost else self.most * 2 // 3):
                self._keep("return", [value])
        self._stack.pop()

    def _keep(self, event: Any, result: list[Any] | None = None, text: str | None = None) -> None:
        places: list[tuple[str, str, int]] = []
        groups: list[dict[str, Any]] = []
        for one in self._stack[:-MOST_CALLS][:1] + self._stack[-MOST_CALLS:]:
            code = one.frame.f_code
            place = one.cell, (one.frame.f_lineno or code.co_firstlineno) + one.shift
            if code.co_name in _PARTS and places:
                places[-1] = places[-1][0], *place
                groups[-1] |= _variables(one.frame)
            elif code.co_name == "<module>":
                places.append(("", *place))
                groups.append(self._globals() if one.cell == GIVEN else {})
            else:
                kind = "" if code.co_flags & inspect.CO_OPTIMIZED else CLASS_BODY
                places.append((kind + code.co_qualname.rpartition("<locals>.")[2], *place))
                groups.append(_variables(one.frame))
        if not places:
            places, groups = [("", GIVEN, len(self._given))], [self._globals()]
        # The innermost call comes first, since only so many things are kept.
        named = [[("", value) for value in result or ()], *(g.items() for g in reversed(groups))]
        (returned, *rows), things = self._camera.take(*named)
        calls = tuple(Call(*place, row) for place, row in zip(places, rows[::-1], strict=True))
        printed = min(len(self._printed) + len(self._screen()), MOST_PRINTED)
        value = returned[0][1] if returned else text
        self._moments.append(Moment(event, calls, things, printed, value, self._skipped))
        self._skipped = 0

    def _globals(self) -> dict[str, Any]:
        """The variables that the given lines mention."""
        return {
            name: self._names[name]
            for name in self._mentioned
            if name in self._names and not name.startswith("_")
            if not issubclass(type(self._names[name]), type | FunctionType | ModuleType)
        }


def _variables(frame: FrameType) -> dict[str, Any]:
    items = dict(frame.f_locals).items()
    return {name: value for name, value in items if not name.startswith((".", "__"))}
