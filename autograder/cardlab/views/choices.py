"""A student's several hand-ins as rows of a table, for the terminal and the report."""

from collections.abc import Iterator

from cardlab.model import Choice, Standing
from cardlab.text import count, points

HEADERS = ("Student", "Hand-in", "Total", "Counts", "Note")


def rows(choice: Choice) -> Iterator[tuple[str, ...]]:
    for number, option in enumerate(choice.options, 1):
        when = f"{option.handed_in:%Y-%m-%d %H:%M}" if option.handed_in else "no time"
        counts = "as you chose" if choice.decided else "yes"
        total, note = _total(option.standing)
        is_now = option.standing is choice.now
        yield option.sender, f"{number}: {when}", total, counts if is_now else "", note


def _total(now: Standing | None) -> tuple[str, str]:
    if now is None:
        return "–", "Not graded yet; `cardlab grade` does that."
    notes = [now.lateness]
    if now.waiting:
        notes.append(f"{count(now.waiting, 'answer')} to mark.")
    if now.attention:
        notes.append(f"Needs attention: {now.attention[0]}")
    total = points(now.total) + ("" if now.final else " so far")
    return "–" if now.attention and not now.total else total, " ".join(filter(None, notes))
