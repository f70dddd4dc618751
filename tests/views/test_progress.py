"""The report's grid of steps, who may need help, and the rubric items that were missed."""

from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from cardkit.checking.failures import Failure
from cardlab.course import Course
from cardlab.model import Hold, Lateness, Mark, NotebookResult, Result, Slip, Standing, Verdict
from cardlab.publishing.report import write_report
from cardlab.views import progress, statistics
from cardlab.views.report import render
from courses import LAB, ROOT, real_lab
from marked import Marker, graded  # noqa: F401

LAB1 = "lab1_cards"


def student(name, *notebooks):
    """For each notebook of lab 1, a sign for each step; its other tests fare as the last does.

    + passed, ~ fixed, x failed, o not begun; "" for a notebook that was not handed in.
    """
    lab, results, marks = real_lab(LAB1), [], {}
    for master, signs in zip(lab.masters, notebooks, strict=True):
        tests = master.having("test")
        own = dict(zip((c.name for c in tests), signs.ljust(len(tests), signs[-1:] or "?")))  # noqa: B905
        verdicts = tuple(
            Verdict(c.name, 0, Failure(c.title, (("hint", "Look."),), own[c.name] == "x"))
            if own[c.name] in "xo"
            else Verdict(c.name, c.points)
            for c in tests
            if signs
        )
        fixed = tuple(name for name, sign in own.items() if sign == "~")
        results.append(
            NotebookResult(
                master.name,
                {cell.name: signs.strip("o") for cell in master.having("answer")},
                verdicts,
                problem="" if signs else "It is missing.",
                slips=(Slip(None, "", "", fixed),) if fixed else (),
            )
        )
        marks |= {(master.name, v.name): Mark(v.score) for v in verdicts}
    return Standing(name, name, Result(name, "", tuple(results)), marks, 100, Lateness(), (), 0)


def draft(standing):
    return replace(standing, attention=("a draft",), holds=(Hold("draft", "", "", "a draft"),))


@pytest.mark.parametrize(
    ("notebooks", "why"),
    [
        (["+", "+", "o", "o"], "never began 9 of 18 steps, in 3_hand, 4_deal_hands; 51 of"),
        (["~", "+", "+", "+"], "Card ran only after the grader fixed it"),
        (["+", "+", "", ""], "has no graded work for 9 of 18 steps"),
        (["+", "+", "x", "+"], "Hand passes none of its steps"),
        (["+x", "+x", "+x", "+x"], "2 of the tests' 90 points"),
        (["+~+", "+x+", "+", "++++o"], None),
        (["", "", "", ""], None),
    ],
)
def test_who_may_need_help_with_or_without_a_final_hand_in(notebooks, why):
    one = student("sample", *notebooks)
    found = [said for _, said in statistics.struggling(real_lab(LAB1), [one, draft(one)])]
    assert [why in said for said in found] == ([True, True] if why else [])


def test_a_markers_score_and_a_changed_hand_in_show_in_the_grid():
    steps, one = progress.steps(real_lab(LAB1)), student("sample", "+~xo", "x", "o", "")
    assert progress.states(steps, one)[:5] == ["passed", "fixed", "failed", "idle", "failed"]
    marks = one.marks | {("1_card", "card_step_3"): Mark(0.5, by_hand=True)}
    assert progress.states(steps, replace(one, marks=marks))[2] == "passed"
    assert progress.states(steps, replace(one, stale=True)) == ["unread"] * 18


def test_the_rubric_items_missed_most(graded):  # noqa: F811
    marker = Marker(graded)
    marker.save(marker.look("ada"), 1, 2, 3)
    marker.save(marker.look("di"), 1, half=[3])
    marker.save(marker.look("007"), 1, 2)
    page = BeautifulSoup(write_report(Course.find(graded), LAB).read_bytes(), "html.parser")
    assert [" ".join(item.get_text().split()) for item in page.select("#rubric li")] == [
        "2 of 3 They meet at -40. compare, worth 2: who 007 · di",
        "1 of 3 A degree is 9/5 as large. compare, worth 1: who di",
    ]


@pytest.mark.full
def test_a_grid_of_300_fits_the_screen_and_sorts_by_a_step(browser):
    kinds = [["+"] * 4, ["+", "++x+", "+", "+"], ["+", "+", "o", ""]]
    many = [draft(student(f"sample {n}", *kinds[n % 3])) for n in range(300)]
    many[4] = replace(many[4], section="Lab B")
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.set_content(render(Course.find(ROOT), real_lab(LAB1), many, {"x": "Sample Absent"}))
        grid = page.locator("#steps")
        first = grid.locator("tbody tr:visible").first
        assert grid.bounding_box()["height"] <= 720
        assert grid.locator(".scroll").evaluate("box => box.scrollWidth == box.clientWidth")
        assert first.inner_text().split()[:4] == ["sample", "101", "draft", "9"]
        grid.locator(".step").nth(6).click()
        assert "Step 3: A deck is shown" in grid.locator(".pointed").inner_text()
        assert "100 failed" in grid.locator(".pointed").inner_text()
        assert first.locator(".failed").count() == 1
        grid.get_by_role("searchbox").fill("lab b")
        assert grid.locator("output").inner_text() == "1 of 301"
        grid.get_by_role("searchbox").fill("absent")
        assert "handed in nothing" in first.inner_text()
