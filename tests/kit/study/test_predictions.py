"""Every prediction asks first, and the browser can tell its fold-out from all others."""

import re
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from cardkit.notebook import saved
from cardkit.study import predictions
from courses import ROOT
from kernels import read

FOLDERS = [ROOT / "lessons", *sorted(ROOT.glob("release/lab*"))]
each_folder = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def found_in(folder):
    notebooks = [saved.read(str(path.with_suffix(""))) for path in sorted(folder.glob("*.ipynb"))]
    return [each for notebook in notebooks for each in predictions._predictions(notebook)]


def shown_folds(folder):
    """Each fold-out's title, and the key that predictions.js makes of its text."""
    markdown = MarkdownIt("commonmark").enable("table")
    for path in folder.glob("*.ipynb"):
        for cell in read(path).cells:
            if cell.cell_type == "markdown" and "<details" in cell.source:
                for fold in BeautifulSoup(markdown.render(cell.source), "html.parser")("details"):
                    yield fold.summary.text, re.sub("[^a-zA-Z0-9]", "", fold.text)[:60]


@each_folder
def test_every_answer_is_held_back_and_no_hint_is(folder):
    held = [each.fold for each in found_in(folder) if each.fold]
    answers = [key for title, key in shown_folds(folder) if re.match("What |Why|Show the a", title)]
    helps = [key for title, key in shown_folds(folder) if re.match("Hint|A worked|Put the", title)]
    assert len(set(held)) == len(held)
    assert set(answers) <= set(held) <= {key for _, key in shown_folds(folder)} - set(helps)


@each_folder
def test_no_other_cell_is_taken_for_a_prediction(folder):
    sources = [c.source.strip() for path in folder.glob("*.ipynb") for c in read(path).cells]
    assert all(sources.count(each.source) == 1 for each in found_in(folder) if each.source)


@each_folder
def test_a_cell_that_shows_what_was_to_be_predicted_is_tagged(folder):
    for path in folder.glob("*.ipynb"):
        for text, code in pairwise(read(path).cells):
            asks = "**Predict" in text.source and "<details" not in text.source
            if asks and re.search(r"print\(|cardkit\.", code.source) and code.cell_type == "code":
                assert "predict" in code.metadata.tags, (path.name, code.id)
