"""Makes a process ready for student code, limits it, and hands it the job."""

import ast
import json
import os
import pkgutil
import re
import sys
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NoReturn

import psutil

from cardkit import labs, mode
from cardkit.checking import recording, talk
from cardkit.checking.failures import described
from cardkit.code.check_cells import checks_in
from cardkit.code.frames import LABKIT
from cardkit.code.running import compiled_cell
from cardkit.code.syntax import statements
from cardkit.diagnosis import diagnose_syntax
from cardlab.grading.run import steady
from cardlab.grading.run.job import EVENTS, JOB, MB, WORK, Job, Step
from cardlab.grading.run.pristine import Pristine
from cardlab.grading.run.sandbox import Sandbox, die_with_parent
from cardlab.grading.run.session import COURSE, Session, say
from cardlab.grading.run.shell import Shell, start_shell

MOST_OPEN_FILES = 256
# No verdict depends on these.
UNGUARDED = (
    *("cardkit.diagnosis", "cardkit.facts", "cardkit.pictures", "cardkit.tracing"),
    *("cardkit.checking.search", "cardkit.checking.second_look", "cardkit.checking.trials"),
    *("cardkit.updating", "cardkit.aliases", "cardkit.json_files", "cardkit.checking.last_run"),
    *(f"cardkit.notebook.{name}" for name in ("answers", "needs", "readings", "replay", "saved")),
)
SLOW_TO_LOAD = ("cardkit.widgets", "cardkit.bughunt")


def prepare(folder: Path, course_code: Sequence[str]) -> tuple[Shell, Pristine]:
    """All that can be done before any hand-in is known, from a lab's given and test cells."""
    mode.current = mode.CARDLAB
    time.sleep = talk.pause  # type: ignore[assignment]
    # Only what the cells name is loaded, since every child pays for guarding it.
    text = " ".join(["cardkit.check", *course_code]).replace(" import ", ".")
    labs.__path__[0] = str(folder / LABKIT)  # the lab's own helpers, never a hand-in's copy
    own = {path.stem for path in (folder / LABKIT).glob("*.py")} & set(re.findall(r"\w+", text))
    named = re.findall(r"\bcardkit(?:\.\w+){1,2}", text)
    for name in dict.fromkeys([*named, *(f"{labs.__name__}.{name}" for name in sorted(own))]):
        if not name.startswith(SLOW_TO_LOAD):
            with suppress(Exception):  # the cell that needs it reports the error
                pkgutil.resolve_name(name)
    pristine = Pristine()
    for name, loaded in list(sys.modules.items()):
        if name.split(".")[0] in ("cardkit", "builtins") and not name.startswith(UNGUARDED):
            pristine.keep(loaded)
    shell = start_shell(str(folder))
    pristine.restore()  # so that it has seen what the shell adds to the built-ins
    return shell, pristine


def learn(course_code: list[str]) -> None:
    """Compile a lab's given and test cells once, for all the children that are forked later."""
    diagnose_syntax("def half(:\n  written")  # so that its many patterns are compiled too
    for source in course_code:
        with suppress(SyntaxError):
            compiled_cell(source, COURSE)
        checks_in(source)
        for node in (inner for outer in statements(source) for inner in ast.walk(outer)):
            match node:
                case ast.Call(ast.Attribute(ast.Name("t")), [ast.Constant(str(code)), *_]):
                    with suppress(SyntaxError):
                        recording._compiled(code)


def serve(folder: Path, shell: Shell, pristine: Pristine, sandbox: Sandbox | None) -> NoReturn:
    """Run the job in this folder, and end the process."""
    events = None
    try:
        if sandbox:
            die_with_parent()
        os.chdir(folder)
        with open(JOB, "rb") as file:
            fields = json.load(file)
        job = Job(**fields | {"steps": [Step(**step) for step in fields["steps"]]})
        os.unlink(JOB)
        events = os.open(EVENTS, os.O_WRONLY | os.O_APPEND)
        os.chdir(WORK)
        work = os.getcwd()
        # Last, so that a student's random.py does not replace Python's.
        sys.path[:] = [*(sandbox.path if sandbox else sys.path), work]
        _limit_resources(job)
        if sandbox:
            sandbox.enter(work)
            shell.confine()
        for stream in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        steady.seed_everything()
        Session(job, shell, pristine, events).run()
        os._exit(0)
    except BaseException as error:
        traceback.print_exc(file=sys.__stderr__)
        if events is not None:
            say(events, event="broken", text=described(error))
    finally:
        os._exit(1)


@cache
def own_size() -> int:
    """The address space before any job. A warm parent asks once, for all its children."""
    return psutil.Process().memory_info().vms


def _limit_resources(job: Job) -> None:
    if sys.platform == "win32":
        return
    import resource

    limits = {
        resource.RLIMIT_AS: own_size() + job.memory_mb * MB,
        resource.RLIMIT_FSIZE: job.file_mb * MB,
        resource.RLIMIT_NOFILE: MOST_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, most in limits.items():
        with suppress(ValueError, OSError):  # a stricter limit stays; macOS has none on memory
            resource.setrlimit(kind, (most, most))
