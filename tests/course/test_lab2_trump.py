"""What is particular to lab 2: the sample spaces, the endless loop, and the tools of its checks."""

import random
import runpy
import shutil
import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit.labs import trump
from cardkit.sampling import SampleSpaceWithoutReplacement, SampleSpaceWithReplacement
from courses import ROOT

MODULE = ROOT / "solutions/lab2_trump/trump.py"
RELEASE = ROOT / "release/lab2_trump"
ranks = st.lists(st.integers(1, 13), max_size=30)


@pytest.fixture(scope="module")
def game():
    return SimpleNamespace(**runpy.run_path(str(MODULE)))


@pytest.fixture(autouse=True)
def seeded():
    state = random.getstate()
    random.seed(2)
    yield
    random.setstate(state)


def fresh_table(game):
    deck = game.CardDeck()
    deck.shuffle()
    return [game.Player() for _ in range(4)], deck


def test_a_die_keeps_its_faces_and_rolls_each_about_equally():
    faces = [1, 2, 3, 4, 5, 6]
    die = SampleSpaceWithReplacement(faces)
    counts = Counter(die.next() for _ in range(6000))
    assert len(die) == 6
    assert sorted(counts) == faces == [1, 2, 3, 4, 5, 6]
    assert all(850 < count < 1150 for count in counts.values())


def test_an_urn_gives_each_ball_once_and_leaves_the_callers_list_alone():
    balls = ["red"] * 3 + ["blue"] * 2
    urn = SampleSpaceWithoutReplacement(balls)
    assert Counter(urn.next() for _ in range(5)) == {"red": 3, "blue": 2}
    assert (len(urn), len(balls)) == (0, 5)
    with pytest.raises(IndexError, match="empty"):
        urn.next()
    assert {SampleSpaceWithoutReplacement("abc").next() for _ in range(100)} == set("abc")


def test_nobody_wins_six_percent_of_four_player_games(game):
    games = 20_000
    lost = sum(not game.play_game(*fresh_table(game)) for _ in range(games))
    assert lost / games == pytest.approx(0.06, abs=0.005)


def test_the_handouts_design_hangs_just_when_the_mended_game_has_no_winner(game):
    cells = nbformat.read(RELEASE / "4_game.ipynb", 4).cells
    names = {}
    exec(next(cell.source for cell in cells if cell.id == "as_designed"), names)

    class Impatient(game.Player):
        asked = 0

        def points(self):
            self.asked += 1
            if self.asked > 100:
                raise TimeoutError
            return super().points()

    outcomes = Counter()
    for _ in range(500):
        players, deck = fresh_table(game)
        order = [deck.next().rank for _ in range(52)]
        winners = game.play_game(players, trump.stacked(game.CardDeck, game.Card, order))
        try:
            deck = trump.stacked(game.CardDeck, game.Card, order)
            names["game_as_designed"]([Impatient() for _ in range(4)], deck)
            outcomes["ends", bool(winners)] += 1
        except TimeoutError:
            outcomes["hangs", bool(winners)] += 1
    assert set(outcomes) == {("ends", True), ("hangs", False)}


@given(hands=st.lists(st.lists(st.integers(1, 13), max_size=3), max_size=6), top=ranks)
def test_any_game_ends_for_a_reason_and_loses_no_card(game, hands, top):
    players = [trump.holding(game.Player, game.Card, hand) for hand in hands]
    deck = trump.stacked(game.CardDeck, game.Card, top)
    winners = game.play_game(players, deck)
    assert winners == [player for player in players if 18 <= player.points() <= 21]
    assert winners or deck.is_empty() or all(player.points() > 21 for player in players)
    for player in players:
        player.return_all(deck)
    assert Counter(deck.next().rank for _ in range(len(deck))) == Counter(sum(hands, top))


def test_the_module_plays_the_scenario():
    run = subprocess.run([sys.executable, MODULE], capture_output=True, text=True, check=True)
    winners = run.stdout.count("points!")
    assert run.stdout.startswith(f"Winners: {winners} of 4 players\n")


@pytest.mark.parametrize(
    "trial",
    [
        "CardDeck.initialize()",
        "deck = CardDeck()\nwhile deck:\n    pass",
        "def main():\n    CardDeck()\nif True:\n    main()",
    ],
)
def test_restart_gives_a_class_that_nobody_has_initialised(trial):
    source = f"""
class CardDeck:
    batch = None
    def __init__(self):
        self.initialize()
    @classmethod
    def initialize(cls):
        cls.batch = SUITS
{trial}
SUITS = ["defined after the trial"]
"""
    used = type("CardDeck", (), {"batch": ["old"]})
    t = SimpleNamespace(names={"CardDeck": used, "SUITS": []}, source=lambda name: source)
    trump.restart(t, "CardDeck")
    assert t.names["CardDeck"].batch is None
    t.names["SUITS"] = "a check's own variable"
    assert t.names["CardDeck"]().batch == ["defined after the trial"]
    assert used.batch == ["old"]


@pytest.mark.full
def test_the_diagram_is_drawn_in_both_themes_without_a_network(jupyterlab, tmp_path):
    shutil.copytree(RELEASE, tmp_path / "lab")
    lab = jupyterlab(tmp_path)
    lab.open("lab/1_design_and_card.ipynb")
    for theme in ("dark", "light"):
        lab.theme(theme)
        image = lab.cell("analysis").locator("img")
        lab.page.wait_for_function("img => img.naturalWidth > 0", arg=image.element_handle())
        assert image.bounding_box()["width"] > 600
    assert lab.outside_requests == []
