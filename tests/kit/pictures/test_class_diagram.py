"""A class diagram is read from any code, without running it."""

from xml.etree import ElementTree

import pytest

import cardkit
from cardkit import mode
from cardkit.code.classes import outlines
from cardkit.pictures.class_boxes import draw
from courses import ROOT


def words(*cells):
    return ElementTree.fromstring(draw(cells)).get("aria-label")


@pytest.mark.parametrize(
    ("member", "held"),
    [
        ("def __init__(self): self.a = Die()", "Die"),
        ("def __init__(self): self.a = [Die(n) for n in 'xy']", "Die"),
        ("def __init__(self): self.b, self.a = 0, {n: Die.new() for n in 'xy'}", "Die"),
        ("def add(self): die = Die(); self.a.append(die)", "Die"),
        ("def add(self, n): self.a[n] = Die()", "Die"),
        ("def __init__(self, a: Die | None): self.a = a", "Die"),
        ("a: list[Die]", "Die"),
        ("def __init__(self): self.a = len([Die()])", ""),
        ("def __init__(self): self.a = Die.SIDES", ""),
        ("def __init__(self): die = Die(); self.a = die.roll()", ""),
    ],
)
def test_an_arrow_leads_to_what_a_variable_holds(member, held):
    (_, cup), _ = outlines(["class Die: pass", f"class Cup:\n    {member}"])
    assert cup.variables["a"] == held


def test_the_last_definition_counts_and_tests_do_not():
    first = "class A:\n    def old(self): pass\nclass B(A):\n    def one(self): A()"
    second = (
        "class A(dict):\n    @property\n    def p(self): B()\nclass B(B):\n    def two(self): 0"
    )
    rest = "class TestA: pass\ndef test_a(): pass\ndef main(): pass\nraise SystemExit"
    assert words(first, "class Broken(", second, rest) == (
        "A: is a dict, p, uses B. B: is a A, one(), two(). functions: main()."
    )


def test_odd_code_gives_a_picture_of_bounded_size_or_none():
    assert draw(["x = 1", "class"]) == ""
    many = [f"class C{n}(C{n + 1}):\n    def f(self): self.a = C0()" for n in range(100)]
    assert "46 more" in words(*many)
    assert "a → Node" in words("class Node:\n    def f(self): self.a = Node()")


@pytest.mark.parametrize("lab", sorted(path.name for path in (ROOT / "solutions").iterdir()))
def test_each_labs_solution_can_be_drawn(lab):
    [program] = (ROOT / "solutions" / lab).glob("*.py")
    assert "→ Card" in words(program.read_text("utf-8"))


def test_a_student_sees_only_the_cells_behind_the_names(monkeypatch, capsys):
    cells = ["class Old: pass", "class Die: pass", "class Other: pass", "def roll(): Die()"]
    monkeypatch.setattr(mode, "sources", cells)
    cardkit.class_diagram("roll")
    cardkit.class_diagram("absent")
    drawn, blank = capsys.readouterr().out.splitlines()
    assert "Die: empty. functions: roll()." in drawn and "Other" not in drawn
    assert "not started" in blank
