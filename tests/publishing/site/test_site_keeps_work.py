"""Students who rename, close, open a second tab, and come back another day."""

import json
import lzma
import zipfile
from urllib.parse import urljoin

import pytest

from browser import NOTEBOOK
from courses import ROOT
from published import visit

LAB = "lab1_cards"
CARD, DECK = f"{LAB}/1_card.ipynb", f"{LAB}/2_deck.ipynb"
FIRST, SECOND = "lessons/00_start_here.ipynb", "lessons/01_classes.ipynb"
VERSIONS = f"{LAB}/.ipynb_checkpoints/cardkit-versions.jsonl"


def begin(student, path=CARD):
    student.enter()
    student.open(path, kernel=False)
    return student


def in_front(student, path):
    student.page.wait_for_function(f"path => {NOTEBOOK}?.context?.path === path", arg=path)


def go_home(student):
    student.page.get_by_role("link", name="← Course").click()
    student.page.get_by_role("heading", name="The course, in order").wait_for()


@pytest.mark.full
def test_a_rename_replaces_no_work_and_any_name_will_do(student, tmp_path):
    begin(student).keys("card", " # my card")
    student.save()
    student.open(DECK, kernel=False)
    student.keys("deck", " # my deck")
    student.save()
    student.rename(DECK, "1_card.ipynb")
    student.page.locator(".jp-Dialog").get_by_text("nothing was renamed").wait_for()
    student.page.keyboard.press("Enter")
    student.page.locator(".jp-mod-current .lm-TabBar-tabLabel").click(button="right")
    student.page.get_by_role("menuitem", name="Rename Notebook").click()
    student.page.locator(".jp-Dialog input").fill("1_card.ipynb")
    student.page.evaluate("document.querySelector('#course-bar span').textContent = ''")
    student.page.keyboard.press("Enter")
    student.page.locator("#course-bar").get_by_text("nothing was renamed").wait_for()
    assert "# my card" in student.stored(CARD)

    path = DECK
    for name in ("100% mine.ipynb", "deck%20(1) #2?.ipynb"):
        student.rename(path, name)
        in_front(student, path := f"{LAB}/{name}")
        student.keys("deck", f" # in {name[:4]}")
        student.save()
        student.open(path, kernel=False)
        assert student.source("deck").endswith(f"# in {name[:4]}")
    student.rename(path, "2_deck.ipynb")  # over the course's fresh copy, which is no work
    in_front(student, DECK)
    student.rename(LAB, "50% done")
    in_front(student, "50% done/2_deck.ipynb")
    student.rename("50% done", "99% done")
    in_front(student, "99% done/2_deck.ipynb")
    packed = zipfile.ZipFile(student.back_up(tmp_path))
    assert b"# my deck # in 100% # in deck" in packed.read("99% done/2_deck.ipynb")


@pytest.mark.full
@pytest.mark.parametrize("other_is_open", [True, False])
def test_the_last_keys_before_a_tab_closes_are_kept(student, other_is_open):
    other = begin(student.second_tab()) if other_is_open else None
    begin(student).keys("card", " # my last words")
    student.page.close()
    other = other or begin(student.second_tab())
    other.cell("card").get_by_text("# my last words").wait_for(timeout=30_000)
    assert "# my last words" in other.stored(CARD)


@pytest.mark.full
def test_leaving_an_unedited_second_tab_changes_nothing(student):
    other = begin(student.second_tab())
    begin(student).keys("card", " # an hour of work")
    student.save()
    other.page.get_by_role("link", name="← Course").click()
    other.page.wait_for_url("**/our%20course/index.html", timeout=30_000)
    assert "# an hour of work" in student.stored(CARD)


@pytest.mark.full
def test_what_two_tabs_change_at_once_is_both_kept(student, tmp_path):
    other = student.second_tab()
    other.page.add_init_script("Object.defineProperty(document, 'hidden', {value: true})")
    begin(other)  # and so it does not hear of the first tab's save
    begin(student).keys("card", " # first")
    student.save()
    other.keys("card", " # second")
    other.page.locator("#course-bar.problem").get_by_text("changed in two tabs").wait_for()
    student.cell("card").get_by_text("# second").wait_for()
    packed = zipfile.ZipFile(student.back_up(tmp_path))
    [aside] = [name for name in packed.namelist() if name.startswith("replaced_")]
    assert b"# first" in packed.read(aside) and b"# second" in packed.read(CARD)


@pytest.mark.full
def test_the_link_that_was_clicked_opens_on_a_slow_computer(student):
    student.page.context.route("**/pyodide/**", lambda route: route.abort())  # no Python is needed
    begin(student, FIRST)
    tools = student.page.context.new_cdp_session(student.page)
    for path in (SECOND, FIRST):
        student.page.wait_for_timeout(2000)  # JupyterLab notes its tabs after a pause
        go_home(student)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": 2})
        student.page.locator(f'main a[href$="{path}"]').first.click()
        student.page.get_by_role("button", name="Download my work").click(trial=True)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        student.page.wait_for_timeout(2000)
        assert student.page.evaluate(f"{NOTEBOOK}.context.path") == path


@pytest.mark.full
def test_a_returning_student_sees_their_progress_and_the_way_on(student):
    start = student.page.locator("#start")
    assert start.inner_text() == "Start the course"
    start.click()
    student.wait_for(FIRST)
    student.page.get_by_role("link", name="Next: Lesson 1").click()
    student.wait_for(SECOND)
    student.page.wait_for_function("[...jupyterapp.serviceManager.sessions.running()].length == 1")

    student.open(CARD)
    student.run("setup")
    answer = json.loads((ROOT / "solutions" / CARD).read_bytes())["cells"]
    right = next("".join(cell["source"]) for cell in answer if cell["id"] == "card")
    for source, badge, button in [
        (right.replace("def __str__", "def text"), " of 6 done", "Continue: Lab 1, part 1"),
        (right, "✓ done", "Next: Lab 1, part 2"),
    ]:
        student.put("card", source)
        student.run("card")
        front = student.second_tab().page
        front.locator(f'[data-notebook="{CARD}"]').get_by_text(badge).wait_for()
        front.get_by_role("link", name=button).wait_for()
        assert front.locator(f'[data-notebook="{DECK}"] .progress').inner_text() == ""
        front.close()


@pytest.mark.full
def test_a_flood_of_output_is_stopped(student):
    student.enter(CARD)
    for flood in [
        's = ""\nwhile True: s += "10♢ "; print(s)',
        'print("10♢ " * 10**7)',
        'import sys\nwhile True: print("no", file=sys.stderr)',
        'while True: display("again")',
    ]:
        student.put("warm_up", flood)
        student.run("warm_up")
        shown = student.page.evaluate(
            f"JSON.stringify({NOTEBOOK}.content.activeCell.model.outputs)"
        )
        assert "printed too much" in shown and len(shown) < 400_000, flood
    student.type("warm_up", "print(6 * 7)")
    assert "42" in student.run("warm_up")


@pytest.mark.full
def test_the_backup_holds_the_versions_and_only_the_students_work(browser, address, tmp_path):
    def answer(student, source):
        student.enter(CARD)
        student.run("setup")
        student.type("card", source)
        student.run("card")

    with visit(browser, address) as home:
        answer(home, "class Card: 'written at home'")
        home.open(FIRST, kernel=False)
        home.save()
        # As after the site is published again, while this page is open.
        home.page.context.route("**/all.json", lambda route: route.fulfill(json={"content": []}))
        packed = home.back_up(tmp_path)
    names = zipfile.ZipFile(packed).namelist()
    assert VERSIONS in names and [name for name in names if name.endswith(".ipynb")] == [CARD]

    with visit(browser, address) as school:
        answer(school, "class Card: 'written at school'")
        assert "Brought back 1 file." in school.bring_back(packed)
        school.type("card", "class Card: 'written later'")
        school.run("card")
        school.type("warm_up", "cardkit.versions()")
        school.run("warm_up")
        shown = school.output("warm_up").text_content()
        assert all(f"written {when}" in shown for when in ("at home", "at school", "later"))


@pytest.mark.full(but=1)
@pytest.mark.parametrize("kept_as", ["storage", "backup"])
def test_work_stored_by_version_0_2_opens(browser, address, kept_as):
    """Both files were made by that version's site, in Chromium."""
    state = json.loads(lzma.decompress((ROOT / "tests/released/site_0.2.json.xz").read_bytes()))
    state["origins"][0]["origin"] = urljoin(address, "/").rstrip("/")
    with visit(browser, address, storage_state=state if kept_as == "storage" else None) as student:
        if kept_as == "backup":
            student.enter()
            with student.page.expect_file_chooser() as chooser:
                student.page.get_by_role("button", name="Bring work back").click()
            chooser.value.set_files(ROOT / "tests/released/site_0.2.zip")
        else:
            student.page.goto(f"{address}/jupyter/lab/index.html")
        student.page.get_by_role("button", name="Go on").click()  # its text is updated
        if kept_as == "backup":
            student.page.locator("#course-bar").get_by_text("Brought back 1").wait_for()
        else:
            student.open(f"{LAB}/100% mine.ipynb", kernel=False)  # which 0.2 had locked
            assert student.source("deck") == "# my deck"
        student.open(CARD, kernel=False)
        assert "written in 0.2 ♠" in student.source("card")
        go_home(student)
        student.page.locator(f'[data-notebook="{CARD}"]').get_by_text("of 6 done").wait_for()
        student.page.get_by_role("link", name="Continue: Lab 1, part 1").wait_for()
