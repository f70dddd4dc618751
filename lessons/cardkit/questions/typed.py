"""Reads what a student typed, whatever their keyboard and their habits."""

import re
import textwrap
import unicodedata

_LOOKALIKES = str.maketrans("‘’‚“”„«»´−–—", '\'\'\'"""""\'---', "\u200b\ufeff")


def plain(text: str) -> str:
    """The text with ordinary quotes, dashes, digits, spaces and line ends."""
    text = unicodedata.normalize("NFKC", text.translate(_LOOKALIKES))
    return "\n".join(text.splitlines()).expandtabs(4)


def essence(output: str) -> str:
    """The part of a predicted output that must match: not case, quotes, commas or error message.

    A space or a new line counts only between two numbers.
    """
    text = re.sub(r"(?s)(error)\s*:.*", r"\1", plain(output).casefold())
    text = re.sub(r"\b(raises?|and|then|an?)\b(?=[\s\w]*error\W*$)", " ", text)
    text = re.sub(r"""['"`,;]|\\n""", " ", text).strip().rstrip(".")
    return re.sub(r"(?<=\d)\s+(?=\d)|(\s+)", lambda gap: "" if gap[1] else " ", text)


def numbers(text: str) -> list[int] | None:
    """The whole numbers in `3`, `f(3, 4)`, `x = [3, 4]` or `3 4`. None if there is more to it."""
    text = re.sub(r"[^\W\d]\w*\s*(?=[(=])|[\[\](),;=<>'\"`]|\.\s*$", " ", plain(text))
    words = re.sub(r"-\s+", "-", text).split()
    if not all(re.fullmatch(r"[-+]?\d{1,9}", word) for word in words):
        return None
    return [int(word) for word in words]


def code(text: str) -> str:
    """Typed lines of code, dedented."""
    return textwrap.dedent(plain(text)).strip("\n").rstrip()
