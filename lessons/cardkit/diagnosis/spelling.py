"""Whether one word is a misspelling of another."""

import re
from collections.abc import Iterable
from os.path import commonprefix

MISSPELT = "A name is misspelt"


def as_typed(name: str) -> str:
    """Python stores Card's `__rank` as `_Card__rank`."""
    return re.sub(r"^_[A-Z]\w*?(?=__[a-zA-Z])", "", name)


def letters(word: str) -> str:
    return word.replace("_", "").lower()


def is_near(one: str, other: str) -> bool:
    """Whether they differ only in capitals and underscores, or by one typing error."""
    a, b = letters(one), letters(other)
    if one == other or re.sub(r"\D", "", a) != re.sub(r"\D", "", b):
        return False
    if a == b:
        return bool(a)
    same = len(commonprefix([a, b]))
    x, y = a[same:], b[same:]
    if x[:2] == y[:2][::-1] and x[2:] == y[2:]:
        return len(a) > 2
    # Too many short words are one letter apart: min and max, bet and get.
    return max(len(a), len(b)) > 3 and (x[1:] in (y, y[1:]) or x == y[1:])


def nearest(word: str, known: Iterable[str]) -> list[str]:
    """The known words that this one may be meant as, the likeliest first."""

    def distance(other: str) -> tuple[bool, bool, bool, str]:
        return (
            letters(other) != letters(word),
            other.lower() != word.lower(),
            other[0] != word[0],
            other,
        )

    return sorted({other for other in known if is_near(word, other)}, key=distance)
