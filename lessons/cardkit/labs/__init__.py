"""A lab's own helpers and widgets: `cardkit.labs.rules` is labkit/rules.py beside its notebooks."""

import os
from importlib import import_module
from types import ModuleType

from cardkit.aliases import lab_helpers
from cardkit.code.frames import LABKIT

__path__[:] = [os.path.abspath(LABKIT), *{str(path.parent): 0 for path in lab_helpers()}]


def __getattr__(name: str) -> ModuleType:
    try:
        return import_module(f"{__name__}.{name}")
    except ModuleNotFoundError as error:
        if error.name != f"{__name__}.{name}":
            raise
        raise AttributeError(
            f"This lab needs the file {LABKIT}/{name}.py beside its notebooks. Copy the lab's "
            f"{LABKIT} folder here, and restart the kernel."
        ) from None
