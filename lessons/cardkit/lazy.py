"""Loads a package's parts on first use, so that `import cardkit` is all a notebook needs."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def members(package: str, homes: Mapping[str, str] = {}) -> Callable[[str], Any]:
    """A package's `__getattr__`. It imports a module, or a name that `homes` maps to one."""

    def load(name: str) -> Any:
        if name in homes:
            value = getattr(import_module(f"{package}.{homes[name]}"), name)
            setattr(sys.modules[package], name, value)
            return value
        try:
            return import_module(f"{package}.{name}")
        except ModuleNotFoundError as error:
            if error.name != f"{package}.{name}":
                raise
            raise AttributeError(f"{package} has nothing called {name!r}") from None

    return load
