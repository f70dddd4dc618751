"""Draws one moment of a recorded run: its code, calls, objects and printed text."""

import re
import textwrap
from functools import lru_cache
from html import escape

from cardkit.pictures import object_layout
from cardkit.pictures.object_graph import boxes_at
from cardkit.tracing.model import GIVEN, Call, Moment, Run

LINES_AROUND = 4
LINES_PRINTED = 4
_CODE = "font:15px/1.4 ui-monospace,monospace;white-space:pre-wrap;overflow-wrap:anywhere"
_SHADES = {
    "line": "#3584e4",
    "return": "#26a269",
    "end": "#26a269",
    "error": "#e5484d",
    "waiting": "#888888",
}


def draw_moment(run: Run, index: int) -> str:
    """The moment `run.moments[index]`, as HTML that needs no script and no style sheet."""
    moment = run.moments[index]
    left = _listing(run, moment.calls[0], moment) if moment.calls[0].cell == GIVEN else ""
    if moment.call.cell != GIVEN:
        left += _heading(f"in {moment.call.name}") + _listing(run, moment.call, moment)
    elif moment.call.name:  # a function that the given lines define themselves
        left = _listing(run, moment.call, moment)
    if printed := run.printed[: moment.printed].splitlines():
        last = "\n".join(line[:200] for line in printed[-LINES_PRINTED:])
        left += f'{_heading("printed")}<div style="{_CODE};background:#8882">{escape(last)}</div>'
    return (
        '<div style="display:flex;flex-wrap:wrap;gap:6px 16px;align-items:flex-start">'
        f'<div style="flex:1 1 380px;min-width:0">{left}</div>'
        f'<div style="flex:1.4 1 420px;min-width:0;overflow-x:auto">{diagram(moment)}</div></div>'
    )


def diagram(moment: Moment) -> str:
    """Just the calls and their objects, as SVG."""
    calls = tuple(call._replace(line=0) for call in moment.calls)
    return _diagram(moment._replace(calls=calls, printed=0, skipped=0))


@lru_cache(maxsize=128)  # most lines change no object
def _diagram(moment: Moment) -> str:
    return object_layout.draw(boxes_at(moment))


def caption(run: Run, index: int) -> str:
    """What happens at this moment, in a sentence."""
    moment = run.moments[index]
    call, value = moment.call, moment.words(moment.value)
    where = f"Line {call.line}" + (f" in {call.name}" if call.cell != GIVEN else "")
    words = {
        "line": f"{where} runs next.",
        "return": f"{call.name} returns {'nothing (None)' if value == 'None' else value}.",
        "error": f"{where} raises {value}",
        "end": "Done." if moment.value is None else f"The result is {value}.",
    }[moment.event]
    if run.stopped and moment is run.moments[-1]:
        words = f"{where}: the record ends here, because {run.stopped}."
    lines = f"{moment.skipped:,} line{'' if moment.skipped == 1 else 's'}"
    return f"(Skipped {lines}.) {words}" if moment.skipped else words


def _heading(words: str) -> str:
    return f'<div style="margin-top:6px;font-size:15px;font-weight:700">{escape(words)}</div>'


def _listing(run: Run, call: Call, moment: Moment) -> str:
    """The lines around a call's current line, which is marked: in grey if it waits for a call."""
    event = moment.event if call is moment.call else "waiting"
    return _lines_around(run.sources[call.cell], call.line, event, call.cell == GIVEN)


@lru_cache(maxsize=128)
def _lines_around(source: str, at: int, event: str, is_given: bool) -> str:
    lines, colour = source.split("\n"), _SHADES[event]
    first, last = max(1, at - LINES_AROUND), min(len(lines), at + LINES_AROUND)
    if not is_given:
        heads = [n for n in range(first, last + 1) if re.match(r"\s*(def |@)", lines[n - 1])]
        first = max([first, *(n for n in heads if n <= at)])
        last = min([last, *(n - 1 for n in heads if n > at)])
    elif event == "waiting":
        first, last = max(1, at - 2), at
    shown = textwrap.dedent("\n".join(lines[first - 1 : last])).rstrip().split("\n")
    rows = []
    for number, line in enumerate(shown, first):
        if re.fullmatch(r' *""".*"""', line) and number != at:
            continue
        margin = len(line) - len(line.lstrip(" ")) + 2  # where the rest of a long line goes
        shade = f"background:{colour}33;box-shadow:inset 4px 0 {colour}" if number == at else ""
        rows.append(
            f'<div style="display:flex;{shade}">'
            f'<span style="flex:0 0 2.4em;text-align:right;margin-right:.8em;opacity:.6">{number}'
            f'</span><span style="padding-left:{margin}ch;text-indent:-{margin}ch">{escape(line)}'
            "</span></div>"
        )
    return f'<div style="{_CODE}">{"".join(rows)}</div>'
