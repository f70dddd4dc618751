"""The lines that a check has run, and how far it has come."""

import itertools
import textwrap
from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from cardkit import mode
from cardkit.checking.limits import time_limit
from cardkit.checking.recording import execute
from cardkit.diagnosis import Diagnosis
from cardkit.facts.scene import ANYTHING, Wanted
from cardkit.tracing.recorder import Recorder


class Trail:
    """With a recorder, it records the lines that have the `chosen` numbers.

    With `most_steps`, the run is a trial: all that matters is whether it passes.
    """

    def __init__(
        self, recorder: Recorder | None = None, chosen: Sequence[int] = (), most_steps: float = inf
    ) -> None:
        self.limit = time_limit(None, most_steps)  # for the whole check
        self.is_trial = most_steps < inf
        self.count = 0  # how many lines have run, plus calls of `require`
        self.lines: dict[int, str] = {}  # those that a failure shows, by their number
        # The last line passed and changed nothing, so a failure need not show it.
        self.passing = False
        self.wanted = ANYTHING
        self.error: BaseException | None = None  # the student's error behind the failure
        self.ended = True  # or else the last line was stopped
        # A recorded run is a second one, and the first was diagnosed.
        self.diagnosing = recorder is None and not self.is_trial
        self.diagnose: Callable[[], Diagnosis | None] = lambda: None  # its failure, later on
        self.recorder, self._chosen = recorder, chosen
        self._most = recorder.most if recorder else 0

    def execute(self, code: str, names: dict[str, Any], wanted: Wanted) -> Any:
        if self.passing and self.lines:
            self.lines.popitem()
        self.count += 1
        self.lines[self.count] = code
        self.passing, self.wanted, self.error, self.ended = False, wanted, None, True
        recorder = self.recorder if self.count in self._chosen else None
        if recorder:  # the lines that only set things up leave room for the last
            is_last = self.count == self._chosen[-1]
            recorder.most = self._most if is_last else self._most // 2
            recorder.passed_over = frozenset() if is_last else mode.loaded
        try:
            return execute(code, names, recorder)
        except BaseException as error:
            self.ended = isinstance(error, Exception | SystemExit)
            raise

    def counted(self) -> list[str]:
        """The lines, with a loop in the place of repeats."""
        runs = [(line, len(list(same))) for line, same in itertools.groupby(self.lines.values())]
        return [
            line if count == 1 else f"for _ in range({count}):\n{textwrap.indent(line, '    ')}"
            for line, count in runs
        ]
