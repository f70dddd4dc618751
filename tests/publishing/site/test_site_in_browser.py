"""Students on the site, in Chromium, from a plain server and in a subfolder."""

import re
import shutil
import subprocess
import sys
import zipfile
from base64 import b64decode

import nbformat
import pytest

from cardlab.commands.grade import grade_lab
from cardlab.course import Course, init
from cardlab.publishing.site.build import write_site
from courses import ROOT, standings
from kernels import LESSONS, WIDGET, read, said, verdicts
from published import plain_server, visit

LAB = "lab1_cards"
CARD, LAST = f"{LAB}/1_card.ipynb", f"{LAB}/4_deal_hands.ipynb"
COURSE = Course.find(ROOT)


def answers(path):
    cells = read(ROOT / "solutions" / path).cells
    return {c.id: c.source for c in cells if c.metadata.get("nbgrader", {}).get("solution")}


def write(student, path, typed):
    """Type into a notebook and save it, without starting Python."""
    student.open(path, kernel=False)
    for cell, text in typed.items():
        student.put(cell, text)
    student.save()


def do_lab_1(student, tmp_path, **instead):
    """Do the lab, reload the page, pack the work, download it and grade it."""
    student.enter()
    for name in ("1_card", "2_deck", "3_hand", "4_deal_hands"):
        worked = answers(f"{LAB}/{name}.ipynb")
        write(student, f"{LAB}/{name}.ipynb", {k: instead.get(k, v) for k, v in worked.items()})

    student.enter(LAST)
    assert student.run("setup").count("✓ Your") == 3
    student.run("deal_hands")
    student.output("deal_hands").get_by_text("✓").first.wait_for()
    assert student.run("deal_step_4").startswith("✓")
    assert "How many players? 3" in student.run("three_player_run")
    receipt = student.run("hand_in")
    assert "✓ Packed" in receipt
    assert "unfinished" not in receipt
    packed = student.download(student.output("hand_in").get_by_role("link"), tmp_path)
    assert packed.name == f"{LAB}_hand_in.zip"

    course = init(tmp_path / "course")
    (course.root / "submitted" / "sample" / LAB).mkdir(parents=True)
    shutil.copy(packed, course.root / "submitted" / "sample" / LAB)
    grade_lab(course, LAB, jobs=1)
    return standings(course.root, LAB)["sample"]


def full_marks_but_for_the_written_answers(standing):
    cells = [c for path in (ROOT / "source" / LAB).glob("*.ipynb") for c in read(path).cells]
    texts = [c.metadata.get("nbgrader", {}) for c in cells if c.cell_type == "markdown"]
    return standing.total == standing.maximum - sum(text.get("points", 0) for text in texts)


def test_lab_1_is_done_saved_reloaded_packed_downloaded_and_graded(student, tmp_path):
    standing = do_lab_1(student, tmp_path)
    assert full_marks_but_for_the_written_answers(standing)
    assert not standing.attention


@pytest.mark.full
@pytest.mark.parametrize(
    "newer",
    [
        'def _label(self):\n        return f"{"a"}"',
        "def _same(self) -> Card:\n        return self",
    ],
    ids=["nested quotes", "a class named in its own annotation"],
)
def test_an_answer_in_a_newer_python_is_graded_in_full_or_left_to_a_person(
    student, tmp_path, newer
):
    card = answers(CARD)["card"].replace("def __str__", f"{newer}\n\n    def __str__")
    standing = do_lab_1(student, tmp_path, card=card)
    assert full_marks_but_for_the_written_answers(standing) or "Python" in str(standing.attention)


@pytest.mark.full
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_runs(student, path):
    student.page.locator(f'a.button[href$="{path.name}"]').last.click()
    student.wait_for(f"lessons/{path.name}")
    notebook = student.run_to_the_end()
    assert all("not started" in said(cell) for cell in verdicts(notebook))
    for index, cell in enumerate(notebook.cells):
        if any(WIDGET in output.get("data", {}) for output in cell.get("outputs", [])):
            student.output(index).locator(".cardkit-panel").first.wait_for(state="attached")


@pytest.mark.full
@pytest.mark.parametrize("lab", COURSE.labs)
def test_a_labs_solution_passes_every_check_and_is_packed(student, lab):
    student.enter()
    for path in sorted((ROOT / "release" / lab).glob("*.ipynb")):
        write(student, f"{lab}/{path.name}", answers(f"{lab}/{path.name}"))
        student.open(f"{lab}/{path.name}")
        cells = student.run_to_the_end().cells
        checks = [cell for cell in cells if "@cardkit.check(" in cell.source]
        assert checks or path.stem == "1_design"  # which is done in words
        assert [said(cell) for cell in checks if not said(cell).startswith("✓")] == []
        student.save()
    receipt = student.run(next(c.id for c in cells if c.source.endswith("cardkit.hand_in()")))
    assert "✓ Packed" in receipt
    assert "unfinished" not in receipt


@pytest.mark.full
def test_lab_5_is_played_drawn_and_taken_home_as_a_program(student, tmp_path):
    game, play, change = (f"lab5_eights/{n}.ipynb" for n in ("2_game", "4_play", "5_change"))
    student.enter()
    for path in (game, play, change):
        write(student, path, answers(path))
    student.open(change)
    student.run("setup")
    student.run("house_game")
    student.output("house_game").get_by_text("All done").wait_for()

    student.run("table")
    table = student.output("table").locator(".cardkit-panel")
    table.locator("button.mod-primary:enabled").first.click()
    table.get_by_role("status").get_by_text("You", exact=True).wait_for()
    assert not table.get_by_role("alert").count()
    student.put("progress", "HouseGame.options = lambda self: 1 / 0")
    student.run("progress")
    table.get_by_role("button", name="New game").click()
    table.get_by_role("alert").get_by_text("ZeroDivisionError").wait_for()
    student.run("diagram")
    drawing = student.output("diagram").locator("img").get_attribute("src").partition("base64,")[2]
    assert b"HouseGame" in b64decode(drawing) and b"Player" in b64decode(drawing)

    student.save()
    told = student.run("save_program")
    assert "is not in your program" not in told
    folder, start = re.search(r"its folder (\S+), and type:\s+python (\S+)", told).groups()
    zipfile.ZipFile(student.back_up(tmp_path)).extractall(tmp_path / "home")
    screen = subprocess.check_output(
        [sys.executable, "-S", "-E", "-X", "utf8", start],
        cwd=tmp_path / "home" / folder,
        input="y\ny\ny\nAnn Bo\n" + "1\n" * 500,
        encoding="utf-8",
    )
    assert "Play with skip?" in screen and "The game is won by" in screen


@pytest.mark.full
def test_input_widgets_and_bug_hunts_answer(student):
    student.enter(CARD)
    student.run("setup")
    student.type("card", "print('Hello,', input('Name? '))")
    student.start("card")
    student.output("card").locator("input").fill("Zoë ♠")
    student.page.keyboard.press("Enter")
    student.output("card").get_by_text("Hello, Zoë ♠").wait_for()

    student.type("card", "cardkit.widgets.card_explorer()")
    student.run("card")
    panel = student.output("card").locator(".cardkit-panel")
    panel.get_by_role("button", name="Try rank 15").click()
    panel.get_by_text("rank not valid: 15").wait_for()

    student.type(
        "card",
        "from cardkit.bughunt.runner import run_tests\n"
        "run = run_tests('def test_a(): pass\\ndef test_b():\\n  while True: pass', {})\n"
        "print(run.passed, run.failed)",
    )
    assert "['test_a'] ['test_b']" in student.run("card")


@pytest.mark.full
def test_endless_code_ends_and_loses_nothing(student):
    student.enter(CARD)
    student.run("setup")
    for body in ('f"{[self]}"', '", ".join(map(str, [self]))', "str(sorted([self], key=str))"):
        student.type("card", f"class Echo:\n    def __repr__(self): return {body}\nprint(Echo())")
        assert "RecursionError" in student.run("card")
    student.type("card", "while True: print('again')")
    assert "printed too much" in student.run("card")
    student.type("card", "class Card:\n    def __init__(self, rank, suit):\n        while True: 0")
    student.run("card")
    assert "time limit" in student.run("card_step_2")

    student.type("card", "while True: 'my work'")
    student.start("card")
    student.page.locator('[data-command="notebook:interrupt-kernel"]').click()
    student.page.locator(".jp-Dialog .jp-mod-accept").click()
    student.wait_for(CARD)
    student.type("warm_up", "print(6 * 7)")
    assert "42" in student.run("warm_up")
    student.enter(CARD)
    assert student.source("card") == "while True: 'my work'"


@pytest.mark.full
def test_work_moves_to_another_computer_and_replaces_nothing_for_good(browser, address, tmp_path):
    with visit(browser, address) as home:
        home.enter()
        write(home, CARD, {"card": "# at home ♠"})
        home.put("warm_up", "# not yet saved")
        packed = home.download(home.page.get_by_role("button", name="Download my work"), tmp_path)
    assert zipfile.ZipFile(packed).namelist() == ["about-this-zip.txt", CARD]

    with visit(browser, address) as school:
        school.enter()
        write(school, CARD, {"card": "# at school"})
        assert "Nothing was changed" in school.bring_back(ROOT / "README.md")
        assert school.source("card") == "# at school"
        message = school.bring_back(packed)
        assert school.source("card") == "# at home ♠"
        assert school.source("warm_up") == "# not yet saved"
        school.open(f"{message.split()[-1].rstrip('.')}/{CARD}", kernel=False)
        assert school.source("card") == "# at school"


@pytest.mark.full
def test_publishing_again_keeps_the_work_even_of_a_withdrawn_lab(browser, course, tmp_path):
    lesson = "lessons/00_start_here.ipynb"
    for part in ("release", "solutions"):
        shutil.copytree(ROOT / part, course / part)
    write_site(Course.find(course), [LAB], tmp_path / "site")
    with plain_server(tmp_path / "site") as address, visit(browser, address) as student:
        student.enter()
        write(student, CARD, {"card": "# mine"})
        write(student, lesson, {1: "My notes"})
        student.close()

        for path in (course / "lessons").glob("0[01]*.ipynb"):
            notebook = read(path)
            notebook.cells[1].source = "Second edition"
            nbformat.write(notebook, path)
        write_site(Course.find(course), ["lab2_trump"], tmp_path / "site")
        student.page.goto(f"{address}/jupyter/lab/index.html")
        student.page.get_by_role("button", name="Go on").click()
        student.page.locator(".jp-DirListing").get_by_text(LAB).wait_for()
        for path, cell, text in [
            (CARD, "card", "# mine"),
            (lesson, 1, "Second edition"),
            ("lessons/01_classes.ipynb", 1, "Second edition"),
        ]:
            student.open(path, kernel=False)
            assert student.source(cell) == text
        assert "My notes" in student.stored(lesson)


@pytest.mark.full
def test_an_answer_shows_its_steps_and_line_numbers_without_the_first_cell(student):
    student.enter()
    write(student, CARD, answers(CARD))
    deck = f"{LAB}/2_deck.ipynb"
    write(student, deck, answers(deck))
    student.enter(deck)
    student.run("deck")
    student.output("deck").get_by_text("All done").wait_for()
    assert student.cell("deck").locator(".cm-lineNumbers").is_visible()
    student.put("deck", student.source("deck").replace("return self._cards.pop(0)", "print(1)"))
    student.run("deck")
    student.output("deck").locator(".cardkit-watch > summary").click()
    student.output("deck").get_by_text("Deck.deal_card returns nothing (None).").wait_for()
    player = student.output("deck").locator(".cardkit-player")
    player.get_by_role("button", name="Start").click()
    student.page.keyboard.press("ArrowRight")
    player.get_by_text("step 2 of").wait_for()
