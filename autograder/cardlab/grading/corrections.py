"""Markers' corrections to a hand-in. They are kept in corrections/, not in submitted/."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from cardlab import files
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.model import Correction

_CORRECTIONS = TypeAdapter(tuple[Correction, ...])


def _path(course: Course, lab: str, student: str) -> Path:
    return course.folder("corrections", student, lab) / "corrections.json"


def read_corrections(course: Course, lab: str, student: str) -> tuple[Correction, ...]:
    path = _path(course, lab, student)
    try:
        return _CORRECTIONS.validate_json(path.read_bytes()) if path.exists() else ()
    except ValidationError:
        raise CardlabError(f"{path} is damaged; restore it, or delete it.") from None


def write_corrections(course: Course, lab: str, student: str, made: Sequence[Correction]) -> None:
    files.write(_path(course, lab, student), _CORRECTIONS.dump_json(tuple(made), indent=1))
