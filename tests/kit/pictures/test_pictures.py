"""Pictures are drawn from any student's classes, and leave them as they were."""

import re
import subprocess
import sys
from base64 import b64decode
from collections import deque
from dataclasses import dataclass
from enum import IntEnum
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit import pictures
from cardkit.pictures import anything, art

MARKUP = "<script>alert(1)</script>"


def seen(html):
    return re.findall(r'alt="([^"]*)"', html)


@dataclass(frozen=True, slots=True)
class Card:
    rank: object
    suit: object


class UnfinishedCard:
    def __init__(self, rank, suit):
        self.__rank, self.__suit = rank, suit

    def __str__(self):
        raise NotImplementedError


class MethodCard:
    def rank(self):
        return 11

    def suit(self):
        return 0


class TextCard:
    def __str__(self):
        return " A♠"


TWO, TEN, KING = Card(2, 0), Card(10, 1), Card(13, 2)
NAMES = ["2 of clubs", "10 of diamonds", "king of hearts"]


class Deck:
    def __init__(self):
        self._cards = [TWO, TEN, KING]

    def deal_card(self):
        return self._cards.pop(0)

    def __len__(self):
        return len(self._cards)


class TopLastDeck(Deck):
    def __init__(self):
        self._cards = deque([KING, TEN, TWO])

    def deal_card(self):
        return self._cards.pop()


class PointerDeck:
    def __init__(self):
        self._cards, self._top = (Card(5, 3), TWO, TEN, KING), 1

    def next(self):
        self._top += 1
        return self._cards[self._top - 1]

    def __len__(self):
        return len(self._cards) - self._top


class NeverRemovesDeck(Deck):
    def deal_card(self):
        return self._cards[0]


class NoDealYetDeck(Deck):
    def deal_card(self):
        pass


class NoisyDeck(Deck):
    def deal_card(self):
        print("dealing")
        return super().deal_card()


class EndlessDeck(Deck):
    def deal_card(self):
        while True:
            pass


class SharedDeck(Deck):
    _cards = [TWO, TEN, KING]

    def __init__(self):
        self.dealt = 0


class SlotsHand:
    __slots__ = ("__held", "unset")

    def __init__(self):
        self.__held = [TWO, TEN, KING]


@pytest.mark.parametrize("suit", art.SUITS)
def test_every_card_is_valid_svg_with_its_number_of_pips(suit):
    for rank in art.RANKS:
        address = re.search(r"base64,([^\"]*)", pictures.card(rank + suit[0].upper()))[1]
        drawing = ElementTree.fromstring(b64decode(address))
        pips = [use for use in drawing.iter() if use.get("href") == "#s"]
        in_the_corner = 1
        assert len(pips) - in_the_corner == (int(rank) if rank.isdigit() else rank == "A")
        assert "".join(drawing.itertext()) == rank


@pytest.mark.parametrize(
    ("card", "name"),
    [
        (Card(14, 3), "ace of spades"),
        (Card(1, "heart"), "ace of hearts"),
        (Card(13, "club"), "king of clubs"),
        (UnfinishedCard(12, 1), "queen of diamonds"),
        (MethodCard(), "jack of clubs"),
        (TextCard(), "ace of spades"),
        ("10♢", "10 of diamonds"),
    ],
)
def test_a_card_of_any_lab_is_recognised(card, name):
    assert seen(pictures.draw(card)) == [name]


@pytest.mark.parametrize("card", [Card(15, 0), Card(2, -1), Card(14, "heart"), Card("K", 0), None])
def test_an_impossible_card_is_not_drawn_as_a_real_one(card):
    assert seen(pictures.card(card)) == []
    assert "not a card" in pictures.card(card)


@pytest.mark.parametrize(
    "kind",
    [
        *(Deck, TopLastDeck, PointerDeck, SlotsHand),
        *(NeverRemovesDeck, NoDealYetDeck, NoisyDeck, EndlessDeck, SharedDeck),
    ],
)
def test_cards_are_drawn_top_first_and_nothing_changes(kind, capsys):
    thing = kind()
    before = repr(getattr(thing, "_cards", None))
    assert seen(pictures.draw(thing)) == NAMES
    assert repr(getattr(thing, "_cards", None)) == before
    assert getattr(thing, "_top", 1) == 1
    assert capsys.readouterr().out == ""


def test_show_labels_rows_and_gives_plain_text(monkeypatch):
    shown = []
    monkeypatch.setattr(anything, "display", lambda bundle, raw: shown.append(bundle))
    pictures.show(TWO, TEN, left=Deck(), hands=[SlotsHand(), SlotsHand()])
    assert shown[0]["text/plain"] == "2♣ 10♢\nleft 2♣ 10♢ K♡\nhands 2♣ 10♢ K♡\n2♣ 10♢ K♡"
    assert seen(shown[0]["text/html"]) == NAMES[:2] + NAMES * 3


def test_an_endless_loop_is_reported_with_its_line():
    class Card:
        @property
        def rank(self):
            while True:
                pass

    assert "endless loop" in pictures.draw([Card()] * 52)


def test_what_has_no_cards_says_why():
    assert "return statement" in pictures.draw(None)
    assert "is a class" in pictures.draw(Deck)
    assert "No cards to draw" in pictures.draw(object())


def game(name="Ada", turn=True):
    hand = SimpleNamespace(cards=[TWO], bet=5, value=lambda: 2, is_bust=lambda: False)
    hidden = SimpleNamespace(cards=(TEN, KING), value=lambda: 4321)
    return SimpleNamespace(
        players=[SimpleNamespace(name=name, money=2490, hands=[hand])],
        dealer=SimpleNamespace(name=name, money=name, hand=hidden),
        current_hand=hand if turn else None,
    )


def test_the_hidden_card_and_total_stay_out_of_the_page_during_a_turn():
    during = pictures.table(game())
    assert seen(during) == ["10 of diamonds", "a face-down card", "2 of clubs"]
    assert ">4321<" not in during and "$2,490" in during and "to play" in during
    for shown in (pictures.table(game(), reveal=True), pictures.table(game(turn=False))):
        assert "king of hearts" in seen(shown) and ">4321<" in shown


def test_text_stays_text():
    for html in (
        pictures.table(game(MARKUP)),
        pictures.row([MARKUP], MARKUP, MARKUP),
        pictures.draw(type(MARKUP, (), {})()),
    ):
        assert "<script" not in html and "&lt;script&gt;" in html


@given(
    st.recursive(
        st.none() | st.integers() | st.floats() | st.text() | st.just(TEN),
        lambda inner: st.lists(inner, max_size=3) | st.builds(Card, inner, inner),
        max_leaves=8,
    )
)
def test_anything_can_be_drawn(thing):
    assert pictures.draw(thing).startswith("<div")
    assert "DEALER" in pictures.table(SimpleNamespace(players=thing, dealer=thing))


def test_pictures_do_not_load_ipywidgets():
    script = "import sys, cardkit.pictures; sys.exit('ipywidgets' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_an_enums_suit_is_read_by_its_name_whatever_its_value():
    suits = IntEnum("Suit", "CLUBS DIAMONDS HEARTS SPADES")  # from 1
    drawn = pictures.row([Card(2, suit) for suit in suits])
    assert seen(drawn) == [f"2 of {suit.name.lower()}" for suit in suits]
