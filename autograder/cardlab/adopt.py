"""Takes over an existing nbgrader course, and adds our labs to any course."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from cardlab.course import PRIVATE, Course, copy_parts, template
from cardlab.files import contents
from cardlab.settings import Settings
from cardlab.text import count

STEPS = ("source", "release", "submitted", "autograded", "feedback")
EXPECTED = {f"{step}_directory": step for step in STEPS} | {
    "directory_structure": "{nbgrader_step}/{student_id}/{assignment_id}"
}
IN_GRADEBOOK = {
    "student": "SELECT count(*) FROM student",
    "manual mark": "SELECT count(manual_score) FROM grade",
    "due date": "SELECT count(duedate) FROM assignment",
    "extension": "SELECT count(extension) FROM submitted_assignment",
    "penalised hand-in": """SELECT count(DISTINCT assignment_id) FROM submitted_notebook
        WHERE late_submission_penalty""",
}


def is_course(folder: Path) -> bool:
    signs = ("course.toml", "nbgrader_config.py", "nbgrader_config.json", "gradebook.db", "source")
    return any((folder / name).exists() for name in signs)


def add_labs(folder: Path, labs: Sequence[str]) -> list[str]:
    """Copy in these labs, and what they need that the folder lacks. Returns what was added."""
    ours = Course(template(), Settings())
    parts = [f"source/{ours.lab(name)}" for name in dict.fromkeys(labs)]
    text = b"".join(data for part in parts for data in contents(ours.root / part).values())
    lessons = sorted((ours.root / "lessons").glob("*.ipynb"))
    needs = [
        "course.toml",
        *([] if is_course(folder) else ["nbgrader_config.py"]),
        *(part.replace("source/", "autograder/specimens/") for part in parts),
        *(f"lessons/{path.name}" for path in lessons if path.stem.encode() in text),
    ]
    parts += [p for p in needs if (ours.root / p).exists() and not (folder / p).exists()]
    copy_parts(parts, folder)
    return parts


def findings(course: Course) -> Iterator[str]:
    """Describe what an existing nbgrader course contains. Nothing is changed."""
    for lab in course.labs:
        yield f"source/{lab}/, with {count(len(course.students(lab)), 'hand-in')}"
    if (path := course.root / "gradebook.db").exists():
        try:
            with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
                found = [count(db.execute(q).fetchone()[0], n) for n, q in IN_GRADEBOOK.items()]
            yield f"gradebook.db, with {', '.join(found)}; all of these keep counting"
        except sqlite3.DatabaseError as error:
            yield f"gradebook.db, which cannot be read ({error})"
    if ignored := course.option("CourseDirectory.ignore", []):
        yield f"CourseDirectory.ignore, so students never get {', '.join(ignored)}"


def advice(course: Course) -> Iterator[str]:
    """What is left for the instructor to do."""
    for name, usual in EXPECTED.items():
        if Path(found := course.option(f"CourseDirectory.{name}", usual)) != Path(usual):
            yield f"CourseDirectory.{name} is {found}, but cardlab works with {usual}: rename it."
    address = course.option("CourseDirectory.db_url", "sqlite:///gradebook.db")
    if course.root / address.removeprefix("sqlite:///") != course.root / "gradebook.db":
        yield "CourseDirectory.db_url is set, but cardlab uses gradebook.db here: move yours there."
    if course.option("AssignLatePenalties.plugin_class", ""):
        yield "cardlab does not run your late-penalty plugin: set [late] in course.toml."
    zone = course.option("Exchange.timezone", "your own")
    yield (
        f"In course.toml, set time_zone to {zone}, and check [limits]. For stock nbgrader's "
        "scores, set carry_forward = false and slip_percent = 100."
    )
    yield (
        "Open Formgrader with `cardlab formgrader`. Opened any other way, its buttons run "
        "student code without the sandbox, and put hidden tests in feedback."
    )
    yield f"Keep students' work out of git, with these in .gitignore: {' '.join(PRIVATE.split())}"
    yield "Run `cardlab build`, then `cardlab grade LAB`, which rewrites autograded/ and feedback/."
