"""Turn a notebook into the cells of a lecture: slides, with no output to spoil them."""

from itertools import pairwise, zip_longest
from typing import Any

from markdown_it import MarkdownIt
from nbformat.v4 import new_markdown_cell

from cardkit.notebook.answers import Cell


def lecture_cells(cells: list[Any]) -> list[Any]:
    cells = [cell for cell in cells if not _is_hidden_test(cell)]
    if not any(map(_starts_slide, cells)):
        cells = _slides_by_heading(cells)
    shown = []
    for cell, following in zip_longest(cells, cells[1:]):
        shown.append(cell)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if following is None or (cell.cell_type == "code" and _starts_slide(following)):
            # Running a cell moves on. Give it somewhere to go, so that its output can be seen.
            shown.append(_marked(new_markdown_cell('<i class="pause"></i>'), "fragment"))
    for number, cell in enumerate(shown):
        cell.setdefault("id", f"cell-{number}")
    return shown


def _is_hidden_test(cell: Any) -> bool:
    """Released, it is only a title."""
    return Cell.from_json(cell).role == "hidden"


def _starts_slide(cell: Any) -> bool:
    return cell.metadata.get("slideshow", {}).get("slide_type") in ("slide", "subslide")


def _marked(cell: Any, kind: str) -> Any:
    cell.metadata["slideshow"] = {"slide_type": kind}
    return cell


def _slides_by_heading(cells: list[Any]) -> list[Any]:
    """For a notebook that has no slides of its own, such as a lab's."""
    marked: list[Any] = []
    for cell in cells:
        if cell.cell_type != "markdown" or cell.metadata.get("nbgrader", {}).get("solution"):
            marked.append(_marked(cell, "fragment"))
            continue
        lines, tokens = cell.source.split("\n"), MarkdownIt().parse(cell.source)
        starts = {t.map[0] for t in tokens if t.type == "heading_open" and t.map and not t.level}
        starts = {n for n in starts if not _is_folded("\n".join(lines[:n]))}
        for start, end in pairwise([*sorted({0, *starts}), len(lines)]):
            part = new_markdown_cell() if start else cell
            part.source = "\n".join(lines[start:end])
            if not (start in starts and lines[start].strip("# ").lower() == "hidden tests"):
                marked.append(_marked(part, "slide" if start in starts else "fragment"))
    return [_marked(first, "slide") for first in marked[:1]] + marked[1:]


def _is_folded(above: str) -> bool:
    return above.count("<details") > above.count("</details")
