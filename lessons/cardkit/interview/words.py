"""Says what a call did, in a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardkit.interview.values import MORE

LONGEST_ANSWER = 170  # characters
_HARD_NUMBER = re.compile(r"\d\.\d{3}|\d{5}| at 0x")


@dataclass(frozen=True)
class Outcome:
    """What a call did. Where it did no such thing, the field is empty."""

    returns: str = ""
    raises: str = ""
    message: str = ""
    crashed: bool = False  # no `raise` of the student's made the error
    prints: str = ""
    changes: tuple[tuple[str, str], ...] = ()  # a name, and what it holds afterwards
    asks: int = 0  # how often it called input()


def told(outcome: Outcome, unlike: Outcome | None = None) -> str:
    """The rest of a sentence that starts with "It"; with `unlike`, only what differs."""
    parts = list(_facts(outcome))
    if unlike:
        others = list(_facts(unlike))
        parts = [part for part in parts if part not in others]
        if unlike.prints and not outcome.prints:
            parts.append("prints nothing")
        if unlike.raises and not outcome.raises:
            parts.insert(0, "raises no error")
        if unlike.returns and not (outcome.returns or outcome.raises):
            parts.append("returns `None`")
        if not outcome.raises:
            lost = (name for name, _ in unlike.changes if name not in dict(outcome.changes))
            parts += [f"leaves `{name}` untouched" for name in lost]
    return listed(parts) or ("" if unlike else "returns `None`, and changes nothing")


def _facts(outcome: Outcome) -> Iterator[str]:
    if outcome.asks:
        yield "asks " + {1: "once", 2: "twice"}.get(outcome.asks, f"{outcome.asks} times")
    if outcome.prints:
        yield "prints " + " then ".join(f"`{line}`" for line in outcome.prints.split("\n") if line)
    if outcome.raises:
        said = f" (“{outcome.message}”)" if outcome.message and not outcome.crashed else ""
        yield f"raises `{outcome.raises}`{said}"
    if outcome.returns:
        yield f"returns `{outcome.returns}`"
    for name, value in outcome.changes:
        yield f"leaves `{name}` as `{value}`"


def is_fair(answer: str, longest: int = LONGEST_ANSWER) -> bool:
    """Whether the answer is short, needs no hard arithmetic, and has nothing left out."""
    return 0 < len(answer) <= longest and MORE not in answer and not _HARD_NUMBER.search(answer)


def listed(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def lines_named(numbers: Sequence[int]) -> str:
    return f"line{'s' * (len(numbers) > 1)} {listed([str(number) for number in numbers])}"


def path(lines: Sequence[int], most: int = 30) -> str:
    return f"The lines run: {', '.join(map(str, lines[:most]))}{f', {MORE}' * (len(lines) > most)}."
