"""Progress over the whole lab: the visible checks of every saved notebook."""

import json
import os
import subprocess
import sys
from dataclasses import asdict, dataclass, field
from html import escape
from pathlib import Path

from IPython.display import display

from cardkit import mode
from cardkit.checking.talk import scripted
from cardkit.notebook import saved
from cardkit.notebook.replay import replay

SECONDS = 180
WORDS = {"✓": "done", "✗": "failing", "○": "not started"}


@dataclass
class NotebookProgress:
    """How far one notebook is."""

    notebook: str
    items: list[list[str]] = field(default_factory=list)  # [mark, title]
    problem: str = ""

    @property
    def done(self) -> int:
        return sum(mark == "✓" for mark, _ in self.items)

    @property
    def is_started(self) -> bool:
        return bool(self.problem) or any(mark != "○" for mark, _ in self.items)

    @property
    def next(self) -> str:
        todo = (f"{WORDS[mark]}: {title}" for mark, title in self.items if mark != "✓")
        return self.problem or next(todo, "all done")


def progress() -> None:
    """Show how far the whole lab is, going by the notebooks as they were last saved."""
    if mode.current.watched:
        show_standings(standings())


def standings() -> list[NotebookProgress]:
    """Run the checks in a new Python, so that this notebook's names are left alone."""
    home = str(Path(__file__).parents[2])
    start = (
        f"import sys; sys.path.append({home!r}); import cardkit.notebook.progress as o; o.report()"
    )
    try:
        result = subprocess.run(
            [sys.executable, "-P", "-c", start],
            capture_output=True,
            stdin=subprocess.DEVNULL,
            timeout=SECONDS,
        )
        return [NotebookProgress(**row) for row in json.loads(result.stdout.splitlines()[-1])]
    except (subprocess.TimeoutExpired, ValueError, IndexError, TypeError):
        problem = "The checks did not finish. Run each notebook's own checks to see why."
        return [NotebookProgress(name, problem=problem) for name in saved.lab_notebooks()]


def report() -> None:
    mode.current = mode.PROGRESS
    sys.path.append(os.getcwd())
    with scripted():
        rows = [asdict(_standing(name)) for name in saved.lab_notebooks()]
    print("\n" + json.dumps(rows))


def _standing(name: str) -> NotebookProgress:
    try:
        notebook = saved.read(name)
    except saved.Unreadable as problem:
        return NotebookProgress(name, problem=str(problem))
    standing = NotebookProgress(name)
    if notebook.unsaved():
        standing.problem = f"{notebook.path} has changes that are not saved. Save it first."
    for _, title, failure in replay(notebook).checks:
        standing.items.append(["✓" if not failure else "✗" if failure.started else "○", title])
    for cell in notebook.cells:
        if cell.role == "written":
            answered = cell.source.replace("YOUR ANSWER HERE", "").strip()
            standing.items.append(["✓" if answered else "○", "A written answer"])
    return standing


def written_answers(notebook: saved.Saved) -> list[str]:
    """What the student wrote for each question, or ""."""
    cells = (c for index, c in enumerate(notebook.cells) if notebook.role(index) == "written")
    return [cell.source.replace("YOUR ANSWER HERE", "").strip() for cell in cells]


def show_standings(rows: list[NotebookProgress]) -> None:
    if not rows:
        print("There is no lab notebook in this folder. Run this from one of the lab's notebooks.")
        return
    done, total = sum(row.done for row in rows), sum(len(row.items) for row in rows)
    summary = f"{done} of {total} done, going by the notebooks as last saved."
    marks = ["".join(mark for mark, _ in row.items) for row in rows]
    lines = [f"{r.notebook}  {m}  {r.next}" for r, m in zip(rows, marks, strict=True)]
    cell = '<td style="text-align:left">{}</td>'
    table = "".join(
        "<tr>"
        + cell.format(f"<b>{escape(row.notebook)}</b>")
        + cell.format(f'<progress value="{row.done}" max="{len(row.items) or 1}"></progress>')
        + cell.format(f"{row.done}&nbsp;of&nbsp;{len(row.items)}")
        + cell.format(escape(row.next))
        + "</tr>"
        for row in rows
    )
    html = f'<table style="font-size:1em;table-layout:auto">{table}</table><p>{summary}</p>'
    display({"text/plain": "\n".join([*lines, summary]), "text/html": html}, raw=True)
