"""Numbered rounds of Blackjack. Round n has the same deck in any classes and in the recording."""

import random
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from cardkit.pictures.guard import Problem
from cardkit.widgets import sources
from cardkit.widgets.stacking import empty

ROUNDS = 20_000
EXACT_ODDS = {
    "17": 0.1458,
    "18": 0.1381,
    "19": 0.1348,
    "20": 0.1758,
    "21": 0.0736,
    "natural": 0.0483,
    "bust": 0.2836,
}
PLENTY = 1000  # money enough for every split and double

Strategy = Callable[[int, int, list[str]], str]


def dealer_outcomes(hands: int) -> list[str]:
    """How each of so many dealer's hands ended: "17" to "21", "natural" or "bust"."""
    table, _ = choose_table()
    return [table.dealer_outcome(number) for number in _numbers(hands)]


def play_rounds(strategy: Strategy, rounds: int) -> list[int]:
    """What strategy(total, upcard, options) wins in each of so many rounds, with a bet of 1."""
    table, _ = choose_table()
    return [table.winnings(number, strategy) for number in _numbers(rounds)]


def choose_table(game: Any = None, player: Any = None, deck: Any = None) -> tuple["Table", str]:
    classes, source = sources.choose(
        "lab3_blackjack", sources.RECORDING, Blackjack=game, BlackjackPlayer=player, CardDeck=deck
    )
    return LiveTable(classes) if classes else RecordedTable(), source


class LiveTable:
    """Plays the rounds with a Blackjack, a BlackjackPlayer and a CardDeck."""

    def __init__(self, classes: Sequence[Any]) -> None:
        self.make_game, self.make_player, self.make_deck = classes
        self.sorted: list[Any] = []

    def cards(self, number: int) -> list[Any]:
        self.sorted = self.sorted or empty(self.make_deck())
        if len(self.sorted) != 52:
            raise Problem(f"A new CardDeck should hold 52 cards, not {len(self.sorted)}.")
        return [self.sorted[place] for place in _order(number)]

    def start(self, cards: list[Any]) -> Any:
        player = self.make_player("You", PLENTY)
        game = self.make_game(players=[player], make_deck=lambda: self.make_deck(cards))
        game.start_round([1])
        return game

    def dealer_outcome(self, number: int) -> str:
        # The player stands on two low cards from another deck, so the dealer has a whole one.
        first, second, *rest = self.cards(number)
        game = self.start([self.sorted[0], first, self.sorted[1], second, *rest])
        if game.options():
            game.act("stand")
            return "bust" if game.dealer.hand.is_bust() else str(game.dealer.hand.value())
        return "natural"

    def winnings(self, number: int, strategy: Strategy) -> int:
        game = self.start(self.cards(number))
        upcard = game.dealer.hand.cards[0].value()
        while options := list(game.options()):
            game.act(_ask(strategy, game.current_hand.value(), upcard, options))
        return game.players[0].money - PLENTY


class RecordedTable:
    """Looks the rounds up. A turn is [total, {choice: what follows}]; an end is the winnings."""

    def dealer_outcome(self, number: int) -> str:
        return sources.recorded("dealer", number)

    def winnings(self, number: int, strategy: Strategy) -> int:
        upcard, node = sources.recorded("rounds", number)
        while isinstance(node, list):
            total, following = node
            node = following[_ask(strategy, total, upcard, list(following))]
        return node


Table = LiveTable | RecordedTable


def _ask(strategy: Strategy, total: int, upcard: int, options: list[str]) -> str:
    choice = strategy(total, upcard, list(options))
    if choice not in options:
        name = getattr(strategy, "__name__", "strategy")
        call = f"{name}({total}, {upcard}, {options})"
        raise Problem(f"{call} returned {choice!r}, but it must return one of the options.")
    return choice


@lru_cache(maxsize=1)
def _order(number: int) -> list[int]:
    # random() is the one method that Python promises never to change. The seeds start at ROUNDS
    # because those from 0 make an untypical sample (chi-squared 14.9), which would look like a bug.
    chance = random.Random(ROUNDS + number).random
    return sorted(range(52), key=lambda _: chance())


def _numbers(how_many: int) -> range:
    if not isinstance(how_many, int) or not 0 <= how_many <= ROUNDS:
        raise ValueError(f"Ask for a whole number of rounds up to {ROUNDS:,}, not {how_many!r}.")
    return range(how_many)
