"""A syntax error gets one edit where the text says what was meant, and else several."""

import ast

import pytest

from cardkit.diagnosis import diagnose_syntax, syntax

NAMES = "name = total = cards = card = a = b = x = 1\n"


def fixes(source):
    return [edit.apply(source) for edit in diagnose_syntax(source).edits]


def meaning(source):
    return ast.dump(ast.parse(source))


def in_function(code):
    return NAMES + "def play(self):\n" + "".join(f"    {line}\n" for line in code.split("\n"))


SURE = [
    ('print("Hi "name, x)', 'print("Hi ", name, x)'),
    ('x = "Hi " + a + " and "name', 'x = "Hi " + a + " and " + name'),
    ('print("a" x "b" a, "c" b)', 'print("a", x, "b", a, "c", b)'),
    ("if a ! = b:\n  pass", "if a != b:\n  pass"),
    ("x // = 10", "x //= 10"),
    ("1st = 2\nprint(1st)", "_1st = 2\nprint(_1st)"),
    ("my total = 2\nprint(my total)", "my_total = 2\nprint(my_total)"),
    ("a = (b - 32)5 / 9", "a = (b - 32) * 5 / 9"),
    ("x = list(\nreturn x\na = len(b))", "x = list()\nreturn x\na = len(b)"),
    ("x = 1\n if a:\n    b = len(a", "x = 1\nif a:\n    b = len(a)"),
    ("print(a, end'')", "print(a, end='')"),
    ("a = 2x", "a = 2 * x"),
    ("x = b / 4 + b/2a", "x = b / 4 + b / (2 * a)"),
    ("a = 0 and b = 0", "a = 0; b = 0"),
    ("a = 0, b = 0", "a = 0; b = 0"),
    ("x = int input()", "x = int(input())"),
    ("for a in range len(cards):\n  pass", "for a in range(len(cards)):\n  pass"),
    ("cards(int(a)) = card", "cards[int(a)] = card"),
    ("a + 1 = b", "b = a + 1"),
    ("x = card for card in cards", "x = [card for card in cards]"),
    ('print("{}".format x)', 'print("{}".format(x))'),
    ("int x = a % 10", "x = a % 10"),
    ("if a: pass\nelse x = 1", "if a: pass\nelse: x = 1"),
    ("if a: pass\nelse x = 1\n  pass", "if a: pass\nelif x == 1:\n  pass"),
    ("If a = 1 && b => 2\n  pass", "if a == 1 and b >= 2:\n  pass"),
    ("for a < b:\n  a += 1", "while a < b:\n  a += 1"),
    ("for a in range b:\n  pass", "for a in range(b):\n  pass"),
    ("x = cards(1:)", "x = cards[1:]"),
    ("cards(0) = card", "cards[0] = card"),
    ("x = input(Your bet?)", 'x = input("Your bet?")'),
    ("x = int(input()\na = 2", "x = int(input())\na = 2"),
    ("cards.append(max(cards)", "cards.append(max(cards))"),
    (
        "for a in range(Card.LOW, Card.HIGH + 1:\n  pass",
        "for a in range(Card.LOW, Card.HIGH + 1):\n  pass",
    ),
    ("x = set(card.discards(a)", "x = set(card.discards(a))"),
    ("x = a in (Card.CLUBS, Card.SPADES", "x = a in (Card.CLUBS, Card.SPADES)"),
    ('x = ("heart", "club", "spade"', 'x = ("heart", "club", "spade")'),
    ("print(str(cards[a])", "print(str(cards[a]))"),
    ('x = int(input(name + " ")', 'x = int(input(name + " "))'),
    ('x = ["hit, "stand"]', 'x = ["hit", "stand"]'),
    ('x = ["hit", stand"]', 'x = ["hit", "stand"]'),
    ("if len(cards == 0:\n  pass", "if len(cards) == 0:\n  pass"),
    ("x = [\n1,\n2\n3,\n]", "x = [\n1,\n2,\n3,\n]"),
    ("x = [\n  1,\n  2,\nreturn x", "x = [\n  1,\n  2,]\nreturn x"),
    ('"""Plays.\n\nOne round.\n""\nreturn 1', '"""Plays.\n\nOne round.\n"""\nreturn 1'),
    ("if a:  # why: so\n  x = 1\nelse  # or: not\n  x = 2", "if a:\n  x = 1\nelse:\n  x = 2"),
    ("if a:\nraise ValueError\nx = 1", "if a:\n    raise ValueError\nx = 1"),
    ("if a:\n    x = 1\n    else:\n        x = 2", "if a:\n    x = 1\nelse:\n    x = 2"),
    ("x = 1\n    a = 2\n    b = 3\nreturn x", "x = 1\na = 2\nb = 3\nreturn x"),
    ("if a:\n    return 1\n return 2", "if a:\n    return 1\nreturn 2"),
]


@pytest.mark.parametrize(("wrong", "right"), SURE, ids=[wrong for wrong, _ in SURE])
def test_each_step_has_one_edit_and_they_lead_to_what_was_meant(wrong, right):
    source = in_function(wrong)
    for _ in range(5):
        if diagnose_syntax(source):
            (source,) = fixes(source)
    assert meaning(source) == meaning(in_function(right))


LOOP = "for card in cards:\n    total += card\n"


@pytest.mark.parametrize(
    ("wrong", "meanings"),
    [
        (f"{LOOP}  return total", [f"{LOOP}return total", f"{LOOP}    return total"]),
        (f"{LOOP} return total", [f"{LOOP}return total", f"{LOOP}    return total"]),
        ("if a:\nx = 1\nb = 2", ["if a:\n    x = 1\nb = 2", "if a:\n    x = 1\n    b = 2"]),
        ('print("Hi "name)', ['print("Hi ", name)', 'print("Hi " + name)']),
        ("x = abs(a - b", ["x = abs(a - b)", "x = abs(a) - b"]),
        ("x = a + b) / 2", ["x = (a + b) / 2", "x = a + b / 2"]),
    ],
)
def test_where_the_text_does_not_say_every_meaning_is_offered(wrong, meanings):
    offered = set(map(meaning, fixes(in_function(wrong))))
    assert offered == {meaning(in_function(right)) for right in meanings}


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ("if (a 100 != 0):\n  pass", "cannot read"),
        ("return (x, end='')", "cannot read"),
        ("'a' = 'b'", "cannot read"),
        ("x = float(input())212", "cannot read"),
        ("print('a'{}'b')", "cannot read"),
        ("x = (a b - 32) * 5", "cannot read"),
        ("x = round(a /", "never closed"),
        ("total = total -", "not finished"),
    ],
)
def test_a_fix_that_nobody_would_mean_is_not_offered_but_the_line_is_named(wrong, words):
    cause = diagnose_syntax(in_function(wrong))
    assert (cause.line, cause.edits) == (3, ())
    assert words in cause.why


@pytest.mark.parametrize("line", [3, 4, 5, 8])
def test_a_line_at_the_margin_is_blamed_and_not_those_below_it(line):
    right = (
        "class A:\n    def f(self, a):\n        b = a\n        self.a = b\n        self.b = a\n\n"
        "    def g(self):\n        self.a = 0\n\n    def h(self):\n        return 1"
    )
    lines = right.split("\n")
    lines[line - 1] = lines[line - 1].lstrip()
    assert fixes("\n".join(lines)) == [right]


def test_a_loop_at_the_margin_does_not_swallow_the_methods_below_it():
    right = "class A:\n    def f(self):\n        b = 1\n        for c in b:\n            f(c)\n"
    right += "\n    def g(self):\n        return 1"
    assert fixes(right.replace("        for", "for")) == [right]


def test_many_errors_are_fixed_from_the_top_down():
    right = "def f{}(a):\n    if a == 1:\n        print('one', a)\n    return len(a)\n"
    wrong = "Def f{}(a)\n    if a = 1:\n         print('one', a\n    return len(a))\n"
    source, lines = "".join(map(wrong.format, range(10))), []
    while cause := diagnose_syntax(source):
        lines.append(cause.line)
        (source,) = fixes(source)
    assert meaning(source) == meaning("".join(map(right.format, range(10))))
    assert lines == sorted(lines)


def test_a_search_that_is_cut_short_offers_nothing(monkeypatch):
    monkeypatch.setattr(syntax, "MOST_CHARACTERS", 300)
    cause = diagnose_syntax("x = abs(a - b - c - d - e - f - g")
    assert "never closed" in cause.why
    assert cause.edits == ()
