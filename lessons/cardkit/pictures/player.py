"""Plays a recorded run. All its pictures are in the output, so it needs no kernel once shown."""

import json
import textwrap
import zlib
from base64 import b64encode
from dataclasses import replace
from functools import cache
from html import escape
from importlib.resources import files

from IPython.core.getipython import get_ipython
from IPython.display import display

from cardkit.checking.probe import notebook_names
from cardkit.checking.recording import record
from cardkit.checking.talk import Answers
from cardkit.pictures.charts import as_images
from cardkit.pictures.moments import caption, draw_moment
from cardkit.pictures.rows import FONT
from cardkit.tracing.model import Run, Watch

BRIEF = 12  # moments


def watch(code: str, typing: Answers = (), rounds: int = 5) -> None:
    """Play these lines one step at a time, into the notebook's own functions and classes.

    The lines see the notebook's names, and names that they assign stay inside. `typing` holds the
    answers to `input()`. A loop is folded after this many `rounds`.

        cardkit.watch('''
            deck = Deck()
            print(deck.deal_card())
        ''')
    """
    if not isinstance(code, str):
        raise TypeError('Give the code as text, in quotes: cardkit.watch("Card(12, 3)").')
    if not (code := textwrap.dedent(code).strip()):
        raise ValueError('There is no code to watch. Try cardkit.watch("total = 1 + 2").')
    names = notebook_names(getattr(get_ipython(), "user_ns", {}))
    typed = [typing] if isinstance(typing, str) else typing
    run = record(code, names, typed, rounds=rounds)
    start = len(run.moments) - 1 if run.error or run.stopped else 0
    html = player(run, start, as_images(draw_moment(run, start)))
    display({"text/html": html, "text/plain": f"Watch it run:\n{code}"}, raw=True)


def offer(watch: Watch | None, brief: bool = False) -> str:
    """A fold-out with the player of a failed check, or "" if there is no record.

    A brief one, which is quicker to draw, has only the moments around the fault.
    """
    if watch is None:
        return ""
    run, focus, rest = watch.run, watch.focus, ""
    if brief and len(run.moments) > BRIEF:
        first = max(0, min(focus + 3, len(run.moments)) - BRIEF)
        ending = run.stopped if first + BRIEF == len(run.moments) else ""
        run = replace(run, moments=run.moments[first : first + BRIEF], stopped=ending)
        focus, rest = focus - first, "<small>For the whole run, run this step's check cell.</small>"
    return (
        '<details class="cardkit-watch" style="margin:6px 0"><summary style="cursor:pointer">'
        "<b>Watch it run</b>, one line at a time</summary>"
        f"{player(run, focus)}{rest}</details>"
    )


def player(run: Run, start: int = 0, still: str = "") -> str:
    """HTML on one line, which opens at the moment `start`.

    A notebook that is not trusted drops the script, and shows `still` instead.
    """
    frames = [(caption(run, n), draw_moment(run, n)) for n in range(len(run.moments))]
    packed = b64encode(zlib.compress(json.dumps(frames).encode(), 4)).decode()
    return (
        f'<div class="cardkit-player" data-start="{start}" data-frames="{packed}" style="{FONT}">'
        f"<div>{escape(frames[start][0]) if still else ''}</div>{still.replace(chr(10), '&#10;')}"
        f"<i>Run the cell again to get the buttons.</i><script>{_script()}</script></div>"
    )


@cache
def _script() -> str:
    lines = files(__package__).joinpath("player.js").read_text(encoding="utf-8").splitlines()
    return " ".join(line.strip() for line in lines if not line.strip().startswith("//"))
