"""`cardkit.update`, on handouts of a small course, and what the grader says of an older text."""

import json
import os
import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import cardkit
import kernels
from cardkit.updating import open_tabs
from cardlab import files
from cardlab.commands.build import build
from cardlab.course import Course
from cardlab.publishing import handout
from cardlab.publishing.build import compiled_labs, generated
from courses import LAB, RIGHT, SOLVED, cell, edit, hand_in, solution, standings

FIRST = "1_convert.ipynb"
CORRECTED = "# Temperatures\nWrite `fahrenheit(celsius)`, <b>unrounded</b>."


def put(path, name, source):
    edit(path, lambda cells: next(c for c in cells if c["id"] == name).update(source=source))


def source(path, name):
    return next(c.source for c in nbformat.read(path, 4).cells if c.id == name)


@pytest.fixture(scope="module")
def versions(built_tiny, tmp_path_factory):
    """A folder with old.zip, and with the corrected course and its new.zip."""
    folder = tmp_path_factory.mktemp("versions")
    root = shutil.copytree(built_tiny, folder / "course")
    lab, lesson = root / "source" / LAB, root / "lessons" / "one.ipynb"
    given = {"labkit/helper.py": b"SIZE = 4", "data.csv": b"1", "gone.txt": b"x", "mine.py": b"#"}
    files.write_folder(lab, given, [])
    files.write(lesson, nbformat.writes(new_notebook(cells=[new_markdown_cell("Old.", id="a")])))
    build(Course.find(root))
    handout.write_handout(Course.find(root), [], folder / "old.zip")

    put(lab / FIRST, "intro", CORRECTED)
    put(lesson, "a", "New.")
    files.write_folder(lab, {"labkit/helper.py": b"SIZE = 5", "data.csv": b"2"}, ["gone.txt"])
    last = new_notebook(cells=[cell("answer", "more", solution("more = 1"))])
    last.metadata = nbformat.read(lab / FIRST, 4).metadata
    nbformat.write(last, lab / "3_more.ipynb")
    build(Course.find(root))
    handout.write_handout(Course.find(root), [], folder / "new.zip")
    return folder


@pytest.fixture
def here(versions, tmp_path, monkeypatch):
    """The lab's folder of a student who has begun, with new.zip in it."""
    shutil.unpack_archive(versions / "old.zip", tmp_path)
    monkeypatch.chdir(folder := tmp_path / "old" / LAB)
    shutil.copy(versions / "new.zip", folder)
    put(folder / FIRST, "fahrenheit", RIGHT)
    return folder


def test_the_whole_handout_comes_up_to_date_and_a_copy_is_kept(here, capsys):
    before = (here / FIRST).read_bytes()
    files.write_folder(here, {"mine.py": b"work", "data.csv": b"3", "cardkit/stale.py": b""}, [])
    (here / "cardkit/mode.py").write_text("old")
    cardkit.update("new.zip")
    said = capsys.readouterr().out
    assert "unrounded" in said and "3_more.ipynb is new" in said and "Restart Kernel" in said
    assert (source(FIRST, "intro"), source(FIRST, "fahrenheit")) == (CORRECTED, RIGHT)
    assert source("../lessons/one.ipynb", "a") == "New."
    now = files.contents(here)
    assert [now[n] for n in ("labkit/helper.py", "data.csv", "mine.py")] == [
        b"SIZE = 5",
        b"2",
        b"work",
    ]
    assert not {"gone.txt", "cardkit/stale.py"} & now.keys() and b"Mode" in now["cardkit/mode.py"]
    assert "3_more" in json.loads(now["2_warmest.ipynb"])["metadata"]["cardlab"]["notebooks"]
    (copy,) = here.glob(f"before_update/*/{LAB}")
    assert ((copy / FIRST).read_bytes(), (copy / "data.csv").read_bytes()) == (before, b"3")

    cardkit.update("new.zip")
    assert "Nothing was changed" in capsys.readouterr().out and files.contents(here) == now

    (here / FIRST).write_bytes(before)  # as a tab that is still open does
    put(here / FIRST, "why", "Typed since.")
    open_tabs.redo(here)
    assert (source(FIRST, "intro"), source(FIRST, "why")) == (CORRECTED, "Typed since.")


def test_renamed_and_damaged_notebooks_in_a_folder_that_was_moved(here, monkeypatch, capsys):
    monkeypatch.chdir(here := here.rename(here.parent.parent / "my lab"))
    (here / FIRST).rename(here / "mine (1).ipynb")
    (here / "2_warmest.ipynb").write_text('{"cells": [')
    shutil.unpack_archive("new.zip", "..")  # as some browsers do
    cardkit.update("new")
    assert (source(FIRST, "intro"), source(FIRST, "fahrenheit")) == (CORRECTED, RIGHT)
    assert "2_warmest.ipynb is damaged" in capsys.readouterr().out
    assert (here / "2_warmest.ipynb").read_text() == '{"cells": ['
    assert not (here.parent / "lessons").exists() and not (here / "mine (1).ipynb").exists()


def test_a_wrong_zip_changes_nothing(here, versions, capsys):
    cardkit.update("new.zip")
    with zipfile.ZipFile("hand_in.zip", "w") as archive:
        archive.write(FIRST)
    before = files.contents(here.parent)
    wrong = {
        "missing.zip": "There is no missing.zip",
        FIRST: "is no zip",
        "hand_in.zip": "is not a handout",
        versions / "old.zip": "is older than what you have",
    }
    for name, why in wrong.items():
        cardkit.update(name)
        assert why in capsys.readouterr().out
    assert files.contents(here.parent) == before
    cardkit.update(versions / "old.zip", older=True)
    open_tabs.redo(here)
    assert "unrounded" not in source(FIRST, "intro") and source(FIRST, "fahrenheit") == RIGHT


def test_a_name_in_the_zip_cannot_lead_out_of_the_handout(here):
    with zipfile.ZipFile("new.zip", "a") as archive:
        for name in ("../../out.txt", "..\\..\\out.txt", "C:out.txt"):
            archive.writestr(f"new/{LAB}/{name}", "x")
    cardkit.update("new.zip")
    assert source(FIRST, "intro") == CORRECTED and not list(here.parents[1].rglob("*out.txt"))


@pytest.mark.full(but=1)
@pytest.mark.parametrize("writes", [13, 1, 5, 9, 11, 16, 20, 40])
def test_an_update_that_was_stopped_can_be_run_again(here, monkeypatch, capsys, writes):
    replace, left = os.replace, iter(range(writes))

    def until_the_disk_is_full(*paths):
        if next(left, None) is None:
            raise OSError(28, "No space left on device", str(paths[1]))
        replace(*paths)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", until_the_disk_is_full)
        cardkit.update("new.zip")
    assert "No space left" in capsys.readouterr().out and source(FIRST, "fahrenheit") == RIGHT
    cardkit.update("new.zip")
    assert (source(FIRST, "intro"), source(FIRST, "fahrenheit")) == (CORRECTED, RIGHT)
    assert (here / "labkit/helper.py").read_text() == "SIZE = 5" and not (
        here / "gone.txt"
    ).exists()


@pytest.mark.full
def test_a_cardkit_without_update_uses_the_one_in_the_zip(here):
    (here / "cardkit/__init__.py").write_text("old = True")
    line = 'import runpy; runpy.run_path("new.zip/new/lessons/cardkit");'
    cells = ["import cardkit", line, "import cardkit; print(cardkit.old)"]
    done = kernels.run(new_notebook(cells=list(map(new_code_cell, cells))), here)
    assert "✓ Updated" in kernels.said(done.cells[1]) and "True" in kernels.said(done.cells[2])
    assert source(FIRST, "intro") == CORRECTED
    assert "update" in (here / "cardkit/__init__.py").read_text()


@pytest.mark.full
def test_a_tab_that_is_open_cannot_undo_it(here, jupyterlab):
    lab = jupyterlab(here, size=(1280, 720))
    lab.open(FIRST)
    lab.type("fahrenheit", 'import cardkit\ncardkit.update("new.zip")')
    assert "✓ Updated" in lab.run("fahrenheit")
    lab.screenshot(here.parent / "updated.png")
    lab.type("fahrenheit", f"{RIGHT}  # typed since")
    lab.page.keyboard.press("ControlOrMeta+s")
    lab.page.get_by_role("button", name="Overwrite").click()
    lab.page.locator(".jp-mod-current.jp-mod-dirty").wait_for(state="detached")
    assert "Reload Notebook from Disk" in lab.run("tools")
    assert source(FIRST, "intro") == CORRECTED and "typed since" in source(FIRST, "fahrenheit")
    lab.page.get_by_role("menuitem", name="File", exact=True).click()
    lab.page.get_by_role("menuitem", name="Reload Notebook from Disk").click()
    lab.page.get_by_role("button", name="Reload", exact=True).click()
    lab.page.locator(".jp-RenderedMarkdown").get_by_text("unrounded").wait_for()
    assert "typed since" in lab.cell("fahrenheit").inner_text()


def test_feedback_and_the_report_say_who_worked_from_an_older_text(
    versions, here, cardlab, monkeypatch
):
    root = shutil.copytree(versions / "course", here.parents[1] / "course")
    answers = SOLVED | {"more": "more = 1"}
    for student in ("old", "unstamped", "updated", "scribbler"):
        folder = hand_in(root, student, answers)
        if student == "updated":
            cardkit.update("new.zip")
            shutil.copytree(here / "before_update", folder / "before_update")
        if student == "scribbler":
            put(folder / FIRST, "intro", "My own words.")
        else:
            shutil.copy(here / FIRST, folder)
    path = root / "submitted/unstamped" / LAB / FIRST
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"metadata": {}}))
    monkeypatch.chdir(root)
    cardlab("grade", LAB)
    cardlab("report", LAB)

    def feedback(student):
        return (root / "feedback" / student / LAB / "index.html").read_text(encoding="utf-8")

    assert "You worked from an older text of 1_convert" in feedback("old")
    assert "&lt;b&gt;unrounded" in feedback("old") and "of 2_warmest" not in feedback("old")
    assert "You may have worked from an older text" in feedback("unstamped")
    assert "older text" not in feedback("updated") + feedback("scribbler")
    report = (root / "reports" / f"{LAB}.html").read_text(encoding="utf-8")
    section = report.partition('id="older"')[2].partition("</section>")[0]
    assert ">old<" in section and ">unstamped<" in section and "scribbler" not in section
    assert standings(root)["old"].result.notebooks[0].version in section
    assert not standings(root)["updated"].result.notebooks[0].notes


def test_a_change_to_a_hidden_test_makes_no_new_version(tiny):
    path = tiny / "source" / LAB / FIRST
    path.write_text(path.read_text().replace("== 212", "== 212.0"))
    made = generated(course := Course.find(tiny), *compiled_labs(course, LAB))
    assert made[f"release/{LAB}"] == files.contents(tiny / "release" / LAB)
    assert "212.0" in source(path, "boiling")
