"""Cards and rows of cards as HTML.

Cards are images with inline styles, which is what survives in a notebook that is not yet trusted.
"""

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from html import escape
from typing import Any

from cardkit.pictures import art
from cardkit.pictures.guard import guarded
from cardkit.pictures.reading import Face, attempt, cards_in, face

BACK = object()  # stands for a face-down card
WIDTH = 84
PER_LINE = 13
FONT = "font-family:system-ui,sans-serif;line-height:1.35"


def card(thing: object, width: int = WIDTH, style: str = "") -> str:
    """One card. Anything that is not a card is shown as text in a dashed outline."""
    style = f"display:inline-block;vertical-align:top;margin:2px;width:{width}px;{style}"
    found = None if thing is BACK else face(thing)
    if found is None and thing is not BACK:
        return (
            f'<span title="not a card" style="{style};min-height:{width * 1.4:.0f}px;'
            "box-sizing:border-box;border:2px dashed #888;border-radius:7px;padding:4px;"
            f'font-size:12px;white-space:normal;overflow-wrap:anywhere">{text(thing, 60)}</span>'
        )
    name = found.name if found else "a face-down card"
    return f'<img alt="{name}" title="{name}" style="{style}" src="{card_address(found)}">'


def back(width: int = WIDTH) -> str:
    """A face-down card."""
    return card(BACK, width)


def fan(cards: list[Any], width: int = WIDTH, showing: float = 0.42) -> str:
    """Overlapping cards. `showing` is the fraction of each card's width that stays visible."""
    margin = f"{-width * (1 - showing) - 2:.0f}px"
    overlap = f"margin-left:{margin}"
    if len(cards) > PER_LINE:  # in a narrow window, close up
        fitted = f"(100% - {width + 6}px) / {len(cards) - 1} - {width + 2}px"
        overlap += f";margin-left:min({margin}, {fitted})"
    images = "".join(card(one, width, overlap if i else "") for i, one in enumerate(cards))
    return f'<div style="white-space:nowrap;min-height:{width * 1.4 + 4:.0f}px">{images}</div>'


def row(cards: object, label: str = "", note: str = "", width: int | None = None) -> str:
    """Cards side by side, 13 to a line, under a label and a note."""
    items = cards_in(cards) or []
    width = width or (WIDTH if len(items) <= 8 else 58)
    shrink = f"max-width:calc({100 / min(PER_LINE, len(items) or 1):.2f}% - 5px)"
    lines = [items[start : start + PER_LINE] for start in range(0, len(items), PER_LINE)]
    body = "".join(f"<div>{''.join(card(c, width, shrink) for c in line)}</div>" for line in lines)
    body = body or '<div style="margin:2px;font-style:italic">no cards</div>'
    return f'<div style="{FONT};margin:4px 0">{heading(label, note)}{body}</div>'


def safely(draw: Callable[[], str]) -> str:
    """A picture, or the reason why the student's code did not let it be drawn."""
    drawn: list[str] = []
    problem = guarded(lambda: drawn.append(draw()))
    return f"<pre>{escape(problem)}</pre>" if problem else drawn[0]


def heading(label: object, note: object = "") -> str:
    if not (label or note):
        return ""
    title = f'<b style="margin-right:10px">{text(label)}</b> ' if label else ""
    return f'<div style="font-size:17px;margin:2px">{title}{text(note)}</div>'


def text(value: object, most: int = 300) -> str:
    """Any value as text that is safe in a page."""
    words = attempt(lambda: str(value), f"a {type(value).__name__}")
    return escape(words if len(words) <= most else words[: most - 1] + "…")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@cache
def card_address(found: Face | None) -> str:
    drawing = art.front(*found) if found else art.back()
    return "data:image/svg+xml;base64," + b64encode(drawing.encode()).decode()
