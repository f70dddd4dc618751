"""Progress over the whole lab: the visible checks of every saved notebook."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from IPython.display import display

from cardkit import mode
from cardkit.checking.limits import Stopped, time_limit
from cardkit.code.frames import cell_key
from cardkit.diagnosis import Diagnosis
from cardkit.notebook import markup, saved
from cardkit.notebook.replay import replay

SECONDS = 60  # for one notebook
WORDS = {"✓": "done", "✗": "failing", "○": "not started"}


@dataclass
class NotebookProgress:
    """How far one notebook is."""

    notebook: str
    items: list[list[str]] = field(default_factory=list)  # [mark, title]
    problem: str = ""
    cause: Diagnosis | None = None  # a mistake in this notebook's own cells

    @property
    def done(self) -> int:
        return sum(mark == "✓" for mark, _ in self.items)

    @property
    def is_started(self) -> bool:
        return bool(self.problem or self.cause) or any(mark != "○" for mark, _ in self.items)

    @property
    def next(self) -> str:
        todo = (f"{WORDS[mark]}: {title}" for mark, title in self.items if mark != "✓")
        return self.problem or next(todo, "all done")


def progress() -> None:
    """Show how far the whole lab is, going by the notebooks as they were last saved."""
    if mode.current.watched:
        show_standings(standings())


def standings() -> list[NotebookProgress]:
    """Run the checks of every saved notebook. The open notebook's names are left alone."""
    rows, causes = [], []
    cells: dict[str, NotebookProgress] = {}
    for name in saved.lab_notebooks():
        rows.append(row := NotebookProgress(name))
        try:
            notebook = saved.read(name)
            cells |= {cell_key(cell.code): row for cell in notebook.cells}
            with time_limit(SECONDS):
                causes += [(row, cause) for cause in _fill(row, notebook)]
        except saved.Unreadable as problem:
            row.problem = str(problem)
        except Stopped:
            row.problem = "The checks did not finish. Run this notebook's own checks to see why."
    # Show each mistake beside the notebook that holds it, even if a later one ran into it.
    for met_in, cause in causes:
        row = cells.get(cause.cell, met_in)
        row.cause = row.cause or cause
    return rows


def _fill(row: NotebookProgress, notebook: saved.Saved) -> list[Diagnosis]:
    """Add the notebook's checks and written answers to its row. Returns why checks failed."""
    ran = replay(notebook)
    failures = [failure for _, _, failure in ran.checks if failure]
    errors = [failure for _, failure in ran.errors] if failures else []
    for _, title, failure in ran.checks:
        row.items.append(["✓" if not failure else "✗" if failure.started or errors else "○", title])
    row.items += [["✓" if text else "○", "A written answer"] for text in written_answers(notebook)]
    if notebook.unsaved():
        row.problem = f"{notebook.path} has changes that are not saved. Save it first."
    own = {cell_key(cell.code) for cell in notebook.cells}  # the row names only the first failure
    shown = failures[:1] + [f for f in failures if f.cause and f.cause.cell not in own]
    return [failure.cause for failure in errors + shown if failure.cause]


def written_answers(notebook: saved.Saved) -> list[str]:
    """What the student wrote for each question, or ""."""
    cells = (cell for cell in notebook.cells if cell.role == "written")
    return [cell.source.replace("YOUR ANSWER HERE", "").strip() for cell in cells]


def show_standings(rows: Sequence[NotebookProgress]) -> None:
    if not rows:
        print("There is no lab notebook in this folder. Run this from one of the lab's notebooks.")
        return
    done, total = sum(row.done for row in rows), sum(len(row.items) for row in rows)
    summary = f"{done} of {total} done, in the notebooks as you last saved them."
    table = "".join(map(_html, rows))
    html = f'<table style="font-size:1em;table-layout:auto">{table}</table><p>{summary}</p>'
    display({"text/plain": "\n".join([*map(_plain, rows), summary]), "text/html": html}, raw=True)


def _plain(row: NotebookProgress) -> str:
    line = f"{row.notebook}  {''.join(mark for mark, _ in row.items)}  {row.next}"
    return f"{line}\n    {row.cause}" if row.cause else line


def _html(row: NotebookProgress) -> str:
    cells = [
        f"<b>{markup.text(row.notebook)}</b>",
        f'<progress value="{row.done}" max="{len(row.items) or 1}"></progress>',
        f"{row.done}&nbsp;of&nbsp;{len(row.items)}",
        markup.text(row.next) + (markup.cause(row.cause) if row.cause else ""),
    ]
    return "<tr>" + "".join(f'<td style="text-align:left">{c}</td>' for c in cells) + "</tr>"
