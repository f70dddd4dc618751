"""The deal stepper. Whose turn it is comes from a recording of the solution's deal."""

from collections import deque
from typing import Any

import ipywidgets as ui

from cardkit.code.objects import fields
from cardkit.pictures.felt import YELLOW, felt, outlined, spread
from cardkit.pictures.guard import Problem
from cardkit.pictures.reading import cards_in, face
from cardkit.pictures.rows import count, fan, text
from cardkit.widgets import sources, stand_ins
from cardkit.widgets.panel import Panel
from cardkit.widgets.stacking import empty, stack

MAX_PLAYERS = 10
USUAL_SIZE = 5  # of a hand; ten players leave no room for more
PUBLISHED_PLAYERS = 6
PUBLISHED_ORDER = (
    "4 7 5 3 J J K 6 K 9 3 2 8 Q A 7 J 6 10 9 4 10 J 9 5 5 "
    "K 2 5 6 3 K 8 Q 4 A 6 7 9 Q 8 10 2 Q 8 4 A 3 7 2 A 10"
)


def deal_stepper(
    deck: Any = None, hand: Any = None, players: int = 4, published: bool = False
) -> None:
    """Deal one card at a time from lab 1's Deck into its Hands."""
    DealStepper(deck, hand, players, published).show()


class DealStepper(Panel):
    fold = "The picture after the deal"

    def __init__(self, deck: Any, hand: Any, players: int, published: bool) -> None:
        if players not in range(1, MAX_PLAYERS + 1):
            raise ValueError(f"players must be from 1 to {MAX_PLAYERS}, not {players!r}.")
        classes, source = sources.choose("lab1_cards", sources.STAND_IN, Deck=deck, Hand=hand)
        super().__init__("Deal stepper", source)
        classes = classes or [stand_ins.Pile, stand_ins.Holder]
        self.make_deck, self.make_hand = classes
        self.published = published
        self.deck: Any = None
        players = PUBLISHED_PLAYERS if published else players
        choices = ui.Dropdown(
            options=range(1, MAX_PLAYERS + 1), value=players, description="Players"
        )
        self.players = self.field(choices, 128, lambda: self.restart(published=False))
        self.row(
            self.button("Deal a card", lambda: self.deal(1), main=True),
            self.button("Deal a round", lambda: self.deal(len(self.hands))),
            self.button("Deal all", lambda: self.deal(len(self.turns))),
            self.button("New deal", lambda: self.restart(published=False)),
            self.button("Published deal", lambda: self.restart(published=True)),
            self.players,
        )

    def restart(self, published: bool) -> None:
        if published:
            self.players.value = PUBLISHED_PLAYERS
        self.published = published
        self.reset()

    def reset(self) -> None:
        self.turns: list[int] = []
        self.hands: list[Any] = []
        self.deck = self.make_deck()
        self.deck.shuffle()
        if self.published:
            self.deck = _published(self.make_deck)
        self.hands = [self.make_hand() for _ in range(self.players.value)]
        one_round = sources.recorded("lab1")["turns"][str(len(self.hands))][: len(self.hands)]
        size: Any = getattr(self.make_hand, "SIZE", None)
        self.turns = one_round * (size if size in range(1, USUAL_SIZE) else USUAL_SIZE)
        start = "The published six-player deal" if self.published else "A shuffled deck"
        self.caption = f"{start}. Which cards will player 1 get?"

    def preview(self) -> None:
        self.do(lambda: self.deal(len(self.turns)))

    def deal(self, number: int) -> None:
        for seat in self.turns[:number]:
            card = self.deck.deal_card()
            self.hands[seat].add_card(card)
            del self.turns[0]
            found = face(card)
            self.caption = f"Player {seat + 1} got {f'the {found.name}' if found else text(card)}."
        if not self.turns:
            self.caption += f" The deal is over, and {len(cards_in(self.deck) or [])} cards remain."

    def picture(self) -> str:
        self.enable(dict.fromkeys(("Deal a card", "Deal a round", "Deal all"), self.turns))
        left = cards_in(self.deck) or []
        seats = []
        for seat, hand in enumerate(self.hands):
            is_next = self.turns[:1] == [seat]
            name = f"Player {seat + 1}"
            title = f'<b style="color:{YELLOW}">{name} is next</b>' if is_next else name
            seats.append(outlined(_seat(hand, title, beside=len(self.hands) <= 6), is_next))
        top = f"<div><b>The deck</b>: {count(len(left), 'card')}, the top one on the left</div>"
        rule = '<div style="border-top:1px solid #6fb08f;margin:3px 0"></div>'
        return felt(top + fan(left[:26], 52, 0.56) + rule + spread(seats, gap=2))


def _seat(hand: Any, title: str, beside: bool) -> str:
    """A hand, with its title beside it or under it."""
    cards = f'<div style="width:140px;text-align:left">{fan(cards_in(hand) or [], 52, 0.4)}</div>'
    if not beside:
        return cards + title
    title = f'<div style="width:80px">{title}</div>'
    return f'<div style="display:flex;align-items:center;gap:10px">{title}{cards}</div>'


def _published(make_deck: Any) -> Any:
    """A deck of the given class in the published order, whichever end of its list is the top."""
    shuffled = make_deck()
    shuffled.shuffle()
    cards = stack(empty(shuffled), PUBLISHED_ORDER.split())
    if make_deck is stand_ins.Pile:
        return stand_ins.Pile(" ".join(cards))
    sample, deck = make_deck(), make_deck()
    top_is_first = _inside(sample)[0] is sample.deal_card()
    inside = _inside(deck)
    inside.clear()
    inside.extend(cards if top_is_first else reversed(cards))
    return deck


def _inside(deck: object) -> list[Any] | deque[Any]:
    for value in fields(deck).values():
        if isinstance(value, list | deque) and value:
            return value
    raise Problem("To stack the deck, its one instance variable must be a list of cards.")
