"""The Trump table: play_game runs once while we watch, and is then replayed round by round."""

import json
import random
from collections.abc import Sequence
from typing import Any

from cardkit.pictures.art import RANKS
from cardkit.pictures.felt import YELLOW, badge, felt, outlined, spread
from cardkit.pictures.guard import Problem, guarded
from cardkit.pictures.reading import face
from cardkit.pictures.rows import fan, text
from cardkit.widgets import sources
from cardkit.widgets.panel import Panel
from cardkit.widgets.stacking import empty, stack

MAX_PLAYERS = 6
MOST_ROUNDS = 52
ALL_BUST = [10, 10, 9, 9, 7, 6, 8, 7, 13, 12, 11, 10]  # the one stacked deck that is recorded


def trump_table(
    deck: Any = None,
    player: Any = None,
    play_game: Any = None,
    players: int = 4,
    ranks: Sequence[int] | None = None,
) -> None:
    """Watch lab 2's game round by round. `ranks` stacks the top of the first game's deck."""
    TrumpTable(deck, player, play_game, players, ranks).show()


def watch(classes: Sequence[Any], players: int, ranks: Sequence[int]) -> dict[str, Any]:
    """Play one game. Each round is a list of (seat, card taken, points then)."""
    make_deck, make_player, play_game = classes
    rounds: list[list[tuple[int, str, int]]] = []
    winners: list[int] = []

    class Watched(make_player):  # type: ignore[valid-type, misc]
        def take(self, card: Any) -> None:
            super().take(card)
            seat = seats[id(self)]
            if not rounds or seat <= rounds[-1][-1][0]:
                rounds.append([])
            rounds[-1].append((seat, str(face(card) or card), self.points()))
            if len(rounds) > MOST_ROUNDS:
                raise Problem(f"The game was stopped after {MOST_ROUNDS} rounds.")

    Watched.__name__ = make_player.__name__
    deck = make_deck()
    deck.shuffle()
    if ranks:
        for card in stack(empty(deck), [RANKS[rank - 2] for rank in ranks]):
            deck.return_card(card)
    people = [Watched() for _ in range(players)]
    seats = {id(person): seat for seat, person in enumerate(people)}

    def play() -> None:
        result = play_game(list(people), deck)
        if not isinstance(result, list) or not all(id(winner) in seats for winner in result):
            raise Problem(f"play_game should return a list of players, but returned {result!r}.")
        winners.extend(seats[id(winner)] for winner in result)

    problem = guarded(play, seconds=1)
    return {"rounds": rounds, "winners": winners, "problem": problem}


class TrumpTable(Panel):
    def __init__(
        self, deck: Any, player: Any, play_game: Any, players: int, ranks: Sequence[int] | None
    ) -> None:
        if players not in range(1, MAX_PLAYERS + 1):
            raise ValueError(f"players must be from 1 to {MAX_PLAYERS}, not {players!r}.")
        self.players, self.ranks = players, list(ranks or [])
        if not all(rank in range(1, 14) for rank in self.ranks):
            raise ValueError("ranks must be whole numbers from 1 to 13.")
        self.classes, source = sources.choose(
            "lab2_trump", sources.RECORDING, CardDeck=deck, Player=player, play_game=play_game
        )
        super().__init__("The Trump table", source)
        self.game: dict[str, Any] = {}
        self.shown = 0
        self.row(
            self.button("Next round", lambda: self.go_to(self.shown + 1), main=True),
            self.button("Play to the end", self.finish),
            self.button("New game", lambda: self.new_game([])),
        )

    def reset(self) -> None:
        if not self.game:
            self.new_game(self.ranks)
        self.go_to(0)

    def new_game(self, ranks: list[int]) -> None:
        self.game = {}
        if self.classes:
            self.game = watch(self.classes, self.players, ranks)
        elif games := sources.recorded("trump").get(json.dumps([self.players, ranks])):
            self.game = random.choice(games)
        else:
            raise Problem("That deck was not recorded. Give your CardDeck, Player and play_game.")
        self.go_to(0)

    def preview(self) -> None:
        self.do(self.finish)

    def finish(self) -> None:
        self.go_to(len(self.game["rounds"]))

    def go_to(self, number: int) -> None:
        self.shown = number
        self.caption = "Nobody holds a card yet."
        if number:
            takers = ", ".join(str(seat + 1) for seat, _, _ in self.game["rounds"][number - 1])
            self.caption = f"Players who took a card: {takers}."
        if self._is_over():
            if self.game["problem"]:
                raise Problem(self.game["problem"])
            names = " and ".join(f"player {seat + 1}" for seat in self.game["winners"])
            self.caption += f" <b>The game is over: {names or 'nobody'} won.</b>"

    def _is_over(self) -> bool:
        return not self.game or self.shown == len(self.game["rounds"])

    def picture(self) -> str:
        self.enable(dict.fromkeys(("Next round", "Play to the end"), not self._is_over()))
        if not self.game:
            return ""
        takes = [take for one in self.game["rounds"][: self.shown] for take in one]
        seats = []
        for seat in range(self.players):
            own = [take for take in takes if take[0] == seat]
            won = self._is_over() and seat in self.game["winners"]
            cards = fan([card for _, card, _ in own], 84, 0.36)
            points = (
                f'<div style="font-size:26px"><b>{text(own[-1][2] if own else 0)}</b> points</div>'
            )
            name = f"Player {seat + 1}"
            title = badge(f"★ {name} wins", YELLOW, "#111") if won else badge(name)
            seats.append(
                outlined(f'<div style="min-width:160px">{cards}{points}{title}</div>', won)
            )
        title = f"Round {self.shown}" if self.shown else "Before the first round"
        names = getattr(self.classes[-1], "__globals__", {}) if self.classes else {}
        low, high = names.get("MIN_WINNING_POINTS", 18), names.get("MAX_WINNING_POINTS", 21)
        rule = f"{text(low)} to {text(high)} points wins"
        rule += " · an ace is 1, a jack 11, a queen 12, a king 13"
        top = f'<div style="font-size:22px"><b>{title}</b></div>'
        top += f'<div style="margin-bottom:8px">{rule}</div>'
        return felt(top + spread(seats, gap=4))
