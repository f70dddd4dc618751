"""Joins a class of the solution with the student's faulty one, for a later notebook to build on.

The solution supplies the members that the earlier tests judged. For the student's code, all other
members and fields are still the student's, with their mistakes.
"""

import dis
import inspect
import sys
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import wraps
from types import FunctionType, MemberDescriptorType
from typing import Any

from cardkit.checking.failures import DoesNotFit
from cardkit.checking.talk import scripted
from cardkit.code.objects import fields

# Special methods that add an ability. The others change how an object is made, kept or compared.
ABILITIES = {f"__{name}__" for name in ("repr", "len", "iter", "getitem", "contains", "lt", "gt")}
SOLUTION = "__solution__"  # a name that only the solution's globals have
_ABSENT, _ARGUMENTS = object(), "_made_with"


class Fallback:
    """The student's member for their code, and the solution's for its own. Fields come first."""

    def __init__(self, member: Any, solutions: Any = _ABSENT, name: str = "") -> None:
        self.members, self._name = (member, solutions), name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        member = self.members[SOLUTION in sys._getframe(1).f_globals]
        if member is _ABSENT:
            who = getattr(owner, "__name__", "")
            raise AttributeError(f"{who} has no attribute {self._name!r}", name=self._name)
        return member.__get__(instance, owner) if hasattr(member, "__get__") else member


def lend_helpers(own: type, reference: type, judged: Collection[str] | None = None) -> None:
    """Without `judged`, all of the solution's members count as judged."""
    mine, theirs = _members(own), _members(reference)
    for name in (mine.keys() | theirs.keys()) - {"_abc_impl"}:
        member, solutions = mine.get(name, _ABSENT), theirs.get(name, _ABSENT)
        is_special = name.startswith("__") or name.endswith("_")
        is_judged = name in theirs and (judged is None or name in judged or is_special)
        is_lent = name in ABILITIES or not (is_special or isinstance(member, MemberDescriptorType))
        if is_lent and not (is_judged or member is solutions or isinstance(solutions, _Field)):
            _adopt(member, reference)
            solutions = solutions.members[1] if isinstance(solutions, Fallback) else solutions
            is_shared = name in theirs or inspect.isdatadescriptor(member)
            with suppress(AttributeError):  # the members of an enum stay
                setattr(reference, name, Fallback(member, solutions, name) if is_shared else member)
    kept = _stored(theirs.values())
    names = _stored(mine.values()) - kept - _members(reference).keys()
    changing = _stored(mine[name] for name in (mine.keys() & theirs.keys()) - {"__init__"})
    for name in names:
        setattr(reference, name, _Field(name, own, kept, name in changing))
    if names and isinstance(make := theirs.get("__init__"), FunctionType):
        reference.__init__ = _remembering(make)  # type: ignore[misc]


class _Field:
    """A field of the student's class, on an object that the solution has made.

    The student's list of cards is the solution's. Any other field has the value that the student's
    constructor gives it, unless a replaced method should have changed it since.
    """

    def __init__(self, name: str, own: type, kept: set[str], changes: bool) -> None:
        self._name, self._own, self._kept, self._changes = name, own, kept, changes

    def __get__(self, thing: object, owner: type | None = None) -> Any:
        try:
            return self if thing is None else vars(thing)[self._home(thing)]
        except KeyError:
            raise DoesNotFit(f"the course's class has nothing like your {self._name}") from None

    def __set__(self, thing: object, value: object) -> None:
        vars(thing)[self._home(thing)] = value

    def _home(self, thing: object) -> str:
        has = vars(thing)
        if self._name not in has and _ARGUMENTS in has:
            twin: Any = object.__new__(self._own)
            arguments, options = has[_ARGUMENTS]
            with suppress(Exception), scripted():
                twin.__init__(*arguments, **options)
            value = fields(twin).get(self._name, _ABSENT)
            lists = [name for name in self._kept if isinstance(has.get(name), list)]
            if len(lists) == 1 and _is_pile(value):
                self._name = lists[0]
            elif value is not _ABSENT and not self._changes:
                has[self._name] = value
        return self._name


def _is_pile(value: object) -> bool:
    """Whether it is a list for objects, and no table of names or numbers."""
    return isinstance(value, list | deque) and not any(isinstance(v, str | int) for v in value)


def _remembering(make: FunctionType) -> Any:
    @wraps(make)
    def __init__(self: object, *arguments: object, **options: object) -> None:
        make(self, *arguments, **options)
        vars(self)[_ARGUMENTS] = arguments, options

    return __init__


def _members(kind: type) -> dict[str, Any]:
    """Those written in a notebook, whether inherited or not."""
    written = (base for base in reversed(kind.__mro__) if base.__module__ == kind.__module__)
    return {name: member for base in written for name, member in vars(base).items()}


def _functions(member: object) -> Iterator[FunctionType]:
    parts = [getattr(member, name, None) for name in ("__func__", "fget", "fset", "__wrapped__")]
    return (part for part in (member, *parts) if isinstance(part, FunctionType))


def _stored(members: Any) -> set[str]:
    """The attributes that these methods assign to their own object."""
    names = set()
    for code in (function.__code__ for member in members for function in _functions(member)):
        steps = list(dis.get_instructions(code))
        for before, step in zip(steps, steps[1:], strict=False):
            is_own = "self" in str(before.argval) or before.opname == "SWAP"  # as in +=
            names |= {step.argval} if step.opname == "STORE_ATTR" and is_own else set()
    return names


def _adopt(member: object, new_owner: type) -> None:
    """Let `super()` in a method of the student's work in its new class."""
    for function in _functions(member):
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            if name == "__class__" and cell.cell_contents.__name__ == new_owner.__name__:
                cell.cell_contents = new_owner
