"""All that the command prints. Text is never read as markup, and cannot steer the terminal."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from cardlab.text import printable

T = TypeVar("T")


def _shown(text: str) -> str:
    """Letters that the terminal lacks are spelled out, as control characters are."""
    encoding = sys.stdout.encoding or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def say(text: str = "", style: str = "", error: bool = False) -> None:
    Console(stderr=error).print(Text(_shown(text), style), soft_wrap=True)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for header in headers:
        grid.add_column(Text(_shown(header)), overflow="fold")
    for row in rows:
        grid.add_row(*(Text(_shown(str(cell))) for cell in row))
    Console().print(grid)


def track(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Go through the items with a progress bar."""
    name = TextColumn("{task.description}", markup=False)
    columns = (
        name,
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
    )
    with Progress(*columns, console=Console(), refresh_per_second=4) as progress:
        yield from progress.track(items, total, description=_shown(label))
