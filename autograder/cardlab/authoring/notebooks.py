"""Makes a lab's notebooks as students get them, with any answers filled in."""

import json
from collections.abc import Mapping
from typing import Any

from cardlab.model import Lab, Master


def solution(lab: Lab) -> dict[str, str]:
    """The reference's answers, by grade_id, or by `notebook/grade_id` where notebooks share one."""
    answers: dict[str, str] = {}
    for master in lab.masters:
        for cell in master.cells:
            if cell.is_filled_in:
                key = f"{master.name}/{cell.name}" if cell.name in answers else cell.name
                answers[key] = cell.solution
    return answers


def filled_in(lab: Lab, answers: Mapping[str, str]) -> dict[str, bytes]:
    """The released notebooks, by file name, with these answers in their cells."""
    files = {}
    for master in lab.masters:
        cells = []
        for cell in master.cells:
            answer = answers.get(f"{master.name}/{cell.name}", answers.get(cell.name))
            source = answer if cell.is_filled_in and answer is not None else cell.released
            metadata = cell.json["metadata"]
            if cell.name:
                grading = metadata["nbgrader"] | {"checksum": cell.released_checksum}
                metadata = metadata | {"nbgrader": grading}
            cells.append(cell.json | {"source": source, "metadata": metadata})
            if cell.hidden_pictures and cell.solution and source == cell.solution:
                cells[-1]["attachments"] = cell.json["attachments"] | cell.hidden_pictures
        files[f"{master.name}.ipynb"] = notebook(master, cells)
    return files


def notebook(master: Master, cells: list[dict[str, Any]], indent: int | None = 1) -> bytes:
    """A notebook file, laid out as Jupyter saves one."""
    content = {
        "cells": [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in cells],
        "metadata": master.metadata,
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    text = json.dumps(content, indent=indent, sort_keys=True, ensure_ascii=False)
    return (text + "\n").encode(errors="replace")
