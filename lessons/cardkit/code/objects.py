"""Looks into a live object without running its code."""

from contextlib import suppress
from types import MemberDescriptorType
from typing import Any


def fields(thing: Any) -> dict[str, Any]:
    """An object's instance variables, whether it keeps them in a dict, in slots or as a tuple."""
    found: dict[str, Any] = {}
    with suppress(AttributeError):
        found |= object.__getattribute__(thing, "__dict__")
    for kind in type(thing).__mro__:
        if issubclass(type(thing), tuple):  # isinstance may run the thing's own code
            found |= zip(vars(kind).get("_fields", ()), tuple.__iter__(thing), strict=False)
        for name, slot in vars(kind).items() if "__slots__" in vars(kind) else ():
            if isinstance(slot, MemberDescriptorType):
                with suppress(AttributeError):  # a slot that was never filled
                    found[name] = slot.__get__(thing)
    return found
