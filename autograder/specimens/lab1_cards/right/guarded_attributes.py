"""Model-written: __setattr__ for properties, random.sample, slices to deal, sys.stdout to print."""

# %% card
from numbers import Integral

CLUBS, DIAMONDS, HEARTS, SPADES = 0, 1, 2, 3


class Card:
    """A card whose two public attributes are written once."""

    CLUBS, DIAMONDS, HEARTS, SPADES = CLUBS, DIAMONDS, HEARTS, SPADES
    MIN_RANK = 2
    JACK = 11
    QUEEN = JACK + 1
    KING = QUEEN + 1
    ACE = MAX_RANK = KING + 1
    LIMITS = {"rank": (MIN_RANK, MAX_RANK), "suit": (CLUBS, SPADES)}

    def __init__(self, rank, suit):
        for name, value in {"rank": rank, "suit": suit}.items():
            low, high = self.LIMITS[name]
            if isinstance(value, bool) or not isinstance(value, Integral):
                raise ValueError(f'{name} not valid: "{value}"')
            if not low <= value <= high:
                raise ValueError(f"{name} not valid: {value}")
        vars(self).update(rank=rank, suit=suit)

    def __setattr__(self, name, value):
        raise AttributeError(f"{name} is read-only")

    def __eq__(self, other):
        return isinstance(other, Card) and vars(self) == vars(other)

    def __hash__(self):
        return hash((self.rank, self.suit))

    def __str__(self):
        match self.rank:
            case Card.JACK | Card.QUEEN | Card.KING | Card.ACE:
                name = "AKQJ"[Card.ACE - self.rank]
            case number:
                name = number
        return "%2s%s" % (name, "♣♢♡♠"[self.suit])


# %% deck
import random
from itertools import groupby

GENERATOR = random.Random()
SUITS = (CLUBS, DIAMONDS, HEARTS, SPADES)


class Deck:
    """A deck that makes a new list at every change."""

    SIZE, CARDS_PER_LINE = 52, 13

    def __init__(self):
        cards = {Card(r, s) for r in range(Card.MIN_RANK, Card.ACE + 1) for s in SUITS}
        self._pile = sorted(cards, key=lambda card: (card.suit, card.rank))

    def shuffle(self):
        """Draw all of the cards, in random order."""
        self._pile = GENERATOR.sample(self._pile, len(self._pile))

    def deal_card(self):
        """Split off the first card."""
        for card in self._pile:
            self._pile = self._pile[1:]
            return card
        raise IndexError("deck is empty")

    def __len__(self):
        return self._pile.__len__()

    def __str__(self):
        rows = groupby(enumerate(self._pile), lambda pair: pair[0] // Deck.CARDS_PER_LINE)
        return "".join(" ".join(f"{card}" for _, card in row) + "\n" for _, row in rows)


# %% hand
class Hand:
    """A hand."""

    SIZE = 5

    def __init__(self):
        self._pile = []

    def add_card(self, card):
        """Add a card, and take it out again if it was one too many."""
        self._pile.append(card)
        if self._pile[Hand.SIZE :]:
            self._pile.pop()
            raise ValueError("hand is full")
        return self

    def __len__(self):
        return len(self._pile)

    def __str__(self):
        return str([str(card) for card in self._pile]).replace("'", "")


# %% deal_hands
import re
import sys


class DealHands:
    """The program, as an object that main makes."""

    MAX_PLAYERS = 10

    def __init__(self):
        self._deck = Deck()

    def _say(self, *things):
        sys.stdout.write("".join(f"{thing}\n" for thing in things))

    def _run(self):
        self._say("A brand new, fresh deck", self._deck)
        self._deck.shuffle()
        self._say("Shuffled", self._deck)
        while not (found := re.fullmatch(r"\s*([1-9]|10)\s*", input("How many players? "))):
            print("From 1 to 10, please.", file=sys.stderr)
        count = int(found[1])
        dealt = [self._deck.deal_card() for _ in range(count * Hand.SIZE)]
        hands = [Hand() for _ in range(count)]
        for seat, hand in enumerate(hands):
            for card in dealt[seat::count]:
                hand.add_card(card)
        self._say(*hands, "What remains", self._deck, "Test error handling")
        self._try(Card, Card.MAX_RANK + 1, 0)
        self._try(Card, Card.MAX_RANK, -1)
        while self._try(self._deck.deal_card):
            pass

    def _try(self, action, *arguments):
        try:
            return action(*arguments)
        except (ValueError, IndexError) as error:
            print(f"-> {error}", file=sys.stderr)

    @classmethod
    def main(cls):
        """Run."""
        cls()._run()
