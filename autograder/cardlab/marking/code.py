"""Students' own code, taken from their results: for a marker, or for a similarity checker."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cardlab import files
from cardlab.course import Course, check_private
from cardlab.errors import CardlabError
from cardlab.gradebook.update import refresh
from cardlab.model import Lab, Result

MARK = ".cardlab-answers"


@dataclass(frozen=True)
class OwnCell:
    notebook: str
    label: str
    source: str


def own_cells(lab: Lab, result: Result) -> Iterator[OwnCell]:
    """The answers in code that were started, and any other cells that counted."""
    masters = {master.name: master for master in lab.masters}
    for notebook in result.notebooks:
        cells = (
            masters[notebook.name].having("answer", "manual") if notebook.name in masters else []
        )
        for cell in cells:
            if cell.is_code and (source := notebook.answers.get(cell.name)):
                yield OwnCell(notebook.name, cell.label, source)
        for source in notebook.other_code:
            yield OwnCell(notebook.name, "another cell", source)


def write_answers(course: Course, name: str, folder: Path) -> tuple[int, dict[str, str]]:
    """Write students/<id>.py and given/given.py. Returns how many, and whose lacks something."""
    check_private(course, folder)
    is_used = folder.is_file() or any(folder.glob("*"))
    if is_used and not (folder / MARK).is_file():
        raise CardlabError(f"{folder} is in use; name a new or empty folder.")
    lab, standings = refresh(course, name)
    programs, remarks = {}, {}
    for now in standings:
        if not now.result or now.stale:
            remarks[now.student] = (
                f"no file, as its latest version is not graded; run `cardlab grade {lab.name}`"
            )
            continue
        problems = dict.fromkeys(n.problem for n in now.result.notebooks if n.problem)
        if sources := [cell.source for cell in own_cells(lab, now.result)]:
            programs[f"{now.student}.py"] = _joined(sources)
        if problems or not sources:
            lacking = "a part is missing" if sources else "no file"
            remarks[now.student] = f"{lacking}, as {'; '.join(problems) or 'no code was written'}"
    given = [c.released for m in lab.masters for c in m.having("given", "answer") if c.is_code]
    files.write(folder / MARK, "Made by `cardlab answers`, which replaces students/ and given/.\n")
    files.write(folder / "given" / "given.py", _joined(given))
    files.write_folder(folder / "students", programs)
    return len(programs), remarks


def _joined(sources: list[str]) -> bytes:
    """One module. Lines for IPython, such as %time, would stop a checker's parser."""
    text = "\n\n\n".join(source.strip("\n") for source in sources) + "\n"
    return re.sub(r"(?m)^(?=[%!][%\w])", "# ", text).encode(errors="replace")
