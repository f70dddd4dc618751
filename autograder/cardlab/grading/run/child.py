"""Runs one notebook's steps, and reports each as a line of JSON.

A step that hits a limit ends the process. The grader then starts another, which skips that step,
so no test inherits a full memory or a half-finished loop.
"""

import ast
import builtins
import importlib
import io
import json
import os
import pkgutil
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import psutil
from IPython.display import display

import cardkit
from cardkit import mode
from cardkit.checking import checks
from cardkit.checking.failures import CheckFailed, Failure, described
from cardkit.checking.probe import Probe
from cardkit.code.frames import is_students, place, remember, students_line
from cardkit.code.syntax import compiled, parse
from cardlab.grading.run.job import EVENTS, JOB, WORK, Job, Step
from cardlab.grading.run.lend import lend_helpers
from cardlab.grading.run.pristine import Pristine
from cardlab.grading.run.sandbox import Sandbox, libraries
from cardlab.grading.run.shell import Shell, output, start_shell
from cardlab.grading.run.watch import Frames, Watch

MB = 2**20
MOST_OPEN_FILES = 256
SLOW_TO_LOAD = ("widgets", "bughunt")


def prepare(folder: Path) -> tuple[Shell, Pristine]:
    """All that can be done before any hand-in is known."""
    mode.current = mode.CARDLAB
    _load(cardkit)
    for name in cardkit.__all__:
        getattr(cardkit, name)
    pristine = Pristine()
    for name, loaded in list(sys.modules.items()):
        if name.split(".")[0] in ("cardkit", "builtins"):
            pristine.keep(loaded)
    return start_shell(str(folder)), pristine


def _load(package: ModuleType) -> None:
    for found in pkgutil.iter_modules(package.__path__):
        if found.name not in SLOW_TO_LOAD:
            module = importlib.import_module(f"{package.__name__}.{found.name}")
            if found.ispkg:
                _load(module)


def serve(folder: Path, shell: Shell, pristine: Pristine, sandbox: Sandbox | None) -> NoReturn:
    """Run the job in this folder, and end the process."""
    try:
        fields = json.loads((folder / JOB).read_bytes())
        job = Job(**fields | {"steps": [Step(**step) for step in fields["steps"]]})
        (folder / JOB).unlink()
        events = os.open(folder / EVENTS, os.O_WRONLY | os.O_APPEND)
        os.chdir(folder / WORK)
        # Last, so that a student's random.py does not replace Python's.
        sys.path[:] = [*(libraries() if sandbox else sys.path), str(folder / WORK)]
        _limit_resources(job)
        if sandbox:
            sandbox.enter(folder / WORK)
        for stream in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        Session(job, shell, pristine, events).run()
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(0)


def _limit_resources(job: Job) -> None:
    if sys.platform == "win32":
        return
    import resource

    limits = {
        resource.RLIMIT_AS: psutil.Process().memory_info().vms + job.memory_mb * MB,
        resource.RLIMIT_FSIZE: job.file_mb * MB,
        resource.RLIMIT_NOFILE: MOST_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, most in limits.items():
        with suppress(ValueError, OSError):  # a stricter limit stands; macOS has none on memory
            resource.setrlimit(kind, (most, most))


class Session:
    def __init__(self, job: Job, shell: Shell, pristine: Pristine, events: int) -> None:
        self.job, self.shell, self.pristine, self.events = job, shell, pristine, events
        self.names = shell.user_ns
        self.reference = vars(sys.modules.setdefault("reference", ModuleType("reference")))
        self.fixed: dict[str, Any] = {}  # names that an answer may not change
        self.watch = Watch(job, self.give_up)
        self.work = os.getcwd()
        self.reserve = bytes(4 * MB)  # freed to report a full memory

    def say(self, **event: Any) -> None:
        os.write(
            self.events, json.dumps(event, ensure_ascii=False).encode(errors="replace") + b"\n"
        )

    def run(self) -> None:
        self.say(event="ready")
        for index, step in enumerate(self.job.steps):
            self.index = index
            if step.kind in ("replace", "keep"):
                self.exchange(step)
                continue
            failed = self.run_step(step)
            if failed and step.kind == "test" and self.job.stop_early and "style" not in step.names:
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
        try:
            pieces = list(self.pieces(step))
        except SyntaxError as error:
            line = f"line {error.lineno}:  {(error.text or '').strip()}"
            rows = (("you got", f"{type(error).__name__}: {error.msg}"), ("at", line))
            failure, pieces = Failure("", rows), []
        for number, (is_import, codes) in enumerate(pieces):
            if [self.index, number] in self.job.skip:
                if step.kind == "test":
                    return True
                continue
            self.tidy()
            allowed = self.watch.start(step.cell, step.kind == "test", is_import)
            self.say(event="start", step=self.index, statement=number, seconds=allowed)
            try:
                for code in codes:
                    value = eval(code, self.reference if step.kind == "reference" else self.names)
                if step.kind == "test":
                    _confirm(step)
                if number == len(pieces) - 1:
                    self.finish_cell(step, value)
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
        )
        return failure is not None

    def pieces(self, step: Step) -> Iterator[tuple[bool, list[Any]]]:
        """A test as one piece; other cells a statement at a time, so a demo cannot sink a class."""
        body = parse(step.source).body
        filename = "<course>"
        if step.kind == "student":
            filename = remember(step.source, "your cell")
            mode.sources.append(step.source)
            self.names["In"].append(step.source)
        codes = [
            compile(ast.Expression(node.value), filename, "eval")
            if isinstance(node, ast.Expr)
            else compiled(node, body, filename)
            for node in body
        ]
        imports = [isinstance(node, (ast.Import, ast.ImportFrom)) for node in body]
        if step.kind == "test":
            yield False, codes
        else:
            yield from ((is_import, [code]) for is_import, code in zip(imports, codes, strict=True))

    def finish_cell(self, step: Step, value: object) -> None:
        if value is not None and step.cell >= 0:
            display(value)
        self.shell.events.trigger("post_execute")  # which shows matplotlib's figures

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
        """Fix the tools that a given cell has defined, those in `step.names`."""
        for name in step.names:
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
        rows = (("you got", described(error)), ("at", students_line(error)))
        return Failure("", tuple(row for row in rows if row[1]))

    def give_up(self, reason: str, frames: Frames, probe: Probe | None = None) -> NoReturn:
        """Report a limit and end the process, which no `except:` can prevent."""
        self.watch.stop()
        sys.setrecursionlimit(sys.getrecursionlimit() + 100)
        probe = probe or next(iter(checks.running), Probe("", "", {}))
        functions = [frame.f_code.co_qualname for frame, _ in frames if is_students(frame)]
        self.say(
            event="limit",
            step=self.index,
            failure=asdict(probe.failure(f"stopped: {reason}", where=place(frames))),
            stuck=[name for name in functions if name != "<module>"],
        )
        os._exit(0)


def _confirm(test: Step) -> None:
    """Raise unless the test, which raised nothing itself, really passed."""
    if output.swallowed:
        raise output.swallowed
    if len(checks.passed) < len(re.findall(r"^@cardkit\.check\(", test.source, re.MULTILINE)):
        raise AssertionError("the check did not run to its end")


def _number(value: object) -> float | bool | None:
    """A test's last value, if it is one that nbgrader reads as partial credit, or a truth value."""
    if type(value).__name__ in ("bool", "bool_"):
        return bool(value)
    return float(value) if isinstance(value, (int, float)) and abs(value) < 1e300 else None
