"""Failures that the grader itself may have caused: a limit, the sandbox, a missing library."""

import re
from dataclasses import replace

from cardkit.checking.failures import Failure
from cardlab.grading.run.runner import Event

SANDBOX = (
    "The grader's sandbox allows no other program, no network and no file outside the lab. "
    "sandbox = false under [grading] in course.toml lifts that."
)
_REFUSED = r"Operation not permitted|\[Errno 13\]|name resolution|Name or service not known"
_SETTINGS = {
    "cell_seconds": r"^stopped: .*time limit",
    "memory_mb": r"^stopped: .*memory limit|failed to map segment|can't start new thread",
    "output_kb": r"^stopped: .*output limit of \d+ kB",
    "file_mb": r"^stopped: it wrote more|\[Errno 27\]",
}


def got(failure: Failure) -> str:
    return dict(failure.rows).get("you got", "")


def explained(outcome: Event, is_given: bool = False) -> Failure | None:
    """A step's failure, naming any limit or refusal behind it and the setting that lifts it."""
    failure = outcome.failure
    if outcome.refused and is_given:
        failure = failure or Failure("", (("you got", "a refusal to start a program"),))
    if failure is None:
        return None
    if outcome.refused or (outcome.confined and re.search(_REFUSED, got(failure))):
        return replace(failure, rows=(*failure.rows, ("sandbox", SANDBOX)), cause=None)
    for setting, pattern in _SETTINGS.items():
        if re.search(pattern, got(failure)):
            row = "limit", f"It is {setting}, under [limits] in the instructor's course.toml."
            return replace(failure, rows=(*failure.rows, row))
    return failure


def is_ours(failure: Failure) -> bool:
    return bool({"sandbox", "limit"} & dict(failure.rows).keys() or lacking(failure))


def lacking(failure: Failure) -> str:
    """What the failure could not import, or ""."""
    pattern = r"^(?:ModuleNotFound|Import)Error: (?:No module named|cannot import name) '([\w.]+)'"
    found = re.match(pattern, got(failure))
    return found[1] if found else ""
