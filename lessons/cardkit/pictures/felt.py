"""The Blackjack table: read from a game into plain records, then drawn."""

from typing import Any, NamedTuple

from cardkit.pictures.reading import cards_in, read
from cardkit.pictures.rows import BACK, FONT, fan, safely, text

YELLOW = "#ffd866"


class Held(NamedTuple):
    """One hand as it lies on the table."""

    cards: list[Any]
    value: object = None
    bet: object = None
    bust: bool = False
    playing: bool = False


class Seat(NamedTuple):
    name: object
    money: object
    hands: list[Held]
    remark: str = ""


def table(game: object, reveal: bool | None = None) -> str:
    """A game's table. The hidden card is face down during a turn, unless `reveal` is true."""
    return safely(lambda: draw_seats(read_seats(game, reveal)))


def read_seats(game: object, reveal: bool | None = None) -> list[Seat]:
    """The dealer's seat, then each player's."""
    turn = read(game, "current_hand")
    dealer = read(game, "dealer")
    hand = _held(read(dealer, "hand"), turn)._replace(bet=None)
    if not (turn is None if reveal is None else reveal):
        hand = Held(hand.cards[:1] + [BACK] * len(hand.cards[1:]))
    seats = [Seat(read(dealer, "name") or "Dealer", read(dealer, "money"), [hand])]
    for player in _items(read(game, "players")):
        hands = [_held(one, turn) for one in _items(read(player, "hands"))]
        seats.append(Seat(read(player, "name") or "Player", read(player, "money"), hands))
    return seats


def draw_seats(seats: list[Seat]) -> str:
    dealer, *players = seats
    width = 84 if sum(len(seat.hands) for seat in players) <= 2 else 52
    if "dealer" not in text(dealer.name).lower():
        dealer = dealer._replace(remark=f"dealer {dealer.remark}".strip())
    others = spread([_name(seat) + _hands(seat, width) for seat in players], gap=6)
    return felt(
        '<div style="display:flex;justify-content:space-evenly;align-items:center;gap:6px">'
        f'<div style="flex:none">{_name(dealer)}{_hands(dealer, width)}</div>{others}</div>'
        '<div style="font-size:15px;letter-spacing:2px;color:#bfe3cf">'
        "DEALER STANDS ON 17 · EVERY WIN PAYS 1 TO 1</div>"
    )


def felt(body: str) -> str:
    """Green cloth with a wooden rim, which looks the same in every theme."""
    return (
        f'<div style="{FONT};background-color:#0f5c3a;color:#fff;text-align:center;font-size:17px;'
        "background-image:radial-gradient(ellipse at 50% 30%,#17774c,#0b4a2f);max-width:880px;"
        'box-sizing:border-box;border:5px solid #5d3a1e;border-radius:24px;padding:5px 12px">'
        f"{body}</div>"
    )


def spread(parts: list[str], gap: int = 26, justify: str = "center") -> str:
    """Blocks side by side, wrapping where there is no room."""
    blocks = "".join(f"<div>{part}</div>" for part in parts)
    style = f"display:flex;flex-wrap:wrap;justify-content:{justify};gap:4px {gap}px"
    return f'<div style="{style}">{blocks}</div>'


def badge(words: object, background: str = "#08331f", colour: str = "#fff") -> str:
    return (
        f'<span style="display:inline-block;margin:2px;padding:1px 10px;border-radius:12px;'
        f'font-weight:600;background-color:{background};color:{colour}">{text(words)}</span>'
    )


def outlined(body: str, lit: bool) -> str:
    edge = YELLOW if lit else "transparent"
    return f'<div style="border:3px solid {edge};border-radius:14px;padding:2px 5px">{body}</div>'


def dollars(money: object) -> str:
    if isinstance(money, int):
        return f"{'−' if money < 0 else ''}${abs(money):,}"
    return f"${money}"


def _items(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else []


def _held(hand: object, turn: object) -> Held:
    cards = cards_in(hand) or []
    value = read(hand, "value") if cards else None
    playing = hand is turn and hand is not None
    return Held(cards, value, read(hand, "bet"), read(hand, "is_bust") is True, playing)


def _name(seat: Seat) -> str:
    money = "" if seat.money is None else f" · {text(dollars(seat.money))}"
    remark = f" {badge(seat.remark, '#fff', '#111')}" if seat.remark else ""
    name = f"<b>{text(seat.name, 40)}</b>"
    return f'<div style="font-size:20px;min-height:32px">{name}{money}{remark}</div>'


def _hands(seat: Seat, width: int) -> str:
    titles = ["ORIGINAL", "SPLIT"] if len(seat.hands) == 2 else [""] * len(seat.hands)
    hands = [_hand(hand, title, width) for hand, title in zip(seat.hands, titles, strict=True)]
    # A split's hands stay side by side: in a narrow window their badges wrap instead.
    row = "".join(hands) or _hand(Held([]), "", width)
    return f'<div style="display:flex;justify-content:center;gap:6px">{row}</div>'


def _hand(hand: Held, title: str, width: int) -> str:
    facts = [badge(title)] if title else []
    if hand.bust:
        facts.append(badge(f"✗ {hand.value} bust", "#a4161a"))
    elif hand.value is not None:
        facts.append(badge(hand.value, "#fff", "#111"))
    if hand.bet:
        facts.append(badge(f"bet {dollars(hand.bet)}"))
    if hand.playing:
        facts.append(badge("▲ to play", YELLOW, "#111"))
    places = (
        f'<span style="display:inline-block;vertical-align:top;margin:2px;width:{width}px;'
        f"height:{width * 1.4:.0f}px;box-sizing:border-box;border:2px dashed #6fb08f;"
        'border-radius:8px"></span>'
    ) * 2
    showing = 1.02 if len(hand.cards) <= 2 else 0.5
    cards = fan(hand.cards, width, showing) if hand.cards else f"<div>{places}</div>"
    return outlined(f'{cards}<div style="min-height:30px">{" ".join(facts)}</div>', hand.playing)
