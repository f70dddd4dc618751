"""Grades hand-ins on all cores: mend, run, score. It needs neither nbgrader nor a gradebook."""

import os
import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from queue import LifoQueue

from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course, lab_files
from cardlab.fingerprints import fingerprint
from cardlab.grading.match import Matcher
from cardlab.grading.mend import Work, mend
from cardlab.grading.plan import earlier, plan
from cardlab.grading.read import from_files
from cardlab.grading.run import sandbox
from cardlab.grading.run.process import Forked, Spawned
from cardlab.grading.run.runner import Patience, Runner
from cardlab.grading.score import better, lost_points, score
from cardlab.model import HandIn, Lab, Master, NotebookResult, Result
from cardlab.settings import Settings


def unconfined(settings: Settings) -> str:
    """Why student code would run unconfined, or "" if it is confined."""
    return sandbox.unavailable() if settings.grading.sandbox else "course.toml has sandbox = false"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
        process = Spawned if unconfined(settings) else Forked
        self._runners = [Runner(process([course_root]), settings.limits) for _ in range(self.jobs)]
        self._idle: LifoQueue[Runner] = LifoQueue()
        for runner in self._runners:
            self._idle.put(runner)
        self._pool = ThreadPoolExecutor(self.jobs)
        self._matcher = Matcher(lab)
        solved = from_files(filled_in(lab, solution(lab)))
        self._solution = mend(lab, solved, self._matcher)
        self._usual: dict[str, dict[str, float]] = {}

    @classmethod
    def of(cls, course: Course, lab: Lab, jobs: int | None = None) -> "Grader":
        return cls(lab, course.settings, lab_files(course, lab.name), course.root, jobs)

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *error: object) -> None:
        for runner in self._runners:
            runner.cancelled.set()
        self._pool.shutdown(cancel_futures=True)
        for runner in self._runners:
            runner.process.close()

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
            works = self._mended(hand_in)
            mark = fingerprint(self.lab, self.settings, hand_in), hand_in.fingerprint
            task = partial(self._grade, student, mark, works, hand_in.files, stop_early, skip)
            pending.add(self._pool.submit(task))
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
        mark: tuple[str, str],
        works: dict[str, Work],
        files: Mapping[str, bytes],
        stop_early: bool,
        skip: Collection[str],
    ) -> Result:
        runner, patience = self._idle.get(), Patience()
        results: dict[str, NotebookResult] = {}
        faulty: set[str] = set()

        def attempt(master: Master, replaced: set[str]) -> NotebookResult:
            work = works[master.name]
            steps = plan(self.lab, master, works, replaced)
            usual = partial(self._usual_seconds, runner, master)
            folder = posixpath.dirname(work.file)
            beside = {name.removeprefix(f"{folder}/"): data for name, data in files.items()}
            run = runner.run(steps, beside | dict(self.files), patience, usual, stop_early)
            return score(master, work, steps, run)

        try:
            for master in (m for m in self.lab.masters if m.name not in skip):
                if problem := works[master.name].problem:
                    result = NotebookResult(master.name, {}, problem=problem)
                else:
                    result = attempt(master, set())
                    replaced = faulty.intersection(earlier(master))
                    carry = self.settings.grading.carry_forward and works[master.name].started
                    if carry and replaced and lost_points(master, result):
                        result = better(master, result, attempt(master, replaced))
                results[master.name] = result
                if lost_points(master, result):
                    faulty.add(master.name)
                    if stop_early:
                        break
        finally:
            self._idle.put(runner)
        return Result(student, mark[0], tuple(results.values()), mark[1])

    def _usual_seconds(self, runner: Runner, master: Master) -> dict[str, float]:
        """How long the solution takes in each cell, measured when first needed."""
        if master.name not in self._usual:
            steps = plan(self.lab, master, self._solution)
            outcomes = runner.run(steps, self.files, Patience()).outcomes
            self._usual[master.name] = {str(steps[i].cell): o.seconds for i, o in outcomes.items()}
        return self._usual[master.name]
