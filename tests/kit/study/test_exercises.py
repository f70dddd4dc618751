"""A lesson's exercise as lines to put in order."""

import json
from textwrap import dedent, indent

import pytest

from cardkit import mode
from cardkit.study.exercises import _Ordering, find_exercise
from courses import ROOT
from kernels import LESSONS, read, run, said, tagged


@pytest.fixture(autouse=True)
def in_lessons(monkeypatch):
    monkeypatch.chdir(ROOT / "lessons")


def solution(exercise):
    """[piece, depth, left out] for each piece, in the order of the worked answer."""
    rest = "\n".join(line for line in exercise.answer.split("\n") if line.strip()) + "\n"
    pieces, places = dict(enumerate(exercise.pieces())), []
    while rest:
        depth = (len(rest) - len(rest.lstrip())) // 4
        laid = {n: indent(piece, "    " * depth) + "\n" for n, piece in pieces.items()}
        number = max((n for n in laid if rest.startswith(laid[n])), key=lambda n: len(laid[n]))
        places.append([number, depth, False])
        rest = rest.removeprefix(laid[number])
        del pieces[number]
    assert not pieces
    return places


def checked(name, places, **names):
    import cardkit

    sheet = _Ordering(find_exercise(name), {"cardkit": cardkit} | names)
    sheet.reset()
    sheet.act("check", {"lines": json.dumps(places)})
    return sheet.caption


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_exercise_offers_its_lines_between_the_last_hint_and_the_answer(path):
    notebook = read(path)
    ids = [cell.id for cell in notebook.cells]
    for cell in tagged(notebook, "practice"):
        name = cell.id.removeprefix("try-")
        if name == "dice-race":  # from a blank page, where given lines would choose the design
            continue
        ladder, call = notebook.cells[ids.index(f"answer-{name}") :][:2]
        rungs = ladder.source.rindex("Hint "), ladder.source.index("Put the lines in order")
        assert rungs[0] < rungs[1] < ladder.source.index("A worked answer")
        assert call.source.endswith(f'cardkit.order_lines("{name}")')
        exercise = find_exercise(name)
        assert exercise.answer in ladder.source
        order = [piece for piece, _, _ in solution(exercise)]
        assert order != sorted(order) and 2 <= len(order) <= 16


def test_any_order_that_passes_the_check_is_right():
    places = solution(find_exercise("line"))
    assert "That works" in checked("line", places)
    assert "That works" in checked("line", places[:1] + places[-2:] + places[1:-2])


def test_a_wrong_order_shows_the_checks_own_rows_and_leaves_the_students_names():
    head, count, loop, remove, result = solution(find_exercise("ones"))
    mine = object()
    said = checked("ones", [head, count, loop, remove, [result[0], 2, False]], drop_ones=mine)
    assert "Not yet" in said and "we wanted" in said
    assert "expected an indented block" in checked("ones", [head, count, loop])
    assert mode.current is mode.KEYBOARD and mode.sources == []


def test_style_is_judged_on_the_ordered_lines():
    assert "That works" in checked("style", solution(find_exercise("style")))


def test_right_lines_are_not_blamed_for_cells_that_have_not_run():
    said = checked("diary", solution(find_exercise("diary")))
    assert "have not run yet" in said and "Not yet" not in said


def test_an_endless_loop_is_stopped(monkeypatch):
    monkeypatch.setattr("cardkit.study.exercises.SECONDS", 0.05)
    [(_, text)] = find_exercise("total").faults("while True:\n    pass", {})
    assert "endless loop" in text


def test_a_missing_exercise_is_named():
    with pytest.raises(ValueError, match="the exercise 'nothing'"):
        find_exercise("nothing")


@pytest.mark.full(but=1)
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_right_order_passes_in_a_lesson_whose_exercises_are_not_done(path):
    notebook = read(path)
    for cell in (orders := tagged(notebook, "order")):
        cell.source = dedent(f"""
            from cardkit.study.exercises import find_exercise as _find
            _exercise = _find({cell.id.removeprefix("order-")!r})
            print(_exercise.faults(_exercise.answer, globals()))
        """)
    run(notebook, path.parent)
    assert {cell.id: said(cell) for cell in orders} == {cell.id: "()\n" for cell in orders}
