"""`cardlab interview`, on a lab of an instructor's own."""

import csv

import pytest

from cardlab import files
from courses import LAB, hand_in, standings
from keys import Replay, read_page
from shop import ANSWERS, RIGHT, fix_secret


def text_of(root, name):
    return (root / "talks" / f"{name}.html").read_text(encoding="utf-8")


def claims_checked(page, source):
    code, asked = read_page(page)
    names = {"__name__": "student"}
    exec(source, names)
    return sum(Replay(names).check(code, *question) for question in asked)


@pytest.mark.parametrize("student", ["right", "partly", "colon"])
def test_the_keys_are_what_the_printed_code_does(graded_shop, student):
    page = graded_shop / "talks/keys" / f"{student}.html"
    assert len(read_page(page)[1]) == 4
    assert claims_checked(page, RIGHT) >= 3


def test_a_sheet_has_the_students_own_code_and_no_key(graded_shop):
    sheet = text_of(graded_shop, "partly")
    assert "if price &gt; Till.DEAR:" in sheet
    assert 'class="key"' not in sheet
    assert "The lines run" not in sheet + text_of(graded_shop, "print/sheets")
    assert "&lt;b&gt;nothing" in sheet


def test_no_page_has_the_solution_a_hidden_test_or_a_comment(graded_shop):
    pages = b"".join(files.contents(graded_shop / "talks").values())
    for secret in (b"only_in_the_solution", b"4711", b"A large sale", b"explains it all"):
        assert secret not in pages


def test_a_sheet_says_what_was_fixed_and_what_could_not_run(graded_shop):
    assert "you wrote <code>for price in prices</code>" in text_of(graded_shop, "colon")
    assert "no function or method to ask about" in text_of(graded_shop, "blank")


def test_a_run_that_draws_a_random_number_is_not_asked_about(graded_shop):
    _, asked = read_page(graded_shop / "talks/keys/shuffler.html")
    assert asked
    assert not any("returns `" in key and "None" not in key for _, _, key in asked)


def test_sheets_are_the_same_each_time_and_new_for_a_second_attempt(shop, cardlab):
    first = files.contents(shop / "talks")
    assert {f"{student}.html" for student in ANSWERS} < first.keys()
    (shop / "talks/notes.txt").write_text("mine")
    assert "Wrote 5 sheets" in cardlab("interview", "shop", "-o", "talks", "--jobs", 2).output
    assert files.contents(shop / "talks") == first | {"notes.txt": b"mine"}
    cardlab("interview", "shop", "-o", "talks", "--student", "right", "--attempt", 2)
    second = files.contents(shop / "talks")
    assert {name for name in first if first[name] != second[name]} == {
        "right.html",
        "keys/right.html",
    }


def test_a_marker_enters_the_result_and_it_counts(shop, cardlab):
    before = standings(shop, "shop")["right"]
    assert (before.earned, before.maximum, before.final) == (5, 11, False)
    cardlab("marks", "export", "shop", "-o", "marks.csv")
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {(row["student"], row["question"]) for row in rows} == {
        (s, "interview") for s in ANSWERS
    }
    assert "[1.5] Question 4" in rows[0]["guide"]
    key = next(row["key"] for row in rows if row["student"] == "right")
    (shop / "marks.csv").write_text(f"key,score,comment\n{key},4.5,\n")
    assert "Imported 1 mark" in cardlab("marks", "import", "shop", "marks.csv").output
    after = standings(shop, "shop")
    assert (after["right"].total, after["right"].final, after["colon"].final) == (9.5, True, False)


def test_an_interview_awaits_its_mark_even_if_the_notebook_is_lost(shop, cardlab):
    (shop / "submitted/right/shop/till.ipynb").write_text("{")
    cardlab("grade", "shop", "--student", "right")
    cardlab("accept", "shop", "--student", "right")
    now = standings(shop, "shop")["right"]
    assert (now.attention, now.waiting) == ((), 1)
    assert "Wrote 5 unmarked answers" in cardlab("marks", "export", "shop", "-o", "m.csv").output
    assert "shop: 5 points" in cardlab("points", "shop").output


def test_a_changed_hand_in_loses_its_sheet_until_it_is_graded(shop, cardlab):
    for student in ("right", "partly", "colon", "shuffler"):
        (shop / "submitted" / student / "shop/notes.txt").write_text("new")
    assert (
        "run `cardlab grade shop` first: colon,"
        in cardlab("interview", "shop", "-o", "talks").output
    )
    assert [path.name for path in (shop / "talks").glob("*.html")] == ["blank.html"]


@pytest.mark.parametrize(
    "words, message",
    [
        (["-o", "submitted"], "submitted is in use"),
        (["-o", "course.toml"], "course.toml is in use"),
        (["-o", "release/talks"], "Students receive what is in release/"),
        (["-o", "new", "--student", "nobody"], "There is no submitted/nobody/shop/"),
    ],
)
def test_bad_input_is_refused(shop, cardlab, words, message):
    result = cardlab("interview", "shop", *words)
    assert (result.exit_code, message in result.output) == (1, True)


def test_with_only_hidden_tests_the_calls_are_made_up(tiny, cardlab):
    warmest = (
        "def warmest(readings):\n    best = readings[0]\n    for reading in readings:\n"
        "        if reading > best:\n            best = reading\n    return fahrenheit(best)"
    )
    convert = "def fahrenheit(celsius):\n    return celsius * 9 / 5 + 32"
    hand_in(tiny, "ann", {"fahrenheit": convert, "warmest": warmest})
    assert "run `cardlab grade weather` first" in cardlab("interview", LAB, "-o", "talks").output
    cardlab("grade", LAB)
    fix_secret(tiny)
    assert "set interview_points" in cardlab("interview", LAB, "-o", "talks").output
    assert "[5, 20, 10]" not in text_of(tiny, "keys/ann")
    assert claims_checked(tiny / "talks/keys/ann.html", f"{convert}\n{warmest}") >= 2
