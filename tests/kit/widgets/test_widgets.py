"""The widgets, clicked from Python: on the solutions, without them, and on faulty classes."""

import json
import random
import re
import runpy
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import recorder
from cardkit import sampling, widgets
from cardkit.pictures import charts, object_graph, object_layout
from cardkit.sampling import SampleSpaceWithReplacement
from cardkit.widgets import panel, sources, strategies, trump
from cardkit.widgets.blackjack_games import DECKS, LiveGame, RecordedGame
from cardkit.widgets.simulation import LiveTable, RecordedTable
from courses import ROOT

COURSE = ROOT
MARKUP = "<script>alert(1)</script>"
ON_CLASSES = [
    *("card_explorer", "deck_explorer", "deal_stepper", "trump_table"),
    *("blackjack_table", "dealer_odds", "strategy_race"),
]


class Shown:
    """A displayed widget, as its user meets it."""

    def __init__(self, widget, bundle):
        self.widget, self.bundle = widget, bundle

    def click(self, *labels):
        for label in labels:
            assert not self.widget.buttons[label].disabled, label
            self.widget.buttons[label].click()
        return self.text

    @property
    def html(self):
        return self.widget.canvas.value + self.widget.status.value + self.widget.problem.value

    @property
    def text(self):
        return charts.as_text(self.html)

    @property
    def problem(self):
        return charts.as_text(self.widget.problem.value)

    @property
    def enabled(self):
        return [label for label, button in self.widget.buttons.items() if not button.disabled]


@pytest.fixture(autouse=True)
def in_lessons(monkeypatch):
    monkeypatch.chdir(COURSE / "lessons")
    with recorder.seeded(1):
        yield


@pytest.fixture(params=["solutions", "handout"])
def folder(request, monkeypatch, tmp_path, in_lessons):
    if request.param == "handout":
        monkeypatch.chdir(tmp_path)
    return request.param


@pytest.fixture
def run(monkeypatch):
    made, bundles, show = [], [], panel.Panel.show
    monkeypatch.setattr(panel, "display", lambda bundle, raw: bundles.append(bundle))
    monkeypatch.setattr(panel.Panel, "show", lambda self: (made.append(self), show(self)))

    def call(name, *arguments, **keywords):
        assert getattr(widgets, name)(*arguments, **keywords) is None
        return Shown(made[-1], bundles[-1])

    return call


@pytest.fixture
def lab1():
    return recorder.solution("lab1_cards")


@pytest.fixture
def lab2():
    return recorder.solution("lab2_trump")


@pytest.fixture
def lab3():
    return recorder.solution("lab3_blackjack")


@pytest.mark.parametrize("name", ON_CLASSES)
def test_without_classes_a_widget_says_what_it_runs_on_and_has_a_still(run, folder, name):
    shown = run(name)
    still = shown.bundle["text/plain"]
    assert bool(re.search("recording|simple model", still)) == (folder == "handout")
    assert (sources.SOLUTIONS in still) == (folder == "solutions")
    assert "<img" in shown.bundle["text/html"] and "<svg" not in shown.bundle["text/html"]
    assert "✗" not in still and not shown.problem


def test_card_explorer_shows_cards_and_refusals(run, folder):
    shown = run("card_explorer")
    shown.widget.rank.value, shown.widget.suit.value = "10", "1"
    assert "[10 of diamonds]" in shown.text and "'10♢', 3 characters" in shown.text
    assert "ValueError: rank not valid: 15" in shown.click("Try rank 15")
    assert "ValueError: suit not valid: -1" in shown.click("Try suit -1")
    for typed in ("2.5", "K", MARKUP):
        shown.widget.rank.value = typed
        assert "rank not valid" in shown.text and "<script" not in shown.html


def test_card_explorer_knows_lab_2s_order_and_notices_a_missing_check(run, lab2):
    assert "Card('spade', 12)" in run("card_explorer", lab2.Card).text

    class Card:
        def __init__(self, rank, suit):
            self.rank, self.suit = rank, suit

    assert "no deck has such a card" in run("card_explorer", Card).click("Try rank 15")


def test_a_deck_is_dealt_until_it_refuses(run, folder):
    shown = run("deck_explorer")
    assert "returned the 2 of clubs" in shown.click("Deal a card")
    cards = re.findall(r"\[(.*?)\]", shown.text)
    shuffled = re.findall(r"\[(.*?)\]", shown.click("Shuffle"))
    assert shuffled != cards and sorted(shuffled) == sorted(cards) and len(set(cards)) == 52
    assert f"returned the {shuffled[0]}" in shown.click("Deal a card")
    assert "IndexError: deck is empty" in shown.click(*["Deal 13"] * 4)


def test_the_other_labs_decks_deal_too(run, lab2, lab3):
    assert "next() returned the ace of hearts" in run("deck_explorer", lab2.CardDeck).click(
        "Deal a card"
    )
    assert "len(deck) is 39" in run("deck_explorer", lab3.CardDeck).click("Deal 13")


def dealt_ranks(shown):
    letters = {"jack": "J", "queen": "Q", "king": "K", "ace": "A"}
    hands = [re.findall(r"\[(\w+) of", line) for line in shown.text.splitlines()]
    return [" ".join(letters.get(rank, rank) for rank in hand) for hand in hands if len(hand) == 5]


PUBLISHED = ["4 K 8 10 5", "7 6 Q 9 5", "5 K A 4 K", "3 9 7 10 2", "J 3 J J 5", "J 2 6 9 6"]


def test_the_published_deal_is_replayed(run, folder):
    shown = run("deal_stepper")
    assert "Player 2 is next" in shown.click("Published deal", "Deal a card")
    assert "22 cards remain" in shown.click("Deal a round", "Deal all")
    assert dealt_ranks(shown) == PUBLISHED


def test_the_published_deal_works_on_a_deck_whose_top_is_its_end(run, lab1):
    class Deck:
        def __init__(self):
            self.pile = [lab1.Card(rank, suit) for suit in range(4) for rank in range(2, 15)][::-1]

        def shuffle(self):
            random.shuffle(self.pile)

        def deal_card(self):
            return self.pile.pop()

        def __len__(self):
            return len(self.pile)

    shown = run("deal_stepper", Deck, lab1.Hand, published=True)
    shown.click("Deal all")
    assert dealt_ranks(shown) == PUBLISHED


def test_one_to_ten_players_are_dealt(run, folder):
    shown = run("deal_stepper")
    for players in range(1, 11):
        shown.widget.players.value = players
        assert f"{52 - 5 * players} cards remain" in shown.click("Deal all")
        assert len(dealt_ranks(shown)) == players


def test_the_heat_map_tells_the_naive_swap_from_a_fair_shuffle(run, lab1):
    text = run("shuffle_bias").click("Shuffle 10,000 times")
    assert re.search(r"Naive swap Biased.*Fisher-Yates No bias", text, re.DOTALL)
    assert "No bias found" in run("shuffle_bias", lab1.Deck).bundle["text/plain"]
    assert "Biased" in run("shuffle_bias", sorted).click("Shuffle 100 times")
    losing = run("shuffle_bias", lambda items: items[1:])
    assert "lost, added or repeated a card" in losing.click("Shuffle 100 times")


def test_the_die_counts_every_roll_and_the_urn_runs_out(run):
    die = run("die")
    counts = re.findall(r"\d: (\d+)", die.click("Roll", "Roll 10", "Roll 1,000"))
    assert len(counts) == 6 and sum(map(int, counts)) == 1011
    urn = run("urn")
    assert "red: 3, blue: 2" in urn.click("Draw a ball", "Draw the rest")
    assert "holds: nothing" in urn.text and "IndexError" in urn.click("Draw a ball")
    assert "holds: red, red, red, blue, blue" in urn.click("Refill")
    magic = run("urn", [MARKUP], space=SampleSpaceWithReplacement)
    assert "len(space) is 1" in magic.click("Draw a ball", "Draw a ball")
    assert "<script" not in magic.html + magic.bundle["text/html"]


def test_the_trump_table_goes_round_by_round(run, folder):
    shown = run("trump_table", ranks=trump.ALL_BUST)
    assert re.findall(r"(\d+) points(?! wins)", shown.click("Next round")) == ["10", "10", "9", "9"]
    assert "nobody won" in shown.click("Play to the end") and "Round 3" in shown.text
    for _ in range(20):
        text = shown.click("New game", "Play to the end")
        for points, star in re.findall(r"(\d+) points\n(★?)", text):
            assert bool(star) == (18 <= int(points) <= 21)


def test_an_endless_game_shows_its_rounds_and_then_its_line(run, lab2):
    def play_game(players, deck):
        while not deck.is_empty():
            for player in [player for player in players if player.points() < 21]:
                player.take(deck.next())

    shown = run("trump_table", lab2.CardDeck, lab2.Player, play_game, ranks=trump.ALL_BUST)
    assert not shown.problem
    assert "Round 3" in shown.click("Play to the end")
    assert "endless loop" in shown.problem and "play_game" in shown.problem


def test_a_round_of_blackjack_with_a_split_and_a_double(run, folder):
    shown = run("blackjack_table")
    shown.widget.deck.value = "A pair to split"
    assert "face-down" in shown.click("Deal")
    assert shown.enabled == ["Hit", "Stand", "Split", "Double", "Start again"]
    assert "ORIGINAL 11" in shown.click("Split") and "SPLIT 18" in shown.text
    assert "ORIGINAL 20 bet $20" in shown.click("Double") and "You · $100" in shown.text
    assert "You · $130 ▲ won $30" in shown.click("Stand") and "23 bust" in shown.text
    assert "face-down" not in shown.text and shown.enabled == ["Deal", "Start again"]


def test_bets_and_choices_need_money(run, folder):
    shown = run("blackjack_table", money=15)
    shown.widget.deck.value, shown.widget.bets[0].value = "A pair to split", 16
    assert "face-down" not in shown.click("Deal")
    assert shown.problem == "✗ You cannot bet $16. Bet $1 to $15."
    shown.widget.bets[0].value = 15
    shown.click("Deal")
    assert shown.enabled == ["Hit", "Stand", "Start again"] and not shown.problem
    assert "No money is left" in shown.click("Stand") and shown.enabled == ["Start again"]


def test_a_player_without_money_sits_out(run):
    shown = run("blackjack_table", names=["Ada", MARKUP], money=20)
    shown.widget.deck.value, shown.widget.bets[0].value = "The dealer has 21", 20
    assert "Ada · $0 ▼ lost $20" in shown.click("Deal") and "<script" not in shown.html
    assert "Ada · $0 out of money" in shown.click("Deal") and not shown.problem


@given(st.integers(1, recorder.TABLE_ROUNDS - 1), st.integers(10, 45), st.randoms())
def test_the_recorded_table_plays_exactly_like_the_solution(line, money, chance):
    deck = list(DECKS)[line if line < len(DECKS) else 0]
    live, taped = LiveGame(recorder.blackjack(), ["You"], money), RecordedGame("You", money)
    taped.unplayed = [line]
    with recorder.seeded(line):
        live.deal([10], deck)
    taped.deal([10], deck)
    while live.options():
        assert taped.options() == live.options()
        choice = chance.choice(live.options()[-2:])
        live.act(choice)
        taped.act(choice)
    assert not taped.options() and taped.balances() == live.balances()


def right_answers(lab):
    paths = sorted((COURSE / "autograder" / "specimens" / lab / "right").glob("*.py"))
    assert paths
    spaces = {name: value for name, value in vars(sampling).items() if name.startswith("Sample")}
    return [runpy.run_path(str(path), spaces) for path in paths]


def test_every_right_answer_drives_its_labs_widgets(run):
    for answer in right_answers("lab1_cards"):
        shown = run("deal_stepper", answer["Deck"], answer["Hand"], published=True)
        shown.click("Deal all")
        assert dealt_ranks(shown) == PUBLISHED
    for answer in right_answers("lab2_trump"):
        classes = answer["CardDeck"], answer["Player"], answer["play_game"]
        shown = run("trump_table", *classes, ranks=trump.ALL_BUST)
        assert "nobody won" in shown.click("Play to the end")
        assert "top card is first\n[ace of hearts]" in run("deck_explorer", classes[0]).text
    for answer in right_answers("lab3_blackjack"):
        classes = answer["Blackjack"], answer["BlackjackPlayer"], answer["CardDeck"]
        shown = run("blackjack_table", *classes)
        shown.widget.deck.value = "A pair to split"
        assert "You · $130" in shown.click("Deal", "Split", "Double", "Stand")
        live, taped = LiveTable(classes), RecordedTable()
        assert all(live.dealer_outcome(n) == taped.dealer_outcome(n) for n in range(50))


def test_an_error_shows_the_students_line_and_the_widget_lives_on(run, lab1, capsys):
    class Deck(lab1.Deck):
        def shuffle(self):
            print("shuffling")
            return self.cardz

    shown = run("deck_explorer", Deck)
    shown.click("Shuffle")
    assert "AttributeError" in shown.problem and "return self.cardz" in shown.problem
    assert "panel.py" not in shown.problem and capsys.readouterr() == ("", "")
    assert "returned the 2 of clubs" in shown.click("Deal a card") and not shown.problem


@pytest.mark.parametrize("fault", [TypeError(MARKUP), SystemExit()])
@pytest.mark.parametrize("name", [*ON_CLASSES, "shuffle_bias"])
def test_a_class_that_cannot_be_made_leaves_a_message_on_every_button(run, name, fault):
    class Broken:
        def __init__(self, *arguments, **keywords):
            raise fault

    needed = {"card_explorer": 1, "deck_explorer": 1, "shuffle_bias": 1, "deal_stepper": 2}
    shown = run(name, *[Broken] * needed.get(name, 3))
    assert "raise fault" in shown.bundle["text/plain"]
    for label in shown.enabled:
        if label != "Start again":
            assert "raise fault" in shown.click(label), label
            assert "<script" not in shown.html


def test_wrong_arguments_name_their_cure(lab1):
    with pytest.raises(TypeError, match="Hand is missing"):
        widgets.deal_stepper(lab1.Deck)
    with pytest.raises(TypeError, match="without parentheses"):
        widgets.deck_explorer(lab1.Deck())
    with pytest.raises(ValueError, match="from 1 to 10"):
        widgets.deal_stepper(players=11)
    with pytest.raises(ValueError, match="up to 20,000"):
        widgets.dealer_outcomes(20_001)
    with pytest.raises(ValueError, match="must return one of the options"):
        widgets.play_rounds(lambda total, upcard, options: "Hit", 5)


def test_the_object_diagram_steps_and_runs_each_statement_once(run):
    outside = []
    steps = "a = [1]\nb = a\nb.append(2)\noutside.append(a)"
    shown = run("object_diagram", steps, outside=outside)
    assert "a → list #2, b → list #2. list #1: empty. list #2: [0] = 1.]" in shown.click(
        "Next step", "Next step"
    )
    assert "list · shared" in shown.html and "shared" not in (shown.click("Back") and shown.html)
    assert outside == [[1, 2]] and "[1] = 2" in shown.bundle["text/plain"]
    shown.widget.entry.value = "b = list(a); len(b)"
    assert "b → list #3" in shown.click("Run") and "len(b) is 2" in shown.text
    outside.append(MARKUP)
    assert "script" in shown.click("Redraw") and "<script" not in shown.html
    for statement, error in [("a[9]", "IndexError"), ("a = = 1", "SyntaxError")]:
        shown.widget.entry.value = statement
        assert error in shown.click("Run")


def test_the_object_diagram_shows_a_list_shared_through_the_class(run, lab1):
    class Bag:
        items = []

    text = run("object_diagram", one=Bag(), other=Bag(), deck=lab1.Deck()).text
    assert text.count("(class) → class Bag #4") == 2 and "items → list" in text
    assert "[0] → 2♣" in text and "46 more" in text


@given(st.lists(st.lists(st.integers(0, 59), max_size=4), min_size=1, max_size=60))
def test_any_graph_is_laid_out_with_no_box_on_another(links):
    lists = [[] for _ in links]
    for one, targets in zip(lists, links, strict=True):
        one.extend(lists[target % len(lists)] for target in targets)
    drawing = object_layout.draw(object_graph.trace({"a": lists[0], "z": lists[-1]}))
    found = re.findall(r'<rect x="(.*?)" y="(.*?)" width="(.*?)" height="(.*?)"', drawing)
    boxes = [tuple(map(float, box)) for box in found]
    assert len(boxes) >= 2
    for place, (x, y, width, height) in enumerate(boxes):
        for left, top, across, down in boxes[:place]:
            assert x >= left + across or left >= x + width or y >= top + down or top >= y + height


@cache
def exact_endings(left, total=0, soft=False, cards=0):
    """The dealer's odds by enumeration, from the counts of aces, twos ... tens that are left."""
    best = total + 10 if soft and total <= 11 else total
    if best >= 17:
        return {"bust" if best > 21 else "natural" if (best, cards) == (21, 2) else str(best): 1}
    odds = Counter()
    for value, number in enumerate(left, 1):
        if number:
            rest = (*left[: value - 1], number - 1, *left[value:])
            for end, p in exact_endings(rest, total + value, soft or value == 1, cards + 1).items():
                odds[end] += p * Fraction(number, sum(left))
    return odds


def test_the_exact_odds_are_exact_and_the_simulation_meets_them(run, folder):
    exact = exact_endings((4,) * 9 + (16,))
    assert {end: round(float(p), 4) for end, p in exact.items()} == widgets.EXACT_ODDS
    shown = run("dealer_odds")
    text = shown.click("10 hands", "All 20,000")
    assert "20,000 hands" in text and shown.enabled == ["Start again"]
    assert float(re.search(r"gap is ([\d.]+)%", text)[1]) < 1


def test_a_dealer_who_stands_too_soon_is_noticed(run, lab3, monkeypatch):
    monkeypatch.setattr(lab3.BlackjackDealer, "must_hit", lambda self: self.hand.value() < 16)
    assert "rules do not allow" in run("dealer_odds", *recorder.blackjack()).click("1,000 hands")


def test_the_race_reports_what_the_rounds_paid(run, folder):
    def mine(total, upcard, options):
        return options[-1]

    won = sum(widgets.play_rounds(mine, 100))
    shown = run("strategy_race", strategies=[mine])
    assert won < 0 and f"mine: −${-won}.00 ±" in shown.click("100 rounds")


def test_a_long_simulation_shows_progress(run):
    shown, steps = run("strategy_race"), []
    shown.widget.progress.observe(lambda change: steps.append(change.new), "value")
    shown.click("1,000 rounds", "1,000 rounds", "1,000 rounds")
    assert steps and all(0 < step < 1 for step in steps)
    assert shown.widget.progress.layout.visibility == "hidden"


@pytest.mark.parametrize("strategy", strategies.STRATEGIES.values())
def test_a_strategy_wins_the_same_on_the_recording_as_on_the_solution(strategy):
    live, taped = LiveTable(recorder.blackjack()), RecordedTable()
    for number in range(500):
        assert taped.winnings(number, strategy) == live.winnings(number, strategy)


@pytest.mark.parametrize("every", [41, pytest.param(1, marks=pytest.mark.full)])
@pytest.mark.parametrize("name", recorder.RECORDINGS)
def test_recordings_are_what_the_solutions_do(name, every):
    lines = sources.recorded_lines(name)
    assert len(lines) == recorder.RECORDINGS[name][1]
    for line in range(0, len(lines), every if len(lines) > 1000 else 1):
        fresh = json.loads(recorder.record(name, line))
        assert json.loads(lines[line]) == fresh, "stale: run `python tests/helpers/recorder.py`"
