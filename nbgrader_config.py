"""Lets stock nbgrader and Formgrader work in this course folder."""

from pathlib import Path

c = get_config()  # noqa: F821

c.CourseDirectory.root = str(Path(__file__).resolve().parent)
# The course's name on nbgrader's exchange. Change it before the first release, if at all.
c.CourseDirectory.course_id = "cardlab"
c.CourseDirectory.ignore = [
    ".ipynb_checkpoints",
    "*.pyc",
    "__pycache__",
    "feedback",
    ".DS_Store",
    "*_hand_in.zip",
]

# An unanswered cell runs quietly, and its checks say "not started".
c.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE\npass"}
