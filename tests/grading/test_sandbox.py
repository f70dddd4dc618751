"""What student code cannot do. Every target is a file or a listener that the test makes."""

import os
import socket
import sys
from pathlib import Path

import psutil
import pytest

from cardlab.grading.run import sandbox
from cardlab.grading.run.job import Step
from cardlab.grading.run.process import Forked, Spawned
from cardlab.grading.run.runner import Patience, Runner
from cardlab.settings import Limits
from courses import LAB, RIGHT, SOLVED, WRONG, hand_in, standings

confined = pytest.mark.skipif(bool(sandbox.unavailable()), reason=sandbox.unavailable())
LIMITS = Limits(cell_seconds=1, file_mb=2)


def attempt(runner, source):
    """The failure of running this code, or ""."""
    outcome = runner.run([Step("test", source, 0)], {"data.txt": b"own"}, Patience()).outcomes[0]
    return str(outcome.failure or "")


@pytest.fixture(scope="module")
def runner(built_tiny):
    runner = Runner(Forked([built_tiny]), LIMITS)
    yield runner
    runner.process.close()


@confined
@pytest.mark.parametrize(
    "source",
    [
        "open(PATH).read()",
        "os.listdir(os.path.dirname(PATH))",
        "open(PATH, 'a').write('x')",
        "open(PATH + '.new', 'w')",
        "os.open(PATH, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(PATH, 0)",
        "os.remove(PATH)",
        "os.rename(PATH, 'mine')",
        "os.chmod(PATH, 0)",
        "os.utime(PATH, (0, 0))",
        "os.symlink(PATH, 'link'); open('link').read()",
        "os.fork()",
        "open('../events.jsonl')",
    ],
)
def test_other_files_and_new_processes_are_refused(runner, tmp_path, source):
    target = tmp_path / "grades.txt"
    target.write_text("private")
    before = target.stat()
    assert "PermissionError" in attempt(runner, f"import os\nPATH = {str(target)!r}\n{source}")
    after = target.stat()
    assert (after.st_mode, after.st_mtime) == (before.st_mode, before.st_mtime)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["private"]


@confined
@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_there_is_no_network(runner, kind):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            listener.listen()
        source = (
            f"import socket\nsocket.socket(type=socket.{kind}).connect({listener.getsockname()})"
        )
        assert "PermissionError" in attempt(runner, source)


@confined
def test_another_process_cannot_be_signalled_or_read(runner):
    assert "PermissionError" in attempt(runner, f"import os\nos.kill({os.getpid()}, 0)")
    assert "PermissionError" in attempt(runner, f"open('/proc/{os.getpid()}/cmdline')")


@confined
def test_its_own_folder_and_pythons_libraries_work(runner):
    source = """
import asyncio, decimal, hashlib, os, random, sqlite3, tempfile, threading, zoneinfo
import ipywidgets, cardkit.widgets
assert open('data.txt').read() == 'own'
os.mkdir('out'); open('out/a', 'w').write('x'); os.rename('out/a', 'out/b')
tempfile.TemporaryFile().write(b'x')
asyncio.run(asyncio.sleep(0))
thread = threading.Thread(target=random.SystemRandom().random); thread.start(); thread.join()
"""
    slow_imports = Runner(runner.process, Limits(cell_seconds=20))
    assert attempt(slow_imports, source) == ""
    assert "FileNotFoundError" in attempt(runner, "open('out/b')"), "the next student starts clean"


@confined
def test_file_size_is_limited(runner):
    assert "too large" in attempt(runner, "open('big', 'wb').write(bytes(3 * 2**20))")
    many = (
        "import time\nfor n in range(99): open(str(n), 'wb').write(bytes(2**20)); time.sleep(.05)"
    )
    assert "wrote more than 2 MB" in attempt(runner, many)


@confined
def test_a_venv_in_the_course_is_open_and_an_installed_course_is_not(tmp_path, monkeypatch):
    packages = tmp_path / ".venv/lib/site-packages"
    files = ["useful/__init__.py", "cardlab/template/source/lab.ipynb", "../../../course.toml"]
    for name in files:
        (packages / name).parent.mkdir(parents=True, exist_ok=True)
        (packages / name).write_text("")
    monkeypatch.setattr(sys, "path", [*sys.path, str(packages)])
    runner = Runner(Forked([tmp_path]), LIMITS)
    try:
        refused = [bool(attempt(runner, f"open({str(packages / name)!r})")) for name in files]
    finally:
        runner.process.close()
    assert refused == [False, True, True]


@pytest.mark.parametrize("process", [pytest.param(Forked, marks=confined), Spawned])
def test_the_environment_is_clean(process, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "sample")
    runner = Runner(process([]), LIMITS)
    try:
        assert "KeyError" in attempt(runner, "import os\nos.environ['INSTRUCTOR_TOKEN']")
    finally:
        runner.process.close()
    assert not runner.process.folder.exists()


def test_a_notebook_has_a_total_time():
    runner = Runner(Spawned([]), Limits(cell_seconds=30, notebook_seconds=0.5))
    try:
        run = runner.run([Step("test", "while True: pass", 0)], {}, Patience())
    finally:
        runner.process.close()
    assert "limit of 0.5 s for one notebook" in run.problem


def test_without_confinement_grading_spawns_and_says_so_once(tiny, cardlab, monkeypatch, tmp_path):
    monkeypatch.setattr(sandbox, "unavailable", lambda: "confinement needs Linux")
    pid_file = tmp_path / "pid"
    leave_a_child = (
        "import subprocess, sys\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
        f"print(child.pid, file=open({str(pid_file)!r}, 'w'), flush=True)"
    )
    hand_in(tiny, "right", SOLVED | {"fahrenheit": f"{RIGHT}\n{leave_a_child}"})
    hand_in(
        tiny,
        "looping",
        SOLVED | {"fahrenheit": WRONG, "warmest": "def warmest(r):\n while 1: pass"},
    )
    refused = cardlab("grade", LAB, "--require-sandbox")
    assert (refused.exit_code, (tiny / "feedback").exists()) == (1, False)
    assert cardlab("grade", LAB).output.count("unconfined") == 1
    assert {name: now.total for name, now in standings(tiny).items()} == {"right": 8, "looping": 1}
    pid = int(Path(pid_file).read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
