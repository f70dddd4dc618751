"""Draws an answer's steps. It is Markdown, so that Jupyter shows a task as the notebook does."""

from collections.abc import Sequence
from urllib.parse import quote

from cardkit.checking.failures import Failure
from cardkit.code.frames import cell_key
from cardkit.diagnosis import Diagnosis
from cardkit.notebook import markup
from cardkit.notebook.skill_behind import Advice, skill_behind
from cardkit.notebook.steps import Attempt
from cardkit.pictures.player import offer

# Shift+Enter centres the next cell, which pushes the failure off the screen. This scrolls back,
# but only for the cell that was just run: not on "Run All", nor when the notebook is opened.
_SCROLL = """<script>(script => setTimeout(() => {
  const box = script.parentElement, cell = box.closest(".jp-Cell");
  if (![cell, cell?.nextElementSibling].some(near => near?.matches(".jp-mod-active"))) return;
  box.scrollIntoView({block: "end"});
  box.querySelector(".cardkit-steps > .cardkit-cause, [open] > summary")
    ?.scrollIntoView({block: "nearest"});
}, 200))(document.currentScript)</script>"""
_NUMBERS = (
    "<style>.jp-Cell:has(.cm-lineNumbers) .cardkit-tip {display: none}</style>"
    f'<small class="cardkit-tip" style="color:{markup.QUIET}">'
    "No line numbers? Press Esc, then Shift+L.</small>"
)


def tally(attempts: Sequence[Attempt]) -> str:
    return f"{sum(attempt.done for attempt in attempts)} of {len(attempts)} done"


def steps_view(
    attempts: Sequence[Attempt],
    source: str,
    error: BaseException | None,
    cause: Diagnosis | None,
    is_early: bool = False,
) -> dict[str, str]:
    """The output for the cell `source`. The cause of its own error comes before any step.

    An early one has no players yet, as they are slow to draw.
    """
    first = None if cause else next((attempt for attempt in attempts if not attempt.done), None)
    html = [_step(attempt, source, attempt is first, is_early) for attempt in attempts]
    plain = [f"[{_mark(attempt)[0]}] {attempt.step.title}" for attempt in attempts]
    if cause:
        html.insert(0, _cause(cause, source) + _practice(skill_behind(cause)))
        plain.insert(0, str(cause))
    elif not (first or error):
        html.append("<div><b>All done.</b> Save the notebook, and continue below.</div>")
    if first and first.failure:
        plain.append(str(first.failure))
    style = 'style="line-height:1.5"' + ' aria-busy="true"' * is_early
    box = f'<div class="cardkit-steps" {style}>{"".join(html)}{_SCROLL}</div>'
    return {"text/markdown": box, "text/plain": "\n".join(plain)}


def _mark(attempt: Attempt) -> tuple[str, str]:
    if attempt.done:
        return "✓", markup.GOOD
    return ("✗", markup.BAD) if attempt.failure and attempt.failure.started else ("○", markup.QUIET)


def _step(attempt: Attempt, source: str, is_open: bool, is_early: bool) -> str:
    mark, colour = _mark(attempt)
    title = markup.text(attempt.step.title)
    line = f'<b style="color:{colour}">{mark}</b> ' + (f"<b>{title}</b>" if is_open else title)
    columns = [_failure(attempt.failure, source)] if attempt.failure else []
    if failure := attempt.failure:
        columns[0] += _practice(skill_behind(failure.cause, failure, attempt.step.skill))
    if attempt.step.task:
        columns.append(f"\n\n{attempt.step.task}\n\n")
    body = "".join(f'<div style="flex:1 1 24em;min-width:0">{c}</div>' for c in columns if c)
    frame = f"margin:2px 0 6px 4px;padding:4px 0 0 14px;border-left:2px solid {colour}"
    return (
        f'<details{" open" if is_open else ""}><summary style="cursor:pointer">{line}</summary>'
        f'<div style="{frame}"><div style="display:flex;flex-wrap:wrap;gap:4px 24px">{body}</div>'
        f"{attempt.picture.replace(chr(10), '&#10;')}"
        f"{'' if is_early else offer(attempt.watch, brief=not is_open)}</div></details>"
    )


def _failure(failure: Failure, source: str) -> str:
    if not failure.started:
        return markup.sentence(failure.rows[0][1])
    rows = "".join(
        f'<span style="color:{markup.QUIET}">{markup.text(label)}</span>'
        + (f"<div>{markup.sentence(text)}</div>" if label == "hint" else markup.code(text))
        for label, text in failure.rows
    )
    grid = "display:grid;grid-template-columns:auto 1fr;gap:2px 12px;align-items:baseline"
    cause = _cause(failure.cause, source) if failure.cause else ""
    return f'{cause}<div style="{grid}">{rows}</div>'


def _cause(cause: Diagnosis, source: str) -> str:
    where = "" if cause.cell == cell_key(source) else " of another cell"
    return markup.cause(cause, where) + _NUMBERS


def _practice(advice: Advice | None) -> str:
    if not advice:
        return ""
    title = markup.sentence(advice.title)
    if advice.lesson:
        title = f'<a href="{quote(advice.lesson.as_posix())}#Practice">{title}</a>'
    call = f'<code style="user-select:all">{markup.text(advice.call)}</code>'
    return f'<div style="margin-top:6px">To practise: {title}. In a new cell, run {call}.</div>'
