"""Runs code against a scripted keyboard, and keeps what it prints."""

import builtins
import io
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.getipython import get_ipython

from cardkit.checking.limits import stop
from cardkit.code.frames import is_students

MOST_OUTPUT = 1_000_000
MOST_QUESTIONS = 2000
MOST_QUESTIONS_AFTER_THE_END = 20

Answers = Iterable[str] | Callable[["Talk"], str]


class Talk:
    """What a program printed and asked."""

    def __init__(self, answers: Answers = ()) -> None:
        self._choose = answers if callable(answers) else None
        self.unused: list[str] = [] if callable(answers) else [str(text) for text in answers]
        self.typed: list[str] = []
        self.prompts: list[str] = []
        self.before: list[str] = []  # for each question, the text since the last, prompt included
        self.value: Any = None
        self.eof = False
        self._printed = io.StringIO()
        self._read_to = 0

    @property
    def printed(self) -> str:
        return self._printed.getvalue()

    @property
    def after(self) -> str:
        """What was printed after the last question."""
        return self.printed[self._read_to :]

    @property
    def screen(self) -> str:
        """All of it as a terminal would show it, typed answers included."""
        typed = self.typed + [""] * (len(self.before) - len(self.typed))
        return "".join(f"{a}{b}\n" for a, b in zip(self.before, typed, strict=True)) + self.after

    def write(self, text: str) -> int:
        if self._printed.tell() + len(text) > MOST_OUTPUT:
            stop(f"still printing at the output limit of {MOST_OUTPUT:,} characters")
        return self._printed.write(text)

    def ask(self, prompt: object = "") -> str:
        if len(self.prompts) - len(self.typed) >= MOST_QUESTIONS_AFTER_THE_END:
            stop("still asking after the input had ended; does an `except:` catch EOFError?")
        if len(self.prompts) >= MOST_QUESTIONS:
            stop(f"still asking at the limit of {MOST_QUESTIONS} questions")
        self.prompts.append(str(prompt))
        self.before.append(self.after + str(prompt))
        self._read_to = self._printed.tell()
        if self._choose is None and not self.unused:
            raise EOFError("input() was called, and there is nothing more to type")
        self.typed.append(self._choose(self) if self._choose else self.unused.pop(0))
        return self.typed[-1]


class _Terminal(io.TextIOBase):
    """Replaces a standard stream, and passes its text to the current `Talk`."""

    encoding = "utf-8"

    def __init__(self, keep: bool) -> None:
        self._keep = keep

    def write(self, text: str) -> int:
        if not _talks:
            return sys.stdout.write(text) if sys.stdout is not self else len(text)
        return _talks[-1].write(text) if self._keep else len(text)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        try:
            return _input() + "\n"
        except EOFError:
            return ""

    def reconfigure(self, **options: object) -> None:
        """Accepted as on a real stream; there is nothing to set."""


_talks: list[Talk] = []


def _input(prompt: object = "") -> str:
    # An answer may keep this function (`def ask(read=input)`) and call it long afterwards.
    return _talks[-1].ask(prompt) if _talks else builtins.input(prompt)


def current_talk() -> Talk:
    return _talks[-1] if _talks else Talk()


def screen_from_now() -> Callable[[], str]:
    """A function that returns what the current `Talk` has shown since this call."""
    talk = current_talk()
    before = len(talk.screen)
    return lambda: talk.screen[before:]


_sleep = time.sleep


def pause(seconds: float) -> None:
    """Replaces time.sleep. Nobody watches a scripted run, so the student's pauses are skipped."""
    _sleep(min(seconds, 0) if _talks and is_students(sys._getframe(1)) else seconds)


@contextmanager
def scripted(answers: Answers = ()) -> Iterator[Talk]:
    """Within this block nothing reaches the screen, and input() takes the given answers."""
    swaps: list[tuple[object, str, object]] = [
        (builtins, "input", _input),
        (sys, "stdin", _Terminal(keep=False)),
        (sys, "stdout", _Terminal(keep=True)),
        (sys, "stderr", _Terminal(keep=False)),
        (time, "sleep", pause),
    ]
    shell = get_ipython()
    if shell and shell.user_ns.get("sleep") is _sleep:  # after `from time import sleep`
        swaps.append((shell.user_module, "sleep", pause))
    if hasattr(shell, "ask_exit"):  # or exit() in an answer would end the kernel
        swaps.append((shell, "ask_exit", sys.exit))
    kernel = getattr(shell, "kernel", None)
    if hasattr(kernel, "_input_request"):  # for an answer that kept the kernel's own input()
        swaps.append((kernel, "_allow_stdin", True))
        swaps.append((kernel, "_input_request", lambda prompt, *_, **__: _input(prompt)))
    originals = [(owner, name, getattr(owner, name)) for owner, name, _ in swaps]
    _talks.append(Talk(answers))
    try:
        for owner, name, value in swaps:
            setattr(owner, name, value)
        yield _talks[-1]
    finally:
        _talks.pop()
        for owner, name, value in originals:
            setattr(owner, name, value)
