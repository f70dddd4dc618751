"""The lessons run, teach what they claim."""

import ast
import re

import pytest

from cardkit.checking import style
from cardkit.checking.failures import CheckFailed
from kernels import LESSONS, ROOT, WIDGET, read, run, said, tagged, verdicts

AVOIDED_WORDS = r"\b(fields?|mend(ed)?|cure|afresh|hand in(?! \d)|refusal|(?<!square )brackets)\b"
CLEVER_CODE = r":=|(, |\[|\()\*\w|\.__next__|lambda"
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def worked_answer(notebook, practice):
    [answer] = [c for c in notebook.cells if c.id == practice.id.replace("try-", "answer-", 1)]
    return re.search(r"A worked answer</summary>\s*```python\n(.*?)```", answer.source, re.S)[1]


def test_the_lessons_are_numbered_in_order():
    assert [path.name[:2] for path in LESSONS] == [f"{number:02}" for number in range(len(LESSONS))]


@each_lesson
def test_a_lesson_has_all_its_parts(path):
    notebook = read(path)
    text = "\n".join(cell.source for cell in notebook.cells)
    for part in ("**By the end you can**", "**Prepares for**", "## Recap", "## Glossary"):
        assert part in text
    assert len(tagged(notebook, "predict")) >= 2
    assert len(verdicts(notebook)) == len(tagged(notebook, "practice")) >= 3
    assert "cardkit.widgets." in text
    assert {cell.metadata.slideshow.slide_type for cell in notebook.cells} == {"slide", "fragment"}
    labs = re.findall(r"`(lab\d\w+(?:/\w+\.ipynb)?)`", text)
    assert labs and all((ROOT / "source" / lab).exists() for lab in labs)


@each_lesson
def test_a_stored_lesson_reads_well_without_a_kernel(path):
    notebook, stored = read(path), path.read_text(encoding="utf-8")
    assert "application/vnd.jupyter.widget" not in stored
    assert not re.search(r"/(tmp|home|root|Users)/|site-packages", stored)
    assert len(stored) < 300_000
    assert not any(cell.outputs for cell in tagged(notebook, "predict"))
    for cell in notebook.cells:
        if cell.cell_type == "code" and re.search(r"^cardkit\.widgets\.", cell.source, re.M):
            assert any("text/html" in out.get("data", {}) for out in cell.outputs), cell.id


@pytest.mark.parametrize(
    ("lesson", "result"),
    [(3, "Biased"), (3, "No bias"), (4, "22 cards remain"), (8, "largest gap")],
)
def test_a_stored_picture_folds_the_answer_to_its_slides_question(lesson, result):
    outputs = (out for cell in read(LESSONS[lesson]).cells for out in cell.get("outputs", []))
    stored = "".join(out.get("data", {}).get("text/html", "") for out in outputs)
    assert result in stored and result not in re.sub(r"(?s)<details>.*?</details>", "", stored)


def test_the_glossary_is_the_lessons_terms():
    taught = [
        f"- **{term}**: {meaning} (lesson {number})"
        for number, path in enumerate(LESSONS)
        for term, meaning in re.findall(r"\| (.+?) \| (.+) \|", read(path).cells[-1].source)[1:]
    ]
    glossary = (ROOT / "lessons" / "glossary.md").read_text(encoding="utf-8")
    assert sorted(taught) == sorted(line for line in glossary.splitlines() if "(lesson " in line)


@each_lesson
def test_a_lesson_uses_plain_words_and_plain_code(path):
    for cell in read(path).cells:
        avoided = AVOIDED_WORDS if cell.cell_type == "markdown" else CLEVER_CODE
        assert not re.search(avoided, cell.source, re.IGNORECASE), cell.id


@each_lesson
def test_a_folded_cell_gives_nothing_away_in_its_first_line(path):
    for cell in read(path).cells:
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            assert cell.source.startswith("# Run this cell"), cell.id


@each_lesson
def test_the_worked_answers_have_no_magic_numbers(path):
    notebook = read(path)
    for cell in tagged(notebook, "practice"):
        answer = worked_answer(notebook, cell)
        if not answer.startswith("%%hunt"):  # a test's numbers are its cases
            assert not list(style.magic_numbers(ast.parse(answer))), cell.id


@pytest.mark.full(but=2)
@each_lesson
def test_the_worked_answers_pass_their_checks(path):
    notebook = read(path)
    for cell in tagged(notebook, "practice"):
        cell.source = worked_answer(notebook, cell)
    run(notebook, path.parent)
    for cell in verdicts(notebook):
        assert said(cell).startswith("✓"), said(cell)
    assert any(
        WIDGET in out.get("data", {}) for c in notebook.cells for out in c.get("outputs", [])
    )


def test_lesson_0_shows_the_failure_that_its_wrong_answer_gets():
    cells = {cell.id: cell for cell in read(LESSONS[0]).cells}
    wrong = re.search(r"```python\n(.*?)```", cells["your-first-check"].source, re.S)[1]
    shown = re.search(r"```text\n(.*?)\n```", cells["reading-a-check"].source, re.S)[1]
    with pytest.raises(CheckFailed) as failed:
        exec(f"import cardkit\n{wrong}{cells['check-total'].source}", {})
    assert str(failed.value).strip() == shown


@pytest.mark.parametrize(
    ("slide", "check"),
    [
        ("your-turn-three-bugs", "check-jar"),
        ("your-turn-shrink-it-yourself", "check-pairs"),
        pytest.param("your-turn-the-loop-that-never-ends", "check-climb", marks=pytest.mark.full),
    ],
)
def test_the_code_to_debug_fails_its_check(slide, check):
    cells = {cell.id: cell for cell in read(LESSONS[11]).cells}
    wrong = re.search(r"```python\n(.*?)```", cells[slide].source, re.S)[1]
    with pytest.raises(CheckFailed):
        exec(f"import cardkit\n{wrong}{cells[check].source}", {})


@pytest.mark.full
@each_lesson
def test_an_untouched_lesson_runs_in_the_course_folder(path):
    for cell in verdicts(run(read(path), path.parent)):
        assert "not started" in said(cell).lower()


def cells_of(number):
    return {cell.id: cell.source for cell in read(LESSONS[number]).cells}


def code_in(markdown):
    return re.findall(r"```python\n(.*?)```", markdown, re.S)[-1]


@pytest.mark.parametrize(
    ("lesson", "name", "old", "new"),
    [
        (9, "seat", "self.row", "self._row"),
        (9, "seat", "self.number = number", "self.number = str(number)"),
        (10, "door", ": str", ""),
        (10, "door", "unlock(self, key: str)", "unlock(self, key)"),
        (10, "door", "self._key = key", 'self._key = "gold"'),
        (10, "door", "            raise", "            self.is_open = False\n            raise"),
        (11, "pairs", "[4, 4, 4]", "[2, 4, 4, 4]"),
        (11, "pairs", "[4, 4, 4]", "[5, 5, 1]"),
    ],
)
def test_a_check_notices_a_stated_requirement_that_is_not_met(lesson, name, old, new):
    cells = cells_of(lesson)
    right, check = code_in(cells[f"answer-{name}"]), cells[f"check-{name}"]
    exec(f"import cardkit\n{right}{check}", {})
    with pytest.raises(CheckFailed):
        exec(f"import cardkit\n{right.replace(old, new)}{check}", {})


def test_halving_solves_the_exercise_in_shrinking():
    cells, wrong, right = cells_of(11), {}, {}
    given = code_in(cells["your-turn-shrink-it-yourself"])
    exec(given, wrong)
    exec(code_in(cells["answer-pairs"]), right)
    rolls = ast.literal_eval(re.search(r"count_pairs\((\[.*\])\)", given)[1])
    while failing := [
        half
        for half in (rolls[: len(rolls) // 2], rolls[len(rolls) // 2 :])
        if wrong["count_pairs"](half) != right["count_pairs"](half)
    ]:
        rolls = failing[0]
    assert rolls == right["smallest"]


@pytest.mark.parametrize(
    ("lesson", "words"),
    [
        (5, ["`items()`", "**unpack**"]),
        (9, ["**`NotImplemented`**", "**`!r`**", "**sort key**", "**`reverse=True`**"]),
    ],
)
def test_what_a_lab_needs_is_taught_outside_the_fold_outs(lesson, words):
    text = "\n".join(re.sub(r"(?s)<details>.*", "", cell) for cell in cells_of(lesson).values())
    assert [word for word in words if word not in text] == []
