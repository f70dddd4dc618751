"""What students get: checks, pictures and widgets. It holds no solution and no hidden test."""

from importlib import import_module
from typing import Any

from cardkit.checks import check
from cardkit.earlier import load_earlier, ready
from cardkit.limits import Stopped, time_limit
from cardkit.overview import progress
from cardkit.packing import hand_in
from cardkit.pictures import show
from cardkit.runs import save_run

__all__ = [
    "Stopped",
    "check",
    "hand_in",
    "load_earlier",
    "progress",
    "ready",
    "save_run",
    "show",
    "time_limit",
]


def __getattr__(name: str) -> Any:
    """Load a submodule on first use, so that `import cardkit` is all a notebook needs."""
    try:
        return import_module(f"{__name__}.{name}")
    except ModuleNotFoundError as error:
        if error.name != f"{__name__}.{name}":
            raise
        raise AttributeError(f"cardkit has nothing called {name!r}") from None
