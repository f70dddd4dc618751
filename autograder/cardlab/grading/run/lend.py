"""Joins a class of the solution with the student's faulty one, for a later notebook to build on.

The solution supplies the members that the earlier tests judged. For the student's code, all other
members and fields are still the student's, with their mistakes.
"""

import copy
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

# Special methods that add an ability. The others change how an object is made, kept or compared.
ABILITIES = {f"__{name}__" for name in ("repr", "len", "iter", "getitem", "contains", "lt", "gt")}
SOLUTION = "__solution__"  # a name that only the solution's globals have
_ABSENT, _TWIN, _CALLS = object(), "_twin", "_calls_for_the_twin"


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
    kept = _stored(member for _, member in _written(reference))
    taken = {name for name, member in _members(reference).items() if type(member) is not _Field}
    names = _stored(member for _, member in _written(own)) - kept - taken
    own.__abstractmethods__ = frozenset()  # type: ignore[attr-defined]  # so it can make twins
    for name in names:
        setattr(reference, name, _Field(name, own, kept))
    shared = [name for name in mine.keys() & theirs.keys() if not name.startswith("__")]
    changing = names & _stored(mine[name] for name in shared)
    for name in ["__init__"] * bool(names) + shared * bool(changing):
        if isinstance(method := vars(reference).get(name), FunctionType):
            setattr(reference, name, _noting_calls(method))


class _Field:
    """A field of the student's class, on an object that the solution has made.

    The student's list of cards is the solution's. Any other field is kept by a twin: an object of
    the student's class, on which the same methods are called.
    """

    def __init__(self, name: str, own: type, kept: set[str]) -> None:
        self._name, self._own, self._kept = name, own, kept

    def __get__(self, thing: object, owner: type | None = None) -> Any:
        try:
            return self if thing is None else getattr(self._keeper(thing), self._name)
        except (AttributeError, TypeError):
            raise DoesNotFit(f"the course's class has nothing like your {self._name}") from None

    def __set__(self, thing: object, value: object) -> None:
        object.__setattr__(self._keeper(thing), self._name, value)

    def _keeper(self, thing: object) -> object:
        has = vars(thing)
        if self._name in self._kept:
            return thing
        calls = has.pop(_CALLS, [] if _TWIN in has else [("__init__", (), {})])
        twin = has.setdefault(_TWIN, object.__new__(self._own))
        for name, arguments, options in calls:
            with suppress(Exception), scripted():
                # With copies, so that the twin gives no card to a real deck.
                getattr(twin, name)(*copy.deepcopy(arguments), **copy.deepcopy(options))
        lists = [name for name in self._kept if isinstance(has.get(name), list)]
        if len(lists) == 1 and _is_pile(getattr(twin, self._name, None)):
            self._name = lists[0]
            return thing
        return twin


def _is_pile(value: object) -> bool:
    """Whether it is a list for objects, and no table of names or numbers."""
    return isinstance(value, list | deque) and not any(isinstance(v, str | int) for v in value)


def _noting_calls(method: FunctionType) -> Any:
    def noting(self: object, *arguments: object, **options: object) -> object:
        caller = sys._getframe(1)
        if SOLUTION not in caller.f_globals or caller.f_locals.get("self") is not self:
            vars(self).setdefault(_CALLS, []).append((method.__name__, arguments, options))
        return method(self, *arguments, **options)

    noting.__code__ = noting.__code__.replace()  # a test may know a method by its code
    return wraps(method)(noting)


def _members(kind: type) -> dict[str, Any]:
    return dict(_written(kind))


def _written(kind: type) -> list[tuple[str, Any]]:
    """The members written in a notebook, with those inherited or overridden first."""
    bases = (base for base in reversed(kind.__mro__) if base.__module__ == kind.__module__)
    return [pair for base in bases for pair in vars(base).items()]


def _functions(member: object) -> Iterator[FunctionType]:
    parts = [getattr(member, name, None) for name in ("__func__", "fget", "fset", "__wrapped__")]
    return (part for part in (member, *parts) if isinstance(part, FunctionType))


def _stored(members: Any) -> set[str]:
    """The attributes that these methods assign to their own object."""
    names = set()
    for code in (function.__code__ for member in members for function in _functions(member)):
        stores = dis.opmap["STORE_ATTR"] in code.co_code[::2]  # taking code apart is slow
        steps = list(dis.get_instructions(code)) if stores else []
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
