"""Changes the points of a lab's cells in source/, with the headings and guides that state them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import nbformat

from cardlab import files
from cardlab.errors import CardlabError
from cardlab.model import Lab
from cardlab.text import points

Points = dict[tuple[str, str], float]  # by notebook and grade_id

_NUMBER = r"-?\d+(?:\.\d+)?"
_TABLE = re.compile(r"(?m)(?:^.*\|.*\n?)+")


def points_of(lab: Lab) -> Points:
    return {(m.name, c.name): c.points for m in lab.masters for c in m.having("test", "manual")}


def scaled(old: Points, total: float) -> Points:
    """The same proportions, to two decimals, adding up to exactly `total`."""
    if not any(old.values()):
        raise CardlabError("The lab has no points to scale; give its cells some first.")
    new = dict(zip(old, _shares(list(old.values()), total), strict=True))
    if lost := next((cell for (name, cell), p in old.items() if p and not new[name, cell]), None):
        raise CardlabError(
            f"Out of {points(total)}, {lost} would be worth nothing; choose a larger total."
        )
    return new


def _shares(weights: Sequence[float], total: float) -> list[float]:
    """The hundredths that rounding down leaves over go to those who lost most by it."""
    exact = [round(weight * total * 100 / sum(weights), 6) for weight in weights]
    cents = [int(share // 1) for share in exact]
    losers = sorted(range(len(exact)), key=lambda place: cents[place] - exact[place])
    for place in losers[: round(total * 100) - sum(cents)]:
        cents[place] += 1
    return [cent / 100 for cent in cents]


def write_points(root: Path, lab: Lab, changed: Points) -> tuple[Path, list[str]]:
    """Returns the folder with the old notebooks, and the lines that a person must check."""
    shelf = Path("backups", files.dated_name(), "source", lab.name)
    written, to_check = {}, []
    for name in dict.fromkeys(name for name, _ in changed):
        path = root / "source" / lab.name / f"{name}.ipynb"
        notebook = nbformat.read(path, nbformat.NO_CONVERT)
        own = {cell: worth for (other, cell), worth in changed.items() if other == name}
        to_check += [f"{path.name}: {line}" for line in _change(notebook.cells, own)]
        files.write(root / shelf / path.name, path.read_bytes())
        written[path] = nbformat.writes(notebook) + "\n"
    for path, text in written.items():
        files.write(path, text)
    return shelf, to_check


def _change(cells: list[Any], changed: Mapping[str, float]) -> Iterator[str]:
    """Change the cells, and give the lines of text that may still state an old number."""
    stated, done = set(), set()
    question = None  # the text above a written answer, where its heading is
    for cell in cells:
        grading = cell.metadata.get("nbgrader", {})
        if (grading.get("grade") or grading.get("task")) and grading["grade_id"] in changed:
            old, new = grading["points"], changed[grading["grade_id"]]
            grading["points"] = int(new) if new == int(new) else new
            stated.add(re.escape(points(old)))
            if grading.get("solution") or grading.get("task"):
                stated.add("half a")
                cell.source = _with_guide(cell.source, old, new)
                if asking := cell if grading.get("task") else question:
                    heading = rf"(?m)^(#.*\(){re.escape(points(old))} points?\)"
                    worth = f"{points(new)} point{'' if new == 1 else 's'}"
                    asking.source = re.sub(heading, rf"\g<1>{worth})", asking.source)
                    done |= set(re.findall(rf"(?m)^#.*\({re.escape(worth)}\).*", asking.source))
        elif cell.cell_type == "markdown" and not grading.get("solution"):
            question = cell
    mention = re.compile(rf"(?i)(?<![\d.])({'|'.join(stated)}) points?\b")
    texts = (cell.source for cell in cells if cell.cell_type == "markdown")
    for line in (line for text in texts for line in text.split("\n")):
        if mention.search(line) and line not in done:
            yield line.strip()


def _with_guide(source: str, old: float, new: float) -> str:
    """The source, with the Points column of its marking guide in proportion."""

    def table(found: re.Match[str]) -> str:
        rows = [line.split("|") for line in found[0].split("\n")]
        titles = [title.strip("*_ ").lower() for title in rows[0]]
        column = next((c for c, t in enumerate(titles) if t in ("points", "point", "marks")), None)
        if column is None:
            return found[0]
        rows_with = [r for r in rows[1:] if column < len(r) and re.search(_NUMBER, r[column])]
        worths = [float(re.findall(_NUMBER, row[column])[0]) for row in rows_with]
        adds_up = round(sum(worths), 2) == old
        worths = _shares(worths, new) if adds_up else [worth * new / old for worth in worths]
        for row, worth in zip(rows_with, worths, strict=True):
            row[column] = re.sub(_NUMBER, points(worth), row[column], count=1)
        return "\n".join(map("|".join, rows))

    return _TABLE.sub(table, source) if old and new else source
