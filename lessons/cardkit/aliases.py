"""Keeps the import paths of released versions working."""

import sys
from collections.abc import Callable
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

# Where each old module is now. A target with a colon is one name that moved by itself.
MOVED = {
    "cardkit.failures.is_library": "cardkit.code.frames:is_library",
    "cardkit.failures.is_students": "cardkit.code.frames:is_students",
    "cardkit.failures.place": "cardkit.code.frames:place",
    "cardkit.failures.students_line": "cardkit.code.frames:students_line",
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

# Version 0.2 had these in cardkit/labs/, so its notebooks have no labkit/ beside them.
LAB_HELPERS = (
    "source/lab1_cards/labkit/cards.py",
    "source/lab1_cards/labkit/deal_hands.py",
    "source/lab2_trump/labkit/trump.py",
    "source/lab3_blackjack/labkit/blackjack.py",
    "source/lab4_poker/labkit/poker.py",
    "source/lab4_poker/labkit/poker_hunt.py",
)


def lab_helpers() -> list[Path]:
    """The files of LAB_HELPERS: the copies in labs/ if cardkit is packed, else the originals."""
    package = Path(__file__).resolve().parent
    packed = [package / "labs" / Path(name).name for name in LAB_HELPERS]
    originals = [package.parent.parent / name for name in LAB_HELPERS]
    return [*filter(Path.is_file, packed)] or [*filter(Path.is_file, originals)]


def old_names(module: str, table: dict[str, str] = MOVED) -> Callable[[str], Any]:
    """A module's `__getattr__`, which finds the names that have moved out of it."""
    former = [module, *(old for old, new in table.items() if new == module)]

    def find(name: str) -> Any:
        for old in former:
            if moved := table.get(f"{old}.{name}"):
                return resolve_name(moved)
        home = table.get(module, ":")
        if ":" not in home and not name.startswith("__") and name in vars(resolve_name(home)):
            return getattr(resolve_name(home), name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


class _Finder(Loader):
    """Imports the new module in place of an old one, and adds `old_names` where it is needed."""

    def __init__(self, table: dict[str, str]) -> None:
        self._table = table
        owners = {old.rpartition(".")[0] for old, new in table.items() if ":" in new}
        self._changed = owners | {table.get(owner, "") for owner in owners} | table.keys()

    def find_spec(self, name: str, path: Any = None, *_: object) -> ModuleSpec | None:
        if name not in self._changed:
            return None
        new = self._table.get(name, f"{name}.")
        if not new.startswith(f"{name}."):  # a module that became a package is still there
            return None if ":" in new else ModuleSpec(name, self)
        spec = PathFinder.find_spec(name, path)
        if not (spec and spec.origin):
            return None
        spec.loader = loader = _WithOldNames(name, spec.origin)
        loader.table = self._table
        return spec

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = resolve_name(self._table[module.__name__])


class _WithOldNames(SourceFileLoader):
    table: dict[str, str]

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module).setdefault("__getattr__", old_names(module.__name__, self.table))


def install(table: dict[str, str]) -> None:
    sys.meta_path.insert(0, _Finder(table))
