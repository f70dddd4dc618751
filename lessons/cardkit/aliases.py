"""Where the names of version 0.1 are now, for notebooks and programs written against it."""

import sys
from collections.abc import Callable
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

# An old module, or one of its names that went elsewhere than the rest.
MOVED = {
    "cardkit.failures.is_library": "cardkit.code.frames:is_library",
    "cardkit.failures.is_students": "cardkit.code.frames:is_students",
    "cardkit.failures.place": "cardkit.code.frames:place",
    "cardkit.syntax.compiled": "cardkit.code.running:compiled",
    "cardkit.syntax.remember": "cardkit.code.frames:remember",
    "cardkit.answers": "cardkit.notebook.answers",
    "cardkit.answers.Support": "cardkit.notebook.needs:Support",
    "cardkit.answers.support": "cardkit.notebook.needs:support",
    "cardkit.checks": "cardkit.checking.checks",
    "cardkit.earlier": "cardkit.notebook.earlier",
    "cardkit.earlier.run_answer": "cardkit.notebook.retired:run_answer",
    "cardkit.earlier.run_quietly": "cardkit.notebook.retired:run_quietly",
    "cardkit.failures": "cardkit.checking.failures",
    "cardkit.limits": "cardkit.checking.limits",
    "cardkit.mode.grader": "cardkit.mode:current.name",
    "cardkit.overview": "cardkit.notebook.progress",
    "cardkit.overview.Standing": "cardkit.notebook.progress:NotebookProgress",
    "cardkit.overview.report": "cardkit.notebook.retired:report",
    "cardkit.packing": "cardkit.notebook.hand_in",
    "cardkit.piles": "cardkit.labs.cards",
    "cardkit.printout": "cardkit.labs.deal_hands",
    "cardkit.probe": "cardkit.checking.probe",
    "cardkit.replay": "cardkit.labs.blackjack",
    "cardkit.runs": "cardkit.notebook.save_run",
    "cardkit.saved": "cardkit.notebook.saved",
    "cardkit.style": "cardkit.checking.style",
    "cardkit.saved.note_last_run": "cardkit.checking.last_run:note_last_run",
    "cardkit.syntax": "cardkit.code.syntax",
    "cardkit.talk": "cardkit.checking.talk",
    "cardkit.trump": "cardkit.labs.trump",
    "cardkit.widgets.charts": "cardkit.pictures.charts",
    "cardkit.widgets.object_graph": "cardkit.pictures.object_graph",
    "cardkit.widgets.object_layout": "cardkit.pictures.object_layout",
}


def old_names(module: str, table: dict[str, str] = MOVED) -> Callable[[str], Any]:
    """A `__getattr__` that finds what this module once held."""

    def find(name: str) -> Any:
        if moved := table.get(f"{module}.{name}"):
            return resolve_name(moved)
        if module in table and name in vars(home := resolve_name(table[module])):
            return vars(home)[name]
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


class _Finder(Loader):
    """Answers the import of an old module with the new one."""

    def __init__(self, table: dict[str, str]) -> None:
        self._table = table

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        new = self._table.get(name, ":")
        still_there = new.startswith(f"{name}.")  # as a package, with a __getattr__ of its own
        return None if ":" in new or still_there else ModuleSpec(name, self)

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__
        sys.modules[old] = new = resolve_name(self._table[old])
        new.__getattr__ = old_names(old, self._table)


def install(table: dict[str, str]) -> None:
    sys.meta_path.insert(0, _Finder(table))
