"""Put chosen cards on top, for a demonstration that must go a certain way."""

from collections.abc import Sequence
from typing import Any

from cardkit.pictures.guard import Problem
from cardkit.pictures.reading import face


def empty(deck: Any) -> list[Any]:
    """Every card of any lab's deck, taken out through its own method."""
    take = deck.deal_card if hasattr(deck, "deal_card") else deck.next
    return [take() for _ in range(len(deck))]


def stack(cards: Sequence[Any], ranks: Sequence[str | None]) -> list[Any]:
    """The same cards, starting with these ranks, such as "10" or "K". None stands for any card."""
    rest = [(getattr(face(card), "rank", None), card) for card in cards]
    chosen = {}
    for place, rank in sorted(enumerate(ranks), key=lambda pair: pair[1] is None):
        found = next((i for i, (has, _) in enumerate(rest) if rank in (None, has)), None)
        if found is None:
            raise Problem(f"The deck has too few cards of rank {rank} to stack it that way.")
        chosen[place] = rest.pop(found)[1]
    return [chosen[place] for place in range(len(ranks))] + [card for _, card in rest]
