"""The record of a run, and its pictures."""

import gc
import json
import sys

import pytest

from cardkit.checking.recording import record
from cardkit.code.frames import STUDENTS, remember
from cardkit.pictures.charts import as_text
from cardkit.pictures.moments import caption, draw_moment
from cardkit.tracing.model import Run

BAG = """\
class Bag:
    def __init__(self, size):
        self.items = []
        for number in range(size):
            if number == 40:
                self.late = True
            self.items.append(number)

    def take(self):
        print("taking")
        return self.items.pop()
"""


def written(source):
    names = {}
    exec(compile(source, remember(source, STUDENTS), "exec"), names)
    return names


def captions(run):
    return [caption(run, index) for index in range(len(run.moments))]


def test_a_run_has_lines_variables_objects_printing_and_results():
    run = record("bag = Bag(1)\nbag.take()", written(BAG))
    assert captions(run)[-6:] == [
        "Bag.__init__ returns nothing (None).",
        "Line 2 runs next.",
        "Line 10 in Bag.take runs next.",
        "Line 11 in Bag.take runs next.",
        "Bag.take returns 0.",
        "The result is 0.",
    ]
    before, after = run.moments[-4:-2]
    assert (before.printed, run.printed[: after.printed]) == (0, "taking\n")
    outer, inner = after.calls
    assert dict(outer.variables)["bag"] == dict(inner.variables)["self"]
    assert after.words(dict(inner.variables)["self"], 2) == "Bag(items=[0])"
    picture = as_text(draw_moment(run, -3))
    assert "Bag.take(): self → Bag #2" in picture and "printed\ntaking" in picture
    assert Run.from_json(json.loads(json.dumps(vars(run)))) == run


def test_a_loop_is_folded_but_not_a_branch_that_it_takes_late():
    run = record("Bag(52)", written(BAG))
    lines = [m.call.line for m in run.moments if m.event == "line" and m.call.name]
    assert lines == [3, *[4, 5, 7] * 3, 6]
    assert sum(moment.skipped for moment in run.moments) == 49 * 3 + 1
    assert len(record("Bag(9)", written(BAG), rounds=99).moments) > 9 * 3


def test_an_error_is_recorded_where_it_arises_even_in_a_folded_loop():
    run = record("bag = Bag(9)\nfor _ in range(10):\n    bag.take()", written(BAG))
    assert run.error == "IndexError: pop from empty list"
    assert captions(run)[-1].endswith(f"Line 11 in Bag.take raises {run.error}")


@pytest.mark.parametrize(
    "code",
    [
        "while True: pass",
        "while True:\n    try:\n        Bag(3)\n    except:\n        pass",
        "while True:\n    try:\n        1 / 0\n    except Exception:\n        pass",
        "while True:\n    print('x' * 5000)",
    ],
)
def test_endless_code_is_stopped_and_its_record_is_small(code):
    before = sys.gettrace()
    run = record(code, written(BAG))
    assert run.stopped and "the record ends here" in captions(run)[-1]
    assert len(json.dumps(vars(run))) < 100_000 and sys.gettrace() is before


def test_endless_recursion_shows_a_few_calls():
    gc.collect()  # or what earlier tests left may be finalized with no stack to spare
    run = record("f(0)", written("def f(n):\n    return f(n + 1)"))
    assert run.error.startswith("RecursionError") and len(run.moments) < 10


def test_no_method_of_the_students_is_called_to_record_or_to_draw():
    spied = "__repr__ __str__ __len__ __iter__ __eq__ __hash__ __bool__ __getattr__ items rank"
    body = "".join(f"    def {name}(*_): calls.append({name!r})\n" for name in spied.split())
    body += "    __class__ = property(lambda _: calls.append('__class__'))\n"
    bases = ["object", "list", "dict", "int", "str", "tuple", "Exception"]
    names = written("calls = []\n" + "".join(f"class Card{b}({b}):\n{body}" for b in bases))
    made = ", ".join(f"Card{base}()" for base in bases)
    run = record(f"all = ({made})\nsome = all[3:]\nraise Exception(all)", names)
    assert "Cardlist" in draw_moment(run, -1) and run.error == "Exception: <tuple>"
    assert names["calls"] == []


def test_typed_answers_and_a_seed_make_the_same_record_again():
    code = "import random\nname = input('Who? ')\nprint(name, random.random())"
    run = record(code, {}, ["<b>Ada"], seed=1)
    assert run == record(code, {}, ["<b>Ada"], seed=1)
    assert run.printed.startswith("Who? <b>Ada\n<b>Ada 0.") and "<b>" not in draw_moment(run, -1)


@pytest.mark.parametrize("value", ["(5,)", "(5, 6)", "()", "set()", "{5}", "{}", "{(5,): 1}"])
def test_a_small_collection_is_written_as_python_writes_it(value):
    assert captions(record(value, {}))[-1] == f"The result is {value}."


def test_the_body_of_a_class_is_not_shown_as_a_call():
    run = record("class Box:\n    def __init__(self):\n        self.n = 1\nBox()", {})
    titles = {moment.call.title for moment in run.moments if moment.call.name}
    assert titles == {"class Box", "Box.__init__()"}
