"""The classes of the bug hunts. Spoilers! Each bug's docstring is the clue shown if it escapes."""

import contextlib
from typing import Any

Tile = tuple[int, int]


class Purse:
    """Coins that can be earned and spent."""

    def __init__(self, coins: int) -> None:
        self.coins = coins

    def earn(self, amount: int) -> None:
        self._check(amount)
        self.coins += amount

    def spend(self, amount: int) -> None:
        self._check(amount)
        if amount > self.coins:
            raise ValueError("not enough coins")
        self.coins -= amount

    def _check(self, amount: int) -> None:
        if amount < 1:
            raise ValueError("an amount is at least 1")


class EarningReplaces(Purse):
    """What happens to the coins that were there before you earned?"""

    def earn(self, amount: int) -> None:
        self._check(amount)
        self.coins = amount


class KeepsTheLastCoin(Purse):
    """What is the largest amount that you may spend?"""

    def spend(self, amount: int) -> None:
        if amount == self.coins > 0:
            raise ValueError("not enough coins")
        super().spend(amount)


class LendsOneCoin(Purse):
    """What is the smallest amount that is too much?"""

    def spend(self, amount: int) -> None:
        if amount == self.coins + 1:
            self.coins -= amount
        else:
            super().spend(amount)


class SpendsBeforeRefusing(Purse):
    """Look at the coins after an error."""

    def spend(self, amount: int) -> None:
        self._check(amount)
        self.coins -= amount
        if self.coins < 0:
            raise ValueError("not enough coins")


class AcceptsZero(Purse):
    """Which is the largest amount that is too small?"""

    def _check(self, amount: int) -> None:
        if amount != 0:
            super()._check(amount)


class EarnsAnything(Purse):
    """One rule is for both methods. Did you try both?"""

    def earn(self, amount: int) -> None:
        self.coins += amount


class Train:
    """Dominoes laid end to end."""

    def __init__(self) -> None:
        self._tiles: list[Tile] = []

    def add(self, tile: Tile) -> None:
        self._tiles.append(self._turned_to_fit(tile) if self._tiles else tile)

    def tiles(self) -> list[Tile]:
        return list(self._tiles)

    def _open_end(self) -> int:
        return self._tiles[-1][1]

    def _turned_to_fit(self, tile: Tile) -> Tile:
        left, right = tile
        if self._open_end() not in tile:
            raise ValueError(f"{tile} does not fit")
        return tile if left == self._open_end() else (right, left)


class NeverTurns(Train):
    """The tile was accepted. But was it turned around?"""

    def _turned_to_fit(self, tile: Tile) -> Tile:
        super()._turned_to_fit(tile)
        return tile


class MatchesTheFirstTile(Train):
    """Try a longer train."""

    def _open_end(self) -> int:
        return self._tiles[0][1]


class RefusesBlanks(Train):
    """One of the seven numbers is not like the others."""

    def _turned_to_fit(self, tile: Tile) -> Tile:
        if not self._open_end():
            raise ValueError(f"{tile} does not fit")
        return super()._turned_to_fit(tile)


class KeepsMisfits(Train):
    """Look at the train after an error."""

    def add(self, tile: Tile) -> None:
        try:
            super().add(tile)
        except ValueError:
            self._tiles.append(tile)
            raise


class SharesItsList(Train):
    """Try two trains at the same time."""

    _shared: list[Tile] = []

    def __init__(self) -> None:
        self._tiles = SharesItsList._shared
        self._tiles.clear()  # or any two tests would catch it by accident


class LeaksItsList(Train):
    """What could a caller do with the list that it is given?"""

    def tiles(self) -> list[Tile]:
        return self._tiles


class PigTurn:
    """One turn of Pig."""

    def __init__(self, die: Any) -> None:
        self._die = die
        self._over = False
        self.points = 0

    def options(self) -> list[str]:
        if self._over:
            return []
        return ["roll", "hold"] if self.points else ["roll"]

    def act(self, choice: str) -> None:
        if choice not in self.options():
            raise ValueError(f"you cannot {choice} now")
        if choice == "hold":
            self._over = True
        else:
            self._score(self._die.roll())

    def _score(self, face: int) -> None:
        if face == 1:
            self.points = 0
            self._over = True
        else:
            self.points += face


class OneCostsNothing(PigTurn):
    """Roll a 1 when there is something to lose."""

    def _score(self, face: int) -> None:
        if face == 1:
            self._over = True
        else:
            self.points += face


class TwoEndsTheTurn(PigTurn):
    """Which is the lowest face that scores?"""

    def _score(self, face: int) -> None:
        super()._score(1 if face == 2 else face)


class GoesOnAfterOne(PigTurn):
    """The points are right after a 1. Is everything else?"""

    def _score(self, face: int) -> None:
        super()._score(face)
        self._over = False


class GoesOnAfterHold(PigTurn):
    """There is a second way for a turn to end."""

    def act(self, choice: str) -> None:
        super().act(choice)
        if choice == "hold":
            self._over = False


class IgnoresBadChoices(PigTurn):
    """Try a choice that is not allowed."""

    def act(self, choice: str) -> None:
        with contextlib.suppress(ValueError):
            super().act(choice)


# For each hunt, the right class and then its buggy subclasses.
SUSPECTS: dict[str, list[type]] = {
    right.__name__: [right, *right.__subclasses__()] for right in (Purse, Train, PigTurn)
}
