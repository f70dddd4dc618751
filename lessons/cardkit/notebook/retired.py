"""Functions of version 0.1 that only the table of aliases leads to."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from cardkit.notebook.needs import support
from cardkit.notebook.progress import standings
from cardkit.notebook.replay import run_cell
from cardkit.notebook.saved import Saved


def run_quietly(source: str, names: dict[str, Any]) -> str:
    failure = run_cell(source, names)
    return "\n".join(text for _, text in failure.rows) if failure else ""


def run_answer(notebook: Saved, index: int, answers: Sequence[int], names: dict[str, Any]) -> str:
    needs = support(notebook.cells, index, answers, known=set(names))
    sources = [*needs.before, notebook.cells[index].code, *needs.after]
    return [run_quietly(source, names) for source in sources][len(needs.before)]


def report() -> None:
    print(json.dumps([asdict(row) for row in standings()]))
