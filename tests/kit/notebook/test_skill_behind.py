"""A failed step names the skill to practise, where one is known."""

import pytest

from cardkit import questions
from cardkit.notebook.skill_behind import KINDS
from courses import ROOT
from desk import worked
from kernels import LESSONS, read

LAB = "lab1_cards"
CARD = worked(LAB, "card")


def test_every_kind_and_skill_that_is_named_exists():
    kit = [p for p in (ROOT / "lessons/cardkit").rglob("*.py") if p.stem != "skill_behind"]
    code = "".join(path.read_text(encoding="utf-8") for path in kit)
    assert [kind for kinds in KINDS.values() for kind in kinds if f'"{kind}"' not in code] == []
    cells = [c for path in [*LESSONS, *ROOT.glob("source/*/*.ipynb")] for c in read(path).cells]
    named = {cell.metadata.get("cardlab", {}).get("skill") for cell in cells} - {None}
    assert named and {*named, *KINDS} <= questions.skills().keys()


@pytest.mark.parametrize(
    ("old", "new", "skill"),
    [
        ("def __str__(self)", "def __str__()", "arguments"),
        ("return self._rank", "return _rank", "self_or_local"),
        ("def __init__", "def __int__", None),
        ("{name:>2}", " {name}", None),
    ],
)
def test_the_cause_decides_the_skill(desk, old, new, skill):
    desk.open(LAB, "1_card")
    assert old in CARD
    page = desk.run(CARD.replace(old, new), "card", "text/markdown").replace("&#95;", "_")
    assert (f"cardkit.practice(skill=&quot;{skill}&quot;)" in page) == bool(skill)
    assert ("To practise" in page) == bool(skill)


def test_with_no_cause_the_step_names_its_skill_and_links_to_the_lesson(desk, tmp_path):
    desk.open(LAB, "3_hand", ["1_card"])
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons" / LESSONS[1].name).touch()
    hand = worked(LAB, "hand")
    assert "To practise" not in desk.run(hand, "hand", "text/markdown")
    plain = hand.partition("def __str__")[0] + "def __str__(self):\n        return str(len(self))"
    page = desk.run(plain, "hand", "text/markdown")
    assert 'lessons/01_classes.ipynb#Practice">Say whether' in page
