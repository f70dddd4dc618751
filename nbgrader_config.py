"""Lets stock nbgrader and Formgrader work in this course folder."""

import sys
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

# Formgrader's Generate, Autograde and Generate Feedback buttons run cardlab, or else refuse:
# nbgrader's own steps would run student code unconfined and print hidden tests in feedback.
if formgrader := sys.modules.get("nbgrader.server_extensions.formgrader.base"):
    try:
        from cardlab.formgrader import guard

        guard()
    except ImportError:
        advice = "This Python has no cardlab; run `cardlab build` or `cardlab grade LAB` instead."
        for step in ("generate_assignment", "autograde", "generate_feedback"):
            setattr(formgrader.NbGraderAPI, step, lambda *_: {"success": False, "log": advice})
