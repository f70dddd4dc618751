"""Runs a student's program with typed answers, and keeps the run in a file."""

import math
import sys
from collections.abc import Sequence
from pathlib import Path

from cardkit import mode
from cardkit.checking.failures import clipped, explain
from cardkit.checking.limits import Stopped, time_limit
from cardkit.checking.talk import scripted
from cardkit.code.frames import students_line
from cardkit.diagnosis import diagnose

SECONDS = 3


def save_run(
    code: str, answers: Sequence[str] = (), file: str = "output.txt", most_steps: float = math.inf
) -> None:
    """Run the code, show the run, and save it if it reached its end within so many steps."""
    if not mode.current.writes_files:
        return
    names = dict(sys._getframe(1).f_globals)
    problem = ""
    seconds = None if mode.current.supervised and most_steps == math.inf else SECONDS
    with scripted(answers) as talk:
        try:
            with time_limit(seconds, most_steps):
                exec(code, names)
        except (Exception, SystemExit, Stopped) as error:
            problem = f"✗ The run ended early, so {file} was not saved.\n{explain(error)}"
            if isinstance(error, NameError) and not (students_line(error) or diagnose(error)):
                problem = f"○ not started: this run needs your {error.name}."
    if problem:
        print(clipped(talk.screen) + problem)
    else:
        Path(file).write_text(talk.screen, encoding="utf-8")
        print(f"{talk.screen.rstrip()}\n\n✓ This run is saved as {file}.")
