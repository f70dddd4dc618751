"""`cardlab points`."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlab.authoring.masters import compile_lab
from cardlab.authoring.points import points_of, scaled
from cardlab.course import Course
from cardlab.files import contents
from cardlab.gradebook.questions import questions
from courses import LAB, ROOT, edit, hand_in, mark_by_hand, real_lab, solution, standings


def now(lab=LAB):
    return {cell: worth for (_, cell), worth in points_of(compile_lab(Course.find(), lab)).items()}


@given(st.lists(st.integers(0, 20), min_size=1, max_size=30).filter(any), st.integers(1000, 50000))
def test_scaled_points_keep_their_proportions_and_add_up(halves, cents):
    old = {("a", str(place)): half / 2 for place, half in enumerate(halves)}
    new = scaled(old, cents / 100)
    assert round(sum(new.values()) * 100) == cents
    for place, worth in old.items():
        assert abs(new[place] - worth * cents / 100 / sum(old.values())) < 0.01
        assert bool(new[place]) == bool(worth)


def test_the_table_goes_out_and_comes_back_as_a_spreadsheet_saves_it(tiny, cardlab):
    assert "weather: 10 points" in cardlab("points").output
    cardlab("points", LAB, "-o", "points.csv")
    text = Path("points.csv").read_text("utf-8-sig")
    assert "1_convert,boiling,hidden,3,Water boils" in text
    text = text.replace(",", ";").replace("hidden;3", "hidden;4,5").upper()
    Path("points.csv").write_text(f"My points\n\n{text}\n;;Total;11,5", "utf-16")
    assert "now has 11.5 points" in cardlab("points", LAB, "--from", "points.csv").output
    assert now() == {"freezing": 1, "boiling": 4.5, "why": 2, "hottest": 4}


def test_every_bad_row_is_named_and_nothing_changes(tiny, cardlab):
    before = contents(tiny / "source")
    Path("p.csv").write_text("Cell,Points\nwhy,5\nboiling,-1\nboilng,1\nwhy,4\nhottest,\n")
    result = cardlab("points", LAB, "--from", "p.csv")
    assert result.exit_code == 1
    assert [line[:6] for line in result.output.split("\n")[:4]] == [f"Line {n}" for n in "3456"]
    for total in ("0", "-5", "nan", "1.234", "0.02"):
        assert cardlab("points", LAB, "--total", total).exit_code == 1
    assert contents(tiny / "source") == before


def test_a_total_scales_a_questions_heading_and_guide_and_names_other_text(tiny, cardlab):
    guide = "Half a point if vague.\n\n| Points | For |\n|--|--|\n| 1.5 | Zeros |\n| 0.5 | Clear |"

    def change(cells):
        cells[-2]["source"] = "## Why 32? (2 points)"
        cells[-1]["source"] = solution(f"So.\n\n**Marking guide** {guide}")

    edit(tiny / "source" / LAB / "1_convert.ipynb", change)
    output = cardlab("points", LAB, "--total", 25).output
    assert "Half a point if vague" in output and "Why 32" not in output
    why = questions(compile_lab(Course.find(), LAB))["why"]
    assert (why.asked, [item.points for item in why.items]) == (
        "## Why 32? (5 points)",
        [3.75, 1.25],
    )


@pytest.mark.full
def test_marks_given_by_hand_stop_a_change_unless_it_is_forced(tiny, cardlab):
    hand_in(tiny, "ada")
    cardlab("grade", LAB)
    mark_by_hand(tiny, "ada", "why", 2)
    assert "1 mark given by hand" in cardlab("points", LAB, "--total", 50).output
    assert sum(now().values()) == 10
    cardlab("points", LAB, "--total", 50, "--force")
    cardlab("grade", LAB)
    ada = standings(tiny)["ada"]
    assert (ada.maximum, ada.waiting, ada.result.score) == (50, 1, 40)


@pytest.mark.full
@pytest.mark.parametrize("name", Course.find(ROOT).labs)
def test_scaling_our_labs_scales_their_guides_and_headings(course, cardlab, name):
    assert cardlab("points", name, "--total", 33).exit_code == 0
    lab, old = compile_lab(Course.find(), name), questions(real_lab(name))
    assert round(lab.points, 6) == 33
    for new in (question for question in questions(lab).values() if not question.is_test):
        assert round(sum(item.points for item in new.items), 6) == new.maximum
        assert len(new.items) == len(old[new.id].items)
        heading = f"({old[new.id].maximum:g} points)"
        assert new.asked == old[new.id].asked.replace(heading, f"({new.maximum:g} points)")
