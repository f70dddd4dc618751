"""Reads a notebook, and makes a lab's notebooks as students get them, with any answers in."""

import json
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any

from pydantic_core import to_json

from cardlab.errors import CardlabError
from cardlab.model import Lab, Master
from cardlab.text import decode


def read_notebook(path: PurePath, data: bytes | None = None) -> Any:
    """One of the instructor's notebooks: this `data`, or else the file at `path`."""
    import nbformat

    try:
        return nbformat.reads(decode(Path(path).read_bytes() if data is None else data), 4)
    except Exception as error:  # nbformat has many ways to refuse a file
        raise CardlabError(f"{path} is not a readable notebook; restore it.") from error


def solution(lab: Lab) -> dict[str, str]:
    """The solution's answers, by grade_id, or by `notebook/grade_id` where notebooks share one."""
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
    """A notebook file. With an `indent`, it is laid out as Jupyter saves one, which is slower."""
    content = {"cells": cells, "metadata": master.metadata, "nbformat": 4, "nbformat_minor": 5}
    if not indent:
        return to_json(content)
    content["cells"] = [c | {"source": c["source"].splitlines(keepends=True)} for c in cells]
    text = json.dumps(content, indent=indent, sort_keys=True, ensure_ascii=False)
    return (text + "\n").encode(errors="replace")
