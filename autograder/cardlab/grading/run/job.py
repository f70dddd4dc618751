"""What the grader asks of a process that runs student code, and the clock they share."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cardkit.checking.limits import WAITING

# Files in a runner's folder. Student code can reach only WORK.
JOB, EVENTS, WORK = "job.json", "events.jsonl", "work"
COURSE_CODE = "course.json"
MB = 2**20
HEADROOM = 5  # every time limit is at least so many times what the solution takes


@dataclass(frozen=True)
class Step:
    """One piece of code to run.

    An "earlier" step is the student's code from an earlier notebook. A "reference" step runs the
    solution, apart from the student's names. After it, "replace" hands the solution's `names` to
    the student's code; of a class, it supplies the members that are `judged`, and for a name
    such as "Deck.shuffle", that member alone. "share" hands the student's `names` to the solution.
    """

    kind: Literal["given", "student", "earlier", "test", "reference", "replace", "share"]
    source: str = ""
    cell: int = -1  # the master cell that its output belongs to
    names: tuple[str, ...] = ()
    clock: str = ""  # its key in `Job.usual`
    tools: tuple[str, ...] = ()  # the names from a course's cell that no answer may change
    is_style: bool = False
    judged: tuple[str, ...] = ()
    gist: str = ""  # explain a test's failure at length only if its gist starts so

    @property
    def is_students(self) -> bool:
        return self.kind in ("student", "earlier")

    @property
    def is_decisive(self) -> bool:
        """Whether its failure shows that an answer misbehaves."""
        return self.kind == "test" and not self.is_style


@dataclass
class Job:
    steps: list[Step]
    seconds: float
    memory_mb: int
    output_kb: int
    file_mb: int
    skip: list[list[int]] = field(default_factory=list)  # [step, statement]: these ended a process
    stuck: list[str] = field(default_factory=list)  # functions that have run into a limit
    hurry: bool = False  # several tests have run into a limit
    usual: dict[str, float] = field(default_factory=dict)  # the solution's seconds, by clock
    stop_early: bool = False

    def limit(self, step: Step) -> float:
        """The seconds that a test, or one statement of another cell, may take."""
        return max(self.seconds, HEADROOM * self.usual.get(step.clock, 0))


class Limit(NamedTuple):
    """A limit that student code ran into."""

    setting: str  # its name under [limits] in course.toml, or "" if it has none
    text: str


def over_time(seconds: float) -> Limit:
    return Limit("cell_seconds", f"still running at the time limit of {seconds:.3g} s")


def over_memory(megabytes: int) -> Limit:
    return Limit("memory_mb", f"it went past the memory limit of {megabytes} MB")


def waited(pid: int | str = "self") -> float:
    """Wall-clock seconds, less those that the process spent queueing for a busy processor."""
    with suppress(OSError, ValueError, IndexError), open(f"/proc/{pid}/schedstat", "rb") as file:
        return time.monotonic() - int(file.read().split()[1]) / 1e9
    return time.monotonic()


def charged(cpu: float, wall: float) -> float:
    """The seconds that count against a limit: computing in full, sleeping in part."""
    return cpu + max(0, wall - cpu) * WAITING
