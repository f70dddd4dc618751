"""For lab 1's checks: look at the list inside a deck or a hand, whatever its name."""

import copy
import textwrap
from collections import Counter, deque
from collections.abc import Sequence
from typing import Any

from cardkit.checking.failures import CheckFailed
from cardkit.checking.probe import Probe
from cardkit.code.objects import fields

# The tests follow this number, from 2 to 5. State it in step 1 of 3_hand and in its solution too,
# and in the example run of 4_deal_hands.
HAND_SIZE = 5

Pair = tuple[int, int]  # a rank and a suit
REFUSALS = (ValueError, LookupError)  # raised on purpose, so there is no slip to look for
LISTS = (list, deque)


def new(t: Probe, name: str, class_name: str) -> None:
    """Run `name = Class()` and give the object a copy of its list.

    If the class shares one list by mistake, only the check for that mistake fails: the other
    checks do not use up each other's cards.
    """
    t.run(f"{name} = {class_name}()")
    for field, items in _lists(t.names[name]).items():
        object.__setattr__(t.names[name], field, copy.copy(items))


def outcome(t: Probe, code: str) -> tuple[Any, BaseException | None]:
    """Run code whose failure is another check's business. Return its value and its error."""
    try:
        return t.run(code, lets_out=REFUSALS), None
    except REFUSALS as error:
        return None, error
    except CheckFailed as failed:
        if not failed.failure.started:
            raise
        return None, failed.__context__


def shuffles(t: Probe, name: str) -> bool:
    """Shuffle a deck, and say whether that worked well enough to go on with it."""
    return outcome(t, f"{name}.shuffle()")[1] is None and any(_lists(t.names[name]).values())


def held(t: Probe, name: str) -> list[Any]:
    """Return the objects in the list, in the list's order."""
    return list(_the_list(t, name))


def cards(t: Probe, name: str) -> list[Pair]:
    """Return the rank and the suit of each card in the list."""
    items, card_class = held(t, name), t.names.get("Card", ())
    for item in items:
        if not isinstance(item, card_class):
            t.fail(
                got=f"a list that holds {t.shown(item)}",
                wanted="a list of Card objects",
                hint="Put the Card objects themselves in the list, not text or numbers.",
            )
    return [(_number(card.rank), _number(card.suit)) for card in items]


def one_list(t: Probe, name: str) -> None:
    """Require exactly one instance variable, a list or a deque."""
    own = t.fields(name)
    found = ", ".join(f"{field} ({type(value).__name__})" for field, value in own.items())
    t.require(
        len(own) == 1 and all(isinstance(value, LISTS) for value in own.values()),
        got=f"the instance variables {found}" if own else "no instance variable",
        wanted="exactly one instance variable, a list",
        hint="Keep only the list in self, and make it in __init__. len() gives you the count, "
        "and anything else does not belong in self.",
    )


def not_shared(t: Probe, first: str, second: str) -> None:
    """Require that two objects do not use the very same list."""
    t.require(
        _the_list(t, first) is not _the_list(t, second),
        got=f"{first} and {second} share one list",
        wanted="a separate list for each",
        hint="Make a new list, or a copy, inside the constructor. A class variable or a default "
        "argument is made only once, and assignment never copies.",
    )


def same_cards(t: Probe, got: Sequence[Pair], wanted: Sequence[Pair]) -> None:
    """Require the same cards, in any order."""
    if sorted(got) == sorted(wanted):
        return
    missing, extra = Counter(wanted) - Counter(got), Counter(got) - Counter(wanted)
    parts = [f"{len(got)} cards"]
    for label, pile in (("missing", missing), ("too many", extra)):
        if pile:
            parts.append(f"{label}: {listed(list(pile.elements()))}")
    t.fail(got="\n".join(parts), wanted=f"{len(wanted)} cards, with none missing and none too many")


def is_sorted(pairs: Sequence[Pair]) -> bool:
    """Say whether cards are in a new deck's order. The top may be at either end of the list."""
    places = [(suit, rank) for rank, suit in pairs]
    return sorted(places) in (places, places[::-1])


def listed(pairs: Sequence[Pair]) -> str:
    """Name cards for a message."""
    ranks = dict(enumerate("JQKA", start=11))
    suits = dict(enumerate("♣♢♡♠"))
    names = [f"{ranks.get(rank, rank)}{suits.get(suit, '?')}" for rank, suit in pairs]
    return textwrap.fill(" ".join(names), 60) or "no cards"


def _number(value: Any) -> int:
    return int(value() if callable(value) else value)  # a forgotten @property is Card's fault


def _lists(thing: Any) -> dict[str, Any]:
    """The lists in an object's variables, or failing that in its class's."""
    shared = [name for name in vars(type(thing)) if not name.isupper()]
    for names in (list(fields(thing)), shared):
        values = {name: getattr(thing, name, None) for name in names}
        if found := {name: value for name, value in values.items() if isinstance(value, LISTS)}:
            return found
    return {}


def _the_list(t: Probe, name: str) -> Any:
    found = list(_lists(t.names[name]).values())
    if not found:
        t.fail(got=f"the instance variables {t.fields(name)}", wanted="a list of cards")
    if len(found) == 1:
        return found[0]
    # Of several lists (say suits, ranks and cards), the one that has or may get cards.
    card_class = t.names.get("Card", ())
    return max(found, key=lambda items: (all(isinstance(i, card_class) for i in items), len(items)))
