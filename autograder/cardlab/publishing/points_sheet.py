"""A lab's points as one table, which a spreadsheet can change."""

from pathlib import Path

from cardlab.authoring.points import Points, points_of
from cardlab.errors import CardlabError
from cardlab.gradebook.questions import read_points
from cardlab.lms.sheets import read_sheet, tables
from cardlab.model import Lab, MasterCell
from cardlab.text import points

HEADER = ["Notebook", "Cell", "Kind", "Points", "Title"]


def rows(lab: Lab) -> list[list[str]]:
    return [
        [master.name, cell.name, _kind(cell), points(cell.points), cell.title]
        for master in lab.masters
        for cell in master.having("test", "manual")
    ]


def _kind(cell: MasterCell) -> str:
    if cell.role == "manual":
        return "by hand"
    return "style" if "style" in cell.tags else "hidden" if cell.is_hidden else "check"


def read_table(path: Path, lab: Lab) -> Points:
    """The lab's points as the sheet sets them. A cell without a row keeps its own."""
    found = tables(read_sheet(path))
    table = next((t for t in found if None not in (t.column("cell"), t.column("points"))), None)
    if table is None:
        raise CardlabError(
            f"{path.name} needs the columns Cell and Points; start from `cardlab points "
            f"{lab.name} -o points.csv`."
        )
    columns = [table.column(name) for name in ("notebook", "cell", "points")]
    now, typed, faults = points_of(lab), Points(), []
    for row in table.body:
        notebook, cell, text = (row[column].removeprefix("'") for column in columns)
        if not cell:  # such as a total
            continue
        notebook = notebook.casefold().removesuffix(".ipynb")
        places = [p for p in now if notebook in ("", p[0].casefold())]
        places = [p for p in places if p[1] == cell] or [
            p for p in places if p[1].casefold() == cell.casefold()
        ]
        worth = read_points(text)
        if len(places) != 1:
            fault = f"{cell!r} is not one cell of {lab.name}; check its Notebook and Cell"
        elif worth is None or worth < 0:
            fault = f"{text!r} will not do for {cell}; give 0 or more, with at most two decimals"
        elif typed.setdefault(places[0], worth) != worth:
            fault = f"{cell} has other points in an earlier row; keep one row"
        else:
            continue
        faults.append(f"Line {row.line} of {path.name}: {fault}.")
    if faults:
        raise CardlabError("\n".join([*faults, "Nothing was changed."]))
    return now | typed
