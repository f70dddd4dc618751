"""Record the course's solutions for the widgets that must run without them.

    python tests/recorder.py

rewrites lessons/cardkit/widgets/recordings/. Run it in the course folder, after `cardlab build`.
"""

import gzip
import io
import json
import random
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import cardkit
from cardkit.pictures import BACK
from cardkit.pictures.reading import face
from cardkit.widgets import dealing, sources, trump
from cardkit.widgets.blackjack_games import DECKS, LiveGame
from cardkit.widgets.simulation import PLENTY, ROUNDS, LiveTable
from cardkit.widgets.stacking import empty

FOLDER = Path(cardkit.__file__).parent / "widgets" / "recordings"
TABLE_ROUNDS = 200
TRUMP_GAMES = 50


def solution(lab):
    module = sources.solution(lab)
    assert module, f"solutions/{lab} is missing: run `cardlab build` in the course folder"
    return module


def blackjack():
    module = solution("lab3_blackjack")
    return module.Blackjack, module.BlackjackPlayer, module.CardDeck


@contextmanager
def seeded(seed):
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)


def message(action):
    try:
        action()
    except (ValueError, IndexError) as error:
        return str(error)
    raise AssertionError("the solution raised no error")


def lab1(_line):
    lab = solution("lab1_cards")
    deck = lab.Deck()
    cards = empty(deck)
    texts = {}
    for card in cards:
        texts.setdefault(repr(card.rank), {})[repr(card.suit)] = str(card)
    return {
        "cards": texts,
        "deck": " ".join(str(card).strip() for card in cards),
        "bad rank": message(lambda: lab.Card(99, 0)).replace("99", "{}"),
        "bad suit": message(lambda: lab.Card(2, 99)).replace("99", "{}"),
        "empty": message(deck.deal_card),
        "turns": {str(n): turns(lab, n) for n in range(1, dealing.MAX_PLAYERS + 1)},
    }


def turns(lab, players):
    """The seat that gets each card when the solution deals."""
    add_card, hands = lab.Hand.add_card, []

    def watched(hand, card):
        hands.append(id(hand))
        add_card(hand, card)

    with (
        patch.object(lab.Hand, "add_card", watched),
        patch("builtins.input", return_value=str(players)),
        redirect_stdout(io.StringIO()),
    ):
        lab.DealHands.main()
    seats = list(dict.fromkeys(hands))
    return [seats.index(hand) for hand in hands]


def trump_games(_line):
    lab = solution("lab2_trump")
    classes = lab.CardDeck, lab.Player, lab.play_game
    setups = [(n, [], TRUMP_GAMES) for n in range(1, trump.MAX_PLAYERS + 1)]
    with seeded(0):
        return {
            json.dumps([players, ranks]): [
                trump.watch(classes, players, ranks) for _ in range(games)
            ]
            for players, ranks, games in [*setups, (4, trump.ALL_BUST, 1)]
        }


def table(line, choices=()):
    """The table after these choices, and after every choice that can follow."""
    game = LiveGame(blackjack(), ["You"], PLENTY)
    with seeded(line):
        game.deal([1], list(DECKS)[line if line < len(DECKS) else 0])
    for choice in choices:
        game.act(choice)
    dealer, player = game.seats()
    hands = [
        hand._replace(cards=[None if card is BACK else str(face(card)) for card in hand.cards])
        for hand in dealer.hands + player.hands
    ]
    return {
        "dealer": hands[0],
        "hands": hands[1:],
        "won": player.money - PLENTY,
        "next": {choice: table(line, (*choices, choice)) for choice in game.options()},
    }


def rounds(line):
    live = live_table()
    cards = live.cards(line)

    def after(choices):
        game = live.start(cards)
        for choice in choices:
            game.act(choice)
        if not game.options():
            return game.players[0].money - PLENTY
        return [game.current_hand.value(), {c: after([*choices, c]) for c in game.options()}]

    return [live.start(cards).dealer.hand.cards[0].value(), after([])]


def dealer(line):
    return live_table().dealer_outcome(line)


def live_table():
    return LiveTable(blackjack())


# For each recording: the function that makes one line, and the number of lines.
RECORDINGS = {
    "lab1": (lab1, 1),
    "trump": (trump_games, 1),
    "table": (table, TABLE_ROUNDS),
    "rounds": (rounds, ROUNDS),
    "dealer": (dealer, ROUNDS),
}


def record(name, line):
    return json.dumps(RECORDINGS[name][0](line), ensure_ascii=False, separators=(",", ":"))


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, (_, lines) in RECORDINGS.items():
        text = "".join(record(name, line) + "\n" for line in range(lines))
        (FOLDER / f"{name}.jsonl.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
        print(f"recorded {name}: {lines:,} lines")
