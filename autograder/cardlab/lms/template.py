"""Where the scores go in a sheet from an LMS, and how they are written there."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from cardlab.errors import CardlabError
from cardlab.lms.roster import ITEMS, Roster
from cardlab.lms.sheets import number, plain

CANVAS_ITEM = re.compile(r"(.*?)\s*\(\d+\)", re.DOTALL)
_ITEMS = ITEMS | {"Canvas": CANVAS_ITEM}  # each fits a title, and finds the name in it


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maximum: float
    decimal_mark: str

    def written(self, total: float, out_of: float) -> str:
        scaled = Decimal(str(total)) * Decimal(str(self.maximum)) / Decimal(str(out_of))
        rounded = scaled.quantize(Decimal("0.01"), ROUND_HALF_UP)
        return str(rounded).replace(".", self.decimal_mark)


def find_column(roster: Roster, wanted: str | None, lab: str) -> Column:
    table, name = roster.table, roster.table.sheet.name
    if roster.kind == "Canvas":
        index = _assignment(roster, wanted, lab)
        above = table.body[: table.body.index(next(iter(roster.people)))]
        named = [row for row in table.body if plain(row[0]) == "pointspossible"]
        maxima = [row[index] for row in named or above if re.search(r"\d", row[index])]
    elif item := ITEMS.get(roster.kind):
        index = _assignment(roster, wanted, lab)
        maxima = [item.sub(r"\2", table.header[index])]
    elif roster.kind == "Moodle" and roster.maximum_column:
        index = table.column("grade", "bewertung") or roster.maximum_column - 1
        maxima = [row[roster.maximum_column] for row in roster.people]
        if all(row[index].strip("-") and number(row[index]) is None for row in roster.people):
            raise CardlabError(
                f"{name} has words in {table.header[index]!r}, where Moodle's grades belong; "
                "download the worksheet again."
            )
        if wanted and plain(wanted) != plain(table.header[index]):
            raise CardlabError(
                f"Moodle's grades go in {table.header[index]!r}; leave out --column."
            )
    elif roster.kind == "Moodle":
        raise CardlabError(
            f"{name} has no maximum grade, so the assignment is graded by a scale, or not at all; "
            "set its grade type to Point and download the worksheet again, "
            "or leave out --template for a plain CSV."
        )
    else:
        raise CardlabError(
            f"{name} is neither Canvas's, Blackboard's nor Brightspace's grade export, nor a "
            "Moodle worksheet, with a maximum in points; download one of those, "
            "or leave out --template for a plain CSV."
        )
    title, values = table.header[index], {number(text) for text in maxima}
    if len(values) != 1 or not (maximum := values.pop()):
        found = " and ".join(map(repr, sorted(set(maxima)))) or "nothing"
        raise CardlabError(
            f"{name} gives {found} as the maximum of {title!r}; "
            "set the assignment's points in the LMS and download the sheet again."
        )
    samples = [*maxima, *(row[c] for row in table.body for c in table.columns if c >= index)]
    marks = (
        m[1]
        for text in samples
        if number(text) is not None and (m := re.search(r"([.,])\d+$", text))
    )
    return Column(index, title, maximum, next(marks, "," if table.sheet.separator == ";" else "."))


def assignments(roster: Roster) -> dict[int, str]:
    """The titles of the columns that take scores."""
    item, header = _ITEMS.get(roster.kind), roster.table.header
    return {c: header[c] for c in roster.table.columns if item and item.fullmatch(header[c])}


def called(roster: Roster, name: str) -> list[int]:
    """The assignments of this name, spelt exactly so if there are any."""
    titles, name = assignments(roster), name.strip().removesuffix(" Points Grade")
    bare = {c: _ITEMS[roster.kind].sub(r"\1", title) for c, title in titles.items()}
    return (
        [c for c in titles if titles[c] == name]
        or [c for c in titles if bare[c] == name]
        or [c for c in titles if _loose(name) in (_loose(titles[c]), _loose(bare[c]))]
    )


def _assignment(roster: Roster, wanted: str | None, lab: str) -> int:
    titles = assignments(roster)
    found = called(roster, wanted or lab) or ([] if wanted else list(titles))
    if len(found) == 1:
        return found[0]
    sheet = roster.table.sheet.name
    if not titles:
        raise CardlabError(
            f"{sheet} has no assignment column such as 'Homework 1 (5501)'; "
            "make the assignment in Canvas and export the grades again."
        )
    problem = "several assignments" if found else "no assignment"
    choices = ", ".join(repr(titles[c]) for c in found or titles)
    named = f" called {wanted!r}" if wanted else ""
    raise CardlabError(f"{sheet} has {problem}{named}; give --column one of {choices}.")


def _loose(title: str) -> list[str]:
    """So that "Lab 1: Cards" is lab1_cards."""
    return re.findall(r"\d+|[^\W\d_]+", title.casefold())
