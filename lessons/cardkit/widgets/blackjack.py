"""A Blackjack table that is played with buttons."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import ipywidgets as ui

from cardkit.pictures.felt import dollars, draw_seats
from cardkit.pictures.guard import Problem
from cardkit.pictures.rows import text
from cardkit.widgets import sources
from cardkit.widgets.blackjack_games import DECKS, LiveGame, RecordedGame
from cardkit.widgets.panel import Panel

CHOICES = ("hit", "stand", "split", "double")
MAX_PLAYERS = 6


def blackjack_table(
    game: Any = None,
    player: Any = None,
    deck: Any = None,
    names: Sequence[str] = ("You",),
    money: int = 100,
) -> None:
    """Play lab 3's Blackjack, given as Blackjack, BlackjackPlayer and CardDeck."""
    BlackjackTable(game, player, deck, names, money).show()


class BlackjackTable(Panel):
    def __init__(self, game: Any, player: Any, deck: Any, names: Sequence[str], money: int) -> None:
        names = [names] if isinstance(names, str) else list(names)
        if not 1 <= len(names) <= MAX_PLAYERS:
            raise ValueError(f"names must list from 1 to {MAX_PLAYERS} players.")
        if not isinstance(money, int) or money < 1:
            raise ValueError(f"money must be a whole number, 1 or more, not {money!r}.")
        self.classes, source = sources.choose(
            "lab3_blackjack",
            sources.RECORDING,
            Blackjack=game,
            BlackjackPlayer=player,
            CardDeck=deck,
        )
        if not self.classes and len(names) > 1:
            names, source = names[:1], f"{source}, which has one player"
        super().__init__("Blackjack", source)
        self.names, self.money = names, money
        self.game: LiveGame | RecordedGame | None = None
        labels = ["Bet $"] if len(names) == 1 else [f"{str(name)[:12]} bets $" for name in names]
        self.bets = [
            self.field(ui.IntText(min(10, money), description=label), 90 + 9 * len(label))
            for label in labels
        ]
        self.deck = self.field(ui.Dropdown(options=list(DECKS), description="Next deck"), 320)
        deal = self.button("Deal", self.deal, main=True)
        choices = [self.button(c.title(), partial(self.act, c), main=True) for c in CHOICES]
        self.row(*self.bets, self.deck, self.button("Start again", self.reset))
        self.row(deal, *choices)

    def reset(self) -> None:
        self.before: list[int] = []
        self.game = None
        if self.classes:
            self.game = LiveGame(self.classes, self.names, self.money)
        else:
            self.game = RecordedGame(self.names[0], self.money)

    def preview(self) -> None:
        self.do(self._split_a_pair)

    def _split_a_pair(self) -> None:
        assert self.game
        self.game.deal([bet.value for bet in self.bets], "A pair to split")
        if "split" in self.game.options():
            self.game.act("split")

    def deal(self) -> None:
        assert self.game
        before = self.game.balances()
        for bet, money in zip(self.bets, before, strict=True):
            if money > 0 and not 1 <= bet.value <= money:
                raise Problem(f"You cannot bet {dollars(bet.value)}. Bet $1 to {dollars(money)}.")
        self.game.deal([bet.value for bet in self.bets], self.deck.value)
        self.before = before

    def act(self, choice: str) -> None:
        assert self.game
        self.game.act(choice)

    def picture(self) -> str:
        if self.game is None:
            self.enable(dict.fromkeys(["Deal", *map(str.title, CHOICES)], False))
            return ""
        options, balances = self.game.options(), self.game.balances()
        dealer, *seats = self.game.seats()
        can_deal = not options and max(balances) > 0
        self.enable({"Deal": can_deal} | {c.title(): c in options for c in CHOICES})
        if options:
            turn = [text(seat.name) for seat in seats if any(hand.playing for hand in seat.hands)]
            self.caption = (
                f"<b>{''.join(turn) or 'Your turn'}:</b> {text(', '.join(map(str, options)))}?"
            )
        else:
            for place, (old, new) in enumerate(zip(self.before, balances, strict=False)):
                seats[place] = seats[place]._replace(remark=_result(old, new))
            self.caption = "Place a bet and deal." if can_deal else "No money is left. Start again?"
            if self.before:
                self.caption = f"The round is over. {self.caption}"
        return draw_seats([dealer, *seats])


def _result(old: int, new: int) -> str:
    if new == old:
        return "no change" if new > 0 else "out of money"
    return f"▲ won {dollars(new - old)}" if new > old else f"▼ lost {dollars(old - new)}"
