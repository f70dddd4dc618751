"""Finds a student's written answers, wherever they were typed."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import PurePosixPath
from urllib.parse import unquote

from cardkit.code.syntax import statements
from cardkit.notebook.answers import Cell, is_blank
from cardlab.model import HandIn, Master, MasterCell, Notebook, Shown

Origins = Sequence[MasterCell | None]

FEWEST_WORDS = 4  # less than this, away from its question, is a heading or a remark
LONGEST_QUESTION = 2000  # in words
DOCUMENTS = (".txt", ".md", ".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf")
NO_ANSWERS = ("output.txt", "readme.md", "requirements.txt", "glossary.md")


def beside(master: Master, wanted: MasterCell, origins: Origins) -> list[int]:
    """The cells that the student added just above or below the place of this answer."""
    order = {id(cell): index for index, cell in enumerate(master.cells)}
    place, question = order[id(wanted)], _question(master, wanted, origins)
    near = (place, order[id(question)] if question else -1)
    found, above = [], -1
    for index, origin in enumerate(origins):
        if origin:
            above = order[id(origin)]
        elif above in near:
            found.append(index)
    return found


def _question(master: Master, wanted: MasterCell, origins: Origins) -> MasterCell | None:
    """The nearest cell above the answer that the notebook still has."""
    present = {id(origin) for origin in origins}
    above = master.cells[: master.cells.index(wanted)]
    return next((cell for cell in reversed(above) if id(cell) in present), None)


def written(master: Master, wanted: MasterCell, cells: Sequence[Cell], origins: Origins) -> str:
    """The answer's own cell, and the student's prose in that part of the page."""
    return "\n\n".join(dict.fromkeys(_parts(master, wanted, cells, origins).values()))


def pictures(master: Master, notebook: Notebook, origins: Origins) -> dict[str, Shown]:
    """The pictures in each written answer that has any, in their order."""
    found = {}
    for wanted in master.cells if notebook.pictures else ():
        if wanted.is_filled_in and not wanted.is_code:
            found[wanted.name] = tuple(
                (name, key)
                for index, text in _parts(master, wanted, notebook.cells, origins).items()
                for name, key in notebook.pictures.get(index, ())
                if name in text or name in unquote(text)
            )
    return {answer: shown for answer, shown in found.items() if shown}


def _parts(
    master: Master, wanted: MasterCell, cells: Sequence[Cell], origins: Origins
) -> dict[int, str]:
    """The text that each cell adds to a written answer, by the cell's place."""
    question, near = _question(master, wanted, origins), set(beside(master, wanted, origins))
    blank = ("", wanted.released.strip())
    answered = any(
        o is wanted and c.source.strip() not in blank for c, o in zip(cells, origins, strict=True)
    )
    texts = {}
    for index, (cell, origin) in enumerate(zip(cells, origins, strict=True)):
        if origin is wanted or (index in near and cell.kind != "code"):
            texts[index] = cell.source.strip()
        elif index in near and not answered:
            texts[index] = prose_in(cell)
        elif origin and origin is question and origin.role == "text":
            texts[index] = _typed_under(origin.released, cell.source, loosely=not answered)
    return {index: text for index, text in texts.items() if text not in blank}


def _typed_under(question: str, source: str, loosely: bool = False) -> str:
    """What follows the question in its own cell. With `loosely`, it may have been edited."""
    if question.strip() in source or not loosely:
        return source.partition(question.strip() or "\0")[2].strip()
    asked = question.split()[:LONGEST_QUESTION]
    words = list(re.finditer(r"\S+", source))
    typed = [word[0] for word in words[:LONGEST_QUESTION]]
    *blocks, _ = SequenceMatcher(None, asked, typed, autojunk=False).get_matching_blocks()
    last = next((block for block in reversed(blocks) if block.size > 1), None)
    # If the question's last words were edited, skip as many words in the student's copy.
    end, edited = (last.b + last.size, len(asked) - last.a - last.size) if last else (0, len(asked))
    return source[words[end].start() :].strip() if len(words) > end + edited else ""


def prose_in(cell: Cell) -> str:
    """A cell's text, if it is prose: markdown, a string, comments, or words that are no Python."""
    if cell.kind != "code":
        return cell.source.strip()
    body = statements(cell.source)
    if is_blank(cell.source):
        return cell.source.strip() if "#" in cell.source else ""
    if not body:
        is_broken_code = re.search(r"^(class|def) \w+ *[(:]", cell.source, re.MULTILINE)
        return "" if is_broken_code else cell.source.strip()
    words = (n.value for s in body for n in ast.walk(s) if isinstance(n, ast.Constant))
    said = " ".join([*(w for w in words if isinstance(w, str)), *re.findall("#.*", cell.source)])
    is_talk = all(isinstance(node, (ast.Expr, ast.Assign)) for node in body)
    return cell.source.strip() if is_talk and len(said.split()) >= FEWEST_WORDS else ""


def unplaced(cells: Sequence[Cell], origins: Origins, answers: Mapping[str, str]) -> Iterator[str]:
    """The student's prose that is in no answer."""
    placed = {line for answer in answers.values() for line in answer.split("\n")}
    for cell, origin in zip(cells, origins, strict=True):
        if origin is None:
            text = prose_in(cell) if cell.kind != "code" or not statements(cell.source) else ""
        elif origin.is_filled_in:
            text = ""
        else:
            text = _typed_under(origin.released, cell.source) if origin.role == "text" else ""
        if len(text.split()) >= FEWEST_WORDS and not placed.issuperset(text.split("\n")):
            yield text


def documents(hand_in: HandIn, given: Collection[str], graded: Collection[str]) -> list[str]:
    """The student's own files that may hold written answers."""
    ours = {*NO_ANSWERS, *(PurePosixPath(name.lower()).name for name in given)}
    paths = {name: PurePosixPath(name.lower()) for name, data in hand_in.files.items() if data}
    texts = [name for name, p in paths.items() if p.suffix in DOCUMENTS and p.name not in ours]
    return texts + [
        notebook.file
        for notebook in hand_in.notebooks
        if notebook.file not in graded and not any(cell.role for cell in notebook.cells)
        if any(len(prose_in(cell).split()) >= FEWEST_WORDS for cell in notebook.cells)
    ]
