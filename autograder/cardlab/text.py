"""Users' text: decoding it, and keeping it harmless on a terminal."""

import codecs
import json
import re


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or, failing those, Windows-1252."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    unsafe = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(unsafe, lambda found: ascii(found[0])[1:-1], text)


def points(value: float) -> str:
    """A score as every output shows it: at most two decimals, and no trailing zeros."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
