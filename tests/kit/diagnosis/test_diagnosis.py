"""Each kind of slip is made in one right program: it is named at its line, and an edit fixes it."""

import random
import re
import sys
from types import ModuleType

import pytest

from cardkit import mode
from cardkit.code import runs
from cardkit.code.frames import STUDENTS, cell_key, remember
from cardkit.diagnosis import Edit, causes, diagnose, diagnose_result, diagnose_syntax, tree

SHOP = '''\
import random
from collections import deque


class Item:
    """A thing for sale."""

    MAX_PRICE = 99
    SIZES = {1: "S", 2: "M", 3: "L"}
    UNITS = ["g", "kg", "t"]

    def __init__(self, label, price):
        """Refuse a bad price."""
        if not isinstance(price, int) or price > Item.MAX_PRICE:
            raise ValueError(f"bad price: {price}")
        self._label = label
        self._price = price

    @property
    def price(self):
        return self._price

    def __str__(self):
        return self._label + " at " + str(self._price) + Item.UNITS[2]


class Shelf:
    spare = None

    def __init__(self, room):
        self.room = room
        self.items = deque()

    @classmethod
    def restock(cls):
        cls.spare = [Item(label, price) for label, price in [("tea", 2), ("jam", 3)]]

    def add(self, item):
        if len(self.items) == self.room:
            return False
        elif item is not None and self.room >= 1:
            self.items.append(item)
        return True

    def take(self):
        return self.items.pop()

    def total(self):
        amount = 0
        for index in range(len(self.items)):
            amount += self.items[index].price
        return amount

    def __len__(self):
        return len(self.items)


class Window(Shelf):
    def __init__(self, room):
        super().__init__(room)
        self.lit = True

    def fill(self, shelf):
        count = int(input("How many? "))
        while count > 0 and input().strip().lower() == "yes":
            self.add(shelf.take())
            count -= random.randint(1, 1)
        print("Filled", self.total())
'''
USE = """\
Shelf.restock()
shelf, window = Shelf(room=2), Window(2)
for item in Shelf.spare:
    shelf.add(item)
window.fill(shelf)
assert (len(window), window.total(), str(Item("egg", 1))) == (1, 3, "egg at 1t")
"""
METHODS = SHOP[SHOP.index("    def __init__(self, label") : SHOP.index("class Shelf")]
ITEM = SHOP[SHOP.index('    """A thing') : SHOP.index("class Shelf")]
TAKE = "    def take(self):\n        return self.items.pop()\n"


def flat(text):
    return re.sub(r"(?m)^    ", "", text)


# What is right, what is written instead, words of the diagnosis, and its line if that is elsewhere.
SLIPS = [
    ("def take(self):", "def take(self)", "must end with a colon"),
    ("def take(self):", "def take(self);", "must end with a colon"),
    ("def take(self):", "take(self):", "the word `def`"),
    ("def take(self):", "def take:", "needs parentheses"),
    ("def take(self):", "Def take(self):", "`Def` should be `def`"),
    ("def take(self):", "def takeself):", "`(` is missing"),
    ("def __len__", "def__len__", "space is missing"),
    ("class Shelf:", "Class Shelf:", "`Class` should be `class`"),
    ("return amount", "retrun amount", "`retrun` should be `return`"),
    ("elif item", "else if item", "`elif`, not `else if`"),
    ("None and self", "None && self", "`and`, not `&&`"),
    ("room >= 1", "room => 1", "`>=`, not `=>`"),
    ("items) == self.room", "items) = self.room", "write `==`"),
    ('print("Filled", self.total())', 'print "Filled", self.total()', "needs parentheses"),
    ('"Filled"', "“Filled”", "only looks like"),
    ("amount = 0", "amount\u00a0= 0", "cannot be seen"),
    ('"Filled"', '"Filled', "no closing quote"),
    ('"Filled"', 'Filled"', "no opening quote"),
    ('"Filled"', "\"Filled'", "same kind of quote"),
    ('"Filled"', "'It's full'", "ends it early"),
    ('sale."""', 'sale.""', "three quotes"),
    ("{price}", "{price", "never closed"),
    ('2: "M",', '2: "M"', 'comma is missing after `"M"`'),
    ('2), ("jam"', '2) ("jam"', "comma is missing"),
    ('"g", "kg"', '"g" "kg"', "joins two texts"),
    ("len(self.items) ==", "len(self.items ==", "never closed"),
    ("append(item)", "append(item", "never closed"),
    ("append(item)", "append(item))", "one `)` too many"),
    ("append(item)", "append(item]", "must be closed with `)`"),
    ('3: "L"}', '3: "L"', "never closed"),
    ("        self.lit", "         self.lit", "one space too many"),
    ("        amount = 0", "         amount = 0", "one space too many"),
    ("        self.lit", "       self.lit", "one space too few"),
    ("        elif", "         elif", "one space too many"),
    ("        self.lit", "\tself.lit", "with a tab"),
    ("            return False", "        return False", "4 spaces too few"),
    (ITEM, flat(ITEM), "must be indented"),
    (METHODS, flat(METHODS), "not indented under `class Item`"),
    (TAKE, "    " + TAKE.replace("\n ", "\n     "), "inside `add`"),
    ("__init__(self, label", "__int__(self, label", "`__int__` should be `__init__`"),
    ("__init__(self, label", "_init_(self, label", "two underscores"),
    ("__init__(self, label", "__init__self(label", "`__init__(self, label, price)`"),
    ("__len__(self)", "__len__self()", "`__len__(self)`"),
    ("__str__", "_str_", "should be `__str__`"),
    ("__len__", "len", "should be `__len__`"),
    ("class Shelf:", "class Shelf(self):", "Write `class Shelf:`"),
    ("__len__", "__lne__", "should be `__len__`"),
    ("__init__(self, label", "__init__(label", "needs `self`"),
    ("take(self)", "take()", "needs `self`"),
    ("take(self)", "take(slef)", "`slef` should be `self`"),
    ("self._price = price", "_price = price", "needs `self.`"),
    ("cls.spare =", "spare =", "needs `cls.`"),
    ("self.add(", "add(", "needs `self.`"),
    ("self.add(", "Self.add(", "`self`"),
    ("self.add(", "self.add(self, ", "passes `self` by itself"),
    ("Item.MAX_PRICE", "MAX_PRICE", "needs `Item.`"),
    ("class Item", "class item", "`item` should be `Item`"),
    ("class Window", "class window", "`window` should be `Window`"),
    ("    @classmethod\n", "", "`@classmethod`"),
    ("        super().__init__(room)\n", "", "never calls `super()", 59),
    ("super().__init__", "super.__init__", "`super` needs parentheses"),
    ("Item(label, price) for", "Item(price, label) for", "opposite order"),
    ("shelf.take()", "shelf.take", "`take` is never called"),
    ("shelf.take()", "Shelf.take()", "Call it on `shelf`"),
    (".lower()", ".lower", "`lower` is never called"),
    ("[index].price", "[index].price()", "not a method"),
    ("self.lit = True", "self.total = 0", "hides the method `total`"),
    ("self.lit = True", "self.lit = true", "`True`, not `true`"),
    ("self.room = room", "self.room == room", "write `=`"),
    ("return self._price", "return self.price", "reads itself"),
    ("self._price = price", "self.price = price", "no setter"),
    ("append(item)", "append[item]", "with parentheses"),
    ("append(item)", "push(item)", "calls it `append`"),
    ("append(item)", "apend(item)", "Did you mean `append`?"),
    ("UNITS[2]", "UNITS(2)", "square brackets"),
    ("return len(self.items)", "return self.items.length", "`len(self.items)`"),
    ("return amount", "return amuont", "Did you mean `amount`?"),
    ("amount = 0", "amonut = 0", "`amonut` should be `amount`"),
    ("amount = 0", "amount = len = 0", "hides Python's own `len`"),
    ("self.items.pop", "self.itmes.pop", "Did you mean `items`?"),
    ("self.items = ", "self.itmes = ", "`itmes` should be `items`"),
    ("def restock", "def reStock", "`reStock` should be `restock`"),
    ("import random\n", "\n", "`import random`", 67),
    ("import random", "import randon", "`randon` should be `random`"),
    ("from collections import deque", "", "`from collections import deque`", 32),
    ('int(input("How many? "))', 'input("How many? ")', "`input` gives text"),
    ("str(self._price)", "self._price", "`str(...)`"),
    ("range(len(self.items))", "len(self.items)", "`range(len(self.items))`"),
]


@pytest.fixture(autouse=True)
def notebook(monkeypatch):
    """No earlier cells; and a rule that raises fails the test, rather than being passed over."""
    monkeypatch.setattr(runs, "typed", list)
    monkeypatch.setitem(sys.modules, "shop", ModuleType("shop"))
    monkeypatch.setattr(causes, "PASSED_OVER", ())


def outcome(source, use=USE):
    """Whether the program works, and its diagnosis if it does not."""
    if cause := diagnose_syntax(source):
        return False, cause
    typed = iter(["1", "Yes"])
    names = {"__name__": "shop", "input": lambda prompt="": next(typed)}
    mode.sources.append(source)
    try:
        exec(compile(source, remember(source, STUDENTS), "exec"), names)
        exec(compile(use, remember(use, "check"), "exec"), names)
    except Exception as error:
        crashed = not isinstance(error, AssertionError)
        return False, diagnose(error) or diagnose_result(use, names, crashed)
    return True, diagnose_result(use, names, crashed=True)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("slip", SLIPS, ids=lambda slip: f"{slip[1][:30]} {slip[2]}")
def test_a_slip_is_named_at_its_line_and_the_first_edit_fixes_it(slip):
    right, wrong, words, *line = slip
    assert SHOP.count(right) == 1
    source = SHOP.replace(right, wrong)
    _, cause = outcome(source)
    assert words in cause.why
    assert [cause.line] == (line or [SHOP[: SHOP.index(right)].count("\n") + 1])
    assert (cause.cell, cause.code) == (
        cell_key(source),
        source.split("\n")[cause.line - 1].strip(),
    )
    assert outcome(cause.edits[0].apply(source))[0]


def test_a_right_program_has_no_diagnosis():
    assert outcome(SHOP) == (True, None)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("MAX_PRICE = 99", "MAX_PRICE = 2"),
        ("amount +=", "amount -="),
        ("items.pop()", "items.popleft()"),
        ("UNITS[2]", "UNITS[3]"),
        ("amount += self.items[index].price", "amount = amount + self.items[index]._label"),
        ("return amount", "pass"),
        ("return amount", "return amount / 0"),
        (TAKE, ""),
        ("    @property\n    def price(self):\n        return self._price\n", ""),
        ("    MAX_PRICE = 99", "    MIN_PRICE = 0"),
        (SHOP[SHOP.index("class Window") :], "window = 1"),
    ],
    ids=lambda text: text[:25],
)
def test_a_wrong_rule_or_unwritten_code_is_no_slip(right, wrong):
    assert outcome(SHOP.replace(right, wrong)) == (False, None)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("self.items == []", "write `=`"),
        ("items = []", "needs `self.`"),
        ("self.itmes = []", "Did you mean `items`?"),
    ],
)
def test_a_slip_that_merely_gives_a_wrong_result_is_named_without_an_edit(body, words):
    source = f"class A:\n def __init__(self):\n  self.items = [1]\n def go(self):\n  {body}\n"
    _, cause = outcome(source + " def n(self):\n  return self.items", "A().go(); assert False")
    assert words in cause.why
    assert (cause.line, cause.edits) == (5, ())


@pytest.mark.parametrize(
    "body",
    [
        "return sorted([], key=self.size)",
        "return self.repeat(self.size)",
        "ask = self.size\n  return ask()",
        "return {'n': self.size}",
        "return list(map(str.lower, []))",
        "return '{n}'.format(n=1)",
    ],
)
def test_a_method_that_is_passed_on_is_no_slip(body):
    source = "class A:\n def size(self): return 1\n def repeat(self, job): job()\n def go(self):"
    assert outcome(f"{source}\n  {body}", "A().go()") == (True, None)


def test_a_method_on_a_line_of_its_own_gets_its_parentheses():
    _, cause = outcome("def go(items):\n items.sort\n return items", "assert go([2, 1]) == [1, 2]")
    assert [edit.text for edit in cause.edits] == [" items.sort()"]


def test_a_slip_in_code_that_the_check_does_not_use_is_not_blamed():
    source = "class A:\n def go(self): return 1\n def other(self): self.go"
    assert outcome(source, "assert A().go() == 2") == (False, None)


def test_a_name_error_that_the_students_except_hides_is_found():
    source = "def f(count):\n try:\n  return cuont\n except:\n  return 0"
    assert "Did you mean `count`?" in outcome(source, "assert f(1)")[1].why


@pytest.mark.parametrize(
    "slips",
    [
        {"def take(self):": "def take(self)", "def total(self):": "def total(self)"},
        {"def take(self):": "def take(self)", '"Filled"': '"Filled'},
        {"append(item)": "append(item", "        self.lit": "         self.lit", "elif": "else if"},
    ],
)
def test_several_syntax_errors_are_fixed_one_at_a_time(slips):
    source = SHOP
    for right, wrong in slips.items():
        source = source.replace(right, wrong)
    for _ in slips:
        source = diagnose_syntax(source).edits[0].apply(source)
    assert source == SHOP


def test_text_that_another_function_read_is_traced_to_its_input():
    source = "def ask():\n typed = input()\n return typed\ndef go():\n n = ask()\n return n > 0"
    _, cause = outcome(source, "go()")
    assert (cause.line, cause.edits[0].text) == (2, " typed = int(input())")


def test_a_method_called_on_the_class_needs_a_decorator_unless_the_object_was_never_made():
    source = "class A:\n def go(self): pass\ndef make():\n return A"
    assert outcome(source, "make().go()")[1].code == "return A"
    assert "@staticmethod" in outcome(source + "()", "kind = A; kind.go()")[1].why


def test_an_unwritten_class_is_no_misspelling_of_pythons_own_names():
    assert outcome("def go():\n return Game", "go()") == (False, None)


def test_a_habit_is_fixed_by_one_edit():
    source = SHOP.replace("Item.", "")
    assert outcome(source)[1].edits[0].apply(source) == SHOP


def test_the_students_code_is_not_run():
    source = """
calls = []
class A:
    def __getattribute__(self, name):
        calls.append(name)
        return object.__getattribute__(self, name)
    def __dir__(self): calls.append("dir")
    def __repr__(self): calls.append("repr")
    @property
    def size(self): calls.append("size")
    def go(self): return self.szie
"""
    names = {}
    mode.sources.append(source)
    exec(compile(source, remember(source, STUDENTS), "exec"), names)
    with pytest.raises(AttributeError) as raised:
        names["A"]().go()
    assert "Did you mean `size`?" in diagnose(raised.value).why
    assert set(names["calls"]) <= {"go", "szie", "__class__"}


def test_the_reference_is_never_quoted():
    outcome("class A:\n def go(self): pass", "")
    mode.sources.append("class A:\n def go(self): self.go")  # as a grader lists its stand-in
    assert diagnose_result("A().go()", {}, crashed=True) is None


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_any_damage_gets_a_diagnosis_with_a_real_line():
    chance = random.Random(1)
    damaged = [
        "(" * 500,
        "x = 1\0",
        "'''",
        "\\",
        "class A:",
        "if x:\n",
        "%time x = (",
        "x" * 300_000,
        "'\\" * 90_000,
    ]
    for _ in range(60):
        place = chance.randrange(len(SHOP))
        damaged.append(SHOP[:place] + chance.choice("(\"'\n:\t=é“") + SHOP[place + 9 :])
    causes_found = [(source, diagnose_syntax(source)) for source in damaged]
    assert all(cause for _, cause in causes_found[:6])
    for source, cause in causes_found:
        assert cause is None or 1 <= cause.line <= source.count("\n") + 1


def test_a_node_stays_part_of_its_cells_tree_however_many_cells_are_read():
    line = tree.statement_at("first = 1", 1)
    for number in range(200):
        tree.read(f"other = {number}")
    assert tree.read("first = 1").body == [line]


def test_an_edit_between_two_sources_makes_the_second():
    chance = random.Random(1)
    for _ in range(500):
        old, new = ("\n".join(chance.choices("ab", k=chance.randint(1, 5))) for _ in range(2))
        assert Edit.between(old, new).apply(old) == new
