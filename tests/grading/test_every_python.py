"""The runner on Pythons and systems unlike this one."""

import shutil
import subprocess
import sys

import pytest

from cardlab.errors import CardlabError
from cardlab.grading.run import process
from cardlab.grading.run.job import Step
from cardlab.grading.run.process import Forked, Spawned
from cardlab.grading.run.runner import Patience, Runner
from cardlab.settings import Limits
from courses import ROOT

LOOPING = "def endless():\n    while True: pass"
SLOW = """
import time
def slow():
    end = time.thread_time() + 0.15
    while time.thread_time() < end: pass
"""


def outcomes(kind, *steps, **limits):
    runner = Runner(kind([]), Limits(**limits))
    try:
        return [o.failure for _, o in sorted(runner.run(steps, {}, Patience()).outcomes.items())]
    finally:
        runner.process.close()


def test_a_python_without_pidfd_open_grades(monkeypatch):
    monkeypatch.setattr(
        process, "START", "import os\nvars(os).pop('pidfd_open', 0)" + process.START
    )
    passed, failed = outcomes(Forked, Step("test", "pass"), Step("test", "1 / 0"))
    assert passed is None and "ZeroDivisionError" in str(failed)


@pytest.mark.parametrize("kind", [Forked, Spawned])
@pytest.mark.parametrize("lacking", ["os.dup2", "time.sleep"])
def test_a_failure_of_our_own_says_what_it_was(monkeypatch, kind, lacking):
    monkeypatch.setattr(process, "START", f"import os, time\ndel {lacking}" + process.START)
    with pytest.raises(CardlabError, match=lacking.split(".")[1]):
        outcomes(kind, Step("test", "pass"))


def test_unconfined_only_the_students_frames_are_taken_for_theirs():
    code = Step("student", f"{LOOPING}\n{SLOW}")
    tests = [Step("test", source) for source in ("endless()", "slow()", "assert False")]
    _, stopped, right, failed = outcomes(Spawned, code, *tests, cell_seconds=0.5)
    assert "line 2 in endless" in str(stopped)
    assert right is None
    assert "at" not in dict(failed.rows)


def test_the_limits_watch_the_python_behind_a_launcher(tmp_path, monkeypatch):
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(launcher))
    # Python cannot interrupt this loop, and a waiting launcher would be charged only a tenth of it.
    loop = Step("test", "import itertools\nsum(itertools.repeat(1, 1_500_000_000))")
    stopped, right = outcomes(Spawned, loop, Step("test", "pass"), cell_seconds=1)
    assert "time limit of 1 s" in str(stopped) and right is None


if shutil.which("micromamba"):  # not a skip, since CI allows none

    @pytest.mark.full
    def test_the_demo_runs_on_conda_forges_newest_python(tmp_path):
        create = [
            "micromamba",
            "create",
            "-qy",
            "-p",
            tmp_path / "conda",
            "-c",
            "conda-forge",
            "python",
        ]
        subprocess.run(create, check=True)
        ignore = shutil.ignore_patterns(".*", "__pycache__", "demo", "gradebook.db", "backups")
        project = shutil.copytree(ROOT, tmp_path / "project", ignore=ignore)
        python = tmp_path / "conda" / "bin" / "python"
        done = subprocess.run(
            [python, "run.py", "demo"], cwd=project, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert "lab1_cards: 30 graded" in done.stdout and "highest 90" in done.stdout
