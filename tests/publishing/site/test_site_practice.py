"""Practice and predictions on the site."""

import zipfile

import pytest

from published import visit

pytestmark = pytest.mark.full


def test_the_front_page_leads_to_practice_whose_progress_moves_with_the_backup(
    browser, address, tmp_path
):
    with visit(browser, address) as home:
        home.page.get_by_role("link", name="Practise now").click()
        home.wait_for("practice.ipynb")
        home.start("round")
        sheet = home.output("round")
        sheet.get_by_role("button", name="I don't know").click()
        sheet.get_by_role("button", name="Watch it run").click()
        sheet.get_by_text("step 1 of").wait_for()
        packed = home.back_up(tmp_path)
    assert b'"right": false' in zipfile.ZipFile(packed).read("my_practice.txt")

    with visit(browser, address) as school:
        school.enter("lessons/02_lists_in_objects.ipynb")
        assert "they came\n    not started" in school.output("check-line").inner_text()
        school.run("two-names-one-list-1")
        output = school.output("two-names-one-list-1")
        output.locator("textarea").fill("[1, 2]")
        assert "[1, 2, 3]" not in output.inner_text()
        school.page.keyboard.press("Shift+Enter")
        output.get_by_text("[1, 2, 3]").wait_for()

        school.bring_back(packed)
        school.run("practice-1")
        sheet = school.output("practice-1")
        sheet.get_by_role("button", name="My skills").click()
        sheet.get_by_text("1 shaky").wait_for()
        sheet.get_by_role("link", name="Lesson 4").click()
        school.page.get_by_role("heading", name="Lesson 4:").wait_for()
