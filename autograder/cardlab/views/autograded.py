"""The notebooks that Formgrader shows: the master, with one student's answers and results."""

import re
from collections.abc import Mapping
from html import escape
from typing import Any

from cardlab.authoring import notebooks
from cardlab.model import Master, NotebookResult, Slip, Verdict
from cardlab.text import points
from cardlab.views.written import EMBEDDED, Pictures, as_typed, pictures_of

CARRIED = (
    "An earlier notebook lost points, so we ran this one on the course's own earlier classes: "
    "a mistake costs points once. A test that failed there was also tried on your classes."
)


def notes(result: NotebookResult) -> list[str]:
    return [*result.notes, *([CARRIED] if result.carried else [])]


def autograded(
    master: Master, result: NotebookResult, pictures: Mapping[str, str] | None = None
) -> bytes:
    """`pictures` are the hand-in's, by digest."""
    verdicts = {verdict.name: verdict for verdict in result.verdicts}
    cells = []
    told = [*notes(result), *result.doubts, *map(_fixed, result.slips)]
    told += [f"\nThis cell of the student's counted too:\n{code}" for code in result.other_code]
    if result.problem:
        told.insert(0, f"NOT GRADED: {result.problem}")
    if told:
        cells.append(
            _markdown("cardlab-notes", "**From the grader**\n\n" + _inert("\n".join(told)))
        )
    for index, cell in enumerate(master.cells):
        json = dict(cell.json)
        if answer := result.answers.get(cell.name):
            shown = pictures_of(result, cell.name, pictures or {})
            json["source"] = answer if cell.is_code else _written(answer, shown)
        if cell.is_code:
            json["outputs"] = _outputs(*result.outputs.get(index, ("", ())))
            if verdict := verdicts.get(cell.name):
                json["outputs"] += _verdict(verdict, cell.points)
            json["outputs"] += [_error(e) for e in result.errors if e.answer == cell.name != ""]
        cells.append(json)
        if cell.role == "manual" and cell.solution:
            guide = f"```python\n{cell.solution}\n```" if cell.is_code else cell.solution
            heading = "#### For the marker: model answer and marking guide"
            cells.append(_markdown(f"cardlab-guide-{index}", f"{heading}\n\n{guide}"))
    return notebooks.notebook(master, cells, indent=None)


def _fixed(slip: Slip) -> str:
    done = "Left out" if slip.left_out else f"Fixed as `{slip.after.strip()}`"
    return f"{slip.cause} {done}, for {points(slip.cost)} points."


def _written(answer: str, pictures: Pictures) -> str:
    """The text as typed, and its pictures under it."""
    shown = [*pictures, *(("", data) for data in EMBEDDED.findall(answer))]
    tags = (f'<img src="{data}" style="max-width:100%; border:0">' for _, data in shown if data)
    return "\n\n".join([_inert(as_typed(answer)), *tags])


def _inert(text: str) -> str:
    """Markdown that shows this text as it is, whatever it holds."""
    safe = escape(text, quote=False).replace("$", "&#36;")
    return f'<pre style="white-space:pre-wrap;word-break:normal;font-family:inherit">{safe}</pre>'


def _markdown(name: str, source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "id": name, "metadata": {}, "source": source}


def _outputs(text: str, images: tuple[str, ...]) -> list[dict[str, Any]]:
    streams = [{"output_type": "stream", "name": "stdout", "text": text}] if text else []
    return streams + [
        {"output_type": "display_data", "data": {"image/png": image}, "metadata": {}}
        for image in images
        if re.fullmatch(r"[A-Za-z0-9+/=\n]+", image)
    ]


def _verdict(verdict: Verdict, full: float) -> list[dict[str, Any]]:
    """Outputs from which nbgrader would read the same score."""
    if 0 < verdict.score < full:
        value = {"data": {"text/plain": str(verdict.score)}, "execution_count": None}
        return [{"output_type": "execute_result", "metadata": {}, **value}]
    lost = verdict.failure or verdict.score < full
    return [_error(verdict.whole_failure or "It passes only once a slip is fixed.")] if lost else []


def _error(failure: object) -> dict[str, Any]:
    text = str(failure)
    return {"output_type": "error", "ename": "CheckFailed", "evalue": text, "traceback": [text]}
