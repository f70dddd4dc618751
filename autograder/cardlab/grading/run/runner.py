"""Takes a notebook's steps to their end, through as many processes as its mistakes require."""

import os
import shutil
import signal
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO, Literal
from uuid import uuid4

import psutil
from pydantic import TypeAdapter, ValidationError

from cardkit.checking.failures import Failure
from cardlab.errors import CardlabError
from cardlab.grading.run.job import (
    EVENTS,
    HEADROOM,
    JOB,
    MB,
    WORK,
    Job,
    Limit,
    Step,
    charged,
    over_memory,
    over_time,
    waited,
)
from cardlab.grading.run.process import Spawned
from cardlab.settings import Limits

POLL = 0.1
GRACE = 0.3  # for the process to report its own time-out
HURRY_AFTER = 3
MOST_FILES = 2000
MOST_PROCESSES = 16
PYTHON_ITSELF_MB = 150


@dataclass(frozen=True)
class Event:
    """One line from the process. It ran student code, so the line is checked like any input."""

    event: Literal["ready", "start", "done", "limit", "finished", "broken"]
    step: int = -1
    statement: int = 0
    seconds: float = 0
    failure: Failure | None = None
    value: bool | float | None = None
    text: str = ""
    images: tuple[str, ...] = ()
    stuck: tuple[str, ...] = ()
    pid: int = 0
    refused: bool = False  # it tried to start a program
    confined: bool = False  # set by the runner, on a failure
    errors: tuple[tuple[int, Failure], ...] = ()  # of a student's cell, by statement


@dataclass(frozen=True)
class Run:
    """How each step ended, by its index. With a `problem`, the run does not count."""

    outcomes: dict[int, Event]
    problem: str = ""


@dataclass
class Patience:
    """Where a hand-in has run into limits so far. watch.py then waits less long for it."""

    stuck: set[str] = field(default_factory=set)
    overruns: int = 0
    endless: set[tuple[str, int]] = field(default_factory=set)  # (cell, statement) of the student's


_EVENT, _JOB = TypeAdapter(Event), TypeAdapter(Job)


class Runner:
    def __init__(self, process: Spawned, limits: Limits) -> None:
        self.process, self.limits = process, limits
        self.cancelled = threading.Event()

    def unhurried(self) -> "Runner":
        """This runner with no limit on a cell but the notebook's, for timing the solution."""
        limits = self.limits.model_copy(update={"cell_seconds": self.limits.notebook_seconds})
        runner = Runner(self.process, limits)
        runner.cancelled = self.cancelled
        return runner

    def run(
        self,
        steps: Sequence[Step],
        files: Mapping[str, bytes],
        patience: Patience,
        usual: Callable[[], dict[str, float]] = dict,
        stop_early: bool = False,
        known: dict[str, float] | None = None,
    ) -> Run:
        """`usual` measures the solution's seconds, if a limit is met and they are not `known`."""
        job = self._job(steps, patience, stop_early)
        job.usual = known or {}
        outcomes: dict[int, Event] = {}
        spent, killed_before = 0.0, False
        while spent <= self._total(job):
            if patience.overruns:
                job.stuck, job.usual = sorted(patience.stuck), usual()
                job.hurry = patience.overruns >= HURRY_AFTER
            events, reason, status, seconds = self._attempt(job, files, spent)
            for event in events:
                if event.event == "done" and 0 <= event.step < len(steps):
                    if event.failure:
                        event = replace(event, confined=self.process.confined)
                    outcomes.setdefault(event.step, event)
            last = events[-1]
            start = next((e for e in reversed(events) if e.event == "start"), None)
            if last.event == "finished" and not reason:
                return Run(outcomes)
            if status == -getattr(signal, "SIGKILL", 9) and not reason and not killed_before:
                killed_before = True  # from outside, and so perhaps no fault of this code
                continue
            if start is None or not 0 <= start.step < len(steps):
                cause = last.text if last.event == "broken" else f"status {status}"
                return Run({}, f"the process that ran it broke ({cause})")
            step = steps[start.step]
            allowed, job.usual = (job.limit(step), self._total(job)), usual()
            if (job.limit(step), self._total(job)) > allowed:
                continue  # the solution is slow here too
            spent += max(seconds, POLL)
            stop = _stop(last, reason)
            errors = ((start.statement, stop.failure),) if stop.failure else ()
            outcomes.setdefault(start.step, replace(stop, step=start.step, errors=errors))
            job.skip.append([start.step, start.statement])
            if step.kind == "student" and step.cell < 0:
                patience.endless.add((step.source, start.statement))
            if step.kind == "test":
                patience.overruns += 1
                patience.stuck.update(last.stuck)
                if stop_early:
                    return Run(outcomes)
        limit = f"{self._total(job):.3g} s for one notebook"
        return Run({}, f"it ran past the limit of {limit} (notebook_seconds in course.toml)")

    def _job(self, steps: Sequence[Step], patience: Patience, stop_early: bool) -> Job:
        limits = self.limits
        sizes = limits.memory_mb, limits.output_kb, limits.file_mb
        # A scratch cell that met a limit in its own notebook is not waited for in each later one.
        skip = [
            [index, statement]
            for source, statement in patience.endless
            for index, step in enumerate(steps)
            if step.kind == "earlier" and step.source == source
        ]
        return Job(list(steps), limits.cell_seconds, *sizes, skip, stop_early=stop_early)

    def _attempt(
        self, job: Job, files: Mapping[str, bytes], spent: float
    ) -> tuple[list[Event], Limit | None, int, float]:
        """One process: its events, why we killed it if we did, its exit status and its seconds."""
        folder = self.process.folder
        self._lay_out(job, files)
        self.process.start()
        events: list[Event] = []
        reason: Limit | None = None
        seconds = 0.0
        current, origin, since = None, None, (0.0, 0.0)
        room = self.limits.file_mb * MB + sum(map(len, files.values()))
        with open(folder / EVENTS, "rb") as stream:
            while (status := self.process.wait(POLL)) is None:
                events += _read(stream)
                with suppress(psutil.Error):
                    process = psutil.Process(self._pid(events))
                    now = sum(process.cpu_times()[:2]), waited(process.pid)
                    if events and events[-1] is not current:
                        current, since, origin = events[-1], now, origin or now
                    if current and origin and not reason:
                        seconds = charged(now[0] - origin[0], now[1] - origin[1])
                        used = charged(now[0] - since[0], now[1] - since[1])
                        allowed = current.seconds if current.event == "start" else job.seconds
                        if used > allowed + GRACE or spent + seconds > self._total(job):
                            reason = over_time(allowed)
                        else:
                            reason = self._excess(process, room, MOST_FILES + len(files))
                if reason or self.cancelled.is_set():
                    self.process.kill()
            events += _read(stream)
        if self.cancelled.is_set():
            raise CardlabError("Grading was cancelled.")
        _empty(folder / WORK)
        if shutil.disk_usage(folder).free < MB:
            raise CardlabError(f"The disk that holds {folder.parent} is full; free some space.")
        if not events or events[0].event != "ready":
            raise self.process.broken()
        return events, reason, status, seconds

    def _pid(self, events: list[Event]) -> int:
        """The process to watch. What was started may be only a launcher, as in a Windows venv."""
        return events[0].pid if events and events[0].pid else self.process.pid

    def _total(self, job: Job) -> float:
        return max(self.limits.notebook_seconds, HEADROOM * sum(job.usual.values()))

    def _lay_out(self, job: Job, files: Mapping[str, bytes]) -> None:
        folder = self.process.folder
        (folder / WORK).mkdir(exist_ok=True)
        for name, data in files.items():
            path = folder / WORK / name
            with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
        (folder / EVENTS).write_bytes(b"")
        (folder / JOB).write_bytes(_JOB.dump_json(job))

    def _excess(self, process: psutil.Process, room: int, most_files: int) -> Limit | None:
        """The limits that the system does not keep for us everywhere."""
        if process.memory_info().rss > (self.limits.memory_mb + PYTHON_ITSELF_MB) * MB:
            return over_memory(self.limits.memory_mb)
        if not self.process.confined and len(process.children(recursive=True)) > MOST_PROCESSES:
            return Limit("", f"it went past the limit of {MOST_PROCESSES} processes")
        with suppress(OSError, RecursionError):
            for number, path in enumerate((self.process.folder / WORK).rglob("*")):
                room -= path.lstat().st_size
                if room < 0 or number > most_files:
                    most = f"{self.limits.file_mb} MB or {MOST_FILES} files"
                    return Limit("file_mb", f"it wrote more than {most}")
        return None


def _stop(last: Event, reason: Limit | None) -> Event:
    """Why a process did not finish. `reason` is ours, if we ended it."""
    if last.event == "limit":
        return last
    if last.event == "broken":
        reason = reason or Limit("", f"it broke the grader's process ({last.text})")
    reason = reason or Limit("", "it ended Python itself, as os._exit() or a crash does")
    rows = (("you got", f"stopped: {reason.text}"),)
    return Event("limit", failure=Failure("", rows, kind="limit", subject=reason.setting))


def _read(stream: BinaryIO) -> list[Event]:
    """The whole lines written since the last call."""
    data = stream.read()
    whole, _, rest = data.rpartition(b"\n")
    stream.seek(-len(rest), os.SEEK_CUR)
    events = []
    for line in whole.splitlines():
        with suppress(ValidationError):
            events.append(_EVENT.validate_json(line))
    return events


def _empty(work: Path) -> None:
    """Set the folder aside first: whatever cannot be removed, the next student never sees it."""
    with suppress(OSError, RecursionError):
        shutil.rmtree(work.rename(work.with_name(f"used-{uuid4().hex}")), ignore_errors=True)
