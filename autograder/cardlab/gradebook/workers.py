"""Shares a class among several processes, so that no single one holds the others up."""

import gc
import multiprocessing
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from cardlab.errors import CardlabError
from cardlab.grading.run.sandbox import die_with_parent

JOBS_EACH = 2  # reading and recording take a quarter of the work, so one process can serve two
_Tell = Callable[..., None]
_Work = Callable[[_Tell, Iterable[str], int], None]  # on these students, with so many cores


def in_workers(work: _Work, tell: _Tell, students: Iterable[str], jobs: int) -> None:
    """Each process asks for a student whenever it has room. `tell` is called in this one."""
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    workers = {}
    for first in range(0, jobs, JOBS_EACH):
        ours, theirs = context.Pipe()
        share = min(JOBS_EACH, jobs - first)
        workers[ours] = context.Process(target=_serve, args=(work, theirs, share))
        workers[ours].start()
        theirs.close()
    waiting, busy = iter(students), list(workers)
    try:
        while busy:
            for line in wait(busy):
                assert isinstance(line, Connection)
                match line.recv():
                    case "next", _:
                        line.send(next(waiting, None))
                    case "told", told:
                        tell(*told)
                    case "failed", error:
                        raise error
                    case _:
                        busy.remove(line)
    except (EOFError, ConnectionError):
        raise CardlabError("A grading process was killed; run the command again.") from None
    finally:
        for line, process in workers.items():
            if line in busy:
                process.kill()  # what it was recording is rolled back
            process.join()
            line.close()


def _serve(work: _Work, line: Connection, jobs: int) -> None:
    def ask() -> str | None:
        line.send(("next", None))
        return line.recv()

    die_with_parent()
    gc.freeze()  # or each collection copies the memory that is shared with the parent
    sys.setswitchinterval(0.0002)  # or a core waits while another thread writes feedback
    with suppress(KeyboardInterrupt, EOFError, ConnectionError):
        try:
            work(lambda *told: line.send(("told", told)), iter(ask, None), jobs)
            line.send(("done", None))
        except (CardlabError, OSError) as error:
            line.send(("failed", error))
