"""Runs in the student's browser as each kernel starts, so that runaway code leaves it usable."""

import builtins
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from IPython import get_ipython
from pyodide_kernel import stderr_stream, stdout_stream

# Near 300 calls deep, a `__str__` that calls itself overflows the browser's stack. That ends
# Python without a word, where the student needs a RecursionError.
DEEPEST = 200
# The page must draw each message and each character, so endless printing would freeze it.
SINGLE_WRITES, MOST_WRITES = 400, 20_000
SINGLE_CHARACTERS, MOST_CHARACTERS = 10_000, 300_000
MOST_DISPLAYS = 1000
BATCH_SECONDS = 0.5


class Printing:
    """Passes a cell's first writes on at once, and later ones in batches. Stops a flood."""

    def __init__(self) -> None:
        self.held: list[tuple[Any, str]] = []  # the stream, and the text
        self.writes, self.characters, self.displays, self.sent_at = 0, 0, 0, 0.0

    def write(self, stream: Any, text: str) -> None:
        if self.writes < MOST_WRITES and self.characters < MOST_CHARACTERS:
            self.held.append((stream, text[: MOST_CHARACTERS - self.characters]))
        self._count(text)
        is_little = self.writes <= SINGLE_WRITES and self.characters <= SINGLE_CHARACTERS
        if is_little or time.monotonic() - self.sent_at > BATCH_SECONDS:
            self.flush()

    def display(self, data: dict[str, Any], *args: Any, **options: Any) -> None:
        self.flush()
        self.displays += 1
        # A picture may be large, so only what is plain text counts by its size.
        self._count(data["text/plain"] if list(data) == ["text/plain"] else "")
        publish(data, *args, **options)

    def _count(self, text: str) -> None:
        self.writes += 1
        self.characters += len(text)
        too_many = self.writes > MOST_WRITES or self.displays > MOST_DISPLAYS
        if too_many or self.characters > MOST_CHARACTERS:
            raise KeyboardInterrupt("This cell printed too much. Is there a loop that never ends?")

    def flush(self) -> None:
        for stream, writes in groupby(self.held, key=itemgetter(0)):
            type(stream).write(stream, "".join(text for _, text in writes))
        self.held, self.sent_at = [], time.monotonic()

    def start_again(self) -> None:
        self.flush()
        self.writes = self.characters = self.displays = 0


def ask(prompt: object = "") -> str:
    """`input`, once all that was printed is on the screen."""
    printing.start_again()
    return shell.input(str(prompt))


@contextmanager
def within_limits() -> Iterator[None]:
    """For one cell, or one click on a widget. Pyodide's kernel forgets both between cells."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(DEEPEST)
    builtins.input = ask
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)
        printing.start_again()


def load_cardkit(info: Any) -> None:
    """Before the first cell that is run, whichever it is. By then the folder is the notebook's."""
    shell.events.unregister("pre_run_cell", load_cardkit)
    from cardkit.notebook.workbench import before_cell

    before_cell(info)


shell = get_ipython()
shell.events.register("pre_run_cell", load_cardkit)
printing = Printing()
stdout_stream.write = partial(printing.write, stdout_stream)
stderr_stream.write = partial(printing.write, stderr_stream)
publish, shell.display_pub.publish = shell.display_pub.publish, printing.display
shell.events.register("post_execute", printing.start_again)  # the steps under an answer still show
shell.run_cell = within_limits()(shell.run_cell)
shell.kernel.comm_manager.comm_msg = within_limits()(shell.kernel.comm_manager.comm_msg)
shell.Completer.use_jedi = False
# Each look into the notebook's folder is a slow request, so imports try it last.
sys.path[:] = [*filter(None, sys.path), ""]
