"""Joins a class of the solution with the student's faulty one, for a later notebook to build on.

Either class can be the host, which takes in some of the other's members. In both cases the
student's code sees the student's own helpers, with their mistakes, and never the solution's.
"""

import abc
import dis
import inspect
import sys
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import wraps
from types import FunctionType, MemberDescriptorType
from typing import Any

from cardkit.code.frames import SOLUTION
from cardkit.code.objects import fields

# Special methods that add an ability. The others change how an object is made, kept or compared.
ABILITIES = {f"__{name}__" for name in ("repr", "len", "iter", "getitem", "contains", "lt", "gt")}
_ABSENT, _PILES, _LOADS = object(), (list, deque, tuple), ("LOAD_FAST", "LOAD_DEREF")

guessed: set[str] = set()  # the `_Field`s that the student's code has used in this test


def lend_helpers(own: type, reference: type, judged: Collection[str] | None = None) -> None:
    """Give the solution's class the student's members that are not `judged`; by default, none."""
    mine, theirs = _members(own), _members(reference)
    _link_fields(reference, own)
    for name in (mine.keys() | theirs.keys()) - {"_abc_impl"}:
        member, solutions = mine.get(name, _ABSENT), theirs.get(name, _ABSENT)
        is_judged = name in theirs and (judged is None or name in judged or _is_special(name))
        is_lent = name in ABILITIES or not _is_special(name)
        is_field = isinstance(member, _SLOTS) or isinstance(solutions, _Field)
        if is_lent and not (is_judged or is_field or member is solutions):
            is_shared = name in theirs or inspect.isdatadescriptor(member)
            _put(reference, name, Fallback(member, solutions, name) if is_shared else member)


def patch(reference: type, names: Collection[str], judged: Collection[str], own: type) -> None:
    """Give the student's class these members of the solution's, and the helpers that they need."""
    mine = _members(own)
    _link_fields(own, reference)
    for name in _stored(own, {*names} - {"__init__"}).keys() - mine.keys():
        _put(own, name, _Field(name, name, mine, False))  # nothing keeps it up to date any more
    for name, member in _members(reference).items():
        if name in names:
            _keep_defaults(mine.get(name), member)
            _put(own, name, _after(own.__init__, member) if name == "__init__" else member)  # type: ignore[misc]
        elif not (name in judged or _is_special(name) or name == "_abc_impl"):
            _put(own, name, Fallback(mine.get(name, _ABSENT), member, name))
    abc.update_abstractmethods(own)


def plain_errors(own: type, replaced: Collection[str], names: Mapping[str, Any]) -> dict[str, type]:
    """The student's errors that these methods raise, as those of Python's that they only rename.

    The solution's methods raise Python's, and `except EmptyDeckError` should catch that.
    """
    named = {name: names.get(name) for name in _used(own, replaced)}
    return {
        name: next(base for base in kind.__mro__ if base.__module__ == "builtins")
        for name, kind in named.items()
        if isinstance(kind, type) and issubclass(kind, Exception) and kind.__module__ == "__main__"
        if not _members(kind).keys() & {"__init__", "__str__"}
    }


class Fallback:
    """The student's member for their code, and the solution's for its own. Fields come first."""

    def __init__(self, member: Any, solutions: Any = _ABSENT, name: str = "") -> None:
        solutions = solutions.members[1] if isinstance(solutions, Fallback) else solutions
        self.members: tuple[Any, Any] = member, solutions
        self._name = name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        member = self.members[SOLUTION in sys._getframe(1).f_globals]
        if member is _ABSENT:
            who = getattr(owner, "__name__", "")
            raise AttributeError(f"{who} has no attribute {self._name!r}", name=self._name)
        return member.__get__(instance, owner) if hasattr(member, "__get__") else member


class _Field:
    """A field that the host's objects lack. It leads to their own for that, or to their cards."""

    def __init__(self, name: str, same: str, members: dict[str, Any], may_be_cards: bool) -> None:
        """`same` is the host's field for the same argument of the constructor, if it has one."""
        self._name, self._members, self._may_be_cards = name, members, may_be_cards
        self._alike = {_bare(name), _bare(same)}

    def __get__(self, thing: Any, owner: type | None = None) -> Any:
        if thing is None:
            return self
        if (name := self._found_in(thing, self._may_be_cards)) in (has := fields(thing)):
            return has[name]
        if isinstance(member := self._members.get(_bare(self._name)), property):
            return member.__get__(thing)
        if self._may_be_cards and _is_pile(thing):
            return thing
        raise AttributeError(f"the course's class has nothing like your {self._name}")

    def __set__(self, thing: Any, value: Any) -> None:
        is_cards = self._may_be_cards and _is_pile(value)
        if is_cards and isinstance(thing, list | deque):
            thing.clear()
            thing.extend(value)
        elif (name := self._found_in(thing, is_cards)) == self._name:
            vars(thing)[name] = value
        else:
            object.__setattr__(thing, name, value)

    def _found_in(self, thing: object, may_be_cards: bool) -> str:
        if SOLUTION not in sys._getframe(2).f_globals:
            guessed.add(self._name)
        has = fields(thing)
        alike = [name for name in has if _bare(name) in self._alike]
        piles = [name for name, value in has.items() if may_be_cards and _is_pile(value)]
        if piles[1:]:  # then the one that the host's methods work on
            used = _used(type(thing), self._members.keys() - {"__init__"})
            piles = [name for name in piles if name in used]
        return alike[0] if alike else piles[0] if len(piles) == 1 else self._name


_SLOTS = (MemberDescriptorType, _Field)


def _link_fields(host: type, guest: type) -> None:
    members, has, wanted = _members(host), _stored(host), _stored(guest)
    by_argument = {place: name for name, place in has.items() if place}
    shared = _used(guest, members.keys() - {"__init__"})  # by the methods that both classes have
    for name in wanted.keys() - has.keys() - members.keys():
        _put(host, name, _Field(name, by_argument.get(wanted[name], name), members, name in shared))


def _keep_defaults(students: object, solutions: object) -> None:
    """The student's later code may leave out an argument that their own method has a value for."""
    if isinstance(students, FunctionType) and isinstance(solutions, FunctionType):
        is_alike = students.__code__.co_argcount == solutions.__code__.co_argcount
        if is_alike and not solutions.__defaults__:
            solutions.__defaults__ = students.__defaults__


def _after(students: Any, solutions: Any) -> Any:
    """The student's constructor runs first, since their other methods need its fields."""

    @wraps(solutions)
    def both(*arguments: object, **options: object) -> None:
        with suppress(Exception):
            students(*arguments, **options)
        solutions(*arguments, **options)

    return both


def _put(host: type, name: str, member: object) -> None:
    """Add a member, and let `super()` in it work in its new class."""
    for function in _functions(*(member.members if isinstance(member, Fallback) else [member])):
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        for variable, cell in cells:
            if variable == "__class__" and cell.cell_contents.__name__ == host.__name__:
                cell.cell_contents = host
    with suppress(AttributeError):  # the members of an enum stay
        setattr(host, name, member)


def _bare(field: str) -> str:
    """`cards` for `_cards`, and for `_Deck__cards` too."""
    return field.rpartition("__")[2].lstrip("_")


def _is_special(name: str) -> bool:
    return name.startswith("__") or name.endswith("_")


def _is_pile(value: object) -> bool:
    """Whether it is a list for objects, and no table of names or numbers."""
    return isinstance(value, _PILES) and not any(isinstance(v, str | int) for v in value)


def _members(kind: type) -> dict[str, Any]:
    return dict(_written(kind))


def _written(kind: type) -> list[tuple[str, Any]]:
    """The members written in a notebook, with those inherited or overridden first."""
    bases = (base for base in reversed(kind.__mro__) if base.__module__ == kind.__module__)
    return [pair for base in bases for pair in vars(base).items()]


def _functions(*members: object) -> Iterator[FunctionType]:
    for member in members:
        parts = [getattr(member, n, None) for n in ("__func__", "fget", "fset", "__wrapped__")]
        yield from (part for part in (member, *parts) if isinstance(part, FunctionType))


def _used(kind: type, methods: Collection[str]) -> set[str]:
    """The globals and attributes that these methods name."""
    functions = _functions(*(member for name, member in _written(kind) if name in methods))
    return {name for function in functions for name in function.__code__.co_names}


def _stored(kind: type, only: Collection[str] | None = None) -> dict[str, int]:
    """The fields that the class's methods assign. Each has its place in `__init__`'s call, or 0."""
    places: dict[str, int] = {}
    methods = (member for name, member in _written(kind) if only is None or name in only)
    for code in (function.__code__ for function in _functions(*methods)):
        stores = dis.opmap["STORE_ATTR"] in code.co_code[::2]  # taking code apart is slow
        given = code.co_varnames[: code.co_argcount] if code.co_name == "__init__" else ()
        words: list[object] = ["", ""]  # newer Pythons load two variables in one step
        for step in dis.get_instructions(code) if stores else ():
            value, owner = words[-2:]
            if step.opname == "STORE_ATTR" and owner in ("self", "SWAP"):  # as in +=
                place = given.index(value) if value in given else 0
                places[step.argval] = places.get(step.argval) or place
            loaded = step.argval if step.opname.startswith(_LOADS) else step.opname
            words += loaded if isinstance(loaded, tuple) else [loaded]
    return places
