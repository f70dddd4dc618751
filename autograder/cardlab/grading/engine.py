"""Grades hand-ins on all cores. It needs neither nbgrader nor a gradebook."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from pathlib import Path

from cardlab.authoring.notebooks import filled_in, solution
from cardlab.authoring.sources import lab_files, labkit
from cardlab.course import Course
from cardlab.fingerprints import fingerprint
from cardlab.grading.judge import Judge
from cardlab.grading.match import Matcher
from cardlab.grading.mend import Work, mend
from cardlab.grading.plan import plan
from cardlab.grading.read import from_files
from cardlab.grading.run import sandbox
from cardlab.grading.run.job import Step
from cardlab.grading.run.pool import Pool
from cardlab.grading.run.process import Forked, Spawned
from cardlab.grading.run.runner import Patience, Run, Runner
from cardlab.grading.score import lost_points
from cardlab.model import HandIn, Lab, Master, Result
from cardlab.settings import Settings


def unconfined(settings: Settings) -> str:
    """Why student code would run without the sandbox, or "" if it runs inside it."""
    return sandbox.unavailable() if settings.grading.sandbox else "course.toml has sandbox = false"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_pool(
    course_root: Path, settings: Settings, code: list[str], files: Mapping[str, bytes], jobs: int
) -> Pool:
    """Processes for student code, which have the lab's given `code` loaded and its helpers."""
    process = Spawned if unconfined(settings) else Forked
    return Pool(partial(process, [course_root], code, labkit(files)), settings.limits, jobs)


class Grader:
    """Use it in a `with` block, which ends its processes."""

    def __init__(
        self,
        lab: Lab,
        settings: Settings,
        files: Mapping[str, bytes],
        course_root: Path,
        jobs: int | None = None,
    ) -> None:
        settings = settings.for_lab(lab.name)
        self.lab, self.settings, self.files = lab, settings, files
        self.jobs = jobs or cores()
        code = [cell.source for master in lab.masters for cell in master.having("given", "test")]
        self._pool = start_pool(course_root, settings, code, files, self.jobs)
        self._matcher = Matcher(lab)
        self._usual: dict[str, dict[str, float]] = {}

    @classmethod
    def of(cls, course: Course, lab: Lab, jobs: int | None = None) -> "Grader":
        return cls(lab, course.settings, lab_files(course, lab.name), course.root, jobs)

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.close()

    def grade(self, student: str, hand_in: HandIn) -> Result:
        return next(self.grade_all([(student, hand_in)]))

    def grade_all(
        self,
        hand_ins: Iterable[tuple[str, HandIn]],
        stop_early: bool = False,
        skip: Collection[str] = (),
    ) -> Iterator[Result]:
        """Results as they finish. `stop_early` ends each at its first failure other than style.

        The notebooks named in `skip` are left out, though later ones still load their answers.
        """
        pending: set[Future[Result]] = set()
        for student, hand_in in hand_ins:
            task = partial(self._grade, student, hand_in, self._mended(hand_in), stop_early, skip)
            pending.add(self._pool.threads.submit(task))
            if len(pending) > self.jobs:  # read only a little ahead, to keep memory flat
                done, pending = wait(pending, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        while pending:
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)

    def _mended(self, hand_in: HandIn) -> dict[str, Work]:
        try:
            return mend(self.lab, hand_in, self._matcher)
        except Exception as error:  # however odd one hand-in is, the others are graded
            work = Work(problem=f"the grader cannot make sense of it ({type(error).__name__})")
            return {master.name: work for master in self.lab.masters}

    def _grade(
        self,
        student: str,
        hand_in: HandIn,
        works: dict[str, Work],
        stop_early: bool,
        skip: Collection[str],
    ) -> Result:
        def run(
            master: Master, steps: Sequence[Step], files: Mapping[str, bytes], patience: Patience
        ) -> Run:
            measure = partial(self._usual_seconds, runner, master)
            return runner.run(
                steps, files, patience, measure, stop_early, self._usual.get(master.name)
            )

        judge = Judge(self.lab, self.settings.grading, self.files, hand_in, works, run)
        results = []
        with self._pool.runner() as runner:
            for master in (m for m in self.lab.masters if m.name not in skip):
                results.append(judge.notebook(master))
                if stop_early and lost_points(master, results[-1]):
                    break
        mark = fingerprint(self.lab, self.settings, hand_in)
        return Result(student, mark, tuple(results), hand_in.fingerprint)

    def _usual_seconds(self, runner: Runner, master: Master) -> dict[str, float]:
        """How long the solution takes in each cell, measured when first needed."""
        if master.name not in self._usual:
            solved = from_files(filled_in(self.lab, solution(self.lab)))
            steps = plan(self.lab, master, mend(self.lab, solved, self._matcher))
            outcomes = runner.unhurried().run(steps, self.files, Patience()).outcomes
            seconds: dict[str, float] = {}
            for index, outcome in outcomes.items():
                clock = steps[index].clock
                seconds[clock] = seconds.get(clock, 0) + outcome.seconds
            self._usual[master.name] = seconds
        return self._usual[master.name]
