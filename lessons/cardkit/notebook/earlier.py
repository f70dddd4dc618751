"""Brings the student's own earlier answers into a later notebook."""

import sys
from collections.abc import Mapping, Sequence

from cardkit import mode
from cardkit.checking import style
from cardkit.checking.failures import Failure
from cardkit.code.syntax import parse, snake_case
from cardkit.notebook import saved
from cardkit.notebook.replay import chosen_code, run_cell, unseen


def load_earlier(answers: Mapping[str, Sequence[str]]) -> None:
    """Run the saved answers of earlier notebooks, given as {"1_card": ["Card"]}."""
    mode.loaded.update(*answers.values())
    if mode.current.supervised:  # the grader runs them itself, from the fixed hand-in
        return
    names = sys._getframe(1).f_globals
    for notebook_name, wanted in answers.items():
        try:
            notebook = saved.read(notebook_name)
        except saved.Unreadable as problem:
            print(f"○ {problem} Then run this cell again.")
            continue
        for name in wanted:
            names.pop(name, None)
        with unseen():
            cells = chosen_code(notebook)
            errors = {cell.name: run_cell(cell.source, names) for cell in cells}
        for name in wanted:
            print(_report(name, notebook, name in names, errors.get(snake_case(name))))


def _report(name: str, notebook: saved.Saved, loaded: bool, error: Failure | None) -> str:
    again = "save that notebook, then run this cell again."
    if notebook.unsaved():
        return f"! {notebook.path} has changes to {name} that are not saved. Please {again}"
    if loaded:
        return f"✓ Your {name} is loaded from {notebook.path}."
    if error:
        problem = error.cause or "\n".join(text for _, text in error.rows)
        return f"✗ Your {name} in {notebook.path} does not run:\n{problem}\nFix it, {again}"
    return f"○ {name} is not started in {notebook.path}. Write it there, {again}"


def ready(*wanted: str) -> bool:
    """Whether these names are defined, so that a demo cell can use them. False under a grader."""
    if not mode.current.watched:
        return False
    names = sys._getframe(1).f_globals
    missing = [name for name in wanted if name not in names or _is_skeleton(name)]
    if missing:
        print(f"○ not started: this cell needs your {', '.join(missing)}.")
    return not missing


def _is_skeleton(name: str) -> bool:
    source = style.source_of(name)
    return bool(source and style.is_hollow(parse(source), name))
