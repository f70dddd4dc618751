"""The steps under an answer cell, and the versions that are kept."""

import re
import shutil
import subprocess
import sys

import pytest

from cardkit import mode
from cardkit.checking import checks
from cardkit.notebook import saved, steps, versions
from cardkit.notebook.answers import Cell
from courses import ROOT
from desk import cells_of, release, worked

LAB = "lab1_cards"
CARD = worked(LAB, "card")
UNPADDED = CARD.replace("{name:>2}", " {name}")


def marks(text):
    return "".join(re.findall(r"\[([✓✗○])\] ", text))


def opened(desk):
    (output,) = desk.outputs
    return re.findall(r"<details open>.*?</summary>", output["text/markdown"])


@pytest.mark.parametrize("cell_id", ["card", None, "a new cell"])
def test_each_step_has_a_line_and_the_first_unfinished_one_is_open(desk, cell_id):
    desk.open(LAB, "1_card")
    told = desk.run(UNPADDED.replace('"""One playing', '#"""'), cell_id)
    assert marks(told) == "✓✓✓✗✗✓"
    assert "'·10♢'" in told
    (summary,) = opened(desk)
    assert "Step 4" in summary
    page = desk.outputs[0]["text/markdown"].partition("<details open>")[2]
    assert "**three characters**" in page
    assert "Hint 1" in page
    assert desk.shown.stdout == ""  # the grader reads a printed tick as a check's own


def test_a_finished_answer_says_so_and_its_names_are_left_alone(desk):
    desk.open(LAB, "1_card")
    assert "All done" in desk.run(CARD, "card", "text/markdown")
    assert opened(desk) == []
    assert not {"card", "t"} & desk.shell.user_ns.keys()


def test_a_cell_that_python_cannot_read_ticks_nothing(desk):
    desk.open(LAB, "1_card")
    desk.run(CARD)
    broken = CARD.replace("def rank(self):", "def rank(self)")
    told = desk.run(broken)
    assert marks(told) == "○" * 6
    assert f"Line {broken.splitlines().index('    def rank(self)') + 1}:" in told


@pytest.mark.parametrize("cell_id", ["card", None])
@pytest.mark.parametrize("change", [("class Card", "class card"), ("{JACK:", "{JAKC:")])
def test_a_class_that_the_cell_no_longer_defines_ticks_nothing(desk, cell_id, change):
    desk.open(LAB, "1_card")
    desk.run(CARD, cell_id)
    told = desk.run(CARD.replace(*change), cell_id)
    assert marks(told) == "✗" * 6
    assert "Line " in told


def test_an_untouched_answer_opens_the_first_task(desk):
    desk.open(LAB, "1_card")
    assert marks(desk.run("# YOUR CODE HERE\npass", "card")) == "○" * 6
    assert "Step 1" in opened(desk)[0]


def test_other_cells_show_nothing(desk):
    desk.open(LAB, "2_deck", solved="1")
    assert desk.run("class Rack:\n    pass", "rack") == ""
    assert desk.run(UNPADDED) == ""  # it is another notebook's answer


@pytest.mark.parametrize("grader", [mode.NBGRADER, mode.CARDLAB, mode.PROGRESS])
def test_it_is_quiet_under_a_grader(desk, monkeypatch, grader):
    desk.open(LAB, "1_card")
    monkeypatch.setattr(mode, "current", grader)
    assert desk.run(UNPADDED, "card") == ""
    assert versions.kept() == []


def test_an_endless_loop_is_waited_for_once(desk, monkeypatch):
    monkeypatch.setattr(checks, "SECONDS", 0.2)
    desk.open(LAB, "1_card")
    told = desk.run(CARD.replace("self._rank = rank", "while True: pass"), "card")
    assert marks(told) == "✓✗○○○○"
    assert "time limit" in told


def test_what_a_student_returns_stays_text(desk):
    desk.open(LAB, "1_card")
    odd = CARD + "\n    def __str__(self): return '<img src=x>\\n\\n$a$ *b*'"
    page = desk.run(odd, "card", "text/markdown")
    assert "&lt;img·src=x&gt;&#10;&#10;&#36;a&#36;·&#42;b&#42;" in page


def test_a_damaged_notebook_beside_it_does_no_harm(desk):
    desk.open(LAB, "1_card")
    (desk.folder / "0.ipynb").write_text("{")
    (desk.folder / "folder.ipynb").mkdir()
    assert marks(desk.run(CARD, "card")) == "✓" * 6


@pytest.mark.parametrize("lab", sorted(path.name for path in (ROOT / "release").iterdir()))
def test_every_released_answer_has_steps_and_every_step_its_task(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(release(lab, tmp_path))
    for notebook in map(saved.read, saved.lab_notebooks()):
        graded = [i for i in range(len(notebook.cells)) if notebook.role(i) == "answer"]
        for answer in (steps.Answer(notebook, index) for index in graded):
            own = [step for step in answer.steps() if not step.is_style]
            assert own, answer.cell.name
            assert [step.title for step in own if not step.task] == []
            assert not any(re.search(r"^#+ Step", step.task, re.MULTILINE) for step in own)


def test_an_overwritten_answer_can_be_had_back(desk):
    desk.open(LAB, "1_card")
    assert "No version is kept" in desk.run("cardkit.versions()")
    desk.save("card", UNPADDED)  # and never run
    for source in (CARD + "\n", CARD, "class Card(", "pass"):
        desk.run(source, "card")
    desk.save("card", "pass")
    assert [(v.source, v.outcome) for v in versions.kept()] == [
        (UNPADDED, "saved"),
        (CARD, "6 of 6 done"),
        ("class Card(", "stopped with an error"),
    ]
    told = desk.run("cardkit.versions()")
    assert told.index("class Card(") < told.index(CARD) < told.index(UNPADDED)
    assert "There are versions of: card" in desk.run("cardkit.versions('Deck')")


def test_many_versions_are_all_there_for_one_who_asks(desk):
    desk.open(LAB, "1_card")
    for number in range(versions.NEWEST + 2):
        versions.keep("card", f"tried = {number}", "")
        with versions.VERSIONS.open("a") as file:
            file.write('\n["card", "cut sho')
    assert "shows 2 more" in desk.run("cardkit.versions()", kind="text/html")
    assert desk.run("cardkit.versions('Card')").count("tried = ") == versions.NEWEST + 2


def test_code_that_is_run_again_is_the_newest_and_the_best_is_always_shown(desk):
    desk.open(LAB, "1_card")
    tries = [f"class Card: tried = {number}" for number in range(versions.NEWEST)]
    for source in (CARD, UNPADDED, *tries, UNPADDED):
        desk.run(source, "card")
    told = desk.run("cardkit.versions()")
    assert told.index(UNPADDED) < told.index(tries[-1]) < told.index(CARD)
    assert re.findall(r"(\d of 6 done).*your best", told) == ["6 of 6 done"]


def test_saved_words_and_jupyters_own_copy_can_be_had_back(desk):
    desk.open(LAB, "2_deck")
    assert "No version is kept" in desk.run("cardkit.versions()")
    (written,) = saved.read("2_deck").names("written")
    cell_id = next(cell.id for cell in saved.read("2_deck").cells if cell.name == written)
    desk.save(cell_id, "Both names mean one list.")
    desk.run("pass", "deck")
    desk.save(cell_id, "oops")
    desk.save("deck", "class Deck: before_the_autosave = 1")
    shutil.copy(desk.path, versions.VERSIONS.with_name("2_deck-checkpoint.ipynb"))
    desk.save("deck", "pass")
    told = desk.run("cardkit.versions()")
    assert "Both names mean one list." in told
    assert "before_the_autosave" in told


@pytest.mark.parametrize("cell_id", ["deck", None])
def test_the_first_cell_is_run_for_one_who_skips_it(desk, cell_id):
    release(LAB, desk.folder, solved="1")
    told = desk.run(worked(LAB, "deck"), cell_id)
    assert "Your Card is loaded" in told
    assert set(marks(told)) == {"✓"}
    assert [v.source for v in versions.kept() if v.answer == "deck"] == [worked(LAB, "deck")]
    assert "loaded" not in desk.run(worked(LAB, "deck"), cell_id)


def test_a_tick_for_loaded_work_is_not_the_checks_own():
    check = {"source": cells_of(ROOT / "release" / LAB / "2_deck.ipynb")["deck_step_2"]}
    for text, passed in [
        ("✓ Your Card is loaded", False),
        ("✓ Step 2: len() counts the cards", True),
    ]:
        ran = check | {"execution_count": 1, "outputs": [{"text": text}]}
        assert Cell.from_json(ran).passed == passed


def test_versions_needs_no_first_cell_and_leaves_it_for_later(desk):
    release(LAB, desk.folder, solved="1")
    assert "class Card" in desk.run("cardkit.versions()", "a new cell")
    assert "Your Card is loaded" in desk.run(worked(LAB, "deck"), "deck")


def test_a_check_does_not_tick_code_that_was_edited_and_saved_but_not_run(desk):
    desk.open(LAB, "1_card")
    check = cells_of(desk.path)["card_step_4"]
    desk.save("card", UNPADDED)
    desk.run(CARD, "card")
    assert desk.run(check).startswith("✓")  # the saved notebook is merely behind
    desk.save("card", CARD)
    assert desk.run(check).startswith("✓")
    desk.save("card", CARD + "\nx = 1")
    told = desk.run(check)
    assert "you have edited its cell" in told
    assert "✓" not in told
    assert marks(desk.run(CARD, "card")) == "✓" * 6  # the edit is undone
    assert desk.run(check).startswith("✓")


def test_no_verdict_depends_on_the_wording(desk):
    desk.open(LAB, "1_card")
    desk.path.write_text(desk.path.read_text().replace("Style:", "Tidiness:"))
    told = desk.run(f"# as in cardkit.check(...)\n{UNPADDED}".replace("{JACK:", "{JAKC:"), "card")
    assert "Did you mean `JACK`?" in told
    found = steps.answer_for(CARD, "card").steps()
    assert [step.is_style for step in found] == [False] * 4 + [True] * 2


def test_lab_2_does_not_tick_a_rank_that_is_stored_in_the_class(desk):
    desk.open("lab2_trump", "1_design_and_card")
    shared = worked("lab2_trump", "card").replace("self._rank = ", "Card._rank = ")
    assert marks(desk.run(shared, "card")).startswith("✗")


def test_importing_cardkit_outside_ipython_loads_none_of_this():
    code = "import cardkit, sys; sys.exit('IPython' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_method_that_is_indented_again_passes(desk):
    desk.open(LAB, "1_card")
    desk.run(CARD.replace("    def __str__", "def __str__"), "card")
    assert marks(desk.run(CARD, "card")) == "✓" * 6
