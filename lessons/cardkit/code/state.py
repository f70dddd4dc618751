"""Saves and restores a notebook's shared values, so that running code again changes nothing."""

import random
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FunctionType
from typing import Any

LONGEST = 2000
_CONTAINERS = (list, dict, set, deque)


class State:
    """Class variables, global containers and default arguments, one level deep."""

    def __init__(self, names: dict[str, Any]) -> None:
        held = [v for name, v in names.items() if name[:1] != "_" and name not in ("In", "Out")]
        classes = (value for value in held if issubclass(type(value), type))
        self._classes = [
            (c, dict(vars(c))) for c in classes if c.__module__ == names.get("__name__")
        ]
        held += [value for _, members in self._classes for value in members.values()]
        held += [d for f in held if type(f) is FunctionType for d in f.__defaults__ or ()]
        self._containers = [
            (value, value.copy())
            for value in held
            if type(value) in _CONTAINERS
            if len(value) <= LONGEST
        ]

    def restore(self) -> None:
        for kind, members in self._classes:
            with suppress(AttributeError, TypeError):
                for name in vars(kind).keys() - members.keys():
                    type.__delattr__(kind, name)
                for name, value in members.items():
                    if name not in vars(kind) or vars(kind)[name] is not value:
                        type.__setattr__(kind, name, value)
        for container, items in self._containers:
            container.clear()
            (container.update if type(container) in (dict, set) else container.extend)(items)


@contextmanager
def seeded(seed: int | str | None = None) -> Iterator[None]:
    """Seed `random` for this block, if a seed is given, and restore its state afterwards."""
    state = random.getstate()
    if seed is not None:
        random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)
