"""The lessons run, teach what they claim, and can be presented."""

import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from IPython.core.error import UsageError

from cardkit.bughunt import hunt_bugs, runner
from cardkit.bughunt.suspects import SUSPECTS
from cardkit.checking.failures import CheckFailed
from cardlab.errors import CardlabError
from cardlab.publishing.present import copy_for_lecture, find_lesson
from kernels import LESSONS, ROOT, WIDGET, read, run, said, tagged, verdicts

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def worked_answer(notebook, practice):
    [answer] = [c for c in notebook.cells if c.id == practice.id.replace("try-", "answer-", 1)]
    return re.search(r"A worked answer</summary>\s*```python\n(.*?)```", answer.source, re.S)[1]


def test_there_are_nine_lessons_in_order():
    assert [path.name[:2] for path in LESSONS] == [f"0{number}" for number in range(9)]


@each_lesson
def test_a_lesson_has_all_its_parts(path):
    notebook = read(path)
    text = "\n".join(cell.source for cell in notebook.cells)
    for part in ("**By the end you can**", "**Prepares for**", "## Recap", "## Glossary"):
        assert part in text
    assert len(tagged(notebook, "predict")) >= 2
    assert len(verdicts(notebook)) == len(tagged(notebook, "practice")) >= 3
    assert "cardkit.widgets." in text
    assert {cell.metadata.slideshow.slide_type for cell in notebook.cells} == {"slide", "fragment"}
    labs = re.findall(r"`(lab\d\w+(?:/\w+\.ipynb)?)`", text)
    assert labs and all((ROOT / "source" / lab).exists() for lab in labs)


@each_lesson
def test_a_stored_lesson_reads_well_without_a_kernel(path):
    notebook, stored = read(path), path.read_text(encoding="utf-8")
    assert "application/vnd.jupyter.widget" not in stored
    assert not re.search(r"/(tmp|home|root|Users)/|site-packages", stored)
    assert len(stored) < 300_000
    assert not any(cell.outputs for cell in tagged(notebook, "predict"))
    for cell in notebook.cells:
        if cell.cell_type == "code" and re.search(r"^cardkit\.widgets\.", cell.source, re.M):
            assert any("text/html" in out.get("data", {}) for out in cell.outputs), cell.id


@each_lesson
def test_the_worked_answers_pass_their_checks(path):
    notebook = read(path)
    for cell in tagged(notebook, "practice"):
        cell.source = worked_answer(notebook, cell)
    run(notebook, path.parent)
    for cell in verdicts(notebook):
        assert said(cell).startswith("✓"), said(cell)
    assert any(
        WIDGET in out.get("data", {}) for c in notebook.cells for out in c.get("outputs", [])
    )


def test_lesson_0_shows_the_failure_that_its_wrong_answer_gets():
    cells = {cell.id: cell for cell in read(LESSONS[0]).cells}
    wrong = re.search(r"```python\n(.*?)```", cells["your-first-check"].source, re.S)[1]
    shown = re.search(r"```text\n(.*?)\n```", cells["reading-a-check"].source, re.S)[1]
    with pytest.raises(CheckFailed) as failed:
        exec(f"import cardkit\n{wrong}{cells['check-total'].source}", {})
    assert str(failed.value).strip() == shown


@pytest.mark.full
@each_lesson
def test_an_untouched_lesson_runs_in_the_course_folder(path):
    for cell in verdicts(run(read(path), path.parent)):
        assert "not started" in said(cell).lower()


# Lesson 7's bug hunts


def hunt(tests, name="Purse"):
    return hunt_bugs(name, tests, {"pytest": pytest})


def test_a_weak_test_catches_only_its_own_bug():
    report = hunt("def test_all():\n    purse = Purse(3)\n    purse.spend(3)")
    assert report.startswith("✗ You caught 1 of 6")
    assert "bug 2 caught by test_all" in report
    assert "bug 4 escaped. Look into the purse after a refusal." in report


@pytest.mark.parametrize("tests", ["def test_no():\n    assert False", "def test_(:", "1 / 0"])
def test_tests_that_fail_on_the_right_class_catch_nothing(tests):
    report = hunt(tests)
    assert (
        report.startswith("✗ Your tests fail on a Purse that is right") and "caught" not in report
    )


@pytest.mark.parametrize("tests", ["", "def test_later():\n    pytest.skip()"])
def test_no_test_is_not_started(tests):
    assert "not started" in hunt(tests)


@pytest.mark.parametrize("name", SUSPECTS)
def test_making_an_object_catches_no_bug(name):
    arguments = "" if name == "Train" else "1"
    assert "caught 0 of" in hunt(f"def test_made():\n    {name}({arguments})", name)


def test_an_endless_test_fails_and_the_next_still_runs(monkeypatch):
    monkeypatch.setattr(runner, "SECONDS_PER_TEST", 0.3)
    result = runner.run_tests("def test_a():\n    while True: pass\ndef test_b(): pass", {})
    assert (result.failed, result.passed) == (["test_a"], ["test_b"])


def test_a_failure_is_explained_at_the_line_of_the_cell():
    result = runner.run_tests("def test_it():\n    assert coins == 4", {"coins": 3, "test_x": id})
    assert (result.failed, result.passed) == (["test_it"], [])
    assert "test_cell.py:3" in result.report and "assert 3 == 4" in result.report


def test_an_unknown_hunt_lists_the_known():
    with pytest.raises(UsageError, match="Purse, Train, PigTurn"):
        hunt("", "Wallet")


# cardlab present


@pytest.fixture
def course(tmp_path):
    shutil.copytree(
        ROOT / "lessons", tmp_path / "lessons", ignore=shutil.ignore_patterns("cardkit")
    )
    shutil.copy(ROOT / "course.toml", tmp_path)
    shutil.copytree(ROOT / "source", tmp_path / "source")
    return tmp_path


@pytest.mark.parametrize("name", ["3", "03", "shuffling", "03_shuffling", "03_shuffling.ipynb"])
def test_a_lesson_has_several_names(name):
    assert find_lesson(ROOT, name) == ROOT / "lessons" / "03_shuffling.ipynb"


@pytest.mark.parametrize("name", ["9", "poker", "nowhere/03_shuffling.ipynb"])
def test_a_wrong_name_lists_the_lessons(name):
    with pytest.raises(CardlabError, match="choose from 00_start_here, 01_classes"):
        find_lesson(ROOT, name)


def test_a_damaged_lesson_is_named(course):
    (course / "lessons" / "01_classes.ipynb").write_text("{")
    with pytest.raises(CardlabError, match="01_classes.ipynb is not a readable notebook"):
        copy_for_lecture(course, find_lesson(course, "1"))


def test_each_lecture_gets_a_new_copy_without_outputs(course):
    lesson = find_lesson(course, "2")
    before = lesson.read_bytes()
    (course / "lessons" / "photo.png").write_bytes(b"picture")
    first, second = copy_for_lecture(course, lesson), copy_for_lecture(course, lesson)
    assert first != second and lesson.read_bytes() == before
    assert (first.parent / "photo.png").exists()
    cells = read(first).cells
    assert not any(cell.get("outputs") for cell in cells)
    for cell, following in zip(cells, cells[1:], strict=False):  # no output leaves at once
        assert cell.cell_type != "code" or following.metadata.slideshow.slide_type == "fragment"


@contextmanager
def presenting(course, *words):
    """Run the real command; yield the address that it would open."""
    log, token = course / "present.log", secrets.token_hex(16)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    options.append("--expose-app-in-browser")
    command = [sys.executable, "-m", "cardlab", "present", *words, "--", *options]
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, f"--IdentityProvider.token={token}"],
            cwd=course,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 120
        while not (address := re.search(r"http://127.0.0.1:[1-9]\S+token=", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield address[0] + token
    finally:
        server.terminate()
        server.wait(30)


def test_slides_go_by_the_keyboard_and_their_widgets_are_live(browser, course):
    with presenting(course, "0") as address, browser.new_context() as context:
        context.set_default_timeout(90_000)
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        active = page.locator(".jp-Deck .jp-Cell.jp-mod-active.jp-deck-mod-visible:focus")
        title = page.get_by_role("heading", name="Lesson 0: Start here")
        title.wait_for()
        session = "window.jupyterapp.shell.currentWidget.sessionContext"
        page.wait_for_function(f"{session}.isReady && {session}.kernelDisplayStatus === 'idle'")
        assert not page.get_by_role("heading", name="Run a cell").is_visible()

        for key, shows in [
            ("Space", "A notebook is a column"),
            ("Space", "import cardkit"),
            ("PageDown", "the course's toolbox"),
            ("ArrowRight", "Where we are going"),
            ("ArrowLeft", "the course's toolbox"),
            ("Space", "Where we are going"),
            ("PageUp", "the course's toolbox"),
            ("ArrowDown", "Where we are going"),
            ("Space", "blackjack_table"),
            ("Space", "bring it to life"),
        ]:
            active.wait_for()
            page.keyboard.press(key)
            active.filter(has_text=shows).wait_for()
        assert not title.is_visible()

        page.get_by_role("button", name="Deal").click()
        page.locator(".jp-deck-mod-visible .jupyter-widgets img[alt*=' of ']").first.wait_for()
        page.keyboard.press("PageDown")
        page.keyboard.press("PageDown")
        page.get_by_role("heading", name="What a cell shows").wait_for()
    assert all(url.startswith(("http://127.0.0.1:", "data:", "blob:")) for url in requests)
