"""The three laws of docs/hand-ins.md, on the real labs, with several faults at once."""

import ast
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardlab.audit.slips import sample as slips_in
from cardlab.audit.specimens import answer_cells
from cardlab.grading import fixes
from cardlab.grading.parts import is_readable
from cardlab.views.feedback import pages
from courses import real_lab
from untidy import LAB1, LAB2, LAB3, LAB4, Sample, doubts, failures, specimens, standing_of, styled

LABS = [LAB1, LAB2, LAB3, LAB4]
HALF_WRITTEN = ["for i in", "if self.", "x = [1, 2 +", "print('a' 'b", "TODO: finish this part"]
# A few draws of each lab run always, and many with --full.
each_lab = pytest.mark.parametrize(
    ("lab", "draws"),
    [(LAB1, 3), (LAB2, 3), *(pytest.param(lab, 20, marks=pytest.mark.full) for lab in LABS)],
)


@pytest.fixture(scope="module")
def grade(graded):
    return partial(graded, slip_percent=20)


def mistaken(lab, *names):
    sample = Sample(lab)
    for mistake in (specimens(lab).mistakes[name] for name in names):
        sample.set(mistake.cell, mistake.source)
    return sample


def inside_functions(source):
    """The statements, other than docstrings, that stand right in a function, on their own line."""
    functions = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef)]
    return [
        node
        for function in functions
        for node in function.body[bool(ast.get_docstring(function)) :]
        if node.lineno > function.lineno and not isinstance(node, ast.FunctionDef)
    ]


def with_line(source, node, text):
    lines = source.split("\n")
    lines.insert(node.lineno - 1, " " * node.col_offset + text)
    return "\n".join(lines)


def scores(result):
    return {(n.name, v.name): v.score for n in result.notebooks for v in n.verdicts}


def under(sample, cell, lines):
    return sample.set(cell, f"{sample.source(cell)}\n{lines}")


# Law 1: a broken part costs that part.


@each_lab
def test_a_line_that_does_not_parse_costs_what_a_crash_there_does_and_the_price(grade, lab, draws):
    @settings(max_examples=draws)
    @given(st.randoms(use_true_random=True))
    def check(chance):
        style = chance.choice(sorted(specimens(lab).right))
        answers = specimens(lab).right[style]
        places = [(c, n) for c in answer_cells(real_lab(lab)) for n in inside_functions(answers[c])]
        cell, node = chance.choice(places)
        broken, crashing = (
            grade(styled(lab, style).set(cell, with_line(answers[cell], node, text)))
            for text in (chance.choice(HALF_WRITTEN[:3]), "raise SyntaxError")
        )
        assert "does not run" not in doubts(broken)
        assert broken.score < crashing.score or not any(n.slips for n in broken.notebooks)
        for test, score in scores(crashing).items():
            assert score * 0.8 - 1e-6 <= scores(broken)[test] <= score, test

    check()


@pytest.mark.parametrize("lab", LABS)
def test_any_cell_is_made_readable_and_keeps_its_other_methods(lab):
    @settings(max_examples=25)
    @given(st.randoms(use_true_random=True))
    def check(chance):
        answers = chance.choice(list(specimens(lab).right.values()))
        source = chance.choice([text for text in answers.values() if inside_functions(text)])
        lines = source.split("\n")
        for node in chance.choices(inside_functions(source), k=3):
            line = lines[node.lineno - 1]
            lines[node.lineno - 1] = chance.choice(
                [line[2:], line.lstrip(), " " * node.col_offset + chance.choice(HALF_WRITTEN)]
            )
        fixed, _ = fixes.readable("\n".join(lines))
        assert is_readable(fixed), fixed
        assert members(fixed) == members(source), fixed

    def members(source):
        classes = [node for node in ast.parse(source).body if isinstance(node, ast.ClassDef)]
        return [(c.name, m.name) for c in classes for m in c.body if isinstance(m, ast.FunctionDef)]

    check()


@pytest.mark.full(but=3)
@pytest.mark.parametrize(
    ("cell", "old", "new", "least"),
    [
        ("card", "    CLUBS = 0", "    FACES = [J, Q, K, A]\n    CLUBS = 0", 84.6),
        (
            "deck",
            "shuffle(self._cards)",
            "shuffle(self._cards)\n    d = Deck()\n    print(d)",
            85.2,
        ),
        ("deck", "        for start in", "for start in", 82),
        ("deck", "        for start in", "    for start in", 82),
        ("deck", "        random.shuffle(", "    random.shuffle(", 83.2),
        ("hand", "class Hand:", "class Hand(cards):", 87.2),
        ("hand", "class Hand:", "@no_such_decorator\nclass Hand:", 87.2),
        ("hand", "class Hand:", "class Hand ( [ 5", 87.2),
        ("hand", "def __str__(self):", "def __str__(self ( [ 5", 84.8),
    ],
)
def test_a_part_of_a_class_takes_only_itself_down(grade, cell, old, new, least):
    result = grade(Sample(LAB1).swap(cell, old, new))
    assert least - 1e-6 <= result.score < 90
    assert doubts(result) == ""


@pytest.mark.full
def test_a_half_written_line_holds_nobody_even_if_nothing_is_won_back(grade):
    sample = Sample(LAB4).swap(
        "test_winners", "    return [hand.name", "    for i in\n    [hand.name"
    )
    result = grade(sample)
    assert doubts(result) == "" and 80 <= result.score < 90


def test_an_open_bracket_does_not_swallow_the_lines_below_it(grade):
    lines = "            self._cards.append(self._cards[\n            # how?\n"
    result = grade(
        Sample(LAB1).swap("hand", '            raise ValueError("hand is full")\n', lines)
    )
    assert result.score == pytest.approx(
        90 - 2 - 12 * 0.2
    )  # the full hand, and a fifth of the rest


def test_there_is_no_cap_on_missing_colons(grade):
    sample = Sample(LAB1)
    result = grade(sample.set("deck", sample.source("deck").replace("(self):", "(self)")))
    assert (result.score, len(result.notebooks[1].slips)) == (pytest.approx(85.2), 5)


def test_the_tests_that_need_a_part_that_was_left_out_name_it(grade):
    result = grade(Sample(LAB1).swap("deck", "random.shuffle(self._cards)", "for i in"))
    (slip,) = result.notebooks[1].slips
    assert (slip.left_out, slip.before.strip()) == (True, "for i in")
    assert {failure.cause.line for failure in failures(result)} == {slip.cause.line}
    page = pages(real_lab(LAB1), standing_of(real_lab(LAB1), result))["index.html"].decode()
    assert (page.count('class="box cause"'), "SyntaxError" in page) == (1, False)


@pytest.mark.parametrize(
    "lines",
    [
        "d = Deck()\nlen = len(d)\nstr = str(d)",
        "Deck = Deck()",
        "Deck.SIZE = 3\nCard = Card(5, 0)",
        "def test_deck():\n    assert len(Deck()) == 52\nclass TestDeck:\n    def run(self): 7",
    ],
)
def test_trial_lines_under_a_right_class_cost_nothing(grade, lines):
    result = grade(under(Sample(LAB1), "deck", lines))
    assert (result.score, doubts(result)) == (90, "")


def test_a_helper_named_like_a_test_is_judged_for_style(grade):
    sample = under(Sample(LAB1), "hand", "def test_full(size):\n    return size >= 5")
    sample.swap("hand", "len(self._cards) >= Hand.SIZE", "test_full(len(self))")
    assert grade(sample).score == 87.5  # no docstring, and a number without a name


# Law 2: a mistake costs once. Law 3: another mistake never raises the score.


@each_lab
def test_two_faults_cost_at_least_the_greater_and_at_most_their_sum(grade, lab, draws):
    homes, solved = answer_cells(real_lab(lab)), Sample(lab)
    mistakes = specimens(lab).mistakes.values()
    faults = [(m.cell, m.source) for m in mistakes if homes[m.cell].name == m.notebook]
    slips = slips_in({cell: solved.source(cell) for cell in homes}, lab, len(faults))
    faults += [(slip.cell, slip.source) for slip in slips]

    def lost(*made):
        sample = Sample(lab)
        for cell, source in made:
            sample.set(cell, source)
        return round(90 - grade(sample).score, 4)

    @settings(max_examples=draws)
    @given(st.randoms(use_true_random=True))
    def check(chance):
        first = chance.choice(faults)
        second = chance.choice([f for f in faults if homes[f[0]] is not homes[first[0]]])
        alone = lost(first), lost(second)
        assert max(alone) <= lost(first, second) <= sum(alone) + 1e-3, (first, second)

    check()


PRINTS = ("player", "return sum(card.rank for card in self._hand)", "print(self._hand)")


def test_a_slip_behind_an_earlier_fault_is_fixed(grade):
    slip = ("play_game", "if winners or", "if len(winers) or")
    both = grade(Sample(LAB2).swap(*PRINTS).swap(*slip))
    assert both.score == pytest.approx(grade(Sample(LAB2).swap(*PRINTS)).score - 4.5)


@pytest.mark.full(but=1)
@pytest.mark.parametrize(
    "other",
    [("player", "self.name = name", "self.name = 'x'"), ("card", "rank not valid", "no rank")],
)
def test_the_solution_supplies_no_member_that_earlier_tests_did_not_judge(grade, other):
    result = grade(mistaken(LAB3, "double_without_money").swap(*other))
    assert result.notebooks[-1].score == 54.5


def test_a_wrong_constant_of_the_students_stays_wrong(grade):
    sample = Sample(LAB2).swap("card", '("heart", "club"', '("club", "heart"')
    sample.swap("card_deck", "for suit in SUITS_IN_ORDER", "for suit in Card.SUITS")
    assert grade(sample).score == 87
    assert grade(sample.swap("card", "MIN_RANK = 1", "MIN_RANK = 0")).score == 86


def test_an_edit_is_not_chosen_by_its_score(grade):
    def returning_at(indent):
        loop = "total = 0\n        for card in self._hand:\n            total += card.rank\n"
        return grade(Sample(LAB2).swap(*PRINTS[:2], f"{loop}{' ' * indent}return total")).score

    assert returning_at(10) <= returning_at(12) == 81.5


def test_a_line_with_two_fixes_is_fixed_if_no_test_can_tell_them_apart(grade):
    sample = styled(LAB2, "first_term").swap("card", "   self.r = rank", "  self.r = rank")
    result = grade(sample)
    assert result.score == 86.5 and not any(slip.left_out for slip in result.notebooks[0].slips)


def test_another_slip_does_not_hide_that_two_fixes_differ(grade):
    loop = "total = 0\n        for card in self._hand:\n            total += card.rank\n"
    sample = Sample(LAB2).swap(*PRINTS[:2], f"{loop}{' ' * 10}return total")
    player = grade(sample.swap("player", "__init__", "__int__")).notebooks[2]
    assert [slip.left_out for slip in player.slips] == [True, False]


def test_of_two_fixes_one_that_cannot_run_does_not_count(grade):
    line = "self._add(Card(rank, suit)"
    sample = Sample(LAB1).swap("deck", "self._cards.append(Card(rank, suit))", line)
    under(sample, "deck", "    def _add(self, card):\n        self._cards.append(card)")
    (slip,) = grade(sample).notebooks[1].slips
    assert len(slip.cause.edits) == 2
    assert (slip.after.strip(), slip.cost) == (f"{line})", pytest.approx(4.8))


def test_a_constant_that_fails_costs_the_tests_that_need_its_value(grade):
    sample = Sample(LAB4).swap("poker_hand", "(14, 5, 4, 3, 2)", "(Card.ACE, 5, 4, 3, 2)")
    unknown = grade(Sample(LAB4).swap("poker_hand", "(14, 5, 4, 3, 2)", "(15, 5, 4, 3, 2)"))
    assert grade(sample).notebooks[2].score == pytest.approx(unknown.notebooks[2].score * 0.8)


# What is not the student's doing


@pytest.mark.parametrize(
    ("imports", "use", "lacking"),
    [
        ("import absent, random", "", None),
        ("import random\nfrom absent import unused\nfrom itertools import absent_too", "", None),
        ("from absent import random", "", "absent"),
        ("import absent_one, absent, random", "absent.sleep(0); ", "absent"),
        ("import itertools, random", "itertools.in_years_to_come; ", "itertools.in_years_to_come"),
    ],
)
def test_what_the_graders_python_lacks_is_no_slip(grade, imports, use, lacking):
    sample = Sample(LAB1).swap("deck", "import random", imports)
    sample.swap("deck", "random.shuffle(self", f"{use}random.shuffle(self")
    deck = grade(sample.swap("deck", "deck is empty", "no cards")).notebooks[1]
    assert [hold.subject for hold in deck.holds] == [lacking] * bool(lacking)
    assert (deck.slips, deck.score == 22.5) == ((), not lacking)


@pytest.mark.parametrize(
    "winners", ["list(set(winners))", "random.SystemRandom().sample(winners, len(winners))"]
)
def test_the_same_hand_in_always_gets_the_same_score(grade, winners):
    sample = Sample(LAB2).swap("play_game", "return winners", f"return {winners}")
    sample.set("play_game", "import random\n" + sample.source("play_game"))
    first, *others = (scores(grade(sample, sandbox=on)) for on in (True, True, True, False))
    assert others == [first] * 3
    assert sum(first.values()) < 90


def test_to_print_the_sample_run_deals_no_cards(grade):
    (run,) = (
        text
        for cell in real_lab(LAB1).masters[-1].having("text")
        for text in cell.source.split("```")
        if "What remains\n" in text and "♣" in text
    )
    body = f'    MAX_PLAYERS = 10\n    def main():\n        "Deal."\n        print({run!r})'
    last = grade(Sample(LAB1).set("deal_hands", f'class DealHands:\n    "Deals."\n{body}'))
    earned = {v.name for v in last.notebooks[-1].verdicts if v.score}
    style = {"deal_docstrings", "deal_named_numbers", "deal_max_players", "deal_one_public_method"}
    assert earned - {"deal_headings"} == style


# What a student sees of a run on the solution's classes

NO_CARDS = ("card", "self._suit = suit", "self._suit = 1 // 0")


def test_a_failure_on_the_solutions_classes_shows_what_ran_and_the_students_line(grade):
    deck = grade(Sample(LAB1).swap(*NO_CARDS).swap("deck", "deck is empty", "none")).notebooks[1]
    verdicts = [verdict for verdict in deck.verdicts if verdict.failure]
    assert deck.carried and len(verdicts) == 2
    for verdict in verdicts:
        told = str(verdict.failure)
        for part in ("deck.deal_card()", 'raise IndexError("none")', "“deck is empty”"):
            assert part in told
        assert "IndexError: none" in str(verdict.whole_failure) and "ZeroDivision" not in told


@pytest.mark.parametrize("code", ["{}", "{}[::-1]", "{}.encode().hex()", "' '.join({})"])
@pytest.mark.parametrize(
    "way",
    [
        "raise ValueError({})",
        "raise cardkit.checking.failures.CheckFailed(cardkit.checking.failures.Failure('', "
        "[(label, {}) for label in ('you ran', 'we wanted', 'hint')]))",
    ],
    ids=["raised", "forged"],
)
def test_the_solution_cannot_be_read_from_the_feedback(grade, way, code):
    start = "cardkit.mode.sources[1].index('_SYMBOLS = ')"
    secret = code.format(f"cardkit.mode.sources[1][{start}:][:60]")
    sample = Sample(LAB1).set("card", "class Card:\n    'Mine.'")
    sample.swap("deck", "random.shuffle(self._cards)", way.format(secret))
    deck = grade(sample).notebooks[1]
    solution = real_lab(LAB1).masters[0].having("answer")[0].solution
    leak = eval(code.format("text"), {"text": solution[solution.index("_SYMBOLS = ") :][:60]})
    shown = [v for v in deck.verdicts if v.failure]
    assert any(leak[8:30] in str(verdict.whole_failure) for verdict in shown)
    assert not any(leak[8:30] in str(verdict.failure) for verdict in shown)


# Carrying on, test by test


def test_an_earlier_fault_is_not_blamed_for_what_fails_without_it(grade):
    sample = Sample(LAB2).swap("card_deck", "deck = tuple(", "deck = list(")
    sample.swap("card_deck", "list(self.initial_card_deck)", "self.initial_card_deck")
    game = grade(
        sample.swap("play_game", "MIN_WINNING_POINTS <=", "MIN_WINNING_POINTS <")
    ).notebooks[-1]
    causes = [verdict.failure.cause for verdict in game.verdicts if verdict.failure]
    assert causes and not any(cause and "initial_card_deck" in cause.why for cause in causes)


def test_points_that_are_printed_cost_only_the_tests_about_their_value(grade):
    total = PRINTS[1].removeprefix("return ")
    printed, wrong = (
        grade(Sample(LAB2).swap(*PRINTS[:2], f"print('Total:', {total}{more})")).score
        for more in ("", " + 1")
    )
    assert printed == 84 and wrong < 82


def test_a_shuffle_that_was_never_written_costs_only_the_tests_about_it(grade):
    deck = grade(Sample(LAB2).swap("card_deck", "def shuffle(", "def mix_them(")).notebooks[1]
    lost = {v.name for v in deck.verdicts if v.failure and "shuffle" not in v.name}
    assert lost == {"deck_step_5"}


def test_dealing_for_ever_spoils_only_the_last_part_of_main(grade):
    sample = Sample(LAB1).swap("deal_hands", "  deck.deal_card()", "  Deck().deal_card()")
    failed = {v.name: v.failure for v in grade(sample).notebooks[-1].verdicts if v.failure}
    assert "deal_in_turn" not in failed and "deal_step_4" not in failed
    assert "calls of deal_card" in str(failed["deal_step_6"])
    assert all(failure.kind != "limit" for failure in failed.values())


def test_a_bare_except_around_input_meets_no_time_limit(grade):
    sample = Sample(LAB1).swap("deal_hands", "except ValueError:", "except:")
    failed = [v.failure for v in grade(sample).notebooks[-1].verdicts if v.failure]
    assert failed and not any(failure.subject == "cell_seconds" for failure in failed)


def lost_in_blackjack(result):
    return {verdict.name for verdict in result.notebooks[-1].verdicts if verdict.failure}


@pytest.mark.full(but=1)
@pytest.mark.parametrize(
    ("move", "own"),
    [
        ("split", {"step_split", "afford_split"}),
        ("double", {"step_double", "afford_double"}),
    ],
)
def test_a_move_that_was_never_written_costs_only_the_tests_about_it(grade, move, own):
    sample = Sample(LAB3).swap("blackjack", f'choices.append("{move}")', "pass")
    others = {name for name in lost_in_blackjack(grade(sample)) if not name.startswith(move)}
    assert others == own | {"options_order", "afford_all_bets"}


@pytest.mark.full
def test_a_sitting_that_breaks_after_a_round_keeps_the_points_for_its_questions(grade):
    sample = Sample(LAB3).swap("blackjack", 'messages.show_balances("Balances"', "[][0] or (0")
    lost = lost_in_blackjack(grade(sample))
    assert {"sitting_rounds", "bad_again"} <= lost
    assert not lost & {"sitting_seats_one", "bad_count", "bad_name", "bad_money", "bad_choice"}


@pytest.mark.full
def test_a_slip_in_messages_costs_the_same_wherever_the_game_makes_them(grade):
    sample = Sample(LAB3).swap("messages", "(self, player):", "(self, player)")
    in_play = grade(sample).score
    sample.swap("blackjack", "__init__(make_deck)", "__init__(make_deck); self._say = Messages()")
    assert 0 <= in_play - grade(sample).score <= 0.2 and in_play < 87


def test_the_right_error_in_other_words_is_not_met_with_a_hint_to_raise_it(grade):
    card = grade(Sample(LAB1).swap("card", "rank not valid", "bad rank")).notebooks[0]
    hints = [dict(v.failure.rows)["hint"] for v in card.verdicts if v.failure]
    assert "other words" in hints[0]


@pytest.mark.full(but=1)
@pytest.mark.parametrize(
    "earlier",
    [
        ("blackjack_dealer", "value() <", "value() <="),
        ("hand", "def is_pair(self):", "def is_pair(self):\n        return False"),
    ],
)
def test_an_earlier_fault_spares_no_case_with_a_split(grade, earlier):
    last = "self._turns[0] = player, player.hands[0]; self._turns += [(player, player.hands[1])]"
    sample = Sample(LAB3).swap("blackjack", "self._turns[:1] = [", f"{last}; [")
    alone, both = grade(sample), grade(sample.swap(*earlier))
    assert "turn_order" in lost_in_blackjack(alone) == lost_in_blackjack(both)
    assert not doubts(both)
