"""Undoes an answer's changes to the tools that tests rely on."""

from collections.abc import Mapping
from operator import attrgetter, getitem, is_
from types import FunctionType, ModuleType
from typing import Any

# An answer may have replaced the built-ins that putting them back needs.
_all, _map, _setattr, _zip = all, map, setattr, zip
_CODE = attrgetter("__code__")


class Pristine:
    """Remembers modules, their classes and their functions, and puts them back as they were."""

    def __init__(self) -> None:
        self._kept: set[int] = set()
        # One entry in each for every tool. Flat lists can be compared without a loop in Python.
        self._owners: list[Any] = []
        self._members: list[Mapping[str, Any]] = []  # the owner's live `vars`
        self._names: list[str] = []
        self._tools: list[Any] = []
        self._code: dict[FunctionType, Any] = {}

    def keep(self, thing: object) -> None:
        if isinstance(thing, FunctionType):
            self._code.setdefault(thing, thing.__code__)
        elif isinstance(thing, (ModuleType, type)) and id(thing) not in self._kept:
            self._kept.add(id(thing))
            home = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
            for name, member in dict(vars(thing)).items():
                is_rule = name.isupper() and home.startswith("cardkit.labs.")
                if callable(member) or isinstance(member, ModuleType) or is_rule:
                    self._owners.append(thing)
                    self._members.append(vars(thing))
                    self._names.append(name)
                    self._tools.append(member)
                    inside = str(getattr(member, "__module__", "")).startswith(home)
                    if inside and home != "builtins":
                        self.keep(member)

    def restore(self) -> None:
        if self._unchanged():
            return
        tools = _zip(self._owners, self._members, self._names, self._tools)
        for owner, members, name, tool in tools:
            if members.get(name) is not tool:
                _setattr(owner, name, tool)
        for function, code in self._code.items():
            function.__code__ = code

    def _unchanged(self) -> bool:
        tools, codes = _map(getitem, self._members, self._names), _map(_CODE, self._code)
        try:
            same_tools = _all(_map(is_, tools, self._tools))
        except KeyError:
            return False
        return same_tools and _all(_map(is_, codes, self._code.values()))
