"""No class at all: the game is one generator, and the change is a function that it calls."""

# ruff: noqa: F821 (the notebook gives the tests their tools)

# %% new_game
from types import SimpleNamespace

EACH, FEWEST, MOST, COURT = 5, 2, 5, 10


def worth(card):
    """A card's points."""
    rank = card[:-1]
    return int(rank) if rank.isdigit() else 1 if rank == "A" else COURT


def plays(hand, top, suit):
    """The moves that lay a card down."""
    for card in hand:
        if card[:-1] == "8":
            yield from (f"play {card} call {call}" for call in "\u2663\u2662\u2661\u2660")
        elif suit in card or card[:-1] == top[:-1]:
            yield f"play {card}"


def course(game, order, hands, stock, after):
    """Yields the options, and is sent the move."""
    passes = 0
    while passes < len(order) and all(hands.values()):
        game.current = order[0]
        hand = hands[game.current]
        move = yield list(plays(hand, game.top, game.suit)) or ["draw" if stock else "pass"]
        if move == "draw":
            hand.append(stock.pop(0))
            continue
        passes = passes + 1 if move == "pass" else 0
        if not passes:
            game.top, game.suit = hand.pop(hand.index(move.split()[1])), move[-1]
            if hand:
                after(game.top[:-1], order, hands, stock)
        order.append(order.pop(0))
    totals = {name: sum(map(worth, hand)) for name, hand in hands.items()}
    game.current = None
    game.winners = [name for name in totals if totals[name] == min(totals.values())]
    yield []


def new_game(names, cards, after=lambda *anything: None):
    """Deal, and start the generator."""
    hands, stock = {name: [] for name in names}, [*cards]
    if not FEWEST <= len(hands) == len(names) <= MOST:
        raise ValueError("two to five different names, please")
    for hand in [*hands.values()] * EACH:
        hand.append(stock.pop(0))
    while (top := stock.pop(0))[:-1] == "8":
        stock.append(top)
    game = SimpleNamespace(top=top, suit=top[-1], winners=[], hand=lambda name: hands[name][:])
    running = course(game, [*names], hands, stock, after)
    allowed = next(running)

    def act(move):
        if move not in allowed:
            raise ValueError(f"choose from {allowed}")
        allowed[:] = running.send(move)

    game.act, game.options = act, allowed.copy
    return game


# %% test_game
import pytest


def after(moves, ann="A♠ 2♠ 3♠ 4♠ 5♠", bo="A♣ 2♣ 3♣ 4♣ 5♣", top="K♡", stock=""):
    game = new_game(["Ann", "Bo"], stack([ann, bo], top, stock))
    for move in moves:
        game.act(move)
    return game


def test_everything():
    assert after([], top="8♡", stock="9♢").top == "9♢"
    assert after([], top="K♠", stock="9♢").options() == [f"play {r}♠" for r in "A2345"]
    assert after(["play 8♠ call ♢"], ann="8♠ 2♠ 3♠ 4♠ 5♠").suit == "♢"
    game = after(["draw"], stock="9♢")
    assert game.current == "Ann" and "9♢" in game.hand("Ann")
    assert after(["pass", "play Q♡", "pass"], bo="Q♡ 2♣ 3♣ 4♣ 5♣").winners == []
    assert after(["pass", "pass"]).winners == ["Ann", "Bo"]
    del game.hand("Bo")[0]
    assert len(game.hand("Bo")) == 5
    pytest.raises(ValueError, after, ["play A♠"])


# %% play_in_text
def ask(count):
    """A number from 1 to count."""
    answer = input(f"1 to {count}? ")
    if answer.strip() in map(str, range(1, count + 1)):
        return int(answer)
    print("Try again.")
    return ask(count)


def play_in_text(game):
    """Play to the end."""
    for options in iter(game.options, []):
        print(game.current, "has", *game.hand(game.current), "on", game.top, "in", game.suit)
        print(*(f"{n}) {move}" for n, move in enumerate(options, 1)), sep="\n")
        game.act(options[ask(len(options)) - 1])
    print(" & ".join(game.winners), "won.")


# %% house_game
WORDS = {"Q": "skip", "A": "reverse", "2": "draw two"}
PENALTY = 2


def house_game(names, cards, rules):
    """A game that looks up each played rank."""
    rules = frozenset(rules)
    if not rules <= set(WORDS.values()):
        raise ValueError("not a house rule")

    def effect(rank, order, hands, stock):
        word = WORDS.get(rank)
        if word not in rules:
            return
        if word == "reverse":
            order[1:] = order[:0:-1]
            return
        order.append(order.pop(0))
        if word == "draw two":
            hands[order[0]] += stock[:PENALTY]
            del stock[:PENALTY]

    return new_game(names, cards, effect)
