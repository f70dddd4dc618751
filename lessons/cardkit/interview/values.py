"""Copies a student's objects, so that a call can be made again, and writes them in few words."""

import copy
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from enum import Enum
from typing import Any

from cardkit.code.objects import fields

MORE = "…"  # stands for whatever is left out; nothing with it is asked
MOST_ITEMS = 8
MOST_OBJECTS = 150
LONGEST_LABEL = 6
LONGEST_TEXT = 80
_PLAIN = (bool, int, float, str, bytes, range, type(None))
_FIXED = (*_PLAIN, Enum, type, tuple, frozenset)
_LISTS: tuple[Any, ...] = (list, deque, tuple, set, frozenset)


class Uncopyable(Exception):
    """Too large, or used up by reading it."""


class Values:
    """The objects of the classes that were made in the notebook with this `__name__`."""

    def __init__(self, module: str) -> None:
        self._module = module

    def is_own(self, kind: type) -> bool:
        return kind.__module__ == self._module

    def copied(self, value: Any, cut: bool = False, memo: dict[int, Any] | None = None) -> Any:
        """Unlike `copy.deepcopy`, it works on classes that refuse to be changed.

        With `cut`, a long list keeps only its ends: a person can follow a deck of five cards.
        """
        kind, memo = type(value), {} if memo is None else memo
        if id(value) in memo:
            return memo[id(value)]
        if len(memo) > MOST_OBJECTS or (issubclass(kind, Iterator) and not self.is_own(kind)):
            raise Uncopyable

        def copies(items: list[Any]) -> list[Any]:
            is_long = cut and len(items) > MOST_ITEMS
            return [
                self.copied(i, cut, memo) for i in (items[:3] + items[-2:] if is_long else items)
            ]

        base = next((b for b in (list, deque, set, dict) if issubclass(kind, b)), None)
        if kind is tuple:
            return tuple(copies(list(value)))
        if issubclass(kind, _FIXED) or not (base or self.is_own(kind)):
            return value
        new: Any = (base or object).__new__(kind) if self.is_own(kind) else copy.copy(value)
        memo[id(value)] = new
        if base is dict:
            pairs = [copies(list(pair)) for pair in dict.items(value)]
            new.clear()
            for key, item in pairs:
                new[key] = item
        elif base:
            items = copies(list(base.__iter__(value)))
            base.clear(new)
            (set.update if base is set else base.extend)(new, items)
        for name, inner in fields(value).items():
            object.__setattr__(new, name, self.copied(inner, cut, memo))
        return new


class Words:
    """Writes values. Of an object, it shows the instance variables that are `wanted`, or all.

    A small object with a short `str`, such as a card, is written as that, and `legend` explains.
    """

    def __init__(self, values: Values, wanted: Collection[str] | None) -> None:
        self._values, self._wanted = values, wanted
        self.legend: dict[type, tuple[str, str]] = {}
        self._meanings: dict[str, str] = {}

    def of(self, value: Any, depth: int = 0) -> str:
        kind = type(value)
        if issubclass(kind, Enum):
            return f"{kind.__name__}.{value.name}"
        if issubclass(kind, _PLAIN):
            text = next(b for b in _PLAIN if issubclass(kind, b)).__repr__(value)
            return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + MORE
        if value is NotImplemented or issubclass(kind, type):
            return str(getattr(value, "__name__", value))
        if issubclass(kind, BaseException):
            return f"{kind.__name__}({str(value)!r})"
        if depth > 4:
            return MORE
        if issubclass(kind, dict):
            pairs = [f"{self.of(k, depth + 1)}: {self.of(v, depth + 1)}" for k, v in value.items()]
            text = "{" + _some(pairs) + "}"
            return text if kind is dict else f"{kind.__name__}({text})"
        if self._values.is_own(kind) and (fields(value) or not issubclass(kind, _LISTS)):
            return self._object(value, depth)
        if base := next((base for base in _LISTS if issubclass(kind, base)), None):
            return self._items(base, value, depth)
        return f"<{kind.__name__}{MORE}>"

    def parts(self, value: Any) -> dict[str, Any]:
        """The instance variables that matter, under the names that the code has for them."""
        own = self._values.is_own(type(value)) and not issubclass(type(value), Enum | type)
        found = fields(value).items() if own else ()
        return {_unmangled(n): v for n, v in found if self._wanted is None or n in self._wanted}

    def _items(self, base: Any, value: Any, depth: int) -> str:
        items = list(base.__iter__(value))
        texts = [self.of(item, depth + 1) for item in items[: 2 * MOST_ITEMS + 1]]
        if base in (set, frozenset):
            return "{" + _some(sorted(texts)) + "}" if texts else "set()"
        inside = _some(texts)
        if base is deque and (most := getattr(value, "maxlen", None)):
            return f"deque([{inside}], maxlen={most})"
        return f"({inside}{',' * (len(items) == 1)})" if base is tuple else f"[{inside}]"

    def _object(self, value: Any, depth: int) -> str:
        kind, inside = type(value), fields(value)
        is_small = inside and all(issubclass(type(v), (*_PLAIN, Enum)) for v in inside.values())
        shown = {_unmangled(n): v for n, v in inside.items()} if is_small else self.parts(value)
        listed = ", ".join(f"{name}={self.of(inner, depth + 1)}" for name, inner in shown.items())
        whole = f"{kind.__name__}({listed})"
        with suppress(Exception):  # its own __str__ may be broken
            label = str(value).strip() if is_small else ""
            is_short = 0 < len(label) <= LONGEST_LABEL and not label.isdecimal()
            if is_short and self._meanings.setdefault(label, whole) == whole:
                self.legend.setdefault(kind, (label, whole))
                return label
        return whole


def _some(texts: list[str]) -> str:
    return ", ".join(texts) if len(texts) <= 2 * MOST_ITEMS else MORE


def _unmangled(name: str) -> str:
    owner, gap, rest = name[1:].partition("__")
    return gap + rest if name[:1] == "_" and owner[:1].isupper() and rest else name
