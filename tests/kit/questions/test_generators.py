"""What must hold for every generator, over many seeds."""

import ast
import json
import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import asdict
from functools import cache

import pytest

from cardkit.questions import CLOSED_FORMS, FORMS, Dice, Skill, make, mark, skills
from cardkit.questions.programs import filled
from cardlab.authoring.leaks import find_leaks
from courses import ROOT
from kernels import read

SKILLS = skills(ROOT)
SEEDS = [3, pytest.param(60, marks=pytest.mark.full)]  # for each generator
# The lesson that first teaches each of these.
TAUGHT = {
    "class ": 1,
    "raise ": 1,
    "@property": 1,
    " is ": 2,
    ".pop(": 2,
    "[:]": 2,
    "sorted(": 3,
    "shuffle": 3,
    "@classmethod": 5,
    "set(": 5,
    "__eq__": 5,
    "super()": 6,
    "isinstance": 6,
    "abstractmethod": 6,
    "assert ": 7,
    "pytest": 7,
    "__repr__": 9,
    "__hash__": 9,
    "__lt__": 9,
    "iter(": 9,
    "key=": 9,
    "Enum": 10,
    "dataclass": 10,
    "Error(ValueError)": 10,
    "lambda": 99,
    "finally": 99,
}
# A plain Python, with nothing of ours, tells what each program does.
PLAIN_RUN = """
import contextlib, io, json, sys
results = []
for code in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as screen:
        try:
            exec(code, {"__name__": "__main__"})
        except BaseException as error:
            print(type(error).__name__)
    results.append(screen.getvalue().strip())
print(json.dumps(results))
"""


@cache
def from_each_generator(seeds):
    questions = []
    for skill in SKILLS.values():
        for generator in skill.generators:
            alone = Skill(skill.id, skill.title, skill.lessons)
            alone.generators = [generator]
            questions += [alone.make(f"{generator.write.__name__} {n}") for n in range(seeds)]
    return questions


def python(program, given, **environment):
    done = subprocess.run(
        [sys.executable, "-c", program],
        input=json.dumps(given),
        capture_output=True,
        text=True,
        check=True,
        env=os.environ | environment,
    )
    return json.loads(done.stdout)


def whole(question):
    """The question's code, with the model answer where the student's goes."""
    if question.trials:
        return filled(question.code, question.answer)
    lines = question.answer if question.form == "break" and not question.call else ""
    return f"{question.code}\n{lines}"


def test_every_skill_can_be_asked_on_paper_from_its_first_lesson_and_in_several_ways():
    assert len(SKILLS) == 28
    assert {form for skill in SKILLS.values() for form in skill.forms} == set(FORMS)
    for skill in SKILLS.values():
        assert set(skill.forms_upto(skill.lessons[0])) & set(CLOSED_FORMS), skill
        assert len(skill.generators) >= 3, skill
        assert {generator.lesson for generator in skill.generators} <= set(skill.lessons), skill


@pytest.mark.parametrize("seeds", SEEDS)
def test_the_key_is_marked_right_and_each_wrong_answer_gets_its_own_explanation(seeds):
    for question in from_each_generator(seeds):
        right = mark(question, question.answer)
        assert (right.right, right.why) == (True, question.why), question
        assert question.why and question.wrong, question
        for wrong in question.wrong:
            marked = mark(question, wrong.answer)
            assert (marked.right, marked.counts, marked.why) == (False, True, wrong.why), question


@pytest.mark.parametrize("seeds", SEEDS)
def test_keys_agree_with_a_run_in_a_plain_python(seeds):
    programs, wanted = [], []
    for question in from_each_generator(seeds):
        if question.form == "predict":
            programs.append(question.code)
            wanted.append(question.answer)
        for trial in question.trials:
            if not trial.title:
                programs.append(f"{whole(question)}\n{trial.code}")
                wanted.append(trial.wanted)
    assert python(PLAIN_RUN, programs) == wanted


@pytest.mark.parametrize("seeds", SEEDS)
def test_fixing_just_the_keys_line_gives_the_output_that_is_asked_for(seeds):
    questions = [q for q in from_each_generator(seeds) if q.form == "find"]
    fixed = []
    for question in questions:
        lines, at = question.code.split("\n"), int(question.answer) - 1
        lines[at] = question.fixed.split("\n")[at]
        fixed.append("\n".join(lines))
    before, after = python(PLAIN_RUN, [q.code for q in questions]), python(PLAIN_RUN, fixed)
    for question, faulty, right in zip(questions, before, after, strict=True):
        assert question.shown.startswith(f"It should print:\n{right}\n\n") and faulty != right


@pytest.mark.parametrize("seeds", SEEDS)
def test_the_keys_diagram_holds_the_numbers_of_a_real_run(seeds):
    def numbers(thing, seen):
        if isinstance(thing, int):
            return [thing]
        if id(thing) in seen or not (isinstance(thing, list) or hasattr(thing, "__dict__")):
            return []
        seen.add(id(thing))
        if isinstance(thing, type):
            return [
                value
                for name, value in vars(thing).items()
                if name[0] != "_" and type(value) is int
            ]
        inside = thing if isinstance(thing, list) else [*vars(thing).values(), type(thing)]
        return [n for value in inside for n in numbers(value, seen)]

    for question in from_each_generator(seeds):
        if question.pictures:
            names = {}
            exec(question.code, names)
            roots = [v for name, v in names.items() if name[0] != "_" and not callable(v)]
            words = question.choices["ABCD".index(question.answer)].split("= ")[1:]
            drawn = [int(word.split()[0].rstrip(".,")) for word in words]
            assert sorted(drawn) == sorted(numbers(roots, set())), question.code
            assert len(set(question.pictures)) == len(set(question.choices)) == 4


@pytest.mark.full(but=1)
@pytest.mark.parametrize("id", [id for id, skill in SKILLS.items() if "diagram" in skill.forms])
def test_the_key_is_not_the_diagram_most_or_least_like_the_others(id):
    wins = Counter()
    for seed in range(200):
        question = make(id, seed, "diagram")
        parts = [set(re.split(r"\n|(?<=\.) ", choice)) for choice in question.choices]
        apart = [sum(len(a ^ b) for b in parts) for a in parts]
        key = apart["ABCD".index(question.answer)]
        wins.update({guess: (key == guess(apart)) / apart.count(key) for guess in (min, max)})
    assert max(wins.values()) <= 200 * 0.36, wins  # a blind guess gets 0.25


def test_no_method_to_write_is_shown_by_the_lines_to_order():
    def rules(form):
        return {make("check_first", seed, form).answer.split("(")[0] for seed in range(30)}

    assert rules("order").isdisjoint(rules("write"))


@pytest.mark.parametrize("seeds", SEEDS)
def test_questions_are_short_and_use_only_what_has_been_taught(seeds):
    for question in from_each_generator(seeds):
        lines = [line for line in question.code.split("\n") if line]
        assert len(lines) <= 17 and all(len(line) <= 72 for line in lines), question.code
        assert all((len(line) - len(line.lstrip())) % 4 == 0 for line in lines), question.code
        code = ast.unparse(ast.parse(whole(question)))
        early = [word for word, at in TAUGHT.items() if word in code and at > question.lesson]
        assert early == [], question
        for sentence in [question.prompt, question.why, *(wrong.why for wrong in question.wrong)]:
            assert sentence.count("`") % 2 == 0 and sentence.isprintable(), sentence


@pytest.mark.parametrize("seeds", SEEDS)
def test_no_question_gives_away_a_labs_answer(seeds):
    def defined(code):
        kinds = ast.ClassDef | ast.FunctionDef
        return {node.name for node in ast.parse(code).body if isinstance(node, kinds)}

    answers = set()
    for path in ROOT.glob("solutions/*/*.ipynb"):
        for cell in read(path).cells:
            if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution"):
                answers |= set() if cell.source.startswith("%") else defined(cell.source)
    assert {"Card", "play_game"} <= answers
    programs = {whole(question) for question in from_each_generator(seeds)}
    assert {name for code in programs for name in defined(code)} & answers == set()
    assert list(find_leaks({"all.py": "\n".join(sorted(programs)).encode()}, ROOT / "source")) == []


def test_a_seed_gives_the_same_question_in_another_process():
    program = """
import dataclasses, json, sys
from cardkit.questions import make
print(json.dumps([dataclasses.asdict(make(*asked)) for asked in json.load(sys.stdin)]))
"""
    asked = [(id, "term 1 · Zoë", form) for id, skill in SKILLS.items() for form in skill.forms]
    here = json.loads(json.dumps([asdict(make(*each)) for each in asked]))
    assert python(program, asked, PYTHONHASHSEED="7") == here


def test_the_dice_fall_the_same_in_every_version_of_python():
    dice = Dice("aliases term 1")
    assert (dice.numbers(3), dice.pick(*"abc"), dice.mixed(range(4)), dice.randint(1, 99)) == (
        [3, 2, 1],
        "c",
        [1, 0, 2, 3],
        17,
    )


@pytest.mark.full(but=1)
@pytest.mark.parametrize("id", SKILLS)
def test_a_skill_has_hundreds_of_questions_and_no_fixed_answer_wins(id):
    skill = SKILLS[id]
    questions = [skill.make(seed, upto=skill.lessons[0]) for seed in range(500)]
    assert len({(question.prompt, question.code) for question in questions}) >= 200
    for form in skill.forms:
        questions = [skill.make(seed, form) for seed in range(400 if form in CLOSED_FORMS else 150)]
        # A number or a piece of code may fit many questions, so it is marked, and not compared.
        for answer, _ in Counter(question.answer for question in questions).most_common(3):
            right = sum(mark(question, answer).right for question in questions)
            assert right <= len(questions) / 3, (form, answer)
