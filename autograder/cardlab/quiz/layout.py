"""Which questions go on which page, in millimetres that follow views/templates/paper.css.

A browser could break the pages, but then students would have different numbers of them, and
printing on both sides would put two students on one sheet.
"""

import math
import textwrap
from collections.abc import Sequence

from cardkit.pictures.charts import size
from cardkit.questions import Question
from cardlab.quiz.choices import listing

_WIDTH, _HALF, _HEIGHT = 186, 90, 252  # within the margins of both A4 and Letter
_HEADER, _BOXES, _BOXES_IN_A_ROW = 12, 24, 6
_LINE, _LETTER, _GAP = 3.7, 1.82, 3
_PROMPT_LINE, _PROMPT_LETTER = 4.2, 1.8
_CHOICE_MARGIN = 9  # its letter and frame
_PIXEL = 0.15  # of a diagram, whose text is then 7 points high

_Row = tuple[int, ...]  # the places of one or two questions in each student's list


def sides(papers: Sequence[Sequence[Question]]) -> list[list[_Row]]:
    """The rows of each page, the same for every student. Several pages make an even number."""
    places = list(zip(*papers, strict=True))
    narrow = [all(map(_is_narrow, versions)) for versions in places]
    rows: list[_Row] = []
    for place in range(len(places)):
        if rows and len(rows[-1]) == 1 and narrow[place - 1] and narrow[place]:
            rows[-1] += (place,)
        else:
            rows.append((place,))
    pages: list[list[_Row]] = [[]]
    used = float(_HEADER + 2 * _GAP + _BOXES * math.ceil(len(places) / _BOXES_IN_A_ROW))
    for row in rows:
        width = _HALF if len(row) == 2 else _WIDTH
        height = max(_height(question, width) for place in row for question in places[place])
        if used + height > _HEIGHT:
            pages.append([])
            used = _HEADER
        pages[-1].append(row)
        used += height
    return pages + [[]] * (len(pages) > 1 and len(pages) % 2)


def picture_width(picture: str, question: Question) -> float:
    return round(size(picture)[0] * _scale(question), 1)


def is_beside(question: Question) -> bool:
    """Whether the choices, two by two, have room beside the code."""
    widths = [picture_width(picture, question) for picture in question.pictures]
    widest = max(widths or map(_width, question.choices))
    return _width(question.code) + 2 * (_GAP + _CHOICE_MARGIN + widest) <= _WIDTH


def _scale(question: Question) -> float:
    return min(_PIXEL, (_HALF - 3) / max(size(picture)[0] for picture in question.pictures))


def _is_narrow(question: Question) -> bool:
    return not question.choices and _width(listing(question)) <= _HALF


def _height(question: Question, width: float) -> float:
    prompt = textwrap.wrap(f"10. {question.prompt}", int(width / _PROMPT_LETTER))
    code, choices = _text_height(listing(question), width), 0.0
    if question.choices:
        heights = [size(picture)[1] * _scale(question) + _LINE for picture in question.pictures]
        heights = heights or [_text_height(text, _HALF - 3) + _LINE for text in question.choices]
        choices = sum(max(heights[n : n + 2]) + 2 * _GAP for n in range(0, len(heights), 2))
    body = max(code, choices) if choices and is_beside(question) else code + choices
    shown = _text_height(question.shown, width - _GAP)
    return 2 * _GAP + len(prompt) * _PROMPT_LINE + body + (shown and shown + _GAP)


def _width(text: str) -> float:
    return max(map(len, text.split("\n"))) * _LETTER


def _text_height(text: str, width: float) -> float:
    """Of text in fixed-width letters, whose long lines go on in the next."""
    return _LINE * sum(max(1, math.ceil(_width(line) / width)) for line in text.splitlines())
