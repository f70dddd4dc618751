"""Starts and ends the processes that run student code, one at a time, in a folder of their own."""

import json
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

import cardkit
import cardlab
from cardlab.errors import CardlabError
from cardlab.files import write_folder
from cardlab.grading.run.job import COURSE_CODE, WORK

START = """
import gc, json, pathlib, sys
gc.set_threshold(20_000)
sys.path[:], program, folder, secrets = json.loads(sys.argv.pop())
from cardlab.grading.run import parents
getattr(parents, program)(pathlib.Path(folder), [pathlib.Path(s) for s in secrets])
"""


class Spawned:
    """A new Python for each job, unconfined."""

    confined = False

    def __init__(
        self, secrets: list[Path], course_code: Sequence[str] = (), labkit: Mapping[str, bytes] = {}
    ) -> None:
        """`course_code` holds the given and test cells that most jobs will run.

        The `labkit` files lie outside the folder that a hand-in's files are put in.
        """
        self.folder = Path(tempfile.mkdtemp(prefix="cardlab-")).resolve()
        self._secrets = secrets
        write_folder(self.folder, labkit)
        (self.folder / COURSE_CODE).write_text(json.dumps(list(course_code)), encoding="utf-8")
        self._python: subprocess.Popen[bytes] | None = None
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        self.pid = 0

    def start(self) -> None:
        self._python = self._launch("once")
        self.pid = self._python.pid

    def wait(self, seconds: float) -> int | None:
        """The exit status, or None if the job is still running after this long."""
        assert self._python
        try:
            status = self._python.wait(seconds)
        except subprocess.TimeoutExpired:
            return None
        self.kill()  # whatever it left behind
        self._python.communicate()
        return status

    def kill(self) -> None:
        with suppress(psutil.Error):
            if self._python and self._python.poll() is None:
                for process in psutil.Process(self.pid).children(recursive=True):
                    process.kill()
                self._python.kill()
        if sys.platform != "win32" and self.pid:
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)

    def close(self) -> None:
        if self._python and self._python.returncode is None:
            self.kill()
            self._python.communicate()
        self._log.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def broken(self) -> CardlabError:
        self._log.seek(0)
        log = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        return CardlabError(
            f"The process that runs student code failed ({log or 'it was killed'}); "
            "run the command again to grade the rest."
        )

    def _launch(self, program: str) -> subprocess.Popen[bytes]:
        work = str(self.folder / WORK)
        environment = {
            **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], work),
            **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MALLOC_ARENA_MAX"], "1"),
            **{k: os.environ[k] for k in ("SYSTEMROOT", "LD_LIBRARY_PATH") if k in os.environ},
            "PATH": os.defpath,
            "PYTHONHASHSEED": "0",
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "NBGRADER_EXECUTION": "autograde",
        }
        ours = [str(Path(package.__path__[0]).parent) for package in (cardlab, cardkit)]
        elsewhere = (os.getcwd(), *map(str, self._secrets))
        path = [entry for entry in sys.path if entry and entry not in elsewhere] + ours
        request = json.dumps([path, program, str(self.folder), [str(s) for s in self._secrets]])
        self._log.seek(0)
        self._log.truncate()
        return subprocess.Popen(
            [sys.executable, "-P", "-B", "-X", "utf8", "-c", START, request],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE if program == "warm" else subprocess.DEVNULL,
            stderr=self._log,
            cwd=self.folder,
            env=environment,
            start_new_session=True,
        )


class Forked(Spawned):
    """A confined child of a warm parent for each job."""

    confined = True

    def start(self) -> None:
        self._python = self._python or self._launch("warm")
        assert self._python.stdin
        try:
            self._python.stdin.write(b"!")
        except OSError:
            raise self.broken() from None
        self.pid = self._number()

    def wait(self, seconds: float) -> int | None:
        assert self._python and self._python.stdout
        if not select.select([self._python.stdout], [], [], seconds)[0]:
            return None
        self.pid = 0
        return self._number()

    def kill(self) -> None:
        if pid := self.pid:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def close(self) -> None:
        if self._python:
            self._python.communicate()
        super().close()

    def _number(self) -> int:
        assert self._python and self._python.stdout
        line = self._python.stdout.readline()
        if not line:
            self._python.wait()  # until it has said why
            raise self.broken()
        return int(line)
