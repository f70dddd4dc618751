"""Who is running this notebook."""

import os

# "" for a student at the keyboard; else "nbgrader", "cardlab" or "progress". Read once, before any
# answer has run.
grader = "nbgrader" if os.environ.get("NBGRADER_EXECUTION") else ""

# Cells that were run without passing through IPython's history, oldest first.
sources: list[str] = []
