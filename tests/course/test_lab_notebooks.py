"""What the released notebooks of every lab have in common."""

import re
from functools import cache

import nbformat
import pytest

from cardkit.checking.first_cell import FirstCellNotRun
from courses import ROOT

each_notebook = pytest.mark.parametrize(
    "path", sorted(ROOT.glob("release/lab[1235]*/*.ipynb")), ids=lambda path: path.stem
)
OUR_OWN_WORDS = r"\b(mend(ed)?|afresh|anew|handout|getters?|parents?|(?<!t\.)fields?(?=[ ,;]))\b"


@cache
def cells(path):
    return nbformat.read(path, 4).cells


def code_cells(path):
    return [cell for cell in cells(path) if cell.cell_type == "code"]


def checks(path):
    return [cell for cell in code_cells(path) if "@cardkit.check(" in cell.source]


@each_notebook
def test_checks_and_placeholders_are_folded_under_a_line_that_names_them(path):
    graded = [cell for cell in code_cells(path) if cell.metadata.get("nbgrader", {}).get("grade")]
    for cell in checks(path) + graded:
        assert cell.metadata.jupyter.source_hidden, cell.id
        assert cell.source.startswith(("# Check. ", "# Hidden ")), cell.id
    for cell in checks(path):
        title = cell.source.split("\n")[0].removeprefix("# Check. ")
        assert f'"{title}"' in cell.source


@each_notebook
def test_a_check_that_is_run_too_early_says_what_to_run(path):
    assert "import cardkit" in code_cells(path)[0].source.split("\n")[0]
    for cell in checks(path):
        with pytest.raises(FirstCellNotRun, match="Run the first code cell"):
            exec(cell.source, {})


@each_notebook
def test_no_check_warm_up_or_play_cell_stops_run_all(path):
    for cell in code_cells(path):
        tags = cell.metadata.get("tags", [])
        if cell in checks(path) or ("practice" in tags and cell.id not in ("progress", "hand_in")):
            assert "raises-exception" in tags, cell.id


@each_notebook
def test_the_text_uses_the_glossarys_terms(path):
    text = "\n".join(cell.source for cell in cells(path))
    assert re.findall(OUR_OWN_WORDS, text, re.IGNORECASE) == []
    assert re.findall(r"(?<!square )\bbrackets", text) == []
