"""A student's feedback. It is made from results alone, so no test's source can reach it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cardkit.checking.failures import Failure
from cardkit.notebook.skill_behind import skill_behind
from cardlab.model import Lab, Mark, Master, MasterCell, NotebookResult, Standing
from cardlab.views.autograded import notes
from cardlab.views.causes import causes
from cardlab.views.listing import excerpt, listing, place
from cardlab.views.pages import macros, render
from cardlab.views.written import as_seen, pictures_of


@dataclass(frozen=True)
class Item:
    """A test, an answer or a written question, as the page shows it."""

    title: str
    points: float
    mark: Mark
    failure: Failure | None = None
    answer: str = ""
    question: str = ""  # Markdown


def pages(
    lab: Lab,
    standing: Standing,
    lessons_url: str = "",
    pictures: Mapping[str, str] | None = None,
    root: Path | None = None,
    course_name: str = "",
) -> dict[str, bytes]:
    """index.html for the whole lab, and a page for each notebook, as nbgrader's exchange wants.

    Each cause and each notebook's part is rendered once, for all the pages that show it.
    """
    assert standing.result
    notebooks, draw = standing.result.notebooks, macros("feedback_parts.html")
    cells = [cell for n in notebooks for cell in (*n.answers.values(), *n.other_code)]
    marked: dict[str, set[int]] = defaultdict(set)
    explained = []
    for cause in causes(lab, standing):
        if at := place(cause, cells):
            marked[at[0]].add(at[1])
        named = next((test.cell.skill for test in cause.tests), "")
        advice = skill_behind(cause.diagnosis, cause.failure, named, root)
        explained.append((cause, draw.explanation(cause, at and excerpt(*at), lessons_url, advice)))
    parts = {
        master.name: _part(master, result, standing, marked, pictures or {})
        for master, result in zip(lab.masters, notebooks, strict=True)
    }
    drawn = {name: draw.notebook(name, part) for name, part in parts.items()}
    chosen = {name: [name] for name in parts} | {"index": list(parts)}
    return {
        f"{page}.html": render(
            "feedback.html",
            course=course_name,
            lab=lab.name,
            standing=standing,
            parts=parts,
            moves=[m for m in standing.result.moves if m.hand_in == standing.result.hand_in],
            shown={name: drawn[name] for name in shown},
            causes=[(c, html) for c, html in explained if not set(c.notebooks).isdisjoint(shown)],
        ).encode(errors="replace")
        for page, shown in chosen.items()
    }


def _part(
    master: Master,
    result: NotebookResult,
    standing: Standing,
    marked: Mapping[str, set[int]],
    pictures: Mapping[str, str],
) -> dict[str, object]:
    failures = {verdict.name: verdict.failure for verdict in result.verdicts}
    # Colouring is slow, so it is spent where the student has something to look for.
    plain = not (any(failures.values()) or result.slips)
    items: dict[str, list[Item]] = {"test": [], "manual": [], "other": []}
    for cell in master.cells:
        mark = standing.marks.get((master.name, cell.name), Mark())
        if not (cell.points or cell.role in ("manual", "answer") or mark.comment or mark.score):
            continue
        if (answer := result.answers.get(cell.name, "")) and cell.is_code:
            answer = listing(answer, marked.get(answer, ()), plain=plain)
        elif answer:
            answer = as_seen(answer, pictures_of(result, cell.name, pictures))
        items.get(cell.role, items["other"]).append(
            Item(
                cell.title if cell.role == "test" else cell.label,
                cell.points,
                mark,
                failures.get(cell.name),
                answer,
                _question(master, cell) if cell.role == "manual" else "",
            )
        )
    held = {hold.kind for hold in standing.holds if hold.notebook == master.name}
    scored = items["test"] + items["manual"]
    return items | {
        "score": sum(item.mark.score or 0 for item in scored),
        "points": sum(item.points for item in scored),
        "waiting": any(item.mark.waiting for item in scored),
        "problem": result.problem,
        "unsettled": "not graded" in held,
        "doubted": bool(held - {"not graded"}),
        "notes": notes(result),
        "other_code": [
            listing(code, marked.get(code, ()), plain=plain) for code in result.other_code
        ],
    }


def _question(master: Master, cell: MasterCell) -> str:
    """As it was released: the text above an answer, or the cell itself if it is a task."""
    if not cell.is_filled_in:
        return cell.released
    above = reversed(master.cells[: master.cells.index(cell)])
    return next((c.released for c in above if not (c.is_code or c.is_filled_in)), "")
