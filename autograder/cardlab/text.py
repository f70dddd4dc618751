"""Users' text: decoding it, and keeping it harmless on a terminal."""

import json
import logging
import re


def decode(data: bytes) -> str:
    """The text of a notebook, or of a file that a program wrote. A bad byte spoils only itself."""
    return data.decode(json.detect_encoding(data), errors="replace")


def decode_saved(data: bytes, otherwise: str = "cp1252") -> tuple[str, str]:
    """The text of a file from a spreadsheet or an editor, and its encoding.

    `otherwise` is the encoding to try if the file is not Unicode.
    """
    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns about an empty file.
    # The first that fits. A guess by the look of the text would misread short files.
    found = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), otherwise, "latin-1"])
    return found.unicode_markup or "", found.original_encoding or "utf-8"


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    unsafe = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(unsafe, lambda found: ascii(found[0])[1:-1], text)


def titled(markdown: str, title: str) -> str:
    """The text under this title in place of its own, if the title is not empty."""
    if not (words := " ".join(title.split())):
        return markdown
    words = re.sub(r"[\\`*_\[<~]|&(?=#?\w+;)|#$", r"\\\g<0>", words)
    return f"# {words}\n\n" + re.sub(r"\A\s*# .*\s*", "", markdown)


def points(value: float) -> str:
    """A score as every output shows it: at most two decimals, and no trailing zeros."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
