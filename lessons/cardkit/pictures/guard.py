"""Run a student's code for a picture or a widget, and turn what goes wrong into a message."""

import threading
import traceback
from collections.abc import Callable
from contextlib import nullcontext

from cardkit.checking.failures import explain
from cardkit.checking.limits import Stopped, time_limit
from cardkit.checking.talk import scripted
from cardkit.code.frames import places

SECONDS = 2.0


class Problem(ValueError):
    """An error whose message is shown to the student as it is."""


def guarded(action: Callable[[], object], seconds: float | None = SECONDS) -> str:
    """Run the action. Return "" if it went well, and otherwise what to tell the student."""
    # JupyterLab handles clicks in a thread of their own, perhaps while a cell runs, and muting
    # there would mute that cell too. What a click prints goes to JupyterLab's log.
    in_a_cell = threading.current_thread() is threading.main_thread()
    try:
        with scripted() if in_a_cell else nullcontext(), time_limit(seconds):
            action()
    except Problem as problem:
        return str(problem)
    except Stopped as stopped:
        # The loop may be in any of the calls that were under way, so list them all.
        lines = places(traceback.walk_tb(stopped.__traceback__))
        return "\n".join([f"Stopped: {stopped}. Is this an endless loop?", *lines])
    except (Exception, SystemExit) as error:
        return explain(error)
    return ""
