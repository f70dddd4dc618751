"""Draws a question, the place for its answer, and the verdict."""

import re
from collections.abc import Iterable
from html import escape
from string import ascii_uppercase

from cardkit.code.colours import coloured
from cardkit.notebook.markup import sentence
from cardkit.questions import GAP, Marked, Question

_WIDEST_IN_PAIRS = 420  # pixels


def program(question: Question, given: str, closed: bool) -> str:
    """The code, and the output under it. In `find`, its lines are the choices."""
    lines, shown = [], coloured(question.code).split("\n")
    for number, (line, html) in enumerate(zip(question.code.split("\n"), shown, strict=False), 1):
        text = f'<span class="number">{number}</span><span>{html}</span>'
        if not line.strip():
            lines.append('<div class="blank"></div>')
        elif question.form == "find":
            lines.append(_choice(question, str(number), text, given, closed, first=not lines))
        else:
            lines.append(f'<div class="{"gap" * (line.strip() == GAP)}">{text}</div>')
    return f'<div class="listing">{"".join(lines)}</div>' if question.code else ""


def choices(question: Question, given: str, closed: bool) -> str:
    """The diagrams. Once it is answered, only the right one and the student's."""
    pictures = question.pictures or [f"<pre>{escape(text)}</pre>" for text in question.choices]
    widths = re.findall(r'viewBox="0 0 (\d+)', "".join(pictures))
    is_wide, each = any(int(width) > _WIDEST_IN_PAIRS for width in widths), []
    for index, (letter, picture) in enumerate(zip(ascii_uppercase, pictures, strict=False)):
        html = f"<b>{letter}</b><div>{picture}</div>"
        if not closed or letter in (given, question.answer):
            each.append(_choice(question, letter, html, given, closed, first=not index))
        if is_wide and not closed:
            each.append(f'<figure aria-hidden="true">{html}</figure>')
    kind = "choices" + " wide" * is_wide + " closed" * closed
    return f'<div class="{kind}" role="radiogroup">{"".join(each)}</div>'


def _choice(
    question: Question, value: str, html: str, given: str, closed: bool, first: bool
) -> str:
    marks = " checked" * (value == given) + (" disabled" if closed else " data-focus" * first)
    kind = "key" * (closed and value == question.answer)
    radio = f'<input type="radio" name="answer" value="{value}" required{marks}>'
    return f'<label class="{kind}">{radio}{html}</label>'


def text_box(question: Question, given: str) -> str:
    if question.call:
        return (
            '<label>Your input<textarea name="answer" class="short" rows="1" required data-focus>'
            f"{escape(given)}</textarea></label>"
        )
    is_code = question.form != "predict"
    label, kind, rows = ("Your code", "code", 7) if is_code else ("Your answer", "", 3)
    return (
        f'<label>{label}<textarea name="answer" class="{kind}" rows="{rows}" required data-focus '
        f'spellcheck="false" autocapitalize="off">\n{escape(given or question.start)}</textarea>'
        "</label>"
    )


def verdict(question: Question, given: str, marked: Marked | None, closed: bool) -> str:
    """What the answer earned. When the question is `closed`, the right answer too."""
    if marked and not marked.counts:
        return note(sentence(marked.why))
    shown, typed = list(marked.rows if marked else ()), question.form == "predict"
    if marked and marked.right:
        shown += [("it prints", question.answer)] * typed
        return note(f"<b>✓ Right.</b> {sentence(marked.why)}", rows(shown), kind="right")
    parts = []
    if marked:
        is_repeated = closed and marked.why in question.why and marked.why != question.why
        parts.append(f"<b>✗ Not quite.</b> {'' if is_repeated else sentence(marked.why)}")
        shown += [("you said", given)] * typed
    if closed:
        label = {"predict": "it prints", "diagram": "the answer is", "find": "the bug is in line"}
        shown.append((label.get(question.form, "one answer"), question.answer))
    parts.append(rows(shown))
    if closed and not (marked and question.why in marked.why):
        parts.append(sentence(question.why))
    return note(*parts, kind="wrong" if marked else "") if marked or closed else ""


def rows(pairs: Iterable[tuple[str, str]]) -> str:
    cells = "".join(
        f"<small>{escape(label)}</small>"
        + (f"<p>{sentence(text)}</p>" if label == "hint" else f"<pre>{escape(text)}</pre>")
        for label, text in pairs
    )
    return f'<div class="rows">{cells}</div>' if cells else ""


def note(*parts: str, kind: str = "") -> str:
    inside = "".join(f"<div>{part}</div>" for part in parts if part)
    return f'<div class="verdict {kind}">{inside}</div>'
