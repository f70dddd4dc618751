"""`cardlab mark` in Chromium, by keyboard."""

from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from browser import PATIENCE
from courses import LAB, RIGHT, mark_by_hand, standings
from marked import MARKUP, command_serving, copy_of_class
from marking_page import find, mark, press


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """One class and one server for all of these tests, so each marks other students."""
    home = tmp_path_factory.mktemp("page")
    copy_of_class(tmp_path_factory, home)
    with command_serving(home / "course", home, "mark", LAB, "--as", "first") as (address, token):
        yield home / "course", address, token


def test_items_half_points_comments_and_undo(page, root):
    press(page, "]")
    find(page, "ada")
    press(page, "a", "2", "Shift+Digit3", "c", *"All 2 short", "Enter")
    assert mark(root, "ada") == 2
    expect(page.locator("#student")).not_to_have_text("ada")

    find(page, "bo")
    expect(page.locator("#twins")).to_contain_text("1 identical answer")
    press(page, "1", "+", "c", *"sho", "ArrowDown", "Enter")
    assert (mark(root, "bo"), mark(root, "cy")) == (1.5, 1.5)
    feedback = root / "feedback" / "cy" / LAB / "index.html"
    for _ in range(PATIENCE * 10):
        if "All 2 short" not in feedback.read_text("utf-8"):
            page.wait_for_timeout(100)
    assert "You said where each scale starts." in feedback.read_text("utf-8")

    press(page, "e", *"0.5", "Enter")
    expect(page.locator("dialog")).to_contain_text("changes the score of 3 students")
    assert mark(root, "cy") == 1.5
    press(page, "Enter")
    assert mark(root, "cy") == 1
    press(page, "u", "u")
    assert (mark(root, "ada"), mark(root, "cy")) == (2, None)
    expect(page.locator("#answer")).to_contain_text("I do")


def test_a_bad_number_or_a_failed_save_is_plain_and_is_not_lost(page, root):
    # The route is set first of all, since a request that closely follows a new one can slip past.
    server_is_down = False
    page.route("**/api/save", lambda save: save.abort() if server_is_down else save.continue_())
    find(page, "ed")
    press(page, "4", "5", "Enter")
    expect(page.locator("#alert")).to_contain_text("Not saved. 45 is over the maximum of 2.")
    press(page, "Backspace", "Backspace", *"1,5", "Tab", *"Good")
    page.locator("#score").hover()
    page.mouse.wheel(0, 100)
    server_is_down = True
    press(page, "Enter")
    expect(page.locator("#alert")).to_contain_text("Not saved. The server does not answer")
    assert mark(root, "ed", "why") is None

    server_is_down = False
    page.reload()
    expect(page.locator("#answer")).to_be_visible()
    find(page, "ed")
    expect(page.locator("#comment")).to_have_value("Good")
    press(page, "Enter")
    expect(page.locator("#alert")).to_be_hidden()
    assert mark(root, "ed", "why") == 1.5


@pytest.mark.full
def test_anothers_mark_is_replaced_only_after_it_was_seen(page, root):
    find(page, "di")
    mark_by_hand(root, "di", "why", 2)
    press(page, "1", "Enter", "Enter")
    expect(page.locator("#alert")).to_contain_text("It was given 2 outside cardlab")
    assert mark(root, "di", "why") == 2
    press(page, "r", "Enter")
    assert mark(root, "di", "why") == 1


def test_students_text_stays_text_and_names_can_be_hidden(page):
    press(page, "]")
    find(page, "di")
    expect(page.locator("#answer")).to_have_text(MARKUP)
    assert page.evaluate("window.ran") is None and not page.locator("#bold").count()
    find(page, "007")
    press(page, "n", "d")
    expect(page.locator("#design")).to_contain_text("return celsius * 9 / 5 + 32")
    assert "007" not in page.locator("body").inner_text()


def test_attention_accept_override_and_correct(page, root):
    press(page, "[")
    expect(page.locator("#causes")).to_contain_text("damaged")
    press(page, "p", "Enter")
    expect(page.locator("#done")).to_contain_text("Nobody needs attention")

    find(page, "bo")
    press(page, "o", "1", "Tab", *"Close", "Enter")
    assert mark(root, "bo", "boiling") == 1
    press(page, "u", "c")
    press(page, "ControlOrMeta+a")
    page.keyboard.insert_text(RIGHT)
    press(page, "Control+Enter")
    expect(page.locator("#status")).to_contain_text("Graded again")
    assert 0 < standings(root)["bo"].marks["1_convert", "boiling"].score < 3


def test_the_server_wants_its_token_and_offers_no_kernels(served, page):
    _, address, token = served

    def status(path, body=None, **headers):
        with pytest.raises(HTTPError) as refused:
            urlopen(Request(address + path, body, headers))
        return refused.value.code

    assert status("/mark/api/overview", b'{"who": "x"}') == 403
    assert status("/api/kernels", Authorization=f"token {token}") == 404
    assert status("/mark/api/save", b"[]", Authorization=f"token {token}") == 400
    without_xsrf = "fetch('api/overview', {method: 'POST', body: '{}'}).then((r) => r.status)"
    assert page.evaluate(without_xsrf) == 403
