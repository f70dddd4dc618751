"""Packs the feedback pages under the names that the LMS gave the hand-ins."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path

from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.lms.attempts import label

PAGE = "feedback.html"


def check_target(target: Path) -> None:
    """Only an earlier feedback zip may be replaced; never the download, say."""
    if target.suffix.lower() != ".zip":
        raise CardlabError(f"{target} is not a zip's name; try --feedback feedback.zip.")
    if not target.exists():
        return
    with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(target) as archive:
        if all(name.endswith(PAGE) for name in archive.namelist()):
            return
    raise CardlabError(f"{target} exists and is not a zip of feedback; give --feedback a new name.")


def pack(course: Course, lab: str, students: list[str]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in students:
            prefix = label(course.folder("submitted", student, lab)).prefix or f"{student}/"
            archive.write(course.folder("feedback", student, lab) / "index.html", prefix + PAGE)
    return packed.getvalue()
