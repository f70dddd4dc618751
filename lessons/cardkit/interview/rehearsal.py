"""Lets a student try an interview on their own saved code, with new questions each time."""

import secrets
from functools import partial

from IPython.display import display

from cardkit import mode
from cardkit.interview.asking import sheet_for, unrun_sheet, wanted
from cardkit.interview.pieces import Piece, ranked
from cardkit.interview.sheet import Sheet, best_sheet, first_full
from cardkit.notebook import markup, replay, saved
from cardkit.notebook.readings import STUDENTS_ROLES, Reading

NOT_STARTED = (
    "○ not started: the saved notebooks hold no function or method of yours yet. "
    "Write one, save, and run this cell again."
)
ENDING = "Answer aloud before you open a key. Run this cell again for new questions."


def rehearse(seed: str | None = None) -> None:
    """Show a piece of your saved code, and questions on it like those of an interview."""
    if not mode.current.watched:
        return
    seed = str(secrets.token_hex() if seed is None else seed)
    notebooks, problems = saved.read_lab()
    for problem in problems:
        print(f"! {problem}")
    for notebook in notebooks:
        if notebook.unsaved():
            print(f"! {notebook.path} has changes that are not saved. This uses the saved code.")
    if sheet := _sheet(notebooks, seed):
        display({"text/html": _as_html(sheet), "text/plain": _as_text(sheet)}, raw=True)
    else:
        print(NOT_STARTED)


def _sheet(notebooks: list[saved.Saved], seed: str) -> Sheet | None:
    ways = []
    for reading in map(replay.chosen_reading, notebooks):
        own = [cell.source for cell in reading.tested if cell.role in STUDENTS_ROLES]
        if pieces := ranked(own, seed):
            ways.append((reading, pieces))
    ways.sort(key=lambda way: -way[1][0].promise(seed))

    def attempt(made_up: bool) -> Sheet | None:
        return best_sheet(partial(_ask, *way, seed, made_up) for way in ways)

    sheet = first_full(partial(attempt, made_up) for made_up in (False, True))
    return sheet or unrun_sheet(piece for _, pieces in ways for piece in pieces)


def _ask(
    reading: Reading, pieces: list[Piece], seed: str, made_up: bool, floor: float
) -> Sheet | None:
    if not (functions := wanted(pieces, floor)):
        return None
    checks = [cell.source for cell in reading.cells if cell.role == "test"]
    with replay.names_after(reading) as names:
        return sheet_for(names, functions, None if made_up else checks, seed, floor)


def _as_html(sheet: Sheet) -> str:
    parts = [f"<p>{markup.sentence(note)}</p>" for note in sheet.notes]
    parts.append(f"<p>Your <code>{markup.text(sheet.subject)}</code>, without its comments:</p>")
    parts.append(markup.code(sheet.numbered))
    if sheet.helpers:
        parts += ["<p><br>It also runs this code of yours:</p>", markup.code(sheet.helpers)]
    for number, question in enumerate(sheet.questions, 1):
        parts.append('<div style="margin-top:10px">')
        if question.shown:
            parts += [f"<p>{markup.sentence(sheet.call_heading(number))}</p>"]
            parts += [f"<blockquote>{markup.code(question.shown)}</blockquote>"]
        parts.append(f"<b>{number}.</b> {markup.sentence(question.prompt)}")
        key = markup.sentence(f"{question.answer} {question.why}")
        parts.append(f'<details><summary style="cursor:pointer">Key</summary>{key}</details></div>')
    return f'<div class="cardkit-rehearsal">{"".join(parts)}<p><br><i>{ENDING}</i></p></div>'


def _as_text(sheet: Sheet) -> str:
    asked = (f"{q.shown}\n{n}. {q.prompt}".strip() for n, q in enumerate(sheet.questions, 1))
    return "\n\n".join(filter(None, [*sheet.notes, sheet.numbered, sheet.helpers, *asked]))
