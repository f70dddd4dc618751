"""`cardkit.rehearse`, on saved notebooks."""

import pytest

import cardkit
from cardkit import mode
from cardkit.interview import rehearsal


@pytest.fixture
def rehearse(graded_shop, monkeypatch):
    """Gives the HTML that a student sees, in their own folder."""
    shown = []
    monkeypatch.setattr(rehearsal, "display", lambda data, raw: shown.append(data["text/html"]))

    def run(student, seed=None):
        shown.clear()
        monkeypatch.chdir(graded_shop / "submitted" / student / "shop")
        cardkit.rehearse(seed)
        return "".join(shown)

    return run


def test_it_asks_about_the_saved_code_with_each_key_folded(rehearse):
    page = rehearse("partly", "1")
    assert "if price &gt; Till.DEAR:" in page
    assert page.count("<details>") == 4
    assert "<b>nothing" not in page
    assert page == rehearse("partly", "1")
    assert len({rehearse("partly", seed) for seed in "1234"}) > 1


def test_it_is_calm_about_no_work_and_silent_under_a_grader(rehearse, capsys, monkeypatch):
    assert rehearse("blank") == ""
    assert capsys.readouterr().out.startswith("○ not started")
    monkeypatch.setattr(mode, "current", mode.NBGRADER)
    assert rehearse("right") == capsys.readouterr().out == ""
