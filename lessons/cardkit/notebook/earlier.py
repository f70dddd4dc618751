"""Brings the student's own earlier answers into a later notebook."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from cardkit import mode
from cardkit.checking.failures import explain
from cardkit.checking.limits import Stopped, time_limit
from cardkit.checking.talk import scripted
from cardkit.code.frames import STUDENTS, remember
from cardkit.code.syntax import compiled, parse, snake_case
from cardkit.notebook import saved
from cardkit.notebook.answers import support

SECONDS = 2


def load_earlier(answers: Mapping[str, Sequence[str]]) -> None:
    """Run the saved answers of earlier notebooks, given as {"1_card": ["Card"]}."""
    if mode.current.supervised:  # it has run them already, from the mended hand-in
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
        found = {name: notebook.answer(snake_case(name)) for name in wanted}
        indexes = [index for index in found.values() if index is not None]
        for name, index in found.items():
            problem_text = "" if index is None else run_answer(notebook, index, indexes, names)
            print(_report(name, notebook, name in names, problem_text))


def _report(name: str, notebook: saved.Saved, loaded: bool, problem: str) -> str:
    again = "save that notebook, then run this cell again."
    if notebook.unsaved():
        return f"! {notebook.path} has changes to {name} that are not saved. Please {again}"
    if loaded:
        return f"✓ Your {name} is loaded from {notebook.path}."
    if problem:
        return f"✗ Your {name} in {notebook.path} does not run:\n{problem}\nMend it, {again}"
    return f"○ {name} is not started in {notebook.path}. Write it there, {again}"


def run_answer(
    notebook: saved.Saved, index: int, answers: Sequence[int], names: dict[str, Any]
) -> str:
    """Quietly run an answer and the scratch work it needs. Returns its first error, or ""."""
    needs = support(notebook.cells, index, answers, known=set(names))
    for source in needs.before:
        run_quietly(source, names)
    mode.sources.append(notebook.cells[index].code)
    problem = run_quietly(notebook.cells[index].code, names)
    for source in needs.after:
        run_quietly(source, names)
    return problem


def run_quietly(source: str, names: dict[str, Any]) -> str:
    """Run each statement, so that a failing demo does not take the class down with it."""
    try:
        body = parse(source).body
    except SyntaxError as error:
        return f"SyntaxError on line {error.lineno}: {error.msg}"
    problems = []
    filename = remember(source, STUDENTS)
    for statement in body:
        try:
            with scripted(), time_limit(SECONDS):
                exec(compiled(statement, body, filename), names)
        except (Exception, SystemExit, Stopped) as error:
            problems.append(explain(error))
    return problems[0] if problems else ""


def ready(*wanted: str) -> bool:
    """Whether these names are defined, so that a cell can play with them. Graders skip play."""
    if not mode.current.watched:
        return False
    names = sys._getframe(1).f_globals
    missing = [name for name in wanted if name not in names]
    if missing:
        print(f"○ not started: this cell is waiting for your {', '.join(missing)}.")
    return not missing
