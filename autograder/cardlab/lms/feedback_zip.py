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
from cardlab.gradebook.attempts import Shelf, label
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.identity import Identities
from cardlab.lms.groups import groups_of
from cardlab.lms.names import CANVAS_QUIZ
from cardlab.people import file_name, scope, value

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
    named = {name: student for student, name in _names(course, lab, students).items()}
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, student in named.items():
            page = course.folder("feedback", groups.get(student, student), lab) / "index.html"
            archive.writestr(name, CARRIERS[Path(name).suffix](page.read_bytes()))
    return packed.getvalue()


def left_out(course: Course, lab: str, students: list[str]) -> list[str]:
    """A note on the students whose feedback the LMS will not take from the zip."""
    names = _names(course, lab, students)
    by_hand = ", ".join(student for student in students if names[student].startswith(f"{BY_HAND}/"))
    note = (
        f"The LMS takes no file for {by_hand}, so attach their pages in {BY_HAND}/ yourself. "
        "(In a Canvas group assignment, one member's file reaches all.)"
    )
    return [note] if by_hand else []


def _names(course: Course, lab: str, students: list[str]) -> dict[str, str]:
    """Each student's file in the zip. Moodle gives a group's one file to all its members."""
    groups, present, names = groups_of(course, lab), set(course.students(lab)), {}
    with open_gradebook(course, backup=False) as book:
        known = Identities(course.root, book)
    in_moodle = {s: value(key) for key, s in known.owners.items() if scope(key) == f"moodle:{lab}"}
    for student in students:
        sender = student if student in present else groups[student]
        hand_in = Shelf(course, sender, lab).newest
        attempt, kind = label(hand_in), _kind(hand_in)
        is_partner = sender != student and sender in groups
        if not attempt.key or attempt.key.startswith("folder:"):
            prefix = f"{student}/" if sender != student else attempt.prefix or f"{student}/"
        elif is_partner and student in in_moodle:
            name = file_name(known.names[student]).replace("_", " ")
            prefix = f"{name}_{in_moodle[student]}_assignsubmission_file/"
        else:  # Moodle takes nothing for its default group.
            is_default = attempt.key.startswith("moodle") and value(attempt.key) == "0"
            prefix = "" if is_partner or is_default or kind == BY_HAND else attempt.prefix
        names[student] = f"{prefix}feedback{kind}" if prefix else f"{BY_HAND}/{student}/{PAGE}"
    return names


def _kind(hand_in: Path) -> str:
    """Canvas needs a handed-in file's id, and renames the feedback to that file's name."""
    attempt = label(hand_in)
    if attempt.serial is None:
        return ".html"
    if CANVAS_QUIZ.match(attempt.prefix):  # A quiz takes no files back.
        return BY_HAND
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


# Canvas gives feedback the handed-in file's ending, so the page is packed to suit that ending.
CARRIERS: dict[str, Callable[[bytes], bytes]] = {
    ".zip": lambda page: files.zipped({PAGE: page}),
    ".ipynb": _in_notebook,
    ".html": lambda page: page,
}
