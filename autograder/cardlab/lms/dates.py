"""Times as an LMS writes them, in its user's language. An ambiguous one is not read."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from typing import Any

LANGUAGES = (
    "ar bg bs ca cs da de el es et eu fi fr gl he hi hr hu id is it ja ko lt lv ms nb nl nn pl pt "
    "ro ru sk sl sq sr sv tr uk vi zh"
)
# At the end of a file name, or in some languages, a time has no colon: "915 AM", "09.15".
LOOSE_CLOCK = re.compile(r"(?<![\d:./-])(\d\d?)[.h]?(\d\d)(?=\s*([ap]\.?\s?m\.?|uhr)?$)")
NUMERIC = re.compile(r"(?<![\d./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(?:20)?(\d\d)\b")
DAY_FIRST, MONTH_FIRST = (1, 3), (3, 1)  # which of its groups are the day and the month


def read_time(text: str) -> datetime | None:
    """The time in "Mar 2, 2026 915 AM" or "Montag, 2. März 2026, 09:15"."""
    return read_times([text]).get(text)


def read_times(texts: Iterable[str]) -> dict[str, datetime]:
    """The times of one column, where 13/03/2026 shows what 04/03/2026 means."""
    texts = set(texts)
    numeric = [found for text in texts if (found := NUMERIC.search(text))]
    orders = {
        (day, month)
        for day, month in (DAY_FIRST, MONTH_FIRST)
        if all(int(n[month]) < 13 for n in numeric)
    }
    times = {text: _readings(text, orders) for text in texts}
    return {text: found.pop() for text, found in times.items() if len(found) == 1}


def _readings(text: str, orders: set[tuple[int, int]]) -> set[datetime]:
    if ":" in text:
        with suppress(ValueError):
            return {datetime.fromisoformat(text)}
    text = unicodedata.normalize("NFKC", text).lower()
    text = text if ":" in text else LOOSE_CLOCK.sub(r"\1:\2", text)
    if len(text) > 100 or not re.search(r"\d:\d\d", text):
        return set()
    spellings = [text]
    if found := NUMERIC.search(text):
        if found[2] == "." and DAY_FIRST in orders:
            orders = {DAY_FIRST}
        spellings = [NUMERIC.sub(rf"20\4-\{month}-\{day}", text) for day, month in orders]
    times = (_parse(one, language) for one in spellings for language in _languages(_shape(one)))
    return set(filter(None, times))


def _shape(text: str) -> str:
    """A time with the same words, so that a class's times need few searches for the language."""
    return re.sub(r"\d+", lambda number: "2026" if len(number[0]) == 4 else "11", text)


@cache
def _languages(shape: str) -> list[str]:
    """All that fit: "listopada" is October in Croatian, and November in Polish."""
    return ["en"] if _parse(shape, "en") else [n for n in LANGUAGES.split() if _parse(shape, n)]


def _parse(text: str, language: str) -> datetime | None:
    # Japanese calls noon "0:15 PM", which the library takes for midnight. It knows 1:15 PM.
    text, zero = re.subn(r"(?<![\d:])00?(?=:\d\d)", "1", text, count=1)
    with suppress(ValueError, OverflowError):
        time: datetime | None = _parser(language, text[:4].isdigit()).get_date_data(text).date_obj
        # The library would guess at a zone's abbreviation, and at another calendar's year.
        if time and not time.tzinfo and 1970 < time.year < 2100 and str(time.year) in text:
            return time - timedelta(hours=zero)
    return None


@cache
def _parser(language: str, year_first: bool) -> Any:
    from dateparser.date import DateDataParser

    order = {"DATE_ORDER": "YMD"} if year_first else {}
    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], **order}
    return DateDataParser([language], settings=settings)
