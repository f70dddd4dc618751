"""Lab 5: what a mistake costs, shrinking, the table, and the saved program."""

import json
import re
import subprocess
import sys

import pytest

import cardkit
from cardkit.checking.failures import CheckFailed
from cardlab.audit.specimens import read_specimens
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from courses import ROOT, real_lab
from desk import cells_of, desk, worked  # noqa: F401

LAB = "lab5_eights"
SOURCE = ROOT / "source" / LAB
STYLES = sorted((ROOT / "autograder/specimens" / LAB / "right").glob("*.py"), reverse=True)
STUB = 'def house_game(names, cards, rules):\n    """To do."""\n    return new_game(names, cards)'


def scores(hand_ins):
    """Each hand-in's points, by notebook."""
    lab = real_lab(LAB)
    files = [(name, from_files(filled_in(lab, solution(lab) | own))) for name, own in hand_ins]
    with Grader.of(Course.find(ROOT), lab) as grader:
        results = grader.grade_all(files)
        return {r.student: {n.name: n.score for n in r.notebooks} for r in results}


@pytest.mark.full
def test_a_mistake_in_the_plain_game_costs_nothing_in_later_notebooks():
    mistakes = read_specimens(ROOT, real_lab(LAB)).mistakes
    # With these, the turn does not move on as it should, or there is no deal to play with.
    basic = {"backwards", "shuffled", "suit_and_rank"}
    plain = [(n, {m.cell: m.source}) for n, m in mistakes.items() if m.cell == "new_game"]
    got = scores(hand_in for hand_in in plain if hand_in[0] not in basic)
    later = {name: [of[n] for n in ("3_tests", "4_play", "5_change")] for name, of in got.items()}
    assert {name: points for name, points in later.items() if points != [10, 5, 15]} == {}


@pytest.mark.full
def test_the_change_earns_nothing_unless_it_is_written():
    got = scores([("own", {"house_game": STUB}), ("ours", {"house_game": STUB, "new_game": ""})])
    assert [points["5_change"] for points in got.values()] == [0, 0]


def test_the_copies_of_the_hidden_game_are_alike():
    cells = [cells_of(path) for path in sorted(SOURCE.glob("*.ipynb"))]
    pattern = r"(?ms)^ *class _?Referee:(.*?== min\(sums.values\(\)\)\])"
    found = [m for one in cells for text in one.values() for m in re.findall(pattern, text)]
    assert len(found) == 3
    assert len({re.sub(r"\s", "", text) for text in found}) == 1


def test_only_the_last_notebook_tells_of_the_change():
    for path in (ROOT / "release" / LAB).rglob("*.*"):
        if path.suffix in (".py", ".ipynb") and path.stem != "5_change":
            assert not re.search(r'"(skip|reverse)\\?"|draw two', path.read_text("utf-8")), path


@pytest.mark.parametrize(
    ("old", "new", "most_moves"),
    [
        ("card.suit == self.suit", "card.suit == self.top.suit", 2),
        pytest.param('"A": 1', '"A": 11', 8, marks=pytest.mark.full),
    ],
)
def test_a_random_game_that_differs_is_shrunk(desk, old, new, most_moves):  # noqa: F811
    desk.open(LAB, "2_game")
    desk.run(worked(LAB, "new_game").replace(old, new))
    with pytest.raises(CheckFailed) as failed:
        exec(cells_of(SOURCE / "2_game.ipynb")["random_games"], desk.shell.user_ns)
    ran = dict(failed.value.failure.rows)["you ran"]
    assert "new_game(['Ann', 'Bo'], cards)" in ran
    assert 1 <= ran.count("game.act(") <= most_moves


def test_the_table_plays_a_whole_game_and_explains_a_broken_one(desk):  # noqa: F811
    desk.open(LAB, "5_change", solved=["2"])
    desk.run(worked(LAB, "house_game"))
    table = cardkit.labs.eights_table.Table(desk.shell.user_ns["house_game"], ["skip"])
    table.show()
    while table.moves:
        shown = [button.description for button in table.choices if not button.disabled]
        assert shown == table.game.options()
        table.choices[0].click()
    assert "The game is over" in table.status.value and not table.problem.value
    desk.run("Game.act = lambda self, move: None\nGame.current = 'Ann'")
    table.buttons["New game"].click()
    assert "still not your turn" in table.problem.value


def played(desk, first):  # noqa: F811
    """The screen of the saved program, on a Python with no packages, if every move is number 1."""
    said = desk.run("cardkit.save_program()")
    assert "is not in your program" not in said
    start = re.search(r"python (\S+)", said)[1]
    command = [sys.executable, "-S", "-E", "-X", "utf8", start]
    typed = f"{first}Ann\nAnn Bo\n" + "1\n" * 500
    options = {"input": typed, "capture_output": True, "encoding": "utf-8"}
    done = subprocess.run(command, cwd=desk.folder / "my_program", **options)
    assert done.stderr == ""
    return done.stdout


@pytest.mark.parametrize("change", ["not handed out", "not started", "written"])
def test_the_saved_program_plays_in_a_terminal(desk, change):  # noqa: F811
    desk.open(LAB, "4_play", solved=["2", "4", *"5" * (change == "written")])
    for path in desk.folder.glob("[1-4]*.ipynb"):  # as they were first handed out
        notebook = json.loads(path.read_bytes())
        notebook["metadata"]["cardlab"]["notebooks"].remove("5_change")
        path.write_text(json.dumps(notebook))
    if change == "not handed out":
        (desk.folder / "5_change.ipynb").unlink()
    screen = played(desk, "y\n" * 3 * (change == "written"))
    assert "The game is won by" in screen
    assert ("Play with skip?" in screen) == (change == "written")


@pytest.mark.full(but=1)
@pytest.mark.parametrize("style", STYLES, ids=lambda path: path.stem)
def test_any_design_becomes_a_program_even_if_the_change_redefines_it(desk, style):  # noqa: F811
    _, *parts = re.split(r"(?m)^# %% (\w+)\n", style.read_text("utf-8"))
    answers = dict(zip(parts[::2], parts[1::2], strict=True))
    desk.open(LAB, "5_change")
    homes = {"new_game": "2_game", "play_in_text": "4_play", "house_game": "5_change"}
    for answer, notebook in homes.items():
        desk.save(answer, answers[answer], notebook)
    desk.run(cells_of(desk.path)["setup"])
    assert desk.run(answers["house_game"], "house_game").count("✓") == 5
    assert re.search("(?i)won|win|well done", played(desk, "y\ny\ny\n"))


def test_a_method_in_another_class_is_not_blamed_for_a_missing_property(desk):  # noqa: F811
    desk.open(LAB, "4_play")
    desk.run("class Card:\n    def moves(self):\n        return []")
    said = desk.run(
        worked(LAB, "play_in_text").replace("[answer]", "[max(numbered)]"), "play_in_text"
    )
    assert "we wanted" in said and "@property" not in said


def test_the_saved_tests_run_on_the_changed_game(desk):  # noqa: F811
    desk.open(LAB, "5_change", solved=["2", "3"])
    desk.run(worked(LAB, "house_game"))
    assert "7 passed" in desk.run(cells_of(desk.path)["old_tests"])
    desk.run("HouseGame.hand = lambda self, name: []")
    assert "failed" in desk.run(cells_of(desk.path)["old_tests"])
