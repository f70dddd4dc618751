"""The marking page beside the straight path: undo, reload, pictures, and hand-ins that return."""

import pytest
from playwright.sync_api import expect

from browser import PATIENCE
from cardlab.commands.grade import grade_lab
from cardlab.course import Course
from courses import LAB, SOLVED, WRONG, hand_in, standings
from marked import PASTED, command_serving, copy_of_class, picture, with_picture
from marking_page import find, mark, press

RICH = r"""**Both** differ: `__init__` or __init__ says 7*8 = 56 and 7*7, and $\frac{9}{5} < 2$.

| °C | °F |
|--:|--:|
| -40 | -40 |

```python
def fahrenheit(c): return c * 9 / 5 + 32
```
![far](http://127.0.0.1:9/far.png) [link](javascript:window.ran=1) $\href{javascript:1}{x}$
"""
LETTER = "They meet at minus forty. <b>Zoë</b>"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("page")
    root = copy_of_class(tmp_path_factory, home)
    for student, colour in {"gil": "red", "hal": "blue", "ida": "red"}.items():
        with_picture(root, student, colour)
    with_picture(root, "jo", "green", RICH + PASTED)
    folder = hand_in(root, "kim", SOLVED | {"compare": ""})
    (folder / "answers.txt").write_text(LETTER, encoding="utf-8")
    (folder / "answers.pdf").write_bytes(b"%PDF-1.4 \xff")
    grade_lab(Course.find(root), LAB, jobs=1)
    with command_serving(root, home, "mark", LAB, "--as", "first") as (address, token):
        yield root, address, token


def compare(page, student):
    page.get_by_role("button", name="compare").click()
    press(page)
    find(page, student)


def drawn(images):
    """The address of each image, which has to be one that the browser could draw."""
    return images.evaluate_all("all => Promise.all(all.map((i) => i.decode().then(() => i.src)))")


def test_undoing_a_change_of_items_gives_back_the_very_marks(page, root):
    compare(page, "bo")
    press(page, "a", "2", "+", "Enter")
    find(page, "ada")
    press(page, "e", "2")
    expect(page.locator("dialog")).to_contain_text("add up to 5, but the question is out of 4")
    press(page, "Enter")
    press(page, "Enter")
    expect(page.locator("#items")).to_contain_text("add up to 5")
    assert mark(root, "cy") == 4
    press(page, "u")
    assert (mark(root, "bo"), mark(root, "cy")) == (3.5, 3.5)
    expect(page.locator("#items")).not_to_contain_text("add up to")


def test_an_unsaved_mark_is_counted_by_the_items_of_today(page, root):
    compare(page, "ada")
    press(page, "1", "+")
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("main:visible")).to_be_visible()
    compare(other, "di")
    press(other, "e", "2", "Enter")
    press(other, "Enter")
    page.reload()
    expect(page.locator("main:visible")).to_be_visible()
    compare(page, "ada")
    expect(page.locator("#notices")).to_contain_text("your 1.5 was counted again")
    press(page, "Enter")
    reasons = standings(root)["ada"].marks["1_convert", "compare"].reasons
    assert reasons == (("You said where each scale starts.", 2), ("Adjusted by the marker", 0.5))
    press(other, "u")
    assert mark(root, "ada") == 1.5


def test_the_marker_and_the_feedback_show_what_the_student_saw(page, root):
    def check(answer):
        expect(answer.locator("strong")).to_have_text("Both")
        expect(answer).to_contain_text("__init__ or __init__ says 7*8 = 56 and 7*7")
        expect(answer.locator("td")).to_have_text(["-40", "-40"])
        expect(answer.locator("math mfrac")).to_have_text("95")
        expect(answer.locator("pre")).to_contain_text("def fahrenheit(c)")
        expect(answer.locator("[href]")).to_have_count(0)
        assert drawn(answer.locator("img")) == [f"data:image/png;base64,{picture('green')}"]

    compare(page, "jo")
    check(page.locator("#answer"))
    press(page, "v")
    expect(page.locator("#answer")).to_contain_text("**Both**")
    with page.context.new_page() as feedback:
        feedback.goto((root / "feedback" / "jo" / LAB / "index.html").as_uri())
        check(feedback.locator(".answer").last)


@pytest.mark.full
def test_answers_are_identical_only_if_their_pictures_are(page, root):
    compare(page, "gil")
    press(page, "3", "Enter")
    assert [mark(root, student) for student in ("gil", "hal", "ida")] == [2, None, 2]


@pytest.mark.full
def test_a_comment_arrives_as_typed_beside_what_was_missing(page, root):
    comment = "__init__ sets 7*8 = 56 and 7*7, in <b>$1 or $2"
    compare(page, "007")
    press(page, "a", "2", "c", *comment, "Shift+Enter", *"# 1. \\n", "Enter")
    path = root / "feedback" / "007" / LAB / "index.html"
    for _ in range(PATIENCE * 10):
        if "7*8" not in path.read_text("utf-8"):
            page.wait_for_timeout(100)
    with page.context.new_page() as feedback:
        feedback.goto(path.as_uri())
        assert feedback.locator(".comment p").inner_text() == comment + "\n# 1. \\n"
        expect(feedback.locator(".missed li")).to_have_text(["0 / 1 ✗ You compared the degrees."])


def test_an_acceptance_has_its_own_key_and_is_undone_before_any_mark(page, root):
    compare(page, "di")
    press(page, "a", "Enter", "[", "[")
    find(page, "flo")
    press(page, "a", "Enter")
    assert standings(root)["flo"].attention
    for undoing in (["u"], ["/", *"flo", "Enter", "p", "Enter"]):
        press(page, "p", "Enter")
        assert standings(root)["flo"].final
        for key in undoing:
            press(page, key)
        expect(page.locator("#causes")).to_contain_text("Needs attention: 1_convert.ipynb")
        flo = standings(root)["flo"]
        assert flo.attention and flo.marks["1_convert", "boiling"].score is None
    assert mark(root, "di") == 4


def test_an_answer_in_a_document_is_read_and_marked_which_ends_the_hold(page, root):
    press(page, "[")
    find(page, "kim")
    expect(page.locator("#texts")).to_contain_text(LETTER)
    with page.expect_download() as download:
        page.locator("#texts .document", has_text="answers.pdf").get_by_role("button").click()
    assert download.value.path().read_bytes() == b"%PDF-1.4 \xff"
    press(page, "o")
    expect(page.locator("#elsewhere")).to_contain_text(LETTER)
    press(page, "3", "Enter")
    expect(page.locator("#causes")).to_contain_text("needs no attention")
    assert (mark(root, "kim"), standings(root)["kim"].attention) == (2, ())
    press(page, "u")
    assert standings(root)["kim"].attention


def test_an_override_of_code_that_changed_is_in_a_queue_and_t_goes_there_and_back(page, root):
    compare(page, "bo")
    for back in ("t", "Escape"):
        press(page, "t", back)
        expect(page.locator("#student")).to_have_text("bo")
        expect(page.locator("#answer")).to_be_visible()
    press(page, "t")
    press(page, "o", "1", "Tab", *"Close", "Enter")
    hand_in(root, "bo", SOLVED | {"fahrenheit": WRONG + " + 0", "compare": "I do not know."})
    grade_lab(Course.find(root), LAB, "bo", jobs=1)
    press(page, "t")
    page.get_by_role("button", name="Needs attention").click()
    press(page)
    expect(page.locator("#owner")).to_have_text("bo")
    expect(page.locator("#causes")).to_contain_text("“Water boils” was given 1 by hand")
    press(page, "o", "Enter")
    expect(page.locator("#causes")).to_contain_text("needs no attention")
    assert not standings(root)["bo"].marks["1_convert", "boiling"].waiting
    press(page, "h")
    expect(page.locator("dialog")).to_contain_text("0 from the grader → 1 “Close”")
