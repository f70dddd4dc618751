"""One notebook of a student's, brought up to a new version."""

import copy
import json
import tarfile

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cardkit.updating import merge, stamps
from cardkit.updating.work import updated
from courses import ROOT, cell

RULE = "## Rules\nAces are low. A hand has five cards."
FIXED = "## Rules\nAces are high. A hand has five cards."


def handed_out(*cells):
    return merge.load(stamps.stamped(json.dumps(new_notebook(cells=list(cells))).encode()))


def lab(rule=RULE, check="assert hand()", stub="# YOUR CODE HERE\npass", example="print(1)"):
    return [
        new_markdown_cell(rule, id="rule"),
        new_code_cell(example, id="example"),
        cell("answer", "hand", stub),
        cell("test", "check", check, 1),
        cell("written", "why", "YOUR ANSWER HERE", 1),
    ]


def texts(notebook):
    return {c["id"]: merge.text_of(c) for c in notebook["cells"]}


def typed(notebook, **sources):
    cells = [c | {"source": sources.get(c["id"], c["source"])} for c in notebook["cells"]]
    return notebook | {"cells": cells}


def test_given_cells_change_and_the_work_stays_in_its_place():
    mine = typed(handed_out(*lab()), hand="def hand(): return 5", why="Because.")
    mine["cells"].insert(3, new_code_cell("hand()", id="mine"))
    mine["cells"][2]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "hi"}]
    cells = lab(FIXED, "assert hand() == 5", "# Write here")
    cells.insert(3, new_markdown_cell("Now check it.", id="added"))
    done = updated(mine, new := handed_out(*cells))
    assert list(texts(done.notebook).items()) == [
        ("rule", FIXED),
        ("example", "print(1)"),
        ("hand", "def hand(): return 5"),
        ("mine", "hand()"),
        ("added", "Now check it."),
        ("check", "assert hand() == 5"),
        ("why", "Because."),
    ]
    assert done.notebook["cells"][2]["outputs"]
    assert done.lines()[:3] == ["Under “Rules”:", "  was:  Aces are low.", "  now:  Aces are high."]
    assert stamps.version(done.notebook) == stamps.version(new) != stamps.version(mine)
    nbformat.validate(json.loads(merge.dump(done.notebook)))


def test_a_removed_cell_stays_only_if_it_holds_work():
    mine = typed(handed_out(*lab()), why="Because.")
    after = updated(mine, handed_out(*lab()[:2])).notebook
    assert list(texts(after)) == ["rule", "example", "why"]
    assert after["cells"][2]["metadata"] == {}  # so that it can be deleted, and is not asked for


@pytest.mark.parametrize(
    ("name", "source", "kept"),
    [
        ("rule", f"{RULE}\n\nMy answer is six.", "My answer is six."),
        ("rule", f"{RULE} So six.", "So six."),
        ("rule", RULE.replace("low.", "low (ask why)."), "(ask why)"),
        ("example", "print(2)", "print(2)"),
        ("check", "def hand(): ...\nassert hand()", "def hand(): ..."),
    ],
)
def test_what_was_typed_into_a_corrected_cell_is_kept_below_it(name, source, kept):
    new = handed_out(*lab(FIXED, "assert hand() == 5", example="print(3)"))
    after = texts(updated(typed(handed_out(*lab()), **{name: source}), new).notebook)
    assert kept in after.pop(f"{name}-yours")
    assert after == texts(new)


def test_notes_in_a_cell_that_has_not_changed_stay_there_but_a_check_is_put_back():
    mine = typed(handed_out(*lab()), rule=f"Note!\n{RULE}", check="")
    del mine["cells"][1]
    done = updated(mine, new := handed_out(*lab(stub="# Here")))
    assert texts(done.notebook) == texts(new) | {"rule": f"Note!\n{RULE}"}
    assert "print(1)" not in "".join(done.lines())


def test_new_starting_code_is_shown_and_replaces_no_answer():
    mine = typed(handed_out(*lab(stub="SIZE = 4")), hand="SIZE = 4\nhand = 1")
    done = updated(mine, handed_out(*lab(stub="SIZE = 5")))
    assert texts(done.notebook)["hand"] == "SIZE = 4\nhand = 1"
    assert "SIZE = 5" in done.lines()[-1]


@pytest.mark.parametrize("ids", ["dropped", "renewed", "in metadata"])
def test_an_editor_may_lose_the_ids(ids):
    mine = typed(handed_out(*lab()), hand="hand = 1")
    for number, own in enumerate(mine["cells"]):
        name = own.pop("id")
        own |= {"id": f"x{number}"} if ids == "renewed" else {}
        own["metadata"] |= {"id": name} if ids == "in metadata" else {}
    new = handed_out(*lab(FIXED))
    after = updated(merge.load(json.dumps(mine).encode()), new).notebook
    assert texts(after) == texts(new) | {"hand": "hand = 1"}


def test_without_a_stamp_an_older_wording_goes_and_a_note_stays():
    mine = typed(handed_out(*lab()), rule=f"{RULE}\nWhy not six?") | {"metadata": {}}
    after = texts(updated(mine, handed_out(*lab(FIXED))).notebook)
    assert after["rule"] == FIXED
    assert "Why not six?" in after["rule-yours"] and "low" not in after["rule-yours"]


def test_a_notebook_that_version_0_2_handed_out_is_known():
    with tarfile.open(ROOT / "tests/released/version_0.2.tar.xz") as archive:
        name = next(
            n for n in archive.getnames() if n.endswith("half_done/lab1_cards/1_card.ipynb")
        )
        mine = merge.load(archive.extractfile(name).read())
    new = merge.load((ROOT / "release/lab1_cards/1_card.ipynb").read_bytes())
    new = typed(new, task="All new.", domino="print('new')")
    assert texts(updated(mine, new).notebook) == texts(new) | {"card": texts(mine)["card"]}


ORDERS = st.lists(st.sampled_from("abcdefgh"), unique=True)


@given(ORDERS, ORDERS, st.data())
def test_whatever_both_sides_do_no_work_is_lost_and_no_given_cell_is_missing(old, new, data):
    def version(names, mark):
        return handed_out(*(new_code_cell(f"{name}{mark}", id=name) for name in names))

    before, after = version(old, "1"), version(new, "2")
    assert texts(updated(before, after).notebook) == texts(after)
    assert list(texts(updated(before, after).notebook)) == new
    cells = copy.deepcopy(before["cells"]) + [
        new_code_cell(f"own{n}", id=f"o{n}") for n in range(3)
    ]
    cells = data.draw(st.permutations(cells))[data.draw(st.integers(0, 2)) :]
    for own in cells[::2]:
        own["source"] = f"work in {own['id']}"
    once = updated(before | {"cells": cells}, after).notebook
    assert texts(after).items() <= texts(once).items()
    for own in cells[::2]:
        assert "\n".join(texts(once).values()).count(own["source"]) == 1
    assert updated(once, after).notebook == once
