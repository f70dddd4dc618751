"""Asks for the student's prediction before a cell shows the answer.

A code cell tagged `predict` holds back its output, and the fold-out in the cell after it. A text
cell tagged `predict-first` holds back its own fold-outs. The notebooks stay plain, so without a
kernel they read as they are. The asking is done in the browser, by predictions.js.
"""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult
from IPython.display import display

from cardkit import mode
from cardkit.notebook.answers import dig
from cardkit.notebook.lessons import lesson_number, up_to
from cardkit.notebook.saved import Saved, notebooks_here
from cardkit.study.store import Store

_KEY_LENGTH = 60  # as in predictions.js
# Whether the browser has the list of fold-outs. A reloaded page gets it with the first cell.
_has_sent = False


@dataclass(frozen=True)
class _Prediction:
    name: str
    lesson: int | None  # that the student has reached, when they meet it
    skill: str  # that it is about, if the cell's metadata names one
    source: str  # of its code cell, if it has one
    fold: str  # the first letters and digits of its fold-out, if it has one


def install() -> None:
    if shell := get_ipython():
        shell.events.register("pre_run_cell", _before_cell)
        shell.events.register("post_run_cell", _after_cell)


def _by_hand(info: ExecutionInfo | None) -> bool:
    """Whether a person ran this cell. A program that runs notebooks sends no cell's id."""
    has_screen = info is not None and (bool(info.cell_id) or sys.platform == "emscripten")
    return has_screen and mode.current.watched


def _prediction(info: ExecutionInfo | None) -> _Prediction | None:
    source = (info.raw_cell or "").strip() if info and _by_hand(info) else ""
    return next((p for p in _here() if p.source == source), None) if source else None


def _before_cell(info: ExecutionInfo) -> None:
    if (found := _prediction(info)) and not mode.in_slides():
        _send({found.fold: found.name} if found.fold else {}, found.name)
        if found.lesson is not None:
            Store.here().reach(up_to(found.lesson))


def _after_cell(result: ExecutionResult | None) -> None:
    global _has_sent
    info = result.info if result else None
    if mode.in_slides():  # in a lecture, the class answers by a vote
        if found := _prediction(info):
            from cardkit.study.rounds import Practice  # widgets are slow to load

            Practice(found.lesson, found.skill or None, screen="offer").show()
    elif info and _by_hand(info) and (not _has_sent or "import cardkit" in (info.raw_cell or "")):
        _has_sent = True
        folds = {p.fold: p.name for p in _here() if p.fold}
        if folds:
            _send(folds)


def _send(folds: dict[str, str], asking: str = "") -> None:
    script = files(__package__).joinpath("predictions.js").read_text(encoding="utf-8")
    arguments = json.dumps([folds, asking]).replace("<", "\\u003c")
    html = f"<script>({script})(document.currentScript, ...{arguments})</script>"
    display({"text/html": html}, raw=True)


@cache
def _here() -> list[_Prediction]:
    return [found for notebook in notebooks_here() for found in _predictions(notebook)]


def _predictions(notebook: Saved) -> Iterator[_Prediction]:
    cells, stem = notebook.cells, notebook.path.stem
    home = str(dig(notebook.data, "metadata", "cardlab", "lab") or "lessons")
    lesson = lesson_number(str(dig(notebook.data, "metadata", "cardlab", "lesson") or stem))
    for index, cell in enumerate(cells):
        metadata = dig(notebook.data["cells"][index], "metadata")
        tags, skill = dig(metadata, "tags"), str(dig(metadata, "cardlab", "skill") or "")
        tags = tags if isinstance(tags, list) else []
        name = f"{home}/{stem}/{cell.id or index}"
        if "predict" in tags:
            after = "".join(c.source for c in cells[index + 1 : index + 2])
            folds = _fold_keys(after) if after.startswith("<details>") else []
            yield _Prediction(name, lesson, skill, cell.source.strip(), "".join(folds[:1]))
        elif "predict-first" in tags:
            for number, fold in enumerate(_fold_keys(cell.source)):
                yield _Prediction(f"{name}/{number}", lesson, skill, "", fold)


def _fold_keys(markdown: str) -> list[str]:
    """The first letters of the first fold-out, and of each that has the same title.

    The browser finds the fold-outs by these. A marker in the text would be simpler, but changing
    the text could confuse the grading of older notebooks.
    """
    folds = re.findall(r"(?s)<details><summary>(.*?)</summary>(.*?)</?details>", markdown)
    unseen = r"(?m)^```\w+|^\d+\. |(?<=\])\(http.*?\)|[^a-zA-Z0-9]"
    return [
        (re.sub(unseen, "", title) + re.sub(unseen, "", text))[:_KEY_LENGTH]
        for title, text in folds
        if title == folds[0][0]
    ]
