"""What stays only so that programs written against a release keep working.

Nothing of ours uses it, and only the table in aliases.py leads here.
"""

import sqlite3

from cardlab.course import Course
from cardlab.gradebook.acceptances import accepted_holds
from cardlab.lms.absence import Absences
from cardlab.lms.groups import SCOPE
from cardlab.model import Lab, Result
from cardlab.people import Person


def accepted(db: sqlite3.Connection, lab: Lab, result: Result) -> set[str]:
    return {hold.text for hold in accepted_holds(db, lab.name, result)}


def may_have_zero(course: Course, lab: str, student: str) -> bool:
    found = Absences(course, lab, {student: Person((), student)})
    return student in found.absent and found.may_have_zero(student)


def is_group(sender: Person) -> bool:
    return sender.keys[0].startswith(SCOPE)
