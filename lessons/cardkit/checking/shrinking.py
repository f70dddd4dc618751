"""Makes a failing case smaller, so that a student can follow it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

Case = TypeVar("Case")


def shorter(items: Any) -> Iterator[Any]:
    """A list, tuple or string without a part: all of it, a half, a quarter, at last one item."""
    size = len(items)
    while size:
        yield from (items[:at] + items[at + size :] for at in range(0, len(items), size))
        size //= 2


def shrink(
    case: Case,
    fails: Callable[[Case], object],
    smaller: Callable[[Case], Iterable[Case]] = shorter,
    tries: int = 300,
) -> Case:
    """Replace the case by the first of `smaller(case)` that still fails, until none does.

    It counts tries and not seconds, so that an answer gets the same case on every machine.

    >>> shrink([3, 1, 4, 1, 5], lambda numbers: len(set(numbers)) < len(numbers))
    [1, 1]
    """
    while True:
        for candidate in islice(smaller(case), tries):
            tries -= 1
            if fails(candidate):
                case = candidate
                break
        else:
            return case
