"""Tells the student's code from all other code, by the file name that it runs under."""

import hashlib
import linecache
import os
import sys
import sysconfig
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from types import FrameType
from typing import Any

from cardkit import mode
from cardkit.code.check_cells import checks_in

STUDENTS = "your cell"
SOLUTION = "__solution__"  # in the grader, a name that only the solution's globals have
LABKIT = "labkit"  # the folder of a lab's own helpers, beside its notebooks
_LIBRARIES = (
    os.path.dirname(os.path.dirname(__file__)) + os.sep,
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib")),
    "<frozen",
)


def running_shell() -> Any:
    """IPython's shell, or None. Unlike `get_ipython`, it never makes a command load IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def cell_key(source: str) -> str:
    """A short name for this text, the same in every process."""
    return hashlib.sha256(source.strip().encode(errors="replace")).hexdigest()[:12]


def remember(source: str, label: str) -> str:
    """A file name under which tracebacks find this source. The label STUDENTS marks their code."""
    filename = f"<{label} {cell_key(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    return filename


def source_in(filename: str) -> str:
    return "".join(linecache.getlines(filename))


@cache
def is_library(filename: str) -> bool:
    return filename.startswith(_LIBRARIES) or f"{os.sep}{LABKIT}{os.sep}" in filename


def is_students_file(filename: str) -> bool:
    """Whether this is a student's cell (but not a check), or a module beside their notebook."""
    if filename.startswith(f"<{STUDENTS} "):
        return True
    if filename in getattr(getattr(running_shell(), "compile", None), "_filename_map", ()):
        source = source_in(filename)
        return "HIDDEN TESTS" not in source and not checks_in(source)
    if is_library(filename) or not filename.endswith(".py"):
        return False
    # The grader's own files are neither libraries nor in the folder that it runs code in.
    return not mode.current.supervised or os.path.abspath(filename).startswith(os.getcwd() + os.sep)


def is_students(frame: FrameType) -> bool:
    """Whether the frame runs an answer, rather than a library, a check or the grader."""
    return is_students_file(frame.f_code.co_filename)


@dataclass(frozen=True)
class Place:
    """A line of the student's code."""

    cell: str  # its `cell_key`
    line: int
    code: str
    within: str = ""  # such as "Deck.shuffle"

    def __str__(self) -> str:
        return f"line {self.line}{self.within and f' in {self.within}'}:  {self.code}"


def innermost(frames: Iterable[tuple[FrameType, int]]) -> Place | None:
    """The first of these (frame, line number) pairs that is in the student's code."""
    for frame, number in frames:
        if is_students(frame):
            file, name = frame.f_code.co_filename, frame.f_code.co_qualname
            code = linecache.getline(file, number or 0).strip()
            within = "" if name == "<module>" else name
            return Place(cell_key(source_in(file)), number or 0, code, within)
    return None


def origin(error: BaseException) -> Place | None:
    """Where in the student's own code the exception arose."""
    return innermost(reversed(list(traceback.walk_tb(error.__traceback__))))


def place(frames: Iterable[tuple[FrameType, int]]) -> str:
    return str(innermost(frames) or "")


def places(frames: Iterable[tuple[FrameType, int]]) -> list[str]:
    """The student's lines among these frames, each of them once."""
    return list(dict.fromkeys(filter(None, (place([frame]) for frame in frames))))


def students_line(error: BaseException) -> str:
    return str(origin(error) or "")
