"""Keeps every version of an answer that was run or saved, so that no work is lost."""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from IPython.display import display

from cardkit import mode
from cardkit.checking.last_run import LAST_RUN
from cardkit.code.syntax import snake_case
from cardkit.json_files import append_lines, read_lines
from cardkit.notebook import markup, saved
from cardkit.notebook.answers import is_blank

VERSIONS = LAST_RUN.with_name("cardkit-versions.jsonl")
NEWEST = 10  # of each answer, when all answers are shown
PAUSE = 2  # seconds between two looks at the saved notebooks

_looked_at: dict[Path, saved.Saved] = {}
_keeping = threading.Lock()


@dataclass(frozen=True)
class Version:
    answer: str  # its grade_id
    source: str
    outcome: str
    when: float
    done: int = 0  # how many steps

    def __str__(self) -> str:
        when = time.strftime("%a %d %b, %H:%M", time.localtime(self.when))
        return f"{when} · {self.outcome} · {len(self.source.splitlines())} lines"


def versions(answer: str = "") -> None:
    """Show the versions of your answers that you ran or saved. Name one class to see them all."""
    if not mode.current.watched:
        return
    keep_saved()
    keep_saved(VERSIONS.parent)  # Jupyter's own copy, from the last Ctrl+S
    everything = kept()
    names = list(dict.fromkeys(version.answer for version in reversed(everything)))
    wanted = [snake_case(getattr(answer, "__name__", answer))] if answer else names
    if not set(wanted) & set(names):
        known = f" There are versions of: {', '.join(names)}." if names else ""
        print(f"No version is kept yet. One is kept each time you run or save an answer.{known}")
        return
    html, plain = ["<p>Open a version, and copy it into your answer cell to go back.</p>"], []
    for name in wanted:
        own = [version for version in reversed(everything) if version.answer == name]
        best = max(own, key=lambda version: version.done, default=None)
        shown = [v for n, v in enumerate(own) if answer or n < NEWEST or v is best]
        html.append(f"<b>{markup.text(name)}</b>")
        for version in shown:
            label = f"{version}{' · your best' * (version is best and version.done > 0)}"
            summary = f'<summary style="cursor:pointer">{markup.text(label)}</summary>'
            source = f'<div style="user-select:all">{markup.code(version.source)}</div>'
            html.append(f"<details>{summary}{source}</details>")
            plain.append(f"# {name}: {label}\n{version.source}\n")
        if older := len(own) - len(shown):
            call = markup.text(f'cardkit.versions("{name}")')
            html.append(f"<p><code>{call}</code> shows {older} more.</p>")
    display({"text/html": "".join(html), "text/plain": "\n".join(plain)}, raw=True)


def keep(answer: str, source: str, outcome: str, done: int = 0) -> None:
    """Add a version that was just run, unless it is blank."""
    if not is_blank(source):
        _write([Version(answer, source, outcome, time.time(), done)])


def keep_saved(folder: Path = Path()) -> None:
    """Add the answers, written ones too, that were saved in this folder and are not kept yet."""
    with _keeping, suppress(OSError):
        fresh = [n for n in saved.notebooks_here(folder) if _looked_at.get(n.path) is not n]
        known = {(v.answer, v.source.strip()) for v in kept()} if fresh else set()
        _looked_at.update({notebook.path: notebook for notebook in fresh})
        _write(
            Version(cell.name, cell.source, "saved", notebook.path.stat().st_mtime)
            for notebook in fresh
            for cell in notebook.cells
            if cell.role in ("answer", "written") and not (cell.intact or is_blank(cell.source))
            if (cell.name, cell.source.strip()) not in known
        )


def watch_saves() -> None:
    """Keep what is saved in this folder from now on, even while no cell runs."""

    def watch(home: Path) -> None:
        while True:
            with suppress(OSError):  # the folder may be gone
                if mode.current.watched and Path.cwd() == home:
                    keep_saved()
            time.sleep(PAUSE)

    threading.Thread(target=watch, args=[Path.cwd()], daemon=True).start()


def _write(new: Iterable[Version]) -> None:
    if rows := [astuple(version) for version in new]:
        with suppress(OSError):  # a read-only folder keeps none
            VERSIONS.parent.mkdir(exist_ok=True)
            append_lines(VERSIONS, rows)


def kept() -> list[Version]:
    """All versions in this folder, oldest first, each with its latest time and its best outcome."""
    found: dict[tuple[str, str], Version] = {}
    for row in read_lines(VERSIONS):
        with suppress(ValueError, TypeError, AttributeError):
            new = Version(*row)
            old = found.get(key := (new.answer, new.source.strip()), new)
            best = old if old.done > new.done else new
            found[key] = replace(best, when=float(max(old.when, new.when)))
    return sorted(found.values(), key=lambda version: version.when)
