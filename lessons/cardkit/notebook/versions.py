"""Keeps every version of an answer that was run, so that no work is lost."""

import json
import time
from contextlib import suppress
from dataclasses import astuple, dataclass

from IPython.display import display

from cardkit import mode
from cardkit.checking.last_run import LAST_RUN
from cardkit.code.syntax import snake_case
from cardkit.notebook import markup
from cardkit.notebook.answers import is_blank

VERSIONS = LAST_RUN.with_name("cardkit-versions.jsonl")
NEWEST = 10  # of each answer, when all answers are shown


@dataclass(frozen=True)
class Version:
    answer: str  # its grade_id
    source: str
    outcome: str
    when: float

    def __str__(self) -> str:
        when = time.strftime("%a %d %b, %H:%M", time.localtime(self.when))
        return f"{when} · {self.outcome} · {len(self.source.splitlines())} lines"


def versions(answer: str = "") -> None:
    """Show the versions of your answers that you ran, newest first. Name a class for all of its."""
    if not mode.current.watched:
        return
    everything = kept()
    names = list(dict.fromkeys(version.answer for version in reversed(everything)))
    wanted = [snake_case(getattr(answer, "__name__", answer))] if answer else names
    if not set(wanted) & set(names):
        known = f" There are versions of: {', '.join(names)}." if names else ""
        print(f"No version is kept yet. One is kept each time you run an answer cell.{known}")
        return
    html, plain = ["<p>Open a version, and copy it into your answer cell to go back.</p>"], []
    for name in wanted:
        own = [version for version in reversed(everything) if version.answer == name]
        shown = own if answer else own[:NEWEST]
        html.append(f"<b>{markup.text(name)}</b>")
        for version in shown:
            summary = f'<summary style="cursor:pointer">{markup.text(str(version))}</summary>'
            source = f'<div style="user-select:all">{markup.code(version.source)}</div>'
            html.append(f"<details>{summary}{source}</details>")
            plain.append(f"# {name}: {version}\n{version.source}\n")
        if older := len(own) - len(shown):
            call = markup.text(f'cardkit.versions("{name}")')
            html.append(f"<p><code>{call}</code> shows {older} more.</p>")
    display({"text/html": "".join(html), "text/plain": "\n".join(plain)}, raw=True)


def keep(answer: str, source: str, outcome: str) -> None:
    """Add a version, unless it is blank or kept already. A read-only folder keeps none."""
    known = (version.source.strip() for version in kept() if version.answer == answer)
    if is_blank(source) or source.strip() in known:
        return
    with suppress(OSError):
        VERSIONS.parent.mkdir(exist_ok=True)
        with VERSIONS.open("a", encoding="utf-8") as file:
            # The line break comes first, in case the last line was cut short.
            file.write("\n" + json.dumps(astuple(Version(answer, source, outcome, time.time()))))


def kept() -> list[Version]:
    """All versions in this folder, oldest first."""
    found = []
    with suppress(OSError):
        for line in VERSIONS.read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                found.append(Version(*json.loads(line)))
    return found
