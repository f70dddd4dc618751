"""What users stored with version 0.2 opens whole.

version_0.2.tar.xz is a course as commit edb27f3 left it, on Python 3.11, after `build`, `collect`,
`grade`, `accept` and marking. Its students are samples, named after what happened to them.
lab2_trump came from Moodle, in groups. exports/ holds that commit's exports, sheets/ its marks
sheets, and half_done/ a student's own folder. Never renew it: add an archive for a new format.
"""

import csv
import shutil
from pathlib import Path

import pytest

import kernels
from cardkit.notebook import versions
from cardlab.course import Course
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.marks import changes
from cardlab.gradebook.questions import questions
from cardlab.marking import rubric
from courses import real_lab, standings
from untidy import LAB1, LAB2

# Each was held for another cause. `import` lacks a library, `broken` does not run, `text` and `far`
# have their prose elsewhere, `check` was saved passing, `moved` has a class in another notebook.
ACCEPTED = "broken check far import missing moved newer sketch text time".split()  # noqa: SIM905


@pytest.fixture
def stored(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("version_0.2.tar.xz"), tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def sheet(path):
    """By the first column, and without the notes, whose wording may change."""
    rows = csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines())
    return {
        next(iter(row.values())): {title: cell for title, cell in row.items() if title != "note"}
        for row in rows
    }


def exports(cardlab, lab):
    """Pairs of sheets: today's, and version 0.2's."""
    kinds = {lab: [], f"{lab}_details": ["--partial", "--details"]}
    if lab == LAB2:
        kinds["moodle"] = ["--template", "moodle/worksheet.csv"]
    for name, options in kinds.items():
        done = cardlab("export", lab, *options, "-o", "now.csv")
        assert done.exit_code == 0, done.output
        yield sheet("now.csv"), sheet(f"exports/{name}.csv")
        Path("now.csv").unlink()


def check_what_markers_did(root):
    now = {student.removeprefix("sample_"): s for student, s in standings(root, LAB1).items()}
    assert [student for student, s in now.items() if s.attention] == ["held"]
    assert all(now[student].final for student in ACCEPTED)
    assert now["corrected"].total == 94.2
    override = now["override"].marks["3_hand", "hand_full"]
    assert (override.score, override.comment) == (1, "The message is close enough.")
    late = now["late"].marks["2_deck", "deck_sharing"]
    assert (late.score, late.comment) == (4, "Say *why*.")
    assert late.reasons[0] == ("You found what the second bag holds.", 1.5)
    assert late.reasons[-1][1] == 0.5
    with open_gradebook(Course.find(root)) as db:
        question = rubric.with_changes(db, LAB1, questions(real_lab(LAB1))["deck_sharing"])
        past = changes(db, LAB1, student="sample_late", question="deck_sharing")
        accepted = {change.student for change in changes(db, LAB1, kind="accept")}
    assert [item.points for item in question.items] == [1.5, 1, 1, 1, 0.5]
    assert [change.after["score"] for change in past] == [1, None, 3.5, 4]
    assert accepted == {f"sample_{student}" for student in ACCEPTED}


@pytest.mark.full(but=1)
@pytest.mark.parametrize("lab", [LAB1, LAB2])
def test_it_exports_the_same_and_grading_again_moves_no_score_unannounced(stored, cardlab, lab):
    for now, then in exports(cardlab, lab):
        assert now == then
    check_what_markers_did(stored)
    said = cardlab("grade", lab).output
    assert " 0 unchanged" in said
    regraded = standings(stored, lab)
    moved = {student for student, now in regraded.items() if now.result.moves}
    # One had a part that 0.2 could not leave out, and one's code runs on a newer Python.
    assert moved - {"sample_newer"} == ({"sample_broken"} if lab == LAB1 else set())
    for now, then in exports(cardlab, lab):
        assert {student for student in now if now[student] != then[student]} == moved
    for student in moved:
        assert student in said and "cardlab was upgraded" in said
        page = (stored / "feedback" / student / lab / "index.html").read_text(encoding="utf-8")
        assert "with a newer grader" in page and regraded[student].final
    assert ("earlier upgrade" in cardlab("grade", lab).output) == bool(moved)
    cardlab("report", lab)
    report = (stored / "reports" / f"{lab}.html").read_text(encoding="utf-8")
    assert ("after an upgrade of cardlab" in report) == bool(moved)
    check_what_markers_did(stored)


@pytest.mark.full
def test_groups_and_the_term_export_the_same(stored, cardlab):
    for now, then in exports(cardlab, LAB2):
        assert now == then
    again = ["moodle/download.zip", "--roster", "moodle/worksheet.csv"]
    assert cardlab("collect", LAB2, *again).exit_code == 0
    assert cardlab("export", "--all", "-o", "term.csv").exit_code == 0
    assert sheet("term.csv") == sheet("exports/term.csv")
    assert sheet("term.csv")["sample_three"][LAB2] == "96"  # a draft that was accepted


def test_its_marks_sheets_and_history_are_read(stored, cardlab):
    done = cardlab("marks", "import", LAB1, f"sheets/{LAB1}.csv")
    assert "Already in the gradebook: 11 marks" in done.output
    assert "Imported 1 mark." in cardlab("marks", "import", LAB1, "sheets/not_imported.csv").output
    assert standings(stored, LAB1)["sample_extended"].total == 97
    assert "put the card" in cardlab("marks", "history", LAB1, "--student=sample_corrected").output


def test_its_acceptances_can_be_taken_back(stored, cardlab):
    for student in ("sample_missing", "sample_far", "sample_text"):
        assert cardlab("accept", LAB1, "--student", student, "--undo").exit_code == 0
    now = standings(stored, LAB1)
    assert now["sample_missing"].attention and now["sample_far"].attention
    assert now["sample_text"].final  # the answer in answers.txt was marked
    assert "1 graded" in cardlab("grade", LAB1, "--student=sample_missing").output


def test_a_half_done_notebook_keeps_its_versions(stored, monkeypatch):
    monkeypatch.chdir(stored / "half_done" / LAB1)
    kept = [version.source for version in versions.kept() if version.answer == "card"]
    assert ["def suit" in source for source in kept] == [False, True]


@pytest.mark.full
def test_a_half_done_notebook_runs(stored):
    folder = stored / "half_done" / LAB1
    notebook = kernels.read(folder / "1_card.ipynb")
    del notebook.cells[[cell.id for cell in notebook.cells].index("card_step_2") + 1 :]  # not done
    kernels.run(notebook, folder)
    said = "".join(kernels.said(cell) for cell in notebook.cells if cell.cell_type == "code")
    assert "✓ Step 2" in said


@pytest.mark.full
@pytest.mark.parametrize("number", range(12))
def test_its_lessons_run(stored, number):
    (lesson,) = (stored / "lessons").glob(f"{number:02}_*.ipynb")
    notebook = kernels.run(kernels.read(lesson), stored / "lessons")
    assert all(kernels.said(cell).strip() for cell in kernels.verdicts(notebook))
    assert any(cell.get("outputs") for cell in notebook.cells)
