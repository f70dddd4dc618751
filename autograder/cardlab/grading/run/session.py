"""Runs one notebook's steps, and reports each as a line of JSON.

A step that hits a limit ends the process. The grader then starts another, which skips that step,
so no test inherits a full memory or a half-finished loop.
"""

import builtins
import io
import json
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

from cardkit import mode
from cardkit.checking import checks
from cardkit.checking.crashes import of_error
from cardkit.checking.failures import CheckFailed, Failure
from cardkit.checking.probe import Probe
from cardkit.code.frames import STUDENTS, is_students, place, remember
from cardkit.code.running import compiled_cell, execute, run_statement
from cardkit.code.syntax import IMPORTS, parse
from cardlab.grading.run.job import Job, Step
from cardlab.grading.run.lend import lend_helpers
from cardlab.grading.run.pristine import Pristine
from cardlab.grading.run.shell import Shell, captures, output
from cardlab.grading.run.watch import Frames, Watch, function_of

MB = 2**20
COURSE = "<course>"
READING = -1  # in the place of a statement's number: the cell is being compiled

Piece = tuple[bool, Callable[[], object]]  # whether it is an import, and how to run it


def say(events: int, **event: Any) -> None:
    os.write(events, json.dumps(event, ensure_ascii=False).encode(errors="replace") + b"\n")


class Session:
    def __init__(self, job: Job, shell: Shell, pristine: Pristine, events: int) -> None:
        self.job, self.shell, self.pristine = job, shell, pristine
        self.say = partial(say, events)
        self.names = shell.user_ns
        self.reference = vars(sys.modules.setdefault("reference", ModuleType("reference")))
        self.fixed: dict[str, Any] = {}  # names that an answer may not change
        self.watch = Watch(job, self.give_up)
        self.work = os.getcwd()
        self.reserve = bytes(4 * MB)  # freed to report a full memory

    def run(self) -> None:
        self.say(event="ready", pid=os.getpid())
        for index, step in enumerate(self.job.steps):
            self.index = index
            if step.kind in ("replace", "keep"):
                self.exchange(step)
                continue
            failed = self.run_step(step)
            if failed and step.kind == "test" and self.job.stop_early and not step.is_style:
                break
        self.say(event="finished")

    def run_step(self, step: Step) -> bool:
        """Run and report one step. Returns whether it failed."""
        too_much = f"still printing at the output limit of {self.job.output_kb} kB"
        output.start(
            self.job.output_kb * 1000,
            lambda: self.give_up(too_much, list(traceback.walk_stack(sys._getframe()))),
        )
        before = dict(self.names) if step.kind == "given" else {}
        failure, value, seconds = None, None, 0.0
        if [self.index, READING] in self.job.skip:
            return True
        if step.is_students:
            self.say(event="start", step=self.index, statement=READING, seconds=self.job.seconds)
        try:
            pieces = self.pieces(step)
        except SyntaxError as error:
            failure, pieces = of_error(error, step.source if step.is_students else ""), []
        for number, (is_import, run) in enumerate(pieces):
            if [self.index, number] in self.job.skip:
                if step.kind == "test":
                    return True
                continue
            self.tidy()
            allowed = self.watch.start(step, is_import)
            self.say(event="start", step=self.index, statement=number, seconds=allowed)
            try:
                value = run()
                if step.kind == "test":
                    _confirm(step)
                if number == len(pieces) - 1:
                    value = self.shell.finish_cell(step.source, value, show=step.cell >= 0)
            except BaseException as error:
                failure = failure or self.failure_of(error)
            seconds += self.watch.stop()
        if step.kind == "given":
            self.protect(before, step)
        self.say(
            event="done",
            step=self.index,
            failure=failure and asdict(failure),
            value=_number(value) if step.kind == "test" else None,
            text=output.text,
            images=output.images,
            seconds=seconds,
            refused=output.refused,
        )
        return failure is not None

    def pieces(self, step: Step) -> list[Piece]:
        """A test as one piece; other cells a statement at a time, so a demo cannot sink a class."""
        source, names = step.source, self.reference if step.kind == "reference" else self.names
        if step.is_students:
            mode.sources.append(source)
            self.names["In"].append(source)
        if captures(source) and step.kind != "reference":
            return [(False, partial(self.shell.run_capturing, source))]
        if step.kind == "test":
            codes = compiled_cell(source, COURSE)
            return [(False, lambda: [None, *(execute(code, names) for code in codes)][-1])]
        filename = remember(source, STUDENTS) if step.is_students else COURSE
        compiled_cell(source, filename)
        return [
            (isinstance(node, IMPORTS), partial(run_statement, source, filename, number, names))
            for number, node in enumerate(parse(source).body)
        ]

    def tidy(self) -> None:
        """Undo what the last piece of code may have done to its surroundings."""
        self.pristine.restore()
        mode.current, checks.passed, checks.running = mode.CARDLAB, [], []
        self.names.update(self.fixed)
        self.names["__builtins__"] = builtins
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), output, output
        sys.settrace(None)
        sys.setprofile(None)
        with suppress(OSError):
            os.chdir(self.work)

    def protect(self, before: dict[str, Any], step: Step) -> None:
        """Fix the tools that a given cell has defined, those in `step.tools`."""
        for name in step.tools:
            value = self.names.get(name)
            if callable(value) or isinstance(value, ModuleType):
                self.fixed[name] = value
                if value is not before.get(name):
                    self.pristine.keep(value)

    def exchange(self, step: Step) -> None:
        if step.kind == "replace":
            mode.sources.append(step.source)  # for tests that read an earlier answer's code
        for name in step.names:
            own = self.names.get(name)
            if step.kind == "keep" and own is not None:
                self.reference[name] = own
            elif name in self.reference:
                self.names[name] = self.fixed[name] = self.reference[name]
                if isinstance(own, type) and isinstance(self.reference[name], type):
                    lend_helpers(own, self.reference[name])

    def failure_of(self, error: BaseException) -> Failure:
        if isinstance(error, MemoryError):
            self.reserve = b""
            frames = list(traceback.walk_tb(error.__traceback__))[::-1]
            reason = f"it went past the memory limit of {self.job.memory_mb} MB"
            self.give_up(reason, frames, getattr(error, "probe", None))
        if isinstance(error, CheckFailed):
            return error.failure
        return of_error(error)

    def give_up(self, reason: str, frames: Frames, probe: Probe | None = None) -> NoReturn:
        """Report a limit and end the process, which no `except:` can prevent."""
        self.watch.stop()
        sys.setrecursionlimit(sys.getrecursionlimit() + 100)
        probe = probe or next(iter(checks.running), Probe("", "", {}))
        functions = [function_of(frame) for frame, _ in frames if is_students(frame)]
        self.say(
            event="limit",
            step=self.index,
            failure=asdict(probe.failure(f"stopped: {reason}", where=place(frames))),
            stuck=[name for name in functions if not name.endswith("<module>")],
        )
        os._exit(0)


def _confirm(test: Step) -> None:
    """Raise unless the test, which raised nothing itself, really passed."""
    if output.swallowed:
        raise output.swallowed
    if len(checks.passed) < f"\n{test.source}".count("\n@cardkit.check("):
        raise AssertionError("the check did not run to its end")


def _number(value: object) -> float | bool | None:
    """A test's last value, if it is one that nbgrader reads as partial credit, or a truth value."""
    if type(value).__name__ in ("bool", "bool_"):
        return bool(value)
    return float(value) if isinstance(value, (int, float)) and abs(value) < 1e300 else None
