"""Choose the picture that suits a thing."""

from IPython.display import display

from cardkit.pictures import rows
from cardkit.pictures.felt import table
from cardkit.pictures.guard import guarded
from cardkit.pictures.reading import cards_in, face, is_deck


def show(*things: object, **labelled: object) -> None:
    """Draw cards, hands, decks, lists of them or a Blackjack game. Keywords label their rows."""
    bundle = {}

    def describe() -> None:
        in_a_row = len(things) > 1 and all(map(face, things))
        pairs = [("", thing) for thing in ([things] if in_a_row else things)] + [*labelled.items()]
        bundle["text/html"] = "".join(_draw(thing, label) for label, thing in pairs)
        bundle["text/plain"] = "\n".join(f"{k} {_words(thing)}".strip() for k, thing in pairs)

    problem = guarded(describe)
    display({"text/plain": problem} if problem else bundle, raw=True)


def draw(thing: object, label: str = "") -> str:
    """What `show` displays for one thing, as HTML."""
    return rows.safely(lambda: _draw(thing, label))


def _draw(thing: object, label: str) -> str:
    if thing is rows.BACK or face(thing):
        return rows.row([thing], label)
    if _is_game(thing):
        return rows.heading(label) + table(thing)
    cards = cards_in(thing)
    if cards is None:
        return rows.heading(label, _no_cards(thing))
    if cards and all(not face(item) and cards_in(item) is not None for item in cards):
        parts = [rows.row(item, f"{type(item).__name__} {n}") for n, item in enumerate(cards, 1)]
        return rows.heading(label) + "".join(parts)
    note = f"{rows.count(len(cards), 'card')}, top first" if is_deck(thing) and cards else ""
    return rows.row(cards, label, note)


def _is_game(thing: object) -> bool:
    return hasattr(type(thing), "start_round") or type(thing).__name__ == "Blackjack"


def _no_cards(thing: object) -> str:
    if isinstance(thing, type):
        return f"{thing.__name__} is a class. Make an object of it, and show that."
    if thing is None:
        return "This is None, not a card. Is a return statement missing?"
    return f"No cards to draw in this {type(thing).__name__} yet."


def _words(thing: object) -> str:
    if _is_game(thing):
        return "A Blackjack table"
    cards = [thing] if face(thing) else cards_in(thing)
    if cards is None:
        return _no_cards(thing)
    groups = [[item] if face(item) else cards_in(item) or [item] for item in cards]
    between = " " if all(len(group) == 1 for group in groups) else "\n"
    return between.join(" ".join(str(face(card) or "?") for card in group) for group in groups)
