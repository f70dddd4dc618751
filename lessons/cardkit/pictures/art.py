"""The artwork: one playing card as an SVG document, 100 by 140."""

RED, BLACK, GOLD, BLUE, SKIN = "#c8102e", "#16181d", "#f0b429", "#1f4e9c", "#fbe3c8"

# Each suit's outline, about 20 across, centred on the origin.
_SHAPES = {
    "hearts": "M0 10C-3 5-10 1-10-4.5-10-11-2-12 0-5 2-12 10-11 10-4.5 10 1 3 5 0 10Z",
    "diamonds": "M0-11Q4-5 8.5 0 4 5 0 11-4 5-8.5 0-4-5 0-11Z",
    "spades": "M0-11C3-6 10-3 10 2.5 10 7.5 3.5 8.5 1 4.5Q1.3 9 4 11H-4Q-1.3 9-1 "
    "4.5C-3.5 8.5-10 7.5-10 2.5-10-3-3-6 0-11Z",
    "clubs": "M3-2A4.9 4.9 0 1 1 1 4Q1.3 9 4 11H-4Q-1.3 9-1 4A4.9 4.9 0 1 1-3-2 4.9 4.9 0 1 1 3-2Z",
}
SUITS = ("clubs", "diamonds", "hearts", "spades")
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")

# For each rank: the heights of the pips in the two outer columns, and in the middle one.
_PIPS = {
    "2": ((), (27, 113)),
    "3": ((), (27, 70, 113)),
    "4": ((27, 113), ()),
    "5": ((27, 113), (70,)),
    "6": ((27, 70, 113), ()),
    "7": ((27, 70, 113), (48.5,)),
    "8": ((27, 70, 113), (48.5, 91.5)),
    "9": ((27, 56, 84, 113), (70,)),
    "10": ((27, 56, 84, 113), (41.5, 98.5)),
}

_FACE = (
    f'<ellipse cx="50" cy="42" rx="8.5" ry="10" fill="{SKIN}"/>'
    '<path d="M46.5 40v1.5m7-1.5v1.5" stroke-width="1.8" stroke-linecap="round"/>'
)
_HEADS = {
    "J": f'<path d="M39 33h22l2 16H37z" fill="{GOLD}"/>{_FACE}'
    '<path d="M47 47q3 2 6 0" fill="none"/>'
    f'<path d="M53 29q3-11 14-10-2 9-14 10" fill="{BLUE}"/>'
    f'<path d="M37 35q-1-10 13-10t13 10q-13-3-26 0" fill="{RED}"/>',
    "Q": f'<path d="M40 32h20q3 14 7 24H33q4-10 7-24" fill="#8a4b20"/>{_FACE}'
    f'<path d="M47 47q3 3 6 0z" fill="{RED}" stroke="{RED}"/>'
    f'<path d="M41 34l-3-10q5 5 7 3l5-7 5 7q2 2 7-3l-3 10z" fill="{GOLD}"/>'
    f'<circle cx="50" cy="30" r="1.8" fill="{RED}"/>',
    "K": f'<path d="M39 33h22l3 17H36z" fill="#e4e7ec"/>{_FACE}'
    '<path d="M41.5 44q4 3 8.5 1 4.5 2 8.5-1 0 11-8.5 16-8.5-5-8.5-16m6 5h5" '
    'fill="#e4e7ec"/>'
    f'<path d="M39 35l-3-15 8 7 6-9 6 9 8-7-3 15z" fill="{GOLD}"/>'
    f'<path d="M40 32h20" stroke="{RED}" stroke-width="2"/>',
}
_TURNED = 'transform="rotate(180 50 70)"'


def front(rank: str, suit: str) -> str:
    """A face-up card; `rank` is one of RANKS and `suit` one of SUITS."""
    colour = RED if suit in ("diamonds", "hearts") else BLACK
    squeeze = ' textLength="25" lengthAdjust="spacingAndGlyphs"' if rank == "10" else ""
    corner = (
        '<g id="i"><text x="15.5" y="28" text-anchor="middle" font-size="28" font-weight="700" '
        f'font-family="Arial,Helvetica,sans-serif"{squeeze}>{rank}</text>{_pip(14, 41, 0.75)}</g>'
        f'<use href="#i" {_TURNED}/>'
    )
    if rank == "A":
        middle = _pip(50, 70, 2.4)
    elif rank in _HEADS:
        middle = _court(rank, colour)
    else:
        outer, inner = _PIPS[rank]
        size = 1.35 if not outer else 1.15 - 0.065 * (len(inner) + len(outer))
        places = [(x, y) for y in outer for x in (38, 62)] + [(50, y) for y in inner]
        middle = "".join(_pip(x, y, size, upside_down=y > 70) for x, y in places)
    shape = f'<defs><path id="s" d="{_SHAPES[suit]}"/></defs>'
    return _card(f'{shape}<g fill="{colour}">{middle}{corner}</g>')


def back() -> str:
    """A face-down card."""
    return _card(
        '<pattern id="p" width="10" height="10" patternUnits="userSpaceOnUse">'
        f'<path d="M0 0h10v10H0z" fill="{BLUE}"/>'
        '<path d="M5 0l5 5-5 5-5-5z" fill="none" stroke="#9dbcf0" stroke-width=".8"/></pattern>'
        '<rect x="7" y="7" width="86" height="126" rx="4" fill="url(#p)"/>'
        f'<circle cx="50" cy="70" r="21" fill="{BLUE}" stroke="#fff" stroke-width="2.5"/>'
        f'<path d="M50 55l4 11 11 4-11 4-4 11-4-11-11-4 11-4z" fill="{GOLD}"/>'
    )


def _court(rank: str, colour: str) -> str:
    robe, trim = (RED, BLUE) if colour == RED else (BLUE, RED)
    return (
        '<rect x="29" y="14" width="42" height="112" rx="3" fill="#fff8e6" stroke="#c9b27c"/>'
        f'<g id="h" stroke="{BLACK}" stroke-width=".8" stroke-linejoin="round">'
        f'<path d="M29.5 70.5V61q3-8 14-10h13q11 2 14 10v9.5" fill="{robe}"/>'
        f'<path d="M39 52l7 18h8l7-18-5-1H44z" fill="{GOLD}"/>'
        f'<path d="M44 51l6 17 6-17z" fill="{trim}"/>{_HEADS[rank]}</g><use href="#h" {_TURNED}/>'
    )


def _pip(x: float, y: float, size: float, upside_down: bool = False) -> str:
    height = -size if upside_down else size
    return f'<use href="#s" transform="matrix({size} 0 0 {height} {x} {y})"/>'


def _card(body: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 140" width="100" height="140">'
        '<rect x=".75" y=".75" width="98.5" height="138.5" rx="8" fill="#fff" stroke="#7d8590" '
        f'stroke-width="1.5"/>{body}</svg>'
    )
