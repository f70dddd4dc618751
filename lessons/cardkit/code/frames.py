"""Tells the student's code from all other code, by the file name that it runs under."""

import hashlib
import linecache
import os
import sysconfig
import traceback
from collections.abc import Iterable
from functools import cache
from types import FrameType

from IPython.core.getipython import get_ipython

from cardkit import mode

STUDENTS = "your cell"
_LIBRARIES = (
    os.path.dirname(os.path.dirname(__file__)) + os.sep,
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib")),
    "<frozen",
)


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
    return filename.startswith(_LIBRARIES)


def is_students_file(filename: str) -> bool:
    """A remembered cell, a kernel's cell that is no check, or a module beside the notebook."""
    if filename.startswith(f"<{STUDENTS} "):
        return True
    if filename in getattr(getattr(get_ipython(), "compile", None), "_filename_map", ()):
        source = source_in(filename)
        return "HIDDEN TESTS" not in source and "cardkit.check(" not in source
    if is_library(filename) or not filename.endswith(".py"):
        return False
    # The grader's own files are neither libraries nor in the folder that it runs code in.
    return not mode.current.supervised or os.path.abspath(filename).startswith(os.getcwd() + os.sep)


def is_students(frame: FrameType) -> bool:
    """Whether the frame runs an answer, rather than a library, a check or the grader."""
    return is_students_file(frame.f_code.co_filename)


def place(frames: Iterable[tuple[FrameType, int]]) -> str:
    """The student's innermost line among (frame, line number) pairs, innermost first."""
    for frame, number in frames:
        if is_students(frame):
            line = linecache.getline(frame.f_code.co_filename, number or 0).strip()
            name = frame.f_code.co_qualname
            return f"line {number}{'' if name == '<module>' else f' in {name}'}:  {line}"
    return ""


def students_line(error: BaseException) -> str:
    """Where in the student's own code the exception arose, or "" if it did not."""
    return place(reversed(list(traceback.walk_tb(error.__traceback__))))
