"""Lab 4: the worked solution's figures, the steps, the student's own tests, and the widgets."""

import random
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement
from types import SimpleNamespace

import nbformat
import pytest

import cardkit
from cardkit import mode
from cardkit.checking.failures import CheckFailed
from cardkit.labs import poker
from cardkit.pictures import charts
from cardkit.pictures.reading import face
from cardkit.widgets import panel
from cardkit.widgets.poker_counts import CategoryOdds
from cardkit.widgets.poker_pack import EXACT_COUNTS, Pack
from cardkit.widgets.poker_race import DrawRace, draw_race
from cardkit.widgets.poker_table import Seat, Showdown, reason
from courses import ROOT

SOLVED = ROOT / "solutions" / "lab4_poker"
STYLES = sorted((ROOT / "autograder/specimens/lab4_poker/right").glob("*.py"))
COUNTS = [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 40]
STRENGTHS = [1277, 2860, 858, 858, 10, 1277, 156, 156, 10]


@pytest.fixture(autouse=True)
def seeded():
    state = random.getstate()
    random.seed(1)
    yield
    random.setstate(state)


@cache
def cells(notebook):
    path = ROOT / "source" / "lab4_poker" / f"{notebook}.ipynb"
    return {cell.id: cell.source for cell in nbformat.read(path, 4).cells}


def answers(text):
    """The names that a program defines, beside the notebook's own tools."""
    names = {"__name__": __name__, "cardkit": cardkit}
    names |= {"make_cards": poker.make_cards, "make_hand": poker.make_hand}
    exec(text, names)
    return names


@pytest.fixture
def names():
    return answers((SOLVED / "poker.py").read_text("utf-8"))


def specimen(path):
    """A right answer's classes, without its tests."""
    return answers(re.sub(r"(?s)# %% test_winners.*?(?=# %%)", "", path.read_text("utf-8")))


def one_of_each_strength():
    for ranks in combinations_with_replacement([*"23456789", "10", *"JQKA"], 5):
        if len(set(ranks)) > 1:
            yield " ".join(map("".join, zip(ranks, "♣♢♡♠♣", strict=True)))
        if len(set(ranks)) == 5:
            yield " ".join(rank + "♠" for rank in ranks)


def test_there_are_7462_strengths(names):
    hands = {poker.hand_from(text, names) for text in one_of_each_strength()}
    found = Counter(hand.category for hand in hands)
    assert [found[category] for category in names["Category"]] == STRENGTHS
    assert len(hands) == 7462


@pytest.mark.full
def test_all_2598960_hands_give_the_known_counts(names):
    deck = [names["Card"](rank, suit) for rank in range(2, 15) for suit in names["Suit"]]
    strengths = Counter(map(names["PokerHand"], combinations(deck, 5)))
    found = Counter()
    for hand, number in strengths.items():
        found[hand.category.name] += number
    assert [found[category.name] for category in names["Category"]] == COUNTS
    assert found == EXACT_COUNTS
    assert len(strengths) == 7462


@pytest.mark.full
@pytest.mark.parametrize("path", STYLES, ids=lambda path: path.stem)
def test_each_right_answer_ranks_every_strength_as_the_solution_does(names, path):
    own = specimen(path)
    texts = sorted(one_of_each_strength(), key=lambda text: poker.hand_from(text, names))
    hands = [poker.hand_from(text, own) for text in texts]
    assert all(weak < strong for weak, strong in zip(hands, hands[1:], strict=False))


def test_the_handouts_examples_are_true(names):
    rows = re.findall(r"(?m)^\| ([a-z ]+) \|.*\| (.*[♣♢♡♠]) \|$", cells("1_design")["rules"])
    said = [(words.upper().replace(" ", "_"), poker.hand_from(text, names)) for words, text in rows]
    assert [name for name, _ in said] == [hand.category.name for _, hand in said]
    assert [name for name, _ in said] == list(EXACT_COUNTS)


def test_the_program_plays_a_round_in_a_terminal():
    command = [sys.executable, "-I", "-S", "-X", "utf8", SOLVED / "poker.py"]  # no packages
    run = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.count("->") == 3
    assert run.stdout.endswith(" wins\n")


def without(*methods):
    return [rf"(?s)(    @\w+\n)?    def {name}\(.*?(?=\n\n|\Z)" for name in methods]


NO_ORDER = [r"@total_ordering\n", *without("__eq__", "__lt__", "__hash__")]
# For each step, what to cut from the worked answer to leave it as it stood after that step.
STEPS = {
    ("1_design", "suit"): [without("__str__")],
    ("2_card", "card"): [
        without("__str__", "__repr__", "from_text"),
        [", order=True", *without("from_text")],  # a dataclass does step 3 by itself
        [", order=True", *without("from_text")],
        without("from_text"),
    ],
    ("3_poker_hand", "poker_hand"): [
        [*NO_ORDER, *without("__iter__", "__getitem__", "category")],
        [*NO_ORDER, *without("category")],
        [*NO_ORDER, r"(?s)        ranks = self._ranks\(\).*?(?=        return Category.HIGH)"],
        NO_ORDER,
        without("__hash__"),
    ],
}


@pytest.mark.parametrize(
    ("place", "step"), [(place, n + 1) for place in STEPS for n in range(len(STEPS[place]))]
)
def test_a_check_passes_as_soon_as_its_step_is_right(place, step, names, capsys):
    notebook, name = place
    answer = cells(notebook)[name]
    for pattern in STEPS[place][step - 1]:
        answer = re.sub(pattern, "", answer)
    exec(answer, names)

    checks = [source for key, source in cells(notebook).items() if key.startswith(f"{name}_step")]
    for check in checks[:step]:
        exec(check, names)
    assert capsys.readouterr().out.count("✓") == step
    with pytest.raises(CheckFailed):
        for check in checks[step:]:
            exec(check, names)


def lost(names, monkeypatch, tests):
    """The hidden tests of the student's own tests that this cell fails."""
    monkeypatch.setattr(mode, "sources", [tests])
    monkeypatch.setattr(mode, "current", mode.NBGRADER)
    failed = []
    for key, source in cells("4_showdown").items():
        try:
            exec(source if key.startswith("own_tests_") else "", names)
        except CheckFailed:
            failed.append(key.removeprefix("own_tests_"))
    return failed


GOOD = cells("4_showdown")["test_winners"]
ALL = ["pass", *(f"bug_{number}" for number in range(1, 9))]


def test_own_tests_lose_nothing_by_broken_earlier_answers(names, monkeypatch):
    names |= dict.fromkeys(["Suit", "Card", "Category", "PokerHand", "winners"])
    assert lost(names, monkeypatch, GOOD) == []


@pytest.mark.parametrize(
    "start", ["", pytest.param("@pytest.fixture\ndef unused(): pass\n", marks=pytest.mark.full)]
)
@pytest.mark.parametrize(
    ("tests", "wanted"),
    [
        (f"%%pytest\n{GOOD}", []),
        (f"def winners(hands):\n    return []\n{GOOD}", []),
        (f"{GOOD}\nprint(winners(input()))\npytest.main()\nraise SystemExit", []),
        (f"{GOOD}\ndef test_wrong():\n    assert winners([]) == 1", ["pass"]),
        ("def test_nothing():\n    winners([FakeHand('Ann', 1)]) == []", ALL),
        ("def test_false():\n    assert winners and False", ALL),
        ("def test_luck():\n    import random\n    assert winners and random.random() < 0.5", ALL),
        (f"{GOOD}\nANN = misspelled", ALL),
        ("# def test_winners(): later", ALL),
    ],
    ids="magic copy demo one_wrong no_assert always_fails luck crash untouched".split(),  # noqa: SIM905
)
def test_own_tests_earn_what_they_catch(names, monkeypatch, start, tests, wanted):
    assert lost(names, monkeypatch, f"{tests}\n{start}") == wanted


def test_a_failing_test_is_shown_without_the_hidden_version(names, monkeypatch):
    monkeypatch.setattr(mode, "sources", ["def test_none():\n    assert winners(None) == []"])
    with pytest.raises(CheckFailed) as caught:
        exec(cells("4_showdown")["own_tests_pass"], names)
    assert dict(caught.value.failure.rows)["you got"].splitlines() == [
        "test_none fails:",
        "    assert winners(None) == []",
        "TypeError: 'NoneType' object is not iterable",
    ]


def seat(name, text, names):
    hand = poker.hand_from(text, names)
    return Seat(name, [face(word) for word in text.split()], hand, hand.category.name)


@pytest.mark.parametrize(
    ("ann", "bo", "words", "cards"),
    [
        ("3♠ 3♡ 2♣ 2♢ 7♠", "A♣ A♢ K♡ Q♠ J♣", "two pair beats pair", ""),
        ("9♣ 9♢ K♡ 8♠ 3♣", "9♠ 9♡ K♣ 7♢ 2♠", "equal. Then the 8 against the 7", "8♠ 7♢"),
        ("5♠ 5♡ 4♣ 3♢ 2♠", "4♠ 4♡ A♣ K♢ 5♣", "pair of 5s against the pair of 4s", "5♠ 5♡ 4♠ 4♡"),
        ("2♣ 3♢ 4♡ 5♣ 6♠", "A♠ 2♡ 3♣ 4♢ 5♠", "the 6 against the 5. In A-2-3-4-5", "6♠ 5♠"),
        ("9♠ 8♡ 7♣ 6♢ 5♠", "8♠ 7♡ 6♣ 5♢ 4♠", "the 9 against the 8", "9♠ 8♠"),
        ("K♠ Q♠ 8♡ 5♣ 3♢", "K♣ Q♢ 8♣ 5♡ 3♣", "it is a tie", ""),
    ],
)
def test_the_showdown_names_what_decides(names, ann, bo, words, cards):
    why = reason(seat("Ann", ann, names), seat("Bo", bo, names))
    assert words in why.words
    assert " ".join(map(str, why.cards)) == cards


def test_the_showdowns_reason_agrees_with_the_solution(names):
    seats = [seat("Ann", text, names) for text in random.sample([*one_of_each_strength()], 1500)]
    seats.sort(key=lambda one: one.hand)
    for weak, strong in zip(seats, seats[1:], strict=False):
        assert reason(weak, strong).ahead is reason(strong, weak).ahead is strong


@pytest.fixture
def play(monkeypatch):
    """Shows a widget on these classes, clicks its buttons, and returns what it then says."""
    monkeypatch.setattr(panel, "display", lambda *_, **__: None)

    def play(kind, names, *labels):
        own = SimpleNamespace(**names)
        pack = Pack(own.Card, own.Suit, own.PokerHand)
        racers = [own.draw, [own.KeepMatches(), own.StandPat()]] if kind is DrawRace else []
        widget = kind(pack, *racers)
        widget.seconds = None
        widget.show()
        for label in labels:
            widget.buttons[label].click()
        return charts.as_text(widget.canvas.value + widget.status.value + widget.problem.value)

    return play


@pytest.mark.parametrize("path", STYLES, ids=lambda path: path.stem)
def test_the_widgets_run_on_every_right_answer(play, path):
    own = specimen(path)
    said = play(Showdown, own, "Deal a rare hand", "Deal a close game", "Show the winner")
    assert "the same category" in said and "★ wins" in said
    said += play(CategoryOdds, own, "100 hands") + play(DrawRace, own, "100 games")
    assert "100 hands." in said and "100 games each" in said
    assert "✗" not in said


def test_the_showdown_keeps_the_winner_secret_until_asked(play, names):
    assert "★" not in play(Showdown, names) + play(Showdown, names, "Show the winner", "Deal")


def test_the_showdown_notices_a_wrong_winner(play, names):
    hand = names["PokerHand"]
    hand.__gt__ = hand.__lt__
    assert "should win. Check your comparisons" in play(Showdown, names, "Show the winner")


def test_a_forgotten_property_is_named(play, names):
    names["PokerHand"].category = names["PokerHand"].category.fget
    assert "Is @property missing?" in play(Showdown, names)


def test_the_estimates_near_the_exact_counts_unless_a_category_is_wrong(play, names):
    said = play(CategoryOdds, names, "10,000 hands")
    pairs = int(re.search(r"; pair: ([\d,]+)", said)[1].replace(",", ""))
    assert pairs == pytest.approx(4226, abs=200) and "✗" not in said
    names["PokerHand"]._BY_GROUP_SIZES[2, 2, 1] = names["Category"].PAIR
    assert re.search(
        "Too different to be luck: .*two pair", play(CategoryOdds, names, "1,000 hands")
    )


def test_drawing_beats_standing_pat(play, names):
    keeps, stands = map(float, re.findall(r"([\d.]+)% ±", play(DrawRace, names, "1,000 games")))
    assert keeps == pytest.approx(50, abs=5)
    assert stands < keeps - 10


def test_the_race_asks_for_objects(names):
    with pytest.raises(TypeError, match=r"StandPat\(\)"):
        draw_race(*(names[n] for n in ("Card", "Suit", "PokerHand", "draw")), [names["StandPat"]])


def test_from_text_may_accept_other_spellings(names):
    card, strict = names["Card"], names["Card"].from_text

    def lenient(text):
        text = text.strip()
        text = text[1:] + text[0] if text[:1] in list("♣♢♡♠") else text
        return strict(re.sub("^[TX]", "10", text))

    card.from_text = staticmethod(lenient)
    assert card.from_text("♠A") == strict("A♠")
    exec(cells("2_card")["card_from_bad_text"], names)


def test_the_sort_key_has_a_step_that_no_other_design_fails(names, capsys):
    step = cells("3_poker_hand")["practice_sort_key"]
    exec(step, names)
    exec(step, specimen(next(path for path in STYLES if path.stem == "fresh_reader")))
    assert capsys.readouterr().out.count("✓") == 2
    names["PokerHand"]._strength = lambda hand: (hand.category, tuple(c.rank for c in hand))
    with pytest.raises(CheckFailed):
        exec(step, names)
    del names["PokerHand"]._strength
    exec(step, names)
    assert "not started" in capsys.readouterr().out
