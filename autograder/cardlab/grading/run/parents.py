"""The two programs that start student code: a warm parent that forks, and a one-off process.

Neither ever holds a solution or another student's work. Each ends when its standard input closes,
which happens however the grader dies.
"""

import gc
import json
import os
import select
import shutil
import signal
import sys
import threading
from pathlib import Path

import cardkit
import cardlab
from cardkit.code.frames import LABKIT
from cardlab.grading.run import child
from cardlab.grading.run.job import COURSE_CODE
from cardlab.grading.run.sandbox import Sandbox


def warm(folder: Path, secrets: list[Path]) -> None:
    """For each byte read: fork a confined child, print its id, and then how it ended."""
    try:
        course_code = json.loads((folder / COURSE_CODE).read_bytes())
        prepared = child.prepare(folder, course_code)
        child.learn(course_code)
        hidden = [*secrets, Path(cardlab.__file__).parent]
        sandbox = Sandbox(Path(cardkit.__file__).parent, hidden, folder / LABKIT)
        ended, alarm = os.pipe2(os.O_NONBLOCK)  # a byte arrives whenever a child ends
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(alarm)
        child.own_size()
        gc.freeze()
        while os.read(0, 1):
            if (pid := os.fork()) == 0:
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                os.close(ended)
                os.close(alarm)
                child.serve(folder, *prepared, sandbox)
            try:
                os.write(1, b"%d\n" % pid)
                _wait(pid, ended)
            finally:
                os.kill(pid, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            os.write(1, b"%d\n" % status)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)  # there is nothing to tidy, and that takes time


def _wait(pid: int, ended: int) -> None:
    """Until the child has ended, or the grader has."""
    while not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        if 0 in select.select([0, ended], [], [])[0]:
            return
        os.read(ended, 100)


def once(folder: Path, secrets: list[Path]) -> None:
    """Run one job, unconfined."""
    threading.Thread(target=_end_with_grader, args=[os.dup(0), folder], daemon=True).start()
    course_code = json.loads((folder / COURSE_CODE).read_bytes())
    child.serve(folder, *child.prepare(folder, course_code), None)


def _end_with_grader(pipe: int, folder: Path) -> None:
    os.read(pipe, 1)
    shutil.rmtree(folder, ignore_errors=True)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(0)
