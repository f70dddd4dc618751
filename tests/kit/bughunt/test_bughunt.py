"""Lesson 7's bug hunts."""

import pytest
from IPython.core.error import UsageError

from cardkit.bughunt import hunt_bugs, runner
from cardkit.bughunt.suspects import SUSPECTS


def hunt(tests, name="Purse"):
    return hunt_bugs(name, tests, {"pytest": pytest})


def test_a_weak_test_catches_only_its_own_bug():
    report = hunt("def test_all():\n    purse = Purse(3)\n    purse.spend(3)")
    assert report.startswith("✗ You caught 1 of 6")
    assert "bug 2 caught by test_all" in report
    assert "bug 4 escaped. Look at the coins after an error." in report


@pytest.mark.parametrize(
    "tests",
    [
        "def test_no():\n    assert False",
        "def test_no():\n    Purse(1).spend(2)",
        "def test_no():\n    with pytest.raises(ValueError):\n        Purse(1).spend(1)",
    ],
)
def test_tests_that_fail_on_the_right_class_catch_nothing(tests):
    report = hunt(tests)
    assert (
        report.startswith("✗ Your tests fail on a Purse that is right") and "caught" not in report
    )


@pytest.mark.full(but=3)
@pytest.mark.parametrize(
    ("tests", "said"),
    [
        ("def test_it(:\n    pass", "line 2:  def test_it(:"),
        ("def test_it():\npass", "IndentationError"),
        ("def test_it():\n    Purs(1)", "'Purs' is not defined\n    line 3:  Purs(1)"),
        ("def test_it():\n    Purse(1).spnd(1)", "no attribute 'spnd'"),
        ("def test_it():\n    Purse()", "missing 1 required"),
        ("def test_it(purse):\n    pass", "parameter purse, but there is no fixture"),
        ("@pytest.fixtur\ndef purse(): pass", "no attribute 'fixtur'"),
        ("1 / 0", "line 2:  1 / 0"),
        ("import pytst", "No module named 'pytst'"),
    ],
)
def test_a_typo_is_shown_at_its_line_without_blaming_the_rules(tests, said):
    report = hunt(tests)
    assert report.startswith("✗ There is an error in this cell") and said in report
    assert len(report.splitlines()) <= 3


@pytest.mark.parametrize("tests", ["", "def test_later():\n    pytest.skip()"])
def test_no_test_is_not_started(tests):
    assert "not started" in hunt(tests)


@pytest.mark.full
@pytest.mark.parametrize("name", SUSPECTS)
def test_making_an_object_catches_no_bug(name):
    arguments = "" if name == "Train" else "1"
    assert "caught 0 of" in hunt(f"def test_made():\n    {name}({arguments})", name)


def test_an_endless_test_fails_and_the_next_still_runs(monkeypatch):
    monkeypatch.setattr(runner, "SECONDS_PER_TEST", 0.3)
    result = runner.run_tests("def test_a():\n    while True: pass\ndef test_b(): pass", {})
    assert (result.failed, result.passed) == (["test_a"], ["test_b"])


def test_a_failure_is_explained_at_the_line_of_the_cell():
    result = runner.run_tests("def test_it():\n    assert coins == 4", {"coins": 3, "test_x": id})
    assert (result.failed, result.passed) == (["test_it"], [])
    assert "test_cell.py:3" in result.report and "assert 3 == 4" in result.report


def test_an_unknown_hunt_lists_the_known():
    with pytest.raises(UsageError, match="Purse, Train, PigTurn"):
        hunt("", "Wallet")
