"""Model-written: slots, mangled names, __eq__ with no hash, the top card last, a plain main."""


# %% card
class Card:
    """A card."""

    __slots__ = ("__rank", "__suit")

    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14
    MIN_RANK = 2
    MAX_RANK = ACE
    WIDTH = 2

    def __init__(self, rank, suit):
        self.__rank = self.__checked("rank", rank, self.MIN_RANK, self.MAX_RANK)
        self.__suit = self.__checked("suit", suit, self.CLUBS, self.SPADES)

    @staticmethod
    def __checked(what, value, low, high):
        if type(value) is not int or value < low or value > high:
            raise ValueError("%s not valid: %s" % (what, value))
        return value

    rank = property(lambda self: self.__rank)
    suit = property(lambda self: self.__suit)

    def __eq__(self, other):
        return (self.__rank, self.__suit) == (other.rank, other.suit)

    def __str__(self):
        name = "JQKA"[self.__rank - self.JACK] if self.__rank >= self.JACK else str(self.__rank)
        return name.rjust(self.WIDTH) + "\u2663\u2662\u2661\u2660"[self.__suit]


# %% deck
import random as rnd


class Deck:
    """A stack: the top card is the last of the list."""

    __slots__ = ("__stack",)

    SIZE = 52
    CARDS_PER_LINE = 13
    RANKS = 13

    def __init__(self):
        self.__stack = [
            Card(n % self.RANKS + Card.MIN_RANK, n // self.RANKS)
            for n in reversed(range(self.SIZE))
        ]

    def shuffle(self):
        """Fisher-Yates, by hand."""
        stack = self.__stack
        for i in range(len(stack) - 1, 0, -1):
            j = rnd.randint(0, i)
            stack[i], stack[j] = stack[j], stack[i]

    def deal_card(self):
        """Pop."""
        if len(self) == 0:
            raise IndexError("deck is empty")
        return self.__stack.pop()

    def __len__(self):
        return len(self.__stack)

    def __str__(self):
        rest = self.__stack[::-1]
        lines = []
        while rest:
            lines.append(" ".join(map(str, rest[: self.CARDS_PER_LINE])))
            del rest[: self.CARDS_PER_LINE]
        return "\n".join(lines)


# %% hand
class Hand:
    """A hand."""

    __slots__ = ("__held",)

    SIZE = 5

    def __init__(self, cards=None):
        self.__held = [] if cards is None else list(cards)

    def add_card(self, card):
        """Add."""
        if not isinstance(card, Card):
            raise TypeError("not a card")
        if len(self) + 1 > self.SIZE:
            raise ValueError("hand is full")
        self.__held = self.__held + [card]

    def __len__(self):
        return len(self.__held)

    def __str__(self):
        return "[%s]" % ", ".join(["%s" % card for card in self.__held])


# %% deal_hands
class DealHands:
    """The program."""

    MAX_PLAYERS = 10
    BAD_RANK = 15

    def main():
        """Everything in one method."""
        deck = Deck()
        print(f"A brand new, fresh deck\n{deck}")
        deck.shuffle()
        print(f"Shuffled\n{deck}")
        answer = ""
        while not (answer.isdecimal() and 0 < int(answer) <= DealHands.MAX_PLAYERS):
            answer = input("\nHow many players? ").strip()
        hands = [Hand() for _ in range(int(answer))]
        while len(hands[-1]) < Hand.SIZE:
            for hand in hands:
                hand.add_card(deck.deal_card())
        print("\n".join(map(str, hands)))
        print(f"What remains\n{deck}\nTest error handling")
        for rank, suit in [(DealHands.BAD_RANK, 0), (Card.ACE, -1)]:
            try:
                Card(rank, suit)
            except ValueError as e:
                print(e.args[0])
        while True:
            try:
                deck.deal_card()
            except IndexError as e:
                print(e.args[0])
                break
