"""Undoes an answer's changes to the tools that tests rely on."""

from collections.abc import ValuesView
from itertools import chain
from operator import attrgetter
from types import FunctionType, ModuleType
from typing import Any

# An answer may have replaced the built-ins that putting them back needs.
_map, _setattr = map, setattr
_CODE = attrgetter("__code__")


class Pristine:
    """Remembers modules, their classes and their functions, and puts them back as they were."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[object, dict[str, Any]]] = {}  # each owner, with its tools
        # All their members, live and as last seen. These can be compared without a loop in Python.
        self._members: list[ValuesView[Any]] = []
        self._seen: list[Any] = []
        self._code: dict[FunctionType, Any] = {}

    def keep(self, thing: object) -> None:
        if isinstance(thing, FunctionType):
            self._code.setdefault(thing, thing.__code__)
        elif isinstance(thing, (ModuleType, type)) and id(thing) not in self._kept:
            home = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
            tools = {
                name: member
                for name, member in vars(thing).items()
                if callable(member)
                or isinstance(member, ModuleType)
                or (name.isupper() and home.startswith("cardkit.labs."))
            }
            self._kept[id(thing)] = thing, tools
            self._members.append(vars(thing).values())
            for member in tools.values() if home != "builtins" else ():
                if str(getattr(member, "__module__", "")).startswith(home):
                    self.keep(member)

    def restore(self) -> None:
        if self._unchanged():
            return
        for owner, tools in self._kept.values():
            for name, tool in tools.items():
                if owner.__dict__.get(name) is not tool:
                    _setattr(owner, name, tool)
        for function, code in self._code.items():
            function.__code__ = code
        self._seen = [*chain(*self._members)]

    def _unchanged(self) -> bool:
        try:
            same = self._seen == [*chain(*self._members)]
        except Exception:  # a new member cannot be compared
            return False
        return same and [*self._code.values()] == [*_map(_CODE, self._code)]
