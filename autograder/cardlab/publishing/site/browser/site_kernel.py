"""Runs in the student's browser as each kernel starts, so that runaway code leaves it usable."""

import builtins
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython import get_ipython
from pyodide_kernel import stdout_stream

# Near 300 calls deep, a `__str__` that calls itself overflows the browser's stack. That ends
# Python without a word, where the student needs a RecursionError.
DEEPEST = 200
# Each write is a message that the page must draw, so a loop that prints for ever would freeze it.
SINGLE_WRITES, MOST_WRITES = 400, 20_000
BATCH_SECONDS = 0.5


class Printing:
    """Passes a cell's first writes on at once, and later ones in batches. Stops a flood."""

    def __init__(self) -> None:
        self.send = stdout_stream.write
        self.held: list[str] = []
        self.writes, self.sent_at = 0, 0.0

    def write(self, text: str) -> None:
        self.writes += 1
        if self.writes > MOST_WRITES:
            raise KeyboardInterrupt("This cell printed too much. Is there a loop that never ends?")
        self.held.append(text)
        if self.writes <= SINGLE_WRITES or time.monotonic() - self.sent_at > BATCH_SECONDS:
            self.flush()

    def flush(self) -> None:
        if self.held:
            self.send("".join(self.held))
        self.held, self.sent_at = [], time.monotonic()

    def start_again(self) -> None:
        self.flush()
        self.writes = 0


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
stdout_stream.write = printing.write
shell.run_cell = within_limits()(shell.run_cell)
shell.kernel.comm_manager.comm_msg = within_limits()(shell.kernel.comm_manager.comm_msg)
shell.Completer.use_jedi = False
# Each look into the notebook's folder is a slow request, so imports try it last.
sys.path[:] = [*filter(None, sys.path), ""]
