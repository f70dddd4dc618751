"""Questions in reading code, made from a skill and a seed. docs/questions.md is the manual.

question = make("aliases", "any text")
mark(question, "[1, 2]").right
"""

from cardkit.questions.breaking import break_it, break_with_lines
from cardkit.questions.diagrams import class_diagram, diagram
from cardkit.questions.dice import Dice
from cardkit.questions.forms import find, order, predict, write
from cardkit.questions.marking import mark
from cardkit.questions.model import CLOSED_FORMS, FORMS, GAP, Marked, Question, Trial, Wrong
from cardkit.questions.programs import block
from cardkit.questions.registry import make, skills
from cardkit.questions.skill import Discard, Skill, SkillError

__all__ = [
    "CLOSED_FORMS",
    "FORMS",
    "GAP",
    "Dice",
    "Discard",
    "Marked",
    "Question",
    "Skill",
    "SkillError",
    "Trial",
    "Wrong",
    "block",
    "break_it",
    "break_with_lines",
    "class_diagram",
    "diagram",
    "find",
    "make",
    "mark",
    "order",
    "predict",
    "skills",
    "write",
]
