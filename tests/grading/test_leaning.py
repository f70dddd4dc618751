"""A mistake costs once, even if later notebooks lean on how the faulty class is built."""

import ast
import re
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkit.code.mutants import mutants
from cardlab.audit.specimens import answer_cells
from courses import real_lab
from untidy import LAB1, LAB2, LAB3, LAB4, Sample, doubts, specimens, styled

NO_BRACKETS = "hand", 'return "["', 'return "("'
DEALS = "deal_hands", "hand.add_card("


@pytest.fixture(scope="module")
def grade(graded):
    return partial(graded, slip_percent=20)


def lost(result):
    """The notebooks that lost points."""
    return [n.name[0] for n in result.notebooks if any(v.failure for v in n.verdicts)]


def counting():
    """Lab 1 with a Hand that has a public list, and a count beside it."""
    sample = Sample(LAB1)
    sample.set("hand", sample.source("hand").replace("_cards", "held"))
    sample.swap("hand", "self.held = []", "self.count, self.held = 0, []")
    return sample.swap("hand", "self.held.append(card)", "self.held.append(card); self.count += 1")


@pytest.mark.full(but=2)
@pytest.mark.parametrize(
    ("fault", "use"),
    [
        (NO_BRACKETS, "hand.held.append("),
        (NO_BRACKETS, "assert hand.count == len(hand); hand.add_card("),
        (("hand", "= 0, []", "= 0, 1 // 0"), "hand.held.append("),
    ],
)
def test_a_later_answer_may_use_the_fields_of_a_faulty_class(grade, fault, use):
    result = grade(counting().swap(*fault).swap(*DEALS, use))
    assert (lost(result), doubts(result)) == (["3"], "")


def test_a_later_answer_may_use_a_second_name_for_the_list(grade):
    sample = counting().swap("hand", "= 0, []", "= 0, []; self.add = self.held")
    result = grade(sample.swap(*NO_BRACKETS).swap(*DEALS, "hand.add.append("))
    assert (lost(result), doubts(result)) == (["3"], "")


def test_a_person_is_asked_if_only_the_faulty_method_keeps_the_count(grade):
    sample = counting().swap("hand", "self.held.append(card);", "self.held.remove(card);")
    last = grade(sample.swap(*DEALS, "assert hand.count == len(hand); hand.add_card(")).notebooks[3]
    assert [hold.kind for hold in last.holds] == ["does not fit"]


def test_a_later_mistake_beside_a_field_costs_what_it_does_alone(grade):
    sample = counting().swap(*DEALS, "assert hand.count == len(hand); hand.add_card(")
    sample.swap("deal_hands", "What remains", "Left over")
    alone, both = grade(sample).notebooks[3], grade(sample.swap(*NO_BRACKETS)).notebooks[3]
    assert both.score == alone.score < 25 and not both.holds


def test_a_field_is_known_by_the_argument_that_it_keeps(grade):
    sample = Sample(LAB1).swap("card", "return self._rank", "return 2")
    sample.set("card", sample.source("card").replace("._rank", "._number"))
    sample.swap("hand", "str(card) for", "str(Card(card._number, card.suit)) for")
    assert lost(grade(sample)) == ["1"]


def test_a_method_that_is_not_at_fault_keeps_its_extra_behaviour(grade):
    sample = Sample(LAB1).swap("deck", "deck is empty", "none")
    sample.swap("deck", "random.shuffle(self._cards)", "random.shuffle(self._cards); return self")
    assert lost(grade(sample.swap("deal_hands", "deck.shuffle()", "deck = deck.shuffle()"))) == [
        "2"
    ]


def test_an_error_of_the_students_own_catches_the_solutions(grade):
    sample = Sample(LAB1).swap("deck", 'IndexError("deck is empty")', 'Empty("none")')
    sample.swap("deck", "class Deck:", 'class Empty(IndexError):\n    "No cards."\nclass Deck:')
    assert lost(grade(sample.swap("deal_hands", "IndexError", "Empty"))) == ["2"]


@pytest.mark.full(but=1)
@pytest.mark.parametrize(
    ("extra", "use"),
    [
        (
            ("deck", "class Deck:", 'class Empty(Exception):\n    "Never raised."\nclass Deck:'),
            ("deal_hands", "IndexError", "Empty"),
        ),
        (
            ("hand", "self._cards = []", "self._played, self._cards = [], []"),
            (*DEALS, "hand._played.append("),
        ),
    ],
)
def test_an_earlier_fault_does_not_make_the_wrong_error_or_list_right(grade, extra, use):
    sample = Sample(LAB1).swap(*extra).swap(*use)
    alone = grade(sample).notebooks[3]
    both = grade(sample.swap("deck", "deck is empty", "none").swap(*NO_BRACKETS)).notebooks[3]
    assert both.score == alone.score < 25


def test_a_patched_class_lends_no_helper_and_shows_no_value(grade):
    """The count makes the patch necessary. Only the solution's Card has `_SYMBOLS`."""
    sample = counting().swap(*NO_BRACKETS).swap("card", "{name:>2}", "{name:>3}")
    sample.set("card", sample.source("card").replace("_SYMBOLS", "_SIGNS"))
    sample.swap(*DEALS, "assert hand.count == len(hand); hand.add_card(")
    sample.swap("deal_hands", 'print("What remains")', 'Card._SYMBOLS; print("What remains")')
    failed = {v.name: v.failure for v in grade(sample).notebooks[3].verdicts if v.failure}
    assert "deal_in_turn" not in failed and "deal_remains" in failed
    assert "♣" not in dict(failed["deal_remains"].rows)["you got"]


@pytest.mark.full(but=2)
@pytest.mark.parametrize(
    ("lab", "style", "fault"),
    [
        # A deck that is a list, and a game that slices it. The tests define the class anew.
        (LAB2, "urn_and_own_helpers", ("card_deck", "self.append(card)", "pass")),
        # Errors of the student's own, which main catches by name.
        (LAB1, "own_helpers", ("card", ":>2}", ":>3}")),
        # Cards that are tuples, and a hand that indexes them.
        (LAB3, "named_tuples", ("card_deck", "self.pop(0)", "self.pop()")),
        (LAB3, "named_tuples", ("hand", "if total <= TOP", "if total < TOP")),
        # A default value that the handout's method lacks.
        (LAB3, "named_tuples", ("card", "text = str(self)", "text = None")),
        # A constructor that takes more than the handout's.
        (LAB3, "slots_and_showmanship", ("hand", "first.rank == second.rank", "False")),
        (LAB3, "slots_and_showmanship", ("blackjack_dealer", "range(17)", "range(7)")),
        (LAB4, "one_number", ("card", " not valid", " is wrong")),
    ],
)
def test_a_fault_in_another_style_costs_little_later(grade, lab, style, fault):
    result = grade(styled(lab, style).swap(*fault))
    assert lost(result)[0] == answer_cells(real_lab(lab))[fault[0]].name[0]
    assert (lost_later(lab, result, fault[0]), doubts(result)) == (0, "")


@pytest.mark.full(but=1)
@pytest.mark.parametrize(
    ("lab", "style", "cell", "method"),
    [
        (LAB1, "guarded_attributes", "deck", "__str__"),
        (LAB2, "fresh_reader", "player", "points"),
        (LAB3, "named_tuples", "card_game", "new_deck"),
        (LAB4, "first_year", "poker_hand", "category"),
    ],
)
def test_a_faulty_class_of_another_style_costs_nothing_later(grade, lab, style, cell, method):
    sample = styled(lab, style)
    tree = ast.parse(sample.source(cell))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == method:
            node.body = ast.parse("'Does nothing.'").body
    result = grade(sample.set(cell, ast.unparse(tree)))
    assert [n.name for n in result.notebooks if any(v.failure for v in n.verdicts)] == [
        answer_cells(real_lab(lab))[cell].name
    ]
    assert doubts(result) == ""


def test_the_solutions_deck_can_stand_in_beside_the_students_own_card(grade):
    """This main catches an error that only the student's Card raises, and that Card is right."""
    sample = styled(LAB1, "own_helpers").swap("deck", "raise EmptyDeckError", "return None")
    sample.swap("hand", "f\"[{', '.join(self.names())}]\"", "', '.join(self.names())")
    sample.swap(
        "deal_hands",
        'section("Shuffled", deck.shuffle())',
        'deck.shuffle(); section("Shuffled", deck)',
    )
    result = grade(sample.swap("deal_hands", "reported(EmptyDeckError)", "reported(IndexError)"))
    assert result.notebooks[-1].score == 25 and not doubts(result)


def lost_later(lab, result, cell):
    masters = real_lab(lab).masters
    first = masters.index(answer_cells(real_lab(lab))[cell]) + 1
    points = sum(test.points for master in masters[first:] for test in master.having("test"))
    return points - sum(notebook.score for notebook in result.notebooks[first:])


@pytest.mark.parametrize(
    ("lab", "draws"),
    [
        (LAB1, 2),
        *(pytest.param(lab, 40, marks=pytest.mark.full) for lab in (LAB1, LAB2, LAB3, LAB4)),
    ],
)
def test_a_faulty_method_costs_at_most_five_later_or_a_person_is_asked(grade, lab, draws):
    homes = answer_cells(real_lab(lab))

    def is_judged(mutant):
        tests = "".join(test.source for test in homes[mutant.change.cell].having("test"))
        method = mutant.change.within.partition(".")[2]
        return method in ("__str__", "__len__") or (method and re.search(rf"\.{method}\b", tests))

    @settings(max_examples=draws)
    @given(st.randoms(use_true_random=True))
    def check(chance):
        style = chance.choice(sorted(specimens(lab).right))
        answers = specimens(lab).right[style]
        early = [cell for cell in homes if homes[cell] is not real_lab(lab).masters[-1]]
        mutant = chance.choice([m for c in early for m in mutants(c, answers[c]) if is_judged(m)])
        cell = mutant.change.cell
        result = grade(styled(lab, style).set(cell, mutant.source))
        if homes[cell].name[0] in lost(result):
            assert lost_later(lab, result, cell) <= 5 or doubts(result), (style, mutant)

    check()
