"""Gives a reference class the extras of the student's, which their later answers may rely on."""

import inspect
from types import MemberDescriptorType
from typing import Any

# Special methods that add an ability. The others change how an object is made, kept or compared.
ABILITIES = {f"__{name}__" for name in ("repr", "len", "iter", "getitem", "contains", "lt", "gt")}


class Fallback:
    """A lent property. A field of the same name, which the reference may set, comes first."""

    def __init__(self, member: Any) -> None:
        self._member = member

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self._member.__get__(instance, owner)


def lend_helpers(own: type, reference: type) -> None:
    for name, member in vars(own).items():
        if name in ABILITIES:
            lacking = getattr(reference, name, None) is getattr(object, name, None)
        else:
            lacking = not (name.startswith("__") or hasattr(reference, name))
        if lacking and not isinstance(member, MemberDescriptorType):
            lent = Fallback(member) if inspect.isdatadescriptor(member) else member
            setattr(reference, name, lent)
