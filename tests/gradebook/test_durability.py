"""Kill the grader or fill the disk: no student is half recorded, and the next run finishes."""

import errno
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

from cardlab import files
from cardlab.commands.grade import FEWEST_FOR_WORKERS
from cardlab.files import contents
from courses import LAB, RIGHT, SOLVED, hand_in, standings

SLOW = RIGHT + "\nimport time\ntime.sleep(0.1)"
CLASS = FEWEST_FOR_WORKERS


@pytest.fixture
def handed_in(tiny):
    for number in range(CLASS):
        hand_in(tiny, f"sample{number}", SOLVED | {"fahrenheit": SLOW})
    return contents(tiny / "submitted")


def recorded(root):
    """The students in the gradebook, each of whom must be whole."""
    with closing(sqlite3.connect(root / "gradebook.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        totals = db.execute(
            """SELECT student_id, sum(auto_score) FROM submitted_assignment a
            LEFT JOIN submitted_notebook n ON n.assignment_id = a.id
            LEFT JOIN grade g ON g.notebook_id = n.id GROUP BY student_id"""
        ).fetchall()
    for student, total in totals:
        assert total == 8
        assert (root / "feedback" / student / LAB / "index.html").exists()
    return len(totals)


def finish(root, cardlab, handed_in):
    done = recorded(root)
    assert f"{CLASS - done} graded, {done} unchanged" in cardlab("grade", LAB).output
    assert [now.total for now in standings(root).values()] == [8] * CLASS
    assert contents(root / "submitted") == handed_in


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.full(but=1)
@pytest.mark.parametrize(
    ("moment", "sandbox"),
    [("autograded/sample0", "true"), ("feedback/sample2", "true"), ("feedback/sample0", "false")],
)
def test_a_killed_grader_leaves_nothing_behind(tiny, cardlab, handed_in, moment, sandbox):
    (tiny / "course.toml").write_text(f"[grading]\nsandbox = {sandbox}")
    grader = subprocess.Popen([sys.executable, "-m", "cardlab", "grade", LAB, "--jobs", "3"])
    try:
        wait_for((tiny / moment).exists)
        children = psutil.Process(grader.pid).children(recursive=True)
    finally:
        grader.kill()
        grader.wait()
    wait_for(lambda: all(map(is_gone, children)))
    assert recorded(tiny) < CLASS
    finish(tiny, cardlab, handed_in)


@pytest.mark.full(but=1)
@pytest.mark.parametrize("writes", [0, 3, 12])
def test_a_full_disk_stops_it_cleanly(tiny, cardlab, handed_in, monkeypatch, writes):
    room, write = iter(range(writes)), files.write

    def write_until_full(path, content):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        write(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(files, "write", write_until_full)
        result = cardlab("grade", LAB)
    assert result.exit_code == 1 and "No space left" in result.output
    finish(tiny, cardlab, handed_in)
