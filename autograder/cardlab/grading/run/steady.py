"""Takes luck out of a run, so that the same hand-in always gets the same score."""

import itertools
import os
import random
from collections.abc import Iterable
from typing import Any

_hashes: dict[int, tuple[int, object]] = {}  # each object is kept, so that its id stays its own
_numbers = itertools.count()


def seed_everything() -> None:
    """Also for a generator of the student's own, and for `secrets`."""
    source, seed = random.Random(0), random.Random.seed

    def seed_steadily(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, source.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_steadily  # type: ignore[method-assign]
    random.seed = seed_steadily.__get__(random._inst)
    os.urandom = random._urandom = source.randbytes  # type: ignore[attr-defined]


def steady_hashes(things: Iterable[object]) -> None:
    """A set orders plain objects by their addresses. Give those of a notebook's classes numbers."""
    for thing in things:
        is_plain = isinstance(thing, type) and thing.__hash__ is object.__hash__
        if is_plain and thing.__module__ == "__main__":
            thing.__hash__ = _numbered  # type: ignore[method-assign, assignment]


def new_test() -> None:
    """What one test hashed does not change the order of another's sets."""
    global _numbers
    _numbers = itertools.count()


def _numbered(thing: object) -> int:
    if id(thing) not in _hashes:
        _hashes[id(thing)] = hash(str(next(_numbers))), thing
    return _hashes[id(thing)][0]
