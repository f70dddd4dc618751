"""A deck to shuffle and deal."""

from typing import Any

from cardkit.pictures.felt import spread
from cardkit.pictures.reading import cards_in, face
from cardkit.pictures.rows import PER_LINE, fan, heading, text
from cardkit.widgets import sources, stand_ins
from cardkit.widgets.panel import Panel, code, refusal


def deck_explorer(deck: Any = None) -> None:
    """Shuffle and deal with buttons. Takes lab 1's Deck, or lab 2's or lab 3's CardDeck."""
    DeckExplorer(deck).show()


class DeckExplorer(Panel):
    def __init__(self, deck: Any) -> None:
        classes, source = sources.choose("lab1_cards", sources.STAND_IN, Deck=deck)
        super().__init__("Deck explorer", source)
        self.make = classes[0] if classes else stand_ins.Pile
        self.method = "next" if hasattr(self.make, "next") else "deal_card"
        self.deck: Any = None
        self.row(
            self.button("Shuffle", self.shuffle, main=True),
            self.button("Deal a card", lambda: self.deal(1)),
            self.button("Deal 13", lambda: self.deal(13)),
            self.button("New deck", self.reset),
        )

    def reset(self) -> None:
        self.dealt: list[Any] = []
        self.deck = self.make()
        self.caption = "A new deck. Which card will be dealt first?"

    def shuffle(self) -> None:
        self.deck.shuffle()
        self.caption = f"{code('deck.shuffle()')} ran on the cards that are still in the deck."

    def deal(self, number: int) -> None:
        call = f"deck.{self.method}()"
        for _ in range(number):
            try:
                card = getattr(self.deck, self.method)()
            except IndexError as error:
                if cards_in(self.deck):
                    raise
                self.caption = refusal(call, error)
                return
            self.dealt.append(card)
            found = face(card)
            self.caption = f"{code(call)} returned {f'the {found.name}' if found else text(card)}."

    def picture(self) -> str:
        self.enable(dict.fromkeys(("Shuffle", "Deal a card", "Deal 13"), self.deck is not None))
        size = f"len(deck) is {len(self.deck)}; " if hasattr(self.deck, "__len__") else ""
        latest = self.dealt[-26:]
        note = f"{len(self.dealt)}, the newest on the right" if latest else "none yet"
        cards = cards_in(self.deck) or []
        lines = [cards[start : start + PER_LINE] for start in range(0, len(cards), PER_LINE)]
        fans = spread([fan(line, 56, 0.5) for line in lines], gap=20, justify="start")
        return (
            heading("In the deck", size + "the top card is first")
            + f'<div style="min-height:170px">{fans or "no cards"}</div>'
            + heading("Dealt", note)
            + fan(latest, 56, 0.5)
        )
