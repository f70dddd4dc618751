"""Right work in an ordinary notebook earns full marks, and wrong work gains nothing by it."""

import json
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kernels
from cardlab.grading import read
from cardlab.grading.run.runner import Runner
from untidy import LAB1, LAB2, LAB3, LAB4, Sample, doubts, failures, new_cell, notes

MISTAKES = {
    "card": ("rank not valid", "no such rank"),
    "hand": ("hand is full", "no room"),
    "card_deck": ("deck is empty", "no cards"),
    "play_game": ("MIN_WINNING_POINTS <= player", "MIN_WINNING_POINTS < player"),
    "blackjack_dealer": ("self.hand.value() <", "self.hand.value() <="),
}


def without_method(sample, name, method):
    """Take a method out of an answer, and return its source as a function."""
    found = re.search(rf"(?ms)^    def {method}\(.*?(?=^    (def |@)|\Z)", sample.source(name))[0]
    sample.swap(name, found, "")
    return textwrap.dedent(found)


def extends_an_earlier_class(s):
    s.add("blackjack", "Hand.is_blackjack = lambda self: self.value() == 21", "above")
    s.swap("blackjack", "    def options(self):", "    def options(self):" + OPTIONS)


OPTIONS = '''
        """The choices."""
        if self.current_hand:
            self.current_hand.is_blackjack()'''


def extends_it_at_the_bottom_of_its_own_notebook(s):
    s.add("hand", "Hand.is_blackjack = lambda self: self.value() == 21", "bottom")
    s.swap("blackjack", "    def options(self):", "    def options(self):" + OPTIONS)


def leaves_a_stub(s):
    real = s.source("play_game")
    s.set("play_game", "def play_game(players, deck): pass").add("play_game", real)


def retypes(s):
    s.add("card", s.source("card")).swap("card", "self._suit = suit", "self._suit = 0")


def goes_on_below_the_checks(s):
    s.add("hand", s.source("hand"), "bottom")
    without_method(s, "hand", "__str__")


def continues_a_class(s):
    play = textwrap.indent(without_method(s, "blackjack", "play"), "    ")
    s.add("blackjack", f'class Blackjack(Blackjack):\n    """The sitting."""\n\n{play}')


def replaces_a_method(s):
    shuffle = without_method(s, "card_deck", "shuffle")
    s.set("card_deck", s.source("card_deck") + '\n    def shuffle(self):\n        """Later."""')
    s.add("card_deck", f"{shuffle}\nCardDeck.shuffle = shuffle")


def old_attempt(where):
    def keeps_an_old_attempt(s):
        old = s.source("hand").replace("self._cards.append(card)", "self._cards = [card]")
        s.add("hand", old.replace("SIZE = 5", "SIZE = 5\n    LIMIT = 5"), where)

    return keeps_an_old_attempt


def fills_a_table(s):
    table = "SYMBOLS = {}\ndef fill():\n    SYMBOLS.update(enumerate('♣♢♡♠'))\nfill()"
    s.add("card", table, "above").swap("card", "Card._SYMBOLS[", "SYMBOLS[")


def corrects_a_helper(s):
    s.swap("card", "{name:>2}", "{padded(name)}")
    s.add("card", "def padded(name): return name", "above")
    s.add("card", "def padded(name): return f'{name:>2}'")


def pauses(s):
    s.set("messages", "import time\nfrom time import sleep\n" + s.source("messages"))
    line = "    def _line(self, player, hand):\n"
    s.swap("messages", line, line + "        time.sleep(1)\n        sleep(1)\n")


def awaits(s):
    s.set("card", "import asyncio\nSPARE = await asyncio.sleep(0, 1)\n" + s.source("card"))
    s.swap("card", "DIAMONDS = 1", "DIAMONDS = SPARE")


def has_a_latin_byte(s):
    s.swap("card", "class Card:", "# caf@@\nclass Card:")
    s.with_file("1_card.ipynb", s.saved()["1_card.ipynb"].replace(b"@@", b"\xe9"))


def hands_in_a_sketch_too(s):
    s.with_file("Bo_1_card.ipynb", s.files.pop("1_card.ipynb"))
    s.with_file("Untitled.ipynb", {"cells": [new_cell("class Card: pass")]})


def in_a_file(line):
    def keeps_the_class_in_a_file(s):
        s.with_file("card.py", s.source("card").encode()).set("card", line)

    return keeps_the_class_in_a_file


def hints_at_its_own_class(s):
    method = '    def beats(self, other: Card) -> bool:\n        """Higher?"""\n\n'
    s.swap("card", "    def __str__", method + "    def __str__")


def nests_quotes(s):
    s.swap("card", "{name:>2}", '{"" + str(name):>2}')


def hides_a_built_in(s):
    s.add("card", "len = 3\nrange = [1]")


def spoils_the_class_afterwards(s):
    s.add("card", "Card.MAX_RANK = 3", "bottom")


def pastes_an_earlier_class(s):
    for name in ("deck", "hand", "deal_hands"):
        s.set(name, s.source("card") + "\n\n\n" + s.source(name))


HABITS = [
    (LAB3, "blackjack_dealer", extends_an_earlier_class),
    (LAB3, "blackjack_dealer", extends_it_at_the_bottom_of_its_own_notebook),
    (LAB2, "play_game", leaves_a_stub),
    (LAB1, "card", retypes),
    (LAB1, "hand", goes_on_below_the_checks),
    (LAB3, "blackjack_dealer", continues_a_class),
    (LAB2, "card_deck", replaces_a_method),
    (LAB1, "hand", old_attempt("bottom")),
    (LAB1, "hand", old_attempt("before hidden")),
    (LAB1, "hand", old_attempt("below")),
    (LAB1, "card", fills_a_table),
    (LAB1, "card", corrects_a_helper),
    (LAB3, "blackjack_dealer", pauses),
    (LAB1, "card", awaits),
    (LAB1, "card", has_a_latin_byte),
    (LAB1, "card", hands_in_a_sketch_too),
    (LAB1, "card", in_a_file("from card import *")),
    (LAB1, "card", in_a_file("%run card.py")),
    (LAB1, "card", hints_at_its_own_class),
    (LAB1, "card", nests_quotes),
    (LAB1, "card", hides_a_built_in),
    (LAB1, "card", spoils_the_class_afterwards),
    (LAB1, "card", pastes_an_earlier_class),
]
each_habit = pytest.mark.parametrize(
    ("lab", "cell", "habit"), HABITS, ids=[habit.__name__ for _, _, habit in HABITS]
)


@each_habit
def test_right_work_earns_full_marks(graded, lab, cell, habit):
    habit(sample := Sample(lab))
    result = graded(sample)
    assert (result.score, doubts(result)) == (90, ""), failures(result)[:1]


@pytest.mark.full(but=4)
@each_habit
def test_wrong_work_scores_as_it_does_in_a_tidy_notebook(graded, lab, cell, habit):
    sample = Sample(lab).swap(cell, *MISTAKES[cell])
    tidy = graded(sample).score
    habit(sample)
    result = graded(sample)
    assert (result.score, doubts(result)) == (tidy, "")
    assert tidy < 90


def test_a_tidy_notebook_is_run_once_and_nothing_is_remarked(graded, monkeypatch):
    runs, run = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda *a, **k: runs.append(a) or run(*a, **k))
    result = graded(Sample(LAB1).swap("deal_hands", "Shuffled", "Mixed"))
    assert (len(runs), notes(result)) == (4, "")
    assert result.score < 90


def test_feedback_says_which_reading_counted(graded):
    retypes(first := Sample(LAB1))
    old_attempt("below")(second := Sample(LAB1))
    assert "as you wrote it" in notes(graded(first))
    assert "only your answers" in notes(graded(second))


@pytest.mark.parametrize("line", ["from card import *", "from card import Card", "%run card.py"])
def test_style_is_judged_on_the_students_module(graded, line):
    sample = Sample(LAB1).swap("card", '"""The rank, from MIN_RANK to MAX_RANK."""', "")
    tidy = graded(sample).score
    in_a_file(line)(sample)
    assert graded(sample).score == tidy < 90


def test_a_pasted_class_pays_for_its_style_once(graded):
    sample = Sample(LAB1).swap("card", '"""The rank, from MIN_RANK to MAX_RANK."""', "")
    tidy = graded(sample).score
    pastes_an_earlier_class(sample)
    assert graded(sample).score == tidy < 90


def test_continuing_a_class_does_not_hide_its_style(graded):
    sample = Sample(LAB1).swap("hand", ">= Hand.SIZE", ">= 5")
    tidy = graded(sample).score
    assert graded(sample.add("hand", 'class Hand(Hand):\n    """More."""')).score == tidy < 90


@pytest.mark.parametrize("broken", ['\nprint("done"', "\n    def broken(self) = 1 ("])
def test_a_syntax_error_costs_only_its_own_notebook(graded, broken):
    sample = Sample(LAB2)
    sample.set("card", "SUITS = ('heart', 'club', 'spade', 'diamond')\n" + sample.source("card"))
    sample.set("card", sample.source("card") + broken)
    sample.swap("card_deck", "for suit in SUITS_IN_ORDER", "for suit in SUITS")
    first, *later = graded(sample).notebooks
    assert first.score == 0
    assert [v.name for notebook in later for v in notebook.verdicts if v.failure] == []


@pytest.mark.parametrize("flush", ["self._cards}", "self._cards[:-1]}"], ids=["right", "wrong"])
def test_a_mistake_costs_once_where_the_solution_does_not_fit_a_sound_earlier_class(graded, flush):
    sample = Sample(LAB4).swap(
        "poker_hand", "suit for card in self._cards}", f"suit for card in {flush}"
    )
    usual = graded(sample).notebooks
    # A plain Enum is a right Suit, but the solution's Card cannot put its members in order.
    design, card, *later = graded(
        sample.set("suit", sample.source("suit").replace("IntEnum", "Enum"))
    ).notebooks
    assert design.score == usual[0].score and card.score < usual[1].score
    assert [(n.score, n.doubts) for n in later] == [(n.score, ()) for n in usual[2:]]


def test_evidence_is_shown_where_the_earlier_mistake_plays_no_part(graded):
    sample = Sample(LAB1).swap("card", *MISTAKES["card"]).swap("hand", *MISTAKES["hand"])
    hand = graded(sample).notebooks[2]
    assert all("no room" in str(v.failure) for v in hand.verdicts if v.failure)
    assert any(v.failure for v in hand.verdicts)


def test_editing_a_check_does_not_accuse_the_class(graded):
    sample = Sample(LAB1)
    assert read.from_files(sample.saved()).notebooks[0].cells[-1].intact
    sample.set("deck_step_1", "# An older remark.\n" + sample.source("deck_step_1"))
    assert notes(graded(sample)) == ""
    assert "test cells" in notes(graded(sample.set("deck_step_1", "pass")))


SCRATCH = [
    "print(Card(5, 0))",
    "card = Card(14, 3)\ncard",
    "import random\nrandom.seed(1)",
    "total = sum(range(5))",
    "# a remark",
    "class Rack:\n    pass",
    "%time 1 + 1",
    "t = 5",
]
LAB1_HABITS = [retypes, fills_a_table, corrects_a_helper, awaits, pastes_an_earlier_class]
LAB1_HABITS += [old_attempt("bottom"), old_attempt("before hidden")]
untidy_lab1 = given(
    habits=st.lists(st.sampled_from(LAB1_HABITS), max_size=3, unique=True),
    scratch=st.lists(
        st.tuples(
            st.sampled_from(["card", "deck", "hand", "deal_hands"]),
            st.sampled_from(SCRATCH),
            st.sampled_from(["below", "before hidden", "bottom"]),
        ),
        max_size=5,
    ),
)


def made(habits, scratch):
    sample = Sample(LAB1)
    # A pasted or retyped class is copied before its helpers are moved out of it.
    for habit in sorted(habits, key=lambda habit: habit is not pastes_an_earlier_class):
        habit(sample)
    for cell in scratch:
        sample.add(*cell)
    return sample


@settings(max_examples=12)
@untidy_lab1
def test_right_code_gets_full_marks_however_untidy(graded, habits, scratch):
    result = graded(made(habits, scratch))
    assert result.score == 90, failures(result)[:1]


def checks_pass(sample, folder):
    """Whether "Restart and Run All" shows a tick under every check, in real kernels."""
    sample.write(folder)
    ran = [kernels.run(kernels.read(folder / name), folder) for name in sample.files]
    said = [
        kernels.said(c)
        for n in ran
        for c in n.cells
        if c.metadata.get("nbgrader", {}).get("grade") and "cardkit.check(" in c.source
    ]
    assert all("✓" in text for text in said), said
    return ran


@pytest.mark.full
@settings(max_examples=6)
@untidy_lab1
def test_what_passes_restart_and_run_all_gets_full_marks(graded, tmp_path_factory, habits, scratch):
    sample = made(habits, scratch)
    for name, ran in zip(
        sample.files, checks_pass(sample, tmp_path_factory.mktemp("lab")), strict=True
    ):
        sample.files[name] = json.loads(json.dumps(ran))
    assert graded(sample).score == 90


def test_later_notebooks_and_progress_see_the_class_that_the_grader_does(graded, tmp_path):
    sample = Sample(LAB1)
    for habit in (retypes, old_attempt("below"), hides_a_built_in):
        habit(sample)
    sample.add("deck", "Deck.top = lambda self: 'mine'", "bottom")
    sample.add("deal_hands", "assert Deck().top() == 'mine'")
    sample.write(tmp_path)
    last = kernels.run(kernels.read(tmp_path / "4_deal_hands.ipynb"), tmp_path)
    said = "".join(kernels.said(cell) for cell in last.cells if cell.cell_type == "code")
    assert "✗" not in said and "○" not in said
    assert (tmp_path / f"{tmp_path.name}_hand_in.zip").exists()
    assert graded(sample).score == 90
