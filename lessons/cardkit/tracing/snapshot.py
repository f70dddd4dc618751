"""Follows names to objects, and objects to what they hold, without running any of their code."""

from collections import deque
from collections.abc import Iterable
from enum import Enum
from itertools import islice
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from cardkit.code.objects import fields
from cardkit.tracing.model import Rows, Thing, Value

MOST_THINGS = 40
MOST_ITEMS = 6
MOST_FIELDS = 12
LONGEST_TEXT = 60
_PLAIN = (bool, int, float, complex, str, bytes, range, type(None))
_SEQUENCES: tuple[Any, ...] = (list, tuple, deque, set, frozenset)
_CODE = (FunctionType, BuiltinFunctionType, MethodType, ModuleType)
_SAFE_MODULES = ("datetime", "decimal", "fractions")  # their repr shows no other object
_BUILT_IN = 1 << 8  # the flag of a type that is written in C

Named = Iterable[tuple[str, Any]]


class Camera:
    """Takes snapshots, in all of which an object has the same number."""

    def __init__(self, most: int = MOST_THINGS) -> None:
        self.objects: list[Any] = []  # by number; kept alive, so that no id is used twice
        self._numbers: dict[int, int] = {}
        self._most = most

    def take(self, *groups: Named) -> tuple[list[Rows], tuple[Thing, ...]]:
        """The rows for each group of names, and all objects that can be reached from them."""
        seen: set[int] = set()
        waiting: deque[int] = deque()

        def value_of(thing: Any) -> Value:
            if text := _plain(thing):
                return text
            if id(thing) not in seen:
                if len(seen) >= self._most:
                    return f"<{type(thing).__name__}>"
                seen.add(id(thing))
                if self._numbers.setdefault(id(thing), len(self.objects)) == len(self.objects):
                    self.objects.append(thing)
                waiting.append(self._numbers[id(thing)])
            return self._numbers[id(thing)]

        rows = [tuple((name, value_of(value)) for name, value in group) for group in groups]
        things = []
        while waiting:
            thing = self.objects[number := waiting.popleft()]
            kind, (inside, more, is_collection) = type(thing), _contents(thing)
            title = f"class {thing.__name__}" if issubclass(kind, type) else kind.__name__
            held = tuple((name, value_of(value)) for name, value in inside)
            things.append(Thing(number, title, held, more, is_collection))
        return rows, tuple(things)


def error_text(error: BaseException) -> str:
    """An error's kind and message, without a `__str__` of the student's."""
    parts = [part if type(part) is str else _brief(part) for part in error.args]
    if type(error) is KeyError:
        parts = [_brief(part) for part in error.args]
    return ": ".join(filter(None, [type(error).__name__, ", ".join(parts)[:300]]))


def _plain(value: Any) -> str:
    """The text of a value that is not drawn as an object, or ""."""
    kind = type(value)  # isinstance may run the value's own code
    if kind in _SEQUENCES:
        return ""
    if issubclass(kind, _PLAIN) and not issubclass(kind, Enum):
        base: Any = next(base for base in _PLAIN if issubclass(kind, base))
        if base is int and int.bit_length(value) > 1000:
            return "<a huge int>"
        text = base.__repr__(value[: LONGEST_TEXT + 1] if kind in (str, bytes) else value)
        return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"
    if issubclass(kind, Enum):
        return f"{kind.__name__}.{fields(value).get('_name_', '?')}"
    if kind in _CODE:
        sort = {MethodType: "method", ModuleType: "module"}.get(kind, "function")
        return f"<{sort} {getattr(value, '__name__', '')}>"
    if kind.__module__ in _SAFE_MODULES:
        return repr(value)
    if issubclass(kind, BaseException):
        return f"<{kind.__name__}>"
    if kind.__flags__ & _BUILT_IN and not issubclass(kind, (dict, type, SimpleNamespace)):
        return f"<{kind.__name__}>"
    return ""


def _brief(value: Any) -> str:
    if type(value) is tuple and len(value) <= MOST_ITEMS and all(map(_plain, value)):
        return f"({', '.join(map(_plain, value))}{',' * (len(value) == 1)})"
    return _plain(value) or f"<{type(value).__name__}>"


def _contents(thing: Any) -> tuple[Named, int, bool]:
    """The labelled things inside an object, how many more there are, and whether they are items."""
    kind = type(thing)
    if issubclass(kind, dict):
        shown = [(_brief(key), value) for key, value in islice(dict.items(thing), MOST_ITEMS)]
        return shown, dict.__len__(thing) - len(shown), True
    if issubclass(kind, _SEQUENCES) and "_fields" not in vars(kind):
        base = next(base for base in _SEQUENCES if issubclass(kind, base))
        items = enumerate(islice(base.__iter__(thing), MOST_ITEMS))
        shown = [("" if base in (set, frozenset) else f"[{i}]", item) for i, item in items]
        return shown, base.__len__(thing) - len(shown), True
    if issubclass(kind, type):
        shown = _class_variables(thing)
    else:
        shown = list(fields(thing).items())
        shown += [("(class)", base) for base in kind.__mro__[:-1] if _class_variables(base)]
    return shown[:MOST_FIELDS], max(0, len(shown) - MOST_FIELDS), False


def _class_variables(kind: type) -> list[tuple[str, Any]]:
    """What a class holds, apart from methods, properties and CONSTANTS."""
    return [
        (name, value)
        for name, value in vars(kind).items()
        if not (name.isupper() or name.startswith(("__", "_abc_", "_field")))
        and not (callable(value) or hasattr(type(value), "__get__"))
    ]
