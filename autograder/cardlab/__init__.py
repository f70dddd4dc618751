"""The instructor's package: builds the labs and grades hand-ins. docs/api.md describes its API."""

from typing import TYPE_CHECKING

from cardkit import lazy
from cardlab import aliases

if TYPE_CHECKING:
    from cardlab.api import grade_hand_ins, open_course, read_standings
    from cardlab.course import Course
    from cardlab.errors import CardlabError
    from cardlab.model import Hold, Result, Standing

__all__ = [
    "CardlabError",
    "Course",
    "Hold",
    "Result",
    "Standing",
    "grade_hand_ins",
    "open_course",
    "read_standings",
]
__getattr__ = lazy.members(__name__, dict.fromkeys(__all__, "api"))

aliases.install()
