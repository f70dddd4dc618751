"""`cardkit.save_program()`: from a student's cells to a folder that runs by itself."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from cardkit.notebook.answers import Cell
from cardkit.notebook.save_program import from_cells, save_program
from cardlab.audit.specimens import read_specimens
from cardlab.authoring.notebooks import filled_in, solution
from courses import ROOT, edit, real_lab

# What to start, what to type, and something that only a whole run prints.
RUNS = {
    "lab1_cards": ("deal_hands.py", "3\n", "deck is empty"),
    "lab2_trump": ("run_scenario.py", "", "of 4 players"),
    "lab3_blackjack": ("game_entrance.py", "start\n1\nAnn\n750\n10\nstand\ncash out\n", "Ann"),
}
EACH_ALONE = """
import importlib, pathlib, sys
names = [path.stem for path in pathlib.Path().glob("*.py")]
for name in names:
    for other in names:
        sys.modules.pop(other, None)
    importlib.import_module(name)
"""


def python(folder, *arguments, typed=""):
    """Run a Python that has no cardkit, and no other package either."""
    command = [sys.executable, "-S", "-E", "-B", "-X", "utf8", *arguments]
    run = subprocess.run(
        command, cwd=folder, input=typed, capture_output=True, encoding="utf-8", timeout=60
    )
    assert run.returncode == 0, run.stderr
    return run.stdout + run.stderr


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def release(lab, answers):
    for name, data in filled_in(lab, answers).items():
        Path(name).write_bytes(data)


@pytest.fixture
def lab1():
    release(real_lab("lab1_cards"), solution(real_lab("lab1_cards")))
    return Path("my_program")


SPECIMENS = [
    pytest.param(name, path.stem, marks=pytest.mark.full if number else ())
    for name in RUNS
    for number, path in enumerate(
        sorted(ROOT.glob(f"autograder/specimens/{name}/right/*.py"), reverse=True)
    )
]


@pytest.mark.parametrize(("name", "specimen"), SPECIMENS)
def test_every_right_answer_becomes_a_program(name, specimen, capsys):
    right = read_specimens(ROOT, real_lab(name)).right[specimen]
    release(real_lab(name), right)
    save_program()
    start, typed, ending = RUNS[name]
    said = capsys.readouterr().out
    assert f"python {start}" in said
    assert "! " not in said
    assert python("my_program", "-c", EACH_ALONE) == ""
    screen = python("my_program", start, typed=typed)
    assert ending in screen
    assert screen.count("Goodbye.") <= "".join(right.values()).count("Goodbye.")  # input lasted


def test_blackjack_is_twelve_files():
    release(real_lab("lab3_blackjack"), solution(real_lab("lab3_blackjack")))
    save_program()
    assert len(list(Path("my_program").glob("*.py"))) == 12
    text = Path("my_program/blackjack_player.py").read_text(encoding="utf-8")
    assert text.split("\n\n")[1] == "from hand import Hand\nfrom player import Player"
    start, typed, _ = RUNS["lab3_blackjack"]
    assert "Final balances" in python("my_program", start, typed=typed)


def as_answers(sources):
    return [Cell(source, role="answer") for source in sources]


# Cells, and an expression that must be true when Main has been imported.
CASES = {
    "constant of an earlier cell": (
        ["LOW, HIGH = 1, 9\nclass A: pass", "class Main:\n    def f(self): return HIGH"],
        "Main().f() == 9",
    ),
    "one name for two constants": (
        ["N = 1\nclass A:\n    def f(self): return N", "N = 2\nclass Main(A):\n    n = N"],
        "(Main().f(), Main.n) == (1, 2)",
    ),
    "helper in a cell of its own, and then a better one": (
        ["def g(): return 1", "class Main:\n    def f(self): return g()", "def g(): return 2"],
        "Main().f() == 2",
    ),
    "table filled by a loop": (
        ["T = {}\nfor n in range(3):\n    T[n] = n * n", "class Main:\n    t = T"],
        "Main.t[2] == 4",
    ),
    "circular use": (
        [
            'class A:\n    def f(self):\n        """Doc."""\n        return Main()\n'
            "    def g(self): return Main",
            "class Main(A): pass",
        ],
        "type(Main().f()) is Main().g() is Main and Main.f.__doc__ == 'Doc.'",
    ),
    "circular use in a lambda": (
        ["class A:\n    make = staticmethod(lambda: Main())", "class Main(A): pass"],
        "type(Main.make()) is Main",
    ),
    "annotation of a later class": (
        ["from __future__ import annotations\nclass A:\n    x: Main", "class Main(A): pass"],
        "Main()",
    ),
    "class continued": (
        ["class Main:\n    a = 1", "class B: b = 2", "class Main(Main):\n    b = B.b"],
        "(Main.a, Main.b) == (1, 2)",
    ),
    "class patched": (
        [
            "class A: pass",
            "class Main(A): pass",
            "def f(self): return Main\nA.f = f",
            "setattr(Main, 'n', 3)",
        ],
        "Main().f().n == 3",
    ),
    "global shared by two classes": (
        [
            "count = 0\nclass A:\n    def up(self):\n        global count\n        count += 1",
            "class Main:\n    def f(self):\n        A().up()\n        return count",
        ],
        "Main().f() == 1",
    ),
    "trials and magics": (
        [
            "%time x = 1\nclass Main:\n    @classmethod\n    def load(cls): cls.n = 5\n"
            "    @staticmethod\n    def ask(): [].append(input())\n"
            "K = 2; print(K)\nMain.load()\nMain.ask()\nm = Main()\nprint(m)\nMain.k = K"
        ],
        "(Main.n, Main.k) == (5, 2)",
    ),
    "trial with the name of a property": (
        [
            "K = 4\nclass Main:\n    K = K\n    @property\n    def n(self): return self.K\n"
            "    @n.setter\n    def n(self, value): pass\nn = input()"
        ],
        "Main().n == 4",
    ),
    "imports of every kind": (
        [
            "import os.path, random as r\nfrom math import *\nimport no_such_module",
            "class Main:\n    def f(self): return r.choice([floor(pi)]), os.path.basename('a/b')",
        ],
        "Main().f() == (3, 'b')",
    ),
    "class named like one of Python's modules": (
        [
            "import random\nclass Random:\n    def f(self): return random.choice([4])",
            "class Main(Random): pass",
        ],
        "Main().f() == 4",
    ),
    "given class": (
        [
            "from cardkit.sampling import SampleSpaceWithReplacement as Die",
            "class Main:\n    def f(self): return Die([6]).next()",
        ],
        "Main().f() == 6",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_untidy_cells_mean_the_same_as_modules(case):
    cells, claim = CASES[case]
    program = from_cells(as_answers(cells), ["main"], main=f"print(bool({claim}))")
    for name, text in program.files.items():
        Path(name).write_text(text, encoding="utf-8")
    assert program.warnings == []
    assert python(".", "-c", EACH_ALONE) == ""
    assert python(".", program.start) == "True\n"


def test_classes_that_use_each_other_keep_a_file_each():
    cells, _ = CASES["circular use"]
    assert list(from_cells(as_answers(cells), []).files) == ["a.py", "main.py"]


def test_the_students_own_modules_come_along():
    Path("tools.py").write_text("from more import N\n")
    Path("more.py").write_text("N = 7\n")
    Path("card.py").write_text("Card = 'an old try'\n")
    cells = ["import tools\nclass Card:\n    n = tools.N", "class Tools(Card): pass"]
    files = from_cells(as_answers(cells), []).files
    assert sorted(files) == ["card.py", "more.py", "my_tools.py", "tools.py"]
    assert "class Card:" in files["card.py"]


def test_an_answer_that_is_imported_or_made_by_a_call_is_an_answer_too():
    Path("game.py").write_text("def play(): print('playing')\n")
    cells = ["from enum import Enum\nSuit = Enum('Suit', 'A B')", "from game import play"]
    program = from_cells(as_answers(cells), ["suit", "play"], main="play()")
    assert (sorted(program.files), program.warnings) == (["game.py", "start.py", "suit.py"], [])
    assert "from game import play" in program.files[program.start]


def test_the_students_own_tests_are_a_started_answer():
    tests = Cell("def test_a_tie():\n    assert True", name="test_winners", role="answer")
    winners = Cell("def winners(hands):\n    return []", name="winners", role="answer")
    assert from_cells([winners, tests], ["winners", "test_winners"]).warnings == []


def test_what_the_program_lacks_is_named():
    cells = ["import cardkit\nclass Deck:\n    def f(self): cardkit.show(Card())"]
    assert from_cells(as_answers(cells), ["card", "deck"]).warnings == [
        "These answers are not started: card.",
        "deck.py uses Card, which is not in your program.",
        "deck.py uses cardkit, which is not in your program.",
    ]


def change_answer(notebook, name, old, new):
    def change(cells):
        cell = next(cell for cell in cells if cell["id"] == name)
        cell["source"] = "".join(cell["source"]).replace(old, new)

    edit(Path(notebook), change)


def test_the_students_other_cells_count_only_where_the_answers_need_them(lab1):
    change_answer("3_hand.ipynb", "hand", '"[" + ", ".join', 'OPEN + ", ".join')
    change_answer("3_hand.ipynb", "hand", "def __len__", "def _count")

    def add(cells):
        place = next(index for index, cell in enumerate(cells) if cell["id"] == "hand")
        above = "OPEN = '['\nclass Cup: pass\nprint('trying')"
        below = "class Hand(Hand):\n    def __len__(self): return self._count()"
        cells[place : place + 1] = [new_code_cell(above), cells[place], new_code_cell(below)]

    edit(Path("3_hand.ipynb"), add)
    save_program()
    assert len(list(lab1.glob("*.py"))) == 4
    assert python(lab1, "-c", "from hand import Hand; print(Hand(), len(Hand()))") == "[] 0\n"


def test_an_edited_file_is_replaced_only_when_asked_and_is_kept_even_then(lab1, capsys):
    save_program()
    (lab1 / "hand.py").write_text("# mine")
    (lab1 / "extra.py").write_text("# also mine")
    change_answer("1_card.ipynb", "card", "One playing card", "A card")
    save_program()
    assert "hand.py was not written again" in capsys.readouterr().out
    assert (lab1 / "hand.py").read_text() == "# mine"
    assert "A card" in (lab1 / "card.py").read_text(encoding="utf-8")

    for text in ("# mine", "# mine again"):
        (lab1 / "hand.py").write_text(text)
        save_program(replace=True)
    assert "class Hand" in (lab1 / "hand.py").read_text(encoding="utf-8")
    kept = sorted(path.read_text() for path in [*lab1.glob("hand.py.*"), lab1 / "extra.py"])
    assert kept == ["# also mine", "# mine", "# mine again"]


@pytest.mark.parametrize("record", [None, "[1", json.dumps([1])])
def test_without_its_record_no_file_is_taken_for_ours(lab1, record):
    lab1.mkdir()
    (lab1 / "card.py").write_bytes(b"# caf\xe9")
    if record:
        (lab1 / ".written.json").write_text(record)
    save_program()
    assert (lab1 / "card.py").read_bytes() == b"# caf\xe9"
    assert (lab1 / "deck.py").exists()


def test_the_file_of_a_class_that_is_gone_goes_too(lab1):
    change_answer("3_hand.ipynb", "hand", "class Hand:", "class Spare: pass\nclass Hand:")
    save_program()
    assert (lab1 / "spare.py").exists()
    change_answer("3_hand.ipynb", "hand", "class Spare: pass\n", "")
    save_program()
    assert not (lab1 / "spare.py").exists()


def test_a_syntax_error_is_named_and_nothing_is_written(lab1, capsys):
    change_answer("2_deck.ipynb", "deck", "class Deck:", "class Deck")
    save_program()
    assert "2_deck.ipynb has a syntax error on line 6" in capsys.readouterr().out
    assert not lab1.exists()


def test_a_folder_that_cannot_be_made_is_named(lab1, capsys):
    lab1.write_text("a file")
    save_program()
    assert "my_program cannot be written" in capsys.readouterr().out


@pytest.mark.parametrize("name", RUNS)
def test_an_untouched_lab_makes_no_program(name, capsys):
    release(real_lab(name), {})
    save_program()
    assert "not started" in capsys.readouterr().out
    assert not Path("my_program").exists()
