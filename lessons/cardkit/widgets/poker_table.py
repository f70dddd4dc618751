"""A showdown: three hands, the one that `max` picks, and why it wins."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from cardkit.pictures import rows
from cardkit.pictures.felt import YELLOW, badge, felt, outlined, spread
from cardkit.pictures.guard import Problem
from cardkit.pictures.reading import Face
from cardkit.widgets.panel import Panel, code
from cardkit.widgets.poker_pack import EXACT_COUNTS, Pack, category, in_words, number

PLAYERS = ("Ann", "Bo", "Cy")
LEVELS = list(EXACT_COUNTS)
MOST_DEALS = 20_000  # in search of one kind of game; right classes need about 50
CARD_WIDTH = 84
GROUPS = {1: "the {}", 2: "the pair of {}s", 3: "the three {}s", 4: "the four {}s"}


def showdown(card: Any, suit: Any, hand: Any) -> None:
    """Deal poker hands with lab 4's Card, Suit and PokerHand, and show why one wins."""
    Showdown(Pack(card, suit, hand)).show()


class Seat(NamedTuple):
    name: str
    faces: list[Face]
    hand: Any
    category: str

    @property
    def level(self) -> int:
        return LEVELS.index(self.category)


class Reason(NamedTuple):
    """What decides between two hands. In a tie, nobody is ahead."""

    words: str
    ahead: Seat | None = None
    cards: tuple[Face, ...] = ()


def reason(one: Seat, other: Seat) -> Reason:
    """Explain by crossing out what both hands have. The categories are the student's own."""
    if one.level != other.level:
        weak, strong = sorted([one, other], key=lambda seat: seat.level)
        words = f"{in_words(strong.category)} beats {in_words(weak.category)}"
        return Reason(f"The category decides: {words}.", strong)
    same = f"{one.name} and {other.name} have the same category, {in_words(one.category)}"
    mine, theirs = _groups(one), _groups(other)
    if "STRAIGHT" in one.category:  # only the highest card matters
        mine, theirs = {max(mine)}, {max(theirs)}
    if not (mine - theirs and theirs - mine):
        return Reason(f"{same}, and the same ranks. Suits never count, so it is a tie.")
    sides = [(max(mine - theirs), one), (max(theirs - mine), other)]
    sides.sort(key=lambda side: side[0], reverse=True)
    names, cards = [], []
    for (size, rank), seat in sides:
        group = [face for face in seat.faces if number(face) == rank]
        names.append(GROUPS[size].format(group[0].name.split()[0]))
        cards += group
    shared = any(group > sides[0][0] for group in mine & theirs)
    start = "The cards that count first are equal. Then" if shared else "So the ranks decide:"
    ace = " In A-2-3-4-5 the ace is low." if _ace_is_low(one) or _ace_is_low(other) else ""
    words = f"{same}. {start} {names[0]} against {names[1]}.{ace}"
    return Reason(words, sides[0][1], tuple(cards))


def _ace_is_low(seat: Seat) -> bool:
    return "STRAIGHT" in seat.category and {face.rank for face in seat.faces} >= {"A", "2"}


def _groups(seat: Seat) -> set[tuple[int, int]]:
    """How many cards there are of each rank, as (how many, rank), without an ace that is low."""
    low = _ace_is_low(seat)
    sizes = Counter(number(face) for face in seat.faces if not (low and face.rank == "A"))
    return {(size, rank) for rank, size in sizes.items()}


class Showdown(Panel):
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.seats: list[Seat] = []
        self.shown = False
        super().__init__("Showdown", pack.source)
        self.row(
            self.button("Show the winner", self.reveal, main=True),
            self.button("Deal", self.reset),
            self.button("Deal a close game", lambda: self.deal(_is_close)),
            self.button("Deal a rare hand", lambda: self.deal(_is_rare)),
        )

    def reset(self) -> None:
        self.deal(lambda levels: True)

    def preview(self) -> None:
        self.do(self.reveal)

    def reveal(self) -> None:
        self.shown = True

    def deal(self, wanted: Callable[[list[int]], bool]) -> None:
        """Deal until the categories, weakest first, are as wanted."""
        self.shown = False
        for _ in range(MOST_DEALS):
            piles = self.pack.deal(len(PLAYERS))
            hands = [self.pack.hand(faces) for faces in piles]
            self.seats = list(map(Seat, PLAYERS, piles, hands, map(category, hands)))
            if wanted(sorted(seat.level for seat in self.seats)):
                return
        raise Problem(f"There was no such game in {MOST_DEALS:,} deals. Check your category.")

    def picture(self) -> str:
        self.enable({"Show the winner": self.seats and not self.shown})
        self.caption = "Who wins, and why? Decide first. Then press <b>Show the winner</b>."
        best, lit = self._judge() if self.shown else ([], ())
        return felt(spread([self._seat(seat, seat in best, lit) for seat in self.seats], gap=6))

    def _judge(self) -> tuple[list[Seat], tuple[Face, ...]]:
        """The winners by the student's comparisons, and the cards that decide."""
        top = max(seat.hand for seat in self.seats)
        winner = next(seat for seat in self.seats if seat.hand is top)
        first, second = (seat for seat in self.seats if seat is not winner)
        rival = reason(first, second).ahead or first
        why = reason(winner, rival)
        self.caption = f"{code('max(hands)')} picks <b>{winner.name}</b>. {why.words}"
        if why.ahead is rival:
            self.caption += f" <b>✗ So {rival.name} should win. Check your comparisons.</b>"
        return [seat for seat in self.seats if seat is winner or seat.hand == top], why.cards

    def _seat(self, seat: Seat, wins: bool, lit: tuple[Face, ...]) -> str:
        cards = ""
        for place, face in enumerate(sorted(seat.faces, key=number, reverse=True)):
            style = f"margin-left:{-CARD_WIDTH * 0.61:.0f}px;" if place else ""
            if face in lit:
                style += f"border-radius:8px;box-shadow:0 0 0 4px {YELLOW}"
            else:
                style += "margin-top:20px"
            cards += rows.card(face, CARD_WIDTH, style)
        facts = badge(in_words(seat.category) if self.shown else "?", "#fff", "#111")
        facts += badge("★ wins", YELLOW, "#111") if wins else ""
        return outlined(
            f'<div style="font-size:22px;margin-bottom:4px"><b>{seat.name}</b></div>'
            f'<div style="white-space:nowrap">{cards}</div>'
            f'<div style="font-size:19px;margin-top:4px">{facts}</div>',
            wins,
        )


def _is_close(levels: list[int]) -> bool:
    return levels[-1] == levels[-2] > 0


def _is_rare(levels: list[int]) -> bool:
    return levels[-1] >= LEVELS.index("STRAIGHT")
