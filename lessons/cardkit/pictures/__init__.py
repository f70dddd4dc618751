"""Pictures of cards, hands, decks and tables, drawn from the student's own objects."""

from cardkit.pictures.anything import draw, show
from cardkit.pictures.felt import table
from cardkit.pictures.rows import BACK, back, card, row

__all__ = ["BACK", "back", "card", "draw", "row", "show", "table"]
