"""Model-written mistakes in the real labs: the first line named is the faulty one."""

import re

import pytest
from IPython import get_ipython

from cardkit import mode
from cardkit.checking.failures import CheckFailed
from cardkit.diagnosis import causes
from desk import desk, worked  # noqa: F401

HOMES = {
    "card": ("lab1_cards", "1_card"),
    "deck": ("lab1_cards", "2_deck"),
    "hand": ("lab1_cards", "3_hand"),
    "deal_hands": ("lab1_cards", "4_deal_hands"),
    "2/card": ("lab2_trump", "1_design_and_card"),
    "card_deck": ("lab2_trump", "2_card_deck"),
    "player": ("lab2_trump", "3_player"),
    "play_game": ("lab2_trump", "4_game"),
    "suit": ("lab4_poker", "1_design"),
    "4/card": ("lab4_poker", "2_card"),
    "poker_hand": ("lab4_poker", "3_poker_hand"),
    "winners": ("lab4_poker", "4_showdown"),
}
STORE, DEAL = "self._rank = rank", "return self._cards.pop(0)"
SUIT = "not (isinstance(suit, int) and Card.CLUBS <= suit <= Card.SPADES)"
POINTS = "return sum(card.rank for card in self._hand)"
OVERWRITE = "total = 0\n        for c in self._hand:\n            total = c.rank"

# The answer, words of the cause, and pairs of right and wrong. The last ends on the line meant.
FAULTS = [
    ("card", "set inside `__init__`", "    ACE = 14\n", "", "ACE: ", "14: ", STORE, "ACE = 14"),
    ("card", "Leave out `self.`", "CLUBS = 0", "self.CLUBS = 0"),
    ("card", "stored in the class", STORE, "Card._rank = rank"),
    ("card", "write `self._rank = rank`", STORE, "rank = self._rank"),
    ("card", "printed here", "return self._rank", "print(self._rank)"),
    ("card", "never ran", STORE, "    " + STORE),
    ("card", "for a parent class", "class Card:", "class Card(rank, suit):"),
    (
        "card",
        "second `class Card`",
        "    def __init__",
        "@@\n    def __init__",
        "@@",
        "class Card:",
    ),
    ("card", "`1` is not compared", SUIT, "suit != 0 or 1"),
    ("card", "did not raise it", 'raise ValueError(f"rank', 'ValueError(f"rank'),
    ("card", "needs an `f`", 'f"rank not', '"rank not'),
    (
        "deck",
        "inside the class",
        "import random\n",
        "",
        "SIZE = 52",
        "@@\n    SIZE = 52",
        "@@",
        "import random",
    ),
    ("deck", "printed here", DEAL, "print(self._cards.pop(0))"),
    ("deck", "no `return`", DEAL, "self._cards.pop(0)"),
    ("deck", "second `def deal_card`", "def shuffle", "def deal_card"),
    ("deck", "uses that None", "random.shuffle(", "self._cards = random.shuffle("),
    ("deck", "indented further", "        random.shuffle", "    random.shuffle"),
    ("hand", "has a variable `card`", "append(card)", "append(self.card)"),
    ("deal_hands", "the class itself", "print(deck)", "print(Deck)"),
    ("player", "only the last round", POINTS, "pass\n        return total", "pass", OVERWRITE),
    ("player", "never ran", 'print(f"I have', 'return (f"I have'),
    ("play_game", "is never called", "deck.is_empty()", "deck.is_empty"),
    ("suit", "makes a member", "SPADES = 3", "SPADES = 3\n    SIGNS = {0: 'c'}"),
    ("4/card", "needs `@`", "@dataclass", "dataclass"),
    ("4/card", "`rank: int`", "rank: int", "rank = int"),
    ("4/card", "`__post_init__`", "__post_init__", "__postinit__"),
    ("poker_hand", "`@property`", "@property\n    def category", "def category"),
    ("card", "set inside `__init__`", "    CLUBS = 0\n", "", STORE, "CLUBS = 0"),
    ("card", "write `self.rank = rank`", STORE, "rank = self.rank"),
    ("card", "stored `rank` in `self.r`", STORE, "self.r = rank"),
    ("card", "did not store it", STORE, "pass", "def __init__", "def __init__"),
    ("deck", "`__init__(self)`", "__init__(self)", "__init__self()"),
    ("deck", "the class itself", "append(Card(rank, suit))", "append(Card)"),
    ("winners", "printed here", "return [hand for hand in hands if hand == best]", "print([best])"),
    ("hand", "like the `raise`", "self._cards.append(card)", "    self._cards.append(card)"),
    ("winners", "has no value after it", "return []", "return"),
    ("player", "`self` must come before `card`", "take(self, card)", "take(card, self)"),
    ("player", "write `list()`", "self._hand = []", "self._hand = list"),
    ("poker_hand", "`_lt_` should be `__lt__`", "def __lt__", "def _lt_"),
]
# These leave the hint in its place.
LEADS = [
    ("deal_hands", "does not catch", "except ValueError:", "except TypeError:"),
    (
        "hand",
        "by `repr`",
        '"[" + ", ".join(str(card) for card in self._cards) + "]"',
        "str(self._cards)",
    ),
    ("winners", "used it up", "    hands = list(hands)\n", "", "max(hands)", "max(hands)"),
    ("card", "`rank` = 14, this condition was true", "rank <= Card.MAX", "rank < Card.MAX"),
    ("card", "look at `rank`", "self._suit = suit", "self._suit = rank"),
    ("card", "look at `_rank`", "return self._suit", "return self._rank"),
    ("card", "only in its spaces", "{name:>2}", "{name:<2}"),
    ("card", "the `♥`", '"♡"', '"♥"'),
    ("card", "the value 'J'", "JACK = 11", "JACK = 'J'"),
    ("deck", "`Card` refused a value", "range(Card.MIN_RANK,", "range(1,"),
    ("deck", "one number too early", "Card.MAX_RANK + 1", "Card.MAX_RANK"),
    ("deck", "look at `pop`", "pop(0)", "pop()"),
    ("hand", "the `raise` on line 19 never ran", ">= Hand.SIZE", "> Hand.SIZE"),
    ("2/card", "the other way round", "(self, suit, rank)", "(self, rank, suit)"),
    ("card_deck", "wanted a `bool`", "return not self._cards", "return len(self._cards)"),
    ("card", "look at `_rank`", "[self._suit]", "[self._rank]"),
    ("deck", "`list` and `int`", "not self._cards", "self._cards == 0"),
    ("deck", "look at `self._cards[0]`", DEAL, "return self._cards[0]"),
    ("player", "changed anything", "self._hand.clear()", "pass", "def return_", "def return_"),
    ("hand", "look at `=`", "self._cards.append(card)", "self._cards = [card]"),
    ("card_deck", "stopped before `13`", "range(1, 14)", "range(1, 13)"),
    ("4/card", "no `order=True`", ", order=True", ""),
    (
        "4/card",
        "the other way round",
        "    suit: Suit\n",
        "",
        "rank: int",
        "@@\n    rank: int",
        "@@",
        "suit: Suit",
    ),
    ("poker_hand", "`@total_ordering`", "@total_ordering\n", "", "class Poker", "class Poker"),
    ("poker_hand", "let Python decide", "return NotImplemented", "raise NotImplementedError"),
    ("4/card", "not frozen", "frozen=True, ", ""),
    ("poker_hand", "needs an iterator", "iter(self._cards)", "self._cards"),
    ("poker_hand", "look at `PAIR`", "(2, 2, 1): Category.TWO_PAIR", "(2, 2, 1): Category.PAIR"),
    ("poker_hand", "is only text", "return Category.HIGH_CARD", 'return "HIGH_CARD"'),
    ("player", "look at this text", "points!", "points"),
    ("player", "look at `min(card.rank, 10)`", "card.rank for", "min(card.rank, 10) for"),
]


@pytest.fixture
def attempt(desk, monkeypatch):  # noqa: F811
    """Runs an answer with these changes, and gives its output and the line of the last change."""
    monkeypatch.setattr(causes, "PASSED_OVER", ())

    def run(answer, *pairs, kind="text/plain"):
        (lab, notebook), cell = HOMES[answer], answer.rpartition("/")[2]
        desk.open(lab, notebook, solved=[str(n) for n in range(1, int(notebook[0]))])
        source = worked(lab, cell)
        for right, wrong in zip(pairs[::2], pairs[1::2], strict=True):
            line = (source[: source.index(right)] + wrong).count("\n") + 1
            source = source.replace(right, wrong, 1)
        desk.run(source, cell)
        return "".join(output.get(kind, "") for output in desk.outputs), line

    return run


@pytest.mark.full(but=20)
@pytest.mark.parametrize("row", FAULTS + LEADS, ids=lambda row: f"{row[0]} {row[1]}")
def test_the_first_line_named_is_the_faulty_one(attempt, row):
    answer, words, *pairs = row
    shown, line = attempt(answer, *pairs)
    named = re.search(r"[Ll]ine (\d+)(.*)", shown)
    assert named and (int(named[1]), words in named[2]) == (line, True), shown
    assert ("\n    hint " in shown) == (row in LEADS)


def test_a_class_that_a_given_helper_builds_is_looked_at(attempt):
    flush = "len({card.suit for card in self._cards}) == 1"
    method = f"def _is_flush(self):\n        return {flush}\n\n    def _ranks"
    shown, line = attempt("poker_hand", flush, "@@", "def _ranks", method, "@@", "self._is_flush")
    assert f"Line {line}: `_is_flush` is never called" in shown


def test_a_variable_called_list_is_not_taken_for_the_class(attempt):
    own = "list = []\n        self._hand = list"
    shown, line = attempt("player", "self._hand = []", own, "points!", "points")
    assert re.findall(r"Line (\d+)", shown) == [str(line)]


def test_a_cell_above_that_has_not_run_is_no_misspelling(desk):  # noqa: F811
    desk.open("lab4_poker", "4_showdown", solved="123")
    desk.run(worked("lab4_poker", "test_winners"), "test_winners")
    shown = desk.outputs[-1]["text/plain"]
    assert shown.startswith("Line 2: `FakeHand` comes from a cell above, which has not run")


def test_an_edit_that_gets_the_check_no_further_is_not_advised(attempt):
    shown, _ = attempt("deck", "random.shuffle(self._cards)", "random.shuffle(self._card)")
    assert "Did you mean `_cards`?" in shown
    shown, _ = attempt("deck", "random.shuffle(self._cards)", "self._card.shuffle(1, 2)")
    assert "AttributeError" in shown and "Did you mean" not in shown


def test_a_change_that_breaks_an_earlier_step_names_no_line(attempt):
    shown, _ = attempt("card_deck", "shuffle(self._cards)", "shuffle([c for c in self._cards])")
    assert "✗ Step 5" in shown and "look at" not in shown  # `pop()` would pass step 5 alone


def test_a_grader_tries_no_small_changes(attempt, monkeypatch):
    assert "look at `pop`" in attempt("deck", "pop(0)", "pop()")[0]
    monkeypatch.setattr(mode, "current", mode.NBGRADER)
    check = "@cardkit.check('It deals')\ndef _(t):\n    t.equal('Deck().deal_card().rank', 2)"
    with pytest.raises(CheckFailed) as failed:
        exec(check, get_ipython().user_ns)
    assert "look at" not in str(failed.value) and failed.value.watch


def test_a_hint_is_not_shown_for_a_constant_that_its_step_only_uses(desk):  # noqa: F811
    desk.open("lab1_cards", "1_card")
    desk.run("class Card:\n    def __init__(self, rank, suit): pass", "card", "text/markdown")
    page = desk.outputs[-1]["text/markdown"]
    assert "A class constant is written" in page and "and then the suit" not in page


def test_further_runs_leave_no_mark_on_the_students_classes(desk):  # noqa: F811
    desk.open("lab1_cards", "1_card")
    desk.run("class A:\n    made = []\n    def __init__(self):\n        A.made.append(1)")
    check = "@cardkit.check('It works')\ndef _(t):\n    t.equal('A() and len(A.made)', 5)"
    assert "Watch it run" in desk.run(check, kind="text/html")
    assert desk.shell.user_ns["A"].made == [1]


def test_each_failed_step_has_a_player_and_a_passing_cell_has_none(attempt):
    page, _ = attempt("card", STORE, "    " + STORE, kind="text/markdown")
    assert page.count("data-frames") == page.count(">✗<") == 2
    assert "data-frames" not in attempt("card", STORE, STORE, kind="text/markdown")[0]


def test_the_result_comes_first_and_then_every_failed_step_gets_its_cause_and_player(desk):  # noqa: F811
    desk.open("lab1_cards", "2_deck", solved=["1"])
    source = worked("lab1_cards", "deck").replace("self._cards = []", "self._cards == []")
    source = source.replace('"""Put the cards', "# Put the cards")  # style has nothing to watch
    page = desk.run(source, "deck", "text/markdown")
    assert page.count("data-frames") == page.count("only asks whether") == page.count(">✗<") - 1 > 3
    early, late = (output.data for output in desk.shown.outputs)
    assert early["text/plain"] == late["text/plain"]
    assert early["text/markdown"].count("only asks whether") == 1
    assert "data-frames" not in early["text/markdown"]


def test_what_the_students_code_displays_in_further_runs_is_not_shown(desk):  # noqa: F811
    desk.open("lab1_cards", "2_deck", solved=["1"])
    source = worked("lab1_cards", "deck").replace("self._cards = []", "display('new')")
    desk.run(source, "deck")
    (steps,) = desk.outputs
    assert "data-frames" in steps["text/markdown"]


def test_a_change_to_a_constant_that_breaks_an_earlier_step_names_no_line(desk):  # noqa: F811
    desk.open("lab1_cards", "1_card")
    desk.run("class Box:\n    SIZE = 3\n    def size(self):\n        return Box.SIZE")
    check = "@cardkit.check('It works')\ndef _(t):\n    t.equal('Box().size()', {})\n"
    assert "Line 2: look at `3`" in desk.run(check.format(4))
    assert "look at" not in desk.run(check.format(3) + check.format(4))


def test_a_member_of_an_enum_is_not_taken_for_its_value(desk):  # noqa: F811
    desk.open("lab1_cards", "1_card")
    body = "    def __str__(self):\n        if self == Coin.HEADS:\n            return 'x'\n"
    desk.run(f"import enum\nclass Coin(enum.Enum):\n    HEADS = 'heads'\n{body}")
    shown = desk.run("@cardkit.check('It works')\ndef _(t):\n    t.equal('str(Coin.HEADS)', 'y')")
    assert "you got" in shown and "never equal" not in shown
