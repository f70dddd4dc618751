"""Whether a student or a grader is running this notebook, and what cardkit may do then."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Mode:
    name: str
    # A student reads the output: show pictures, and raise no error for work that is not started.
    watched: bool = False
    supervised: bool = False  # the grader limits the time, and has loaded the earlier answers
    writes_files: bool = True
    has_history: bool = True  # IPython's history holds the cells that made the names


KEYBOARD = Mode("", watched=True)
NBGRADER = Mode("nbgrader")
CARDLAB = Mode("cardlab", supervised=True)
PROGRESS = Mode("progress", writes_files=False, has_history=False)

# The environment is read once, before any answer has run.
current = NBGRADER if os.environ.get("NBGRADER_EXECUTION") else KEYBOARD

# Cells that were run without passing through IPython's history, oldest first.
sources: list[str] = []
# The names that came from earlier notebooks.
loaded: set[str] = set()


def in_slides() -> bool:
    """Whether `cardlab present` started this kernel."""
    return bool(os.environ.get("CARDKIT_SLIDES"))
