"""`cardlab quiz`: what it asks, its seeds, and what it refuses."""

import io
import json
import os
import subprocess
import sys
import zipfile
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from cardkit.questions import FORMS, skills
from cardlab.quiz.plan import plan
from cardlab.quiz.pools import pools
from cardlab.quiz.secret import SECRET

SMALL = ("--skill", "aliases", "--skill", "enums", "--variants", 3)


def printed(code):
    with redirect_stdout(io.StringIO()) as screen:
        try:
            exec(code, {"__name__": "__main__"})
        except Exception as error:
            print(type(error).__name__)
    return screen.getvalue().strip()


def test_json_has_every_skill_and_form_and_true_predictions(quiz):
    records = json.loads(quiz("q.json", "--variants", 6, "--seed", "a"))
    assert Counter(record["skill"] for record in records) == dict.fromkeys(skills(), 6)
    assert {record["form"] for record in records} == set(FORMS)
    for record in records:
        assert {"skill", "lesson", "form", "code", "prompt", "answer"} <= record.keys()
        if record["form"] == "predict":
            assert record["answer"] == printed(record["code"])


@pytest.mark.parametrize(
    "lessons, numbers",
    [("5-6", {5, 6}), ("0-2,11", {0, 1, 2, 11}), (" 3 – 4; 7,", {3, 4, 7}), ("10..99", {10, 11})],
)
def test_only_the_named_lessons_are_asked(quiz, lessons, numbers):
    records = json.loads(quiz("q.json", "--lessons", lessons, "--variants", 5, "--seed", "a"))
    assert {record["lesson"] for record in records} == numbers


@pytest.mark.full(but=1)
@pytest.mark.parametrize("lesson", [4, 0, 1, 2, 3, 5, 6, 7, 9, 10, 11])
@pytest.mark.parametrize("closed", [True, False])
def test_every_pool_has_forty_different_questions_and_none_too_early(root, lesson, closed):
    for pool in pools(plan(root, "a", str(lesson)), 40, closed):
        assert len({(q.prompt, q.code, q.shown) for q in pool.questions}) == 40, pool.skill
        assert max(question.lesson for question in pool.questions) <= lesson


@pytest.mark.full(but=1)
@pytest.mark.parametrize("name", ["q.zip", "q.xml", "q.html", "q.json"])
def test_a_seed_gives_the_same_bytes_in_another_process_and_course(quiz, root, name):
    kind = {"q.zip": "qti", "q.xml": "moodle", "q.html": "paper", "q.json": "json"}[name]
    other = root / "other"
    other.mkdir()
    (other / "course.toml").touch()
    words = ["quiz", "-o", f"x{name}", "--format", kind, "--seed", "ü", "--variants", "2"]
    environment = os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    subprocess.run(
        [sys.executable, "-m", "cardlab", *words], cwd=other, env=environment, check=True
    )
    assert quiz(name, "--seed", "ü", "--variants", 2) == (other / f"x{name}").read_bytes()
    assert not (root / SECRET).exists()


def test_another_seed_attempt_quiz_or_term_has_other_questions(quiz, root):
    def asked(*options):
        records = json.loads(quiz("q.json", *SMALL, *options))
        return tuple(record["code"] for record in records if record["skill"] == "aliases")

    first = asked()
    assert asked() == first == asked("--seed", (root / SECRET).read_text().strip())
    others = [asked("--seed", "b"), asked("--attempt", 2), asked("--skill", "copies")]
    (root / SECRET).unlink()
    assert len({first, *others, asked()}) == 5


def test_the_secret_reaches_no_student_and_not_git(tiny, cardlab):
    subprocess.run(["git", "init", "-q"], check=True)
    outputs = {"q.xml": "moodle", "q.zip": "qti", "q.html": "paper", "q.json": "json"}
    runs = [cardlab("quiz", "-o", name, "--format", kind, *SMALL) for name, kind in outputs.items()]
    runs += [cardlab("handout", "-o", "h.zip"), cardlab("gradescope", "weather", "-o", "g.zip")]
    secret = (tiny / SECRET).read_bytes().strip()
    assert len(secret) == 32
    assert all(run.exit_code == 0 and secret.decode() not in run.output for run in runs)
    for name in ("q.zip", "h.zip", "g.zip"):
        with zipfile.ZipFile(name) as packed:
            assert not any(secret in packed.read(member) for member in packed.namelist())
    known = subprocess.check_output(["git", "ls-files", "-z", "--others", "--exclude-standard"])
    names = known.decode().strip("\0").split("\0")
    assert "q.xml" in names and not any(secret in Path(name).read_bytes() for name in names)


def test_an_emptied_secret_is_not_used(root, cardlab, quiz):
    quiz("q.json", *SMALL)
    (root / SECRET).write_text("\n")
    done = cardlab("quiz", "-o", "q.json", "--format", "json")
    assert done.exit_code == 1 and "delete it for a new one" in done.output


@pytest.mark.parametrize(
    "words, advice",
    [
        ("-o q.xml --format moodle --lessons 4-1", "write 3, or 1-4"),
        ("-o q.xml --format moodle --lessons 1-99999999999", "write 3, or 1-4"),
        ("-o q.xml --format moodle --lessons 8", "choose from 0-7, 9-11"),
        ("-o q.xml --format moodle --lessons 1 --skill enums", "choose from 10"),
        ("-o q.xml --format moodle --skill alias", "aliases"),
        ("-o q.xml --format moodle --questions 5", "are for --format paper"),
        ("-o q.xml --format moodle --seed=", "--seed is empty"),
        ("-o q.xml --format moodle --variants 100000", "2000"),
        ("-o q.xml --format qti", "try -o quiz.zip"),
        ("-o q.pdf --format paper", "print that from a browser"),
        ("-o course.toml --format json", "try -o quiz.json"),
        ("-o . --format json", "try -o quiz.json"),
        ("-o lessons/q.json --format json", "Students receive"),
        ("-o q.html --format paper --roster nowhere.csv", "nowhere.csv"),
    ],
)
def test_bad_input_gets_advice_and_writes_nothing(root, cardlab, words, advice):
    done = cardlab("quiz", *words.split())
    assert done.exit_code and advice in done.output
    assert [path.name for path in root.glob("[!.]*")] == ["course.toml"]
    assert (root / "course.toml").read_bytes() == b""


def test_a_skill_with_few_questions_gives_them_all_and_says_so(quiz, own_skill):
    own_skill("predict", "predict(f'print({n})', 'So.', {'No.': 'print(0)'})")
    assert sorted(r["answer"] for r in json.loads(quiz("q.json", "--lessons", 8))) == list("345")
    assert "own gave only 3 different questions" in quiz.said


def test_a_broken_skill_is_named(cardlab, own_skill):
    own_skill("predict", "1 / 0")
    done = cardlab("quiz", "-o", "q.json", "--format", "json", "--lessons", 8)
    assert done.exit_code == 1 and "skill own raised ZeroDivisionError" in done.output
