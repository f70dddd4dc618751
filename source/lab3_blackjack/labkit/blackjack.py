"""Stacked decks, and replays of Blackjack rounds and sittings on a student's own classes.

Nothing here plays the game: it sets the table, passes on choices, and reads the screen.
"""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from cardkit import mode, pictures
from cardkit.checking.failures import CheckFailed
from cardkit.checking.probe import Probe, lines_of
from cardkit.pictures.art import RANKS

_RANKS = dict(enumerate(RANKS, 2))
_SUITS = dict(enumerate("♣♢♡♠"))
_NUMBERS = {_RANKS[rank] + _SUITS[suit]: (rank, suit) for suit in _SUITS for rank in _RANKS}
_NAMES = ("Ann", "Bo", "Cy", "Di", "Ed")
_COLOR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_SCREEN_LINES = 30
_AFTER = {"split": ("8♣ 3♢ | 8♠ K♠", [10, 10]), "double": ("8♣ 8♠ 3♢", [20])}  # cards and bets

Seat = tuple[Any, Any]  # a name and a balance


def cards(card_class: Any, names: str) -> list[Any]:
    """Make the cards that a text such as "10♢ A♠" names."""
    for name in names.split():
        if name not in _NUMBERS:
            raise ValueError(f"{name!r} is not a card: write a rank and then one of ♣♢♡♠, as in A♠")
    return [card_class(*_NUMBERS[name]) for name in names.split()]


def text(some_cards: Iterable[Any]) -> str:
    """Name the cards, by their rank and suit, as in "10♢ A♠"."""
    return " ".join(_name(card) for card in some_cards)


def held(person: Any) -> str:
    """Name the cards of a dealer or a player, with a bar between two hands."""
    hands = person.hands if hasattr(person, "hands") else [person.hand]
    return " | ".join(text(one.cards) for one in hands)


def _name(card: Any) -> str:
    try:
        return _RANKS[card.rank] + _SUITS[card.suit]
    except (AttributeError, KeyError, TypeError):
        return " ".join(repr(card).split())


class Stack:
    """A make_deck: each call gives a new deck with the named cards on top, then all the rest."""

    def __init__(self, deck_class: Any, card_class: Any, top: str) -> None:
        named = top.split()
        if len(set(named)) != len(named):
            raise ValueError(f"a deck has each card only once, but this names one twice: {top}")
        rest = [name for name in _NUMBERS if name not in named]
        self._cards = cards(card_class, " ".join(named + rest))
        self._deck_class = deck_class
        self.made = 0

    def __call__(self) -> Any:
        self.made += 1
        return self._deck_class(list(self._cards))


def wait_for_card_game(names: dict[str, Any]) -> None:
    """Let the skeleton of Blackjack run before its superclass is written. No game can be made."""

    class CardGame:
        def __new__(cls, *args: Any, **kwargs: Any) -> CardGame:
            raise NameError("CardGame is not written yet: see 6_games.ipynb", name="CardGame")

    if mode.current not in (mode.CARDLAB, mode.NBGRADER):
        names.setdefault("CardGame", CardGame)


def suggested(t: Probe, class_name: str, *methods: str) -> None:
    """The name by which this lab's notebooks know `t.suggested`."""
    t.suggested(class_name, *methods)


def hand(t: Probe, names: str, bet: int | None = None, of: str = "") -> None:
    """Start a case with these cards in `hand`, or in the hand of the `dealer` that `of` makes."""
    if bet is None and not of and _needs_argument(t.run("Hand")):
        bet = 0  # another check is about the default
    t.fresh()
    t.run(f"dealer = {of}" if of else f"hand = Hand({'' if bet is None else bet})")
    target = "dealer.hand" if of else "hand"
    if names:
        t.run(f'for card in cardkit.labs.blackjack.cards(Card, "{names}"): {target}.add_card(card)')
    t.picture(lambda: pictures.row(names))


def _needs_argument(kind: Any) -> bool:
    parameters = inspect.signature(kind).parameters.values()
    return any(p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD for p in parameters)


def table(
    t: Probe, top: str, money: Sequence[int] = (100,), dealer_money: int | None = None
) -> None:
    """Start a case with a `game` on a stacked deck. The players are `ann`, `bo`, `cy`, `di`."""
    _stack(t, top)
    names = _NAMES[: len(money)]
    for name, amount in zip(names, money, strict=True):
        t.run(f'{name.lower()} = BlackjackPlayer("{name}", {amount})')
    dealer = "" if dealer_money is None else f'BlackjackDealer("Flo", {dealer_money}), '
    make(t, f"game = Blackjack([{', '.join(names).lower()}], {dealer}make_deck=stack)")


def make(t: Probe, code: str) -> None:
    """Make a game for a round. That needs no Messages, so a broken one gets an empty stand-in."""
    notebook = getattr(getattr(t.names.get("Blackjack"), "play", None), "__globals__", {})
    stand_in = notebook.setdefault("Messages", _NoMessages) is _NoMessages
    try:
        t.run(code)
    finally:
        if stand_in:
            del notebook["Messages"]


class _NoMessages:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass


def play(
    t: Probe,
    top: str,
    choices: str = "",
    bets: Sequence[int] = (10,),
    money: Sequence[int] | None = None,
    dealer_money: int | None = None,
) -> None:
    """Set a table with one player for each bet, start a round, and make the choices."""
    table(t, top, money or [100] * len(bets), dealer_money)
    t.run(f"game.start_round({list(bets)})")
    choose(t, choices)


def can(t: Probe, choices: str) -> bool:
    """Say whether any split or double among the choices gives the right cards and bets.

    If not, a test of another rule leaves that case out, so that the fault costs only its own tests.
    A fault of an earlier class must not spare a case, so it takes a sound deal to say no.
    """
    for choice in sorted(_AFTER.keys() & choices.lower().split()):
        play(t, "8♣ 9♣ 10♢ 8♠ 9♠ 7♡ 3♢ K♠", bets=[10, 10])
        hand = "held(ann), ann.hands[0].value(), ann.hands[0].is_pair(), ann.money"
        if t.run(hand) != ("8♣ 8♠", 16, True, 100):
            return True
        try:
            choose(t, choice)
            t.equal("held(ann), [hand.bet for hand in ann.hands]", _AFTER[choice])
        except CheckFailed:
            return False
    return True


def choose(t: Probe, choices: str) -> None:
    """Make each of the choices, such as "hit stand", in the `game`."""
    for choice in choices.split():
        holding = _holding(t.names["game"])
        try:
            t.run(f'game.act("{choice}")' + (f"  # on {holding}" if holding else ""))
        except CheckFailed:
            if holding is None:
                t.fail(got="it is nobody's turn", wanted=f"a hand that can still {choice}")
            raise


def _holding(game: Any) -> str | None:
    """Name the current hand's cards: None if there is no such hand, "" if we cannot tell."""
    try:
        return None if game.current_hand is None else text(game.current_hand.cards)
    except Exception:  # whatever is broken here, another check is about it
        return ""


def _stack(t: Probe, top: str) -> None:
    t.fresh()
    t.names.pop("game", None)  # so that an earlier case's table is never drawn
    t.run("from cardkit.labs.blackjack import Stack, held")
    t.run(f'stack = Stack(CardDeck, Card, "{top}")')
    t.picture(lambda: _draw(t.names.get("game"), top))


def _draw(game: Any, top: str) -> str:
    deck = pictures.row(top, label="The stacked deck, top first")
    return deck + ("" if game is None else pictures.table(game, reveal=True))


def sitting(
    t: Probe, top: str, answers: Sequence[str], arguments: str = "", until: int | None = None
) -> Sitting:
    """Play a sitting on a stacked deck. It must ask one question for each answer, and then end.

    Or it must only get as far as the question `until`: what goes wrong later has its own tests.
    """
    _stack(t, top)
    t.run(f"game = Blackjack({arguments}make_deck=stack)")
    seats: list[tuple[list[Seat], Seat]] = []
    hands: list[str] = []
    talk: Any = None

    def answer(so_far: Any) -> str:
        nonlocal talk
        talk = so_far
        sys.stderr = sys.stdout  # a player sees both on one screen; t.talk puts them back
        seats.append(_seats(t.names["game"]))
        hands.append(_first_hand(t.names["game"]))
        if len(seats) > len(answers):
            raise EOFError("EOF when reading a line")
        return answers[len(seats) - 1]

    def is_far_enough() -> bool:
        return until is not None and len(seats) > until

    try:
        talk = t.talk("game.play()", answers=answer, eof=True)
    except CheckFailed:
        if not is_far_enough():
            raise
    if not talk.eof:  # if it is, the failure has the screen already
        lines = _lines(talk.screen)
        cut = ["..."] if len(lines) > _SCREEN_LINES else []
        t.note("the screen", "\n".join(cut + lines[-_SCREEN_LINES:]))
    if not t.names["stack"].made and _has_dealt(t.names["game"]):
        t.fail(
            got="cards were dealt, but make_deck was never called",
            wanted="a round on our stacked deck",
            hint="Take each deck from new_deck(), and keep make_deck when the sitting starts.",
        )
    if len(seats) > len(answers) and not is_far_enough():
        t.fail(got="another question after our last answer", wanted="the sitting to end there")
    if len(seats) < len(answers) and not is_far_enough():
        t.fail(
            got=f"the sitting ended after {len(seats)} of our {len(answers)} answers",
            wanted=f"another question, to be answered with {answers[len(seats)]!r}",
        )
    screens = [_COLOR_CODE.sub("", part) for part in [*talk.before, talk.after]]
    return Sitting(t, list(answers), screens, seats, hands)


def _seats(game: Any) -> tuple[list[Seat], Seat]:
    """Note who sits where. A game may have nobody, or nothing, there before the first bet."""

    def seat(person: Any) -> Seat:
        return getattr(person, "name", None), getattr(person, "money", None)

    players = getattr(game, "players", None) or []
    return [seat(player) for player in players], seat(getattr(game, "dealer", None))


def _first_hand(game: Any) -> str:
    try:
        return f"{held(game.players[0])}, with a bet of {game.players[0].hands[0].bet:g}"
    except Exception:  # as before the first deal
        return "no hand"


def _has_dealt(game: Any) -> bool:
    try:
        return bool(game.dealer.hand.cards)
    except AttributeError:
        return False


def _lines(screen: str) -> list[str]:
    return lines_of(_COLOR_CODE.sub("", screen))


def has_card(screen: str, name: str) -> bool:
    """Say whether the card is in the text. The end of a word, as in BLACKJACK♠, is no card."""
    return re.search(rf"(?<![^\W_]){name}", screen) is not None


def has_amount(screen: str, amount: int) -> bool:
    """Say whether the amount is in the text as a number of its own, as 2490 or as $2,490.00."""
    digits = f"{amount:,}".replace(",", r"[,._'\s]?")
    return re.search(rf"(?<!\d){digits}(?!\d)", screen) is not None


@dataclass(frozen=True)
class Sitting:
    """What a sitting showed. Questions count from 0, like the answers.

    `since` means after that answer was typed, and `until` up to that question, with its prompt.
    """

    t: Probe
    answers: list[str]
    screens: list[str]  # what led up to each question, and last what followed the last answer
    seats: list[tuple[list[Seat], Seat]]  # the players and the dealer at each question
    hands: Sequence[str] = ()  # what the first player held at each question

    def shows_cards(self, names: str, since: int, until: int | None = None, hint: str = "") -> None:
        """Fail unless each of the cards was shown."""
        for name in names.split():
            if not has_card(self._screen(since, until), name):
                self.t.fail(
                    got=f"no {name} {self._when(since, until)}", wanted=f"to see {names}", hint=hint
                )

    def hides_card(self, name: str, since: int, until: int, hint: str = "") -> None:
        """Fail if the card was shown."""
        if has_card(self._screen(since, until), name):
            self.t.fail(
                got=f"{name} was shown {self._when(since, until)}",
                wanted="the hidden card to stay hidden",
                hint=hint,
            )

    def shows_amounts(
        self, amounts: list[int], since: int, until: int | None = None, hint: str = ""
    ) -> None:
        """Fail unless each of the balances was shown."""
        for amount in amounts:
            if not has_amount(self._screen(since, until), amount):
                self.t.fail(
                    got=f"no balance of {amount} {self._when(since, until)}",
                    wanted=f"to see {', '.join(map(str, amounts))}",
                    hint=hint,
                )

    def explains(self, *bad: int) -> None:
        """Fail if one of these answers was met by the bare question, with nothing new said."""
        for index in bad:
            first = index
            while first - 1 in bad:
                first -= 1
            asked, again = _lines(self.screens[first]), _lines(self.screens[index + 1])
            if not again or asked[-len(again) :] == again:
                self.t.fail(
                    got=f"no message after {self._answer(index)}",
                    wanted="a message that says what is wrong, and then the question again",
                )

    def seated(self, question: int, players: list[Seat], dealer: Seat) -> None:
        """Fail unless these people sat there at that question. None is the computer's money."""
        got, wanted = _describe(*self.seats[question]), _describe(players, dealer)
        got_players, got_dealer = self.seats[question]
        same_dealer = got_dealer[1] is None if dealer[1] is None else got_dealer == dealer
        if got_players != players or not same_dealer:
            self.t.fail(got=f"before {self._answer(question)}: {got}", wanted=wanted)

    def holds(self, question: int, names: str, bet: int) -> None:
        """Fail unless the first player had these cards and this bet at that question."""
        got, wanted = self.hands[question], f"{names}, with a bet of {bet}"
        self.t.require(got == wanted, f"before {self._answer(question)}: {got}", wanted)

    def _screen(self, since: int, until: int | None) -> str:
        return "\n".join(self.screens[since + 1 : None if until is None else until + 1])

    def _when(self, since: int, until: int | None) -> str:
        end = "the end" if until is None else self._answer(until)
        return f"between {self._answer(since)} and {end}"

    def _answer(self, index: int) -> str:
        return f"answer {index + 1} ({self.answers[index]!r})"


def _describe(players: list[Seat], dealer: Seat) -> str:
    playing = ", ".join(f"{name!r} with {money!r}" for name, money in players) or "nobody"
    dealing = "the computer" if dealer[1] is None else f"{dealer[0]!r} with {dealer[1]!r}"
    return f"{playing} playing, and {dealing} dealing"
