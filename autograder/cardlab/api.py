"""The public API, for instructors' own programs. docs/api.md has an example."""

from collections.abc import Iterable
from pathlib import Path

from cardlab.course import Course
from cardlab.errors import CardlabError as CardlabError
from cardlab.errors import no_hand_in
from cardlab.gradebook.update import follow_late_days, grade_class, refresh
from cardlab.model import Hold as Hold
from cardlab.model import Result as Result
from cardlab.model import Standing


def open_course(folder: str | Path = ".") -> Course:
    """The course that this folder belongs to."""
    return Course.find(Path(folder))


def grade_hand_ins(
    course: Course, lab: str, students: Iterable[str] | None = None, force: bool = False
) -> list[Standing]:
    """Grade and record a lab's hand-ins, as `cardlab grade` does: by default all that changed."""
    name, found = course.lab(lab), list[Standing]()
    handed_in = course.students(name)
    chosen = sorted(set(handed_in) - course.excluded) if students is None else list(students)
    for student in set(chosen).difference(handed_in):
        raise no_hand_in(student, name)
    with course.locked():
        follow_late_days(course)
        grade_class(course, name, chosen, lambda now, *_: found.append(now), force=force)
    return sorted(found, key=lambda now: now.student)


def read_standings(course: Course, lab: str) -> list[Standing]:
    """Each student's score as it is now, with manual marks and lateness. It runs no code."""
    with course.locked():
        return refresh(course, lab)[1]
