"""Random choices for question generators, and plain words to choose from."""

import random
from collections.abc import Iterable
from typing import TypeVar

_T = TypeVar("_T")

_PEOPLE = ("ada", "ben", "tom", "eva", "ali", "joe", "ivy", "bob", "kim", "leo", "sam", "mia")
_COUNTERS = (
    ("Jar", "coins"),
    ("Box", "pens"),
    ("Bus", "people"),
    ("Shelf", "books"),
    ("Basket", "eggs"),
    ("Farm", "cows"),
    ("Tree", "apples"),
    ("Pond", "ducks"),
    ("Shop", "hats"),
    ("Bag", "balls"),
    ("Team", "goals"),
    ("Plate", "cakes"),
)
_HOLDERS = (
    ("Box", "items"),
    ("Bag", "coins"),
    ("Quiz", "scores"),
    ("Shop", "prices"),
    ("Course", "marks"),
    ("Week", "hours"),
    ("Race", "times"),
    ("Lift", "floors"),
)
_WORDS = (
    "red",
    "blue",
    "green",
    "tea",
    "milk",
    "rice",
    "cat",
    "dog",
    "fish",
    "sun",
    "moon",
    "rain",
)


class Dice(random.Random):
    """A `random.Random` with a few more ways to choose."""

    def pick(self, *things: _T) -> _T:
        return self.choice(things)

    def mixed(self, things: Iterable[_T]) -> list[_T]:
        """The things in a random order."""
        pile = list(things)
        self.shuffle(pile)
        return pile

    def numbers(self, count: int, low: int = 1, high: int = 9) -> list[int]:
        """Different numbers, small enough to add in one's head."""
        return self.sample(range(low, high + 1), count)

    def people(self, count: int) -> list[str]:
        """Different short names, in small letters."""
        return self.sample(_PEOPLE, count)

    def words(self, count: int) -> list[str]:
        """Different short words."""
        return self.sample(_WORDS, count)

    def counter(self) -> tuple[str, str]:
        """A class, and a number that it could keep: ("Jar", "coins")."""
        return self.choice(_COUNTERS)

    def holder(self) -> tuple[str, str]:
        """A class, and a list of numbers that it could keep: ("Quiz", "scores")."""
        return self.choice(_HOLDERS)
