"""nbgrader's own exchange, on a local folder, around cardlab's grader."""

import os
import subprocess
import sys

import pytest

from courses import LAB, SECRET, SOLVED, WRONG, edit, mark_by_hand, standings

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange there")


@pytest.mark.full
def test_from_release_to_fetched_feedback(tiny, cardlab, tmp_path):
    exchange, home, config = (tmp_path / name for name in ("exchange", "home", "config"))
    for folder in (exchange, home, config):
        folder.mkdir()
    exchange.chmod(0o777)
    (config / "nbgrader_config.py").write_text(
        f"c.Exchange.root = {str(exchange)!r}\n"
        f"c.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
        "c.CourseDirectory.course_id = 'cardlab'\n"
    )

    def nbgrader(folder, command):
        env = os.environ | {"JUPYTER_CONFIG_DIR": str(config)}
        words = [sys.executable, "-m", "nbgrader", *command.split()]
        done = subprocess.run(words, cwd=folder, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    def answer(cells):
        for cell in cells:
            name = cell["metadata"].get("nbgrader", {}).get("grade_id")
            cell["source"] = (SOLVED | {"fahrenheit": WRONG}).get(name, cell["source"])

    nbgrader(tiny, f"release_assignment {LAB}")
    nbgrader(home, f"fetch_assignment {LAB}")
    notebooks = sorted((home / LAB).glob("*.ipynb"))
    assert [path.stem for path in notebooks] == ["1_convert", "2_warmest"]
    for path in notebooks:
        assert SECRET not in path.read_text(encoding="utf-8")
        edit(path, answer)
    nbgrader(home, f"submit {LAB}")
    nbgrader(tiny, f"collect {LAB}")

    assert cardlab("grade", LAB).exit_code == 0
    ((student, standing),) = standings(tiny).items()
    assert (standing.total, standing.waiting, standing.attention) == (5, 1, ())
    assert standing.late.handed_in is not None
    mark_by_hand(tiny, student, "why", 1.5, "Say which zero.")
    assert cardlab("grade", LAB).exit_code == 0

    nbgrader(tiny, f"release_feedback {LAB}")
    nbgrader(home, f"fetch_feedback {LAB}")
    pages = {p.name: p.read_text(encoding="utf-8") for p in (home / LAB).glob("feedback/*/*.html")}
    assert set(pages) == {"1_convert.html", "2_warmest.html"}
    assert "Water boils at 212 F." in pages["1_convert.html"]
    assert "Say which zero." in pages["1_convert.html"]
    for name, page in pages.items():
        assert page == (tiny / "feedback" / student / LAB / name).read_text(encoding="utf-8")
        assert SECRET not in page
        assert "Marking guide" not in page
