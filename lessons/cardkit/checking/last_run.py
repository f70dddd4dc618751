"""Notes when each answer last ran, so that other notebooks can tell whether it is saved."""

import hashlib
import json
import re
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from cardkit import mode
from cardkit.code.runs import typed
from cardkit.code.syntax import snake_case
from cardkit.json_files import read_dict

# Jupyter, git and nbgrader all ignore this folder.
LAST_RUN = Path(".ipynb_checkpoints", "cardkit-last-run.json")


def note_last_run() -> None:
    """Note which answers this kernel has run, so that other notebooks can tell if it is saved."""
    with suppress(OSError):
        if not any(Path().glob("*.ipynb")):
            return
        runs = last_runs()
        earlier = set(map(snake_case, mode.loaded))  # to redefine one here leaves its file as it is
        latest = {name: cell for cell in typed() for name in answer_names(cell) - earlier}
        latest = {name: digest(cell) for name, cell in latest.items()}
        news = {n: [d, time.time()] for n, d in latest.items() if runs.get(n, [""])[0] != d}
        if news.keys() - {"_"}:
            LAST_RUN.parent.mkdir(exist_ok=True)
            LAST_RUN.write_text(json.dumps(runs | news), encoding="utf-8")


@lru_cache(maxsize=512)
def answer_names(source: str) -> frozenset[str]:
    """The ids of the answers that a cell could be, even if Python cannot read it."""
    return frozenset(map(snake_case, re.findall(r"(?im)^ ?(?:class|def) +(\w+)", source)))


def last_runs() -> dict[str, Any]:
    return read_dict(LAST_RUN)


def digest(source: str) -> str:
    return hashlib.sha256(source.strip().encode(errors="replace")).hexdigest()
