"""Undoes an answer's changes to the tools that tests rely on."""

from types import FunctionType, ModuleType
from typing import Any

_MISSING = object()


class Pristine:
    """Remembers modules, their classes and their functions, and puts them back as they were."""

    def __init__(self) -> None:
        self._owners: dict[int, tuple[Any, dict[str, Any]]] = {}
        self._code: dict[FunctionType, Any] = {}

    def keep(self, thing: object) -> None:
        if isinstance(thing, FunctionType):
            self._code.setdefault(thing, thing.__code__)
        elif isinstance(thing, (ModuleType, type)) and id(thing) not in self._owners:
            members = dict(vars(thing))
            tools = {k: v for k, v in members.items() if callable(v) or isinstance(v, ModuleType)}
            self._owners[id(thing)] = thing, tools
            home = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
            for member in tools.values():
                inside = str(getattr(member, "__module__", "")).startswith(home)
                if inside and home != "builtins":
                    self.keep(member)

    def restore(self) -> None:
        for owner, members in self._owners.values():
            now = vars(owner)
            for name, value in members.items():
                if now.get(name, _MISSING) is not value:
                    setattr(owner, name, value)
        for function, code in self._code.items():
            if function.__code__ is not code:
                function.__code__ = code
