"""For lab 2's checks: classes that nobody has used yet, stacked decks, and readable failures.

Nothing here plays the game, or looks inside a student's objects.
"""

import io
import itertools
import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from functools import wraps
from types import FunctionType
from typing import Any

from cardkit import pictures
from cardkit.checking.probe import Probe, lines_of, wording_hint
from cardkit.checking.restart import restart

# The winning totals, which the tests follow. LOW is at least 10, and HIGH is 2 to 9 more.
# Replace the numbers in the text of 1_design_and_card and all through 4_game too.
LOW = 18
HIGH = 21

_SUITS = ("heart", "club", "spade", "diamond")
_PEOPLE = ("ann", "bob", "cy", "di", "ed")
# Calls and returns, not seconds: the same verdict on any machine. A test's game needs far fewer.
_MOST_STEPS = 200_000


def new_deck(t: Probe) -> None:
    """Start with a new `deck`, and a list `batch` of the cards that it should hold."""
    restart(t, "CardDeck")
    try:
        t.names["CardDeck"].initialize()
        has_batch = bool(list(t.names["CardDeck"].initial_card_deck))
    except Exception:
        has_batch = False  # other checks blame that; the deck's own methods may still be right
    restart(t, "CardDeck")
    if has_batch:
        t.run("CardDeck.initialize()\nbatch = list(CardDeck.initial_card_deck)")
    else:
        t.run("deck = CardDeck()\nbatch = [deck.next() for _ in range(52)]")
    t.run("deck = CardDeck()")


def written(t: Probe, first: str, *others: str) -> list[str]:
    """These calls of `CardDeck`, less the later ones whose method is missing: that costs once."""
    deck_class = t.names["CardDeck"]
    return [first, *(call for call in others if hasattr(deck_class, re.split(r"\W", call)[1]))]


def accept_printed_points(t: Probe) -> None:
    """Restart `Player`, for a check on something else than whether `points` returns its total."""
    restart(t, "Player")
    points = getattr(t.names["Player"], "points", None)
    if not isinstance(points, FunctionType):
        return

    @wraps(points)
    def returned_or_printed(*arguments: Any) -> Any:
        with redirect_stdout(io.StringIO()) as screen:
            total = points(*arguments)
        numbers = re.findall(r"\d+", screen.getvalue())
        if total is None and len(numbers) == 1:
            return int(numbers[0])
        print(screen.getvalue(), end="")
        return total

    t.names["Player"].points = returned_or_printed


def names(cards: Iterable[Any]) -> list[str]:
    """Name each card, as in "heart 5", whatever its `str` does."""
    return [_name(card) for card in cards]


def _name(card: Any) -> str:
    try:
        return f"{card.suit} {card.rank}"
    except AttributeError:
        return repr(card)


def same_cards(
    t: Probe,
    code: str,
    wanted: str | list[str],
    *,
    any_order: bool = False,
    same_objects: bool = False,
    hint: str = "",
) -> None:
    """Require that the code gives the wanted cards: more code, or a list of their names."""
    cards = t.run(code)
    for card in cards:
        if not hasattr(card, "rank"):
            t.fail(got=f"{t.shown(card)} in place of a card", wanted="Card objects", hint=hint)
    originals = eval(wanted, t.names) if isinstance(wanted, str) else []
    got, expected = names(cards), names(originals) if isinstance(wanted, str) else wanted
    missing, extra = Counter(expected) - Counter(got), Counter(got) - Counter(expected)
    if got != expected and not any_order:
        same = len(list(itertools.takewhile(bool, map(str.__eq__, got, expected))))
        t.fail(got=_from(got, same), wanted=_from(expected, same), hint=hint)
    if missing or extra:
        faults = [(missing, "missing"), (extra, "too many")]
        lines = [f"{label}: {', '.join(pile.elements())}" for pile, label in faults if pile]
        t.fail(got="\n".join(lines), wanted=f"the cards of {wanted}, in any order", hint=hint)
    if same_objects and Counter(map(id, cards)) != Counter(map(id, originals)):
        t.fail(
            got="other Card objects that look the same", wanted=f"the same objects as in {wanted}"
        )


def _from(cards: list[str], place: int) -> str:
    """Describe a row of cards from the place of the first difference on."""
    rest = ", ".join(cards[place : place + 5]) + (", ..." if len(cards) > place + 5 else "")
    if len(cards) <= 5:
        return ", ".join(cards) or "no cards"
    return f"{len(cards)} cards" + (f"; from card {place + 1} on: {rest}" if rest else "")


def refuses(t: Probe, code: str, phrase: str, value: Any) -> None:
    """Require a ValueError with the phrase and the value, which may stand in quotes."""
    error = t.raises(code, ValueError, phrase)
    message, wanted = str(error), f"{phrase}: {value}"
    t.require(
        re.search(rf"{phrase}: ['\"]?{re.escape(str(value))}", message),
        got=f"the message {t.shown(message)}",
        wanted=f"a message that contains {t.shown(wanted)}",
        hint=wording_hint(error, wanted),
    )


def returned_by(player: Any, deck: Any) -> list[Any]:
    """Run `player.return_all(deck)`, and list the cards that `return_card` is given meanwhile."""
    returned, original = [], type(deck).return_card

    def watched(self: Any, *args: Any, **kwargs: Any) -> Any:
        returned.extend([*args, *kwargs.values()][:1])
        return original(self, *args, **kwargs)

    type(deck).return_card = watched
    try:
        player.return_all(deck)
    finally:
        type(deck).return_card = original
    return returned


def shows_total(t: Probe, code: str, points: int) -> None:
    """Require that the code prints the total."""
    printed = t.talk(code).printed
    nearly = re.search(rf"(?<!\d){points}\s*points", printed, re.IGNORECASE)
    t.require(
        re.search(rf"(?<!\d){points} points!", printed),
        got=printed.strip() or "nothing printed",
        wanted=f"a printed line that contains '{points} points!'",
        hint="The total is right. After it come one space, 'points' and a '!'." if nearly else "",
    )


def shows_cards(t: Probe, code: str, cards: str) -> None:
    """Require that the code prints each card once, on a line of its own, below the total."""
    printed = t.talk(code).printed
    lines = lines_of(printed)
    wanted = [line for card in t.names[cards] for line in lines_of(str(card))]
    total = next((place for place, line in enumerate(lines) if "points!" in line), 0)
    below = [line for line in lines[total:] if line in wanted]
    t.require(
        sorted(below) == sorted(wanted) and not set(lines[:total]) & set(wanted),
        got=printed.strip("\n") or "nothing printed",
        wanted="\n".join(["(the line with the total)", *wanted]),
    )


def stacked(deck_class: Any, card_class: Any, ranks: Sequence[int]) -> Any:
    """Return a deck that holds just cards of these ranks, top first."""
    deck = deck_class()
    for _ in range(len(deck)):
        deck.next()
    for suit, rank in zip(itertools.cycle(_SUITS), ranks):
        deck.return_card(card_class(suit, rank))
    return deck


def holding(player_class: Any, card_class: Any, ranks: Sequence[int]) -> Any:
    """Return a player who has taken cards of these ranks."""
    player = player_class()
    for suit, rank in zip(itertools.cycle(reversed(_SUITS)), ranks):
        player.take(card_class(suit, rank))
    return player


def worth(points: int) -> list[int]:
    """Return a few ranks that add up to these points."""
    return [10, *worth(points - 10)] if points > 13 else [points] * bool(points)


def all_too_high() -> list[int]:
    """Return the top of a deck with which each of four players jumps over the winning totals."""
    left, hands = sorted([*range(1, 12)] * 4, reverse=True), []
    for total in (LOW - 1, LOW - 2, LOW - 1, LOW - 2):
        choices = itertools.combinations(left, (LOW + 7) // 9)
        hands.append(next(hand for hand in choices if sum(hand) == total))
        for rank in hands[-1]:
            left.remove(rank)
    return [*itertools.chain(*zip(*hands, strict=True)), 12, 13, 13, 12]


def play(t: Probe, deck: list[int], **hands: int | list[int]) -> str:
    """Start a case: seat the named players, with these points or ranks, at a stacked deck.

    Play one game into `winners`, and return what it printed.
    """
    t.fresh()
    restart(t, "play_game")
    for name, hand in hands.items():
        ranks = worth(hand) if isinstance(hand, int) else hand
        player = f"cardkit.labs.trump.holding(Player, Card, {ranks})" if ranks else "Player()"
        t.run(f"{name} = {player}")
    t.run(f"deck = cardkit.labs.trump.stacked(CardDeck, Card, {deck})  # top first")
    t.picture(lambda: _table(t, hands))
    return finish(t, f"winners = play_game([{', '.join(hands)}], deck)")


def _table(t: Probe, players: Iterable[str]) -> str:
    return "".join(pictures.draw(t.names[name], f"{name}, at the end") for name in players)


class _Endless(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


def finish(t: Probe, code: str) -> str:
    """Run a game and return what it printed. An endless one fails within milliseconds."""
    steps, before = itertools.count(), sys.getprofile()

    def count(*_: Any) -> None:
        if next(steps) > _MOST_STEPS:
            raise _Endless

    sys.setprofile(count)
    try:
        return t.talk(code).printed
    except _Endless:  # the line that it happened to be on is seldom the one at fault
        t.fail(got="a game that did not end, so we stopped it", wanted="a game that ends")
    finally:
        sys.setprofile(before)


def winners_are(t: Probe, *wanted: str, as_list: bool = False) -> None:
    """Require that `winners` holds just the named players. With `as_list`, listed in order."""
    winners, text = t.names["winners"], f"[{', '.join(wanted)}]"
    if not isinstance(winners, list if as_list else (list, tuple, set)):
        t.fail(
            got="None" if winners is None else f"a {type(winners).__name__}",
            wanted=f"the list {text}",
        )
    known = {id(t.names[name]): name for name in _PEOPLE if name in t.names}
    got = [known.get(id(winner)) or repr(winner) for winner in winners]
    right = got == list(wanted) if as_list else sorted(got) == sorted(wanted)
    t.require(right, got=f"the winners [{', '.join(got)}]", wanted=f"the winners {text}")
