"""Copies a student's objects, so that a call can be made again, and writes them in few words."""

import copy
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from enum import Enum, EnumType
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

        With `cut`, a long list keeps only its ends: a person can follow a deck of four cards.
        """
        kind, memo = type(value), {} if memo is None else memo
        if id(value) in memo:
            return memo[id(value)]
        if len(memo) > MOST_OBJECTS or (issubclass(kind, Iterator) and not self.is_own(kind)):
            raise Uncopyable

        def copies(items: list[Any]) -> list[Any]:
            is_long = cut and len(items) > MOST_ITEMS
            return [
                self.copied(i, cut, memo) for i in (items[:2] + items[-2:] if is_long else items)
            ]

        base: Any = next((b for b in (list, deque, set, dict) if issubclass(kind, b)), None)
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
    """Writes values as text. Of an object, it shows the `wanted` instance variables, or all.

    An object with two plain values, such as a card, gets a short label, which `legend` explains.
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
            plain: Any = next(b for b in _PLAIN if issubclass(kind, b))
            text: str = plain.__repr__(value)
            return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + MORE
        if issubclass(kind, EnumType):
            members = [f"{member.name}={self.of(member.value, depth + 1)}" for member in value]
            return f"{value.__base__.__name__}({_some(members)})"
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
        if self._values.is_own(kind):
            return self._object(value, depth)
        if base := _list_behind(kind):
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
        if base is deque:
            return f"deque([{inside}]{f', maxlen={value.maxlen}' * bool(value.maxlen)})"
        return f"({inside}{',' * (len(items) == 1)})" if base is tuple else f"[{inside}]"

    def _listed(self, parts: dict[str, Any], depth: int) -> str:
        return ", ".join(f"{_unmangled(n)}={self.of(v, depth + 1)}" for n, v in parts.items())

    def _object(self, value: Any, depth: int) -> str:
        kind, inside = type(value), fields(value)
        is_small = inside and all(issubclass(type(v), (*_PLAIN, Enum)) for v in inside.values())
        shown = {_unmangled(n): v for n, v in inside.items()} if is_small else self.parts(value)
        listed = self._listed(shown, depth)
        if not shown and len(everything := self._listed(inside, depth)) <= LONGEST_TEXT / 2:
            # Show it all, or one could not tell two of them apart.
            listed = "" if MORE in everything else everything
        if (base := _list_behind(kind)) and not hasattr(kind, "_fields"):
            listed = ", ".join(filter(None, [self._items(base, value, depth), listed]))
        whole = f"{kind.__name__}({listed})"
        if not is_small or base:
            return whole
        label = (
            f"{kind.__name__}({', '.join(self.of(inner, depth + 1) for inner in shown.values())})"
        )
        with suppress(Exception):  # its own __str__ may be broken
            own = str(value).strip()
            label = own if 0 < len(own) <= LONGEST_LABEL and not own.isdecimal() else label
        if len(shown) != 2 or self._meanings.setdefault(label, whole) != whole:
            return whole
        self.legend.setdefault(kind, (label, whole))
        return label


def _list_behind(kind: type) -> Any:
    return next((base for base in _LISTS if issubclass(kind, base)), None)


def _some(texts: list[str]) -> str:
    return ", ".join(texts) if len(texts) <= 2 * MOST_ITEMS else MORE


def _unmangled(name: str) -> str:
    owner, gap, rest = name[1:].partition("__")
    return gap + rest if name[:1] == "_" and owner[:1].isupper() and rest else name
