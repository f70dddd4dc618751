"""Runs one notebook's steps, and reports each as a line of JSON.

A step that hits a limit ends the process. The grader then starts another, which skips that step,
so no test inherits a full memory or a half-finished loop.
"""

import ast
import builtins
import inspect
import io
import json
import os
import random
import sys
import traceback
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

from cardkit import mode
from cardkit.checking import checks, second_look
from cardkit.checking.crashes import of_error
from cardkit.checking.failures import CheckFailed, Failure
from cardkit.checking.probe import Probe
from cardkit.code.check_cells import checks_in
from cardkit.code.frames import SOLUTION, STUDENTS, innermost, is_students, place, remember
from cardkit.code.running import Statement, run_cell
from cardkit.code.swapping import patches
from cardkit.code.syntax import IMPORTS, parse
from cardlab.grading.run import steady
from cardlab.grading.run.job import MB, Job, Limit, Step, over_memory
from cardlab.grading.run.lend import guessed, lend_helpers, patch, plain_errors
from cardlab.grading.run.pristine import Pristine
from cardlab.grading.run.shell import Shell, captures, output
from cardlab.grading.run.watch import Frames, Watch, function_of

COURSE = "<course>"
READING = -1  # in the place of a statement's number: the cell is being compiled
MOST_ERRORS = 8  # that are reported for one cell
_PASSED = checks.passed  # always the same list, so that `Pristine` finds nothing changed
_JSON = json.JSONEncoder(ensure_ascii=False)


def say(events: int, **event: Any) -> None:
    os.write(events, _JSON.encode(event).encode(errors="replace") + b"\n")


class Session:
    def __init__(self, job: Job, shell: Shell, pristine: Pristine, events: int) -> None:
        self.job, self.shell, self.pristine = job, shell, pristine
        self.say = partial(say, events)
        self.names = shell.user_ns
        self.reference = {"__name__": "__main__", SOLUTION: True}
        self.fixed: dict[str, Any] = {}  # names that an answer may not change
        self.errors: dict[int, Failure] = {}  # of the step that is running, by statement
        self.watch = Watch(job, self.give_up)
        self.work = os.getcwd()
        self.reserve = bytes(4 * MB)  # freed to report a full memory

    def run(self) -> None:
        self.say(event="ready", pid=os.getpid())
        random.seed(0)
        for index, step in enumerate(self.job.steps):
            self.index = index
            if step.kind == "replace":
                self.exchange(step)
            elif step.kind == "share":
                self.reference.update((n, self.names[n]) for n in step.names if n in self.names)
            elif self.run_step(step) and self.job.stop_early and step.is_decisive:
                break
        self.say(event="finished")

    def run_step(self, step: Step) -> bool:
        """Run and report one step. Returns whether it failed."""
        too_much = Limit(
            "output_kb", f"still printing at the output limit of {self.job.output_kb} kB"
        )
        output.start(
            self.job.output_kb * 1000,
            lambda: self.give_up(too_much, list(traceback.walk_stack(sys._getframe()))),
        )
        if [self.index, 0 if step.kind == "test" else READING] in self.job.skip:
            return True
        before = dict(self.names) if step.tools else {}
        self.errors, self.seconds = {}, 0.0
        try:
            value = self.run_cell(step)
        except SyntaxError as error:
            value, self.errors[READING] = None, of_error(error, step.source * step.is_students)
        self.protect(before, step)
        if step.kind not in ("given", "test"):
            steady.steady_hashes(self.namespace(step).values())
        errors = [(number, asdict(failure)) for number, failure in self.errors.items()]
        self.say(
            event="done",
            step=self.index,
            failure=errors[0][1] if errors else None,
            errors=errors if step.is_students else [],
            value=_number(value) if step.kind == "test" else None,
            text=output.text,
            images=output.images,
            seconds=self.seconds,
            refused=output.refused,
        )
        return bool(errors)

    def namespace(self, step: Step) -> dict[str, Any]:
        return self.reference if step.kind == "reference" else self.names

    def run_cell(self, step: Step) -> object:
        """A test as a whole; other cells a statement at a time, so a demo cannot sink a class."""
        source, names, filename = step.source, self.namespace(step), COURSE
        if step.is_students:
            self.say(event="start", step=self.index, statement=READING, seconds=self.job.seconds)
            filename = remember(source, STUDENTS)
            mode.sources.append(source)
            self.names["In"].append(source)
        if captures(source) and step.kind != "reference":
            return self.guarded(step, [], 0, partial(self.shell.run_capturing, source))
        if step.kind == "test":
            steady.new_test()
            guessed.clear()
            second_look.allowance.gist = step.gist
            return self.guarded(step, [], 0, partial(run_cell, source, filename, names))
        return run_cell(source, filename, names, partial(self.guarded, step, parse(source).body))

    def guarded(self, step: Step, body: list[ast.stmt], number: int, run: Statement) -> object:
        """Run one statement of this `body` within the limits, and note its error."""
        if [self.index, number] in self.job.skip:
            return None
        node, value = body[number] if body else None, None
        self.tidy()
        allowed = self.watch.start(step, isinstance(node, IMPORTS))
        self.say(event="start", step=self.index, statement=number, seconds=allowed)
        try:
            value = run()
            if step.kind == "test":
                _confirm(step)
            if number >= len(body) - 1:
                value = self.shell.finish_cell(step.source, value, show=step.cell >= 0)
        except BaseException as error:
            if len(self.errors) < MOST_ERRORS or isinstance(error, MemoryError):
                failure = self.failure_of(error)
                is_class = isinstance(node, ast.ClassDef) and failure.kind == "error"
                self.errors[number] = _of_class(failure, error) if is_class else failure
        self.seconds += self.watch.stop()
        return value

    def tidy(self) -> None:
        """Undo what the last piece of code may have done to its surroundings."""
        _PASSED.clear()
        mode.current, checks.passed, checks.running = mode.CARDLAB, _PASSED, []
        self.pristine.restore()
        self.names.update(self.fixed)
        self.names["__builtins__"] = builtins
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), output, output
        sys.settrace(None)
        sys.setprofile(None)
        with suppress(OSError):
            os.chdir(self.work)

    def protect(self, before: dict[str, Any], step: Step) -> None:
        """Keep answers from replacing `step.tools`, which one of the course's cells has defined."""
        for name in step.tools:
            value = self.names.get(name)
            if callable(value) or isinstance(value, ModuleType):
                self.fixed[name] = value
                if value is not before.get(name):
                    self.pristine.keep(value)

    def exchange(self, step: Step) -> None:
        second_look.allowance.looks = 0  # a record of this run would not be shown
        for name in dict.fromkeys(part.partition(".")[0] for part in step.names):
            own, solutions = self.names.get(name), self.reference.get(name)
            if isinstance(own, type) and isinstance(solutions, type):
                self.join(name, own, solutions, step)
            if name in step.names and solutions is not None:
                mode.sources.append(step.source)  # for tests that read an earlier answer's code
                self.names[name] = self.fixed[name] = solutions

    def join(self, name: str, own: type, solutions: type, step: Step) -> None:
        is_whole = name in step.names
        members = [part.removeprefix(f"{name}.") for part in step.names]
        errors = plain_errors(own, vars(solutions) if is_whole else members, self.names)
        self.names |= {word: kind for word, kind in errors.items() if word not in self.reference}
        if is_whole:
            lend_helpers(own, solutions, step.judged)
        else:
            patches[name] = partial(patch, solutions, members, step.judged)
            patches[name](own)

    def failure_of(self, error: BaseException) -> Failure:
        if isinstance(error, MemoryError):
            self.reserve = b""
            frames = list(traceback.walk_tb(error.__traceback__))[::-1]
            self.give_up(over_memory(self.job.memory_mb), frames, getattr(error, "probe", None))
        failure = error.failure if isinstance(error, CheckFailed) else of_error(error)
        return replace(failure, is_guess=True) if guessed else failure

    def give_up(self, limit: Limit, frames: Frames, probe: Probe | None = None) -> NoReturn:
        """Report a limit and end the process, which no `except:` can prevent."""
        self.watch.stop()
        sys.setrecursionlimit(sys.getrecursionlimit() + 100)
        probe = probe or next(iter(checks.running), Probe("", "", {}))
        functions = [function_of(frame) for frame, _ in frames if is_students(frame)]
        failure = probe.failure(f"stopped: {limit.text}", where=place(frames))
        failure = replace(failure, kind="limit", subject=limit.setting, place=innermost(frames))
        self.say(
            event="limit",
            step=self.index,
            failure=asdict(failure),
            stuck=[name for name in functions if not name.endswith("<module>")],
        )
        os._exit(0)


def _of_class(failure: Failure, error: BaseException) -> Failure:
    """The failure of a `class` statement, placed at the part of the class that was running."""
    own = [pair for pair in traceback.walk_tb(error.__traceback__) if is_students(pair[0])]
    parts = [pair for pair in own[:2] if not pair[0].f_code.co_flags & inspect.CO_NEWLOCALS]
    return replace(failure, kind="definition", place=innermost(reversed(parts)))


def _confirm(test: Step) -> None:
    """Raise unless the test, which raised nothing itself, really passed."""
    if output.swallowed:
        raise output.swallowed
    if len(checks.passed) < sum(not check.col_offset for check in checks_in(test.source)):
        raise AssertionError("the check did not run to its end")


def _number(value: object) -> float | bool | None:
    """A test's last value, if it is one that nbgrader reads as partial credit, or a truth value."""
    if type(value).__name__ in ("bool", "bool_"):
        return bool(value)
    return float(value) if isinstance(value, (int, float)) and abs(value) < 1e300 else None
