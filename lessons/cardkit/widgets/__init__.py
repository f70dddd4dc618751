"""Live demonstrations, driven by whichever classes they are given.

Each function displays its widget. Give it all of the classes that it names, or none: it then uses
the course's solutions if a folder above the notebook has them, and otherwise a recording or a
stand-in. Lab 4's three widgets always need classes.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "card_explorer": "cards",
    "deck_explorer": "decks",
    "shuffle_bias": "bias",
    "deal_stepper": "dealing",
    "object_diagram": "objects",
    "die": "chance",
    "urn": "chance",
    "trump_table": "trump",
    "blackjack_table": "blackjack",
    "dealer_odds": "odds",
    "strategy_race": "race",
    "showdown": "poker_table",
    "category_odds": "poker_counts",
    "draw_race": "poker_race",
    "dealer_outcomes": "simulation",
    "play_rounds": "simulation",
    "EXACT_ODDS": "simulation",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"There is no widget {name!r}. Choose from: {', '.join(__all__)}.")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
