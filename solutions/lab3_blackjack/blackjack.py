"""The worked solution of lab3_blackjack, made by `cardlab build` from source/."""

import math
import os
import random
import sys
from abc import ABC, abstractmethod


class Card:
    """One playing card, which never changes once it is made."""

    CLUBS, DIAMONDS, HEARTS, SPADES = 0, 1, 2, 3
    JACK, QUEEN, KING, ACE = 11, 12, 13, 14
    MIN_RANK, MAX_RANK = 2, 14

    _FACE_VALUE = 10
    _ACE_VALUE = 11
    _LETTERS = {JACK: "J", QUEEN: "Q", KING: "K", ACE: "A"}
    _SYMBOLS = {CLUBS: "♣", DIAMONDS: "♢", HEARTS: "♡", SPADES: "♠"}
    _RED, _PLAIN = "\x1b[31m", "\x1b[0m"

    def __init__(self, rank, suit):
        """Make a card, or raise ValueError if there is no such card."""
        if not isinstance(rank, int) or not self.MIN_RANK <= rank <= self.MAX_RANK:
            raise ValueError(f"rank not valid: {rank}")
        if not isinstance(suit, int) or not self.CLUBS <= suit <= self.SPADES:
            raise ValueError(f"suit not valid: {suit}")
        self._rank = rank
        self._suit = suit

    @property
    def rank(self):
        """The rank, from MIN_RANK to MAX_RANK."""
        return self._rank

    @property
    def suit(self):
        """The suit, from CLUBS to SPADES."""
        return self._suit

    def value(self):
        """Return the card's points, counting an ace high."""
        if self._rank == self.ACE:
            return self._ACE_VALUE
        return min(self._rank, self._FACE_VALUE)

    def render(self, color):
        """Return the card as text, in red if color is true and the suit is a red one."""
        if color and self._suit in (self.DIAMONDS, self.HEARTS):
            return f"{self._RED}{self}{self._PLAIN}"
        return str(self)

    def __str__(self):
        return f"{self._LETTERS.get(self._rank, self._rank):>2}{self._SYMBOLS[self._suit]}"


class CardDeck:
    """A pile of cards that is dealt from the top."""

    def __init__(self, cards=None):
        """Hold a copy of the given cards, top first, or else a full, sorted deck."""
        if cards is None:
            cards = [
                Card(rank, suit)
                for suit in (Card.CLUBS, Card.DIAMONDS, Card.HEARTS, Card.SPADES)
                for rank in range(Card.MIN_RANK, Card.MAX_RANK + 1)
            ]
        self._cards = list(cards)

    def shuffle(self):
        """Put the cards that are left into random order."""
        random.shuffle(self._cards)

    def deal_card(self):
        """Remove and return the top card."""
        if not self._cards:
            raise IndexError("deck is empty")
        return self._cards.pop(0)

    def __len__(self):
        return len(self._cards)


class Hand:
    """Some cards, and the bet that rides on them."""

    _LIMIT = 21
    _ACE_DROP = 10  # an ace falls from 11 to 1
    _PAIR_SIZE = 2

    def __init__(self, bet=0):
        """Start with no cards."""
        self.bet = bet
        self.cards = []

    def add_card(self, card):
        """Put one more card at the end of the hand."""
        self.cards.append(card)

    def value(self):
        """Return the total, lowering aces one at a time while it is over the limit."""
        total = sum(card.value() for card in self.cards)
        for card in self.cards:
            if card.rank == Card.ACE and total > self._LIMIT:
                total -= self._ACE_DROP
        return total

    def is_bust(self):
        """Say whether the hand is over the limit."""
        return self.value() > self._LIMIT

    def is_pair(self):
        """Say whether the hand is exactly two cards of one rank."""
        return len(self.cards) == self._PAIR_SIZE and self.cards[0].rank == self.cards[1].rank


class Player:
    """Someone who plays a game, any game, for money."""

    def __init__(self, name, money):
        """Remember who this is and what they brought."""
        self.name = name
        self.money = money


class BlackjackPlayer(Player):
    """A player who bets on hands, and may double or split them."""

    _OPENING_CARDS = 2

    def __init__(self, name, money):
        """Sit down with no hands yet."""
        super().__init__(name, money)
        self.hands = []

    def can_bet(self, bet):
        """Say whether this is a whole number from 1 to all of the player's money."""
        return isinstance(bet, int) and 1 <= bet <= self.money

    def is_broke(self):
        """Say whether the player has nothing left to bet."""
        return self.money == 0

    def new_hand(self, bet):
        """Replace the last round's hands with one empty hand that carries the bet."""
        self.hands = [Hand(bet)]

    def can_double(self, hand):
        """Say whether the hand has two cards, and there is money for its bet once more."""
        return len(hand.cards) == self._OPENING_CARDS and self._can_match(hand)

    def double(self, hand, deck):
        """Double the hand's bet and give it one card."""
        hand.bet += hand.bet
        hand.add_card(deck.deal_card())

    def can_split(self, hand):
        """Say whether the hand is the opening pair, and there is money for a second bet."""
        return len(self.hands) == 1 and hand.is_pair() and self._can_match(hand)

    def split(self, deck):
        """Turn the pair into two hands, each with the same bet and one new card."""
        pair = self.hands.pop()
        for card in pair.cards:
            hand = Hand(pair.bet)
            hand.add_card(card)
            hand.add_card(deck.deal_card())
            self.hands.append(hand)

    def _can_match(self, hand):
        """Say whether the money covers every bet on the table, plus this hand's again."""
        return sum(held.bet for held in self.hands) + hand.bet <= self.money


class Dealer:
    """Whoever runs a game and pays its winners: a person, or the computer."""

    def __init__(self, name, money=None):
        """Remember who deals. The computer keeps no account, so its money is None."""
        self.name = name
        self.money = money

    def pay(self, player, amount):
        """Move the amount to the player. A negative amount collects a loss."""
        player.money += amount
        if self.money is not None:
            self.money -= amount

    def is_broke(self):
        """Say whether this is a person with nothing left, or less."""
        return self.money is not None and self.money <= 0


class BlackjackDealer(Dealer):
    """A dealer who holds one hand and plays it by a fixed rule."""

    _STANDS_ON = 17

    def __init__(self, name, money=None):
        """Start with an empty hand."""
        super().__init__(name, money)
        self.new_hand()

    def new_hand(self):
        """Replace the last round's hand with an empty one."""
        self.hand = Hand()

    def must_hit(self):
        """Say whether the rule makes the dealer take another card."""
        return self.hand.value() < self._STANDS_ON

    def draw(self, deck):
        """Take cards for as long as the rule says so."""
        while self.must_hit():
            self.hand.add_card(deck.deal_card())


class Game(ABC):
    """Anything that can be played."""

    @abstractmethod
    def play(self):
        """Play the game from start to finish."""


class CardGame(Game):
    """A game that needs decks of cards. It leaves play() to its subclasses."""

    def __init__(self, make_deck=None):
        """Remember make_deck, a function that returns a deck, if there is one."""
        self._make_deck = make_deck

    def new_deck(self):
        """Return make_deck's deck just as it comes, or else a full, shuffled deck."""
        if self._make_deck is not None:
            return self._make_deck()
        deck = CardDeck()
        deck.shuffle()
        return deck


class Messages:
    """All that the game says and asks. It decides nothing about a round."""

    _HIDDEN_CARD = " ??"
    _HAND_LABELS = {1: [""], 2: [" (ORIGINAL)", " (SPLIT)"]}  # by the number of hands
    _ENDINGS = {1: "wins", 0: "pushes and keeps", -1: "loses"}  # by the outcome

    def ask_word(self, question, words):
        """Ask until the answer is one of the words, and return that word."""
        menu = " / ".join(words)
        while True:
            answer = input(f"{question} ({menu}) ").strip().lower()
            if answer in words:
                return answer
            print(f"Please type one of these: {menu}.")

    def ask_number(self, question, most=math.inf):
        """Ask until the answer is a whole number from 1 to most, and return it."""
        while True:
            answer = input(f"{question} ")
            try:
                number = int(answer)
            except ValueError:
                print("Please type a whole number, in digits only.")
                continue
            if number < 1:
                print("The least is 1.")
            elif number > most:
                print(f"The most is {most:,}.")
            else:
                return number

    def ask_person(self, number):
        """Return the name and the money of one person."""
        while not (name := input(f"Person {number}, what is your name? ").strip()):
            print("Please type a name.")
        return name, self.ask_number(f"How many dollars do you bring, {name}?")

    def show_table(self, dealer, hands):
        """Show the dealer's first card, and each (player, hand) on the table."""
        first_card = self._cards([dealer.hand.cards[0]])
        lines = [self._line(player, hand) for player, hand in hands]
        print(f"\n{dealer.name} (dealer): {first_card} {self._HIDDEN_CARD}", *lines, sep="\n")

    def show_results(self, dealer, results):
        """Show the dealer's whole hand, and each (player, hand, outcome) of the round."""
        lines = [
            f"{self._line(player, hand)}, {self._ENDINGS[outcome]} {self._dollars(hand.bet)}"
            for player, hand, outcome in results
        ]
        print(f"\n{dealer.name} (dealer): {self._hand(dealer.hand)}", *lines, sep="\n")

    def show_balances(self, title, people):
        """Show the money of everyone but the computer, and who has run out."""
        lines = [
            f"  {person.name}: {self._dollars(person.money)}"
            + (", out of money" if person.is_broke() else "")
            for person in people
            if person.money is not None
        ]
        print(f"\n{title}", *lines or ["  Nobody is left at the table."], sep="\n", end="\n\n")

    def ask_bet(self, player):
        """Return a bet that the player can afford."""
        question = f"{player.name}, you have {self._dollars(player.money)}. What is your bet?"
        return self.ask_number(question, player.money)

    def ask_choice(self, player, hand, options):
        """Return what the player chooses to do with the hand."""
        return self.ask_word(f"{self._label(player, hand)}, your move?", options)

    def show_dealer(self, dealer):
        """Say who deals."""
        print(f"\n{dealer.name} deals.\n")

    def _label(self, player, hand):
        return player.name + self._HAND_LABELS[len(player.hands)][player.hands.index(hand)]

    def _line(self, player, hand):
        return f"{self._label(player, hand)}: {self._hand(hand)}"

    def _hand(self, hand):
        return f"{self._cards(hand.cards)}  ({hand.value()}{', bust' if hand.is_bust() else ''})"

    def _cards(self, cards):
        return " ".join(card.render(self._in_color()) for card in cards)

    def _dollars(self, amount):
        return f"${amount:,}".replace("$-", "-$")

    def _in_color(self):
        return "NO_COLOR" not in os.environ and (sys.stdout.isatty() or "ipykernel" in sys.modules)


class Blackjack(CardGame):
    """The house rules of a round, and the sitting that strings rounds together."""

    TARGET = 21
    OPENING_CARDS = 2
    MAX_PEOPLE = 6
    COMPUTER = "The computer"
    WIN, PUSH, LOSS = 1, 0, -1  # what a hand gains, in bets

    def __init__(self, players=None, dealer=None, make_deck=None):
        """Set the table. Without a dealer, the computer deals."""
        super().__init__(make_deck)
        self.players = [] if players is None else list(players)
        self.dealer = BlackjackDealer(self.COMPUTER) if dealer is None else dealer
        self._turns = []  # the (player, hand) pairs that are still to be played, next first


    @property
    def current_player(self):
        """The player whose turn it is, or None between rounds."""
        return self._turns[0][0] if self._turns else None

    @property
    def current_hand(self):
        """The hand that is being played, or None between rounds."""
        return self._turns[0][1] if self._turns else None

    def options(self):
        """Return the choices that are allowed now: none between rounds."""
        if not self._turns:
            return []
        player, hand = self._turns[0]
        choices = ["hit", "stand"]
        if player.can_split(hand):
            choices.append("split")
        if player.can_double(hand):
            choices.append("double")
        return choices

    def start_round(self, bets):
        """Take one bet for each player, and deal."""
        if len(bets) != len(self.players):
            raise ValueError(f"{len(self.players)} bets needed, not {len(bets)}")
        seats = list(zip(self.players, bets, strict=False))
        for player, bet in seats:
            if not player.can_bet(bet):
                raise ValueError(f"bet not valid for {player.name}: {bet!r}")

        self._deck = self.new_deck()
        self.dealer.new_hand()
        for player, bet in seats:
            player.new_hand(bet)
        for _ in range(self.OPENING_CARDS):
            for player in self.players:
                player.hands[0].add_card(self._deck.deal_card())
            self.dealer.hand.add_card(self._deck.deal_card())
        if not self._dealer_has_natural():
            self._turns = self._all_hands()
        self._move_on()

    def act(self, choice):
        """Carry out one of the options for the current hand."""
        if choice not in self.options():
            raise ValueError(f"not allowed now: {choice!r}")
        player, hand = self._turns[0]
        if choice == "hit":
            hand.add_card(self._deck.deal_card())
        elif choice == "split":
            player.split(self._deck)
            self._turns[:1] = [(player, half) for half in player.hands]
        elif choice == "double":
            player.double(hand, self._deck)
            self._turns.pop(0)
        else:
            self._turns.pop(0)
        self._move_on()

    def _move_on(self):
        """Pass over the hands that have won or lost already. After the last, end the round."""
        self._turns = [(player, hand) for player, hand in self._turns if self._is_open(hand)]
        if not self._turns:
            self._end_round()

    def _end_round(self):
        if any(self._is_open(hand) for _, hand in self._all_hands()):
            self.dealer.draw(self._deck)
        for player, hand in self._all_hands():
            self.dealer.pay(player, self._outcome(hand) * hand.bet)

    def _outcome(self, hand):
        """Return WIN, PUSH or LOSS for a hand of a finished round."""
        if hand.is_bust():
            return self.LOSS
        if hand.value() == self.TARGET and not self._dealer_has_natural():
            return self.WIN
        if self.dealer.hand.is_bust() or hand.value() > self.dealer.hand.value():
            return self.WIN
        return self.PUSH if hand.value() == self.dealer.hand.value() else self.LOSS

    def _is_open(self, hand):
        """Say whether the hand has neither won nor lost by itself."""
        return hand.value() < self.TARGET

    def _dealer_has_natural(self):
        """Say whether the dealer was dealt 21, rather than drew to it."""
        hand = self.dealer.hand
        return len(hand.cards) == self.OPENING_CARDS and hand.value() == self.TARGET

    def _all_hands(self):
        return [(player, hand) for player in self.players for hand in player.hands]



    def play(self):
        """Seat the people, and play rounds until they cash out or cannot go on."""
        messages = Messages()
        if messages.ask_word("Welcome to Blackjack!", ["start", "quit"]) == "quit":
            return
        self._seat_people(messages)
        while True:
            self._play_round(messages)
            messages.show_balances("Balances", [*self.players, self.dealer])
            self.players = [player for player in self.players if not player.is_broke()]
            if not self.players or self.dealer.is_broke():
                break
            if messages.ask_word("Another round?", ["again", "cash out"]) == "cash out":
                break
        messages.show_balances("Final balances", [*self.players, self.dealer])

    def _seat_people(self, messages):
        question = f"How many people are there (1 to {self.MAX_PEOPLE})?"
        count = messages.ask_number(question, self.MAX_PEOPLE)
        people = [messages.ask_person(number) for number in range(1, count + 1)]
        if count == 1:
            self.dealer = BlackjackDealer(self.COMPUTER)
        else:
            self.dealer = BlackjackDealer(*people.pop(random.randrange(count)))
        self.players = [BlackjackPlayer(name, money) for name, money in people]
        messages.show_dealer(self.dealer)

    def _play_round(self, messages):
        self.start_round([messages.ask_bet(player) for player in self.players])
        while self.options():
            messages.show_table(self.dealer, self._all_hands())
            self.act(messages.ask_choice(self.current_player, self.current_hand, self.options()))
        results = [(player, hand, self._outcome(hand)) for player, hand in self._all_hands()]
        messages.show_results(self.dealer, results)


class GameEntrance:
    """The way into the program."""

    @staticmethod
    def main():
        """Play a new game of Blackjack."""
        Blackjack().play()


if __name__ == "__main__":
    try:
        GameEntrance.main()
    except (EOFError, KeyboardInterrupt):
        print("\nGoodbye.")
