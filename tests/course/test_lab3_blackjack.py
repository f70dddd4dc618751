"""The worked Blackjack as a program, and the replays that the lab's checks are made of."""

import importlib.util
import math
import os
import random
import signal
import subprocess
import sys
from collections import Counter
from contextlib import nullcontext, suppress

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardkit
from cardkit.checking.failures import CheckFailed
from cardkit.checking.probe import Probe
from cardkit.labs import blackjack
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from courses import ROOT, real_lab

PROGRAM = ROOT / "solutions" / "lab3_blackjack" / "blackjack.py"
spec = importlib.util.spec_from_file_location("worked_blackjack", PROGRAM)
bj = importlib.util.module_from_spec(spec)
spec.loader.exec_module(bj)

FULL_DECK = [bj.Card(rank, suit) for suit in range(4) for rank in range(2, 15)]


def shuffled(rng, clumped=False):
    """A deck; a clumped one is nearly sorted by rank, so that pairs and long hands are common."""
    cards = rng.sample(FULL_DECK, len(FULL_DECK))
    if clumped:
        cards.sort(key=lambda card: card.rank % 14 + rng.uniform(0, 3))
    return cards


def moments(purses, dealer_money, seed, clumped):
    """Play rounds at random, yielding the game and the round's cards after every move."""
    rng, decks = random.Random(seed), []

    def make_deck():
        decks.append(shuffled(rng, clumped))
        return bj.CardDeck(decks[-1])

    players = [bj.BlackjackPlayer("Sam", money) for money in purses]
    game = bj.Blackjack(players, bj.BlackjackDealer("Flo", dealer_money), make_deck)
    for _ in range(6):
        if not game.players:
            return
        game.start_round(
            [rng.randint(1, max(1, p.money // rng.randint(1, 5))) for p in game.players]
        )
        yield game, decks[-1]
        while options := game.options():
            game.act("split" if "split" in options and rng.random() < 0.7 else rng.choice(options))
            yield game, decks[-1]
        game.players = [player for player in game.players if player.money != 0]


tables = given(
    purses=st.lists(st.integers(1, 200), min_size=1, max_size=5),
    dealer_money=st.integers(1, 200),
    seed=st.integers(0, 2**32),
    clumped=st.booleans(),
)


@settings(max_examples=150)
@tables
def test_money_is_conserved_and_no_player_goes_into_debt(purses, dealer_money, seed, clumped):
    for game, _ in moments(purses, dealer_money, seed, clumped):
        balances = [player.money for player in game.players]
        assert sum(balances) + game.dealer.money == sum(purses) + dealer_money
        assert min(balances) >= 0


@settings(max_examples=150)
@tables
def test_the_table_holds_the_top_of_the_deck_with_no_card_twice(
    purses, dealer_money, seed, clumped
):
    for game, deck in moments(purses, dealer_money, seed, clumped):
        hands = [game.dealer.hand, *(hand for player in game.players for hand in player.hands)]
        on_table = [str(card) for hand in hands for card in hand.cards]
        assert len(set(on_table)) == len(on_table)
        assert set(on_table) == {str(card) for card in deck[: len(on_table)]}


def test_the_dealer_alone_meets_the_known_odds():
    known = {17: 14.58, 18: 13.81, 19: 13.48, 20: 17.58, 21: 7.36, "natural": 4.83, "bust": 28.36}
    rng, dealer, hands, seen = random.Random(21), bj.BlackjackDealer("Flo"), 50_000, Counter()
    for _ in range(hands):
        dealer.new_hand()
        dealer.draw(bj.CardDeck(rng.sample(FULL_DECK, 11)))  # no dealer's hand has more cards
        value = dealer.hand.value()
        natural = value == 21 and len(dealer.hand.cards) == 2
        seen["natural" if natural else "bust" if value > 21 else value] += 1
    assert seen.keys() == known.keys()
    for ending, percent in known.items():
        chance = percent / 100
        standard_error = math.sqrt(chance * (1 - chance) / hands)
        assert seen[ending] / hands == pytest.approx(chance, abs=3.5 * standard_error), ending


def sitting(monkeypatch, capsys, top, answers):
    typed = iter(answers)
    monkeypatch.setattr("builtins.input", lambda prompt: print(prompt) or next(typed))
    bj.Blackjack(make_deck=blackjack.Stack(bj.CardDeck, bj.Card, top)).play()
    return capsys.readouterr().out


def test_a_sitting_names_split_hands_endings_and_who_is_out(monkeypatch, capsys):
    monkeypatch.setenv("NO_COLOR", "1")
    answers = ["start", "1", "Ann", "2000", "1000", "split", "stand", "stand", "again"]
    answers += ["500", "split", "hit", "stand", "again", "2500", "hit"]
    screen = sitting(monkeypatch, capsys, "9♣ 10♢ 9♠ 8♡ K♢ 9♢ 5♣", answers)
    assert "Ann (ORIGINAL):  9♣  K♢  (19), wins $1,000" in screen
    assert "Ann (SPLIT):  9♠  9♢  (18), pushes and keeps $1,000" in screen
    assert "Ann (ORIGINAL):  9♣  K♢  5♣  (24, bust), loses $500" in screen
    assert "Ann: $0, out of money" in screen
    assert "Nobody is left" in screen


def test_a_sitting_announces_a_human_dealer_and_shows_their_debt(monkeypatch, capsys):
    answers = ["start", "3", *["Sam", "500"] * 3, "400", "400", "stand", "stand"]
    screen = sitting(monkeypatch, capsys, "K♣ 9♢ 8♠ Q♡ J♣ 9♡", answers)
    assert "Sam deals." in screen
    assert "Balances\n  Sam: $900\n  Sam: $900\n  Sam: -$300, out of money" in screen


@pytest.mark.parametrize(
    ("terminal", "jupyter", "no_color", "red"),
    [
        (True, False, False, True),
        (False, True, False, True),
        (False, False, False, False),
        (True, True, True, False),
    ],
)
def test_colour_only_where_it_can_be_shown(monkeypatch, capsys, terminal, jupyter, no_color, red):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    if jupyter:
        monkeypatch.setitem(sys.modules, "ipykernel", object())
    if no_color:
        monkeypatch.setenv("NO_COLOR", "1")
    answers = ["start", "1", "Ann", "9", "1", "stand", "cash out"]
    screen = sitting(monkeypatch, capsys, "9♣ 10♢ K♠ 8♡", answers)
    assert ("\x1b[31m10♢\x1b[0m" in screen) == ("\x1b" in screen) == red


def start_program():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    env = os.environ | {"PYTHONIOENCODING": "utf-8"}
    return subprocess.Popen([sys.executable, PROGRAM], encoding="utf-8", env=env, **pipes)


def test_the_program_plays_a_whole_sitting():
    # If the deal ends the round, "stand" is refused at the next question, and "cash out" is taken.
    with start_program() as program:
        out, err = program.communicate("start\n1\nAnn\n2500\n10\nstand\ncash out\n", timeout=60)
    assert (program.returncode, err) == (0, "")
    assert out.split("Final balances")[1].split() in [["Ann:", f"$2,{n}"] for n in (490, 500, 510)]


def test_the_program_ends_cleanly_at_the_end_of_input():
    with start_program() as program:
        out, err = program.communicate("start\n1\nAnn\n", timeout=60)
    assert "Ann" in out
    assert (program.returncode, err) == (0, "")


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_the_program_ends_cleanly_on_ctrl_c():
    # A test run in the background ignores SIGINT, and its children would inherit that.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        program = start_program()
    finally:
        signal.signal(signal.SIGINT, previous)
    with program:
        assert program.stdout.read(7) == "Welcome"
        program.send_signal(signal.SIGINT)
        # A signal that lands just before Python blocks in read() is seen only when that returns.
        with suppress(BrokenPipeError):
            os.write(program.stdin.fileno(), b"start\n")
        program.wait(timeout=60)
        assert program.stderr.read() == ""
    assert program.returncode in (0, 130)


def test_a_stack_deals_the_named_cards_and_then_all_the_rest():
    stack = blackjack.Stack(bj.CardDeck, bj.Card, "A♠ 2♣ 10♢")
    for made in (1, 2):
        deck = stack()
        names = blackjack.text(deck.deal_card() for _ in range(len(deck))).split()
        assert names[:4] == ["A♠", "2♣", "10♢", "3♣"]
        assert (len(names), len(set(names)), stack.made) == (52, 52, made)


@pytest.mark.parametrize(("top", "cause"), [("A♠ A♠", "twice"), ("1♠", "not a card")])
def test_a_stack_refuses_cards_that_no_deck_has(top, cause):
    with pytest.raises(ValueError, match=cause):
        blackjack.Stack(bj.CardDeck, bj.Card, top)


@pytest.mark.parametrize(
    ("screen", "card", "found"),
    [
        ("Dealer: K♠", "K♠", True),
        ("[K♠]", "K♠", True),
        (" 9♣10♢", "10♢", True),
        ("BLACKJACK♠", "K♠", False),
        ("ROOM 16♢", "6♢", False),
        ("6 diamonds, 6 ♢", "6♢", False),
    ],
)
def test_wording_is_not_taken_for_a_card(screen, card, found):
    assert blackjack.has_card(screen, card) == found


@pytest.mark.parametrize(
    ("screen", "amount", "found"),
    [
        ("Ann has 2490.", 2490, True),
        ("$2,490.00", 2490, True),
        ("Ann,2490,17", 2490, True),
        ("12490", 2490, False),
        ("$12,490", 2490, False),
        ("24900", 2490, False),
    ],
)
def test_part_of_a_number_is_not_taken_for_a_balance(screen, amount, found):
    assert blackjack.has_amount(screen, amount) == found


def probe():
    return Probe("A check", "", vars(bj))


def test_a_choice_after_the_round_says_so_and_shows_what_was_held():
    with pytest.raises(CheckFailed, match="it is nobody's turn") as failed:
        blackjack.play(probe(), "9♣ 10♢ 4♠ 7♡ 2♢", "hit stand stand")
    assert 'game.act("stand")  # on 9♣ 4♠ 2♢' in str(failed.value)


@pytest.mark.parametrize(
    ("answers", "complaint"),
    [(["quit", "1"], "ended after 1 of our 2 answers"), (["start"], "another question")],
)
def test_a_sitting_must_take_just_the_given_answers(answers, complaint):
    with pytest.raises(CheckFailed, match=complaint):
        blackjack.sitting(probe(), "9♣ 10♢ 4♠ 7♡", answers)


@pytest.mark.parametrize(
    ("retry", "explained"),
    [("Bet? ", False), ("\nBet?\n", False), ("Too much.\nBet? ", True), ("No. Bet? ", True)],
)
def test_the_bare_question_again_is_no_message(retry, explained):
    played = blackjack.Sitting(probe(), ["x", "1"], ["Round 1\nBet? ", retry, ""], [])
    with nullcontext() if explained else pytest.raises(CheckFailed, match="no message"):
        played.explains(0)


def test_a_message_on_stderr_is_on_the_screen():
    class Grumbler(bj.Blackjack):
        def play(self):
            while input("Well? ") != "quit":
                print("Say quit.", file=sys.stderr)

    stderr = sys.stderr
    t = Probe("A check", "", vars(bj) | {"Blackjack": Grumbler})
    played = blackjack.sitting(t, "9♣", ["banana", "quit"])
    assert played.screens[1] == "Say quit.\nWell? "
    assert sys.stderr is stderr


def test_a_sitting_that_drops_the_stacked_deck_is_told_so():
    class Forgetful(bj.Blackjack):
        def play(self):
            self.__init__()
            super().play()

    t = Probe("A check", "", vars(bj) | {"Blackjack": Forgetful})
    with pytest.raises(CheckFailed, match="make_deck was never called"):
        blackjack.sitting(
            t, "9♣ 10♢ 4♠ 7♡", ["start", "1", "Ann", "500", "10", "stand", "cash out"]
        )


def released(notebook):
    cells = nbformat.read(ROOT / "release" / "lab3_blackjack" / f"{notebook}.ipynb", 4).cells
    return {cell.id: cell.source for cell in cells}


def test_a_visible_check_tries_a_tie():
    class TiesLose(bj.Blackjack):
        PUSH = bj.Blackjack.LOSS

    check = released("7_blackjack")["step_hit_stand"]
    with pytest.raises(CheckFailed, match="On a tie"):
        exec(check, vars(bj) | {"cardkit": cardkit, "Blackjack": TiesLose})


@pytest.mark.parametrize(
    ("notebook", "check"),
    [
        *(("4_players", f"practice_{move}") for move in ("bet", "double", "split")),
        *(("5_dealers", f"practice_{move}") for move in ("pay", "draw")),
    ],
)
def test_a_practice_check_waits_for_its_methods(notebook, check, capsys):
    names = vars(bj) | {"cardkit": cardkit}
    exec(released(notebook)[check], names)
    assert capsys.readouterr().out.startswith("✓")
    bare = dict.fromkeys(["BlackjackPlayer", "Dealer", "BlackjackDealer"], bj.Player)
    exec(released(notebook)[check], names | bare)
    assert "none of these methods yet" in capsys.readouterr().out


def test_the_skeleton_runs_before_card_game_is_written_but_makes_no_game():
    names = {}
    blackjack.wait_for_card_game(names)
    exec(released("7_blackjack")["blackjack"], names)
    with pytest.raises(NameError, match="6_games"):
        names["Blackjack"]()


def test_the_skeleton_earns_nothing_and_part_a_earns_more_than_half():
    course = Course.find(ROOT)
    lab, skeleton = real_lab("lab3_blackjack"), released("7_blackjack")
    worked, last = solution(lab), ["messages", "blackjack", "game_entrance"]
    untouched = worked | {name: skeleton[name] for name in last}
    rules = worked["blackjack"].split("    # Part B")[0]
    hand_ins = {
        "untouched": untouched,
        "touched": worked | {name: f"# Mine\n{skeleton[name]}" for name in last},
        "halfway": untouched | {"blackjack": f"{rules}    def play(self): pass"},
    }
    with Grader.of(course, lab) as grader:
        files = ((who, from_files(filled_in(lab, own))) for who, own in hand_ins.items())
        scores = {result.student: result.notebooks[-1].score for result in grader.grade_all(files)}
    assert scores["untouched"] == scores["touched"] == 0
    assert scores["halfway"] > sum(test.points for test in lab.masters[-1].having("test")) / 2
