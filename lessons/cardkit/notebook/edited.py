"""Warns that a check's result is out of date, when its answer was edited after it last ran.

A kernel learns of an edit only when the notebook is saved. JupyterLab marks an edited cell at once,
so a style sheet in the output uses that mark to show the warning.
"""

from contextlib import suppress

from IPython.display import display

from cardkit.code.frames import cell_key
from cardkit.notebook import saved
from cardkit.notebook.steps import Answer

_NOTE = (
    '<div class="cardkit-{place}-{key}" style="display:none"><i>You have edited your answer since '
    "it last ran, so this result is for the old code. Run the answer cell again.</i></div>"
)
_STYLE = """<style>
.jp-Notebook:has(.jp-mod-dirty .cardkit-answer-KEY) :is(.cardkit-answer-KEY, .cardkit-check-KEY)
  {display: block !important}
.jp-Notebook:has(.jp-mod-dirty .cardkit-answer-KEY) .jp-OutputArea:has(.cardkit-check-KEY) pre
  {text-decoration: line-through}
.jp-Notebook:not(:has(.jp-mod-dirty .cardkit-answer-KEY))
  .jp-OutputArea-child:has(.cardkit-check-KEY) {display: none}
</style>"""

_last: dict[str, tuple[Answer, str]] = {}  # by answer: as it was saved then, and what ran


def note_run(answer: Answer, source: str) -> None:
    _last[answer.cell.name] = answer, source


def since_run() -> set[str]:
    """The code, as it last ran, of each answer that has since been edited and saved."""
    found = set()
    for name, (then, source) in _last.items():
        with suppress(saved.Unreadable):
            cells = saved.read(then.notebook.path.stem).cells
            now = next((cell.source for cell in cells if cell.name == name), source)
            if now.strip() not in (source.strip(), then.cell.source.strip()):
                found.add(source.strip())
    return found


def mark_steps(answer: Answer) -> str:
    """The warning to put above this answer's steps. It shows only once the answer is edited."""
    key = cell_key(answer.cell.name)
    return _NOTE.format(place="answer", key=key) + _STYLE.replace("KEY", key)


def mark_check(source: str) -> None:
    """Add a note to the output of this check cell, which shows while its answer is edited."""
    for name, (answer, _) in _last.items():
        if any(step.check.strip() == source.strip() for step in answer.steps()):
            note = _NOTE.format(place="check", key=cell_key(name))
            display({"text/html": note, "text/plain": ""}, raw=True)
