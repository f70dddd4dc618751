"""The two things that a Blackjack table can drive: somebody's classes, or a recording."""

import random
from collections.abc import Sequence
from typing import Any

from cardkit.pictures.felt import Held, Seat, read_seats
from cardkit.pictures.rows import BACK
from cardkit.widgets import sources
from cardkit.widgets.stacking import empty, stack

# The first player's two ranks, the dealer's two, and the ranks that follow.
DECKS = {
    "Shuffled": "",
    "A pair to split": "8 8 6 10 3 10 9 7",
    "Eleven to double": "6 5 5 10 9 8",
    "An ace that drops to 1": "A 6 10 8 9 4",
    "You are dealt 21": "A K 9 8",
    "The dealer has 21": "10 9 A Q",
}


class LiveGame:
    """A game of the given Blackjack, BlackjackPlayer and CardDeck."""

    def __init__(self, classes: Sequence[Any], names: Sequence[str], money: int) -> None:
        self.make_game, make_player, self.make_deck = classes
        self.ranks: list[str] = []
        self.players = [make_player(name, money) for name in names]
        self.game = self.make_game(players=list(self.players), make_deck=self._deck)

    def deal(self, bets: list[int], deck: str) -> None:
        """Start a round, with a bet for each seat. Those without money do not play."""
        staying = [(p, bet) for p, bet in zip(self.players, bets, strict=True) if p.money > 0]
        if len(staying) != len(self.game.players):
            self.game = self.make_game(players=[p for p, _ in staying], make_deck=self._deck)
        self.ranks = DECKS[deck].split()
        self.game.start_round([bet for _, bet in staying])

    def options(self) -> list[str]:
        return list(self.game.options())

    def act(self, choice: str) -> None:
        self.game.act(choice)

    def balances(self) -> list[int]:
        return [player.money for player in self.players]

    def seats(self) -> list[Seat]:
        """The dealer's seat, then one for each player, playing or not."""
        dealer, *playing = read_seats(self.game, reveal=not self.options())
        found = dict(zip(map(id, self.game.players), playing, strict=True))
        return [dealer, *(found.get(id(p), Seat(p.name, p.money, [])) for p in self.players)]

    def _deck(self) -> Any:
        deck = self.make_deck()
        deck.shuffle()
        if not self.ranks:
            return deck
        first, second, up, hidden, *rest = self.ranks
        others = [None] * (len(self.game.players) - 1)
        return self.make_deck(
            stack(empty(deck), [first, *others, up, second, *others, hidden, *rest])
        )


class RecordedGame:
    """Replays recorded games: a tree of tables with a branch for each choice, and bets of 1."""

    def __init__(self, name: str, money: int) -> None:
        self.name, self.money, self.bet = name, money, 0
        self.node: dict[str, Any] = {"dealer": [[], None], "hands": [], "next": {}}
        self.unplayed: list[int] = []

    def deal(self, bets: list[int], deck: str) -> None:
        line = list(DECKS).index(deck)
        if not line:  # the stacked decks come first, then the shuffled ones
            lines = range(len(DECKS), len(sources.recorded_lines("table")))
            self.unplayed = self.unplayed or random.sample(lines, len(lines))
            line = self.unplayed.pop()
        self.bet = bets[0]
        self._go(sources.recorded("table", line))

    def options(self) -> list[str]:
        stakes = {
            c: sum(hand[2] for hand in node["hands"]) for c, node in self.node["next"].items()
        }
        return [choice for choice, stake in stakes.items() if stake * self.bet <= self.money]

    def act(self, choice: str) -> None:
        self._go(self.node["next"][choice])

    def balances(self) -> list[int]:
        return [self.money]

    def seats(self) -> list[Seat]:
        cards, *rest = self.node["dealer"]
        dealer = Held([card or BACK for card in cards], *rest)
        hands = [Held(*hand)._replace(bet=hand[2] * self.bet) for hand in self.node["hands"]]
        return [Seat("Dealer", None, [dealer]), Seat(self.name, self.money, hands)]

    def _go(self, node: dict[str, Any]) -> None:
        self.node = node
        self.money += node["won"] * self.bet
