"""Who is running this notebook, and what follows from that."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Mode:
    name: str
    watched: bool = False  # a student reads the output: draw, play, and stay calm about blanks
    supervised: bool = False  # the grader keeps the clock, and has loaded the earlier answers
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
