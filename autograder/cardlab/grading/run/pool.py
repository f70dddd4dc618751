"""A runner for each core, and a thread to drive each."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import LifoQueue

from cardlab.grading.run.process import Spawned
from cardlab.grading.run.runner import Runner
from cardlab.settings import Limits


class Pool:
    def __init__(self, process: Callable[[], Spawned], limits: Limits, jobs: int) -> None:
        self._runners = [Runner(process(), limits) for _ in range(jobs)]
        self.threads = ThreadPoolExecutor(jobs)
        self._idle: LifoQueue[Runner] = LifoQueue()
        for runner in self._runners:
            self._idle.put(runner)

    @contextmanager
    def runner(self) -> Iterator[Runner]:
        """One that no other thread has, within this block."""
        runner = self._idle.get()
        try:
            yield runner
        finally:
            self._idle.put(runner)

    def close(self) -> None:
        """Drop the work that is left, and end the processes."""
        for runner in self._runners:
            runner.cancelled.set()
        self.threads.shutdown(cancel_futures=True)
        for runner in self._runners:
            runner.process.close()
