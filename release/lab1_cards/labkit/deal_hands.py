"""For lab 1's checks: run DealHands.main(), and read what it printed, one part at a time."""

from __future__ import annotations

import ast
import inspect
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from functools import cached_property, lru_cache, wraps
from itertools import takewhile
from types import FunctionType, SimpleNamespace
from typing import Any

from cardkit import labs
from cardkit.checking import style
from cardkit.checking.probe import Probe, lines_of
from cardkit.checking.talk import Talk
from cardkit.code.syntax import statements

MAIN = "DealHands.main()"
CARD = re.compile(r"(?:\d+|[JQKA])[♣♢♡♠♦♥]")
HAND = re.compile(rf"\[]|\[[^][]*{CARD.pattern}[^][]*]")
MESSAGE = re.compile("not valid|is empty", re.IGNORECASE)
DECK_SIZE, HAND_SIZE = 52, labs.cards.HAND_SIZE
MOST_DEALS = 10 * DECK_SIZE


def cards_in(text: str) -> list[str]:
    """Return the cards that a text shows, such as ['10♢', 'K♠']."""
    return CARD.findall(text)


def play(t: Probe, *answers: str, on_question: Callable[[], None] | None = None) -> Printout:
    """Run main with these answers. A crash fails only the checks of the parts that it spoils."""
    program, _, deck_class = t.run("DealHands, Card, Deck")
    t.fresh()
    errors: list[BaseException] = []
    stderr = io.StringIO()

    def reply(talk: Talk) -> str:
        if on_question:
            on_question()
        if len(talk.typed) == len(answers):
            raise EOFError("no more input")
        return answers[len(talk.typed)]

    def main() -> None:
        try:
            with redirect_stderr(stderr), _counting_deals(deck_class):
                program.main()
        except MemoryError:
            raise
        except (Exception, SystemExit, EndlessDealing) as error:
            errors.append(error)

    t.names["DealHands"] = SimpleNamespace(main=main)
    try:
        talk = t.talk(MAIN, answers=reply, eof=True)
    finally:
        t.names["DealHands"] = program
    return Printout(t, talk, answers, errors[0] if errors else None, stderr.getvalue())


class EndlessDealing(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


@contextmanager
def _counting_deals(deck_class: Any) -> Iterator[None]:
    """Stop a loop that deals for ever, so that what main printed before it can still be judged."""
    deal, calls = vars(deck_class).get("deal_card"), 0
    if not isinstance(deal, FunctionType):
        yield
        return

    @wraps(deal)
    def deal_card(*arguments: Any, **options: Any) -> Any:
        nonlocal calls
        if (calls := calls + 1) > MOST_DEALS:
            raise EndlessDealing(
                f"we stopped main after {MOST_DEALS} calls of deal_card. A deck has {DECK_SIZE} "
                "cards, so the loop that deals should have ended long before."
            )
        return deal(*arguments, **options)

    deck_class.deal_card = deal_card
    try:
        yield
    finally:
        deck_class.deal_card = deal


def stops_without_input(t: Probe, *answers: str) -> None:
    """Require that EOFError gets out of main, once these bad answers are used up."""
    run = play(t, *answers)
    t.note("the input", "ended before a good answer was typed")
    run.require(
        isinstance(run.error, EOFError) and len(run.prompts) <= len(answers) + 1,
        got=f"{len(run.prompts)} questions, and no EOFError came out",
        wanted="the EOFError from input() to end the program",
        hint="Catch only ValueError. An except with no name, or except Exception, "
        "catches EOFError too.",
    )


def only_main(t: Probe) -> None:
    """Require that main is the one public method."""
    members = inspect.getmembers(t.run("DealHands"), inspect.isroutine)
    public = [name for name, _ in members if not name.startswith("_")]
    t.require(
        public == ["main"],
        got=f"the public methods: {', '.join(public) or 'none'}",
        wanted="only main",
        hint="Write main, and begin the name of every other method with an underscore.",
    )


class Printout:
    """One run. Its parts are found by their cards, so that a wrong heading costs only once."""

    def __init__(
        self,
        t: Probe,
        talk: Talk,
        answers: tuple[str, ...],
        error: BaseException | None,
        stderr: str,
    ) -> None:
        self.t, self.answers, self.error = t, answers, error
        self.prompts, self._talk = talk.prompts, talk
        self._stderr = stderr  # a fair place for error messages, and ignored otherwise

    def _lines_in(self, text: str) -> list[str]:
        lines, typed_in = lines_of(text), _typed_in(self.t)
        kept = [line for line in lines if line.strip() not in typed_in] if typed_in else lines
        if kept != lines:
            self.t.note("not counted", "cards and errors that are typed into your code as text")
        return kept

    @cached_property
    def lines(self) -> list[str]:
        return self._lines_in(self._talk.screen)

    @cached_property
    def _parts(self) -> tuple[list[str], list[str]]:
        """The lines before the hands, and those from there to the errors."""
        # What stands between two questions explains a refusal, in the student's own words.
        talk = self._talk
        before = self._lines_in(talk.before[0]) if talk.before else []
        lines = before + self._lines_in(talk.after) if any(map(CARD.search, before)) else self.lines
        opening = _before(lines, "What remains", "what remains", HAND)
        return opening, _before(lines[len(opening) :], "Test error handling", "error", MESSAGE)

    @cached_property
    def opening(self) -> list[str]:
        return [line for line in self._parts[0] if CARD.search(line)]

    @cached_property
    def shuffled(self) -> list[str]:
        return cards_in("\n".join(self._parts[0]))[-DECK_SIZE:]

    @cached_property
    def hands(self) -> list[list[str]]:
        return [cards_in(hand) for line in self._parts[1] for hand in HAND.findall(line)]

    @cached_property
    def remains(self) -> list[str]:
        return [line for line in self._parts[1] if CARD.search(line) and not HAND.search(line)]

    def require(self, condition: object, got: str, wanted: str, hint: str = "") -> None:
        """Like t.require, but a failure also tells of a crash."""
        if condition:
            return
        if self.error and not isinstance(self.error, EOFError):
            self.t.crashed(self.error)
        self.t.fail(got=got, wanted=wanted, hint=hint)

    def require_finished(self) -> None:
        """Require that main ran to its end."""
        self.require(not self.error, got="a crash", wanted="a run that reaches its end")

    def require_heading(self, heading: str) -> None:
        """Require this exact line."""
        word = max(heading.lower().split(), key=len)
        near = [self.t.shown(line) for line in self.lines if word in line.lower()]
        self.require(
            heading in self.lines,
            got=near[0] if near else "no such line",
            wanted=f"the line {self.t.shown(heading)}",
        )

    def require_under(self, heading: str, text: str) -> None:
        """Require the heading, with this text right under it."""
        self.require_heading(heading)
        wanted = lines_of(text)
        got = self.lines[self.lines.index(heading) + 1 :][: len(wanted)]
        self.require(got == wanted, got="\n".join(got) or "nothing", wanted="\n".join(wanted))

    def require_shuffled(self) -> None:
        """Require a deck of different cards, out of order, as the last one before the hands."""
        fresh = self.t.names["Deck"]()
        in_order = cards_in(str(fresh))
        self.require(
            len(self.shuffled) == DECK_SIZE
            and sorted(self.shuffled) == sorted(in_order)
            and self.shuffled != in_order,
            got=_rows(self.shuffled),
            wanted="all 52 cards, in a new order",
        )
        got = self.opening[-len(lines_of(str(fresh))) :]
        self.require(
            [len(line) for line in got] == [len(line) for line in lines_of(str(fresh))],
            got="\n".join(got),
            wanted="the deck as str(deck) shows it",
        )

    def require_questions(self, count: int) -> None:
        """Require that the question was asked just this often."""
        asked = len(self.prompts)
        if asked > count:
            got = f"{self.answers[-1]!r} was refused"
        elif asked:
            got = f"no question after {self.answers[asked - 1]!r}"
        else:
            got = "no question at all"
        wanted = f"{self.answers[-1]!r} accepted"
        if count > 1:
            wanted = f"the question again after each bad answer, and {wanted}"
        self.require(asked == count, got=got, wanted=wanted)

    def require_prompt(self, prompt: str) -> None:
        """Require this prompt. When it is repeated, an explanation may stand in front."""
        self.require(self.prompts, got="no question at all", wanted=self.t.shown(prompt))
        for number, got in enumerate(self.prompts):
            last = (lines_of(got) or [""])[-1]
            self.require(
                last.endswith(prompt.rstrip()) if number else last == prompt.rstrip(),
                got=self.t.shown(got),
                wanted=self.t.shown(prompt),
                hint="Pass the words from step 3 to input(), each time that you ask. "
                + ("Add none of your own." if last else "Printing them first does not count."),
            )

    def require_hands(self, players: int) -> None:
        """Require this many full hands, with no card twice."""
        cards = {card for hand in self.hands for card in hand}
        self.require(
            [len(hand) for hand in self.hands] == [HAND_SIZE] * players
            and len(cards) == HAND_SIZE * players,
            got=_hands(self.hands),
            wanted=f"a hand of {HAND_SIZE} cards for each player ({players} in all)",
            hint="Make a separate Hand for each player ([Hand()] * n repeats a single one). Deal "
            "until each holds Hand.SIZE cards, and then print each one.",
        )

    def require_in_turn(self) -> None:
        """Require that the hands that were printed took turns at the top of the shuffled deck."""
        self.require(any(self.hands), got="no hands", wanted="a hand for each player")
        seats = len(self.hands)
        wanted = [self.shuffled[seat::seats][: len(hand)] for seat, hand in enumerate(self.hands)]
        if self.hands != wanted:
            self.t.note("shuffled", _rows(self.shuffled))
        self.require(self.hands == wanted, got=_hands(self.hands), wanted=_hands(wanted))

    def require_no_labels(self) -> None:
        """Require one bare hand on each line."""
        dealing = self._parts[1]
        places = [place for place, line in enumerate(dealing) if HAND.search(line)]
        self.require(any(self.hands), got="no hands", wanted="a hand for each player")
        for line in dealing[places[0] : places[-1] + 1]:
            self.require(
                HAND.fullmatch(line),
                got=self.t.shown(line),
                wanted="one hand on the line, and nothing else",
                hint="Print each Hand by itself: no player number, and no indent.",
            )

    def require_remains(self) -> None:
        """Require the shuffled deck, less the cards in the hands."""
        self.require(any(self.hands), got="no hands", wanted="hands, and then what remains")
        wanted = self.shuffled[sum(map(len, self.hands)) :]
        got = cards_in("\n".join(self.remains))
        self.require(wanted and got == wanted, got=_rows(got), wanted=_rows(wanted))

    def require_messages(self, *messages: str) -> None:
        """Require these error messages, in this order."""
        text = "\n".join([*self.lines, self._stderr])
        tail = self.lines[-len(messages) - 1 :]
        self.require(
            re.search(".*".join(rf"{re.escape(each)}(?!\d)" for each in messages), text, re.DOTALL),
            got="\n".join(["output that ends with:", *tail]) if tail else "no output",
            wanted=", then ".join(map(repr, messages)),
        )


def _typed_in(t: Probe) -> frozenset[str]:
    """The lines of a sample run that the answer holds as text. To print them deals no card."""
    return _sample_lines(style.source_of("DealHands") or "")


@lru_cache(maxsize=8)
def _sample_lines(source: str) -> frozenset[str]:
    if not cards_in(source):
        return frozenset()
    nodes = [node for statement in statements(source) for node in ast.walk(statement)]
    remarks = {node.value for node in nodes if isinstance(node, ast.Expr)}  # such as docstrings
    texts = [str(n.value) for n in nodes if isinstance(n, ast.Constant) and n not in remarks]
    lines = {line.strip() for text in texts for line in text.splitlines()}
    cards = {line for line in lines if len(cards_in(line)) >= HAND_SIZE}
    return frozenset(cards | {line for line in lines if cards and MESSAGE.search(line)})


def _before(lines: list[str], heading: str, words: str, content: re.Pattern[str]) -> list[str]:
    """The lines up to a heading or to this content. Without the heading, its `words` will do."""
    if heading in lines:
        lines = lines[: lines.index(heading)]
    else:
        lines = list(takewhile(lambda line: words not in line.lower(), lines))
    return list(takewhile(lambda line: not content.search(line), lines))


def _rows(cards: list[str]) -> str:
    rows = [cards[start : start + 13] for start in range(0, len(cards), 13)]
    return "\n".join(" ".join(f"{card:>3}" for card in row) for row in rows) or "no cards"


def _hands(hands: list[list[str]]) -> str:
    return (
        "\n".join(f"[{', '.join(f'{card:>3}' for card in hand)}]" for hand in hands) or "no hands"
    )
