"""`cardlab upgrade`, between two versions of a small course, and from version 0.2."""

import json
import os
import shutil

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from cardlab import course as courses
from cardlab import files
from cardlab.upgrading import shipped, steps
from courses import LAB, ROOT, edit, make_tiny, standings
from untidy import LAB1

FIRST, SECOND = f"source/{LAB}/1_convert.ipynb", f"source/{LAB}/2_warmest.ipynb"


def change(path, name, points=None, **fields):
    def apply(cells):
        (own,) = (cell for cell in cells if cell["id"] == name)
        own.update(fields)
        if points:
            own["metadata"]["nbgrader"]["points"] = points

    edit(path, apply)


def remove(path, name):
    edit(path, lambda cells: cells.remove(next(cell for cell in cells if cell["id"] == name)))


def cells(path):
    return {cell.id: cell for cell in nbformat.read(path, 4).cells}


def course_files(root):
    return {n: d for n, d in files.contents(root).items() if not n.startswith(("backups", "."))}


@pytest.fixture
def ours(tmp_path, monkeypatch):
    """What the installed version ships."""
    make_tiny(root := tmp_path / "installed")
    given = {"lessons/notes.md": b"one\n", "autograder/specimens/x": b"", "lessons/old.md": b""}
    files.write_folder(root, given, [])
    for module in (courses, shipped, steps):
        monkeypatch.setattr(module, "template", lambda: root)
    return root


@pytest.fixture
def mine(ours, tmp_path, cardlab, monkeypatch):
    """A course that was made from `ours`, which has then become a newer version."""
    cardlab("init", root := tmp_path / "mine")
    monkeypatch.chdir(root)
    change(ours / FIRST, "intro", source="Our new text.")
    change(ours / FIRST, "freezing", source="assert fahrenheit(0) == 32")
    edit(ours / FIRST, lambda cells: cells.insert(1, new_markdown_cell("Added.", id="added")))
    remove(ours / FIRST, "question")
    shutil.copytree(ours / "source" / LAB, ours / "source/new_lab")
    new = {f"source/{LAB}/labkit/helper.py": b"", "lessons/notes.md": b"two\n", "course.toml": b"#"}
    files.write_folder(ours, new, ["lessons/old.md"])
    return root


def test_an_untouched_course_gets_all_but_the_settings(ours, mine, cardlab):
    before = course_files(mine)
    assert "source/new_lab: new" in cardlab("upgrade", "--dry-run").output
    assert course_files(mine) == before and not (mine / "backups").exists()
    assert "new_course.toml" in cardlab("upgrade").output
    assert course_files(mine) == course_files(ours) | {"course.toml": before["course.toml"]}
    assert "Nothing was changed" in cardlab("upgrade").output
    cardlab("upgrade", "--undo")
    assert course_files(mine) == before and not (mine / "source/new_lab").exists()
    assert "no upgrade that is left" in cardlab("upgrade", "--undo").output
    cardlab("upgrade")
    assert "added" in cells(FIRST)


def test_edits_and_deletions_stay_and_a_conflict_shows_both(ours, mine, cardlab):
    change(mine / FIRST, "intro", source="My own text.")
    change(mine / FIRST, "freezing", points=7)
    change(mine / FIRST, "question", source="Why, really?")
    remove(mine / FIRST, "tools")
    edit(mine / FIRST, lambda cells: cells.insert(1, new_markdown_cell("Mine.", id="mine")))
    (mine / "lessons/notes.md").write_text("my notes\n")
    (mine / SECOND).unlink()
    change(ours / SECOND, "setup", source="import cardkit")
    said = cardlab("upgrade").output
    now = cells(FIRST)
    assert list(now) == "intro mine added fahrenheit freezing boiling question why".split()  # noqa: SIM905
    assert (now["intro"].source, now["question"].source) == ("My own text.", "Why, really?")
    assert now["freezing"].source == "assert fahrenheit(0) == 32"
    assert now["freezing"].metadata.nbgrader.points == 7
    assert not (mine / SECOND).exists() and f"Still deleted: {SECOND}" in said
    (written,) = mine.glob("backups/*/conflicts.txt")
    for text in (said, written.read_text()):
        assert all(part in text for part in ("My own text.", "Our new text.", "my notes", "two"))
    assert "in 3 places" in said and "Nothing was changed" in cardlab("upgrade").output

    change(mine / FIRST, "why", source="Edited since.")
    cardlab("upgrade", "--undo")
    now = cells(FIRST)
    assert now["why"].source == "Edited since." and "added" not in now
    assert "isclose" in now["freezing"].source and now["freezing"].metadata.nbgrader.points == 7


def test_running_a_notebook_is_no_edit(ours, mine, cardlab):
    def run(cells):
        for cell in cells:
            cell["metadata"] |= {"tags": [], "editable": True, "slideshow": {"slide_type": ""}}
            cell |= {"execution_count": 1} if cell["cell_type"] == "code" else {}

    edit(mine / FIRST, run)
    assert "both sides" not in cardlab("upgrade").output
    assert list(cells(FIRST)) == list(cells(ours / FIRST))


def test_a_deleted_lab_gets_no_new_files(mine, cardlab):
    shutil.rmtree(mine / "source" / LAB)
    assert f"Still deleted: source/{LAB}/\n" in cardlab("upgrade").output
    assert [path.name for path in (mine / "source").iterdir()] == ["new_lab"]


def test_a_renamed_lab_and_notebook_are_followed(mine, cardlab):
    lab = (mine / "source" / LAB).rename(mine / "source/week1")
    (lab / "1_convert.ipynb").rename(lab / "1_first.ipynb")
    cardlab("upgrade")
    assert files.listing(lab) == ["1_first.ipynb", "2_warmest.ipynb", "labkit/helper.py"]
    assert "added" in cells(lab / "1_first.ipynb") and not (mine / "source" / LAB).exists()


def test_a_damaged_notebook_stops_it_before_any_change(mine, cardlab):
    (mine / FIRST).write_text("<<<<<<< HEAD\n{")
    before = course_files(mine)
    done = cardlab("upgrade")
    assert done.exit_code == 1 and FIRST in done.output and course_files(mine) == before


@pytest.mark.full(but=1)
@pytest.mark.parametrize("writes", [10, *range(1, 10), 11])
def test_a_stopped_run_loses_nothing_and_can_be_repeated(mine, cardlab, monkeypatch, writes):
    change(mine / FIRST, "why", source="Mine.")
    whole = shutil.copytree(mine, mine.with_name("whole"))
    replace, left = os.replace, iter(range(writes))

    def until_the_disk_is_full(*paths):
        if next(left, None) is None:
            raise OSError(28, "No space left on device")
        replace(*paths)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", until_the_disk_is_full)
        assert cardlab("upgrade").exit_code == 1
    assert "both sides" not in cardlab("upgrade").output
    monkeypatch.chdir(whole)
    cardlab("upgrade")
    assert course_files(mine) == course_files(whole)


def test_an_adopted_course_gets_none_of_our_labs(tiny, cardlab):
    before = course_files(tiny)
    assert cardlab("upgrade").exit_code == 0 and course_files(tiny) == before


def test_the_checkout_does_not_upgrade_itself(cardlab, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert "Install the new version elsewhere" in cardlab("upgrade", "--dry-run").output


@pytest.fixture
def from_0_2(tmp_path, monkeypatch):
    shutil.unpack_archive(ROOT / "tests/released/version_0.2.tar.xz", tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    change(tmp_path / f"source/{LAB1}/1_card.ipynb", "intro", source="Room 4.")
    return tmp_path


def test_a_course_of_version_0_2_needs_no_record(from_0_2, cardlab):
    said = cardlab("upgrade").output
    assert said.count("both sides") == 1 and "yours:   Room 4." in said
    for name in ("lessons/01_classes.ipynb", f"source/{LAB1}/2_deck.ipynb"):
        assert (from_0_2 / name).read_bytes() == (ROOT / name).read_bytes()
    assert list(json.loads(shipped.RELEASES.read_bytes()))[:2] == ["0.1", "0.2"]


@pytest.mark.full
def test_its_marks_stay_through_building_and_grading(from_0_2, cardlab):
    def by_hand():
        marks = ((s.student, s.marks) for s in standings(from_0_2, LAB1).values())
        return {(who, at): m.score for who, own in marks for at, m in own.items() if m.by_hand}

    before = by_hand()
    for words in (["upgrade"], ["build", LAB1], ["grade", LAB1]):
        assert cardlab(*words).exit_code == 0
    assert by_hand() == before != {}
