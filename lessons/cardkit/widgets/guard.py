"""Run a student's code for a widget, and turn whatever goes wrong into a message."""

import traceback
from collections.abc import Callable

from cardkit import Stopped, time_limit

SECONDS = 2.0


class Problem(ValueError):
    """Something that a widget explains in its own words."""


def guarded(action: Callable[[], object], seconds: float = SECONDS) -> str:
    """Run the action. Return "" if it went well, and otherwise what to tell the student."""
    try:
        with time_limit(seconds):
            action()
    except Problem as problem:
        return str(problem)
    except (Exception, SystemExit, Stopped):
        return traceback.format_exc()
    return ""
