"""Marking: how an answer is typed never decides, and a student's code runs within limits."""

import sys
import textwrap

import pytest

from cardkit.questions import (
    GAP,
    Discard,
    Question,
    Skill,
    break_it,
    diagram,
    mark,
    predict,
    programs,
)
from cardkit.questions.course import check_first, conditions, shared_lists, tests
from cardkit.questions.dice import Dice
from cardkit.questions.forms import order, write


def printing(key):
    return Question("predict", "", "", key, "why")


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("[1, 2] [3]", " [1,2][3] "),
        ("[1, 2] [3]", "[1 2], [3]"),
        ("3\n4", "3 4"),
        ("3 4", "3,4\r\n"),
        ("3 4", "３\u00a0４."),
        ("-3", "−3"),
        ("True False", "true, FALSE"),
        ("5 ducks", "“5 ducks”"),
        ("['a']", '["a"]'),
        ("7\nTypeError", "7 type error"),
        ("7\nTypeError", "7, and then a TypeError"),
        ("7\nTypeError", "7\nTypeError: plus() takes 2 positional arguments"),
        ("TypeError", "raises TypeError."),
    ],
)
def test_spaces_quotes_and_the_like_never_make_a_right_prediction_wrong(key, answer):
    assert mark(printing(key), answer).right


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("3 4", "34"),
        ("3 4", "4 3"),
        ("3", "-3"),
        ("7.5", "75"),
        ("None", "nothing"),
        ("7\nTypeError", "7"),
        ("7\nTypeError", "7 NameError"),
        ("Size.SMALL", "SMALL"),
    ],
)
def test_a_different_prediction_is_wrong(key, answer):
    marked = mark(printing(key), answer)
    assert (marked.right, marked.counts) == (False, True)


@pytest.mark.parametrize(
    ("key", "answer", "advice"),
    [
        ("[1, 2]", "1, 2", "brackets"),
        ("TypeError", "an error", "Which error"),
        ("7\nTypeError", "7 error", "Which error"),
        ("7", "error", "Which error"),
        ("7", "  ", "Give an answer"),
        ("7", "7" * 6000, "too long"),
    ],
    ids=range(6),
)
def test_half_an_answer_is_asked_for_again_and_does_not_count(key, answer, advice):
    marked = mark(printing(key), answer)
    assert not marked.counts and advice in marked.why


def test_a_line_or_a_letter_may_be_typed_in_any_way():
    line = Question("find", "", "a\nb\nc", "2", "why")
    assert all(mark(line, text).right for text in ["2", " line 2.", "02", "#2"])
    assert not any(mark(line, text).counts for text in ["0", "4", "1 and 2", "b"])
    letter = Question("diagram", "", "", "B", "why", choices=tuple("wxyz"))
    assert all(mark(letter, text).right for text in ["B", " b)", "(B)"])
    assert not any(mark(letter, text).counts for text in ["E", "A B"])


JAR = f"class Jar:\n    coins = 2\n    {GAP}"
DOUBLE = "def double(self):\n    return self.coins * 2"
BELIEF = {"Return it.": "def double(self):\n    print(self.coins * 2)"}
TRIALS = ["print(Jar().double())", "jar = Jar()\njar.coins = 5\nprint(jar.double())"]
WRITE = write("Write it.", JAR, DOUBLE, TRIALS, "why", BELIEF)


@pytest.mark.parametrize(
    "answer",
    [
        "def double(me):\n\ttotal = me.coins + me.coins\n\treturn total\n",
        textwrap.indent(DOUBLE, "    ").replace("\n", "\r\n"),
        "def double(self):\n\u00a0\u00a0\u00a0\u00a0return self.coins * int(“2”)",
        "return 2 * self.coins",
        f"class Jar:\n    coins = 2\n{textwrap.indent(DOUBLE, '    ')}\nprint(Jar().double())",
        f"{DOUBLE}\n\nprint(Jar().double())",
        f"{DOUBLE}\n\njar = Jar()\nprint(jar.double())",
    ],
)
def test_a_right_method_passes_however_it_is_written(answer):
    assert mark(WRITE, answer).right


def test_a_wrong_method_is_told_what_ran_and_matched_to_a_belief_by_what_it_does():
    marked = mark(WRITE, "def double(self):\n    n = self.coins\n    print(n + n)")
    assert marked.why == "Return it."
    assert marked.rows == (("you ran", TRIALS[0]), ("you got", "4\nNone"), ("we wanted", "4"))
    fixed = mark(WRITE, "return 4")
    assert (fixed.right, fixed.why, fixed.rows[0][1]) == (False, "", TRIALS[1])


@pytest.mark.parametrize("answer", ["def double(self)\n    return 4", WRITE.start, "x = '\0'"])
def test_code_that_python_cannot_read_does_not_count(answer):
    assert not mark(WRITE, answer).counts


@pytest.mark.parametrize(
    ("body", "got"),
    [
        ("while True: pass", "never ends"),
        ("while True:\n    try:\n        while True: pass\n    except: pass", "never ends"),
        ("while True: print('x' * 9999)", "never ends"),
        ("return self.double()", "RecursionError"),
        ("return input()", "EOFError"),
        ("raise SystemExit", "exit()"),
    ],
)
def test_a_students_code_runs_within_the_limits_of_a_check(body, got, monkeypatch, capsys):
    monkeypatch.setattr(programs, "SECONDS", 0.2)
    screen, trace = sys.stdout, sys.gettrace()
    marked = mark(WRITE, body)
    assert not marked.right and got in dict(marked.rows)["you got"]
    assert (sys.stdout, sys.gettrace(), capsys.readouterr().out) == (screen, trace, "")


def test_any_order_that_works_is_right_but_only_with_the_given_lines():
    lines = "def double(self):\n    a = self.coins\n    b = self.coins\n    return a + b"
    question = order("Order it.", JAR, lines, "print(a + b)", TRIALS, "why", BELIEF)
    head, a, b, last = lines.split("\n")
    assert mark(question, "\n".join([head, b, a, last])).right
    assert not mark(question, "\n".join([head, a, last, b])).right
    assert mark(question, "\n".join([head, a, b, "    print(a + b)"])).why == "Return it."
    assert not mark(question, DOUBLE).counts
    assert "indent" in mark(question, lines.replace("    ", "")).why


def test_a_check_after_the_change_is_right_if_it_undoes_the_change():
    question = next(
        q for q in map(check_first.write_the_method, map(Dice, range(20))) if "remove" in q.start
    )
    left, _, _, _, low = question.answer.split("if ")[1].split(":")[0].split()
    body = f"{left} -= n\nif {left} < {low}:\n    {left} += n\n    raise ValueError"
    assert mark(question, body).right


def climbing():
    code = "def climb(a, b):\n    while a < b:\n        a += 2\n    return a"
    return break_it(
        "Rule.", code, "<", "!=", "climb({}, {})", (0, 9), [(0, 1)], "why", {"Even.": (0, 4)}
    )


@pytest.mark.parametrize("answer", ["0, 1", "2 7", "(0,3)", "climb(0, 5)", "a = 0, b = 1", "9, 2."])
def test_any_input_that_shows_the_bug_is_right(answer):
    marked = mark(climbing(), answer)
    assert marked.right and dict(marked.rows)["it gives"] == "it never ends"


@pytest.mark.parametrize("answer", ["1", "0, 1, 2", "0, 10", "-1, 2", "0, 1.5", "0, 'x'", "0, 1+2"])
def test_an_input_outside_the_rule_does_not_count(answer):
    assert mark(climbing(), answer).why == "Give 2 whole numbers from 0 to 9."


def test_any_value_from_the_middle_gets_that_beliefs_explanation():
    question = conditions.two_limits(Dice(1))
    assert {mark(question, str(n)).why for n in range(33, 48)} == {conditions.MIDDLE}
    assert mark(question, "0").why == ""


def test_an_input_that_works_is_wrong():
    assert mark(climbing(), "0 4").why == "Even."
    marked = mark(climbing(), "1 3")
    assert (marked.right, marked.counts, marked.rows[1]) == (False, True, ("it gives", "3"))


@pytest.mark.parametrize(
    "lines",
    [
        "print(object())",
        "print(id(object()), id([]))",
        "import random\nprint(random.random())",
        "import time\nprint(time.perf_counter_ns())",
        "1 / 0",
        "x = 1",
        "while True: pass",
    ],
)
def test_lines_that_have_nothing_to_do_with_the_bug_do_not_show_it(lines, monkeypatch):
    monkeypatch.setattr(programs, "SECONDS", 0.2)
    assert not mark(shared_lists.needs_two_objects(Dice(1)), lines).right


def test_a_test_may_be_a_function_and_must_pass_on_right_code():
    question = tests.catch_the_limit(Dice(1))
    assert mark(question, f"def test_limit():\n    {question.answer}").right
    copied = mark(question, question.answer.replace("==", "!="))
    assert (copied.right, copied.counts) == (False, True) and "from the rule" in copied.why


def test_written_tests_may_have_any_names_and_one_that_cannot_fail_is_wrong():
    question = tests.of_a_function(Dice(1))
    _, below, at = question.answer.split("\n")
    assert mark(question, f"def test_below():\n{below}\ndef test_at():\n{at}").right
    assert not mark(question, question.answer.replace("assert ", "")).right


def test_a_question_is_thrown_away_unless_its_beliefs_can_be_told_apart():
    with pytest.raises(Discard, match="same answer"):
        predict("print(1)", "why", {"a": "print('2')", "b": "print(2)"})
    with pytest.raises(Discard, match="no wrong belief"):
        predict("print(1)", "why", {"a": "print('1')"})
    assert [w.why for w in predict("print(1)", "", {"a": "print(2 - 1)", "b": "1 / 0"}).wrong] == [
        "b"
    ]


def test_a_diagrams_key_is_its_own_even_if_a_belief_has_the_same_explanation():
    code = "a = [1]\nb = a\nb.append(2)"
    question = diagram(code, "Shared.", {"Shared.": code.replace("= a", "= list(a)")})
    assert (
        "a → list #1, b → list #1. list #1: [0] = 1, [1] = 2"
        in question.choices["ABCD".index(question.answer)]
    )


def test_a_skill_asks_nothing_from_a_later_lesson():
    skill = Skill("sums", "Add", lessons=[1, 5])
    skill.asks("predict")(lambda dice: predict("print(1)", "", {"a": "print(2)"}))
    skill.asks("write", lesson=5)(lambda dice: WRITE)
    assert {skill.make(seed, upto=4).lesson for seed in range(20)} == {1}
    assert {skill.make(seed).form for seed in range(20)} == {"predict", "write"}
    with pytest.raises(ValueError, match="no write question up to lesson 4"):
        skill.make(0, "write", upto=4)
