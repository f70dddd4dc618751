"""`cardlab audit`, on a small lab of an instructor's own."""

import re

import pytest

from cardlab.files import contents
from courses import LAB, RIGHT, WARMEST, cell, edit, solution

MISTAKE = """
[coldest]
about = "The lowest reading is taken"
cell = "warmest"
edits = [["max(", "min("]]
test = "hottest"
hint = "Convert the largest"
"""
CLAMPED = RIGHT.replace("    return", "    if celsius < -300:\n        return None\n    return")


def specimen(root, name, text):
    path = root / "autograder" / "specimens" / LAB / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def right(fahrenheit=RIGHT):
    return f'"""A style."""\n# %% fahrenheit\n{fahrenheit}\n# %% warmest\n{WARMEST}\n'


def set_solution(root, source, *more):
    def change(cells):
        next(c for c in cells if c["id"] == "fahrenheit")["source"] = solution(source)
        cells += more

    edit(root / "source" / LAB / "1_convert.ipynb", change)


def figure(output, row):
    return re.search(rf"(?m)^ +{row}  +(.*?) *$", output)[1]


def test_a_lab_without_specimens_gets_the_changes_and_nothing_is_written(tiny, cardlab):
    before = contents(tiny)
    done = cardlab("audit")
    assert done.exit_code == 0
    assert "No right answers or named mistakes yet" in done.output
    assert figure(done.output, "Strict figure") == "100.0% of 12"
    assert contents(tiny) == before


def test_survivors_are_listed_then_excused_then_stale(tiny, cardlab):
    set_solution(tiny, CLAMPED)
    done = cardlab("audit", LAB)
    assert done.exit_code == 0
    assert "- if celsius < -300:\n+ if celsius <= -300:" in done.output
    entries = re.findall(r'(?s)\[\[change\]\].*?reason = ""', done.output)
    assert (len(entries), figure(done.output, "Strict figure")) == (4, "77.7% of 18")

    same, free = (entry.replace('""', '"Colder than can be."') for entry in entries[:2])
    specimen(tiny, "equivalent.toml", f"{same}\n{free}\nfree = true\n")
    set_solution(tiny, "# Every line has moved.\n" + CLAMPED)
    output = cardlab("audit", LAB).output
    assert [figure(output, row) for row in ("same behaviour", "free", "unexplained")] == list("112")
    assert figure(output, "Strict figure") == "82.3% of 17"
    assert figure(output, "Without the free") == "87.5% of 16"
    assert "Stale" not in output

    test = "assert fahrenheit(-300) and fahrenheit(-301) is None"
    set_solution(tiny, CLAMPED, cell("test", "cold", test, 1))
    output = cardlab("audit", LAB).output
    assert output.partition("Stale")[2].count("a test catches it") == 2
    assert figure(output, "same behaviour") == "0"


def test_style_is_no_catch_but_a_later_notebook_is(tiny, cardlab):
    style = cell("test", "spelling", "assert UNUSED == 'C'", 1)
    style.metadata.tags = ["style"]
    set_solution(tiny, f"{RIGHT}\nUNUSED = 'C'", style)
    edit(
        tiny / "source" / LAB / "1_convert.ipynb",
        lambda cells: cells.remove(next(c for c in cells if c["id"] == "boiling")),
    )
    assert re.findall(r"(?m)^\+ (.*)", cardlab("audit").output) == ["pass", "UNUSED = 'XX'"]


def test_specimens_that_fare_as_pinned_pass(tiny, cardlab):
    specimen(tiny, "right/decimal.py", right(RIGHT.replace("9 / 5", "1.8")))
    specimen(tiny, "mistakes.toml", MISTAKE)
    specimen(tiny, "equivalent.toml", '[[change]]\ncell="a"\nold="b"\nnew="c"\nreason="d"')
    done = cardlab("audit", "--specimens-only")
    assert done.exit_code == 0
    assert figure(done.output, "Right accepted") == "1 of 1"
    assert figure(done.output, "Mistakes caught") == "1 of 1"
    assert "Changes" not in done.output and "Stale" not in done.output


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("right/odd.py", right(RIGHT.replace("9 /", "8 /")), "odd: it fails boiling, hottest"),
        ("mistakes.toml", MISTAKE.replace("min(", "max( "), "hottest does not catch it"),
        ("mistakes.toml", MISTAKE.replace("largest", "rest"), "does not say 'Convert the rest'"),
        ("mistakes.toml", MISTAKE.replace("hint", "tip"), "has no `hint`"),
        ("mistakes.toml", MISTAKE + "source = 'pass'", "either `edits` or `source`"),
        ("mistakes.toml", "[coldest", "is not valid TOML"),
        ("equivalent.toml", '[[change]]\ncell="a"\nold="b"\nnew="c"\nreason=""', "empty `reason`"),
        ("equivalent.toml", "[change]", "begin each entry with [[change]]"),
        ("written.toml", 'why = "The zeros differ."', "no list of texts under why"),
    ],
    ids=lambda value: value[:24],
)
def test_a_specimen_that_goes_wrong_fails_the_audit(tiny, cardlab, name, text, said):
    specimen(tiny, name, text)
    done = cardlab("audit", "--specimens-only")
    assert done.exit_code == 1
    assert said in done.output


def test_specimens_that_no_longer_fit_are_skipped_by_name_and_the_rest_are_tried(tiny, cardlab):
    set_solution(tiny, f"{RIGHT}\nDIGITS = 2", cell("test", "digits", "assert DIGITS == 2", 1))
    specimen(tiny, "right/fits.py", right(f"{RIGHT}\nDIGITS, OWN = 2, 7"))
    specimen(tiny, "right/older.py", right(f"{RIGHT}\nDIGITS: int = 1"))
    specimen(tiny, "right/half.py", f"# %% fahrenheit\n{RIGHT}")
    edits = MISTAKE.replace("coldest", "edits").replace('["max(', '["sum(')
    test = MISTAKE.replace("coldest", "test").replace("hottest", "gone")
    specimen(tiny, "mistakes.toml", MISTAKE + edits + test)
    specimen(tiny, "weak.toml", '[tired]\nbase = "older"\nfair = 1\nfaults = []\nedits = []')
    done = cardlab("audit", "--specimens-only")
    assert done.exit_code == 0
    assert re.findall(r"(?m)^- (\S+)", done.output) == [
        *("right/half.py", "right/older.py", "[edits]", "[test]", "[tired]")
    ]
    assert "sets DIGITS to 1 in fahrenheit, but the solution sets it to 2" in done.output
    rows = ("Right accepted", "Mistakes caught", "Specimens skipped")
    assert [figure(done.output, row) for row in rows] == ["1 of 1", "1 of 1", "5"]


def test_a_solution_that_fails_is_not_audited(tiny, cardlab):
    set_solution(tiny, RIGHT.replace("32", "23"))
    done = cardlab("audit")
    assert done.exit_code == 1
    assert "The solution of weather loses points" in done.output
    assert "Strict" not in done.output
