"""Packs the feedback pages under the names that the LMS gave the hand-ins."""

import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cardlab import files
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.lms.attempts import label
from cardlab.lms.directory import groups_of

PAGE = "feedback.html"
BY_HAND = "by hand"


def check_target(target: Path) -> None:
    """Only an earlier feedback zip may be replaced; never the download, say."""
    if target.suffix.lower() != ".zip":
        raise CardlabError(f"{target} is not a zip's name; try --feedback feedback.zip.")
    if not target.exists():
        return
    with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(target) as archive:
        if all(Path(name).stem.endswith("feedback") for name in archive.namelist()):
            return
    raise CardlabError(f"{target} exists and is not a zip of feedback; give --feedback a new name.")


def pack(course: Course, lab: str, students: list[str]) -> bytes:
    groups, packed = groups_of(course, lab), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in dict.fromkeys(groups.get(student, student) for student in students):
            page = (course.folder("feedback", student, lab) / "index.html").read_bytes()
            archive.writestr(*_named(course.folder("submitted", student, lab), student, page))
    return packed.getvalue()


def left_out(course: Course, lab: str, students: list[str]) -> list[str]:
    """A note on each student whose feedback Canvas will not take from the zip."""
    return [
        f"{student} handed in no zip or notebook, so attach {BY_HAND}/{student}/{PAGE} yourself."
        for student in students
        if _kind(course.folder("submitted", student, lab)) == BY_HAND
    ]


def _named(hand_in: Path, student: str, page: bytes) -> tuple[str, bytes]:
    kind, prefix = _kind(hand_in), label(hand_in).prefix or f"{student}/"
    if kind == BY_HAND:
        return f"{BY_HAND}/{student}/{PAGE}", page
    return f"{prefix}feedback{kind}", CARRIERS[kind](page)


def _kind(hand_in: Path) -> str:
    """Canvas needs a handed-in file's id, and renames the feedback to that file's name."""
    attempt = label(hand_in)
    if attempt.serial is None:
        return ".html"
    names = [attempt.file] if attempt.file else files.listing(hand_in)
    suffixes = {Path(name).suffix.lower() for name in names}
    return next((suffix for suffix in CARRIERS if suffix in suffixes), BY_HAND)


def _in_notebook(page: bytes) -> bytes:
    """The page as a cell's output, which Jupyter shows without running anything."""
    from nbformat import v4

    html = re.sub(r"(?s)<(title|style)>.*?</\1>", "", page.decode())
    # Jupyter drops our styles, and its own would scatter a list of terms.
    html = re.sub(r"<(/?)d[ld]\b", r"<\1div", re.sub(r"<(/?)dt\b", r"<\1strong", html))
    shown = v4.new_output("display_data", {"text/html": html})
    cell = v4.new_code_cell("# Your feedback is below. Do not run this cell.", outputs=[shown])
    return str(v4.writes(v4.new_notebook(cells=[cell]))).encode()


# How the page travels under each kind of name, so that it opens.
CARRIERS: dict[str, Callable[[bytes], bytes]] = {
    ".zip": lambda page: files.zipped({PAGE: page}),
    ".ipynb": _in_notebook,
    ".html": lambda page: page,
}
