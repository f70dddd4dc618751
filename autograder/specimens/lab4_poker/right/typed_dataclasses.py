"""Model-written: type hints, slots, a StrEnum, match, fixtures and parametrize."""

# ruff: noqa: F821 (the notebook gives the tests their tools)

# %% suit
import enum


class Suit(enum.StrEnum):
    """A suit, which is its own symbol."""

    CLUBS = "♣"
    DIAMONDS = "♢"
    HEARTS = "♡"
    SPADES = "♠"


# %% card
import dataclasses
import typing

LABELS: dict[int, str] = dict(enumerate("2 3 4 5 6 7 8 9 10 J Q K A".split(), start=2))


@dataclasses.dataclass(frozen=True, order=True, slots=True, repr=False)
class Card:
    """A card, ordered by a key that is worked out once."""

    rank: int = dataclasses.field(compare=False)
    suit: Suit = dataclasses.field(compare=False)
    _key: tuple[int, int] = dataclasses.field(init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.suit, Suit):
            raise ValueError(f"Sorry, suit not valid ({self.suit!r})")
        if not isinstance(self.rank, int) or self.rank not in LABELS:
            raise ValueError(f"Sorry, rank not valid ({self.rank!r})")
        object.__setattr__(self, "_key", (self.rank, [*Suit].index(self.suit)))

    def __str__(self) -> str:
        return f"{LABELS[self.rank]:>2}{self.suit}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.rank}, Suit.{self.suit.name})"

    @classmethod
    def from_text(cls, text: str) -> typing.Self:
        """Parse a card. A rank may also be a number, such as 14."""
        text = text.strip().upper()
        ranks = {label: rank for rank, label in LABELS.items()}
        return cls(ranks.get(text[:-1]) or int(text[:-1]), Suit(text[-1:]))


# %% hand_error
class HandError(ValueError):
    """Not a poker hand."""

    def __init__(self, cards: object = ()) -> None:
        super().__init__(f"not a hand: {cards}")


# %% category
@enum.unique
class Category(enum.IntEnum):
    """Categories, with room between them."""

    HIGH_CARD = 100
    PAIR = 200
    TWO_PAIR = 300
    THREE_OF_A_KIND = 400
    STRAIGHT = 500
    FLUSH = 600
    FULL_HOUSE = 700
    FOUR_OF_A_KIND = 800
    STRAIGHT_FLUSH = 900


# %% poker_hand
import collections.abc
import itertools

RUNS = {tuple(range(top, top - 5, -1)): top for top in range(6, 15)} | {(14, 5, 4, 3, 2): 5}
SIZE = 5


@dataclasses.dataclass(frozen=True, order=True, init=False)
class PokerHand(collections.abc.Sequence):
    """A sequence of cards, compared by category and ranks."""

    category: Category
    ranks: tuple[int, ...]
    cards: tuple[Card, ...] = dataclasses.field(compare=False)

    def __init__(self, cards: collections.abc.Iterable[Card]) -> None:
        held = tuple(sorted(cards))[::-1]
        if not len(held) == len({*held}) == SIZE:
            raise HandError(held)
        groups = [[c.rank for c in same] for _, same in itertools.groupby(held, lambda c: c.rank)]
        groups.sort(key=len, reverse=True)
        ranks = tuple(group[0] for group in groups)
        match groups, ranks in RUNS, len({c.suit for c in held}) == 1:
            case _, True, suited:
                kind = Category.STRAIGHT_FLUSH if suited else Category.STRAIGHT
                ranks = (RUNS[ranks],)
            case _, _, True:
                kind = Category.FLUSH
            case [_, [_]], _, _:
                kind = Category.FOUR_OF_A_KIND
            case [_, _], _, _:
                kind = Category.FULL_HOUSE
            case [_, [_], _], _, _:
                kind = Category.THREE_OF_A_KIND
            case [_, _, _], _, _:
                kind = Category.TWO_PAIR
            case [_, _, _, _], _, _:
                kind = Category.PAIR
            case _:
                kind = Category.HIGH_CARD
        vars(self).update(category=kind, ranks=ranks, cards=held)

    def __len__(self) -> int:
        return len(self.cards)

    def __getitem__(self, index):
        return self.cards[index]


# %% winners
def winners(hands: collections.abc.Iterable[PokerHand]) -> list[PokerHand]:
    """Group the hands by strength, and take the top group."""
    groups: dict[PokerHand, list[PokerHand]] = {}
    for hand in hands:
        groups.setdefault(hand, []).append(hand)
    return groups[max(groups)] if groups else []


# %% best_hand
def best_hand(cards: list[Card]) -> PokerHand:
    """The strongest five."""
    match sorted(map(PokerHand, itertools.combinations(cards, SIZE))):
        case [*_, best]:
            return best
    raise HandError(cards)


# %% test_winners
import pytest


@pytest.fixture(params=[list, iter])
def container(request):
    return request.param


class TestWinners:
    @pytest.mark.parametrize(
        "strengths, seats",
        [([], ""), ([2, 1], "a"), ([1, 2], "b"), ([3, 1, 3], "ac"), ([4, 4, 4], "abc")],
    )
    def test_seats(self, container, strengths: list[int], seats: str) -> None:
        hands = container([FakeHand(name, n) for name, n in zip("abc", strengths)])
        assert "".join(hand.name for hand in winners(hands)) == seats


# %% strategy
import abc


class Strategy(metaclass=abc.ABCMeta):
    """Chooses discards."""

    @abc.abstractmethod
    def discards(self, hand: PokerHand) -> list[Card]:
        """The cards to throw away."""
        raise NotImplementedError


# %% stand_pat
@dataclasses.dataclass
class StandPat(Strategy):
    """Never draws."""

    def discards(self, hand: PokerHand) -> list[Card]:
        """No cards."""
        return []


# %% keep_matches
class KeepMatches(Strategy):
    """Draws to its groups."""

    def discards(self, hand: PokerHand) -> list[Card]:
        """The cards without a partner."""
        match hand.category:
            case Category.HIGH_CARD:
                return [*hand[1:]]
            case Category.PAIR | Category.TWO_PAIR | Category.THREE_OF_A_KIND:
                return [c for c in hand if sum(c.rank == other.rank for other in hand) == 1]
        return []


# %% draw
def draw(hand: PokerHand, strategy: Strategy, stock: typing.Iterator[Card]) -> PokerHand:
    """Replace the discards."""
    gone = set(strategy.discards(hand))
    if not gone <= set(hand):
        raise HandError(gone)
    return PokerHand(itertools.chain(set(hand) - gone, itertools.islice(stock, len(gone))))


# %% my_strategy
class MyStrategy(KeepMatches):
    """Differs only when one card is missing for a royal flush."""

    def discards(self, hand: PokerHand) -> list[Card]:
        rest = [card for card in hand if card.rank < 10 or card.suit is not hand[0].suit]
        return rest if len(rest) == 1 else super().discards(hand)
