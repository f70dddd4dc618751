"""A student's feedback. It is made from results alone, so no test's source can reach it."""

from dataclasses import dataclass

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from cardkit.checking.failures import Failure
from cardlab.model import Lab, Mark, Master, NotebookResult, Standing
from cardlab.views.autograded import notes
from cardlab.views.pages import render

LONGEST_HIGHLIGHTED = 30_000
_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(linenos="inline")


@dataclass(frozen=True)
class Item:
    """A test, an answer or a written question, as the page shows it."""

    title: str
    points: float
    mark: Mark
    failure: Failure | None = None
    answer: str = ""


def pages(lab: Lab, standing: Standing) -> dict[str, bytes]:
    """index.html for the whole lab, and a page for each notebook, as nbgrader's exchange wants."""
    assert standing.result
    notebooks = zip(lab.masters, standing.result.notebooks, strict=True)
    parts = {master.name: _part(master, result, standing) for master, result in notebooks}
    chosen = {name: [name] for name in parts} | {"index": list(parts)}
    return {
        f"{page}.html": render(
            "feedback.html", lab=lab.name, standing=standing, parts=parts, shown=shown
        ).encode(errors="replace")
        for page, shown in chosen.items()
    }


def _part(master: Master, result: NotebookResult, standing: Standing) -> dict[str, object]:
    failures = {verdict.name: verdict.failure for verdict in result.verdicts}
    items: dict[str, list[Item]] = {"test": [], "manual": [], "answer": []}
    for cell in master.having("test", "manual", "answer"):
        if cell.role == "test" and not cell.points:
            continue  # it holds code for other tests
        answer = result.answers.get(cell.name, "")
        items[cell.role].append(
            Item(
                cell.title if cell.role == "test" else cell.label,
                cell.points,
                standing.marks.get((master.name, cell.name), Mark()),
                failures.get(cell.name),
                _highlighted(answer) if cell.is_code and answer else answer,
            )
        )
    scored = items["test"] + items["manual"]
    return items | {
        "score": sum(item.mark.score or 0 for item in scored),
        "points": sum(item.points for item in scored),
        "waiting": any(item.mark.waiting for item in scored),
        "problem": result.problem,
        "notes": notes(result),
        "errors": result.errors,
        "lessons": sorted({c.lesson for c in master.cells if c.lesson and failures.get(c.name)}),
    }


def _highlighted(code: str) -> str:
    if len(code) > LONGEST_HIGHLIGHTED:
        return Markup("<pre>{}</pre>").format(code)
    return Markup(highlight(code, _LEXER, _FORMATTER))
