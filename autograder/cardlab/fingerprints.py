"""Digests that tell when something has to be read or graded again."""

from functools import cache
from pathlib import Path

import cardkit
from cardlab.course import PACKAGE, Course
from cardlab.files import contents, digest
from cardlab.model import HandIn, Lab
from cardlab.settings import Settings


def lab_fingerprint(course: Course, name: str) -> str:
    source = contents(course.root / "source" / name)
    config = course.root / "nbgrader_config.py"
    parts = [part for item in source.items() for part in item]
    if (more := config.with_suffix(".json")).exists():
        parts.append(more.read_bytes())
    if points := course.settings.interview_points(name):
        parts.append(f"interview {points}")
    return digest([config.read_bytes() if config.exists() else b"", *parts])


@cache
def engine() -> str:
    """A digest of the grader's own code, so that hand-ins are graded again after an upgrade."""
    files = [*PACKAGE.rglob("*.py"), *PACKAGE.glob("views/templates/*")]
    files += Path(cardkit.__file__).parent.rglob("*.py")
    return digest(path.read_bytes() for path in sorted(files))


def fingerprint(lab: Lab, settings: Settings, hand_in: HandIn) -> str:
    """Changes whenever the hand-in has to be graded again."""
    # slip_percent = 100 changes no score. Leaving it out keeps the results of version 0.1 valid.
    unused = {"slip_percent"} if settings.grading.slip_percent == 100 else set()
    rules = settings.grading.model_dump_json(exclude=unused)
    rules += settings.for_lab(lab.name).limits.model_dump_json()
    return digest([lab.fingerprint, rules, hand_in.fingerprint, *map(repr, hand_in.corrections)])
