"""The card explorer."""

import ast
import inspect
import random
from typing import Any

import ipywidgets as ui

from cardkit import pictures
from cardkit.code.objects import fields
from cardkit.pictures.reading import attempt, face
from cardkit.widgets import sources, stand_ins
from cardkit.widgets.panel import Panel, code, refusal


def card_explorer(card: Any = None) -> None:
    """Type a rank and a suit, and see the card or the error. Takes any lab's Card."""
    CardExplorer(card).show()


class CardExplorer(Panel):
    def __init__(self, card: Any) -> None:
        classes, source = sources.choose("lab1_cards", sources.RECORDING, Card=card)
        super().__init__("Card explorer", source)
        self.make = classes[0] if classes else stand_ins.card
        first = attempt(lambda: next(iter(inspect.signature(self.make).parameters)), "")
        self.suit_first = "suit" in first  # lab 2's card
        self.ranks = range(1, 14) if self.suit_first else range(2, 15)
        self.suits = ["heart", "club", "spade", "diamond"] if self.suit_first else [0, 1, 2, 3]
        self.rank = self.field(ui.Text("12", description="rank"), 140, self.build)
        self.suit = self.field(ui.Text(repr(self.suits[2]), description="suit"), 170, self.build)
        bad_rank, bad_suit = self.ranks.stop, "cup" if self.suit_first else -1
        inputs = [self.suit, self.rank] if self.suit_first else [self.rank, self.suit]
        self.row(
            *inputs,
            self.button("Any card", self.pick, main=True),
            self.button(f"Try rank {bad_rank}", lambda: self.enter(bad_rank, self.suits[0])),
            self.button(f"Try suit {bad_suit}", lambda: self.enter(self.ranks[0], bad_suit)),
        )

    def reset(self) -> None:
        self.build()

    def pick(self) -> None:
        self.enter(random.choice(self.ranks), random.choice(self.suits))

    def enter(self, rank: object, suit: object) -> None:
        self.rank.value, self.suit.value = repr(rank), repr(suit)
        self.build()

    def build(self) -> None:
        self.card, self.facts, self.caption = None, [], ""
        texts = [self.rank.value.strip(), self.suit.value.strip()]
        if not all(texts):
            self.caption = "Type a rank and a suit."
            return
        values = [_value(text) for text in (texts[::-1] if self.suit_first else texts)]
        call = f"Card({values[0]!r}, {values[1]!r})"
        try:
            self.card = self.make(*values)
        except ValueError as error:
            self.facts = [refusal(call, error)]
            self.caption = "The constructor raised an error, so no object was made."
            return
        self.facts = [code(f"card = {call}")]
        if not face(self.card):
            self.caption = "An object was made, but no deck has such a card. Is a check missing?"
        for name, value in fields(self.card).items():
            self.facts.append(f"instance variable {code(name)} holds {code(repr(value))}")
        shown = str(self.card)
        self.facts.append(f"{code('str(card)')} is {code(repr(shown))}, {len(shown)} characters")

    def picture(self) -> str:
        drawn = pictures.card("no card" if self.card is None else self.card, 150)
        facts = "".join(f'<div style="margin:8px 0">{fact}</div>' for fact in self.facts)
        return (
            '<div style="display:flex;align-items:center;gap:28px;font-size:19px">'
            f"<div>{drawn}</div><div>{facts}</div></div>"
        )


def _value(text: str) -> object:
    """What was typed, as a Python literal if it is one, and otherwise as text."""
    return attempt(lambda: ast.literal_eval(text), text)
