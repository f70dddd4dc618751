"""Two ways to draw at random: like a die (with replacement), and like an urn (without)."""

import random
from collections.abc import Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class _SampleSpace(Generic[Item]):
    """What a die and an urn have in common: some items, and a way to point at one by chance."""

    def __init__(self, data: Iterable[Item]) -> None:
        """Keep a copy of the data, so that the caller's collection never changes."""
        self._items = list(data)

    def __len__(self) -> int:
        """Return how many items I hold."""
        return len(self._items)

    def __repr__(self) -> str:
        """Show my kind and my items."""
        return f"{type(self).__name__}({self._items!r})"

    def _random_index(self) -> int:
        if not self._items:
            raise IndexError("sample space is empty")
        return random.randrange(len(self._items))


class SampleSpaceWithReplacement(_SampleSpace[Item]):
    """I am like a die: whatever I give you, I can give you again."""

    def next(self) -> Item:
        """Return one of my items, chosen at random. I keep it."""
        return self._items[self._random_index()]


class SampleSpaceWithoutReplacement(_SampleSpace[Item]):
    """I am like an urn: what I give you is gone, and in the end I am empty."""

    def next(self) -> Item:
        """Remove one of my items, chosen at random, and return it."""
        return self._items.pop(self._random_index())
