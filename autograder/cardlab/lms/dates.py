"""Times as an LMS writes them, in its user's language."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from functools import cache

from babel.dates import get_month_names

# No two of these use one word for different months.
LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "nb", "fi", "pl", "tr", "ru")
CLOCK = re.compile(r"\b(\d{1,2})[:.h]?(\d\d)(?::(\d\d))?\s*(?:([ap])\.?\s?m\.?|uhr)?\s*$")


@cache
def _months(language: str) -> dict[str, int]:
    names = [get_month_names(width, locale=language) for width in ("wide", "abbreviated")]
    return {name.casefold().strip("."): month for some in names for month, name in some.items()}


def read_time(text: str) -> datetime | None:
    """The time in "Mar 2, 2026 915 AM" or "Montag, 2. März 2026, 09:15"; None if in doubt."""
    if ":" in text:
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    text = unicodedata.normalize("NFC", text).casefold()
    if not (clock := CLOCK.search(text)):
        return None
    hour, minute, second, half = clock.groups()
    date = text[: clock.start()]
    numbers = sorted(int(number) for number in re.findall(r"\d+", date))
    # From the end, since a weekday may look like a month: "mar., 7 de abril".
    words = reversed(re.findall(r"[^\W\d]+", date))
    months = (_months(language).get(word) for word in words for language in LANGUAGES)
    if len(numbers) == 2 and 1970 < numbers[1] < 3000 and (month := next(filter(None, months), 0)):
        hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
        with suppress(ValueError):
            return datetime(numbers[1], month, numbers[0], hours, int(minute), int(second or 0))
    return None
